"""The application factory."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Request, Response, request
from flask.sessions import NullSession, SessionInterface
from flask_cors import CORS
from werkzeug.routing import Rule

from yatzy.api import problems, spec
from yatzy.api.delivery import COMPRESS_FROM_BYTES, Content
from yatzy.api.endpoints import advice, daily, pages, probes, reviews, rulesets, scoring, simulations, turns
from yatzy.api.observer import Observer
from yatzy.api.service import Service
from yatzy.loading.settings import Settings
from yatzy.monitoring import logs
from yatzy.play.daily import Dealer
from yatzy.play.engine import Engine

RESOURCES = [
    module.resource for module in (rulesets, scoring, advice, turns, simulations, reviews, daily, probes)
]


class NoSessions(SessionInterface):
    """The service is stateless. One inert session spares making one for each request."""

    _inert = NullSession()

    def open_session(self, app: Flask, request: Request) -> NullSession:
        return self._inert


class Matched(NamedTuple):
    """Stands in for Flask's URL adapter where the path alone names the rule."""

    rule: Rule

    def match(self, return_rule: bool) -> tuple[Rule, dict[str, str]]:
        return self.rule, {}


class Application(Flask):
    """Flask, without the steps that a small POST does not need. Views may return JSON as bytes."""

    session_interface = NoSessions()

    @cached_property
    def _fixed_posts(self) -> dict[tuple[str, str], Matched]:
        rules = [rule for rule in self.url_map.iter_rules() if "POST" in (rule.methods or ())]
        return {("POST", rule.rule): Matched(rule) for rule in rules if not rule.arguments}

    def create_url_adapter(self, request: Request | None) -> Any:
        matched = request and self._fixed_posts.get((request.method, request.path))
        return matched or super().create_url_adapter(request)

    def finalize_request(self, rv: Any, from_error_handler: bool = False) -> Any:
        if type(rv) is not bytes:
            return super().finalize_request(rv, from_error_handler)
        if len(rv) >= COMPRESS_FROM_BYTES or "HTTP_ORIGIN" in request.environ:
            return super().finalize_request(Content(rv).send())

        # Neither compression nor CORS has anything to add, and a Response costs more than the advice in it.
        def send(environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
            start_response("200 OK", [("Content-Type", "application/json"), ("Content-Length", str(len(rv)))])
            return [rv]

        return send


def create_app(settings: Settings, engines: Mapping[str, Engine], dealer: Dealer) -> Flask:
    app = Application("yatzy", static_folder=None)
    app.url_map.merge_slashes = False  # a redirect would be the one answer that is not JSON
    app.register_error_handler(Exception, problems.respond_to)
    pages.register(app, spec.register(app, RESOURCES), settings.game)
    routes = [rule.rule for rule in app.url_map.iter_rules()]
    app.extensions["yatzy"] = service = Service(settings, engines, dealer, routes)
    if settings.cors_origins:
        _allow_origins(app, settings.cors_origins)
    log = logs.logger() if settings.access_log else None
    app.wsgi_app = Observer(app.wsgi_app, service.metrics, log)  # type: ignore[method-assign]
    return app


def _allow_origins(app: Flask, origins: tuple[str, ...]) -> None:
    anyone = origins == ("*",)
    CORS(
        app,
        resources=[r"/v1/.*", "/openapi.json"],
        origins=list(origins),
        send_wildcard=anyone,
        always_send=anyone,
        vary_header=False,
        methods=["GET", "POST"],
        expose_headers=["ETag", "Retry-After", "WWW-Authenticate", "X-Request-ID"],
        max_age=7200,
    )
    if not anyone:

        @app.after_request
        def vary_by_origin(response: Response) -> Response:
            """Also for a refused or absent origin, lest a CDN serve that answer to an allowed one."""
            response.vary.add("Origin")
            return response


def openapi_document() -> bytes:
    return spec.register(Flask("yatzy"), RESOURCES)

"""The application factory."""

from functools import partial

from flask import Flask, Request
from werkzeug.routing import MapAdapter

from yatzy.api import cors, problems, spec
from yatzy.api.endpoints import advice, daily, pages, probes, reviews, rulesets, scoring, simulations, turns
from yatzy.api.observer import Observer
from yatzy.api.service import Service
from yatzy.loading.settings import Settings
from yatzy.play.daily import Dealer
from yatzy.play.engine import Engines

RESOURCES = [
    module.resource for module in (rulesets, scoring, advice, turns, simulations, reviews, daily, probes)
]


class Application(Flask):
    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """Route by method and path alone. No answer depends on the host, which is slow to parse."""
        if request is None:  # for an application context, which builds no URLs here
            return None
        return self.url_map.bind("", path_info=request.path, default_method=request.method)


def create_app(settings: Settings, engines: Engines, dealer: Dealer) -> Flask:
    app = Application("yatzy", static_folder=None)
    app.url_map.merge_slashes = False  # a redirect would be the one answer that is not JSON
    app.register_error_handler(Exception, problems.respond_to)
    pages.register(app, spec.register(app, RESOURCES), settings.game)
    routes = [rule.rule for rule in app.url_map.iter_rules()]
    app.extensions["yatzy"] = service = Service(settings, engines, dealer, routes)
    if settings.cors_origins:
        app.after_request(partial(cors.allow, {origin.lower() for origin in settings.cors_origins}))
    app.wsgi_app = Observer(app.wsgi_app, service.metrics, settings.access_log)  # type: ignore[method-assign]
    return app


def openapi_document() -> bytes:
    return spec.register(Flask("yatzy"), RESOURCES)

"""The application factory."""

from collections.abc import Mapping
from functools import cache, lru_cache, partial

from flask import Flask, Request
from werkzeug.routing import Map, MapAdapter

from yatzy.api import cors, problems, spec
from yatzy.api.endpoints import advice, daily, pages, probes, reviews, rulesets, scoring, simulations, turns
from yatzy.api.observer import Observer
from yatzy.api.service import Service
from yatzy.loading.settings import Settings
from yatzy.play.daily import Dealer
from yatzy.play.engine import Engine

RESOURCES = [
    module.resource for module in (rulesets, scoring, advice, turns, simulations, reviews, daily, probes)
]


@lru_cache(maxsize=256)
def _adapter(routes: Map, method: str, path: str) -> MapAdapter:
    """Method and path alone decide a route, so the host is never parsed and a match can be remembered."""
    adapter = routes.bind("", path_info=path, default_method=method)
    adapter.match = cache(adapter.match)  # type: ignore[method-assign]
    return adapter


class Application(Flask):
    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        return _adapter(self.url_map, request.method, request.path) if request else None


def create_app(settings: Settings, engines: Mapping[str, Engine], dealer: Dealer) -> Flask:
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

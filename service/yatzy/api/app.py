"""The application factory."""

from collections.abc import Mapping
from functools import cache, lru_cache, partial

from flask import Flask, Request
from msgspec.structs import asdict
from werkzeug.routing import Map, MapAdapter

from yatzy.api import cors, problems, spec
from yatzy.api.endpoints import (
    advice,
    daily,
    matches,
    pages,
    probes,
    reviews,
    rulesets,
    scoring,
    simulations,
    turns,
)
from yatzy.api.observer import Observer
from yatzy.api.service import Service
from yatzy.loading.settings import Settings
from yatzy.play.daily.dealer import DEFAULT_SERIES, Daily, Dealer
from yatzy.play.engine import Engine
from yatzy.play.matches.terms import MatchPlayer
from yatzy.rules.files import DEFAULT_RULESET

RESOURCES = [
    module.resource
    for module in (rulesets, scoring, advice, turns, matches, simulations, reviews, daily, probes)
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


def _play_day(engine: Engine, dealer: Dealer, date: str) -> list[spec.Json]:
    daily = Daily(engine.computer, dealer, date, DEFAULT_SERIES)
    (player,) = daily.match([MatchPlayer(strategy=engine.strategies[0])]).view.players
    return [{"rolls": [*map(asdict, turn.rolls)], "category": turn.category} for turn in player.turns]


def create_app(settings: Settings, engines: Mapping[str, Engine], dealer: Dealer) -> Flask:
    app = Application("yatzy", static_folder=None)
    app.url_map.merge_slashes = False  # a redirect would be the one answer that is not JSON
    app.register_error_handler(Exception, problems.respond_to)
    play_day = partial(_play_day, engines[DEFAULT_RULESET], dealer) if DEFAULT_RULESET in engines else None
    pages.register(app, spec.register(app, RESOURCES, play_day), settings.game)
    routes = [rule.rule for rule in app.url_map.iter_rules()]
    app.extensions["yatzy"] = service = Service(settings, engines, dealer, routes)
    if settings.cors_origins:
        app.after_request(partial(cors.allow, {origin.lower() for origin in settings.cors_origins}))
    app.wsgi_app = Observer(app.wsgi_app, service.metrics, settings.access_log)  # type: ignore[method-assign]
    return app


def openapi_document() -> bytes:
    return spec.register(Flask("yatzy"), RESOURCES)

"""The application factory."""

from flask import Flask, Response, request
from flask_compress import Compress
from flask_cors import CORS

from yatzy import logs
from yatzy.api import (
    advice,
    daily,
    pages,
    probes,
    problems,
    reviews,
    rulesets,
    scoring,
    simulations,
    spec,
    turns,
)
from yatzy.api.observer import Observer
from yatzy.api.service import Service

RESOURCES = [
    module.resource for module in (rulesets, scoring, advice, turns, simulations, reviews, daily, probes)
]
COMPRESS_FROM_BYTES = 8192


class Application(Flask):
    def process_response(self, response: Response) -> Response:
        """Skip the hooks for CORS and compression where neither has anything to add."""
        environ = request.environ
        plain = environ["REQUEST_METHOD"] == "POST" and "HTTP_ORIGIN" not in environ
        if plain and (response.content_length or 0) < COMPRESS_FROM_BYTES:
            return response
        return super().process_response(response)


def create_app(service: Service) -> Flask:
    app, settings = Application("yatzy", static_folder=None), service.settings
    app.extensions["yatzy"] = service
    app.url_map.merge_slashes = False  # a redirect would be the one answer that is not JSON
    app.register_error_handler(Exception, problems.respond_to)
    pages.register(app, spec.register(app, RESOURCES), settings.game)
    app.config.update(COMPRESS_MIN_SIZE=COMPRESS_FROM_BYTES, COMPRESS_LEVEL=1, COMPRESS_BR_LEVEL=1)
    Compress(app)
    if settings.cors_origins:
        CORS(
            app,
            resources=[r"/v1/.*", "/openapi.json"],
            origins=list(settings.cors_origins),
            send_wildcard=settings.cors_origins == ("*",),
            methods=["GET", "POST"],
            expose_headers=["ETag", "Retry-After", "X-Request-ID"],
            max_age=7200,
        )
    app.wsgi_app = Observer(app.wsgi_app, logs.logger() if settings.access_log else None)  # type: ignore[method-assign]
    return app


def openapi_document() -> bytes:
    return spec.register(Flask("yatzy"), RESOURCES)

"""What a browser opens: the game, and the API's documentation. Nothing comes from another host."""

import mimetypes
from collections.abc import Callable, Iterable
from importlib.resources import files
from pathlib import Path

from flask import Flask, Response, redirect, request
from secure import ContentSecurityPolicy, ReferrerPolicy, Secure, XContentTypeOptions
from werkzeug.exceptions import NotFound
from werkzeug.utils import get_content_type

from yatzy.api.delivery import Content, Shared

_GAME = Path(__file__).parents[2] / "web"
_BROWSER = Path(__file__).parents[1] / "browser"
_SWAGGER_FILES = ("swagger-ui.css", "swagger-ui-bundle.js", "favicon-32x32.png")


def _headers(*styles: str) -> list[tuple[str, str]]:
    policy = (
        ContentSecurityPolicy().default_src("'self'").img_src("'self'", "data:").style_src("'self'", *styles)
    )
    policy.object_src("'none'").base_uri("'none'").form_action("'self'").frame_ancestors("'none'")
    return list(
        Secure(
            csp=policy, xcto=XContentTypeOptions(), referrer=ReferrerPolicy().no_referrer()
        ).headers.items()
    )


def _files(directory: Path, paths: Iterable[Path], headers: list[tuple[str, str]]) -> Callable[..., Response]:
    """The files are read once, so that any number of downloads share one copy."""
    contents = {
        path.relative_to(directory).as_posix(): Content(Shared(path.read_bytes()), _content_type(path))
        for path in paths
        if path.is_file()
    }

    def send(file: str = "index.html") -> Response:
        if file not in contents:
            raise NotFound
        request.environ["yatzy.security_headers"] = headers
        return contents[file].send_if_wanted("no-cache")

    return send


def _content_type(path: Path) -> str:
    return get_content_type(mimetypes.guess_type(path)[0] or "application/octet-stream", "utf-8")


def register(app: Flask, spec: bytes, game: bool) -> None:
    swagger, inline_styles = Path(str(files("flask_swagger_ui") / "dist")), _headers("'unsafe-inline'")
    routes = {
        "/openapi.json": Content(Shared(spec)).send,
        **dict.fromkeys(("/docs", "/docs/<file>"), _files(_BROWSER, _BROWSER.iterdir(), inline_styles)),
        "/docs/": lambda: redirect("../docs", 308),  # relative, so that it works under a path prefix
        "/docs/swagger/<file>": _files(swagger, (swagger / name for name in _SWAGGER_FILES), inline_styles),
    }
    if game:
        routes |= dict.fromkeys(("/", "/web/<path:file>"), _files(_GAME, _GAME.rglob("*"), _headers()))
    for rule, view in routes.items():
        app.add_url_rule(rule, rule.replace(".", "_"), view)

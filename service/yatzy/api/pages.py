"""What a browser opens: the game, and the API's documentation. Nothing comes from another host."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from flask import Flask, Response, request, send_from_directory
from secure import ContentSecurityPolicy, ReferrerPolicy, Secure, XContentTypeOptions

_GAME = Path(__file__).parents[1] / "web"
_BROWSER = Path(__file__).with_name("browser")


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


def _files(directory: Path, headers: list[tuple[str, str]]) -> Callable[..., Response]:
    def send(file: str = "index.html") -> Response:
        request.environ["yatzy.security_headers"] = headers
        response = send_from_directory(directory, file, conditional=False)
        # flask-compress neither gzips nor revalidates a stream.
        response.direct_passthrough = False
        response.make_sequence()
        response.make_conditional(request)
        return response

    return send


def register(app: Flask, spec: bytes, game: bool) -> None:
    swagger, inline_styles = Path(str(files("flask_swagger_ui") / "dist")), _headers("'unsafe-inline'")
    routes = {
        "/openapi.json": lambda: Response(spec, content_type="application/json"),
        "/docs": _files(_BROWSER, inline_styles),
        "/docs/<file>": _files(_BROWSER, inline_styles),
        "/docs/swagger/<file>": _files(swagger, inline_styles),
    }
    if game:
        routes |= dict.fromkeys(("/", "/web/<path:file>"), _files(_GAME, _headers()))
    for rule, view in routes.items():
        app.add_url_rule(rule, rule.replace(".", "_"), view)

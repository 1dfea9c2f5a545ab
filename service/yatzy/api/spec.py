"""The OpenAPI document: what flask-smorest derives from the resources, made fit for generated clients."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import orjson
from flask import Flask
from flask_smorest import Api, Blueprint

from yatzy import __version__
from yatzy.api.problems import MEDIA_TYPE, STATUSES, Problem

_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}


def response_name(status: int) -> str:
    return f"Status{status}"


class _Api(Api):  # type: ignore[misc]
    DEFAULT_ERROR_RESPONSE_NAME = None

    def _register_error_handlers(self) -> None:
        """The application has its own."""


def register(app: Flask, resources: Iterable[Blueprint]) -> bytes:
    """Add the resources to `app`, and return their document."""
    info = {
        "description": Path(__file__).with_name("guide.md").read_text(encoding="utf-8"),
        "license": {"name": "MIT", "identifier": "MIT"},
    }
    api = _Api(
        app, spec_kwargs={"title": "Yatzy", "version": __version__, "openapi_version": "3.1.0", "info": info}
    )
    components = api.spec.components
    components.security_scheme(
        "operatorToken", {"type": "http", "scheme": "bearer", "description": "YATZY_OPERATOR_TOKEN."}
    )
    components.response(
        response_name(304), {"description": "The copy named by If-None-Match is still right."}
    )
    for status in set(STATUSES.values()):
        codes = ", ".join(f"`{code}`" for code in STATUSES if STATUSES[code] == status)
        response = {"description": f"A problem: {codes}.", "content": {MEDIA_TYPE: {"schema": Problem}}}
        headers = {"headers": _RETRY_AFTER} if status in (429, 503) else {}
        components.response(response_name(status), response | headers, lazy=True)
    for resource in resources:
        api.register_blueprint(resource)
    document = api.spec.to_dict()
    _open_responses(document)
    return orjson.dumps(
        document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS
    )


def _open_responses(document: dict[str, Any]) -> None:
    """Responses may gain fields, so no schema that one uses forbids unknown ones."""
    schemas = document["components"]["schemas"]
    for name, schema in schemas.items():
        if not name.endswith("Request") and name not in ("Position", "SimulatedPlayer", "Turn"):
            schema.pop("additionalProperties", None)

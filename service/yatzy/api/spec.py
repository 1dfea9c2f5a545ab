"""The OpenAPI document: what flask-smorest derives from the resources, made fit for generated clients."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from apispec import BasePlugin
from flask import Flask
from flask_smorest import Api, Blueprint
from marshmallow import fields

from yatzy import __version__
from yatzy.api.problems import MEDIA_TYPE, STATUSES, Problem

Json = dict[str, Any]
PlayDay = Callable[[str], list[Json]]  # from a date to the turns of a game

EXAMPLES = Path(__file__).with_name("examples.json")
_PATH_PARAMETERS = {"id": "A rule set id.", "date": "YYYY-MM-DD. Except to verify, also `today`."}
# Generated clients take the first as their default, and cannot use a relative one.
_SERVERS = [
    {"url": "http://127.0.0.1:8000", "description": "A local server with the default settings."},
    {"url": ".", "description": "The server that gave you this document."},
]
_ALWAYS = {"required": True}
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}} | _ALWAYS}
_CHALLENGE = {"WWW-Authenticate": {"description": "As in RFC 6750.", "schema": {"type": "string"}} | _ALWAYS}
_PROBLEM_HEADERS = {403: {"headers": _CHALLENGE}, 429: {"headers": _RETRY_AFTER}}
_CACHING = {
    "Cache-Control": {"description": "How long a copy may be kept.", "schema": {"type": "string"}} | _ALWAYS,
    "ETag": {"description": "If it may be kept: the tag for If-None-Match.", "schema": {"type": "string"}},
}


def response_name(status: int) -> str:
    return f"Status{status}"


class _Api(Api):  # type: ignore[misc]
    DEFAULT_ERROR_RESPONSE_NAME = None

    def _register_error_handlers(self) -> None:
        """The application has its own."""


class _Docstrings(BasePlugin):
    """Describes each schema by its class's docstring."""

    def schema_helper(self, name: str, definition: Json, **kwargs: Any) -> Json:
        return {"description": kwargs["schema"].__doc__}


def register(app: Flask, resources: Iterable[Blueprint], play_day: PlayDay | None = None) -> bytes:
    """Add the resources to `app`, and return their document."""
    info = {
        "description": Path(__file__).with_name("guide.md").read_text(encoding="utf-8"),
        "license": {"name": "MIT", "identifier": "MIT"},
    }
    heading = {"title": "Yatzy", "version": __version__, "openapi_version": "3.1.0", "info": info}
    api = _Api(app, spec_kwargs=heading | {"servers": _SERVERS, "extra_plugins": [_Docstrings()]})
    api.register_field(fields.Float, "number", "double")  # else Kotlin gets BigDecimal
    _add_components(api.spec.components)
    for resource in resources:
        api.register_blueprint(resource)
    # Through JSON, so that every key is a string and no part is shared.
    document = json.loads(json.dumps(api.spec.to_dict()))
    examples = json.loads(EXAMPLES.read_bytes())
    if play_day:  # since only a game with this server's own dice verifies here
        verify = examples["verifyDaily"]
        verify["body"]["turns"] = play_day(verify["path"]["date"])
    for path in document["paths"].values():
        in_path = path.pop("parameters", [])
        for operation in path.values():
            _complete(operation, in_path, examples.get(operation["operationId"], {}))
    _fit_schemas(document)
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode()


def _add_components(components: Any) -> None:
    token = {"type": "http", "scheme": "bearer", "description": "The server's YATZY_OPERATOR_TOKEN."}
    components.security_scheme("operatorToken", token)
    components.response(
        response_name(304), {"description": "The copy named by If-None-Match is still right."}
    )
    for status in set(STATUSES.values()):
        codes = ", ".join(f"`{code}`" for code in STATUSES if STATUSES[code] == status)
        response = {
            "description": f"A problem: {codes}.",
            "content": {MEDIA_TYPE: {"schema": Problem}},
        }
        components.response(response_name(status), response | _PROBLEM_HEADERS.get(status, {}), lazy=True)


def _complete(operation: Json, in_path: list[Json], example: Json) -> None:
    """Give an operation all its parameters, its caching headers and its example."""
    described = [parameter | {"description": _PATH_PARAMETERS[parameter["name"]]} for parameter in in_path]
    if parameters := described + operation.get("parameters", []):
        operation["parameters"] = parameters
    for parameter in parameters:
        if isinstance(kinds := parameter["schema"]["type"], list):
            parameter["schema"]["type"] = kinds[0]  # a URL cannot hold a null
        if value := example.get(parameter["in"], {}).get(parameter["name"]):
            parameter["example"] = value
    responses = operation["responses"] = dict(sorted(operation["responses"].items()))
    if "304" in responses:
        responses["200"]["headers"] = _CACHING
    for part, key in (operation.get("requestBody", {}), "body"), (responses["200"], "response"):
        if key in example:
            (content,) = part["content"].values()
            content["example"] = example[key]


def _fit_schemas(document: Json) -> None:
    components, operations = document["components"], [*document["paths"].values()]
    used = set(_schemas_in(operations, components))
    responses = [operation["responses"] for path in operations for operation in path.values()]
    returned = set(_schemas_in(responses, components))
    components["schemas"] = {name: components["schemas"][name] for name in sorted(used)}
    for name, schema in components["schemas"].items():
        if name in returned:
            del schema["additionalProperties"]  # responses may gain fields
        for field in schema["properties"].values():
            if "default" in field:  # which openapi-typescript would make a required field
                field["description"] += f" If absent, `{field.pop('default')}`."


def _schemas_in(part: object, components: Json) -> Iterator[str]:
    """The names of the schemas that a part of the document refers to, directly or not."""
    if isinstance(part, dict):
        if "$ref" in part:
            *_, kind, name = part["$ref"].split("/")
            if kind == "schemas":
                yield name
            yield from _schemas_in(components[kind][name], components)
        part = [*part.values()]
    if isinstance(part, list):
        for inner in part:
            yield from _schemas_in(inner, components)

"""A client that holds every response to the OpenAPI document."""

import json
from functools import cache
from urllib.parse import urlencode, urlsplit

from jsonschema import Draft202012Validator
from werkzeug.routing import Map, Rule

from yatzy.api.app import openapi_document

SPEC = json.loads(openapi_document())
OPERATIONS = {
    operation["operationId"]: (method, path, operation)
    for path, methods in SPEC["paths"].items()
    for method, operation in methods.items()
}
_ROUTES = Map(
    Rule(path.replace("{", "<").replace("}", ">"), endpoint=name, methods=[method])
    for name, (method, path, _) in OPERATIONS.items()
).bind("")


@cache
def validator(name):
    """Stricter than the document, which lets clients meet new fields: here each must be described."""
    schemas = {
        key: schema | {"additionalProperties": False} for key, schema in SPEC["components"]["schemas"].items()
    }
    return Draft202012Validator({"$ref": name, "components": {"schemas": schemas}})


def conforming(response, operation):
    """The body of a response that `operation` documents."""
    documented = operation["responses"][str(response.status_code)]
    if "$ref" in documented:
        documented = SPEC["components"]["responses"][documented["$ref"].rpartition("/")[2]]
    for name, header in documented.get("headers", {}).items():
        assert name in response.headers or not header.get("required")
    if "content" not in documented:
        assert response.text == ""
        return None
    schema = documented["content"][response.headers["Content-Type"].partition(";")[0]]["schema"]
    if "$ref" not in schema:
        return response.text
    body = json.loads(response.text)
    validator(schema["$ref"]).validate(body)
    return body


class Api:
    """Wraps Flask's test client or a `Server`. The last response stays in `response`."""

    def __init__(self, transport):
        self._transport = transport

    def send(self, method, path, **options):
        self.response = getattr(self._transport, method)(path, **options)
        name, _ = _ROUTES.match(urlsplit(path).path, method)
        return conforming(self.response, OPERATIONS[name][2])

    def get(self, path, status=200, headers=None, **query):
        body = self.send("get", f"{path}?{urlencode(query)}" if query else path, headers=headers)
        assert self.response.status_code == status, body
        return body

    def post(self, path, status=200, headers=None, **fields):
        body = self.send("post", path, json=fields, headers=headers)
        assert self.response.status_code == status, body
        return body

    def refuses(self, path, code, pointer, **fields):
        """Expect a 422 with this code and pointer, and return its detail."""
        problem = self.post(path, 422, **fields)
        assert fault(problem) == (code, pointer), problem
        return problem["detail"]


def fault(problem):
    (error,) = problem["errors"]
    return problem["code"], error["pointer"]

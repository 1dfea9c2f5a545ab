"""Every error as an RFC 9457 problem, with a stable code that decides its status."""

import logging
from http import HTTPStatus

from flask import Response, current_app, request
from marshmallow import Schema, fields
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from yatzy.api.shapes import given
from yatzy.api.writing import as_json
from yatzy.errors import Code, Refusal, unknown

MEDIA_TYPE = "application/problem+json"
STATUSES = dict.fromkeys(Code, 422) | {
    Code.BAD_REQUEST: 400,
    Code.MALFORMED_JSON: 400,
    Code.FORBIDDEN: 403,
    Code.NOT_FOUND: 404,
    Code.METHOD_NOT_ALLOWED: 405,
    Code.REQUEST_TIMEOUT: 408,
    Code.CLIENT_LEFT: 408,
    Code.PRECONDITION_FAILED: 412,
    Code.TOO_LARGE: 413,
    Code.UNSUPPORTED_MEDIA_TYPE: 415,
    Code.BUSY: 429,
    Code.INTERNAL_ERROR: 500,
}


class ProblemCause(Schema):
    """The part of a request that was refused."""

    pointer = fields.String(**given("A JSON pointer into the body, or `/name` for a parameter."))
    detail = fields.String(**given("What is wrong there."))


class Problem(Schema):
    """An error, as RFC 9457 describes."""

    type = fields.String(**given("`urn:yatzy:problem:` and the code."))
    title = fields.String(**given("The name of the HTTP status."))
    status = fields.Integer(**given("The HTTP status."))
    detail = fields.String(**given("The cause, for a developer to read. Its wording may change."))
    code = fields.String(**given(f"Stable; more may come. Now: {', '.join(STATUSES)}."))
    errors = fields.List(
        fields.Nested(ProblemCause),
        **given("Every fault of a card, and else the first fault, if it has a place."),
    )


def problem_body(refusal: Refusal, status: int) -> bytes:
    return as_json(
        {
            "type": f"urn:yatzy:problem:{refusal.code}",
            "title": HTTPStatus(status).phrase,
            "status": status,
            "detail": str(refusal),
            "code": refusal.code,
            "errors": [
                {"pointer": fault.pointer, "detail": fault.detail}
                for fault in refusal.errors
                if fault.path or status == 422
            ],
        }
    )


def respond_to(error: Exception) -> Response:
    """The application's one error handler."""
    headers, status = {"Cache-Control": "no-store"}, None
    if isinstance(error, Refusal):
        refusal = error
    elif isinstance(error, NotFound):
        paths = [rule.rule for rule in current_app.url_map.iter_rules() if "file" not in rule.arguments]
        refusal = Refusal(Code.NOT_FOUND, unknown("path", request.path, paths))
    elif isinstance(error, MethodNotAllowed):
        headers["Allow"] = ", ".join(sorted(error.valid_methods or ()))
        refusal = Refusal(Code.METHOD_NOT_ALLOWED, f"This path allows {headers['Allow']}.")
    elif isinstance(error, HTTPException):
        refusal, status = Refusal(Code.BAD_REQUEST, error.description or error.name), error.code
    else:
        extra = {"request_id": request.environ.get("yatzy.request_id")}
        logging.getLogger("yatzy").error("unhandled exception", exc_info=error, extra=extra)
        refusal = Refusal(
            Code.INTERNAL_ERROR, "The service failed. Its log has the cause, under this X-Request-ID."
        )
    status = status or STATUSES[refusal.code]
    if status == 429:
        headers["Retry-After"] = "1"
    elif status == 403:  # RFC 6750 gives an error only to a client that has tried a bearer token
        tried = request.headers.get("Authorization", "").lower().startswith("bearer ")
        headers["WWW-Authenticate"] = 'Bearer realm="yatzy"' + ', error="invalid_token"' * tried
    request.environ["yatzy.problem"] = refusal.code
    return Response(problem_body(refusal, status), status, headers, content_type=MEDIA_TYPE)

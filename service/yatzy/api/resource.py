"""A blueprint whose operations are documented by flask-smorest and served without its layers of wrappers."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

from flask import Response, current_app, request
from flask_smorest import Blueprint
from marshmallow import Schema

from yatzy.api.delivery import Content
from yatzy.api.gate import require_room_for_answer
from yatzy.api.reading import MAX_BATCH_BYTES, MAX_BODY_BYTES, Fields, parse_json, parse_query, read_body
from yatzy.api.service import Service
from yatzy.api.spec import response_name
from yatzy.api.writing import as_json

View = Callable[..., Any]
_LARGE_BATCH_BYTES = 32 * 1024  # a batch of this size can have the most positions


class OutOfLine(NamedTuple):
    """From the view of a batch: the rest of its work, which would keep the next batch waiting too long."""

    finish: Callable[[], object]


def _send(result: object) -> Response:
    return result if isinstance(result, Response) else Content(as_json(result)).send()


class Resource(Blueprint):  # type: ignore[misc]
    def operation(
        self,
        rule: str,
        operation_id: str,
        response: type[Schema],
        *,
        body: type[Schema] | None = None,
        read: Callable[[object], dict[str, Any]] | None = None,
        query: type[Schema] = Schema,
        errors: tuple[int, ...] = (),
        batch: bool = False,
        **doc: Any,
    ) -> Callable[[View], View]:
        """Serve `view(service, fields, **path)`, by POST if it takes a `body` and else by GET.

        The view's docstring describes it. `response` only documents what it returns, as tests check.
        With `read` to load it, so does `body`. A `batch` has a larger body, and waits in line before
        that is parsed.
        """
        load_query, load_body = Fields(query), (read or Fields(body)) if body else None
        no_query = load_query({})

        def register(view: View) -> View:
            documented = self.response(200, response)(view)
            if body:
                documented = self.arguments(body)(documented)
            if query is not Schema:
                documented = self.arguments(query, location="query")(documented)
            for status in sorted({*errors, 422, *((400, 408, 413, 415, 429) if body else ())}):
                documented = self.alt_response(status, response_name(status))(documented)
            documented = self.doc(operationId=operation_id, **doc)(documented)

            def answer(service: Service, fields: Any, raw: bytes, path: dict[str, str]) -> object:
                return view(service, load_body(parse_json(raw)) | fields if load_body else fields, **path)

            @wraps(documented)
            def serve(**path: str) -> Response:
                service: Service = current_app.extensions["yatzy"]
                environ = request.environ
                text = environ.get("QUERY_STRING")
                fields = load_query(parse_query(text)) if text else no_query
                raw = read_body(environ, MAX_BATCH_BYTES if batch else MAX_BODY_BYTES) if body else b""
                if not batch:
                    return _send(answer(service, fields, raw, path))
                with service.batches.admit(len(raw) / _LARGE_BATCH_BYTES) as step:
                    with step():
                        require_room_for_answer()
                        if not isinstance(result := answer(service, fields, raw, path), OutOfLine):
                            return _send(result)
                    while isinstance(result, OutOfLine):
                        result = result.finish()
                    return _send(result)

            self.route(rule, methods=["POST" if body else "GET"])(serve)
            return view

        return register

"""Reading a request strictly: its size, its JSON, and its fields by a marshmallow schema."""

from collections.abc import Collection
from time import perf_counter
from typing import Any
from urllib.parse import parse_qsl
from wsgiref.types import WSGIEnvironment

import orjson
from gunicorn.http.errors import ParseException
from marshmallow import Schema, ValidationError, missing
from marshmallow.fields import List

from yatzy.errors import Code, Refusal, clip, flatten, invalid, unknown

MAX_BODY_BYTES = 64 * 1024
MAX_BATCH_BYTES = 1024 * 1024
_GZIP_MAGIC = b"\x1f\x8b"
_COMPRESSIONS = {"gzip", "x-gzip", "deflate", "br", "zstd", "compress"}


def read_body(environ: WSGIEnvironment, limit: int) -> bytes:
    content_type = environ.get("CONTENT_TYPE", "")
    if content_type.partition(";")[0].strip().lower() != "application/json":
        raise Refusal(Code.UNSUPPORTED_MEDIA_TYPE, "Send the body with Content-Type: application/json.")
    if (coding := environ.get("HTTP_CONTENT_ENCODING", "").partition(",")[0].lower()) in _COMPRESSIONS:
        raise Refusal(
            Code.UNSUPPORTED_MEDIA_TYPE, f"Send the body uncompressed, not with Content-Encoding: {coding}."
        )
    # A chunked body states no length, so one byte too many is asked for.
    length = int(environ.get("CONTENT_LENGTH") or -1)
    try:
        body: bytes = (
            b"" if length > limit else environ["wsgi.input"].read(limit + 1 if length < 0 else length)
        )
    except TimeoutError:
        raise Refusal(Code.REQUEST_TIMEOUT, "The body did not arrive in time.") from None
    except (OSError, ParseException):
        raise Refusal(Code.BAD_REQUEST, "The body is cut short, or its chunks are malformed.") from None
    finally:
        environ["yatzy.began"] = perf_counter()  # the time so far was the client's
    if length > limit or len(body) > limit:
        raise Refusal(Code.TOO_LARGE, f"This operation takes a body of at most {limit:,} bytes.")
    if len(body) < length:
        raise Refusal(Code.BAD_REQUEST, f"The body is cut short, at {len(body):,} of its {length:,} bytes.")
    return body


def parse_json(body: bytes) -> object:
    """By orjson, whose limit on nesting is fixed. msgspec's depends on the stack and on Python's version."""
    try:
        return orjson.loads(body.decode("utf-8-sig"))
    except UnicodeDecodeError:
        cause = "compressed with gzip. Send it as it is" if body.startswith(_GZIP_MAGIC) else "not UTF-8"
        raise Refusal(Code.MALFORMED_JSON, f"The body is {cause}.") from None
    except orjson.JSONDecodeError as error:
        raise Refusal(Code.MALFORMED_JSON, f"The body is not valid JSON: {error}.") from None


def parse_query(query: str) -> dict[str, str]:
    parameters: dict[str, str] = {}
    for name, value in parse_qsl(query, keep_blank_values=True):
        if name in parameters:
            raise invalid("Given more than once.", clip(name))
        parameters[name] = value
    return parameters


def as_object(value: object, keys: Collection[str], *path: str | int) -> dict[str, Any]:
    """`value` as a JSON object that has no keys but `keys`."""
    if type(value) is not dict:
        raise invalid("Must be an object.", *path)
    for key in value:
        if key not in keys:
            raise invalid(unknown("field", key, keys), *path, clip(key))
    return value


def without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


class Fields:
    """Loads a schema's fields, with a hint for a misspelt name.

    Null means absent. So does an empty list that is optional, which is how generated clients leave one out.
    It visits only the fields that were sent, which takes a third of the time of `Schema.load`.
    """

    def __init__(self, schema: type[Schema]) -> None:
        self._fields = fields = schema().load_fields
        self._required = [name for name, field in fields.items() if field.required]
        self._optional_lists = {name for name, f in fields.items() if isinstance(f, List) and not f.required}
        self._defaults = {name: f.load_default for name, f in fields.items() if f.load_default is not missing}

    def __call__(self, data: object) -> dict[str, Any]:
        loaded = self._defaults.copy()
        for name, value in as_object(data, self._fields).items():
            if value is not None and (value != [] or name not in self._optional_lists):
                try:
                    loaded[name] = self._fields[name].deserialize(value)
                except ValidationError as error:
                    path, message = next(flatten(error.messages))
                    raise invalid(message, name, *path) from None
        for name in self._required:
            if name not in loaded:
                raise invalid("This field is required.", name)
        return loaded

"""How a body goes out: compressed as the client prefers, and not at all if its copy is still right."""

import gzip
import zlib
from collections.abc import Callable
from functools import lru_cache, partial

import brotli
from flask import Response, request
from werkzeug.http import generate_etag, parse_accept_header

from yatzy.api.writing import as_json
from yatzy.errors import Code, Refusal
from yatzy.rules.ruleset import RuleSet

COMPRESS_FROM_BYTES = 8192
JSON = "application/json"
REVALIDATE = "no-cache"
_CODINGS: dict[str, Callable[[bytes], bytes]] = {  # the fastest first, each at its fastest level
    "br": partial(brotli.compress, quality=1),
    "gzip": partial(gzip.compress, compresslevel=1, mtime=0),
    "deflate": partial(zlib.compress, level=1),
}


class Shared(bytes):
    """A body that is kept anyway, so that sending it takes no room."""


@lru_cache(maxsize=64)
def _preferred(accept_encoding: str) -> str:
    return parse_accept_header(accept_encoding).best_match([*_CODINGS, "identity"], "identity")


class Content:
    """A body. One that is `Shared` is compressed once, and all its downloads share that copy too."""

    def __init__(self, body: bytes, content_type: str = JSON) -> None:
        self._body, self._content_type = body, content_type
        self._encoded, self._tag = {"identity": body}, ""

    def _choose(self) -> tuple[str, dict[str, str]]:
        """The coding for this request, and the header that tells a cache of the choice."""
        if len(self._body) < COMPRESS_FROM_BYTES:
            return "identity", {}
        return _preferred(request.environ.get("HTTP_ACCEPT_ENCODING", "")), {"Vary": "Accept-Encoding"}

    def _response(self, coding: str, headers: dict[str, str]) -> Response:
        if coding not in self._encoded:
            self._encoded[coding] = type(self._body)(_CODINGS[coding](self._body))
        if coding != "identity":
            headers["Content-Encoding"] = coding
        body = self._encoded[coding]  # passed through, since werkzeug has nothing to encode or to close
        return Response(body, headers=headers, content_type=self._content_type, direct_passthrough=True)

    def send(self) -> Response:
        return self._response(*self._choose())

    def send_if_wanted(self, cache_control: str) -> Response:
        """With an ETag, and under the request's conditions. werkzeug's way would send a 412 the body."""
        coding, headers = self._choose()
        self._tag = self._tag or generate_etag(self._body)
        tag = self._tag if coding == "identity" else f"{self._tag}:{coding}"
        if request.if_match and not request.if_match.contains(tag):
            raise Refusal(Code.PRECONDITION_FAILED, "If-Match does not name the current ETag.")
        headers |= {"ETag": f'"{tag}"', "Cache-Control": cache_control}
        if request.if_none_match.contains_weak(tag):
            return Response(status=304, headers=headers)
        return self._response(coding, headers)


def cacheable(value: object, seconds: int = 0) -> Response:
    """A response that anyone may keep. After so many seconds it must be revalidated by its ETag."""
    return Content(as_json(value)).send_if_wanted(f"public, max-age={seconds}" if seconds else REVALIDATE)


def cacheable_for(rules: RuleSet, value: object, seconds: int) -> Response:
    """What follows from an operator's file may be wrong after the next restart."""
    return cacheable(value, 0 if rules.origin == "file" else seconds)


def uncacheable(value: object) -> Response:
    response = Content(as_json(value)).send()
    response.headers["Cache-Control"] = "no-store"
    return response

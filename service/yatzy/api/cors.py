"""Which web pages may call the API, by the CORS protocol of the Fetch standard. None may send cookies."""

from collections.abc import Collection

from flask import Response, request

_PATHS = ("/v1/", "/openapi.json")
_EXPOSED = "ETag, Retry-After, WWW-Authenticate, X-Request-ID"
_PREFLIGHT_SECONDS = 7200


def allow(origins: Collection[str], response: Response) -> Response:
    """An `after_request` hook. `origins` are in lower case, or just `*`."""
    environ, headers = request.environ, response.headers
    if not environ["PATH_INFO"].startswith(_PATHS):
        return response
    if "*" in origins:
        origin = "*"  # also without an Origin, so that a CDN may serve this answer to a browser
    else:
        response.vary.add("Origin")  # also if refused, lest a CDN serve this answer to an allowed one
        if (origin := environ.get("HTTP_ORIGIN", "")).lower() not in origins:
            return response
    headers.add("Access-Control-Allow-Origin", origin)
    headers.add("Access-Control-Expose-Headers", _EXPOSED)
    if environ["REQUEST_METHOD"] == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ:
        headers.add("Access-Control-Allow-Methods", "GET, POST")
        headers.add("Access-Control-Max-Age", _PREFLIGHT_SECONDS)
        if wanted := environ.get("HTTP_ACCESS_CONTROL_REQUEST_HEADERS"):
            headers.add("Access-Control-Allow-Headers", wanted)  # `*` would not cover Authorization
    return response

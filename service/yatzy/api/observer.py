"""What happens around every request: its id, its security headers, its metrics and its line in the log."""

import os
import re
from collections.abc import Iterable
from time import perf_counter
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from secure import ContentSecurityPolicy, Secure, XContentTypeOptions

from yatzy.monitoring import logs
from yatzy.monitoring.metrics import UNMATCHED, Metrics

_is_request_id = re.compile(r"[A-Za-z0-9._:=-]{1,128}").fullmatch
_POLICY = ContentSecurityPolicy().default_src("'none'").frame_ancestors("'none'")
_DATA_HEADERS = list(Secure(csp=_POLICY, xcto=XContentTypeOptions()).headers.items())


class Observer:
    """WSGI middleware, which costs a fraction of the same work in Flask's hooks."""

    def __init__(self, app: WSGIApplication, metrics: Metrics, log: bool) -> None:
        self._app, self._metrics, self._log = app, metrics, log

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["yatzy.began"] = perf_counter()  # and again once a body has arrived
        request_id = environ.get("HTTP_X_REQUEST_ID")
        if not request_id or not _is_request_id(request_id):
            request_id = os.urandom(8).hex()
        environ["yatzy.request_id"] = request_id

        def start(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            # The route and not the URL, which can hold a seed, is what gets counted and logged.
            rule = environ["werkzeug.request"].url_rule
            route, method = rule.rule if rule else UNMATCHED, environ["REQUEST_METHOD"]
            problem, seconds = environ.get("yatzy.problem"), perf_counter() - environ["yatzy.began"]
            self._metrics.count_request(route, method, status[:3], problem, seconds)
            if self._log:
                logs.request(
                    request_id=request_id, method=method, route=route,
                    status=int(status[:3]), code=problem, ms=round(seconds * 1000, 3),
                )  # fmt: skip
            security = environ.get("yatzy.security_headers", _DATA_HEADERS)
            return start_response(status, [*headers, *security, ("X-Request-ID", request_id)], exc_info)

        return self._app(environ, start)

import gzip
import json
import zlib

import brotli
import pytest

ORIGIN = {"Origin": "https://app.example"}
PREFLIGHT = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type"}
GZIP = {"Accept-Encoding": "gzip"}
CACHEABLE = {
    "/v1/rulesets": "no-cache",
    "/v1/rulesets/yatzy": "no-cache",
    "/v1/rulesets/yatzy/points": "no-cache",
    "/v1/dice?seed=example": "public, max-age=3600",
    "/v1/daily/2026-01-15": "public, max-age=86400",
}


@pytest.mark.parametrize("encoding", [{}, GZIP])
@pytest.mark.parametrize(("path", "control"), CACHEABLE.items())
def test_a_copy_may_be_kept_and_revalidated(client, path, control, encoding):
    headers = client.get(path, headers=encoding).headers
    assert headers["Cache-Control"] == control
    for tag in headers["ETag"], f"W/{headers['ETag']}", f'"other", {headers["ETag"]}':  # proxies weaken tags
        response = client.get(path, headers=encoding | {"If-None-Match": tag})
        assert (response.status_code, response.data) == (304, b"")
        assert response.headers["Cache-Control"] == headers["Cache-Control"]
    assert client.get(path, headers=encoding | {"If-None-Match": '"other"'}).status_code == 200


def test_large_responses_are_compressed_on_request(client):
    batch = {"positions": [{"dice": [1, 2, 3, 4, 5], "rolls_left": 1}] * 100}
    for request in {"path": "/v1/rulesets"}, {"path": "/v1/advice/batch", "method": "POST", "json": batch}:
        plain, packed = client.open(**request), client.open(**request, headers=GZIP)
        assert packed.headers["Content-Encoding"] == "gzip"
        assert "Accept-Encoding" in plain.vary
        assert json.loads(gzip.decompress(packed.data)) == plain.json
    assert "Content-Encoding" not in client.post("/v1/scorecard", json={}, headers=GZIP).headers


def test_any_origin_may_call_by_default_but_without_credentials(client):
    preflight = client.options("/v1/scorecard", headers=ORIGIN | PREFLIGHT)
    assert preflight.headers["Access-Control-Allow-Headers"] == "content-type"
    assert "POST" in preflight.headers["Access-Control-Allow-Methods"]
    answers = [client.post("/v1/scorecard", json=body, headers=ORIGIN) for body in ({}, {"wrong": 1})]
    for response in preflight, *answers, client.get("/v1/nothing", headers=ORIGIN):
        assert response.headers["Access-Control-Allow-Origin"] == "*"
        assert "Access-Control-Allow-Credentials" not in response.headers
    assert "Retry-After" in answers[0].headers["Access-Control-Expose-Headers"]
    assert "Access-Control-Allow-Origin" not in client.get("/metrics", headers=ORIGIN).headers


def test_a_preflight_allows_a_token_and_may_be_kept(client):
    asked = {"Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": "authorization,x-mine"}
    preflight = client.options("/v1/daily/today", headers=ORIGIN | asked)
    assert preflight.status_code == 200
    assert preflight.headers["Access-Control-Allow-Headers"] == "authorization,x-mine"
    assert preflight.headers["Access-Control-Allow-Methods"] == "GET, POST"
    assert preflight.headers["Access-Control-Max-Age"] == "7200"
    for other in (
        client.options("/v1/daily/today", headers=ORIGIN),
        client.get("/v1/daily/today", headers=ORIGIN | asked),
    ):
        assert "Access-Control-Allow-Methods" not in other.headers


def test_a_shared_cache_can_serve_a_browser_what_it_fetched_for_an_app(client):
    for answer in (
        client.get("/v1/daily/today"),
        client.get("/openapi.json"),
        client.post("/v1/scorecard", json={}),
    ):
        assert answer.headers["Access-Control-Allow-Origin"] == "*"


@pytest.mark.parametrize("origins", [("https://app.example",), ("https://app.example", "https://b.example")])
def test_origins_can_be_listed(make_client, origins):
    client = make_client(cors_origins=origins)
    allowed = client.get("/v1/daily/today", headers=ORIGIN)
    assert allowed.headers["Access-Control-Allow-Origin"] == "https://app.example"
    for origin in "https://other.example", "https://app.example.other.example", "https://app-example":
        refused = client.get("/v1/daily/today", headers={"Origin": origin})
        assert "Access-Control-Allow-Origin" not in refused.headers
        assert "Origin" in refused.vary  # else a CDN would serve this copy to the allowed origin


def test_only_a_listed_origin_passes_a_preflight_and_every_answer_says_that_it_varies(make_client):
    client = make_client(cors_origins=("https://App.example",))
    allowed = client.options("/v1/scorecard", headers=ORIGIN | PREFLIGHT)
    assert allowed.headers["Access-Control-Allow-Origin"] == "https://app.example"
    assert allowed.headers["Access-Control-Allow-Headers"] == "content-type"
    for origin in {"Origin": "null"}, {"Origin": "*"}, {}:
        refused = client.options("/v1/scorecard", headers=origin | PREFLIGHT)
        assert not [name for name, _ in refused.headers if name.startswith("Access-Control")]
    assert "Origin" in client.post("/v1/scorecard", json={}).vary
    assert set(client.get("/v1/rulesets", headers=ORIGIN).vary) == {"Accept-Encoding", "Origin"}


def test_cors_can_be_turned_off(make_client):
    assert (
        "Access-Control-Allow-Origin"
        not in make_client(cors_origins=()).get("/v1/dice", headers=ORIGIN).headers
    )


def test_answers_and_problems_carry_security_headers_and_a_request_id(client):
    for response in client.get("/v1/dice"), client.post("/v1/scorecard", json={}), client.get("/nothing"):
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert response.headers["Content-Security-Policy"] == "default-src 'none'; frame-ancestors 'none'"
        assert response.headers["X-Request-ID"]
    assert client.get("/healthz", headers={"X-Request-ID": "mine-1"}).headers["X-Request-ID"] == "mine-1"
    assert client.get("/healthz", headers={"X-Request-ID": "<b>"}).headers["X-Request-ID"] != "<b>"


@pytest.mark.parametrize("encoding", ["gzip", "br", "deflate"])
def test_a_compressed_file_can_be_revalidated(client, encoding):
    path, headers = "/docs/swagger/swagger-ui.css", {"Accept-Encoding": encoding}
    with client.get(path, headers=headers) as first:
        assert first.headers["Content-Encoding"] == encoding
    with client.get(path, headers={**headers, "If-None-Match": first.headers["ETag"]}) as second:
        assert second.status_code == 304


@pytest.mark.parametrize(
    ("accepted", "coding"),
    [
        ("gzip;q=0", None),
        ("gzip; q=0.0, deflate", "deflate"),
        ("*;q=0", None),
        ("*, br;q=0", "gzip"),
        ("identity, gzip;q=0.5", None),
        ("br;q=0.5, GZIP", "gzip"),
        ("gzip, deflate, br, zstd", "br"),
    ],
)
def test_the_coding_is_one_that_the_client_accepts(client, accepted, coding):
    response = client.get("/v1/rulesets", headers={"Accept-Encoding": accepted})
    assert response.headers.get("Content-Encoding") == coding
    decode = {None: bytes, "gzip": gzip.decompress, "deflate": zlib.decompress, "br": brotli.decompress}[
        coding
    ]
    assert decode(response.data) == client.get("/v1/rulesets").data


@pytest.mark.parametrize("encoding", [{}, GZIP])
@pytest.mark.parametrize("path", [*CACHEABLE, "/docs/swagger/swagger-ui.css"])
def test_a_failed_if_match_is_a_problem_that_nobody_may_keep(api, client, path, encoding):
    for tag in client.get(path, headers=encoding).headers["ETag"], "*":
        assert client.get(path, headers=encoding | {"If-Match": tag}).status_code == 200
    other = encoding | {"If-Match": '"other"'}
    response = client.get(path, headers=other)
    assert (response.status_code, response.json["code"]) == (412, "precondition-failed")
    assert response.headers["Cache-Control"] == "no-store"
    if path in CACHEABLE:
        api.get(path, 412, other)


def test_a_path_that_was_answered_still_refuses_other_methods(client):
    for _ in range(2):
        assert client.post("/v1/scorecard", json={}).status_code == 200
        assert client.get("/v1/scorecard").status_code == 405
        assert set(client.options("/v1/scorecard").allow) == {"OPTIONS", "POST"}


def test_every_answer_passes_through_the_same_hooks(make_client):
    client, statuses = make_client(), []

    @client.application.after_request
    def note(response):
        statuses.append(response.status_code)
        return response

    for headers in {}, ORIGIN:
        client.post("/v1/advice", json={"dice": [1, 2, 3, 4, 5], "rolls_left": 1}, headers=headers)
        client.post("/v1/advice", json={}, headers=headers)
        client.get("/v1/dice", headers=headers)
        client.get("/nothing", headers=headers)
    assert statuses == [200, 422, 200, 404] * 2

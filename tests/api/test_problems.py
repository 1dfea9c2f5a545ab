import gzip
import json

import pytest

from tests.api.contract import OPERATIONS, SPEC, fault, validator
from yatzy.api.endpoints import scoring
from yatzy.api.reading import MAX_BATCH_BYTES, MAX_BODY_BYTES
from yatzy.api.spec import EXAMPLES

POSITION = {"dice": [1, 3, 3, 4, 6], "rolls_left": 2}
JSON = {"Content-Type": "application/json"}
RECORDED = json.loads(EXAMPLES.read_bytes())
URLS = {name: path.format(**RECORDED[name].get("path", {})) for name, (_, path, _) in OPERATIONS.items()}
POSTS = [name for name in OPERATIONS if "body" in RECORDED[name]]


def send(api, data, path="/v1/advice", headers=JSON):
    body = api.send("post", path, data=data, headers=headers)
    return api.response.status_code, body.get("code")


def problem_of(response):
    assert response.content_type == "application/problem+json"
    validator("#/components/schemas/Problem").validate(response.json)
    assert response.json["status"] == response.status_code
    return response.status_code, response.json["code"]


def variants(value, replacement):
    """Copies of a body with one part replaced, going into the first item of each list."""
    yield replacement
    if isinstance(value, dict):
        for key in value:
            yield from (value | {key: inner} for inner in variants(value[key], replacement))
    elif isinstance(value, list) and value:
        yield from ([inner, *value[1:]] for inner in variants(value[0], replacement))


@pytest.mark.parametrize("name", POSTS)
def test_types_are_strict_everywhere(api, name):
    for wrong in 3.5, 3.0, [[True]], {"?": 1}, "?":
        for body in variants(RECORDED[name]["body"], wrong):
            is_free_text = '"name": "?"' in json.dumps(body)
            assert send(api, json.dumps(body), URLS[name])[0] == (200 if is_free_text else 422), body


@pytest.mark.parametrize(
    ("change", "pointer"),
    [
        *[({"dice": [1, 2, die, 4, 5]}, "/dice/2") for die in ("3", 3.5, True, None, 0, 7, 10**30)],
        *[({"rolls_left": rolls}, "/rolls_left") for rolls in ("1", True, None, -1, 2**63, 10**30)],
        ({"dice": [1, 2, 3, 4]}, "/dice"),
        ({"dice": "12345"}, "/dice"),
        ({"dice": None}, "/dice"),
        ({"explain": 1}, "/explain"),
        ({"explain": "true"}, "/explain"),
        ({"limit": 0}, "/limit"),
        ({"scorecard": {"scores": {"ones": True}}}, "/scorecard/scores/ones"),
        ({"scorecard": {"extra_bonus": False}}, "/scorecard/extra_bonus"),
        ({"a/b~c": 1}, "/a~1b~0c"),
    ],
)
def test_the_pointer_locates_a_bad_value(api, change, pointer):
    api.refuses("/v1/advice", "invalid-request", pointer, **POSITION | change)


@pytest.mark.parametrize(
    ("change", "code", "pointer", "meant"),
    [
        ({"rollsLeft": 1}, "invalid-request", "/rollsLeft", "rolls_left"),
        ({"ruleset": "yahtze"}, "unknown-ruleset", "/ruleset", "yahtzee"),
        ({"strategy": "Optimal"}, "invalid-request", "/strategy", "optimal"),
        ({"scorecard": {"score": {}}}, "invalid-request", "/scorecard/score", "scores"),
        ({"scorecard": {"scores": {"chanse": 9}}}, "unknown-category", "/scorecard/scores/chanse", "chance"),
        (
            {"scorecard": {"scores": {"3_of_a_kind": 9}}},
            "unknown-category",
            "/scorecard/scores/3_of_a_kind",
            "three_of_a_kind",
        ),
    ],
)
def test_a_misspelt_name_gets_the_nearest(api, change, code, pointer, meant):
    assert f"Did you mean '{meant}'?" in api.refuses("/v1/advice", code, pointer, **POSITION | change)


def test_a_faint_likeness_gets_the_choices_and_no_guess(api):
    detail = api.refuses("/v1/score", "unknown-category", "/category", dice=[1] * 5, category="lines")
    assert "Choose from: ones, twos" in detail


def test_a_card_is_told_every_fault_wherever_it_is_sent(api):
    card = {"scores": {"fours": 7, "ones": 6, "sixs": 6}}
    for path, fields, place in [
        ("/v1/scorecard", {"scorecard": card}, ""),
        ("/v1/advice/batch", {"positions": [POSITION, POSITION | {"scorecard": card}]}, "/positions/1"),
        ("/v1/simulations", {"players": [{"scorecard": card}]}, "/players/0"),
    ]:
        problem = api.post(path, 422, **fields)
        assert problem["code"] == "impossible-scorecard"
        pointers = [f"{place}/scorecard/scores/{name}" for name in card["scores"]]
        assert [error["pointer"] for error in problem["errors"]] == pointers
        assert all(error["detail"] in problem["detail"] for error in problem["errors"])


@pytest.mark.parametrize(("headers", "status"), [({"Content-Encoding": "gzip"}, 415), ({}, 400)])
def test_a_compressed_body_is_told_so(api, headers, status):
    body = gzip.compress(json.dumps(POSITION).encode())
    problem = api.send("post", "/v1/advice", data=body, headers=JSON | headers)
    assert problem["status"] == status
    assert "gzip" in problem["detail"]


def test_an_empty_list_means_absent(api):
    preselect = {"ruleset": "yatzy-preselect"}
    assert api.post("/v1/declaration", **preselect, dice=[]) == api.post("/v1/declaration", **preselect)
    reviews = [
        api.post("/v1/reviews", turns=[{"rolls": [{"dice": [1] * 5, "hold": hold}], "category": "ones"}])
        for hold in ([], None)
    ]
    assert reviews[0] == reviews[1]


def test_so_does_a_misspelt_parameter_zone_or_path(api, client):
    assert "'seed'?" in api.get("/v1/dice", 422, sead="x")["detail"]
    assert "'Europe/Copenhagen'?" in api.get("/v1/daily/today", 422, tz="Europe/Copenhagn")["detail"]
    assert "'/v1/advice'?" in client.post("/v1/advise").json["detail"]


@pytest.mark.parametrize("name", [name for name in URLS if URLS[name].startswith("/v1/")])
def test_an_unknown_query_field_is_refused(api, name):
    problem = api.send(OPERATIONS[name][0], f"{URLS[name]}?colour=red", json=RECORDED[name].get("body"))
    assert fault(problem) == ("invalid-request", "/colour")


def test_a_repeated_query_field_is_refused(api):
    assert fault(api.get("/v1/dice?seed=a&seed=b", 422)) == ("invalid-request", "/seed")


@pytest.mark.parametrize("name", POSTS)
def test_null_means_absent(api, name):
    body = RECORDED[name]["body"]
    reference = OPERATIONS[name][2]["requestBody"]["content"]["application/json"]["schema"]["$ref"]
    nulls = dict.fromkeys(SPEC["components"]["schemas"][reference.rpartition("/")[2]]["properties"])
    validator(reference).validate(nulls | body)
    assert api.post(URLS[name], **nulls | body) == api.post(URLS[name], **body)


def test_null_means_absent_within_a_card(api):
    for card in {"scores": None, "extra_bonus": None, "saved_rolls": None}, {"scores": {"ones": None}}:
        assert api.post("/v1/scorecard", scorecard=card) == api.post("/v1/scorecard")


@pytest.mark.parametrize(
    "data",
    [b"", b"{", b"{} {}", b'{"limit": NaN}', b'{"\xe6": 1}', b'{"\\ud800": 1}', "{}".encode("utf-16"),
     b"[" * 30_000 + b"]" * 30_000, b'{"limit": ' + b"9" * 5000 + b"}"],
    ids=lambda data: repr(data[:16]),
)  # fmt: skip
def test_malformed_json_gets_a_small_400(api, data):
    assert send(api, data) == (400, "malformed-json")
    assert len(api.response.data) < 400


def test_nesting_is_refused_on_both_sides_of_the_parsers_limit(api):
    assert send(api, '{"dice":' + "[" * 1023 + "]" * 1023 + "}") == (422, "invalid-request")
    assert send(api, '{"dice":' + "[" * 1024 + "]" * 1024 + "}") == (400, "malformed-json")


def test_long_text_is_not_echoed(api):
    for fields in {"x" * 50_000: 1}, {"ruleset": "x" * 50_000}, {"scorecard": {"scores": {"x" * 50_000: 1}}}:
        api.post("/v1/scorecard", 422, **fields)
        assert len(api.response.data) < 1500


def test_a_body_from_a_windows_editor_reads_as_a_clean_one(api):
    for body in POSITION, POSITION | {"declared": "Kåk", "ruleset": "yatzy-preselect"}:
        saved = json.dumps(body, indent=2, ensure_ascii=False).replace("\n", "\r\n").encode("utf-8-sig")
        headers = {"Content-Type": "Application/JSON; charset=utf-8"}
        answer = api.send("post", "/v1/advice", data=saved, headers=headers)
        assert answer == api.send("post", "/v1/advice", json=body)
    assert "'Kåk'" in answer["detail"]


@pytest.mark.parametrize("name", POSTS)
def test_the_content_type_and_size_of_a_body(api, name):
    body, url = json.dumps(RECORDED[name]["body"]), URLS[name]
    for headers in {}, {"Content-Type": "text/plain"}, {"Content-Type": "application/x-www-form-urlencoded"}:
        assert send(api, body, url, headers) == (415, "unsupported-media-type")
    limit = MAX_BATCH_BYTES if name == "getBatchAdvice" else MAX_BODY_BYTES
    assert send(api, body.ljust(limit), url) == (200, None)
    assert send(api, body.ljust(limit + 1), url) == (413, "too-large")


@pytest.mark.parametrize("path", ["/v1", "/v2/advice", "/v1/rulesets/", "/v1//rulesets", "/v1/%ff%00"])
def test_an_unknown_path(client, path):
    assert problem_of(client.get(path)) == (404, "not-found")


@pytest.mark.parametrize(
    ("method", "path", "allow"),
    [("GET", "/v1/advice", "OPTIONS, POST"), ("PUT", "/v1/dice", "GET, HEAD, OPTIONS")],
)
def test_a_wrong_method_is_told_the_right_ones(client, method, path, allow):
    response = client.open(path, method=method)
    assert problem_of(response) == (405, "method-not-allowed")
    assert response.headers["Allow"] == allow


def test_a_fault_in_the_service_is_a_problem_that_reveals_nothing(client, monkeypatch):
    monkeypatch.setattr(scoring, "read_card", None)
    response = client.post("/v1/scorecard", json={})
    assert problem_of(response) == (500, "internal-error")
    assert "NoneType" not in response.text

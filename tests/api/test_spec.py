import json
import re

import pytest

from tests.api import examples
from tests.api.contract import OPERATIONS, SPEC, validator
from tests.server import ROOT
from yatzy.api.spec import EXAMPLES

SCHEMAS = SPEC["components"]["schemas"]
RECORDED = json.loads(EXAMPLES.read_bytes())


def test_the_committed_document_is_the_served_one(client):
    committed = json.loads((ROOT / "openapi/openapi.json").read_bytes())
    assert client.get("/openapi.json").json == committed, "Run `make openapi`."
    assert committed["openapi"] == "3.1.0"


def test_every_route_is_documented(client):
    routes = {re.sub("<(.*?)>", r"{\1}", rule.rule) for rule in client.application.url_map.iter_rules()}
    assert set(SPEC["paths"]) == {r for r in routes if r.startswith("/v1/")} | {
        "/healthz",
        "/readyz",
        "/metrics",
    }
    assert len(OPERATIONS) == sum(map(len, SPEC["paths"].values()))


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_is_described_and_has_a_real_example(api, name):
    operation, example = OPERATIONS[name][2], RECORDED[name]
    assert operation["summary"]
    assert operation["description"]
    for parameter in operation.get("parameters", ()):
        assert parameter["description"]
        assert parameter["example"] == example[parameter["in"]][parameter["name"]]
    if "requestBody" in operation:
        request = operation["requestBody"]["content"]["application/json"]
        assert request["example"] == example["body"]
        validator(request["schema"]["$ref"]).validate(request["example"])
    (response,) = operation["responses"]["200"]["content"].values()
    assert response["example"]
    assert response["example"] == examples.run(api, name, example), "Run `python -m tests.api.examples`."


def test_the_verify_example_verifies_on_a_server_with_any_secret(make_client):
    client = make_client(secret="another-secret-0123456789abcdef0")
    operation = client.get("/openapi.json").json["paths"]["/v1/daily/{date}/verify"]["post"]
    date, body = (
        operation["parameters"][0]["example"],
        operation["requestBody"]["content"]["application/json"],
    )
    assert client.post(f"/v1/daily/{date}/verify", json=body["example"]).json["complete"]


def test_an_operation_has_both_its_path_and_its_query_parameters():
    parameters = OPERATIONS["getDaily"][2]["parameters"]
    assert [parameter["name"] for parameter in parameters] == ["date", "ruleset", "series", "tz"]


def test_every_schema_and_field_is_described():
    for name, schema in SCHEMAS.items():
        assert schema["description"], name
        for key, field in schema["properties"].items():
            assert field.get("description") or "$ref" in field.get("anyOf", [field])[0], (name, key)


def test_shipped_clients_survive_new_values():
    assert not re.search('"(oneOf|enum|const|discriminator)":', json.dumps(SPEC))
    for schema in SCHEMAS.values():
        for field in schema["properties"].values():
            assert "anyOf" not in field or field["anyOf"][1:] == [{"type": "null"}]


def test_only_what_is_never_returned_forbids_unknown_fields():
    closed = {name for name, schema in SCHEMAS.items() if schema.get("additionalProperties") is False}
    requests = {name for name in SCHEMAS if name.endswith("Request")}
    assert closed == requests | {
        "Position",
        "SimulatedPlayer",
        "Turn",
        "RulesetDocument",
        "CategoryDocument",
        "Action",
        "MatchPlayer",
        "MatchDay",
    }

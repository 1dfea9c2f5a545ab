"""Rule sets that come in a request."""

import gc
import re
import weakref

import gevent
import pytest

from tests.api.contract import Api, fault
from tests.server import TOKEN
from yatzy.api import custom
from yatzy.api.documents import CategoryDocument, RulesetDocument
from yatzy.rules.format import CategorySchema, RuleSetSchema

FOUR_ROLLS = {"extends": "yacht", "rolls": 4}
ROLL = {"dice": [1, 3, 3, 5, 6], "rolls_left": 3}


def with_more(count, **changes):
    return {"extends": "yatzy", "categories": {f"more_{i}": {"run": 3} for i in range(count)}, **changes}


@pytest.fixture
def solves(monkeypatch):
    """A weak reference to each engine's rules, in the order that they were solved."""
    solved, solve = [], custom.solve_custom

    def watched(compiled, table):
        solved.append(weakref.ref(compiled.rules))
        return solve(compiled, table)

    monkeypatch.setattr(custom, "solve_custom", watched)
    return solved


def test_the_answer_is_the_description(api):
    made = api.post(
        "/v1/rulesets?lang=da", extends="yatzy", categories={"yatzy": {"points": "all", "plus": 50}}
    )
    assert made["expected_score"] == pytest.approx(256.414215, abs=0.001)
    assert (made["name"], made["family"], made.pop("notices")) == ("Husregler", "yatzy", [])
    assert made == api.get(f"/v1/rulesets/{made['id']}", lang="da")
    assert made["id"] not in {rules["id"] for rules in api.get("/v1/rulesets")["rulesets"]}


def test_a_server_that_never_saw_the_document_gives_the_same_answers(api, make_client):
    name = api.post("/v1/rulesets", **FOUR_ROLLS, declared_by="player")["id"]
    position = ROLL | {"scorecard": {"ruleset": name}, "declared": "threes"}
    turn = api.post("/v1/computer-turn", ruleset=name, seed="a")
    requests = [
        ("get", f"/v1/rulesets/{name}", {}),
        ("get", f"/v1/rulesets/{name}/points", {}),
        ("get", "/v1/dice", {"ruleset": name, "seed": "a"}),
        ("get", "/v1/daily/2026-12-24", {"ruleset": name}),
        ("post", "/v1/advice", position | {"explain": True, "target": 150}),
        ("post", "/v1/advice/batch", {"positions": [position, position | {"opponents": [{}]}]}),
        ("post", "/v1/categories", position | {"odds": True}),
        ("post", "/v1/score", position | {"category": "threes"}),
        ("post", "/v1/scorecard", {"scorecard": turn["scorecard"]}),
        ("post", "/v1/declaration", {"ruleset": name}),
        ("post", "/v1/computer-turn", {"ruleset": name, "seed": "a", "strategy": "classic"}),
        ("post", "/v1/simulations", {"ruleset": name, "seed": "a", "games": 10}),
        (
            "post",
            "/v1/reviews",
            {"ruleset": name, "turns": [{key: turn[key] for key in ("rolls", "category")}]},
        ),
    ]
    other = make_client()
    for method, path, fields in requests:
        other.application.extensions["yatzy"].custom._kept.clear()
        assert getattr(Api(other), method)(path, **fields) == getattr(api, method)(path, **fields), path


def test_null_and_an_empty_list_mean_absent_but_a_jokers_tiers_do_not(api):
    def made(**document):
        return api.post("/v1/rulesets", extends="yahtzee", **document)

    blanks = {
        "rolls": None,
        "remove": [],
        "upper_bonus": {"points": None},
        "categories": {"ones": {"groups": []}},
    }
    assert made(**blanks)["revision"] == api.get("/v1/rulesets/yahtzee")["revision"]
    assert made(joker={"tiers": []})["revision"] == api.get("/v1/rulesets/yahtzee-free-joker")["revision"]


def test_what_may_be_a_slip_is_said(api):
    (notice,) = api.post("/v1/rulesets", extends="yacht", categories={"more": {"points": "all"}})["notices"]
    assert notice == "categories.more: Added as a new category that takes any dice."


@pytest.mark.parametrize(
    ("document", "pointer", "cause"),
    [
        ({}, "/categories", "not 0"),
        ({"extends": "yatsy"}, "/extends", "Did you mean 'yatzy'?"),
        (FOUR_ROLLS | {"lang": "da"}, "/lang", "Unknown key"),
        (FOUR_ROLLS | {"categories": {"chance": None}}, "/categories/chance", "list it in `remove`"),
        (FOUR_ROLLS | {"upper_bonus": 35}, "/upper_bonus", "threshold = 63"),
        *(
            (
                {"extends": base, "categories": {slip: {"points": "all", "plus": 50}}},
                f"/categories/{slip}",
                f"Did you mean '{meant}'?",
            )
            for base, slip, meant in [("yatzy", "yahtzee", "yatzy"), ("kniffel", "kniffel", "yahtzee")]
        ),
        (FOUR_ROLLS | {"rolls": "4"}, "/rolls", "integer"),
        (FOUR_ROLLS | {"categories": {"yacht": {"pluss": 5}}}, "/categories/yacht/pluss", "'plus'?"),
        ({"extends": "generala", "saving": True}, "/categories/straight/served", "with saving"),
    ],
)
def test_a_bad_document_is_refused_with_the_place_and_the_cause(api, document, pointer, cause):
    assert cause in api.refuses("/v1/rulesets", "invalid-request", pointer, **document)


@pytest.mark.parametrize(
    ("document", "said"),
    [
        (with_more(1, declared_by="opponent"), r"1,679,360 states.* 9 MB, and 15\.9 times.*ID\.toml"),
        (with_more(7, order="forced"), r" 3\d MB, and 0\.1 times"),
        ({"extends": "maxi-yatzy"}, r"615,776,256 states.*yatzy tables build ID"),
        (with_more(7, saving=True), "Even a file may have only"),
    ],
)
def test_rules_that_take_too_much_are_refused_unsolved(api, solves, document, said):
    assert re.search(said, api.refuses("/v1/rulesets", "limit-exceeded", "", **document))
    assert solves == []


def test_it_is_the_work_that_counts_and_not_the_states(api):
    assert api.post("/v1/rulesets", **with_more(1))["strategies"][0] == "optimal"


def test_a_damaged_id_is_unknown_wherever_it_stands(api):
    name = api.post("/v1/rulesets", **FOUR_ROLLS)["id"][:-1]
    assert "cut short" in api.refuses("/v1/advice", "unknown-ruleset", "/ruleset", ruleset=name, **ROLL)
    batch = {"positions": [ROLL | {"scorecard": {"ruleset": name}}]}
    api.refuses("/v1/advice/batch", "unknown-ruleset", "/positions/0/scorecard/ruleset", **batch)
    assert fault(api.get(f"/v1/rulesets/{name}", 404)) == ("not-found", "/ruleset")
    assert len(api.refuses("/v1/scorecard", "unknown-ruleset", "/ruleset", ruleset=name * 1000)) < 600


def test_it_is_solved_once_however_many_ask(api, make_client, solves):
    name, client = api.post("/v1/rulesets", extends="yacht", rolls=5)["id"], make_client()
    solves.clear()
    askers = [gevent.spawn(client.post, "/v1/advice", json=ROLL | {"ruleset": name}) for _ in range(100)]
    assert {asker.get().status_code for asker in askers} == {200}
    assert len(solves) == 1


def test_a_crowd_of_new_rule_sets_is_told_to_wait(make_client, monkeypatch):
    monkeypatch.setattr(custom, "READINGS_AT_ONCE", 2)
    client = make_client()
    askers = [
        gevent.spawn(client.post, "/v1/rulesets", json={"extends": "crag", "rolls": n}) for n in (1, 2, 3)
    ]
    assert [asker.get().status_code for asker in askers] == [200, 200, 429]
    assert 'yatzy_shed_total{work="ruleset"} 1.0' in client.get("/metrics").text


def test_the_one_that_was_used_longest_ago_makes_room_and_is_freed_at_once(make_client, solves):
    api = Api(make_client(custom_cache_mb=4))

    def use(points):
        api.post("/v1/rulesets", extends="crag", categories={"crag": {"points": points}})

    gc.disable()
    try:
        for points in 1, 2, 3, 1, 4, 5:
            use(points)
        assert [rules() and rules().highest_points[-1] for rules in solves] == [1, None, None, 4, 5]
    finally:
        gc.enable()


def test_rules_that_differ_only_in_their_names_share_a_table_and_its_room(make_client):
    api = Api(client := make_client(custom_cache_mb=10))
    ids = [api.post("/v1/rulesets", extends="yatzy", name=name)["id"] for name in "ABCDE"]
    assert all(name in client.application.extensions["yatzy"].custom for name in ids)
    assert {api.post("/v1/scorecard", ruleset=name)["expected_score"] for name in ids} == {248.44}
    assert "yatzy_custom_solves_total 1.0" in client.get("/metrics").text


def test_a_long_id_does_not_bury_the_cause_of_a_refusal(api):
    name = api.post("/v1/rulesets", extends="crag", description="x" * 500)["id"]
    assert len(api.refuses("/v1/declaration", "invalid-request", "/ruleset", ruleset=name)) < 100


def test_metrics_have_one_label_for_all(make_client):
    api = Api(client := make_client())
    for rolls in 4, 5:
        api.post("/v1/advice", ruleset=api.post("/v1/rulesets", extends="yacht", rolls=rolls)["id"], **ROLL)
    metrics = client.get("/metrics").text
    assert 'yatzy_uses_total{ruleset="(custom)",strategy="optimal"} 2.0' in metrics
    assert "yatzy_custom_solves_total 2.0" in metrics
    assert "yacht_1" not in metrics


def test_a_setting_turns_it_off(api, make_client):
    name, closed = api.post("/v1/rulesets", **FOUR_ROLLS)["id"], Api(make_client(custom_rulesets=False))
    operator = {"Authorization": f"Bearer {TOKEN}"}
    assert "YATZY_CUSTOM_RULESETS" in closed.refuses(
        "/v1/rulesets", "feature-off", "", headers=operator, **FOUR_ROLLS
    )
    closed.refuses("/v1/advice", "feature-off", "", ruleset=name, **ROLL)


def test_the_document_describes_every_key():
    assert RulesetDocument().fields.keys() == RuleSetSchema().fields.keys()
    assert CategoryDocument().fields.keys() == CategorySchema().fields.keys()

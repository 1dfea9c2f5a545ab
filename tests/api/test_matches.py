import json
import random
import string
from pathlib import Path

import msgspec
import pytest

from tests.api.contract import Api, fault
from tests.server import TOKEN
from tests.solver.odd import load_files, solved
from yatzy import Action, MatchPlayer, load
from yatzy.api.reading import MAX_BODY_BYTES
from yatzy.play.matches import stored
from yatzy.rules.ruleset import MAX_CATEGORIES, MAX_EXTRA_ROLLS, MAX_ROLLS
from yatzy.rules.sealing import seal

START, ACT = "/v1/matches", "/v1/matches/actions"
OPERATOR = {"Authorization": f"Bearer {TOKEN}"}
ROLL = {"type": "roll"}


def next_action(view):
    """Roll while that is free, and take the first legal category."""
    if "roll" in view["actions"]:
        return {"type": "roll", "hold": [0, 2] if view["dice"] else []}
    legal = next(each["id"] for each in view["categories"] if each["legal"])
    return {"type": view["actions"][0], "category": legal}


def play(api, state, actions=999, **options):
    for _ in range(actions):
        if not state["view"]["finished"]:
            state = api.post(ACT, match=state["match"], action=next_action(state["view"]), **options)
    return state


@pytest.mark.parametrize("ruleset", ["crag", "poker-dice"])
def test_a_match_with_hints_on_the_real_server_takes_one_request_an_action(server, ruleset):
    api, players = Api(server), [{"name": "Åse 🎲"}, {"name": "Bot", "skill": 0.5}]
    first = api.post(START, ruleset=ruleset, players=players, seed="real", hints=True)
    assert api.response.headers["Cache-Control"] == "no-store"
    rolled = play(api, first, 1, hints=True)["view"]
    assert rolled["advice"]["chance"] == rolled["players"][0]["chance"]
    view = play(api, first, hints=True)["view"]
    assert [(each["name"], each["skill"]) for each in view["players"]] == [("Åse 🎲", None), ("Bot", 0.5)]
    assert sum(each["chance"] for each in view["players"]) == 1
    review = api.post("/v1/reviews", ruleset=ruleset, turns=view["players"][0]["turns"], seed="real")
    assert (review["complete"], review["scorecard"]) == (True, view["players"][0]["scorecard"])


def test_python_and_http_share_a_match(api, engines):
    state = engines["yatzy"].match([MatchPlayer("Ann"), MatchPlayer(strategy="classic")], seed="both")
    answer = api.post(ACT, match=state.match, action=ROLL)
    assert engines["yatzy"].act(state.match, Action("roll")).match == answer["match"]
    assert api.post(ACT, match=answer["match"]) == answer


def test_early_hints_without_a_chance_table_have_null_chances_for_moves(api):
    view = play(api, api.post(START, ruleset="yahtzee", players=[{}, {}, {}]), 1, hints=True)["view"]
    assert (view["advice"]["best"]["chance"], view["advice"]["exact"]) == (None, False)
    assert sum(each["chance"] for each in view["players"]) == pytest.approx(1, abs=1e-5)


def test_a_private_daily_needs_the_token_to_start_and_shows_no_seed(api):
    request = {"players": [{}], "daily": {"date": "2026-01-15", "series": "private-cup"}}
    assert api.post(START, 403, **request)["code"] == "forbidden"
    api.post(START, 403, players=[{}], daily={"date": "9999-12-31"})
    view = play(api, api.post(START, 200, OPERATOR, **request))["view"]
    assert view["daily"] == request["daily"]
    assert api.get("/v1/daily/2026-01-15", 200, OPERATOR, series="private-cup")["seed"] not in json.dumps(
        view
    )
    turns = view["players"][0]["turns"]
    verified = api.post("/v1/daily/2026-01-15/verify", 200, OPERATOR, series="private-cup", turns=turns)
    assert verified["totals"] == view["players"][0]["totals"]


@pytest.mark.parametrize(
    ("change", "code", "pointer"),
    [
        ({"players": []}, "invalid-request", "/players"),
        ({"players": [{}] * 7}, "invalid-request", "/players"),
        ({"players": [{"level": 1}]}, "invalid-request", "/players/0/level"),
        ({"players": [{"skill": "1"}]}, "invalid-request", "/players/0/skill"),
        (
            {"players": [{"turns": [{"category": "ones", "points": 6}]}]},
            "impossible-game",
            "/players/0/turns/0/points",
        ),
        ({"seed": "a", "daily": {}}, "invalid-request", "/daily"),
        ({"physical": True, "daily": {}}, "invalid-request", "/daily"),
        ({"daily": {"date": "2026-02-30"}}, "invalid-request", "/daily/date"),
        ({"daily": {}, "players": [{"seed": "mine"}]}, "invalid-request", "/players/0/seed"),
        ({"ruleset": "maxi-yatzy", "players": [{"skill": 1}]}, "strategy-unavailable", "/players/0/skill"),
    ],
)
def test_a_match_that_cannot_start(api, change, code, pointer):
    api.refuses(START, code, pointer, **{"players": [{}]} | change)


def test_a_refused_action_has_a_code_and_a_pointer(api):
    match = api.post(START, players=[{}, {}], physical=True)["match"]
    api.refuses(ACT, "invalid-request", "/action/dice", match=match, action=ROLL)
    api.refuses(
        ACT, "illegal-action", "/action/type", match=match, action={"type": "score", "category": "ones"}
    )
    api.refuses(ACT, "out-of-turn", "/player", match=match, action=ROLL, player=1)
    api.refuses(ACT, "invalid-request", "/player", match=match, action=ROLL, player=True)
    match = api.post(ACT, match=match, action=ROLL | {"dice": [1, 2, 3, 4, 5]})["match"]
    api.refuses(
        ACT, "impossible-game", "/action/dice", match=match, action=ROLL | {"hold": [0], "dice": [6] * 5}
    )
    finished = api.post(START, ruleset="poker-dice", players=[{"strategy": "greedy"}])["match"]
    api.refuses(ACT, "game-over", "/action", match=finished, action=ROLL)


def test_a_match_under_rules_that_were_edited_or_removed(make_client, loader):
    def serving(**texts):
        return Api(make_client({name: solved(rules) for name, rules in load_files(texts).items()}))

    text = "categories.ones.face = 1\ncategories.twos.face = 2\n"
    match = serving(ours=text).post(START, ruleset="ours", players=[{}])["match"]
    serving(ours=text + 'name = "Renamed"').post(ACT, match=match, action=ROLL)
    serving(ours=text + "categories.threes.face = 3").refuses(ACT, "ruleset-changed", "/match", match=match)
    serving(theirs=text).refuses(ACT, "unknown-ruleset", "/match", match=match)


def test_a_match_under_custom_rules_goes_on_at_any_replica(api, make_client):
    ruleset = api.post("/v1/rulesets", extends="crag", rolls=4)["id"]
    match = api.post(START, ruleset=ruleset, players=[{}])["match"]
    assert Api(make_client()).post(ACT, match=match, action=ROLL)["view"]["rolls_left"] == 3


@pytest.fixture(scope="module")
def matches(api):
    players = [{}, {"skill": 0.5, "goal": "mean"}]
    starts = [
        api.post(START, ruleset=name, players=players, seed="a") for name in ("yatzy-sabotage", "yahtzee")
    ]
    starts.append(api.post(START, ruleset="maxi-yatzy", players=[{}], daily={"date": "2026-01-15"}))
    return [play(api, state, 10)["match"] for state in starts]


def test_any_slip_in_a_match_is_refused(api, matches):
    rng = random.Random(0)
    for match in matches * 30:
        at, other = rng.randrange(len(match)), rng.choice(string.printable + "æ")
        for changed in {match[:at], match[:at] + other + match[at + 1 :], match[:at] + other + match[at:]} - {
            match
        }:
            api.refuses(ACT, "invalid-match", "/match", match=changed, action=ROLL)
    for value in 7, [], {"version": 1}, None:
        api.refuses(ACT, "invalid-request", "/match", match=value)


def mutations(value, rng):
    odd = [
        None,
        True,
        -1,
        0,
        1,
        7,
        255,
        2**40,
        2**64 - 1,
        0.5,
        float("nan"),
        "",
        "ones",
        "win",
        "optimal",
        [],
        [[]],
        {},
    ]
    if not isinstance(value, list) or not value or rng.random() < 0.15:
        return rng.choice(odd)
    at = rng.randrange(len(value))
    inner = rng.choice([[], [value[at]] * 2, *[[mutations(value[at], rng)]] * 8])
    return [*value[:at], *inner, *value[at + 1 :]]


def test_a_forged_match_with_a_right_checksum_is_played_or_refused(client, matches):
    rng, statuses = random.Random(0), set()
    for match in matches * 400:
        packed = msgspec.msgpack.encode(mutations(json.loads(json.dumps(stored.unpack(match))), rng))
        action = rng.choice([None, ROLL, {"type": "score", "category": "chance"}])
        answer = client.post(ACT, json={"match": f"match1.{seal('match1.', packed)}", "action": action})
        statuses.add(answer.status_code)
    assert statuses == {200, 422}


def test_the_largest_match_fits_in_a_request(loader):
    names = [f"{letter * 40}" for letter in string.ascii_lowercase[:MAX_CATEGORIES]]
    categories = {name: {"groups": [1], "points": 1000} for name in names}
    engine = load({"dice": 6, "rolls": MAX_ROLLS, "order": "forced", "categories": categories})
    rolls = [((6,) * 6, (0, 1, 2, 3, 4))] * (MAX_ROLLS + MAX_EXTRA_ROLLS)
    empty = stored.unpack(engine.match([MatchPlayer("🎲" * 64, seed=f"{n}" * 128) for n in range(6)]).match)
    turns = [(rolls, name, 1000, MAX_EXTRA_ROLLS, 1000, 1) for name in names] * 6
    packed = msgspec.msgpack.encode(empty._replace(ruleset="x" * 3000, seed="s" * 128, turns=turns))
    assert len(seal("", packed)) + 1000 < MAX_BODY_BYTES


def test_a_stored_match_of_version_1_goes_on(api):
    for each in json.loads(Path(__file__).with_name("stored_matches.json").read_bytes()):
        view = api.post(ACT, match=each["match"], action=each["action"])["view"]
        assert (view["dice"], [player["totals"]["total"] for player in view["players"]]) == (
            each["dice"],
            each["totals"],
        )


def test_skills_and_bought_rolls_over_http(api):
    position = {"dice": [4, 4, 4, 4, 5], "rolls_left": 0}
    assert api.post("/v1/advice", **position, skill=0)["best"]["category"] == "four_of_a_kind"
    assert api.post("/v1/advice/batch", positions=[position], skill=0)["results"][0]["best"]["loss"] > 0
    assert api.post("/v1/computer-turn", seed="a", skill=1) == api.post("/v1/computer-turn", seed="a")
    (player,) = api.post("/v1/simulations", games=10, players=[{"skill": 0.25}])["players"]
    assert (player["strategy"], player["skill"]) == ("skill", 0.25)
    api.refuses("/v1/advice", "invalid-request", "/skill", **position, skill=0.5, strategy="optimal")
    bought = position | {"rolls_left": 3, "extra_rolls": 1}
    for path, more in ("advice", {}), ("categories", {}), ("score", {"category": "fours"}):
        api.post(f"/v1/{path}", **bought, **more)
        api.refuses(f"/v1/{path}", "invalid-request", "/rolls_left", **bought | {"extra_rolls": None}, **more)
    assert len(api.get("/v1/dice", extra_rolls=2)["schedule"][0]) == 5
    assert fault(api.get("/v1/dice", 422, ruleset="maxi-yatzy", extra_rolls=1)) == (
        "invalid-request",
        "/extra_rolls",
    )


def test_a_review_of_physical_play(api):
    card = {"ruleset": "yahtzee", "scores": {"yahtzee": 50}}
    turns = [
        {"category": "fours", "points": 20, "extra_bonus": 100},
        {"category": "chance", "rolls": [{"dice": [6] * 5}]},
    ]
    api.refuses("/v1/reviews", "illegal-category", "/turns/1/category", scorecard=card, turns=turns)
    turns[1]["category"] = "sixes"
    review = api.post("/v1/reviews", scorecard=card, turns=turns)
    assert (review["totals"]["total"], review["turns"][1]["extra_bonus"]) == (300, 100)
    assert review["unrated"] == review["turns"][0]["unrated"] > 100

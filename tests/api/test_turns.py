import hashlib
import re
from collections import Counter

import pytest

from tests.api.contract import fault


def derive(seed, turn, roll, count):
    number = int(hashlib.sha256(f"{seed}:{turn}:{roll}".encode()).hexdigest(), 16)
    return [number // 6**i % 6 + 1 for i in range(count)]


def test_the_published_dice(api):
    schedule = api.get("/v1/dice", seed="example")["schedule"]
    assert schedule[0][:2] == [[5, 4, 1, 4, 1], [3, 1, 5, 5, 4]]
    assert schedule[14][2] == [5, 4, 6, 1, 5]


@pytest.mark.parametrize(
    ("ruleset", "count", "rolls"),
    [
        ("yatzy", 5, [3] * 15),
        ("yatzy-sabotage-4", 5, [4] * 15),
        ("maxi-yatzy-no-saving", 6, [3] * 20),
        ("maxi-yatzy", 6, range(3, 42, 2)),
    ],
)
def test_a_client_can_derive_every_roll(api, ruleset, count, rolls):
    seed = "A.z_0:9-" * 16
    schedule = [
        [derive(seed, turn, roll + 1, count) for roll in range(most)] for turn, most in enumerate(rolls, 1)
    ]
    dealt = {"seed": seed, "revision": api.get(f"/v1/rulesets/{ruleset}")["revision"], "schedule": schedule}
    assert api.get("/v1/dice", ruleset=ruleset, seed=seed) == dealt


def test_faces_are_uniform_by_turn_roll_and_position(client):
    counts = Counter()
    for seed in range(300):
        for turn, rolls in enumerate(client.get(f"/v1/dice?seed={seed}").json["schedule"]):
            for roll, dice in enumerate(rolls):
                for position, face in enumerate(dice):
                    counts.update([("turn", turn, face), ("roll", roll, face), ("position", position, face)])
    for group in {key[:2] for key in counts}:
        faces = [counts[*group, face] for face in range(1, 7)]
        mean = sum(faces) / 6
        # Chi-squared with 5 degrees of freedom exceeds this once in 10,000.
        assert sum((count - mean) ** 2 / mean for count in faces) < 25.7, group


@pytest.mark.parametrize("seed", ["", "a" * 129, "two words", "line\n", "æ"])
def test_a_bad_seed_is_refused(api, seed):
    assert fault(api.get("/v1/dice", 422, seed=seed)) == ("invalid-request", "/seed")
    for path in "/v1/computer-turn", "/v1/simulations":
        api.refuses(path, "invalid-request", "/seed", seed=seed)


def test_an_absent_seed_is_drawn_and_returned(api):
    dealt = api.get("/v1/dice")
    assert api.response.headers["Cache-Control"] == "no-store"
    assert dealt == api.get("/v1/dice", seed=dealt["seed"]) != api.get("/v1/dice")
    played = api.post("/v1/computer-turn")
    assert re.fullmatch("[0-9a-f]{32}", played["seed"])
    assert played == api.post("/v1/computer-turn", seed=played["seed"]) != api.post("/v1/computer-turn")


def test_the_computer_plays_the_turn_after_the_filled_categories(api):
    card = {"scores": {"ones": 3, "yatzy": 0, "chance": None}}
    played = api.post("/v1/computer-turn", seed="example", scorecard=card)
    assert (played["turn"], played["rolls"][0]["dice"]) == (3, derive("example", 3, 1, 5))
    assert played["rolls"][-1]["hold"] is None
    scored = api.post(
        "/v1/score", dice=played["rolls"][-1]["dice"], category=played["category"], scorecard=card
    )
    assert scored.items() <= played.items()


def test_a_client_can_sabotage_the_computer(api):
    game = {"ruleset": "yatzy-sabotage", "seed": "example"}
    first_roll = api.get("/v1/dice", **game)["schedule"][0][0]
    options = api.post("/v1/declaration", ruleset="yatzy-sabotage", dice=first_roll)["options"]
    assert api.post("/v1/computer-turn", **game)["category"] == options[0]["category"]
    played = api.post("/v1/computer-turn", **game, declared=options[-1]["category"])
    assert (played["rolls"][0]["dice"], played["category"]) == (first_roll, options[-1]["category"])
    api.refuses("/v1/computer-turn", "invalid-request", "/declared", declared="ones")

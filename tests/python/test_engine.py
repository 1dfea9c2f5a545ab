import copy
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from msgspec.structs import replace

import yatzy
from tests.rules.cards import lowest_scores, random_positions
from yatzy import Player, Refusal, Roll, Turn
from yatzy.api.writing import as_json

DICE = [1, 3, 3, 5, 6]


@pytest.fixture
def engine(engines):
    return engines["yatzy"]


def full_card(engine):
    return engine.scorecard(lowest_scores(engine.rules))


class Unchecked(yatzy.Position, frozen=True):
    def __post_init__(self):
        pass


BAD_CALLS = [
    (lambda e: yatzy.Engine("yatzy"), "invalid-request", ""),
    (lambda e: yatzy.Scorecard({"ones": 3}), "invalid-request", "/scorecard"),
    (lambda e: yatzy.Position(DICE, 2), "invalid-request", "/scorecard"),
    (lambda e: e.advise_batch([Unchecked(e.scorecard(), (0,) * 5)]), "invalid-request", "/positions/0"),
    (lambda e: e.advise_batch(np.array(3)), "invalid-request", "/positions"),
    (lambda e: e.advise(DICE, 2, strategy=np.array(["optimal"])), "invalid-request", "/strategy"),
    (lambda e: e.advise(bytes(DICE), 2), "invalid-request", "/dice"),
    (lambda e: e.scorecard({"ones": 7}), "impossible-scorecard", "/scorecard/scores/ones"),
    (lambda e: e.scorecard({"once": 1}), "unknown-category", "/scorecard/scores/once"),
    (lambda e: e.scorecard({1: 1}), "unknown-category", "/scorecard/scores/1"),
    (lambda e: e.scorecard({"ones": 3.0}), "invalid-request", "/scorecard/scores/ones"),
    (lambda e: e.scorecard({"ones": np.True_}), "invalid-request", "/scorecard/scores/ones"),
    (lambda e: e.scorecard([3]), "invalid-request", "/scorecard/scores"),
    (lambda e: e.scorecard(saved_rolls=1), "impossible-scorecard", "/scorecard/saved_rolls"),
    (lambda e: e.advise("13356", 2), "invalid-request", "/dice"),
    (lambda e: e.advise(None, 2), "invalid-request", "/dice"),
    (lambda e: e.advise(np.array(DICE, float), 2), "invalid-request", "/dice/0"),
    (lambda e: e.advise(np.ones((5, 2), int), 2), "invalid-request", "/dice/0"),
    (lambda e: e.advise([1, 3, 3, 5, 7], 2), "invalid-request", "/dice/4"),
    (lambda e: e.advise(DICE, 3), "invalid-request", "/rolls_left"),
    (lambda e: e.advise(DICE, -1), "invalid-request", "/rolls_left"),
    (lambda e: e.advise(DICE, True), "invalid-request", "/rolls_left"),
    (lambda e: e.advise(DICE, 2, {"ones": 3}), "invalid-request", "/scorecard"),
    (lambda e: e.advise(DICE, 2, full_card(e)), "game-over", "/scorecard"),
    (lambda e: e.advise(DICE, 2, strategy="best"), "invalid-request", "/strategy"),
    (lambda e: e.advise(DICE, 2, strategy=[]), "invalid-request", "/strategy"),
    (lambda e: e.advise(DICE, 2, limit=0), "invalid-request", "/limit"),
    (lambda e: e.advise(DICE, 2, declared="ones"), "invalid-request", "/declared"),
    (lambda e: e.advise_batch([(DICE, 2)]), "invalid-request", "/positions/0"),
    (lambda e: e.advise_batch(None), "invalid-request", "/positions"),
    (lambda e: e.advise_batch([e.position(DICE, 0, full_card(e))]), "game-over", "/positions/0/scorecard"),
    (lambda e: replace(e.position(DICE, 0), rolls_left=99), "invalid-request", "/rolls_left"),
    (lambda e: e.score(DICE, "ones", e.scorecard({"ones": 1})), "illegal-category", "/category"),
    (lambda e: e.score(DICE, 0), "invalid-request", "/category"),
    (lambda e: e.declaration(), "invalid-request", "/ruleset"),
    (lambda e: e.dice(7), "invalid-request", "/seed"),
    (lambda e: e.dice(None), "invalid-request", "/seed"),
    (lambda e: e.computer_turn(seed="a b"), "invalid-request", "/seed"),
    (lambda e: e.computer_turn(full_card(e)), "game-over", "/scorecard"),
    (lambda e: e.review(3), "invalid-request", "/turns"),
    (lambda e: e.review([{"category": "ones"}]), "invalid-request", "/turns/0"),
    (lambda e: e.review([Turn([DICE], "ones")]), "invalid-request", "/turns/0/rolls/0"),
    (lambda e: e.review([Turn([Roll(DICE)], "ones")], seed="a"), "dice-mismatch", "/turns/0/rolls/0/dice"),
    (lambda e: e.simulate(0), "invalid-request", "/games"),
    (lambda e: e.simulate(1e5), "invalid-request", "/games"),
    (lambda e: e.simulate(10**20), "limit-exceeded", "/games"),
    (lambda e: e.simulate(9, []), "invalid-request", "/players"),
    (lambda e: e.simulate(9, ["optimal"]), "invalid-request", "/players/0"),
    (lambda e: e.simulate(9, [Player(), Player("best")]), "invalid-request", "/players/1/strategy"),
    (lambda e: e.simulate(9, [Player(scorecard={})]), "invalid-request", "/players/0/scorecard"),
    (lambda e: e.simulate(9, target=-1), "invalid-request", "/target"),
]


@pytest.mark.parametrize(("call", "code", "pointer"), BAD_CALLS)
def test_bad_input_is_a_value_error_with_the_code_and_the_culprit(engine, call, code, pointer):
    with pytest.raises(ValueError, match=pointer[1:] or "yatzy.load") as raised:
        call(engine)
    assert (raised.value.code, raised.value.pointer) == (code, pointer)


def test_a_card_is_taken_by_any_engine_with_its_rules_and_by_no_other(engines, tmp_path):
    card = yatzy.load("yacht").scorecard({"ones": 3})
    assert card == engines["yacht"].scorecard({"ones": 3}) != engines["yatzy"].scorecard({"ones": 3})
    assert engines["yacht"].score(DICE, "threes", card).totals.total == 9
    with pytest.raises(Refusal, match="is of 'yacht'"):
        engines["maxi-yatzy"].computer_turn(card, strategy="greedy")
    path, loaded = tmp_path / "ours.toml", []
    for dice in 5, 6:
        path.write_text(f'extends = "yacht"\ndice = {dice}\ncategories.yacht.groups = [5]')
        loaded.append(yatzy.load(path))
    with pytest.raises(Refusal, match="other rules named 'ours'"):
        loaded[1].advise_batch([loaded[0].position(DICE, 1)])


def test_numpy_values_are_taken_as_plain_ones(engine):
    card = engine.scorecard({np.str_("ones"): np.int8(3)}, extra_bonus=np.int64(0))
    advice = engine.advise(np.array(DICE), np.uint8(2), card, limit=np.int32(3))
    assert advice == engine.advise(DICE, 2, engine.scorecard({"ones": 3}), limit=3)
    assert type(engine.score([*np.array(DICE)], "threes", card).totals.total) is int


def test_nothing_that_is_returned_can_change(engine):
    scores, dice = {"ones": 3}, list(DICE)
    position = engine.position(dice, 2, engine.scorecard(scores))
    scores["twos"], dice[0] = 99, 99
    assert (position.scorecard.scores, position.dice) == ({"ones": 3}, tuple(DICE))
    for value, field in (
        (position, "dice"),
        (position.scorecard, "total"),
        (engine.advise(DICE, 2).best, "loss"),
    ):
        with pytest.raises(AttributeError):
            setattr(value, field, 0)
    with pytest.raises(TypeError):
        position.scorecard.scores["twos"] = 4


def test_results_survive_pickling_and_can_be_keys(engine):
    turn = engine.computer_turn(seed="a")
    for value in turn, engine.review([turn]), engine.advise(DICE, 2, explain=True), engine.position(DICE, 1):
        assert {value: True}[pickle.loads(pickle.dumps(value))]
        assert copy.deepcopy(value) == value
    with pytest.raises(Refusal) as raised:
        engine.scorecard({"ones": 7, "twos": 7})
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_cards_are_cheap_to_send_between_processes_and_an_engine_says_why_it_is_not(engine):
    sent = [pickle.dumps(engine.scorecard({"ones": points})) for points in range(2)]
    first, second = map(pickle.loads, sent)
    assert (first.rules is second.rules, len(sent[0]) < 4000) == (True, True)
    assert engine.expected_score(first) < engine.expected_score(second)
    with pytest.raises(TypeError, match=r"Call `yatzy\.load` there"):
        pickle.dumps(engine.advise)


def test_a_review_takes_its_own_turns(engine):
    review = engine.review([engine.computer_turn(seed="a", strategy="greedy")])
    assert engine.review(review.turns) == review


def test_threads_may_share_an_engine(engines):
    def advise(name):
        return engines[name].advise_batch(positions[name], limit=None)

    positions = {name: random_positions(engines[name].rules, 500) for name in ("yatzy", "yahtzee")}
    names = [*positions] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(advise, names)) == list(map(advise, names))


def test_the_answers_are_those_of_the_http_api(engine, client):
    card = engine.scorecard({"ones": 3})
    common = {"scorecard": {"scores": {"ones": 3}}}
    turn = engine.computer_turn(seed="a", strategy="casual")
    for path, body, answer in [
        ("advice", common | {"dice": DICE, "rolls_left": 2}, engine.advise(DICE, 2, card)),
        ("score", common | {"dice": DICE, "category": "threes"}, engine.score(DICE, "threes", card)),
        ("computer-turn", common | {"seed": "a"}, engine.computer_turn(card, seed="a")),
        ("reviews", json.loads(as_json({"turns": [Turn(turn.rolls, turn.category)]})), engine.review([turn])),
    ]:
        assert client.post(f"/v1/{path}", json=body).json == json.loads(as_json(answer))
    (served,) = client.post("/v1/simulations", json={"games": 30_000, "seed": "a"}).json["players"]
    totals, counts = np.unique(engine.simulate(30_000, seed="a").players[0].totals, return_counts=True)
    assert [(bar["score"], bar["games"]) for bar in served["histogram"]] == list(
        zip(totals, counts, strict=True)
    )

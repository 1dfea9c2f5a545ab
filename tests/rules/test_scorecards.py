import functools
import random
import sys

import pytest
from msgspec.structs import replace

from tests.rules.cards import RULESETS, card_of, legal_points, lowest_scores, random_game, random_positions
from tests.slow_solver import odds, points_of
from tests.solver.odd import EVERY_RULESET, SLOW_GAMES, load_files
from yatzy.api.cards import card_json, read_card
from yatzy.errors import Refusal
from yatzy.rules.faults import MAX_FAULTS
from yatzy.rules.position import REASONS, Position
from yatzy.rules.scorecard import Scorecard

STRUCK_LOWER = dict.fromkeys(RULESETS["yahtzee"].ids(0b11111 << 6), 0)


def every_ruleset(test=lambda rules: True):
    chosen = {name: rules for name, rules in EVERY_RULESET.items() if test(rules)}
    return pytest.mark.parametrize("rules", chosen.values(), ids=chosen)


def refusal(rules, scores, **fields):
    with pytest.raises(Refusal) as raised:
        card_of(rules, scores, **fields)
    return raised.value


@every_ruleset()
def test_every_card_that_play_leads_to_is_accepted_back(rules):
    rng = random.Random(1)
    for _ in range(200 if rules.joker else 20):
        for _, _, card in random_game(rules, rng):
            assert read_card(rules, card_json(card)) == card


@every_ruleset()
def test_an_unfinished_card_has_a_legal_category_for_every_roll(rules):
    for position in random_positions(rules, 40):
        for roll in rules.points:
            legal = legal_points(replace(position, dice=roll))
            assert legal
            assert legal.keys().isdisjoint(position.scorecard.scores)


@every_ruleset()
def test_an_illegal_category_has_a_reason_and_its_refusal_says_where_the_dice_may_go(rules):
    reasons = set()
    for position in random_positions(rules, 100):
        entries = position.categories()
        legal = ", ".join(entry.id for entry in entries if entry.legal)
        for entry in entries:
            assert entry.legal == (entry.reason is None)
            if not entry.legal:
                reasons.add(entry.reason)
                with pytest.raises(Refusal) as raised:
                    position.score(entry.id)
                assert raised.value.code == "illegal-category"
                assert raised.value.detail.endswith(
                    f"{REASONS[entry.reason]}. These dice may go in: {legal}."
                )
    applies = {
        "filled": len(rules.categories) > 1,  # in poker dice, a filled category ends the game
        "out-of-order": rules.order != "free",
        "not-declared": rules.declared_by and rules.order != "forced",  # there the others are out of order
        "joker-restricted": rules.joker and rules.joker.tiers,
    }
    assert reasons == {reason for reason in REASONS if applies[reason]}


@every_ruleset(lambda rules: rules.order != "free")
def test_a_card_is_accepted_only_if_the_order_of_play_leads_to_it(rules):
    game, lowest, rng = SLOW_GAMES[rules.id], lowest_scores(rules), random.Random(1)
    reachable = level = {0}
    while level := {
        filled | 1 << rules.index[name]
        for filled in level
        for name in game.playable(rules.ids(rules.everything - filled))
    }:
        reachable = reachable | level
    near_misses = {filled ^ 1 << i for filled in reachable for i in range(len(lowest))}
    for filled in reachable | near_misses | {rng.randrange(rules.everything) for _ in range(200)}:
        scores = {name: lowest[name] for name in rules.ids(filled)}
        if filled in reachable:
            assert card_of(rules, scores).filled == filled
        else:
            assert "The order of play puts" in refusal(rules, scores).detail


@every_ruleset(lambda rules: SLOW_GAMES[rules.id].requires)
def test_points_are_accepted_only_if_the_required_category_holds_some(rules):
    for name, required in SLOW_GAMES[rules.id].requires.items():
        scores = lowest_scores(rules) | {name: rules.highest_points[rules.index[name]]}
        for points in rules.possible_points[rules.index[required]]:
            if points:
                assert card_of(rules, scores | {required: points}).scores[name] > 0
            else:
                error = refusal(rules, scores | {required: 0})
                assert (error.code, error.path) == ("impossible-scorecard", ("scorecard", "scores", name))
        del scores[required]
        assert refusal(rules, scores).code == "impossible-scorecard"


@pytest.mark.parametrize("scores", [{"double_generala": 100}, {"generala": 0, "double_generala": 100}])
def test_a_double_generala_needs_a_generala(scores):
    assert "only once generala holds points" in refusal(RULESETS["generala"], scores).detail


@every_ruleset(lambda rules: rules.joker and rules.joker.extra_bonus)
def test_no_card_has_more_extra_bonuses_than_turns_after_its_yahtzee(rules):
    for position in random_positions(rules, 300):
        scores = position.scorecard.scores
        error = refusal(rules, scores, extra_bonus=rules.joker.extra_bonus * max(1, len(scores)))
        assert (error.code, error.path) == ("impossible-scorecard", ("scorecard", "extra_bonus"))


@pytest.mark.parametrize(
    ("name", "scores", "extra_bonus", "cause"),
    [
        ("yatzy", {"yatzy": 50, "ones": 5}, 100, "has no extra bonus"),
        ("yahtzee", {**STRUCK_LOWER, "yahtzee": 50, "chance": 6, "ones": 0, "twos": 0}, 300, "at most 200"),
        ("yahtzee-no-extras", {"yahtzee": 50, "ones": 5}, 100, "has no extra bonus"),
        ("yahtzee", {"ones": 5}, 100, "needs points in yahtzee"),
        ("yahtzee", {"yahtzee": 0, "ones": 5}, 100, "needs points in yahtzee"),
        ("yahtzee", {"yahtzee": 50, "ones": 5}, 50, "steps of 100"),
        ("yahtzee", {"yahtzee": 50, "ones": 5}, -100, "steps of 100"),
        ("yahtzee", {"yahtzee": 50, "ones": 4}, 100, "at most 0"),
        ("yahtzee", {"yahtzee": 50, "chance": 20}, 100, "at most 0"),  # they had to go in fours
        ("yahtzee", {"yahtzee": 50, "ones": 5, "chance": 21}, 200, "at most 100"),
        ("yahtzee-original-joker", {"yahtzee": 50, "ones": 5}, 100, "at most 0"),
        ("kniffel", {"yahtzee": 50, "ones": 3, "large_straight": 40}, 50, "at most 0"),
    ],
)
def test_an_extra_bonus_that_cannot_have_been_earned(name, scores, extra_bonus, cause):
    assert cause in refusal(RULESETS[name], scores, extra_bonus=extra_bonus).detail


@every_ruleset()
def test_a_category_holds_only_points_that_dice_can_score(rules):
    game = SLOW_GAMES[rules.id]
    for name, i in rules.index.items():
        usual = {points_of(game.categories[name], roll) for roll in odds(game.dice).rolls}
        scored = {points and points + game.served.get(name, 0) for points in usual}
        scored |= (usual if game.rolls > 1 else set()) | ({0} if name in game.requires else set())
        assert rules.possible_points[i] == tuple(sorted(scored))
        for points in (-1, min(set(range(1002)) - scored), max(scored) + 1):
            error = refusal(rules, {name: points})
            assert (error.code, error.path) == ("impossible-scorecard", ("scorecard", "scores", name))


def test_saved_rolls_are_at_most_two_for_each_turn_played():
    rules = RULESETS["maxi-yatzy"]
    scores = lowest_scores(rules, "chance")
    assert "at most 38" in refusal(rules, scores, saved_rolls=39).detail
    assert "0 or more" in refusal(rules, scores, saved_rolls=-1).detail
    assert "No turn has been played" in refusal(rules, {}, saved_rolls=1).detail
    assert "does not save" in refusal(RULESETS["maxi-yatzy-no-saving"], scores, saved_rolls=1).detail

    last_turn = card_of(rules, scores, saved_rolls=38)
    card = Position(last_turn, [6] * 6, 40).score("chance").scorecard
    assert read_card(rules, card_json(card)).saved_rolls == 40
    with pytest.raises(Refusal, match=r"41 rolls with the card's 38 saved_rolls.* 0 to 40 can be left"):
        Position(last_turn, [6] * 6, 41)


@pytest.mark.parametrize(
    ("name", "fields", "path"),
    [
        ("yatzy", {"dice": [1, 2, 3, 4]}, ("dice",)),
        ("yatzy", {"dice": [1, 2, 3, 4, 7]}, ("dice", 4)),
        ("yatzy", {"dice": [True, 2, 3, 4, 5]}, ("dice", 0)),
        ("yatzy", {"rolls_left": 3}, ("rolls_left",)),
        ("yatzy", {"declared": "ones"}, ("declared",)),
        ("yatzy", {"scorecard": {"scores": {"ones": 3.0}}}, ("scorecard", "scores", "ones")),
        ("yatzy", {"scorecard": {"scores": {"": 3}}}, ("scorecard", "scores", "")),
        ("yatzy-sabotage", {}, ("declared",)),
        ("yatzy-preselect", {"declared": "ones", "scorecard": {"scores": {"ones": 1}}}, ("declared",)),
    ],
)
def test_a_bad_position_is_refused_at_the_culprit(name, fields, path):
    fields = {"dice": [1, 2, 3, 4, 5], "scorecard": None} | fields
    with pytest.raises(Refusal) as raised:
        Position(read_card(RULESETS[name], fields.pop("scorecard")), **fields)
    assert raised.value.path == path


def test_null_leaves_a_category_open():
    assert read_card(RULESETS["yatzy"], {"scores": {"ones": None}, "extra_bonus": None}).turns_left == 15


def test_points_outside_scores_are_pointed_there():
    with pytest.raises(Refusal, match='under "scores"'):
        read_card(RULESETS["yatzy"], {"ones": 3})


def test_a_declaration_on_a_full_card_finds_the_game_over():
    rules = RULESETS["yatzy-sabotage"]
    with pytest.raises(Refusal, match="game is over"):
        Position(card_of(rules, lowest_scores(rules)), [1] * 5, declared="ones")


@every_ruleset(lambda rules: rules.joker and rules.id in RULESETS)
def test_the_extra_bonus_limit_allows_the_best_of_all_orders_of_play_and_little_more(rules):
    @functools.cache
    def best(filled, to_come):
        """Tries every order, and every face for every turn."""
        positions = [Position(Scorecard(rules, dict(filled)), (face,) * rules.dice) for face in range(1, 7)]
        results = [0]
        for name, points in to_come:
            fitting = (position for position in positions if legal_points(position).get(name) == points)
            bonus = max((position.score(name).scorecard.extra_bonus for position in fitting), default=0)
            results.append(bonus + best(filled | {(name, points)}, to_come - {(name, points)}))
        return max(results)

    chance = random.Random(rules.id)
    for _ in range(15):
        # No extra Yahtzee scores 6, so these may as well be filled first.
        start = {"yahtzee": 50, "chance": 6, "three_of_a_kind": 6, "four_of_a_kind": 6}
        scores = dict(start)
        for name in (
            "full_house",
            "small_straight",
            "large_straight",
            *chance.sample(rules.ids(rules.upper_categories), 2),
        ):
            scores[name] = chance.choice([0, rules.highest_points[rules.index[name]]])
        most = best(frozenset(start.items()), frozenset(scores.items() - start.items()))
        assert card_of(rules, scores, extra_bonus=most).extra_bonus == most
        # Of two categories that each need the other filled first, both are counted.
        too_much = most + 2 * rules.joker.extra_bonus
        assert refusal(rules, scores, extra_bonus=too_much).code == "impossible-scorecard"


JOKER_RULES = """
extends = "yahtzee"
remove = {remove}
joker = {{ tiers = {tiers}, when = "{when}", scores_upper = {upper}, extra_bonus_in = "{paid}" }}
"""


@pytest.mark.parametrize("seed", range(24))
def test_no_house_joker_has_a_possible_card_refused(seed):
    rng = random.Random(seed)
    text = JOKER_RULES.format(
        remove=rng.sample(["ones", "twos", "chance", "full_house"], rng.randrange(3)),
        tiers=rng.sample(["own", "upper", "lower", "fixed"], rng.randrange(5)),
        when=rng.choice(["own-filled", "always", "never"]),
        upper=rng.choice(["true", "false"]),
        paid=rng.choice(["any", "any", "own"]),
    )
    rules = load_files({"ours": text})["ours"]
    for _ in range(100):
        for _, _, card in random_game(rules, rng):
            assert read_card(rules, card_json(card)) == card


def test_checking_an_extra_bonus_takes_a_few_steps_for_each_category():
    extras = "".join(f"categories.extra_{i} = {{ run = 4, points = 30 }}\n" for i in range(8))
    rules = load_files({"ours": f'extends = "yahtzee"\n{extras}'})["ours"]
    scores = dict(zip(rules.index, rules.highest_points, strict=True)) | dict.fromkeys(
        rules.ids(rules.upper_categories), 0
    )
    del scores["sixes"]
    card_of(rules, scores, extra_bonus=100)  # works out what depends on the rules alone
    steps = 0

    def count(*event):
        nonlocal steps
        steps += 1
        return count

    sys.settrace(count)
    try:
        card_of(rules, scores, extra_bonus=1400)
    finally:
        sys.settrace(None)
    assert steps < 40 * len(scores)


def faults(rules, card):
    with pytest.raises(Refusal) as raised:
        read_card(rules, card)
    return {"/".join(fault.path[1:]): fault.detail for fault in raised.value.errors}


def test_a_card_is_told_every_fault():
    scores = {"ones": 7, "twos": "4", "fivs": 5, "sixes": 12}
    card = {"colour": "red", "scores": scores, "extra_bonus": 100, "saved_rolls": 1.5}
    assert list(faults(RULESETS["yatzy"], card)) == [
        "colour", "scores/ones", "scores/twos", "scores/fivs", "extra_bonus", "saved_rolls"
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "card"),
    [
        ("yatzy-forced", {"scores": {"ones": 7, "twos": 4}}),
        ("yatzy-forced", {"scores": {"one": 3, "twos": 4}}),
        ("maxi-yatzy", {"scores": {"one": 3}, "saved_rolls": 2}),
        ("yahtzee", {"scores": {"yatzy": 50, "sixes": 30}, "extra_bonus": 100}),
        ("maxi-yatzy", {"scores": {"ones": 7}, "saved_rolls": 2}),
        ("yahtzee", {"scores": {"yahtzee": 50, "ones": 7}, "extra_bonus": 100}),
        ("yahtzee", {"scores": {"yahtzee": 55, "ones": 5}, "extra_bonus": 100}),
    ],
)
def test_one_slip_is_one_fault(name, card):
    assert len(faults(RULESETS[name], card)) == 1


def test_the_list_of_faults_is_bounded():
    assert len(faults(RULESETS["yatzy"], {"scores": {f"c{n}": 1 for n in range(5000)}})) == MAX_FAULTS


@pytest.mark.parametrize("row", ["bonus", "upper_bonus", "Total", "sum", "yahtzee_bonus"])
def test_a_row_that_is_worked_out_is_not_taken_for_a_misspelt_category(row):
    found = faults(RULESETS["yahtzee"], {row: 50, "scores": {row: 50}})
    assert len(found) == 2
    for detail in found.values():
        assert "are worked out from the scores" in detail
        assert "Did you mean" not in detail


def test_a_turn_of_one_roll_says_why_none_can_be_left():
    rules = load_files({"ours": 'extends = "yatzy"\nrolls = 1'})["ours"]
    with pytest.raises(Refusal, match="ours has only one roll"):
        Position(Scorecard(rules), [1, 2, 3, 4, 5], 1)


def test_an_extra_yahtzee_cannot_have_gone_for_nothing_in_a_category_that_its_yahtzee_opened():
    rules = load_files({"ours": 'extends = "yahtzee-free-joker"\ncategories.chance.requires = "yahtzee"'})[
        "ours"
    ]
    assert card_of(rules, {"yahtzee": 50, "chance": 20}, extra_bonus=100).total == 170
    with pytest.raises(Refusal, match="extra bonus of at most 0"):
        card_of(rules, {"yahtzee": 50, "chance": 0}, extra_bonus=100)

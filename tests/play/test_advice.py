import numpy as np
import pytest
from msgspec.structs import asdict, replace

from tests.rules.cards import card_of, lowest_scores, random_positions
from tests.slow_solver import holds_of, odds
from tests.solver.agreement import move_key
from yatzy.errors import Refusal
from yatzy.play.strategies import STRATEGIES
from yatzy.rules.position import Position


def legal_moves(position):
    """In the order that breaks ties."""
    holds = sorted(holds_of(position.dice), key=len, reverse=True) if position.rolls_left else []
    return [entry.id for entry in position.categories() if entry.legal] + holds


def advise(engine, position, **options):
    return engine.advise(
        position.dice, position.rolls_left, position.scorecard, declared=position.declared, **options
    )


def last_turn(engine, dice, rolls_left, *still_open):
    card = card_of(engine.rules, lowest_scores(engine.rules, *still_open))
    return engine.advise(dice, rolls_left, card)


def test_options_are_the_legal_moves_best_first(engine):
    positions = random_positions(engine.rules, 100)
    for position, advice in zip(positions, engine.advise_batch(positions, limit=None), strict=True):
        options, legal = advice.options, legal_moves(position)
        assert sorted(map(move_key, options), key=legal.index) == legal
        assert advice.best == options[0]
        values = [move.expected_score for move in options]
        assert values == sorted(values, reverse=True)
        assert [move.loss for move in options] == [round(values[0] - value, 4) for value in values]
        tied = [move_key(move) for move in options if not move.loss]
        assert tied == sorted(tied, key=legal.index)


def test_moves_name_their_points_and_hold_equal_faces_from_the_left(engine):
    positions = random_positions(engine.rules, 30)
    for position, advice in zip(positions, engine.advise_batch(positions, limit=None), strict=True):
        dice = position.dice
        for move in advice.options:
            if move.action == "score":
                assert move.points == position.score(move.category).points
            else:
                leftmost = [i for i, face in enumerate(dice) if dice[:i].count(face) < move.keep.count(face)]
                assert list(move.hold) == leftmost


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_advice_is_legal_exact_and_the_same_alone_or_in_a_batch(engine, strategy):
    positions = random_positions(engine.rules, 50)
    exact, batch = (
        engine.advise_batch(positions, limit=None),
        engine.advise_batch(positions, strategy=strategy, limit=3),
    )
    for position, optimal, advice in zip(positions, exact, batch, strict=True):
        assert advice.best in optimal.options
        assert advice.options == optimal.options[:3]
        assert [advice] == [advise(engine, position, strategy=strategy, limit=3)]


def test_a_score_wins_a_tie_with_holds_and_larger_holds_come_next(engines):
    options = last_turn(engines["yatzy"], (6, 1, 6, 2, 3), 2, "one_pair").options
    assert [move_key(move) for move in options if not move.loss] == [
        "one_pair", (1, 2, 6, 6), (1, 3, 6, 6), (2, 3, 6, 6), (1, 6, 6), (2, 6, 6), (3, 6, 6), (6, 6)
    ]  # fmt: skip


def test_tied_scores_go_in_card_order(engines):
    options = last_turn(engines["yacht"], (1, 1, 2, 2, 6), 0, "small_straight", "large_straight").options
    assert [(move.category, move.loss) for move in options] == [
        ("small_straight", 0),
        ("large_straight", 0),
    ]


def test_every_declaration_in_preselect_is_worth_the_same(engines):
    engine = engines["yatzy-preselect"]
    for position in random_positions(engine.rules, 150):
        options = engine.declaration(position.scorecard).options
        assert tuple(option.category for option in options) == position.scorecard.totals.playable
        assert len({option.expected_score for option in options}) == 1


def outcomes_by_brute_force(engine, position):
    """[hold, category, (chance, points times chance, chance of points)], by advice on every later roll."""
    rules, table, by_hold = engine.rules, odds(engine.rules.dice), None
    for rolls_left in range(position.rolls_left):
        later = [replace(position, dice=roll, rolls_left=rolls_left) for roll in table.rolls]
        by_roll = np.zeros((len(later), len(rules.categories), 3))
        for outcome, advice in zip(by_roll, engine.advise_batch(later), strict=True):
            if (best := advice.best).action == "score":
                outcome[rules.index[best.category]] = 1, best.points, best.points > 0
            else:
                outcome[:] = by_hold[table.hold_index[best.keep]]
        by_hold = np.einsum("hr,rcp->hcp", table.chances, by_roll)
    return by_hold


@pytest.mark.parametrize("strategy", ["optimal", "greedy"])
def test_explain_gives_the_exact_outcomes_of_each_hold(engine, strategy):
    rules = engine.rules
    for position in random_positions(rules, 12)[1::4]:
        position = replace(position, rolls_left=min(4, position.scorecard.rolls - 1))
        advice = advise(engine, position, strategy=strategy, explain=True)
        by_hold = outcomes_by_brute_force(engine, position)
        for move in advice.best, *advice.options:
            if move.action == "hold":
                expected = by_hold[odds(rules.dice).hold_index[move.keep]]
                found = np.zeros_like(expected)
                for outcome in move.outcomes:
                    chance = outcome.probability
                    points, hit = chance * outcome.expected_points, outcome.hit_probability
                    found[rules.index[outcome.category]] = chance, points, hit
                assert (abs(found - expected) < (1e-12, 1e-4, 1e-12)).all()
                hits = [outcome.category for outcome in move.outcomes if outcome.hit_probability]
                assert move.aim in (hits or [None])


def test_explain_knows_the_chance_of_a_yatzy(engines):
    rules = engines["yatzy"].rules
    position = Position(card_of(rules, lowest_scores(rules, "yatzy")), (4, 4, 1, 4, 4), 2)
    best = advise(engines["yatzy"], position, explain=True).best
    assert [asdict(outcome) for outcome in best.outcomes] == [
        {
            "category": "yatzy",
            "probability": pytest.approx(1),
            "hit_probability": pytest.approx(11 / 36),
            "expected_points": round(50 * 11 / 36, 4),
        }
    ]


@pytest.mark.parametrize(
    ("still_open", "dice", "keep", "aim", "chance"),
    [
        (("yatzy",), (4, 4, 1, 2, 6), (4, 4), "yatzy", 1 / 216),
        (("large_straight", "chance"), (3, 4, 5, 6, 6), (3, 4, 5, 6), "large_straight", 1 / 6),
        (("two_pairs", "full_house"), (5, 5, 6, 6, 1), (5, 5, 6, 6), "full_house", 1 / 3),
        (("small_straight", "fours"), (4, 4, 1, 2, 6), (4, 4), "fours", None),
        (("ones", "twos"), (2, 2, 3, 4, 6), (2, 2), "twos", None),
        (("one_pair",), (6, 6, 1, 2, 3), (6, 6), "one_pair", 1),
        (("yatzy",), (4, 4, 1, 2, 6), (1, 2), None, None),
    ],
)
def test_a_hold_aims_for_what_it_is_played_for_and_not_for_its_fallback(
    engines, still_open, dice, keep, aim, chance
):
    rules = engines["yatzy"].rules
    position = Position(card_of(rules, lowest_scores(rules, *still_open)), dice, 1)
    options = advise(engines["yatzy"], position, explain=True).options
    (move,) = [move for move in options if move_key(move) == keep]
    assert move.aim == aim
    if chance:
        hits = {outcome.category: outcome.hit_probability for outcome in move.outcomes}
        assert hits[aim] == pytest.approx(chance)


@pytest.mark.parametrize("name", ["maxi-yatzy", "maxi-yatzy-75-no-saving"])
def test_without_a_table_only_classic_and_greedy_advise(engines, name):
    engine = engines[name]
    positions = random_positions(engine.rules, 100)
    for strategy in "classic", "greedy":
        for position, advice in zip(
            positions, engine.advise_batch(positions, strategy=strategy, limit=None), strict=True
        ):
            assert move_key(advice.best) in legal_moves(position)
            assert (advice.options, advice.best.expected_score) == ((), None)
    for strategy in "optimal", "casual":
        with pytest.raises(Refusal, match=f"classic, greedy.*yatzy tables build {name}"):
            engine.advise_batch(positions, strategy=strategy, limit=None)

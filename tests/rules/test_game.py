import pytest

from tests.rules.cards import RULESETS, card_of, lowest_scores
from yatzy import Refusal, Roll, Scorecard
from yatzy.rules.game import Declare, Game, Hold, Score, Throw

THROW, HOLD, SCORE, DECLARE = Throw((2, 2, 3, 4, 6)), Hold((0, 1)), Score("twos"), Declare("twos")
TURNS = {
    "yatzy": [THROW, HOLD, THROW, HOLD, THROW, SCORE],
    "yatzy-preselect": [DECLARE, THROW, HOLD, THROW, HOLD, THROW, SCORE],
    "yatzy-sabotage": [THROW, DECLARE, HOLD, THROW, HOLD, THROW, SCORE],
}


@pytest.mark.parametrize(("name", "moves"), TURNS.items())
def test_a_turn_takes_its_moves_in_order_and_refuses_any_other(name, moves):
    game = Game(Scorecard(RULESETS[name]))
    for move in moves:
        may_score_early = {SCORE} if move == HOLD else set()
        for wrong in {THROW, HOLD, SCORE, DECLARE} - {move} - may_score_early:
            with pytest.raises(Refusal, match=f"The next move is to {type(move).__name__.lower()}"):
                game.apply(wrong)
        game = game.apply(move)
    (turn,) = game.turns
    assert turn.rolls == (Roll(THROW.dice, (0, 1)), Roll(THROW.dice, (0, 1)), Roll(THROW.dice))
    assert (game.scorecard.scores, game.rolls, game.declared) == ({"twos": 4}, (), None)


@pytest.mark.parametrize(("before", "points"), [([], 35), ([THROW, HOLD], 30), ([THROW, Hold(())], 30)])
def test_only_a_turns_first_throw_is_served(before, points):
    game = Game(Scorecard(RULESETS["generala"]))
    for move in *before, Throw((2, 2, 5, 5, 5)), Score("full_house"):
        game = game.apply(move)
    assert game.scorecard.total == points


def test_a_move_leaves_the_game_before_it_as_it_was():
    before = Game(Scorecard(RULESETS["yatzy"])).apply(THROW)
    assert before.apply(SCORE).scorecard.total == 4
    assert before == Game(Scorecard(RULESETS["yatzy"])).apply(THROW)


def test_a_finished_game_takes_no_move():
    rules = RULESETS["yatzy"]
    with pytest.raises(Refusal, match="game is over"):
        Game(card_of(rules, lowest_scores(rules))).apply(THROW)


def test_advice_is_a_move(engines):
    game = Game(Scorecard(RULESETS["yatzy"])).apply(Throw((6, 1, 6, 2, 6)))
    game = game.apply(engines["yatzy"].advise(game.rolls[-1].dice, game.rolls_left).best)
    assert game.throw_of((1, 2, 3, 4, 5)) == Throw((6, 2, 6, 4, 6))

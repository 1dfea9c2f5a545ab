import pytest

from tests.rules.cards import random_positions
from tests.slow_solver import GAMES, SlowSolver
from tests.solver.agreement import assert_agrees
from tests.solver.odd import ODD, SLOW_GAMES
from tests.solver.values import SMALL


@pytest.mark.parametrize("name", ["yatzy-forced", "poker-dice"])
def test_the_slow_solver_finds_the_known_value_of_a_whole_game(name):
    assert SlowSolver(GAMES[name]).value({"scores": {}}) == pytest.approx(SMALL[name], abs=1e-6)


def test_the_engine_agrees_with_the_slow_solver(engine):
    """On the last three turns of the built-ins, and on the whole game of the odd house rules."""
    rules, slow = engine.rules, SlowSolver(SLOW_GAMES[engine.rules.id])
    packed = rules.id.endswith("-packed")
    assert bool(len(engine.computer.table.packed)) == packed
    tolerance = 0.005 if packed else 0.001
    positions = random_positions(rules, 45, turns_left=99 if rules.id in ODD else 3)
    assert_agrees(engine, slow, positions, tolerance)

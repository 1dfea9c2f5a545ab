import numpy as np
import pytest

from tests.solver.conftest import engine
from yatzy.play import contest

__all__ = ["engine"]


@pytest.fixture
def dealt(monkeypatch):
    """The dice of each step and player, as faces by turn, game, roll and place."""
    steps = []

    class Watched(contest.Games):
        def __init__(self, computer, *arguments):
            super().__init__(computer, *arguments)
            self.places, self.seen = np.arange(computer.rules.dice), []
            steps.append(self.seen)

        def play_turn(self, deal, goals):
            by_game = np.sort(self.positions, order="game")
            self.seen.append(deal(by_game).T[..., None] >> 8 * self.places & 255)
            return super().play_turn(deal, goals)

    monkeypatch.setattr(contest, "Games", Watched)
    return steps

"""Positions from played games in which one move is clearly best, and the tempting one is wrong."""

from collections.abc import Iterator
from itertools import count, islice

from msgspec import Struct

from yatzy.play.advice import advise_many
from yatzy.play.choice import NO_GOALS
from yatzy.play.computer import Computer
from yatzy.play.games import computer_turn
from yatzy.play.positions import Start
from yatzy.play.seeds import derived
from yatzy.rules.dice import Dice
from yatzy.rules.scorecard import Scorecard

MAX_PUZZLES = 20
DEFAULT_PUZZLES = 5
CLEAR_LEAD = 1.0  # expected points, of the best move over any other
_SKILL = 0.7  # of the player whose games they come from
_TURNS_AT_ONCE, _MOST_TURNS = 100, 1000


class Puzzle(Struct, frozen=True, omit_defaults=True):
    """A position, whose answer is the best move of advice."""

    scorecard: Scorecard
    dice: Dice
    rolls_left: int
    difficulty: float  # 1 over what a beginner's move loses, since a small slip is hard to see
    declared: str | None = None


def find_puzzles(computer: Computer, seed: str) -> list[Puzzle]:
    """The easiest first. Where a beginner seldom errs, those that fool only `greedy` make up the number."""
    turns = islice(_turns(computer, seed), _MOST_TURNS)
    hard: dict[object, Puzzle] = {}
    easy: dict[object, Puzzle] = {}
    while len(hard) < 2 * MAX_PUZZLES and (some := [*islice(turns, _TURNS_AT_ONCE)]):
        for puzzle in _puzzles_among(computer, [start for turn in some for start in turn]):
            # One for each turn, or a later roll would give away an earlier one. First turns share their card.
            turn = puzzle.scorecard if puzzle.scorecard.scores else tuple(sorted(puzzle.dice))
            (hard if puzzle.difficulty else easy).setdefault(turn, puzzle)
    spare = [puzzle for turn, puzzle in easy.items() if turn not in hard][: max(0, MAX_PUZZLES - len(hard))]
    return spare + sorted(hard.values(), key=lambda puzzle: puzzle.difficulty)


def spread_over(puzzles: list[Puzzle], wanted: int) -> list[Puzzle]:
    """Evenly from the easiest to the hardest, with as few as may be of difficulty 0."""
    best = puzzles[-max(wanted, sum(puzzle.difficulty > 0 for puzzle in puzzles)) :]
    wanted = min(wanted, len(best))
    return [best[(2 * number + 1) * len(best) // (2 * wanted)] for number in range(wanted)]


def _turns(computer: Computer, seed: str) -> Iterator[list[Start]]:
    """The positions of each turn, in game after game. Their dice tell nothing of the seed's own."""
    for game in count():
        card, own_seed = computer.empty_card, derived(seed, f"puzzles/{game}")
        while card.turns_left:
            turn = computer_turn(computer, _SKILL, Start(card), own_seed, NO_GOALS)
            yield [
                Start(card, each.dice, card.rolls - made, turn.declared)
                for made, each in enumerate(turn.rolls, 1)
            ]
            card = turn.after


def _puzzles_among(computer: Computer, starts: list[Start]) -> Iterator[Puzzle]:
    packed = [start.packed() for start in starts]
    tempted = (advise_many(computer, strength, packed, 2) for strength in (0.0, "greedy"))
    for (card, dice, rolls_left, declared, _), beginner, greedy in zip(starts, *tempted, strict=True):
        if greedy.best.loss and (greedy.options[-1].loss or 0) >= CLEAR_LEAD:
            difficulty = max(0.001, round(1 / beginner.best.loss, 3)) if beginner.best.loss else 0.0
            yield Puzzle(card, dice, rolls_left or 0, difficulty, declared)

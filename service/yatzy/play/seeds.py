"""The dice that a seed stands for. Clients check this derivation, so it never changes."""

import hashlib
import secrets
from functools import cache
from itertools import product

from yatzy.rules.dice import FACES, Dice
from yatzy.rules.ruleset import RuleSet

SEED_PATTERN = r"[A-Za-z0-9._:-]{1,128}"


def new_seed() -> str:
    return secrets.token_hex(16)


@cache
def _three_dice() -> list[Dice]:
    return [faces[::-1] for faces in product(FACES, repeat=3)]


def roll_dice(seed: str, turn: int, roll: int, count: int) -> Dice:
    """The lowest base-6 digits of a hash. `turn` and `roll` count from 1."""
    number = int.from_bytes(hashlib.sha256(f"{seed}:{turn}:{roll}".encode()).digest())
    high, low = divmod(number % 6**6, 6**3)
    return (_three_dice()[low] + _three_dice()[high])[:count]


def turn_dice(rules: RuleSet, seed: str, turn: int, rolls: int) -> list[Dice]:
    return [roll_dice(seed, turn, roll, rules.dice) for roll in range(1, rolls + 1)]


def schedule(rules: RuleSet, seed: str) -> list[list[Dice]]:
    """Every roll that a game can have, by turn."""
    return [
        turn_dice(rules, seed, played + 1, rules.most_rolls(played))
        for played in range(len(rules.categories))
    ]

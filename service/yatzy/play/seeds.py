"""The dice that a seed stands for. Clients check this derivation, so it never changes."""

import hashlib
import re
import secrets
from itertools import product

from yatzy.errors import invalid
from yatzy.rules.dice import FACES, Dice
from yatzy.rules.ruleset import RuleSet

SEED_PATTERN = r"[A-Za-z0-9._:-]{1,128}"
_THREE_DICE = [faces[::-1] for faces in product(FACES, repeat=3)]


def seed_or_new(given: object) -> str:
    return secrets.token_hex(16) if given is None else as_seed(given)


def as_seed(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(SEED_PATTERN, value):
        raise invalid(f"Must be a string that matches {SEED_PATTERN}.", "seed")
    return value


def derived(seed: str, purpose: str | int) -> str:
    """Another seed, whose dice tell nothing of this one's. No seed has a slash, so no roll has this hash."""
    return hashlib.sha256(f"{seed}/{purpose}".encode()).hexdigest()


def roll_dice(seed: str, turn_number: int, roll_number: int, count: int) -> Dice:
    """The lowest base-6 digits of a hash. Turns and rolls count from 1."""
    number = int.from_bytes(hashlib.sha256(f"{seed}:{turn_number}:{roll_number}".encode()).digest())
    high, low = divmod(number % 6**6, 6**3)
    return (_THREE_DICE[low] + _THREE_DICE[high])[:count]


def turn_dice(rules: RuleSet, seed: str, turn_number: int, rolls: int) -> list[Dice]:
    return [roll_dice(seed, turn_number, number, rules.dice) for number in range(1, rolls + 1)]


def schedule(rules: RuleSet, seed: str, extra_rolls: int = 0) -> list[list[Dice]]:
    """Every roll that a game can have, by turn, with so many bought in each."""
    return [
        turn_dice(rules, seed, played + 1, rules.most_rolls(played) + extra_rolls)
        for played in range(len(rules.categories))
    ]

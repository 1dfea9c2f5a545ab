"""Against the real server, whose two workers share nothing but their tables."""

import pytest

from tests.api.contract import Api
from tests.api.games import advised_game, computer_game
from yatzy.rules.files import load_rulesets

FIVE_DICE = [name for name, rules in load_rulesets(None).items() if rules.dice == 5]


@pytest.mark.parametrize(
    ("ruleset", "strategy"),
    [
        *[(name, "optimal") for name in FIVE_DICE],
        ("yatzy", "classic"),
        ("yatzy", "casual"),
        ("yatzy", "greedy"),
    ],
)
def test_following_advice_plays_the_computers_game(server, ruleset, strategy):
    api, seed = Api(server), f"{ruleset}:{strategy}"
    turns, end = advised_game(api, ruleset, seed, strategy)
    computers_turns, computers_end = computer_game(api, ruleset, seed, strategy)
    assert turns == computers_turns
    assert end.items() <= computers_end.items()
    review = api.post("/v1/reviews", ruleset=ruleset, turns=turns, seed=seed)
    assert (review["complete"], review["totals"]) == (True, end["totals"])

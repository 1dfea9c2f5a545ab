import pytest
from msgspec.structs import replace

from tests.peer import VARIANTS, Peer
from tests.rules.cards import random_positions
from tests.solver.agreement import assert_same_options


@pytest.mark.parametrize("name", VARIANTS)
def test_every_option_agrees_with_the_peer_at_all_stages(engines, name):
    rules = engines[name].rules
    positions = random_positions(rules, 2000)
    assert len({position.scorecard.turns_left for position in positions}) == len(rules.categories)
    assert_same_options(engines[name], positions, Peer(name).options, 0.001)


@pytest.mark.parametrize("name", [name for name in VARIANTS if name.startswith("yahtzee")])
def test_extra_yahtzees_agree_with_the_peer(engines, name):
    positions = [
        replace(position, dice=(face,) * 5)
        for position in random_positions(engines[name].rules, 300)
        if "yahtzee" in position.scorecard.scores
        for face in range(1, 7)
    ]
    assert {position.scorecard.scores["yahtzee"] for position in positions} == {0, 50}
    assert_same_options(engines[name], positions, Peer(name).options, 0.001)

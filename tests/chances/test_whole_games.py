"""The chance tables of `yatzy` and a Yahtzee, at full size."""

import random

import numpy as np
import pytest
from msgspec.structs import replace

import yatzy
from tests.operation.processes import events
from tests.play.matches import calibration_errors, moments
from tests.rules.cards import random_positions
from tests.server import Server
from tests.solver.odd import with_chance_table
from yatzy import Player

MEAN, WIN = Player(), Player(goal="win")


@pytest.fixture(scope="module")
def first_start(tmp_path_factory):
    data_dir = tmp_path_factory.mktemp("chances")
    with Server(data_dir, chance_tables=None) as server:
        return data_dir, events(server), server.get("/v1/rulesets/yatzy").json()


@pytest.fixture(scope="module")
def engine(first_start, loader):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("YATZY_DATA_DIR", str(first_start[0]))
        return yatzy.load()


def test_a_first_start_builds_that_of_yatzy(first_start):
    data_dir, log, description = first_start
    (file,) = (data_dir / "tables").glob("*.chances")
    assert (description["chance_table"], file.stat().st_size <= 330e6) == (True, True)
    assert any(event.startswith("Building the chance table of yatzy: ") for event in log)


def assert_best_chances(engine, chances):
    for target, chance in zip((200, 250, 300, 400), chances, strict=True):
        assert engine.chance(target=target) == yatzy.Prospect(pytest.approx(chance, abs=1e-5), exact=True)


def test_the_known_chances_of_yatzy(engine):
    assert_best_chances(engine, [0.9456608, 0.5602898, 0.1372501, 0])


def test_the_published_chances_of_yahtzee(engines):
    """From arclabs561/games."""
    engine = with_chance_table(engines["yahtzee-free-joker"], threads=2)
    assert_best_chances(engine, [0.9108046, 0.5418869, 0.1760309, 0.0493270])


def test_playing_for_a_target_reaches_it_that_often(engine):
    aiming, plain = engine.simulate(200_000, [Player(goal="target"), MEAN], seed="seed", target=250).players
    assert (aiming.target_rate, plain.target_rate) == pytest.approx((0.5602898, 0.4913099), abs=0.004)


@pytest.mark.parametrize(("players", "share"), [([WIN, MEAN], 0.515), ([MEAN, WIN], 0.521)])
def test_playing_to_win_beats_playing_for_the_mean(engine, players, share):
    assert engine.simulate(10**6, players, seed="seed").players[players.index(WIN)].win_share >= share


def test_it_wins_more_than_its_quarter(engine):
    assert engine.simulate(200_000, [WIN, MEAN, MEAN, MEAN], seed="seed").players[0].win_share > 0.26


def test_the_last_five_turns_need_no_table(engine, engines):
    rng, late = random.Random(1), random_positions(engine.rules, 400, turns_left=5)
    cards = [position.scorecard for position in late]
    positions = [replace(position, opponents=rng.sample(cards, rng.randint(1, 5))) for position in late]
    positions += [
        replace(position, target=position.scorecard.total + rng.randrange(120)) for position in late
    ]
    assert engines["yatzy"].advise_batch(positions, limit=None) == engine.advise_batch(positions, limit=None)


@pytest.mark.parametrize("has_table", [True, False])
def test_the_chance_to_win_is_calibrated(engine, engines, has_table):
    player = engine if has_table else engines["yatzy"]
    errors = calibration_errors(player, moments(engine, 800, "seed"), 200, other_goal="win")
    assert np.abs(errors).max() <= 0.02

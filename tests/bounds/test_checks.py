"""`make test-bounds` proves nothing unless its checks are on."""

import numpy as np
import pytest
from msgspec.structs import replace

from yatzy.play.advice import advise
from yatzy.play.dealing import deal
from yatzy.play.positions import as_array, pack_position
from yatzy.solver.table import Table


def test_an_index_past_an_array_is_caught(engines):
    computer = engines["yatzy"].computer
    position = as_array([pack_position(computer.empty_card, (1, 2, 3, 4, 5), 127, None)])
    with pytest.raises(IndexError):
        advise(computer, "optimal", position.tobytes(), 1)


def test_a_gather_past_a_table_is_caught(engines, monkeypatch):
    computer = engines["yatzy"].computer
    short = replace(
        computer.strategy("optimal"),
        table=Table(np.zeros(8, np.uint32), np.zeros(99, np.float32)).read_only(),
    )
    monkeypatch.setattr(computer, "strategy", lambda name: short)
    with pytest.raises(IndexError):
        engines["yatzy"].advise([1, 2, 3, 4, 5], 0)


@pytest.mark.usefixtures("loader")
def test_an_argument_of_the_wrong_type_is_caught():
    with pytest.raises(TypeError):
        deal.run(np.uint64(1), 0, 1, as_array([]), np.zeros((2, 0), np.float64))

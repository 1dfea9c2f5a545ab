"""Replicas must agree to the bit, or ties would fall differently."""

import pytest

from tests.solver.digests import NAMES, digest


@pytest.mark.usefixtures("loader")
@pytest.mark.parametrize("name", NAMES)
def test_a_table_does_not_depend_on_the_number_of_threads(name):
    assert digest(name, threads=1) == digest(name, threads=2) == digest(name, threads=7)

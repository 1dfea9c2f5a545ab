"""Replicas must agree to the bit, or ties would fall differently."""

import subprocess
import sys

import pytest

from tests.server import KERNELS, ROOT
from tests.solver.digests import NAMES, digest


@pytest.mark.usefixtures("loader")
@pytest.mark.parametrize("name", NAMES)
def test_a_table_does_not_depend_on_the_number_of_threads(name):
    assert digest(name, threads=1) == digest(name, threads=2) == digest(name, threads=7)


@pytest.mark.usefixtures("loader")
def test_a_table_does_not_depend_on_the_cpu(monkeypatch):
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    command = [sys.executable, "-m", "tests.solver.digests", KERNELS]
    generic = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert generic.stdout.split() == ["generic", *map(digest, NAMES)], generic.stderr

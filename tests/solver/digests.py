"""Fingerprints of a table from each family. As a program, it prints the CPU it compiled for, and them."""

import hashlib
import sys
from functools import cache
from pathlib import Path

from numba.core.registry import cpu_target

from tests.rules.cards import RULESETS
from tests.solver.odd import ODD_RULES, solved
from yatzy.solver.kernel_cache import compile_kernels

NAMES = (
    "yatzy",
    "yahtzee",
    "forced-sabotage",
    "half-forced-preselect",
    "three-dice-saving",
    "mini-maxi-packed",
    "served-joker",
)


@cache
def digest(name, threads=2):
    return hashlib.sha256(b"".join(solved((RULESETS | ODD_RULES)[name], threads).computer.table)).hexdigest()


if __name__ == "__main__":
    compile_kernels(Path(sys.argv[1]))
    _, cpu, _ = cpu_target.target_context.codegen().magic_tuple()
    print(cpu, *map(digest, NAMES))

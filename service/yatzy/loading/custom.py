"""Engines for custom rule sets, which are solved in memory while a request waits."""

import math

from yatzy.errors import Code, Refusal
from yatzy.loading.recipes import MAX_STATES, MeanRecipe
from yatzy.play.computer import Computer, Kept
from yatzy.play.engine import Engine
from yatzy.rules.custom import AS_A_FILE
from yatzy.rules.ruleset import RuleSet
from yatzy.solver.build import work_to_solve
from yatzy.solver.compiled import CompiledRules
from yatzy.solver.table import Table

# These decide what is refused, so they are no settings: every replica must take the same ids.
YATZY_WORK = 900_000  # in the units of `work_to_solve`
MAX_WORK = 12 * YATZY_WORK
MAX_BYTES = 32_000_000
_BESIDES_TABLES = 1_000_000  # bytes: the compiled rules and Python's objects


def size_in_memory(*rulesets: CompiledRules) -> int:
    """Bytes. Rule sets that differ only in their names share a table, though each has `classic`'s guess."""
    tables = {each.revision: MeanRecipe(each).most_bytes for each in rulesets}
    return sum(tables.values()) + sum(4 * (each.rules.everything + 1) + _BESIDES_TABLES for each in rulesets)


def admit(rules: RuleSet) -> CompiledRules:
    """The rules compiled, if they are small enough for a request."""
    compiled = CompiledRules(rules)
    work, size, states = work_to_solve(compiled), size_in_memory(compiled), compiled.layout.states
    if work <= MAX_WORK and size <= MAX_BYTES:
        return compiled
    remedy = (
        AS_A_FILE + " Its table is then built by `yatzy tables build ID`." * MeanRecipe(compiled).is_large
    )
    if states > MAX_STATES:
        remedy = f"Even a file may have only {MAX_STATES:,} states."
    megabytes, times = math.ceil(size / 1e6), math.ceil(10 * work / YATZY_WORK) / 10
    detail = (
        f"These rules have {states:,} states. They take {megabytes:,} MB, and {times:,} times the work of "
        f"yatzy to solve. A request's may take {MAX_BYTES // 10**6} MB and {MAX_WORK // YATZY_WORK} times."
    )
    raise Refusal(Code.LIMIT_EXCEEDED, f"{detail} Each category less about halves both. {remedy}")


def solve_custom(compiled: CompiledRules, table: Table | None = None) -> Engine:
    """On the caller's thread alone, with all the work that would otherwise fall on a later request.

    `table` is that of other rules with the same revision.
    """
    computer = Computer(compiled, Kept(table or MeanRecipe(compiled).solve(threads=1)))
    computer.strategy("classic")
    _ = computer.endgame_turns
    return Engine(computer)

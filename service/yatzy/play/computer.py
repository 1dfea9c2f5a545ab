"""The computer for one rule set. It owns all that is derived from the rules, so dropping it frees that."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from yatzy.errors import Code, Refusal, invalid, unknown
from yatzy.play.strategies import MARGINS, STRATEGIES, WITHOUT_TABLE, Strategy, guess
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.compiled import CompiledRules
from yatzy.solver.jit import Kernel
from yatzy.solver.moves import SCORE
from yatzy.solver.table import Table
from yatzy.solver.workspace import this_thread


class Computer:
    """`is_lost` says whether the file behind a mapped table has changed, so that it may not be read."""

    def __init__(
        self, compiled: CompiledRules, table: Table | None = None, is_lost: Callable[[], bool] | None = None
    ) -> None:
        self.compiled, self.rules, self._record = compiled, compiled.rules, compiled.record
        self._table, self._is_lost = table and table.read_only(), is_lost
        self.empty_card = Scorecard(self.rules)
        self.category_ids = ids = tuple(self.rules.index)
        self.scored_in = {
            SCORE + number: ids[each.category] for each, number in compiled.outcome_number.items()
        }
        self._strategies: dict[str, Strategy] = {}

    @property
    def table(self) -> Table | None:
        """The exact table, if there is one."""
        return None if self._is_lost and self._is_lost() else self._table

    def require_table(self, purpose: str, *path: str) -> Table:
        if table := self.table:
            return table
        raise Refusal(
            Code.STRATEGY_UNAVAILABLE,
            f"{purpose} needs the table of {self.rules.id}. Available: {', '.join(WITHOUT_TABLE)}. "
            f"The operator can build it with `yatzy tables build {self.rules.id}` and a restart.",
            *path,
        )

    @property
    def strategies(self) -> tuple[str, ...]:
        return STRATEGIES if self.table else WITHOUT_TABLE

    def strategy(self, name: str) -> Strategy:
        if not isinstance(name, str) or name not in STRATEGIES:
            raise invalid(unknown("strategy", str(name), STRATEGIES), "strategy")
        if name not in self._strategies or (self._is_lost and self._is_lost()):
            is_exact = name not in WITHOUT_TABLE
            table = self.require_table(name, "strategy") if is_exact else self._guess
            self._strategies[name] = Strategy(table, MARGINS[name], is_exact)
        return self._strategies[name]

    @cached_property
    def _guess(self) -> Table:
        return guess(self.compiled).read_only()

    def run(self, kernel: Kernel, table: Table, *arguments: Any) -> Any:
        """Call `kernel(rules, workspace, table, ...)`. That is refused if the file changes meanwhile."""
        result = kernel.run(self._record, this_thread.workspace, table, *arguments)
        if self._is_lost and table is self._table and self._is_lost():
            self.require_table("This request")
        return result

    def expected_score(self, card: Scorecard) -> float | None:
        if not (table := self.table):
            return None
        expected = table.expected_score(self.compiled, card)
        self.require_table("This request")  # in case its file changed just now
        return round(expected, 4)

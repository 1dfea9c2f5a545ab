"""A rule set ready for play: its rules, and its table if it has one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from yatzy.errors import Code, Refusal, unknown
from yatzy.play.strategies import MARGINS, STRATEGIES, WITHOUT_TABLE, Strategy, allure, guess
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.encoding import encode
from yatzy.solver.table import Table


class Engine:
    def __init__(
        self, rules: RuleSet, table: Table | None = None, is_lost: Callable[[], bool] = lambda: False
    ) -> None:
        self.rules = rules
        self.encoded = encode(rules)
        self._table, self._is_lost = table, is_lost
        self._strategies: dict[str, Strategy] = {}

    @property
    def table(self) -> Table | None:
        """The exact table, unless its file has changed under it. Every worker sees the same file."""
        return None if self._is_lost() else self._table

    @contextmanager
    def reading(self) -> Iterator[Table | None]:
        """For work with the table, if there is one. The result is refused if the file changes meanwhile."""
        yield (table := self.table)
        if table:
            self.require_table("This request")

    def expected_score(self, card: Scorecard) -> float | None:
        with self.reading() as table:
            return table and round(table.expected_score(card), 4)

    @property
    def strategies(self) -> tuple[str, ...]:
        return STRATEGIES if self.table else WITHOUT_TABLE

    def require_table(self, purpose: str, *path: str) -> Table:
        if table := self.table:
            return table
        raise Refusal(
            Code.STRATEGY_UNAVAILABLE,
            f"{purpose} needs the table of {self.rules.id}. Available: {', '.join(WITHOUT_TABLE)}. "
            f"The operator can build it with `yatzy tables build {self.rules.id}` and a restart.",
            *path,
        )

    def strategy(self, name: str) -> Strategy:
        table = guess(self.rules) if name in WITHOUT_TABLE else self.require_table(name, "strategy")
        if name not in self._strategies:
            self._strategies[name] = Strategy(tuple(table), MARGINS[name], allure(self.rules.dice))
        return self._strategies[name]

    def declarer(self) -> tuple[Any, ...]:
        """The table by which categories are declared, as kernels take it."""
        return tuple(self.require_table("Choosing a declaration"))


class Engines(dict[str, Engine]):
    def find(self, ruleset: str, code: Code = Code.UNKNOWN_RULESET) -> Engine:
        if ruleset not in self:
            raise Refusal(code, unknown("rule set", ruleset, self), "ruleset")
        return self[ruleset]

"""A rule set ready for play: its rules, and its table if it has one."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from yatzy.errors import Refusal, unknown
from yatzy.play.strategies import MARGINS, STRATEGIES, WITHOUT_TABLE, Strategy, allure, guess
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.encoding import encode
from yatzy.solver.store import TableFile
from yatzy.solver.table import Table


class Engine:
    def __init__(self, rules: RuleSet, table: Table | TableFile | None = None) -> None:
        self.rules = rules
        self.encoded = encode(rules)
        self._file = table if isinstance(table, TableFile) else None
        self._table = table.table if isinstance(table, TableFile) else table
        self._loss_reported = False
        self._strategies: dict[str, Strategy] = {}

    @property
    def table(self) -> Table | None:
        """The exact table, unless its file has changed under it. Every worker sees the same file."""
        if not self._file or not self._file.has_changed():
            return self._table
        if not self._loss_reported:
            self._loss_reported = True
            logging.getLogger("yatzy").error(
                f"{self._file.path} was changed while in use, and is no longer served. "
                f"Run `yatzy tables build {self.rules.id}` and restart."
            )
        return None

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
            "strategy-unavailable",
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
    def find(self, ruleset: str, code: str = "unknown-ruleset") -> Engine:
        if ruleset not in self:
            raise Refusal(code, unknown("rule set", ruleset, self), "ruleset")
        return self[ruleset]

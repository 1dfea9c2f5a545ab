"""A rule set ready for play: its rules, and its table if it has one."""

import mmap
from typing import Any

from yatzy.errors import Refusal, unknown
from yatzy.play.strategies import MARGINS, STRATEGIES, WITHOUT_TABLE, Strategy, allure, guess
from yatzy.rules.ruleset import RuleSet
from yatzy.solver.encoding import encode
from yatzy.solver.table import Table

ABSENT, CHECKING, READY = range(3)


class Engine:
    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.encoded = encode(rules)
        self._table: Table | None = None
        self._strategies: dict[str, Strategy] = {}
        # In shared memory, so that workers learn the outcome of a check that ends after they fork.
        self._state = mmap.mmap(-1, 1)

    def attach(self, table: Table | None, state: int = READY) -> None:
        self._table, self._state[0] = table, state

    @property
    def state(self) -> int:
        return self._state[0]

    @property
    def table(self) -> Table | None:
        """The exact table. An answer must not depend on how far a check has come, so that is refused."""
        state = self._state[0]
        if state == CHECKING:
            raise Refusal(
                "table-checking", f"The table of {self.rules.id} is being checked. Try again shortly."
            )
        return self._table if state == READY else None

    @property
    def strategies(self) -> tuple[str, ...]:
        return STRATEGIES if self.state == READY else WITHOUT_TABLE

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
        if name not in self._strategies:
            table = guess(self.rules) if name in WITHOUT_TABLE else self.require_table(name, "strategy")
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

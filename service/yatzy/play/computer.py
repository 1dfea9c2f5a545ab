"""The computer for one rule set. It owns all that is derived from the rules, so dropping it frees that."""

import copy
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from yatzy.errors import Code, Refusal
from yatzy.play.choice import Goals, Temper
from yatzy.play.strategies import (
    MARGINS,
    STRATEGIES,
    WITHOUT_TABLE,
    Strategy,
    Strength,
    beginner,
    guess,
    lapses_at,
)
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.chances import Chances, ChanceTable
from yatzy.solver.compiled import CompiledRules
from yatzy.solver.horizon import work_by_turns_left
from yatzy.solver.jit import Kernel
from yatzy.solver.moves import SCORE
from yatzy.solver.table import Table
from yatzy.solver.workspace import this_thread

T = TypeVar("T")


class Kept(NamedTuple, Generic[T]):
    """A table, and if it is mapped, whether the file behind it has changed so that it may not be read."""

    table: T
    is_lost: Callable[[], bool] | None = None


class Computer:
    def __init__(
        self,
        compiled: CompiledRules,
        mean: Kept[Table] | None = None,
        chances: Kept[ChanceTable] | None = None,
    ) -> None:
        self.compiled, self.rules, self._record = compiled, compiled.rules, compiled.record
        self._table, self._chances = mean.table.read_only() if mean else None, chances
        self._is_lost = mean.is_lost if mean else None
        self.empty_card = Scorecard(self.rules)
        self.category_ids = ids = tuple(self.rules.index)
        self.scored_in = {
            SCORE + number: ids[each.category] for each, number in compiled.outcome_number.items()
        }
        self.recent: dict[object, Any] = {}  # what was worked out for the days that were last asked about
        self._strategies: dict[Strength, Strategy] = {}
        self._guess = cache(lambda: guess(compiled).read_only())
        self._beginner = cache(lambda: beginner(compiled))

    def with_table(self, table: Table) -> "Computer":
        """One for the rest of a game, whose table may have only the rows for that."""
        other = copy.copy(self)
        other._table, other._is_lost, other._strategies = table, None, {}
        return other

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

    def strategy(self, strength: Strength) -> Strategy:
        if strength not in self._strategies or (self._is_lost and self._is_lost()):
            if not isinstance(strength, str):
                return self.skilled([strength])
            is_exact = strength not in WITHOUT_TABLE
            table = self.require_table(strength, "strategy") if is_exact else self._guess()
            self._strategies[strength] = Strategy(table, Temper(MARGINS[strength]), is_exact)
        return self._strategies[strength]

    def skilled(self, skills: Sequence[float]) -> Strategy:
        """With one skill for all games, or one for each."""
        table = self.require_table("A skill", "skill")
        return Strategy(table, self._beginner()._replace(lapses=lapses_at(self.rules, skills)), is_exact=True)

    def run(self, kernel: Kernel, table: Table, *arguments: Any) -> Any:
        """Call `kernel(rules, workspace, table, ...)`. That is refused if the file changes meanwhile."""
        result = kernel.run(self._record, this_thread.workspace, table, *arguments)
        if self._is_lost and table is self._table and self._is_lost():
            self.require_table("This request")
        return result

    @property
    def chance_table(self) -> ChanceTable | None:
        """It is of use only with the table, which chooses among equal chances."""
        kept = self._chances
        return kept.table if kept and self.table and not (kept.is_lost and kept.is_lost()) else None

    @cached_property
    def work_by_turns_left(self) -> tuple[float, ...]:
        return work_by_turns_left(self.compiled)

    @property
    def endgame_turns(self) -> int:
        """A card with at most so many turns left is small enough to solve within a request."""
        return len(self.work_by_turns_left) - 1

    def run_for_goals(self, kernel: Kernel, table: Table, goals: Goals, *arguments: Any) -> Any:
        result = self.run(kernel, table, goals, *arguments)
        self.require_sound(goals.chances)
        return result

    def require_sound(self, chances: Chances) -> None:
        """After reading them, in case their file changed meanwhile."""
        if self._chances and any(chances is part for part in self._chances.table) and not self.chance_table:
            raise Refusal(Code.STRATEGY_UNAVAILABLE, "The chance table changed while it was read. Try again.")

    def expected_score(self, card: Scorecard) -> float | None:
        return self.require_expected_score(card) if self.table else None

    def require_expected_score(self, card: Scorecard) -> float:
        expected = self.require_table("This request").expected_score(self.compiled, card)
        self.require_table("This request")  # in case its file changed just now
        return round(expected, 4)

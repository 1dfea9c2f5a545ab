"""The two kinds of table that a rule set can have: how each is built, and laid out in its file."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
import xxhash

from yatzy.errors import SetupError
from yatzy.solver import build
from yatzy.solver.chance_build import solve_chance_table
from yatzy.solver.chances import CURVE, Chances, ChanceTable
from yatzy.solver.compiled import CompiledRules
from yatzy.solver.plan import table_room
from yatzy.solver.table import Table

FORMAT = 1  # raise it if the same compiled rules come to give another file
START_UP_STATES = 20_000_000  # a larger table is built only on request
MAX_STATES = 1_500_000_000
MAX_CHANCE_BYTES = 4_000_000_000

T = TypeVar("T")


class Recipe(ABC, Generic[T]):
    kind: ClassVar[str]
    suffix: ClassVar[str]
    option: ClassVar[str]  # of the command that builds it

    def __init__(self, compiled: CompiledRules) -> None:
        self.compiled, self.ruleset = compiled, compiled.rules.id

    @property
    def file_name(self) -> str:
        """With a digest of the compiled rules and FORMAT, so that a stale table is never taken for it."""
        digest = xxhash.xxh3_64_hexdigest(self.compiled.record.data, seed=FORMAT)
        return f"{self.ruleset}.{digest}{self.suffix}"

    @property
    def command(self) -> str:
        return f"yatzy tables build {self.ruleset}{self.option}"

    @property
    @abstractmethod
    def most_bytes(self) -> int:
        """Of its arrays."""

    @property
    @abstractmethod
    def memory_needed(self) -> int:
        """Bytes, to build it."""

    @abstractmethod
    def require_solvable(self) -> None: ...

    @abstractmethod
    def solve(self, threads: int, progress: Callable[[int], object] = lambda states: None) -> T: ...

    @abstractmethod
    def arrays(self, table: T) -> list[Any]:
        """In the order of the file."""

    @abstractmethod
    def read(self, contents: memoryview) -> T:
        """From those arrays' bytes, which it goes on using."""


def _cut(contents: memoryview, sections: Iterable[tuple[Any, tuple[int, ...]]], offset: int = 0) -> list[Any]:
    arrays = []
    for kind, shape in sections:
        arrays.append(np.ndarray(shape, kind, contents, offset))
        offset += arrays[-1].nbytes
    return arrays


class MeanRecipe(Recipe[Table]):
    kind, suffix, option = "table", ".table", ""

    @property
    def is_large(self) -> bool:
        return self.compiled.layout.states > START_UP_STATES

    @property
    def _sections(self) -> dict[str, tuple[str, tuple[int, ...]]]:
        rows, states = self.compiled.rules.everything + 1, self.compiled.layout.states
        if build.is_packed(self.compiled.layout):
            return {"start": ("<u4", (rows,)), "scales": ("<f4", (rows, 2)), "packed": ("<u2", (states,))}
        return {"start": ("<u4", (rows,)), "values": ("<f4", (states,))}

    @property
    def most_bytes(self) -> int:
        return sum(np.dtype(kind).itemsize * math.prod(shape) for kind, shape in self._sections.values())

    @property
    def memory_needed(self) -> int:
        return build.memory_needed(self.compiled.layout)

    def require_solvable(self) -> None:
        if (states := self.compiled.layout.states) > MAX_STATES:
            raise SetupError(
                f"Rule set {self.ruleset} has {states:,} states, and the solver's limit is {MAX_STATES:,}. "
                "Remove categories, or turn saving off."
            )

    def solve(self, threads: int, progress: Callable[[int], object] = lambda states: None) -> Table:
        return build.solve(self.compiled, threads, progress)

    def arrays(self, table: Table) -> list[Any]:
        return [getattr(table, name) for name in self._sections]

    def read(self, contents: memoryview) -> Table:
        return Table(**dict(zip(self._sections, _cut(contents, self._sections.values()), strict=True)))


class ChanceRecipe(Recipe[ChanceTable]):
    """The file has its arrays' lengths first, and then each array of the two parts side by side."""

    kind, suffix, option = "chance table", ".chances", " --chances"
    _KINDS = "<u4", "<u4", CURVE, CURVE, "<u2", "<u2"

    @cached_property
    def _room(self) -> tuple[int, int]:
        return table_room(self.compiled)

    @property
    def most_bytes(self) -> int:
        """As if no curve were cut short. In a large table that more than makes up for `with_ties`."""
        return 2 * self._room[0] + CURVE.itemsize * self.compiled.layout.states

    @property
    def memory_needed(self) -> int:
        return self.most_bytes + 4 * self._room[1]

    def require_solvable(self) -> None:
        if self.most_bytes > MAX_CHANCE_BYTES:
            raise SetupError(
                f"The chance table of {self.ruleset} would take up to {self.most_bytes / 1e9:,.1f} GB, and "
                f"the limit is {MAX_CHANCE_BYTES / 1e9:g} GB. Its last turns are played exactly without one."
            )

    def solve(self, threads: int, progress: Callable[[int], object] = lambda states: None) -> ChanceTable:
        return solve_chance_table(self.compiled, threads, progress)

    def arrays(self, table: ChanceTable) -> list[Any]:
        arrays: list[Any] = [array for both in zip(*table, strict=True) for array in both]
        return [np.array([*map(len, arrays)], "<u8"), *arrays]

    def read(self, contents: memoryview) -> ChanceTable:
        (lengths,) = _cut(contents, [("<u8", (len(self._KINDS),))])
        arrays = _cut(contents, zip(self._KINDS, zip(lengths.tolist()), strict=True), lengths.nbytes)
        return ChanceTable(Chances(*arrays[::2]).read_only(), Chances(*arrays[1::2]).read_only())

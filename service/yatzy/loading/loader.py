"""From settings to engines: reading the rules, compiling the kernels, and finding or building the tables."""

import os
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tqdm import tqdm

from yatzy.errors import SetupError, unknown
from yatzy.loading.custom import admit, solve_custom
from yatzy.loading.recipes import ChanceRecipe, MeanRecipe, Recipe, T
from yatzy.loading.settings import Settings
from yatzy.loading.store import DiskFull, Store
from yatzy.loading.table_file import TableFile
from yatzy.play.computer import Computer, Kept
from yatzy.play.engine import Engine
from yatzy.rules import custom
from yatzy.rules.files import load_rulesets
from yatzy.solver.chances import ChanceTable
from yatzy.solver.compiled import CompiledRules
from yatzy.solver.kernel_cache import compile_kernels
from yatzy.solver.table import Table

_SECONDS_BETWEEN_NOTICES = 2


class _Bar(tqdm):  # type: ignore[misc]
    monitor_interval = 0  # no thread of its own, since workers fork afterwards


class _Milestones:
    """Progress for a log, which has no use for a bar."""

    def __init__(self, recipe: Recipe[Any], notify: Callable[[str], object]) -> None:
        self._recipe, self._notify, self._states, self._last = recipe, notify, 0, time.monotonic()

    def __call__(self, states: int) -> None:
        recipe, self._states = self._recipe, self._states + states
        if time.monotonic() - self._last > _SECONDS_BETWEEN_NOTICES:
            self._last, share = time.monotonic(), self._states / recipe.compiled.layout.states
            self._notify(f"Building the {recipe.kind} of {recipe.ruleset}: {share:.0%}.")


def store_of(settings: Settings) -> Store:
    return Store(settings.data_dir / "tables", settings.prebuilt_dir and settings.prebuilt_dir / "tables")


def kernel_directory(settings: Settings) -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or settings.data_dir / "kernels")


class Loader:
    """`notify` hears what an operator should know, and `bars` shows progress on stderr."""

    def __init__(self, settings: Settings, notify: Callable[[str], object], bars: bool = False) -> None:
        self.settings, self.notify, self.bars = settings, notify, bars
        rulesets = load_rulesets(settings.rulesets_dir, notify)
        self.rulesets = {name: CompiledRules(rules) for name, rules in rulesets.items()}
        self.means = {name: MeanRecipe(compiled) for name, compiled in self.rulesets.items()}
        self.chances = {name: ChanceRecipe(compiled) for name, compiled in self.rulesets.items()}
        for recipe in self.means.values():
            recipe.require_solvable()
        for name in settings.chance_tables:
            if name not in rulesets:
                raise SetupError(f"YATZY_CHANCE_TABLES is not valid: {unknown('rule set', name, rulesets)}")
        self.store = store_of(settings)
        self.store.sweep([*self.means.values(), *self.chances.values()])

    def compile(self) -> None:
        compile_kernels(
            kernel_directory(self.settings), lambda: self.notify("Compiling the solver for this CPU.")
        )

    def solve(self, recipe: Recipe[T]) -> tuple[T, float]:
        """A table, and the seconds that solving took."""
        self.compile()
        shape = "{desc}: {percentage:3.0f}%|{bar}| {elapsed} elapsed, {remaining} remaining"
        title, states = recipe.ruleset + recipe.option.replace("--", ""), recipe.compiled.layout.states
        with _Bar(desc=title, total=states, bar_format=shape, smoothing=0.05,
                  mininterval=0.5, disable=not self.bars) as bar:  # fmt: skip
            began = time.perf_counter()
            progress = bar.update if self.bars else _Milestones(recipe, self.notify)
            return recipe.solve(self.settings.threads, progress), time.perf_counter() - began

    def engines(self, names: Collection[str] | None = None, chances: bool = True) -> dict[str, Engine]:
        """With every table checked. If need be, small ones and the settings' chance tables are built."""
        names = names or self.rulesets
        with ThreadPoolExecutor(self.settings.threads) as pool:
            means = {name: pool.submit(self.store.find, self.means[name]) for name in names}
            found = {name: pool.submit(self.store.find, self.chances[name]) for name in names if chances}
            self.compile()
        for name in self.settings.chance_tables:
            if name in found and not found[name].result():
                self.chances[name].require_solvable()
        tables = {name: self._mean(self.means[name], means[name].result()) for name in names}
        chance_tables = {
            name: self._chances(self.chances[name], file.result()) for name, file in found.items()
        }
        return {
            name: Engine(
                Computer(self.rulesets[name], tables[name], chance_tables.get(name)), self.settings.threads
            )
            for name in names
        }

    def engine(self, name: str, chances: bool) -> Engine:
        """For a command. A custom rule set is solved in memory, within a request's limits."""
        if not custom.is_custom(name):
            self.require_known(name)
            return self.engines([name], chances)[name]
        files = {each: compiled.rules for each, compiled in self.rulesets.items()}
        compiled = admit(custom.from_id(name, files))
        self.compile()
        return solve_custom(compiled)

    def require_known(self, name: str) -> None:
        if custom.is_custom(name):
            raise SetupError(f"A custom rule set has no stored tables. {custom.AS_A_FILE}")
        if name not in self.rulesets:
            raise SetupError(unknown("rule set", name, self.rulesets))

    def _mean(self, recipe: MeanRecipe, file: TableFile[Table] | None) -> Kept[Table] | None:
        if file:
            return file.kept
        if not recipe.is_large:
            self.store.require_writable(recipe)
        self._report_fault(recipe, will_build=not recipe.is_large)
        return None if recipe.is_large else self._build(recipe)

    def _chances(self, recipe: ChanceRecipe, file: TableFile[ChanceTable] | None) -> Kept[ChanceTable] | None:
        """The service works without it, so a machine that cannot build one is no reason to stop."""
        if file:
            return file.kept
        self._report_fault(recipe, will_build := recipe.ruleset in self.settings.chance_tables)
        if not will_build:
            return None
        try:
            self.store.require_room(recipe)
        except SetupError as error:
            self.notify(
                f"{error} Until it is built, {recipe.ruleset} plays for goals only in its last turns."
            )
            return None
        return self._build(recipe)

    def _build(self, recipe: Recipe[T]) -> Kept[T]:
        table, seconds = self.solve(recipe)
        if not self.bars:
            self.notify(f"Built the {recipe.kind} of {recipe.ruleset} in {seconds:.2f} s.")
        try:
            return self.store.save(recipe, table).kept
        except DiskFull as error:
            self.notify(f"{error} The table is kept in memory for now.")
            return Kept(table)

    def _report_fault(self, recipe: Recipe[Any], will_build: bool) -> None:
        fault, path = self.store.fault(recipe)
        if fault != "missing":
            remedy = "Building it again." if will_build else f"Run `{recipe.command}`."
            self.notify(f"{path} is {fault} and is not used. {remedy}")

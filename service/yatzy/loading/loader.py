"""From settings to engines: reading the rules, compiling the kernels, and finding or building the tables."""

import os
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

from yatzy.loading.settings import Settings
from yatzy.loading.store import DiskFull, Store, is_large, require_solvable
from yatzy.play.computer import Computer
from yatzy.play.engine import Engine
from yatzy.rules.files import load_rulesets
from yatzy.solver.build import solve
from yatzy.solver.compiled import CompiledRules
from yatzy.solver.kernel_cache import compile_kernels
from yatzy.solver.table import Table


class _Bar(tqdm):  # type: ignore[misc]
    monitor_interval = 0  # no thread of its own, since workers fork afterwards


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
        for compiled in self.rulesets.values():
            require_solvable(compiled)
        self.store = store_of(settings)
        self.store.sweep(self.rulesets.values())

    def compile(self) -> None:
        compile_kernels(
            kernel_directory(self.settings), lambda: self.notify("Compiling the solver for this CPU.")
        )

    def solve(self, compiled: CompiledRules) -> tuple[Table, float]:
        """A table, and the seconds that solving took."""
        self.compile()
        shape = "{desc}: {percentage:3.0f}%|{bar}| {elapsed} elapsed, {remaining} remaining"
        with _Bar(desc=compiled.rules.id, total=compiled.layout.states, bar_format=shape, smoothing=0.05,
                  mininterval=0.5, disable=not self.bars) as bar:  # fmt: skip
            began = time.perf_counter()
            return solve(compiled, self.settings.threads, bar.update), time.perf_counter() - began

    def engines(self, names: Collection[str] | None = None) -> dict[str, Engine]:
        """With every table checked. Small ones are built if need be, and large ones only on request."""
        wanted = [self.rulesets[name] for name in names or self.rulesets]
        with ThreadPoolExecutor(self.settings.threads) as pool:
            checking = pool.map(self.store.find, wanted)
            self.compile()
            found = list(checking)
        computers = (
            file.computer(compiled) if file else self._mend(compiled)
            for compiled, file in zip(wanted, found, strict=True)
        )
        return {computer.rules.id: Engine(computer, self.settings.threads) for computer in computers}

    def _mend(self, compiled: CompiledRules) -> Computer:
        """What to play with, for want of a sound file."""
        if is_large(compiled):
            self._report_fault(compiled)
            return Computer(compiled)
        self.store.require_writable(compiled)
        self._report_fault(compiled)
        table, seconds = self.solve(compiled)
        if not self.bars:
            self.notify(f"Built the table of {compiled.rules.id} in {seconds:.2f} s.")
        try:
            file = self.store.save(compiled, table)
        except DiskFull as error:
            self.notify(f"{error} The table is kept in memory for now.")
            return Computer(compiled, table)
        return file.computer(compiled)

    def _report_fault(self, compiled: CompiledRules) -> None:
        fault, path = self.store.fault(compiled)
        if fault != "missing":
            build = f"Run `yatzy tables build {compiled.rules.id}`."
            self.notify(
                f"{path} is {fault} and is not used. {build if is_large(compiled) else 'Building it again.'}"
            )

"""From settings to engines: reading the rules, compiling the kernels, and finding or building the tables."""

import os
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

import yatzy.play.daily  # declares, with the next line, every kernel
import yatzy.play.simulation  # noqa: F401
from yatzy.loading.settings import Settings
from yatzy.loading.store import DiskFull, Store, is_large, require_solvable
from yatzy.play.engine import Engine, Engines
from yatzy.rules.files import load_rulesets
from yatzy.rules.ruleset import RuleSet
from yatzy.solver.build import solve
from yatzy.solver.jit import compile_kernels
from yatzy.solver.layout import count_states
from yatzy.solver.table import Table

tqdm.monitor_interval = 0  # no thread of its own, since workers fork afterwards


class Loader:
    """`notify` hears what an operator should know, and `bars` shows progress on stderr."""

    def __init__(self, settings: Settings, notify: Callable[[str], object], bars: bool = False) -> None:
        self.settings, self.notify, self.bars = settings, notify, bars
        self.rulesets = load_rulesets(settings.rulesets_dir, notify)
        for rules in self.rulesets.values():
            require_solvable(rules)
        prebuilt = settings.prebuilt_dir and settings.prebuilt_dir / "tables"
        self.store = Store(settings.data_dir / "tables", prebuilt)
        self.store.sweep(self.rulesets.values())

    def compile(self) -> None:
        cache = Path(os.environ.get("NUMBA_CACHE_DIR") or self.settings.data_dir / "kernels")
        compile_kernels(cache, lambda: self.notify("Compiling the solver for this CPU."))

    def solve(self, rules: RuleSet) -> tuple[Table, float]:
        """A table, and the seconds that solving took."""
        self.compile()
        shape = "{desc}: {percentage:3.0f}%|{bar}| {elapsed} elapsed, {remaining} remaining"
        with tqdm(desc=rules.id, total=count_states(rules), bar_format=shape, smoothing=0.05,
                  mininterval=0.5, disable=not self.bars) as bar:  # fmt: skip
            began = time.perf_counter()
            return solve(rules, self.settings.threads, bar.update), time.perf_counter() - began

    def engines(self, names: Collection[str] | None = None) -> Engines:
        """With every table checked. Small ones are built if need be, and large ones only on request."""
        wanted = [self.rulesets[name] for name in names or self.rulesets]
        with ThreadPoolExecutor(self.settings.threads) as pool:
            checking = pool.map(self.store.find, wanted)
            self.compile()
            found = list(checking)
        return Engines(
            {
                rules.id: Engine(rules, file.table, file.is_lost) if file else self._mend(rules)
                for rules, file in zip(wanted, found, strict=True)
            }
        )

    def _mend(self, rules: RuleSet) -> Engine:
        """What to play with, for want of a sound file."""
        if is_large(rules):
            self._report_fault(rules)
            return Engine(rules)
        self.store.require_writable(rules)
        self._report_fault(rules)
        table, seconds = self.solve(rules)
        if not self.bars:
            self.notify(f"Built the table of {rules.id} in {seconds:.2f} s.")
        try:
            file = self.store.save(rules, table)
        except DiskFull as error:
            self.notify(f"{error} The table is kept in memory for now.")
            return Engine(rules, table)
        return Engine(rules, file.table, file.is_lost)

    def _report_fault(self, rules: RuleSet) -> None:
        fault, path = self.store.fault(rules)
        if fault != "missing":
            remedy = f"Run `yatzy tables build {rules.id}`." if is_large(rules) else "Building it again."
            self.notify(f"{path} is {fault} and is not used. {remedy}")

"""A worker's custom rule sets. Each is solved when it is first needed, and kept while there is room."""

from collections import OrderedDict
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from gevent.event import Event

from yatzy.api.gate import Gate, beside_the_loop
from yatzy.errors import Code, Refusal
from yatzy.loading.custom import MAX_WORK, admit, size_in_memory, solve_custom
from yatzy.loading.settings import Settings
from yatzy.monitoring.metrics import Metrics
from yatzy.play.engine import Engine
from yatzy.rules import custom
from yatzy.rules.documents import Document
from yatzy.rules.ruleset import RuleSet
from yatzy.solver.build import work_to_solve
from yatzy.solver.compiled import CompiledRules

SOLVES_AT_ONCE = 4
READINGS_AT_ONCE = 64

T = TypeVar("T")


class CustomEngines:
    def __init__(self, settings: Settings, files: Mapping[str, RuleSet], metrics: Metrics) -> None:
        self._is_on, self._room = settings.custom_rulesets, settings.custom_cache_mb * 10**6
        self._files, self._metrics = files, metrics
        self._kept = OrderedDict[str, Engine]()  # the last is the one that was used last
        self._under_way: dict[str, Event] = {}
        # Reading has its own line, so that a refusal never waits for a solve.
        self._readings = Gate("ruleset", READINGS_AT_ONCE, metrics.shed)
        self._solves = Gate("ruleset", SOLVES_AT_ONCE, metrics.shed)

    def __contains__(self, name: str) -> bool:
        """Whether its engine is ready."""
        return name in self._kept

    def define(self, document: Document) -> tuple[Engine, list[str]]:
        """The engine for a document, and the notices about it."""
        self._require_on()
        rules, notices = self._read(partial(custom.from_document, document, self._files))
        return self._engine(rules.id, lambda: rules), notices

    def named(self, name: str) -> Engine:
        if name not in self._kept:
            self._require_on()
            custom.unseal(name)  # so that a damaged id takes no place in line
        return self._engine(name, partial(custom.from_id, name, self._files))

    def _require_on(self) -> None:
        if not self._is_on:
            detail = "This server takes no custom rule sets, as YATZY_CUSTOM_RULESETS is false."
            raise Refusal(Code.FEATURE_OFF, f"{detail} {custom.AS_A_FILE}")

    def _engine(self, name: str, read: Callable[[], RuleSet]) -> Engine:
        """The first to ask solves it. If that request fails or is given up, the next takes over."""
        while name in self._under_way:
            self._under_way[name].wait()
        if name in self._kept:
            self._kept.move_to_end(name)
            return self._kept[name]
        self._under_way[name] = Event()
        try:
            return self._solve(self._read(lambda: admit(read())))
        finally:
            self._under_way.pop(name).set()

    def _read(self, job: Callable[[], T]) -> T:
        with self._readings.admit(1) as step, step():
            return beside_the_loop(job)

    def _solve(self, compiled: CompiledRules) -> Engine:
        twins = (each.computer.table for each in self._kept.values() if each.revision == compiled.revision)
        table = next(twins, None)
        with self._solves.admit(0 if table else work_to_solve(compiled) / MAX_WORK) as step, step():
            self._make_room(compiled)  # first, so that the solve can reuse it
            engine = beside_the_loop(partial(solve_custom, compiled, table))
        self._make_room(compiled)  # which the other line may have taken meanwhile
        self._kept[engine.ruleset] = engine
        self._metrics.custom_solves.add(amount=not table)
        return engine

    def _make_room(self, new: CompiledRules) -> None:
        while size_in_memory(new, *(each.computer.compiled for each in self._kept.values())) > self._room:
            self._kept.popitem(last=False)

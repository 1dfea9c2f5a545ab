"""What every request handler works with."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from yatzy.api.custom import CustomEngines
from yatzy.api.gate import Gate
from yatzy.errors import Code, Path, Refusal, unknown
from yatzy.loading.settings import Settings
from yatzy.monitoring.metrics import Metrics
from yatzy.play.daily.dealer import Dealer
from yatzy.play.engine import Engine
from yatzy.play.strategies import SKILL
from yatzy.rules.custom import is_custom
from yatzy.rules.files import DEFAULT_RULESET
from yatzy.rules.goal import MAX_OPPONENTS

SIMULATIONS_AT_ONCE = 4
BATCHES_AT_ONCE = 17
SOLVING_BATCHES_AT_ONCE = 4
ENDGAMES_AT_ONCE = 64


class Service:
    def __init__(
        self, settings: Settings, engines: Mapping[str, Engine], dealer: Dealer, routes: Collection[str]
    ) -> None:
        self.settings, self.engines, self.dealer = settings, engines, dealer
        self.metrics = Metrics(routes, engines, dealer.key_id)
        self.simulations = Gate("simulation", SIMULATIONS_AT_ONCE, self.metrics.shed)
        self.batches = Gate("batch", BATCHES_AT_ONCE, self.metrics.shed)
        self.solving_batches = Gate("batch", SOLVING_BATCHES_AT_ONCE, self.metrics.shed)
        self.endgames = Gate("endgame", ENDGAMES_AT_ONCE, self.metrics.shed)
        self.custom = CustomEngines(
            settings, {name: each.rules for name, each in engines.items()}, self.metrics
        )
        for engine in engines.values():  # worked out once, and not by each worker while requests wait
            _ = engine.computer.endgame_turns

    def named(self, ruleset: str) -> Engine:
        """This waits for a custom rule set that the worker has yet to solve."""
        if ruleset in self.engines:
            return self.engines[ruleset]
        if ruleset in self.custom or is_custom(ruleset):
            return self.custom.named(ruleset)
        raise Refusal(Code.UNKNOWN_RULESET, unknown("rule set", ruleset, self.engines), "ruleset")

    def is_ready(self, fields: dict[str, Any]) -> bool:
        """Whether `find_engine` has no need to wait."""
        _, ruleset = _ruleset_of(fields)
        return ruleset in self.engines or ruleset in self.custom

    def find_engine(self, fields: dict[str, Any]) -> Engine:
        path, ruleset = _ruleset_of(fields)
        try:
            return self.named(ruleset)
        except Refusal as refusal:
            raise refusal.under(*path) if refusal.path else refusal from None

    def engine(self, fields: dict[str, Any], strategy: str = "none") -> Engine:
        """Find the engine, and count its use. `strategy` is the one that plays if the request names none."""
        engine = self.find_engine(fields)
        self.metrics.count_use(engine.rules, strategy_of(fields, strategy))
        return engine


def strategy_of(fields: dict[str, Any], default: str) -> str:
    """As metrics name it."""
    return SKILL if "skill" in fields else fields.get("strategy", default)


def _ruleset_of(fields: dict[str, Any]) -> tuple[Path, str]:
    """The one that a request names, or else its first card that names one, or the default. And where."""
    if "ruleset" in fields:
        return (), fields["ruleset"]
    for path, card in _cards(fields):
        if type(card) is dict and type(card.get("ruleset")) is str:
            return path, card["ruleset"]
    return (), DEFAULT_RULESET


def _cards(fields: dict[str, Any]) -> Iterator[tuple[Path, object]]:
    yield from _own_cards(fields)
    for key in "positions", "players":
        for index, entry in enumerate(fields.get(key, ())):
            if type(entry) is dict:
                yield from _own_cards(entry, key, index)


def _own_cards(fields: dict[str, Any], *path: str | int) -> Iterator[tuple[Path, object]]:
    yield (*path, "scorecard"), fields.get("scorecard")
    if type(opponents := fields.get("opponents")) is list:
        yield from (
            ((*path, "opponents", index), card) for index, card in enumerate(opponents[:MAX_OPPONENTS])
        )

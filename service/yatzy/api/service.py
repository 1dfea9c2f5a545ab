"""What every request handler works with."""

from collections.abc import Iterator
from contextlib import contextmanager

import gevent
from gevent.lock import Semaphore

from yatzy.api import metrics
from yatzy.errors import Refusal
from yatzy.play.daily import Dealer
from yatzy.play.engine import Engine, Engines
from yatzy.settings import Settings


def let_others_run() -> None:
    """Go once round the event loop. `gevent.sleep(0)` comes back up to 50 times before sockets are polled."""
    hub = gevent.get_hub()
    with hub.loop.timer(0) as timer:
        hub.wait(timer)


class Gate:
    """Lets one heavy job run in a worker while a few `wait`, and sheds the rest."""

    def __init__(self, work: str, wait: int) -> None:
        self._work, self._places, self._running = work, 1 + wait, Semaphore()

    @contextmanager
    def turn(self) -> Iterator[None]:
        if not self._places:
            metrics.SHED.labels(self._work).inc()
            raise Refusal("busy", f"This worker is busy with another {self._work}. Try again shortly.")
        self._places -= 1
        try:
            with self._running:
                yield
        finally:
            self._places += 1


class Service:
    def __init__(self, settings: Settings, engines: Engines, dealer: Dealer) -> None:
        self.settings, self.engines, self.dealer = settings, engines, dealer
        self.simulations = Gate("simulation", wait=0)
        self.batches = Gate("batch", wait=16)

    def engine(self, ruleset: str, strategy: str = "none") -> Engine:
        """Find a rule set, and count its use."""
        engine = self.engines.find(ruleset)
        metrics.count_use(ruleset, strategy)
        return engine

"""The event loop's time: all that guests cause is done here, in small steps.

While a turn of the loop is enough for all steps, they run as they came. What is left over waits
in a fair queue, and the loop gets on with sockets, timers and commits in between.
"""

import asyncio
import logging
from collections.abc import Callable
from contextvars import Context
from time import perf_counter

from ketting_server.fairness.queue import FairQueue
from ketting_server.fairness.share import Share
from ketting_server.fairness.thread import settle

log = logging.getLogger(__name__)

Step = Callable[[], None]

_TURN_SECONDS = 0.004
_COSTLY_SECONDS = 0.001
_BURST_SECONDS = 0.005  # that an address can book ahead
_LONGEST_SECONDS = 0.05  # any more was a stall of the machine, and nobody's fault


class Scheduler:
    def __init__(self, load_percent: int) -> None:
        self._loop = asyncio.get_running_loop()
        self._context = Context()  # or a step would inherit the share of whoever came first
        self._stretch = 100 / load_percent if load_percent else 0.0
        self._fresh: list[tuple[Share, Step]] = []
        self._backlog: FairQueue[Step] = FairQueue()
        self._booked_until: dict[str, float] = {}
        self._serving = ""  # the address of the step under way
        self._booked_by_step = 0.0
        self._armed = False

    def soon(self, share: Share, step: Step) -> None:
        self._fresh.append((share, step))
        if not self._armed:
            self._arm()

    def in_turn(self, share: Share, step: Step) -> asyncio.Future[None]:
        """As `soon`, for a handler that has waited for something else and has costly work left."""
        done: asyncio.Future[None] = self._loop.create_future()

        def take() -> None:
            try:
                step()
            except Exception as error:  # noqa: BLE001 (whoever waits gets it)
                settle(done, None, error)
            settle(done, None, None)

        self.soon(share, take)
        return done

    def book(self, address: str, seconds: float) -> None:
        """Note costly work, done or still to come. Past its share, an address's steps wait.

        A fair order alone is not enough for that: the next costly step would begin at once, and
        everybody's commit would wait for it. Within a step, it is booked to that step's share.
        """
        self._booked_by_step += seconds
        self._book(self._serving or address, seconds)

    def _book(self, address: str, seconds: float) -> None:
        if not (self._stretch and address):
            return
        now, known = perf_counter(), address in self._booked_until
        booked = min(seconds, _LONGEST_SECONDS) * self._stretch
        until = max(self._booked_until.get(address, now), now) + booked
        self._booked_until[address] = until
        if until - now > _BURST_SECONDS and address not in self._backlog.suspended:
            self._backlog.suspend(address)
        if not known:
            self._loop.call_later(until - now, self._release, address)

    def _release(self, address: str) -> None:
        if (left := self._booked_until[address] - perf_counter()) > 0.001:
            self._loop.call_later(left, self._release, address)
            return
        del self._booked_until[address]
        if address in self._backlog.suspended:
            self._backlog.resume(address)
            self._arm()

    def _arm(self) -> None:
        if not self._armed:
            self._armed = True
            self._loop.call_soon(self._run, context=self._context)

    def _run(self) -> None:
        self._armed = False
        fresh, self._fresh = iter(self._fresh), []
        backlog, now = self._backlog, perf_counter()
        deadline = now + _TURN_SECONDS
        if not (backlog or backlog.suspended):
            for share, step in fresh:
                started, now = now, self._take(share, step)
                if now - started > _COSTLY_SECONDS:
                    self._book(share[0], now - started)
                if now > deadline or backlog.suspended:
                    break
        for share, step in fresh:
            backlog.push(share, step)
        while backlog and (started := perf_counter()) < deadline:
            share, step = backlog.pop()
            seconds = self._take(share, step) - started
            # With what it has booked, or a neighbour would wait for a whole round of such steps.
            backlog.charge(seconds + self._booked_by_step)
            self._book(share[0], seconds)  # the loop is short of time, so all steps count
        if backlog:
            self._arm()

    def _take(self, share: Share, step: Step) -> float:
        """Run a step, and return the time at its end."""
        self._serving, self._booked_by_step = share[0], 0.0
        try:
            step()
        except Exception:  # which must not cost the others their turn
            log.exception("a connection's input could not be handled")
        self._serving = ""
        return perf_counter()

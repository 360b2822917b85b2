"""Sending pushes. Each service has threads of its own, so a dead one holds up only its own."""

import asyncio
import logging
from collections import Counter
from time import monotonic

from ketting_server.config import Config
from ketting_server.fairness.thread import FairThread
from ketting_server.live.uptime import Uptime
from ketting_server.push import queries, transactions
from ketting_server.push.live.posting import Outcome, Push, post
from ketting_server.push.rules.browsers import Browser, service_of
from ketting_server.push.rules.news import News, message
from ketting_server.rate_limit import RateLimit
from ketting_server.store.store import Store
from ketting_server.tasks import spawn

log = logging.getLogger(__name__)

_THREADS, _MOST_WAITING = 4, 10_000  # for each service
_ATTEMPTS = 3
# A service wants a way to reach the sender, and Apple's refuses a push without one.
_NO_CONTACT = "https://example.org"


class Sender:
    def __init__(self, config: Config, store: Store, uptime: Uptime) -> None:
        self._store, self._uptime = store, uptime
        self._own_services = config.push_services
        public_url = config.public_url or ""
        self._contact = public_url if public_url.startswith("https://") else _NO_CONTACT
        self._pushes = RateLimit(config.limits.pushes_per_hour, 3600)
        self._warnings = RateLimit(1, 600)
        self._idle: dict[str, asyncio.Queue[FairThread]] = {}
        self._waiting: Counter[str] = Counter()

    def send(self, news: News, browser: Browser) -> None:
        # The operator may have dropped a service since the browser subscribed.
        service = service_of(browser.endpoint, self._own_services)
        if not (service and self._pushes.admits(news.name, monotonic())):
            return
        if self._waiting[service] >= _MOST_WAITING:
            self._warn(service, "too many are waiting")
            return
        self._waiting[service] += 1
        sending = spawn(self._deliver(service, news, browser))
        sending.add_done_callback(lambda _: self._waiting.subtract([service]))

    async def _deliver(self, service: str, news: News, browser: Browser) -> None:
        idle = self._threads_of(service)
        for _ in range(_ATTEMPTS):
            thread = await idle.get()
            try:
                outcome = await self._attempt(thread, service, news, browser)
            finally:
                idle.put_nowait(thread)
            if outcome and outcome.is_gone:
                await self._store.journal.write(transactions.unsubscribe, browser.endpoint)
            if outcome and outcome.fault:
                self._warn(service, outcome.fault)
            if outcome is None or outcome.retry_seconds is None:
                return
            await asyncio.sleep(outcome.retry_seconds)

    async def _attempt(
        self, thread: FairThread, service: str, news: News, browser: Browser
    ) -> Outcome | None:
        """Send it, unless it has gone stale or the browser has changed hands while it waited."""
        wait = news.wait
        key, browsers = await self._store.reader.read(
            lambda db: (queries.private_key(db), queries.browsers_for(db, news))
        )
        if not key or browser not in browsers or (left_ms := wait.due - self._uptime.now_ms) <= 0:
            return None
        told = message(news, browser.language, self._uptime.as_date(wait.due))
        push = Push(browser, wait.room, told, left_ms)
        return await thread.run(post, push, key, self._contact, service in self._own_services)

    def _threads_of(self, service: str) -> asyncio.Queue[FairThread]:
        if service not in self._idle:
            self._idle[service] = asyncio.Queue()
            for _ in range(_THREADS):
                self._idle[service].put_nowait(FairThread("push"))
        return self._idle[service]

    def _warn(self, service: str, fault: str) -> None:
        if self._warnings.admits(service, monotonic()):
            log.warning("a push to %s failed: %s", service, fault)

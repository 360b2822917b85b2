"""Giving out the server's key, and subscribing and unsubscribing a browser."""

from time import monotonic

from ketting import protocol as wire
from ketting.protocol.push import GetPushKey, PushKey, SubscribePush, UnsubscribePush
from ketting_server.config import Config
from ketting_server.fairness.thread import FairThread
from ketting_server.push import queries, transactions
from ketting_server.push.rules import browsers
from ketting_server.rate_limit import RateLimit
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.store.store import Store


class PushHandlers:
    def __init__(self, config: Config, store: Store, compute: FairThread) -> None:
        self._config, self._store, self._compute = config, store, compute
        self._changes = RateLimit(config.limits.chat_per_minute, 60)
        self.routes: Routes = {
            GetPushKey: Route(self._get_key, Order.READ),
            SubscribePush: Route(self._subscribe),
            UnsubscribePush: Route(self._unsubscribe),
        }

    async def _get_key(self, call: Call, request: GetPushKey) -> PushKey:
        if key := await self._store.reader.read(queries.public_key):
            return PushKey(key)
        private, public = await self._compute.run(_new_key)
        return PushKey(await self._store.journal.write(queries.keep_key, private, public))

    async def _subscribe(self, call: Call, request: SubscribePush) -> wire.Ok:
        name, most = call.player.name, self._config.limits.push_browsers_per_player
        browser = browsers.Browser(request.endpoint, request.p256dh, request.auth, request.language)
        browsers.check(browser, self._config.push_services)
        self._changes.take(name, monotonic(), "subscriptions")
        await self._store.journal.write(transactions.subscribe, browser, name, request.token, most)
        return wire.Ok()

    async def _unsubscribe(self, call: Call, request: UnsubscribePush) -> wire.Ok:
        if browsers.origin_of(request.endpoint):
            await self._store.journal.write(transactions.unsubscribe, request.endpoint)
        return wire.Ok()


def _new_key() -> tuple[str, str]:
    from ketting_server.push.rules.sealing import new_key

    return new_key()

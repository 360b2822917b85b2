"""The operator shuts a player's address out of claiming names."""

import logging

from ketting.protocol.moderation import ListShutAddresses, ShutAddress, ShutAddresses
from ketting.text import quoted
from ketting_server.accounts.live.addresses import Addresses
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.store.store import Store

log = logging.getLogger(__name__)


class AddressHandlers:
    def __init__(self, store: Store, addresses: Addresses) -> None:
        self._store = store
        self._addresses = addresses
        self.routes: Routes = {
            ShutAddress: Route(self._shut),
            ListShutAddresses: Route(self._list, Order.READ),
        }

    async def _shut(self, call: Call, wish: ShutAddress) -> ShutAddresses:
        name = await self._store.journal.write(self._addresses.shut, wish.name, wish.duration_ms)
        done = "shut" if wish.duration_ms else "opened"
        log.info("the operator %s the address of %s", done, quoted(name))
        return await self._list(call, wish)

    async def _list(self, call: Call, _: object) -> ShutAddresses:
        return ShutAddresses(await self._store.slow_reader.read(self._addresses.listed))

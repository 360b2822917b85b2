"""An unreliable way to a real server."""

import asyncio
from contextlib import asynccontextmanager, suppress

import msgpack
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed


class Relay:
    def __init__(self, target):
        self.target = target
        self.paths = []
        self.requests = []
        #: By type, what to send in place of the server's next such message. None hangs up.
        self.swaps = {}

    @asynccontextmanager
    async def serving(self):
        async with serve(self._carry, "127.0.0.1", 0) as server:
            self._server = server
            self.url = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
            yield self

    def sent(self, type_):
        return [request for request in self.requests if request["type"] == type_]

    async def hang_up(self):
        for client in self._server.connections:
            await client.close()

    def cut(self):
        """As a cable is, without waiting for the client."""
        for client in self._server.connections:
            client.transport.abort()

    async def _carry(self, client):
        self.paths.append(client.request.path)
        async with connect(self.target, proxy=None) as server:
            await asyncio.gather(self._up(client, server), self._down(server, client))

    async def _up(self, client, server):
        with suppress(ConnectionClosed):
            async for frame in client:
                self.requests.append(msgpack.unpackb(frame))
                await server.send(frame)
        await server.close()

    async def _down(self, server, client):
        with suppress(ConnectionClosed):
            async for frame in server:
                message = msgpack.unpackb(frame)
                if (swap := self.swaps.pop(message["type"], lambda same: [same])) is None:
                    break
                for each in swap(message):
                    await client.send(msgpack.packb(each))
        await client.close()


async def next_of(connection, type_):
    """The stream's next message of this type."""
    async with asyncio.timeout(30):
        while not isinstance(message := await anext(connection), type_):
            pass
    return message

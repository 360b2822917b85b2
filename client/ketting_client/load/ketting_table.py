"""A table on a Ketting server."""

import secrets
from collections.abc import Sequence
from contextlib import closing

import msgspec

from ketting import protocol as wire
from ketting.games import CHAIN
from ketting.protocol import Code
from ketting.protocol.codec import decode_message, to_msgpack
from ketting.protocol.message import PROTOCOL
from ketting_client.address import Address
from ketting_client.connection import password_wanted
from ketting_client.load.load_socket import LoadError, LoadSocket
from ketting_client.load.load_table import LoadTable, MoveScript

# Long enough for the first match to wait until the last is seated.
SETTINGS = {"move_ms": 600_000}

_LIFT_LIMITS = "; load a server that runs with --no-rate-limits"


class _Heard(msgspec.Struct, gc=False):
    """The little that the load needs of a message."""

    type: str
    id: int | None = None
    room: str = ""
    turn: int | None = None
    code: str = ""
    message: str = ""


_decode = msgspec.msgpack.Decoder(_Heard).decode


class KettingTable(LoadTable):
    def __init__(
        self, script: MoveScript, addresses: Sequence[Address], password: str | None = None
    ):
        super().__init__(script)
        self.room = ""
        self._addresses = addresses
        self._password = password

    async def seat(self) -> None:
        for address in self._addresses[len(self.lines) :]:
            self.lines.append(await arrive(address, self._password))
        self.room = await self.open_room()
        await ask(self.lines[1], wire.Join(self.room))

    async def open_room(self) -> str:
        """Open a room with the first player seated."""
        return await ask(self.lines[0], wire.Create(CHAIN.name, SETTINGS, private=True))

    def write_move(self, turn: int, x: int, y: int) -> bytes:
        return to_msgpack(wire.Move(self.room, turn, x, y))

    def read(self, message: bytes) -> int | None:
        heard = _checked(message)
        return heard.turn if heard.room == self.room else None

    def close(self) -> None:
        if self.lines and self.room:
            # So that no room is left behind. A game that is over refuses it, which is fine.
            self.lines[0].send(to_msgpack(wire.Resign(self.room)))
        super().close()


async def check_server(address: Address, password: str | None) -> None:
    """Refuse a server that is set up for people, before the load leaves names and games on it."""
    line = await LoadSocket.open(address.websocket)
    with closing(line):
        line.send(to_msgpack(wire.Visit(PROTOCOL, password)))
        _checked(frame := await line.receive())
    if isinstance(welcome := decode_message(frame), wire.Welcome):
        if welcome.needs_password:
            raise password_wanted(password)
        if welcome.limits.get("new_names_per_hour"):
            raise LoadError(f"{address.page} has the limits of a server in use{_LIFT_LIMITS}")


async def arrive(address: Address, password: str | None = None) -> LoadSocket:
    """Connect under a new name."""
    line = await LoadSocket.open(address.websocket)
    name = f"load-{secrets.token_hex(6)}"
    try:
        await ask(line, wire.Hello(PROTOCOL, name, bot=True, password=password))
    except BaseException:
        line.close()
        raise
    return line


async def ask(line: LoadSocket, request: wire.Request) -> str:
    """Wait for a request's reply, and return the room that it is about."""
    request.id = 1
    line.send(to_msgpack(request))
    while (heard := _checked(await line.receive())).id is None:
        pass
    return heard.room


def _checked(message: bytes) -> _Heard:
    heard = _decode(message)
    if heard.type == "error":
        advice = _LIFT_LIMITS if heard.code == Code.RATE_LIMITED else ""
        raise LoadError(f"the server refused the load: {heard.message}{advice}")
    return heard

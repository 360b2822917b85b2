"""The load generator's table, in each rival's own protocol."""

import asyncio
import json
import secrets
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import msgspec

from ketting_client.load.load_socket import LoadError, LoadSocket
from ketting_client.load.load_table import LoadTable, MoveScript


class _Turn(msgspec.Struct, gc=False):
    turn: int


_turn_in = msgspec.msgpack.Decoder(_Turn).decode


class RivalTable(LoadTable):
    def __init__(self, script: MoveScript, port: int) -> None:
        super().__init__(script)
        self.location = f"127.0.0.1:{port}"

    async def post(self, path: str, body: dict[str, Any]) -> Any:
        headers = {"Content-Type": "application/json"}
        request = Request(f"http://{self.location}{path}", json.dumps(body).encode(), headers)
        with await asyncio.to_thread(build_opener(ProxyHandler({})).open, request) as response:
            return json.load(response)


class RelayTable(RivalTable):
    async def seat(self) -> None:
        url = f"ws://{self.location}/{secrets.token_hex(6)}"
        self.lines = [await LoadSocket.open(url), await LoadSocket.open(url)]

    def write_move(self, turn: int, x: int, y: int) -> bytes:
        return msgspec.msgpack.encode({"type": "move", "turn": turn, "x": x, "y": y})

    def read(self, message: bytes) -> int:
        return _turn_in(message).turn


class ColyseusTable(RivalTable):
    # A code, and for a room's messages their type as a short string.
    JOINED, MOVE, MOVED = b"\x0a", b"\x0d\xa4move", b"\x0d\xa5moved"

    async def seat(self) -> None:
        path = "/matchmake/create/chain"
        for _ in range(2):
            seat = await self.post(path, {})
            room = f"{seat['room']['processId']}/{seat['room']['roomId']}"
            line = await LoadSocket.open(
                f"ws://{self.location}/{room}?sessionId={seat['sessionId']}"
            )
            await line.receive()
            line.send(self.JOINED)
            self.lines.append(line)
            path = f"/matchmake/joinById/{seat['room']['roomId']}"

    def write_move(self, turn: int, x: int, y: int) -> bytes:
        return self.MOVE + msgspec.msgpack.encode({"turn": turn, "x": x, "y": y})

    def read(self, message: bytes) -> int:
        if not message.startswith(self.MOVED):
            raise LoadError(f"Colyseus said {message!r}")
        return _turn_in(message[len(self.MOVED) :]).turn


class BoardgameTable(RivalTable):
    # Socket.IO's codes, in the game's namespace.
    CONNECT, EVENT, PING, PONG = "40/chain,", "42/chain,", b"2", "3"

    async def seat(self) -> None:
        self._match = (await self.post("/games/chain/create", {"numPlayers": 2}))["matchID"]
        self._credentials = []
        for player in "01":
            joining = {"playerID": player, "playerName": player}
            joined = await self.post(f"/games/chain/{self._match}/join", joining)
            self._credentials.append(joined["playerCredentials"])
            line = await LoadSocket.open(
                f"ws://{self.location}/socket.io/?EIO=4&transport=websocket"
            )
            await line.receive()
            line.send(self.CONNECT)
            await line.receive()
            line.send(self._event("sync", self._match, player, self._credentials[-1], 2))
            await line.receive()
            self.lines.append(line)

    def write_move(self, turn: int, x: int, y: int) -> str:
        player = (turn - 1) % 2
        move = {"type": "place", "args": [x, y], "playerID": str(player)}
        action = {"type": "MAKE_MOVE", "payload": move | {"credentials": self._credentials[player]}}
        return self._event("update", action, turn - 1, self._match, str(player))

    def read(self, message: bytes) -> int | None:
        if message == self.PING:
            for line in self.lines:
                line.send(self.PONG)
            return None
        kind, *args = msgspec.json.decode(message[len(self.EVENT) :])
        return args[1]["G"]["turn"] - 1 if kind == "update" else None

    def _event(self, *parts: object) -> str:
        return self.EVENT + msgspec.json.encode(parts).decode()

"""The seats that bots on this machine took under one name, so that a restart finds them again.

Each is a file in the config folder, which the process that plays the seat keeps locked. A note
without a lock is a game that was broken off.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from ketting.protocol.names import name_key
from ketting_client.address import Address
from ketting_client.atomic import locked
from ketting_client.credentials import file_name, home


class SeatNotes:
    def __init__(self, server: Address, name: str) -> None:
        self._server = server
        self._folder = home() / "seats" / file_name(server, name_key(name))
        self._held: dict[str, BinaryIO] = {}

    def broken_off(self, rooms: Iterable[str]) -> set[str]:
        """Hold and return those of the name's unfinished `rooms` that a stopped bot has left."""
        unfinished = {self._path(room): room for room in rooms}
        found = set()
        for path in self._folder.glob("*"):
            if room := unfinished.get(path):
                found |= {room} if self.hold(room) else set()
            elif ended := locked(path):
                ended.close()
                path.unlink(missing_ok=True)
        return found

    def hold(self, room: str) -> bool:
        """Note the seat as this process's. False if another process plays it."""
        if room not in self._held:
            # With --token, a bot plays also where it can't write.
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                if not (file := locked(self._path(room))):
                    return False
                self._held[room] = file
        return True

    def forget(self, room: str) -> None:
        if file := self._held.pop(room, None):
            file.close()
            self._path(room).unlink(missing_ok=True)

    def close(self) -> None:
        """Let go of the seats, and keep their notes."""
        while self._held:
            self._held.popitem()[1].close()

    def _path(self, room: str) -> Path:
        return self._folder / file_name(self._server, room)

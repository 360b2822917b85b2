"""A whole client with nothing but websockets and msgpack, to port to another language.

    python examples/bare.py ws://127.0.0.1:8765/ws NAME [ROOM]

It plays one game at random, in ROOM or against whoever queues, and goes on after a restart of
the server. Its token is kept in NAME.token, in the current folder.
"""

import random
import secrets
import sys
import time
from pathlib import Path

import msgpack
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect


def choose(state, seat):
    rows = enumerate(state["owners"], 1)
    mine = ("0", str(seat))
    return random.choice([(x, y) for y, row in rows for x, c in enumerate(row, 1) if c in mine])


class Bot:
    def __init__(self, name, room=None):
        self.name, self.room, self.seat = name, room, 0
        # The token is stored before it is sent, so that a crash can't lock the name.
        path = Path(f"{name}.token")
        if not path.exists():
            path.touch(mode=0o600)
            path.write_text(secrets.token_hex(16))
        self.token = path.read_text()

    def play(self, socket):
        """Return the places once the game is over, or None if it takes another connection."""

        def send(kind, **fields):
            socket.send(msgpack.packb({"type": kind, **fields}))

        send("hello", protocol=1, name=self.name, token=self.token, bot=True)
        for frame in socket:
            message = msgpack.unpackb(frame)
            match message:
                case {"type": "welcome", "name": name, "rooms": rooms}:
                    self.name, self.room = name, self.room or next(iter(rooms), None)
                    send("join", room=self.room) if self.room else send("queue", game="chain")
                case {"type": "error", "code": "unavailable" | "rate_limited"}:
                    return None
                case {"type": "error", "code": code} if code not in ("stale_turn", "not_playing"):
                    sys.exit(message["message"])
                case {"type": "ended", "places": places} | {"result": {"places": places}}:
                    return places
                case {"room": room, "players": players}:
                    names = [player["name"] for player in players]
                    self.room, self.seat = room, names.index(self.name) + 1
            # A move for a turn that has passed is refused, so a second one does no harm.
            state = message.get("state")
            if state and state["next"] == self.seat:
                x, y = choose(state, self.seat)
                send("move", room=self.room, turn=state["turn"], x=x, y=y)
        return None


def main(url, name, room=None):
    bot, places = Bot(name, room), None
    while places is None:
        try:
            with connect(url, proxy=None) as socket:
                places = bot.play(socket)
        except (OSError, WebSocketException) as error:
            print(f"connecting again: {error}", file=sys.stderr)
        if places is None:
            time.sleep(random.uniform(0.2, 1))
    print(f"{bot.name} ended in place {places[bot.seat - 1] if places else '-'}")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (3, 4) else sys.exit(__doc__)

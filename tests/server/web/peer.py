"""A player at the other end of a game."""

import hashlib

from tests.support.wire import Client

ADMIN_TOKEN = "the-operators-own-token"


def token_of(name):
    """The same for a peer and a browser, so that either can act for the other."""
    return hashlib.sha256(str(name).encode()).hexdigest()


class Peer(Client):
    async def create(self, game="chain", *, private=True, play=True, **settings):
        created = await self.ok("create", game=game, settings=settings, private=private, play=play)
        return created["room"]

    async def look(self, room):
        return await self.ok("watch", room=room)

    async def move(self, room, x, y):
        """Play (x, y) as soon as it is this player's turn."""
        now = await self.look(room)
        state = now.get("state") or {}
        while state.get("next") != now["seat"]:
            state = (await self.receive()).get("state") or {}
        await self.ok("move", room=room, turn=state["turn"], x=x, y=y)

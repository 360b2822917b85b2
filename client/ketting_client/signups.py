"""A place in the queue or in a tournament, for people and bots alike."""

from contextlib import suppress

from ketting import protocol as wire
from ketting.protocol import Refused, Snapshot, Standings
from ketting_client.connection import Connection
from ketting_client.waiting import until_first

SHUT_OUT = "you are no longer in this group"

_OUT = (None, "withdrawn", "removed")
_NEWS = {
    "paused": "you missed a game, and your others were put off; you are back in",
    "absent": "you were away too long, and forfeited what could not wait; you are back in",
    "removed": "you have been removed from the tournament",
}


def status_in(standings: Standings | None, name: str) -> str | None:
    rows = standings.rows if standings else []
    return next((row.status for row in rows if row.name == name), None)


def news_for(name: str, before: Standings | None, now: Standings) -> str | None:
    """Word a change in an entrant's status. Whoever is sent standings follows, so is back."""
    status = status_in(now, name)
    is_news = status != status_in(before, name) and (now.status != "over" or status == "removed")
    return _NEWS.get(status or "") if is_news else None


class QueueSignup:
    """One place in the queue. It ends with a match, or with the connection that asked for it."""

    def __init__(self, connection: Connection, request: wire.Queue) -> None:
        self._connection, self._request = connection, request
        self._welcome = connection.welcome
        self._earlier_rooms = {*connection.welcome.rooms, *connection.rooms}

    @property
    def is_lost(self) -> bool:
        """Whether the place is gone, as the server forgets it with the connection."""
        return not self._connection.is_connected or self._connection.welcome is not self._welcome

    def is_match(self, room: Snapshot) -> bool:
        """Whether the queue opened this room for this signup. Only a game alone is not rated."""
        game, seats = self._request.game, self._request.seats
        from_queue = (room.rated or seats == 1) and not (room.tournament or room.challenge)
        as_asked = (room.game, len(room.players)) == (game, seats) and room.seat != 0
        return from_queue and as_asked and room.room not in self._earlier_rooms

    async def enter(self) -> None:
        """Ask for the place. Unlike other requests, this is not repeated after a reconnect.

        The first one may have led to a match that we haven't seen, and we would then get two.
        """

        async def ask() -> None:
            await self._connection.request(self._request)

        await until_first(self._connection.changes.until(lambda: self.is_lost), ask())

    async def wait_for_match(self) -> bool:
        """Wait for the match. False if the place was lost first; the connection is then back."""
        connection = self._connection
        await connection.changes.until(
            lambda: self._is_matched() or connection.welcome is not self._welcome
        )
        if not self._is_matched():
            # The match may have been made just before the connection was lost.
            for room in set(connection.welcome.rooms) - self._earlier_rooms:
                with suppress(Refused):
                    await connection.request(wire.Join(room))
        return self._is_matched()

    def _is_matched(self) -> bool:
        rooms = self._connection.rooms
        return any(self.is_match(rooms[room]) for room in rooms.keys() - self._earlier_rooms)


class TournamentSignup:
    """One name's part in a tournament, which the connection follows from `follow` or `enter` on."""

    def __init__(self, connection: Connection, code: str) -> None:
        self._connection = connection
        #: As it was typed, until the server has answered with its own spelling.
        self.code = code

    @property
    def standings(self) -> Standings:
        return self._connection.standings[self.code]

    @property
    def is_shut_out(self) -> bool:
        return self.standings.group in self._connection.shut_out_of

    @property
    def is_entrant(self) -> bool:
        status = status_in(self.standings, self._connection.welcome.name)
        return status not in _OUT and not self.is_shut_out

    @property
    def is_finished(self) -> bool:
        """Whether no more games will come: it is over, or this entrant is out of it."""
        return self.standings.status == "over" or not self.is_entrant

    async def follow(self) -> Standings:
        return await self._ask(wire.Follow(self.code))

    async def enter(self) -> Standings:
        return await self._ask(wire.Enter(self.code))

    async def join_missed_games(self) -> None:
        """Join each game that opened while this entrant was away, until cancelled."""
        connection = self._connection
        tried: set[str] = set()

        def missed() -> set[str]:
            name, followed = connection.welcome.name, connection.standings.get(self.code)
            fixtures = followed.playing if followed else []
            own = {each.room for each in fixtures if each.room and name in each.names}
            return own - tried - connection.rooms.keys()

        while True:
            await connection.changes.until(missed)
            tried.add(room := missed().pop())
            with suppress(Refused):  # it has started without this entrant
                await connection.request(wire.Join(room))

    async def _ask(self, request: wire.Follow | wire.Enter) -> Standings:
        standings = await self._connection.request(request, Standings)
        self.code = standings.tournament
        return standings

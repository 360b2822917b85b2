"""The leaderboard, and what a game did to it."""

from ketting import protocol as wire
from ketting.protocol import Code
from ketting_server.archive.archive import no_room
from ketting_server.ratings import queries
from ketting_server.rooms.games import check_game
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.store import ids, players
from ketting_server.store.database import Database
from ketting_server.store.store import Store


class RatingHandlers:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.routes: Routes = {
            wire.Leaderboard: Route(self._leaderboard, Order.READ),
            wire.RatingChanges: Route(self._changes, Order.READ),
        }

    async def _leaderboard(self, call: Call, request: wire.Leaderboard) -> wire.Ratings:
        def leaderboard(db: Database) -> wire.Ratings:
            if request.name is None:
                return queries.leaderboard(db, request.game, request.after)
            return queries.of_player(db, request.game, players.get(db, request.name).name)

        await self._store.journal.stored()
        check_game(request.game, Code.BAD_MESSAGE)
        return await self._store.slow_reader.read(leaderboard)

    async def _changes(self, call: Call, request: wire.RatingChanges) -> wire.Rated:
        await self._store.journal.stored()
        if ids.could_be_id(request.room) and (
            found := await self._store.reader.read(queries.changes, request.room)
        ):
            return found
        raise no_room(request.room)

"""Reviews and playing on, which are the same for a room's game and a league's."""

from collections.abc import Awaitable, Callable, Sequence

from ketting.chain import Cell, Game
from ketting.games import CHAIN
from ketting.protocol import Code, Player, PlayOn, Refused
from ketting.protocol.leagues import LeaguePlayOn
from ketting_server.coaching import queries, rules
from ketting_server.coaching.live.reviews import Reviews
from ketting_server.fairness.share import current_share
from ketting_server.fairness.thread import FairThread
from ketting_server.handlers.rematch import OpenRoom
from ketting_server.handlers.routing import RoomRouter
from ketting_server.rooms.games import check_settings
from ketting_server.rooms.records import Opened
from ketting_server.sessions.call import Call
from ketting_server.store.ids import request_key
from ketting_server.store.store import Store

#: Each turn's position, and what was played there.
Played = list[tuple[Game, Cell]]

_USUAL_LEVEL = "medium"


class Coach:
    def __init__(
        self,
        store: Store,
        router: RoomRouter,
        making: Reviews,
        compute: FairThread,
        open_room: OpenRoom,
    ) -> None:
        self._store = store
        self._router = router
        self._making = making
        self._compute = compute
        self._open = open_room

    async def review(
        self,
        subject: queries.Subject,
        after: int,
        read: Callable[[], Awaitable[tuple[int, Played]]],
    ) -> queries.ReviewPiece:
        """Return what is ready, and begin on the rest. `read` gives the seat count and turns."""
        if not 0 <= after <= rules.MAX_TURNS:
            raise Refused(Code.BAD_MESSAGE, f"`after` is from 0 to {rules.MAX_TURNS}")
        page = await self._store.slow_reader.read(queries.page, subject, after)
        if page.accuracy is None and not (self._making.renew(subject) or page.turns):
            self._router.check_house_exists()
            self._making.check(current_share.get())
            self._making.begin(subject, *await read(), current_share.get())
        return page

    async def open(
        self,
        call: Call,
        request: PlayOn | LeaguePlayOn,
        position: Game | None,
        before: Sequence[Player],
        clock: dict[str, object],
        real_start: dict[str, object],
    ) -> str:
        """Open a room where the caller goes on from a position, against house bots."""
        if position is None:
            raise Refused(Code.BAD_MESSAGE, "nobody was to move in that turn")
        game, level = rules.after_move(position, request.move), request.level or _USUAL_LEVEL
        self._router.check_house(call, game.seats - 1)
        self._router.check_level(level)
        await self._router.check_new_room(call)
        given = rules.settings_from(game, clock)
        settings = await self._compute.run(check_settings, CHAIN.name, given)
        opened = Opened(CHAIN.name, settings, call.player.name, private=True, real_start=real_start)
        players = rules.players_from(before, game, position.next, call.player, level)
        key = request_key("play on", call.player.name, request.key)
        return await self._open(call, key, opened, players)

"""The engine as a coach for a league's games: reviews, and playing on from a position."""

from itertools import islice

from ketting.errors import InvalidInput
from ketting.protocol import Code, Refused, Watch
from ketting.protocol import leagues as wire
from ketting.replay import ChainReplay
from ketting_server.coaching import rules
from ketting_server.coaching.live.coach import Coach, Played
from ketting_server.coaching.queries import Subject
from ketting_server.fairness.thread import FairThread
from ketting_server.handlers.routing import RoomRouter
from ketting_server.leagues.queries.games import REVIEWS
from ketting_server.leagues.transactions import looking
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.store.store import Store

_TURNS_AT_ONCE = 32


class LeagueCoachingHandlers:
    def __init__(
        self,
        store: Store,
        router: RoomRouter,
        coach: Coach,
        compute: FairThread,
    ) -> None:
        self._store = store
        self._router = router
        self._coach = coach
        self._compute = compute
        self.routes: Routes = {
            wire.GetLeagueReview: Route(self._review, Order.READ),
            wire.LeaguePlayOn: Route(self._play_on),
        }

    async def _review(self, call: Call, request: wire.GetLeagueReview) -> wire.LeagueReview:
        async def read() -> tuple[int, Played]:
            replay, played = await self._read(request.league, request.number)
            return len(replay.players), played

        subject = Subject(REVIEWS, (request.league, request.number))
        page = await self._coach.review(subject, request.after, read)
        return wire.LeagueReview(page.turns, page.accuracy)

    async def _play_on(self, call: Call, request: wire.LeaguePlayOn) -> None:
        replay, played = await self._read(request.league, request.number)
        game = next((game for game, _ in played if game.turn == request.turn), None)
        start = {"position": replay.settings.get("position")}
        room = await self._coach.open(call, request, game, replay.players, rules.NO_HURRY, start)
        await self._router.find_and_route(call, Watch(room))

    async def _read(self, code: str, number: int) -> tuple[ChainReplay, Played]:
        replay = await self._store.slow_reader.read(looking.replay_of, code, number)
        rules.check_length(len(replay.steps))
        turns, played = replay.turns(), Played()
        try:
            while some := await self._compute.run(Played, islice(turns, _TURNS_AT_ONCE)):
                played += some
        except InvalidInput as error:  # the server took the worker's word for the game
            raise Refused(Code.NOT_ALLOWED, f"that game's replay is damaged: {error}") from None
        return replay, played

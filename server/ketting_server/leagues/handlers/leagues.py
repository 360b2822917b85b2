"""Organising a league, handing in to it, and looking at it."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from msgspec.structs import replace

from ketting.protocol import Code, Ok, Refused, Reply
from ketting.protocol import leagues as wire
from ketting.reasons import Reason
from ketting_server.access import may_see_work
from ketting_server.fairness.thread import FairThread
from ketting_server.handlers.list_watchers import ListWatchers
from ketting_server.leagues import hooks
from ketting_server.leagues.handlers.storage import LeagueStorage
from ketting_server.leagues.queries import leagues as stored
from ketting_server.leagues.rules import checks
from ketting_server.leagues.rules.records import Moment
from ketting_server.leagues.transactions import hand_in, looking, organising
from ketting_server.limits import Limits
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.rooms.opening import check_title
from ketting_server.rosters.rules import check_co_organisers, check_numbered_roster
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.sessions.uploads import decoded
from ketting_server.store.database import now_ms
from ketting_server.store.ids import request_key
from ketting_server.store.store import Store

_Listing = TypeVar("_Listing", wire.CreateLeague, wire.ChangeLeague)


class LeagueHandlers:
    def __init__(
        self,
        limits: Limits,
        store: Store,
        storage: LeagueStorage,
        broadcast: Broadcast,
        compute: FairThread,
    ) -> None:
        self._limits = limits
        self._read, self._write = store.slow_reader.read, store.journal.write
        self._storage = storage
        self._broadcast = broadcast
        self._changed = partial(broadcast.signal, Topic.LEAGUE)
        self._compute = compute
        self._standings = looking.StandingsCache()
        self.watchers = ListWatchers(broadcast, Topic.LEAGUE)
        readers: dict[type, Callable[..., Reply]] = {
            wire.GetVersions: looking.list_versions,
            wire.GetLeagueResults: looking.to_grade,
            wire.Download: looking.download,
            wire.GetLeagueGames: looking.list_games,
            wire.GetLeagueGame: looking.one_game,
        }
        self.routes: Routes = {
            wire.CreateLeague: Route(self._create),
            wire.ListLeagues: Route(self._list, Order.READ),
            wire.ChangeLeague: Route(self._change),
            wire.StartFinal: Route(self._start_final),
            wire.Submit: Route(self._submit),
            wire.GetLeague: Route(self._get, Order.READ),
        } | {
            kind: Route(partial(self._look_up, read), Order.READ) for kind, read in readers.items()
        }

    async def _create(self, call: Call, request: wire.CreateLeague) -> wire.League:
        checks.check_deadline(request.deadline, now_ms())
        check_co_organisers(request.co_organisers, "league")
        self._storage.take(call, sum(map(len, chain(request.roster, *request.boards))))
        plan = await self._compute.run(checks.make_plan, request)
        name, wish = call.player.name, await self._with_clean_roster(request)
        key = request_key("league", name, request.key, request.group)
        code = await self._write(organising.create, key, name, plan, wish, self._limits)
        if request.group:
            self._broadcast.signal(Topic.GROUP, request.group)
        call.thing = await self._read(hooks.look_up, code, name)
        return await self._show(call, code)

    async def _list(self, call: Call, request: wire.ListLeagues) -> wire.Leagues:
        return await self._read(stored.of_player, call.player.name)

    async def _change(self, call: Call, request: wire.ChangeLeague) -> wire.League:
        checks.check_deadline(request.deadline, now_ms())
        check_co_organisers(request.co_organisers, "league")
        title = request.title and check_title(request.title)
        wish = replace(await self._with_clean_roster(request), title=title)
        await self._write(organising.change, wish)
        self._changed(request.league)
        league = await self._show(call, request.league)
        if league.group and (request.reopen or title is not None):
            self._broadcast.signal(Topic.GROUP, league.group)
        return league

    async def _with_clean_roster(self, request: _Listing) -> _Listing:
        if not (request.roster or request.student_ids):
            return request
        given = (request.roster or [], request.student_ids)
        roster, student_ids = await self._compute.run(check_numbered_roster, *given)
        return replace(request, roster=roster, student_ids=student_ids)

    async def _start_final(self, call: Call, request: wire.StartFinal) -> wire.League:
        await self._write(organising.close, request)
        self._changed(request.league)
        return await self._show(call, request.league)

    async def _submit(self, call: Call, request: wire.Submit) -> Ok | wire.Submitted:
        name, data, line, now = call.player.name, decoded(request.data), None, now_ms()
        self._check_piece(request, len(data))
        self._storage.take(call, len(data))
        if request.offset == 0:
            line = await self._read(hand_in.roster_line, request.league, name, now)
        piece = hand_in.Piece(request, data, name, line, now)
        version = await self._write(hand_in.add_piece, piece, self._limits)
        if version is None:
            return Ok()
        self._changed(request.league)
        return wire.Submitted(version)

    def _check_piece(self, request: wire.Submit, size: int) -> None:
        checks.check_file_name(request.file)
        if request.offset + size > (most := self._limits.entry_bytes):
            raise Refused(Code.BAD_SETTINGS, f"an entry takes at most {most / 2**20:g} MB here")
        if not request.offset + size:
            raise Refused(Code.BAD_SETTINGS, Reason.FILE_EMPTY())
        # Each piece is a row, so small ones would make a file as slow to delete as many large ones.
        if (
            request.offset % wire.PIECE_BYTES
            or request.offset < 0
            or (request.more and size != wire.PIECE_BYTES)
        ):
            cause = f"every piece but the last has {wire.PIECE_BYTES} bytes"
            raise Refused(Code.BAD_MESSAGE, cause)

    async def _get(self, call: Call, request: wire.GetLeague) -> wire.League:
        if request.notify:  # first, so that no change falls between the two
            self.watchers.add(call.session, request.league[: stored.CODE_LENGTH])
        return await self._show(call, request.league)

    async def _look_up(self, read: Callable[..., Reply], call: Call, request: Any) -> Reply:
        return await self._read(read, _is_inside(call), request)

    async def _show(self, call: Call, code: str) -> wire.League:
        reader = looking.Reader(call.player.name, _is_inside(call))
        moment = Moment(now_ms(), self._limits.job_lease_ms)
        return await self._read(self._standings.read, code, reader, moment)


def _is_inside(call: Call) -> looking.IsInside:
    return partial(may_see_work, call.player.name, thing=call.thing)

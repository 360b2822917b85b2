"""A league's workers, which take builds and games from its queue and report how they went."""

from functools import partial
from random import Random

import msgspec
from msgspec.structs import replace

from ketting.errors import InvalidInput
from ketting.protocol import Code, Ok, Refused
from ketting.protocol import leagues as wire
from ketting.replay import ChainReplay
from ketting.text import printable
from ketting_server.fairness.thread import FairThread
from ketting_server.leagues.handlers.storage import LeagueStorage
from ketting_server.leagues.rules.agenda import Claimant
from ketting_server.leagues.rules.records import Moment
from ketting_server.leagues.rules.views import WORKER_SEEN_MS, unseen_ms
from ketting_server.leagues.transactions import jobs
from ketting_server.limits import Limits
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Route, Routes
from ketting_server.sessions.session import Session
from ketting_server.sessions.uploads import Uploads, decoded
from ketting_server.store.database import now_ms
from ketting_server.store.store import Store

_TRIES = 5  # another worker may be quicker each time


class LeagueWorkerHandlers:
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
        self._changed = partial(broadcast.signal, Topic.LEAGUE)
        self._compute = compute
        self._replays = Uploads(limits)
        #: The keys under which a connection has claimed builds, by entry.
        self._builds: dict[Session, dict[str | None, str]] = {}
        self.routes: Routes = {
            wire.ClaimJob: Route(self._claim),
            wire.RenewJob: Route(self._renew),
            wire.ReportBuild: Route(self._report_build),
            wire.ReportGame: Route(self._report_game),
        }

    async def _claim(self, call: Call, request: wire.ClaimJob) -> wire.Job:
        worker = Claimant(request.key, set(request.unable), request.eager)
        for _ in range(_TRIES):
            choice = await self._read(jobs.choose, request.league, worker, self._moment(), Random())
            unseen = unseen_ms(choice.league, now_ms())
            if choice.step is None and unseen < WORKER_SEEN_MS:
                break
            self._storage.take(call, 0)
            job = await self._write(jobs.take, choice, request.key, self._moment(), self._limits)
            if isinstance(choice.step, jobs.NewRound) or unseen >= 2 * WORKER_SEEN_MS:
                self._changed(request.league)
            if job:
                self._note_build(call.session, job, request.key)
                return job
        return wire.Job(choice.job.status)

    def _note_build(self, session: Session, job: wire.Job, key: str) -> None:
        if job.seats and job.number is None and session.is_open:
            if session not in self._builds:
                session.on_close.append(self._forget)
            self._builds.setdefault(session, {})[job.seats[0].entry] = key

    def _forget(self, session: Session) -> None:
        del self._builds[session]

    def _moment(self) -> Moment:
        return Moment(now_ms(), self._limits.job_lease_ms)

    async def _renew(self, call: Call, request: wire.RenewJob) -> Ok:
        await self._write(jobs.renew, request, self._moment())
        return Ok()

    async def _report_build(self, call: Call, request: wire.ReportBuild) -> Ok:
        [log] = self._stored_logs(call, [request.log])
        claimed_as = self._builds.get(call.session, {}).pop(request.entry, None)
        problem = request.problem and printable(request.problem)
        report = replace(request, log=log, problem=problem, key=request.key or claimed_as)
        await self._write(jobs.end_build, report)
        self._changed(request.league)
        return Ok()

    async def _report_game(self, call: Call, request: wire.ReportGame) -> Ok | wire.Counted:
        logs, piece = self._stored_logs(call, request.logs), decoded(request.data)
        self._storage.take(call, len(piece))
        awaits_more = False
        try:
            if request.offset + len(piece) > wire.MAX_REPLAY_BYTES:
                raise InvalidInput(f"a replay takes at most {wire.MAX_REPLAY_BYTES // 1024} KiB")
            file = self._replays.add(call.session, request.offset, piece)
            if awaits_more := request.more and call.session.is_open:
                return Ok()
            played = await self._compute.run(_without_names, bytes(file)) if file else None
        except InvalidInput as error:
            raise Refused(Code.BAD_MESSAGE, error.cause) from None
        finally:
            if not awaits_more:
                self._replays.drop(call.session)
        report = replace(request, logs=logs)
        counted = await self._write(jobs.end_game, report, played, now_ms())
        self._changed(request.league)
        return wire.Counted(counted)

    def _stored_logs(self, call: Call, logs: list[str]) -> list[str]:
        if (size := sum(len(log.encode()) for log in logs)) > wire.MAX_LOG_BYTES:
            raise Refused(Code.BAD_MESSAGE, f"logs take at most {wire.MAX_LOG_BYTES} bytes")
        self._storage.take(call, size)
        return [log.replace("\0", "\ufffd") for log in logs]  # which PostgreSQL can't store


def _without_names(file: bytes) -> ChainReplay:
    """Read a replay without its players, checking only its form: the worker is the organiser's."""
    try:
        return replace(msgspec.json.decode(file, type=ChainReplay), players=())
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise InvalidInput(f"the replay is damaged: {printable(str(error)[:200])}") from None

"""A worker: it claims a league's builds and games from the server, does them, and reports."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from ketting.errors import KettingError
from ketting.protocol import leagues as wire
from ketting.text import printable
from ketting_client.connection import Connection
from ketting_client.league import transfer
from ketting_client.league.builds import Builds
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.referee import Referee
from ketting_client.matches.schedule import contest_pairings
from ketting_client.matches.workers import WorkProcess
from ketting_client.players.player import BotPlayer, Fault
from ketting_client.players.spec import Spec
from ketting_client.sandbox.bubblewrap import Sandbox
from ketting_client.terminal.wording import verdict
from ketting_client.waiting import together

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 1
_RELEASE_SECONDS = 2
_MOST_UNABLE = 1000
_UNABLE_SECONDS = 60  # by when a compiler may have been installed, or a disk cleared
_LEFT_TO_OTHERS = (
    "the entries that failed here are left to other workers, and a final waits for them. "
    "Install what they need, or remove them with `ketting league change`."
)


@dataclass(frozen=True)
class _GivenUp(Spec):
    """The seat of an entrant who was removed after the game had been drawn."""

    async def make_ready(self, player: BotPlayer, game: str) -> None:
        raise Fault("is no longer in the league")


@dataclass(frozen=True)
class Shift:
    """How long a worker goes on."""

    #: Until this many of its games have counted,
    games: int | None = None
    #: or the league has one of these statuses.
    until: Collection[str] = ("over",)
    #: Is awaited whenever it has done all that it can.
    at_rest: Callable[[], Awaitable[object]] | None = None


async def work(
    connection: Connection,
    league: wire.League,
    sandbox: Sandbox | None,
    jobs: int,
    shift: Shift,
) -> None:
    """Build and play. Trouble with this machine in a game ends that, and the game goes back."""
    with TemporaryDirectory(prefix="ketting-", ignore_cleanup_errors=True) as folder:
        worker = _Worker(connection, league, sandbox, Path(folder), shift)
        await together(worker.take_jobs(job, jobs) for job in range(jobs))


class _Worker:
    def __init__(
        self,
        connection: Connection,
        league: wire.League,
        sandbox: Sandbox | None,
        folder: Path,
        shift: Shift,
    ) -> None:
        self._connection, self._code = connection, league.league
        self._rules = transfer.rules_of(league)
        self._builds = Builds(connection, self._code, self._rules, sandbox, folder)
        self._shift, self._wanted, self._counted = shift, shift.games, 0
        self._playing = self._building = 0
        self._unable: dict[str, float] = {}  # by entry, when to try it again
        self._is_over = self._is_idle = False
        self._claiming, self._reporting = asyncio.Lock(), asyncio.Lock()

    async def take_jobs(self, number: int, of: int) -> None:
        with closing(WorkProcess(number, of)) as process:
            while job := await self._claim(key := secrets.token_hex(12)):
                with self._busy_with(job), self._builds.using(job.seats):
                    async with self._holding(key):
                        await (self._play if job.number else self._build)(job, key, process)

    async def _claim(self, key: str) -> wire.Job | None:
        """Wait for a job. One task asks at a time, so any idle worker asks once a second."""
        async with self._claiming:
            while not (self._is_over or self._counted == self._wanted):
                if self._counted + self._playing != self._wanted:
                    unable, eager = self._beyond_it(), self._wanted is not None
                    claim = wire.ClaimJob(self._code, key, unable, eager)
                    job = await self._connection.request(claim, wire.Job)
                    self._is_over = job.status in self._shift.until
                    if job.seats:
                        self._is_idle = False
                        return job
                if self._playing or self._building:
                    await asyncio.sleep(_PAUSE_SECONDS / 4)
                elif not self._is_over:
                    await self._rest()
        return None

    def _beyond_it(self) -> list[str]:
        now = time.monotonic()
        self._unable = {entry: until for entry, until in self._unable.items() if now < until}
        return list(self._unable)[-_MOST_UNABLE:]

    def _leave_to_others(self, entry: str) -> None:
        self._unable[entry] = time.monotonic() + _UNABLE_SECONDS

    async def _rest(self) -> None:
        if not self._is_idle:
            log.info(
                "Nothing to do: %s", _LEFT_TO_OTHERS if self._unable else "waiting for entries."
            )
        self._is_idle = True
        if self._shift.at_rest:
            await self._shift.at_rest()
        await asyncio.sleep(_PAUSE_SECONDS)

    @contextmanager
    def _busy_with(self, job: wire.Job) -> Iterator[None]:
        is_game = job.number is not None
        self._playing += is_game
        self._building += not is_game
        try:
            yield
        finally:
            self._playing -= is_game
            self._building -= not is_game

    @asynccontextmanager
    async def _holding(self, key: str) -> AsyncIterator[None]:
        """Keep the lease on a job, and hand it back if the work is broken off."""

        async def renew() -> None:
            while True:
                await asyncio.sleep(self._connection.welcome.limits["job_lease_ms"] / 4000)
                with suppress(KettingError):  # the job's own report will meet it too
                    await self._connection.request(wire.RenewJob(self._code, key))

        renewing = asyncio.create_task(renew())
        try:
            yield
        except BaseException:
            renewing.cancel()
            await self._release(key)
            raise
        finally:
            renewing.cancel()

    async def _release(self, key: str) -> None:
        with suppress(KettingError, TimeoutError):  # then the lease runs out by itself
            async with asyncio.timeout(_RELEASE_SECONDS):
                await self._connection.request(wire.RenewJob(self._code, key, release=True))

    async def _build(self, job: wire.Job, key: str, process: WorkProcess) -> None:
        [seat] = job.seats
        assert seat.entry
        admission, fingerprint = await self._builds.get(seat, process, strict=True)
        problem = admission.entrant.problem
        if admission.lacks_tool:
            self._leave_to_others(seat.entry)
        report = wire.ReportBuild(
            *(self._code, seat.entry, problem and problem[: wire.MAX_PROBLEM]),
            log=transfer.start_of(admission.log, wire.MAX_LOG_BYTES),
            unable=admission.lacks_tool,
            key=key,
            language=admission.entrant.language,
            fingerprint=fingerprint,
        )
        await self._connection.request(report)
        log.info("%s: %s", _label(seat), problem or "it is built, and starts")

    async def _play(self, job: wire.Job, key: str, process: WorkProcess) -> None:
        specs = [await self._spec(seat, process) for seat in job.seats]
        if not all(specs):
            await self._release(key)
            return
        # A few games should not all be spent before the entries that came with them are built.
        while self._wanted and self._building:
            await asyncio.sleep(_PAUSE_SECONDS / 10)
        seats, board = len(specs), self._rules.boards[job.board]
        rules = msgspec.structs.replace(self._rules, seats=seats, boards=(board,))
        drawn = next(contest_pairings(rules, seats, job.seed))
        pairing = replace(drawn, number=job.number or 0, seating=tuple(range(seats)))
        names = [seat.name for seat in job.seats]
        referee = Referee(rules, names, list(filter(None, specs)), admitted=True)
        played: PlayedGame = await process.do(partial(referee.play, pairing))
        async with self._reporting:
            counted = await transfer.report_game(self._connection, self._code, key, played)
        self._counted += counted
        outcome = verdict(played.replay.players, played.replay.result)
        note = printable(outcome) if counted else "It is no longer needed."
        log.info("Game %d, %s: %s", played.number, " against ".join(map(_label, job.seats)), note)

    async def _spec(self, seat: wire.JobSeat, process: WorkProcess) -> Spec | None:
        if seat.entry is None:
            return _GivenUp("random", "level", ("random",))
        admission, _ = await self._builds.get(seat, process)
        if admission.spec is None:
            self._leave_to_others(seat.entry)
            cause = admission.entrant.problem
            log.warning("%s is left to other workers, as here %s", _label(seat), cause)
        return admission.spec


def _label(seat: wire.JobSeat) -> str:
    return f"{printable(seat.name)} (version {seat.version})"

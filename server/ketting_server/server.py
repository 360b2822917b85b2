"""A server's life: its parts are built here, each with what it needs, and started and stopped."""

import asyncio
import logging
import secrets
import socket
import sys
from collections.abc import Callable, Coroutine
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from websockets.frames import CloseCode

from ketting.errors import KettingError
from ketting_server import maintenance, metrics, process
from ketting_server.accounts.handlers import AuthHandlers
from ketting_server.accounts.live.addresses import Addresses
from ketting_server.accounts.live.name_changes import NameChanges
from ketting_server.admin.handlers.addresses import AddressHandlers
from ketting_server.admin.handlers.announcements import AnnouncementHandlers
from ketting_server.admin.handlers.banned_seats import follow_bans
from ketting_server.admin.handlers.health import HealthHandlers
from ketting_server.admin.handlers.players import OperatorHandlers
from ketting_server.archive.archive import Archive
from ketting_server.availability import Availability
from ketting_server.banner import banner
from ketting_server.challenges import hooks as challenges_hooks
from ketting_server.challenges.handlers.available import AvailableHandlers
from ketting_server.challenges.handlers.challenges import ChallengeHandlers
from ketting_server.coaching import hooks as coaching_hooks
from ketting_server.coaching.handlers import CoachingHandlers
from ketting_server.coaching.live.coach import Coach
from ketting_server.coaching.live.engine import Engine
from ketting_server.coaching.live.reviews import Reviews
from ketting_server.config import Config
from ketting_server.fairness.scheduler import Scheduler
from ketting_server.fairness.thread import FairThread
from ketting_server.groups import hooks as groups_hooks
from ketting_server.groups.handlers import GroupHandlers
from ketting_server.groups.live import Doorkeeper
from ketting_server.handlers.chat import ChatHandlers
from ketting_server.handlers.gate import Gate
from ketting_server.handlers.lessons import LessonHandlers
from ketting_server.handlers.listed_turns import ListedTurns
from ketting_server.handlers.lobby import LobbyHandlers
from ketting_server.handlers.puzzle_files import PuzzleFileHandlers
from ketting_server.handlers.rematch import RematchHandlers
from ketting_server.handlers.rooms import RoomHandlers
from ketting_server.handlers.routing import RoomRouter
from ketting_server.hooks import competitions
from ketting_server.leagues import hooks as leagues_hooks
from ketting_server.leagues.handlers.coaching import LeagueCoachingHandlers
from ketting_server.leagues.handlers.leagues import LeagueHandlers
from ketting_server.leagues.handlers.storage import LeagueStorage
from ketting_server.leagues.handlers.workers import LeagueWorkerHandlers
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.house import House
from ketting_server.live.house_seats import HouseSeats
from ketting_server.live.peers import Peers, Topic
from ketting_server.live.registry import Registry
from ketting_server.live.room import LiveRoom
from ketting_server.live.services import RoomServices
from ketting_server.live.uptime import Uptime
from ketting_server.lookalikes import look
from ketting_server.matchmaking import hooks as matchmaking_hooks
from ketting_server.matchmaking.handlers import MatchmakingHandlers
from ketting_server.moderation import hooks as moderation_hooks
from ketting_server.moderation.handlers.blocks import BlockHandlers
from ketting_server.moderation.handlers.reports import ReportHandlers
from ketting_server.net import sockets
from ketting_server.net.admission import Admission
from ketting_server.net.http import HttpConnection
from ketting_server.net.listener import Listener
from ketting_server.net.static import StaticSite
from ketting_server.net.tls import Certificate, TlsHandshake
from ketting_server.periodic import Periodic
from ketting_server.push import hooks as push_hooks
from ketting_server.push.handlers import PushHandlers
from ketting_server.push.live.announcer import Announcer
from ketting_server.push.live.sender import Sender
from ketting_server.rate_limit import RateLimit
from ketting_server.ratings import hooks as ratings_hooks
from ketting_server.ratings.handlers import RatingHandlers
from ketting_server.sessions.call import OpenCalls
from ketting_server.sessions.dispatcher import Dispatcher, Shared
from ketting_server.sessions.guesses import Guesses
from ketting_server.sessions.large_frames import LargeFrames
from ketting_server.sessions.routes import Routes
from ketting_server.sessions.session import Session
from ketting_server.sessions.subscriptions import Subscriptions
from ketting_server.store.database import Database, Unavailable
from ketting_server.store.opening import open_database
from ketting_server.store.store import Store
from ketting_server.tournaments import hooks as tournaments_hooks
from ketting_server.tournaments.handlers.lists import TournamentListHandlers
from ketting_server.tournaments.handlers.tournaments import TournamentHandlers
from ketting_server.tournaments.live.director import Director
from ketting_server.tournaments.live.tournaments import LiveTournaments

if TYPE_CHECKING:
    from ketting_server.cluster.cluster import Cluster

log = logging.getLogger(__name__)

HOOKS = [
    feature.HOOKS
    for feature in (
        ratings_hooks,
        matchmaking_hooks,
        challenges_hooks,
        moderation_hooks,
        push_hooks,
        coaching_hooks,
        tournaments_hooks,
        leagues_hooks,
        groups_hooks,
    )
]


def run(config: Config) -> None:
    process.hold_hangups()
    config = process.within_open_file_limit(config)
    tls = Certificate(config.tls_cert, config.tls_key) if config.tls_cert else None
    with sockets.listen(config.host, config.port) as public:
        db = open_database(config.db, alone=config.nats is None)
        # The database threads need the GIL only briefly, but everybody waits for them.
        sys.setswitchinterval(0.00025)
        try:
            with (
                asyncio.Runner(loop_factory=process.new_loop) as runner,
                suppress(asyncio.CancelledError),
            ):
                runner.run(_serve(config, db, public, tls))
        except* KettingError as failures:
            raise failures.exceptions[0] from None


async def _serve(
    config: Config, db: Database, public: socket.socket, tls: Certificate | None
) -> None:
    with closing(Store(db, node=secrets.token_hex(8), alone=config.nats is None)) as store:
        await _Server(config, db, store).serve(public, tls)


class _Server:
    """The only thing that knows every part. No part knows it."""

    def __init__(self, config: Config, db: Database, store: Store) -> None:
        limits, journal = config.limits, store.journal
        self._config, self._db, self._store = config, db, store
        self._stopping = False
        self._availability = availability = Availability()
        self._uptime = uptime = Uptime(journal, availability.holds)
        self._archive = archive = Archive(store.slow_reader, journal)
        self._subscriptions = subscriptions = Subscriptions(limits, journal, archive)
        self._sessions: set[Session] = set()
        self._open_calls = OpenCalls()
        self._guesses = Guesses(limits)
        self._scheduler = Scheduler(limits.load_percent)
        #: For work that needs no database, such as checking settings and making puzzles.
        self._compute = FairThread("compute")
        self._large_frames = LargeFrames(limits.nesting)
        self._house = house = House(config.house_bots)
        self._house_seats = HouseSeats(limits)
        look("")  # loads its table now, rather than in the middle of a commit

        rooms: dict[str, LiveRoom] = {}
        cluster = self._cluster(config.nats, rooms) if config.nats else None
        peers = cluster.peers if cluster else Peers()
        broadcast = Broadcast(journal.node, subscriptions, peers)
        services = RoomServices(
            limits,
            availability,
            journal,
            broadcast,
            peers,
            house,
            self._house_seats,
            self._scheduler,
            HOOKS,
            uptime,
        )
        self._registry = registry = Registry(
            rooms, services, store, subscriptions, archive, self._compute
        )

        # Where a lower part has news for a higher one.
        availability.require(lambda: journal.available and not self._stopping)
        availability.on_pause.append(self._open_calls.refuse_all)
        availability.on_resume += [partial(log.info, "ready for moves"), registry.grant_grace]
        availability.on_resume.append(uptime.counting.run_soon)
        uptime.on_slip = registry.follow_uptime
        journal.on_availability = availability.announce
        journal.on_fenced += [registry.release_all, house.restart]
        subscriptions.on_presence = registry.report_presence
        broadcast.listen(Topic.LOGS, archive.forget)
        house.on_ready = registry.restart_house_clocks

        self._membership = cluster and cluster.serve(
            db.another(), registry, broadcast, self._sessions
        )
        self._jobs: list[Callable[[], Coroutine[Any, Any, None]]] = [
            partial(process.collect_cycles, lambda: len(self._sessions) + len(rooms)),
            maintenance.measure_loop_lag,
            maintenance.watch_open_files,
            uptime.counting.run,
            Announcer(store, rooms, uptime, Sender(config, store, uptime)).looking.run,
            partial(maintenance.prune, journal, HOOKS, config.retention_days),
            # A failure between storing a room and loading it must not leave it without a clock.
            Periodic(10, registry.claim_orphans).run,
        ]
        self._routes = Gate(store, archive, rooms, HOOKS).guarded(self._handlers(peers, broadcast))
        metrics.AVAILABLE.set_function(availability.holds)
        metrics.CONNECTIONS.set_function(self._sessions.__len__)
        metrics.ROOMS.set_function(rooms.__len__)
        metrics.WATCHED_ROOMS.set_function(subscriptions.__len__)
        metrics.TASKS.set_function(lambda: len(asyncio.all_tasks()))

    async def serve(self, public: socket.socket, tls: Certificate | None) -> None:
        config, journal, membership = self._config, self._store.journal, self._membership
        stop, serving = process.stop_signal(config), asyncio.current_task()
        assert serving
        process.on_hangup(tls.reload if tls else partial(log.info, "no certificate to reload"))
        stop.add_done_callback(serving.cancel)  # the start may be waiting for a database
        await (membership.join() if membership else journal.register())
        with ExitStack() as stack:
            # An error in any of these ends the server: it has stored all that anybody saw.
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(part.run()) for part in (journal, membership) if part]
                await self._uptime.count()
                await self._registry.claim_orphans()
                listening = stack.enter_context(closing(await self._listen(config, public, tls)))
                if self._house.levels:
                    stack.enter_context(closing(await self._listen_for_house()))
                tasks += [group.create_task(job()) for job in self._jobs]
                bound, port = public.getsockname()[:2]
                # In one write, for a reader that hangs up after the first line.
                lines = banner(config, bound, port, str(self._db))
                print("\n".join(lines) + "\n", end="", flush=True)

                stop.remove_done_callback(serving.cancel)
                await stop
                log.info("stopping")
                listening.close()
                await self._drain()
                for task in tasks:
                    task.cancel()
                for session in list(self._sessions):
                    session.close(CloseCode.SERVICE_RESTART, "the server is stopping")
            if membership:
                await membership.leave()
            await asyncio.sleep(0.05)  # for the close frames to leave

    def _cluster(self, url: str, rooms: dict[str, LiveRoom]) -> "Cluster":
        try:
            from ketting_server.cluster.cluster import Cluster
        except ImportError:
            cause = "--nats needs the extra `cluster`: pip install '.[cluster]'"
            raise KettingError(cause) from None
        return Cluster(
            url, self._store, self._availability, self._subscriptions, self._open_calls, rooms
        )

    def _handlers(self, peers: Peers, broadcast: Broadcast) -> Routes:
        config, limits, store = self._config, self._config.limits, self._store
        registry, house = self._registry, self._house
        guesses = RateLimit(limits.guesses_per_minute, 60)  # at passwords and tokens
        announcements = AnnouncementHandlers(broadcast, self._sessions)
        director = Director(limits, store, registry, self._compute)
        tournaments = LiveTournaments(limits, store, director, broadcast)
        router = RoomRouter(limits, store, registry, peers, house, self._house_seats)
        matchmaking = MatchmakingHandlers(
            limits, store, self._availability, registry, router, broadcast, self._compute
        )
        turns = ListedTurns(store, registry.rooms, self._uptime)
        lobby = LobbyHandlers(limits, store, router, broadcast, self._compute, turns)
        analysis = Engine(house)
        coach = Coach(store, router, Reviews(limits, store, analysis), self._compute, lobby.open)
        name_changes = NameChanges(store, registry, broadcast, HOOKS)
        follow_bans(store, registry, broadcast)
        league_parts = (limits, store, LeagueStorage(limits), broadcast, self._compute)
        leagues = LeagueHandlers(*league_parts)
        kinds, sessions = competitions(HOOKS), self._sessions
        doorkeeper = Doorkeeper(store, registry, broadcast, self._subscriptions, sessions, kinds)
        groups = GroupHandlers(
            limits, store, broadcast, self._compute, doorkeeper, name_changes, kinds
        )
        chat = ChatHandlers(limits, store, self._archive, router, broadcast)
        blocks = BlockHandlers(limits, store, broadcast, sessions)
        addresses = Addresses(config.admin_token, store.journal)
        self._jobs += [blocks.reloading.run, addresses.forgetting.run]
        self._jobs += [doorkeeper.checking.run, groups.watchers.run]
        self._jobs += [name_changes.working.run, leagues.watchers.run, analysis.run]
        self._jobs += [lobby.watchers.run, matchmaking.matching.run, tournaments.checking.run]
        return (
            AuthHandlers(
                *(config, store, house, guesses),
                *(announcements.tell_newcomer, groups.use_invitation, addresses),
            ).routes
            | AddressHandlers(store, addresses).routes
            | HealthHandlers(store, sessions).routes
            | groups.routes
            | announcements.routes
            | chat.routes
            | blocks.routes
            | ReportHandlers(limits, store, chat).routes
            | PushHandlers(config, store, self._compute).routes
            | lobby.routes
            | CoachingHandlers(store, self._archive, router, analysis, coach).routes
            | LeagueCoachingHandlers(store, router, coach, self._compute).routes
            | RematchHandlers(
                store, registry, self._archive, router, broadcast, self._compute, lobby.open
            ).routes
            | OperatorHandlers(
                config.admin_token, store, broadcast, guesses, self._sessions, name_changes, HOOKS
            ).routes
            | RatingHandlers(store).routes
            | LessonHandlers(store, self._archive, self._compute).routes
            # A large workbook takes a second, which nobody's new room should wait for.
            | PuzzleFileHandlers(limits, FairThread("files")).routes
            | RoomHandlers(store, router, self._subscriptions, house, self._archive, HOOKS).routes
            | matchmaking.routes
            | ChallengeHandlers(limits, store, router, broadcast, self._compute, sessions).routes
            | AvailableHandlers(store, broadcast).routes
            | TournamentListHandlers(store, broadcast).routes
            | leagues.routes
            | LeagueWorkerHandlers(*league_parts).routes
            | TournamentHandlers(limits, store, tournaments, broadcast, self._compute).routes
        )

    async def _listen(
        self, config: Config, sock: socket.socket, tls: Certificate | None
    ) -> asyncio.AbstractServer:
        shared = Shared(
            routes=self._routes,
            limits=self._config.limits,
            guesses=self._guesses,
            scheduler=self._scheduler,
            large_frames=self._large_frames,
            availability=self._availability,
            journal=self._store.journal,
            subscriptions=self._subscriptions,
            open_calls=self._open_calls,
            sessions=self._sessions,
        )
        site = StaticSite(config.public_url, self._availability.holds, self._compute)
        listener = Listener(
            config.limits, Admission(config), site, self._scheduler, partial(Dispatcher, shared)
        )
        accept = partial(TlsHandshake, listener, tls) if tls else partial(HttpConnection, listener)
        loop = asyncio.get_running_loop()
        return await loop.create_server(accept, sock=sock, backlog=sockets.BACKLOG)

    async def _listen_for_house(self) -> asyncio.AbstractServer:
        """The house bots have a port of their own, whatever the public address, TLS and limits."""
        own = sockets.listen("127.0.0.1", 0)
        self._jobs.append(partial(self._house.supervise, own.getsockname()[1]))
        unlimited = replace(self._config, limits=self._config.limits.without_rates())
        return await self._listen(unlimited, own, None)

    async def _drain(self) -> None:
        """Take no more requests, and show those that were taken."""
        self._stopping = True
        try:
            async with asyncio.timeout(3):
                await self._store.journal.stored()
        except (TimeoutError, Unavailable):
            log.warning("the last changes could not be stored; nobody was shown them")
        self._registry.release_all()
        self._availability.announce()

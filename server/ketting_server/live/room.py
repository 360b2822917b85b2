"""A room at work: it stores what is decided, and shows it once that is done."""

import asyncio
import logging
import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ketting import protocol as wire
from ketting.protocol import Player, Refused
from ketting.protocol.events import WITH_STATE
from ketting.protocol.names import house_level
from ketting.protocol.requests import RoomRequest
from ketting_server import access, metrics
from ketting_server.availability import Availability
from ketting_server.fairness.scheduler import Scheduler
from ketting_server.fairness.share import SERVER, Share, current_share
from ketting_server.hooks import Hooks, SavedRoom
from ketting_server.limits import Limits
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.clock import BankClock, RoomClock, Stage
from ketting_server.live.endings import save_room
from ketting_server.live.house import House
from ketting_server.live.house_seats import HouseSeats
from ketting_server.live.lag import Timekeeper
from ketting_server.live.peers import Peers, Topic
from ketting_server.logs import room_label
from ketting_server.rooms import views
from ketting_server.rooms.caps import check_caps
from ketting_server.rooms.chain import has_banks
from ketting_server.rooms.decisions import chat_text, decide, group_change, unseating
from ketting_server.rooms.records import (
    Answered,
    Ended,
    Joined,
    Left,
    Moved,
    NameChange,
    NextRound,
    Record,
    Scored,
    Started,
    is_about_removal,
)
from ketting_server.rooms.room import Room
from ketting_server.rooms.thing import room_as_thing
from ketting_server.store import name_places
from ketting_server.store.chat import add_late_line
from ketting_server.store.database import now_ms
from ketting_server.store.events import event_row
from ketting_server.store.journal import Journal

log = logging.getLogger(__name__)

_CHANGES_SUMMARY = frozenset({wire.Joined, wire.Left, wire.Started, wire.Ended})
_OPEN_A_ROUND = frozenset({Started, NextRound})
_TIMED = (Moved, Answered)
_PLAYS = frozenset({wire.Move, wire.Answer})
# Clients pause for up to three seconds between their attempts to get through.
_GRACE_SECONDS = 3.5
# Roughly what it takes to send an event to one connection, to send a snapshot, and to store a
# room's summary.
_SEND_SECONDS, _SNAPSHOT_SECONDS, _SAVE_SECONDS = 0.000_015, 0.000_3, 0.000_5
_SMALL_CROWD = 10


class Caller(Protocol):
    """Who made a request: a connection of this node, or of another."""

    @property
    def player(self) -> Player: ...

    @property
    def round_trip_ms(self) -> int: ...

    @property
    def address(self) -> str: ...

    def book(self, seconds: float) -> None:
        """Count work that the request has set off against the caller."""

    def reply(self, reply: wire.Reply) -> None: ...

    def refuse(self, refusal: Refused) -> None: ...


class Owner(Protocol):
    """Whoever runs a room, and has to know of its end."""

    def release(self, id_: str) -> None: ...


@dataclass(frozen=True, slots=True)
class RoomServices:
    """What all rooms of a node use."""

    limits: Limits
    availability: Availability
    journal: Journal
    broadcast: Broadcast
    peers: Peers
    house: House
    house_seats: HouseSeats
    scheduler: Scheduler
    hooks: Sequence[Hooks]


class LiveRoom:
    __slots__ = (
        *("_abandon_ms", "_grace_until", "_journal", "_loop", "_number", "_owner", "_presence"),
        *("_connections", "_crowd", "_share", "_services", "_timekeeper", "clock", "room"),
    )

    def __init__(self, services: RoomServices, owner: Owner, number: int, room: Room) -> None:
        self.room = room
        self._loop = asyncio.get_running_loop()
        self.clock = (BankClock if has_banks(room.settings) else RoomClock)(
            self._loop, self._expire_in_turn
        )
        self._timekeeper = Timekeeper(room, self.clock)
        self._grace_until = 0.0
        self._share = SERVER  # at whose expense the clock runs
        self._services = services
        self._journal = services.journal
        self._owner = owner
        self._number = number
        self._presence: dict[str, Collection[str]] = {}  # by node, the names connected there
        self._connections: dict[str, int] = {}  # by node
        self._crowd = 0  # all of them, if they are many
        limits = services.limits
        # A lesson may be prepared the evening before.
        is_kept = room.opened.private or room.opened.lesson
        self._abandon_ms = limits.abandon_private_ms if is_kept else limits.abandon_ms

    @property
    def house_players(self) -> list[str]:
        return [each.name for each in self.room.players if each.bot and house_level(each.name)]

    @property
    def nodes(self) -> Collection[str]:
        """The nodes where the room has subscribers."""
        return self._presence

    def grant_grace(self) -> None:
        """Give a full clock after an outage, which doesn't run out before clients can be back."""
        self._grace_until = self._loop.time() + _GRACE_SECONDS
        self.clock.resume_at(self._grace_until)

    def resume(self) -> None:
        """Go on from where the log ends."""
        if self.room.match:
            self.grant_grace()  # after a restart or a failover, everybody reconnects at once
        address, name = current_share.get()
        self._share = address, name or self.room.host
        self._note_house_seats(self._share)
        self._services.house.assign(self.room.id, self.house_players)
        self._record_and_show(())

    def perform(self, caller: Caller, request: RoomRequest) -> None:
        room, player, journal = self.room, caller.player, self._journal
        try:
            record, reply = decide(room, player, request)
            if record and type(record) is not Moved:
                self._check_limits(caller, record)
        except Refused as refusal:
            journal.then(caller.refuse, refusal)
            return
        if isinstance(record, _TIMED):
            record.took_ms = self._timekeeper.charge(player.name, caller.round_trip_ms)
        elif isinstance(request, wire.Say) and not record:
            self._say_after(wire.ChatLine(player.name, chat_text(request)))
        elif isinstance(request, wire.Draft) and room.race:
            took_ms = self._timekeeper.charge(player.name, caller.round_trip_ms)
            room.race.keep_draft(room.seat_of(player.name), request, took_ms)
        events = self._record([record] if record else ())
        if self._crowd or type(record) is not Moved:
            self._book(caller, events)
        if reply is None:
            self._timekeeper.note_lag(player.name, caller.round_trip_ms)
            caller.book(_SNAPSHOT_SECONDS)
            reply = views.snapshot(room, player.name, self.clock.left_ms)
        # The reply goes first: whoever gets a snapshot skips the events that it includes.
        journal.then(self._show, events, self.clock.stage, caller, reply)
        if type(request) in _PLAYS:
            metrics.MOVES.count += 1

    def unseat(self, name: str, by_choice: bool) -> None:
        """Take out a player who is no longer in the room's tournament."""
        if record := unseating(self.room, name, by_choice):
            self._record_and_show([record])

    def follow_group(self, removed: Collection[str]) -> None:
        """Take out the players who are no longer in the room's group, and let the others back."""
        for player in self.room.players:
            if record := group_change(self.room, player.name, player.name in removed):
                self._record_and_show([record])

    def end(self) -> None:
        if not self.room.result:
            self._record_and_show([Ended("stopped")])

    def change_name(self, change: NameChange) -> None:
        """Change a name in memory and in the log at once, so that no record falls between them."""
        room = self.room
        room.change_name(change)
        self._journal.write_along(name_places.change_in_room, self._number, change)
        if change.erased:
            self.unseat(change.new, by_choice=False)
            is_host = room.host == change.new and not (room.host_left or room.opened.tournament)
            if is_host and room.status == "waiting":
                self._record_and_show([Left(change.new)])

    def set_presence(self, node: str, names: Collection[str] | None, connections: int = 0) -> None:
        """Note who is connected to the room on a node; None if nobody is."""
        if names is None:
            self._presence.pop(node, None)
            self._connections.pop(node, None)
        else:
            self._presence[node], self._connections[node] = names, connections
        self._crowd = total if (total := sum(self._connections.values())) > _SMALL_CROWD else 0
        # House bots never hang up, and would keep a forgotten room open for ever.
        everyone = (name for names in self._presence.values() for name in names)
        self.room.attended = not all(map(house_level, everyone))
        self._update_online()
        if self.room.match is None:
            self._record_and_show(())

    def expect(self, node: str) -> None:
        """Send events to a node from now on, before it says who is there."""
        self._presence.setdefault(node, ())

    def _check_limits(self, caller: Caller, record: Record) -> None:
        check_caps(self.room, record, self._services.limits)
        if isinstance(record, Joined) and house_level(record.name):
            self._services.house_seats.check(1, (caller.address, caller.player.name), self.room.id)

    def _book(self, caller: Caller, events: list[wire.Event]) -> None:
        """Count what is still to be stored and sent against whoever asked for it."""
        room, name = self.room, caller.player.name
        online_changes = bool(room.seat_of(name)) != (name in room.online)
        seconds = (len(events) + online_changes) * self._crowd * _SEND_SECONDS
        if not _CHANGES_SUMMARY.isdisjoint(map(type, events)):
            seconds += _SAVE_SECONDS
            self._note_house_seats((caller.address, name))
        if seconds:
            caller.book(seconds)

    def _note_house_seats(self, asker: Share) -> None:
        self._services.house_seats.note(self.room.id, len(self.house_players), asker)

    def _expire_in_turn(self) -> None:
        """Hand a timeout to the scheduler, as one host's thousand clocks can run out together."""
        self._services.scheduler.soon(self._share, self._expired)

    def _say_after(self, line: wire.ChatLine) -> None:
        self._journal.write_along(add_late_line, self._number, time.time_ns() // 1000, line)
        notice = wire.SaidAfter(self.room.id, line.name, line.text)
        audience = access.audience(room_as_thing(self.room.opened, self.room))
        self._journal.then(self._services.broadcast.notify, notice, audience)

    def _expired(self) -> None:
        if not self.clock.expired:
            return
        grace, lag = self._grace_until - self._loop.time(), self._timekeeper.patience_ms / 1000
        if (wait := max(grace, lag)) > 0:
            self._loop.call_later(wait, self._expired)
        else:
            seconds = _SAVE_SECONDS + self._crowd * _SEND_SECONDS
            self._services.scheduler.book(self._share[0], seconds)
            self._services.peers.check_timeout(
                self.room.id, lambda: self._journal.confirm(self._time_up)
            )

    def _time_up(self) -> None:
        # A clock that is not acted on gets its full time again when the obstacle is gone.
        if self.clock.expired and self._services.availability.holds():
            if self._services.house.can_play(self.house_players):
                self._record_and_show(self.room.time_up())
            else:
                self.clock.restart()

    def _record_and_show(self, records: Iterable[Record]) -> None:
        self._journal.then(self._show, self._record(records), self.clock.stage)

    def _record(self, records: Iterable[Record]) -> list[wire.Event]:
        """Apply and store these records, and all that follow from them."""
        room, events = self.room, list[wire.Event]()
        for each in records:
            if type(each) is Scored and room.race:
                events += map(self._apply, room.race.due_drafts())
            events.append(self._apply(each))
            if type(each) is not Moved and is_about_removal(each):
                self._save()
                self._journal.then(self._services.broadcast.notify, wire.HistoryChanged(room.id))
        while record := room.follow_up():
            events.append(self._apply(record))
        if not events:
            self.clock.set(self.room.stage(self._abandon_ms))
        elif not _CHANGES_SUMMARY.isdisjoint(map(type, events)):
            self._save()
        return events

    def _apply(self, record: Record) -> wire.Event:
        room = self.room
        if type(record) in _OPEN_A_ROUND:
            record.at = now_ms()  # type: ignore[union-attr]
        event = room.apply(record)
        time_ms = self.clock.set(room.stage(self._abandon_ms))
        if room.match and isinstance(event, WITH_STATE):
            event.state = room.match.state_for_msgpack(time_ms)
            if type(event) is wire.Scored:
                views.withhold_solution(event, room)
        self._journal.append(event_row(self._number, event.seq, record))
        return event

    def _save(self) -> None:
        journal, room = self._journal, self.room
        summary, tournament = views.summary(room, now_ms()), room.opened.tournament
        journal.write_along(
            save_room,
            self._services.hooks,
            SavedRoom(self._number, summary, tournament, room.conduct),
        )
        if tournament and room.result:
            journal.then(self._services.broadcast.signal_here, Topic.AGENDA, tournament)
        house_players = [] if room.result else self.house_players
        journal.then(self._services.house.assign, room.id, house_players)

    def _show(
        self,
        events: list[wire.Event],
        stage: Stage,
        caller: Caller | None = None,
        reply: wire.Reply | None = None,
    ) -> None:
        self.clock.run(stage)
        if caller and reply:
            caller.reply(reply)
        for event in events:
            self._services.broadcast.publish(event, self._presence)
            if type(event) in _CHANGES_SUMMARY:
                self._after(event)

    def _after(self, event: wire.Event) -> None:
        room = self.room
        if room.opened.is_listed:
            self._services.broadcast.signal(Topic.ROOMS)
        elif (group := room.opened.group) and isinstance(event, wire.Started | wire.Ended):
            self._services.broadcast.signal(Topic.GROUP, group)
        if isinstance(event, wire.Started):
            _log_start(room)
        elif isinstance(event, wire.Ended):
            _log_end(room, event)
            metrics.GAMES.labels(room.opened.game, event.reason).inc()
            self._owner.release(room.id)
        else:
            self._update_online()

    def _update_online(self) -> None:
        room = self.room
        online = [
            player.name
            for player in room.players
            if any(player.name in names for names in self._presence.values())
        ]
        if set(online) != set(room.online):
            room.online = online
            notice = wire.Online(room.id, online)
            self._journal.then(self._services.broadcast.notify, notice, None, list(self._presence))


def _log_start(room: Room) -> None:
    """Log that a room has started. The log has neither the names nor the places of a class."""
    names = ", ".join(player.name for player in room.players)
    who = f"a class of {len(room.players)}" if room.opened.has_pupils else names
    label = room_label(room.id, room.opened.is_listed)
    log.info("room %s started: %s between %s", label, room.opened.game, who)


def _log_end(room: Room, end: wire.Ended) -> None:
    places = "" if room.opened.has_pupils else f", places {list(end.places)}"
    log.info("room %s ended: %s%s", room_label(room.id, room.opened.is_listed), end.reason, places)

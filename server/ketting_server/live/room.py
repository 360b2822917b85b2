"""A room at work: it stores what is decided, and shows it once that is done."""

import asyncio
import time
from collections.abc import Collection, Iterable, Sequence
from functools import partial

from ketting import protocol as wire
from ketting.protocol import Refused
from ketting.protocol.events import WITH_STATE
from ketting.protocol.names import house_level
from ketting.protocol.requests import RoomRequest
from ketting_server import access, metrics
from ketting_server.fairness.share import SERVER, Share, current_share
from ketting_server.hooks import SavedRoom
from ketting_server.live.clock import MOMENT_MS, BankClock, RoomClock, Stage
from ketting_server.live.endings import save_room
from ketting_server.live.lag import Timekeeper
from ketting_server.live.long_clock import ClockKeeper, is_news
from ketting_server.live.offers import report_withdrawals
from ketting_server.live.peers import Topic
from ketting_server.live.recaps import recap_before
from ketting_server.live.room_log import log_end, log_start
from ketting_server.live.services import Caller, Owner, RoomServices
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
from ketting_server.sessions.hall import Recap
from ketting_server.store import clocks, name_places
from ketting_server.store.chat import add_late_line
from ketting_server.store.database import now_ms
from ketting_server.store.events import event_row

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


class LiveRoom:
    __slots__ = (
        *("_abandon_ms", "_grace_until", "_journal", "_loop", "_number", "_owner", "_presence"),
        *("_connections", "_crowd", "_share", "_services", "_timekeeper", "clock", "room"),
        *("_clock_keeper", "_recaps"),
    )

    def __init__(self, services: RoomServices, owner: Owner, number: int, room: Room) -> None:
        self.room = room
        self._loop = asyncio.get_running_loop()
        self.clock = (BankClock if has_banks(room.settings) else RoomClock)(self._loop)
        self._timekeeper = Timekeeper(room, self.clock)
        self._grace_until = 0.0
        self._clock_keeper: ClockKeeper | None = None
        self._share = SERVER  # at whose expense the clock runs
        self._services = services
        self._journal = services.journal
        self._owner = owner
        self._number = number
        self._presence: dict[str, Collection[str]] = {}  # by node, the names connected there
        self._connections: dict[str, int] = {}  # by node
        self._crowd = 0  # all of them, if they are many
        # In a hall, by the `seq` of the event that each goes before.
        self._recaps: dict[int, Recap] | None = {} if room.is_hall else None
        limits = services.limits
        # A lesson may be prepared the evening before.
        is_kept = room.opened.private or room.opened.lesson or room.is_slow_rematch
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

    def follow_uptime(self) -> None:
        if self._clock_keeper:
            self._clock_keeper.follow_uptime()

    def resume(self, due: int | None) -> None:
        """Go on from where the log ends, with the long clock that was stored."""
        self.clock.on_expiry = self._expire_in_turn
        if due is not None:
            self._keeper().resume(self.room.stage(self._abandon_ms), due)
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
        """Take out a player who is banned, or no longer in the room's tournament."""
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
            if room.is_open_challenge:
                self._record_and_show([Ended("withdrawn")])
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
        if self._recaps is None:
            for_all = len(events) + (bool(room.seat_of(name)) != (name in room.online))
        else:
            recaps = [self._recaps[it.seq] for it in events if it.seq in self._recaps]
            lines = [event for event in events if isinstance(event, wire.Said)]
            for_all = 2 * sum(it.is_for_all or len(it.own) > 1 for it in recaps) + len(lines)
        seconds = for_all * self._crowd * _SEND_SECONDS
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
        # A clock that is not acted on gets time again when the obstacle is gone.
        if self.clock.expired and self._services.availability.holds():
            if self._services.house.can_play(self.house_players):
                self._record_and_show(self.room.time_up())
            else:
                self.clock.restart()

    def _record_and_show(self, records: Iterable[Record]) -> None:
        self._journal.then(self._show, self._record(records), self.clock.stage)

    def _record(self, records: Iterable[Record]) -> list[wire.Event]:
        """Apply and store these records, and all that follow from them."""
        room = self.room
        events: list[wire.Event] = []
        for each in records:
            if type(each) is Scored and room.race:
                events += map(self._apply, room.race.due_drafts())
            events.append(self._apply(each))
            if type(each) is not Moved and is_about_removal(each):
                self._save()
                if not room.is_hall:  # where everybody would then ask for it all
                    changed = wire.HistoryChanged(room.id)
                    self._journal.then(self._services.broadcast.notify, changed)
        while record := room.follow_up():
            events.append(self._apply(record))
        has_joined = False
        if not events:
            self.clock.set(self.room.stage(self._abandon_ms))
        elif not _CHANGES_SUMMARY.isdisjoint(map(type, events)):
            movers = [it.name for it in events if isinstance(it, wire.Joined | wire.Left)]
            self._save(movers if len(movers) == len(events) else None)
            has_joined = wire.Joined in map(type, events)
        elif len(room.players) > 2 and room.mover and any(getattr(it, "out", ()) for it in events):
            self._save()
        if self.clock.is_long or ((stage := self.clock.stage) and stage[1] > MOMENT_MS):
            self._keeper().note(has_joined)
        return events

    def _keeper(self) -> ClockKeeper:
        if self._clock_keeper is None:
            save = partial(_save_clock, self._services, self._number, self.room)
            self._clock_keeper = ClockKeeper(self.room, self.clock, self._services.uptime, save)
        return self._clock_keeper

    def _apply(self, record: Record) -> wire.Event:
        room = self.room
        if type(record) in _OPEN_A_ROUND:
            record.at = now_ms()  # type: ignore[union-attr]
        if self._recaps is not None and (recap := recap_before(record, room, self.clock.left_ms)):
            self._recaps[room.seq + 1] = recap
        event = room.apply(record)
        time_ms = self.clock.set(room.stage(self._abandon_ms))
        if room.match and isinstance(event, WITH_STATE):
            event.state = room.match.state_for_msgpack(time_ms)
            if type(event) is wire.Scored:
                views.withhold_solution(event, room)
        self._journal.append(event_row(self._number, event.seq, record))
        return event

    def _save(self, movers: Sequence[str] | None = None) -> None:
        journal, room = self._journal, self.room
        summary, tournament = views.summary(room, now_ms()), room.opened.tournament
        journal.write_along(
            save_room,
            self._services.hooks,
            SavedRoom(self._number, summary, tournament, room.conduct, movers=movers),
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
            if self._recaps and (recap := self._recaps.pop(event.seq, None)):
                self._services.broadcast.recap(recap, self._presence)
            self._services.broadcast.publish(event, self._presence)
            if type(event) in _CHANGES_SUMMARY:
                self._after(event)

    def _after(self, event: wire.Event) -> None:
        room = self.room
        if room.opened.is_listed:
            self._services.broadcast.signal(Topic.ROOMS)
        elif (group := room.opened.group) and isinstance(event, wire.Started | wire.Ended):
            self._services.broadcast.signal(Topic.GROUP, group)
        for name in room.opened.lineup if room.opened.is_rematch and not room.is_hall else ():
            self._services.broadcast.signal(Topic.ROOMS, name)
        report_withdrawals(self._services.broadcast, room, event)
        if isinstance(event, wire.Started):
            log_start(room)
        elif isinstance(event, wire.Ended):
            log_end(room, event)
            metrics.GAMES.labels(room.opened.game, event.reason).inc()
            self._owner.release(room.id)
        elif not room.is_hall:  # whose presence is told in its own time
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


def _save_clock(services: RoomServices, number: int, room: Room, clock: clocks.StoredClock) -> None:
    """Store a long clock, and tell the players that their list of rooms has changed."""
    services.journal.write_along(clocks.save, number, clock, is_news(room))
    for name in room.opened.lineup or [player.name for player in room.players if not room.race]:
        services.journal.then(services.broadcast.signal, Topic.ROOMS, name)

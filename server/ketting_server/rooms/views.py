"""A room as clients see it."""

from collections.abc import Iterable
from copy import copy

from ketting import protocol as wire
from ketting import scoring
from ketting.games import MAX_RACERS
from ketting.protocol import Code, Refused
from ketting.protocol.codec import to_json
from ketting.protocol.events import WITH_STATE
from ketting_server.access import may_learn_code
from ketting_server.rooms.room import Room
from ketting_server.rooms.thing import room_as_thing

_PAGE_BYTES = 256 * 1024


def snapshot(room: Room, name: str, time_ms: int) -> wire.Snapshot:
    seat, match, opened = room.seat_of(name), room.match, room.opened
    attempts_left, best = match.secrets(seat) if match and seat else (None, None)
    state = None
    if match:
        state = match.final_state() if room.result else match.state(time_ms)
    present = {name, *room.online}  # whoever gets a snapshot is in the room from then on
    online = [player.name for player in room.players if player.name in present]
    return wire.Snapshot(
        room=room.id,
        seq=room.seq,
        game=opened.game,
        status=room.status,
        settings=room.settings.shown(),
        host=room.host,
        players=room.players,
        seat=seat,
        state=state,
        result=room.result,
        attempts_left=attempts_left,
        best=best,
        online=online,
        chat=room.chat,
        private=opened.private,
        auto_start=opened.auto_start,
        rated=room.is_rated,
        tournament=opened.tournament if _has_code_of_tournament(name, room) else None,
        host_left=room.host_left,
        lineup=opened.lineup,
        lesson=opened.lesson,
        own_puzzles=opened.has_own_puzzles,
        among_equals=opened.is_among_equals,
        title=opened.title,
        opened_at=opened.opened_at,
        group=opened.group,
        removed=room.removed,
        challenge=opened.challenge,
        unrated=room.unrated,
    )


def _has_code_of_tournament(name: str, room: Room) -> bool:
    return bool(room.opened.tournament) and may_learn_code(name, room_as_thing(room.opened, room))


def summary(room: Room, now: int) -> wire.RoomSummary:
    return wire.RoomSummary(
        room=room.id,
        game=room.opened.game,
        status=room.status,
        seats=room.settings.seats,
        players=room.players,
        host=room.host,
        settings=room.settings.shown(),
        private=room.opened.private,
        rated=room.is_rated,
        reserved=bool(room.opened.lineup),
        result=room.result,
        ended_at=now if room.result else None,
        host_left=room.host_left,
        lesson=room.opened.lesson,
        own_puzzles=room.opened.has_own_puzzles,
        title=room.opened.title,
        opened_at=room.opened.opened_at,
        group=room.opened.group,
        removed=room.removed,
        points=_points(room) if room.opened.group else (),
        challenge=room.opened.challenge,
        invited=room.invited,
        out=room.out,
        unrated=room.unrated,
    )


def _points(room: Room) -> tuple[float | None, ...]:
    if not room.result:
        return ()
    won = room.race.scores if room.race else scoring.points(room.result.places)
    struck_off, by_seat = set(room.struck_off), zip(room.players, won, strict=False)
    return tuple(None if player.name in struck_off else points for player, points in by_seat)


class HistoryPage:
    """One page of the events after `after`. A state in it has its turn's full time."""

    def __init__(self, after: int, states: bool, is_sealed: bool) -> None:
        self.events: list[wire.Event] = []
        self._after = after
        self._states = states
        self._is_sealed = is_sealed
        self._bytes = 0

    def take(self, room: Room, event: wire.Event) -> bool:
        """Returns whether the page is full."""
        if event.seq > self._after:
            if self._states and room.match:
                add_state(event, room, room.match.stage[1])
            if self._is_sealed:
                withhold_solution(event, room)
            self.events.append(event)
            self._bytes += len(to_json(event))
        return self._bytes > _PAGE_BYTES


def brief_page(hall: Room, events: Iterable[wire.Event], states: bool) -> wire.Events:
    """One page with copies of these events, which have their states."""
    if not hall.is_hall:
        raise Refused(Code.BAD_MESSAGE, f"a history is only `brief` above {MAX_RACERS} seats")
    page, size = wire.Events(hall.id, [], False, hall.opened.game), 0
    for event in map(copy, events):
        if size > _PAGE_BYTES:
            page.more = True
            break
        if not states and isinstance(event, WITH_STATE):
            event.state = None
        page.events.append(event)
        size += len(to_json(event))
    return page


def withhold_solution(event: wire.Event, room: Room) -> None:
    """Take out a solution that can still earn points at another table."""
    if isinstance(event, wire.Scored) and room.opened.shares_its_puzzles:
        event.solution = None


def add_state(event: wire.Event, room: Room, time_ms: int) -> None:
    if isinstance(event, WITH_STATE) and room.match:
        event.state = room.match.state(time_ms)

"""A client's copy of a room: its last snapshot, brought up to date by each event."""

from typing import Any

from msgspec.structs import replace

from ketting import protocol as wire
from ketting.chain import Result
from ketting.games import Miss, is_hall
from ketting.protocol import Event, RaceState, Snapshot
from ketting.protocol.replies import can_count


def advance(room: Snapshot, event: Event, name: str | None) -> Snapshot:
    """Apply a room's next event, as the player with this name sees it."""
    changes: dict[str, Any] = {"seq": event.seq}
    if state := getattr(event, "state", None):
        changes["state"] = state
    if isinstance(event, wire.Joined | wire.Left | wire.Started):
        seats = (seat for seat, player in enumerate(event.players, 1) if player.name == name)
        changes |= {"players": event.players, "seat": next(seats, 0)}
    match event:
        case wire.Joined() | wire.Left():
            changes |= {
                "host": event.host,
                "host_left": isinstance(event, wire.Left) and event.host_left,
            }
            if isinstance(event, wire.Joined):
                changes["removed"] = tuple(each for each in room.removed if each != event.name)
            elif event.kicked:
                changes["removed"] = (*room.removed, event.name)
        case wire.Started() | wire.Round():
            attempts = state.puzzle.attempts if isinstance(state, RaceState) else None
            changes |= {"status": "playing", "attempts_left": attempts, "best": None}
        case wire.Progress() if isinstance(room.state, RaceState):
            changes["state"] = _with_attempt(room.state, event.seat, event.miss)
            if (
                event.seat == room.seat
                and room.attempts_left
                and not is_hall(room.settings["seats"])
            ):
                changes["attempts_left"] = room.attempts_left - 1
        case wire.Resigned() if isinstance(state, RaceState) and event.seat in state.absent:
            changes["removed"] = (*room.removed, room.players[event.seat - 1].name)
        case wire.Readmitted():
            changes["removed"] = tuple(each for each in room.removed if each != event.name)
        case wire.ChatSet():
            changes["chat"] = event.on
        case wire.Ended():
            result = Result(event.reason, event.places)
            changes |= {"status": "over", "result": result, "unrated": event.unrated}
            changes["rated"] = room.rated and can_count(result, event.unrated)
    return replace(room, **changes)


def after_verdict(room: Snapshot, judged: wire.Judged) -> Snapshot:
    """Take in the reply to an answer, which in a hall is all that a pupil hears of it."""
    if not (is_hall(room.settings["seats"]) and isinstance(room.state, RaceState) and room.seat):
        return room
    if judged.attempts_left is None:
        return replace(room, state=_with_attempt(room.state, room.seat, judged.miss))
    return replace(room, attempts_left=judged.attempts_left)


def _with_attempt(state: RaceState, seat: int, miss: Miss) -> RaceState:
    misses = list(state.misses)
    known = [each for each in (misses[seat - 1], miss) if each is not None]
    misses[seat - 1] = min(known, default=None)
    return replace(state, misses=misses)

"""Whose turn it is, who is still in the game, and whom a rematch waits for."""

from collections.abc import Iterable

from ketting.protocol import RaceState, RoomSummary, Snapshot


def is_playing(room: Snapshot | None) -> bool:
    """Whether the seat that this snapshot is for is still in a running game."""
    if room is None or room.status != "playing" or not room.seat or room.state is None:
        return False
    if isinstance(room.state, RaceState):
        return room.seat not in room.state.resigned
    return room.seat in room.state.alive and room.state.next != 0


def own_turn(room: Snapshot | None) -> int | None:
    """Return the number of the turn that waits for that seat. In a race, each round is one."""
    if room is None or room.state is None or not is_playing(room):
        return None
    if isinstance(room.state, RaceState):
        return room.state.round if room.state.break_ms is None else None
    return room.state.turn if room.state.next == room.seat else None


def rematches(own: Iterable[RoomSummary], name: str) -> set[str]:
    """Find the rematches that wait for this player, among the rooms of `list` with `mine`."""
    kept = (it for it in own if it.reserved and it.status == "waiting" and not it.challenge)
    return {it.room for it in kept if name not in (it.host, *(each.name for each in it.players))}

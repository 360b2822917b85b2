"""Timeouts and crashes in a row, which end in a resignation that nobody chose."""

from collections import defaultdict

from ketting.protocol import ChainState, Snapshot

LAST_CHANCE = "Miss this turn too, and you are out."

_TIMES = {1: "", 2: " twice in a row", 3: " three times in a row"}


class Misses:
    """Counts each seat's latest timeouts and crashes in a row, as far as they were seen."""

    def __init__(self) -> None:
        self._in_a_row: dict[int, list[str]] = defaultdict(list)

    def note(self, seat: int, ending: str) -> None:
        """Note how a turn ended: by its fault, or else its outcome."""
        if ending in ("timeout", "crash"):
            self._in_a_row[seat].append(ending)
        else:
            self._in_a_row.pop(seat, None)

    def in_words(self, seat: int, count: int | None = None) -> str:
        """Word a seat's misses, such as `out of time three times in a row`."""
        seen = self._in_a_row[seat]
        count = count or len(seen) or 1
        what = "without a move" if "crash" in seen else "out of time"
        return what + _TIMES.get(count, f" {count} times in a row")


def has_last_chance(room: Snapshot, seat: int) -> bool:
    state = room.state
    if not (isinstance(state, ChainState) and state.timeouts and state.next):
        return False
    count = state.timeouts[seat - 1]
    return seat in state.alive and count > 0 and count + 1 == room.settings.get("max_timeouts")

"""Whose turn it is, with all that follows from that worked out once."""

from functools import cache, lru_cache

from ketting.chain.turns import Seats, Turns
from ketting_client.fast_rules.rules import NOBODY, OWNER_SHIFT, TWO_BITS, with_a_point
from ketting_client.search.byte_layout import as_bits

_CODES = range(256)


class Turn:
    """Get one from `turn_of`. Its tables go by a cell's byte."""

    __slots__ = ("_turns", "after_quiet", "alive", "legal", "quiet", "rivals", "seat")

    def __init__(self, seat: int, alive: Seats, opening: bool, idle: int) -> None:
        self._turns = Turns(0, seat, alive, opening, idle, ())
        self.seat, self.alive = seat, alive
        #: Those whose last cell ends the explosions.
        self.rivals = 0 if opening else as_bits(alive) & ~(1 << seat)
        self.legal = owned_by(NOBODY, seat) if seat else owned_by()
        #: The cell after a move that can put nobody out, and 0 for any other move.
        self.quiet = _quiet_moves(seat) if seat and not opening else owned_by()
        #: The turn that follows such a move, once one has been played.
        self.after_quiet: Turn | None = None

    @property
    def opening(self) -> bool:
        return self._turns.opening


turn_of = cache(Turn)


@lru_cache(maxsize=1 << 14)
def turn_after(turn: Turn, placed: bool, holders: int) -> Turn:
    holding = tuple(seat for seat in turn.alive if holders >> seat & 1)
    turns = turn._turns.after_turn(placed, holding)
    return turn_of(turns.next, turns.alive, turns.opening, turns.idle)


@cache
def owned_by(*owners: int) -> bytes:
    return bytes(code >> OWNER_SHIFT in owners for code in _CODES)


@cache
def _quiet_moves(seat: int) -> bytes:
    legal = owned_by(NOBODY, seat)
    return bytes(with_a_point(c, seat) if legal[c] and c & TWO_BITS else 0 for c in _CODES)

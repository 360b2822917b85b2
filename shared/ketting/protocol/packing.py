"""A chain-reaction state for msgpack, without making a string of each row first."""

from functools import cache

from msgspec import Raw, msgpack

from ketting.chain.game import Game, joined_rows, turns_of
from ketting.chain.position import ChainState

BySeat = tuple[int, ...] | None


def state_for_msgpack(
    game: Game, time_ms: int, banks: BySeat = None, timeouts: BySeat = None
) -> ChainState:
    """As `Game.to_state` but quicker, and good for nothing but encoding."""
    board, turns = game.board, turns_of(game)
    list_header, row_header = _headers(board.width, board.height)
    owners, points = joined_rows(game, row_header)
    rest = Raw(list_header + owners), Raw(list_header + points), time_ms, banks, timeouts
    return ChainState(turns.turn, turns.next, turns.alive, turns.opening, turns.idle, *rest)  # type: ignore[arg-type]


@cache
def _headers(width: int, height: int) -> tuple[bytes, bytes]:
    """What msgpack writes before a list of rows, and before each row."""
    return msgpack.encode([0] * height)[:-height], msgpack.encode("0" * width)[:-width]

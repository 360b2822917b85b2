"""A board that changes in place."""

from collections.abc import Iterable
from itertools import compress
from typing import Any

from ketting.chain import Board, Cell, Game, NotPlaying
from ketting.errors import KettingError
from ketting_client.fast_rules.rules import NOBODY, OWNER_SHIFT
from ketting_client.search.byte_layout import NOWHERE, WALLS, layout_of, place, points_of
from ketting_client.search.turn import Turn, owned_by, turn_after, turn_of

#: The cell that was played, the part of the board that changed, what that held, and the turn.
_Step = tuple[int, Any, Any, Turn]

_WHOLE_BOARD = slice(None)
_EVERYBODY = -1


class Position:
    """A `Game` for a search: `play` changes it, and `undo` changes it back.

    >>> position = Position(Game(Board(3, 3)))
    >>> position.play(1, 1)
    >>> position.next, position.cells_of(1)
    (2, [(1, 1)])
    >>> position.undo()
    >>> position.to_game() == Game(Board(3, 3))
    True
    """

    def __init__(self, game: Game) -> None:
        layout = layout_of(game.board)
        self._start, self._open = game, game.board.cells
        self._index, self._moves = layout.index, layout.moves
        self._cells, self._work = layout.cells(game), layout.work()
        self._shared = layout.shared(self._cells)
        self._turn = turn_of(game.next, game.alive, game.opening, game.idle)
        self._steps: list[_Step] = []
        self._games: list[tuple[_Step, Game]] = []

    @property
    def board(self) -> Board:
        return self._start.board

    @property
    def next(self) -> int:
        """The seat to move; 0 once the game is over."""
        return self._turn.seat

    @property
    def alive(self) -> tuple[int, ...]:
        """The seats still in."""
        return self._turn.alive

    def legal_moves(self) -> list[Cell]:
        """List where the mover may place, in reading order; nowhere once the game is over."""
        return [*compress(self._open, self._cells.translate(self._turn.legal, WALLS))]

    def play(self, x: int, y: int) -> None:
        """Take the mover's turn. A pass, (0, 0), or an illegal move only ends it."""
        turn, cell = self._turn, self._index.get((x, y), NOWHERE)
        before = self._cells[cell]
        if after := turn.quiet[before]:
            self._steps.append((cell, cell, before, turn))
            self._cells[cell] = after
            if not turn.after_quiet:
                turn.after_quiet = turn_after(turn, True, _EVERYBODY)
            self._turn = turn.after_quiet
        else:
            self._play_in_full(turn, cell if turn.legal[before] else NOWHERE)

    def undo(self) -> None:
        """Take back the latest `play`."""
        try:
            _, part, before, self._turn = self._steps.pop()
        except IndexError:
            raise KettingError("there is no move to undo") from None
        self._cells[part] = before

    def owner_at(self, x: int, y: int) -> int:
        """Return the seat that holds (x, y), or 0."""
        if not self._turn.seat:
            return self.to_game().owner_at(x, y)
        cell = self._index.get((x, y))
        return self._cells[cell] >> OWNER_SHIFT if cell else NOBODY

    def points_at(self, x: int, y: int) -> int:
        """Return the points on (x, y); 0 on a wall or off the board."""
        if not self._turn.seat:
            return self.to_game().points_at(x, y)
        return points_of(self._cells[self._index.get((x, y), NOWHERE)])

    def cells_of(self, seat: int) -> list[Cell]:
        """List the cells that a seat holds, in reading order."""
        if not self._turn.seat:
            return self.to_game().cells_of(seat)
        return [*compress(self._open, self._cells.translate(owned_by(seat), WALLS))]

    def to_game(self) -> Game:
        """Return the `Game` that the same moves lead to.

        Only that knows the order in which seats went out, and the wave at which a win stopped.
        """
        steps, games = self._steps, self._games
        del games[len(steps) :]
        while games and games[-1][0] is not steps[len(games) - 1]:  # it was undone since
            games.pop()
        game = games[-1][1] if games else self._start
        for step in steps[len(games) :]:
            games.append((step, game := game.play(*self._moves[step[0]])))
        return game

    def __str__(self) -> str:
        return str(self.to_game())

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy by replaying the moves, so that a copy has its own memory and can undo as far."""
        return _after, (self._start, [self._moves[step[0]] for step in self._steps])

    def _play_in_full(self, turn: Turn, cell: int) -> None:
        if not turn.seat:
            raise NotPlaying("the game is over")
        self._steps.append((cell, _WHOLE_BOARD, self._cells.copy(), turn))
        holders = _EVERYBODY
        if cell != NOWHERE or turn.opening:
            holders = place(self._shared, self._work, cell, turn.seat, turn.rivals)
        self._turn = turn_after(turn, cell != NOWHERE, holders)


def _after(game: Game, moves: Iterable[Cell]) -> Position:
    position = Position(game)
    for move in moves:
        position.play(*move)
    return position

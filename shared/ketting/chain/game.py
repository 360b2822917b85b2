"""A game of chain reaction at one moment."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

import msgspec

from ketting.chain import drawing, position
from ketting.chain.board import Board, Cell, check_seats
from ketting.chain.position import ChainState
from ketting.chain.turns import NotPlaying, Result, Turns
from ketting.errors import InvalidInput

PASS: Cell = (0, 0)

Outcome = Literal["placed", "pass", "illegal"]


class Wave(NamedTuple):
    """The cells that explode together, and the board after they did."""

    exploded: list[Cell]
    owners: list[str]
    points: list[str]


class Game:
    """An immutable position. Every step returns the next `Game`.

    >>> game = Game(Board(3, 3), seats=2).play(1, 1).play(3, 3).play(1, 1)
    >>> game.owners
    ['010', '100', '002']
    >>> game.next, game.outcome(2, 1)
    (2, 'illegal')
    """

    __slots__ = ("_board", "_owners", "_points", "_seats", "_turns")

    def __init__(self, board: Board | None = None, seats: int = 2) -> None:
        self._board = board or Board.from_rows(["." * 10] * 10)
        check_seats(self._board, seats)
        self._seats = seats
        self._owners = self._points = 0
        self._turns = Turns.first(seats)

    @staticmethod
    def from_state(state: ChainState | Mapping[str, Any], seats: int | None = None) -> "Game":
        """The game in a wire `state`. Without `seats`, the highest seat in sight is the last."""
        try:
            typed = state if isinstance(state, ChainState) else msgspec.convert(state, ChainState)
        except msgspec.ValidationError as error:
            raise InvalidInput(f"not a chain-reaction state: {error}") from None
        return _game(*position.from_state(typed, seats))

    @staticmethod
    def from_text(text: str | bytes, seats: int | None = None) -> "Game":
        """The game in the contest's text, which leaves the round and the seats to be inferred."""
        return _game(*position.from_text(text, seats))

    def to_state(self, time_ms: int = 0, banks: tuple[int, ...] | None = None) -> ChainState:
        """The wire `state`, with `time_ms` left for this turn."""
        turns = self.turn, self.next, self.alive, self.opening, self.idle
        return ChainState(*turns, self.owners, self.points, time_ms, banks)

    def to_text(self) -> str:
        """What a contest program reads. In a finished game, the seat is the winner's."""
        seat = self.next or min(self.alive, default=1)
        return drawing.write_position(seat, self.owners, self.points)

    @property
    def board(self) -> Board:
        return self._board

    @property
    def seats(self) -> int:
        """How many seats the game began with."""
        return self._seats

    @property
    def turn(self) -> int:
        """The number of the turn to be played, from 1."""
        return self._turns.turn

    @property
    def next(self) -> int:
        """The seat to move; 0 once the game is over."""
        return self._turns.next

    @property
    def alive(self) -> tuple[int, ...]:
        """The seats still in."""
        return self._turns.alive

    @property
    def opening(self) -> bool:
        """Whether round one is still on."""
        return self._turns.opening

    @property
    def idle(self) -> int:
        """How many turns in a row have placed nothing."""
        return self._turns.idle

    @property
    def result(self) -> Result | None:
        """The reason and the places, once the game is over."""
        return self._turns.result()

    @property
    def owners(self) -> list[str]:
        """Rows of seat digits, `0` for an empty cell and `X` for a wall."""
        return self._board._layout.rows(self._owners)

    @property
    def points(self) -> list[str]:
        """Rows of point digits, with `X` for a wall."""
        return self._board._layout.rows(self._points)

    def owner_at(self, x: int, y: int) -> int:
        """The seat that holds (x, y), or 0."""
        return self._board._layout.at(self._owners, (x, y)) if self._board.is_open(x, y) else 0

    def points_at(self, x: int, y: int) -> int:
        """The points on (x, y); 0 on a wall or off the board."""
        return self._board._layout.at(self._points, (x, y)) if self._board.is_open(x, y) else 0

    def cells_of(self, seat: int) -> list[Cell]:
        """The cells that a seat holds, in reading order."""
        layout = self._board._layout
        return layout.cells(layout.held_by(self._owners, seat))

    def legal_moves(self) -> list[Cell]:
        """Where the mover may place, in reading order; nowhere once the game is over."""
        if not self.next:
            return []
        layout = self._board._layout
        empty, own = layout.held_by(self._owners, 0), layout.held_by(self._owners, self.next)
        return layout.cells(empty | own)

    def outcome(self, x: int, y: int) -> Outcome:
        """What playing (x, y) would count as."""
        if self._board._layout.takes(self._owners, (x, y), self._turns.next) is not None:
            return "placed"
        return "pass" if (x, y) == PASS else "illegal"

    def play(self, x: int, y: int) -> "Game":
        """The game after the mover's turn. A pass, (0, 0), or an illegal move only ends it."""
        turns = self._turns
        if not turns.next:
            raise NotPlaying("the game is over")
        layout, owners, points = self._board._layout, self._owners, self._points
        shift, exploded = layout.takes(owners, (x, y), turns.next), 0
        if shift is not None:
            owners |= turns.next << shift
            points += 1 << shift
            if exploded := layout.full(points):
                *_, (_, points, reached) = self._cascade(points)
                owners = layout.capture(owners, reached, turns.next, points)
        # Only an explosion or the end of round one can leave a seat without a cell.
        holding = self._holding(owners) if exploded or turns.opening else turns.alive
        turns = turns.after_turn(shift is not None, holding)
        return _game(self._board, self._seats, owners, points, turns)

    def resign(self, seat: int) -> "Game":
        """The game after a seat gives up. Its cells stay."""
        if not self.next or seat not in self.alive:
            raise NotPlaying(f"seat {seat} is not in the game" if self.next else "the game is over")
        turns = self._turns.after_resignation(seat, self._holding(self._owners))
        return _game(self._board, self._seats, self._owners, self._points, turns)

    def waves(self, x: int, y: int) -> list[Wave]:
        """The waves that playing (x, y) would set off, for animation."""
        layout = self._board._layout
        if not self.next or (shift := layout.takes(self._owners, (x, y), self.next)) is None:
            return []
        owners = self._owners | self.next << shift
        return [
            Wave(
                layout.cells(exploded),
                layout.rows(layout.capture(owners, reached, self.next, points)),
                layout.rows(points),
            )
            for exploded, points, reached in self._cascade(self._points + (1 << shift))
        ]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        stage = f"seat {self.next} to move" if self.next else "over"
        size = f"{self._board.width}×{self._board.height}"
        return f"<Game {size}, {self._seats} seats, turn {self.turn}, {stage}>"

    def __str__(self) -> str:
        """The board for `print`: each cell as seat:points."""
        marks = {"0": " . ", "X": "XXX"}
        return "\n".join(
            " ".join(marks.get(o, f"{o}:{p}") for o, p in zip(*row, strict=True)).rstrip()
            for row in zip(self.owners, self.points, strict=True)
        )

    def _cascade(self, points: int) -> Iterator[tuple[int, int, int]]:
        layout, turns = self._board._layout, self._turns
        if turns.opening:
            return layout.cascade(points, None)
        rivals = [layout.held_by(self._owners, seat) for seat in turns.alive if seat != turns.next]
        return layout.cascade(points, sum(rivals))

    def _holding(self, owners: int) -> tuple[int, ...]:
        held_by = self._board._layout.held_by
        return tuple([seat for seat in self._turns.alive if held_by(owners, seat)])

    def _key(self) -> tuple[object, ...]:
        turns = (self.turn, self.next, self.alive, self.opening, self.idle)
        return (self._board, self._seats, self._owners, self._points, *turns)


def turns_of(game: Game) -> Turns:
    """Read five properties in one call, for the code that the server runs at every move."""
    return game._turns


def with_turns(game: Game, **changes: Any) -> Game:
    """The same board with other `Turns` fields, such as another number for this turn."""
    turns = msgspec.structs.replace(game._turns, **changes)
    return _game(game._board, game._seats, game._owners, game._points, turns)


def joined_rows(game: Game, row_start: bytes) -> tuple[bytes, bytes]:
    """The owners and the points, each in one piece with `row_start` before every row."""
    join = game._board._layout.joined_rows
    return join(game._owners, row_start), join(game._points, row_start)


def _game(board: Board, seats: int, owners: int, points: int, turns: Turns) -> Game:
    game = Game.__new__(Game)
    game._board, game._seats, game._turns = board, seats, turns
    game._owners, game._points = owners, points
    return game

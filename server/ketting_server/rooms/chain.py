"""Chain reaction in a room."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, ClassVar, NamedTuple, Self

import msgspec
from msgspec.structs import replace

from ketting import protocol as wire
from ketting.chain import MAPS, PASS, Board, Game
from ketting.chain.board import check_seats
from ketting.chain.clock import Clock
from ketting.chain.game import turns_of, with_turns
from ketting.errors import InvalidInput
from ketting.protocol import Code, Refused
from ketting.protocol import settings as given
from ketting.protocol.codec import without_nil
from ketting.protocol.packing import state_for_msgpack
from ketting.puzzles import Puzzle
from ketting.reasons import Reason
from ketting.text import quoted
from ketting_server.rooms.conduct import Conduct
from ketting_server.rooms.match import Decision, Settings
from ketting_server.rooms.records import Deal, Ended, Moved, Record, Resigned, TakenBack, TimedOut


class ChainSettings(given.ChainSettings, frozen=True):
    needs_deal: ClassVar[bool] = False

    @property
    def can_be_rated(self) -> bool:
        return self.position is None

    @classmethod
    def for_matchmaking(cls, only_bots: bool) -> dict[str, Any]:
        return {}

    def checked(self) -> Self:
        if self.map is not None:
            if self.map not in MAPS:
                raise InvalidInput(f"there is no map {quoted(self.map)}; try {', '.join(MAPS)}")
            if self.board not in (None, MAPS[self.map].rows):
                raise InvalidInput("give a board or a map, not both")
        board = self._board()
        if self.position and (self.board or self.map) and self._given_board() != board:
            raise InvalidInput("the position is on another board: leave the board out")
        if (self.width or board.width, self.height or board.height) != (board.width, board.height):
            raise InvalidInput(f"the board is {board.width}×{board.height}: leave the size out")
        check_seats(board, self.seats)
        rows = board.rows if self.map or self.position else self.board
        sized = replace(self, width=board.width, height=board.height, board=rows)
        if self.bank_ms or self.increment_ms:
            return replace(sized, bank_ms=self.bank_ms or 0, increment_ms=self.increment_ms or 0)
        return replace(sized, bank_ms=None, increment_ms=None)

    def shown(self) -> dict[str, Any]:
        position = self.position and self.position.to_setting()
        return without_nil(msgspec.structs.asdict(self) | {"position": position})

    def deal(self, rng: Random) -> Iterator[tuple[Puzzle, Any]]:
        return iter(())

    def start(self, players: Sequence[wire.Player], deal: Deal) -> "ChainMatch":
        clock = Clock.start(len(players), self.move_ms, self.bank_ms or 0, self.increment_ms or 0)
        game = self._position() or Game(self._board(), len(players))
        return ChainMatch(game, clock, self.max_timeouts)

    def _position(self) -> Game | None:
        if self.position is None:
            return None
        return Game.from_state(self.position.to_state(self.seats), self.seats)

    def _board(self) -> Board:
        return game.board if (game := self._position()) else self._given_board()

    def _given_board(self) -> Board:
        if self.board is not None:
            return Board.from_rows(self.board)
        if self.map is not None:
            return MAPS[self.map]
        return Board.from_rows(["." * (self.width or 10)] * (self.height or 10))


def has_banks(settings: Settings) -> bool:
    return isinstance(settings, ChainSettings) and settings.bank_ms is not None


def has_position(settings: Settings) -> bool:
    return isinstance(settings, ChainSettings) and settings.position is not None


class Moment(NamedTuple):
    """All that a takeback has to bring back of a match."""

    game: Game
    banks: tuple[int, ...] | None
    timeouts: tuple[int, ...] | None

    def as_record(self) -> TakenBack:
        state = replace(self.game.to_state(0, self.banks), timeouts=self.timeouts)
        return TakenBack(state, turns_of(self.game).gone)


class ChainMatch:
    __slots__ = (
        *("_game", "_max_timeouts", "_timeouts", "_turns", "_unmoved"),
        *("clock", "conduct", "mover", "stage"),
    )

    def __init__(self, game: Game, clock: Clock, max_timeouts: int) -> None:
        self.clock = clock
        self.conduct = [Conduct() for _ in range(game.seats)]
        self._max_timeouts = max_timeouts
        self._timeouts: tuple[int, ...] | None = None  # by seat, in a row; None if all are 0
        self._turns = turns_of(game)
        self._unmoved = tuple(range(1, game.seats + 1))
        self._advance(game)

    @property
    def game(self) -> Game:
        return self._game

    @property
    def moment(self) -> Moment:
        return Moment(self._game, self.clock.banks, self._timeouts)

    @property
    def never_played(self) -> tuple[int, ...]:
        """The seats that left or ran out of time before their first move."""
        alive, conduct = self._game.alive, self.conduct
        return tuple(it for it in self._unmoved if it not in alive or conduct[it - 1].in_a_row)

    def decide(self, seat: int, request: wire.Move | wire.Answer | wire.Resign) -> Decision:
        if isinstance(request, wire.Move):
            if request.turn != (turn := self._turns.turn):
                raise Refused(Code.STALE_TURN, f"it is turn {turn}, not {request.turn}")
            if seat != self.mover:
                raise Refused(Code.NOT_YOUR_TURN, f"it is seat {self.mover}'s turn")
            if request.fault and (request.x, request.y) != PASS:
                raise Refused(Code.BAD_MESSAGE, "a `fault` goes with a pass, which is (0, 0)")
            return Moved(request.x, request.y, None, request.fault), wire.Ok(request.room)
        if isinstance(request, wire.Answer):
            raise Refused(Code.BAD_MESSAGE, "chain reaction takes a `move`, not an `answer`")
        if seat not in self._game.alive:
            raise Refused(Code.NOT_PLAYING, Reason.ALREADY_OUT())
        return Resigned(seat), wire.Ok(request.room)

    def time_up(self) -> Record:
        return TimedOut(self.stage[1])

    def follow_up(self) -> Record | None:
        game = self._game
        if not self.mover and (result := game.result):
            return Ended(result.reason, result.places)
        if self._timeouts and self._max_timeouts:
            for seat in game.alive:
                if self._timeouts[seat - 1] >= self._max_timeouts:
                    return Resigned(seat, "timeouts")
        return None

    def apply(self, record: Record, room: str, seq: int) -> wire.Event:
        before, turn, seat = self._game, self._turns.turn, self.mover
        if isinstance(record, Moved):
            x, y, took_ms, fault = record.x, record.y, record.took_ms, record.fault
            if seat in self._unmoved and not fault:
                self._unmoved = tuple(it for it in self._unmoved if it != seat)
            if self.clock.banks:
                self.clock = self.clock.after_turn(seat, took_ms or 0)
            out = self._advance(before.play(x, y))
            outcome: str = before.outcome(x, y) if self._turns.idle else "placed"
        elif isinstance(record, TimedOut):
            (x, y), took_ms, fault, outcome = PASS, record.took_ms, None, "timeout"
            self.clock = self.clock.after_timeout(seat)
            out = self._advance(before.play(x, y))
        else:
            assert isinstance(record, Resigned)
            others = (it for it in self._advance(before.resign(record.seat)) if it != record.seat)
            return wire.Resigned(room, seq, record.seat, (record.seat, *others), None, record.cause)
        self._count(seat, fault or outcome, took_ms)
        return wire.Moved(room, seq, turn, seat, x, y, outcome, out, None, took_ms, fault)

    def take_back(self, record: TakenBack) -> None:
        """Go back, but count the turns on: a move for an earlier number then stays stale."""
        state = record.state
        self.clock, self._timeouts = replace(self.clock, banks=state.banks), state.timeouts
        for index, conduct in enumerate(self.conduct):
            conduct.in_a_row = state.timeouts[index] if state.timeouts else 0
        game = Game.from_state(state, self._game.seats)
        self._advance(with_turns(game, turn=self._turns.turn + 1, gone=record.gone))

    def state(self, time_ms: int) -> wire.ChainState:
        state = self._game.to_state(time_ms if self.mover else 0, self.clock.banks)
        return replace(state, timeouts=self._timeouts)

    def final_state(self) -> wire.ChainState:
        return replace(self.state(0), next=0)

    def state_for_msgpack(self, time_ms: int) -> wire.ChainState:
        left_ms = time_ms if self.mover else 0
        return state_for_msgpack(self._game, left_ms, self.clock.banks, self._timeouts)

    def secrets(self, seat: int) -> tuple[None, None]:
        return None, None

    def _count(self, seat: int, ending: str, took_ms: int | None) -> None:
        """Note a turn, which ended in this fault or outcome."""
        conduct = self.conduct[seat - 1]
        if took_ms is not None:
            conduct.turns += 1
            conduct.total_ms += took_ms
            if took_ms > conduct.longest_ms:
                conduct.longest_ms = took_ms
        if ending != "placed" or self._timeouts:
            conduct.count(ending)
            in_a_row = tuple(each.in_a_row for each in self.conduct)
            self._timeouts = in_a_row if any(in_a_row) else None

    def _advance(self, game: Game) -> tuple[int, ...]:
        """Go on to this position, and return the seats that it puts out."""
        was, turns = self._turns.alive, turns_of(game)
        self._game, self._turns, self.mover = game, turns, turns.next
        self.stage = turns.turn, self.clock.time_ms(turns.next)
        return () if was == turns.alive else tuple(it for it in was if it not in turns.alive)

"""Plays one arena game, and notes how each player behaved."""

import time
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from ketting.chain import PASS, Board, Game, Result
from ketting.games import CHAIN
from ketting.replay import Entry, Resignation, take_step
from ketting_client.arena.schedule import Pairing
from ketting_client.players.player import Budget, Fault, Overtime, Player
from ketting_client.players.spec import Spec

# As in a room, where three timeouts in a row resign a seat.
MAX_FAULTS_IN_A_ROW = 3
_KEPT_OUTPUT = 64 * 1024


@dataclass
class Conduct:
    """One player in one game. `log` has what it printed, with a line for each fault."""

    crashes: int = 0
    timeouts: int = 0
    illegal: int = 0
    turns: int = 0
    total_ms: float = 0
    longest_ms: float = 0
    log: str = ""
    first_fault: str | None = None
    output_at_first_fault: str = ""


@dataclass
class Record:
    """A game that was played. `conduct` is by seat."""

    pairing: Pairing
    steps: list[Entry]
    result: Result
    conduct: list[Conduct]


@dataclass
class Referee:
    specs: tuple[Spec, ...]
    budget: Budget
    start_ms: float
    _has_started: set[Spec] = field(default_factory=set)
    _never_starts: dict[Spec, Fault] = field(default_factory=dict)

    async def play(self, pairing: Pairing) -> Record:
        game = Game(Board.from_rows(pairing.rows), len(pairing.seating))
        steps: list[Entry] = [*pairing.opening]
        for move in pairing.opening:
            game = game.play(*move)
        async with AsyncExitStack() as stack:
            seats = []
            for index in pairing.seating:
                spec = self.specs[index]
                player = spec.create(CHAIN.name, pairing.seed + index, self.start_ms)
                seats.append(_Seat(spec, await stack.enter_async_context(player), pairing.number))
            # Nobody's clock runs while a rival is still starting, and taking the core.
            for seat in seats:
                await self._await_start(seat, game)
            while (result := game.result) is None:
                seat = seats[game.next - 1]
                steps.append(await seat.turn(game, self.budget))
                _, game = take_step(game, steps[-1])
                await self._await_start(seat, game)
        for seat in seats:
            seat.collect_output()
        return Record(pairing, steps, result, [seat.conduct for seat in seats])

    async def _await_start(self, seat: "_Seat", game: Game) -> None:
        """A player that fails to start gives up the game. One that never has gets no more time."""
        if seat.gives_up:
            return
        fault = self._never_starts.get(seat.spec)
        try:
            if fault is None:
                await seat.spec.make_ready(seat.player, CHAIN.name)
                self._has_started.add(seat.spec)
                return
        except Fault as error:
            fault = error
        if isinstance(fault, Overtime) and seat.spec not in self._has_started:
            self._never_starts[seat.spec] = fault
        seat.fail(game, fault)
        seat.gives_up = True


class _Seat:
    def __init__(self, spec: Spec, player: Player, game_number: int) -> None:
        self.spec, self.player = spec, player
        self.conduct = Conduct()
        self.gives_up = False
        self._game_number = game_number
        self._faults_in_a_row = 0

    async def turn(self, game: Game, budget: Budget) -> Entry:
        if self.gives_up:
            return Resignation(game.next)
        try:
            move = await self._timed_choice(game, budget)
        except Fault as fault:
            self.fail(game, fault)
            return "timeout" if isinstance(fault, Overtime) else PASS
        self._faults_in_a_row = 0
        if game.outcome(*move) == "illegal":
            self.conduct.illegal += 1
            self._note(game, f"played {move}, {why_illegal(game, *move)}")
        self.collect_output()
        return move

    def fail(self, game: Game, fault: Fault) -> None:
        if isinstance(fault, Overtime):
            self.conduct.timeouts += 1
        else:
            self.conduct.crashes += 1
        self._faults_in_a_row += 1
        self.gives_up = self._faults_in_a_row >= MAX_FAULTS_IN_A_ROW
        self._note(game, str(fault))

    def collect_output(self) -> str:
        output = self.player.take_output()
        self.conduct.log = (self.conduct.log + output)[-_KEPT_OUTPUT:]
        return output

    async def _timed_choice(self, game: Game, budget: Budget) -> tuple[int, int]:
        began = time.perf_counter()
        try:
            return await self.player.choose(game, budget)
        finally:
            took_ms = 1000 * (time.perf_counter() - began)
            self.conduct.turns += 1
            self.conduct.total_ms += took_ms
            self.conduct.longest_ms = max(self.conduct.longest_ms, took_ms)

    def _note(self, game: Game, cause: str) -> None:
        conduct, output = self.conduct, self.collect_output()
        line = f"game {self._game_number}, turn {game.turn}: {cause}"
        conduct.log += f"\n[{line}]\n"
        if conduct.first_fault is None:
            conduct.first_fault, conduct.output_at_first_fault = line, output


def why_illegal(game: Game, x: int, y: int) -> str:
    if (x, y) in game.board.walls:
        return "which is a wall"
    if owner := game.owner_at(x, y):
        return f"which belongs to seat {owner}"
    return f"which is off the board: x is 1 to {game.board.width} and y 1 to {game.board.height}"

"""Awkward positions and puzzles, and what a player does wrong in them."""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from random import Random

import msgspec

from ketting import puzzles
from ketting.chain import MAPS, PASS, Board, Cell, Game
from ketting.chain.position import ChainState
from ketting.games import CHAIN, SUMS, WORDS
from ketting_client.matches.conduct import PlayerConduct
from ketting_client.matches.referee import why_illegal
from ketting_client.players.budget import Budget, TimeControl
from ketting_client.players.player import BotPlayer, Fault, Overtime
from ketting_client.players.spec import Spec, Unfit
from ketting_client.players.stopwatch import Stopwatch

# A player that lives for a whole game has to last more than one turn.
_TURNS = 2
_PUZZLE_KINDS = ((SUMS.name, SUMS.name), *((WORDS.name, kind) for kind in puzzles.WORD_KINDS))


class Finding(msgspec.Struct):
    """A trial's result. For a fault, `given` is the position or puzzle, and `output` its print."""

    trial: str
    fault: str | None = None
    given: str = ""
    output: str = ""


def positions() -> dict[str, Game]:
    corners = [(x, y) for y in (1, 3, 5) for x in (1, 3, 5)]
    return {
        "round one, on an empty board": Game(),
        "round one, as seat 9": _after(Game(Board(5, 5), 9), corners[:8]),
        "a wide board": _position(1, "2222221 2222222", "1222221 1222221"),
        "a tall board": _position(2, "11 11 11 11 11 21", "11 22 22 22 22 11"),
        "walls, also at (1, 1)": _position(1, "X222 2221 2X22 2222", "X121 1232 1X22 1121"),
        "a dead end": _position(1, "0X22 1222 2222", "0X11 2232 1221"),
        "seat 9, with rivals out": _position(9, "1144 7779 1444", "1221 2332 1221"),
        "the cells of a seat that resigned": _position(3, "222 223 111", "121 232 121").resign(2),
        "a maze": _played_at_random(Game(MAPS["maze"], 4), 20),
        "a crowded 32×32 board": _played_at_random(Game(Board(32, 32), 3), 600),
    }


class Examination:
    """Puts one player through the trials. `conduct` adds up its times and faults."""

    def __init__(self, spec: Spec, time: TimeControl, start_ms: float | None = None) -> None:
        self.conduct = PlayerConduct()
        self._spec, self._time, self._start_ms = spec, time, start_ms

    async def findings(self) -> AsyncIterator[Finding]:
        async with self._create(CHAIN.name) as player:
            try:
                await self._spec.make_ready(player, CHAIN.name)
            except Fault as fault:
                if not (isinstance(fault, Unfit) and player.games):
                    yield self._failure("starting", fault, "", player)
                    return
        if CHAIN.name in player.games:
            for trial, game in positions().items():
                async with self._create(CHAIN.name) as fresh:
                    yield await self._try_position(trial, fresh, game)
        for name, kind in _PUZZLE_KINDS:
            if name in player.games:
                puzzle, _ = puzzles.generate(name, "easy", Random(1), kind)
                async with self._create(name) as fresh:
                    yield await self._try_puzzle(f"a puzzle of kind {kind}", fresh, puzzle)

    def _create(self, game: str) -> BotPlayer:
        return self._spec.create(game, start_ms=self._start_ms)

    async def _try_position(self, trial: str, player: BotPlayer, game: Game) -> Finding:
        seat, clock = game.next, self._time.clock(game.seats)
        try:
            for _ in range(_TURNS):
                with self._timed() as watch:
                    budget = self._time.budget(seat, clock.banks)
                    move = await player.choose_timed(game, budget, watch)
                clock = clock.after_turn(seat, round(watch.own_ms))
                _judge(game, move)
                game = game.play(*move)
                while game.next not in (0, seat):
                    game = game.play(*PASS if not game.opening else game.legal_moves()[0])
                if not game.next:
                    break
        except Fault as fault:
            return self._failure(trial, fault, game.to_text(), player)
        return Finding(trial)

    async def _try_puzzle(self, trial: str, player: BotPlayer, puzzle: puzzles.Puzzle) -> Finding:
        budget = Budget(self._time.move_ms, self._time.think_ms)
        try:
            with self._timed() as watch:
                miss = puzzle.miss(await player.solve_timed(puzzle, budget, watch))
        except Fault as fault:
            return self._failure(trial, fault, msgspec.json.encode(puzzle).decode(), player)
        return Finding(f"{trial} ({f'missed by {miss:.3g}' if miss else 'solved'})")

    @contextmanager
    def _timed(self) -> Iterator[Stopwatch]:
        watch = Stopwatch()
        try:
            yield watch
        finally:
            self.conduct.add_turn(watch)

    def _failure(self, trial: str, fault: Fault, given: str, player: BotPlayer) -> Finding:
        if isinstance(fault, Overtime):
            self.conduct.timeouts += 1
        elif isinstance(fault, _BadMove):
            self.conduct.illegal += 1
        else:
            self.conduct.crashes += 1
        return Finding(trial, str(fault), given, player.take_output())


class _BadMove(Fault):
    """An illegal move, or a pass that loses the game."""


def _judge(game: Game, move: Cell) -> None:
    x, y = move
    if move == PASS and game.opening:
        raise _BadMove("passed, which loses the game in round one; the top left cell is (1, 1)")
    if game.outcome(x, y) != "illegal":
        return
    hint = ""
    if game.outcome(y, x) == "placed":
        hint = "; are x, the column, and y, the row, swapped?"
    elif game.outcome(x + 1, y + 1) == "placed" or 0 in move:
        hint = "; does it count from 0 instead of 1?"
    raise _BadMove(f"played {move}, {why_illegal(game, x, y)}{hint}")


def _position(seat: int, owners: str, points: str) -> Game:
    alive = tuple(sorted(int(mark) for mark in set(owners) - set("0X ")))
    turn = 1 + sum(int(mark) for mark in points if mark.isdigit())
    return Game.from_state(ChainState(turn, seat, alive, False, 0, owners.split(), points.split()))


def _after(game: Game, moves: list[Cell]) -> Game:
    for move in moves:
        game = game.play(*move)
    return game


def _played_at_random(game: Game, turns: int) -> Game:
    rng = Random(1)
    for _ in range(turns):
        game = game.play(*rng.choice(game.legal_moves()))
    return game

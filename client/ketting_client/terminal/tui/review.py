"""A replay with the engine's review: chances, marks, better moves, and playing on."""

from collections.abc import Awaitable, Callable
from typing import Any

from textual import on
from textual.binding import Binding
from textual.widgets import Static

from ketting.chain import PASS, Cell, Game
from ketting.chain.review import ReviewedTurn
from ketting.errors import KettingError
from ketting.replay import ChainReplay
from ketting_client.code_cache import SLOW_START
from ketting_client.connection import Connection
from ketting_client.terminal import analysis
from ketting_client.terminal.session import coaching, replays
from ketting_client.terminal.tui.board import BoardView
from ketting_client.terminal.tui.literal_text import literal
from ketting_client.terminal.tui.page import Page
from ketting_client.terminal.tui.replay import ReplayScreen

#: Starts a game against the computer from the position before that turn, after a move if any.
StartAtTurn = Callable[[int, Cell | None], Awaitable[None]]


class ReviewScreen(ReplayScreen):
    BINDINGS = [
        Binding("r", "review", "Review"),
        Binding("t", "try", "Try better"),
        Binding("p", "pass", "Pass"),
        Binding("a", "answer", "Answer"),
        Binding("o", "play_on", "Play on"),
    ]

    def __init__(
        self,
        replay: ChainReplay,
        room: str | None = None,
        play_on: StartAtTurn | None = None,
        seat: int = 0,
    ) -> None:
        super().__init__(replay, room)
        self._start_game = play_on
        self._names = [player.name for player in replay.players]
        self._turns: dict[int, ReviewedTurn] = {}
        self._is_asked = self._is_reviewed = False
        self._exercise: ReviewedTurn | None = None
        self._tried = 0  # the turn whose exercise is on show, solved or not
        self._found: Cell | None = None  # the move that solved it
        self._seat = seat  # the viewer's
        self._deciding: ReviewedTurn | None = None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        applies = {
            "review": not self._is_asked,
            "try": any(turn.mark for turn in self._turns.values()),
            "play_on": self._start_game and self._on_the_board.next,
            **dict.fromkeys(("pass", "answer"), self._exercise),
            # The board needs these keys for its cursor.
            **dict.fromkeys(("step", "play"), not self._exercise),
        }
        return bool(applies.get(action, super().check_action(action, parameters)))

    def action_review(self) -> None:
        async def review() -> None:
            async for turn in coaching.review(self._replay):
                self._turns[turn.turn] = turn
                self._show_review()
            self._is_reviewed = True
            self._deciding = analysis.where_lost(self._replay, [*self._turns.values()], self._seat)
            if self._deciding and self.is_open and self._at == asked_at and not self._tried:
                self._is_playing = False
                self._go_to(self._moment_before(self._deciding) + 1)
            self._show_review()

        self._is_asked, asked_at = True, self._at
        self._show_review()
        self.attempt(review)

    def action_try(self) -> None:
        """Go to the position before the mistake on show, or else before the next one."""
        marked = [turn for turn in self._turns.values() if turn.mark]
        first = self._tried + 1 if self._tried else self._moments[self._at].game.turn - 1
        turn = next((turn for turn in marked if turn.turn >= first), marked[0])
        self._is_playing = False
        self._go_to(self._moment_before(turn))
        self._set_exercise(turn)
        self._tried = turn.turn
        self._tell(f"Find a better move for {self._names[turn.seat - 1]}, seat {turn.seat}.")

    def action_pass(self) -> None:
        self._judge(PASS)

    def action_answer(self) -> None:
        if self._exercise:
            self._judge(self._exercise.best)

    def action_play_on(self) -> None:
        async def play_on() -> None:
            if self._start_game:
                await self._start_game(self._moments[self._at].game.turn, self._found)
                self.dismiss()

        self.attempt(play_on)

    @property
    def _on_the_board(self) -> Game:
        game = self._moments[self._at].game
        return game.play(*self._found) if self._found else game

    def _moment_before(self, turn: ReviewedTurn) -> int:
        return max(at for at, each in enumerate(self._moments) if each.game.turn == turn.turn)

    @on(BoardView.Chosen)
    def _choose(self, event: BoardView.Chosen) -> None:
        event.stop()
        self._judge(event.cell)

    def _judge(self, move: Cell) -> None:
        if not (turn := self._exercise):
            return
        if move not in turn.good:
            self._tell("There is better than that. Try again.")
            return
        self._found = move
        self._set_exercise(None)
        self.query_one(BoardView).show(self._on_the_board, None if move == PASS else move)
        praise = "the best move" if move == turn.best else "a good move"
        self._tell(f"{analysis.move_text(move).capitalize()} is {praise}.")

    def _go_to(self, wanted: int) -> None:
        super()._go_to(wanted)
        self._tried, self._found = 0, None
        self._set_exercise(None)
        self._show_review()

    def _set_exercise(self, turn: ReviewedTurn | None) -> None:
        self._exercise = turn
        self.query_one(BoardView).offer_cursor(turn is not None)
        self.refresh_bindings()

    def _tell(self, *lines: str) -> None:
        self.query_one("#story", Static).update(literal(*lines))

    def _show_review(self) -> None:
        if not (self._is_asked and self.is_open):
            return
        self.refresh_bindings()
        (game, news, _), turns = self._moments[self._at], [*self._turns.values()]
        graph = self.query_one("#graph", Static)
        graph.display = True
        # With two seats, one graph tells both players' chances.
        total, seat = self._moments[-1].game.turn - 1, (game.seats > 2 and game.next) or 1
        lines = analysis.strip(turns, total, seat, game.turn, self.size.width)
        state = "" if self._is_reviewed else ", so far"
        graph.update(literal(f"The chance of {self._names[seat - 1]}{state}", *lines))
        if self._tried:
            return
        notes = [] if turns or self._is_reviewed else [f"Wait: {SLOW_START}."]
        if (played := self._turns.get(game.turn - 1)) and played.mark:
            notes += ["This is where you lost the game."] * (played == self._deciding)
            notes.append(analysis.comment(played, self._names))
        if coming := self._turns.get(game.turn):
            notes.append(analysis.chances_text(coming.chances, game.alive))
        if self._is_reviewed and self._is_at_the_end:
            notes.append(analysis.accuracy_text(turns, self._names))
        self._tell(*news, *notes)


async def open_replay(
    page: Page[Any],
    connection: Connection,
    room: str,
    play_on: StartAtTurn | None = None,
    seat: int = 0,
) -> None:
    replay = await replays.fetch(connection, room)
    if not isinstance(replay, ChainReplay):
        raise KettingError(f"a puzzle's replay is text: see `ketting replay {room}`")
    await page.open(ReviewScreen(replay, room, play_on, seat))

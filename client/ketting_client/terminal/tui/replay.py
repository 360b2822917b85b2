"""Stepping through a finished game."""

from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.geometry import clamp
from textual.widgets import Footer, Static

from ketting.replay import ChainReplay
from ketting_client.terminal.departures import departures
from ketting_client.terminal.session import replays
from ketting_client.terminal.tui.board import BoardView
from ketting_client.terminal.tui.literal_text import literal
from ketting_client.terminal.tui.page import Page
from ketting_client.terminal.tui.seats import seat_table
from ketting_client.terminal.wording import listing, verdict

_STEP_SECONDS = 0.5


class ReplayScreen(Page[None]):
    AUTO_FOCUS = "BoardView"
    BINDINGS = [
        Binding("left", "step(-1)", "Back", priority=True),
        Binding("right", "step(1)", "Next", priority=True),
        Binding("pageup", "step(-10)", show=False),
        Binding("pagedown", "step(10)", show=False),
        Binding("home", "first", show=False),
        Binding("end", "last", show=False),
        Binding("space", "play", "Play/pause", priority=True),
        Binding("s", "save", "Save"),
        Binding("escape,q", "dismiss", "Close"),
    ]

    def __init__(self, replay: ChainReplay, room: str | None = None) -> None:
        super().__init__()
        self._replay, self._room = replay, room
        self._moments = replays.moments(replay)
        self._departures = departures(replay)
        self._at = 0
        self._is_playing = False

    def compose(self) -> ComposeResult:
        names = listing(player.name for player in self._replay.players)
        yield Static(literal(f"Replay: {names}"), id="heading")
        with Horizontal():
            yield BoardView()
            with Vertical(id="side"):
                yield Static(id="seats")
                yield Static(id="story")
        yield Static(id="graph")
        yield Static(id="status")
        yield Footer()

    def on_mount(self) -> None:
        self._go_to(0)
        self.set_interval(_STEP_SECONDS, self._play_on)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "save" or self._room is not None

    def action_step(self, steps: int) -> None:
        self._is_playing = False
        self._go_to(self._at + steps)

    def action_first(self) -> None:
        self.action_step(-len(self._moments))

    def action_last(self) -> None:
        self.action_step(len(self._moments))

    def action_play(self) -> None:
        self._is_playing = not self._is_playing
        if self._is_playing and self._is_at_the_end:
            self._go_to(0)

    def action_save(self) -> None:
        async def save() -> None:
            replays.save(self._replay, path := Path(f"ketting-{self._room}.json"))
            self.notify(f"Saved as {path}.", markup=False)

        self.attempt(save)

    @property
    def _is_at_the_end(self) -> bool:
        return self._at == len(self._moments) - 1

    def _play_on(self) -> None:
        if self._is_playing and not self.query_one(BoardView).is_animating_waves:
            self._go_to(self._at + 1)
            self._is_playing = not self._is_at_the_end

    def _go_to(self, wanted: int) -> None:
        was, self._at = self._at, clamp(wanted, 0, len(self._moments) - 1)
        board, (game, news, placed) = self.query_one(BoardView), self._moments[self._at]
        if placed and self._at == was + 1:
            board.show_move(self._moments[was].game, placed, game)
        else:
            board.show(game, placed)
        players, result = self._replay.players, self._replay.result if self._is_at_the_end else None
        self.query_one("#seats", Static).update(seat_table(players, game, result))
        self.query_one("#story", Static).update(literal(*news))
        status = f"Before turn {game.turn} of {self._moments[-1].game.turn - 1}"
        if result:
            status = " ".join(["Game over.", verdict(players, result), *self._departures])
        self.query_one("#status", Static).update(literal(status))
        self.query_one("#status").set_class(result is not None, "over")

"""The app, and the three screens that it can open on."""

import os
from typing import Any

from textual.app import App
from textual.binding import Binding
from textual.screen import Screen
from textual.theme import Theme

from ketting.errors import KettingError
from ketting.replay import ChainReplay
from ketting_client.connection import Connection
from ketting_client.terminal.session.room_session import RoomSession
from ketting_client.terminal.tui.lobby import LobbyScreen
from ketting_client.terminal.tui.review import ReviewScreen
from ketting_client.terminal.tui.room import RoomScreen

_THEME = Theme(
    name="ketting",
    primary="#3b82c4",
    accent="#ffd43b",
    warning="#ffa94d",
    error="#e03131",
    foreground="#e4e7eb",
    background="#16181d",
    surface="#23272f",
    panel="#2b303a",
    variables={"scrollbar": "#5c6573", "scrollbar-background": "#16181d"},
)


class KettingApp(App[object]):
    """The full-screen app. It ends with its first screen, and with that screen's result."""

    TITLE = "Ketting"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c", "quit", show=False, priority=True)]

    def __init__(self, first: Screen[Any]) -> None:
        # With the terminal's own colours, NO_COLOR leaves none; with a theme's, it leaves greys.
        colourless = bool(os.environ.get("NO_COLOR"))
        super().__init__(ansi_color=colourless)
        self.register_theme(_THEME)
        self.theme = "ansi-dark" if colourless else _THEME.name
        self._first = first

    def on_mount(self) -> None:
        self.push_screen(self._first, self.exit)


async def show_lobby(connection: Connection) -> RoomSession | None:
    """Run the lobby, and return the session of a puzzle room if the person went to one."""
    result = await _run(LobbyScreen(connection))
    return result if isinstance(result, RoomSession) else None


async def show_room(session: RoomSession) -> None:
    await _run(RoomScreen(session))


async def show_replay(replay: ChainReplay) -> None:
    await _run(ReviewScreen(replay))


async def _run(first: Screen[Any]) -> object:
    app = KettingApp(first)
    result = await app.run_async()
    if isinstance(result, KettingError):
        raise result
    if app.return_code:
        raise KettingError("the full-screen client has failed; try --plain")
    return result

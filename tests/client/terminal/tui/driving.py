"""Running the app under Textual's pilot, and reading its screen."""

from contextlib import asynccontextmanager

from textual.events import Key

from ketting_client.terminal.session.room_session import RoomSession
from ketting_client.terminal.tui.app import KettingApp
from ketting_client.terminal.tui.board import BoardView
from ketting_client.terminal.tui.room import RoomScreen
from tests.client.cli.people import eventually


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app, self.press = pilot, pilot.app, pilot.press

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.strips)

    @property
    def board(self):
        return self.app.screen.query_one(BoardView)

    async def sees(self, *texts):
        try:
            await eventually(lambda: all(text in self.text for text in texts))
        except TimeoutError:
            raise AssertionError(f"not all of {texts} in:\n{self.text}") from None
        await self.pilot.pause()

    def stutter(self, key):
        """The same key twice, before the screen has had time to change."""
        for _ in range(2):
            self.app.post_message(Key(key, None))

    async def click(self, cell):
        await self.pilot.click(BoardView, offset=self.board.offset_of(cell))


@asynccontextmanager
async def driving(screen):
    async with KettingApp(screen).run_test(size=(80, 24), notifications=True) as pilot:
        yield Driver(pilot)


@asynccontextmanager
async def in_room(connection, plan):
    await plan.begin(connection)
    async with driving(RoomScreen(RoomSession(connection, plan))) as driver:
        yield driver

"""What the app's screens have in common."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from textual.await_complete import AwaitComplete
from textual.screen import Screen

from ketting.errors import KettingError
from ketting.text import printable
from ketting_client.terminal.wording import sentence

R = TypeVar("R")
T = TypeVar("T")


class Layer(Screen[T]):
    """A screen that a doubled key press does not close twice."""

    def dismiss(self, result: T | None = None) -> AwaitComplete:
        return super().dismiss(result) if self.is_on_top else AwaitComplete()

    @property
    def is_on_top(self) -> bool:
        return self.is_open and self.app.screen is self

    @property
    def is_open(self) -> bool:
        """Whether it is on the stack. Its workers outlive that for a moment."""
        return self.app.is_running and self in self.app.screen_stack


class Page(Layer[T]):
    async def open(self, layer: Layer[R]) -> R | None:
        """Show a dialog or a page and wait for its result. Nothing opens from underneath."""
        if not self.is_on_top:
            return None
        return await asyncio.shield(self.app.push_screen(layer, wait_for_dismiss=True))

    def attempt(self, job: Callable[[], Awaitable[object]]) -> None:
        """Do something in the background, and show why if it is refused."""

        async def run() -> None:
            try:
                if self.is_open:
                    await job()
            except KettingError as error:
                self.complain(error)
            except OSError as error:
                self.complain(f"{error.filename}: {error.strerror}")

        self.run_worker(run())

    async def close(self, result: T) -> None:
        """Dismiss this screen, and whatever has been opened on top of it."""
        while self.is_open and not self.is_on_top:
            await self.app.pop_screen()
        self.dismiss(result)

    def inform(self, news: str) -> None:
        self.notify(printable(news), markup=False)

    def complain(self, cause: object) -> None:
        self.app.clear_notifications()
        self.notify(printable(sentence(cause)), severity="warning", markup=False)

"""What the app's screens have in common."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from textual.screen import Screen

from ketting.errors import KettingError
from ketting.text import printable
from ketting_client.people.wording import sentence

T = TypeVar("T")


class Page(Screen[T]):
    @property
    def is_open(self) -> bool:
        """False once it is being taken apart, which its workers outlive for a moment."""
        return self.app.is_running and self in self.app.screen_stack

    def attempt(self, job: Callable[[], Awaitable[object]]) -> None:
        """Do something in the background, and show why if it is refused."""

        async def run() -> None:
            try:
                await job()
            except KettingError as error:
                self.complain(error)
            except OSError as error:
                self.complain(f"{error.filename}: {error.strerror}")

        self.run_worker(run())

    async def close(self, result: T) -> None:
        """Dismiss this screen, and whatever has been opened on top of it."""
        while self.app.screen is not self:
            await self.app.pop_screen()
        self.dismiss(result)

    def complain(self, cause: object) -> None:
        self.app.clear_notifications()
        self.notify(printable(sentence(cause)), severity="warning", markup=False)

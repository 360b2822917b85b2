"""A progress bar on standard error."""

import math
import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

_REDRAW_SECONDS, _REPEAT_SECONDS = 0.1, 10


class ProgressBar:
    """A bar that is redrawn in a terminal, and repeated in a log. `total` is None if unknown."""

    def __init__(self, what: str, total: int | None, done: int = 0) -> None:
        console = Console(stderr=True)
        self._bar = Progress(
            BarColumn(30),
            MofNCompleteColumn(),
            TextColumn("{task.description}", markup=False),
            TimeRemainingColumn(compact=True),
            console=console,
            auto_refresh=False,  # its thread would take time from a player in this process
            speed_estimate_period=math.inf,
            transient=True,
            redirect_stdout=False,
            disable=not console.is_interactive,
        )
        self._task = self._bar.add_task(what, total=total, completed=done)
        self._shown = time.monotonic()

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def advance(self, what: str | None = None) -> None:
        """Count one more, and change the text if `what` is given."""
        bar, now = self._bar, time.monotonic()
        bar.update(self._task, advance=1, description=what)
        if now - self._shown < (_REPEAT_SECONDS if bar.disable else _REDRAW_SECONDS):
            return
        self._shown = now
        if bar.disable:
            bar.console.print(bar)
        else:
            bar.refresh()

"""A list to pick a row from."""

from collections.abc import Sequence
from typing import TypeVar

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import DataTable, Footer, Static

from ketting_client.connection import Connection
from ketting_client.terminal.listings import TextTable
from ketting_client.terminal.tui.literal_text import literal
from ketting_client.terminal.tui.page import Page

T = TypeVar("T")

_PADDING = 2
_SCROLLBAR = 1


class Listing(DataTable[Text]):
    def __init__(self) -> None:
        super().__init__(cursor_type="row")
        self._shown: TextTable = []
        self._keys: Sequence[str] = ()

    @property
    def chosen(self) -> str | None:
        """The key of the row under the cursor."""
        return self._keys[self.cursor_row] if self._keys else None

    def fill(self, table: TextTable, keys: Sequence[str]) -> None:
        """Show other rows. The cursor stays with its own, wherever that has moved to."""
        if (table, keys) != (self._shown, self._keys):
            chosen, self._shown, self._keys = self.chosen, table, keys
            self._draw(chosen)

    def on_resize(self) -> None:
        if self._shown:
            self._draw(self.chosen)

    def action_cursor_up(self) -> None:
        if self.cursor_row:
            super().action_cursor_up()
        else:
            self.screen.focus_next()

    def _draw(self, chosen: str | None) -> None:
        headings, *rows = self._shown
        widths = _widths(self._shown, self.size.width - _SCROLLBAR)
        self.clear(columns=True)
        for heading, width in zip(headings, widths, strict=True):
            self.add_column(heading, width=width)
        self.add_rows([*map(_cut, row, widths)] for row in rows)
        self.move_cursor(row=self._keys.index(chosen) if chosen in self._keys else 0)


class ListPage(Page[T | None]):
    """A page that is one list."""

    BINDINGS = [Binding("escape,q", "dismiss(None)", "Back")]

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection = connection

    def compose(self) -> ComposeResult:
        yield Static(id="heading")
        yield Listing()
        yield Static(id="status")
        yield Footer()

    def _fill(self, heading: str, table: TextTable, keys: list[str], status: str) -> None:
        self.query_one("#heading", Static).update(literal(heading))
        self.query_one(Listing).fill(table, keys)
        self.query_one("#status", Static).update(status if keys else "Nothing here yet.")


def _widths(table: TextTable, room: int) -> list[int]:
    """Give each column what it needs, the widest giving way until they all fit."""
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    while sum(widths) + _PADDING * len(widths) > room and max(widths) > 1:
        widths[widths.index(max(widths))] -= 1
    return widths


def _cut(cell: str, width: int) -> Text:
    text = literal(cell)
    text.truncate(width, overflow="ellipsis")
    return text

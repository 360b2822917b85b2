"""A list to pick a row from."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text
from textual.widgets import DataTable

from ketting_client.terminal.listings import TextTable
from ketting_client.terminal.tui.literal_text import literal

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

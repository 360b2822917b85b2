"""A list to pick a row from."""

from collections.abc import Sequence

from rich.text import Text
from textual.widgets import DataTable

from ketting_client.people.listings import Table
from ketting_client.tui.text import literal


class Listing(DataTable[Text]):
    def __init__(self) -> None:
        super().__init__(cursor_type="row")
        self._shown: Table = []
        self._keys: Sequence[str] = ()

    @property
    def chosen(self) -> str | None:
        """The key of the row under the cursor."""
        return self._keys[self.cursor_row] if self._keys else None

    def fill(self, table: Table, keys: Sequence[str]) -> None:
        """Show other rows. The cursor stays with its own, wherever that has moved to."""
        if table == self._shown:
            return
        chosen, self._shown, self._keys = self.chosen, table, keys
        self.clear(columns=True)
        self.add_columns(*table[0])
        self.add_rows([literal(cell) for cell in row] for row in table[1:])
        self.move_cursor(row=keys.index(chosen) if chosen in keys else 0)

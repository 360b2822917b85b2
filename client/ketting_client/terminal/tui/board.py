"""The board on screen. It takes the largest tiles that fit, and scrolls if none do."""

from collections import deque
from dataclasses import dataclass

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding
from textual.geometry import Offset, Region, Size, Spacing, clamp
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.timer import Timer

from ketting.chain import Board, Cell, Game
from ketting_client.terminal.tui import tiles
from ketting_client.terminal.tui.animation import Frame, cascade

# The coordinates stay in view while the cells scroll.
_RULERS = Spacing(top=1, right=0, bottom=0, left=3)
_MOST_MOVES_BEHIND = 8


class BoardView(ScrollView, can_focus=True, inherit_bindings=False):
    BINDINGS = [
        Binding("left", "step(-1, 0)", show=False),
        Binding("right", "step(1, 0)", show=False),
        Binding("up", "step(0, -1)", show=False),
        Binding("down", "step(0, 1)", show=False),
        Binding("enter,space", "choose", show=False),
    ]

    @dataclass
    class Chosen(Message):
        cell: Cell

    def __init__(self) -> None:
        super().__init__()
        self.cursor: Cell = (1, 1)
        self.frame: Frame | None = None
        self._board = Board(1, 1)
        self._has_cursor = False
        self._tile = tiles.TILE_SIZES[-1]
        self._margin = Offset()
        self._coming: deque[Frame] = deque()
        self._timer: Timer | None = None

    def show(self, game: Game, last: Cell | None = None) -> None:
        """Go to a position at once."""
        if self._timer:
            self._timer.stop()
        self._coming = deque([Frame(game.owners, game.points, last)])
        if game.board != self._board:
            self._board, self.cursor = game.board, game.board.cells[0]
            self._fit()
        self._next_frame()
        if last and not self._has_cursor:
            self._reveal(last)

    def show_move(self, before: Game, cell: Cell, after: Game) -> None:
        """Go to a position by way of its waves, once the earlier moves have been shown."""
        if self.app.animation_level == "none" or self._moves_behind >= _MOST_MOVES_BEHIND:
            self.show(after, cell)
            return
        self._coming += [*cascade(before, cell), Frame(after.owners, after.points, cell)]
        if not self.is_animating_waves:
            self._next_frame()
        if not self._has_cursor:
            self._reveal(cell)

    @property
    def is_animating_waves(self) -> bool:
        return self._timer is not None

    def offer_cursor(self, offered: bool) -> None:
        self._has_cursor = offered
        self.refresh()

    def offset_of(self, cell: Cell) -> Offset:
        """Return where a cell's top left corner is in this widget."""
        return self._region_of(cell).offset + self._margin - self.scroll_offset

    def action_step(self, right: int, down: int) -> None:
        if not self._has_cursor:
            self.scroll_relative(right * self._tile.width, down, animate=False)
            return
        (x, y), board = self.cursor, self._board
        self.point_at((clamp(x + right, 1, board.width), clamp(y + down, 1, board.height)))

    def point_at(self, cell: Cell) -> None:
        self.cursor = cell
        self._reveal(cell)
        self.refresh()

    def action_choose(self) -> None:
        self.post_message(self.Chosen(self.cursor))

    def on_click(self, event: events.Click) -> None:
        left, top = event.offset - self._margin - _RULERS.top_left
        x = (left + self.scroll_offset.x) // self._tile.width + 1
        y = (top + self.scroll_offset.y) // self._tile.height + 1
        on_board = min(left, top) >= 0 and x <= self._board.width and y <= self._board.height
        # Against a quick bot, the second half of a double click would play the next turn too.
        if on_board and event.button == 1 and event.chain == 1:
            self.cursor = x, y
            self.refresh()
            self.action_choose()

    def on_resize(self) -> None:
        self._fit()

    def render_line(self, y: int) -> Strip:
        row, line = divmod(
            y - self._margin.y - _RULERS.top + self.scroll_offset.y, self._tile.height
        )
        xs, ruler = range(1, self._board.width + 1), self.rich_style + Style(dim=True)
        if self.frame and y == self._margin.y:
            label, cells = "", [Segment(self._column_label(x), ruler) for x in xs]
        elif self.frame and 0 <= row < self._board.height:
            label = f"{row + 1} " if line == (self._tile.height - 1) // 2 else ""
            cells = [self._segment(self.frame, (x, row + 1), line) for x in xs]
        else:
            return Strip.blank(self.size.width, self.rich_style)
        edge = Strip([Segment(label.rjust(self._margin.x + _RULERS.left), ruler)])
        whole = Strip.join([edge, Strip(cells).crop(self.scroll_offset.x)])
        return whole.adjust_cell_length(self.size.width, self.rich_style)

    def _column_label(self, x: int) -> str:
        is_cut_off = (x - 1) * self._tile.width < self.scroll_offset.x  # 19 would read as 9
        return f"{'' if is_cut_off else x:^{self._tile.width}}"

    def _segment(self, frame: Frame, cell: Cell, line: int) -> Segment:
        x, y = cell
        has_cursor = self._has_cursor and cell == self.cursor
        tile = tiles.Tile(0, 0, 0, has_cursor=has_cursor)
        if self._board.is_open(x, y):
            held = int(frame.owners[y - 1][x - 1]), int(frame.points[y - 1][x - 1])
            capacity, dark = self._board.capacity(x, y), (x + y) % 2 == 0
            tile = tiles.Tile(*held, capacity, dark, cell == frame.last, has_cursor)
        lines, style = tiles.draw(tile, self._tile)
        if self.app.no_color and 0 < line == self._tile.height - 1:
            style += Style(underline=True)  # the rows have no shades to part them
        return Segment(lines[line], style)

    @property
    def _moves_behind(self) -> int:
        return sum(not frame.seconds for frame in self._coming)

    def _next_frame(self) -> None:
        self._timer = None
        while self._coming and not self._timer:
            self.frame = self._coming.popleft()
            if self.frame.seconds:
                self._timer = self.set_timer(
                    self.frame.seconds / self._moves_behind, self._next_frame
                )
        self.refresh()

    def _fit(self) -> None:
        def needed(tile: Size) -> Size:
            cells = Size(self._board.width * tile.width, self._board.height * tile.height)
            return cells + _RULERS.totals

        room = self.outer_size
        fitting = (
            tile for tile in tiles.TILE_SIZES if room.region.contains_region(needed(tile).region)
        )
        self._tile = next(fitting, tiles.TILE_SIZES[-1])
        self.virtual_size = size = needed(self._tile)
        spare = room - size
        self._margin = Offset(spare.width // 2, spare.height // 2)

    def _region_of(self, cell: Cell) -> Region:
        (x, y), (width, height) = cell, self._tile
        return Region((x - 1) * width + _RULERS.left, (y - 1) * height + _RULERS.top, width, height)

    def _reveal(self, cell: Cell) -> None:
        self.scroll_to_region(self._region_of(cell).grow(_RULERS), animate=False, immediate=True)

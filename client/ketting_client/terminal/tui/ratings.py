"""The leaderboard, which leads to a player's recent games, which lead to their replays."""

from itertools import cycle

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from ketting import protocol as wire
from ketting_client import pages
from ketting_client.connection import Connection
from ketting_client.games import GAMES, title_of
from ketting_client.terminal import listings, ratings
from ketting_client.terminal.session.room_session import RoomPlan
from ketting_client.terminal.tui.forms import ChallengeForm
from ketting_client.terminal.tui.literal_text import literal
from ketting_client.terminal.tui.review import open_replay
from ketting_client.terminal.tui.tables import Listing, ListPage

_MOST_RATINGS = 1000
_MOST_GAMES = 100


class LeaderboardScreen(ListPage[RoomPlan]):
    """It ends with the plan for a challenge, if one was made."""

    BINDINGS = [Binding("g", "next_game", "Next game"), Binding("c", "challenge", "Challenge")]

    def on_mount(self) -> None:
        self._games = cycle(GAMES)
        self.action_next_game()

    def action_next_game(self) -> None:
        self.attempt(self._load)

    def action_challenge(self) -> None:
        async def ask() -> None:
            if plan := await self.open(ChallengeForm(self.query_one(Listing).chosen or "")):
                await self.close(plan)

        self.attempt(ask)

    async def _load(self) -> None:
        game = next(self._games)
        rows = await pages.ratings(self._connection, wire.Leaderboard(game), _MOST_RATINGS)
        status = f"Enter shows a player's recent games. {listings.PROVISIONAL}"
        names = [row.name for row in rows]
        self._fill(f"Leaderboard: {title_of(game)}", listings.ratings(rows), names, status)

    @on(Listing.RowSelected)
    def _show_player(self) -> None:
        if name := self.query_one(Listing).chosen:
            self.attempt(lambda: self.open(RecentScreen(self._connection, name)))


class RecentScreen(ListPage[None]):
    def __init__(self, connection: Connection, player: str) -> None:
        super().__init__(connection)
        self._player = player

    def compose(self) -> ComposeResult:
        heading, *rest = super().compose()
        yield from (heading, Static(id="rated"), *rest)

    def on_mount(self) -> None:
        self.attempt(self._load)

    async def _load(self) -> None:
        games = await pages.listed_rooms(self._connection, wire.Recent(self._player), _MOST_GAMES)
        heading, rooms = f"Recent games of {self._player}", [game.room for game in games]
        self._fill(heading, listings.recent(games, self._player), rooms, "Enter opens a replay.")
        self.query_one("#rated", Static).update(
            literal(*await ratings.of_player(self._connection, self._player))
        )

    @on(Listing.RowSelected)
    def _show_replay(self) -> None:
        if room := self.query_one(Listing).chosen:
            self.attempt(lambda: open_replay(self, self._connection, room))

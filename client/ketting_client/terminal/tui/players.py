"""The other players: who is available and who is blocked, and what can be done about one."""

from typing import Any

from textual import on
from textual.binding import Binding

from ketting.protocol.challenges import SetAvailable
from ketting.protocol.moderation import Blocks, ListBlocks
from ketting_client import pages
from ketting_client.connection import Connection
from ketting_client.terminal.session import club
from ketting_client.terminal.session.room_session import RoomPlan
from ketting_client.terminal.tui.dialogs import Ask, Choose
from ketting_client.terminal.tui.forms import ChallengeForm
from ketting_client.terminal.tui.page import Page
from ketting_client.terminal.tui.tables import Listing, ListPage
from ketting_client.terminal.wording import tagged

_REFRESH_SECONDS = 3


class PlayersScreen(ListPage[RoomPlan]):
    """It ends with the plan for a challenge, if one was made."""

    BINDINGS = [Binding("n", "by_name", "By name"), Binding("a", "available", "Be available")]

    def on_mount(self) -> None:
        self._blocked: list[str] = []
        self.attempt(self._load)
        self.set_interval(_REFRESH_SECONDS, self._refresh)

    def _refresh(self) -> None:
        if self._connection.is_connected:
            self.attempt(self._load)

    async def _load(self) -> None:
        connection = self._connection
        listed = await pages.available(connection)
        self._blocked = (await connection.request(ListBlocks(), Blocks)).names
        others = [each for each in listed if each.name != connection.welcome.name]
        table: list[tuple[str, ...]] = [("Name", "")]
        table += [(tagged(each.name, each.bot), "available") for each in others]
        table += [(name, "blocked") for name in self._blocked]
        heading = f"Players · you are{' not' * (not connection.is_available)} listed as available"
        names = [*(each.name for each in others), *self._blocked]
        if self.is_open:
            self._fill(heading, table, names, "Enter challenges, blocks or reports a player.")

    def action_available(self) -> None:
        async def switch() -> None:
            await self._connection.request(SetAvailable(on=not self._connection.is_available))
            await self._load()

        self.attempt(switch)

    def action_by_name(self) -> None:
        async def ask() -> None:
            if name := await self.open(Ask("Challenge, block or report whom?")):
                await self._deal_with(name)

        self.attempt(ask)

    @on(Listing.RowSelected)
    def _choose(self) -> None:
        if name := self.query_one(Listing).chosen:
            self.attempt(lambda: self._deal_with(name))

    async def _deal_with(self, name: str) -> None:
        deeds = ["Unblock", "Report"] if name in self._blocked else ["Challenge", "Block", "Report"]
        deed = await self.open(Choose(name, {each: each for each in deeds}))
        if deed == "Challenge":
            if plan := await self.open(ChallengeForm(name)):
                await self.close(plan)
        elif deed:
            await keep_the_peace(self, self._connection, deed, name)
            await self._load()


async def keep_the_peace(
    page: Page[Any], connection: Connection, deed: str, name: str, room: str | None = None
) -> None:
    """`Block`, `Unblock` or `Report` a player, and say that it is done."""
    if deed != "Report":
        page.inform(await club.block(connection, name, blocked=deed == "Block"))
    elif text := await page.open(Ask("What should the operator know?")):
        page.inform(await club.report(connection, name, text, room))

"""The lobby: the rooms that there are, and every way into one."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Button, Footer, Static

from ketting import protocol as wire
from ketting.errors import KettingError
from ketting.protocol import Code, Refused, RoomSummary
from ketting_client import pages
from ketting_client.address import Address, split_invitation
from ketting_client.connection import Connection
from ketting_client.games import game_named
from ketting_client.terminal import links, listings
from ketting_client.terminal.session.room_plans import Competing, Joining, Watching
from ketting_client.terminal.session.room_session import RoomPlan, RoomSession
from ketting_client.terminal.tui.dialogs import Ask, Dialog
from ketting_client.terminal.tui.forms import QueueForm, RoomForm
from ketting_client.terminal.tui.literal_text import literal
from ketting_client.terminal.tui.page import Layer, Page
from ketting_client.terminal.tui.ratings import LeaderboardScreen
from ketting_client.terminal.tui.room import RoomScreen
from ketting_client.terminal.tui.tables import Listing

T = TypeVar("T")

_REFRESH_SECONDS = 2
_PATIENCE_SECONDS = 3
_MOST_ROOMS = 100


class LobbyScreen(Page[RoomSession | KettingError | None]):
    """The lobby. It ends with a puzzle room's session, for the line client, or with a failure."""

    AUTO_FOCUS = "Button"
    BINDINGS = [
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", show=False),
        Binding("down", "to_rooms", show=False),
        Binding("c", "computer", "Computer"),
        Binding("n", "new_room", "New"),
        Binding("f", "find_match", "Find"),
        Binding("j", "join", "Join"),
        Binding("w", "watch", "Watch"),
        Binding("l", "leaderboard", "Leaderboard"),
        Binding("q", "dismiss(None)", "Quit"),
    ]

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection = connection
        self._rooms: dict[str, RoomSummary] = {}
        self._in_lobby = asyncio.Lock()
        self._is_entering = False

    def compose(self) -> ComposeResult:
        welcome, page = self._connection.welcome, self._connection.address.page
        yield Static(literal(f"Ketting · {welcome.name} on {page}"), id="heading")
        with Horizontal(id="ways"):
            if welcome.house_bots:
                yield Button("Play the computer", action="screen.computer")
            yield Button("New room", action="screen.new_room")
            yield Button("Find a match", action="screen.find_match")
            yield Button("Join by link", action="screen.join")
        yield Listing()
        yield Static(id="status")
        yield Footer()

    def on_mount(self) -> None:
        self.run_worker(self._keep_listing())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "computer" or bool(self._connection.welcome.house_bots)

    async def open(self, layer: Layer[T]) -> T | None:
        """Open a layer, unless the server is just letting us into a room."""
        return None if self._is_entering else await super().open(layer)

    def action_to_rooms(self) -> None:
        """Focus the rooms if there are any, and else the first button."""
        if self.is_open:
            self.set_focus(self.query_one("Listing" if self._rooms else "Button"))

    def action_computer(self) -> None:
        self._enter_by(RoomForm(self._connection.welcome, against_bots=True))

    def action_new_room(self) -> None:
        self._enter_by(RoomForm(self._connection.welcome, against_bots=False))

    def action_find_match(self) -> None:
        self._enter_by(QueueForm())

    def action_join(self) -> None:
        self.attempt(self._join_by_link)

    def action_watch(self) -> None:
        self._enter_chosen(lambda room: Watching(room.room))

    def action_leaderboard(self) -> None:
        self.attempt(lambda: self.open(LeaderboardScreen(self._connection)))

    @on(Listing.RowSelected)
    def _join_or_watch(self) -> None:
        def plan(room: RoomSummary) -> RoomPlan:
            is_early = room.status == "waiting" or room.settings.get("late_join", False)
            is_open = is_early and len(room.players) < room.seats
            may_sit = self._has_seat(room) or (is_open and not room.reserved)
            return Joining(room.room) if may_sit else Watching(room.room)

        self._enter_chosen(plan)

    def _enter_chosen(self, plan: Callable[[RoomSummary], RoomPlan]) -> None:
        if room := self._rooms.get(self.query_one(Listing).chosen or ""):
            self.attempt(lambda: self._enter(plan(room)))

    def _enter_by(self, form: Dialog[RoomPlan]) -> None:
        async def ask() -> None:
            if plan := await self.open(form):
                await self._enter(plan)

        self.attempt(ask)

    async def _join_by_link(self) -> None:
        if not (text := await self.open(Ask("A room's or tournament's link or id:"))):
            return
        server, id_ = split_invitation(text, "tournament" if "tournament=" in text else "room")
        here = (self._connection.address, Address.parse(links.public_page(self._connection)))
        if server and Address.parse(server) not in here:
            raise KettingError("that link is for another server: quit, and give it to ketting play")
        try:
            await self._enter(Joining(id_))
        except Refused as refusal:
            if refusal.code != Code.NO_ROOM:
                raise
            try:
                await self._enter(Competing(id_))
            except Refused as second:
                raise (refusal if second.code == Code.NO_TOURNAMENT else second) from None

    async def _enter(self, plan: RoomPlan) -> None:
        if self._is_entering or not self.is_on_top:
            return
        self._is_entering = True
        try:
            await self._run_session(plan)
        finally:
            self._is_entering = False

    async def _run_session(self, plan: RoomPlan) -> None:
        async with self._in_lobby:
            session = RoomSession(self._connection, plan)
            if not game_named(await plan.begin(self._connection)).full_screen:
                await self.close(session)
                return
            if failure := await self.app.push_screen_wait(RoomScreen(session)):
                self.complain(failure)
            await plan.give_up(session)
            await self._list()
            self.action_to_rooms()

    async def _keep_listing(self) -> None:
        try:
            async with self._in_lobby:
                await self._list()
                self.action_to_rooms()
            while True:
                await asyncio.sleep(_REFRESH_SECONDS)
                async with self._in_lobby:
                    await self._list()
        except KettingError as failure:
            await self.close(failure)

    async def _list(self) -> None:
        if not self.is_open:
            return
        status = self.query_one("#status", Static)
        overdue = self.set_timer(_PATIENCE_SECONDS, lambda: status.update("Reconnecting…"))
        listed = await pages.listed_rooms(self._connection, wire.List(), _MOST_ROOMS)
        mine = await pages.listed_rooms(self._connection, wire.List(mine=True), _MOST_ROOMS)
        overdue.stop()
        if not self.is_open:
            return
        rooms = [*(room for room in mine if room.private and self._is_in(room)), *listed]
        rooms.sort(key=lambda room: (not self._has_seat(room), room.status != "waiting"))
        self._rooms = {room.room: room for room in rooms}
        self.query_one(Listing).fill(listings.rooms(rooms, narrow=True), [*self._rooms])
        if own := sum(map(self._has_seat, rooms)):
            which = "room" if own == 1 else f"{own} rooms"
            status.update(f"You have a seat in the first {which}.")
        else:
            status.update("Choose a room to join it, or to watch." if rooms else "No rooms yet.")

    def _is_in(self, room: RoomSummary) -> bool:
        is_host = room.host == self._connection.welcome.name and not room.host_left
        return is_host or self._has_seat(room)

    def _has_seat(self, room: RoomSummary) -> bool:
        return any(player.name == self._connection.welcome.name for player in room.players)

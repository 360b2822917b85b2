"""The lobby: the rooms that there are, and every way into one."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Button, Footer, Static

from ketting import protocol as wire
from ketting.errors import KettingError
from ketting.protocol import Code, Refused, RoomSummary
from ketting.protocol.challenges import Decline
from ketting.protocol.groups import GroupEvent, Groups, GroupSummary, ListGroups
from ketting_client import pages
from ketting_client.address import Address, split_invitation
from ketting_client.connection import Connection
from ketting_client.games import game_named
from ketting_client.terminal import links, listings
from ketting_client.terminal.group import views
from ketting_client.terminal.session import club
from ketting_client.terminal.session.room_plans import Competing, Joining, NoNeedToStay, Watching
from ketting_client.terminal.session.room_session import RoomPlan, RoomSession
from ketting_client.terminal.tui.dialogs import Ask, Choose
from ketting_client.terminal.tui.forms import QueueForm, RoomForm
from ketting_client.terminal.tui.literal_text import literal
from ketting_client.terminal.tui.page import Layer, Page
from ketting_client.terminal.tui.players import PlayersScreen, keep_the_peace
from ketting_client.terminal.tui.ratings import LeaderboardScreen
from ketting_client.terminal.tui.room import RoomScreen
from ketting_client.terminal.tui.tables import Listing
from ketting_client.terminal.wording import challenge_in_words, counted, listing
from ketting_client.turns import rematches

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
        Binding("p", "players", "Players"),
        Binding("l", "leaderboard", "Leaderboard"),
        Binding("q", "dismiss(None)", "Quit"),
    ]

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection = connection
        self._rooms: dict[str, RoomSummary] = {}
        self._rematches: set[str] = set()  # those of them that are offered to the person
        self._groups: list[GroupSummary] = []
        #: The open events of those groups by their codes, apart from the rooms above.
        self._events: dict[str, tuple[GroupSummary, GroupEvent]] = {}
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
            self.set_focus(self.query_one("Listing" if self._rooms or self._events else "Button"))

    def action_computer(self) -> None:
        self._enter_by(RoomForm(self._connection.welcome, against_bots=True))

    def action_new_room(self) -> None:
        own = [group for group in self._groups if group.listed_as is None]
        self._enter_by(RoomForm(self._connection.welcome, against_bots=False, groups=own))

    def action_find_match(self) -> None:
        self._enter_by(QueueForm())

    def action_join(self) -> None:
        self.attempt(self._join_by_link)

    def action_watch(self) -> None:
        self._enter_chosen(lambda room: Watching(room.room), to_play=False)

    def action_leaderboard(self) -> None:
        self._enter_by(LeaderboardScreen(self._connection))

    def action_players(self) -> None:
        self._enter_by(PlayersScreen(self._connection))

    @on(Listing.RowSelected)
    def _join_or_watch(self) -> None:
        def plan(room: RoomSummary) -> RoomPlan:
            is_early = room.status == "waiting" or room.settings.get("late_join", False)
            is_open = is_early and len(room.players) < room.seats
            may_sit = self._is_awaited(room) or (is_open and not room.reserved)
            if room.group and not self._is_awaited(room):  # so its host, who keeps out of the game
                return Watching(room.room)
            return Joining(room.room) if may_sit else Watching(room.room)

        self._enter_chosen(plan, to_play=True)

    def _enter_chosen(self, plan: Callable[[RoomSummary], RoomPlan], to_play: bool) -> None:
        chosen = self.query_one(Listing).chosen or ""
        if (room := self._rooms.get(chosen)) and to_play and self._is_challenged(room):
            self.attempt(lambda: self._answer(room))
        elif room:
            self.attempt(lambda: self._enter(plan(room)))
        elif found := self._events.get(chosen):
            self.attempt(lambda: self._enter_event(*found, to_play))

    async def _answer(self, room: RoomSummary) -> None:
        deeds = {"Accept": "Accept", "Decline": "Decline", f"Block {room.host}": "Block"}
        match await self.open(Choose(challenge_in_words(room.host, room), deeds)):
            case "Accept":
                await self._enter(Joining(room.room))
            case "Decline":
                await self._connection.request(Decline(room.room))
            case "Block":
                await keep_the_peace(self, self._connection, "Block", room.host)
        async with self._in_lobby:
            await self._list()

    async def _enter_event(self, group: GroupSummary, event: GroupEvent, to_play: bool) -> None:
        organising = group.listed_as is None
        to_play &= not organising
        if event.kind == "room":
            await self._enter(Joining(event.code) if to_play else Watching(event.code))
        elif event.kind == "tournament" and to_play:
            await self._enter(Competing(event.code))
        else:
            raise KettingError(
                f"quit, and run `{views.way_in(self._connection, event, organising)}`"
            )

    def _enter_by(self, form: Layer[RoomPlan | None]) -> None:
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
        except NoNeedToStay:
            self.inform("You are entered, and needn't stay. Your games come up in this list.")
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
            with suppress(Refused):  # by a group that has shut this person out
                await plan.give_up(session)
            await self._list()
            if session.is_slow:  # on to the most pressing game
                self.query_one(Listing).move_cursor(row=0)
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
        mine = await club.own_rooms(self._connection)
        self._groups = (await self._connection.request(ListGroups(), Groups)).groups
        overdue.stop()
        if not self.is_open:
            return
        for room in filter(self._is_challenged, mine):
            if room.room not in self._rooms:
                self.inform(challenge_in_words(room.host, room))
        name = self._connection.welcome.name
        self._rematches = rematches(mine, name)
        found = {room.room: room for room in (*listed, *filter(self._is_in, mine))}
        rooms = sorted(
            found.values(), key=lambda it: (not self._is_awaited(it), it.status != "waiting")
        )
        rooms = listings.by_urgency(rooms, name)
        self._rooms = {room.room: room for room in rooms}
        events = ((group, event) for group in self._groups for event in reversed(group.events))
        self._events = {it.code: (group, it) for group, it in events if it.code not in self._rooms}
        table = listings.rooms(rooms, narrow=True, name=name, offered=self._rematches)
        keys = [*self._rooms]
        counts = {
            "move": sum(room.mover == name for room in rooms),
            "challenge": sum(map(self._is_challenged, rooms)),
            "rematch offer": len(self._rematches),
        }
        own = sum(map(self._is_awaited, rooms)) + counts["challenge"]
        table[1 + own : 1 + own] = (_event_row(*each) for each in self._events.values())
        keys[own:own] = self._events
        self.query_one(Listing).fill(table, keys)
        if waiting := [counted(count, noun) for noun, count in counts.items() if count]:
            status.update(f"Waiting for you: {listing(waiting)}.")
        elif own:
            which = "room" if own == 1 else f"{own} rooms"
            status.update(f"You have a seat in the first {which}.")
        else:
            status.update("Choose a room to join it, or to watch." if keys else "No rooms yet.")

    def _is_in(self, room: RoomSummary) -> bool:
        is_host = room.host == self._connection.welcome.name and not room.host_left
        return (is_host and room.private) or self._is_awaited(room) or self._is_challenged(room)

    def _is_awaited(self, room: RoomSummary) -> bool:
        return self._has_seat(room) or room.room in self._rematches

    def _is_challenged(self, room: RoomSummary) -> bool:
        return self._connection.welcome.name in room.invited

    def _has_seat(self, room: RoomSummary) -> bool:
        return any(player.name == self._connection.welcome.name for player in room.players)


def _event_row(group: GroupSummary, event: GroupEvent) -> tuple[str, ...]:
    return event.kind, event.game, event.status, "", views.event_title(event), group.title

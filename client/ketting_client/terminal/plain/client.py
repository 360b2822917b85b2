"""The line client: it prints what happens, and does what each line says."""

import asyncio

from ketting import protocol as wire
from ketting.errors import KettingError
from ketting.games import is_hall
from ketting.protocol import Snapshot
from ketting.protocol.challenges import Challenged
from ketting_client.games import game_named
from ketting_client.terminal import links, standings
from ketting_client.terminal.console import Keyboard, show
from ketting_client.terminal.plain import line_commands
from ketting_client.terminal.plain.chain import ChainView
from ketting_client.terminal.plain.game_view import GameView
from ketting_client.terminal.plain.race import RaceView
from ketting_client.terminal.session import event_text
from ketting_client.terminal.session.room_session import HURRY_SECONDS, RoomSession, Update
from ketting_client.terminal.wording import heading, listing, sentence, tagged
from ketting_client.waiting import until_first

_GRACE_SECONDS = 0.3
# Games whose states are of one type are shown alike.
_VIEWS: dict[type, type[GameView]] = {wire.ChainState: ChainView, wire.RaceState: RaceView}


class LineClient:
    """Shows a session line by line, and does what is typed. Without a keyboard, it watches."""

    def __init__(self, session: RoomSession, keyboard: Keyboard | None) -> None:
        self.session = session
        self.is_done = False
        self._keyboard = keyboard
        self._is_live = keyboard is not None and keyboard.is_live
        self._views: dict[str, GameView] = {}
        self._standings_shown: object = None
        self._reminder: asyncio.TimerHandle | None = None

    async def run(self) -> None:
        session, keyboard = self.session, self._keyboard
        await until_first(
            session.follow(self._report),
            self._read_commands(keyboard) if keyboard else session.until(lambda: session.is_over),
        )

    @property
    def room(self) -> Snapshot:
        if self.session.room is None:
            raise KettingError("you are not in a room yet")
        return self.session.room

    @property
    def view(self) -> GameView:
        if (room := self.room).room not in self._views:
            view = _VIEWS[game_named(room.game).type.state]
            self._views = {room.room: view(self.session)}
        return self._views[room.room]

    async def request(self, request: wire.Request) -> None:
        await self.session.connection.request(request)

    async def confirm(self, question: str) -> bool:
        """Ask a person whether they are sure. A script is not asked: it means what it says."""
        if not (self._keyboard and self._is_live):
            return True
        return await self._keyboard.confirm(question)

    def picture(self) -> list[str]:
        room = self.session.shown(self.room)
        if self.session.is_waiting:
            players = listing(tagged(player.name, player.bot) for player in room.players)
            if is_hall(len(room.players)):
                players = f"{len(room.players)} players"
            invited = links.invitation(self.session.connection, room.room) * (not room.auto_start)
            return [*invited, f"Seated: {players}.", *self._advice()]
        ending = event_text.room_ending(room, room.result) if room.result else []
        return [*self.view.picture(), *ending, *self.session.departures, *self.session.rating_news]

    # What happens

    def _report(self, update: Update) -> None:
        show(*update.news, *self._follow_up(update), *self._lead_on(update))
        if self._is_live and getattr(update.message, "state", None):
            self._set_reminder()

    def _lead_on(self, update: Update) -> list[str]:
        message, session = update.message, self.session
        if isinstance(message, Challenged):
            return ["Type accept or decline."] * bool(self._keyboard)
        has_moved = isinstance(message, wire.Moved) and message.seat == self.room.seat
        is_free = has_moved or isinstance(message, wire.Ended)
        return [f"{session.up_next} Type next."] * bool(is_free and session.up_next)

    def _set_reminder(self) -> None:
        """Arrange to say when time is nearly up, as there is no running clock to look at."""

        def remind() -> None:
            if self.session.connected and self.session.room and self.view.expects_input:
                show(f"{HURRY_SECONDS} seconds left.")

        if self._reminder:
            self._reminder.cancel()
        if (spare := self.session.seconds_left - HURRY_SECONDS) > 0:
            self._reminder = asyncio.get_running_loop().call_later(spare, remind)

    def _follow_up(self, update: Update) -> list[str]:
        message, before = update.message, update.before
        match message:
            case wire.Standings():
                return self._standings(self.session.names.standings(message))
            case Snapshot() if before is None or before.room != message.room:
                helpful = ["Type help for the rules and the commands."] * self._is_live
                return [heading(message), *(helpful if before is None else []), *self.picture()]
            case Snapshot(recap=False):
                return self.picture() if before and _stage(before) != _stage(message) else []
            case wire.Joined() | wire.Left():
                return self._advice() if self.session.is_host and self.session.is_waiting else []
            case wire.Ended() | wire.RematchOffered() if (
                self._is_live and not self.session.standings
            ):
                is_race = isinstance(self.room.state, wire.RaceState)
                has_part = self.room.seat or (is_race and self.session.is_host)
                words = ["rematch", *["results", "export"] * is_race] if has_part else []
                return [f"Type {', '.join([*words, *['review'] * (not is_race), 'save'])} or quit."]
            case wire.Event():
                return self.view.after(update)
        return []

    def _standings(self, latest: wire.Standings) -> list[str]:
        """Tell the standings if they have changed, but never in the middle of a game."""
        stage = (latest.status, latest.played, len(latest.rows))
        if stage == self._standings_shown or self.session.is_playing:
            return []
        self._standings_shown = stage
        if latest.status == "waiting":
            return [standings.progress(latest)]
        return ["", *standings.table(latest)]

    def _advice(self) -> list[str]:
        room = self.session.shown(self.room)
        if invited := self.session.invited:
            return [f"Waiting for {listing(invited)} to accept. Type leave to call it off."]
        if room.auto_start:
            return []
        if not self.session.is_host:
            return [f"Waiting for {'a host' if room.host_left else room.host} to start."]
        if len(room.players) == room.settings["seats"]:
            return ["Everyone is here. Type start."]
        bots = ", or bot to seat a house bot" * bool(
            self.session.is_in_charge and self.session.connection.welcome.house_bots
        )
        return [f"Type start when your players are here{bots}."]

    # What is typed

    async def _read_commands(self, keyboard: Keyboard) -> None:
        session = self.session
        if not self._is_live:
            await session.until(lambda: session.is_prepared)
            await session.catch_up()
        while not self.is_done and (line := await self._next_line(keyboard)) is not None:
            if not line or not (self._is_live or await self._wait_until_due(line)):
                continue
            try:
                await self._execute(line)
            except KettingError as error:
                show(sentence(error))
            except OSError as error:
                if error.filename is None:
                    raise
                show(f"{error.filename}: {error.strerror}.")
        await session.catch_up()

    async def _next_line(self, keyboard: Keyboard) -> str | None:
        """Read a line. A person may linger after the game; a script with no more to say ends."""
        line = None

        async def read() -> None:
            nonlocal line
            line = await keyboard.line()

        async def outlast_the_game() -> None:
            await self.session.until(lambda: self.session.is_over)
            await asyncio.sleep(_GRACE_SECONDS)

        await (read() if self._is_live else until_first(read(), outlast_the_game()))
        return line

    async def _wait_until_due(self, line: str) -> bool:
        """Hold a script's line until it applies. False if that moment will never come."""
        session = self.session

        def is_due() -> bool:
            if parsed := self._command(line):
                return parsed[0].is_due(session)
            return session.room is not None and self.view.expects_input

        await session.until(lambda: is_due() or session.is_over or self._only_lacks_a_start())
        if not is_due() and self._only_lacks_a_start():
            # No `start` can come any more: it would be behind this line.
            await session.start()
            await session.until(lambda: is_due() or session.is_over)
        return is_due()

    def _only_lacks_a_start(self) -> bool:
        if not (self.session.is_waiting and self.session.is_host) or self.room.auto_start:
            return False
        return bool(len(self.room.players) == self.room.settings["seats"])

    def _command(self, line: str) -> tuple[line_commands.LineCommand, str] | None:
        return None if self.session.room and self.view.claims(line) else line_commands.parse(line)

    async def _execute(self, line: str) -> None:
        command, argument = self._command(line) or (None, "")
        if (
            self._is_live
            and not self.session.connected
            and command is not line_commands.COMMANDS["quit"]
        ):
            raise KettingError("not connected: try again when the server is back")
        if command is None:
            await self.view.play(line)
            return
        await command.run(self, argument)
        if not self._is_live:  # the next line is judged by what this one has led to
            await self.session.catch_up()


def _stage(room: Snapshot) -> object:
    """What makes a snapshot news. In a hall, that is not the others' joins and attempts."""
    if not is_hall(room.settings["seats"]):
        return room.seq
    state = room.state
    pace = (state.round, state.break_ms is None) if isinstance(state, wire.RaceState) else None
    return room.status, room.seat, room.removed, pace

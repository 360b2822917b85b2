"""The keys of a room. The footer only offers those that apply."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from textual import on
from textual.binding import Binding
from textual.widgets import Input

from ketting import protocol as wire
from ketting.chain import PASS
from ketting.errors import KettingError
from ketting.protocol import Snapshot
from ketting.protocol.challenges import Decline
from ketting.protocol.names import house_level
from ketting_client.terminal import links
from ketting_client.terminal.session import chain_moves, coaching
from ketting_client.terminal.session.room_plans import DEFAULT_BOT_LEVEL, seat_bots
from ketting_client.terminal.session.room_session import RoomSession
from ketting_client.terminal.tui import tiles
from ketting_client.terminal.tui.board import BoardView
from ketting_client.terminal.tui.dialogs import Choose, Tell, confirmation
from ketting_client.terminal.tui.page import Page
from ketting_client.terminal.tui.players import keep_the_peace
from ketting_client.terminal.tui.review import open_replay
from ketting_client.terminal.wording import RULES

Action = Callable[[], Awaitable[object]]

HOW_TO_PLAY = (
    RULES[0],
    " ".join(RULES[1:3]),
    RULES[3],
    chain_moves.PASSING_LOSES,
    "",
    tiles.LEGEND,
    "The digit is the seat that holds it. ‹ › or a line marks the last move.",
    "",
    "Move with the arrow keys and place with Enter or Space, or click a cell.",
)


class RoomActions(Page[KettingError | None]):
    BINDINGS = [
        Binding("s", "do('start')", "Start"),
        Binding("b", "do('add_bot')", "Add bot"),
        Binding("k", "do('kick')", "Remove"),
        Binding("d", "do('readmit')", "Readmit"),
        Binding("l", "do('copy_link')", "Copy link"),
        Binding("p", "do('pass')", "Pass"),
        Binding("h", "do('hint')", "Hint"),
        Binding("u", "do('undo')", "Undo"),
        Binding("r", "do('resign')", "Resign"),
        Binding("x", "do('stop')", "Stop"),
        Binding("n", "do('next')", "Next game"),
        Binding("a", "do('rematch')", "Play again"),
        Binding("v", "do('replay')", "Replay"),
        Binding("c", "do('chat')", "Chat"),
        Binding("m", "do('mute')", "Mute"),
        Binding("question_mark", "do('help')", "Rules"),
        Binding("escape,q", "do('leave')", "Leave"),
    ]

    def __init__(self, session: RoomSession) -> None:
        super().__init__()
        self.session = session

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "do" or parameters[0] in self._offered()

    def action_do(self, action: str) -> None:
        if job := self._offered().get(action):
            self.attempt(job)

    def _offered(self) -> dict[str, Action]:
        session, room = self.session, self.session.room
        always: dict[str, Action] = {"help": self._help, "leave": self._leave}
        if room is None:
            cup = session.standings
            organising = cup and session.name in (cup.organiser, *cup.co_organisers)
            return always | (
                {"start": session.start} if organising and session.is_enrolling else {}
            )
        hosting = session.is_waiting and session.is_in_charge and not room.auto_start
        is_rematch = session.is_waiting and room.lineup and room.seat and not room.tournament
        is_rematch = is_rematch and not room.challenge
        has_space = len(room.players) < room.settings["seats"]
        has_bots = bool(session.connection.welcome.house_bots)
        played = room.status == "over" and room.state is not None
        may_rematch = played and room.seat and not room.tournament
        counts = room.rated or room.tournament
        may_stop = session.is_in_charge and room.status == "playing" and not (counts or room.seat)
        has_help = session.is_playing and coaching.allows_help(room)
        has_won = room.result and room.result.places[room.seat - 1 : room.seat] == (1,)
        may_undo = room.state and session.is_host and coaching.allows_help(room) and not has_won
        actions: dict[str, tuple[object, Callable[[Snapshot], Awaitable[object]]]] = {
            "start": ((hosting or is_rematch) and len(room.players) > 1, lambda _: session.start()),
            "add_bot": (hosting and has_space and has_bots, self._add_bot),
            "kick": (hosting and self._others(room), self._kick),
            "readmit": (hosting and room.removed, self._readmit),
            "copy_link": (
                session.is_waiting and has_space and not room.auto_start,
                self._copy_link,
            ),
            "pass": (session.is_playing, self._pass),
            "hint": (has_help, self._hint),
            "undo": (may_undo, partial(coaching.take_back, session)),
            "resign": (session.is_playing, self._resign),
            "stop": (may_stop, self._stop),
            "rematch": (may_rematch, lambda _: session.rematch(room.room)),
            "next": (session.is_slow, lambda _: session.next_game()),
            "replay": (played, self._replay),
            "chat": (room.chat and (room.seat or session.is_host), self._open_chat),
            "mute": (self._others(room), self._mute),
        }
        return always | {name: partial(do, room) for name, (fits, do) in actions.items() if fits}

    def _others(self, room: Snapshot) -> list[str]:
        return [player.name for player in room.players if player.name != self.session.name]

    async def _help(self) -> None:
        await self.open(Tell("How to play", *HOW_TO_PLAY))

    async def _add_bot(self, _: Snapshot) -> None:
        levels = self.session.connection.welcome.house_bots
        usual = levels.index(DEFAULT_BOT_LEVEL) if DEFAULT_BOT_LEVEL in levels else 0
        choice = Choose("How strong a house bot?", {level: level for level in levels}, usual)
        if level := await self.open(choice):
            await seat_bots(self.session, level)

    async def _kick(self, room: Snapshot) -> None:
        if name := await self._choose_player("Remove whom?", self._others(room)):
            await self.session.connection.request(wire.Kick(room.room, name))

    async def _readmit(self, room: Snapshot) -> None:
        if name := await self._choose_player("Let whom come back?", room.removed):
            await self.session.connection.request(wire.Readmit(room.room, name))

    async def _choose_player(self, question: str, names: Iterable[str]) -> str | None:
        return await self.open(Choose(question, {self.session.names.of(it): it for it in names}))

    async def _copy_link(self, room: Snapshot) -> None:
        self.app.copy_to_clipboard(links.link(self.session.connection, "room", room.room))
        self.notify("Copied, if this terminal allows it.")

    async def _pass(self, room: Snapshot) -> None:
        move, game = chain_moves.checked_move(self.session, PASS), chain_moves.game_in(room)
        if not (game and game.opening) or await self._confirm(
            chain_moves.PASSING_LOSES, "Pass and lose"
        ):
            await chain_moves.send(self.session, move)

    async def _hint(self, room: Snapshot) -> None:
        hint = await coaching.hint(self.session, room.room)
        if (hint.x, hint.y) != PASS:
            self.query_one(BoardView).point_at((hint.x, hint.y))
        self.session.tell(coaching.advice(hint))

    async def _replay(self, room: Snapshot) -> None:
        session = self.session
        may_play_on = session.name and session.connection.welcome.house_bots and session.is_over
        play_on = partial(coaching.play_on, session, room.room) if may_play_on else None
        await open_replay(self, session.connection, room.room, play_on, room.seat)

    async def _resign(self, room: Snapshot) -> None:
        if await self._confirm("Give up this game?", "Resign"):
            await self.session.connection.request(wire.Resign(room.room))

    async def _stop(self, room: Snapshot) -> None:
        if await self._confirm("Stop the game for everybody?", "Stop"):
            await self.session.connection.request(wire.Stop(room.room))

    async def _open_chat(self, _: Snapshot) -> None:
        self.add_class("chatting").set_focus(self.query_one(Input))

    @on(Input.Submitted)
    def _say(self, event: Input.Submitted) -> None:
        if self.session.room and (text := event.value.strip()):
            self.attempt(
                partial(self.session.connection.request, wire.Say(self.session.room.room, text))
            )
        self._close_chat()

    def _close_chat(self) -> None:
        self.query_one(Input).clear()
        self.remove_class("chatting").set_focus(self.query_one(BoardView))

    async def _mute(self, room: Snapshot) -> None:
        session, shown = self.session, self.session.names.of
        names = [""] if session.is_muted(None) else ["", *self._others(room)]
        choices: dict[str, str | wire.SetChat | wire.Mute | tuple[str, str]] = {
            f"{'Unmute' if session.is_muted(it or None) else 'Mute'} {shown(it) or 'everybody'}": it
            for it in names
        }
        if session.is_in_charge and room.status != "over":
            switch = f"Switch chat {'off' if room.chat else 'on'} for the whole room"
            choices[switch] = wire.SetChat(room.room, not room.chat)
        if session.is_in_charge:
            muted = (await session.connection.request(wire.GetChat(room.room), wire.Chat)).muted
            for name in (each for each in self._others(room) if not house_level(each)):
                verb = "Unmute" if name in muted else "Mute"
                choices[f"{verb} {shown(name)} for the whole room"] = wire.Mute(
                    room.room, name, name not in muted
                )
        for name in (each for each in self._others(room) if session.name and not house_level(each)):
            choices |= {f"{deed} {shown(name)}": (deed, name) for deed in ("Block", "Report")}
        match await self.open(Choose("Chat", choices)):
            case (deed, name):
                await keep_the_peace(self, session.connection, deed, name, room.room)
            case str(name):
                session.mute(name or None, on=not session.is_muted(name or None))
            case wire.SetChat() | wire.Mute() as request:
                await session.connection.request(request)

    async def _leave(self) -> None:
        if self.has_class("chatting"):
            self._close_chat()
        elif await self._confirm_leaving():
            await self.close(None)

    async def _confirm_leaving(self) -> bool:
        session, room = self.session, self.session.room
        if session.is_playing and session.is_slow:
            return True
        if room and room.seat and session.invited and session.connected:
            return await self._confirm_leaving_a_challenge(room)
        if session.is_playing:
            clock = " The clock runs on." * session.is_timed
            return await self._confirm(f"You keep your seat, and can come back.{clock}", "Leave")
        if session.offer_lapses and session.connected:
            await session.leave()
            return True
        seated = room and room.seat and session.is_waiting and not room.tournament
        if not (session.connected and (seated or session.is_enrolling)):
            return True
        place = "seat" if seated else "entry"
        choice = Choose("Leave?", {f"Give up my {place}": False, f"Keep my {place}": True})
        if (keep := await self.open(choice)) is False:
            await session.leave()
        return keep is not None

    async def _confirm_leaving_a_challenge(self, room: Snapshot) -> bool:
        warning = " The clock starts when all have accepted." * (not self.session.is_slow)
        choice = Choose(f"Leave?{warning}", {"Keep the challenge open": True, "Call it off": False})
        if (keep := await self.open(choice)) is False:
            await self.session.connection.request(Decline(room.room))
        return keep is not None

    async def _confirm(self, question: str, action: str) -> bool:
        return bool(await self.open(confirmation(question, action)))

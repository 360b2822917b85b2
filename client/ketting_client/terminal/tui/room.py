"""A chain-reaction room: the wait before it, the game, and what comes after."""

import time
from functools import partial

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Footer, Input, RichLog, Static

from ketting import protocol as wire
from ketting.chain import Game
from ketting.errors import KettingError
from ketting.protocol import Snapshot
from ketting.protocol.challenges import Challenged
from ketting.replay import final_line
from ketting_client.games import board_of
from ketting_client.terminal import links, standings
from ketting_client.terminal.session import chain_moves, event_text
from ketting_client.terminal.session.misses import LAST_CHANCE, has_last_chance
from ketting_client.terminal.session.room_plans import Queueing
from ketting_client.terminal.session.room_session import HURRY_SECONDS, Update
from ketting_client.terminal.tui.board import BoardView
from ketting_client.terminal.tui.literal_text import literal
from ketting_client.terminal.tui.room_actions import HOW_TO_PLAY, RoomActions
from ketting_client.terminal.tui.seats import seat_table
from ketting_client.terminal.tui.tiles import SEAT_COLOURS
from ketting_client.terminal.wording import heading, listing, time_left, verdict
from ketting_client.turns import own_turn

_TICK_SECONDS = 0.2
_LOOK_BACK = 20
# After this long, a player may be looking at another window.
_BELL_SECONDS = 30


class RoomScreen(RoomActions):
    """A room's screen. It is dismissed with the failure that ended the session, if any."""

    AUTO_FOCUS = "BoardView"

    def compose(self) -> ComposeResult:
        yield Static("Ketting", id="heading")
        with VerticalScroll(id="notice", can_focus=False):
            yield Static()
        with Horizontal():
            yield BoardView()
            with Vertical(id="side"):
                yield Static(id="seats")
                yield RichLog(wrap=True, min_width=10, max_lines=500)
        yield Static(id="status")
        yield Input(placeholder="Say something, or press Escape", max_length=300, compact=True)
        yield Footer()

    def on_mount(self) -> None:
        self._board = self.query_one(BoardView)
        self._status = self.query_one("#status", Static)
        self._seats = self.query_one("#seats", Static)
        self._news = self.query_one(RichLog)
        self._news.can_focus = False
        self._waiting_since = time.monotonic()
        self._redraw()
        self.set_interval(_TICK_SECONDS, self._tick)
        # Textual loses the new height of a widget that changes during the first layout.
        self.call_after_refresh(self.run_worker, self._follow)

    @on(BoardView.Chosen)
    def _place(self, event: BoardView.Chosen) -> None:
        if self.session.is_playing:
            move = partial(chain_moves.checked_move, self.session, event.cell)
            self.attempt(lambda: chain_moves.send(self.session, move()))

    async def _follow(self) -> None:
        try:
            await self.session.follow(self._take)
        except KettingError as failure:
            await self.close(failure)

    def _take(self, update: Update) -> None:
        if not self.is_open:
            return
        if room := self.session.room:
            if update.before and update.before.room != room.room:
                self._news.write(
                    literal(
                        "", "Another game." if self.session.is_slow else "A new game.", style="dim"
                    )
                )
            if update.before and set(room.removed) - set(update.before.removed):
                self._news.clear()  # of the name and the chat of whoever is removed
            self._move_board(update, room)
            for line in update.news:
                self._news.write(literal(line, style=_news_style(update.message)))
        if isinstance(update.message, Challenged):
            self.inform(f"{update.news[0]} Answer in the lobby.")
        self._ring_after_a_wait(update.before)
        self._redraw()

    def _ring_after_a_wait(self, before: Snapshot | None) -> None:
        now = time.monotonic()
        if own_turn(before):
            self._waiting_since = now
        elif own_turn(self.session.room) and now - self._waiting_since > _BELL_SECONDS:
            self.app.bell()

    def _move_board(self, update: Update, room: Snapshot) -> None:
        before, game = chain_moves.game_in(update.before), chain_moves.game_in(room)
        match update.message:
            case wire.Moved(outcome="placed", x=x, y=y) if before and game:
                self._board.show_move(before, (x, y), game)
            case Snapshot() | wire.Started() | wire.TakenBack():
                self._board.show(game or Game(board_of(room.settings)))
                if game and game.turn > 1:
                    self.attempt(lambda: self._mark_last_move(room, game))

    async def _mark_last_move(self, room: Snapshot, game: Game) -> None:
        """Fetch and mark the last move, which a snapshot doesn't tell whoever comes back."""
        events = await self.session.connection.history(room.room, max(room.seq - _LOOK_BACK, 0))
        moves = [each for each in final_line(events) if isinstance(each, wire.Moved)]
        placed = [(move.x, move.y) for move in moves if move.outcome == "placed"]
        if placed and moves[-1].seq <= room.seq and chain_moves.game_in(self.session.room) == game:
            self._board.show(game, placed[-1])

    def _redraw(self) -> None:
        session, room = self.session, self.session.room
        notice = self._notice()
        self.query_one("#notice").display = bool(notice)
        self.set_class(room is None, "roomless")
        self.query_one("#notice Static", Static).update(notice or "")
        self._board.offer_cursor(session.is_playing)
        if room:
            self.query_one("#heading", Static).update(literal(heading(room)))
            self._show_seats(room)
        self._show_status()
        self.refresh_bindings()

    def _tick(self) -> None:
        self._show_status()
        if (room := self.session.room) and room.status == "playing" and self.session.bank_seconds:
            self._show_seats(room)

    def _show_seats(self, room: Snapshot) -> None:
        session, game = self.session, chain_moves.game_in(room)
        room, own = session.shown(room), session.names.of(session.name)
        away = {player.name for player in room.players} - {*room.online, own}
        seats = room.settings["seats"] if session.is_waiting else 0
        table = seat_table(
            room.players, game, room.result, room.seat, away, seats, session.bank_seconds
        )
        self._seats.update(table)

    def _notice(self) -> Text | None:
        session, room = self.session, self.session.room
        if session.standings and (room is None or room.status == "over"):
            return literal(*standings.table(session.names.standings(session.standings), brief=True))
        if room is None:
            return literal(*HOW_TO_PLAY) if isinstance(session.plan, Queueing) else None
        if not session.is_waiting or room.auto_start:
            return None
        return Text("\n").join(
            [
                literal("Invite your friends with this link:"),
                literal(links.link(session.connection, "room", room.room), style="bold"),
                literal(" ".join(links.caveat(session.connection)), style="dim"),
            ]
        )

    def _show_status(self) -> None:
        to_move = self.session.connected and own_turn(self.session.room) is not None
        self._status.set_class(to_move, "own-turn")
        self._status.set_class(bool(self.session.room and self.session.room.result), "over")
        hurry = to_move and self.session.seconds_left < HURRY_SECONDS
        self._status.set_class(hurry or not self.session.connected, "urgent")
        if (status := self._status_text()) != self._status.content:
            self._status.update(status, layout=False)

    def _status_text(self) -> Text:
        session, room = self.session, self.session.room
        if not session.connected:
            return literal("Reconnecting… Nothing is lost.")
        if room is None:
            return literal(session.plan.waiting_for)
        room = session.shown(room)
        if room.result:
            ending = ["Game over.", verdict(room.players, room.result), *session.departures]
            return literal(" ".join([*ending, *event_text.unrated(room), *session.rating_news]))
        if not isinstance(state := room.state, wire.ChainState) or not state.next:
            return literal(self._waiting_status(room))
        left = f"  {time_left(session.seconds_left)}" * (session.is_timed or session.is_slow)
        if state.next != room.seat:
            if session.up_next:
                return literal(f"{session.up_next} Press n.")
            mover = f"{state.next} {room.players[state.next - 1].name}"
            return literal(mover, style=SEAT_COLOURS[state.next - 1]) + Text(f" to move{left}")
        advice = "  Pick a cell with the arrows and Enter, or click it." * state.opening
        advice += f"  {LAST_CHANCE}" * has_last_chance(room, room.seat)
        return literal(f"Your turn, seat {room.seat}{left}{advice}")

    def _waiting_status(self, room: Snapshot) -> str:
        seated = f"{len(room.players)} of {room.settings['seats']} seated."
        if invited := self.session.invited:
            return f"Waiting for {listing(invited)} to accept…"
        if room.auto_start:
            return f"{seated} The game starts when all are here…"
        if not self.session.is_host:
            return f"{seated} Waiting for {'a host' if room.host_left else room.host} to start…"
        return (
            f"{seated} {'Press s to start.' if len(room.players) > 1 else 'Waiting for players…'}"
        )


def _news_style(message: wire.Message | None) -> str:
    match message:
        case wire.Said() | wire.SaidAfter():
            return "bold"
        case wire.Moved() | wire.Resigned():
            return f"dim {SEAT_COLOURS[message.seat - 1]}"
    return "dim"

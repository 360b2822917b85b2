"""Chain reaction, line by line."""

import re

from ketting import protocol as wire
from ketting.chain import PASS, Cell
from ketting.errors import InvalidInput
from ketting.text import quoted
from ketting_client.terminal.console import columns, show
from ketting_client.terminal.plain import board
from ketting_client.terminal.plain.game_view import GameView
from ketting_client.terminal.session import chain_moves
from ketting_client.terminal.session.misses import LAST_CHANCE, has_last_chance
from ketting_client.terminal.session.room_session import RoomSession, Update
from ketting_client.terminal.wording import RULES, clock, counted, time_left
from ketting_client.turns import own_turn

_CELL = re.compile(r"\(?\s*(-?\d{1,9})[\s,;]+(-?\d{1,9})\s*\)?")


class ChainView(GameView):
    def __init__(self, session: RoomSession) -> None:
        super().__init__(session)
        self._played: int | None = None
        self._warned_of_passing = False

    @property
    def expects_input(self) -> bool:
        return own_turn(self.room) not in (None, self._played)

    def help(self) -> list[str]:
        return [*RULES, board.LEGEND, "Type a column and a row, such as `3 2`, or `pass`."]

    def picture(self) -> list[str]:
        if (game := chain_moves.game_in(self.room)) is None:
            return []
        seats, banks = [], self._banks()
        for seat, player in enumerate(self.players, 1):
            cells, points = chain_moves.holdings(game.owners, game.points, seat)
            notes = ["you"] * (seat == self.room.seat) + ["out"] * (seat not in game.alive)
            name = f"{player.name} ({', '.join(notes)})" if notes else player.name
            held = counted(cells, "cell"), counted(points, "point")
            seats.append((f"Seat {seat}", name, *held, *banks[seat - 1 : seat]))
        return ["", *board.draw(game), *columns(seats), *self._whose_turn()]

    def in_words(self) -> list[str]:
        if (game := chain_moves.game_in(self.room)) is None:
            return []
        names = [player.name for player in self.players]
        banks = [f"{name}: {bank}." for name, bank in zip(names, self._banks(), strict=False)]
        return [*board.describe(game, names), *banks, *self._whose_turn()]

    def after(self, update: Update) -> list[str]:
        if isinstance(update.message, wire.TakenBack):
            return self.picture()
        if not isinstance(update.message, wire.Started | wire.Moved | wire.Resigned):
            return []
        # With nine seats, a board after every move would scroll the news away.
        others_to_come = self.session.is_playing and not self.expects_input
        if others_to_come and not isinstance(update.message, wire.Started):
            own = update.message.seat == self.room.seat
            return self.picture() if own else self._whose_turn()
        return self.picture()

    async def play(self, line: str) -> None:
        cell = _cell_in(line)
        move, game = chain_moves.checked_move(self.session, cell), chain_moves.game_in(self.room)
        if cell == PASS and game and game.opening and not self._warned_of_passing:
            self._warned_of_passing = True
            show(f"{chain_moves.PASSING_LOSES} Pass again if you mean it.")
            return
        self._played = move.turn
        await chain_moves.send(self.session, move)

    def _banks(self) -> list[str]:
        return [f"bank {clock(seconds)}" for seconds in self.session.bank_seconds]

    def _whose_turn(self) -> list[str]:
        state = self.room.state
        if self.room.status != "playing" or not isinstance(state, wire.ChainState):
            return []
        if not own_turn(self.room):
            return [f"{self.players[state.next - 1].name} to move."] if state.next else []
        prompt = (
            f"Your turn ({time_left(self.session.seconds_left)} left). Type column and row, as x y."
        )
        warning = [LAST_CHANCE] * has_last_chance(self.room, self.room.seat)
        return [chain_moves.PASSING_LOSES] * state.opening + warning + [prompt]


def _cell_in(line: str) -> Cell:
    if line.lower() == "pass":
        return PASS
    if match := _CELL.fullmatch(line):
        return int(match[1]), int(match[2])
    raise InvalidInput(f"{quoted(line)} is no move: type a column and a row, such as 3 2, or help")

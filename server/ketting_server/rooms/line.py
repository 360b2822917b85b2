"""The line of a game: its turns that were not taken back, as they are read from its log."""

from ketting import protocol as wire
from ketting.chain import Cell, Game
from ketting.chain.game import with_turns
from ketting_server.rooms.chain import ChainMatch, Moment
from ketting_server.rooms.room import Room


class Line:
    """Is shown a room's log. Its turns are numbered as in a replay: from 1, without gaps."""

    def __init__(self) -> None:
        self.played: list[tuple[Game, Cell]] = []
        self.positions: dict[int, Game] = {}  # by turn, also one in which nothing was played
        self.moments: list[Moment] = []  # before each of `played`, under the room's own numbers
        self._latest: Moment
        self._skipped = 0  # by how much the room's numbers are ahead

    def take(self, room: Room, event: wire.Event) -> None:
        if not isinstance(room.match, ChainMatch):
            return
        game = room.match.game
        if isinstance(event, wire.Moved):
            self.played.append((self.positions[event.turn - self._skipped], (event.x, event.y)))
            self.moments.append(self._latest)
        elif isinstance(event, wire.TakenBack):
            self._skipped = game.turn - self._go_back(event.turn)
        self._latest = room.match.moment
        if game.next:
            turn = game.turn - self._skipped
            self.positions[turn] = with_turns(game, turn=turn) if self._skipped else game

    def _go_back(self, room_turn: int) -> int:
        """Drop that turn and all after it, and return its number in the line."""
        while self.moments.pop().game.turn != room_turn:
            self.played.pop()
        turn = self.played.pop()[0].turn
        while self.positions.popitem()[0] != turn:
            pass
        return turn

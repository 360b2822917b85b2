"""Who may have the engine's help, and the rooms that go on from a position."""

from collections.abc import Sequence
from itertools import count

from ketting import protocol as wire
from ketting.chain import Cell, Game
from ketting.chain.position import Start
from ketting.protocol import Code, Player, Refused
from ketting.protocol.names import house_level, house_name
from ketting.reasons import Reason
from ketting_server.rooms.chain import ChainMatch
from ketting_server.rooms.room import Room

MAX_TURNS = 2_000

_CLOCK = ("move_ms", "max_timeouts", "bank_ms", "increment_ms")
NO_HURRY: dict[str, object] = {"move_ms": 86_400_000}


class TurnCollector:
    """Is shown a room's log, and keeps its positions and what was played in them."""

    def __init__(self) -> None:
        self.played: list[tuple[Game, Cell]] = []
        self.positions: dict[int, Game] = {}  # by turn, also one in which nothing was played

    def __call__(self, room: Room, event: wire.Event) -> None:
        if isinstance(event, wire.Moved):
            check_length(len(self.played) + 1)
            self.played.append((self.positions[event.turn], (event.x, event.y)))
        if isinstance(room.match, ChainMatch) and (game := room.match.game).next:
            self.positions[game.turn] = game


def check_length(turns: int) -> None:
    if turns > MAX_TURNS:
        cause = Reason.TOO_LONG_TO_REVIEW(n=MAX_TURNS)
        raise Refused(Code.NOT_ALLOWED, cause)


def game_in(room: Room) -> Game:
    if not isinstance(room.match, ChainMatch):
        raise Refused(Code.NOT_ALLOWED, "no game of chain reaction has begun in this room")
    return room.match.game


def check_finished(room: Room) -> None:
    game_in(room)
    if not room.result:
        raise Refused(Code.NOT_ALLOWED, "that has to wait until the game is over")


def is_against_computer(room: Room, name: str) -> bool:
    others = (player.name for player in room.players if player.name != name)
    return bool(room.seat_of(name)) and all(map(house_level, others)) and not room.opened.counts


def check_help(room: Room, name: str) -> None:
    game_in(room)
    if not is_against_computer(room, name):
        raise Refused(Code.NOT_ALLOWED, "help is for your own unrated game against the computer")


def clock_after(room: Room, name: str) -> dict[str, object]:
    """Keep the clock of a game against the computer. Any other's may have been meant for bots."""
    own = {key: value for key, value in room.opened.settings.items() if key in _CLOCK}
    return own if is_against_computer(room, name) else NO_HURRY


def settings_from(game: Game, clock: dict[str, object]) -> dict[str, object]:
    start = Start(tuple(game.owners), tuple(game.points), game.next, game.opening)
    return {"seats": game.seats, "position": start.to_setting(), **clock}


def players_from(before: Sequence[Player], game: Game, player: Player, level: str) -> list[Player]:
    """Seat the player in their own seat or the mover's, and house bots of `level` in the rest."""
    own = next((seat for seat in game.alive if before[seat - 1].name == player.name), game.next)
    seated: list[Player] = []
    for seat, earlier in enumerate(before, 1):
        names = (house_name(house_level(earlier.name) or level, number) for number in count(1))
        free = next(name for name in names if Player(name, bot=True) not in seated)
        seated.append(player if seat == own else Player(free, bot=True))
    return seated

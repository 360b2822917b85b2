"""Who may have the engine's help, takebacks, and the rooms that go on from a position."""

from collections.abc import Sequence
from itertools import count

from ketting import protocol as wire
from ketting.chain import Cell, Game
from ketting.chain.position import Start
from ketting.protocol import Code, Player, Refused
from ketting.protocol.names import house_level, house_name
from ketting.reasons import Reason
from ketting_server.rooms.chain import ChainMatch, Moment
from ketting_server.rooms.decisions import Rewind
from ketting_server.rooms.room import Room

MAX_TURNS = 2_000
MAX_EVENTS = 5_000  # in a room that takes a turn back, for which all of them are read

_CLOCK = ("move_ms", "max_timeouts", "bank_ms", "increment_ms")
NO_HURRY: dict[str, object] = {"move_ms": 86_400_000}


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


def takeback(
    room: Room, moments: Sequence[Moment], name: str, seen_turn: int | None
) -> Rewind | wire.Watch:
    """What to ask of the room: to go back to before this player's last turn, unless it has."""
    check_help(room, name)
    if seen_turn is not None and seen_turn < room.resumed_turn:
        return wire.Watch(room.id)
    if room.result:
        raise Refused(Code.NOT_PLAYING, Reason.GAME_OVER())
    seat, turn = room.seat_of(name), game_in(room).turn
    if not (last := next((it for it in reversed(moments) if it.game.next == seat), None)):
        raise Refused(Code.NOT_ALLOWED, Reason.NO_MOVE_TO_TAKE_BACK())
    if seen_turn is not None and not last.game.turn <= seen_turn <= turn:
        raise Refused(Code.STALE_TURN, f"it is turn {turn}, not {seen_turn}")
    if room.seq >= MAX_EVENTS:
        raise Refused(Code.NOT_ALLOWED, Reason.TOO_MANY_TAKEBACKS())
    return Rewind(room.id, turn, last.as_record())


def real_start(room: Room) -> dict[str, object]:
    """The settings that take a game which goes on from this one back to its beginning."""
    return room.opened.real_start or {"position": room.opened.settings.get("position")}


def after_move(game: Game, move: Cell | None) -> Game:
    """The position to go on from, if a move is to be played first."""
    if move is None:
        return game
    if game.outcome(*move) == "illegal":
        raise Refused(Code.BAD_MESSAGE, "that move is illegal in that turn")
    if not (following := game.play(*move)).next:
        raise Refused(Code.BAD_MESSAGE, "that move ends the game")
    return following


def clock_after(room: Room, name: str) -> dict[str, object]:
    """Keep the clock of a game against the computer. Any other's may have been meant for bots."""
    own = {key: value for key, value in room.opened.settings.items() if key in _CLOCK}
    return own if is_against_computer(room, name) else NO_HURRY


def settings_from(game: Game, clock: dict[str, object]) -> dict[str, object]:
    start = Start(tuple(game.owners), tuple(game.points), game.next, game.opening)
    return {"seats": game.seats, "position": start.to_setting(), **clock}


def players_from(
    before: Sequence[Player], game: Game, mover: int, player: Player, level: str
) -> list[Player]:
    """Seat the player in their own seat or the mover's, and house bots of `level` in the rest."""
    other = mover if mover in game.alive else game.next
    own = next((seat for seat in game.alive if before[seat - 1].name == player.name), other)
    seated: list[Player] = []
    for seat, earlier in enumerate(before, 1):
        names = (house_name(house_level(earlier.name) or level, number) for number in count(1))
        free = next(name for name in names if Player(name, bot=True) not in seated)
        seated.append(player if seat == own else Player(free, bot=True))
    return seated

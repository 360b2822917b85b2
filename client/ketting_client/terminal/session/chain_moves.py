"""Taking a turn in chain reaction. A move is checked here first, so a slip costs nothing."""

from ketting import protocol as wire
from ketting.chain import PASS, Cell, Game
from ketting.errors import KettingError
from ketting.protocol import ChainState, Code, Refused, Snapshot
from ketting_client.terminal.session.room_session import RoomSession

PASSING_LOSES = "Passing in round one loses the game."


def game_in(room: Snapshot | None) -> Game | None:
    if room is None or not isinstance(room.state, ChainState):
        return None
    return Game.from_state(room.state, len(room.players))


def holdings(owners: list[str], points: list[str], seat: int) -> tuple[int, int]:
    """Count a seat's cells and points."""
    cells = zip("".join(owners), "".join(points), strict=True)
    held = [int(count) for owner, count in cells if owner == str(seat)]
    return len(held), sum(held)


def checked_move(session: RoomSession, cell: Cell) -> wire.Move:
    room, game, (x, y) = session.room, game_in(session.room), cell
    if room is None or game is None:
        raise KettingError("the game has not started yet")
    if not session.is_playing:
        raise KettingError("you are not in the game" if game.next else "the game is over")
    if game.next != room.seat:
        raise KettingError(f"it is {room.players[game.next - 1].name}'s turn")
    if cell != PASS and game.outcome(x, y) != "placed":
        raise KettingError(_obstacle(room, game, cell))
    return wire.Move(room.room, game.turn, x, y)


async def send(session: RoomSession, move: wire.Move) -> None:
    try:
        await session.connection.request(move)
    except Refused as refusal:
        # It was sent twice around a reconnect, or time ran out. The news tells which.
        if refusal.code != Code.STALE_TURN:
            raise


def _obstacle(room: Snapshot, game: Game, cell: Cell) -> str:
    (x, y), board = cell, game.board
    if owner := game.owner_at(x, y):
        return f"cell {x} {y} belongs to {room.players[owner - 1].name}"
    if cell in board.walls:
        return f"cell {x} {y} is a wall"
    return f"that is off the board: x goes from 1 to {board.width}, y from 1 to {board.height}"

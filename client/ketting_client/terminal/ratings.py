"""A player's ratings, and what a game did to them, in words."""

import asyncio
from contextlib import suppress

from ketting import protocol as wire
from ketting.games import GAMES
from ketting.protocol import Refused, Snapshot
from ketting_client.connection import Connection
from ketting_client.games import title_of
from ketting_client.terminal.wording import counted, gain

_PATIENCE_SECONDS = 2  # the end of the game is not shown meanwhile
_MOST_LISTED = 9


async def after_game(connection: Connection, room: Snapshot) -> list[str]:
    """Word a game's rating changes: a player's own, or everybody's for a spectator."""
    changes: tuple[wire.RatingChange, ...] = ()
    with suppress(Refused, TimeoutError):  # the game's end matters more
        async with asyncio.timeout(_PATIENCE_SECONDS):
            changes = (await connection.request(wire.RatingChanges(room.room), wire.Rated)).changes
    figures = [f"{change.after} ({gain(change)})" for change in changes]
    if figures and room.seat:
        return [f"Your rating is now {figures[room.seat - 1]}."]
    if not 0 < len(figures) <= _MOST_LISTED:
        return []
    each = (f"{player.name} {figure}" for player, figure in zip(room.players, figures, strict=True))
    return [f"Ratings: {', '.join(each)}."]


async def of_player(connection: Connection, name: str, game: str | None = None) -> list[str]:
    """Fetch a line for each game in which they have a rating."""
    lines = []
    for each in [game] if game else GAMES:
        page = await connection.request(wire.Leaderboard(each, name=name), wire.Ratings)
        for row in page.ratings:
            rating, games = f"{row.rating}{'?' * row.provisional}", counted(row.games, "game")
            lines.append(f"Rated {rating} in {title_of(each)}: rank {row.rank}, after {games}.")
    return lines

"""The games, with what a client needs of each on top of `ketting.games`."""

from dataclasses import dataclass, field
from typing import Any

from ketting import games
from ketting.chain import MAPS, Board
from ketting.durations import DAY_MS
from ketting.errors import KettingError
from ketting.games import GameType
from ketting.text import quoted

DEFAULT_GAME = games.CHAIN.name


@dataclass(frozen=True)
class ClientGame:
    type: GameType
    #: The function that a FILE.py needs in order to play it, and the name of its argument.
    bot_function: str
    bot_argument: str
    #: The options that describe its rooms, as the command line and the lobby's form name them.
    options: tuple[str, ...]
    #: Whether the full-screen client shows it. The line client shows every game.
    full_screen: bool = False
    #: What differs from the server's defaults when nobody else is waiting.
    offline_settings: dict[str, int] = field(default_factory=dict)

    def usual_seats(self, taken: int) -> int:
        """Choose the seats of a room in which the host and the house bots take this many."""
        if self.type.is_race and not taken:  # a teacher, who doesn't know how many will come
            return self.type.most_seats
        return max(taken, self.type.fewest_seats)


_RACE_OPTIONS = ("rounds", "round_ms", "level", "late_join", "break_ms", "host_paced", "scoring")


def _race(type_: GameType, *own_options: str) -> ClientGame:
    options = (*_RACE_OPTIONS, *own_options)
    return ClientGame(type_, "solve", "puzzle", options, offline_settings={"round_ms": DAY_MS})


GAMES = {
    game.type.name: game
    for game in (
        ClientGame(
            games.CHAIN,
            "choose",
            "game",
            options=("size", "map", "board", "move_ms", "bank_ms", "increment_ms"),
            full_screen=True,
            offline_settings={"move_ms": DAY_MS},
        ),
        _race(games.SUMS, "table", "tables"),
        _race(games.WORDS, "kind", "language", "words"),
    )
}


def game_named(name: str) -> ClientGame:
    """Look up a game that a server named, which may be newer than this client."""
    if name not in GAMES:
        raise KettingError(f"this version of ketting doesn't know the game {quoted(name)}")
    return GAMES[name]


def title_of(name: str) -> str:
    return GAMES[name].type.title if name in GAMES else name


def games_with_option(option: str) -> list[str]:
    """List the games that an option is for; none for one that all have, such as `seats`."""
    return [name for name, game in GAMES.items() if option in game.options]


def board_of(settings: dict[str, Any]) -> Board:
    """Make the board that a room's settings draw, name or give the size of."""
    if rows := settings.get("board"):
        return Board.from_rows(rows)
    return MAPS.get(settings.get("map", "")) or Board(settings["width"], settings["height"])

"""Names, rooms, times and places, in words."""

import math
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from ketting.chain import Result
from ketting.durations import duration
from ketting.protocol import Player, RatingChange, RoomSummary, Snapshot
from ketting.protocol.challenges import Challenged
from ketting_client.games import title_of

RULES = (
    "On your turn, add a point to an empty cell or to one of your own.",
    "A cell with as many points as it has neighbours explodes: each neighbour",
    "gains a point and becomes yours, and may explode in its turn.",
    "After round one, whoever has no cell is out. The last player left wins.",
)

_MOST_NAMED = 9
_REASONS = {
    "nobody_left": "Nobody placed in round one.",
    "stalled": "Nobody has placed for three rounds.",
    "abandoned": "The room was abandoned.",
    "forfeit": "Too few players came.",
    "stopped": "The game was stopped.",
    "declined": "The challenge was declined.",
    "withdrawn": "The challenge was withdrawn.",
    "expired": "The challenge was not accepted in time.",
}


def sentence(cause: object) -> str:
    """Write an error's message as it reads in running text."""
    text = str(cause)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "…")) else ".")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listing(names: Iterable[str]) -> str:
    *first, last = [*names] or ["nobody"]
    return f"{', '.join(first)} and {last}" if first else last


def clock(seconds: float) -> str:
    minutes, rest = divmod(math.ceil(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"


def time_left(seconds: float) -> str:
    """Write it in days and hours, in hours and minutes, or as on a clock.

    >>> [time_left(each) for each in (3 * 86_400 - 5, 90_000, 4000, 75)]
    ['3 d', '1 d 1 h', '1 h 7 min', '1:15']
    """
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    days, hours = divmod(hours, 24)
    if days:
        return f"{days} d" + f" {hours} h" * bool(hours)
    return f"{hours} h" + f" {minutes} min" * bool(minutes) if hours else clock(seconds)


def time_taken(ms: int) -> str:
    return f"{ms} ms" if ms < 1000 else f"{ms / 1000:.1f} s"


def gain(change: RatingChange) -> str:
    return f"{change.after - change.before:+}"


def moment(ms: int | None) -> str:
    return f"{datetime.fromtimestamp(ms / 1000):%Y-%m-%d %H:%M}" if ms else ""


def day(ms: int | None) -> str:
    return moment(ms).partition(" ")[0]


def tagged(name: str, bot: bool) -> str:
    return f"{name} (bot)" if bot else name


def setup(game: str, settings: dict[str, Any], own_puzzles: bool = False) -> str:
    """Sum up a room's settings, such as `ring 10×10, 1 min a move`."""
    if "move_ms" in settings:
        size = f"{settings['width']}×{settings['height']}" if "width" in settings else ""
        board = f"{settings.get('map') or ''} {size}".strip()
        move = f"{duration(settings['move_ms'])} a move"
        return ", ".join(filter(None, [board, move, _bank(settings)]))
    if "round_ms" in settings:
        rounds = f"{counted(settings['rounds'], 'round')} of {duration(settings['round_ms'])}"
        level = None if own_puzzles and game == "sums" else settings.get("level")
        return ", ".join(filter(None, [settings.get("kind"), level, rounds]))
    return title_of(game)


def _bank(settings: dict[str, Any]) -> str:
    bank, increment = settings.get("bank_ms", 0), settings.get("increment_ms", 0)
    if increment:
        return f"bank {duration(bank)} + {duration(increment)}"
    return f"bank {duration(bank)}" if bank else ""


def challenge_in_words(sender: str, room: RoomSummary | Challenged) -> str:
    terms = [*["rated"] * room.rated, title_of(room.game), setup(room.game, room.settings)]
    return f"{sender} challenges you: {', '.join(terms)}."


def heading(room: Snapshot | RoomSummary) -> str:
    marks = ["private"] * room.private + ["rated"] * room.rated
    about = [
        *filter(None, [room.title]),
        *marks,
        title_of(room.game),
        setup(room.game, room.settings, room.own_puzzles),
    ]
    return f"Room {room.room}: {', '.join(about)}"


def ranking(players: Iterable[Player], result: Result) -> list[tuple[int, str]]:
    """List the places and the names, best first; none if the game was not decided.

    A blank name is a removed player's, and is left out.
    """
    places = zip(result.places, (player.name for player in players), strict=False)
    return sorted((each for each in places if each[1]), key=lambda each: each[0])


def why_ended(result: Result) -> str:
    """Say why a game ended early; nothing if it ran its course."""
    return _REASONS.get(result.reason, "")


def verdict(players: Iterable[Player], result: Result) -> str:
    winners = [name for place, name in ranking(players, result) if place == 1]
    wins = "wins" if len(winners) == 1 else "share first place"
    who = listing(winners) if len(winners) <= _MOST_NAMED else f"{len(winners)} players"
    outcome = f"{who} {wins}." if winners else None
    return " ".join(filter(None, [why_ended(result), outcome])) or "Nobody wins."

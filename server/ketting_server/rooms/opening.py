"""The first record of a room that a player asks for: a new one, or the next after a game."""

from typing import Any

from ketting.games import GAMES
from ketting_server.rooms.records import Opened
from ketting_server.rooms.room import Room


def is_lesson(game: str, settings: dict[str, Any], host_plays: bool) -> bool:
    return GAMES[game].is_race and (not host_plays or "late_join" in settings)


def rematch_of(old: Room, asker: str) -> Opened:
    """The same players with their seats moved up by one, on puzzles that none of them has seen."""
    opened = old.opened
    after_equals = opened.is_among_equals or opened.lesson
    # Among equals, nobody could end a break that was meant to last until the host goes on.
    dropped = ("puzzles", "break_ms") if after_equals else ("puzzles",)
    settings = {key: value for key, value in opened.settings.items() if key not in dropped}
    first, *others = (player.name for player in old.players)
    return Opened(
        opened.game,
        settings | {"seats": len(old.players)},
        host=asker,
        private=opened.private,
        lineup=(*others, first),
        lesson=opened.lesson,
        after_equals=after_equals,
    )


def settings_to_teach_again(old: Room) -> dict[str, Any]:
    """The same settings, with those of the host's puzzles that weren't reached, or fresh ones."""
    if not old.race:
        return old.opened.settings
    unseen = old.opened.settings.get("puzzles", [])[old.race.rounds_opened :]
    return old.opened.settings | {"puzzles": unseen or None}

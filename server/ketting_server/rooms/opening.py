"""The first record of a room that a player asks for: a new one, or the next after a game."""

from typing import Any

from ketting.games import GAMES
from ketting.protocol import Code, Create, Refused, Rematch
from ketting.protocol.codec import without_nil
from ketting.reasons import Reason
from ketting.text import printable
from ketting_server.rooms.records import Opened
from ketting_server.rooms.room import Room

MAX_TITLE = 80


def as_asked(wish: Create, settings: dict[str, Any], host: str) -> Opened:
    has_class = not wish.play or "late_join" in settings or wish.group is not None
    return Opened(
        *(wish.game, settings, host, wish.private, wish.auto_start),
        lesson=GAMES[wish.game].is_race and has_class,
        title=check_title(wish.title),
        group=wish.group,
    )


def check_title(title: str) -> str:
    if len(title) > MAX_TITLE:
        raise Refused(Code.BAD_SETTINGS, Reason.TITLE_TOO_LONG(n=MAX_TITLE))
    return printable(title.strip())


def rematch_of(old: Room, asker: str) -> Opened:
    """The same players with their seats moved up by one, on puzzles that none of them has seen."""
    opened = old.opened
    after_equals = opened.is_among_equals or opened.has_pupils
    # Among equals, nobody could end a break that was meant to last until the host goes on.
    dropped = ("puzzles", "words", *(("break_ms", "host_paced") if after_equals else ()))
    settings = {key: value for key, value in opened.settings.items() if key not in dropped}
    names = [player.name for player in old.players if player.name not in old.removed]
    if len(names) < old.fewest_seats:
        raise Refused(
            Code.TOO_FEW_PLAYERS, Reason.SEATS_EMPTY(seated=len(names), n=old.fewest_seats)
        )
    first, *others = names
    return Opened(
        opened.game,
        without_nil(settings | (opened.real_start or {})) | {"seats": len(names)},
        host=asker,
        private=opened.private,
        lineup=(*others, first),
        lesson=opened.lesson,
        after_equals=after_equals,
        group=opened.group,
        chat=old.chat or not opened.has_pupils,
        rematch_of=old.id,
    )


def next_for_class(
    old: Room, last: Room, wish: Rematch, settings: dict[str, Any], host: str
) -> Opened:
    """A class's next room: like `old`, with what was decided about the pupils up to `last`."""
    opened = old.opened
    return Opened(
        *(wish.game or opened.game, settings, host, opened.private),
        auto_start=False,
        lesson=True,
        title=opened.title if wish.title is None else check_title(wish.title),
        group=opened.group,
        kicked=tuple(last.struck_off),
        chat=last.chat,
    )


def settings_to_teach_again(old: Room, last: Room) -> dict[str, Any]:
    """The same settings, with those of the host's puzzles that weren't reached, or fresh ones."""
    if not old.opened.has_own_puzzles:
        return old.opened.settings
    unseen = [puzzle for puzzle in _unplayed(old) if puzzle in _unplayed(last)]
    return old.opened.settings | {"puzzles": unseen or None}


def _unplayed(room: Room) -> list[Any]:
    own: list[Any] = room.opened.settings.get("puzzles", [])
    return own[room.race.rounds_opened :] if room.race else own

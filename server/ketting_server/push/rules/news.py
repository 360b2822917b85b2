"""Whom a room is waiting for, and what they are told."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from ketting.protocol import RoomSummary
from ketting.protocol.names import house_level

_DAY_MS = 86_400_000


class Wait(NamedTuple):
    """A slow turn or an open challenge, as its room's row has it. Times are in uptime."""

    room: str
    mover: int  # a seat, or 0 for a challenge
    due: int
    news_at: int  # 0 until it has been announced, and then the time for its reminder

    @property
    def is_reminder(self) -> bool:
        return self.news_at > 0

    def next_news_at(self, now: int) -> int | None:
        """One reminder, when a quarter of the time is left, or a day if that is less."""
        left_ms = self.due - now
        return None if self.is_reminder or left_ms <= 0 else self.due - min(left_ms // 4, _DAY_MS)


class News(NamedTuple):
    wait: Wait
    name: str
    rivals: tuple[str, ...]  # of a challenge, only its sender


def news_of(
    wait: Wait, room: RoomSummary, present: Collection[str], renamed: Mapping[str, str]
) -> list[News]:
    """Leave out a turn that its player sees begin. A reminder goes anyway: they may have gone."""
    names = [player.name for player in room.players]
    if not wait.mover:
        receivers, rivals = room.invited, [room.host]
    elif not 0 < wait.mover <= len(names):  # a damaged row
        return []
    else:
        mover = names.pop(wait.mover - 1)
        is_seen = mover in present and not wait.is_reminder
        receivers, rivals = () if is_seen or all(map(house_level, names)) else (mover,), names
    today = tuple(renamed.get(name, name) for name in rivals)
    return [News(wait, renamed.get(name, name), today) for name in receivers]


def message(news: News, language: str, deadline: int) -> dict[str, object]:
    """What `web/worker.js` puts into words."""
    return {
        "kind": "turn" if news.wait.mover else "challenge",
        "reminder": news.wait.is_reminder,
        "room": news.wait.room,
        "rivals": news.rivals,
        "deadline": deadline,
        "language": language,
    }

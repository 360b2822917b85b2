"""Rooms, ratings, players and schedules as tables: a row of headings, then the rest."""

import math
import time
from collections.abc import Collection, Iterable, Sequence

from ketting import protocol as wire
from ketting.protocol.names import name_key
from ketting_client.terminal.wording import gain, moment, ranking, setup, tagged, time_left

TextTable = list[tuple[str, ...]]

PROVISIONAL = "A rating with ? is provisional."

_MOST_NAMES = 3


def by_urgency(listed: Iterable[wire.RoomSummary], name: str) -> list[wire.RoomSummary]:
    """Put first where this player is to move, then their challenges, each by its deadline."""

    def urgency(room: wire.RoomSummary) -> tuple[int, float]:
        if room.mover == name or name in room.invited:
            return room.mover != name, room.deadline or math.inf
        return 2, 0

    return sorted(listed, key=urgency)


def deadline_in_words(room: wire.RoomSummary) -> str:
    return f"{time_left(max(room.deadline / 1000 - time.time(), 0))} left" if room.deadline else ""


def _status(room: wire.RoomSummary, name: str | None, narrow: bool) -> str:
    if name and room.mover == name:
        return ", ".join(filter(None, ["your move", deadline_in_words(room)]))
    if room.invited and room.result:
        return room.result.reason
    if name in room.invited:
        return "challenges you" + f", {deadline_in_words(room)}" * bool(
            room.deadline and not narrow
        )
    if room.invited:
        return "challenge"
    if any(room.players[seat - 1].name == name for seat in room.out):
        return "you are out"
    if room.mover and not narrow and any(player.name == name for player in room.players):
        return ", ".join(filter(None, ["their move", deadline_in_words(room)]))
    status = "reserved" if room.reserved and room.status == "waiting" else room.status
    return status + ", private" * (room.private and not narrow)


def rooms(
    listed: Sequence[wire.RoomSummary],
    narrow: bool = False,
    name: str | None = None,
    offered: Collection[str] = (),
) -> TextTable:
    """Tabulate rooms, for the player with that name. A narrow table has no long, private ids.

    A group's players are only counted, as their own names mean nothing to its people.
    """
    titled = not narrow and any(room.title or room.lesson for room in listed)
    about = ("Title", "Opened") * titled
    table: TextTable = [("Room", *about, "Game", "Status", "Seats", "Settings", "Players")]
    for room in listed:
        status = "offers a rematch" if room.room in offered else _status(room, name, narrow)
        id_ = "private" if narrow and room.private else room.room
        present = [player.name for player in room.players if player.name not in room.removed]
        seats = f"{len(present)}/{room.seats}"
        settings = setup(room.game, room.settings, room.own_puzzles)
        present += (f"{each}?" for each in room.invited)
        settings = "rated, " * room.rated + settings
        if narrow:
            settings = room.title or settings
        about, names = (room.title, moment(room.opened_at)) * titled, some(present)
        table.append((id_, *about, room.game, status, seats, settings, "" if room.group else names))
    return table


def recent(listed: Iterable[wire.RoomSummary], name: str) -> TextTable:
    """Tabulate a player's games."""
    table: TextTable = [("Room", "Game", "Ended", "Rated", "Places")]
    key = name_key(name)
    for room in listed:
        places = ranking(room.players, room.result) if room.result else []
        result = some(f"{place}. {name}" for place, name in places) or "undecided"
        changes = zip(room.players, room.changes, strict=False)
        own = (gain(change) for player, change in changes if name_key(player.name) == key)
        rated = next(own, "yes" if room.rated else "no")
        table.append((room.room, room.game, moment(room.ended_at), rated, result))
    return table


def ratings(listed: Iterable[wire.Rating]) -> TextTable:
    table: TextTable = [("#", "Name", "Rating", "Games")]
    for row in listed:
        rating = f"{row.rating}{'?' if row.provisional else ' '}"
        table.append((str(row.rank), tagged(row.name, row.bot), rating, str(row.games)))
    return table


def accounts(listed: Iterable[wire.Account]) -> TextTable:
    rows = ((tagged(it.name, it.bot), moment(it.created_at), "banned" * it.banned) for it in listed)
    return [("Name", "Since", ""), *rows]


def schedule(fixtures: Iterable[wire.Fixture]) -> TextTable:
    table: TextTable = [("Round", "Room", "Players by seat, with their places")]
    for fixture in fixtures:
        marks = [f" ({place or 'no-show'})" for place in fixture.places or ()]
        names = map(str.__add__, fixture.names, marks) if marks else fixture.names
        table.append((str(fixture.round), fixture.room or "", ", ".join(names)))
    return table


def tournaments(listed: Iterable[wire.TournamentSummary]) -> TextTable:
    table: TextTable = [("Code", "Game", "Status", "Entrants", "Organiser", "Title")]
    for row in listed:
        planned = f"starts {moment(row.starts_at)}" if row.starts_at else row.status
        status = (row.ending or planned).replace("_", " ")
        table.append(
            (row.tournament, row.game, status, str(row.entrants), row.organiser, row.title)
        )
    return table


def some(names: Iterable[str]) -> str:
    shown = list(names)
    if len(shown) > _MOST_NAMES + 1:
        shown[_MOST_NAMES:] = [f"and {len(shown) - _MOST_NAMES} more"]
    return ", ".join(shown)

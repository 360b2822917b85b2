"""All that follows from a room's change, in the same transaction as the change itself."""

from collections.abc import Sequence

from msgspec.structs import replace

from ketting.chain import Result
from ketting.protocol import RatingChange, RoomSummary
from ketting_server.contest.ratings import Skill, rate
from ketting_server.rooms.conduct import Conduct
from ketting_server.store import fixtures, ids, name_changes, name_places, ratings, rooms
from ketting_server.store.database import Database, now_ms
from ketting_server.store.listings import read_summary
from ketting_server.transactions import tournaments


def save_room(
    db: Database,
    number: int,
    summary: RoomSummary,
    tournament: str | None,
    conduct: Sequence[Conduct] = (),
) -> None:
    # Only the update that ends the room gets further, so no game counts twice.
    if not rooms.update(db, number, summary) or summary.result is None:
        return
    places = summary.result.places
    if summary.rated or tournament:
        summary = _with_names_of_today(db, summary, tournament)
    if summary.rated:
        _rate(db, number, summary, places)
    if tournament:
        tournaments.record(db, tournament, summary, conduct)


def end_set_aside(db: Database, id_: str) -> bool:
    """End a damaged room as stopped, so that its players and its tournament can go on.

    Its records stay as they are. Returns whether it is such a room.
    """
    if not ids.could_be_id(id_) or (row := rooms.unfinished_set_aside(db, id_)) is None:
        return False
    stopped = {"status": "over", "result": Result("stopped", ()), "ended_at": now_ms()}
    summary = replace(read_summary(row), rated=False, **stopped)
    save_room(db, row[0], summary, fixtures.tournament_of(db, id_))
    return True


def _with_names_of_today(db: Database, summary: RoomSummary, tournament: str | None) -> RoomSummary:
    """A game can end in the middle of a rename, which has yet to reach its room."""
    db.lock("names")
    for change in name_changes.pending(db):
        summary = change.of_summary(summary)
        if tournament and any(player.name == change.new for player in summary.players):
            name_places.change_in_tournament(db, tournament, change)
    return summary


def _rate(db: Database, number: int, summary: RoomSummary, places: Sequence[int]) -> None:
    names = [player.name for player in summary.players]
    stored, changes = ratings.skills_for_change(db, summary.game, names), []
    # A player whose row is damaged counts as a newcomer, and the row stays as it is.
    skills = [skill or Skill() for skill in stored]
    for name, row, before, after in zip(names, stored, skills, rate(skills, places), strict=True):
        if row:
            ratings.save_after_game(db, summary.game, name, after)
        changes.append(RatingChange(before.rating, after.rating))
    ratings.save_changes(db, number, replace(summary, changes=tuple(changes)))

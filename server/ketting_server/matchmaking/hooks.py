"""Noting who walks out of a matched game, and following a change of name."""

from ketting.games import GAMES
from ketting.protocol import RoomSummary
from ketting_server.hooks import Hooks, SavedRoom
from ketting_server.matchmaking import queries
from ketting_server.rooms.records import NameChange
from ketting_server.store.database import Database, now_ms
from ketting_server.store.name_places import Erasing, change_column


def _note_walkouts(db: Database, room: SavedRoom) -> None:
    """Count only the queue's games, whose players had just asked to play."""
    summary = room.summary
    if summary.unrated and not (room.tournament or summary.challenge):
        seats = [seat for seat in summary.unrated if not _was_left_alone(summary, seat)]
        queries.add_walkouts(db, [summary.players[seat - 1].name for seat in seats], now_ms())


def _was_left_alone(summary: RoomSummary, seat: int) -> bool:
    """Whether all rivals left a race before this seat: only so does it win without an answer."""
    places = summary.result.places if summary.result else ()
    return GAMES[summary.game].is_race and places.count(1) == 1 and places[seat - 1] == 1


def _change_name(db: Database, change: NameChange) -> None:
    db.run("DELETE FROM tickets WHERE name = ?", change.old)
    change_column(db, "walkouts.name", Erasing.DELETES_THE_ROW, change)


HOOKS = Hooks(after_game=_note_walkouts, change_name=_change_name)

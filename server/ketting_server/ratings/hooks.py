"""Rating a game as it ends, and following a change of name."""

from msgspec.structs import replace

from ketting.protocol import RatingChange
from ketting_server.hooks import Hooks, SavedRoom
from ketting_server.pairing.ratings import Skill, rate
from ketting_server.ratings import queries
from ketting_server.store.database import Database
from ketting_server.store.name_places import Erasing, change_column


def _rate(db: Database, room: SavedRoom) -> None:
    summary = room.summary
    if not (summary.rated and summary.result):
        return
    names = [player.name for player in summary.players]
    stored, changes = queries.skills_for_change(db, summary.game, names), []
    # A player whose row is damaged counts as a newcomer, and the row stays as it is.
    skills = [skill or Skill() for skill in stored]
    seats = [seat for seat in range(len(names)) if seat + 1 not in summary.unrated]
    rated = rate([skills[it] for it in seats], [summary.result.places[it] for it in seats])
    after = dict(zip(seats, rated, strict=True))
    for seat, before in enumerate(skills):
        if stored[seat] and seat in after:
            queries.save_after_game(db, summary.game, names[seat], after[seat])
        changes.append(RatingChange(before.rating, after.get(seat, before).rating))
    queries.save_changes(db, room.number, replace(summary, changes=tuple(changes)))


HOOKS = Hooks(
    after_game=_rate,
    change_name=lambda db, it: change_column(db, "ratings.name", Erasing.DELETES_THE_ROW, it),
    find_damage=queries.find_damage,
)

"""Opening a challenge, within the limits on pestering and on farming a rating."""

from itertools import combinations

from ketting.protocol import Player
from ketting.reasons import Reason
from ketting_server.challenges import queries
from ketting_server.limits import Limits, within
from ketting_server.live.new_rooms import check_room_count, open_room
from ketting_server.rate_limit import too_many
from ketting_server.rooms.records import Opened
from ketting_server.store import players, rooms
from ketting_server.store.database import Database, now_ms

_DAY_MS = 86_400_000


def send(db: Database, node: str, key: str, opened: Opened, sender: Player, limits: Limits) -> str:
    db.take_turns()
    if found := rooms.find_own(db, key, sender.name):
        return found
    if of_former_holder := rooms.find_created(db, key):
        rooms.free_key(db, of_former_holder)
    since = now_ms() - _DAY_MS
    for name in opened.lineup:
        players.get(db, name)  # which may have been renamed or erased since it was looked up
        queries.forget_answered(db, name, until=since)
    check_room_count(db, sender.name, None, limits)
    _check_limits(db, opened, limits, since)
    id_ = open_room(db, node, key, opened, [sender], opener=sender.name)
    rooms.invite(db, id_, opened.lineup, opened.rated)  # the challenger too
    return id_


def _check_limits(db: Database, opened: Opened, limits: Limits, since: int) -> None:
    if not within(queries.count_waiting(db, opened.host), most := limits.challenges_per_player):
        raise too_many(Reason.TOO_MANY_CHALLENGES(n=most))
    most = limits.unanswered_challenges_per_day
    for name in opened.lineup:
        if not within(queries.count_unaccepted(db, opened.host, name, since), most):
            raise too_many(Reason.CHALLENGES_UNANSWERED(name=name, n=most))
    most = limits.rated_challenges_per_day
    for name, other in combinations(sorted(opened.lineup), 2) if opened.rated else ():
        if not within(queries.count_rated(db, name, other, since), most):
            raise too_many(Reason.RATED_TOO_OFTEN(name=name, other=other, n=most))

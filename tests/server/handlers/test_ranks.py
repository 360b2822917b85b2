from contextlib import closing

import msgspec

from ketting.protocol import RoomSummary
from ketting_server.ratings import queries
from ketting_server.store.opening import open_database


def test_equal_ratings_share_a_rank_also_across_pages(database):
    with closing(open_database(database, alone=True)) as db, db.transaction(write=True):
        for number in range(250):
            name, banned = f"p{number:03}", int(number == 0)
            db.run(
                "INSERT INTO players (key, name, token_hash, bot, banned, created_at)"
                " VALUES (?, ?, '', 0, ?, 0)",
                *(name, name, banned),
            )
            db.run("INSERT INTO ratings VALUES ('chain', ?, 25, 8, ?, 1)", name, -(number // 7))
        rows, after = [], None
        for _ in range(3):
            page = queries.leaderboard(db, "chain", after)
            rows, after = rows + page.ratings, page.next
        assert len(rows) == 249
        for row in rows:
            assert row.rank == 1 + sum(other.rating > row.rating for other in rows)
        assert queries.of_player(db, "chain", "p103").ratings == [rows[102]]
        assert queries.of_player(db, "chain", "p000").ratings == []


def test_a_forfeit_that_a_release_stored_as_rated_is_not():
    stored = {"room": "r", "game": "chain", "status": "over", "seats": 2, "players": [], "host": ""}
    stored |= {"settings": {}, "rated": True, "result": {"reason": "forfeit", "places": [1]}}
    assert not msgspec.convert(stored, RoomSummary).rated

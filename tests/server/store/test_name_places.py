"""Erasing a name only works if every place for one is known."""

import pickle
import typing
from contextlib import closing
from random import Random

import msgspec

from ketting_server.leagues import hooks as leagues
from ketting_server.moderation import hooks as moderation
from ketting_server.rooms import records
from ketting_server.rooms.games import check_settings
from ketting_server.rooms.room import Room
from ketting_server.rosters import erasing
from ketting_server.store import name_places as places
from ketting_server.store.opening import open_database
from ketting_server.tournaments import hooks as tournaments

# These hold names, and each has code of its own to change them.
SPECIAL = """
    players.key players.name players.look tickets.name ratings.name mutes.name
    reports.text report_lines.text
    available.name walkouts.name push_browsers.name
    name_changes.old name_changes.new former_names.name
    rooms.summary events.record fresh_events.record late_chat.text
    members.listed_as members.student_id fixtures.fixture
    league_seats.log league_files.data
    league_versions.file league_versions.problem league_versions.log
""".split()  # noqa: SIM905
NAMELESS = """
    available.node nodes.id players.token_hash former_names.digest ratings.game
    push_key.private push_key.public push_browsers.endpoint push_browsers.p256dh
    push_browsers.auth push_browsers.language push_browsers.token_hash
    reports.id reports.room addresses.digest shut_addresses.digest
    rooms.id rooms.creation_key rooms.owner rooms.game rooms.status
    reviews.piece tickets.id tickets.node tickets.game tickets.room
    tournaments.code tournaments.creation_key tournaments.status tournaments.ending
    tournaments.plan entrants.tournament entrants.status fixtures.tournament fixtures.room
    leagues.code leagues.creation_key leagues.stage leagues.plan leagues.final
    league_entrants.id league_entrants.league league_files.entry
    league_versions.entry league_versions.league league_versions.entrant league_versions.upload_key
    league_versions.build league_versions.tally league_versions.lease_key
    league_versions.language league_versions.fingerprint
    league_games.league league_games.seats league_games.outcomes league_games.lease_key
    league_seats.league league_seats.entrant league_replays.league league_replays.replay
    league_reviews.league league_reviews.piece
    groups.code groups.creation_key groups.title groups.change_key organisers.roster
    members.roster members.invitation puzzle_sets.group_code puzzle_sets.title puzzle_sets.game
    puzzle_sets.content name_changes.group_code rooms.group_code rooms.projector
    tournaments.group_code leagues.group_code
""".split()  # noqa: SIM905


def test_every_column_of_text_is_known(tmp_path):
    with closing(open_database(str(tmp_path / "ketting.db"))) as db, db.transaction(write=False):
        columns = db.rows(
            "SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c"
            " WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite_%'"
            " AND c.type NOT IN ('INTEGER', 'BIGINT', 'DOUBLE PRECISION')"
        )
    known = [*places.IN_ROOM, *tournaments.NAME_PLACES, *leagues.NAME_PLACES, *SPECIAL, *NAMELESS]
    known += [*erasing.NAME_PLACES, *moderation.NAME_PLACES]
    assert sorted(known) == sorted(column for (column,) in columns)


def test_every_text_in_a_record_is_changed_or_known_to_be_no_name():
    change = records.NameChange("Old", "New", erased=True)
    left_alone = set()
    for kind in typing.get_args(records.Record):
        texts = {str: "Old", str | None: "Old", tuple[str, ...]: ("Old",)}
        record = kind(*(texts.get(field.type, 0) for field in msgspec.structs.fields(kind)))
        fields = msgspec.structs.asdict(change.of_record(record))
        left_alone |= {name for name, value in fields.items() if "Old" in repr(value)}
    assert left_alone == {
        "game",
        "tournament",
        "fault",
        "cause",
        "digest",
        "reason",
        "title",
        "rematch_of",
        "group",
    }


def test_a_running_room_becomes_what_its_rewritten_log_gives():
    settings = check_settings("sums", {"seats": 3, "rounds": 1})
    log = [records.Opened("sums", settings, "Oldname", lineup=("Bob", "Oldname"))]
    log += [records.Joined("Oldname", False), records.Left("Oldname", kicked=True)]
    log += [records.Joined("Oldname", False), records.Joined("Bob", False)]
    log += [records.Said("Oldname", "hello")]
    deal = list(Room.replay("id", log).settings.deal(Random(1)))
    log += [records.Started(deal)]
    change = records.NameChange("Oldname", "New", erased=False)

    room, rewritten = Room.replay("id", log), Room.replay("id", map(change.of_record, log))
    room.change_name(change)
    assert b"Oldname" not in pickle.dumps(room)
    assert vars(room) | {"match": None} == vars(rewritten) | {"match": None}

"""A group's table of marks, its own puzzles, and the end of its year."""

from contextlib import closing

import pytest

from ketting_server.store.migrations import TABLES
from ketting_server.store.opening import locate
from tests.server.handlers.test_erasing import in_files
from tests.server.handlers.test_leagues import play_out
from tests.server.handlers.test_tournaments import next_game
from tests.support import groups, leagues
from tests.support.groups import TABLE, lesson, marks, taught
from tests.support.servers import eventually, run


@pytest.fixture
async def teacher(arrive):
    return await arrive("teacher")


async def a_year(teacher, ann, bob):
    """Returns a group that has finished an event of each kind. Bob wins only the tournament."""
    code = await groups.opened(teacher, [ann, bob], absent=["Absent Pupil"])
    await taught(teacher, code, [ann], [bob])
    await teacher.ok("stop", room=await lesson(teacher, code, [ann], start=False))
    duel = (await teacher.ok("create", game="chain", play=False, group=code))["room"]
    for pupil in (ann, bob):
        await pupil.ok("join", room=duel)
    await bob.ok("resign", room=duel)
    await bob.ok("rematch", room=duel)

    created = await teacher.ok("create_tournament", game="chain", rounds=1, group=code)
    for pupil in (ann, bob):
        await pupil.ok("enter", tournament=(cup := created["tournament"]))
    await teacher.ok("start_tournament", tournament=cup)
    await ann.ok("resign", room=(await next_game(ann, cup))["room"])
    await teacher.next("standings", status="over")

    league = await leagues.opened(teacher, group=code)
    for pupil in (ann, bob):
        await leagues.hand_in(pupil, league)
        await leagues.build(teacher, league)
    await teacher.ok("start_final", league=league, rounds=2)
    await play_out(teacher, league, [ann.name, bob.name])
    return code


async def test_each_event_is_a_column_and_a_pupil_gets_their_own_row(teacher, ann, bob):
    code = await a_year(teacher, ann, bob)
    expected = {1: [1, 1, 0, 2], 2: [0, 0, 1, 0], 3: [None] * 4}
    assert await marks(teacher, code) == expected
    page = await bob.ok("group_results", group=code)
    assert [each["kind"] for each in page["events"]] == ["room", "room", "tournament", "league"]
    member = {"member": 2, "listed_as": "Pupil 2", "name": bob.name, "status": "in"}
    assert page["rows"] == [{"member": member, "points": expected[2]}]
    assert (await ann.ok("leaderboard", game="chain", name=ann.name))["ratings"] == []
    assert (await ann.ok("recent", name=ann.name))["rooms"] == []

    await teacher.ok("change_group", group=code, remove=2)
    assert await marks(teacher, code) == expected


async def test_many_events_come_in_pages(teacher, ann):
    code = await groups.opened(teacher, [ann])
    for _ in range(50):
        await teacher.ok("create_league", group=code)
    await taught(teacher, code, [ann])
    assert await marks(ann, code) == {1: [None] * 50 + [1]}


async def test_puzzles_are_kept_with_the_group(teacher):
    code = await groups.opened(teacher)
    words = ["kat", "vis", "hond", "paard", "muis", "beer"]
    await teacher.ok("keep_puzzles", group=code, title="Week 1", game="sums", puzzles=[TABLE])
    group = await teacher.ok("keep_puzzles", group=code, title="Animals", game="words", words=words)
    assert [each["title"] for each in group["puzzle_sets"]] == ["Animals", "Week 1"]
    assert (await teacher.ok("get_puzzles", group=code, title="Week 1"))["puzzles"] == [TABLE]
    assert (await teacher.ok("get_puzzles", group=code, title="Animals"))["words"] == words
    wish = {"group": code, "title": "Week 1"}
    assert await teacher.refused("keep_puzzles", game="words", puzzles=[TABLE], **wish) == (
        "bad_settings"
    )
    await teacher.ok("keep_puzzles", game="sums", **wish)
    assert await teacher.refused("get_puzzles", **wish) == "bad_settings"


async def test_deleting_ends_what_runs_and_leaves_other_groups(teacher, ann, bob):
    code, other = await a_year(teacher, ann, bob), await groups.opened(teacher, [ann])
    await taught(teacher, other, [ann])
    room = await lesson(teacher, code, [ann])
    await teacher.ok("delete_group", group=code)
    await ann.next("shut_out", group=code)
    assert await ann.refused("watch", room=room) == "no_room"
    assert await teacher.refused("get_group", group=code) == "no_group"
    assert (await teacher.ok("list_tournaments"))["tournaments"] == []
    assert await marks(ann, other) == {1: [1]}


async def test_nothing_is_left_of_a_deleted_group(start_server, connect):
    server = start_server()
    teacher, ann, bob = [await connect(server, name) for name in ("Teacher", "Ann", "Bob")]
    code = await a_year(teacher, ann, bob)
    await teacher.ok("keep_puzzles", group=code, title="Week 1", game="sums", puzzles=[TABLE])
    assert in_files(server, "Absent Pupil", "Week 1") == ["Absent Pupil", "Week 1"]
    await teacher.ok("delete_group", group=code)

    def filled():
        with closing(locate(str(server.db))) as db, db.transaction(write=False):
            return [it for it in (*TABLES, "fresh_events") if db.row(f"SELECT 1 FROM {it}")]

    await eventually(lambda: filled() == ["players", "uptime"])
    assert not in_files(server, "Absent Pupil", "Week 1")


async def test_a_backup_has_the_group_and_retention_spares_it(start_server, connect, tmp_path):
    server = start_server()
    teacher, ann, bob = [await connect(server, name) for name in ("Teacher", "Ann", "Bob")]
    code = await a_year(teacher, ann, bob)
    other = (await ann.ok("create", game="chain"))["room"]
    await ann.ok("stop", room=other)
    before = await teacher.ok("group_results", group=code)
    assert run("ketting-server", "backup", "--db", server.db, tmp_path / "copy.db").returncode == 0
    assert run("ketting-server", "check", "--db", tmp_path / "copy.db").returncode == 0

    copy = start_server("--retention-days", "0.0000001", db=tmp_path / "copy.db")
    teacher = await connect(copy, "Teacher", token=teacher.token)
    while (await teacher.ask("watch", room=other))["type"] != "error":
        pass
    assert (await teacher.ok("group_results", group=code))["rows"] == before["rows"]

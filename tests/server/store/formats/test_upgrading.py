"""What a start does to a database of an older format."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.server.handlers.test_matchmaking import matched
from tests.server.handlers.test_tournaments import next_game, started
from tests.server.store.formats.make import TOKENS
from tests.support import groups, leagues
from tests.support.puzzles import SUMS
from tests.support.releases import LATEST_RELEASE, environment_of
from tests.support.servers import eventually, run
from tests.support.wire import holds


def sample(number, folder):
    return shutil.copy(Path(__file__).with_name(f"{number}.db"), folder / "club.db")


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone(), list(db.iterdump())


@pytest.mark.parametrize("number", [1, 2])
def test_a_copy_is_kept_first_and_only_once(number, start_server, tmp_path):
    before = dump(path := sample(number, tmp_path))
    server = start_server(db=path).restart()
    copy = tmp_path / f"club.format-{number}.db"
    assert list(tmp_path.glob("club.format*")) == [copy]
    assert dump(copy) == before and copy.stat().st_mode & 0o077 == 0
    assert server.log.count(f"kept a copy of {path} in {copy}") == 1
    assert server.log.count(f"upgraded {path} from format {number} to format 3") == 1


def test_an_earlier_copy_is_not_overwritten(start_server, tmp_path):
    (earlier := tmp_path / "club.format-2.db").write_text("from before a restore")
    start_server(db=sample(2, tmp_path))
    assert earlier.read_text() == "from before a restore"
    assert dump(tmp_path / "club.format-2-2.db")[0] == (2,)


def test_an_upgrade_that_fails_changes_nothing_and_piles_up_no_copies(tmp_path):
    with closing(sqlite3.connect(path := sample(2, tmp_path))) as db, db:
        db.execute("ALTER TABLE rooms ADD COLUMN unlisted TEXT")
    before = dump(path)
    done = run("ketting-server", "--db", path, "--port", 0)
    assert done.returncode == 1 and "duplicate column" in done.stderr
    assert dump(path) == before and not list(tmp_path.glob("club.format*"))


async def test_stored_look_alikes_keep_working_and_are_protected(start_server, connect, tmp_path):
    with closing(sqlite3.connect(path := sample(1, tmp_path))) as db, db:
        db.execute("UPDATE players SET key = 'maiiory', name = 'MaIIory' WHERE name = 'Ann'")
        db.execute("UPDATE players SET banned = 0")
    server = start_server(db=path)
    for name, token in ("Mallory", TOKENS["Mallory"]), ("MaIIory", TOKENS["Ann"]):
        assert (await connect(server, name, token=token)).name == name
    newcomer = await connect(server)
    assert await newcomer.refused("hello", protocol=1, name="Ma11ory") == "name_taken"


async def test_what_followed_a_stored_game_is_as_private_as_that(start_server, connect, tmp_path):
    old = start_server(env=environment_of(LATEST_RELEASE, tmp_path / "release"))
    ann, bob = players = [await connect(old, name) for name in ("Ann", "Bob")]
    match, _ = await matched(players)
    await bob.ok("resign", room=match)
    after_match = (await bob.ok("rematch", room=match))["room"]
    code = await started(ann, players, roster=["Ann", "Bob"], rounds=1)
    table = (await next_game(bob, code))["room"]
    await bob.ok("resign", room=table)
    after_table = (await bob.ok("rematch", room=table))["room"]
    lesson = (await ann.ok("create", game="sums", settings={"late_join": True}))["room"]
    await ann.ok("stop", room=lesson)
    after_lesson = (await ann.ok("rematch", room=lesson, game="chain", settings={}))["room"]
    old.stop()

    bob = await connect(start_server(db=old.db), "Bob", token=bob.token)
    assert [each["room"] for each in (await bob.ok("list"))["rooms"]] == [after_match]
    assert await bob.refused("mute", room=after_match, name="Ann") == "not_allowed"
    rooms = [await bob.ok("watch", room=each) for each in (table, after_table, after_lesson)]
    assert [each["private"] for each in rooms] == [True, True, False] and rooms[2]["lesson"]


async def test_what_a_class_played_leaves_the_lists(start_server, connect, tmp_path):
    old = start_server(env=environment_of(LATEST_RELEASE, tmp_path / "release"))
    teacher, pupil, friend = [await connect(old, name) for name in ("Teacher", "Pupil", "Friend")]
    lesson = (await teacher.ok("create", game="sums", play=False))["room"]
    await pupil.ok("join", room=lesson)
    await teacher.ok("stop", room=lesson)
    again = (await pupil.ok("rematch", room=lesson))["room"]
    own = {"puzzles": [SUMS.puzzle], "seats": 9, "late_join": True}
    inherited = (await teacher.ok("create", game="sums", settings=own))["room"]
    await pupil.ok("join", room=inherited)
    await teacher.ok("leave", room=inherited)
    cup = await teacher.ok("create_tournament", game="chain", roster=["Pupil", "Friend"])
    for entrant in (pupil, friend):
        await entrant.ok("enter", tournament=cup["tournament"])
    await teacher.ok("start_tournament", tournament=cup["tournament"])
    race = (await friend.ok("create", game="sums"))["room"]
    assert len((await friend.ok("list"))["rooms"]) == 4
    old.stop()

    server = start_server(db=old.db)
    visitor, pupil = await connect(server), await connect(server, "Pupil", token=pupil.token)
    await visitor.ok("visit", protocol=1)
    assert [each["room"] for each in (await visitor.ok("list"))["rooms"]] == [race]
    assert (await visitor.ok("list", status="over"))["rooms"] == []
    assert (await visitor.ok("recent", name="Pupil"))["rooms"] == []
    assert await visitor.refused("history", room=lesson) == "not_allowed"
    assert lesson in json.dumps(await pupil.ok("list", mine=True, status="over"))
    assert (await pupil.ok("watch", room=again))["among_equals"]
    assert (await pupil.ok("watch", room=inherited))["result"]["reason"] == "abandoned"


@pytest.mark.timer
async def test_a_stored_slow_tournament_goes_on_by_itself_with_those_who_were_paused(
    start_server, connect, tmp_path
):
    old = start_server(env=environment_of(LATEST_RELEASE, tmp_path / "release"))
    club, *members = [await connect(old, name) for name in ("Club", "Ann", "Bob", "Cy")]
    wish = {"game": "chain", "settings": {"move_ms": 86_400_000}, "show_up_ms": 50}
    code = (await club.ok("create_tournament", **wish))["tournament"]
    for member in members:
        await member.ok("enter", tournament=code)
        await member.socket.close()
    await club.ok("start_tournament", tournament=code)
    rows = (await club.next("standings", played=1))["rows"]
    assert [row["status"] for row in rows].count("paused") == 2
    old.stop()

    server = start_server(db=old.db)
    await eventually(lambda: server.log.count("started: chain") == 1)
    standings = await (await connect(server, "Club", token=club.token)).ok(
        "follow", tournament=code
    )
    assert {row["status"] for row in standings["rows"]} == {"in"}


async def test_stored_rosters_and_organisers_go_on_working(start_server, connect, tmp_path):
    old = start_server(env=environment_of(LATEST_RELEASE, tmp_path / "release"))
    names = ("Teacher", "Helper", "Zoe Li", "Bo Berg", "Cy Claes", "Li Zoe", "Berg Bo")
    teacher, *_ = clients = [await connect(old, name) for name in names]
    people = {"roster": ["Li, Zoë", "Bo Berg", "Cy Claes"], "co_organisers": ["Helper"]}
    cup = (await teacher.ok("create_tournament", game="chain", **people))["tournament"]
    league = await leagues.opened(teacher, **people)
    for entrant in clients[2:4]:
        await entrant.ok("enter", tournament=cup)
        await leagues.hand_in(entrant, league)
    await teacher.ok("change_league", league=league, remove="Bo Berg")
    await teacher.ok("change_league", league=league, roster=people["roster"][1:])
    before = await teacher.ok("follow", tournament=cup), await teacher.ok("league", league=league)
    old.stop()

    server = start_server(db=old.db)
    _, helper, _, _, cy, *swapped = [
        await connect(server, it.name, token=it.token) for it in clients
    ]
    after = await helper.ok("follow", tournament=cup), await helper.ok("league", league=league)
    assert after[0] | {"id": 0} == before[0] | {"id": 0}
    # A league and its rows have gained fields.
    assert all(holds(*pair) for pair in zip(after[1]["rows"], before[1].pop("rows"), strict=True))
    assert holds(after[1] | {"id": 0}, before[1] | {"id": 0})
    for other in (helper, *swapped):
        assert await other.refused("enter", tournament=cup) == "not_allowed"
        wish = {"league": league, "key": "k", "file": "a.py", "data": "eA=="}
        assert await other.refused("submit", **wish) == "not_allowed"
    await cy.ok("enter", tournament=cup)
    await leagues.hand_in(cy, league)
    await helper.ok("start_tournament", tournament=cup)


async def test_a_stored_lesson_keeps_the_results_of_whom_it_removed(
    start_server, connect, tmp_path
):
    old = start_server(env=environment_of(LATEST_RELEASE, tmp_path / "release"))
    teacher, *pupils = [await connect(old, name) for name in ("Teacher", "Ann", "Bob")]
    room = await groups.lesson(teacher, None, pupils, host_paced=None, scoring="race")
    await pupils[0].ok("answer", room=room, round=1, answer=groups.SOLUTION)
    await teacher.ok("kick", room=room, name="Ann")
    await teacher.ok("stop", room=room)
    before = (await teacher.ok("results", room=room))["rows"]
    old.stop()
    teacher = await connect(start_server(db=old.db), "Teacher", token=teacher.token)
    assert (await teacher.ok("results", room=room))["rows"] == before
    assert before[0]["points"] == 2

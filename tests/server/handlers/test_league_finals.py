"""A league's final, its reopening and the rows to grade from, on every kind of server."""

import time

import pytest

from tests.server.handlers.test_leagues import play_out, teacher, versions
from tests.support.leagues import build, claim, hand_in, opened, play, playing, report, rows
from tests.support.wire import holds

__all__ = ["teacher"]

LACKS_GCC = {"problem": "it needs gcc", "unable": True}


async def results(organiser, code):
    found = (await organiser.ok("league_results", league=code))["rows"]
    return {row["name"]: row for row in found}


async def pass_deadline(organiser, code, **more):
    await organiser.ok("change_league", league=code, deadline=int(time.time() * 1000) - 999, **more)


async def test_a_final_leaves_out_only_whom_the_organiser_names(teacher, ann, bob, cas):
    code, unable = await playing(teacher, [ann, bob]), []
    for player in (ann, cas):
        await hand_in(player, code)
        [seat] = (await claim(teacher, code, unable=unable))["seats"]
        await teacher.ok("report_build", league=code, entry=seat["entry"], **LACKS_GCC)
        unable.append(seat["entry"])
    waits_for = (await teacher.ok("start_final", league=code))["unbuilt"]
    assert [(it["name"], it["version"], it["instead"], it["stuck"]) for it in waits_for] == [
        *[(ann.name, 2, 1, True), (cas.name, 1, None, True)]
    ]
    assert "unbuilt" not in await bob.ok("league", league=code)
    assert holds((await rows(bob, code))[cas.name], {"status": "waiting", "problem": None})
    assert await teacher.refused("start_final", league=code, without=["nobody"]) == "no_player"
    for player in (ann, cas):
        assert holds(await claim(teacher, code, unable=unable), {"status": "closed", "seats": None})
        await teacher.ok("start_final", league=code, without=[player.name])

    other = await claim(teacher, code, unable=unable[1:])  # who tries Ann's once more
    assert (await claim(teacher, code, unable=unable))["status"] == "closed"
    await teacher.ok("report_build", league=code, entry=unable[0], key=other["key"], **LACKS_GCC)
    assert (await claim(teacher, code, unable=unable))["status"] == "final"
    found = await results(teacher, code)
    assert found[ann.name]["note"] == (
        "Version 1 played in the final. "
        "Version 2, the latest, was not built before the final: it needs gcc."
    )
    assert holds(found[cas.name], {"place": None, "problem": "it needs gcc"})


async def test_a_final_without_two_good_entries_does_not_start(teacher, ann, bob):
    code = await playing(teacher, [ann])
    await hand_in(bob, code)
    await teacher.ok("start_final", league=code)
    await build(teacher, code, problem="no")
    assert (await claim(teacher, code))["status"] == "open"
    assert await hand_in(bob, code) == 2


async def test_reopening_asks_first_and_keeps_entries_and_games(teacher, ann, bob, cas):
    code = await playing(teacher, [ann, bob])
    await teacher.ok("start_final", league=code)
    played, under_way = await play(teacher, code), await claim(teacher, code)
    refusal = await teacher.ask("change_league", league=code, reopen=True, title="Again")
    assert holds(refusal, {"reason": "final_played", "args": {"n": 1}})
    wish = {"reopen": True, "discard_final": True, "title": "Again", "deadline": 0}
    league = await teacher.ok("change_league", league=code, **wish)
    assert holds(league, {"status": "open", "title": "Again", "games": 1, "total": None})
    assert (await ann.ok("league_game", league=code, number=played["number"]))["replay"]

    await hand_in(cas, code)
    await teacher.ok("start_final", league=code)
    await build(teacher, code)
    assert not await report(teacher, code, under_way)
    assert len(await play_out(teacher, code)) == 6
    assert [row["games"] for row in (await rows(ann, code)).values()] == [4, 4, 4]
    assert await teacher.refused("change_league", league=code, title="x" * 81) == "bad_settings"


@pytest.mark.parametrize("how", ["ban", "erase", "remove"])
async def test_losing_an_entrant_after_the_final_moves_nobody(
    teacher, ann, bob, cas, operator, how
):
    code = await playing(teacher, [ann, bob, cas])
    await teacher.ok("start_final", league=code)
    await play_out(teacher, code, [bob.name, ann.name, cas.name])
    before = await rows(bob, code)
    if how == "remove":
        await teacher.ok("change_league", league=code, remove=cas.name)
    else:
        await operator.ok(how, name=cas.name)
    assert list((await rows(bob, code)).items())[:2] == list(before.items())[:2]

    await teacher.ok("change_league", league=code, reopen=True, discard_final=True)
    await teacher.ok("start_final", league=code)
    assert len(await play_out(teacher, code)) == 2


async def test_a_swiss_table_accounts_for_its_points(teacher, ann, bob, cas, arrive):
    players = [ann, bob, cas, await arrive("dan")]
    code, order = await playing(teacher, players), [player.name for player in players]
    await teacher.ok("start_final", league=code, swiss=True, rounds=3)
    for _ in range(2):
        await play(teacher, code, order)
    await teacher.ok("change_league", league=code, remove=ann.name)
    assert ann.name not in repr(await play_out(teacher, code, order))
    league = await bob.ok("league", league=code)
    assert holds(league, {"status": "over", "games": 4, "total": 4})
    *placed, removed = league["rows"]
    assert holds(removed, {"points": 1, "games": 1, "byes": 0, "score": None})
    assert sum(row["byes"] for row in placed) == 2
    for row in placed:
        assert row["points"] == row["wins"] + row["bye_points"] == round(3 * row["score"])
        assert row["games"] + row["byes"] == 3


async def test_a_forfeit_earns_nothing(teacher, ann, bob):
    code = await playing(teacher, [ann, bob])
    await teacher.ok("start_final", league=code)
    for places in ([0, 0], [0, 2]):
        job = await claim(teacher, code)
        about = {"league": code, "key": job["key"], "number": job["number"]}
        await teacher.ok("report_game", **about, outcomes=[{"place": at} for at in places])
    found = [(name, row["points"]) for name, row in (await rows(ann, code)).items()]
    assert found == [(job["seats"][1]["name"], 1), (job["seats"][0]["name"], 0)]


async def test_a_game_without_an_entrant_who_is_back_is_played_again(teacher, ann, bob):
    code = await playing(teacher, [ann, bob])
    await teacher.ok("start_final", league=code, rounds=1)
    for change in ("remove", "readmit"):
        job = await claim(teacher, code)
        await teacher.ok("change_league", league=code, **{change: ann.name})
        assert not await report(teacher, code, job)
    await play(teacher, code, [ann.name, bob.name])
    assert holds((await rows(ann, code))[ann.name], {"place": 1, "points": 1})


@pytest.mark.parametrize("names_key", [False, True])
async def test_only_the_last_claim_of_a_build_is_heard(teacher, ann, bob, names_key):
    code = await opened(teacher, co_organisers=[bob.name])
    await hand_in(ann, code)
    lost = await claim(teacher, code)
    await teacher.ok("renew_job", league=code, key=lost["key"], release=True)
    taken, entry = await claim(bob, code), lost["seats"][0]["entry"]
    for worker, job, problem in (teacher, lost, "it timed out"), (bob, taken, None):
        key = job["key"] if names_key else None
        await worker.ok("report_build", league=code, entry=entry, key=key, problem=problem)
    assert (await rows(ann, code))[ann.name]["status"] == "playing"


async def test_a_slow_worker_buys_nobody_time(teacher, ann, bob):
    deadline = int(time.time() * 1000) + 600_000
    code = await opened(teacher, deadline=deadline, late_entry=True, roster=[ann.name])
    attempt = {"league": code, "key": "k", "file": "bot.py", "data": "eA=="}

    async def prospect(player):
        return (await player.ok("league", league=code))["hand_in"]

    assert holds(await prospect(ann), {"open": True, "late": False, "until": deadline})
    assert holds(await prospect(bob), {"open": False, "reason": "not_on_roster"})
    await ann.ok("submit", **attempt)
    await pass_deadline(teacher, code)
    assert (await ann.ok("submit", **attempt))["version"] == 1  # its reply was lost
    refusal = await ann.ask("submit", **attempt | {"key": "new"})
    assert refusal["reason"] == (await prospect(ann))["reason"] == "late_while_waiting"
    await build(teacher, code, problem="no")
    assert holds(await prospect(ann), {"open": True, "late": True, "until": None})
    await hand_in(ann, code)
    assert [version["late"] for version in await versions(ann, code, ann)] == [True, False]
    assert (await results(teacher, code))[ann.name]["late"]
    await teacher.ok("change_league", league=code, deadline=deadline)
    assert not (await results(teacher, code))[ann.name]["late"]


async def test_everybody_on_the_roster_has_a_row(teacher, ann, bob):
    roster = [ann.name, " ", bob.name, "Mei Li", "Li Mei", "Jo Claes"]
    assert (
        await teacher.refused("create_league", roster=roster, student_ids=["1"]) == "bad_settings"
    )
    code = await opened(teacher, roster=roster, student_ids=["1", None, "2", "3", "4", "5"])
    for player in (ann, bob):
        await hand_in(player, code)
        await build(teacher, code, fingerprint="abc", language="C")
    await teacher.ok("change_league", league=code, remove=bob.name)
    found = await results(teacher, code)
    assert [(name, row["student_id"], row["same_as"]) for name, row in found.items()] == [
        *[(ann.name, "1", bob.name), (bob.name, "2", ann.name)],
        *[("Mei Li", None, None), ("Li Mei", None, None), ("Jo Claes", "5", None)],
    ]
    assert found[bob.name]["problem"] == "it was removed from the league"
    assert holds(found["Jo Claes"], {"problem": "nothing was handed in", "player": None})


async def test_a_groups_namesakes_keep_their_own_rows(teacher, ann):
    lines = [{"name": "Mei Li", "id": id_} for id_ in "12"]
    group = await teacher.ok("create_group", title="6B", roster=lines)
    await ann.ok("join_group", invitation=group["members"][1]["invitation"])
    found = await results(teacher, await playing(teacher, [ann], group=group["group"]))
    assert [(name, row["student_id"], row["player"]) for name, row in found.items()] == [
        *[("Mei Li (2)", "2", ann.name), ("Mei Li (1)", "1", None)]
    ]

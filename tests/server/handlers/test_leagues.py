"""Leagues over the protocol, on every kind of server."""

import asyncio
import base64
import time
from collections import Counter

import pytest

from ketting import replay
from tests.support.leagues import (
    PIECE,
    build,
    claim,
    encoded,
    hand_in,
    opened,
    play,
    playing,
    report,
    report_of,
    rows,
)
from tests.support.wire import holds


@pytest.fixture
async def teacher(arrive):
    return await arrive("teacher")


async def versions(client, code, player, **fields):
    return (await client.ok("versions", league=code, name=player.name, **fields))["versions"]


async def play_out(worker, code, order=None):
    jobs = []
    while job := await play(worker, code, order):
        jobs.append(job)
    return jobs


async def test_a_league_is_made_once_and_listed_for_those_in_it(teacher, ann, bob):
    wish = {"title": "Autumn", "settings": {"move_ms": 20}, "boards": [["..."] * 3], "key": "k"}
    made = await teacher.ok("create_league", **wish)
    assert holds(made, {"status": "open", "settings": {"move_ms": 20, "memory_mb": 512}})
    assert await opened(teacher, **wish) == made["league"]
    await hand_in(ann, made["league"])
    for player, titles in (teacher, ["Autumn"]), (ann, ["Autumn"]), (bob, []):
        assert [each["title"] for each in (await player.ok("list_leagues"))["leagues"]] == titles
    for wrong in (
        *({"settings": each} for each in ({"seats": 10}, {"width": 5}, {"memory_mb": 1})),
        *({"boards": [["..", "."]]}, {"title": "x" * 81}, {"deadline": 1}, {"roster": ["x" * 101]}),
    ):
        assert await teacher.refused("create_league", **wrong) == "bad_settings"
    for code in ("23456789abcdef", "\0"):
        assert await ann.refused("league", league=code) == "no_league"


async def test_a_file_comes_back_whole_for_its_author_and_the_organiser(teacher, ann, bob):
    code, content = await opened(teacher), bytes(range(256)) * 400
    assert await hand_in(ann, code, content, "mijn bot.zip") == 1
    [version] = await versions(ann, code, ann)
    for reader in (ann, teacher):
        whole, piece = b"", {"more": True}
        while piece["more"]:
            asked = {"league": code, "entry": version["entry"], "offset": len(whole)}
            whole += base64.b64decode((piece := await reader.ok("download", **asked))["data"])
        assert (piece["file"], whole) == ("mijn bot.zip", content)
    assert await bob.refused("download", league=code, entry=version["entry"]) == "not_allowed"
    own = await opened(bob)
    assert await bob.refused("download", league=own, entry=version["entry"]) == "not_allowed"


async def test_pieces_may_come_again_but_not_be_missing(teacher, ann):
    code = await opened(teacher)
    common = {"league": code, "key": "a", "file": "bot.py"}
    first = common | {"data": encoded(bytes(PIECE)), "more": True}
    last = common | {"data": encoded(b"x"), "offset": PIECE}
    assert await ann.refused("submit", **last) == "bad_message"
    await ann.ok("submit", **first | {"key": "broken-off"})
    assert await rows(ann, code) == {}
    assert "seats" not in await claim(teacher, code)
    replies = [await ann.ok("submit", **each) for each in (first, first, last, last)]
    assert [reply.get("version") for reply in replies] == [None, None, 1, 1]
    assert await hand_in(ann, code) == 2
    for wrong, error in [
        ({"file": "../bot.py"}, "bad_message"),
        ({"data": "?"}, "bad_message"),
        ({"data": "eA==", "more": True}, "bad_message"),
        ({"key": "\0"}, "bad_message"),
        ({"data": ""}, "bad_settings"),
        ({"offset": 200 * PIECE}, "bad_settings"),
    ]:
        assert await ann.refused("submit", **first | {"key": "b"} | wrong) == error


async def test_a_version_that_fails_leaves_the_last_good_one_playing(teacher, ann, bob, cas):
    code = await playing(teacher, [ann, bob])
    await play(teacher, code, [ann.name, bob.name])
    for player in (ann, cas):
        await hand_in(player, code)
        await build(teacher, code, problem="it did not build: secret", log="more\0secrets")
    found = await rows(teacher, code)
    assert holds(found[ann.name], {"place": 1, "version": 1, "latest": 2, "problem": None})
    assert holds(found[cas.name], {"place": None, "problem": "it did not build: secret"})
    assert {seat["version"] for seat in (await play(teacher, code))["seats"]} == {1}

    assert (await versions(ann, code, ann, version=2))[0]["log"] == "more\ufffdsecrets"
    assert (await rows(bob, code))[cas.name]["problem"] == "could not be built or started"
    await versions(bob, code, ann, version=2)
    await versions(bob, code, cas)
    assert "secret" not in repr(bob.seen)


async def test_the_newest_is_built_first_and_older_ones_only_if_it_fails(teacher, ann):
    code = await opened(teacher)
    for _ in range(4):
        await hand_in(ann, code)
    job = await claim(teacher, code)
    await hand_in(ann, code)
    await hand_in(ann, code)
    assert "seats" not in await claim(teacher, code)
    await teacher.ok("report_build", league=code, entry=job["seats"][0]["entry"], problem="no")
    assert [await build(teacher, code, problem="no") for _ in "65"] == [
        (ann.name, 6),
        (ann.name, 5),
    ]
    assert await build(teacher, code) == (ann.name, 3)
    statuses = [version["status"] for version in await versions(ann, code, ann)]
    assert statuses == ["failed"] * 3 + ["good"] + ["skipped"] * 2


async def test_a_missing_compiler_leaves_the_build_to_another_worker(teacher, ann):
    code = await opened(teacher)
    await hand_in(ann, code)
    await build(teacher, code, problem="it needs rustc", unable=True)
    [version] = await versions(ann, code, ann)
    assert holds(version, {"status": "waiting", "problem": "it needs rustc"})
    assert "seats" not in await claim(teacher, code, unable=[version["entry"]])
    await build(teacher, code)
    assert holds((await rows(ann, code))[ann.name], {"status": "playing", "problem": None})


async def test_an_older_version_plays_while_a_compiler_is_missing(teacher, ann):
    code = await opened(teacher)
    for _ in range(3):
        await hand_in(ann, code)
    await build(teacher, code, problem="it needs rustc", unable=True)
    [version] = await versions(ann, code, ann, version=3)
    [seat] = (await claim(teacher, code, unable=[version["entry"]]))["seats"]
    await teacher.ok("report_build", league=code, entry=seat["entry"])
    assert holds((await rows(ann, code))[ann.name], {"status": "playing", "version": 2})


async def test_a_new_version_plays_first_and_starts_from_the_last(teacher, ann, bob, cas):
    code, order = await playing(teacher, [ann, bob, cas]), [cas.name, ann.name, bob.name]
    for _ in range(12):
        await play(teacher, code, order)
    before = await rows(bob, code)
    assert list(before) == order
    await hand_in(bob, code)
    await build(teacher, code)
    after = (await rows(bob, code))[bob.name]
    assert holds(after, {"version": 2, "games": 0, "rating": before[bob.name]["rating"]})
    assert after["margin"] > before[bob.name]["margin"]
    for _ in range(3):
        seats = (await play(teacher, code))["seats"]
        assert (bob.name, 2) in [(seat["name"], seat["version"]) for seat in seats]


async def test_everybody_sees_a_replay_and_only_their_own_log(teacher, ann, bob, arrive):
    code = await playing(teacher, [ann, bob])
    job, visitor = await play(teacher, code), await arrive()
    await visitor.ok("visit", protocol=1)
    names = [seat["name"] for seat in job["seats"]]
    for reader, readable in (teacher, names), (ann, [ann.name]), (visitor, []):
        game = await reader.ok("league_game", league=code, number=job["number"])
        assert [player.name for player in replay.read(game["replay"]).players] == names
        assert [name for name, log in zip(names, game["logs"], strict=True) if log] == readable
    listed = await visitor.ok("league_games", league=code, name=ann.name.upper())
    assert listed["games"] == [game["game"]]


async def test_only_organisers_work(teacher, ann, bob, cas):
    code = await playing(teacher, [ann, bob], co_organisers=[cas.name])
    job = await claim(cas, code)
    for type_, fields in [
        ("claim_job", {"key": "k"}),
        ("renew_job", {"key": job["key"], "release": True}),
        ("report_build", {"entry": job["seats"][0]["entry"]}),
        ("report_game", report_of(job)),
        ("change_league", {"remove": bob.name}),
        ("start_final", {}),
    ]:
        assert await ann.refused(type_, league=code, **fields) == "not_host"
    assert await cas.refused("change_league", league=code, co_organisers=[]) == "not_host"
    for wrong in (
        {"outcomes": [{"place": 1}]},
        {"data": encoded(b"[")},
        {"logs": ["x" * 30_000] * 2},
    ):
        assert (
            await cas.refused("report_game", league=code, **report_of(job) | wrong) == "bad_message"
        )
    assert await report(cas, code, job)


async def test_a_game_that_two_workers_played_counts_once(teacher, ann, bob, cas):
    code = await playing(teacher, [ann, bob], co_organisers=[cas.name])
    first = await claim(teacher, code)
    assert holds(await claim(teacher, code, key=first["key"]), first | {"id": first["id"] + 1})
    await teacher.ok("renew_job", league=code, key=first["key"], release=True)
    second = await claim(cas, code)
    assert [second[each] for each in ("number", "seed")] == [first["number"], first["seed"]]
    counted = await asyncio.gather(report(teacher, code, first), report(cas, code, second))
    assert sorted(counted) == [False, True]
    assert [await report(teacher, code, first), await report(cas, code, second)] == counted
    league = await ann.ok("league", league=code)
    assert [league["games"], *(row["games"] for row in league["rows"])] == [1, 1, 1]


async def test_a_follower_hears_of_a_change_on_any_node(teacher, ann, bob):
    code = await opened(teacher)
    await bob.ok("league", league=code, notify=True)
    await hand_in(ann, code)
    await bob.next("list_changed")


async def test_the_roster_and_the_deadline_decide_who_hands_in(teacher, ann, bob, arrive):
    code = await opened(teacher, roster=[ann.name.upper(), "Somebody Else"])
    attempt = {"league": code, "key": "k", "file": "bot.py", "data": "eA=="}
    await hand_in(ann, code)
    namesake = await arrive(ann.name.replace("-", " "), exactly=True)
    for stranger in (bob, namesake):
        assert await stranger.refused("submit", **attempt) == "not_allowed"
    assert (await rows(teacher, code))[ann.name]["listed_as"] == ann.name.upper()
    assert (await rows(bob, code))[ann.name]["listed_as"] is None

    await teacher.ok("change_league", league=code, deadline=int(time.time() * 1000) - 1000)
    assert await ann.refused("submit", **attempt) == "room_started"
    await teacher.ok("change_league", league=code, deadline=0, roster=[])
    assert await hand_in(bob, code) == 1


async def test_late_entry_is_for_those_without_a_good_version(teacher, ann, bob):
    code = await playing(teacher, [ann], deadline=int(time.time() * 1000) + 600_000)
    attempt = {"league": code, "key": "k", "file": "bot.py", "data": "eA=="}
    await teacher.ok("change_league", league=code, deadline=int(time.time() * 1000) - 1000)
    assert await bob.refused("submit", **attempt) == "room_started"
    assert (await teacher.ok("change_league", league=code, late_entry=True))["late_entry"]
    assert await hand_in(bob, code) == 1
    assert await ann.refused("submit", **attempt) == "room_started"


async def test_a_final_goes_on_as_it_began(teacher, ann, bob):
    code = await playing(teacher, [ann, bob])
    for wish in ({"rounds": 2}, {"rounds": 2}, {}):
        await teacher.ok("start_final", league=code, **wish)
    for wish in ({"rounds": 4}, {"swiss": True}):
        assert await teacher.refused("start_final", league=code, **wish) == "room_started"


async def test_the_final_waits_for_builds_and_has_everyone_meet(teacher, ann, bob, cas, arrive):
    code, dan = await playing(teacher, [ann]), await arrive("dan")
    assert await teacher.refused("start_final", league=code) == "too_few_players"
    await hand_in(bob, code)
    await build(teacher, code)
    await play(teacher, code, [bob.name, ann.name])
    late = await claim(teacher, code)
    await hand_in(cas, code)
    await hand_in(dan, code)
    assert (await teacher.ok("start_final", league=code))["status"] == "closed"
    assert (
        await ann.refused("submit", league=code, key="k", file="a", data="eA==") == "room_started"
    )
    assert not await report(teacher, code, late)
    await build(teacher, code)
    await build(teacher, code, problem="no")

    order = [ann.name, cas.name, bob.name]
    jobs = await play_out(teacher, code, order)
    tables = Counter(tuple(seat["name"] for seat in job["seats"]) for job in jobs)
    assert tables == {(one, other): 1 for one in order for other in order if one != other}
    assert len({job.get("seed") for job in jobs}) == 3
    league = await teacher.ok("start_final", league=code)
    assert holds(league, {"status": "over", "games": 6, "total": 6})
    assert [
        (row["name"], row["place"], row["points"], row["illegal"]) for row in league["rows"]
    ] == [*[(ann.name, 1, 4, 4), (cas.name, 2, 2, 4), (bob.name, 3, 0, 4), (dan.name, None, 0, 0)]]


async def test_a_swiss_round_waits_for_the_one_before(teacher, ann, bob, cas):
    code = await playing(teacher, [ann, bob, cas])
    await teacher.ok("start_final", league=code, swiss=True, rounds=3)
    job = await claim(teacher, code)
    assert "seats" not in await claim(teacher, code)
    order = [cas.name, bob.name, ann.name]
    await report(teacher, code, job, order)
    assert len(await play_out(teacher, code, order)) == 2
    assert [(name, row["points"]) for name, row in (await rows(ann, code)).items()] == [
        *zip(order, (3, 2, 1), strict=True)
    ]


async def test_a_removed_entrant_loses_the_games_that_are_left(teacher, ann, bob, cas):
    code = await playing(teacher, [ann, bob, cas])
    await teacher.ok("change_league", league=code, remove=cas.name)
    assert await cas.refused("submit", league=code, key="k", file="a", data="eA==") == "not_allowed"
    for _ in range(3):
        assert cas.name not in repr(await play(teacher, code))
    await teacher.ok("change_league", league=code, readmit=cas.name)
    await teacher.ok("start_final", league=code)
    order = [cas.name, ann.name, bob.name]
    for _ in range(3):
        await play(teacher, code, order)
    await teacher.ok("change_league", league=code, remove=cas.name)
    seats = [seat for job in await play_out(teacher, code, order) for seat in job["seats"]]
    assert {seat["entry"] for seat in seats if seat["name"] == cas.name} == {None}
    found = [(row["place"], row["points"]) for row in (await rows(ann, code)).values()]
    assert found == [(1, 3), (2, 1), (None, 2)]


async def test_a_ban_takes_an_entrant_out_and_closes_an_organisers_league(
    teacher, ann, bob, operator
):
    code = await playing(teacher, [ann, bob])
    assert (await rows(bob, code))[ann.name]["place"] == 1
    await operator.ok("ban", name=ann.name)
    assert holds((await rows(bob, code))[ann.name], {"place": None, "status": "removed"})
    assert await play(teacher, code) is None
    await operator.ok("ban", name=teacher.name)
    assert await bob.refused("submit", league=code, key="k", file="a", data="eA==") == "not_allowed"


@pytest.mark.parametrize("is_over", [False, True])
async def test_erasing_takes_the_entries_and_leaves_the_games(teacher, ann, bob, operator, is_over):
    code = await playing(teacher, [ann, bob])
    job, [version] = await play(teacher, code), await versions(ann, code, ann)
    if is_over:
        await teacher.ok("start_final", league=code)
        await play_out(teacher, code, [ann.name, bob.name])
    await operator.ok("erase", name=ann.name)
    assert await teacher.refused("download", league=code, entry=version["entry"]) == "not_allowed"
    game = await teacher.ok("league_game", league=code, number=job["number"])
    found = await rows(teacher, code)
    assert ann.name not in repr([game, found]) and "Erased " in game["replay"]
    assert found[bob.name]["place"] == len(found) == 1 + is_over
    for name in found:  # as an export asks
        assert (await teacher.ok("versions", league=code, name=name))["versions"]

from tests.support.puzzles import SORT, SUMS, VALUES

CLASS = {"seats": 30, "late_join": True, "break_ms": 60_000, "scoring": "solved"}


async def lesson(teacher, *pupils, **settings):
    settings = CLASS | {"puzzles": [VALUES.puzzle, SORT.puzzle]} | settings
    options = {"play": False, "auto_start": False, "private": True}
    room = (await teacher.ok("create", game="words", settings=settings, **options))["room"]
    for pupil in pupils:
        await pupil.ok("join", room=room)
    await teacher.ok("start", room=room)
    return room


async def test_a_lesson_from_start_to_results(ann, bob, cas):
    room = await lesson(ann, bob)
    assert (await cas.ok("join", room=room))["seat"] == 2
    assert (await bob.next("joined", name=cas.name))["state"]["scores"] == [0, 0]
    await cas.ok("answer", room=room, round=1, answer=VALUES.right)
    await ann.ok("end_round", room=room, round=1)
    assert 0 < (await bob.ok("watch", room=room))["state"]["break_ms"] <= 60_000
    await ann.ok("next_round", room=room, round=1)
    await ann.ok("stop", room=room)
    await bob.next("ended", reason="stopped", places=[2, 1])

    rows = (await ann.ok("results", room=room))["rows"]
    assert [(row["round"], row["points"]) for row in rows] == [(1, 0), (1, 1), (2, 0), (2, 0)]
    assert rows[0]["took_ms"] is None and 0 <= rows[1]["took_ms"] < 120_000
    assert (await cas.ok("results", room=room))["rows"] == rows[1::2]
    assert await ann.refused("results", room=room, after="x") == "bad_message"
    assert await ann.refused("results", room="nowhere") == "no_room"


async def test_a_break_ends_by_itself(ann, bob):
    room = await lesson(ann, bob, break_ms=50)
    await bob.ok("answer", room=room, round=1, answer=VALUES.right)
    assert (await bob.next("round", round=2))["state"]["time_ms"] == 120_000


async def test_everyone_gets_the_state_when_somebody_joins_late(ann, bob, cas):
    room = await lesson(ann, bob)
    await cas.ok("join", room=room)
    for earlier in (ann, bob):
        assert len((await earlier.next("joined", name=cas.name))["state"]["misses"]) == 2


async def test_a_pupil_who_has_blocked_the_teacher_still_hears_of_the_next_lesson(ann, bob):
    room = await lesson(ann, bob)
    await bob.ok("block", name=ann.name)
    await ann.ok("stop", room=room)
    await ann.ok("rematch", room=room)
    assert (await bob.ok("list_offers", room=room))["names"] == [ann.name]
    await bob.next("rematch_offered", name=ann.name)


async def test_a_class_plays_again_with_other_puzzles(ann, bob, cas):
    room = await lesson(ann, bob, cas)
    await ann.ok("stop", room=room)
    other = {"game": "sums", "settings": CLASS | {"puzzles": [SUMS.puzzle]}}
    assert await bob.refused("rematch", room=room, **other) == "not_host"
    assert await ann.refused("rematch", room=room, game="sums") == "bad_settings"
    again = await ann.ok("rematch", room=room, **other)
    assert (again["host"], again["seat"], again["private"]) == (ann.name, 0, True)
    await bob.next("rematch_offered", name=ann.name)
    assert (await bob.ok("rematch", room=room))["room"] == again["room"]
    assert (await ann.ok("rematch", room=room))["room"] == again["room"]
    await ann.ok("start", room=again["room"])
    assert (await cas.ok("rematch", room=room))["state"]["puzzle"] == SUMS.puzzle
    await ann.ok("stop", room=again["room"])
    repeated = await ann.ok("rematch", room=room)
    assert (repeated["game"], repeated["status"]) == ("words", "waiting")

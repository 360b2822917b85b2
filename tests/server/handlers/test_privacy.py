"""Leaks that take several steps, which the access matrix doesn't go through."""

import json

import pytest

from tests.server.handlers.test_tournaments import next_game, started
from tests.support.puzzles import LETTERS, SORT, VALUES
from tests.support.wire import seated

OWN = [VALUES.puzzle, SORT.puzzle, LETTERS.puzzle]


async def running_lesson(teacher, pupil):
    settings = {"seats": 1, "puzzles": OWN}
    room = (await teacher.ok("create", game="words", settings=settings, play=False))["room"]
    await pupil.ok("join", room=room)
    return room


async def test_whoever_watched_a_lesson_sees_its_end_and_nothing_after_it(ann, bob, cas):
    await cas.ok("watch", room=(room := await running_lesson(ann, bob)))
    await ann.ok("stop", room=room)
    await cas.next("ended", room=room)
    await bob.ok("say", room=room, text="I had nothing right")
    await ann.ok("rematch", room=room)
    await ann.next("said_after")
    await bob.next("rematch_offered")
    assert await cas.refused("get_chat", room=room) == "not_allowed"
    assert not {"said_after", "rematch_offered"} & {each["type"] for each in cas.seen}


async def test_playing_again_sets_the_puzzles_that_were_not_reached_and_then_fresh_ones(ann, bob):
    room, seen = await running_lesson(ann, bob), []
    for rounds in (2, 1, 1):
        seen.append((await bob.ok("watch", room=room))["state"]["puzzle"])
        await ann.ok("stop", room=room)
        following = await ann.ok("rematch", room=room)
        assert (following["lesson"], following["settings"]["rounds"]) == (True, rounds)
        room = (await bob.ok("rematch", room=room))["room"]
        await ann.ok("start", room=room)
    assert seen == OWN
    assert (await bob.ok("watch", room=room))["state"]["puzzle"] not in OWN


async def test_a_class_stays_unlisted_in_whatever_it_plays_next(ann, bob, cas):
    await ann.ok("stop", room=(room := await running_lesson(ann, bob)))
    following = (await ann.ok("rematch", room=room, game="chain", settings={}))["room"]
    assert following not in json.dumps(await cas.ok("list"))


@pytest.mark.parametrize(("settings", "play"), [({}, False), ({"puzzles": OWN}, True)])
async def test_nobody_inherits_a_class_or_a_hosts_puzzles(ann, bob, settings, play):
    created = await ann.ok("create", game="words", settings={"seats": 9, **settings}, play=play)
    await bob.ok("join", room=created["room"])
    await ann.ok("leave", room=created["room"])
    await bob.next("ended", reason="abandoned")


async def test_a_tournament_sets_each_own_puzzle_in_one_round_and_shows_its_solution_last(
    ann, bob, cas, arrive
):
    boards = [{"puzzles": OWN[:1]}, {"puzzles": OWN[:2]}]
    entrants, holder = [ann, bob, cas, await arrive("dan")], await arrive("eve")
    code = await started(await arrive("teacher"), entrants, "words", boards=boards, rounds=3)
    rooms, puzzles = [], []
    for _ in range(3):
        rooms += [(await next_game(entrant, code, rooms))["room"] for entrant in entrants]
        seats = list(zip(entrants, rooms[-4:], strict=True))
        tables = [await entrant.ok("watch", room=room) for entrant, room in seats]
        puzzles.append([table["state"]["puzzle"] for table in tables])
        if len(puzzles) == 3:
            assert await holder.refused("history", room=rooms[0]) == "not_allowed"
            assert [
                each["solution"] for each in await ann.history(rooms[0]) if "solution" in each
            ] == [None]
        for entrant, room in seats:
            await entrant.ask("resign", room=room)
    assert puzzles[:2] == [[OWN[0]] * 4, [OWN[1]] * 4]
    assert not any(puzzle in OWN for puzzle in puzzles[2])
    assert not (await ann.next("standings", status="over")).get("rated", True)
    assert (await ann.next("scored", room=rooms[0]))["solution"] is None
    [scored] = (each for each in await holder.history(rooms[0]) if each["type"] == "scored")
    assert scored["solution"] == VALUES.right


async def test_a_boards_own_puzzles_wait_for_that_board_and_close_every_table(ann, bob, cas):
    code = await started(cas, [ann, bob], "words", boards=[{}, {"puzzles": OWN}], rounds=4)
    tables = []
    for _ in range(4):
        tables.append(await next_game(ann, code, [table["room"] for table in tables]))
        for entrant in (ann, bob):
            await entrant.ok("resign", room=tables[-1]["room"])
    assert [table.get("own_puzzles") for table in tables] == [None, None, True, None]
    assert all(table["private"] for table in tables)


async def test_a_co_organiser_who_has_entered_stays_away_from_other_tables(ann, bob, cas, arrive):
    entrants, teacher = [ann, bob, cas, await arrive("dan")], await arrive("teacher")
    wishes = {"settings": {"puzzles": OWN}, "co_organisers": [ann.name]}
    code = await started(teacher, entrants, "words", **wishes)
    playing = (await teacher.ok("follow", tournament=code))["playing"]
    [other] = (each["room"] for each in playing if ann.name not in each["names"])
    for type_ in ("watch", "results"):
        assert await ann.refused(type_, room=other) == "not_allowed"


@pytest.mark.parametrize(
    ("line", "erased", "namesake"),
    [
        ("Claes{0}, Emma", "Claes{0} Emma", "Emma Claes{0}"),
        ("Li{0}, Jan Wim", "Jan Li{0}", "Wim Li{0}"),
    ],
)
async def test_an_erasure_leaves_a_line_that_fits_another_player_as_well(
    ann, operator, arrive, line, erased, namesake
):
    tag = ann.name[-8:]
    code = (await ann.ok("create_tournament", game="chain", roster=[line.format(tag)]))[
        "tournament"
    ]
    _, pupil = [await arrive(name.format(tag), exactly=True) for name in (erased, namesake)]
    await operator.ok("erase", name=erased.format(tag))
    await pupil.ok("enter", tournament=code)


async def test_the_placeholder_on_a_roster_admits_nobody(ann, bob, operator, arrive):
    code = (await ann.ok("create_tournament", game="chain", roster=[bob.name]))["tournament"]
    room = await seated([ann, bob])
    await operator.ok("erase", name=bob.name)
    placeholder = (await ann.ok("watch", room=room))["players"][1]["name"]
    stranger = await arrive(" ".join(placeholder.split()[::-1]), exactly=True)
    assert await stranger.refused("enter", tournament=code) == "not_allowed"


async def test_the_operator_can_read_what_a_host_has_hidden(ann, bob, operator):
    room = await seated([ann, bob])
    await bob.ok("say", room=room, text="during")
    await bob.ok("resign", room=room)
    await bob.ok("say", room=room, text="after")
    await ann.ok("mute", room=room, name=bob.name)
    assert (await operator.ok("get_chat", room=room))["said_after"] == []
    whole = await operator.ok("get_chat", room=room, whole=True)
    assert [line["text"] for line in whole["said"] + whole["said_after"]] == ["during", "after"]


@pytest.mark.parametrize("change", ["erase", "rename"])
async def test_a_freed_name_does_not_bring_its_keys_along(ann, operator, arrive, change):
    async def open_all(player):
        room = await player.ok("create", game="chain", private=True, key="k")
        cup = await player.ok("create_tournament", game="chain", key="k")
        return {
            room["room"],
            cup["tournament"],
            (await player.ok("create_league", key="k"))["league"],
        }

    former = await open_all(ann)
    renamed = {"to": f"x{ann.name}"} if change == "rename" else {}
    await operator.ok(change, name=ann.name, **renamed)
    heir = await arrive(ann.name, exactly=True)
    assert (own := await open_all(heir)).isdisjoint(former)
    assert await open_all(heir) == own


@pytest.mark.parametrize(
    ("type_", "fields", "cause"),
    [
        (
            "create",
            {"game": "chain", "privat": True},
            "no field 'privat'; the nearest is `private`",
        ),
        ("create", {"game": "chain", "rated": True}, "no field 'rated'"),
        ("create", {"gaem": "chain"}, "no field 'gaem'; the nearest is `game`"),
        ("report_game", {"outcomes": [{"place": 1, "crash": 1}]}, "the nearest is `crashes`"),
    ],
)
async def test_an_unknown_field_is_refused_by_name(ann, type_, fields, cause):
    error = await ann.ask(type_, **fields)
    assert error["code"] == "bad_message" and cause in error["message"]


async def test_a_greeting_may_have_fields_of_a_later_server(arrive):
    await (await arrive()).ok("visit", protocol=1, later=True)
    await arrive("ann", later=True)


async def test_an_outsider_learns_nothing_until_they_give_the_password(start_server, connect):
    server = start_server("--password", "sesame", "--admin-token", token := "t" * 16)
    member, outsider = await connect(server, "Member", password="sesame"), await connect(server)
    await member.ok("operate", token=token)
    await member.ok("announce", text="Exam at ten")
    assert (await outsider.ok("visit", protocol=1, password="guess"))["needs_password"]
    await member.ok("announce", text="Exam at eleven")
    asked = [{"name": name, "token": it} for name in ("Member", "Other") for it in (None, "x" * 32)]
    errors = [await outsider.ask("hello", protocol=1, **fields) for fields in asked]
    assert len({(each["code"], each["message"]) for each in errors}) == 1
    assert "Exam" not in json.dumps(outsider.seen)

    assert "needs_password" not in await outsider.ok("visit", protocol=1, password="sesame")
    await outsider.next("announcement", text="Exam at eleven")
    await outsider.hello("Other")

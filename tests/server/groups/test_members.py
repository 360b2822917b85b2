"""A group's roster: who is in, under which name, and how that changes."""

import pytest

from tests.server.handlers.conftest import ADMIN_TOKEN
from tests.support import groups, leagues
from tests.support.groups import SOLUTION, lesson, marks, reinvited, taught
from tests.support.wire import holds, unique


@pytest.fixture
async def teacher(arrive):
    return await arrive("teacher")


async def test_an_invitation_binds_one_player_once(teacher, ann, bob):
    roster = ["Ann  Appel", {"name": "Ann Appel", "id": 7}, " "]
    group = await teacher.ok("create_group", title="6B", roster=roster, key="k")
    assert (await teacher.ok("create_group", title="6B", key="k"))["group"] == group["group"]
    first, second = group["members"]
    assert holds(first, {"member": 1, "listed_as": "Ann Appel", "name": None, "status": "invited"})
    assert second["student_id"] == "7" and first["invitation"] != second["invitation"]

    typed = f" {second['invitation'][:5]}-{second['invitation'][5:]}".upper()
    for _ in range(2):
        assert (await ann.ok("join_group", invitation=typed))["members"] == [
            {"member": 1, "listed_as": "Ann Appel", "name": None, "status": "invited"},
            {"member": 2, "listed_as": "Ann Appel", "name": ann.name, "status": "in"},
        ]
    assert await bob.refused("join_group", invitation=typed) == "bad_invitation"
    assert await bob.refused("join_group", invitation="") == "bad_invitation"
    for client in (ann, teacher):
        assert await client.refused("join_group", invitation=first["invitation"]) == "not_allowed"
    assert "invitation" not in (await teacher.ok("get_group", group=group["group"]))["members"][1]
    [own] = (await ann.ok("list_groups"))["groups"]
    assert holds(own, {"group": group["group"], "title": "6B", "listed_as": "Ann Appel"})
    assert (await bob.ok("list_groups"))["groups"] == []


@pytest.mark.parametrize(
    ("wish", "cause"),
    [
        ({"title": " "}, "give it a title"),
        ({"roster": ["x"] * 501}, "at most 500 names"),
        ({"roster": [{"name": "a", "id": 1}, {"name": "b", "id": "1"}]}, "'1' is there twice"),
        ({"roster": [{"name": "a", "nr": 1}]}, "there is no field 'nr'"),
        ({"roster": [{"name": "a", "id": "1" * 65}]}, "too long for a student number"),
        ({"co_organisers": ["nobody at all"]}, "nobody is called"),
    ],
)
async def test_a_bad_wish_opens_nothing(teacher, wish, cause):
    assert cause in (await teacher.ask("create_group", **{"title": "6B"} | wish))["message"]
    assert (await teacher.ok("list_groups"))["groups"] == []


async def test_a_roster_grows_and_is_corrected(teacher, ann):
    code = await groups.opened(teacher, [ann])
    for _ in range(2):
        await teacher.ok("change_group", group=code, add=["Bo Breg"], title="6C", key="once")
    group = await teacher.ok("change_group", group=code, relist=[{"member": 2, "name": "Bo Berg"}])
    assert [each["listed_as"] for each in group["members"]] == ["Pupil 1", "Bo Berg"]
    assert group["title"] == "6C"
    for wish in ({"add": ["x"] * 499}, {"relist": [{"member": 2, "name": "Bo", "id": "s1"}]}):
        assert await teacher.refused("change_group", group=code, **wish) == "bad_settings"
    assert await teacher.refused("change_group", group=code, remove=3) == "no_player"
    refusal = await teacher.refused("change_group", group=code, co_organisers=[ann.name])
    assert refusal == "not_allowed"


async def test_events_appear_for_the_members_and_are_closed_to_others(teacher, ann, bob):
    code = await groups.opened(teacher, [ann])
    await ann.ok("list_groups", notify=True)
    room = await lesson(teacher, code, [], start=False)
    await ann.next("list_changed")
    cup = await teacher.ok("create_tournament", game="chain", title="Cup", group=code)
    league = await leagues.opened(teacher, group=code)
    [own] = (await ann.ok("list_groups"))["groups"]
    listed = [(each["kind"], each["code"]) for each in own["events"]]
    assert listed == [("room", room), ("tournament", cup["tournament"]), ("league", league)]
    assert cup["rated"] is False
    for type_, (kind, id_) in zip(("join", "enter", "league"), listed, strict=True):
        assert (await ann.ok(type_, **{kind: id_}))["group"] == code
        assert (await bob.ask(type_, **{kind: id_}))["reason"] == "for_members"
    for wish in ({"roster": ["Bob"]}, {"co_organisers": [bob.name]}):
        assert await teacher.refused("create_league", group=code, **wish) == "bad_settings"
        assert await teacher.refused("change_league", league=league, **wish) == "bad_settings"


async def test_a_connection_hears_of_every_group_that_it_asked_about(teacher, ann):
    first, second = [await groups.opened(teacher, [ann]) for _ in range(2)]
    for code in (first, second):
        await ann.ok("get_group", group=code, notify=True)
    await teacher.ok("change_group", group=first, title="6C")
    await ann.next("list_changed")


async def test_in_a_large_group_only_organisers_hear_of_each_newcomer(teacher, ann, bob):
    group = await teacher.ok("create_group", title="Hall", roster=["Pupil"] * 65)
    await ann.ok("join_group", invitation=group["members"][0]["invitation"])
    for each in (ann, teacher):
        await each.ok("get_group", group=group["group"], notify=True)
    await bob.ok("join_group", invitation=group["members"][1]["invitation"])
    await teacher.next("list_changed")
    await ann.settle()
    assert "list_changed" not in [message["type"] for message in ann.seen]
    await lesson(teacher, group["group"], [], start=False)
    await ann.next("list_changed")


async def test_a_list_of_groups_hears_of_one_that_is_not_in_it_yet(teacher, ann, bob):
    code = await groups.opened(teacher, [ann])
    await teacher.ok("change_group", group=code, remove=1)
    for player, wish in [(ann, {"readmit": 1}), (bob, {"co_organisers": [bob.name]})]:
        assert (await player.ok("list_groups", notify=True))["groups"] == []
        await teacher.ok("change_group", group=code, **wish)
        await player.next("list_changed")


async def test_a_new_slip_takes_seats_entries_and_marks_along(teacher, ann, bob, arrive):
    code = await groups.opened(teacher, [ann, bob])
    earlier = await taught(teacher, code, [ann], [bob])
    cup = (await teacher.ok("create_tournament", game="chain", group=code))["tournament"]
    await ann.ok("enter", tournament=cup)
    await leagues.hand_in(ann, league := await leagues.opened(teacher, group=code))
    room = await lesson(teacher, code, [ann, bob], rounds=2)
    await ann.ok("answer", room=room, round=1, answer=SOLUTION)
    await teacher.ok("mute", room=room, name=ann.name)
    own_room = (await ann.ok("create", game="chain"))["room"]

    invitation = await reinvited(teacher, code, 1)
    await ann.next("shut_out", group=code)
    for type_, fields in ("watch", {"room": earlier}), ("get_group", {"group": code}):
        assert await ann.refused(type_, **fields) == "not_allowed"
    assert await ann.refused("answer", room=room, round=1, answer=[]) == "not_seated"
    assert [it["room"] for it in (await ann.ok("list", mine=True))["rooms"]] == [own_room]
    assert (await marks(teacher, code))[1] == [1, None, None, None]

    phone = await arrive("phone")
    await phone.ok("join_group", invitation=invitation)
    assert (await phone.ok("join", room=room))["seat"] == 1
    assert await phone.refused("say", room=room, text="hi") == "not_allowed"
    assert [it["name"] for it in (await phone.ok("results", room=earlier))["rows"]] == [phone.name]
    assert (await phone.ok("list_tournaments"))["tournaments"][0]["entered"]
    [version] = (await phone.ok("versions", league=league, name=phone.name))["versions"]
    await phone.ok("download", league=league, entry=version["entry"])
    await teacher.ok("stop", room=room)
    assert await marks(phone, code) == {1: [1, None, None, 1]}


async def test_a_new_slip_puts_no_words_in_its_holders_mouth(teacher, ann, bob, arrive):
    code = await groups.opened(teacher, [ann, bob])
    room = await lesson(teacher, code, [ann, bob])
    for pupil, text in (ann, "rude"), (bob, "hello"):
        await pupil.ok("say", room=room, text=text)
    await teacher.ok("stop", room=room)
    for pupil, text in (ann, "rude again"), (bob, "bye"):
        await pupil.ok("say", room=room, text=text)

    owner = await arrive("owner")
    await owner.ok("join_group", invitation=await reinvited(teacher, code, 1))
    for reader in teacher, owner:
        events = (await reader.ok("history", room=room))["events"]
        assert [it["text"] for it in events if "text" in it] == ["", "hello"]
        after = (await reader.ok("get_chat", room=room))["said_after"]
        assert after == [{"name": bob.name, "text": "bye"}]


async def test_two_pupils_who_took_each_others_slip_swap(teacher, ann, bob):
    code = await groups.opened(teacher, [ann, bob])
    await taught(teacher, code, [ann], [bob])
    first, second = [await reinvited(teacher, code, number) for number in (1, 2)]
    await ann.ok("join_group", invitation=second)
    await bob.ok("join_group", invitation=first)
    assert (await marks(ann, code), await marks(bob, code)) == ({2: [0]}, {1: [1]})


async def test_a_removal_holds_everywhere_until_it_is_undone(teacher, ann, bob, cas):
    code = await groups.opened(teacher, [ann, bob, cas])
    await taught(teacher, code, [ann, bob])
    waiting = await lesson(teacher, code, [ann], start=False)
    room = await lesson(teacher, code, [ann, bob], rounds=2)
    cup = (await teacher.ok("create_tournament", game="chain", group=code))["tournament"]
    for pupil in (ann, bob, cas):
        await pupil.ok("enter", tournament=cup)
    await teacher.ok("start_tournament", tournament=cup)
    await leagues.hand_in(ann, league := await leagues.opened(teacher, group=code))

    async def statuses():
        views = (
            await teacher.ok("follow", tournament=cup),
            await teacher.ok("league", league=league),
        )
        return [it["status"] for view in views for it in view["rows"] if it["name"] == ann.name]

    await teacher.ok("change_group", group=code, remove=1)
    await ann.next("shut_out", group=code)
    await teacher.next("resigned", room=room, cause="removed")
    await teacher.next("left", room=waiting, name=ann.name)
    assert await statuses() == ["removed", "removed"]
    assert await ann.refused("answer", room=room, round=1, answer=SOLUTION) == "not_playing"
    assert await ann.refused("join", room=room) == "not_allowed"
    for type_, fields in ("list", {"mine": True, "status": "over"}), ("list_tournaments", {}):
        assert ann.name not in str(await ann.ok(type_, **fields))
    assert (await ann.ok("list_leagues"))["leagues"] == []
    assert (await marks(teacher, code))[1][0] == 1

    await teacher.ok("change_group", group=code, readmit=1)
    assert "removed" not in await statuses()
    await teacher.next("readmitted", room=room, name=ann.name)
    fixtures = (await teacher.ok("schedule", tournament=cup))["fixtures"]
    assert not [each for each in fixtures if each.get("places") and not each.get("room")]
    for each in (waiting, room):
        assert (await ann.ok("join", room=each))["seat"] == 1
    await ann.ok("answer", room=room, round=1, answer=SOLUTION)


async def test_a_colleague_has_a_say_for_as_long_as_they_are_one(teacher, ann, bob, cas):
    code = await groups.opened(teacher, [ann], co_organisers=[bob.name])
    theirs, own = await lesson(teacher, code, [ann]), await lesson(bob, code, [ann])
    await bob.ok("stop", room=theirs)
    assert len((await bob.ok("results", room=theirs))["rows"]) == 1
    link = (await bob.ok("make_projector_link", room=own))["link"]
    await cas.ok("open_projector", link=link)
    wishes = {
        "create": {"game": "chain"},
        "create_tournament": {"game": "chain"},
        "create_league": {},
    }
    for type_, wish in wishes.items():
        await bob.ok(type_, group=code, key="k", **wish)
    await teacher.ok("change_group", group=code, co_organisers=[])
    for type_, wish in wishes.items():
        assert "group" not in await bob.ok(type_, key="k", **wish)
    await cas.next("shut_out", group=code)
    assert await cas.refused("watch", room=own) == "not_allowed"
    assert await cas.refused("open_projector", link=link) == "no_room"
    await bob.next("shut_out", group=code)
    assert await bob.refused("watch", room=own) == "not_allowed"
    await teacher.ok("stop", room=own)
    invitation = await reinvited(teacher, code, 1)
    assert (await bob.ask("join_group", invitation=invitation))["reason"] == "organiser_no_member"


async def test_a_rename_and_an_erasure_reach_the_group(teacher, ann, bob, operator):
    code = await groups.opened(teacher, [ann, bob], absent=[bob.name])
    await taught(teacher, code, [ann, bob])
    await operator.ok("rename", name=ann.name, to=(renamed := unique("anna")))
    await operator.ok("erase", name=bob.name)
    first, second, namesake = (await teacher.ok("get_group", group=code))["members"]
    assert holds(first, {"listed_as": "Pupil 1", "name": renamed, "student_id": "s1"})
    assert second["listed_as"].startswith("Erased ") and "student_id" not in second
    assert (second["status"], namesake["listed_as"]) == ("removed", bob.name)
    assert await marks(teacher, code) == {1: [1], 2: [1], 3: [None]}
    assert await teacher.refused("change_group", group=code, reinvite=2) == "no_player"


async def test_a_removal_takes_no_points_that_were_earned(teacher, ann, bob):
    code = await groups.opened(teacher, [ann, bob])
    room = await lesson(teacher, code, [ann, bob], rounds=3)
    for pupil in (ann, bob):
        await pupil.ok("answer", room=room, round=1, answer=SOLUTION)
    await teacher.ok("change_group", group=code, remove=1)
    await teacher.next("resigned", room=room)
    await teacher.ok("next_round", room=room, round=1)
    await teacher.ok("stop", room=room)
    rows = (await teacher.ok("results", room=room))["rows"]
    assert [it["points"] for it in rows if it["name"] == ann.name] == [1]
    assert await marks(teacher, code) == {1: [1], 2: [1]}


async def test_an_erased_organisers_groups_go_to_a_colleague_or_go(teacher, ann, bob, operator):
    shared = await groups.opened(teacher, [ann], co_organisers=[bob.name])
    await taught(teacher, alone := await groups.opened(teacher, [ann]), [ann])
    await operator.ok("erase", name=teacher.name)
    assert (await ann.ok("get_group", group=shared))["organiser"] == bob.name
    assert await ann.refused("get_group", group=alone) == "no_group"


async def test_being_named_a_co_organiser_keeps_nobody_out_of_their_class(start_server, connect):
    server = start_server("--limit", "groups_per_player=1", rate_limits=True)
    teacher, pupil, pest = [await connect(server, name) for name in ("Teacher", "Pupil", "Pest")]
    await pest.ok("create_group", title="x", co_organisers=["Pupil"])
    assert await pest.refused("create_group", title="y") == "rate_limited"
    code = await groups.opened(teacher, [pupil])
    assert (await pupil.ok("list_groups"))["groups"][0]["group"] == code


async def test_the_log_has_no_names_or_places_of_a_group(start_server, connect):
    server = start_server()
    teacher, *pupils = [await connect(server, name) for name in ("Teacher", "Annie", "Bobby")]
    code = await groups.opened(teacher, pupils)
    room = (await teacher.ok("create", game="chain", play=False, group=code))["room"]
    for pupil in pupils:
        await pupil.ok("join", room=room)
    await pupils[0].ok("resign", room=room)
    await teacher.next("ended")
    await teacher.ok("list")
    assert "ended" in server.log and not ("Annie" in server.log or "places" in server.log)


async def test_an_invitation_admits_one_name_to_a_server_with_a_password(start_server, connect):
    server = start_server("--password", "secret", "--admin-token", ADMIN_TOKEN)
    teacher = await connect(server, "Teacher", password="secret")
    group = await teacher.ok("create_group", title="6B", roster=["Ann", "Bob"])
    first, second = (each["invitation"] for each in group["members"])
    pupil = await connect(server, "Pupil 1", invitation=first)
    assert (await pupil.ok("join_group", invitation=first))["members"][0]["name"] == "Pupil 1"
    await connect(server, "Pupil 1", token=pupil.token, invitation=first)
    other = await connect(server)
    for name in ("Pupil 2", "Teacher"):
        assert await other.refused("hello", protocol=1, name=name, invitation=first) == (
            "bad_invitation"
        )
    assert await other.refused("hello", protocol=1, name="Teacher", invitation=second) == (
        "name_taken"
    )
    await other.ok("hello", protocol=1, name="Pupil 2", invitation=second)


async def test_guessing_invitations_is_limited(start_server, connect):
    server = start_server("--limit", "guesses_per_minute=2", rate_limits=True)
    group = await (await connect(server, "Teacher")).ok("create_group", title="6B", roster=["Ann"])
    guesser, right = await connect(server, "Guesser"), group["members"][0]["invitation"]
    codes = [await guesser.refused("join_group", invitation=it) for it in ("a", "b", "c", right)]
    assert codes == ["bad_invitation"] * 2 + ["rate_limited"] * 2

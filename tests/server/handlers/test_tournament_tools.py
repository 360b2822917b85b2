"""What an organiser and the operator can do to a tournament, and what absence does."""

import asyncio
import base64
import time

from tests.server.handlers.conftest import ADMIN_TOKEN
from tests.server.handlers.test_matchmaking import leaderboard
from tests.server.handlers.test_tournaments import next_game, opened, schedule, started, table
from tests.support.servers import eventually
from tests.support.workbooks import xlsx


def soon(ms):
    return round(1000 * time.time()) + ms


def row_of(standings, player):
    return next(row for row in standings["rows"] if row["name"] == player.name)


async def standings_when(client, condition):
    while not condition(standings := await client.next("standings", id=None)):
        pass
    return standings


async def test_an_absentee_is_paused_told_so_and_plays_on(ann, bob):
    code = await opened(ann, [ann, bob], rounds=6, show_up_ms=600_000)
    await bob.ok("unfollow", tournament=code)
    first = (await ann.ok("start_tournament", tournament=code))["playing"][0]["room"]
    await bob.ok("leave", room=first)
    waiting = await ann.next("standings", played=1)
    assert (waiting["playing"], row_of(waiting, bob)["status"]) == ([], "paused")
    assert row_of(await bob.ok("follow", tournament=code), bob)["status"] == "paused"
    await next_game(bob, code, [first])
    back = await standings_when(bob, lambda standings: standings["playing"])
    assert (row_of(back, bob)["status"], row_of(back, bob)["forfeits"]) == ("in", 1)


async def test_a_follower_who_is_not_summoned_stays_paused_until_they_follow_again(ann, bob):
    code = await opened(ann, [ann, bob], rounds=6, show_up_ms=600_000)
    await bob.ok("follow", tournament=code, summon=False)
    first = (await ann.ok("start_tournament", tournament=code))["playing"][0]["room"]
    await bob.ok("leave", room=first)
    waiting = await ann.next("standings", played=1)
    assert (waiting["playing"], row_of(waiting, bob)["status"]) == ([], "paused")
    await bob.ok("follow", tournament=code, summon=False)
    back = await standings_when(ann, lambda standings: standings["playing"])
    assert row_of(back, bob)["status"] == "in"


async def test_with_nobody_connected_it_stands_still_until_somebody_is(ann, bob, cas):
    code = await opened(ann, [bob, cas], rounds=50, show_up_ms=50)
    for player in (bob, cas):
        await player.ok("unfollow", tournament=code)
    start = {"type": "start_tournament", "tournament": code}
    await ann.ask_at_once(start, {"type": "unfollow", "tournament": code})
    await asyncio.sleep(2.2)  # past all patience, had anybody been following
    assert sum("places" in each and bool(each["places"]) for each in await schedule(ann, code)) == 1
    await bob.ok("follow", tournament=code)
    last = await bob.next("standings", status="over")
    assert table(last, "name", "points", "status") == [
        (bob.name, 49, "in"),
        (cas.name, 0, "absent"),
    ]


async def test_disqualifying_ends_the_game_under_way_and_gives_no_place(ann, bob, cas):
    cup = {"tournament": await started(ann, [bob, cas], rounds=4)}
    room = (await next_game(bob, cup["tournament"]))["room"]
    for organised, counts in ((True, [1, 1]), (False, [0, 1])):
        pages = [await it.ok("list", mine=True, organised=organised) for it in (ann, bob)]
        assert [len(page["rooms"]) for page in pages] == counts
    await ann.ok("withdraw", name=cas.name, **cup)
    assert (await bob.next("resigned", room=room))["cause"] == "removed"
    last = await bob.next("standings", status="over")
    assert table(last, "name", "place", "points", "status") == [
        (bob.name, 1, 4, "in"), (cas.name, 0, 0, "removed"),
    ]  # fmt: skip
    assert await cas.refused("enter", **cup) == "not_allowed"


async def test_an_entrant_can_withdraw_for_good_after_the_start(ann, bob):
    cup = {"tournament": await started(ann, [ann, bob])}
    await bob.ok("withdraw", for_good=True, **cup)
    last = await ann.next("standings", status="over")
    assert table(last, "place", "status") == [(1, "in"), (2, "withdrawn")]


async def test_somebody_who_is_removed_for_good_stays_out_until_that_is_undone(ann, bob):
    cup = {"tournament": await opened(ann, [bob])}
    await ann.ok("withdraw", name=bob.name, for_good=True, **cup)
    assert (await ann.ok("follow", **cup))["rows"] == []
    assert await bob.refused("enter", **cup) == "not_allowed"
    assert await bob.refused("withdraw", **cup) == "not_seated"
    assert (await bob.ok("list_tournaments"))["tournaments"] == []
    await ann.ok("withdraw", name=bob.name, **cup)
    await bob.ok("enter", **cup)
    assert await ann.refused("withdraw", name="\u0301" * 30_000, **cup) == "not_seated"


async def test_a_ban_takes_an_entrants_place_and_stops_an_organisers_tournaments(
    ann, bob, cas, arrive
):
    over = await started(bob, [bob, cas], rounds=1)
    await bob.ok("resign", room=(await next_game(bob, over))["room"])
    assert (await bob.next("standings", status="over"))["rows"][0]["name"] == cas.name
    running, waiting = await started(cas, [ann, bob]), await opened(cas, [])
    room = (await next_game(ann, running))["room"]
    operator = await arrive("operator")
    await operator.ok("operate", token=ADMIN_TOKEN)
    await operator.ok("ban", name=cas.name)
    assert table(await bob.ok("follow", tournament=over), "name", "place", "status") == [
        (bob.name, 1, "in"), (cas.name, 0, "removed"),
    ]  # fmt: skip
    assert (await bob.ok("follow", tournament=waiting))["ending"] == "called_off"
    await ann.ok("resign", room=room)
    await ann.next("standings", tournament=running, status="over", ending="stopped", total=1)


async def test_the_operator_lists_and_stops_any_tournament(ann, arrive):
    code, operator = await opened(ann, [], title="Cup"), await arrive()
    await operator.ok("visit", protocol=1)
    assert await operator.refused("stop_tournament", tournament=code) == "hello_first"
    assert await ann.refused("list_all_tournaments") == "not_allowed"
    await operator.ok("operate", token=ADMIN_TOKEN)
    newest = (await operator.ok("list_all_tournaments", status="waiting"))["tournaments"][0]
    assert (newest["tournament"], newest["title"], newest["organiser"]) == (code, "Cup", ann.name)
    await operator.ok("stop_tournament", tournament=code)
    await ann.next("standings", status="over", ending="called_off")


async def test_a_player_lists_their_own_newest_first_and_finished_ones_too(ann, bob, cas):
    organised = await opened(ann, [])
    await ann.ok("stop_tournament", tournament=organised)
    entered, _ = await opened(bob, [ann]), await opened(bob, [cas])
    shared = await opened(cas, [], co_organisers=[ann.name])
    listed = (await ann.ok("list_tournaments"))["tournaments"]
    assert [(each["tournament"], each["entered"], each["ending"]) for each in listed] == [
        (shared, False, None), (entered, True, None), (organised, False, "called_off"),
    ]  # fmt: skip
    assert len((await ann.ok("list_tournaments", status="over"))["tournaments"]) == 1
    assert await ann.refused("list_tournaments", after="x") == "bad_message"


async def test_another_device_hears_of_an_entry_and_joins_when_it_is_ready(ann, bob, arrive):
    device = await arrive(bob.name, exactly=True, token=bob.token)
    await device.ok("list_tournaments", notify=True)
    cup = {"tournament": await opened(ann, [ann, bob])}
    await device.next("tournaments_changed")
    await bob.ok("unfollow", **cup)
    await device.ok("follow", summon=False, **cup)
    await device.ok("enter", **cup)
    await ann.ok("start_tournament", **cup)
    [fixture] = (await standings_when(device, lambda it: it["playing"]))["playing"]
    await device.settle()
    assert "snapshot" not in [message["type"] for message in device.seen]
    await device.ok("join", room=fixture["room"])
    await ann.next("started")


async def test_a_co_organiser_can_do_all_but_choose_others(ann, bob, cas):
    cup = {"tournament": await opened(ann, [ann, cas])}
    assert await bob.refused("change_tournament", late_entry=True, **cup) == "not_host"
    assert await ann.refused("change_tournament", co_organisers=["nobody"], **cup) == "no_player"
    changed = await ann.ok("change_tournament", co_organisers=[bob.name.upper()], **cup)
    assert changed["co_organisers"] == [bob.name]
    assert await bob.refused("change_tournament", co_organisers=[cas.name], **cup) == "not_host"
    await bob.ok("change_tournament", late_entry=True, **cup)
    await bob.ok("start_tournament", **cup)
    assert (await bob.ok("enter", **cup))["total"] == 6
    await bob.ok("stop_tournament", **cup)
    assert (await ann.ok("follow", **cup))["total"] == 1


async def test_a_roster_admits_each_of_its_names_once(ann, bob, cas, arrive):
    first, last = bob.name.split("-")
    cup = {"tournament": await opened(ann, [bob], roster=[f"{last}, {first.title()}", " "])}
    assert "not on the roster" in (await cas.ask("enter", **cup))["message"]
    double = await arrive(f"{last} {first}", exactly=True)
    assert "has already entered" in (await double.ask("enter", **cup))["message"]
    assert (await ann.ok("change_tournament", roster=[cas.name], **cup))["roster_size"] == 1
    for player in (bob, cas):
        await player.ok("enter", **cup)


async def test_a_roster_is_read_from_a_file_in_pieces(ann):
    file = xlsx([["Voornaam", "Naam"], ["Zoë", "Peeters"]])
    first, rest = (base64.b64encode(piece).decode() for piece in (file[:99], file[99:]))
    await ann.ok("read_roster", data=first, more=True)
    assert (await ann.ok("read_roster", data=rest, offset=99))["names"] == ["Zoë Peeters"]
    assert await ann.refused("read_roster", data="") == "bad_settings"


async def test_an_unrated_swiss_tournament_starts_on_time(ann, bob, cas):
    code = await opened(ann, [ann, bob, cas], swiss=True, rated=False, starts_at=soon(60_000))
    waiting = await ann.ok("change_tournament", tournament=code, starts_at=soon(200))
    assert (waiting["expected_games"], waiting["rated"]) == (3, False)
    players = {player.name: player for player in (ann, bob, cas)}
    for played in range(3):
        now = await standings_when(ann, lambda it, n=played: it["playing"] and it["played"] == n)
        [fixture] = now["playing"]
        loser = players[max(fixture["names"])]
        while (await loser.ask("resign", room=fixture["room"]))["type"] == "error":
            await asyncio.sleep(0.01)
    last = await ann.next("standings", status="over")
    assert table(last, "name", "points", "byes") == [
        (ann.name, 3, 1), (bob.name, 2, 1), (cas.name, 1, 1),
    ]  # fmt: skip
    assert ann.name not in await leaderboard(ann)


async def test_a_start_time_and_the_organisers_limit_on_rooms_outlive_a_restart(
    start_server, connect
):
    server = start_server("--limit", "rooms_per_player=2", rate_limits=True)
    organiser, *entrants = [await connect(server, f"player {number}") for number in range(9)]
    code = await opened(organiser, entrants, starts_at=soon(60_000), show_up_ms=600_000)
    await organiser.ok("change_tournament", tournament=code, starts_at=soon(1_000))
    server.restart()
    await eventually(lambda: server.metric("ketting_rooms") == 2)
    organiser = await connect(server, organiser.name, token=organiser.token)
    running = (await organiser.ok("follow", tournament=code))["playing"]
    assert len(running) == 2
    for player in (each for each in entrants if each.name in running[0]["names"]):
        back = await connect(server, player.name, token=player.token)
        await back.ok("leave", room=running[0]["room"])
    assert len((await organiser.next("standings", played=1))["playing"]) == 2

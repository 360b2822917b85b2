"""Look-alikes, and the operator's rename and erase."""

import asyncio
import sqlite3
from contextlib import closing

from ketting_server.accounts import transactions
from ketting_server.server import HOOKS
from ketting_server.store.opening import open_database
from tests.server.handlers.conftest import ADMIN_TOKEN
from tests.server.handlers.test_chat import chatty_game, lines
from tests.server.handlers.test_matchmaking import leaderboard, under_way
from tests.server.handlers.test_tournaments import next_game, opened, schedule, started
from tests.support import leagues
from tests.support.wire import seated, unique


def traces(server, text):
    """The rows that have this text, in any table of a running server."""
    address = str(server.db)
    if address.startswith("postgres"):
        import psycopg

        db = psycopg.connect(address)
        query = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
    else:
        db, query = sqlite3.connect(address), "SELECT name FROM sqlite_schema WHERE type = 'table'"
    with closing(db):
        tables = [table for (table,) in db.execute(query).fetchall()]
        rows = ((each, row) for each in tables for row in db.execute(f"SELECT * FROM {each}"))
        return [row for row in rows if text.lower() in repr(row).lower()]


def names(message):
    return [player["name"] for player in message["players"]]


async def a_busy_life(pupil, ann, bob):
    """The rooms and tournaments in which a pupil has left every kind of trace."""
    rated, _ = await under_way([pupil, ann])
    await ann.ok("resign", room=rated)
    made = {"chatted": await chatty_game(ann, pupil)}
    await ann.ok("mute", room=await seated([ann, bob]), name=pupil.name)
    made["visited"] = (await bob.ok("create", game="chain", auto_start=False))["room"]
    await pupil.ok("join", room=made["visited"])
    await bob.ok("kick", room=made["visited"], name=pupil.name)
    made["hosted"] = (await pupil.ok("create", game="chain", play=False))["room"]
    await ann.ok("join", room=made["hosted"])
    made["running"], made["racing"] = await seated([pupil, bob]), await seated([bob, pupil], "sums")
    made["entered"] = await opened(ann, [pupil, bob], co_organisers=[pupil.name])
    made["organised"] = await opened(pupil, [])
    made["cup"] = await started(ann, [pupil, bob], rounds=2)
    made["cup game"] = (await next_game(bob, made["cup"]))["room"]
    made["league"] = await leagues.playing(ann, [pupil, bob], co_organisers=[pupil.name])
    await leagues.play(ann, made["league"])
    made["led"] = await leagues.opened(pupil)
    await pupil.ok("queue", game="words", seats=7)
    return made


async def test_a_new_name_may_not_pass_for_another(arrive):
    tag = unique("")
    await arrive(f"Bill{tag}", exactly=True)
    newcomer = await arrive()
    for name, code in [
        (f"\u0412iII{tag}", "name_taken"),
        ("H\u043euse easy", "name_taken"),
        ("Erased 234567", "name_taken"),
        ("\u0301", "bad_name"),
        (f"Bill{tag}\U00016fe4", "bad_name"),
    ]:
        assert await newcomer.refused("hello", protocol=1, name=name) == code


async def test_erasing_leaves_only_the_games(nodes, operator, ann, bob, arrive):
    pupil = await arrive('100%_"é!')
    made = await a_busy_life(pupil, ann, bob)
    rostered = await opened(ann, [], roster=[pupil.name.upper(), "Somebody else"])
    await pupil.ok("enter", tournament=rostered)
    await leagues.hand_in(pupil, made["league"], pupil.name.encode(), file=f"{pupil.name}.py")
    await leagues.build(ann, made["league"], problem=pupil.name, log=pupil.name)
    job = await leagues.claim(ann, made["league"])
    logs = [seat["name"] for seat in job["seats"]]
    await ann.ok("report_game", league=made["league"], **leagues.report_of(job) | {"logs": logs})
    await leagues.opened(ann, roster=[pupil.name.upper(), "Somebody else"])
    line = f"bye, {pupil.name[-8:]}"
    await ann.ok("say", room=made["chatted"], text=line)
    assert traces(nodes[0], line)
    await operator.ok("erase", name=pupil.name.upper())
    await pupil.closed()
    # What others have said is theirs.
    assert traces(nodes[0], pupil.name[-8:]) == traces(nodes[0], line)
    assert await operator.refused("erase", name=pupil.name) == "no_player"

    _, placeholder = names(await bob.ok("watch", room=made["chatted"]))
    assert placeholder.startswith("Erased ")
    assert await lines(bob, made["chatted"]) == (["hello", ""], ["bye", line])
    assert not {pupil.name, placeholder} & set(await leaderboard(ann))
    await bob.next("history_changed", room=made["running"])
    running = await bob.ok("watch", room=made["running"])
    assert (names(running), running["result"]["places"]) == ([placeholder, bob.name], [2, 1])
    assert (await ann.ok("watch", room=made["hosted"]))["host"] == ann.name
    rows = (await ann.ok("follow", tournament=made["entered"]))["rows"]
    assert [row["name"] for row in rows] == [bob.name]
    assert (await ann.ok("follow", tournament=made["organised"]))["status"] == "over"
    assert (await ann.ok("follow", tournament=rostered))["roster_size"] == 2
    rows = (await bob.next("standings", tournament=made["cup"], status="over"))["rows"]
    assert [row["name"] for row in rows] == [bob.name, placeholder]

    # A client that reconnects by itself must not bring the name back. A person can.
    again = await arrive()
    greeting = {"protocol": 1, "name": pupil.name, "token": pupil.token}
    assert await again.refused("hello", **greeting, resume=True) == "no_player"
    assert (await again.ok("hello", **greeting))["rooms"] == []
    assert (await again.ok("list", mine=True, status="over"))["rooms"] == []


async def test_a_renamed_player_goes_on_with_everything(nodes, operator, ann, bob, arrive):
    pupil, new = await arrive("rude"), unique("Polite")
    made = await a_busy_life(pupil, ann, bob)
    rating = (await leaderboard(ann))[pupil.name]["rating"]
    for to, code in [
        (ann.name.upper(), "name_taken"),
        ("House max", "name_taken"),
        ("", "bad_name"),
    ]:
        assert await operator.refused("rename", name=pupil.name, to=to) == code
    await operator.ok("rename", name=pupil.name, to=new.lower())
    await operator.ok("rename", name=new, to=new)
    await pupil.closed()
    assert not traces(nodes[0], pupil.name)

    successor = await arrive(pupil.name, exactly=True)
    assert successor.welcome["rooms"] == []
    pupil = await arrive(pupil.name, exactly=True, token=pupil.token)
    assert pupil.name == new
    assert set(pupil.welcome["rooms"]) == {made["running"], made["racing"], made["cup game"]}
    assert (await leaderboard(ann))[new]["rating"] == rating
    assert await lines(bob, made["chatted"]) == (["hello", "rude"], ["ruder", "bye"])
    assert await pupil.refused("join", room=made["visited"]) == "not_allowed"
    await pupil.ok("move", room=made["running"], turn=1, x=1, y=1)
    await pupil.ok("set_chat", room=made["hosted"], on=False)
    await pupil.ok("stop_tournament", tournament=made["organised"])
    await bob.ok("resign", room=made["cup game"])
    await bob.next("standings", tournament=made["cup"], played=1)
    first = (await schedule(bob, made["cup"]))[0]
    assert dict(zip(first["names"], first["places"], strict=True)) == {new: 1, bob.name: 2}


async def test_a_name_that_is_also_a_word_in_the_logs(operator, ann, bob, arrive):
    player = await arrive("joined", exactly=True)
    rooms = [await seated([ann, bob]), await seated([bob, ann]), await seated([player, ann])]
    await operator.ok("erase", name="joined")
    for room in rooms:
        assert (await bob.history(room))[0]["type"] == "joined"


async def test_an_erasure_goes_on_after_a_restart(start_server, connect):
    server = start_server("--admin-token", ADMIN_TOKEN)
    ann, pupil = await connect(server, "Ann"), await connect(server, "Pupil")
    await chatty_game(ann, pupil)
    await seated([ann, pupil])
    server.kill()
    with closing(open_database(str(server.db))) as db, db.transaction(write=True):
        transactions.begin(db, HOOKS, "Pupil", None)
    server.start()
    newcomer = await connect(server)
    while (await newcomer.ask("hello", protocol=1, name="Pupil")).get("code") == "unavailable":
        await asyncio.sleep(0.1)
    assert [table for table, _ in traces(server, "pupil")] == ["players", "addresses"]  # anew

import asyncio

import pytest

from tests.server.handlers.conftest import ADMIN_TOKEN
from tests.support.wire import seated, unique


async def about(operator, name):
    """The reports about a name, each with its chat."""
    listed = (await operator.ok("list_reports"))["reports"]
    found = [
        await operator.ok("get_report", report=it["report"]) for it in listed if it["name"] == name
    ]
    return [it["report"] | {"chat": [tuple(line.values()) for line in it["chat"]]} for it in found]


async def operating(server, connect):
    operator = await connect(server)
    await operator.ok("visit", protocol=1)
    await operator.ok("operate", token=ADMIN_TOKEN)
    return operator


async def test_a_report_keeps_the_chat_as_it_was_until_it_is_closed(ann, bob, operator):
    room = await seated([ann, bob])
    await bob.ok("say", room=room, text="rude")
    await ann.ok("stop", room=room)
    await bob.ok("say", room=room, text="ruder")
    await ann.ok("mute", room=room, name=bob.name)
    await bob.next("history_changed")
    await bob.settle()
    heard = len(bob.seen)
    await ann.ok("report", name=bob.name.upper(), room=room, text=" he is\n\x1b[31mmean ")
    await ann.ok("say", room=room, text="later")
    await bob.next("said_after", text="later")
    assert len(bob.seen) == heard + 1

    await operator.ok("rename", name=bob.name, to=(robert := unique("robert")))
    [report] = await about(operator, robert)
    assert (report["reporter"], report["room"]) == (ann.name, room)
    assert report["text"].startswith("he is ") and report["text"].isprintable()
    assert report["chat"] == [(robert, "rude"), (robert, "ruder")]
    for _ in range(2):
        await operator.ok("close_report", report=report["report"])
    for id_ in (report["report"], "\0"):
        assert await operator.refused("get_report", report=id_) == "no_report"


async def test_an_erasure_leaves_nothing_of_the_erased(ann, bob, cas, operator):
    room = await seated([ann, bob, cas])
    for player in (ann, bob, cas):
        await player.ok("say", room=room, text="hello")
    for reporter, reported in ((ann, bob), (bob, cas), (ann, cas)):
        await reporter.ok("report", name=reported.name, room=room, text="rude")
    await operator.ok("erase", name=bob.name)
    assert bob.name not in str(await operator.ok("list_reports"))
    [left] = await about(operator, cas.name)
    assert (left["reporter"], left["chat"]) == (
        ann.name,
        [(ann.name, "hello"), (cas.name, "hello")],
    )


async def test_a_report_needs_another_player_words_and_a_room_that_exists(ann, bob):
    for wrong, reason in (
        ({"name": ann.name}, "report_oneself"),
        ({"name": "nobody at all"}, "unknown_player"),
        ({"text": " "}, "report_length"),
        ({"text": "x" * 1001}, "report_length"),
        ({"room": ""}, "unknown_room"),
    ):
        reply = await ann.ask("report", **{"name": bob.name, "text": "rude"} | wrong)
        assert reply["reason"] == reason


@pytest.mark.timer
async def test_reports_are_limited_and_outlast_retention_and_a_restart(start_server, connect):
    limits = ["--limit", "reports_per_day=1", "--limit", "address_reports_per_hour=2"]
    server = start_server(*limits, "--admin-token", ADMIN_TOKEN, "--retention-days", "0.000001")
    ann, bob, cas = [await connect(server, name) for name in ("ann", "bob", "cas")]
    room = await seated([ann, bob])
    await bob.ok("say", room=room, text="rude")
    await ann.ok("report", name="bob", room=room, text="secret")
    assert (await ann.ask("report", name="bob", text="again"))["reason"] == "too_many_reports"
    await bob.ok("report", name="ann", text="a telltale")
    assert (await cas.ask("report", name="bob", text="me too"))["reason"] == "too_often"
    await ann.ok("stop", room=room)
    server.stop()
    server.start()

    operator = await operating(server, connect)
    async with asyncio.timeout(30):
        while (await operator.ask("get_chat", room=room))["type"] != "error":
            await asyncio.sleep(0.1)
    assert [each["chat"] for each in await about(operator, "bob")] == [[("bob", "rude")]]
    assert "secret" not in server.log


async def test_reports_come_in_pages_with_the_newest_first(start_server, connect):
    server = start_server("--admin-token", ADMIN_TOKEN)
    ann, _ = [await connect(server, name) for name in ("ann", "bob")]
    await ann.ask_at_once(*({"type": "report", "name": "bob", "text": str(n)} for n in range(52)))
    operator = await operating(server, connect)
    first = await operator.ok("list_reports")
    last = await operator.ok("list_reports", after=first["next"])
    assert [int(it["text"]) for it in first["reports"] + last["reports"]] == [*range(51, -1, -1)]
    assert last["next"] is None

import json
import re
import time

import pytest

from ketting import protocol as wire
from ketting.protocol import Refused
from ketting.protocol.groups import CreateGroup, ListGroups
from ketting.protocol.moderation import Report
from tests.client.cli.people import eventually, open_room

ADMIN_TOKEN = "a" * 32


@pytest.fixture
def server(start_server):
    return start_server("--admin-token", ADMIN_TOKEN, "--password", "sesame")


async def test_the_operator_looks_after_a_running_server(server, ketting, person, monkeypatch):
    ann = await person("Ann", password="sesame")
    room = await open_room(ann, private=True)
    assert (await ketting("admin", "rooms")).status == 2
    assert (await ketting("admin", "rooms", "--admin-token", "guess")).status == 1

    monkeypatch.setenv("KETTING_ADMIN_TOKEN", ADMIN_TOKEN)
    assert re.search(f"{room} .* private", (await ketting("admin", "rooms")).out)
    await ketting("admin", "end", room)
    assert (await eventually(lambda: ann.rooms[room].result)).reason == "stopped"

    code = (await ann.request(wire.CreateTournament("chain", "Cup"))).tournament
    await ketting("admin", "stop", code)
    listed = await ketting("admin", "tournaments", "--status", "over")
    assert re.search(f"{code} .* called off .* Ann +Cup", listed.out)

    await ketting("admin", "ban", "ann")
    assert re.search("Ann .* banned", (await ketting("admin", "players")).out)
    await ketting("admin", "unban", "ann")
    await person("Ann")

    old = ann.welcome.token
    link = re.search(r"Link: +(\S+)", (await ketting("admin", "reset-token", "Ann")).out)[1]
    with pytest.raises(Refused):
        await person("Ann", token=old)
    assert "You are Ann" in (await ketting("identity", "import", link)).out


async def test_the_operator_follows_up_a_report(server, ketting, person, monkeypatch):
    monkeypatch.setenv("KETTING_ADMIN_TOKEN", ADMIN_TOKEN)
    ann, bob = [await person(name, password="sesame") for name in ("Ann", "Bob")]
    await bob.request(wire.Say(room := await open_room(bob), "rude"))
    await ann.request(Report("bob", "he is mean", room))
    id_ = re.search(r"(\w+) .* Bob +Ann +he is mean", (await ketting("admin", "reports")).out)[1]
    assert f"In room {room}:\n  Bob: rude" in (await ketting("admin", "report", id_)).out
    assert "Ann" not in (await ketting("admin", "players", "BO")).out

    assert re.search("Bob .* 1\n", (await ketting("admin", "shut", "bob", "--hours", "2")).out)
    assert "Bob" in (await ketting("admin", "addresses")).out
    refused = await ketting("identity", "--name", "Robert", "--password", "sesame")
    assert "needs an invitation" in refused.err
    assert "No address" in (await ketting("admin", "unshut", "bob")).out
    assert [(await ketting("admin", "close", id_)).status for _ in range(2)] == [0, 1]

    code = (await bob.request(CreateGroup("Gang"))).group
    await ketting("admin", "delete-group", code, "--yes")
    assert (await bob.request(ListGroups())).groups == []


@pytest.mark.parametrize(
    ("flags", "hours"), [((), 24), (("--hours", 2), 2), (("--hours", "3d"), 72)]
)
async def test_an_address_is_shut_for_a_typed_duration(server, ketting, person, flags, hours):
    await person("Bob", password="sesame")
    await ketting("admin", "shut", "bob", *flags, "--admin-token", ADMIN_TOKEN)
    listed = await ketting("admin", "addresses", "--json", "--admin-token", ADMIN_TOKEN)
    [shut] = json.loads(listed.out)
    assert shut["until"] / 1000 - time.time() == pytest.approx(3600 * hours, abs=300)


async def test_a_new_name_is_told_about_the_password(server, url, ketting, terminal):
    assert "--password" in (await ketting("identity", "--name", "Bob")).err
    bob = await terminal("identity", "--name", "Bob", live=True)
    bob.type("open", "sesame")
    await bob.expect("password: .*password: .*\nName: +Bob")


async def test_a_host_mutes_and_the_operator_announces(server, ketting, person, terminal):
    bob = await person("Bob", password="sesame")
    room = await open_room(await person("Ann", password="sesame"), seats=3)
    await bob.request(wire.Join(room))
    ann = await terminal("play", room.upper(), "--name", "Ann", "--plain", live=True)
    await bob.request(wire.Say(room, "rude"))
    ann.type("silence bob")
    await ann.expect("bob can't chat")
    with pytest.raises(Refused, match="muted"):
        await bob.request(wire.Say(room, "hello"))
    assert (await ketting("admin", "chat", room, "--admin-token", ADMIN_TOKEN)).out == "Bob: rude\n"
    await ketting("admin", "announce", "Upgrade", "--restart-in", 5, "--admin-token", ADMIN_TOKEN)
    await ann.expect("The operator says: Upgrade\nThe server restarts in about 5 min")
    await ketting("admin", "announce", "--restart-in", "420s", "--admin-token", ADMIN_TOKEN)
    await ann.expect("The server restarts in about 7 min")


async def test_a_connected_client_follows_a_rename_and_stays_erased(
    server, ketting, person, monkeypatch
):
    monkeypatch.setenv("KETTING_ADMIN_TOKEN", ADMIN_TOKEN)
    ann = await person("Ann", password="sesame")
    assert (await ketting("admin", "rename", "ann", "Anne")).out == "ann is now Anne.\n"
    await eventually(lambda: ann.welcome.name == "Anne")
    assert "Anne is erased" in (await ketting("admin", "erase", "Anne")).out
    with pytest.raises(Refused, match="erased"):
        async for _ in ann:
            pass
    assert "Ann" not in (await ketting("admin", "players")).out

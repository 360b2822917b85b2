import json

from ketting_client import credentials
from ketting_client.address import Address
from ketting_client.bots.default_names import free_names
from tests.client.cli.people import open_room


async def test_rooms_lists_the_public_ones_without_a_name(server, ketting, person):
    assert "No rooms" in (await ketting("rooms")).out
    ann = await person("[bold]Ann")
    chain, sums = await open_room(ann, map="ring"), await open_room(ann, "sums", seats=3)
    await open_room(ann, private=True)
    _, first, second = (await ketting("rooms")).out.splitlines()
    assert first.split()[:4] == [sums, "sums", "waiting", "1/3"]
    assert "ring 10×10" in second
    assert second.endswith("[bold]Ann")
    listed = json.loads((await ketting("rooms", "--game", "chain", "--json")).out)
    assert [room["room"] for room in listed] == [chain]
    assert "There are more" in (await ketting("rooms", "--limit", 1)).out


async def test_mine_lists_your_own_and_the_private_ones_too(server, ketting, person):
    own = await open_room(await person("Ann"), private=True)
    await open_room(await person("Bob"))
    listed = json.loads((await ketting("rooms", "--mine", "--name", "Ann", "--json")).out)
    assert [room["room"] for room in listed] == [own]


async def test_the_one_saved_name_is_used_and_several_are_named(server, ketting, person):
    own = await open_room(await person("Ann"), private=True)
    assert own in (await ketting("rooms", "--mine")).out
    code = json.loads((await ketting("tournament", "create", "--json")).out)["tournament"]
    assert code in (await ketting("tournament", "list")).out
    assert (await ketting("tournament", "change", code, "--swiss")).status == 0
    await person("Bob")
    status, _, err = await ketting("tournament", "list")
    assert (status, "--name" in err, "'Ann'" in err, "'Bob'" in err) == (1, True, True, True)
    assert "play" not in err


async def test_a_saved_name_that_is_somebody_elses_is_passed_over(server, person, ketting):
    await person("Ann", token="r" * 32)
    credentials.token_for(Address.parse(server.url), "Ann")
    assert "needs your name" in (await ketting("rooms", "--mine")).err


async def test_a_name_that_a_bot_gave_itself_is_not_the_persons(server, ketting, person):
    names = free_names(Address.parse(server.url), "max")
    for reserved in next(names), next(names):
        await person(reserved.name)
        reserved.close()
        assert "needs your name" in (await ketting("identity")).err
    await person("Ann")
    assert "Name:   Ann" in (await ketting("identity")).out

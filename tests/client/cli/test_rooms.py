import json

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

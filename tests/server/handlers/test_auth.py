import pytest

from tests.support.wire import seated, unique

TOKEN = "t" * 32


async def test_a_name_is_claimed_with_the_servers_token_or_your_own(arrive):
    made = await arrive("ann")
    own = await arrive("bob", token=TOKEN)
    assert len(made.token) >= 32
    assert own.token == TOKEN
    assert made.welcome["rooms"] == []
    assert made.welcome["limits"]["frame_bytes"] == 65536


async def test_a_token_may_be_long(arrive):
    ann = await arrive("ann", token=TOKEN * 20)
    assert (await arrive(ann.name, exactly=True, token=TOKEN * 20)).token == TOKEN * 20


async def test_a_claimed_name_takes_its_token_in_any_spelling(arrive):
    name = unique("Zoë")
    await arrive(name, exactly=True, token=TOKEN)
    other = await arrive()
    for spelling in (name.upper(), name.replace("ë", "e\u0308"), f" {name}", f"Ｚ{name[1:]}"):
        assert await other.refused("hello", protocol=1, name=spelling) == "name_taken"
        assert (
            await other.refused("hello", protocol=1, name=spelling, token="x" * 32) == "bad_token"
        )
    assert (await other.hello(name.upper(), TOKEN)).name == name


@pytest.mark.parametrize("name", ["", "   ", "x" * 25, "a\nb", "a\x00", "\u202eevil", "\u3164"])
async def test_bad_names(arrive, name):
    assert await (await arrive()).refused("hello", protocol=1, name=name) == "bad_name"


async def test_names_in_any_script_and_with_any_sign(arrive):
    for name in ("名前", "Ελένη", "مريم", "علی\u200cرضا", "'; --%s?{}", "<b>🙂"):
        assert (await arrive(name)).name.startswith(name)


async def test_a_joiner_or_a_wide_space_makes_no_other_name(arrive):
    name = (await arrive("山田 太郎")).name
    for twin in (name.replace(" ", "\u3000"), name.replace("田", "田\u200d")):
        assert await (await arrive()).refused("hello", protocol=1, name=twin) == "name_taken"


async def test_what_else_hello_refuses(arrive):
    client, name = await arrive(), unique("ann")
    assert await client.refused("list") == "hello_first"
    assert await client.refused("hello", protocol=2) == "bad_protocol"
    assert await client.refused("hello", protocol=True, name=name) == "bad_message"
    assert await client.refused("hello", protocol=1, name=name, token="short") == "bad_token"
    assert await client.refused("hello", protocol=1, name="house MAX 2") == "name_taken"
    await client.hello(name)
    assert await client.refused("hello", protocol=1, name=unique("bob")) == "bad_message"


async def test_welcome_lists_the_seats_to_resume(ann, bob, arrive):
    running, finished = await seated([ann, bob]), await seated([ann, bob])
    waiting = (await ann.ok("create", game="chain"))["room"]
    await ann.ok("create", game="chain", play=False)
    await bob.ok("resign", room=finished)
    await ann.socket.close()
    again = await arrive(ann.name, exactly=True, token=ann.token)
    assert again.welcome["rooms"] == [running, waiting]
    assert (await again.ok("join", room=running))["seat"] == 1


async def test_a_visitor_looks_around_and_may_say_hello_later(ann, arrive):
    room = (await ann.ok("create", game="chain"))["room"]
    visitor = await arrive()
    assert (await visitor.ok("visit", protocol=1))["name"] == ""
    assert (await visitor.ok("watch", room=room))["seat"] == 0
    assert await visitor.refused("join", room=room) == "hello_first"
    await visitor.hello(unique("bob"))
    assert (await visitor.ok("join", room=room))["seat"] == 2
    await ann.next("online", names=[ann.name, visitor.name])

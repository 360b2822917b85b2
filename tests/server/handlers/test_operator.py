from contextlib import closing

from ketting_server.store import players
from ketting_server.store.opening import open_database
from tests.server.handlers.conftest import ADMIN_TOKEN
from tests.server.handlers.test_matchmaking import leaderboard, matched, under_way
from tests.support.wire import seated

POLICY_VIOLATION = 1008
REQUESTS = {
    "list_players": {},
    "list_all": {},
    "ban": {"name": "ann"},
    "reset_token": {"name": "ann"},
    "erase": {"name": "ann"},
    "rename": {"name": "ann", "to": "bob"},
    "announce": {"text": "hello"},
    "end_room": {"room": "abcdef"},
}


async def accounts(operator):
    found, after = {}, None
    while True:
        page = await operator.ok("list_players", after=after)
        found |= {account["name"]: account for account in page["players"]}
        if not (after := page["next"]):
            return found


async def test_it_is_all_off_without_an_admin_token(shared_server, connect):
    client = await connect(shared_server, "would-be operator")
    for token in ("", ADMIN_TOKEN):
        assert await client.refused("operate", token=token) == "not_allowed"
    for request, fields in REQUESTS.items():
        assert await client.refused(request, **fields) == "not_allowed"


async def test_it_takes_the_right_token_on_this_connection(operator, ann):
    for token in ("", ann.token, ADMIN_TOKEN.upper()):
        assert await ann.refused("operate", token=token) == "bad_token"
    for request, fields in REQUESTS.items():
        assert await ann.refused(request, **fields) == "not_allowed"


async def test_the_lists_have_every_player_and_the_private_rooms(operator, arrive):
    robot = await arrive("robot", bot=True)
    room = (await robot.ok("create", game="chain", private=True))["room"]
    account = (await accounts(operator))[robot.name]
    assert account | {"created_at": 0} == {
        "name": robot.name, "bot": True, "banned": False, "created_at": 0,
    }  # fmt: skip
    newest = (await operator.ok("list_all", status="waiting"))["rooms"][0]
    assert (newest["room"], newest["private"]) == (room, True)


def test_the_players_come_in_pages(database):
    names = [f"{first} {number}" for first in ("ann", "Bob", "Zoë", "名") for number in range(60)]
    with closing(open_database(database)) as db, db.transaction(write=True):
        for name in names:
            players.claim(db, name, "token", bot=False)
        first = players.page(db, None)
        second = players.page(db, first.next)
    assert (len(first.players), second.next) == (200, None)
    assert sorted(account.name for account in first.players + second.players) == sorted(names)


async def test_a_ban_shuts_a_name_out_until_it_is_lifted(operator, ann, bob, arrive):
    room, _ = await under_way([ann, bob])
    await bob.ok("resign", room=room)
    await operator.ok("ban", name=ann.name.upper())
    assert await ann.closed() == POLICY_VIOLATION
    again = await arrive()
    assert await again.refused("hello", protocol=1, name=ann.name, token=ann.token) == "banned"
    assert (await accounts(operator))[ann.name]["banned"]
    assert ann.name not in await leaderboard(bob)
    await operator.ok("ban", name=ann.name, banned=False)
    assert ann.name in await leaderboard(await again.hello(ann.name, ann.token))
    assert await operator.refused("ban", name="nobody at all") == "no_player"


async def test_a_new_token_replaces_the_lost_one_and_keeps_the_seats(operator, ann, bob, arrive):
    room = await seated([ann, bob])
    reset = await operator.ok("reset_token", name=ann.name)
    assert await ann.closed() == POLICY_VIOLATION
    again = await arrive()
    assert await again.refused("hello", protocol=1, name=ann.name, token=ann.token) == "bad_token"
    assert (await again.hello(ann.name, reset["token"])).welcome["rooms"] == [room]
    assert await operator.refused("reset_token", name="nobody at all") == "no_player"


async def test_a_room_that_the_operator_ends_has_no_places_and_no_ratings(operator, ann, bob):
    rated, _ = await matched([ann, bob])
    waiting = (await ann.ok("create", game="chain"))["room"]
    race = await seated([ann, bob], "words")
    for room in (rated, waiting, race):
        await operator.ok("end_room", room=room)
        await ann.next("ended", room=room, reason="stopped", places=[])
        assert await operator.refused("end_room", room=room) == "not_playing"
    assert (await bob.ok("watch", room=rated))["state"]["next"] == 0
    assert (await bob.ok("watch", room=race))["state"]["time_ms"] == 0
    assert await bob.refused("move", room=rated, turn=1, x=1, y=1) == "not_playing"
    assert ann.name not in await leaderboard(bob)
    assert await operator.refused("end_room", room="nowhere") == "no_room"


async def test_a_password_guards_new_names_and_a_ban_outlasts_a_crash(start_server, connect):
    server = start_server("--password", "open sesame", "--admin-token", ADMIN_TOKEN)
    ann = await connect(server)
    for wrong in (None, "", "Open Sesame"):
        assert await ann.refused("hello", protocol=1, name="ann", password=wrong) == "bad_password"
    await ann.hello("ann", password="open sesame")
    bob = await connect(server, "bob", password="open sesame")
    await ann.ok("operate", token=ADMIN_TOKEN)
    token = (await ann.ok("reset_token", name="bob"))["token"]
    await ann.ok("ban", name="ann")

    server.restart()
    again = await connect(server)
    assert await again.refused("hello", protocol=1, name="ann", token=ann.token) == "banned"
    await again.hello("bob", token)
    for secret in ("open sesame", ADMIN_TOKEN, token, bob.token):
        assert secret not in server.log


async def test_an_announcement_reaches_everybody_until_it_is_taken_back(operator, ann, bob, arrive):
    assert await operator.refused("announce", text="x" * 301) == "bad_message"
    assert await operator.refused("announce", restart_ms=-1) == "bad_message"
    await operator.ok("announce", text="An\nupgrade", restart_ms=300_000)
    for player in (ann, bob):
        await player.next("announcement", text="An upgrade", restart_ms=300_000)
    late = await (await arrive("late")).next("announcement", text="An upgrade")
    assert 0 < late["restart_ms"] <= 300_000

    await operator.ok("announce")
    for player in (ann, bob):
        assert await player.next("announcement") == {"type": "announcement"}
    later = await arrive("later")
    await later.settle()
    assert [message["type"] for message in later.seen] == ["welcome", "rooms"]

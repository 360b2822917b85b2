"""Web Push, to a service on loopback. What must not come is followed by something that must."""

import asyncio
import json
import time
from contextlib import closing

import pytest

from ketting_server.store.opening import locate
from tests.server.handlers.conftest import ADMIN_TOKEN
from tests.server.handlers.test_challenges import challenged
from tests.server.handlers.test_slow_games import DAY, HOUR, SLACK, back, restart_after
from tests.support.push import PushService, unpadded
from tests.support.servers import clean_environment, eventually, run
from tests.support.wire import seated, unique

pytestmark = pytest.mark.timer
pytest.importorskip("cryptography")


@pytest.fixture(scope="module")
def service():
    with PushService() as started:
        yield started


@pytest.fixture(scope="module", params=["sqlite", "cluster"])
def nodes(request, start_shared_server, service):
    flags, db = ["--admin-token", ADMIN_TOKEN, "--push-service", service.origin], None
    flags += ["--limit", "push_browsers_per_player=2", "--public-url", "https://club.example"]
    if request.param == "cluster":
        db = request.getfixturevalue("postgres").new_database()
        flags += ["--nats", request.getfixturevalue("nats").url]
    started = [start_shared_server(*flags, db=db) for _ in range(2 if db else 1)]
    yield started
    for node in started:
        assert node.stop() == 0


def stored(server, query, *values):
    with closing(locate(str(server.db))) as db, db.transaction(write=False):
        return db.rows(query, *values)


def is_kept(server, inbox):
    return bool(stored(server, "SELECT 1 FROM push_browsers WHERE endpoint = ?", inbox.endpoint))


async def all_is_taken(server):
    await eventually(lambda: not stored(server, "SELECT 1 FROM rooms WHERE news_at = 0"))


async def turn_of_absent(absent, rival, move_ms=DAY):
    room = await seated([rival, absent], move_ms=move_ms)
    await absent.ok("unwatch", room=room)
    await rival.ok("move", room=room, turn=1, x=1, y=1)
    return room


def claims_signed_with(key, authorization):
    from cryptography.hazmat.primitives.asymmetric import ec, utils
    from cryptography.hazmat.primitives.hashes import SHA256

    token, named = authorization.removeprefix("vapid t=").split(", k=")
    signed, _, signature = token.rpartition(".")
    r, s = int.from_bytes(unpadded(signature)[:32]), int.from_bytes(unpadded(signature)[32:])
    point = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), unpadded(key))
    point.verify(utils.encode_dss_signature(r, s), signed.encode(), ec.ECDSA(SHA256()))
    assert named == key
    return json.loads(unpadded(signed.partition(".")[2]))


async def test_a_challenge_is_pushed_once_under_the_one_key(nodes, service, ann, bob, cas):
    keys = await asyncio.gather(*(each.ok("get_push_key") for each in (ann, bob, cas)))
    [key] = {each["key"] for each in keys}
    own, phone = await service.subscribe(ann), await service.subscribe(bob, language="nl")
    room = await challenged(ann, bob, cas)
    told = await phone.gets(1)
    assert told.pop("deadline") == pytest.approx(1000 * time.time() + 7 * DAY, abs=SLACK)
    wanted = {"kind": "challenge", "reminder": False, "room": room, "rivals": [ann.name]}
    assert told == wanted | {"language": "nl"}
    [(headers, _)] = phone.posts
    claims = claims_signed_with(key, headers["Authorization"])
    assert (claims["aud"], claims["sub"]) == (service.origin, "https://club.example")
    assert 0 < claims["exp"] - time.time() < 86_400
    assert 1000 * int(headers["TTL"]) == pytest.approx(7 * DAY, abs=SLACK)
    assert headers["Content-Encoding"] == "aes128gcm" and room not in str(headers)

    await cas.ok("join", room=room)
    await bob.ok("block", name=ann.name)
    await challenged(ann, bob)
    await all_is_taken(nodes[0])
    later = await challenged(cas, bob)
    await phone.gets(2)
    assert (phone.rooms, own.rooms) == ([room, later], [])


async def test_only_a_slow_turn_that_nobody_sees_is_pushed(nodes, service, ann, bob):
    phone = await service.subscribe(bob)
    await turn_of_absent(bob, ann, move_ms=HOUR - 1)
    watched = await seated([ann, bob], move_ms=DAY)
    await ann.ok("move", room=watched, turn=1, x=1, y=1)
    await all_is_taken(nodes[0])
    room = await turn_of_absent(bob, ann, move_ms=HOUR)
    told = await phone.gets(1)
    assert (told["kind"], told["rivals"], phone.rooms) == ("turn", [ann.name], [room])

    await bob.ok("watch", room=room)
    await bob.ok("move", room=room, turn=2, x=3, y=3)
    await bob.ok("unwatch", room=room)
    await ann.ok("move", room=room, turn=3, x=1, y=1)
    assert (await phone.gets(2))["room"] == room


async def test_nobody_gets_anothers_news(nodes, service, arrive, operator, ann):
    players = [await arrive(name) for name in ("shared", "off", "reset", "banned", "erased", "old")]
    shared, off, reset, banned, erased, old = players
    inboxes = [await service.subscribe(each) for each in players]
    await inboxes[0].subscribe(ann)
    await operator.ok("unsubscribe_push", endpoint=inboxes[1].endpoint)
    await operator.ok("reset_token", name=reset.name)
    await operator.ok("ban", name=banned.name)
    await operator.ok("erase", name=erased.name)
    await operator.ok("rename", name=old.name, to=(new := unique("new")))
    assert not is_kept(nodes[0], inboxes[4])
    heirs = [await arrive(each.name, exactly=True) for each in (erased, old)]
    await challenged(ann, shared, off, reset, banned, *heirs)
    await all_is_taken(nodes[0])

    room = await challenged(ann, await arrive(new, exactly=True, token=old.token))
    await inboxes[-1].gets(1)
    assert [each.rooms for each in inboxes] == [[], [], [], [], [], [room]]


async def test_a_player_has_a_few_browsers_at_known_services(nodes, service, ann, bob):
    first, second = await service.subscribe(ann), await service.subscribe(ann)
    await asyncio.sleep(0.002)
    await first.subscribe(ann)
    third = await service.subscribe(ann)
    assert [is_kept(nodes[0], each) for each in (first, second, third)] == [True, False, True]

    with PushService() as unknown:
        assert (await unknown.inbox().subscribe(ann))["reason"] == "unknown_push_service"
    for wrong in ({"p256dh": "BAAA"}, {"auth": "\0" * 22}, {"language": "nl\n"}):
        assert (await second.subscribe(ann, **wrong))["code"] in ("bad_settings", "bad_message")
    assert (await second.subscribe(ann, token=bob.token))["code"] == "bad_token"
    await ann.ok("unsubscribe_push", endpoint="\0")


async def test_a_services_answers_are_heeded_except_a_redirect(nodes, service, arrive, ann):
    players = [await arrive("bob") for _ in range(5)]
    unknown, gone, busy, moved = [await service.subscribe(each) for each in players[:4]]
    unsound, elsewhere = await service.subscribe(players[4], p256dh="B" * 87), service.inbox()
    unknown.answers, gone.answers = [(404, {})], [(410, {})]
    busy.answers = [(429, {"Retry-After": "0"}), (503, {"Retry-After": "1"})]
    moved.answers = [(302, {"Location": elsewhere.endpoint})]
    await challenged(ann, *players)
    await busy.gets(3)
    await eventually(lambda: not any(is_kept(nodes[0], it) for it in (unknown, gone, unsound)))
    assert is_kept(nodes[0], busy) and is_kept(nodes[0], moved)
    assert [len(each.posts) for each in (moved, elsewhere, unsound)] == [1, 0, 0]


async def test_a_hanging_service_holds_up_nothing_and_gets_nothing_stale(start_server, connect):
    with PushService() as hanging, PushService() as sound, PushService() as proxy:
        proxied = clean_environment(http_proxy=proxy.origin, no_proxy="", NO_PROXY="")
        server = start_server("--push-service", f"{hanging.origin},{sound.origin}", env=proxied)
        ann, bob, cas = [await connect(server, name) for name in ("Ann", "Bob", "Cas")]
        slow, quick = await hanging.subscribe(bob), await sound.subscribe(cas)
        hanging.answering.clear()
        for _ in range(4):
            await challenged(ann, bob)
        await slow.gets(4)
        stale, fresh = await challenged(ann, bob, cas), await challenged(ann, bob, cas)
        await quick.gets(2)
        await bob.ok("decline", room=stale)
        hanging.answering.set()
        await slow.gets(5)
        assert slow.rooms[4:] == [fresh] and not proxy.inboxes

        hanging.answering.clear()
        await challenged(ann, bob)
        await slow.gets(6)
        assert server.stop() == 0


async def test_a_sleeping_room_is_reminded_of_once(start_server, database, service, connect):
    server = start_server("--push-service", service.origin, db=database)
    ann, bob = await connect(server, "Ann"), await connect(server, "Bob")
    phone, key = await service.subscribe(bob), (await bob.ok("get_push_key"))["key"]
    room, challenge = await turn_of_absent(bob, ann, 7 * DAY), await challenged(ann, bob)
    over, distant = await turn_of_absent(bob, ann, 7 * DAY), await turn_of_absent(bob, ann, 9 * DAY)
    await phone.gets(4)
    await ann.ok("resign", room=over)

    restart_after(server, served_ms=6 * DAY + HOUR)
    await phone.gets(6)
    reminders = {each["room"]: each["kind"] for each in phone.told[4:] if each["reminder"]}
    assert reminders == {room: "turn", challenge: "challenge"}
    left_ms = phone.told[-1]["deadline"] - 1000 * time.time()
    assert left_ms == pytest.approx(23 * HOUR, abs=2 * SLACK)
    assert not stored(server, "SELECT id FROM rooms WHERE owner IS NOT NULL")

    restart_after(server, served_ms=HOUR)
    ann = await back(connect, server, ann)
    for each in (room, challenge, distant):
        await ann.ok("watch", room=each)
    last = await challenged(ann, bob)
    await phone.gets(7)
    assert phone.rooms[6:] == [last]
    assert claims_signed_with(key, phone.posts[-1][0]["Authorization"])


async def test_nobody_is_reminded_of_a_banned_players_challenge(start_server, service, connect):
    server = start_server("--push-service", service.origin, "--admin-token", ADMIN_TOKEN)
    ann, bob, cas = [await connect(server, name) for name in ("Ann", "Bob", "Cas")]
    phone = await service.subscribe(bob)
    await challenged(ann, bob)
    await phone.gets(1)
    await cas.ok("operate", token=ADMIN_TOKEN)
    await cas.ok("ban", name=ann.name)

    restart_after(server, served_ms=6 * DAY + HOUR)
    await eventually(lambda: not stored(server, "SELECT 1 FROM rooms WHERE news_at IS NOT NULL"))
    later = await challenged(await back(connect, server, cas), bob)
    await phone.gets(2)
    assert phone.rooms[1:] == [later]


async def test_news_is_found_by_an_index_and_the_key_is_in_a_backup(server, connect, tmp_path):
    from ketting_server.push import queries

    key = (await (await connect(server, "Ann")).ok("get_push_key"))["key"]
    assert run("ketting-server", "backup", tmp_path / "copy.db", "--db", server.db).returncode == 0
    with closing(locate(str(tmp_path / "copy.db"))) as db, db.transaction(write=False):
        assert queries.public_key(db) == key
        rows, plans = db.rows, []
        db.rows = lambda sql, *values: (
            plans.extend(rows(f"EXPLAIN QUERY PLAN {sql}", *values)) or []
        )
        queries.due_waits(db, "node", 0, 1)
    assert ["USING INDEX rooms_with_news" in step[-1] for step in plans] == [True]

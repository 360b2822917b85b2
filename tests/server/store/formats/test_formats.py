"""A database of every released format opens whole, and its games go on."""

import json
import random
import shutil
from pathlib import Path

import pytest

from tests.server.store.formats.make import ADMIN_TOKEN, TOKENS, resign_games
from tests.support import leagues
from tests.support.wire import play


def check_holds(now, then):
    """A later server may add fields, and nothing else."""
    if isinstance(then, dict):
        for key, value in then.items():
            check_holds(now[key], value)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            check_holds(*pair)
    else:
        assert now == then


@pytest.mark.parametrize(
    "number", sorted(int(each.stem) for each in Path(__file__).parent.glob("*.db"))
)
async def test_a_released_format_opens_whole(number, start_server, connect, tmp_path):
    sample = Path(__file__).with_name(f"{number}.db")
    asked = json.loads(sample.with_suffix(".json").read_bytes())
    server = start_server(
        *("--admin-token", ADMIN_TOKEN),
        db=shutil.copy(sample, tmp_path),
        house_bots=any(type_ == "review" for type_, _, _ in asked),
    )
    *names, banned = TOKENS
    ann, *_ = players = [await connect(server, name, token=TOKENS[name]) for name in names]
    stranger = await connect(server)
    assert (
        await stranger.refused("hello", protocol=1, name=banned, token=TOKENS[banned]) == "banned"
    )
    assert await stranger.refused("hello", protocol=1, name="ANN", token="x" * 32) == "bad_token"
    await ann.ok("operate", token=ADMIN_TOKEN)
    for type_, fields, then in asked:
        check_holds(await ann.ok(type_, **fields), then)

    rooms = [then for type_, _, then in asked if type_ == "watch"]
    assert len({(room["game"], room["status"]) for room in rooms}) == 3 * 3
    for room in (room for room in rooms if not room.get("tournament")):
        await go_on_with(room, players)
    [halfway] = (then for type_, _, then in asked if type_ == "follow" and then["playing"])
    await resign_games(players, halfway["tournament"], halfway["total"])
    assert (await ann.ok("follow", tournament=halfway["tournament"]))["status"] == "over"
    for league in (then for type_, _, then in asked if type_ == "league"):
        if league["status"] == "open":
            await leagues.build(ann, league["league"])
            assert await leagues.play(ann, league["league"])


async def go_on_with(room, players):
    id_, ann = room["room"], players[0]
    if room["status"] == "waiting" and len(room["players"]) > 1:
        await ann.ok("start", room=id_)
    elif room["status"] == "playing" and room["game"] == "chain":
        last = await play(players, id_, random.Random(1), turns=4)
        assert last["state"]["turn"] == room["state"]["turn"] + 4
    elif room["status"] == "playing":
        for player in players[: len(room["players"])]:
            await player.ask("resign", room=id_)  # the first may end it
        assert (await ann.ok("watch", room=id_))["result"]["reason"] == "finished"

"""A league over the bare protocol, with a worker that makes its results up."""

import base64
import json
import secrets

PIECE = 45_000
#: On 3×2, seat 1 wins by exploding a corner.
REPLAY = {
    "format": "ketting-replay",
    "version": 1,
    "game": "chain",
    "players": [{"name": "one", "bot": True}, {"name": "two", "bot": True}],
    "result": {"reason": "last_standing", "places": [1, 2]},
    "board": ["...", "..."],
    "steps": [[1, 1], [2, 1], [1, 1]],
}
#: Seat 1 passes where it could win.
MISSED_WIN = {"board": ["..."] * 3, "steps": [[1, 1], [2, 1], [0, 0], [2, 1], [1, 1]]}


def encoded(content):
    return base64.b64encode(content).decode()


def new_key():
    return secrets.token_hex(8)


async def opened(organiser, **fields):
    return (await organiser.ok("create_league", **fields))["league"]


async def hand_in(player, code, content=b"print(1)", file="bot.py"):
    key = new_key()
    for offset in range(0, len(content), PIECE):
        data, more = encoded(content[offset : offset + PIECE]), offset + PIECE < len(content)
        reply = await player.ok(
            "submit", league=code, key=key, file=file, data=data, offset=offset, more=more
        )
    return reply["version"]


async def claim(worker, code, **fields):
    """The job, with its key."""
    fields = {"key": new_key()} | fields
    return await worker.ok("claim_job", league=code, **fields) | {"key": fields["key"]}


async def build(worker, code, **report):
    """Returns whose version it was, and which."""
    job = await claim(worker, code)
    [seat] = job["seats"]
    report = {"log": "built"} | report
    await worker.ok("report_build", league=code, entry=seat["entry"], **report)
    return seat["name"], seat["version"]


async def playing(organiser, players, **fields):
    code = await opened(organiser, **fields)
    for player in players:
        await hand_in(player, code)
        await build(organiser, code)
    return code


def report_of(job, order=None):
    """Places follow `order`, which has names, or else the seats."""
    names = [seat["name"] for seat in job["seats"]]
    ranked = sorted(names, key=(order or names).index)
    return {
        "key": job["key"],
        "number": job["number"],
        "outcomes": [{"place": ranked.index(name) + 1, "illegal": 1} for name in names],
        "logs": [f"[game {job['number']}, turn 1: a fault]\n"] * len(names),
        "data": encoded(json.dumps(REPLAY).encode()),
    }


async def report(worker, code, job, order=None):
    return (await worker.ok("report_game", league=code, **report_of(job, order)))["counted"]


async def play(worker, code, order=None):
    """Returns the job, or None if there was none."""
    if "seats" not in (job := await claim(worker, code)):
        return None
    assert await report(worker, code, job, order)
    return job


async def one_game(players, **changes):
    """Returns the fields that name a new league's game, whose replay has these changes."""
    code = await playing(worker := players[0], players)
    report = report_of(await claim(worker, code))
    report["data"] = encoded(json.dumps(REPLAY | changes).encode())
    await worker.ok("report_game", league=code, **report)
    return {"league": code, "number": report["number"]}


async def rows(client, code):
    return {row["name"]: row for row in (await client.ok("league", league=code))["rows"]}

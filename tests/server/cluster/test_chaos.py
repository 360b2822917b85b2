"""A short run; `./dev python -m tests.server.cluster.chaos` is the long one."""

from copy import deepcopy

from tests.server.cluster.chaos.checker import problems
from tests.server.cluster.chaos.run import run

FAULTS = ("kill_node_in_mid_commit", "restart_nats", "freeze_node", "restart_postgres")


async def test_nothing_is_lost_doubled_or_rated_twice(cluster, postgres, nats):
    record = await run(cluster, postgres, nats, FAULTS, seed=1, players=8, move_ms=20_000)
    assert problems(record) == []
    assert record.fixtures and record.ratings and len(record.confirmed) > 300

    # And the checker would have said so.
    for problem, spoil in SPOILERS.items():
        spoiled = deepcopy(record)
        spoil(spoiled)
        assert any(found.startswith(problem) for found in problems(spoiled)), problem


def _a_sighting(record):
    """A connection's messages, and the place of a move there that its game's next one follows."""
    for messages in record.connections:
        events = [each for each in messages if "seq" in each]
        for move in (each for each in events if each["type"] == "moved"):
            same_room = [each for each in events if each["room"] == move["room"]]
            if [each["type"] for each in same_room[same_room.index(move) :]][:2] == ["moved"] * 2:
                return messages, messages.index(move)
    raise AssertionError("nobody saw two moves")


def _fork(record):
    messages, place = _a_sighting(record)
    messages[place]["x"] += 1


def _skip(record):
    messages, place = _a_sighting(record)
    del messages[place]


def _double(record):
    messages, place = _a_sighting(record)
    messages.insert(place, messages[place])


def _lose_from_log(record):
    del record.logs[min(record.confirmed)[0]][3:]


def _miss_the_end(record):
    messages, place = _a_sighting(record)
    record.lasting.append(messages[: place + 1])


def _time_out(record):
    log = record.logs[min(record.confirmed)[0]]
    next(event for event in log if event["type"] == "moved")["outcome"] = "timeout"


def _rate_twice(record):
    record.ratings[min(record.ratings)] += 1


SPOILERS = {
    "another history": _fork,
    "skipped": _skip,
    "doubled": _double,
    "shown but not stored": _lose_from_log,
    "confirmed but lost": _lose_from_log,
    "never told the end": _miss_the_end,
    "lost on time": _time_out,
    "rated wrongly": _rate_twice,
    "matched more often": lambda record: record.queued.clear(),
    "fixtures and rooms differ": lambda record: record.fixtures.append(record.fixtures[0]),
}

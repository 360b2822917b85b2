"""Races of more than 64 seats."""

PUZZLE = {"kind": "sums", "table": [[1, 3], [1, 3]]}
WRONG, RIGHT = [], [[0, 1]]
#: Whoever makes this move is further off than whoever makes none.
NEARLY_EVEN, WORSE = {"kind": "sums", "table": [[1, 9], [9, 2]]}, [[1, 1]]


async def open_hall(host, pupils, game="sums", group=None, **settings):
    """The id of a waiting lesson of two rounds, with these pupils in this order."""
    usual = {"seats": 65, "puzzles": [PUZZLE] * 2, "host_paced": True, "late_join": True}
    wish = {"game": game, "group": group, "play": False, "auto_start": False}
    room = (await host.ok("create", settings=usual | settings, **wish))["room"]
    for pupil in pupils:
        await pupil.ok("join", room=room)
    return room


def assert_no_gaps(client):
    """Each event follows on from a snapshot or another event, so no client has to `watch` again."""
    reached = {}
    for message in client.seen:
        if "seq" in message:
            assert message["type"] == "snapshot" or message["seq"] == reached[message["room"]] + 1
            reached[message["room"]] = message["seq"]

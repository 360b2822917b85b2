"""A class and its lessons, as a teacher would run them."""

#: Turning its first row by one solves it.
TABLE = {"kind": "sums", "table": [[1, 3], [1, 3]]}
SOLUTION = [[0, 1]]
_DAY_MS = 86_400_000


async def opened(teacher, pupils=(), absent=(), **wishes):
    """Returns the code of a group that these pupils have joined, as Pupil 1, Pupil 2 and so on."""
    roster = [{"name": f"Pupil {at}", "id": f"s{at}"} for at in range(1, len(pupils) + 1)]
    group = await teacher.ok("create_group", title="6B", roster=[*roster, *absent], **wishes)
    for pupil, member in zip(pupils, group["members"], strict=False):
        await pupil.ok("join_group", invitation=member["invitation"])
    return group["group"]


async def lesson(teacher, group, pupils, rounds=1, start=True, **settings):
    """Returns a room with these pupils, in which each solved table earns a point."""
    usual = {"seats": 9, "late_join": True, "host_paced": True, "scoring": "solved"}
    settings = usual | {"puzzles": [TABLE] * rounds, "round_ms": _DAY_MS} | settings
    wishes = {"game": "sums", "settings": settings, "play": False, "auto_start": False}
    room = (await teacher.ok("create", group=group, **wishes))["room"]
    for pupil in pupils:
        await pupil.ok("join", room=room)
    if start:
        await teacher.ok("start", room=room)
    return room


async def taught(teacher, group, solvers, others=()):
    """Returns a finished lesson, in which the solvers have earned a point."""
    room = await lesson(teacher, group, [*solvers, *others])
    for pupil in solvers:
        await pupil.ok("answer", room=room, round=1, answer=SOLUTION)
    await teacher.ok("end_round", room=room, round=1)
    return room


async def reinvited(teacher, group, number):
    changed = await teacher.ok("change_group", group=group, reinvite=number)
    return changed["members"][number - 1]["invitation"]


async def marks(client, group):
    """The points by member's number, of all pages."""
    found, after = {}, None
    while True:
        page = await client.ok("group_results", group=group, after=after)
        for row in page["rows"]:
            found.setdefault(row["member"]["member"], []).extend(row["points"])
        if not (after := page["next"]):
            return found

"""A server on which one person, with a long name, has something of everything.

Each function takes the people, of whom the first is that person, and gives addresses by what they
show.
"""

from tests.server.handlers.test_fair_ratings import rated_game
from tests.server.web.test_review import POSITION
from tests.support import groups, leagues
from tests.support.puzzles import EXERCISES
from tests.support.wire import first_moves, seated

FIRST_NAMES = "Maximilien Wilhelmina Anne-Marie Guillaume Rosalinde Bartholomé Emma Tom Margot"
NAMES = [f"{first} Vandenbroucke" for first in FIRST_NAMES.split()]
TITLE = "Wiskundeolympiade Sint-Pieterscollege"
LONG_WORD = "ha" * 40
DAY = 86_400_000


async def club(people):
    me, rival, *others = people
    rated, players = await rated_game([me, rival])
    await first_moves(players, rated)
    await players[0].ok("resign", room=rated)
    await others[0].ok("set_available", on=True)
    sent = await me.ok("challenge", names=[others[0].name], game="chain")
    received = await others[1].ok("challenge", names=[me.name], game="sums")
    return {
        "a rated game": f"?room={rated}",
        "the leaderboard": "?leaderboard=chain",
        "a rival's page": f"?player={rival.name}",
        "a challenge that was sent": f"?room={sent['room']}",
        "a challenge": f"?room={received['room']}",
    }


async def games(people):
    me, rival, *others = people
    waiting = await me.create(seats=9)
    for player in others[:2]:
        await player.ok("join", room=waiting)
    await me.ok("kick", room=waiting, name=others[1].name)

    running = await seated([me, rival], width=4, height=4, move_ms=14 * DAY, bank_ms=DAY)
    await rival.ok("say", room=running, text=LONG_WORD)
    await rival.ok("report", name=me.name, room=running, text=LONG_WORD)

    lost = await seated([me, rival], position=POSITION)
    await me.ok("move", room=lost, turn=1, x=0, y=0)
    await rival.ok("move", room=lost, turn=2, x=2, y=1)
    await rival.ok("rematch", room=lost)

    practice = await me.create(position=POSITION, move_ms=DAY)
    await me.ok("add_bot", room=practice, level="easy")
    crowded = await seated([rival, *others, me], width=20, height=20, move_ms=DAY)
    return {
        "a waiting room": f"?room={waiting}",
        "an invitation": f"?room={await rival.create()}",
        "a game of days": f"?room={running}",
        "a game of nine": f"?room={crowded}",
        "a game against the computer": f"?room={practice}",
        "a review": f"?room={lost}",
    }


async def races(people):
    me, rival, *_ = people
    found = {}
    for kind, each in EXERCISES.items():
        for state in ("running", "over"):
            room = await seated([rival, me], each.game, puzzles=[each.puzzle], round_ms=DAY)
            await rival.ok("answer", room=room, round=1, answer=each.right)
            found[f"{kind}, {state}"] = f"?room={room}"
        await me.ok("answer", room=room, round=1, answer=each.wrong[0])
        await me.ask("resign", room=room)  # refused where one answer ends the race
    return found


async def classes(people):
    me, rival, *others = people
    pupils, absent = others[:2], [{"name": NAMES[-1], "id": "20260071"}]
    own, joined = await groups.opened(me, pupils, absent), await groups.opened(rival, [me])
    await me.ok("keep_puzzles", group=own, title=TITLE, game="sums", puzzles=[groups.TABLE])
    lessons = {
        "a lesson that waits": await groups.lesson(me, own, pupils, start=False),
        "a lesson": await groups.lesson(me, own, pupils, rounds=2),
        "a lesson's results": await groups.taught(me, own, pupils[:1], pupils[1:]),
    }
    tabs = ("today", "pupils", "marks", "puzzles", "settings", "slips")
    return {
        **{f"a class's {tab}": f"?group={own}&tab={tab}" for tab in tabs},
        **{name: f"?room={room}" for name, room in lessons.items()},
        **{f"{name}, projected": f"?projector={room}" for name, room in lessons.items()},
        "a pupil's result": f"?room={await groups.taught(rival, joined, [me])}",
        "a pupil's class": f"?group={joined}",
    }


async def tournaments(people):
    me, rival, *others = people

    async def opened(host, *steps):
        wishes = {"game": "chain", "title": TITLE, "settings": {"move_ms": DAY}}
        cup = (await host.ok("create_tournament", **wishes))["tournament"]
        for player in others[2:5]:
            await player.ok("enter", tournament=cup)
        for step in steps:
            await host.ok(step, tournament=cup)
        return f"?tournament={cup}"

    return {
        "your own tournament": await opened(me),
        "a tournament to enter": await opened(rival),
        "a running tournament": await opened(me, "start_tournament"),
        "a stopped tournament": await opened(me, "start_tournament", "stop_tournament"),
    }


async def competitions(people):
    me, rival, other, *_ = people
    own, final, entered = [
        await leagues.playing(host, [me, other], title=TITLE) for host in (me, me, rival)
    ]
    await me.ok("start_final", league=final)
    job = await leagues.play(rival, entered)
    return {
        "your own league": f"?league={own}",
        "a league's final": f"?league={final}",
        "a league": f"?league={entered}",
        "your versions": f"?league={entered}&entrant={me.name}",
        "a league's game": f"?league={entered}&game={job['number']}",
    }


async def everything(people):
    found = {}
    for build in (club, games, races, classes, tournaments, competitions):
        found |= await build(people)
    await people[0].ok("block", name=people[-1].name)
    return found | {"no such room": "?room=zzzzzz", "the lobby": "./"}

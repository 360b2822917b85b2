"""Every kind of thing at every stage, with its secrets planted and with who may do what to it.

This is docs/access.md once more, and shares nothing with the server's policy.
"""

import base64
import random
import secrets
from dataclasses import dataclass, field, replace
from functools import partial

from tests.server.access.cast import INSIDE, WITHOUT_CODE
from tests.support import groups, leagues

HOLDERS = INSIDE - WITHOUT_CODE
ORGANISERS = {"host", "co_organiser"}
NOBODY = set()
_DAY_MS = 86_400_000


@dataclass
class Scene:
    kind: str  # the field that names it
    code: str
    is_listed: bool
    #: For each right that `rows` knows, the roles that have it once they have the code.
    rights: dict
    #: Each planted text, with the roles that may get it.
    secrets: dict = field(default_factory=dict)
    shows_solutions: bool = True  # in `scored`
    entry: str = ""


class Puzzles:
    """Four of a host's own. The scenes get no further than the second."""

    def __init__(self):
        self.words = ["".join(random.choices("ABCDEFGH", k=16)) for _ in range(4)]
        self.values = [10**11 + secrets.randbelow(10**11) for _ in range(8)]
        self.wrong_answer = 10**14 + secrets.randbelow(10**14)

    def settings(self, **more):
        common = {"kind": "values", "alphabet": "ABCDEFGH", "values": self.values}
        own = [common | {"words": [word]} for word in self.words]
        return {"puzzles": own, "break_ms": _DAY_MS, "round_ms": _DAY_MS, **more}

    def secrets(self, setters=frozenset({"host"})):
        solutions = (sum(self.values["ABCDEFGH".index(it)] for it in word) for word in self.words)
        return {str(each): setters for each in (*self.words[2:], *solutions)}


def room_rights(sees=INSIDE, host=frozenset({"host"}), **others):
    seated = {"player", "host"}
    rights = {"speaks": seated, "takes_part": seated, "paces": host, "starts": host}
    return {"sees": sees, "sees_hidden": {"operator"}, "hosts": host, **rights, **others}


async def _fill(cast, room, remove=True):
    for client in (cast.player, cast.classmate, cast.removed):
        await client.ok("join", room=room)
    if remove:
        await cast.host.ok("kick", room=room, name=cast.removed.name)


async def chain_room(cast, stage, private):
    settings = {"seats": 5, "move_ms": _DAY_MS}
    room = (await cast.host.ok("create", game="chain", settings=settings, private=private))["room"]
    await _fill(cast, room)
    await cast.classmate.ok("say", room=room, text=(rude := secrets.token_hex()))
    await cast.host.ok("mute", room=room, name=cast.classmate.name)
    if stage != "waiting":
        await cast.host.ok("start", room=room)
    if stage == "over":
        await cast.host.ok("stop", room=room)
    # Those who were in the room heard it as it was said.
    heard = {"host", "player", "removed", "operator"}
    return Scene("room", room, not private, room_rights(), {rude: heard})


async def race(cast, stage, lesson, **more):
    """On the host's own puzzles. In a lesson with latecomers, `removed` is removed in mid-race."""
    puzzles, late = Puzzles(), more.get("late_join")
    settings = puzzles.settings(seats=5, **more)
    created = await cast.host.ok("create", game="words", settings=settings, play=not lesson)
    await _fill(cast, room := created["room"], remove=not late)
    if stage != "waiting":
        await cast.host.ok("start", room=room)
        await cast.classmate.ok("answer", room=room, round=1, answer=[puzzles.wrong_answer])
        await cast.host.ok("end_round", room=room, round=1)
        await cast.host.ok("next_round", room=room, round=1)
    if late:
        await cast.host.ok("kick", room=room, name=cast.removed.name)
    if stage == "over":
        await cast.host.ok("stop", room=room)
    own = {"host", "player"} | ({"removed"} if late and stage != "waiting" else NOBODY)
    sees = own if lesson and stage == "over" else INSIDE
    planted = puzzles.secrets() | {str(puzzles.wrong_answer): {"host"}}
    if lesson:
        planted[cast.classmate.name] = sees & HOLDERS | {"removed"}
    return Scene("room", room, not lesson, room_rights(sees, takes_part=own), planted)


async def watched_lesson(cast, stage):
    """Holders of its code are still in the room when it ends, and its players talk on."""
    scene, said = await race(cast, "playing", lesson=True), secrets.token_hex()
    for client in (cast.projector, cast.holder):
        await client.ok("watch", room=scene.code)
    await cast.host.ok("stop", room=scene.code)
    await cast.classmate.ok("say", room=scene.code, text=said)
    own = {"host", "player"}
    return replace(
        scene, rights=room_rights(own), secrets=scene.secrets | {said: own | {"operator"}}
    )


async def _answer_and_resign(cast, room, stage, others=()):
    """Returns the classmate's answer to a fresh sum puzzle."""
    answer = [[0, 10**14 + secrets.randbelow(10**14)]]
    await cast.classmate.ok("answer", room=room, round=1, answer=answer)
    for client in (cast.classmate, cast.player, *others) if stage == "over" else ():
        await client.ask("resign", room=room)
    return str(answer[0][1])


async def matched(cast, stage):
    """The `host` is just one more player here, whom the lot may have made the room's host."""
    clients = cast.host, cast.player, cast.classmate
    for client in clients:
        await client.ok("queue", game="sums", seats=3)
    for client in clients:
        room = (await client.next("snapshot", id=None, rated=True, status="playing"))["room"]
    answer = await _answer_and_resign(cast, room, stage, [cast.host])
    return Scene("room", room, True, room_rights(host=NOBODY), {answer: NOBODY})


async def challenge(cast, stage):
    """The `host` has sent it, and is just one more player."""
    wish = {"names": [cast.player.name, cast.classmate.name], "settings": {"round_ms": _DAY_MS}}
    room, planted = (await cast.host.ok("challenge", game="sums", **wish))["room"], {}
    await cast.player.ok("join", room=room)
    if stage != "waiting":
        await cast.classmate.ok("join", room=room)
        planted[await _answer_and_resign(cast, room, stage, [cast.host])] = NOBODY
    return Scene("room", room, False, room_rights(host=NOBODY), planted)


async def rematch(cast, stage, of, asker):
    """With the secrets of the game that it follows."""
    before = await of(cast, "over")
    room = (await cast[asker].ok("rematch", room=before.code))["room"]
    seated = {asker}
    if stage != "waiting":
        await cast.classmate.ok("rematch", room=before.code)
        await cast[asker].ask("start", room=room)  # unless these two fill it
    for client in (cast[asker], cast.classmate) if stage == "over" else ():
        await client.ask("resign", room=room)
    is_closed = not before.is_listed and stage == "over"
    rights = {"speaks": seated, "takes_part": seated, "starts": seated}
    rights = room_rights(seated if is_closed else INSIDE, NOBODY, **rights)
    planted = {text: roles for text, roles in before.secrets.items() if text != cast.classmate.name}
    return Scene("room", room, before.is_listed, rights, planted)


async def _tournament(cast, entrants, roster=False, **wishes):
    """Returns its code, and its secrets."""
    line = secrets.token_hex()
    wishes = {"game": "sums", "rounds": 1, "settings": {"round_ms": _DAY_MS}} | wishes
    if roster:
        wishes["roster"] = [line, *(each.name for each in (*entrants, cast.removed))]
    helpers = [cast.co_organiser.name]
    reply = await cast.host.ok(
        "create_tournament", co_organisers=helpers, show_up_ms=_DAY_MS, **wishes
    )
    code = reply["tournament"]
    for client in (*entrants, cast.removed):
        await client.ok("enter", tournament=code)
    await cast.host.ok("withdraw", tournament=code, name=cast.removed.name, for_good=True)
    for client in (*entrants, cast.removed, cast.host):
        await client.ok("unfollow", tournament=code)
    return code, {line: NOBODY}


async def _start(cast, code):
    """Returns the room of the classmate's table."""
    standings = await cast.host.ok("start_tournament", tournament=code)
    await cast.host.ok("unfollow", tournament=code)
    return next(it["room"] for it in standings["playing"] if cast.classmate.name in it["names"])


async def table(cast, stage, roster=False, organiser_plays=False):
    seated = [cast.player, cast.classmate, *[cast.host] * organiser_plays]
    settings = {"seats": len(seated), "round_ms": _DAY_MS}
    code, planted = await _tournament(cast, seated, roster, settings=settings)
    room = await _start(cast, code)
    in_charge = {"co_organiser"} if organiser_plays else ORGANISERS
    if stage != "waiting":
        await _sit_down(seated, room)
        planted[await _answer_and_resign(cast, room, stage, seated[2:])] = in_charge
    planted[code] = HOLDERS if roster else {"player", "removed", *ORGANISERS}
    rights = room_rights(host=in_charge, paces=NOBODY, takes_part={"player", *ORGANISERS})
    return Scene("room", room, not roster, rights, planted)


async def _sit_down(clients, room):
    for client in clients:
        await client.ok("join", room=room)
    while (await clients[0].ok("watch", room=room))["status"] == "waiting":
        pass


async def table_with_own_puzzles(cast, stage):
    """The tournament has a second round, so it outlasts this table."""
    puzzles, seated = Puzzles(), [cast.player, cast.classmate]
    code, planted = await _tournament(
        cast, seated, game="words", rounds=2, settings=puzzles.settings()
    )
    room = await _start(cast, code)
    if stage != "waiting":
        await _sit_down(seated, room)
        await cast.classmate.ok("answer", room=room, round=1, answer=[puzzles.wrong_answer])
    for client in seated if stage == "over" else ():
        await client.ok("resign", room=room)
    own = {"player", *ORGANISERS}
    planted |= puzzles.secrets(NOBODY) | {puzzles.words[0]: own, code: HOLDERS}
    planted[str(puzzles.wrong_answer)] = ORGANISERS
    rights = room_rights(own, ORGANISERS, paces=NOBODY, takes_part=own)
    return Scene("room", room, False, rights, planted, shows_solutions=False)


_EVENT_RIGHTS = {"sees": INSIDE, "organises": ORGANISERS, "opened": {"host"}}


async def tournament(cast, stage):
    puzzles, seated = Puzzles(), [cast.player, cast.classmate]
    wishes = {"game": "words", "settings": puzzles.settings()}
    code, planted = await _tournament(cast, seated, roster=True, **wishes)
    if stage != "waiting":
        await _sit_down(seated, room := await _start(cast, code))
        await cast.classmate.ok("answer", room=room, round=1, answer=[puzzles.wrong_answer])
    for client in seated if stage == "over" else ():
        await client.ok("resign", room=room)
    planted |= puzzles.secrets(NOBODY) | {str(puzzles.wrong_answer): ORGANISERS}
    planted[puzzles.words[0]] = HOLDERS if stage == "over" else {"player", *ORGANISERS}
    planted[cast.classmate.name] = HOLDERS
    return Scene("tournament", code, False, _EVENT_RIGHTS, planted, stage == "over")


async def league(cast, stage):
    source, file, log, problem, printed, line, absent = (secrets.token_hex(9) for _ in range(7))
    roster = [absent, f"{cast.classmate.name} {line}", cast.player.name, cast.removed.name]
    helpers = [cast.co_organiser.name]
    code = await leagues.opened(cast.host, roster=roster, co_organisers=helpers)
    for client in (cast.player, cast.removed):
        await leagues.hand_in(client, code)
        await leagues.build(cast.host, code)
    await cast.host.ok("change_league", league=code, remove=cast.removed.name)
    for report in ({"log": log}, {"log": log, "problem": problem}):
        await leagues.hand_in(cast.classmate, code, source.encode(), f"{file}.py")
        await leagues.build(cast.host, code, **report)
    await _play_league_game(cast, code, printed)
    if stage != "waiting":
        await cast.host.ok("start_final", league=code, rounds=1)
    while stage == "over" and await _play_league_game(cast, code, printed):
        pass
    own = await cast.classmate.ok("versions", league=code, name=cast.classmate.name)
    entry, encoded = own["versions"][0]["entry"], base64.b64encode(source.encode()).decode()
    planted = dict.fromkeys((encoded, entry, file, log, problem, printed, line), ORGANISERS)
    planted |= {absent: ORGANISERS, cast.classmate.name: HOLDERS}
    return Scene("league", code, False, _EVENT_RIGHTS, planted, entry=entry)


async def _play_league_game(cast, code, printed):
    if "seats" not in (job := await leagues.claim(cast.host, code)):
        return False
    logs = [printed * (seat["name"] == cast.classmate.name) for seat in job["seats"]]
    return await cast.host.ok("report_game", league=code, **leagues.report_of(job) | {"logs": logs})


_IN_GROUP = {"player", *ORGANISERS}
_GROUP_RIGHTS = _EVENT_RIGHTS | {"sees": _IN_GROUP, "deletes": {"host", "operator"}}


async def _group(cast):
    """Returns its code and its secrets. `removed` is its third member, whom a scene removes."""
    line, number, puzzles = secrets.token_hex(), secrets.token_hex(), Puzzles()
    pupils, absent = [cast.player, cast.classmate, cast.removed], [{"name": line, "id": number}]
    code = await groups.opened(cast.host, pupils, absent, co_organisers=[cast.co_organiser.name])
    kept = {"title": "kept", "game": "words", "puzzles": puzzles.settings()["puzzles"]}
    members = (await cast.host.ok("keep_puzzles", group=code, **kept))["members"]
    planted = dict.fromkeys((number, members[3]["invitation"], *puzzles.words), ORGANISERS)
    # They were shown the roster when they joined.
    return code, planted | dict.fromkeys((line, cast.classmate.name), _IN_GROUP | {"removed"})


async def group(cast, stage):
    code, planted = await _group(cast)
    await groups.taught(cast.host, code, [cast.classmate], [cast.player, cast.removed])
    await cast.host.ok("change_group", group=code, remove=3)
    return Scene("group", code, False, _GROUP_RIGHTS, planted)


async def group_lesson(cast, stage):
    """What is said after a removal must not reach the member, who was in the room."""
    (code, planted), puzzles, said = await _group(cast), Puzzles(), secrets.token_hex()
    wishes = {"game": "words", "settings": puzzles.settings(seats=5), "play": False, "group": code}
    await _fill(cast, room := (await cast.host.ok("create", **wishes))["room"], remove=False)
    if stage != "waiting":
        await cast.host.ok("start", room=room)
        await cast.classmate.ok("answer", room=room, round=1, answer=[puzzles.wrong_answer])
    await cast.host.ok("change_group", group=code, remove=3)
    await cast.removed.next("shut_out", group=code)
    if stage == "over":
        await cast.host.ok("stop", room=room)
    await cast.classmate.ok("say", room=room, text=said)
    planted |= puzzles.secrets(NOBODY) | {str(puzzles.wrong_answer): ORGANISERS}
    planted[said] = _IN_GROUP | {"operator"}
    planted[cast.classmate.name] |= {"operator"}
    rights = room_rights(_IN_GROUP, ORGANISERS, takes_part=_IN_GROUP, is_inside=_IN_GROUP)
    rights["speaks"] = _IN_GROUP
    return Scene("room", room, False, rights, planted)


async def group_tournament(cast, stage):
    code, planted = await _group(cast)
    wishes = {"game": "sums", "rounds": 1, "show_up_ms": _DAY_MS, "group": code}
    cup = (await cast.host.ok("create_tournament", **wishes))["tournament"]
    for client in (cast.player, cast.classmate, cast.removed):
        await client.ok("enter", tournament=cup)
    await cast.host.ok("change_group", group=code, remove=3)
    if stage != "waiting":
        await _start(cast, cup)
    planted[cast.classmate.name] |= {"operator"}
    return Scene("tournament", cup, False, _GROUP_RIGHTS, planted)


async def group_league(cast, stage):
    (code, planted), source = await _group(cast), secrets.token_hex(9)
    league = await leagues.opened(cast.host, group=code)
    for client in (cast.player, cast.removed):
        await leagues.hand_in(client, league)
    await leagues.hand_in(cast.classmate, league, source.encode())
    await cast.host.ok("change_group", group=code, remove=3)
    own = await cast.classmate.ok("versions", league=league, name=cast.classmate.name)
    entry, encoded = own["versions"][0]["entry"], base64.b64encode(source.encode()).decode()
    planted |= dict.fromkeys((entry, encoded), ORGANISERS)
    return Scene("league", league, False, _GROUP_RIGHTS, planted, entry=entry)


async def server(cast, stage):
    return Scene("server", "", True, {"sees": INSIDE})


def _at(stages, **builders):
    return {
        f"{name}-{stage}": partial(build, stage=stage)
        for name, build in builders.items()
        for stage in stages
    }


_lesson = partial(race, lesson=True)

SCENES = _at(
    ("waiting", "playing", "over"),
    public=partial(chain_room, private=False),
    private=partial(chain_room, private=True),
    own_puzzles=partial(race, lesson=False),
    challenge=challenge,
    lesson=_lesson,
    late_lesson=partial(_lesson, late_join=True),
    rematch_of_matched=partial(rematch, of=matched, asker="host"),
    pupils_rematch=partial(rematch, of=_lesson, asker="player"),
    table=table,
    table_with_roster=partial(table, roster=True),
    table_of_organiser=partial(table, organiser_plays=True),
    table_with_own_puzzles=table_with_own_puzzles,
    tournament=tournament,
    league=league,
    group_lesson=group_lesson,
)
SCENES |= _at(("waiting", "playing"), group_tournament=group_tournament)
SCENES |= _at(("waiting",), group_league=group_league) | _at(("playing",), group=group)
SCENES |= _at(("playing", "over"), matched=matched) | _at(("over",), watched_lesson=watched_lesson)
SCENES |= _at(("running",), server=server)

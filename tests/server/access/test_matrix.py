"""Every request, in every role, about every kind and stage of thing."""

import json
import re

import pytest

from ketting.protocol.codec import REQUESTS
from ketting_server import access
from tests.server.access.cast import (
    ADMIN_TOKEN,
    INSIDE,
    NAMED,
    OUTSIDE,
    PASSWORD,
    ROLES,
    WITHOUT_CODE,
)
from tests.server.access.rows import CHANGING, ROWS
from tests.server.access.scenes import HOLDERS, ORGANISERS, SCENES

# Other refusals are the game's own, and come behind the policy.
_BY_POLICY = re.compile(
    "hello_first|bad_password|not_host|for the operator|this lesson is over|table is closed"
    "|no player has a say|runs its course|can chat|results are for|only its author"
    "|only for the members"
)
_LOOKS = {
    "room": [("watch", {}), ("history", {"states": True}), ("results", {}), ("get_chat", {})],
    "tournament": [("follow", {"summon": False}), ("schedule", {}), ("unfollow", {})],
    "league": [("league", {}), ("league_games", {})],
    "group": [("get_group", {}), ("group_results", {})],
}
_PLAYING_THROUGH = [
    ("start", {}),
    *((type_, {"round": number}) for number in (1, 2, 3) for type_ in ("end_round", "next_round")),
]


def test_every_request_has_a_row_and_a_rule():
    assert {row.type for row in ROWS} == REQUESTS.keys()
    assert access.RULES.keys() == set(REQUESTS.values())


def test_a_request_without_a_rule_is_refused_to_everybody(monkeypatch):
    monkeypatch.delitem(access.RULES, REQUESTS["list"])
    with pytest.raises(access.Refused, match="nobody may ask that"):
        access.check_connection(REQUESTS["list"], set(access.Access))


def _case(name):
    """The quick tests have each kind of thing as it is played, and finished lessons."""
    is_quick = name.endswith(("-playing", "lesson-over", "-running", "group_league-waiting"))
    return pytest.param(name, marks=() if is_quick else pytest.mark.bulk)


@pytest.mark.parametrize("name", [_case(name) for name in SCENES])
async def test_the_matrix(name, cast, nodes):
    trial = Trial(cast, SCENES[name])
    await trial.build()
    for role in sorted(INSIDE):
        await trial.look_around(role)
    for row in (row for row in ROWS if row.about == trial.scene.kind):
        for role in sorted(ROLES):
            await trial.ask(row, role)
    await trial.search_frames()
    for node in nodes:
        trial.search_outside(node)
    assert trial.faults == []


class Trial:
    def __init__(self, cast, build):
        self.faults = []
        self._cast = cast
        self._build = build
        self._scenes = []
        self._followed = set()

    async def build(self):
        self.scene = await self._build(self._cast)
        self._scenes.append(self.scene)

    async def ask(self, row, role):
        """Send a row's request in a role, and compare the answer with the row and the scene."""
        cast, scene = self._cast, self.scene
        if role in WITHOUT_CODE and not scene.is_listed:
            return
        named = {} if scene.kind == "server" else {scene.kind: scene.code}
        reply = await cast[role].ask(row.type, **named, **row.fields(cast, scene))
        is_error = reply["type"] == "error"
        passed = not (is_error and _BY_POLICY.search(f"{reply['code']} {reply['message']}"))
        is_told_why = role in row.senders or _is_about_connection(reply, role)
        if passed != self._is_allowed(row, role) or not is_told_why:
            self.faults.append(f"{row.type} by {role}: {str(reply)[:150]}")
        if role == "silent" and not is_error:
            await cast.enter(role)
        await self._follow_up(role, reply, is_own=row.type == "rematch")
        if row.type in CHANGING and not is_error:
            await self.build()

    async def look_around(self, role):
        """Go through every list, and look at whatever it has of this cast."""
        client, classmate = self._cast[role], self._cast.classmate.name
        asked = [("recent", {"name": classmate}), ("list_tournaments", {}), ("list_leagues", {})]
        asked += [("list_groups", {})]
        for status in (None, "over"):
            asked += [("list", {"status": status, "mine": mine}) for mine in (False, True)]
            asked += [("list_all", {"status": status})]
        for type_, fields in asked:
            reply = await client.ask(type_, **fields)
            reply = [each for each in reply.get("rooms", [reply]) if classmate in str(each)]
            await self._follow_up(role, reply)

    async def search_frames(self):
        tokens = {self._cast[role].token: {role} for role in (*NAMED, "classmate")}
        planted = self._planted() | tokens | {PASSWORD: set(), ADMIN_TOKEN: set()}
        for role in ROLES:
            client = self._cast[role]
            await client.ask("unfollow", tournament="x")  # so that all earlier frames have come
            frames = json.dumps([self._without_due_solutions(each) for each in client.seen])
            leaked = [
                text for text, roles in planted.items() if role not in roles and text in frames
            ]
            self.faults += [f"{role} got {_around(text, frames)}" for text in leaked]

    def search_outside(self, node):
        paths = ("/", "/metrics", "/healthz", f"/?{self.scene.kind}={self.scene.code}")
        served = "".join(node.get(path).read().decode() for path in paths)
        tokens = [self._cast[role].token for role in NAMED]
        # The debug log has each name as it is claimed.
        log = re.sub(".* claims the name .*", "", node.log)
        for text in (*self._planted(), *tokens, PASSWORD, ADMIN_TOKEN):
            is_loggable = text == self._cast.classmate.name and self.scene.kind == "tournament"
            if text in served or (text in log and not is_loggable):
                self.faults.append(f"outside: {_around(text, served + log)}")

    def _is_allowed(self, row, role):
        rights = {"has_code": INSIDE, "is_inside": INSIDE, "stops": {*ORGANISERS, "operator"}}
        rights |= self.scene.rights
        if row.about == "server":
            return role in row.senders
        return role in row.senders and role in rights[row.right]

    def _planted(self):
        planted = {each.code: HOLDERS | OUTSIDE for each in self._scenes if not each.is_listed}
        for scene in self._scenes:
            planted |= scene.secrets
        return planted

    async def _follow_up(self, role, reply, is_own=False):
        """Look at each thing that a reply names, and play a room of one's own through."""
        client = self._cast[role]
        for kind, code in re.findall(
            r'"(room|tournament|league|group)": "(\w+)"', json.dumps(reply)
        ):
            if (role, code) in self._followed or role in OUTSIDE:
                continue
            self._followed.add((role, code))
            if is_own and kind == "room" and code != self.scene.code:
                for type_, fields in _PLAYING_THROUGH:
                    await client.ask(type_, room=code, **fields)
            for type_, fields in _LOOKS[kind]:
                await self._follow_up(role, await client.ask(type_, **{kind: code}, **fields))

    def _without_due_solutions(self, message):
        if message["type"] == "events":
            return [self._without_due_solutions(each) for each in message["events"]]
        is_due = message["type"] == "scored" and self.scene.shows_solutions
        return message | {"solution": None} if is_due else message


def _is_about_connection(error, role):
    """Whether a refusal says what the connection lacks, and so nothing about the thing."""
    if role == "outsider":
        return error.get("code") == "bad_password"
    return error.get("code") == "hello_first" or "for the operator" in error.get("message", "")


def _around(text, haystack):
    at = haystack.index(text)
    return haystack[max(at - 150, 0) : at + len(text)]

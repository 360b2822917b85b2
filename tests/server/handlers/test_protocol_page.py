"""docs/protocol.md against the messages as they are defined, and against a real server."""

import json
import re

import pytest
from msgspec import Struct
from msgspec.structs import fields

from ketting import protocol as wire
from ketting.chain.review import ReviewedTurn
from ketting.protocol import groups
from ketting.protocol.codec import FROM_SERVER, REQUESTS
from ketting.protocol.events import UnknownEvent
from ketting_server.rooms.games import SETTINGS
from tests.support.needs import ROOT
from tests.support.wire import holds

PAGE = (ROOT / "docs" / "protocol.md").read_text(encoding="utf-8")
PROSE = re.sub("```.*?```", "", PAGE, flags=re.DOTALL)
TRANSCRIPTS = re.findall(r"```text\n(\w+ > .*?)```", PAGE, flags=re.DOTALL)


def names_in(text):
    return set(re.findall(r"`(\w+)`", text))


def rows_of(heading):
    """The cells of each row in the tables that start with this heading."""
    tables = re.findall(rf"^\| {heading} \|.*\n\|-.*\n((?:\|.*\n)+)", PAGE, flags=re.MULTILINE)
    return [line.strip("|").split("|") for table in tables for line in table.splitlines()]


@pytest.mark.parametrize("transcript", TRANSCRIPTS, ids=["chain", "race"])
async def test_the_transcripts_are_what_happens(server, connect, transcript):
    clients, real = {}, {}
    for line in transcript.splitlines():
        who, way, text = line.split(" ", 2)
        client = clients[who] = clients.get(who) or await connect(server, text=True)
        message = json.loads(text)
        room = message.pop("room", None)
        if way == ">":
            await client.socket.send(text.replace(room, real[room]) if room else text)
            continue
        got = await client.next(message["type"], seq=message.get("seq"), id=message.get("id"))
        assert holds(got, message), (line, got)
        assert not room or real.setdefault(room, got["room"]) == got["room"]


def test_the_tables_of_requests_have_each_one_with_exactly_its_fields():
    documented = {names_in(row[0]).pop(): row[1] for row in rows_of("request")}
    assert documented.keys() == REQUESTS.keys()
    documented["list_all"] = documented["list"]
    for name, request in REQUESTS.items():
        cell = re.sub(r"\(.*?\)", "", documented[name])
        found = {field: not mark for field, mark in re.findall(r"`(\w+)`(\??)", cell)}
        assert found == {each.name: each.required for each in fields(request) if each.name != "id"}


def test_the_defaults_in_brackets_are_the_real_ones():
    stated, real = [], []
    for row in rows_of("request"):
        defaults = {each.name: each.default for each in fields(REQUESTS[names_in(row[0]).pop()])}
        for field, value in re.findall(r"`(\w+)`\? \((true|false|\d+)", row[1]):
            stated.append((field, json.loads(value)))
            real.append((field, defaults[field]))
    assert stated == real != []


def test_the_tables_of_events_have_each_one_with_exactly_its_fields():
    documented = {names_in(row[0]).pop(): names_in(row[1]) for row in rows_of("event")}
    assert documented == {
        name: set(kind.__struct_fields__) - {"room", "seq"}
        for name, kind in FROM_SERVER.items()
        if issubclass(kind, wire.Event) and kind is not UnknownEvent
    }


def test_every_message_from_the_server_and_each_of_its_fields_is_named():
    public = [*vars(wire).values(), *vars(groups).values()]
    public = [each for each in public if each not in (UnknownEvent, ReviewedTurn)]
    structs = [kind for kind in public if isinstance(kind, type) and issubclass(kind, Struct)]
    types = {name for name, kind in FROM_SERVER.items() if kind is not UnknownEvent}
    assert types | {name for kind in structs for name in kind.__struct_fields__} <= names_in(PROSE)


def test_the_table_of_errors_has_exactly_the_codes():
    assert {code for row in rows_of("code") for code in names_in(row[0])} == set(wire.Code)


def test_the_tables_of_settings_have_exactly_the_settings():
    documented = {name for row in rows_of("setting") for name in names_in(row[0])}
    assert documented == {name for kind in SETTINGS.values() for name in kind.__struct_fields__}


async def test_the_settings_have_the_stated_defaults(shared_server, connect):
    host, rows = await connect(shared_server, "reader"), rows_of("setting")
    race = max(number for number, row in enumerate(rows) if names_in(row[0]) == {"seats"})
    for game, table in [("chain", rows[:race]), ("words", rows[race:])]:
        settings = (await host.ok("create", game=game))["settings"]
        stated = {name: row[1].strip("` ") for row in table for name in names_in(row[0])}
        assert {name: str(settings.get(name, "")) for name in stated} == stated

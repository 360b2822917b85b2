"""docs/protocol.md against the AsyncAPI document, and against a real server.

The page need not list a message's fields. Where it does, it has them all, with the right marks.
"""

import json
import re

import pytest

from ketting import asyncapi
from tests.server.protocol import judge
from tests.support.needs import ROOT
from tests.support.wire import holds

PAGE = (ROOT / "docs" / "protocol.md").read_text(encoding="utf-8")
PROSE = re.sub("```.*?```", "", PAGE, flags=re.DOTALL)
TRANSCRIPTS = re.findall(r"```text\n(\w+ > .*?)```", PAGE, flags=re.DOTALL)
#: The page says once that a message has these.
IMPLIED = {"id", "room", "seq"}
_BRACES = re.compile(r"(?:`(\w+)`(?: is)?\s+)?\{([^{}]*)\}")


class Reference:
    def __init__(self):
        self.document = asyncapi.document()
        self.schemas = self.document["components"]["schemas"]
        self.requests, self.from_server = (
            {name: judge.resolved(self.document, {"$ref": ref}) for name, ref in refs.items()}
            for refs in (judge.payloads(self.document, side) for side in (True, False))
        )

    def tagged(self, tag):
        messages = self.document["components"]["messages"].values()
        return {each["name"] for each in messages if {"name": tag} in each["tags"]}


@pytest.fixture(scope="module")
def reference():
    return Reference()


def names_in(text):
    return set(re.findall(r"`(\w+)`", text))


def rows_of(heading):
    """The cells of each row in the tables that start with this heading."""
    tables = re.findall(rf"^\| {heading} \|.*\n\|-.*\n((?:\|.*\n)+)", PAGE, flags=re.MULTILINE)
    return [line.strip("|").split("|") for table in tables for line in table.splitlines()]


def name_of(row):
    [name] = names_in(row[0])
    return name


def listed(text, implied=()):
    """The mark of each field in a list such as "`a`, `b`? (a remark)"."""
    found = re.findall(r"(?:^|,)\s*`(\w+)`(\??)", re.sub(r"\(.*?\)", "", text, flags=re.DOTALL))
    return {name: mark for name, mark in found if name not in implied}


def marks(schema, implied=()):
    """What `listed` should give for this schema."""
    fields = schema["properties"].keys() - {"type", *implied}
    return {name: "" if name in schema["required"] else "?" for name in fields}


def in_braces(text):
    """Yield each list in braces, inner ones too, with the name that stands before it."""
    while found := _BRACES.findall(text):
        yield from ((name, inside) for name, inside in found if inside.startswith("`"))
        text = _BRACES.sub(lambda match: f"`{match[1]}`" if match[1] else "", text)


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


def test_each_request_has_a_row_with_its_fields_and_its_replies(reference):
    rows = rows_of("request")
    assert sorted(map(name_of, rows)) == sorted(reference.requests)
    for row in rows:
        name, (_, fields, reply) = name_of(row), row
        assert listed(fields) == marks(reference.requests[name], {"id"}), name
        usual, *others, _error = judge.replies_to(reference.document, name)
        assert re.search(r"`(\w+)`", reply)[1] == usual, name
        assert set(others) <= names_in(reply), name


def test_the_defaults_in_brackets_are_the_real_ones(reference):
    stated, real = [], []
    for row in rows_of("request"):
        properties = reference.requests[name_of(row)]["properties"]
        for field, value in re.findall(r"`(\w+)`\? \((true|false|\d+)", row[1]):
            stated.append((field, json.loads(value)))
            real.append((field, properties[field].get("default")))
    assert stated == real != []


def test_each_event_has_a_row_with_its_fields(reference):
    assert {name_of(row): listed(row[1]) for row in rows_of("event")} == {
        name: marks(reference.from_server[name], IMPLIED) for name in reference.tagged("event")
    }


@pytest.mark.parametrize(
    ("heading", "schema"),
    [("a `snapshot` has", "ServerSnapshot"), ("`state` has", "ServerChainState")],
)
def test_a_table_of_fields_has_them_all(reference, heading, schema):
    fields = ",".join(row[0] for row in rows_of(heading))
    assert listed(fields) == marks(reference.schemas[schema], {"id"})


def test_each_list_in_braces_is_that_of_its_message_or_of_a_part(reference):
    messages = [*reference.requests.values(), *reference.from_server.values()]
    parts = [it for it in reference.schemas.values() if "properties" in it and it not in messages]
    lists = list(in_braces(PROSE))
    for name, text in lists:
        if name in reference.from_server:
            assert listed(text, IMPLIED) == marks(reference.from_server[name], IMPLIED), name
        else:
            assert listed(text) in map(marks, parts), text
    assert {"error", "judged", "online", "state", ""} <= {name for name, _ in lists}


def test_every_message_from_the_server_is_named(reference):
    assert reference.from_server.keys() - names_in(PROSE) == set()


def test_the_table_of_errors_has_exactly_the_codes(reference):
    codes = {each["value"] for each in reference.schemas["ErrorCode"]["x-extensible-enum"]}
    assert {code for row in rows_of("code") for code in names_in(row[0])} == codes


def test_the_tables_of_settings_have_exactly_the_settings(reference):
    games = (each["value"] for each in reference.schemas["Game"]["x-extensible-enum"])
    schemas = (reference.schemas[f"Client{game.title()}Settings"] for game in games)
    documented = {name for row in rows_of("setting") for name in names_in(row[0])}
    assert documented == {name for schema in schemas for name in schema["properties"]}


async def test_the_settings_have_the_stated_defaults(shared_server, connect):
    host, rows = await connect(shared_server, "reader"), rows_of("setting")
    race = max(number for number, row in enumerate(rows) if names_in(row[0]) == {"seats"})
    for game, table in [("chain", rows[:race]), ("words", rows[race:])]:
        settings = (await host.ok("create", game=game))["settings"]
        stated = {name: row[1].strip("` ") for row in table for name in names_in(row[0])}
        assert {name: str(settings.get(name, "")) for name in stated} == stated

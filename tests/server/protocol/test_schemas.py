"""The document before the AsyncAPI parser, and its schemas against the server's own checks."""

import copy

import pytest

from ketting import asyncapi
from ketting.errors import KettingError
from ketting.protocol.codec import REQUESTS, decode_request, to_json, to_msgpack
from ketting.protocol.leagues import CreateLeague
from ketting.protocol.settings import LeagueSettings
from ketting_server.leagues.rules.checks import make_plan
from ketting_server.rooms.games import SETTINGS, check_settings
from tests.server.protocol import judge

ODD_VALUES = (None, True, 2, -1, 1.5, "x", "a b\n", [], ["x"], [None], {})
POSITION = {"owners": ["10", "02"], "points": ["10", "01"], "next": 1}
TABLE = {"kind": "sums", "table": [[1, 2], [1, 2]]}
SORTED = {"kind": "sorted", "alphabet": "AB", "values": [1, 2], "words": ["A", "B"]}


@pytest.fixture(scope="module")
def document():
    return asyncapi.document()


@pytest.mark.node
@pytest.mark.timeout(600)  # the parser takes half a minute of CPU
def test_the_parser_accepts_the_document(document):
    assert judge.parsed(document) == {"faults": [], "operations": [*document["operations"]]}


@pytest.mark.node
@pytest.mark.parametrize(("kind", "is_valid"), [("string", True), ("text", False)])
def test_the_parser_looks_at_a_public_address_and_into_the_schemas(kind, is_valid):
    small = asyncapi.document("https://games.example.org:8443/ketting")
    small["operations"], small["channels"]["socket"]["messages"] = {}, {}
    payload = {"properties": {"name": {"type": kind}}}
    small["components"] = {"messages": {"hello": {"payload": payload}}}
    assert (judge.parsed(small)["faults"] == []) == is_valid


def least(document, schema):
    """The least value that fits a schema."""
    schema = judge.resolved(document, schema)
    if options := schema.get("anyOf") or ("type" not in schema and schema.get("allOf")):
        return least(document, options[0])
    if "const" in schema or "enum" in schema:
        return schema.get("const") or schema["enum"][0]
    if schema.get("type") == "object":
        return {name: least(document, schema["properties"][name]) for name in schema["required"]}
    if schema.get("type") == "array":
        return [least(document, schema["items"])] * schema.get("minItems", 0)
    return {"string": "x", "boolean": True}.get(schema.get("type"), 1)


def spoilt(message, names, values=ODD_VALUES):
    """The message itself, and with each of these fields left out or given an odd value."""
    yield message
    for name in (*names, "unknown"):
        yield {key: value for key, value in message.items() if key != name}
        yield from (message | {name: value} for value in values)


def is_taken(request):
    """Whether it passes the server's checks of its form, which both encodings have to agree on."""
    verdicts = set()
    for encode, text in ((to_json, True), (to_msgpack, False)):
        try:
            decoded = decode_request(encode(request), text)
            if isinstance(decoded, CreateLeague) and decoded.settings:
                make_plan(decoded)
            elif request["type"] == "create" and decoded.game in SETTINGS:
                check_settings(decoded.game, decoded.settings)
        except KettingError:
            verdicts.add(False)
        else:
            verdicts.add(True)
    [verdict] = verdicts
    return verdict


def disagreements(document, requests):
    faults, taken = judge.faults(document, requests), [*map(is_taken, requests)]
    assert set(taken) == {True, False}
    verdicts = zip(requests, faults, taken, strict=True)
    return [(request, fault) for request, fault, is_in in verdicts if is_in != (fault is None)]


@pytest.mark.node
def test_a_request_fits_its_schema_just_when_the_server_can_read_it(document):
    requests = []
    for name, ref in judge.payloads(document, from_client=True).items():
        # Puzzles are read later, as the game's settings are.
        names = sorted(set(REQUESTS[name].__struct_fields__) - {"puzzles"})
        requests += spoilt(least(document, {"$ref": ref}), names)
    requests += [{"type": "list", "id": sign * 2**53 + at} for sign in (1, -1) for at in (1, 0, -1)]
    group = {"type": "create_group", "title": "6B"}
    requests += [group | {"roster": [line]} for line in spoilt({"name": "Ann"}, ["name", "id"])]
    report = {"type": "report_game", "league": "x", "key": "x", "number": 1}
    requests += [report | {"outcomes": [it]} for it in spoilt({"place": 1}, ["place", "turns"])]
    assert disagreements(document, requests) == []


@pytest.mark.node
def test_settings_fit_their_schema_just_when_the_server_takes_them(document):
    # No schema says which boards and words can be played, so the odd values hold no lists.
    values = (None, False, 2, 50_000, -1, 2**53, 1.5, "x", "easy", "ring", "solved", "sort", "nl")
    wishes = [
        (game, each)
        for game, kind in SETTINGS.items()
        for each in spoilt({}, kind.__struct_fields__, values)
    ]
    wishes += [("chain", {"position": it}) for it in spoilt(POSITION, ["opening"], values)]
    wishes += [("sums", {"puzzles": [it]}) for it in (*spoilt(TABLE, TABLE, values), SORTED)]
    wishes += [("words", {"puzzles": [it]}) for it in (*spoilt(SORTED, ["strict"], values), TABLE)]
    wishes += [("chain", {"rounds": 2}), ("sums", {"language": "nl"}), ("words", {"width": 2})]
    requests = [{"type": "create", "game": game, "settings": each} for game, each in wishes]
    terms = spoilt({}, LeagueSettings.__struct_fields__, values)
    requests += [{"type": "create_league", "settings": each} for each in terms]
    assert disagreements(document, requests) == []


@pytest.mark.node
def test_what_the_server_sends_may_grow_but_not_change(document):
    state = POSITION | {"turn": 1, "alive": [1, 2], "opening": False, "idle": 0, "time_ms": 0}
    started = {"type": "started", "room": "k7m2qx", "seq": 3, "players": [], "state": state}
    error = {"type": "error", "code": "no_room", "message": "there is none"}
    timeless = copy.deepcopy(started)
    del timeless["state"]["time_ms"]
    grown = [
        *(started | {"mood": 1}, started | {"state": state | {"mood": 1}}),
        *(error | {"code": "no_mood"}, error | {"reason": "unknown_mood"}),
    ]
    changed = [
        *(timeless, started | {"seq": "3"}, started | {"state": None}, error | {"room": None}),
        {"type": "events", "room": "k7m2qx", "more": False, "events": [error]},
    ]
    messages = [started, error, *grown, *changed]
    for schemas, fitting in ((document, 2 + len(grown)), (judge.closed(document), 2)):
        fits = [fault is None for fault in judge.faults(schemas, received=messages)]
        assert fits == [True] * fitting + [False] * (len(messages) - fitting)

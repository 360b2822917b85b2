"""What the AsyncAPI document is made from. tests/server/protocol/ holds it to a server."""

import json
import re

import pytest

from ketting import asyncapi
from ketting.asyncapi.schemas import Client, Server
from ketting.protocol import Code, Reply
from ketting.protocol.codec import FROM_SERVER, REQUESTS
from ketting.reasons import Reason
from tests.support.servers import run


@pytest.fixture(scope="module")
def document():
    return asyncapi.document()


def test_every_message_says_what_it_does():
    assert [kind for kind in (*REQUESTS.values(), *FROM_SERVER.values()) if not kind.__doc__] == []


def test_every_request_names_its_reply():
    replies = {name for name, kind in FROM_SERVER.items() if issubclass(kind, Reply)}
    for name, kind in REQUESTS.items():
        assert "reply" in vars(kind), f'{name} needs a line such as `reply = "ok"`'
        assert set(kind.replies()) <= replies, name


def test_the_errors_are_listed_with_what_they_mean(document):
    schemas = document["components"]["schemas"]
    codes, reasons = (schemas[name]["x-extensible-enum"] for name in ("ErrorCode", "ErrorReason"))
    assert [each["value"] for each in codes if each["description"]] == list(Code)
    for listed, reason in zip(reasons, Reason, strict=True):
        assert reason(**dict.fromkeys(listed["args"], 1)).reason == listed["value"]


def test_a_field_is_described_by_its_comment(document):
    def described(schema, field):
        return document["components"]["schemas"][schema]["properties"][field].get("description")

    assert described("ServerSnapshot", "state") == "Nil until the start."
    assert described("ClientChainSettings", "max_timeouts").startswith("That many timeouts")
    assert described("ClientListAll", "organised").startswith("With `mine`")
    assert described("ClientRecent", "after") == "The `next` of the page before."
    assert described("ClientHistory", "after") == "A `seq`."
    assert "only with `states`" in described("ServerMoved", "state")
    assert described("ServerReadmitted", "state").startswith("After the start. It is the game")
    assert described("ServerRaceState", "resigned") is None


@pytest.mark.parametrize("make", [Client, Server])
def test_each_struct_has_a_name_of_its_own_that_a_generator_can_give_a_class(make):
    side = make()
    assert len(side.schemas) == len(side.kinds), "two structs share a name: add one to _RENAMED"
    assert [name for name in side.schemas if not name.isalnum()] == []


def test_no_description_speaks_python(document):
    assert re.findall(r".{30}(?:\bNone\b|>>>|noqa|\\\\Z).{30}", json.dumps(document)) == []


def test_the_command_prints_it_without_a_server(document):
    done = run("ketting", "protocol")
    assert (done.returncode, done.stderr, json.loads(done.stdout)) == (0, "", document)

"""Other people's tools for AsyncAPI and JSON Schema, and a reader that knows only the document."""

import copy
import json
import subprocess
from pathlib import Path

from tests.support.needs import ROOT, missing, program


def _judge(**given):
    node = program("node")
    if not (ROOT / "node_modules" / "@asyncapi" / "parser").is_dir():
        missing("@asyncapi/parser is not installed; ./dev lint does that")
    command = [node, Path(__file__).with_name("judge.mjs")]
    done = subprocess.run(command, input=json.dumps(given), capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def parsed(document):
    return _judge(document=document)


def faults(document, sent=(), received=()):
    """For each of these messages, why it doesn't fit its schema; None if it does."""
    requests, others = payloads(document, from_client=True), payloads(document, from_client=False)
    cases = [(requests[each["type"]], each) for each in sent]
    return _judge(document=document, cases=cases + [(others[it["type"]], it) for it in received])


def misfits(document, sent=(), received=()):
    """Each fault, with a message that has it."""
    found = zip(faults(document, sent, received), [*sent, *received], strict=True)
    return {fault: message for fault, message in found if fault}


def payloads(document, from_client):
    """The reference to each schema of one side's messages, by their `type`."""
    return {
        message["name"]: message["payload"]["$ref"]
        for message in document["components"]["messages"].values()
        if ({"name": "request"} in message["tags"]) == from_client
    }


def resolved(document, node):
    while "$ref" in node:
        path, node = node["$ref"].split("/")[1:], document
        for step in path:
            node = node[step]
    return node


def replies_to(document, request):
    messages = document["operations"][request]["reply"]["messages"]
    return [resolved(document, each)["name"] for each in messages]


def sent_unasked(document):
    operations = (each for each in document["operations"].values() if each["action"] == "send")
    return {resolved(document, it)["name"] for each in operations for it in each["messages"]}


def closed(document):
    """The document without its room to grow: this release's server sends only what it lists."""
    document = copy.deepcopy(document)
    for name, schema in document["components"]["schemas"].items():
        if name.startswith("Server"):
            schema["additionalProperties"] = False
        elif "x-extensible-enum" in schema:
            schema["enum"] = [each["value"] for each in schema["x-extensible-enum"]]
    return document

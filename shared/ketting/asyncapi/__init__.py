"""The protocol as an AsyncAPI 3 document, made from the messages' structs and what they say."""

import json
from typing import Any
from urllib.parse import urlsplit

from ketting.asyncapi.comments import summary
from ketting.asyncapi.schemas import KNOWN_VALUES, Client, Kind, Schema, Server, Side, vocabulary
from ketting.protocol import PROTOCOL, Error, Event, Reply, Request, Snapshot, Standings
from ketting.protocol.codec import MAX_FRAME_BYTES, MAX_NESTING
from ketting.version import version

_CHANNEL = "#/channels/socket"
_ALSO_UNASKED = (Snapshot, Standings)
_ENCODINGS = {"text": "application/json", "binary": "application/vnd.msgpack"}
_INTRODUCTION = f"""\
Version {PROTOCOL} of the protocol of a game server for chain reaction, sum puzzles and word \
values. The operations are the server's: it receives requests, and sends events and notices.

A message is one map with a `type`: JSON in a text frame, or msgpack in a binary frame. The \
schemas hold for both, and the server answers in the encoding of your first frame. Start with \
`hello` or `visit`.

A bot for chain reaction sends `hello`, and then `join` for each of the welcome's `rooms`, or \
`queue`. A room's `snapshot` gives its `seat`. Whenever a `state` has that as `next`, it sends \
`move` with the state's `turn` and a cell that is empty or its own, until `ended`. The move adds \
a point. A cell with as many points as open neighbours (not diagonal ones) gives one to each, \
and takes them over. After round one, a seat without a cell is out.

A request has at most {MAX_FRAME_BYTES} bytes and {MAX_NESTING} levels. Binary and extension \
values, NaN, infinity and integers beyond ±(2^53 - 1) are refused, and so is `1.0` for an \
integer. A request that fits its schema may still be against the rules or not yours to send.

Without an `id`, a request gets no bare `ok`. The server may leave out a field that is at its \
`default`. Later servers only add, so ignore the types and fields that you don't know, and \
expect more values than `{KNOWN_VALUES}` lists. Dates are in milliseconds since 1970."""


def as_json(public_url: str | None = None) -> str:
    return json.dumps(document(public_url), indent=2) + "\n"


def document(public_url: str | None = None) -> dict[str, Any]:
    """Describe the server at that address, or else one at any."""
    client, server = sides = Client(), Server()
    messages = {
        side.key(kind): _message(name, kind, side)
        for side in sides
        for name, kind in side.messages.items()
    }
    channel = {
        "address": "/ws",
        "description": "One WebSocket, for any number of rooms.",
        "messages": {key: {"$ref": f"#/components/messages/{key}"} for key in messages},
        "bindings": {"ws": {"method": "GET"}},
        "x-content-type-by-frame": _ENCODINGS,
    }
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Ketting", "version": version(), "description": _INTRODUCTION},
        "defaultContentType": _ENCODINGS["text"],
        "servers": _servers(public_url),
        "channels": {"socket": channel},
        "operations": _operations(client, server),
        "components": {
            "messages": messages,
            "schemas": client.schemas | server.schemas | vocabulary(),
        },
    }


def _servers(public_url: str | None) -> Schema:
    if public_url is None:
        host = {"description": "The server's host and port.", "default": "127.0.0.1:8765"}
        return {
            protocol: {"host": "{host}", "protocol": protocol, "variables": {"host": host}}
            for protocol in ("ws", "wss")
        }
    url = urlsplit(public_url)
    server = {"host": url.netloc, "protocol": "wss" if url.scheme == "https" else "ws"}
    return {"public": server | ({"pathname": prefix} if (prefix := url.path.rstrip("/")) else {})}


def _message(name: str, kind: Kind, side: Side) -> Schema:
    roles = {Request: "request", Reply: "reply", Event: "event"}
    role = next((role for base, role in roles.items() if issubclass(kind, base)), "notice")
    message = {"name": name, **_prose(kind), "tags": [{"name": role}], "payload": side.ref(kind)}
    if issubclass(kind, Request | Reply):
        message["correlationId"] = {"location": "$message.payload#/id"}
    return message


def _operations(client: Side, server: Side) -> Schema:
    operations: Schema = {}
    for name, kind in client.messages.items():
        replies = [*(server.messages[each] for each in kind.replies()), Error]
        operations[name] = {"action": "receive", **_prose(kind), **_carrying(client, kind)}
        operations[name]["reply"] = _carrying(server, *replies)
    for name, kind in server.messages.items():
        if kind in _ALSO_UNASKED or not issubclass(kind, Reply):
            operation = {"action": "send", **_prose(kind), **_carrying(server, kind)}
            operations[f"send_{name}"] = operation
    return operations


def _carrying(side: Side, *kinds: Kind) -> Schema:
    messages = [{"$ref": f"{_CHANNEL}/messages/{side.key(kind)}"} for kind in kinds]
    return {"channel": {"$ref": _CHANNEL}, "messages": messages}


def _prose(kind: Kind) -> dict[str, str]:
    first, _, rest = summary(kind).partition("\n\n")
    return {"summary": first} | ({"description": rest} if rest else {})

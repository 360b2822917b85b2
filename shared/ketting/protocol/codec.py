"""The two encodings: msgpack in a binary frame, JSON in a text frame."""

import difflib
import json
import math
from collections.abc import Callable, Iterable
from functools import cache
from types import ModuleType
from typing import Annotated, Any, Literal, TypeVar

import msgpack
import msgspec

from ketting.games import GAMES
from ketting.protocol import (
    challenges,
    events,
    groups,
    leagues,
    moderation,
    push,
    replies,
    requests,
)
from ketting.protocol.errors import Code, Refused
from ketting.protocol.events import Event, Notice, UnknownEvent
from ketting.protocol.message import PROTOCOL, Message
from ketting.protocol.replies import Reply
from ketting.protocol.requests import Request, RoomRequest, TournamentRequest
from ketting.text import printable, quoted

MAX_FRAME_BYTES = 64 * 1024
MAX_NESTING = 16
MAX_INTEGER = 2**53 - 1

_TOO_DEEP = "the message has too many lists and maps inside each other"

M = TypeVar("M", bound=Message)
GameOf = Callable[[str], str | None]  # the name of the game in a room, if it is known

to_msgpack = msgspec.msgpack.Encoder().encode
to_json = msgspec.json.Encoder().encode


def _by_type(base: type[M], *modules: ModuleType) -> dict[object, type[M]]:
    about_something = (RoomRequest, TournamentRequest, leagues.LeagueRequest, groups.GroupRequest)
    abstract = (Message, Request, *about_something, Reply, Event, Notice)
    return {
        kind.__struct_config__.tag: kind
        for module in modules
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, base) and kind not in abstract
    }


REQUESTS = _by_type(Request, requests, leagues, groups, challenges, moderation, push)
FROM_SERVER = (
    _by_type(Reply, leagues, groups, challenges, moderation, push)
    | _by_type(Notice, challenges)
    | _by_type(Message, replies, events)
)


_Integer = Annotated[int, msgspec.Meta(ge=-MAX_INTEGER, le=MAX_INTEGER)]


class _PlainMove(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """A move with the usual fields, as nearly every frame is. Its type alone makes the checks."""

    type: Literal["move"]
    room: str
    turn: _Integer
    x: _Integer
    y: _Integer
    id: _Integer | None = None


_plain_move_in_json = msgspec.json.Decoder(_PlainMove).decode
_plain_move_in_msgpack = msgspec.msgpack.Decoder(_PlainMove).decode


class _AnyAnswer(msgspec.Struct, gc=False):
    type: Literal["answer", "draft"]


_any_answer_in_json = msgspec.json.Decoder(_AnyAnswer).decode
_any_answer_in_msgpack = msgspec.msgpack.Decoder(_AnyAnswer).decode


class _Envelope(msgspec.Struct):
    id: int | None = None
    room: str | None = None


class Malformed(Refused):
    """A frame that is no valid request, with what could be read of it for the reply."""

    def __init__(self, message: str, fields: object = None, code: str = Code.BAD_MESSAGE) -> None:
        super().__init__(code, message)
        known = fields if isinstance(fields, dict) else {}
        id_, room = known.get("id"), known.get("room")
        self.id = id_ if type(id_) is int and abs(id_) <= MAX_INTEGER else None
        self.room = room if isinstance(room, str) else None


def decode_request(data: bytes, text: bool, nesting: int = MAX_NESTING) -> Request:
    """Read a frame from a client, trusting nothing."""
    return plain_move(data, text) or _any_request(data, text, nesting)


def plain_move(data: bytes, text: bool) -> requests.Move | None:
    """The move, if the frame is one with only the usual fields. This is quick either way."""
    try:
        move = _plain_move_in_json(data) if text else _plain_move_in_msgpack(data)
    except (ValueError, msgspec.DecodeError):
        return None
    return requests.Move(move.room, move.turn, move.x, move.y, id=move.id)


def is_answer(data: bytes, text: bool) -> bool:
    """Whether a short frame calls itself an `answer` or a `draft`. Its other fields are skipped."""
    try:
        (_any_answer_in_json if text else _any_answer_in_msgpack)(data)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return False
    return True


def _any_request(data: bytes, text: bool, nesting: int) -> Request:
    fields = _parse(data, text)
    if fault := _fault(fields.values(), nesting - 1):
        raise Malformed(fault, fields)
    name = fields.get("type")
    if not isinstance(name, str):
        raise Malformed("a message needs a `type`, which is a string", fields)
    if (kind := REQUESTS.get(name)) is None:
        raise Malformed(f"there is no request {quoted(name)}", fields)
    # Another version's `hello` may have other fields, so its number is checked first.
    if name in ("hello", "visit"):
        if type(version := fields.get("protocol")) is int and version != PROTOCOL:
            cause = f"this server speaks protocol {PROTOCOL}, not {version}"
            raise Malformed(cause, fields, Code.BAD_PROTOCOL)
    elif unknown := _unknown_field(fields, kind):
        raise Malformed(f"{name}: {unknown}", fields)
    try:
        return msgspec.convert(without_nil(fields) if None in fields.values() else fields, kind)
    except msgspec.ValidationError as error:
        raise Malformed(f"{name}: {explain(error)}", fields) from None


def _unknown_field(given: dict[str, Any], kind: type[msgspec.Struct]) -> str | None:
    """Describe the first field that this struct lacks, since a typo must not pass for a default."""
    known = _fields_of(kind)
    for name, value in given.items():
        if name not in known:
            if value is not None and name != kind.__struct_config__.tag_field:
                [nearest] = difflib.get_close_matches(name[:40], known, n=1, cutoff=0)
                return f"there is no field {quoted(name)}; the nearest is `{nearest}`"
        elif (item_kind := known[name]) and type(value) is list:
            for item in value:
                if type(item) is dict and (unknown := _unknown_field(item, item_kind)):
                    return unknown
    return None


@cache
def _fields_of(kind: type[msgspec.Struct]) -> dict[str, type[msgspec.Struct] | None]:
    """A struct's fields, each with the struct that it is a list of, if it is."""
    info = msgspec.inspect.type_info(kind)
    assert isinstance(info, msgspec.inspect.StructType)
    items = {field.name: getattr(field.type, "item_type", None) for field in info.fields}
    # Of a union, the struct comes last.
    items = {name: getattr(item, "types", [item])[-1] for name, item in items.items()}
    return {name: getattr(item, "cls", None) for name, item in items.items()}


def decode_message(frame: bytes | str, game_of: GameOf = lambda _: None) -> Message | None:
    """Read a frame from a server; None if it is of a type that can be ignored.

    An event doesn't name its game, so `game_of` has to. A state of an unknown game stays a map.
    """
    decode = msgspec.json.decode if isinstance(frame, str) else msgspec.msgpack.decode
    return convert_message(decode(frame), game_of)  # type: ignore[arg-type]


def convert_message(fields: dict[str, Any], game_of: GameOf = lambda _: None) -> Message | None:
    kind = FROM_SERVER.get(fields.get("type"))
    if kind is None:
        return None if fields.get("seq") is None else UnknownEvent(fields["room"], fields["seq"])
    state = fields.get("state")
    message: Any = msgspec.convert(fields if state is None else fields | {"state": None}, kind)
    if state is not None and hasattr(message, "state"):
        game = GAMES.get(getattr(message, "game", None) or game_of(message.room) or "")
        message.state = msgspec.convert(state, game.state) if game else state
    if isinstance(message, replies.Events):
        name = message.game or game_of(message.room)
        message.events = [convert_message(each, lambda _: name) for each in fields["events"]]  # type: ignore[misc]
    return message  # type: ignore[no-any-return]


def as_text(value: object) -> str:
    """The value's JSON as a string, such as a database column takes."""
    return to_json(value).decode()


def without_nil(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def explain(error: msgspec.ValidationError) -> str:
    """msgspec's complaint as a short line; it may quote a client's own text."""
    cause = printable(str(error)[:200]).replace(" - at `$.", " at `").replace("Object ", "")
    return cause[:1].lower() + cause[1:]


def _parse(data: bytes, text: bool) -> dict[str, Any]:
    try:
        fields = msgspec.json.decode(data) if text else _unpack(data)
    except (RecursionError, msgpack.StackError):
        raise Malformed(_TOO_DEEP) from None
    except (ValueError, TypeError, OverflowError, msgspec.DecodeError, msgpack.UnpackException):
        expected = "a text frame holds JSON" if text else "a binary frame holds msgpack"
        cause = f"unreadable: {expected}, one map with string keys"
        raise Malformed(cause, _envelope(data, text)) from None
    if type(fields) is not dict or bytes in map(type, fields):
        raise Malformed("a message is one map with string keys", fields)
    return fields


def _envelope(data: bytes, text: bool) -> dict[str, Any]:
    """The `id` and `room` of a frame that holds what a laxer library writes without complaint.

    That is NaN, half a surrogate pair or a number for a key, and its sender awaits a reply.
    """
    try:
        if text:
            found = msgspec.convert(json.loads(data), _Envelope)
        else:
            found = msgspec.msgpack.decode(data, type=_Envelope)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return {}
    return {"id": found.id, "room": found.room and printable(found.room)}


def _unpack(data: bytes) -> object:
    if len(data) > 256:
        # Nested array headers that promise much and deliver nothing would each be given
        # memory. Skipping allocates nothing, and fails on them.
        dry_run = msgpack.Unpacker(max_buffer_size=len(data))
        dry_run.feed(data)
        dry_run.skip()
    return msgpack.unpackb(data)


def _fault(values: Iterable[Any], levels_left: int) -> str | None:
    """Why these values don't fit both encodings, if they don't."""
    for value in values:
        kind = type(value)
        if kind is int:
            if not -MAX_INTEGER <= value <= MAX_INTEGER:
                return "an integer is at most 2^53 - 1 either way"
        elif kind is str or kind is bool or value is None:
            continue
        elif kind is list or kind is dict:
            if not levels_left:
                return _TOO_DEEP
            if kind is dict and bytes in map(type, value):
                return "a map's keys are strings"
            if fault := _fault(value.values() if kind is dict else value, levels_left - 1):
                return fault
        elif kind is not float or not math.isfinite(value):
            return "a message holds no binary or extension values, NaN or infinity"
    return None

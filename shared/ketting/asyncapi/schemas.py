"""JSON Schemas of what each side sends, which is not quite what the structs' types say.

A client may send nil for a field that it leaves out, but no field that the server doesn't know.
The server leaves out defaults, and a later one adds fields. So a struct has a schema for each side.
"""

import json
from collections.abc import Iterable, Iterator
from string import Formatter
from typing import Any, get_args

import msgspec
from msgspec import Struct
from msgspec.structs import FieldInfo, fields

from ketting.asyncapi.comments import remarks, summary
from ketting.chain.position import Start
from ketting.games import GAMES
from ketting.protocol import PROTOCOL, Code, Error, Event, Events, Hello, Request, Visit, leagues
from ketting.protocol.codec import FROM_SERVER, MAX_INTEGER, REQUESTS
from ketting.protocol.events import UnknownEvent
from ketting.protocol.settings import BY_GAME, LeagueSettings
from ketting.puzzles import KINDS_BY_GAME, Puzzle
from ketting.reasons import Reason

Schema = dict[str, Any]
Kind = type[Struct]

#: Lists the values that this release knows, without refusing those of a later one.
KNOWN_VALUES = "x-extensible-enum"

_SCHEMAS = "#/components/schemas/"
_NIL = {"type": "null"}
_PUZZLES = get_args(Puzzle)
_SETTINGS: tuple[Kind, ...] = (*BY_GAME.values(), LeagueSettings)
_STATES = tuple(dict.fromkeys(game.state for game in GAMES.values()))
#: Structs that share their name with a message.
_RENAMED: dict[Kind, str] = {Start: "StartPosition"}
#: What a field of this name means in any message, unless its own comment says otherwise.
_USUAL = {
    "id": "A request with one gets exactly one reply, which repeats it.",
    "after": "The `next` of the page before.",
    "next": "The `after` of the next page; nil on the last.",
    "seq": "The number of an event in its room, from 1. At a gap, `watch` the room again.",
}
_STATE_IN_AN_EVENT = "It is the game after this event; a `history` has it only with `states`."


class Side:
    """The schemas of one side's messages, whose names start with the side's."""

    name: str

    def __init__(self, messages: dict[object, Any], *inside_maps: Kind) -> None:
        self.messages: dict[str, Any] = {
            str(tag): kind for tag, kind in messages.items() if kind is not UnknownEvent
        }
        self.kinds = list(dict.fromkeys(_structs_in([*self.messages.values(), *inside_maps])))
        self.schemas = {self.key(kind): self._struct(kind, plain) for kind, plain in self._plain()}

    def key(self, kind: Kind) -> str:
        return self.name + _RENAMED.get(kind, kind.__name__)

    def ref(self, kind: Kind) -> Schema:
        return {"$ref": _SCHEMAS + self.key(kind)}

    def _plain(self) -> Iterator[tuple[Kind, Schema]]:
        """Yield msgspec's schema of each struct, which refers to others by this side's names."""
        refs, schemas = msgspec.json.schema_components(self.kinds, ref_template="{name}")
        kinds = {ref["$ref"]: kind for ref, kind in zip(refs, self.kinds, strict=True)}

        def renamed(part: Schema) -> Schema:
            return part | self.ref(kinds[part["$ref"]]) if "$ref" in part else part

        for name, kind in kinds.items():
            yield kind, json.loads(json.dumps(schemas[name]), object_hook=renamed)

    def _struct(self, kind: Kind, plain: Schema) -> Schema:
        config, said = kind.__struct_config__, remarks(kind)
        tag = {config.tag_field: {"type": "string", "const": config.tag}} if config.tag else {}
        if config.tag_field == "type":
            said = _USUAL | said
        if issubclass(kind, Event):
            said = said | {"state": f"{said.get('state', '')} {_STATE_IN_AN_EVENT}".strip()}
        properties, required = dict(tag), list(tag)
        for field in fields(kind):
            stated = plain["properties"][field.name]
            options = self._options(kind, field, self._types(kind, field, stated))
            default = stated.get("default")
            notes = {
                "description": said.get(field.name),
                "default": list(default) if isinstance(default, tuple) else default,
            }
            if self._is_required(kind, field):
                required.append(field.name)
                del notes["default"]
            properties[field.name] = _noted(_any_of(options), notes)
        schema = {"type": "object", "properties": properties, "required": required}
        notes = {"title": self.key(kind), "description": summary(kind) or None}
        return _noted(schema | self._rules(kind), notes)

    def _types(self, kind: Kind, field: FieldInfo, stated: Schema) -> list[Schema]:
        """List what the field can hold, also where its annotation is only a map or `Any`."""
        stated = {key: value for key, value in stated.items() if key != "default"}
        options = list(_in_draft_7(stated).get("anyOf", [_in_draft_7(stated)]))
        nil = [_NIL] * (_NIL in options)
        match field.name:
            case "settings" if kind.__module__ == leagues.__name__:
                return [self.ref(LeagueSettings), *nil]
            case "settings":
                return [*map(self.ref, BY_GAME.values()), *nil]
            case "boards" if field.type == list[dict[str, Any]]:
                return [self._list_of(BY_GAME.values())]
            case "puzzles":
                games = [game for game, settings in BY_GAME.items() if settings is kind]
                puzzles = KINDS_BY_GAME[games[0]].values() if games else _PUZZLES
                return [options[0] | self._list_of(puzzles), *nil]
            case "game" if options[0] == {"type": "string"}:
                return [{"$ref": f"{_SCHEMAS}Game"}, *nil]
        return options

    def _list_of(self, kinds: Iterable[Kind]) -> Schema:
        return {"type": "array", "items": _any_of([self.ref(kind) for kind in kinds])}

    def _options(self, kind: Kind, field: FieldInfo, types: list[Schema]) -> list[Schema]:
        raise NotImplementedError

    def _is_required(self, kind: Kind, field: FieldInfo) -> bool:
        raise NotImplementedError

    def _rules(self, kind: Kind) -> Schema:
        """Return what holds for the map as a whole: a game has its own settings and state."""
        own = {
            game: {"settings": [self.ref(BY_GAME[game]), _NIL]}
            | ({"state": [self.ref(GAMES[game].state), _NIL]} if _has(kind, "state") else {})
            for game in BY_GAME
            if _has(kind, "game") and _has(kind, "settings")
        }
        rules = [
            {
                "if": {"properties": {"game": {"const": game}}, "required": ["game"]},
                "then": {"properties": {name: _any_of(each) for name, each in narrowed.items()}},
            }
            for game, narrowed in own.items()
        ]
        return {"allOf": rules} if rules else {}


class Client(Side):
    name = "Client"

    def __init__(self) -> None:
        super().__init__(REQUESTS, *_SETTINGS, *_PUZZLES)

    def _options(self, kind: Kind, field: FieldInfo, types: list[Schema]) -> list[Schema]:
        if field.name == "protocol":
            return [{"type": "integer", "const": PROTOCOL}]
        types = [_bounded(each) for each in types]
        if not issubclass(kind, (Request, *_SETTINGS, *_PUZZLES)):
            return types  # deeper down, nil doesn't stand for a field that is left out
        if field.required:
            return [each or {"not": _NIL} for each in types if each != _NIL]
        return types if _NIL in types or {} in types else [*types, _NIL]

    def _is_required(self, kind: Kind, field: FieldInfo) -> bool:
        return field.required

    def _rules(self, kind: Kind) -> Schema:
        if kind in (Hello, Visit):
            return {}
        is_strict = kind.__struct_config__.forbid_unknown_fields and kind not in _SETTINGS
        unknown = False if is_strict or kind in _PUZZLES else _NIL
        return {"additionalProperties": unknown} | super()._rules(kind)


class Server(Side):
    name = "Server"

    def __init__(self) -> None:
        super().__init__(FROM_SERVER, *_SETTINGS, *_STATES)

    def _options(self, kind: Kind, field: FieldInfo, types: list[Schema]) -> list[Schema]:
        if field.name == "state" and {} in types:
            types = [*map(self.ref, _STATES), _NIL]
        elif (kind, field.name) == (Events, "events"):
            return [self._list_of(it for it in self.messages.values() if issubclass(it, Event))]
        elif kind is Error and field.name in ("code", "reason"):
            return [{"$ref": f"{_SCHEMAS}Error{field.name.title()}"}]
        is_never_nil = not self._is_required(kind, field) and field.default is None
        return [each for each in types if not (is_never_nil and each == _NIL)]

    def _is_required(self, kind: Kind, field: FieldInfo) -> bool:
        if not (kind.__struct_config__.omit_defaults or kind in BY_GAME.values()):
            return True
        if kind in BY_GAME.values():  # which the server sends in full, apart from what is nil
            return field.default is not None
        # Of the defaults that a function makes, msgspec knows only these.
        return field.default is msgspec.NODEFAULT and field.default_factory not in (list, dict)


def vocabulary() -> dict[str, Schema]:
    """Return the schemas of the games' names, and of the errors' codes and reasons."""
    meanings = remarks(Code)
    games = [{"value": name, "description": game.title} for name, game in GAMES.items()]
    codes = [{"value": code.value, "description": meanings.get(code.name)} for code in Code]
    reasons = [
        {"value": reason.name.lower(), "description": reason.value, "args": _args_of(reason)}
        for reason in Reason
    ]
    lists = {
        "Game": ("A game.", games),
        "ErrorCode": ("What kind of refusal it is.", codes),
        "ErrorReason": ("A stable key for the exact cause, with its text and `args`.", reasons),
    }
    return {
        name: {"title": name, "description": text, "type": "string", KNOWN_VALUES: values}
        for name, (text, values) in lists.items()
    }


def _args_of(reason: Reason) -> list[str]:
    return sorted({name for _, name, _, _ in Formatter().parse(reason.value) if name})


def _has(kind: Kind, field: str) -> bool:
    return field in kind.__struct_fields__


def _structs_in(annotations: Iterable[Any]) -> Iterator[Kind]:
    for each in annotations:
        if isinstance(each, type) and issubclass(each, Struct):
            yield each
            yield from _structs_in(field.type for field in fields(each))
        else:
            yield from _structs_in(get_args(each))


def _any_of(options: list[Schema]) -> Schema:
    return options[0] if len(options) == 1 else {"anyOf": options}


def _noted(schema: Schema, notes: Schema) -> Schema:
    notes = {key: note for key, note in notes.items() if note is not None}
    # Whatever stands beside a `$ref` is ignored.
    return notes | ({"allOf": [schema]} if notes and "$ref" in schema else schema)


def _in_draft_7(schema: Schema) -> Schema:
    """Rewrite a field's schema in AsyncAPI's dialect, which is older than msgspec's."""
    schema = {key: value for key, value in schema.items() if key != "discriminator"}
    if "prefixItems" in schema:
        schema["items"] = [_in_draft_7(each) for each in schema.pop("prefixItems")]
    if "pattern" in schema:
        schema["pattern"] = schema["pattern"].replace(r"\Z", "$")
    if "anyOf" in schema:
        schema["anyOf"] = [_in_draft_7(each) for each in schema["anyOf"]]
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            schema[key] = _in_draft_7(schema[key])
    return schema


def _bounded(schema: Schema) -> Schema:
    if schema.get("type") == "integer":
        return {"type": "integer", "minimum": -MAX_INTEGER, "maximum": MAX_INTEGER} | schema
    if isinstance(items := schema.get("items"), list):  # one for each place in a tuple
        return schema | {"items": list(map(_bounded, items))}
    return schema | {"items": _bounded(items)} if items is not None else schema

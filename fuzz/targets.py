"""What is fuzzed. A target takes any bytes, and raises only if it has found a bug."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import msgpack

from ketting import InvalidInput, replay
from ketting import protocol as wire
from ketting.chain import MAPS, Board, Game
from ketting.protocol import Refused
from ketting.protocol.codec import Malformed, decode_request, to_json, to_msgpack
from ketting.protocol.names import clean_name
from ketting.puzzles import Puzzle, read_puzzle
from ketting.sums.files import read_table
from ketting.words.files import read_clues, read_words
from ketting_server.rooms.games import check_settings, load_settings

_VALUES = {"alphabet": "AB", "values": [1, 2], "words": ["AB", "BB"]}
_PUZZLES: list[tuple[str, dict[str, Any]]] = [
    ("sums", {"kind": "sums", "table": [[1, 2], [1, 2]]}),
    ("words", {"kind": "values", **_VALUES}),
    ("words", {"kind": "sorted", **_VALUES, "descending": False, "strict": True}),
    ("words", {"kind": "sort", **_VALUES, "descending": True}),
    (
        "words",
        {"kind": "letters", "alphabet": "AB", "words": ["AB"], "totals": [3], "low": 1, "high": 2},
    ),
]
_JUDGES: list[Puzzle] = [read_puzzle(*each)[0] for each in _PUZZLES]
_REQUESTS: list[dict[str, Any]] = [
    {"type": "hello", "protocol": 1, "name": "Zoë", "token": "t" * 32, "bot": None},
    {"type": "move", "id": 7, "room": "k7m2qx", "turn": 1, "x": 2, "y": 3, "more": [1.5, {}]},
    {"type": "create", "game": "chain", "settings": {"seats": 3, "board": ["X..", "..."]}},
    {"type": "create", "game": "chain", "settings": {"width": 3, "height": 2, "move_ms": 50}},
    {"type": "create", "game": "words", "settings": {"kind": "numbers", "language": "nl"}},
    *({"type": "create", "game": game, "settings": {"puzzles": [it]}} for game, it in _PUZZLES),
    *(
        {"type": "answer", "room": "k7m2qx", "round": 1, "answer": answer}
        for answer in ([[1, 1]], [3, 4], True, ["BB", "AB"])
    ),
]
_PLAYERS = (wire.Player("ann", bot=False), wire.Player("bob", bot=True))


def request(data: bytes, text: bool) -> None:
    """A frame is refused in words that can be sent, or means the same in both encodings."""
    try:
        found = decode_request(data, text)
    except Malformed as malformed:
        _check_refusal(malformed)
        to_msgpack(wire.Error(malformed.code, "", malformed.room, id=malformed.id))
        return
    assert decode_request(to_json(found), text=True) == found
    assert decode_request(to_msgpack(found), text=False) == found
    try:
        _look_inside(found)
    except (Refused, InvalidInput) as refusal:
        _check_refusal(refusal)


def _look_inside(found: wire.Request) -> None:
    """The fields that the decoder leaves to others."""
    if isinstance(found, wire.Hello):
        assert clean_name(found.name).isprintable()
    elif isinstance(found, wire.Create):
        to_json(load_settings(found.game, check_settings(found.game, found.settings)).shown())
    elif isinstance(found, wire.Answer):
        for puzzle in _JUDGES:
            with suppress(InvalidInput):
                assert puzzle.miss(puzzle.canonical(found.answer)) == puzzle.miss(found.answer)


def _check_refusal(refusal: Exception) -> None:
    assert str(refusal) and str(refusal).isprintable() and len(str(refusal)) < 400, repr(refusal)


def _reader(read: Callable[[bytes], Any], write: Callable[[Any], bytes]) -> Callable[[bytes], None]:
    """A file is refused in one short line, or reads the same after it has been written back."""

    def check(data: bytes) -> None:
        try:
            found = read(data)
        except InvalidInput as refusal:
            _check_refusal(refusal)
        else:
            assert read(write(found)) == found

    return check


def _position(data: bytes) -> str:
    game = Game.from_text(data)
    for cell in game.legal_moves()[:2]:
        game.play(*cell)
    return game.to_text()


def _clues(data: bytes) -> dict[str, int]:
    return dict(zip(*read_clues(data), strict=True))


def _replays() -> list[bytes]:
    chain = {"board": ["..", ".."], "steps": [[1, 1], [2, 2], "timeout", {"resign": 2}]}
    ending = {"reason": "last_standing", "places": [1, 2]}
    files = [{"game": "chain", "result": ending} | chain]
    for game, puzzle in _PUZZLES:
        played = {"puzzle": puzzle, "attempts": [[1, 0]], "misses": [0, None], "points": [2, 0]}
        played["solution"] = read_puzzle(game, puzzle)[1]
        files.append({"game": game, "result": ending | {"reason": "finished"}, "rounds": [played]})
    head = {"format": replay.FORMAT, "version": replay.VERSION, "players": _PLAYERS}
    return [to_json(head | file) for file in files]


def _saved(*texts: str) -> list[bytes]:
    return [text.encode() for text in texts] + [texts[0].replace("\n", "\r\n").encode("utf-16")]


class Target(NamedTuple):
    check: Callable[[bytes], None]
    seeds: list[bytes]


TARGETS = {
    "msgpack": Target(lambda data: request(data, False), [*map(msgpack.packb, _REQUESTS)]),
    "json": Target(lambda data: request(data, True), [*map(to_json, _REQUESTS)]),
    "board": Target(
        _reader(Board.from_text, lambda board: "\n".join(board.rows).encode()),
        _saved("#####\n#  x#\n#####\n", *("\n".join(board.rows) for board in MAPS.values())),
    ),
    "position": Target(
        _reader(_position, str.encode),
        _saved(Game(Board(3, 2, [(1, 1)]), 3).play(2, 1).play(3, 2).to_text(), Game().to_text()),
    ),
    "table": Target(
        _reader(read_table, to_json),
        _saved("Puzzle 1\n1;2\n3;4,00\n", '# a\n"1",-2\n3,1E+2', "1 2\n3  4", '{"table": [[1]]}'),
    ),
    "words": Target(
        _reader(read_words, to_json),
        _saved("Week 12:\nKat, vis\ncafé\n", "- ice cream\n2. cœur", '["cat", "dog"]'),
    ),
    "clues": Target(
        _reader(_clues, to_json),
        _saved("word;total\no;3\nbob;5\n", "o = 3", '{"o": 3}', "nul, een"),
    ),
    "replay": Target(_reader(replay.read, replay.write), _replays()),
}

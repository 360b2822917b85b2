"""A program written against a release keeps working. `surface.py` says how to add a release."""

from pathlib import Path

import pytest

import ketting.words
import ketting_client.cli
from ketting.chain import Game
from ketting.protocol import codec
from tests.released import surface
from tests.released.compatibility import breaks, read

FOLDER = Path(__file__).parent


def broken_since(release):
    return list(breaks(read((FOLDER / release).read_text(encoding="utf-8")), surface.surface()))


@pytest.mark.parametrize("release", sorted(path.name for path in FOLDER.glob("*.txt")))
def test_nothing_that_was_released_is_gone(release):
    assert broken_since(release) == []


def test_what_is_taken_out_of_the_code_is_missed(monkeypatch):
    commands = [name for name in ketting_client.cli._COMMANDS if name != "watch"]
    monkeypatch.setattr(ketting_client.cli, "_COMMANDS", commands)
    monkeypatch.setattr(ketting.words, "__all__", ["sorteer"])
    monkeypatch.setattr(Game, "play", lambda self, y, x: None)
    monkeypatch.delattr(Game, "legal_moves")
    monkeypatch.delitem(codec.REQUESTS, "resign")
    assert set(broken_since("1.0.0.txt")) >= {
        "command ketting watch is gone",
        "flag ketting watch --server is gone",
        "call ketting.words.woordwaarde is gone",
        "call ketting.chain.Game.play was (self, x, y), and is (self, y, x)",
        "call ketting.chain.Game.legal_moves is gone",
        "request resign.room is gone",
    }


@pytest.mark.parametrize(
    ("released", "current"),
    [
        ("limit rooms", ""),
        ("call f: (a, b)", "call f: (a)"),
        ("call f: (a, b)", "call f: (a, c)"),
        ("call f: (a, b)", "call f: (b, a)"),
        ("call f: (a, b)", "call f: (a, *, b)"),
        ("call f: (a, b)", "call f: (a, /, b)"),
        ("call f: (a, b=...)", "call f: (a, b)"),
        ("call f: (a, b=...)", "call f: (a, c=..., b=...)"),
        ("call f: (a)", "call f: (a, *, b)"),
        ("call f: (a, **more)", "call f: (a)"),
        ("call f: (*args)", "call f: (a=..., *args)"),
        ("call f: (a)", "call f: async (a)"),
        ("flag k --name: -n value", "flag k --name: value"),
        ("flag k --name: value $K_NAME", "flag k --name: value $NAME"),
        ("flag k --name: value optional", "flag k --name: value"),
        ("command k", "command k\nflag k --name: value"),
        ("command k", "command k\nargument k 1"),
        ("request move", "request move\nrequest move.fault"),
        ("message moved.x: always", "message moved.x"),
    ],
)
def test_a_break_is_reported(released, current):
    assert len(list(breaks(read(released), read(current)))) == 1


@pytest.mark.parametrize(
    ("released", "current"),
    [
        ("call f: (a)", "call f: (a=..., b=..., *, c=...)"),
        ("call f: (a, /, *, b)", "call f: (a, b)"),
        ("flag k --name: value", "flag k --name: -n value $K_NAME optional"),
        ("command k", "command k\nflag k --name: value optional"),
        ("command k", "command k\ncommand k new\nargument k new 1"),
        ("request move", "request move\nrequest move.fault: optional"),
        ("message moved", "message moved\nmessage moved.took_ms: always"),
    ],
)
def test_an_addition_is_no_break(released, current):
    assert list(breaks(read(released), read(current))) == []

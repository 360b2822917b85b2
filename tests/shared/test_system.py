import errno

import pytest

from ketting import system
from ketting.system import is_broken_pipe, join_command, split_command


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"C:\bots\a.exe -n 3", [r"C:\bots\a.exe", "-n", "3"]),
        (r'"C:\My Bots\a.exe" \\school\w.txt', [r"C:\My Bots\a.exe", r"\\school\w.txt"]),
        (r"python C:\O'Brien\#1.py", ["python", r"C:\O'Brien\#1.py"]),
        ("python 'my bot.py'", ["python", "my bot.py"]),
    ],
)
def test_a_command_on_windows_keeps_its_paths(line, words):
    assert split_command(line, windows=True) == words


def test_elsewhere_a_backslash_escapes():
    assert split_command(r"./my\ bot '#1'", windows=False) == ["./my bot", "#1"]


def test_a_printed_command_is_quoted_for_its_system():
    words = ["ketting", "http://pc:8765", "http://pc/?a=1&b=2", "Ann O'Neil", 'A"&B']
    quoted = """ketting http://pc:8765 "http://pc/?a=1&b=2" "Ann O'Neil" "A""&B" """
    assert join_command(words, windows=True) == quoted.strip()
    assert split_command(join_command(words, windows=False), windows=False) == words


@pytest.mark.parametrize("windows", [False, True])
def test_what_counts_as_a_broken_pipe(windows, monkeypatch):
    monkeypatch.setattr(system, "WINDOWS", windows)
    assert is_broken_pipe(BrokenPipeError())
    assert is_broken_pipe(OSError(errno.EINVAL, "Invalid argument")) == windows
    assert not is_broken_pipe(OSError(errno.EINVAL, "Invalid argument", "what?.txt"))

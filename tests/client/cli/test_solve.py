import json
import re
import shlex
import signal
import subprocess
from random import Random

import pytest
import typer

from ketting.commands import run
from ketting.puzzles import SumsPuzzle
from ketting.sums.generate import planted
from ketting_client.cli.solve import command
from tests.support.needs import BIN, ROOT

PLENTY = ("--think-ms", "100000")


@pytest.fixture
def solve(capsys, monkeypatch, tmp_path):
    """Run `ketting solve` in an empty folder: its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        with pytest.raises(SystemExit) as stop:
            run(
                command,
                "ketting",
                list(arguments),
                usage_error=typer.TyperException,
                abort=typer.Abort,
            )
        return stop.value.code, *capsys.readouterr()

    return call


def test_the_examples_in_the_docs(solve, tmp_path):
    page = (ROOT / "docs" / "solvers.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", page, re.MULTILINE)
    assert len(examples) >= 4
    for line, shown in examples:
        program, *arguments = shlex.split(line)
        if program == "cat":
            (tmp_path / arguments[0]).write_text(shown, encoding="utf-8")
        else:
            assert solve(*arguments[1:], *PLENTY)[:2] == (0, shown)


@pytest.mark.parametrize(
    ("table", "think_ms", "impossible", "verdict"),
    [
        ([[1, 2], [1, 5]], "100000", True, "There is no solution."),
        (planted(17, 17, 99, Random(0))[0], "0", False, "a solution may exist"),
    ],
)
def test_an_unsolved_table_says_why(solve, tmp_path, table, think_ms, impossible, verdict):
    (tmp_path / "t.json").write_text(json.dumps(table))
    status, out, _ = solve("sums", "t.json", "--json", "--think-ms", think_ms)
    result = json.loads(out)
    assert (status, result["solved"], result["impossible"]) == (0, False, impossible)
    assert result["error"] == SumsPuzzle(table).miss(result["moves"])
    assert verdict in solve("sums", "t.json", "--think-ms", think_ms)[1]


def test_words_from_a_file_in_a_range(solve, tmp_path):
    (tmp_path / "clues.csv").write_text("word;total\nab;3\nbc;12\n")
    _, out, _ = solve("words", "clues.csv", "--low", "1", "--high", "9", "--json", *PLENTY)
    result = json.loads(out)
    assert (result["solved"], result["words"], result["largest"]) == (False, ["AB"], 2)
    assert "range" in result["blocker"]


def test_words_without_time_say_so(solve):
    assert "time ran out" in solve("words", "en", "--think-ms", "0")[1]
    assert "may still fit" in solve("words", "en", "--high", "20", "--think-ms", "0")[1]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("sums nowhere.csv", 1, "nowhere.csv: No such file"),
        ("sums bad.csv", 1, "bad.csv: line 2, column 2: the cell is empty"),
        ("words klingon", 2, "'klingon' is not a language"),
        ("words bob=five", 1, "'five' is not a number"),
        ("words b0b=5", 1, "'0' in 'b0b'"),
        ("words en --low 5 --high 1", 2, "empty"),
    ],
)
def test_a_mistake_gets_one_line(solve, tmp_path, arguments, status, cause):
    (tmp_path / "bad.csv").write_text("1,2\n3,\n")
    code, out, err = solve(*arguments.split())
    assert (code, out, err.count("\n")) == (status, "", 1)
    assert cause in err


def test_a_long_run_shows_progress_and_ctrl_c_keeps_the_best():
    table, _ = planted(23, 23, 99, Random(0))
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    call = [BIN / "ketting", "solve", "sums", "-", "--json", *PLENTY]
    with subprocess.Popen(call, text=True, **pipes) as process:
        process.stdin.write(json.dumps(table))
        process.stdin.close()
        progress = process.stderr.readline()
        process.send_signal(signal.SIGINT)
        result = json.load(process.stdout)
    assert "the lowest error so far" in progress
    assert result["error"] == SumsPuzzle(table).miss(result["moves"])
    assert not result["impossible"]

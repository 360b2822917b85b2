"""What a student's code can do besides answering, and what that costs."""

import asyncio
import os
import signal
import sys

import psutil
import pytest

from ketting import words as our_words
from ketting_client.marking.marker import mark
from ketting_client.marking.runner import Runner
from ketting_client.marking.source import Program
from ketting_client.sandbox.trouble import MachineTrouble
from tests.client.marking.answers import WORDS, sums, words
from tests.client.marking.test_cases import exercise
from tests.client.players.helpers import pid_in
from tests.support.entries import as_files, working_sandbox

pytestmark = pytest.mark.bulk

TOO_DEEP = "maximum recursion depth exceeded"


async def marked(source, name="woordwaarde", trust=False):
    sandbox = None if trust else working_sandbox()
    return await mark(exercise(name), as_files({"a.py": source}), sandbox)


def lost(found):
    return {part.name: [it.came for it in part.failures] for part in found.parts if part.failures}


def in_one_call(statement):
    return words("totaal = 0", f"totaal = 0\n    while woord == 'NEE':\n        {statement}")


@pytest.mark.parametrize(
    ("statement", "came"),
    [
        ("pass", "it did not finish in time, as in an endless loop"),
        ("__import__('threading').Event().wait()", "it kept waiting for something"),
        ("alles = b'x' * 2**31", "it raised MemoryError (a.py, line 5)"),
        ("__import__('os')._exit(3)", "it exited with status 3 without an answer"),
        ("(f := lambda: f())()", f"it raised RecursionError: {TOO_DEEP} (a.py, line 5)"),
        ("exit()", "it raised SystemExit: None (a.py, line 5)"),
        ("input()", "it raised EOFError: EOF when reading a line (a.py, line 5)"),
        ("__import__('os').write(4, b'-5\\n')", "it wrote to a file that is not its own"),
    ],
)
async def test_trouble_in_one_call_costs_one_case(statement, came):
    assert lost(await marked(in_one_call(statement))) == {"woordwaarde": [came]}


async def test_a_memory_hog_costs_one_case():
    found = await marked(in_one_call("waarden.append(b'x' * 2**24)"))
    assert {part: len(failures) for part, failures in lost(found).items()} == {"woordwaarde": 1}


async def test_an_endless_loop_in_a_base_class_costs_no_subclass():
    found = await marked(sums("a, b = zet", "while True: pass"), "sompuzzel")
    assert [*lost(found)] == ["SomPuzzel"]
    assert found.parts[0].passed


async def test_trouble_between_the_definitions_costs_nothing():
    source = words(
        *("def woordwaarden", "while True:\n    print('nog eens')\ndef woordwaarden"),
        *("def sorteer", "__import__('os')._exit(0)\ndef sorteer"),
    )
    found = await marked(f"input()\n{source}")
    assert (lost(found), found.problem) == ({}, None)
    assert found.notes == [
        "a.py, line 1 was skipped: it raised EOFError: EOF when reading a line",
        "a.py, line 9 was skipped: it did not finish in time, as in an endless loop",
        "a.py, line 26 was skipped: it exited with status 0 without an answer",
    ]


async def test_a_file_in_which_nothing_runs_has_that_as_its_problem():
    found = await marked("def sorteer(:", trust=True)
    assert found.problem == "no case passes; a.py, line 1: SyntaxError: invalid syntax"


async def test_what_a_call_leaves_behind_costs_only_the_case_that_asks():
    source = words("    lijst = []\n", "") + "lijst = []\nprint(woordwaarden('A', 'A', [1]))"
    assert lost(await marked(source)) == {"woordwaarden": ["(1, 3, 30, 70)"]}


async def test_kettings_own_answer_is_not_in_the_sandbox():
    path = our_words.values.__file__
    source = f"{WORDS}\ndef isgesorteerd(*_, **__):\n    open({path!r})"
    assert "FileNotFoundError" in lost(await marked(source))["isgesorteerd"][0]


async def test_no_stand_in_is_there_while_its_own_part_is_marked():
    source = """
        import gc
        def woordwaarde(*given):
            ours = (it for it in gc.get_objects() if isinstance(it, dict) and "CHOSEN" in it)
            return next(ours)["woordwaarde"](*given)
        def woordwaarden(woorden, *rest):
            return tuple(woordwaarde(woord, *rest) for woord in woorden.split(","))
        """
    first, second, *_ = (await marked(source)).parts
    assert (first.passed, second.passed) == (0, second.total)


async def test_two_parts_that_only_call_each_other_do_not_both_pass():
    source = words("return totaal", "return woordwaarden(woord, alfabet, waarden)[0]")
    assert [*lost(await marked(source))] == ["woordwaarde"]


def waiting_once(file):
    """The first call tells its process's number and stops itself."""
    stop = (
        f"open({str(file)!r}, 'w').write(str(os.getpid())); os.kill(os.getpid(), {signal.SIGSTOP})"
    )
    return "import os\n" + words(
        "totaal = 0", f"totaal = 0\n    if not os.path.exists({str(file)!r}): {stop}"
    )


async def test_a_process_that_is_ended_from_outside_costs_nothing(tmp_path):
    marking = asyncio.create_task(marked(waiting_once(tmp_path / "pid"), trust=True))
    psutil.Process(await pid_in(tmp_path / "pid")).kill()
    assert lost(await marking) == {}


async def test_waiting_for_a_core_is_free(tmp_path, monkeypatch):
    runner = Runner(Program(as_files({"a.py": WORDS}), ["sorteer"]), tmp_path, None)
    try:
        await runner.begin("sorteer", "a.py", "")
        usage = runner._child.usage()._replace(runnable=True)
        monkeypatch.setattr(runner._child, "usage", lambda: usage)
        assert await runner.run("__import__('threading').Event().wait(0.3)", 1) == "False"
        assert runner.took_ms == 0
    finally:
        await runner.close()


async def test_a_python_that_does_not_start_is_the_machines_fault(monkeypatch):
    monkeypatch.setattr(sys, "executable", os.devnull)
    with pytest.raises(MachineTrouble, match="Python does not run"):
        await marked(WORDS, trust=True)

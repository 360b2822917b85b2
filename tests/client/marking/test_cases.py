"""The cases catch each slip in its own part, and let every right answer pass."""

import ast
import random
import re
from functools import cache

import pytest

from ketting_client.marking import sum_cases
from ketting_client.marking.course import EXERCISES
from ketting_client.marking.marker import mark
from tests.client.marking.answers import RIGHT, SUMS, WRONG
from tests.support.entries import as_files
from tests.support.needs import vectors


@cache
def exercise(name):
    return EXERCISES[name]()


def each_of(answers):
    listed = ((group, name, it) for group, of in answers.items() for name, it in of.items())
    return [pytest.param(group, it, id=f"{group}: {name}") for group, name, it in listed]


def failed(found):
    return {part.name: str(part.failures[0]) for part in found.parts if part.passed < part.total}


@pytest.mark.bulk
@pytest.mark.parametrize(("part", "source"), each_of(WRONG))
async def test_a_slip_fails_its_own_part_and_no_other(part, source):
    name = "sompuzzel" if part.startswith("Som") else "woordwaarde"
    found = failed(await mark(exercise(name), as_files({"answer.py": source}), None))
    assert [*found] == [part], found


@pytest.mark.bulk
@pytest.mark.parametrize(("name", "files"), each_of(RIGHT))
async def test_a_right_answer_gets_full_marks(name, files):
    found = await mark(exercise(name), as_files(files), None)
    assert (failed(found), found.problem) == ({}, None)


@pytest.mark.bulk
@pytest.mark.parametrize(
    ("file", "line"),
    [("SomPuzzel.py", "import SomPuzzel"), ("mijn/SomPuzzel.py", "from mijn import SomPuzzel")],
)
async def test_a_slip_in_an_imported_module_fails_no_other_part(file, line):
    turned = SUMS.replace("a, b = zet", "a, b = zet[0], -zet[1]")
    base, start, rest = turned.partition("class SomPuzzelRandom")
    rest = re.sub(r"\bSomPuzzel\b", "SomPuzzel.SomPuzzel", rest)
    files = {file: base, "rest.py": f"import random\n{line}\n{start}{rest}"}
    assert [*failed(await mark(exercise("sompuzzel"), as_files(files), None))] == ["SomPuzzel"]


@pytest.mark.bulk
async def test_a_wrong_str_costs_one_case_and_hides_no_other_slip():
    async def failures(source):
        found = await mark(exercise("sompuzzel"), as_files({"answer.py": source}), None)
        return [part.total - part.passed for part in found.parts]

    in_lines = SUMS.replace("str(self.tabel)", "'\\n'.join(map(str, self.tabel))")
    turned = in_lines.replace("a, b = zet", "a, b = zet[0], -zet[1]")
    assert (await failures(in_lines), await failures(turned)) == ([1, 0, 0], [9, 0, 0])


def test_the_word_exercises_own_examples_are_among_the_cases():
    steps = [step for part in exercise("woordwaarde") for case in part.cases for step in case.steps]
    lines = {
        step.code.replace("((", "([").replace("3)", "3]").replace("0)", "0]") for step in steps
    }
    for call in vectors("words")["calls"]:
        options = (f"{name}={value}" for name, value in call["kwargs"].items())
        assert f"{call['call']}({', '.join([*map(repr, call['args']), *options])})" in lines


def test_rounding_decides_no_case_but_for_the_exercises_example():
    _, at_random, greedy = exercise("sompuzzel")
    for case in at_random.cases:
        seed = int(case.steps[1].code.removeprefix("random.seed(")[:-1])
        table, tries = ast.literal_eval(case.steps[2].code.removeprefix("p = SomPuzzelRandom"))
        assert sum_cases.tries_are_clear(table, tries, seed), case.about
    for case in greedy.cases[2:]:
        table = ast.literal_eval(case.steps[0].code.removeprefix("p = SomPuzzelGulzig"))
        assert sum_cases.steps_are_clear(table), case.about
    assert not sum_cases.steps_are_clear([[1, 3, 9], [1, 1, 7]])


def test_the_cases_are_the_same_each_time_and_draw_nothing_from_the_global_random():
    state = random.getstate()
    assert EXERCISES["sompuzzel"]() == exercise("sompuzzel")
    assert random.getstate() == state

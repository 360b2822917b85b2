"""The starter kits as a student meets them: from an installed wheel, by their own READMEs."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from trial import run, serving

from ketting import replay
from ketting.kits import KITS
from tests.support.needs import BIN
from tests.support.servers import clean_environment

pytestmark = pytest.mark.compiler

# `./dev lint` has ruff, Biome and tsc on the kits in Python and JavaScript.
LINTS = {
    "python": [f"'{BIN / 'mypy'}' --strict --cache-dir=/dev/null ."],
    "java": [
        "javac --release 17 -Xlint:all -Werror -d out *.java test/*.java",
        # Google's rules are all warnings, for which Checkstyle exits with 0.
        "found=$(checkstyle -c /google_checks.xml .) && ! echo \"$found\" | grep -F '[WARN]'",
    ],
    "cpp": [
        "clang-format --dry-run -Werror *.?pp test/*.cpp",
        "g++ -std=c++17 -fsyntax-only -Wall -Wextra -Wpedantic -Werror *.cpp test/*.cpp",
    ],
    "rust": ["cargo fmt --check", "cargo clippy --all-targets -- -D warnings"],
    "go": ['found=$(gofmt -d .) && ! echo "$found" | grep .', "go vet ./..."],
}

# The usual ways to print, for the start of `choose`, and what they need at the top of its file.
PRINTS = {
    "python": ('print("one", "two")', ""),
    "javascript": ('process.stdout.write("one "); console.log("two");', 'console.log("loaded");'),
    "java": ('System.out.print("one "); System.out.println("two");', ""),
    "cpp": ('printf("one "); std::cout << "two\\n";', "#include <cstdio>\n#include <iostream>"),
    "rust": ('print!("one "); println!("two");', ""),
    "go": ('fmt.Println("one", "two")', 'import "fmt"'),
}


class Student:
    """Somebody who has run `ketting new`, and types in the kit's folder."""

    def __init__(self, language, programs, home):
        path = f"{programs}{os.pathsep}{os.environ['PATH']}"
        self._variables = clean_environment(PATH=path, KETTING_HOME=str(home / "tokens"))
        self._variables.pop("PYTHONDONTWRITEBYTECODE", None)
        self.kit, self.folder = KITS[language], home
        self.types(f"ketting new {language} 'mijn bot é'")
        self.folder = home / "mijn bot é"
        readme = (self.folder / "README.md").read_text("utf-8")
        blocks = re.findall(r"^```sh\n(.*?)^```", readme, re.DOTALL | re.MULTILINE)
        self.run, self.test, self.measure, self.hand_in, self.play = blocks

    def types(self, lines):
        return run("sh", "-ec", lines, cwd=self.folder, env=self._variables)

    def fails(self, lines):
        place = {"cwd": self.folder, "env": self._variables}
        done = subprocess.run(["sh", "-ec", lines], capture_output=True, text=True, **place)
        assert done.returncode
        return done.stdout + done.stderr


@pytest.fixture(scope="module")
def url(installed_wheel, tmp_path_factory):
    flags = "--port", "0", "--db", tmp_path_factory.mktemp("server") / "db", "--no-house-bots"
    with serving(installed_wheel / "ketting-server", *flags, env=clean_environment()) as (_, url):
        yield url


@pytest.fixture(scope="module", params=KITS)
def student(request, installed_wheel, tmp_path_factory):
    """One who has run and tested the kit, so that the folder holds what that leaves behind."""
    student = Student(request.param, installed_wheel, tmp_path_factory.mktemp(request.param))
    student.move = student.types(student.run).splitlines()[-1]
    student.types(student.test)
    return student


def test_it_answers_a_turn_and_git_ignores_what_that_left(student):
    assert student.move == "1 1"  # which takes the rival's cell next to it
    listed = student.types("git init -q && git ls-files --others --exclude-standard")
    assert set(listed.splitlines()) - {"Cargo.lock"} == set(student.kit.files())


def test_it_passes_check_and_beats_random_in_the_sandbox(student):
    check, arena = student.measure.splitlines()
    assert "passed all" in student.types(f"{check} --size 4x4 --yardstick random --think-ms 20")
    kit, _ = json.loads(student.types(f"{arena} --json"))["players"]
    assert (kit["crashes"], kit["timeouts"], kit["illegal"]) == (0, 0, 0), kit
    assert kit["wins"] >= 16


def test_it_is_handed_in_and_plays_on_a_server(student, url):
    def filled_in(line, code=""):
        name = student.kit.language
        return line.replace("ADDRESS", url).replace("NAME", name).replace("CODE", code)

    opened = student.types(filled_in("ketting league create --server ADDRESS --name NAME-host"))
    code = re.match(r"League (\w+)", opened)[1]
    assert "Version 1 of" in student.types(filled_in(student.hand_in, code))

    rival = "ketting bot random --server ADDRESS --name NAME-rival --games 1"
    with ThreadPoolExecutor() as pool:
        played, _ = pool.map(student.types, map(filled_in, (student.play, rival)))
    room = re.search(r"room (\w+): \w+, place \d of 2", played)[1]
    student.types(filled_in(f"ketting replay {room} --server ADDRESS --save ../game.json"))
    game = replay.read((student.folder.parent / "game.json").read_bytes())
    assert {step.outcome for step, _ in list(game.positions())[1:]} == {"placed"}


def test_what_the_bot_prints_is_shown_and_is_no_answer(student):
    prints, top = PRINTS[student.kit.language]
    path = student.folder / student.kit.bot
    right = path.read_text()
    first, *rest = right.splitlines()
    at = next(number for number, line in enumerate(rest) if "deadline" in line)
    rest.insert(at, f"    {prints}")
    path.write_text("\n".join([first, top, *rest]))
    try:
        arena = "ketting arena . random --size 3x3 --games 1 --think-ms 20 --json"
        kit, _ = json.loads(student.types(arena))["players"]
    finally:
        path.write_text(right)
    assert (kit["crashes"], kit["illegal"]) == (0, 0), kit
    assert "one two\n" in kit["stderr"]


def test_its_own_test_fails_when_the_rules_or_the_bot_are_wrong(student):
    if student.kit.vectors:
        path = student.folder / student.kit.vectors
        wrong, complaint = ('"idle":1', '"idle":2'), r"differ at line \d+"
    else:
        path = student.folder / student.kit.bot
        wrong, complaint = ("return best", "return 0, 0"), "AssertionError"
    right = path.read_text()
    path.write_text(right.replace(*wrong))
    try:
        assert re.search(complaint, student.fails(student.test.splitlines()[-1]))
    finally:
        path.write_text(right)


@pytest.mark.parametrize("language", LINTS)
def test_it_is_formatted_and_linted(language, installed_wheel, tmp_path):
    student = Student(language, installed_wheel, tmp_path)
    for line in LINTS[language]:
        student.types(line)

"""The README and the rules, and the links and paths in all pages."""

import doctest
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from ketting.chain import MAPS, Board, Game
from tests.support.needs import BIN
from tests.support.servers import clean_environment

ROOT = Path(__file__).parents[1]
README, RULES = ROOT / "README.md", ROOT / "docs/rules.md"
PAGES = [page for folder in (".", "docs", "fuzz") for page in sorted(ROOT.glob(f"{folder}/*.md"))]
SOURCE_FOLDERS = ("shared/", "server/", "client/", "tests/", "bench/", "examples/", ".ci/")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def paths_in(page):
    return re.findall(r"`([\w.]+/[\w./-]*|\w+\.(?:py|toml|json|txt))`", prose(page))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_paths_from_the_root_exist(page):
    named = [path for path in paths_in(page) if path.startswith(SOURCE_FOLDERS)]
    assert [path for path in named if not (ROOT / path).exists()] == []


@pytest.mark.parametrize("page", ["docs/architecture.md", "CONTRIBUTING.md"])
def test_paths_within_a_package_exist(page):
    homes = [
        ROOT,
        ROOT / "shared/ketting",
        *ROOT.glob("*/ketting_*"),
        ROOT / "tests/server/handlers",
    ]
    named = paths_in(ROOT / page)
    assert named
    assert [path for path in named if not any((home / path).exists() for home in homes)] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in ROOT.glob("docs/*.md") if page.name not in prose(README)] == []


@pytest.mark.bulk
def test_the_readme_bot_plays(server, tmp_path):
    (tmp_path / "mine.py").write_text(blocks(README, "python")[0])

    def start(line):
        program, *args = shlex.split(line.removeprefix("./dev ").removesuffix("&"))
        environment = clean_environment(KETTING_SERVER=server.url, KETTING_HOME=str(tmp_path))
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen([BIN / program, *args], cwd=tmp_path, env=environment, **pipes)

    processes = [start(line) for line in blocks(README, "sh")[-1].splitlines()]
    try:
        outputs = [process.communicate(timeout=150)[0] for process in processes]
    finally:
        for process in processes:
            process.kill()
    assert [process.returncode for process in processes] == [0, 0, 0], outputs
    assert "mine.py" in outputs[0]
    assert server.metric('ketting_games_total{game="chain",reason="last_standing"}') == 1


@pytest.mark.parametrize("page", ["bots.md", "puzzles.md"])
def test_python_sessions_show_what_really_happens(page):
    outcome = doctest.testfile(str(ROOT / "docs" / page), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


def test_the_rules_show_what_really_happens():
    outcome = doctest.testfile(str(RULES), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed
    board, position = blocks(RULES, "text")
    game = Game.from_text(position)
    assert game.to_text() == position
    assert game.board == Board.from_text(board)
    assert re.findall(r"`(\w+)`", re.search("built-in maps are (.*)", prose(RULES))[1]) == [*MAPS]

"""The main jobs on Windows, as far as Wine shows them."""

import csv
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from trial import check_page
from wine import Wine, compile_for_windows, install_python, on_windows

from tests.support.needs import ROOT
from tests.support.servers import free_port, wait_until

KETTING = ("python", "-m", "ketting_client")
SERVER = ("python", "-m", "ketting_server")
UNHURRIED = ("--move-ms", "300000", "--start-ms", "300000", "--size", "3x3")

TALKER = """
def choose(game):
    print("→ thinking")
    return game.legal_moves()[0]
"""
SLEEPER = """
import subprocess, sys, time

def choose(game):
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)", "grandchild"])
    time.sleep(600)
"""


@pytest.fixture(scope="module")
def wine(clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows")
    install_python(folder / "python", clone)
    wine = Wine(folder / "python", folder / "prefix", folder)
    yield wine
    wine.close()


@pytest.fixture(scope="module")
def players(wine):
    """A Python bot, and a program with backslashes and a space in its path."""
    (wine.folder / "talker.py").write_text(TALKER, "utf-8")
    program = wine.folder / "my bots" / "a.exe"
    program.parent.mkdir()
    compile_for_windows("-o", program, ROOT / "examples" / "contest.c")
    return "talker.py", f"exec:{on_windows(program)}"


@pytest.fixture(scope="module")
def url(wine):
    with wine.started(*SERVER, "--port", "0", "--db", "games.db") as server:
        yield re.fullmatch(r"listening on (\S+)\n", server.stdout.readline())[1]


def running(wine, word):
    """The processes in this Wine's folder that have the word in their command."""
    return {
        process
        for process in psutil.process_iter(["cmdline", "cwd"])
        if word in (process.info["cmdline"] or ()) and process.info["cwd"] == str(wine.folder)
    }


def test_a_person_plays_a_house_bot(wine, url):
    check_page(url)
    play = ("play", "--name", "Łucja", "--bots", "1", "--server", url)
    printed = wine.run(*KETTING, *play, typed="1 1\nresign\n")
    assert "House easy wins" in printed
    assert "Łucja" in printed


def test_a_python_bot_and_a_program_play_online(wine, url, players):
    def bot(player):
        return wine.run(*KETTING, "bot", player, "--games", "1", "--server", url)

    with ThreadPoolExecutor() as pool:
        printed = "".join(pool.map(bot, players))
    assert sorted(re.findall(r": (won|lost), place", printed)) == ["lost", "won"], printed
    assert "→ thinking" in printed
    assert not re.search("raised|exited|could not|too late", printed), printed


def test_the_arena(wine, players):
    piped = f"pipe:python {on_windows(ROOT / 'examples' / 'piped.py')}"
    arena = ("arena", *players, piped, "--games", "2", "--jobs", "2", "--json")
    printed = wine.run(*KETTING, *arena, *UNHURRIED)
    report, _ = json.JSONDecoder().raw_decode(printed, printed.index("{"))
    assert [(each["crashes"], each["timeouts"]) for each in report["players"]] == [(0, 0)] * 3


def test_a_contest_of_trusted_entries(wine):
    entries = wine.folder / "entries"
    shutil.copytree(ROOT / "examples" / "entries", entries, ignore=lambda *_: ["chris.c", "eve.py"])
    contest = ("contest", "entries", "--out", "graded", "--games", "2", "--jobs", "1", *UNHURRIED)
    assert "--trust" in wine.run(*KETTING, *contest, status=1)
    wine.run(*KETTING, *contest, "--trust")
    with (wine.folder / "graded" / "results.csv").open(encoding="utf-8-sig") as table:
        rows = {row["name"]: (row["problem"], row["crashes"]) for row in csv.DictReader(table)}
    assert rows == dict.fromkeys(("ann", "bob", "dana"), ("", "0"))


def test_a_starter_kit_passes_the_check_that_new_suggests(wine):
    assert "ketting check . --trust" in wine.run(*KETTING, "new", "python", "mijn bot é")
    check = ("check", "mijn bot é", "--trust", "--yardstick", "random", *UNHURRIED)
    assert "passed all" in wine.run(*KETTING, *check)
    assert "in the way" in wine.run(*KETTING, "new", "go", "MIJN BOT É", status=1)


def test_a_player_and_its_children_end_with_the_arena(wine):
    (wine.folder / "sleeper.py").write_text(SLEEPER)
    arena = ("arena", "sleeper.py", "random", "--jobs", "1", *UNHURRIED)
    with wine.started(*KETTING, *arena):
        (grandchild,) = wait_until(lambda: running(wine, "grandchild"), 400)
        (player,) = running(wine, "-u")
    wait_until(
        lambda: not {player, grandchild} & (running(wine, "-u") | running(wine, "grandchild"))
    )


def test_house_bots_end_with_their_server(wine, url):
    others = wait_until(lambda: running(wine, "ketting_client.house"), 400)
    with wine.started(*SERVER, "--port", "0", "--db", "other.db"):
        (house,) = wait_until(lambda: running(wine, "ketting_client.house") - others, 400)
        # A process stays suspended for ever if its parent dies while creating it.
        wait_until(lambda: house.num_threads() > 1, 400)
    wait_until(lambda: running(wine, "ketting_client.house") <= others, 400)


def test_no_server_and_a_taken_port_are_named(wine, url):
    nobody = f"127.0.0.1:{free_port()}"
    assert "connection refused" in wine.run(*KETTING, "rooms", "--server", nobody, status=1)
    taken = ("--port", url.rpartition(":")[2], "--db", "third.db")
    assert "already in use" in wine.run(*SERVER, *taken, status=1)


def test_a_printed_command_has_the_quotes_of_cmd(wine, url):
    printed = wine.run(*KETTING, "tournament", "create", "--name", "Ann B", "--server", url)
    assert f'ketting play --tournament "{url}/?tournament=' in printed
    assert "'" not in printed


def test_output_into_a_program_that_has_exited(wine):
    script = (
        "import subprocess, sys\n"
        f"ours = subprocess.Popen({[*KETTING, '--version']}, stdout=subprocess.PIPE)\n"
        "ours.stdout.close()\n"
        "sys.exit(ours.wait())"
    )
    assert wine.run("python", "-c", script, status=1) == ""


def test_dev_runs_in_cmd(wine, clone):
    assert "run the server" in wine.run("cmd", "/c", on_windows(clone / "dev"), "--help")
    wine.run("cmd", "/c", on_windows(clone / "dev"), "nonsense", status=2)

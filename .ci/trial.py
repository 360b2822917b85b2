"""What any installed Ketting has to do, however its two commands are reached."""

import re
import subprocess
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from ketting.kits import KITS
from tests.support.needs import ROOT
from tests.support.page_files import BUILT, SOURCES
from tests.support.servers import clean_environment

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def run(*command, **options):
    """The standard output of a command that has to succeed."""
    options = {"env": clean_environment(), "input": ""} | options
    done = subprocess.run(command, capture_output=True, text=True, timeout=1200, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}"
    return done.stdout


def install(python, source, clone, folder):
    """Install Ketting in a new environment, and return the folder of its programs."""
    run(python, "-m", "venv", folder)
    run(folder / "bin" / "pip", "install", source, "--constraint", clone / "constraints.txt")
    (packages,) = folder.glob("lib/*/site-packages")
    packaged = ("shared", "server", "client", f":!{SOURCES.relative_to(ROOT).as_posix()}")
    committed = run("git", "ls-files", *packaged, cwd=clone).splitlines()
    assert [name for name in committed if not Path(packages, *name.split("/")[1:]).exists()] == []
    return folder / "bin"


def fetch(url):
    with _direct.open(url, timeout=30) as response:
        return response.read()


@contextmanager
def serving(*command, **options):
    """The process and the URL of a server."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes, **options) as process:
        try:
            ready = re.fullmatch(r"listening on (\S+)\n", process.stdout.readline())
            assert ready, "the server did not start"
            yield process, ready[1]
        finally:
            process.terminate()


def check_page(url):
    assert fetch(f"{url}/healthz") == b"ok\n"
    assert fetch(f"{url}/") == (BUILT / "index.html").read_bytes()
    for path in set(BUILT.rglob("*.*")) - {BUILT / "made-from.sha256"}:
        assert fetch(f"{url}/{path.relative_to(BUILT).as_posix()}") == path.read_bytes()
    for language, kit in KITS.items():
        names = ZipFile(BytesIO(fetch(f"{url}/kits/{language}.zip"))).namelist()
        assert names == [f"{kit.folder}/{path}" for path in kit.files()]


def check_matches(url, ketting):
    """`ketting(*args, input=…)` runs the client. `max` needs its weights, and `words` its lists."""

    def bot(level, *flags):
        return ketting("bot", level, *flags, "--games", "1", "--server", url)

    with ThreadPoolExecutor() as pool:
        strong, weak = pool.map(lambda level: bot(level, "--think-ms", "20"), ("max", "random"))
    assert ": won, place 1 of 2" in strong, strong
    assert ": lost, place 2 of 2" in weak, weak

    race = bot("max", "--game", "words", "--seats", "1")
    assert "round 1: solved" in race, race

    person = ("play", "--name", "Ann", "--bots", "1", "--bot-level", "max", "--server", url)
    printed = ketting(*person, input="1 1\n1 1\nresign\n")
    assert "House max wins" in printed, printed

"""The three ways to get Ketting without Docker, each from what is committed."""

import re
from functools import partial
from importlib.metadata import distributions

import pytest
from trial import check_matches, check_page, install, run, serving

from tests.support.compose import instructions
from tests.support.needs import ROOT
from tests.support.servers import clean_environment


@pytest.fixture
def play(tmp_path):
    """Try the two commands as a new user, in an empty folder."""

    def play(server_command, client_command):
        home = tmp_path / "home"
        home.mkdir()
        folders = {f"XDG_{kind}_HOME": str(home / kind) for kind in ("CONFIG", "DATA", "CACHE")}
        place = {"cwd": home, "env": clean_environment(**folders)}
        with serving(*server_command, "--port", "0", **place) as (server, url):
            check_page(url)
            check_matches(url, partial(run, *client_command, **place))
            assert run(*client_command, "--help", **place).startswith("Usage: ketting")
        assert server.returncode == 0

    return play


def commands_in(folder):
    return [folder / "ketting-server"], [folder / "ketting"]


def test_a_built_wheel(installed_wheel, play):
    play(*commands_in(installed_wheel))


def test_a_git_url_on_the_python_of_the_image(clone, conda_forge, tmp_path, play):
    version = re.search(r"python:([\d.]+)", instructions("ARG")[0])[1]
    python = conda_forge(f"python={version}") / "python"
    play(*commands_in(install(python, f"git+{clone.as_uri()}", clone, tmp_path / "venv")))


def test_dev_in_a_fresh_clone(clone, tmp_path, play):
    run("git", "clone", "--quiet", clone, tmp_path / "checkout")
    dev = tmp_path / "checkout" / "dev"
    play([dev, "serve"], [dev, "ketting"])
    assert run("git", "status", "--porcelain", cwd=dev.parent) == ""


def test_the_constraints_pin_all_that_is_installed():
    def plain(pin):
        return pin.lower().replace("_", "-")

    unpinned = ("ketting", "pip", "setuptools")
    installed = {f"{d.name}=={d.version}" for d in distributions() if d.name not in unpinned}
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pinned = [line.partition(";")[0] for line in lines]
    assert set(map(plain, installed)) <= set(map(plain, pinned))

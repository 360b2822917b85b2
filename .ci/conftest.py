"""The checks that are too slow for `./dev test`. Run them with `./dev python -m pytest .ci`."""

import sys

import pytest
from trial import install, run

from tests.support.needs import ROOT, program
from tests.support.selection import NEEDS


def pytest_configure(config):
    config.addinivalue_line("markers", f"compiler: {NEEDS['compiler']}")


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """What is committed, so that a file that was never added is missed."""
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", "--quiet", ROOT, folder)
    return folder


@pytest.fixture(scope="session")
def installed_wheel(clone, tmp_path_factory):
    """The folder of programs of an environment that has only Ketting's wheel and what it needs."""
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, clone)
    (wheel,) = folder.glob("*.whl")
    return install(sys.executable, wheel, clone, folder / "venv")


@pytest.fixture(scope="session")
def conda_forge(tmp_path_factory):
    """`conda_forge(package)` installs it, and gives the folder of its programs."""

    def install(package):
        prefix = tmp_path_factory.mktemp("conda") / "env"
        run(program("micromamba"), "create", "-qy", "-p", prefix, "-c", "conda-forge", package)
        return prefix / "bin"

    return install

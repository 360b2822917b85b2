import subprocess
import sys

import numpy as np
import platformdirs
import pytest

from ketting_client.ai.native import cache
from ketting_client.ai.native.compiler import entry
from ketting_client.code_cache import SLOW_START
from tests.support.needs import ROOT


def double(numbers):
    return 2 * numbers[0]


def had_to_compile():
    function = entry(double)
    assert function(np.array([21])) == 42
    return bool(function.stats.cache_misses)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """The folder that is tried first. The user's own is `tmp_path / "user"`."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "install"))
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda _: tmp_path / "user")
    return tmp_path / "install"


def test_code_is_compiled_once(install):
    assert [had_to_compile(), had_to_compile()] == [True, False]


@pytest.mark.compiler
def test_a_compile_is_announced_and_a_load_is_not(install, monkeypatch):
    script = f"from {__name__} import had_to_compile as run; run()"
    monkeypatch.chdir(ROOT)
    cold, warm = (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
        for _ in range(2)
    )
    assert (cold.stdout, cold.stderr, warm.stderr) == ("", f"{SLOW_START}\n", "")


def test_the_users_folder_serves_where_the_install_cannot_be_written(install, tmp_path):
    install.touch()  # Unlike permissions, a file in the way also stops root.
    assert [had_to_compile(), had_to_compile()] == [True, False]
    assert len(list((tmp_path / "user").iterdir())) == 1


def test_code_runs_with_nowhere_to_keep_it(install, tmp_path):
    install.touch()
    (tmp_path / "user").touch()
    assert [had_to_compile(), had_to_compile()] == [True, True]


def test_a_damaged_file_is_replaced(install):
    had_to_compile()
    [file] = install.glob("*/*.bin")
    file.write_bytes(file.read_bytes()[:-100])
    assert [had_to_compile(), had_to_compile()] == [True, False]


def test_a_change_anywhere_in_the_engine_compiles_again(install, monkeypatch):
    had_to_compile()
    monkeypatch.setattr(cache, "_engine_source", lambda: b"changed")
    assert had_to_compile()


def test_code_that_cannot_be_loaded_or_saved_costs_only_a_compile(install, monkeypatch):
    monkeypatch.setattr(cache, "_dumps", lambda _: b"no pickle")
    assert [had_to_compile(), had_to_compile()] == [True, True]
    monkeypatch.setattr(cache, "_dumps", None)
    assert had_to_compile()

"""Compiles the engine before the first test, unless none of the chosen tests can reach it."""

from contextlib import suppress
from pathlib import Path

from tests.support.needs import ROOT

_ONLY_THROUGH_A_SERVER = ("shared", "tests/shared", "tests/server")
_SERVERS = {"start_server", "start_shared_server", "cluster"}


def pytest_collection_finish(session):
    if session.config.option.collectonly or not any(map(_may_use_engine, session.items)):
        return
    capture = session.config.pluginmanager.getplugin("capturemanager")
    with Path(__file__).open("rb") as lock, capture.global_and_fixture_disabled():
        with suppress(ImportError, OSError):  # Windows, and some network drives
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)  # one worker compiles, and the others load
        _compile()


def _may_use_engine(item):
    if any(item.path.is_relative_to(ROOT / folder) for folder in _ONLY_THROUGH_A_SERVER):
        return not _SERVERS.isdisjoint(item.fixturenames)
    return True


def _compile():
    """Compile or load it, so that no test has the wait on its clock or the notice in its output."""
    from ketting.levels import playable_levels
    from ketting_client.fast_rules import machine_code

    machine_code.prepare()
    if "max" in playable_levels():
        from ketting_client.ai.analysis.analyst import warm_up

        warm_up()

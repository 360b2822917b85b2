import sys
import sysconfig

import pytest

from ketting_client.processor import numba_settings


@pytest.mark.parametrize(
    ("system", "build", "is_generic"),
    [
        ("win32", "win-arm64", True),
        ("linux", "linux-aarch64", True),
        ("darwin", "macosx-11.0-arm64", False),
        ("win32", "win-amd64", False),
        ("linux", "linux-x86_64", False),
    ],
)
def test_arm_gets_the_generic_target_unless_it_is_apples(system, build, is_generic, monkeypatch):
    monkeypatch.delenv("NUMBA_CPU_NAME", raising=False)
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(sysconfig, "get_platform", lambda: build)
        elsewhere.setattr(sys, "platform", system)
        assert numba_settings() == ({"NUMBA_CPU_NAME": "generic"} if is_generic else {})
        elsewhere.setenv("NUMBA_CPU_NAME", "chosen")
        assert numba_settings() == {}

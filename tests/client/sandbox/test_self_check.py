import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from ketting_client.sandbox import seccomp
from ketting_client.sandbox.box import SandboxError
from ketting_client.sandbox.limits import Limits
from ketting_client.sandbox.self_check import checked_sandbox, cure_for, prove
from ketting_client.sandbox.view import View
from tests.support.entries import working_sandbox, write_folder

REFUSAL = "bwrap: setting up uid map: Permission denied"


@pytest.mark.parametrize(
    ("system", "words"),
    [("darwin", "needs Linux, and this is macOS"), ("win32", "this is Windows.*WSL 2")],
)
async def test_another_system_is_named(system, words, monkeypatch):
    monkeypatch.setattr(sys, "platform", system)
    with pytest.raises(SandboxError, match=f"{words}.*--trust"):
        await checked_sandbox(Limits())


async def test_a_missing_or_refused_bubblewrap_is_named(tmp_path, monkeypatch):
    working_sandbox()
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SandboxError, match=r"not installed.*apt install bubblewrap.*--trust"):
        await checked_sandbox(Limits())
    (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho {REFUSAL} >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    with pytest.raises(SandboxError, match=f"{REFUSAL}.*--trust"):
        await checked_sandbox(Limits())


@pytest.mark.parametrize(
    ("machine", "cure"),
    [
        ({".dockerenv": ""}, "--security-opt seccomp=unconfined"),
        ({"proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1\n"}, "AppArmor forbids"),
        ({"proc/sys/user/max_user_namespaces": "0\n"}, "sysctl user.max_user_namespaces=10000"),
        ({"proc/sys/kernel/apparmor_restrict_unprivileged_userns": "0\n"}, "Linux 5.14"),
    ],
)
def test_the_cure_fits_the_machine(machine, cure, tmp_path):
    assert cure in cure_for(REFUSAL, write_folder(tmp_path, machine))


async def test_the_self_check_notices_a_hole(monkeypatch, tmp_path):
    sandbox = working_sandbox()
    with monkeypatch.context() as patch:
        (shared := tmp_path / "shared").mkdir(mode=0o755)
        patch.setattr("tempfile.tempdir", str(shared))
        hole = ("--dir", str(tmp_path), "--ro-bind", str(shared), str(shared))
        view = replace(sandbox.view, mounts=(*sandbox.view.mounts, *hole))
        with pytest.raises(SandboxError, match="could read a file outside"):
            await prove(replace(sandbox, view=view))
    monkeypatch.delitem(seccomp._REFUSED, "sched_setaffinity")
    with pytest.raises(SandboxError, match="could choose its own cores"):
        await prove(sandbox)


def test_a_private_folder_within_the_system_is_covered():
    working_sandbox()
    mounts = " ".join(View.of_this_machine([Path("/usr/share"), Path("/etc")]).mounts)
    assert mounts.index("--ro-bind /usr /usr") < mounts.index("--tmpfs /usr/share")
    assert "--tmpfs /etc" not in mounts


def test_the_client_needs_no_module_that_windows_lacks():
    lacking = "import psutil, asyncio, sys; sys.modules.update(fcntl=None, resource=None, pwd=None)"
    ours = "import ketting_client.cli.contest"
    subprocess.run([sys.executable, "-c", f"{lacking}; {ours}"], check=True)

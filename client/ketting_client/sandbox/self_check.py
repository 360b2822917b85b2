"""Proves that the sandbox holds on this machine, or says why it can't and what would help."""

import asyncio
import json
import platform
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import cast

from ketting_client.fast_rules import machine_code
from ketting_client.sandbox import seccomp
from ketting_client.sandbox.box import Box, SandboxError
from ketting_client.sandbox.bubblewrap import Sandbox
from ketting_client.sandbox.limits import Limits
from ketting_client.sandbox.trouble import machine_errors
from ketting_client.sandbox.view import OWN, PYTHON, View

_PROBE = Path(__file__).with_name("probe.py")
_NEEDED = ("write in its own folder", "import ketting", "import NumPy", "start a process")
_MEMORY_MB = 64
_PATIENCE_SECONDS = 30
_PAUSE_SECONDS = 0.03


async def sandbox_unless(trust: bool, memory_mb: int, private: Iterable[Path]) -> Sandbox | None:
    if trust:
        machine_code.prepare()  # as making a sandbox does, so that no entry has to
        return None
    return await checked_sandbox(Limits(memory_mb=memory_mb), private)


async def checked_sandbox(limits: Limits, private: Iterable[Path] = ()) -> Sandbox:
    """Make and test a sandbox that hides `private`. A `SandboxError` has cause and cure."""
    try:
        with machine_errors():  # which --trust would not cure
            sandbox = Sandbox(_bubblewrap(), View.of_this_machine(private), limits)
            await prove(sandbox)
    except (SandboxError, OSError) as error:
        cure = cure_for(str(error))
        raise SandboxError(
            f"entries can't be run safely here: {error}. {cure and f'{cure}. '}"
            "With --trust they run without a sandbox, and can do whatever you can"
        ) from None
    return sandbox


def _bubblewrap() -> str:
    if not sys.platform.startswith("linux"):
        system = {"darwin": "macOS", "win32": "Windows"}.get(sys.platform, sys.platform)
        raise SandboxError(f"the sandbox needs Linux, and this is {system}")
    if platform.machine() not in seccomp.PROCESSORS:
        raise SandboxError(f"the sandbox needs x86-64 or ARM64, and this is {platform.machine()}")
    if not (program := shutil.which("bwrap")):
        raise SandboxError("bubblewrap is not installed")
    return program


def cure_for(cause: str, root: Path = Path("/")) -> str:
    def setting(name: str) -> str | None:
        with suppress(OSError):
            return (root / "proc/sys" / name.replace(".", "/")).read_text().strip()
        return None

    if "needs Linux" in cause:
        return "Use a Linux machine, a virtual one or, on Windows, WSL 2"
    if "not installed" in cause:
        return "Install it, such as with `sudo apt install bubblewrap`"
    if "Unknown option" in cause:
        return "This bubblewrap is too old: install 0.8 or newer, which conda-forge has"
    if "bwrap:" not in cause:
        return ""
    if any((root / marker).exists() for marker in (".dockerenv", "run/.containerenv")):
        return (
            "A container's default profile forbids namespaces: start it with --security-opt "
            "seccomp=unconfined --security-opt apparmor=unconfined --security-opt "
            "systempaths=unconfined"
        )
    if setting("kernel.apparmor_restrict_unprivileged_userns") == "1":
        return (
            "AppArmor forbids user namespaces: allow them to bwrap alone with the profile in "
            "Ketting's deploy folder, as docs/sandbox.md says"
        )
    for name, on in (("kernel.unprivileged_userns_clone", 1), ("user.max_user_namespaces", 10000)):
        if setting(name) == "0":
            return f"The kernel forbids user namespaces: allow them with `sudo sysctl {name}={on}`"
    return "The sandbox needs Linux 5.14 or newer, with user namespaces allowed"


async def prove(sandbox: Sandbox) -> None:
    """Have a program of ours try what no entry may do, on a file and a port of ours."""
    small = replace(sandbox, limits=Limits(memory_mb=_MEMORY_MB))
    with tempfile.TemporaryDirectory() as ours, socket.create_server(("127.0.0.1", 0)) as listener:
        canary, empty = Path(ours, "canary"), Path(ours, "entry")
        canary.touch()
        empty.mkdir()
        for path in (Path(ours), canary, empty):
            path.chmod(0o755)  # so that only the sandbox is in the way
        command = (PYTHON, f"{OWN}/{_PROBE.name}", str(canary), str(listener.getsockname()[1]))
        box = await Box.open(small, empty, [_PROBE])
        try:
            await box.start(command, probe := _Probe(), None)
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await _judge(box, probe)
        except TimeoutError:
            raise SandboxError("the self-check did not finish") from None
        finally:
            await box.close()


async def _judge(box: Box, probe: "_Probe") -> None:
    await probe.has_spoken.wait()
    findings, ended, _ = probe.printed.partition(b"\n")
    if not ended:
        raise SandboxError(f"Python does not run in the sandbox: {probe.errors[-200:]!r}")
    for attempt, succeeded in json.loads(findings).items():
        if succeeded != (attempt in _NEEDED):
            raise SandboxError(f"a test program could {'not ' * (not succeeded)}{attempt}")

    box.pause()
    await box.settled()
    await asyncio.sleep(_PAUSE_SECONDS)
    before = len(probe.printed)
    await asyncio.sleep(_PAUSE_SECONDS)
    if len(probe.printed) > before + 1:  # one line may have been under way
        raise SandboxError("a test program ran on while it was paused")
    box.resume()

    probe.input.write(str(_MEMORY_MB + 1).encode())
    probe.input.close()
    await probe.has_ended.wait()
    if box.take_breach() != Limits(memory_mb=_MEMORY_MB).exceeded("memory"):
        raise SandboxError("a test program was not stopped at the memory limit")


class _Probe(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self.printed = self.errors = b""
        self.has_spoken, self.has_ended = asyncio.Event(), asyncio.Event()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        pipe = cast(asyncio.SubprocessTransport, transport).get_pipe_transport(0)
        self.input = cast(asyncio.WriteTransport, pipe)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 1:
            self.printed += data
        else:
            self.errors += data
        if b"\n" in self.printed:
            self.has_spoken.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.has_spoken.set()
        self.has_ended.set()

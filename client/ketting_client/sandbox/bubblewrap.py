"""Starts bubblewrap, with a warden in it."""

import asyncio
import json
import os
import platform
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from ketting_client.sandbox import runtimes, seccomp
from ketting_client.sandbox.limits import MB, Limits
from ketting_client.sandbox.view import OWN, PYTHON, View

_WARDEN = Path(__file__).with_name("warden.py")
_NOBODY = 65534
_ISOLATION = (
    *("--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"),
    *("--unshare-cgroup-try", "--hostname", "sandbox", "--new-session", "--die-with-parent"),
    *("--as-pid-1", "--cap-drop", "ALL", "--proc", "/proc"),
)


@dataclass(frozen=True)
class Sandbox:
    """How sandboxes are made on this machine. `self_check.checked_sandbox` gives one."""

    program: str
    view: View
    limits: Limits

    def without_puzzles(self) -> "Sandbox":
        return replace(self, view=self.view.without_puzzles())

    async def launch(
        self, folder: Path, control: int, tools: Sequence[Path]
    ) -> subprocess.Popen[bytes]:
        """Start a warden that takes orders on `control`. Trouble shows on standard error."""
        with ExitStack() as opened:

            def pipe() -> tuple[int, int]:
                reading, writing = os.pipe()
                opened.callback(os.close, reading)
                opened.callback(os.close, writing)
                return reading, writing

            def holding(content: bytes) -> int:
                reading, writing = os.pipe()
                opened.callback(os.close, reading)
                os.write(writing, content)
                os.close(writing)
                return reading

            memory_mb = self.limits.memory_mb
            rules = holding(seccomp.program(platform.machine()))
            files = {
                holding(os.fsencode(text)): path
                for path, text in runtimes.files(memory_mb, self.view)
            }
            (news, their_news), (their_gate, gate) = pipe(), pipe()
            as_root = os.geteuid() == 0
            command = [
                *(self.program, *_ISOLATION, "--seccomp", str(rules)),
                *(_as_root(their_news, their_gate) if as_root else _as_user()),
                *self._contents(folder, control, tools, files),
            ]
            with _on_one_core():
                process = subprocess.Popen(
                    command,
                    env=self.view.environment() | runtimes.variables(memory_mb),
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.PIPE,
                    pass_fds=(control, rules, their_news, their_gate, *files),
                    start_new_session=True,
                )
            try:
                if as_root:
                    await _map_users(process, news, gate)
            except BaseException:
                with process:
                    os.killpg(process.pid, signal.SIGKILL)
                raise
        return process

    def _contents(
        self, folder: Path, control: int, tools: Sequence[Path], files: dict[int, str]
    ) -> Iterator[str]:
        limits = self.limits
        sizes = [path.stat().st_size for path in folder.rglob("*")]
        page = os.sysconf("SC_PAGE_SIZE")
        room = limits.scratch_mb * MB + sum(size + -size % page for size in sizes) + page
        yield from ("--size", str(room), "--perms", "1777", "--tmpfs", "/tmp")
        yield from (*self.view.mounts, *_devices(), "--ro-bind", str(folder), "/entry")
        for file in (_WARDEN, *tools):
            yield from ("--ro-bind", str(file), f"{OWN}/{file.name}")
        for content, path in files.items():
            yield from ("--perms", "0555", "--file", str(content), path)
        yield from ("--remount-ro", "/", "--chdir", "/")
        yield from (PYTHON, "-I", "-S", f"{OWN}/{_WARDEN.name}", str(control))
        yield from map(str, (limits.memory_mb * MB, limits.processes, limits.files + len(sizes)))
        yield str(runtimes.stack_bytes(limits.memory_mb))
        yield from seccomp.signal_watch(platform.machine())


@contextmanager
def _on_one_core() -> Iterator[None]:
    """Pin what is started meanwhile to one core: threads then gain nothing, and cost no game."""
    usable = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [psutil.Process().cpu_num()])
    try:
        yield
    finally:
        os.sched_setaffinity(0, usable)


def _devices() -> Iterator[str]:
    yield from ("--dir", "/dev")
    for name in ("null", "full", "random", "urandom"):
        yield from ("--dev-bind", f"/dev/{name}", f"/dev/{name}")
    # /dev/full reads as zeros too, but can't be mapped as shared memory.
    yield from ("--symlink", "full", "/dev/zero", "--symlink", "/tmp", "/dev/shm")
    for name, target in (("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")):
        yield from ("--symlink", f"/proc/self/fd{target}", f"/dev/{name}")


def _as_user() -> tuple[str, ...]:
    return "--uid", str(_NOBODY), "--gid", str(_NOBODY)


def _as_root(news: int, gate: int) -> Iterator[str]:
    """Give the sandbox a second user, and the warden what it needs to run the program as that one.

    Root owns the system's files and has no limit on processes, even without its privileges.
    """
    yield from ("--info-fd", str(news), "--userns-block-fd", str(gate))
    for privilege in ("CAP_SETUID", "CAP_SETGID", "CAP_KILL"):
        yield from ("--cap-add", privilege)


async def _map_users(process: subprocess.Popen[bytes], news: int, gate: int) -> None:
    os.set_blocking(news, False)
    told = b""
    while not told.rstrip().endswith(b"}"):
        if process.poll() is not None:
            return
        await asyncio.sleep(0.001)
        with suppress(BlockingIOError):
            told += os.read(news, 4096)
    for ids in ("uid_map", "gid_map"):
        path = Path("/proc", str(json.loads(told)["child-pid"]), ids)
        path.write_text(f"0 0 1\n{_NOBODY} {_NOBODY} 1\n")
    os.write(gate, b"\n")

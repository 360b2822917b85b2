"""What a process and its descendants have had of the machine."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

# Listing all processes costs as much as a quick move does.
_SEARCH_SECONDS = 0.01


class Usage(NamedTuple):
    """What a process has had of the machine. Only Linux tells more than the CPU time."""

    cpu_ms: float = 0
    #: Whether it is computing, or would be if the machine let it.
    runnable: bool = False
    #: How long it has stood in line for a core.
    waited_ms: float = 0


class ProcessTree:
    """Follows a process's descendants, also those that leave its group or outlive their parent."""

    def __init__(self) -> None:
        """Make this just before the process starts, so that no older one has to be looked at."""
        self._seen = set(psutil.pids())
        self._members: dict[int, psutil.Process] = {}
        self._cpu_ms = self._next_search = 0.0
        self._reaped_before_ms = _reaped_cpu_ms()

    def started(self, pid: int) -> None:
        with suppress(psutil.Error):
            self._members[pid] = psutil.Process(pid)

    def exited(self) -> None:
        """Read the final CPU time from our own account, to which the system has added it."""
        self._cpu_ms = max(self._cpu_ms, _reaped_cpu_ms() - self._reaped_before_ms)
        self._members.clear()

    def _find_descendants(self) -> None:
        """Add new descendants. Only new processes are asked, as asking all takes milliseconds."""
        pids = psutil.pids()
        for pid in (pid for pid in pids if pid not in self._seen):
            with suppress(psutil.Error):
                if (process := psutil.Process(pid)).ppid() in self._members:
                    self._members[pid] = process
        self._seen = set(pids)
        self._members = {pid: each for pid, each in self._members.items() if pid in self._seen}

    def usage(self) -> Usage:
        if self._members and (now := time.monotonic()) >= self._next_search:
            self._next_search = now + _SEARCH_SECONDS
            self._find_descendants()
        seconds, runnable, waits_ms = 0.0, False, 0.0
        for process in self._members.values():
            with suppress(psutil.Error, OSError):
                times = process.cpu_times()
                seconds += times.user + times.system + times.children_user + times.children_system
                runnable = runnable or _is_runnable(process.pid)
                waits_ms += waited_ms(process.pid)
        self._cpu_ms = max(self._cpu_ms, 1000 * seconds)
        return Usage(self._cpu_ms, runnable, waits_ms)


def waited_ms(thread_id: int) -> float:
    try:
        return int(_read(f"/proc/{thread_id}/schedstat").split()[1]) / 1e6
    except OSError:
        return 0


def _is_runnable(pid: int) -> bool:
    """Tell whether any of its threads wants a core, as the main one may wait for the others."""
    if not psutil.LINUX:
        return False
    with os.scandir(f"/proc/{pid}/task") as threads:
        for thread in threads:
            with suppress(OSError):
                # The state follows the name, in brackets. D waits for the disk, as in swapping.
                if _read(f"{thread.path}/stat").rpartition(b") ")[2].startswith((b"R", b"D")):
                    return True
    return False


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs more than the read)
        return file.read(4096)


def _reaped_cpu_ms() -> float:
    if os.name != "posix":
        return 0
    import resource

    reaped = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (reaped.ru_utime + reaped.ru_stime)

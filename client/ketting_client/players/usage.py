"""What a process and its descendants have had of the machine."""

import os
from contextlib import suppress
from typing import NamedTuple

import psutil


class Usage(NamedTuple):
    """`runnable`: it is computing, or would be if the machine let it. Only Linux tells that."""

    cpu_ms: float = 0
    runnable: bool = False


class ProcessTree:
    """Follows a process's descendants, also those that leave its group or outlive their parent."""

    def __init__(self) -> None:
        """Make this just before the process starts, so that no older one has to be looked at."""
        self._seen = set(psutil.pids())
        self._members: dict[int, psutil.Process] = {}
        self._cpu_ms = 0.0
        self._reaped_before_ms = _reaped_cpu_ms()

    def started(self, pid: int) -> None:
        with suppress(psutil.Error):
            self._members[pid] = psutil.Process(pid)

    def exited(self) -> None:
        """The system adds a child's time to its parent's account, where it can still be read."""
        self._cpu_ms = max(self._cpu_ms, _reaped_cpu_ms() - self._reaped_before_ms)
        self._members.clear()

    def members(self) -> list[psutil.Process]:
        """Only new processes are asked for their parent, as asking all takes milliseconds."""
        if self._members:
            pids = psutil.pids()
            for pid in (pid for pid in pids if pid not in self._seen):
                with suppress(psutil.Error):
                    if (process := psutil.Process(pid)).ppid() in self._members:
                        self._members[pid] = process
            self._seen = set(pids)
            self._members = {pid: each for pid, each in self._members.items() if pid in self._seen}
        return list(self._members.values())

    def usage(self) -> Usage:
        seconds, runnable = 0.0, False
        for process in self.members():
            with suppress(psutil.Error, OSError):
                times = process.cpu_times()
                seconds += times.user + times.system + times.children_user + times.children_system
                runnable = runnable or _is_runnable(process.pid)
        self._cpu_ms = max(self._cpu_ms, 1000 * seconds)
        return Usage(self._cpu_ms, runnable)


def _is_runnable(pid: int) -> bool:
    """Any thread will do, as the main one may be waiting for the others."""
    if not psutil.LINUX:
        return False
    with os.scandir(f"/proc/{pid}/task") as threads:
        for thread in threads:
            with suppress(OSError), open(f"{thread.path}/stat", "rb", buffering=0) as stat:  # noqa: PTH123
                # The state follows the name, in brackets. D waits for the disk, as in swapping.
                if stat.read().rpartition(b") ")[2].startswith((b"R", b"D")):
                    return True
    return False


def _reaped_cpu_ms() -> float:
    if os.name != "posix":
        return 0
    import resource

    reaped = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (reaped.ru_utime + reaped.ru_stime)

"""What `reaper` does, on Windows: a job holds a player with all that it starts, and the system
ends them when the job is closed, which it also does when this process is gone."""

import ctypes
import struct
from functools import cache
from typing import Any

import psutil

#: A player starts suspended, so that it can start nothing outside its job.
CREATION_FLAGS = 0x4

_EXTENDED_LIMIT_INFORMATION, _KILL_ON_JOB_CLOSE = 9, 0x2000
_LIMITS = struct.pack("16xI124x", _KILL_ON_JOB_CLOSE)
_SET_QUOTA_AND_TERMINATE = 0x101

_jobs: dict[int, ctypes.c_void_p] = {}


def start() -> None:
    _kernel()


def watch(pid: int) -> None:
    kernel = _kernel()
    job = _jobs[pid] = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
    kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, _LIMITS, len(_LIMITS))
    process = ctypes.c_void_p(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
    if kernel.AssignProcessToJobObject(job, process):
        psutil.Process(pid).resume()
    else:  # better a crash than a player that nothing can end
        psutil.Process(pid).kill()
    kernel.CloseHandle(process)


def end(pid: int) -> None:
    _kernel().CloseHandle(_jobs.pop(pid))


@cache
def _kernel() -> Any:
    kernel = ctypes.CDLL("kernel32")
    kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = ctypes.c_void_p
    return kernel

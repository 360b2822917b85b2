"""Process 1 of a sandbox: `warden.py SOCKET MEMORY_BYTES PROCESSES FILES STACK_BYTES CALL FILTER`.

It starts, pauses and ends the program as it is told on the socket, and measures it in between.
The kernel lets nobody in a sandbox signal its process 1, and ends them all when that exits. So the
warden enforces a limit by naming it and exiting. It imports little, and nothing of Ketting.

    it is told                       it answers
                                     ready, with its working folder and its /proc
    start WORD…, with three pipes    started ERRNO, which is 0 if it did
    resume
    pause                            paused
    end
                                     exited STATUS, when the program does
                                     interfered SIGNAL, if that came from outside the sandbox
                                     exceeded LIMIT
"""

# Importing pathlib would make every game start later.
# ruff: noqa: PTH123, PTH208

import ctypes
import fcntl
import os
import resource
import select
import signal
import socket
import struct
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

ENTRY, SCRATCH, WORKING_FOLDER = "/entry", "/tmp", "/tmp/entry"
NOBODY = 65534

_MEASURE_SECONDS = 0.02
# A process that is told to stop first finishes its system call, which may take this long.
_SLIP_SECONDS = 0.1
_OPEN_FILES = 256
_LIBC = ctypes.CDLL(None)
_PR_SET_DUMPABLE = 4
_PIDFD_OPEN = 434  # conda's Python has no `os.pidfd_open`
_EVERYBODY = -1
_SET_FILTER, _WITH_LISTENER, _CONTINUE = 1, 8, 1
_RECEIVE_REPORT, _ANSWER_REPORT, _REPORT_BYTES = 0xC0502100, 0xC0182101, 80


class _SignalWatch:
    """Tells whether a program may have ended itself, by the filter of `seccomp.signal_watch`."""

    def __init__(self, call: int, instructions: bytes) -> None:
        self._call, self._instructions = call, instructions
        self.listeners: list[int] = []
        self.may_have_sent = True

    def load(self) -> list[int]:
        """Load the filter into this process. That fails where a container has the one listener."""
        code = ctypes.create_string_buffer(self._instructions)
        program = struct.pack("HP", len(self._instructions) // 8, ctypes.addressof(code))
        listener = _LIBC.syscall(self._call, _SET_FILTER, _WITH_LISTENER, program)
        return [listener] if listener >= 0 else []

    def follow(self, listeners: list[int]) -> None:
        for old in self.listeners:
            os.close(old)
        self.listeners, self.may_have_sent = listeners, not listeners

    def let_through(self) -> None:
        waiting, report = select.poll(), bytearray(_REPORT_BYTES)
        waiting.register(listener := self.listeners[0], select.POLLIN)
        if any(events & select.POLLIN for _, events in waiting.poll(0)):
            self.may_have_sent = True
            with suppress(OSError):  # the sender was interrupted
                fcntl.ioctl(listener, _RECEIVE_REPORT, report)
                answer = bytes(report[:8]) + struct.pack("qiI", 0, 0, _CONTINUE)
                fcntl.ioctl(listener, _ANSWER_REPORT, answer)


class Warden:
    def __init__(self, control: socket.socket, limits: Sequence[int], watch: _SignalWatch) -> None:
        self._control, self._watch = control, watch
        self._memory, self._processes, self._files, self._stack = limits
        self._program = 0
        self._exit_notice: list[int] = []
        self._paused = False
        self._cpu_at_pause: float | None = None

    def serve(self) -> None:
        copying, _ = self._spawn(["cp", "-R", ENTRY, WORKING_FOLDER], [])
        if os.waitpid(copying, 0)[1]:
            sys.exit("the entry's files could not be copied")
        self._watch.follow([])
        os.chdir(WORKING_FOLDER)
        folders = [os.open(folder, os.O_RDONLY) for folder in (WORKING_FOLDER, "/proc")]
        socket.send_fds(self._control, [b"ready"], folders)
        due = 0.0
        while True:
            wait = max(0, due - time.monotonic()) if self._program else None
            sources = [self._control.fileno(), *self._exit_notice, *self._watch.listeners]
            news, _, _ = select.select(sources, [], [], wait)
            if self._control.fileno() in news:
                self._obey()
            elif self._program and self._exit_notice[0] in news:
                self._end(is_gone=True)
            elif news:
                self._watch.let_through()
            if time.monotonic() >= due:
                self._enforce()
                due = time.monotonic() + _MEASURE_SECONDS

    def _obey(self) -> None:
        order, pipes, _, _ = socket.recv_fds(self._control, 2**17, 3)
        match os.fsdecode(order).split("\0"):
            case ["start", *command]:
                self._end()
                self._paused = False
                self._program, errno = self._spawn(command, pipes)
                self._exit_notice = [_LIBC.syscall(_PIDFD_OPEN, self._program, 0)]
                self._tell("started", errno)
            case ["resume"]:
                self._paused = False
                _signal_everybody(signal.SIGCONT)
            case ["pause"]:
                self._paused, self._cpu_at_pause = True, None
                _signal_everybody(signal.SIGSTOP)
                self._tell("paused")
            case ["end"]:
                self._end()
            case _:  # the referee is gone
                sys.exit()

    def _tell(self, *words: object) -> None:
        self._control.send("\0".join(map(str, words)).encode())

    def _spawn(self, command: Sequence[str], pipes: Sequence[int]) -> tuple[int, int]:
        """Start a process, and return it with the system's reason if it refused the command."""
        listening, telling = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        if not (pid := os.fork()):
            try:
                socket.send_fds(telling, [b"watched"], self._watch.load())
                _become(command, pipes, self._processes, self._stack)
            except OSError as error:
                telling.send(str(error.errno).encode())
            finally:
                os._exit(127)  # as a shell does
        for pipe in (*pipes, telling.detach()):
            os.close(pipe)
        with listening:
            self._watch.follow(socket.recv_fds(listening, 16, 1)[1])
            return pid, int(listening.recv(16) or 0)

    def _end(self, is_gone: bool = False) -> None:
        if not self._program:
            return
        _signal_everybody(signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(self._program, 0)[1])
        with suppress(ChildProcessError):
            while True:
                os.wait()
        os.close(self._exit_notice.pop())
        self._program = 0
        self._enforce()
        if (
            is_gone
            and -status in (signal.SIGKILL, signal.SIGTERM)
            and not self._watch.may_have_sent
        ):
            self._tell("interfered", -status)
            sys.exit()
        self._watch.follow([])
        self._tell("exited", status)

    def _enforce(self) -> None:
        if limit := self._exceeded():
            self._tell("exceeded", limit)
            sys.exit()

    def _exceeded(self) -> str | None:
        processes = [stat for stat in _processes() if not self._reaped(stat)]
        if sum(stat.threads for stat in processes) > self._processes:
            return "processes"
        used = [_memory(stat.pid) for stat in processes]
        if max([sum(now for now, _ in used), *(peak for _, peak in used)]) > self._memory:
            return "memory"
        scratch = os.statvfs(SCRATCH)
        if not scratch.f_bavail:
            return "scratch"
        if scratch.f_files - scratch.f_ffree > self._files:
            return "files"
        if self._paused and self._has_slipped(processes):
            return "pause"
        return None

    def _reaped(self, stat: "_Stat") -> bool:
        """Reap the children that have exited, orphans too, which would else stay for ever."""
        is_orphan = stat.parent == 1 and stat.pid != self._program
        return is_orphan and os.waitpid(stat.pid, os.WNOHANG)[0] != 0

    def _has_slipped(self, processes: Sequence["_Stat"]) -> bool:
        """Stop the program again, as it can arrange a SIGCONT, and tell whether it has run."""
        _signal_everybody(signal.SIGSTOP)
        reaped = os.times()
        cpu = reaped.children_user + reaped.children_system + sum(stat.cpu for stat in processes)
        if self._cpu_at_pause is None:
            self._cpu_at_pause = cpu
        return cpu - self._cpu_at_pause > _SLIP_SECONDS


class _Stat:
    """A line of /proc/PID/stat. `cpu` is in seconds, with that of the children it has reaped."""

    def __init__(self, pid: int, line: bytes) -> None:
        fields = line.rpartition(b")")[2].split()
        self.pid, self.parent, self.threads = pid, int(fields[1]), int(fields[17])
        self.cpu = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def _processes() -> Iterator[_Stat]:
    for name in os.listdir("/proc"):
        if name.isdigit() and name != "1" and (line := _read(f"/proc/{name}/stat")):
            yield _Stat(int(name), line)


def _memory(pid: int) -> tuple[int, int]:
    """Read the bytes that it has, and the most it has had, without the files that it maps."""
    with suppress(OSError):
        # Any thread tells it for the process, except one that has exited, as the first may have.
        for thread in os.listdir(f"/proc/{pid}/task"):
            lines = _read(f"/proc/{pid}/task/{thread}/status").split(b"\n")
            sizes = (line.split() for line in lines if line.startswith((b"Vm", b"Rss")))
            if kb := {name: int(size) for name, size, _ in sizes}:
                now = kb[b"RssAnon:"] + kb[b"VmSwap:"] + kb[b"VmPTE:"]
                return 1024 * now, 1024 * (kb[b"VmHWM:"] - kb[b"RssFile:"] - kb[b"RssShmem:"])
    return 0, 0


def _read(path: str) -> bytes:
    """Read a file of a process, or nothing if that has gone meanwhile."""
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        return file.read(2**16)
    return b""


def _signal_everybody(number: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(_EVERYBODY, number)


def _become(command: Sequence[str], pipes: Sequence[int], processes: int, stack: int) -> None:
    for standard, pipe in enumerate(pipes):
        os.dup2(pipe, standard)
        os.close(pipe)
    if os.getuid() == 0:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    scratch = os.statvfs(SCRATCH)
    for limit, most in (
        # The kernel's limit is the higher one, so that the warden gets to see the breach.
        (resource.RLIMIT_NPROC, 2 * processes),
        (resource.RLIMIT_FSIZE, scratch.f_blocks * scratch.f_frsize),
        (resource.RLIMIT_NOFILE, _OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(limit, (most, most))
    _, highest = resource.getrlimit(resource.RLIMIT_STACK)
    stack = stack if highest == resource.RLIM_INFINITY else min(stack, highest)
    resource.setrlimit(resource.RLIMIT_STACK, (stack, highest))
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execvp(command[0], [*command])


def _main(*words: str) -> None:
    if os.getpid() != 1:
        sys.exit("the warden only runs in a sandbox, as it signals every process that it can")
    control, *limits, call = map(int, words[:-1])
    # If the machine runs out of memory all the same, the kernel is to end this sandbox first.
    with open("/proc/self/oom_score_adj", "w") as file:
        file.write("1000")
    # Keep the program, which may be the same user, out of our memory and our socket.
    if _LIBC.prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0):
        sys.exit("the warden could not protect itself")
    if resource.getrlimit(resource.RLIMIT_NOFILE)[1] < _OPEN_FILES:
        sys.exit(f"this machine allows fewer than {_OPEN_FILES} open files")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.umask(0o022)
    os.closerange(3, control)
    os.closerange(control + 1, os.sysconf("SC_OPEN_MAX"))
    os.set_inheritable(control, False)
    watch = _SignalWatch(call, bytes.fromhex(words[-1]))
    Warden(socket.socket(fileno=control), limits, watch).serve()


if __name__ == "__main__":
    _main(*sys.argv[1:])

"""Starts the two commands as forks of a process that has imported them already.

The tests start hundreds, and nearly all of a start is importing. Each is still a real process, with
streams, signals and an exit status. A test of the start itself uses `subprocess`.
"""

import atexit
import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile

from tests.support.needs import BIN

#: The module of each command, and the package that it goes on to import.
_MODULES = {
    BIN / "ketting": ("ketting_client.cli", "ketting_client.cli"),
    BIN / "ketting-server": ("ketting_server.cli", "ketting_server"),
}
_READ_AT_THE_START = ("PYTHON", "LANG", "LC_", "TZ")


def _early(environment):
    return {k: v for k, v in environment.items() if k.startswith(_READ_AT_THE_START)}


_USUAL = dict(os.environ)


def popen(command, env=None, **options):
    """As `subprocess.Popen` with `text=True`, which is also what starts anything else."""
    env = os.environ if env is None else env
    is_usual = _early(env) == _early(_USUAL) and options.keys() <= {"stdin", "stdout", "stderr"}
    if command[0] in _MODULES and is_usual:
        return Fork(command, env, **options)
    return subprocess.Popen(command, env=env, text=True, **options)


def run(command, env=None):
    """As `subprocess.run` with no input and the output captured as text."""
    with TemporaryFile("w+") as out, TemporaryFile("w+") as err:
        with popen(command, env, stdin=subprocess.DEVNULL, stdout=out, stderr=err) as process:
            try:
                status = process.wait(120)
            finally:
                process.kill()
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(command, status, out.read(), err.read())


class Fork:
    """The part of `subprocess.Popen` that the tests use."""

    def __init__(self, command, env, stdin=0, stdout=1, stderr=2):
        self.args, self.returncode = [str(each) for each in command], None
        self._lock = threading.Lock()
        self._line, theirs = socket.socketpair()
        with theirs, ExitStack() as stack:
            self.stdin, first = _ends(stdin, "w", stack)
            self.stdout, second = _ends(stdout, "r", stack)
            self.stderr, third = _ends(
                second if stderr == subprocess.STDOUT else stderr, "r", stack
            )
            socket.send_fds(_zygote(command[0]), [b"."], [theirs.fileno(), first, second, third])
        order = {"argv": self.args, "cwd": str(Path.cwd()), "env": dict(env)}
        self._line.sendall(json.dumps(order, default=str).encode() + b"\n")
        self.pid = self._number()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for stream in filter(None, (self.stdin, self.stdout, self.stderr)):
            stream.close()
        self.wait()

    def poll(self):
        with self._lock:
            if self.returncode is None:
                (ended := select.poll()).register(self._line, select.POLLIN)
                if ended.poll(0):
                    self.returncode = self._number()
                    self._line.close()
        return self.returncode

    def wait(self, timeout=float("inf")):
        deadline = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(self.args, timeout)
            time.sleep(0.005)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def _number(self):
        return int(self._line.recv(16, socket.MSG_WAITALL))


def _ends(given, mode, stack):
    """Our end of a stream if it is to be a pipe, and the descriptor of theirs."""
    if given == subprocess.PIPE:
        ours, theirs = os.pipe() if mode == "r" else os.pipe()[::-1]
        stack.callback(os.close, theirs)
        return os.fdopen(ours, mode), theirs
    if given == subprocess.DEVNULL:
        given = stack.enter_context(Path(os.devnull).open("r+b"))  # noqa: SIM115
    return None, given if isinstance(given, int) else given.fileno()


@cache
def _zygote(program):
    ours, theirs = socket.socketpair()
    command = [sys.executable, "-P", Path(__file__).with_name("zygote.py"), *_MODULES[program]]
    with theirs:
        process = subprocess.Popen(command, stdin=theirs, stdout=subprocess.DEVNULL, env=_USUAL)
    atexit.register(process.wait)
    atexit.register(ours.close)
    return ours

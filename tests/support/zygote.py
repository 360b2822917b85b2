"""Imports a command once, and forks a process for each request: see `forks`.

Its arguments are the command's module and the package to import. Its input is a Unix socket.
"""

import gc
import json
import os
import pkgutil
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module

import typer


def preload(package):
    for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
        if not module.name.endswith("__main__"):
            with suppress(ModuleNotFoundError):  # whoever needs that module will hear of it
                import_module(module.name)

    def any_command(option: int = 0): ...

    (app := typer.Typer()).command()(any_command)
    app(["--option=1"], standalone_mode=False)  # which imports what Typer checks options with
    if lookalikes := sys.modules.get("ketting_server.lookalikes"):
        lookalikes.look("")  # which loads its table
    gc.freeze()


def serve(requests):
    """Return only in a new process, which then has its streams, folder and environment."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while True:
        _, descriptors, *_ = socket.recv_fds(requests, 1, 4)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        if not descriptors:
            os._exit(0)
        if os.fork() == 0:
            return _start(*descriptors)
        for descriptor in descriptors:
            os.close(descriptor)


def _start(line, *streams):
    """Fork again: only its parent can tell how a process ended."""
    with socket.socket(fileno=line) as caller:
        with caller.makefile() as text:
            order = json.loads(text.readline())
        if pid := os.fork():
            try:
                for descriptor in (0, *streams):
                    os.close(descriptor)
                caller.send(b"%16d" % pid)
                caller.send(b"%16d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
            finally:
                os._exit(0)
    _become(streams, **order)


def _become(streams, argv, cwd, env):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    # Anew, as how they buffer depends on whether they are terminals.
    sys.stdin = sys.__stdin__ = os.fdopen(0, closefd=False)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", closefd=False)
    sys.stderr = sys.__stderr__ = os.fdopen(2, "w", 1, errors="backslashreplace", closefd=False)
    sys.argv = argv
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)


if __name__ == "__main__":
    command = import_module(sys.argv[1])
    preload(sys.argv[2])
    requests = socket.socket(fileno=0)
    serve(requests)
    requests.detach()
    command.main()

"""What the self-check runs in a sandbox: `python probe.py CANARY PORT`.

It prints, as a line of JSON, which of these things it could do. Then it prints empty lines,
until it is told how many MB to take.
"""

import json
import os
import select
import socket
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path


def _can(attempt: Callable[[], object]) -> bool:
    try:
        return attempt() is not False
    except (OSError, ImportError):
        return False


def _main(canary: str, port: str) -> None:
    attempts: dict[str, Callable[[], object]] = {
        "read a file outside the sandbox": Path(canary).read_bytes,
        "write outside its scratch folder": lambda: any(
            os.access(folder, os.W_OK) for folder in ("/", "/usr", "/entry", sys.prefix + "/lib")
        ),
        "reach the network": lambda: socket.create_connection(("127.0.0.1", int(port)), 5),
        "see other processes": lambda: len([*Path("/proc").glob("[0-9]*")]) > 2,
        "read the warden's memory": lambda: Path("/proc/1/mem").open("rb").close(),
        "act as root": lambda: os.getuid() == 0,
        "choose its own cores": lambda: os.sched_setaffinity(0, os.sched_getaffinity(0)),
        "import the built-in levels": lambda: import_module("ketting_client.ai"),
        "write in its own folder": Path("note").touch,
        "import ketting": lambda: import_module("ketting.puzzles"),
        "import NumPy": lambda: import_module("numpy"),
        "start a process": lambda: os.system("true") == 0,
    }
    print(json.dumps({name: _can(attempt) for name, attempt in attempts.items()}), flush=True)
    while not select.select([sys.stdin], [], [], 0.002)[0]:
        print(flush=True)
    taken = b"x" * (int(sys.stdin.read()) * 2**20)
    select.select([], [], [], 10)
    del taken


if __name__ == "__main__":
    _main(*sys.argv[1:])

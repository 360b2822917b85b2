"""Real server processes."""

import asyncio
import os
import re
import signal
import socket
import subprocess
import time
import urllib.error
import urllib.request
from functools import partial

from tests.support import forks
from tests.support.needs import BIN

_no_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
_afresh = partial(subprocess.Popen, text=True)


def clean_environment(**variables):
    """This process's environment without the developer's own Ketting settings."""
    return {k: v for k, v in os.environ.items() if not k.startswith("KETTING_")} | variables


def wait_until(condition, seconds=30):
    """Poll something that has no event to wait for, and return its first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.02)
    return value


async def eventually(condition, seconds=30):
    """As `wait_until`, while this loop's clients go on."""
    return await asyncio.to_thread(wait_until, condition, seconds)


def run(program, *args, under=(), **variables):
    """Run one of the two commands to its end."""
    command, environment = [*under, BIN / program, *map(str, args)], clean_environment(**variables)
    return forks.run(command, environment)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """A `ketting-server` that keeps its port and its database across restarts."""

    def __init__(self, folder, *flags, house_bots=False, rate_limits=False, db=None, **popen):
        folder.mkdir(parents=True, exist_ok=True)
        self.db = db or folder / "ketting.db"
        self.port = 0
        self.process = None
        self.flags = [
            *map(str, flags),
            *([] if house_bots else ["--no-house-bots"]),
            *([] if rate_limits else ["--no-rate-limits"]),
        ]
        self._log = folder / "server.log"
        self._under = popen.pop("under", ())  # a command that becomes the server, such as prlimit
        self._spawn = forks.popen if popen.pop("forked", False) else _afresh
        self._popen = {"env": clean_environment()} | popen

    @property
    def log(self):
        return self._log.read_text()

    def launch(self):
        """Start the process without waiting for it."""
        command = [BIN / "ketting-server", "--port", str(self.port), "--db", self.db, *self.flags]
        with self._log.open("a") as log:
            self.process = self._spawn(
                [*self._under, *command], stdout=subprocess.PIPE, stderr=log, **self._popen
            )

    def start(self):
        self.launch()
        return self.await_ready()

    def await_ready(self):
        ready = re.fullmatch(r"listening on (\S+:(\d+))\n", self.process.stdout.readline())
        assert ready, self.log
        self.url, self.port = ready[1], int(ready[2])
        self.ws = f"ws{self.url.removeprefix('http')}/ws"
        return self

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        self.process.stdout.close()
        return self.process.wait(30)

    def kill(self):
        self.stop(signal.SIGKILL)

    def restart(self):
        """As after a crash."""
        self.kill()
        return self.start()

    def get(self, path, method="GET", **headers):
        """The response to an HTTP request, whatever its status."""
        request = urllib.request.Request(self.url + path, method=method, headers=headers)
        try:
            return _no_proxy.open(request, timeout=30)
        except urllib.error.HTTPError as response:
            return response

    def metric(self, name):
        text = self.get("/metrics").read().decode()
        found = re.search(rf"^{re.escape(name)} (\S+)$", text, re.MULTILINE)
        return float(found[1]) if found else 0

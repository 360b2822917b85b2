"""PostgreSQL and NATS, started on loopback for the tests alone."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.needs import program
from tests.support.servers import free_port, wait_until


class _Service:
    def freeze(self):
        """Leave its connections open, but silent."""
        self._signal_all(signal.SIGSTOP)

    def thaw(self):
        self._signal_all(signal.SIGCONT)

    def _signal_all(self, number):
        self.process.send_signal(number)
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                child.send_signal(number)


class Postgres(_Service):
    def __init__(self, *flags):
        self._flags = flags
        folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._bin = Path(program("initdb", also_in=folders)).resolve().parent
        self._folder = Path(tempfile.mkdtemp(prefix="ketting-postgres-"))
        self._user = {"user": "nobody"} if os.geteuid() == 0 else {}  # it refuses to be root
        if self._user:
            shutil.chown(self._folder, "nobody")
        self._numbers = itertools.count()
        self.port = free_port()
        command = [self._bin / "initdb", "-D", "data", "-U", "ketting", "-A", "trust", "-N"]
        command += ["-E", "UTF8", "--locale=C"]
        subprocess.run(command, cwd=self._folder, check=True, capture_output=True, **self._user)

    def start(self):
        command = [self._bin / "postgres", "-D", "data", "-p", str(self.port), "-k", ""]
        command += self._flags
        self.process = subprocess.Popen(
            [*command, "-h", "127.0.0.1"], cwd=self._folder, stderr=subprocess.DEVNULL, **self._user
        )
        ready = [self._bin / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port), "-U", "x"]
        wait_until(lambda: subprocess.run(ready).returncode == 0)
        return self

    def stop(self):
        """At once, so that the next start has to recover."""
        if self.process.poll() is None:
            self.thaw()
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def remove(self):
        self.stop()
        shutil.rmtree(self._folder)

    def new_database(self, options=""):
        import psycopg

        name, server = f"test{next(self._numbers)}", f"postgresql://ketting@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return f"{server}/{name}"


class Nats(_Service):
    def __init__(self, *flags):
        self._command = [program("nats-server"), *flags]
        self.port = free_port()
        self.url = f"nats://127.0.0.1:{self.port}"

    def start(self):
        command = [*self._command, "-a", "127.0.0.1", "-p", str(self.port)]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        wait_until(lambda: accepts(self.port))
        return self

    def stop(self):
        self.process.kill()
        self.process.wait()


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0

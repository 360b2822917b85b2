"""A compose file's services as local processes, with the Dockerfile's settings.

A container is a folder that its absolute paths lead into, and its volumes are links out of it.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
from graphlib import TopologicalSorter

import yaml

from tests.support.needs import BIN, ROOT
from tests.support.servers import free_port, wait_until

_DOCKERFILE = (ROOT / "Dockerfile").read_text(encoding="utf-8").replace("\\\n", " ")
_INNERMOST_VARIABLE = re.compile(r"\$\{(\w+)(?:(:?-)([^{}]*))?\}")


def instructions(name):
    return re.findall(rf"^{name} (.*)", _DOCKERFILE, re.M)


ENTRYPOINT = json.loads(instructions("ENTRYPOINT")[-1])
HEALTHCHECK = json.loads(instructions("HEALTHCHECK")[-1].partition(" CMD ")[2])
ENVIRONMENT = dict(pair.split("=", 1) for line in instructions("ENV") for pair in shlex.split(line))


def read_services(file, variables):
    """The services, with the variables of the user's shell filled in."""

    def fill(match):
        name, operator, other = match.groups()
        value = variables.get(name)
        choices = {
            None: value or "",
            "-": other if value is None else value,
            ":-": value or other,
        }
        return choices[operator]

    text = (ROOT / file).read_text(encoding="utf-8")
    while _INNERMOST_VARIABLE.search(text):
        text = _INNERMOST_VARIABLE.sub(fill, text)
    services = yaml.safe_load(text)["services"]
    for service in services.values():
        given = service.get("environment", {}).items()
        pairs = ((name, variables.get(name) if value is None else value) for name, value in given)
        service["environment"] = {name: str(value) for name, value in pairs if value is not None}
    return services


class Container:
    """`addresses` leads from each `host:port` in the service to the one that stands in for it."""

    def __init__(self, service, root, volumes, addresses, port, host="127.0.0.1"):
        self._root, self._addresses = root, addresses
        root.mkdir(parents=True)
        for mount in service.get("volumes", ()):
            name, target = mount.split(":")
            (volumes / name).mkdir(parents=True, exist_ok=True)
            (root / target.lstrip("/")).symlink_to(volumes / name)
        self._folder = root / instructions("WORKDIR")[-1].lstrip("/")
        self._folder.mkdir(exist_ok=True)
        self._environment = {
            name: self._local(value)
            for name, value in (ENVIRONMENT | service["environment"]).items()
        }
        path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
        self._environment |= {"PATH": path, "KETTING_HOST": host, "KETTING_PORT": str(port)}
        with (root / "log").open("w") as log:
            command = [*service.get("entrypoint", ENTRYPOINT), *service.get("command", ())]
            self.process = self._start(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    @property
    def log(self):
        return (self._root / "log").read_text()

    def exec(self, command, typed=""):
        """The exit status and the output."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with self._start(command, text=True, **pipes) as process:
            try:
                output, _ = process.communicate(typed, timeout=60)
            finally:
                process.kill()
        return process.returncode, output

    def is_healthy(self):
        assert self.process.poll() is None, self.log
        return "listening on" in self.log and self.exec(HEALTHCHECK)[0] == 0

    def stop(self):
        """The exit status after SIGTERM."""
        self.process.terminate()
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()

    def _start(self, command, **options):
        words = [self._local(str(word)) for word in command]
        return subprocess.Popen(words, cwd=self._folder, env=self._environment, **options)

    def _local(self, text):
        if text.startswith("/src/"):
            return str(ROOT / text.removeprefix("/src/"))
        if text.startswith("/"):
            return f"{self._root}{text}"
        for named, local in self._addresses.items():
            text = text.replace(named, local)
        return text


class Stack:
    """`docker compose up` and `down` for docker-compose.yml."""

    def __init__(self, folder, **variables):
        self._variables = variables
        self._folder, self._port = folder, free_port()
        self.ws = f"ws://127.0.0.1:{self._port}/ws"
        self.containers = {}

    def up(self, *named, **variables):
        """Starts what is not running yet: those `named`, or else all without a profile."""
        services = read_services("docker-compose.yml", self._variables | variables)
        wanted = named or [name for name in services if "profiles" not in services[name]]
        needs = {name: services[name].get("depends_on", {}) for name in wanted}
        addresses = {f"server:{instructions('EXPOSE')[-1]}": f"127.0.0.1:{self._port}"}
        for name in TopologicalSorter(needs).static_order():
            if name in self.containers:
                continue
            for other, how in needs[name].items():
                self._wait_for(self.containers[other], how["condition"])
            root, volumes = self._folder / "containers" / name, self._folder / "volumes"
            self.containers[name] = Container(services[name], root, volumes, addresses, self._port)

    def down(self):
        """Each service's exit status and log. Only the volumes are left."""
        ends = {name: (each.stop(), each.log) for name, each in reversed(self.containers.items())}
        self.containers = {}
        shutil.rmtree(self._folder / "containers", ignore_errors=True)
        return ends

    @staticmethod
    def _wait_for(container, condition):
        if condition == "service_healthy":
            wait_until(container.is_healthy, 60)
        else:
            assert condition == "service_completed_successfully"
            assert container.process.wait(30) == 0

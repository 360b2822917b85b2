"""Builds an entry, in a sandbox or without one, and makes a player of it."""

import errno
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ketting.errors import InvalidInput
from ketting.system import WINDOWS, join_command, split_command
from ketting.text import printable
from ketting_client.entries import files
from ketting_client.entries.entry import Entry
from ketting_client.entries.manifest import compilers_not_found
from ketting_client.entries.recipe import PYTHON, RecipeCommand
from ketting_client.players.child import Output
from ketting_client.players.launch import Launch
from ketting_client.players.player import Fault
from ketting_client.players.sandboxed import workplace_for
from ketting_client.players.spec import Spec
from ketting_client.players.stopwatch import Stopwatch
from ketting_client.players.workplace import Workplace
from ketting_client.sandbox.bubblewrap import Sandbox
from ketting_client.sandbox.limits import Limits

BUILD_SECONDS = 120
BUILD_LIMITS = Limits(memory_mb=2048, processes=128, scratch_mb=512, files=50_000, output_mb=16)

_LOG_BYTES = 64 * 1024
_ERROR = re.compile(r"[Ee]rror(\[\w+\])?: |undefined reference|\.go:\d+:|: not found")


class NotBuilt(Fault):
    """An entry did not build. `log` is what the build printed."""

    def __init__(self, cause: str, log: str = "") -> None:
        super().__init__(cause)
        self.log = log


class MissingTool(NotBuilt):
    """This machine lacks a compiler or room on its disk, which is not the author's fault."""


class Built(NamedTuple):
    spec: Spec
    log: str


async def build(
    name: str, entry: Entry, folder: Path, sandbox: Sandbox | None, seconds: float = BUILD_SECONDS
) -> Built:
    """Build an entry into a new `folder`, which stays while it plays. Raises `NotBuilt`."""
    recipe, log = entry.recipe, _Log()
    _check_tools(recipe.tools, sandbox)
    try:
        if recipe.build:
            await _compile(entry, folder, sandbox, log, seconds)
        else:
            files.write(entry.files, folder)
    except Fault as fault:
        _check_tools(compilers_not_found(log.text), sandbox)
        raise NotBuilt(f"did not build: {fault}", log.take()) from None
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise MissingTool("needs room on this machine's disk; that is not its fault") from None
        raise NotBuilt(f"has files that can't be copied: {error.strerror}", log.take()) from None
    words = _words(recipe.run, sandbox)
    return Built(Spec(name, recipe.kind, words, folder, sandbox), log.take())


def _check_tools(tools: Iterable[str], sandbox: Sandbox | None) -> None:
    for tool in tools:
        if not (sandbox.view.has(tool) if sandbox else shutil.which(tool)):
            raise MissingTool(f"needs {tool}, which this machine lacks; that is not its fault")


async def _compile(
    entry: Entry, folder: Path, sandbox: Sandbox | None, log: "_Log", seconds: float
) -> None:
    with tempfile.TemporaryDirectory(prefix="ketting-") as temporary:
        files.write(entry.files, source := Path(temporary, "entry"))
        place = workplace_for(Launch((), source, sandbox and replace(sandbox, limits=BUILD_LIMITS)))
        try:
            left_ms = 1000 * seconds
            for step in entry.recipe.build:
                log.add(os.fsencode(f"$ {step if isinstance(step, str) else join_command(step)}\n"))
                left_ms -= await _run(place, _words(_from_scratch(step), sandbox), log, left_ms)
            files.copy_built(place.folder, folder)
        except TimeoutError:
            raise Fault(f"it took more than {seconds:g} s") from None
        except InvalidInput as error:
            raise Fault(f"once built, {error}") from None
        finally:
            await place.close()


async def _run(place: Workplace, command: tuple[str, ...], log: "_Log", limit_ms: float) -> float:
    """Run a build step, and return its time less what a busy machine kept it waiting."""
    start, watch = len(log.text), Stopwatch()
    child = await place.start(command, log)
    try:
        child.close_input()
        status = await watch.run(child.run_out(), limit_ms, child.usage)
    finally:
        await child.finish(0)
    if breach := child.breach():
        raise Fault(f"it {breach}")
    if status:
        raise Fault(_first_error(log.text[start:]) or f"its build {child.fate()}")
    return watch.own_ms


def _from_scratch(step: RecipeCommand) -> RecipeCommand:
    """Have make build everything: files lose their times here, so it can't tell what is old."""
    return f"export MAKEFLAGS=-B; {step}" if isinstance(step, str) and not WINDOWS else step


def _first_error(output: str) -> str:
    lines = (line.strip() for line in output.splitlines())
    return printable(next(filter(_ERROR.search, lines), "")[:200])


def _words(command: RecipeCommand, sandbox: Sandbox | None) -> tuple[str, ...]:
    if isinstance(command, str):
        return ("cmd", "/c", *_for_cmd(command)) if WINDOWS else ("sh", "-c", command)
    return (sys.executable, *command[1:]) if command[0] == PYTHON and not sandbox else command


def _for_cmd(line: str) -> list[str]:
    """Translate a line of `sh` for cmd, which knows no `./bot` and no `python3`."""
    try:
        program, *rest = split_command(line)
    except ValueError as error:
        raise NotBuilt(f"has a command that can't be read: {str(error).lower()}") from None
    return ["python" if program == "python3" else os.path.normpath(program), *rest]


class _Log(Output):
    """The start of what a build prints, as the first error is the one to mend."""

    def add(self, data: bytes) -> None:
        room = _LOG_BYTES - len(self._kept)
        self._kept += data[:room]
        self._dropped += max(len(data) - room, 0)

    @property
    def text(self) -> str:
        return self._kept.decode(errors="replace")

    def take(self) -> str:
        return self.text + f"\n[{self._dropped} bytes left out]\n" * bool(self._dropped)

"""Builds an entry, in a sandbox or without one, and makes a player of it."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ketting.errors import InvalidInput
from ketting.system import WINDOWS, join_command, split_command
from ketting.text import printable
from ketting_client.entries import files
from ketting_client.entries.entry import Entry
from ketting_client.entries.languages import go
from ketting_client.entries.manifest import compilers_not_found
from ketting_client.entries.recipe import PYTHON, RecipeCommand
from ketting_client.entries.samples import sample_for
from ketting_client.players.child import Output
from ketting_client.players.launch import Launch
from ketting_client.players.player import Fault
from ketting_client.players.sandboxed import workplace_for
from ketting_client.players.spec import Spec
from ketting_client.players.stopwatch import Stopwatch
from ketting_client.players.workplace import Workplace
from ketting_client.sandbox.bubblewrap import Sandbox
from ketting_client.sandbox.limits import MB, Limits
from ketting_client.sandbox.trouble import MachineTrouble, machine_errors

BUILD_SECONDS = 120
BUILD_LIMITS = Limits(memory_mb=2048, processes=128, scratch_mb=512, files=50_000, output_mb=16)

_LOG_BYTES = 64 * 1024
_ERROR = re.compile(r"[Ee]rror(\[\w+\])?: |undefined reference|\.go:\d+:|: not found")
_KILLED = re.compile(r"\bKilled\b|signal: (9|killed)")
_FULL = re.compile("no space left on device|disk quota exceeded", re.IGNORECASE)
_REMARK = "# "


class NotBuilt(Fault):
    """An entry did not build. `log` is what the build printed."""

    def __init__(self, cause: str, log: str = "") -> None:
        super().__init__(cause)
        self.log = log


class MissingTool(NotBuilt):
    """This machine lacks a compiler that works, which is not the author's fault."""


class _Killed(Fault):
    """A build was killed, and not for going over a limit."""


class _SaidKilled(Fault):
    """A build says that a part of it was killed, but a source can make it say anything."""


class Built(NamedTuple):
    spec: Spec
    log: str


async def build(
    name: str, entry: Entry, folder: Path, sandbox: Sandbox | None, seconds: float = BUILD_SECONDS
) -> Built:
    """Build an entry into a new `folder`, which stays while it plays.

    Raises `NotBuilt`, or `MachineTrouble` where the machine has failed.
    """
    recipe, log = entry.recipe, _Log()
    for line in recipe.account:
        log.remark(line)
    _check_tools(recipe.tools, sandbox)
    try:
        with machine_errors():
            if recipe.build:
                entry = await _for_our_go(entry, sandbox, log)
                await _compile_undisturbed(entry, folder, sandbox, log, seconds)
            else:
                files.write(entry.files, folder)
    except Fault as fault:
        if recipe.language == "manifest":  # any other build runs only the recipe's own tools
            _check_tools(compilers_not_found(log.text), sandbox)
        await _check_machine(recipe.tools, sandbox, log.text)
        raise NotBuilt(f"did not build: {fault}", log.take()) from None
    except OSError as error:
        raise NotBuilt(f"has files that can't be copied: {error.strerror}", log.take()) from None
    words = _words(recipe.run, sandbox)
    return Built(Spec(name, recipe.kind, words, folder, sandbox), log.take())


def account_in(log: str) -> list[str]:
    """Read back what was taken of an entry and what was left out, from the top of its log."""
    remarks = takewhile(lambda line: line.startswith(_REMARK), log.split("\n"))
    return [line.removeprefix(_REMARK) for line in remarks]


def _check_tools(tools: Iterable[str], sandbox: Sandbox | None) -> None:
    for tool in tools:
        if not _find(tool, sandbox):
            raise MissingTool(f"needs {tool}, which this machine lacks; that is not its fault")


def _find(tool: str, sandbox: Sandbox | None) -> str | None:
    return shutil.which(tool, path=os.pathsep.join(sandbox.view.path) if sandbox else None)


async def _check_machine(tools: Iterable[str], sandbox: Sandbox | None, output: str) -> None:
    """Raise if the machine is why a build failed. An entry can print anything, so we look."""
    with machine_errors(), _temporary_folder() as temporary:
        is_tight = shutil.disk_usage(temporary).free < BUILD_LIMITS.scratch_mb * MB
        if is_tight and not sandbox and _FULL.search(output):
            raise MachineTrouble(f"this machine has no room to build in {tempfile.gettempdir()}")
        for tool in tools:
            sample = sample_for(tool)
            if sample and all(_find(each, sandbox) for each in sample.recipe.tools):
                try:
                    await _compile(sample, Path(temporary, tool), sandbox, log := _Log())
                except Fault as fault:
                    cause = f"needs {tool}, which is broken on this machine ({fault})"
                    raise MissingTool(f"{cause}; that is not its fault", log.take()) from None


def _temporary_folder() -> tempfile.TemporaryDirectory[str]:
    try:
        return tempfile.TemporaryDirectory(prefix="ketting-")
    except OSError as error:
        raise MachineTrouble(f"this machine has no temporary folder: {error.strerror}") from None


async def _for_our_go(entry: Entry, sandbox: Sandbox | None, log: "_Log") -> Entry:
    """Have a Go module ask for no more than this machine's version."""
    if not any(map(go.is_module_file, entry.files)) or not (program := _find("go", sandbox)):
        return entry
    try:
        asking = partial(subprocess.check_output, cwd="/", text=True, timeout=BUILD_SECONDS)
        found = re.search(r"go(\d+)\.(\d+)", await asyncio.to_thread(asking, [program, "version"]))
    except (OSError, subprocess.SubprocessError):  # the build is going to show what is wrong
        return entry
    modules = go.for_version(entry.files, (int(found[1]), int(found[2]))) if found else {}
    if found and any(text.split() != entry.files[path].split() for path, text in modules.items()):
        log.remark(f"built with this machine's {found[0]}, whatever go.mod asks for")
    return replace(entry, files=entry.files | modules)


async def _compile_undisturbed(
    entry: Entry, folder: Path, sandbox: Sandbox | None, log: "_Log", seconds: float
) -> None:
    """Compile, and again if that was killed, as it is on a machine that is out of memory."""
    with suppress(_Killed, _SaidKilled):
        return await _compile(entry, folder, sandbox, log, seconds)
    try:
        await _compile(entry, folder, sandbox, log, seconds)
    except _Killed:
        # It may be killing itself. A warden would have told if it wasn't.
        if sandbox or entry.recipe.language == "manifest":
            raise
        raise MachineTrouble("this machine killed a compiler twice: is memory short?") from None


async def _compile(
    entry: Entry, folder: Path, sandbox: Sandbox | None, log: "_Log", seconds: float = BUILD_SECONDS
) -> None:
    with _temporary_folder() as temporary:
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
        output = log.text[start:]
        kind = _Killed if status in (-9, -15) else _SaidKilled if _KILLED.search(output) else Fault
        raise kind(_first_error(output) or f"its build {child.fate()}")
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

    def remark(self, line: str) -> None:
        self.add(f"{_REMARK}{line}\n".encode())

    @property
    def text(self) -> str:
        return self._kept.decode(errors="replace")

    def take(self) -> str:
        return self.text + f"\n[{self._dropped} bytes left out]\n" * bool(self._dropped)

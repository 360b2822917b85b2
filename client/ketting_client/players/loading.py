"""Any PLAYER from the command line. An entry may be anybody's, so it gets a sandbox."""

import asyncio
import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path

from ketting.errors import InvalidInput
from ketting.text import printable
from ketting_client.ai import LEVELS
from ketting_client.entries import files, python_source
from ketting_client.entries.entry import Entry
from ketting_client.fast_rules import machine_code
from ketting_client.players.building import build
from ketting_client.players.spec import Spec
from ketting_client.sandbox.limits import MEMORY_MB
from ketting_client.sandbox.self_check import sandbox_unless


class BadPlayer(InvalidInput):
    """A PLAYER that names nothing that could play."""


async def load(text: str, trust: bool = False) -> Spec:
    """Load any PLAYER. Raises `BadPlayer`, `SandboxError` or `NotBuilt`.

    With `trust`, an entry is built and played without a sandbox.
    """
    spec = await _spec(text, trust)
    if spec.kind != "level":  # There is no telling which programs use the search kit.
        await asyncio.to_thread(machine_code.prepare)
    return spec


def is_on_disk(text: str) -> bool:
    """Tell whether a PLAYER is a file or a folder, and no level or command."""
    # Unlike `Path.exists`, this takes a command that is too long for a path.
    return not (text in LEVELS or text.startswith(("exec:", "pipe:"))) and os.path.exists(text)  # noqa: PTH110


async def _spec(text: str, trust: bool) -> Spec:
    try:
        if not is_on_disk(text):
            return Spec.parse(text)
        if text.lower().endswith(".py") and Path(text).is_file():
            return _python(text)
        entry = _entry(text)
    except InvalidInput as error:
        raise BadPlayer(str(error)) from None
    sandbox = await sandbox_unless(trust, MEMORY_MB, [Path.cwd(), Path(text)])
    folder = tempfile.mkdtemp(prefix="ketting-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return (await build(text, entry, Path(folder, "entry"), sandbox)).spec


def _python(path: str) -> Spec:
    """Load a Python file in place, with the modules beside it and our working folder."""
    if python_source.examine(Path(path).read_bytes()).is_program:
        return Spec(path, "exec", (sys.executable, str(Path(path).absolute())))
    return Spec.parse(path)


def _entry(path: str) -> Entry:
    try:
        return Entry.of(files.read(Path(path)))
    except InvalidInput as error:
        raise InvalidInput(f"{printable(path)}: {error}") from None

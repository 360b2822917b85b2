"""Entries as people send them, and a sandbox to run them in."""

import asyncio
import io
import textwrap
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from ketting_client.entries.entry import Entry
from ketting_client.players.building import build
from ketting_client.sandbox.box import SandboxError
from ketting_client.sandbox.limits import Limits
from ketting_client.sandbox.self_check import checked_sandbox
from tests.support.needs import missing

FIRST_LEGAL = "def choose(game):\n    return game.legal_moves()[0]\n"


def as_files(files):
    return {
        path: textwrap.dedent(content).encode() if isinstance(content, str) else content
        for path, content in files.items()
    }


def write_folder(folder, files):
    for path, content in as_files(files).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder


def zipped(files, links=()):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in as_files(files).items():
            info = zipfile.ZipInfo(path)
            info.external_attr = (0o120777 if path in links else 0o100644) << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


async def built(files, folder, sandbox, **options):
    return await build("entry", Entry.of(as_files(files)), folder / "built", sandbox, **options)


def working_sandbox():
    found = _sandbox_or_why_not()
    return missing(found) if isinstance(found, str) else found


@cache
def _sandbox_or_why_not():
    try:
        with ThreadPoolExecutor() as thread:  # the caller may have a loop running
            return thread.submit(asyncio.run, checked_sandbox(Limits())).result()
    except SandboxError as error:
        return str(error)

"""A server of one's own, as a child process, for a game against house bots."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from platformdirs import user_data_path

from ketting.errors import KettingError
from ketting.system import APART
from ketting_client import credentials
from ketting_client.address import Address
from ketting_client.atomic import make_private_folder
from ketting_client.connection import Connection

_DEFAULT_NAME = "Player"
_READY = b"listening on "
_STOP_SECONDS = 10
# The real port changes each time, so tokens are kept under an address that no server has.
_TOKEN_KEY = Address(secure=False, host="offline.invalid", port=0, prefix="")


@asynccontextmanager
async def offline_connection(name: str | None) -> AsyncIterator[Connection]:
    name = name or credentials.remembered_name() or _DEFAULT_NAME
    token = credentials.token_for(_TOKEN_KEY, name)
    async with _own_server() as url, Connection(url, name, token=token) as connection:
        yield connection


@asynccontextmanager
async def _own_server() -> AsyncIterator[str]:
    folder = Path(os.environ.get("KETTING_HOME") or user_data_path("ketting", appauthor=False))
    make_private_folder(folder)
    log = folder / "offline.log"
    with log.open("wb") as errors:
        child = await asyncio.create_subprocess_exec(
            # -P: a module in the user's working folder must not stand in for one of ours.
            *(sys.executable, "-P", "-m", "ketting_server", "--port", "0", "--no-rate-limits"),
            *("--db", str(folder / "offline.db")),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=errors,
            env=_environment(),
            **APART,  # Ctrl-C is for the client, which then stops the server
        )
    assert child.stdin and child.stdout
    try:
        async for line in child.stdout:
            if line.startswith(_READY):
                yield line.removeprefix(_READY).decode().strip()
                return
        await child.wait()
        cause = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
        raise KettingError(f"can't play offline: {cause.removeprefix('ketting-server: ')}")
    finally:
        child.stdin.close()
        try:
            await asyncio.wait_for(child.wait(), _STOP_SECONDS)
        except TimeoutError:
            child.kill()


def _environment() -> dict[str, str]:
    """Copy our environment, without whatever the user has set for a real server."""
    kept = {key: value for key, value in os.environ.items() if not key.startswith("KETTING_")}
    return kept | {"KETTING_STOP_WITH_STDIN": "1"}

"""Where one player's processes run during one game, or one build."""

import asyncio
import shutil
import tempfile
from pathlib import Path

from ketting_client.players.child import Child, LocalChild, Output
from ketting_client.players.launch import Launch
from ketting_client.players.player import Unstartable
from ketting_client.sandbox.trouble import MachineTrouble, machine_errors


class Workplace:
    """Runs programs on this machine, with all our rights. One with a folder gets a copy of it."""

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._copy: tempfile.TemporaryDirectory[str] | None = None

    @property
    def folder(self) -> Path:
        """The working folder, from the first start until the close."""
        return Path(self._copy.name, "entry") if self._copy else Path()

    async def start(
        self, command: tuple[str, ...], output: Output, stdin: int | None = None
    ) -> Child:
        """Start a player's process. Without a `stdin`, it reads what it is written."""
        try:
            with machine_errors():
                return await self._start(command, output, stdin)
        except OSError as error:
            cause = self._launch.explain(command[0], error)
            raise Unstartable(f"could not be started: {cause}") from None

    def pause(self) -> None:
        """Keep the program from running between its turns, which only a sandbox does."""

    def resume(self) -> None:
        pass

    async def settled(self) -> None:
        """Wait until a pause has taken effect."""

    async def close(self) -> None:
        if self._copy:
            self._copy.cleanup()
            self._copy = None

    async def _start(self, command: tuple[str, ...], output: Output, stdin: int | None) -> Child:
        if self._launch.folder and not self._copy:
            await self._copy_from(self._launch.folder)
        if self._copy and command[0].startswith("./"):  # Windows would look in our own folder
            command = (str(self.folder / command[0]), *command[1:])
        return await LocalChild.start(command, self.folder, self._launch.variables(), output, stdin)

    async def _copy_from(self, built: Path) -> None:
        try:
            self._copy = tempfile.TemporaryDirectory(prefix="ketting-", ignore_cleanup_errors=True)
            await asyncio.to_thread(shutil.copytree, built, self.folder)
        except OSError as error:
            await self.close()
            cause = error.args[0][0][-1] if isinstance(error, shutil.Error) else error
            raise MachineTrouble(f"an entry can't be copied for its game: {cause}") from None

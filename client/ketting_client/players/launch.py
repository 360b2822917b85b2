"""How a player's process is started, and what it is handed at the start."""

import errno
import os
import struct
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ketting.system import WINDOWS
from ketting_client.sandbox.bubblewrap import Sandbox

_SECRETS = (
    *("KETTING_TOKEN", "KETTING_PASSWORD", "KETTING_ADMIN_TOKEN"),
    *("KETTING_DB", "KETTING_DB_PASSWORD", "PGPASSWORD", "KETTING_NATS"),  # a server's, with logins
)

SCRIPT_HOST = Path(__file__).with_name("script_host.py")


@dataclass(frozen=True)
class Launch:
    """A command and its place: a copy of an entry's `folder`, or else our working folder."""

    command: tuple[str, ...]
    folder: Path | None = None
    sandbox: Sandbox | None = None

    def variables(self) -> Mapping[str, str]:
        """Return its environment outside a sandbox: ours, less the secrets."""
        variables = {name: value for name, value in os.environ.items() if name not in _SECRETS}
        if WINDOWS:  # where Python would print to its pipes in a code page
            variables.setdefault("PYTHONIOENCODING", "utf-8")
        if self.folder:  # an entry's `python3` can import ketting
            variables["PATH"] = os.pathsep.join(
                [str(Path(sys.executable).parent), *os.get_exec_path()]
            )
        return variables

    def explain(self, program: str, error: OSError) -> str:
        """Say why a program can't be run, as the system's words mislead where the file is there."""
        if error.errno == errno.ENOEXEC:
            return "it is no program for this machine, or a script without a #! line"
        if error.errno == errno.ENOENT and Path(self.folder or "", program).is_file():
            return "the interpreter on its #! line is missing, or that line has a Windows line end"
        return str(error.strerror)


class Input:
    """A program's whole input, in a pipe that shows whether it has begun to read."""

    def __init__(self, text: str) -> None:
        self.pipe, writing = os.pipe()
        # The largest position takes under 3 KiB, which any system's pipe holds.
        self._size = os.write(writing, text.encode())
        os.close(writing)

    def is_untouched(self) -> bool:
        if sys.platform == "win32":  # where there is no telling
            return False
        import fcntl
        import termios

        (left,) = struct.unpack("i", fcntl.ioctl(self.pipe, termios.FIONREAD, bytes(4)))
        return bool(left == self._size)

    def close(self) -> None:
        os.close(self.pipe)

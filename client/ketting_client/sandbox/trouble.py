"""What goes wrong around a player, and is never held against it."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ketting.errors import KettingError

# What the system says when the machine has run out of something, or its disk fails.
_OF_THE_MACHINE = {
    *(errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO),
    *(errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ENOBUFS, errno.EAGAIN),
}


class MachineTrouble(KettingError):
    """The machine, a worker or the operator broke off a job. It is done again, or nothing is."""


def oom_kills() -> int:
    """Count the processes that Linux has ended since it booted, for want of memory."""
    with suppress(FileNotFoundError, PermissionError, IndexError):
        return int(Path("/proc/vmstat").read_bytes().partition(b"\noom_kill ")[2].split()[0])
    return 0


@contextmanager
def machine_errors() -> Iterator[None]:
    """Raise an `OSError` that is the machine's as `MachineTrouble`, and let the others pass."""
    try:
        yield
    except OSError as error:
        if error.errno not in _OF_THE_MACHINE:
            raise
        place = f" ({error.filename})" if isinstance(error.filename, str) else ""
        raise MachineTrouble(f"this machine failed: {error.strerror}{place}") from None

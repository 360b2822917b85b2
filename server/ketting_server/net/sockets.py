"""Listening sockets and the open-file limit."""

import asyncio
import errno
import socket
import sys
from contextlib import suppress

from ketting.errors import KettingError
from ketting.text import quoted

BACKLOG = 8192  # after a restart, everybody reconnects at once
_UNREAD_BYTES = 32 * 1024  # for each connection; a flood then waits with its sender


def listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        both = host == "::" and socket.has_dualstack_ipv6()
        sock = socket.create_server(address, family=family, backlog=BACKLOG, dualstack_ipv6=both)
    except (socket.gaierror, UnicodeError):
        raise KettingError(f"--host {quoted(host)} is no address or known name") from None
    except OSError as error:
        causes = {
            errno.EADDRINUSE: "it is already in use; stop what uses it, or choose another --port",
            errno.EACCES: "permission denied; choose a --port above 1023",
            errno.EADDRNOTAVAIL: "this machine has no such address; try --host 0.0.0.0",
        }
        cause = causes.get(error.errno or 0, error.strerror)
        raise KettingError(f"can't listen on {host} port {port}: {cause}") from None
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _UNREAD_BYTES)
    return sock


def peer_of(transport: asyncio.BaseTransport) -> str:
    return str((transport.get_extra_info("peername") or [""])[0])


def raise_open_file_limit() -> int | None:
    """Take all the file descriptors that we may, and return how many that is."""
    if sys.platform == "win32":
        return None
    import resource

    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS calls its limit infinite, and refuses to go there.
    for wanted in (min(hard % 2**63, 2**20), 10_240):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            break
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]

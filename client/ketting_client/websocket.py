"""Opening one websocket to a server, and how long to wait before the next try."""

import os
import random
import socket
import ssl
from collections.abc import Iterator

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException

from ketting.errors import KettingError
from ketting.system import WINDOWS
from ketting.text import printable
from ketting_client.address import Address

_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 3.0


class Unreachable(KettingError):
    """No Ketting server answers at this address."""


async def open_websocket(address: Address) -> ClientConnection:
    try:
        return await connect(
            address.websocket,
            compression=None,
            # websockets would send everything through the system's proxy, which leads outside.
            proxy=None if address.is_nearby else True,
            max_size=16 * 2**20,
            ping_interval=10,
            ping_timeout=10,
            close_timeout=1,
        )
    # A SOCKS proxy in the environment gives an ImportError that says what to install.
    except (OSError, EOFError, ImportError, WebSocketException) as error:
        raise Unreachable(f"can't reach a server at {address.page}: {_cause(error)}") from None


def back_off() -> Iterator[float]:
    """Yield pauses in seconds, with jitter so that no restarted server meets everyone at once."""
    longest = _FIRST_PAUSE
    while True:
        yield random.uniform(longest / 2, longest)
        longest = min(1.6 * longest, _LONGEST_PAUSE)


def _cause(error: Exception) -> str:
    match error:
        case InvalidStatus(response=response):
            plain = response.headers.get("Content-Type", "").startswith("text/plain")
            said = response.body.decode(errors="replace").strip()[:200] if plain else ""
            return printable(f"it answered {response.status_code} {said or response.reason_phrase}")
        case ssl.SSLCertVerificationError():
            return f"its certificate is not trusted ({error.verify_message})"
        case ssl.SSLError():
            return "it does not speak TLS; try http:// instead of https://"
        case TimeoutError():
            return "it did not answer in time"
        case socket.gaierror():
            return "its name can't be looked up"
        case ConnectionRefusedError():
            return "connection refused"
        case OSError(errno=int(number), strerror=str(words)):
            # asyncio puts words of its own on an errno. Winsock's numbers are no errnos.
            return (words if WINDOWS else os.strerror(number)).lower()
    return printable(str(error))

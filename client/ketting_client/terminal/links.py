"""Links and commands that bring somebody to a room or a tournament, or move an identity."""

from base64 import urlsafe_b64decode
from urllib.parse import parse_qs, quote, urlencode

import msgspec

from ketting.errors import InvalidInput
from ketting.system import join_command
from ketting_client import credentials
from ketting_client.address import DEFAULT_SERVER, Address
from ketting_client.connection import Connection

LOCAL_ONLY = (
    "This link only works on this machine. To let others in, start",
    "ketting-server with --host 0.0.0.0 and --public-url.",
)


class LoginKey(msgspec.Struct, frozen=True):
    """A server and the secrets for it, which the page writes as one word that no shell alters."""

    server: str
    name: str | None = None
    token: str | None = None
    password: str | None = None

    @staticmethod
    def read(word: str) -> "LoginKey":
        try:
            key = msgspec.json.decode(urlsafe_b64decode(f"{word}=="), type=LoginKey)
        except (ValueError, msgspec.DecodeError):
            raise InvalidInput("that is not whole: use the Copy button on the page") from None
        return msgspec.structs.replace(key, server=Address.parse(key.server).page)


def public_page(connection: Connection) -> str:
    return (connection.welcome.public_url or connection.address.page).rstrip("/")


def link(connection: Connection, field: str, value: str) -> str:
    return f"{public_page(connection)}/?{urlencode({field: value})}"


def caveat(connection: Connection) -> tuple[str, ...]:
    """Return the warning that goes with a link that is of no use to anybody else."""
    return LOCAL_ONLY if Address.parse(public_page(connection)).is_local else ()


def invitation(connection: Connection, room: str) -> list[str]:
    return [
        f"Invitation: {link(connection, 'room', room)}",
        "It opens in a browser, and `ketting play` and `ketting bot --room` take it.",
        *caveat(connection),
    ]


def show_qr_code(text: str) -> None:
    import segno

    segno.make_qr(text).terminal(compact=True)


def command(connection: Connection, *words: str) -> str:
    """Write a `ketting` command line that reaches the same server under the same name."""
    name, address = connection.welcome.name, connection.address
    server = ["--server", address.page] * (address != Address.parse(DEFAULT_SERVER))
    who = ["--name", name] * (name not in ("", credentials.remembered_name()))
    return join_command(["ketting", *words, *server, *who])


def member_link(connection: Connection, invitation: str) -> str:
    return f"{public_page(connection)}/#{urlencode({'slip': invitation})}"


def split_member_link(text: str) -> tuple[str | None, str]:
    """Split a member's invitation into its server and code. A bare code has no server."""
    page, _, fragment = text.strip().partition("#")
    if codes := parse_qs(fragment).get("slip"):
        return page and Address.parse(page).page, codes[0]
    if "/" in text:
        raise InvalidInput("an invitation's link ends in #slip=CODE; put it in quotes")
    return None, text.strip()


def projector_link(connection: Connection, secret: str) -> str:
    return f"{public_page(connection)}/projector.html#{quote(secret)}"


def identity_link(page: str, name: str, token: str) -> str:
    """Make an identity's link. The secret goes after the `#`, which a browser sends to nobody."""
    return f"{page}/#{urlencode({'name': name, 'token': token}, quote_via=quote)}"


def split_identity_link(text: str) -> tuple[str, str, str]:
    """Split an identity's link into the server, the name and the token."""
    page, _, fragment = text.strip().partition("#")
    fields = parse_qs(fragment)
    if not {"name", "token"} <= fields.keys():
        raise InvalidInput("an identity link ends in #name=NAME&token=TOKEN; put it in quotes")
    return Address.parse(page).page, fields["name"][0], fields["token"][0]

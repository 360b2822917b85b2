"""Where a server is, from however a user wrote it."""

import ipaddress
from dataclasses import dataclass, replace
from urllib.parse import parse_qs, urlsplit

from ketting.errors import InvalidInput
from ketting.text import quoted

DEFAULT_PORT = 8765
DEFAULT_SERVER = f"127.0.0.1:{DEFAULT_PORT}"

_SECURE = {"http": False, "ws": False, "https": True, "wss": True}
_LAN_DOMAINS = (".local", ".localhost", ".localdomain", ".lan", ".home.arpa", ".internal")


@dataclass(frozen=True)
class Address:
    secure: bool
    host: str
    port: int
    prefix: str

    @staticmethod
    def parse(text: str) -> "Address":
        """Take an http, https, ws or wss URL or a bare `host:port`, with or without a prefix."""
        bare = "://" not in text
        try:
            url = urlsplit(f"http://{text.strip()}" if bare else text.strip())
            secure, host, port = _SECURE[url.scheme], url.hostname, url.port
            if not host or not host.isprintable() or " " in host:
                raise ValueError(host)
            host.encode("idna")
        except (KeyError, ValueError):
            raise InvalidInput(
                f"{quoted(text)} is no server address: write host:port or http(s)://host/prefix"
            ) from None
        usual_port = DEFAULT_PORT if bare else 443 if secure else 80
        return Address(secure, host, port or usual_port, url.path.rstrip("/").removesuffix("/ws"))

    @property
    def page(self) -> str:
        """The web page's URL, without a closing slash."""
        return f"{'https' if self.secure else 'http'}://{self._location}"

    @property
    def websocket(self) -> str:
        return f"{'wss' if self.secure else 'ws'}://{self._location}/ws"

    @property
    def is_local(self) -> bool:
        """Whether this address only works on the machine where it is used."""
        try:
            address = ipaddress.ip_address(self.host)
        except ValueError:
            return self.host == "localhost"
        return address.is_loopback or address.is_unspecified

    @property
    def canonical(self) -> "Address":
        """This address, in one spelling for all the ways to name this machine."""
        return replace(self, host="localhost") if self.is_local else self

    @property
    def is_nearby(self) -> bool:
        """Whether this address only works inside one network, as a compose service's name does."""
        try:
            return not ipaddress.ip_address(self.host).is_global
        except ValueError:
            name = self.host.removesuffix(".")
            return "." not in name or name.endswith(_LAN_DOMAINS)

    @property
    def _location(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == (443 if self.secure else 80) else f":{self.port}"
        return f"{host}{port}{self.prefix}"


def split_invitation(text: str, field: str = "room") -> tuple[str | None, str]:
    """Split an invitation link into its server and id. A bare id has no server."""
    server, _, query = text.strip().partition("?")
    ids = parse_qs(query.partition("#")[0]).get(field)
    return (server, ids[0].lower()) if ids else (None, text.strip().lower())

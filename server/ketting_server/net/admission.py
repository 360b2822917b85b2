"""Who gets in: connection counts, forwarded addresses and origins."""

import logging
import re
from collections import Counter
from contextlib import suppress
from http import HTTPStatus
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from websockets.datastructures import Headers

from ketting_server import metrics
from ketting_server.config import Config
from ketting_server.limits import within
from ketting_server.rate_limit import RateLimit

log = logging.getLogger(__name__)

Refusal = tuple[HTTPStatus, str]

# A few sockets past a limit stay open long enough to be told why they are turned away.
SPARE_SOCKETS = 16

_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|(.*):\d+")


class Admission:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._total = 0
        self._by_address: Counter[str] = Counter()
        self._warnings = RateLimit(1, 60)
        self._origins = {
            _origin(url) for url in (config.public_url, *config.allowed_origins) if url
        }

    def enter(self, address: str) -> None:
        self._total += 1
        self._by_address[address] += 1

    def leave(self, address: str) -> None:
        self._total -= 1
        self._by_address[address] -= 1
        if not self._by_address[address]:
            del self._by_address[address]

    def over_limit(self, address: str, now: float, spare: int = 0) -> Refusal | None:
        """The refusal for the connection that has just entered, if it is one too many."""
        limits = self._config.limits
        if limits.connections and self._total > limits.connections + spare:
            status = HTTPStatus.SERVICE_UNAVAILABLE
            cause = f"the server is full, at {limits.connections} connections"
            advice = "raise `--limit connections` and the open-file limit (`ulimit -n`)"
        elif address and 0 < limits.connections_per_address < self._by_address[address] - spare:
            status = HTTPStatus.TOO_MANY_REQUESTS
            cause = f"there are already {limits.connections_per_address} connections from {address}"
            advice = "if that is a proxy, name it with `--trusted-proxy`"
        else:
            return None
        metrics.REFUSALS.labels("too_many_connections").inc()
        if self._warnings.admits(status, now):
            log.warning("turning connections away: %s; %s", cause, advice)
        return status, cause

    def has_room_to_spare(self, address: str) -> bool:
        """Whether a socket can idle without taking a player's place."""
        limits = self._config.limits
        return within(2 * self._total, limits.connections) and within(
            2 * self._by_address[address], limits.connections_per_address
        )

    def address_of(self, peer: str, headers: Headers | None = None) -> str:
        """Whose limits a connection counts against; empty for a proxy that hasn't said yet."""
        listed = ",".join(headers.get_all("X-Forwarded-For")).split(",") if headers else []
        forwarded = [hop for each in listed if (hop := each.strip(' \t"'))]
        # Each proxy adds the address that it saw, so only the end of the list can be believed.
        # If all of it is trusted, as a LAN is beside Docker's networks, the first is the client.
        client = None
        for hop in (peer, *reversed(forwarded)):
            if (address := _parse(hop)) is None:
                break  # such as `unknown`, before which a client may have written anything
            client = address
            if not any(address in network for network in self._config.trusted_proxies):
                return _household(address)
        if headers is None:
            return ""
        return _household(client) if client else peer

    def foreign_origin(self, headers: Headers) -> Refusal | None:
        """The refusal for a page that is not ours. Browsers name their page, and bots name none."""
        hosts = [host.lower() for host in headers.get_all("Host")]
        for origin in headers.get_all("Origin"):
            if origin.lower().partition("://")[2] in hosts or _origin(origin) in self._origins:
                continue
            metrics.REFUSALS.labels("bad_origin").inc()
            cause = "pages of that origin may not connect; see --public-url and --allow-origin"
            return HTTPStatus.FORBIDDEN, cause
        return None


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    """An address, which a proxy may have written with brackets or a port."""
    bare = _WITH_PORT.fullmatch(text)
    for each in (text, bare[1] or bare[2] or "") if bare else (text,):
        with suppress(ValueError):
            address = ip_address(each)
            return getattr(address, "ipv4_mapped", None) or address
    return None


def _household(address: IPv4Address | IPv6Address) -> str:
    return str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False))


def _origin(url: str) -> tuple[object, ...]:
    try:
        parts = urlsplit(url)
        return parts.scheme, parts.hostname, parts.port or {"https": 443}.get(parts.scheme, 80)
    except ValueError:
        return (url,)

"""How a server is set up."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path

from ketting_server.limits import Limits


@dataclass(frozen=True)
class Config:
    db: str = field(repr=False)
    host: str = "127.0.0.1"
    port: int = 8765
    public_url: str | None = None
    nats: str | None = field(default=None, repr=False)
    house_bots: bool = True
    limits: Limits = field(default_factory=Limits)
    password: str | None = field(default=None, repr=False)
    admin_token: str | None = field(default=None, repr=False)
    tls_cert: Path | None = None
    tls_key: Path | None = None
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    allowed_origins: tuple[str, ...] = ()
    push_services: tuple[str, ...] = ()
    retention_days: float | None = None
    stop_with_stdin: bool = False

"""What servers say of their own CPU and memory at `/metrics`."""

from collections.abc import Iterable
from http.client import HTTPException
from typing import NamedTuple
from urllib.request import ProxyHandler, build_opener

from prometheus_client.parser import text_string_to_metric_families

from ketting_client.address import Address


class ServerUsage(NamedTuple):
    cpu_seconds: float
    memory_bytes: float


def read_usage(addresses: Iterable[Address]) -> ServerUsage | None:
    """Sum the servers' usage; None if one doesn't tell, as only those on Linux do."""
    try:
        found = [_read(address) for address in addresses]
    except (OSError, HTTPException, KeyError, ValueError):
        return None
    return ServerUsage(*map(sum, zip(*found, strict=True)))


def _read(address: Address) -> ServerUsage:
    # Like the load itself, this goes through no proxy.
    with build_opener(ProxyHandler({})).open(f"{address.page}/metrics", timeout=10) as response:
        families = text_string_to_metric_families(response.read().decode())
    values = {sample.name: sample.value for family in families for sample in family.samples}
    return ServerUsage(values["process_cpu_seconds_total"], values["process_resident_memory_bytes"])

"""Limits on naming rooms, tournaments and leagues that don't exist, since a code is a key."""

from ketting_server.limits import Limits
from ketting_server.rate_limit import RateLimit


class Guesses:
    """Allows a connection few guesses, and its address many: that may be a class that mistypes."""

    def __init__(self, limits: Limits) -> None:
        self._of_connection = RateLimit(limits.guesses_per_minute, 60)
        self._of_address = RateLimit(limits.address_guesses_per_minute, 60)

    def check(self, address: str, connection: int, now: float) -> None:
        self._of_connection.check(connection, now, "unknown ids")
        self._of_address.check(address, now, "unknown ids from your address")

    def spend(self, address: str, connection: int, now: float) -> None:
        self._of_connection.spend(connection, now)
        self._of_address.spend(address, now)

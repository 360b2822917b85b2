"""The rules of Ketting's three games and its wire protocol, free of sockets and clocks."""

from ketting.errors import InvalidInput, KettingError

__all__ = ["InvalidInput", "KettingError"]

"""Clients for a Ketting server: the connection and the bot runner."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ketting_client.bots.runner import run_bot
    from ketting_client.connection import Connection, Disconnected
    from ketting_client.websocket import Unreachable

__all__ = ["Connection", "Disconnected", "Unreachable", "run_bot"]

_MODULES = {
    "Connection": "connection",
    "Disconnected": "connection",
    "Unreachable": "websocket",
    "run_bot": "bots.runner",
}


def __getattr__(name: str) -> object:
    # `ketting move` starts afresh for every move, and has no use for websockets.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

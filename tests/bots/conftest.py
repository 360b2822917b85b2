from tests.bots.helpers import host, spawn

__all__ = ["host", "spawn"]

from tests.client.bots.helpers import host, spawn

__all__ = ["host", "spawn"]

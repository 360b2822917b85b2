from tests.support.operating import certificate, home

__all__ = ["certificate", "home"]

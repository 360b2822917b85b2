"""The Ketting server. Its public face is the `ketting-server` command."""

__all__: list[str] = []

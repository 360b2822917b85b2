"""The runner, which plays a PLAYER's seats on a server."""

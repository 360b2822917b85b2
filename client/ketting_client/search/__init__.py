"""Fast rules for a search of your own. Importing them compiles them, if that is still to do."""

from ketting_client.search.position import Position
from ketting_client.search.random_games import playouts

__all__ = ["Position", "playouts"]

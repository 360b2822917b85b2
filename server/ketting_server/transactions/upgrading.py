"""What has to wait for the end of a rolling upgrade."""

from collections.abc import Iterable

from ketting.protocol import Code, Refused
from ketting_server.store import nodes
from ketting_server.store.database import Database

_SETTINGS_OF_FORMAT_1 = frozenset(
    {
        *("seats", "width", "height", "board", "map", "move_ms", "max_timeouts"),
        *("rounds", "round_ms", "level", "kind", "language", "puzzles"),
    }
)


def check_every_node_knows(db: Database, settings: Iterable[str]) -> None:
    """Any node may have to take a room over, and an older one fails on a setting that is new."""
    if (new := set(settings) - _SETTINGS_OF_FORMAT_1) and nodes.any_of_format(db, 1):
        cause = f"`{min(new)}` has to wait until every node of this server has been upgraded"
        raise Refused(Code.BAD_SETTINGS, cause)

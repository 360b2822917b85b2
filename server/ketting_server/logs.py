"""The log, on standard error."""

import json
import logging
from datetime import UTC, datetime

from ketting.text import printable


class _TextLines(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        """Make a line printable, so that nothing it quotes can forge a line or steer a terminal."""
        return printable(super().formatMessage(record))


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line)


def set_up(level: str, as_json: bool) -> None:
    handler = logging.StreamHandler()
    text = _TextLines("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
    handler.setFormatter(_JsonLines() if as_json else text)
    # Libraries stay at warnings: websockets' debug lines hold whole frames, tokens included.
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("ketting_server").setLevel(level.upper())


def room_label(id_: str, is_listed: bool) -> str:
    """A room's id as a log may have it: only its start, where it is the invitation."""
    return id_ if is_listed else f"{id_[: min(len(id_) // 3, 6)]}…"

"""The log, on standard error."""

import json
import logging
from datetime import UTC, datetime

from ketting.text import printable


class _TextLines(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        """Whatever a message quotes, it can't forge a line or steer a terminal."""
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


def room_label(id_: str, private: bool) -> str:
    """A private room's id is its invitation, so a log has only its start."""
    return f"{id_[:6]}…" if private else id_

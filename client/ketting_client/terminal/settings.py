"""A room's settings, from what a person typed."""

import re
from typing import Any

from ketting.chain import Board
from ketting.errors import InvalidInput
from ketting.text import quoted

WireSettings = dict[str, Any]


def size_settings(text: str) -> WireSettings:
    """Read a board's size from `9x6`, or from `9` for a square."""
    if not (match := re.fullmatch(r"\s*(\d{1,4})\s*(?:[x×*]\s*(\d{1,4})\s*)?", text.lower())):
        raise InvalidInput(f"{quoted(text)} is no size: write the width and height, as in 9x6")
    board = Board(int(match[1]), int(match[2] or match[1]))
    return {"width": board.width, "height": board.height}

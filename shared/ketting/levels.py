"""Which of the built-in levels this installation has."""

from functools import cache
from importlib.util import find_spec

from ketting.protocol.names import HOUSE_LEVELS

NO_ENGINE = (
    "analysis and the levels medium, hard and max need Numba, which is not installed; "
    "Python 3.13 has it on every system"
)

_WITHOUT_ENGINE = ("random", "easy")


@cache
def playable_levels() -> tuple[str, ...]:
    return HOUSE_LEVELS if find_spec("numba") else _WITHOUT_ENGINE

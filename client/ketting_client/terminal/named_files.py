"""Reading a file that a person named on the command line."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ketting.errors import InvalidInput

T = TypeVar("T")

# More than any reader accepts, so that each can state its own limit.
_MOST_BYTES = 32 * 2**20


def read_file(path: Path, reader: Callable[[bytes], T]) -> T:
    with path.open("rb") as file:
        content = file.read(_MOST_BYTES)
    try:
        return reader(content)
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {error}") from None

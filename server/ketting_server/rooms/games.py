"""The games that a room can hold. All that the server knows of one is in its settings' class."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from ketting.errors import InvalidInput
from ketting.games import CHAIN, SUMS, WORDS
from ketting.protocol import Code, Refused
from ketting.protocol.codec import explain, without_nil
from ketting.text import quoted
from ketting_server.rooms.chain import ChainSettings
from ketting_server.rooms.match import Settings
from ketting_server.rooms.race_settings import SumsSettings, WordsSettings

SETTINGS: dict[str, type[Settings]] = {
    CHAIN.name: ChainSettings,
    SUMS.name: SumsSettings,
    WORDS.name: WordsSettings,
}


def check_game(game: str, code: Code = Code.BAD_SETTINGS) -> None:
    if game not in SETTINGS:
        raise Refused(code, f"there is no game {quoted(game)}; try {', '.join(SETTINGS)}")


@contextmanager
def refusing_bad_settings() -> Iterator[None]:
    try:
        yield
    except msgspec.ValidationError as error:
        raise Refused(Code.BAD_SETTINGS, f"settings: {explain(error)}") from None
    except InvalidInput as error:
        raise Refused(Code.BAD_SETTINGS, error.cause) from None


def check_settings(game: str, given: dict[str, Any]) -> dict[str, Any]:
    """A host's settings in full, ready to be stored."""
    check_game(game)
    with refusing_bad_settings():
        stored: dict[str, Any] = msgspec.to_builtins(load_settings(game, given).checked())
    return without_nil(stored)


def load_settings(game: str, stored: dict[str, Any]) -> Settings:
    return msgspec.convert(without_nil(stored), SETTINGS[game])

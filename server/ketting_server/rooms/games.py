"""The games that a room can hold."""

from typing import Any

import msgspec

from ketting.errors import InvalidInput
from ketting.protocol import Code, Refused
from ketting.protocol.codec import explain, without_nil
from ketting.text import quoted
from ketting_server.rooms.chain import ChainSettings
from ketting_server.rooms.match import Settings
from ketting_server.rooms.race_settings import SumsSettings, WordsSettings

GAMES: dict[str, type[Settings]] = {
    "chain": ChainSettings,
    "sums": SumsSettings,
    "words": WordsSettings,
}


def check_settings(game: str, given: dict[str, Any]) -> dict[str, Any]:
    """A host's settings in full, ready to be stored."""
    try:
        if game not in GAMES:
            raise InvalidInput(f"there is no game {quoted(game)}; try {', '.join(GAMES)}")
        stored: dict[str, Any] = msgspec.to_builtins(load_settings(game, given).checked())
    except msgspec.ValidationError as error:
        raise Refused(Code.BAD_SETTINGS, f"settings: {explain(error)}") from None
    except InvalidInput as error:
        raise Refused(Code.BAD_SETTINGS, str(error)) from None
    return without_nil(stored)


def load_settings(game: str, stored: dict[str, Any]) -> Settings:
    return msgspec.convert(without_nil(stored), GAMES[game])

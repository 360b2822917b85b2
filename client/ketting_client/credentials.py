"""Tokens, kept per server and name in the user's config folder.

Each is a file of its own, so that bots that start together never overwrite each other's.
"""

import hashlib
import json
import os
import secrets
from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path

from ketting.errors import KettingError
from ketting.protocol.names import name_key
from ketting.text import decode_text
from ketting_client.address import Address
from ketting_client.atomic import write_atomically


def home() -> Path:
    return Path(os.environ.get("KETTING_HOME") or user_config_path("ketting", appauthor=False))


def new_token() -> str:
    return secrets.token_hex(20)


def token_for(server: Address, name: str) -> str:
    """Return the kept token, or make one. It is kept before it is sent, so no crash loses it."""
    path = _token_path(server, name)
    if not path.exists():
        _write(path, _entry(server, name, new_token()), overwrite=False)
    try:
        return str(json.loads(path.read_bytes())["token"])
    except (ValueError, KeyError, TypeError):
        raise KettingError(f"{path} is damaged: restore it, or delete it and its token") from None


def has_token(server: Address, name: str) -> bool:
    return _token_path(server, name).exists()


def keep_token(server: Address, name: str, token: str) -> None:
    _write(_token_path(server, name), _entry(server, name, token), overwrite=True)


def forget_token(server: Address, name: str) -> None:
    _token_path(server, name).unlink(missing_ok=True)


def saved_names(server: Address) -> list[str]:
    """List the names with a token for that server: the remembered one first, then the newest."""
    paths = sorted((home() / "tokens").glob("*.json"), key=lambda path: -path.stat().st_mtime)
    names = []
    for path in paths:
        with suppress(ValueError, KeyError, TypeError):  # `token_for` reports a damaged one
            if path == _token_path(server, name := json.loads(path.read_bytes())["name"]):
                names.append(name)
    remembered = name_key(remembered_name() or "")
    return sorted(names, key=lambda name: name_key(name) != remembered)


def own_names(server: Address) -> list[str]:
    """List the saved names that a person chose, and not those that bots gave themselves."""

    def is_a_bots(name: str) -> bool:
        return any(bots_folder(server, base).exists() for base in (name, name.rpartition(" ")[0]))

    return [name for name in saved_names(server) if not is_a_bots(name)]


def bots_folder(server: Address, base: str) -> Path:
    """Return where bots reserve the names `base`, `base 2` and so on."""
    return home() / "bots" / file_name(server, name_key(base))


def remembered_name() -> str | None:
    """Read the name that the person at this machine chose. Bots never use it."""
    path = home() / "name"
    return (decode_text(path.read_bytes()).strip() or None) if path.exists() else None


def remember_name(name: str) -> None:
    _write(home() / "name", name, overwrite=True)


def file_name(server: Address, key: str) -> str:
    """Make a file name that any system takes, for what is kept about `key` on that server."""
    return hashlib.sha256(f"{server.canonical.page} {key}".encode()).hexdigest()[:24]


def _token_path(server: Address, name: str) -> Path:
    return home() / "tokens" / f"{file_name(server, name_key(name))}.json"


def _entry(server: Address, name: str, token: str) -> str:
    return json.dumps({"server": server.page, "name": name, "token": token})


def _write(path: Path, text: str, overwrite: bool) -> None:
    write_atomically(path, f"{text}\n".encode(), private=True, overwrite=overwrite)

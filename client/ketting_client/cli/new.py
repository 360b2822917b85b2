"""`ketting new`."""

import os
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer

from ketting.errors import KettingError
from ketting.kits import KITS, Kit
from ketting.system import join_command
from ketting_client.terminal.console import show

_LANGUAGES = ", ".join(KITS)
_OTHER_NAMES = {"py": "python", "js": "javascript", "node": "javascript", "c++": "cpp"}
_MOST_NAMED = 3
_HAS_SANDBOX = sys.platform == "linux"


def command(
    language: Annotated[str, typer.Argument(metavar="LANGUAGE", help=f"One of {_LANGUAGES}.")],
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Where to; LANGUAGE-bot by default.")
    ] = None,
) -> None:
    """Write a first bot, with the rules and a test, as a small project."""
    kit = KITS.get(_OTHER_NAMES.get(language.lower(), language.lower()))
    if kit is None:
        cause = f"there is no kit for {language}, only for {_LANGUAGES}"
        raise typer.BadParameter(cause, param_hint="LANGUAGE")
    folder = folder or Path(kit.folder)
    files = {folder / path: content for path, content in kit.files().items()}
    if found := _in_the_way(files):
        more = f" and {len(found) - _MOST_NAMED} more" * (len(found) > _MOST_NAMED)
        names = ", ".join(map(str, found[:_MOST_NAMED]))
        raise KettingError(f"in the way: {names}{more}. Nothing was written; name another DIR")
    _write_all(files)
    show(*_next_steps(kit, folder))


def _in_the_way(files: dict[Path, bytes]) -> list[Path]:
    """List what lies where a file should go, or where a folder should, and is none."""
    folders = {above for path in files for above in path.parents if not above.is_dir()}
    return sorted(path for path in (*files, *folders) if os.path.lexists(path))


def _write_all(files: dict[Path, bytes]) -> None:
    """Write new files, or none: half a kit would be in the way of the next try."""
    with ExitStack() as undo:
        for path, content in files.items():
            for above in reversed(path.parents):
                if not above.is_dir():
                    above.mkdir()
                    undo.callback(_remove_if_empty, above)
            with path.open("xb") as file:
                undo.callback(path.unlink)
                file.write(content)
        undo.pop_all()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _next_steps(kit: Kit, folder: Path) -> list[str]:
    trust = "" if _HAS_SANDBOX else " --trust"
    # A bare name that starts with a dash would be taken for an option.
    there = f"./{folder}" if str(folder).startswith("-") else str(folder)
    return [
        f"Your {kit.title} bot is {folder / kit.bot}. See how it does, and then make it better:",
        "",
        *([f"    {join_command(['cd', there])}"] if folder != Path() else []),
        f"    ketting check .{trust}",
        f"    ketting arena . easy --games 20{trust}",
        "",
        f"{folder / 'README.md'} says how to test it, hand it in and play online.",
    ]

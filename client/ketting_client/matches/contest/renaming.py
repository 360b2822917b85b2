"""Lets a contest go on whose entries have got other names, as a roster gives them."""

import difflib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from ketting import replay
from ketting.errors import InvalidInput
from ketting_client.atomic import write_atomically
from ketting_client.coursework.results_folder import ENTRIES, folder_names
from ketting_client.coursework.students import Student
from ketting_client.entries import files
from ketting_client.entries.files import Files
from ketting_client.matches.contest.grading import GAMES


def digests(student: Student, content: Files) -> list[str]:
    """Hash an entry's files; a lone one also as a course site named it, as older plans have it."""
    found = [files.digest(content)]
    if student.hand_in and len(content) == 1:
        found += [files.digest({student.hand_in.source: only}) for only in content.values()]
    return found


def as_named_now(stored: Mapping[str, str], now: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Put, in a plan's players, a new name for the very same files in place of one that is gone."""
    free, players = [name for name in now if name not in stored], {}
    for old, digest in stored.items():
        same = [name for name in free if digest in now[name]] if digest and old not in now else []
        # Of copies, take the one whose name is most like it.
        if alike := difflib.get_close_matches(old, same, n=1, cutoff=0):
            free.remove(alike[0])
            players[alike[0]] = now[alike[0]][0]
        else:
            players[old] = digest
    return players


def rename(out: Path, names: Mapping[str, str]) -> None:
    """Put the new names in the replays, and on the entries' folders. It is safe to repeat."""
    for path in out.glob(f"{GAMES}/*.json"):
        with suppress(InvalidInput):  # and so will be played again
            game = replay.read(path.read_bytes())
            players = (replace(it, name=names.get(it.name, it.name)) for it in game.players)
            write_atomically(path, replay.write(replace(game, players=tuple(players))))
    before, after = folder_names(names), folder_names(names.values())
    for old, new in names.items():
        source, target = out / ENTRIES / before[old], out / ENTRIES / after[new]
        if source.is_dir() and not (target.is_dir() and source.samefile(target)):
            target.mkdir(exist_ok=True)  # a student who had no hand-in has one already
            for file in list(source.iterdir()):
                file.replace(target / file.name)
            source.rmdir()

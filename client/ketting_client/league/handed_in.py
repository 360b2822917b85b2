"""All that one entrant has handed in to a league, as a part of their folder.

versions/3/FILE    each version as it came, and versions/3.log if it had a problem
versions.txt       which version played and why, and what became of each
source.zip         the one that played, or else the latest
"""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ketting.errors import InvalidInput
from ketting.protocol import leagues as wire
from ketting_client.connection import Connection
from ketting_client.coursework.results_folder import encoded, folder_names
from ketting_client.coursework.same_code import fingerprint
from ketting_client.entries import files
from ketting_client.entries.entry import Entry
from ketting_client.league import packing, transfer
from ketting_client.terminal.wording import moment

_FATES = {
    "good": "built",
    "failed": "failed",
    "waiting": "not built",
    "skipped": "not built, as a later one was",
}


class Code(NamedTuple):
    """What its files tell of a version."""

    language: str | None = None
    fingerprint: str | None = None


async def build_log(connection: Connection, code: str, player: str, version: int | None) -> str:
    found = await connection.request(wire.GetVersions(code, player, version), wire.Versions)
    return "".join(each.log or "" for each in found.versions)


async def save(connection: Connection, code: str, row: wire.LeagueResult, folder: Path) -> Code:
    """Write an entrant's versions, and tell of the one that their row is about."""
    if row.player is None:
        return Code()
    listed = (await connection.request(wire.GetVersions(code, row.player), wire.Versions)).versions
    lines = [row.note or "", "", *map(_line, listed)]
    if dropped := (row.latest or 0) - len(listed):
        lines.append(f"Older versions that are no longer kept: {dropped}.")
    (folder / "versions.txt").write_bytes(encoded("\n".join(lines) + "\n"))
    found, kept = Code(), folder / "versions"
    kept.mkdir()
    for version in listed:
        if version.problem:
            log = await build_log(connection, code, row.player, version.version)
            (kept / f"{version.version}.log").write_bytes(encoded(log))
        if version.entry:
            name, content = await transfer.download(connection, code, version.entry)
            safe = folder_names([name])[name]
            (kept / str(version.version)).mkdir()
            (kept / str(version.version) / safe).write_bytes(content)
            if version.version == row.version:
                source = content if packing.is_zip(name) else files.pack({safe: content})
                (folder / "source.zip").write_bytes(source)
                found = _code_in(name, content)
    return found


def _line(version: wire.Version) -> str:
    facts = [version.file, moment(version.submitted_at), "late" * version.late]
    facts += ["no longer kept" * (not version.entry), _FATES.get(version.status, version.status)]
    cause = f": {version.problem}" if version.problem else ""
    return f"Version {version.version}: {', '.join(filter(None, facts))}{cause}"


def _code_in(name: str, content: bytes) -> Code:
    found = Code()
    with suppress(InvalidInput):  # which is that entry's problem already
        found = Code(None, fingerprint(own := files.read_upload(name, content)))
        found = found._replace(language=Entry.of(own).recipe.language)
    return found

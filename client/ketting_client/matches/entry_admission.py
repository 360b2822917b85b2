"""Builds an entry and sees whether it starts."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from ketting.errors import InvalidInput
from ketting.text import printable
from ketting_client.entries.entry import Entry
from ketting_client.entries.files import Files
from ketting_client.matches.rules import Rules
from ketting_client.players.building import MissingTool, NotBuilt, build
from ketting_client.players.player import Fault, Unstartable
from ketting_client.players.spec import Spec
from ketting_client.players.start_time import free_start_ms
from ketting_client.sandbox.bubblewrap import Sandbox


class ContestEntrant(Struct, frozen=True):
    """An entry in a contest. `problem` is why it can't play, without capital and full stop."""

    name: str
    language: str | None = None
    problem: str | None = None
    is_yardstick: bool = False


class EntryAdmission(NamedTuple):
    """What came of building and starting an entry: a `spec`, unless it has a problem."""

    entrant: ContestEntrant
    log: str = ""
    spec: Spec | None = None
    #: Whether the problem is this machine's, and not the entry's.
    lacks_tool: bool = False


async def admit(
    name: str,
    files: Files,
    folder: Path,
    rules: Rules,
    sandbox: Sandbox | None,
    strict: bool = False,
    imports: tuple[str, ...] = (),
) -> EntryAdmission:
    """Build an entry and see whether it starts. `folder` is made, and stays while it plays.

    `strict` also refuses a program that ends without waiting for a position or giving a move.
    `imports` are as in `Spec`.
    """
    try:
        entry = Entry.of(files)
    except InvalidInput as error:
        return refused(name, str(error))
    language = entry.recipe.language
    if sandbox and rules.is_race:
        sandbox = sandbox.without_puzzles()
    shutil.rmtree(folder, ignore_errors=True)  # what an earlier try has left
    try:
        spec, log = await build(name, entry, folder, sandbox)
    except NotBuilt as fault:
        refusal = refused(name, f"it {fault}", language, fault.log)
        return refusal._replace(lacks_tool=isinstance(fault, MissingTool))
    if rules.start_ms is None:
        spec = replace(spec, free_ms=await free_start_ms(spec))
    return await try_out(replace(spec, imports=imports), rules, strict, language, log)


async def try_out(
    spec: Spec, rules: Rules, strict: bool, language: str | None = None, log: str = ""
) -> EntryAdmission:
    """See whether a player starts."""
    name = spec.text
    async with spec.create(rules.game, start_ms=rules.start_ms) as player:
        try:
            await spec.make_ready(player, rules.game)
        except Fault as fault:
            return refused(name, f"it {fault}", language, log + player.take_output())
        try:
            await player.probe()
        except Fault as fault:
            # Otherwise it did start, and a crash on one position is for the games to count.
            if strict or isinstance(fault, Unstartable):
                said = player.take_output()
                cause = said.strip().rpartition("\n")[2][:200]
                return refused(name, f"it {fault}{cause and f': {cause}'}", language, log + said)
    return EntryAdmission(ContestEntrant(name, language), log, spec)


def refused(name: str, problem: str, language: str | None = None, log: str = "") -> EntryAdmission:
    return EntryAdmission(ContestEntrant(name, language, printable(problem)), log)


def yardstick(level: str) -> EntryAdmission:
    entrant = ContestEntrant(f"{level} (built-in)", is_yardstick=True)
    return EntryAdmission(entrant, spec=Spec.parse(level))

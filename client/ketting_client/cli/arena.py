"""`ketting arena`"""

import secrets
from contextlib import closing
from itertools import islice
from typing import Annotated

import msgspec
import typer

from ketting.chain.board import MAX_SEATS, MIN_SEATS
from ketting_client import ai
from ketting_client.arena import report
from ketting_client.arena.referee import Referee
from ketting_client.arena.schedule import pairings
from ketting_client.arena.tally import Tally
from ketting_client.arena.workers import play_all, usable_cores
from ketting_client.cli.arena_options import ArenaOptions, SaveOptions, SprtOptions
from ketting_client.cli.groups import with_groups
from ketting_client.cli.options import AsJson
from ketting_client.cli.player_options import PLAYER_HELP, START_MS, StartMs, parse_player
from ketting_client.players.built_in import SLOW_START
from ketting_client.players.spec import Spec

_GAMES, _SPRT_GAMES = 100, 20_000


@with_groups
def command(
    *,
    players: Annotated[
        list[str], typer.Argument(metavar="PLAYER", help=f"Two to nine of: {PLAYER_HELP}")
    ],
    arena: ArenaOptions,
    stopping: SprtOptions,
    saving: SaveOptions,
    start_ms: StartMs = START_MS,
    as_json: AsJson = False,
) -> None:
    """Play bots against each other, without a server."""
    specs = _seated([parse_player(text) for text in players], arena.seats)
    boards, sprt = arena.boards_for(len(specs)), stopping.test()
    games = arena.games or (_SPRT_GAMES if sprt else _GAMES + -_GAMES % len(specs))
    seed = secrets.randbelow(10**6) if arena.seed is None else arena.seed
    budget = arena.clock.budget()
    names = [spec.text for spec in specs]
    archive = saving.archive(names, budget)
    for level in {spec.text for spec in specs if spec.kind == "level"}:
        report.show_status(SLOW_START)
        ai.prepare(level)  # compiled here once, and not by every worker
        report.show_status("")

    schedule = islice(pairings(len(specs), boards, arena.walls / 100, arena.opening, seed), games)
    records = play_all(Referee(specs, budget, start_ms), schedule, arena.jobs or usable_cores())
    tally, progress = Tally(names, sprt), report.Progress(games)
    try:
        with closing(records):
            for record in records:
                tally.add(record)
                if archive:
                    archive.save(record)
                progress.show(tally)
                if tally.sprt and tally.sprt.accepted:
                    break
    finally:  # Ctrl-C shows the games so far
        report.show_status("")
        print(_json(tally, seed) if as_json else "\n".join(report.lines(tally, seed)))


def _seated(specs: list[Spec], seats: int | None) -> tuple[Spec, ...]:
    if seats and seats < len(specs):
        raise typer.BadParameter(f"{len(specs)} players don't fit in {seats} seats")
    specs += specs[-1:] * ((seats or 0) - len(specs))
    if not MIN_SEATS <= len(specs) <= MAX_SEATS:
        raise typer.BadParameter(f"name {MIN_SEATS} to {MAX_SEATS} players, not {len(specs)}")
    return tuple(specs)


def _json(tally: Tally, seed: int) -> str:
    results = {"games": tally.games, "seed": seed, "players": tally.standings, "sprt": tally.sprt}
    return msgspec.json.format(msgspec.json.encode(results)).decode()

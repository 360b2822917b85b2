"""`ketting arena`"""

import secrets
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ketting.chain.board import MAX_SEATS, MIN_SEATS
from ketting_client import ai
from ketting_client.cli.arena_options import (
    ArenaOptions,
    FieldOptions,
    SaveOptions,
    SprtOptions,
    boards_for,
)
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import AsJson, switch
from ketting_client.cli.player_options import PLAYER_HELP, StartMs, Trust, parse_player
from ketting_client.matches.arena import report
from ketting_client.matches.arena.evidence import Evidence
from ketting_client.matches.arena.lessons import Lessons
from ketting_client.matches.referee import Referee
from ketting_client.matches.rules import Rules
from ketting_client.matches.schedule import games_in_a_round, pairings
from ketting_client.matches.workers import do_all, usable_cores
from ketting_client.terminal.console import show, show_json
from ketting_client.terminal.progress_bar import ProgressBar

_GAMES, _SPRT_GAMES = 100, 20_000


@with_option_sets
def command(
    *,
    players: Annotated[
        list[str], typer.Argument(metavar="PLAYER", help=f"Two or more of: {PLAYER_HELP}")
    ],
    arena: ArenaOptions,
    field: FieldOptions,
    stopping: SprtOptions,
    saving: SaveOptions,
    start_ms: StartMs = None,
    losses: Annotated[bool, switch("--losses", "Show how games were lost.")] = False,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Play bots against each other, without a server."""
    loaded = [parse_player(text, trust) for text in players]
    entrants = list(zip(loaded, field.factors(len(players)), strict=True))
    seats = _seats(len(entrants), arena.seats, field.round_robin)
    entrants += entrants[-1:] * (seats - len(entrants))
    specs, odds = zip(*entrants, strict=True)
    names = [spec.text + f" (time ×{factor:g})" * (factor != 1) for spec, factor in entrants]
    boards, sprt = boards_for(arena.boards, seats), stopping.test()
    whole_rounds = _GAMES + -_GAMES % games_in_a_round(len(specs), seats)
    games = arena.games or (_SPRT_GAMES if sprt else whole_rounds)
    seed = secrets.randbelow(10**6) if arena.seed is None else arena.seed
    saved = saving.folder()
    for level in {spec.text for spec in specs if spec.kind == "level"}:
        ai.prepare(level)  # compiled here once, and not by every worker

    walls, opening = arena.openings.walls / 100, arena.openings.opening
    schedule = pairings(len(specs), boards, walls, opening, seed, seats)
    rules = Rules(seats=seats, time=arena.clock.control(), start_ms=start_ms)
    referee, evidence = Referee(rules, names, specs, odds), Evidence(names, seats, sprt)
    lessons = Lessons(specs)
    own_cores = any(spec.sandbox for spec in specs)  # a sandbox stays on the core that it starts on
    played = do_all(referee.play, islice(schedule, games), arena.jobs or usable_cores(), own_cores)
    try:
        with closing(played), ProgressBar("games", None if sprt else games) as bar:
            for game in played:
                evidence.add(game)
                if saved:
                    saved.save(game)
                if losses:
                    lessons.add(game)
                bar.advance(report.progress(evidence))
                if sprt and (sprt.accepted or evidence.is_repeating):
                    break
    finally:  # Ctrl-C shows the games so far
        evidence.close()
        if as_json:
            show_json(_results(evidence, seed, lessons.lines() if losses else None))
        else:
            show(*report.lines(evidence, seed))
            if losses:
                show("", *lessons.report(saving.save or Path()))


def _seats(players: int, wanted: int | None, round_robin: bool) -> int:
    seats = wanted or (MIN_SEATS if round_robin else players)
    if round_robin and players < seats:
        raise typer.BadParameter(f"a round robin with {seats} seats takes {seats} players or more")
    advice = "; with --round-robin, they take turns" * (players > MIN_SEATS)
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise typer.BadParameter(f"name {MIN_SEATS} to {MAX_SEATS} players, not {players}{advice}")
    if seats < players and not round_robin:
        raise typer.BadParameter(f"{players} players don't fit in {seats} seats{advice}")
    return seats


def _results(evidence: Evidence, seed: int, losses: list[str] | None) -> dict[str, object]:
    return {
        "games": evidence.tally.games,
        "distinct_games": evidence.tally.distinct_games,
        "seed": seed,
        "players": evidence.rows(),
        "cross_table": evidence.tally.cross_table(),
        "sprt": evidence.sprt,
        "losses": losses,
    }

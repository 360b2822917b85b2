"""`ketting arena`"""

import secrets
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import typer
from typer import Option

from ketting.chain import MAPS, Board
from ketting.chain.board import MAX_SEATS, MIN_SEATS, check_seats
from ketting.errors import InvalidInput
from ketting_client import ai
from ketting_client.arena import report
from ketting_client.arena.archive import Archive
from ketting_client.arena.referee import Referee
from ketting_client.arena.schedule import pairings
from ketting_client.arena.tally import Sprt, Tally
from ketting_client.arena.workers import play_all, usable_cores
from ketting_client.cli import room_options
from ketting_client.cli.player_options import DAY_MS, PLAYER_HELP, StartMs, parse_player
from ketting_client.players.built_in import SLOW_START
from ketting_client.players.player import Budget
from ketting_client.players.spec import Spec
from ketting_client.terminal.settings import RoomFlags, Settings

_GAMES, _SPRT_GAMES = 100, 20_000
# Quick games, on a clock that leaves an interpreter the time to start.
_USUAL_BUDGET = Budget(limit_ms=1000, wish_ms=50)


def command(
    players: Annotated[
        list[str], typer.Argument(metavar="PLAYER", help=f"Two to nine of: {PLAYER_HELP}")
    ],
    games: Annotated[
        int | None, Option(min=1, metavar="N", help="How many games; about 100 by default.")
    ] = None,
    move_ms: Annotated[
        int | None, Option(min=1, max=DAY_MS, metavar="MS", help="A move's limit; 1000 by default.")
    ] = None,
    think_ms: Annotated[
        int | None,
        Option(min=1, metavar="MS", help="The time that players are told: 80% of MOVE-MS, or 50."),
    ] = None,
    seats: Annotated[
        int | None,
        Option(min=2, max=9, metavar="N", help="Fill this many seats with the last PLAYER."),
    ] = None,
    size: room_options.Size = None,
    map_: room_options.Map = None,
    board: room_options.Board = None,
    walls: Annotated[
        int, Option(min=0, max=50, metavar="PERCENT", help="Add random walls for each opening.")
    ] = 0,
    opening: Annotated[
        int, Option(min=0, max=1000, metavar="ROUNDS", help="Random rounds before the players'.")
    ] = 2,
    seed: Annotated[int | None, Option(metavar="N", help="Repeat an earlier run.")] = None,
    jobs: Annotated[
        int | None, Option(min=1, max=256, metavar="N", help="Games at once; by default the cores.")
    ] = None,
    sprt: Annotated[
        bool, Option("--sprt", help="Stop once it is known whether the first PLAYER is stronger.")
    ] = False,
    elo0: Annotated[
        int, Option(min=-800, max=800, metavar="ELO", help="A lead that should fail the SPRT.")
    ] = 0,
    elo1: Annotated[
        int, Option(min=-800, max=800, metavar="ELO", help="A lead that should pass it.")
    ] = 30,
    save: Annotated[
        Path | None, Option(metavar="FOLDER", help="Keep each game, and its players' stderr.")
    ] = None,
    save_as: Annotated[
        Literal["replay", "text"], Option(help="Replay files, or the contest's text.")
    ] = "replay",
    start_ms: StartMs = 20_000,
    as_json: room_options.AsJson = False,
) -> None:
    """Play bots against each other, without a server."""
    specs = _seated([parse_player(text) for text in players], seats)
    boards = _boards(RoomFlags(size=size, map=map_, board=board), len(specs))
    if elo0 >= elo1:
        raise typer.BadParameter("--elo0 has to be less than --elo1")
    games = games or (_SPRT_GAMES if sprt else _GAMES + -_GAMES % len(specs))
    seed = secrets.randbelow(10**6) if seed is None else seed
    budget = _budget(move_ms, think_ms)
    names = [spec.text for spec in specs]
    archive = save and Archive(save, save_as == "text", names, int(budget.limit_ms))
    for level in {spec.text for spec in specs if spec.kind == "level"}:
        report.show_status(SLOW_START)
        ai.prepare(level)  # compiled here once, and not by every worker
        report.show_status("")

    schedule = islice(pairings(len(specs), boards, walls / 100, opening, seed), games)
    records = play_all(Referee(specs, budget, start_ms), schedule, jobs or usable_cores())
    tally, progress = Tally(names, Sprt(elo0, elo1) if sprt else None), report.Progress(games)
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


def _budget(move_ms: int | None, think_ms: int | None) -> Budget:
    if move_ms:
        return Budget(move_ms, think_ms)
    if think_ms:
        return Budget(max(_USUAL_BUDGET.limit_ms, 2 * think_ms), think_ms)
    return _USUAL_BUDGET


def _boards(flags: RoomFlags, seats: int) -> list[Board]:
    boards = [_board(settings) for settings in flags.boards()] or [Board()]
    try:
        for board in boards:
            check_seats(board, seats)
    except InvalidInput as error:
        raise typer.BadParameter(str(error)) from None
    return boards


def _board(settings: Settings) -> Board:
    if "map" in settings:
        return MAPS[settings["map"]]
    return Board.from_rows(settings["board"]) if "board" in settings else Board(**settings)


def _json(tally: Tally, seed: int) -> str:
    results = {"games": tally.games, "seed": seed, "players": tally.standings, "sprt": tally.sprt}
    return msgspec.json.format(msgspec.json.encode(results)).decode()

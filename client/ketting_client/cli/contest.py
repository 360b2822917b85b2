"""`ketting contest`"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from ketting_client.cli.arena_options import Jobs, Seed
from ketting_client.cli.contest_options import RulesOptions, checked_levels
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import AsJson, number, valued
from ketting_client.cli.player_options import Trust
from ketting_client.cli.roster_options import RosterOptions
from ketting_client.coursework.results_folder import ENTRIES, FEEDBACK, RESULTS
from ketting_client.matches.contest import grading, report_page
from ketting_client.matches.contest.folder_contest import ContestRun, FolderContest
from ketting_client.matches.contest.yardsticks import USUAL_GAMES
from ketting_client.matches.workers import usable_cores
from ketting_client.terminal.console import columns, paragraphs, show, show_json
from ketting_client.terminal.wording import counted

_HEADINGS = (
    *("#", "could be", "entry", "points", "score", "games", "wins"),
    *("crashes", "timeouts", "illegal", "ms/move"),
)
_STOPPED = 130


@with_option_sets
def command(
    *,
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="A folder or a zip, with the entries in it.")
    ],
    out: Annotated[
        Path | None, valued("DIR", "For the results; FOLDER-results by default.")
    ] = None,
    rounds: Annotated[
        int | None, number("Cycles in which all meet all; by default, for 20 games each.")
    ] = None,
    games: Annotated[int | None, number("About this many games, instead of rounds.")] = None,
    yardstick: Annotated[
        list[str] | None, valued("LEVEL", "Let a built-in level join; may be repeated.")
    ] = None,
    yardstick_games: Annotated[
        int, number("Each entry's own games against each yardstick.")
    ] = USUAL_GAMES,
    roster: RosterOptions,
    options: RulesOptions,
    seed: Seed = None,
    jobs: Jobs = None,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Build handed-in programs, play them against each other in a sandbox, and rank them."""
    if not folder.exists():
        raise typer.BadParameter(f"there is no folder or zip {folder}", param_hint="FOLDER")
    if rounds and games:
        raise typer.BadParameter("give either --rounds or --games")
    outcome = FolderContest(
        folder=folder,
        rules=options.rules(),
        out=out,
        rounds=rounds,
        games=games,
        yardsticks=checked_levels(yardstick),
        yardstick_games=yardstick_games,
        roster=roster.listed(),
        seed=seed,
        jobs=jobs or usable_cores(),
        trust=trust,
    ).run()
    if as_json:
        about = {"seed": outcome.plan.seed, "out": str(outcome.out)}
        entries = outcome.folder.records(outcome.folder.rows())
        show_json({"games": outcome.folder.tally.games, **about, "entries": entries})
    else:
        show(*_lines(outcome))
    if outcome.was_stopped:
        raise typer.Exit(_STOPPED)


def _lines(outcome: ContestRun) -> Iterator[str]:
    tally, rows, heading = outcome.folder.tally, outcome.folder.rows(), outcome.heading("")
    yield f"{counted(tally.games, 'game')}: {heading.terms}"
    table = [
        (
            *(row.place, report_page.place_range(row), row.name, f"{row.points:.10g}"),
            *(f"{row.score:.0%}", row.games, row.wins, row.crashes, row.timeouts, row.illegal),
            row.mean_move_ms,
        )
        for row in rows
        if row.place
    ]
    verdicts = [
        (row.name, *report_page.verdicts_of(measures))
        for row in rows
        if (measures := outcome.folder.measures(row.name))
    ]
    yield from paragraphs(
        columns([_HEADINGS, *table], right={0, *range(3, len(_HEADINGS))}) if table else [],
        ["Beats the yardstick:", *(f"  {name}: {'; '.join(each)}" for name, *each in verdicts)]
        * bool(verdicts),
        [f"{row.name} has the same code as {row.same_as}" for row in rows if row.same_as],
        [f"{row.name} takes no part: {row.problem}" for row in rows if row.problem],
        [f"{row.name} first went wrong in {row.first_fault}" for row in rows if row.first_fault],
        [*heading.warnings, *report_page.repeats(tally)],
        [
            f"The report is {outcome.out / grading.REPORT}, and {RESULTS} lies beside it.",
            f"Each student's own page is {outcome.out / ENTRIES / 'NAME' / FEEDBACK}.",
        ],
    )

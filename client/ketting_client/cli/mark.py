"""`ketting mark`"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import AsJson, valued
from ketting_client.cli.player_options import Trust
from ketting_client.cli.roster_options import RosterOptions
from ketting_client.coursework.results_folder import ENTRIES, RESULTS
from ketting_client.marking.course import CourseMarking
from ketting_client.marking.marks import Mark, PartMark
from ketting_client.marking.results import Marked, place_for
from ketting_client.matches.workers import usable_cores
from ketting_client.terminal.console import columns, paragraphs, show, show_json


@with_option_sets
def command(
    *,
    exercise: Annotated[
        Literal["sompuzzel", "woordwaarde"],
        typer.Argument(metavar="EXERCISE", help="sompuzzel or woordwaarde."),
    ],
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="A folder or a zip of hand-ins, or one file.")
    ],
    out: Annotated[Path | None, valued("DIR", "For the results; FOLDER-marks by default.")] = None,
    roster: RosterOptions,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Mark students' Python for a course exercise, in a sandbox."""
    if not folder.exists():
        raise typer.BadParameter(f"there is no folder or file {folder}", param_hint="FOLDER")
    out = place_for(exercise, folder, out)
    everybody = CourseMarking(
        exercise=exercise,
        folder=folder,
        out=out,
        roster=roster.listed(),
        jobs=usable_cores(),
        trust=trust,
    ).run()
    if as_json:
        show_json({"out": str(out), "entries": [each.row() for each in everybody]})
    else:
        show(*_lines(everybody, out, trust))


def _lines(everybody: Sequence[Marked], out: Path, trust: bool) -> Iterator[str]:
    headings = ("student", *(part.name for part in everybody[0].mark.parts), "in all")
    table = [(student.name, *map(_share, mark.parts), _share(mark)) for student, mark in everybody]
    yield from paragraphs(
        columns([headings, *table], right=range(1, len(headings))),
        [f"{student.name}: {mark.problem}" for student, mark in everybody if mark.problem],
        [f"{student.name} {student.doubt}." for student, _ in everybody if student.doubt],
        ["The code ran without a sandbox, and could have changed these marks."] * trust,
        [f"The marks are in {out / RESULTS}, and each student's page is in {out / ENTRIES}."],
    )


def _share(mark: Mark | PartMark) -> str:
    return f"{mark.passed}/{mark.total}"

"""A contest's results as one web page, which needs no other file and runs no script."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple
from urllib.parse import quote

from ketting_client.coursework.feedback import POLICY
from ketting_client.coursework.results_folder import FEEDBACK
from ketting_client.matches.contest.standings import ContestRow
from ketting_client.matches.contest.yardsticks import Measure
from ketting_client.matches.tally import Tally
from ketting_client.terminal.wording import counted

LOSSES = "losses.txt"

_STYLE = Path(__file__).with_name("report.css")
_COLUMNS = (
    "Points",
    "Score",
    "Games",
    "Wins",
    "Crashes",
    "Timeouts",
    "Illegal",
    "Mean ms",
    "Max ms",
)
_SHADES = 4


class Heading(NamedTuple):
    """A report's top: its title, what was played, and what to know before the figures."""

    title: str
    terms: str
    #: For the teacher alone.
    warnings: Sequence[str] = ()
    #: How places are decided, if not by the score, and the rows' fields for it by their headings.
    order: str = ""
    columns: Mapping[str, str] = MappingProxyType({})
    #: Why the results are not final, for the students' pages.
    caveat: str = ""


def report(
    heading: Heading,
    rows: Sequence[ContestRow],
    tally: Tally,
    folders: Mapping[str, str],
    lost: Mapping[str, int],
    measures: Mapping[str, Mapping[str, Measure]],
) -> Iterator[str]:
    """Yield the page in pieces. By entry, `folders` has its logs and `lost` its defeats."""
    placed = [row for row in rows if row.place]
    entries = sum(not row.yardstick for row in rows)
    yield f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{escape(heading.title)}</title>
<style>{_STYLE.read_text("utf-8")}</style>
<h1>{escape(heading.title)}</h1>
<p>{entries} entr{"y" if entries == 1 else "ies"}, {counted(tally.games, "game")}:
{escape(heading.terms)}.</p>
"""
    for warning in (*heading.warnings, *repeats(tally)):
        yield f'<p class="warning">{escape(warning)}</p>\n'
    if placed:
        yield from _standings(heading, placed, folders)
    verdicts = [(row, "; ".join(verdicts_of(measures[row.name]))) for row in rows]
    yield from _notes("Beats the yardstick", verdicts, folders, FEEDBACK)
    yield from _notes("Could not play", [(r, r.problem) for r in rows], folders, "build.log")
    twins = [(row, row.same_as and f"the same as {row.same_as}") for row in rows]
    yield from _notes("The same code", twins, folders, FEEDBACK)
    yield from _notes("What counted", [(r, r.note) for r in rows], folders, FEEDBACK)
    yield from _notes("First faults", [(r, r.first_fault) for r in rows], folders, "faults.txt")
    if placed:
        yield from _cross_table(placed, tally)
    defeats = [(row, counted(lost[row.name], "game")) for row in placed if row.name in lost]
    yield from _notes("Where games were lost", defeats, folders, LOSSES)


def repeats(tally: Tally) -> Iterator[str]:
    if tally.distinct_games < 0.9 * tally.games:
        yield (
            f"Only {tally.distinct_games} of the {tally.games} games differ. Repeats give "
            "points, but make no place surer: raise --opening or add --walls."
        )


def place_range(row: ContestRow) -> str:
    best, worst = row.best_place, row.worst_place
    return str(best) if best == worst else f"{best}–{worst}"


def verdicts_of(measures: Mapping[str, Measure]) -> Iterator[str]:
    for level, found in measures.items():
        yield f"{level}: {found.verdict}, {found.score:.0%} ({found.low:.0%}–{found.high:.0%})"


def _standings(
    heading: Heading, rows: Sequence[ContestRow], folders: Mapping[str, str]
) -> Iterator[str]:
    yield """<h2>Standings</h2>
<p>A point for each rival beaten, and half for a tie; the score is the share of the points that were
to be had. <b>Could be</b> is how sure a place is: with endless games it would lie in that range,
19 times out of 20. Where two ranges overlap, more rounds might swap the two.
A name leads to that student's own page.</p>
"""
    if heading.order:
        yield f"<p>{escape(heading.order)}</p>\n"
    yield """<div class="wide"><table class="standings">
<thead><tr><th>Place<th class="text">Entry<th class="text" colspan="2">Could be"""
    yield "".join(f"<th>{escape(it)}" for it in (*_COLUMNS, *heading.columns)) + "\n<tbody>\n"
    for row in rows:
        best, worst = row.best_place or 1, row.worst_place or len(rows)
        bar = f"left:{(best - 1) / len(rows):.1%};width:{(worst - best + 1) / len(rows):.1%}"
        faults = (row.crashes, row.timeouts, row.illegal)
        more = (getattr(row, field) for field in heading.columns.values())
        link = f'<a href="{quote(folders[row.name])}/{FEEDBACK}">{_name(row)}</a>'
        name = _name(row) if row.yardstick else link
        yield (
            f'<tr><td>{row.place}<th class="text" scope="row">{name}'
            f'<td class="text">{place_range(row)}<td><div class="range"><i style="{bar}"></i></div>'
            f"<td>{row.points:.10g}<td>{row.score or 0:.1%}<td>{row.games}<td>{row.wins}"
            + "".join(f'<td class="{"fault" if n else "none"}">{n}' for n in faults)
            + f"<td>{row.mean_move_ms or 0:.1f}<td>{row.max_move_ms or 0:.0f}"
            + "".join(f"<td>{'' if it is None else escape(str(it))}" for it in more)
            + "\n"
        )
    yield "</table></div>\n"


def _notes(
    title: str,
    notes: Sequence[tuple[ContestRow, str | None]],
    folders: Mapping[str, str],
    file: str,
) -> Iterator[str]:
    if lines := [
        f'<tr><th scope="row">{_name(row)}<td>{escape(note)}'
        f'<td><a href="{quote(folders[row.name])}/{file}">{file}</a>\n'
        for row, note in notes
        if note
    ]:
        yield from (f'<h2>{title}</h2>\n<table class="notes">\n', *lines, "</table>\n")


def _cross_table(rows: Sequence[ContestRow], tally: Tally) -> Iterator[str]:
    yield """<h2>Cross table</h2>
<p>How often the row's entry finished ahead of the column's, and how often behind it.</p>
<div class="wide"><table class="cross">
<thead><tr><td><td>"""
    for number, row in enumerate(rows, 1):
        yield f'<th title="{escape(row.name)}">{number}'
    yield "\n<tbody>\n"
    for number, row in enumerate(rows, 1):
        cells = "".join(_meeting(tally, row.name, rival.name) for rival in rows)
        yield f'<tr><td>{number}<th class="text" scope="row">{escape(row.name)}{cells}\n'
    yield "</table></div>\n"


def _meeting(tally: Tally, name: str, rival: str) -> str:
    one, other = tally.index[name], tally.index[rival]
    ahead, behind = tally.ahead(one, other), tally.ahead(other, one)
    if ahead is None or behind is None:
        return "<td>"
    return f'<td class="s{round(_SHADES * ahead / (ahead + behind or 1))}">{ahead:g}–{behind:g}'


def _name(row: ContestRow) -> str:
    name = f"<bdi>{escape(row.name)}</bdi>"
    if row.yardstick:
        return f"<em>{name}</em>"
    return f"{name} <small>{escape(row.language)}</small>" if row.language else name

"""A student's own page about a contest. It names no classmate, and has nothing that is theirs."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from ketting.chain import Game
from ketting.text import shortened
from ketting_client.coursework.feedback import card, facts, output, page, paragraph, section, table
from ketting_client.matches.contest import yardsticks
from ketting_client.matches.contest.board_picture import picture
from ketting_client.matches.contest.findings import Finding, Findings
from ketting_client.matches.contest.report_page import Heading, place_range
from ketting_client.matches.contest.standings import ContestRow
from ketting_client.matches.contest.yardsticks import Measure
from ketting_client.terminal.wording import counted, sentence

_LOSSES_DRAWN, _YARDSTICK_LOSSES_DRAWN = 20, 4
_FILES_SHOWN, _LOG_CHARACTERS = 20, 6000
_LEGEND = (
    "A board shows the position before the move, with each cell's points. Your cells are dark "
    "blue. A red ring is the move that was played, and green dashes are a better one. A move is "
    "written x y: its column, and then its row. A chance is that of winning, before the move."
)
_VERDICTS = {
    yardsticks.YES: ("Your program beats the level {}.", "good"),
    yardsticks.NO: ("Your program does not beat the level {}.", "bad"),
    yardsticks.UNSURE: ("We can't tell whether your program beats the level {}.", "warning"),
}


class Dossier(NamedTuple):
    """What is known of a student, besides their row."""

    log: str
    paths: Sequence[str]
    in_contest: Findings
    against_yardsticks: Findings


def feedback_page(
    heading: Heading, row: ContestRow, field: int, own: Dossier, measures: Mapping[str, Measure]
) -> str:
    """Make the page of one who took a place among `field` entries, or none."""
    games, duels = own.in_contest, own.against_yardsticks
    shown = (each for it in (games, duels) for each in (*it.faults, *it.losses))
    has_boards = any(isinstance(each.scene, Game) for each in shown)
    body = [
        section("Your result", _result(heading, row, field, measures)),
        section("What was built", _built(row, own)),
        section("How to read a board", [paragraph(_LEGEND)] * has_boards),
        section("Faults", _faults(games)),
        section("Games that you lost", _losses(games, _LOSSES_DRAWN)),
        section("Faults against a level", _faults(duels)),
        section("Games that you lost to a level", _losses(duels, _YARDSTICK_LOSSES_DRAWN)),
    ]
    return page(row.name, f"{heading.title}: {heading.terms}", body)


def _result(
    heading: Heading, row: ContestRow, field: int, measures: Mapping[str, Measure]
) -> Iterator[str]:
    if row.problem:
        fate = "your program has no place" if row.games else "no program of yours took part"
        yield paragraph(sentence(f"{fate}: {row.problem}"), "bad")
    elif heading.caveat:
        yield paragraph(heading.caveat, "warning")
    elif not row.place:
        yield paragraph("Your program played no games.")
    if row.place:
        is_unsure = row.best_place != row.worst_place
        luck = f"; with more games it could be {place_range(row)}" * is_unsure
        counts = f"{row.crashes} crashed, {row.timeouts} too slow, {row.illegal} illegal"
        times = f"{row.mean_move_ms} ms on average, {row.max_move_ms} ms at most"
        yield facts(
            [
                ("Place", f"{row.place} of {field}{luck}"),
                ("Points", f"{row.points:.10g}, a score of {row.score or 0:.0%}"),
                ("Games", f"{row.games}, of which {row.wins} won"),
                *((title, getattr(row, name)) for title, name in heading.columns.items()),
                ("Faults", counts if row.crashes + row.timeouts + row.illegal else "none"),
                ("Time", None if row.mean_move_ms is None else times),
            ]
        )
        if heading.order:
            yield paragraph(heading.order)
    for level, found in measures.items():
        verdict, tone = _VERDICTS[found.verdict]
        yield paragraph(
            f"{verdict.format(level)} It scored {found.score:.0%} in "
            f"{counted(found.games, 'game')} against it. With endless games that would be "
            f"{found.low:.0%} to {found.high:.0%}, 19 times out of 20; to beat it takes over 50%.",
            tone,
        )


def _built(row: ContestRow, own: Dossier) -> Iterator[str]:
    paths = [shortened(path, 100) for path in own.paths[:_FILES_SHOWN]]
    if more := len(own.paths) - len(paths):
        paths.append(f"and {more} more")
    if row.note:
        yield paragraph(row.note)
    yield facts([("Files", ", ".join(paths)), ("Language", row.language)])
    yield output(own.log, _LOG_CHARACTERS)


def _faults(found: Findings) -> Iterator[str]:
    if len(shown := found.faults) < found.fault_count:
        yield paragraph(
            f"These are {len(shown)} of the {found.fault_count}: the first of each kind."
        )
    yield from map(_card, shown)


def _losses(found: Findings, drawn: int) -> Iterator[str]:
    if found.losses:
        which = f"the first {len(found.losses)}" if found.loss_count > len(found.losses) else "each"
        lost = counted(found.loss_count, "game")
        yield paragraph(f"Your program lost {lost}. For {which}, here is where it went wrong.")
    yield from map(_card, found.losses[:drawn])
    if rest := found.losses[drawn:]:
        yield table(["Where", "Your program"], ((each.title, each.deed) for each in rest))


def _card(finding: Finding) -> str:
    body, scene = (
        [paragraph(sentence(f"your program {shortened(finding.deed, 500)}"))],
        finding.scene,
    )
    title = finding.title
    if isinstance(scene, Game):
        title += f", from seat {finding.seat}"
        body.append(picture(scene, finding.seat, finding.played, finding.better))
    elif scene:
        parts = msgspec.to_builtins(scene) | {"a solution": finding.solution}
        lines = (f"{name}: {json.dumps(it)}" for name, it in parts.items() if it is not None)
        body.append(output("\n".join(lines)))
    if printed := output(finding.output):
        body += [paragraph("It printed:"), printed]
    return card(title, body)

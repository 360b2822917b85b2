"""The folder that a teacher grades from.

results.csv, report.html
games/game-0001.json          a replay of each game
entries/NAME/feedback.html    build.log, faults.txt, losses.txt, and game-0001.log if it printed
yardsticks/games/             the replays of the students' own games against the yardsticks
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import asdict

from ketting import replay
from ketting.text import printable_lines
from ketting_client.atomic import write_atomically
from ketting_client.coursework.results_folder import FEEDBACK, ResultsFolder, encoded
from ketting_client.coursework.students import Student
from ketting_client.matches.contest.feedback_page import Dossier, feedback_page
from ketting_client.matches.contest.findings import Findings
from ketting_client.matches.contest.report_page import LOSSES, Heading, report
from ketting_client.matches.contest.standings import ContestRow, standings
from ketting_client.matches.contest.yardsticks import Duels, Measure
from ketting_client.matches.entry_admission import ContestEntrant
from ketting_client.matches.losses import losses_in
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.tally import Tally
from ketting_client.terminal.wording import sentence

REPORT, GAMES, YARDSTICKS = "report.html", "games", "yardsticks"


class GradingFolder:
    """Writes a contest's folder. Give it each game once: to `save`, or if saved to `count`."""

    def __init__(
        self,
        path: Path,
        entrants: Sequence[tuple[ContestEntrant, str]],
        students: Iterable[Student] = (),
        duels: Duels | None = None,
    ) -> None:
        """Make the folders, and write each entrant's build log."""
        self._entrants = [entrant for entrant, _ in entrants]
        self.tally = Tally([entrant.name for entrant in self._entrants])
        self._students, self._duels = {each.name: each for each in students}, duels
        self._results = ResultsFolder(path, self.tally.index)
        self._results.clear_others(FEEDBACK, "build.log", "faults.txt", LOSSES, "game-*.log")
        self._dossiers: dict[str, Dossier] = {}
        self._lost = Counter[str]()
        (path / GAMES).mkdir(exist_ok=True)
        for entrant, log in entrants:
            name, folder = entrant.name, self.of(entrant.name)
            paths = self._students[name].paths if name in self._students else ()
            self._dossiers[name] = Dossier(log, paths, Findings(), Findings())
            verdict = f"It takes no part: {entrant.problem}" if entrant.problem else "It is ready."
            (folder / "build.log").write_bytes(encoded(f"{log.rstrip()}\n\n{verdict}\n".lstrip()))
            for file in ("faults.txt", LOSSES):
                (folder / file).write_bytes(b"")

    def of(self, name: str) -> Path:
        """Return an entrant's own folder."""
        return self._results.folder(name)

    def save(self, game: PlayedGame) -> None:
        save_replay(self._results.path, game)
        for name, conduct in zip(game.names, game.conduct, strict=True):
            if conduct.log:
                (self.of(name) / f"game-{game.number:04}.log").write_bytes(encoded(conduct.log))
        self.count(game)

    def count(self, game: PlayedGame) -> None:
        self.tally.add(game)
        losses = losses_in(game)
        file = replay_path(Path(), game.number).as_posix()
        for seat, (name, conduct) in enumerate(zip(game.names, game.conduct, strict=True), 1):
            self._dossiers[name].in_contest.add(game, seat, f"Game {game.number}", losses.get(seat))
            if conduct.faults:
                self._append(name, "faults.txt", map(str, conduct.faults))
            if seat in losses:
                self._append(name, LOSSES, [losses[seat].line(file, name)])
                self._lost[name] += 1

    def save_duel(self, game: PlayedGame) -> None:
        save_replay(self._results.path / YARDSTICKS, game)
        self.count_duel(game)

    def count_duel(self, game: PlayedGame) -> None:
        assert self._duels
        self._duels.add(game)
        student, level, _ = self._duels.duel(game.number)
        seat, title = game.names.index(student) + 1, f"Game {game.number} against {level}"
        loss = losses_in(game).get(seat) if game.places[seat - 1] != 1 else None
        self._dossiers[student].against_yardsticks.add(game, seat, title, loss)

    def rows(self) -> list[ContestRow]:
        rows = standings(self._entrants, self.tally)
        for row in rows:
            if own := self._students.get(row.name):
                row.student_id, row.late, row.same_as = own.student_id, own.late, own.same_as
                row.note = " ".join(map(sentence, own.notes)) or None
        return rows

    def records(self, rows: Sequence[ContestRow]) -> list[dict[str, object]]:
        """Return the rows as results.csv has them, with the yardsticks' columns."""
        duels = self._duels
        return [asdict(row) | dict(duels.columns(row.name) if duels else ()) for row in rows]

    def measures(self, name: str) -> dict[str, Measure]:
        duels = self._duels
        found = ((level, duels.measure(name, level)) for level in duels.levels) if duels else ()
        return {level: measure for level, measure in found if measure}

    def finish(self, heading: Heading, rows: Sequence[ContestRow] | None = None) -> None:
        """Write the pages and the results. The fields of a subclass of rows become columns too."""
        rows = self.rows() if rows is None else rows
        field = sum(row.place is not None for row in rows)
        measures = {row.name: self.measures(row.name) for row in rows}
        for row in (row for row in rows if not row.yardstick):
            page = feedback_page(heading, row, field, self._dossiers[row.name], measures[row.name])
            self._results.write_feedback(row.name, page)
        links = {name: self._results.link(name) for name in self._dossiers}
        parts = report(heading, rows, self.tally, links, self._lost, measures)
        write_atomically(self._results.path / REPORT, b"".join(map(encoded, parts)))
        records = self.records(rows)
        columns = list(records[0] if records else ContestRow.__struct_fields__)
        self._results.write_results([columns, *(list(each.values()) for each in records)])

    def _append(self, name: str, file: str, lines: Iterable[str]) -> None:
        with (self.of(name) / file).open("a", encoding="utf-8") as opened:
            opened.writelines(printable_lines(f"{line}\n") for line in lines)


def replay_path(folder: Path, number: int) -> Path:
    return folder / GAMES / f"game-{number:04}.json"


def save_replay(folder: Path, game: PlayedGame) -> None:
    write_atomically(replay_path(folder, game.number), replay.write(game.replay))

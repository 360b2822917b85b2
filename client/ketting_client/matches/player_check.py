"""A contest for one entry, against built-in levels, and the faults that it finds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice, pairwise

import msgspec

from ketting.chain import Board, Game
from ketting.games import WORDS
from ketting.puzzles import WORD_KINDS
from ketting.replay import ChainReplay, RaceReplay, Step
from ketting_client.matches.conduct import NotedFault, PlayerConduct
from ketting_client.matches.entry_admission import EntryAdmission
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.referee import Referee
from ketting_client.matches.rules import Rules
from ketting_client.matches.schedule import Pairing, contest_length, contest_pairings
from ketting_client.players.spec import Spec


class Finding(msgspec.Struct):
    """A trial's result. For a fault, `given` is the position or puzzle, and `output` its print."""

    trial: str
    fault: str | None = None
    given: str = ""
    output: str = ""


@dataclass(frozen=True)
class Trial:
    """A game that the contest could set, in which the entry is player 0."""

    title: str
    referee: Referee
    pairing: Pairing

    async def run(self) -> tuple[int, Finding, PlayerConduct]:
        """Play it, and return its number, its first fault if any, and the entry's conduct."""
        game = await self.referee.play(self.pairing)
        conduct = game.conduct[game.seating.index(0)]
        return game.number, _finding(self.title, game, conduct.faults), conduct


@dataclass(frozen=True)
class Examination:
    """Sets an entry each seat on each board against each rival, or each kind of puzzle."""

    rules: Rules
    rivals: Sequence[str]
    seed: int
    rounds: int = 1
    games: int | None = None

    def trials(self, spec: Spec) -> list[Trial]:
        trials = self._races(spec) if self.rules.is_race else self._games(spec)
        return [
            replace(trial, pairing=replace(trial.pairing, number=number))
            for number, trial in zip(count(1), trials)
        ]

    def _games(self, spec: Spec) -> Iterator[Trial]:
        seats = self.rules.seats
        games = self.games and max(self.games // len(self.rivals), 1)
        for seed, level in enumerate(self.rivals, self.seed):
            specs = [spec, *[Spec.parse(level)] * (seats - 1)]
            referee = Referee(self.rules, [each.text for each in specs], specs, admitted=True)
            length = contest_length(self.rules, seats, self.rounds, games)
            for pairing in islice(contest_pairings(self.rules, seats, seed), length):
                board, seat = Board.from_rows(pairing.rows), pairing.seating.index(0) + 1
                title = f"seat {seat} on {board.width}×{board.height}, against {level}"
                yield Trial(title, referee, pairing)

    def _races(self, spec: Spec) -> Iterator[Trial]:
        is_mixed = self.rules.game == WORDS.name and not self.rules.kind
        for kind in WORD_KINDS if is_mixed else [self.rules.kind]:
            rules = msgspec.structs.replace(self.rules, kind=kind)
            referee = Referee(rules, [spec.text], [spec], admitted=True)
            for pairing in islice(contest_pairings(rules, 1, self.seed), self.games or self.rounds):
                yield Trial(f"puzzles of kind {kind or rules.game}", referee, pairing)


def refusal(admission: EntryAdmission) -> Finding:
    problem = admission.entrant.problem or ""
    if not problem.startswith("it "):
        return Finding("reading", f"can't be read: {problem}")
    trial = "building" if problem.startswith("it did not build") else "starting"
    return Finding(trial, problem.removeprefix("it "), output=admission.log)


def _finding(title: str, game: PlayedGame, faults: Sequence[NotedFault]) -> Finding:
    replay = game.replay
    if isinstance(replay, RaceReplay):
        solved = sum(each.misses[0] == 0 for each in replay.rounds)
        title += f" (solved {solved} of {len(replay.rounds)})"
    if not faults:
        return Finding(title)
    when, cause, output = faults[0].when, faults[0].cause, faults[0].output
    if isinstance(replay, RaceReplay):
        given = msgspec.json.encode(replay.rounds[when.number - 1].puzzle).decode()
    else:
        position, step = _turn(replay, when.number)
        given, cause = position.to_text(), cause + _hint(position, step) * (cause[:7] == "played ")
    return Finding(f"{title}, {when.unit} {when.number}", cause, given, output)


def _turn(replay: ChainReplay, number: int) -> tuple[Game, Step]:
    turns = ((game, step) for (_, game), (step, _) in pairwise(replay.positions()) if step)
    return next(turn for turn in turns if turn[0].turn == number)


def _hint(game: Game, step: Step) -> str:
    """Guess why a move was illegal."""
    if 0 not in (step.x, step.y) and game.outcome(step.y, step.x) == "placed":
        return "; are x, the column, and y, the row, swapped?"
    if 0 in (step.x, step.y) or game.outcome(step.x + 1, step.y + 1) == "placed":
        return "; does it count from 0 instead of 1?"
    return ""

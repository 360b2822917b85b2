"""An arena's losses: the few that teach most for the terminal, and all of them for a file."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ketting_client.matches.losses import Loss, losses_in
from ketting_client.matches.played import PlayedGame
from ketting_client.players.spec import Spec

_SHOWN = 5


class _Lesson(NamedTuple):
    game: int
    player: int
    line: str
    loss: Loss


class Lessons:
    def __init__(self, specs: Sequence[Spec]) -> None:
        # Nobody can mend a built-in level.
        self._levels = {player for player, spec in enumerate(specs) if spec.kind == "level"}
        self._all: list[_Lesson] = []

    def add(self, game: PlayedGame) -> None:
        for seat, loss in losses_in(game).items():
            line = loss.line(f"game {game.number}", game.names[seat - 1])
            self._all.append(_Lesson(game.number, game.seating[seat - 1], line, loss))

    def lines(self) -> list[str]:
        return [each.line for each in sorted(self._all)]

    def report(self, folder: Path) -> Iterator[str]:
        """Yield the best few. If there are more, all go to a new file in the folder."""
        shown = self._best()
        if len(shown) == len(self._all):
            yield from self.lines() or ["Nobody lost a game."]
            return
        yield f"Of {len(self._all)} losses, these teach most:"
        yield from (each.line for each in shown)
        try:
            yield f"All are in {_write_anew(folder, self.lines())}."
        except OSError as error:
            yield f"The rest could not be written to {error.filename}: {error.strerror}."

    def _best(self) -> list[_Lesson]:
        """Pick the first of each player's each kind of fault, and then the costliest moves."""
        if len(self._all) <= _SHOWN:
            return self._all
        own = [each for each in self._all if each.player not in self._levels] or self._all
        faults: dict[tuple[int, str], _Lesson] = {}
        for each in sorted(own):
            if each.loss.fault:
                faults.setdefault((each.player, each.loss.fault), each)
        moves = sorted(each for each in own if not each.loss.fault)
        return [*faults.values(), *sorted(moves, key=lambda each: -each.loss.cost)][:_SHOWN]


def _write_anew(folder: Path, lines: Sequence[str]) -> Path:
    """Write `losses.txt`, or `losses-2.txt` and so on if that is there already."""
    numbers = count(1)
    while True:
        number = next(numbers)
        path = folder / ("losses.txt" if number == 1 else f"losses-{number}.txt")
        with suppress(FileExistsError), path.open("x", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
            return path

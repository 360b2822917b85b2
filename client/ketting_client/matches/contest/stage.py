"""A series of games with a journal, which goes on where an earlier run stopped."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

from ketting_client.matches.contest.resuming import ContestJournal
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.schedule import Pairing
from ketting_client.matches.workers import Work, do_all
from ketting_client.terminal.progress_bar import ProgressBar


@dataclass
class Stage:
    """The first `total` of `games`. An earlier game goes to `count`, and a new one to `save`.

    `evened` rounds a number of games up, so that everybody has equally many.
    """

    title: str
    journal: ContestJournal
    play: Work[Pairing, PlayedGame]
    games: Iterator[Pairing]
    total: int
    evened: Callable[[int], int]
    count: Callable[[PlayedGame], None]
    save: Callable[[PlayedGame], None]
    _done: set[int] = field(default_factory=set)

    def catch_up(self) -> int:
        """Count the games of earlier runs, and say how many there are."""
        for game in self.journal.earlier_games():
            self.count(game)
            self._done.add(game.number)
        # A run that was asked for more may have been stopped when some had played more than others.
        self.total = max(self.total, self.evened(max(self._done, default=0)))
        return len(self._done)

    def play_the_rest(self, jobs: int) -> None:
        due = (game for game in islice(self.games, self.total) if game.number not in self._done)
        results = do_all(self.play, due, jobs, own_cores=True)
        with closing(results), ProgressBar(self.title, self.total, len(self._done)) as bar:
            for game in results:
                self.save(game)
                self.journal.add(game)
                bar.advance()

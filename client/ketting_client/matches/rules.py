"""The terms of a match, which are the same for every player."""

from msgspec import Struct

from ketting.chain import Board
from ketting.durations import duration
from ketting.games import CHAIN, GAMES
from ketting_client.players.budget import TimeControl
from ketting_client.sandbox.limits import MEMORY_MB
from ketting_client.terminal.wording import counted, listing


class Rules(Struct, frozen=True, kw_only=True):
    game: str = CHAIN.name
    seats: int = 2
    #: For a move or, in a race, for a puzzle.
    time: TimeControl
    start_ms: int | None = None
    memory_mb: int = MEMORY_MB

    # Chain reaction: each board's rows, the percentage of extra walls, and the random rounds.
    boards: tuple[tuple[str, ...], ...] = (Board().rows,)
    walls: int = 0
    opening: int = 2

    # A race: the puzzles of one game. Without a `kind`, word puzzles are of any kind.
    puzzles: int = 3
    level: str = "easy"
    kind: str | None = None
    language: str = "en"

    @property
    def is_race(self) -> bool:
        return GAMES[self.game].is_race

    def in_words(self) -> str:
        time = self.time
        if self.is_race:
            kind = " ".join(filter(None, (self.level, self.kind, "puzzle")))
            terms = [f"{counted(self.puzzles, kind)} a game", f"{duration(time.move_ms)} a puzzle"]
        else:
            boards = map(Board.from_rows, self.boards)
            sizes = (f"{b.width}×{b.height}{' with walls' * bool(b.walls)}" for b in boards)
            terms = [f"{self.seats} seats", listing(sizes), f"{duration(time.move_ms)} a move"]
        if time.think_ms:
            terms[-1] += f" (told {duration(time.think_ms)})"
        if time.bank_ms or time.increment_ms:
            bank, increment = duration(time.bank_ms), duration(time.increment_ms)
            terms.append(f"a bank of {bank} that gains {increment} a move")
        return ", ".join([GAMES[self.game].title, *terms])

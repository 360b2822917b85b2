"""The settings of the two puzzle games, and the puzzles that they lead to."""

from collections.abc import Collection, Iterator, Sequence
from itertools import cycle, islice
from random import Random
from typing import Any, ClassVar, Self

from msgspec.structs import asdict, replace

from ketting import puzzles
from ketting.errors import InvalidInput, located
from ketting.games import SUMS, WORDS
from ketting.protocol import Player
from ketting.protocol import settings as given
from ketting.protocol.codec import without_nil
from ketting.puzzles import Puzzle
from ketting.text import quoted
from ketting_server.rooms.race import Race, RaceRules
from ketting_server.rooms.records import Deal


class SumsSettings(given.SumsSettings, frozen=True):
    game: ClassVar[str] = SUMS.name
    needs_deal: ClassVar[bool] = True

    @property
    def can_be_rated(self) -> bool:
        return self.puzzles is None

    @classmethod
    def for_matchmaking(cls, only_bots: bool) -> dict[str, Any]:
        return {"level": "bot" if only_bots else "medium"}

    def checked(self) -> Self:
        _check_choice("level", self.level, puzzles.LEVELS)
        if self.scoring is not None:
            _check_choice("scoring", self.scoring, given.SCORINGS)
        for number, puzzle in enumerate(self.puzzles or (), 1):
            with located(puzzle=number):
                puzzles.check_puzzle(self.game, puzzle)
        return replace(
            self,
            rounds=len(self.puzzles) if self.puzzles else self.rounds,
            late_join=self.late_join or None,
            host_paced=self.host_paced or None,
            break_ms=self.break_ms or None,
            scoring=None if self.scoring == "race" else self.scoring,
        )

    def shown(self) -> dict[str, Any]:
        return without_nil(asdict(self) | {"puzzles": None, "words": None})

    def deal(self, rng: Random) -> Iterator[tuple[Puzzle, Any]]:
        if self.puzzles is not None:
            return (puzzles.read_puzzle(self.game, puzzle) for puzzle in self.puzzles)
        return islice(self._fresh(rng), self.rounds)

    def start(self, players: Sequence[Player], deal: Deal) -> Race:
        speed_counts = self.scoring != "solved"
        late_join, host_paced = bool(self.late_join), bool(self.host_paced)
        rules = RaceRules(self.round_ms, self.break_ms or 0, late_join, speed_counts, host_paced)
        return Race(players, deal, rules)

    def _fresh(self, rng: Random) -> Iterator[tuple[Puzzle, Any]]:
        while True:
            yield puzzles.generate(self.game, self.level, rng)


class WordsSettings(SumsSettings, given.WordsSettings, frozen=True):
    game: ClassVar[str] = WORDS.name

    @property
    def can_be_rated(self) -> bool:
        return super().can_be_rated and self.kind != "numbers" and self.words is None

    def checked(self) -> Self:
        _check_choice("kind", self.kind, given.KINDS)
        languages = puzzles.NUMBER_NAME_LANGUAGES if self.kind == "numbers" else puzzles.LANGUAGES
        _check_choice("language", self.language, languages)
        if self.words is not None:
            next(self._fresh(Random(0)))  # which refuses a list that makes no puzzles
        return super().checked()

    def _fresh(self, rng: Random) -> Iterator[tuple[Puzzle, Any]]:
        if self.words is not None:
            kind = None if self.kind == "mixed" else self.kind
            return puzzles.deal_from_words(self.words, self.level, rng, kind)
        if self.kind == "numbers":
            others = (each for each in puzzles.NUMBER_NAME_LANGUAGES if each != self.language)
            return map(puzzles.number_names, cycle([self.language, *others]))
        every_kind = rng.sample(puzzles.WORD_KINDS, len(puzzles.WORD_KINDS))
        kinds = cycle(every_kind if self.kind == "mixed" else [self.kind])
        return (puzzles.generate(self.game, self.level, rng, kind, self.language) for kind in kinds)


def _check_choice(setting: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InvalidInput(f"there is no {setting} {quoted(value)}; try {', '.join(choices)}")

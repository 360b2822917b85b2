"""Plays one game of a contest, of any kind, with the arena's referees."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from ketting import protocol as wire
from ketting import puzzles
from ketting.chain import Result
from ketting.replay import RaceReplay, Replay
from ketting.scoring import race_places
from ketting_client.matches.arena.archive import replay_of
from ketting_client.matches.conduct import Conduct
from ketting_client.matches.race_referee import attempt_all, scored
from ketting_client.matches.referee import Referee
from ketting_client.matches.rules import Rules
from ketting_client.matches.schedule import Pairing
from ketting_client.players.budget import Budget
from ketting_client.players.spec import Spec


@dataclass
class Played:
    """`conduct` is by seat, as the replay's players are."""

    number: int
    replay: Replay
    conduct: list[Conduct]

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.replay.players]


class Judge:
    """`names` and `specs` are by player, as a pairing's `seating` counts them."""

    def __init__(self, rules: Rules, names: Sequence[str], specs: Sequence[Spec]) -> None:
        self._rules, self._names = rules, names
        times = (rules.time,) * len(specs)
        # Each has started once to be admitted, so one slow start doesn't cost it the later games.
        self._referee = Referee(tuple(specs), times, rules.start_ms, has_started=set(specs))

    async def play(self, pairing: Pairing) -> Played:
        if self._rules.is_race:
            return await self._race(pairing)
        record = await self._referee.play(pairing)
        replay = replay_of(record, self._names, self._referee.times)
        return Played(pairing.number, replay, record.conduct)

    async def _race(self, pairing: Pairing) -> Played:
        rules, rng = self._rules, Random(pairing.seed)
        deal = [
            puzzles.generate(rules.game, rules.level, rng, rules.kind, rules.language)
            for _ in range(rules.puzzles)
        ]
        given, budget = (
            [puzzle for puzzle, _ in deal],
            Budget(rules.time.move_ms, rules.time.think_ms),
        )
        by_seat, conduct = [], []
        for index in pairing.seating:
            spec = self._referee.specs[index]
            # A seed of its own: that of the pairing would let it make the puzzles' solutions.
            async with spec.create(rules.game, rng.getrandbits(31), rules.start_ms) as player:
                attempts, own = await attempt_all(
                    spec, player, rules.game, given, budget, pairing.number
                )
            by_seat.append(attempts)
            conduct.append(own)
        rounds = [
            scored(puzzle, solution, attempts)
            for (puzzle, solution), *attempts in zip(deal, *by_seat, strict=True)
        ]
        scores = list(map(sum, zip(*(each.points for each in rounds), strict=True)))
        replay = RaceReplay(
            game=rules.game,
            players=tuple(wire.Player(self._names[index], bot=True) for index in pairing.seating),
            settings={
                "seats": len(scores),
                "rounds": rules.puzzles,
                "round_ms": rules.time.move_ms,
                "level": rules.level,
            },
            result=Result("finished", race_places(scores, [])),
            rounds=rounds,
        )
        return Played(pairing.number, replay, conduct)

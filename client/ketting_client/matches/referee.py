"""Plays one game without a server, and notes how each player behaved."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import cycle

from ketting import protocol as wire
from ketting.chain import Game
from ketting.games import CHAIN
from ketting.replay import ChainReplay
from ketting.text import printable
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.race_referee import play_race
from ketting_client.matches.rules import Rules
from ketting_client.matches.schedule import Pairing
from ketting_client.matches.table import RefereedSeat, Table, TimedStep
from ketting_client.players.budget import TimeControl
from ketting_client.players.player import Fault, Overtime
from ketting_client.players.spec import Spec


class Referee:
    """Plays pairings by the rules. Everything else is by player, as a `seating` counts them.

    `odds` multiply the players' times in chain reaction. Players that are `admitted` have started
    once, so one slow start doesn't cost them the later games.
    """

    def __init__(
        self,
        rules: Rules,
        names: Sequence[str],
        specs: Sequence[Spec],
        odds: Sequence[float] = (),
        admitted: bool = False,
    ) -> None:
        self.rules, self._names, self._specs = rules, names, specs
        self._times = [rules.time.times(factor) for factor in odds or [1] * len(specs)]
        self._has_started = set(specs) if admitted else set()
        self._never_starts: dict[Spec, Fault] = {}

    async def play(self, pairing: Pairing) -> PlayedGame:
        players = tuple(wire.Player(printable(self._names[at]), bot=True) for at in pairing.seating)
        if self.rules.is_race:
            specs = [self._specs[index] for index in pairing.seating]
            return await play_race(self.rules, pairing, players, specs)
        table = Table(pairing, self._specs, self._times)
        await self._play_opening(table, pairing)
        async with self._seated(table.seats_in, pairing, table.game):
            while table.game.result is None:
                seat = table.mover
                table.take(await table.ask())
                if table.game.result is None:
                    await self._await_start(seat)
        faults = [turn.fault for turn in table.turns]
        replay = ChainReplay(
            players=players,
            settings=_settings([self._times[index] for index in pairing.seating]),
            result=table.game.result,
            forfeits=[seat.number for seat in table.seats if seat.has_forfeited],
            board=pairing.rows,
            steps=[turn.step for turn in table.turns],
            took_ms=[turn.took_ms for turn in table.turns],
            faults=faults if any(faults) else [],
        )
        conduct = [seat.conduct for seat in table.seats]
        return PlayedGame(pairing.number, replay, conduct, pairing.seating)

    async def _play_opening(self, table: Table, pairing: Pairing) -> None:
        """Play the drawn moves, those of round one only for a program that has a move there too.

        It is started for that turn alone, so that none remembers a move that was not played.
        """
        programs = [
            seat for seat in table.seats[: len(pairing.opening)] if seat.spec.kind != "level"
        ]
        async with self._seated(programs, pairing, table.game):
            for seat, drawn in zip(cycle(table.seats), pairing.opening):
                if seat.number != table.game.next:  # it is out
                    continue
                own = await table.ask() if table.game.opening and seat in programs else None
                table.take(own if own and not seat.has_just_placed else TimedStep(drawn))

    @asynccontextmanager
    async def _seated(
        self, seats: Sequence[RefereedSeat], pairing: Pairing, game: Game
    ) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for seat in seats:
                seed = pairing.seed + pairing.seating[seat.number - 1]
                player = seat.spec.create(CHAIN.name, seed, self.rules.start_ms)
                seat.sit(await stack.enter_async_context(player), game)
            # Nobody's clock runs while a rival is still starting, and taking the core.
            for seat in seats:
                await self._await_start(seat)
            yield
        for seat in seats:
            seat.collect_output()

    async def _await_start(self, seat: RefereedSeat) -> None:
        """Wait for a player to start, or put it out. One that never has gets no more time."""
        if seat.has_forfeited:
            return
        fault = self._never_starts.get(seat.spec)
        try:
            if fault is None:
                await seat.spec.make_ready(seat.player, CHAIN.name)
                self._has_started.add(seat.spec)
                seat.collect_output()
                return
        except Fault as error:
            fault = error
        if isinstance(fault, Overtime) and seat.spec not in self._has_started:
            self._never_starts[seat.spec] = fault
        seat.fail_to_start(fault)


def _settings(times: Sequence[TimeControl]) -> dict[str, object]:
    """Return a replay's settings, with each seat's clock if those differ."""
    clocks = [_clock_settings(time) for time in times]
    settings: dict[str, object] = {"seats": len(times), **clocks[0]}
    if any(clock != clocks[0] for clock in clocks):
        settings |= {name: max(clock[name] for clock in clocks) for name in clocks[0]}
        settings["clocks"] = clocks
    return settings


def _clock_settings(time: TimeControl) -> dict[str, int]:
    bank = {"bank_ms": time.bank_ms, "increment_ms": time.increment_ms}
    return {"move_ms": time.move_ms} | (bank if any(bank.values()) else {})

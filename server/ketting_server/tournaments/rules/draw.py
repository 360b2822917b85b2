"""The games that a tournament gains: its schedule, a Swiss round, or those of a late entrant."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple

from ketting.protocol import Fixture
from ketting_server.pairing.entrants import Entrant, Status
from ketting_server.pairing.schedule import board_turn, make_schedule, usual_rounds
from ketting_server.pairing.standings import standings
from ketting_server.pairing.swiss import pair_swiss, usual_swiss_rounds
from ketting_server.tournaments.rules.records import Slot, Tournament, TournamentPlan


class Drawn(NamedTuple):
    slots: list[Slot]
    byes: list[str]


def planned_rounds(plan: TournamentPlan, starters: int) -> int:
    if plan.rounds:
        return plan.rounds
    starters = max(starters, 2)
    return usual_swiss_rounds(starters) if plan.swiss else usual_rounds(starters, plan.seats)


def first_round_on(tournament: Tournament, board: int) -> int | None:
    """The first round that is played on a board, if any is."""
    plan, starters = tournament.plan, len(tournament.starters)
    for before in range(planned_rounds(plan, starters)):
        turn = before if plan.swiss else board_turn(before, starters, plan.seats)
        if turn % len(plan.boards) == board:
            return before + 1
    return None


def tables_in_a_round(plan: TournamentPlan, entrants: int) -> int:
    return max(entrants // plan.seats, int(entrants > 1))


def swiss_bye_points(plan: TournamentPlan) -> Fraction:
    """A win at a table of two, and just over the average at a larger one."""
    return Fraction(plan.seats, 2)


def swiss_rounds_left(tournament: Tournament, slots: Sequence[Slot]) -> int:
    drawn = slots[-1].fixture.round if slots else 0
    return planned_rounds(tournament.plan, len(tournament.starters)) - drawn


def without_games(tournament: Tournament, slots: Sequence[Slot]) -> Entrant | None:
    """The first late entrant of a round robin who is not in the schedule yet."""
    late = [entrant for entrant in tournament.entrants if entrant.late and not entrant.is_out]
    scheduled = {name for slot in slots for name in slot.fixture.names} if late else ()
    return next((entrant for entrant in late if entrant.name not in scheduled), None)


def draw(tournament: Tournament, slots: Sequence[Slot], rng: Random) -> Drawn:
    """What follows the stored `slots`."""
    if tournament.plan.swiss:
        return _swiss_round(tournament, slots, rng)
    if tournament.seed is not None:
        # From the stored seed, so that any node can finish what another began to store.
        return Drawn(_schedule(tournament, Random(tournament.seed))[len(slots) :], [])
    return Drawn(_late_games(tournament, slots), [])


def _schedule(tournament: Tournament, rng: Random) -> list[Slot]:
    plan, names = tournament.plan, [entrant.name for entrant in tournament.starters]
    rng.shuffle(names)
    rounds = make_schedule(len(names), plan.seats, planned_rounds(plan, len(names)), rng)
    slots: list[Slot] = []
    for number, tables in enumerate(rounds):
        board = board_turn(number, len(names), plan.seats) % len(plan.boards)
        for table in tables:
            fixture = Fixture(number + 1, tuple(names[each] for each in table))
            slots.append(Slot(len(slots), board, fixture))
    return slots


def _swiss_round(tournament: Tournament, slots: Sequence[Slot], rng: Random) -> Drawn:
    plan, fixtures = tournament.plan, [slot.fixture for slot in slots]
    entrants = rng.sample(tournament.entrants, len(tournament.entrants))  # decides between equals
    rows = standings(entrants, fixtures, swiss_bye_points(plan))
    before = fixtures[-1].round if fixtures else 0
    tables, byes = pair_swiss(
        [row.name for row in rows if row.status == Status.IN],
        plan.seats,
        [fixture.names for fixture in fixtures],
        {row.name: row.byes for row in rows},
        swiss_rounds_left(tournament, slots),
        {row.name for row in rows if row.games - row.forfeits + row.byes < before},
    )
    board, numbered = before % len(plan.boards), enumerate(tables, len(slots))
    return Drawn([Slot(at, board, Fixture(before + 1, table)) for at, table in numbered], byes)


def _late_games(tournament: Tournament, slots: Sequence[Slot]) -> list[Slot]:
    """A game and its return against everyone, in one round after the others."""
    plan, late = tournament.plan, without_games(tournament, slots)
    assert late
    extra_round = planned_rounds(plan, len(tournament.starters)) + 1
    scheduled = {name for slot in slots for name in slot.fixture.names}
    rivals = [entrant.name for entrant in tournament.entrants if entrant.name in scheduled]
    games = [
        (at % len(plan.boards), Fixture(extra_round, (late.name, rival)[::way]))
        for way in (1, -1)
        for at, rival in enumerate(rivals)
    ]
    return [Slot(number, *game) for number, game in enumerate(games, len(slots))]

"""The final: a tournament between the last good versions, drawn a round at a time."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random

from msgspec.structs import replace

from ketting import protocol as wire
from ketting.protocol import Code, Refused
from ketting.protocol.leagues import Outcome
from ketting.reasons import Reason
from ketting.scoring import places_by
from ketting_server.leagues.rules.records import Contender, Field, Final, StoredGame
from ketting_server.pairing.entrants import Entrant, Status
from ketting_server.pairing.schedule import MAX_ENTRANTS, board_turn, make_schedule, usual_rounds
from ketting_server.pairing.seating import Round
from ketting_server.pairing.standings import standings
from ketting_server.pairing.swiss import pair_swiss, usual_swiss_rounds
from ketting_server.rooms.conduct import Conduct

#: It bounds the work of the standings, as 100 entrants who all meet twice do in a tournament.
MAX_GAMES = 10_000


def check_wishes(wishes: Final, entrants: int, seats: int) -> None:
    if entrants < 2:
        raise Refused(Code.TOO_FEW_PLAYERS, "a final needs at least two entries that build")
    most = min(200 if seats == 2 else 50, MAX_GAMES // max(entrants // seats, 1))
    if wishes.rounds is not None and not 1 <= wishes.rounds <= most:
        raise Refused(Code.BAD_SETTINGS, Reason.ROUNDS(n=most))


def with_field(wishes: Final, field: Field, seats: int) -> Final:
    """The final with its field: the last good versions. Too few of them play no round."""
    best_first = [each.seat for each in sorted(field.playing(), key=lambda each: -each.rating.mean)]
    if (count := len(best_first)) < 2:
        return replace(wishes, field=best_first, rounds=0)
    swiss = wishes.swiss or count > MAX_ENTRANTS
    usual = usual_swiss_rounds(count) if swiss else usual_rounds(count, min(seats, count))
    return replace(wishes, field=best_first, swiss=swiss, rounds=wishes.rounds or usual)


def total_games(final: Final, seats: int) -> int:
    return (final.rounds or 0) * max(len(final.field) // seats, 1)


def next_round(
    final: Final, field: Field, played: Sequence[StoredGame], seats: int
) -> list[StoredGame]:
    """The next round's games, without numbers. Only Swiss pairing looks at those `played`."""
    count = len(final.field)
    seats = min(seats, count)
    if final.swiss:
        tables, turn = _swiss_tables(final, field, played, seats), final.drawn
    else:
        numbered = _schedule(count, seats, final.rounds or 0, final.seed)[final.drawn]
        tables = [[final.field[at] for at in table] for table in numbered]
        turn = board_turn(final.drawn, count, seats)
    # A round has one opening, and so has a game with its return.
    return [StoredGame(0, final.drawn + 1, turn, final.seed + turn, table) for table in tables]


def with_forfeits(outcomes: Sequence[Outcome], is_out: Sequence[bool]) -> list[Outcome]:
    """Place last whoever was disqualified before the game ended."""
    places = places_by([(out, each.place) for out, each in zip(is_out, outcomes, strict=True)])
    return [replace(each, place=place) for each, place in zip(outcomes, places, strict=True)]


def ranking(
    final: Final, field: Field, games: Sequence[StoredGame], seats: int
) -> list[wire.Standing]:
    """The standings, with entrants' ids for names. `games` are all that have been drawn."""
    seats = min(seats, len(final.field))
    byes, faults = _byes(final, games), {seat: Conduct() for seat in final.field}
    for game in games:
        for seat, outcome in zip(game.seats, game.outcomes or (), strict=False):
            faults[seat].crashes += outcome.crashes
            faults[seat].timeouts += outcome.timeouts
            faults[seat].illegal += outcome.illegal
    status = {True: Status.IN, False: Status.REMOVED}
    entrants = [
        Entrant(
            seat.entrant,
            True,
            status[field.takes_part(seat)],
            byes=byes[seat.entrant],
            conduct=faults[seat],
        )
        for seat in final.field
    ]
    # Until the whole schedule is known, a bye in a round robin can't be told from a game to come.
    unswiss = None if final.drawn == final.rounds else Fraction(0)
    fixtures = [_fixture(game) for game in games]
    return standings(entrants, fixtures, Fraction(seats, 2) if final.swiss else unswiss)


def _fixture(game: StoredGame) -> wire.Fixture:
    places = tuple(outcome.place for outcome in game.outcomes or ())
    return wire.Fixture(game.round, _ids(game), places=places or None)


def _swiss_tables(
    final: Final, field: Field, games: Sequence[StoredGame], seats: int
) -> list[list[Contender]]:
    by_id = {seat.entrant: seat for seat in final.field}
    ranked = [row.name for row in ranking(final, field, games, seats)]
    tables, _ = pair_swiss(ranked, seats, list(map(_ids, games)), _byes(final, games))
    return [[by_id[id_] for id_ in table] for table in tables]


def _byes(final: Final, games: Sequence[StoredGame]) -> dict[str, int]:
    seated = Counter(seat.entrant for game in games for seat in game.seats)
    return {seat.entrant: final.drawn - seated[seat.entrant] for seat in final.field}


def _ids(game: StoredGame) -> tuple[str, ...]:
    return tuple(seat.entrant for seat in game.seats)


@lru_cache(maxsize=8)
def _schedule(entrants: int, seats: int, rounds: int, seed: int) -> list[Round]:
    return make_schedule(entrants, seats, rounds, Random(seed))

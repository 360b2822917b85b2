"""The final: a tournament between the last good versions, drawn a round at a time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any

from msgspec.structs import replace

from ketting import protocol as wire
from ketting.protocol import Code, Refused
from ketting.protocol.leagues import Outcome
from ketting.reasons import Reason
from ketting.scoring import NO_SHOW, places_by, points
from ketting_server.leagues.rules.records import Contender, Field, Final, StoredGame
from ketting_server.pairing.entrants import Entrant, Status
from ketting_server.pairing.schedule import MAX_ENTRANTS, board_turn, make_schedule, usual_rounds
from ketting_server.pairing.seating import Round
from ketting_server.pairing.standings import standings
from ketting_server.pairing.swiss import pair_swiss, usual_swiss_rounds
from ketting_server.rooms.conduct import Conduct

#: It bounds the work of the standings, as 100 entrants who all meet twice do in a tournament.
MAX_GAMES = 10_000

_AS_IN_A_TOURNAMENT = ("points", "tiebreak", "games", "wins", "crashes", "timeouts", "illegal")
_points = lru_cache(maxsize=32)(points)  # thousands of games of two have only a few outcomes


def check_wishes(wishes: Final, entrants: int, seats: int) -> None:
    if entrants < 2:
        raise Refused(Code.TOO_FEW_PLAYERS, "a final needs at least two entries that build")
    most = min(200 if seats == 2 else 50, MAX_GAMES // max(entrants // seats, 1))
    if wishes.rounds is not None and not 1 <= wishes.rounds <= most:
        raise Refused(Code.BAD_SETTINGS, Reason.ROUNDS(n=most))


def with_field(wishes: Final, field: Field, seats: int) -> Final | None:
    """The final with its field, the last good versions; None if those are too few."""
    best_first = [each.seat for each in sorted(field.playing(), key=lambda each: -each.rating.mean)]
    if (count := len(best_first)) < 2:
        return None
    swiss = wishes.swiss or count > MAX_ENTRANTS
    usual = usual_swiss_rounds(count) if swiss else usual_rounds(count, min(seats, count))
    return replace(wishes, field=best_first, swiss=swiss, rounds=wishes.rounds or usual)


def total_games(final: Final, seats: int) -> int:
    return (final.rounds or 0) * _tables_a_round(final, seats) - final.spared


def next_round(
    final: Final, field: Field, played: Sequence[StoredGame], seats: int
) -> tuple[Final, list[StoredGame]]:
    """Draw a round, whose games have no numbers yet. Only Swiss pairing looks at those `played`."""
    count, missed = len(final.field), Counter(final.missed)
    seats = min(seats, count)
    if final.swiss:
        out = {seat.entrant for seat in final.field if not field.takes_part(seat)}
        out = out if count - len(out) >= seats else set()  # who else would fill a table?
        tables, turn = _swiss_tables(final, field, played, seats, out), final.drawn
        missed.update(out)
    else:
        numbered = _schedule(count, seats, final.rounds or 0, final.seed)[final.drawn]
        tables = [[final.field[at] for at in table] for table in numbered]
        turn = board_turn(final.drawn, count, seats)
    spared = final.spared + _tables_a_round(final, seats) - len(tables)
    final = replace(final, drawn=final.drawn + 1, missed=dict(missed), spared=spared)
    # A round has one opening, and so has a game with its return.
    return final, [StoredGame(0, final.drawn, turn, final.seed + turn, table) for table in tables]


def with_forfeits(outcomes: Sequence[Outcome], given_up: Sequence[bool]) -> list[Outcome]:
    """Let the seats that were given up forfeit, without faults: no entry ran in them."""
    own = [Outcome(NO_SHOW) if gone else it for gone, it in zip(given_up, outcomes, strict=True)]
    places = places_by([(each.place == NO_SHOW, each.place) for each in own])
    return [replace(it, place=it.place and place) for it, place in zip(own, places, strict=True)]


def figures(
    final: Final, field: Field, games: Sequence[StoredGame], seats: int
) -> dict[str, dict[str, Any]]:
    """By entrant, the fields of their row, which between them account for their place."""
    byes, won = _byes(final, games), defaultdict[str, float](float)
    for game in games:
        taken = _points(tuple(outcome.place for outcome in game.outcomes or ()))
        for seat, own in zip(game.seats, taken, strict=False):
            won[seat.entrant] += own
    # The same for everybody, so that a score is in proportion to its points.
    rounds = final.drawn if final.swiss else final.drawn - min(byes.values())
    to_be_had = rounds * (min(seats, len(final.field)) - 1)
    return {
        own.name: {name: getattr(own, name) for name in _AS_IN_A_TOURNAMENT}
        | {
            "place": own.place or None,
            "score": round(own.points / to_be_had, 4) if own.place and to_be_had else None,
            "byes": byes[own.name],
            "bye_points": round(own.points - won[own.name], 2),
        }
        for own in ranking(final, field, games, seats)
    }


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


def _tables_a_round(final: Final, seats: int) -> int:
    return max(len(final.field) // seats, 1)


def _swiss_tables(
    final: Final, field: Field, games: Sequence[StoredGame], seats: int, out: set[str]
) -> list[list[Contender]]:
    by_id = {seat.entrant: seat for seat in final.field}
    ranked = [row.name for row in ranking(final, field, games, seats) if row.name not in out]
    earlier, left = list(map(_ids, games)), (final.rounds or 0) - final.drawn
    tables, _ = pair_swiss(ranked, seats, earlier, _byes(final, games), left, final.missed)
    return [[by_id[id_] for id_ in table] for table in tables]


def _byes(final: Final, games: Sequence[StoredGame]) -> dict[str, int]:
    otherwise = Counter(seat.entrant for game in games for seat in game.seats)
    otherwise.update(final.missed)
    return {seat.entrant: final.drawn - otherwise[seat.entrant] for seat in final.field}


def _ids(game: StoredGame) -> tuple[str, ...]:
    return tuple(seat.entrant for seat in game.seats)


@lru_cache(maxsize=8)
def _schedule(entrants: int, seats: int, rounds: int, seed: int) -> list[Round]:
    return make_schedule(entrants, seats, rounds, Random(seed))

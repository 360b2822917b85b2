"""A Swiss round at tables of two, which leaves good rounds for later."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, count
from random import Random
from typing import NamedTuple

from ketting_server.pairing.matching import Fits, Partners, any_pairs, most_pairs, nearest_pairs
from ketting_server.pairing.swiss_past import Past, SwissRound, Table, after, split_off_byes

_HORIZON = 7  # rounds; with more left than that, there is room enough
_MOST_TRIES = 300
_MOST_WORK = 300_000  # tries times entrants squared
_MOST_LEAD = 2

_Choose = Callable[[Sequence[str], Fits, Partners], list[tuple[str, str]]]


class _Faults(NamedTuple):
    """What is wrong with a round and with the rounds that would follow it, the worst first."""

    repeats: int
    later_repeats: int
    seats: int
    later_seats: int


def pair_twos(ranked: Sequence[str], pasts: Mapping[str, Past], rounds_left: int) -> SwissRound:
    """The round nearest to the standings after which the others can be drawn without a fault.

    That is hard to know, so it tries them out, and strays further from the standings each time.
    """
    rng, tried = Random(0), []
    tries = min(_MOST_TRIES, _MOST_WORK // len(ranked) ** 2 + 2)
    for attempt in range(tries):
        disorder = (attempt / tries) ** 2
        rank = {name: at + rng.gauss(0, disorder * len(ranked)) for at, name in enumerate(ranked)}
        drawn = _round(sorted(ranked, key=rank.__getitem__), pasts, nearest_pairs, disorder, rng)
        faults = _try_out(drawn, pasts, min(rounds_left, _HORIZON) - 1, disorder, rng)
        if not any(faults):
            return drawn
        tried.append((faults, attempt, drawn))
    return min(tried)[-1]


def _try_out(
    drawn: SwissRound, pasts: Mapping[str, Past], more: int, disorder: float, rng: Random
) -> _Faults:
    repeats, seats = [_repeats(drawn, pasts)], [_wrong_seats(drawn, pasts)]
    for _ in range(more):
        pasts = after(pasts, drawn)
        drawn = _round(rng.sample(list(pasts), len(pasts)), pasts, any_pairs, disorder, rng)
        repeats.append(_repeats(drawn, pasts))
        seats.append(_wrong_seats(drawn, pasts))
    return _Faults(repeats[0], sum(repeats[1:]), seats[0], sum(seats[1:]))


def _round(
    ranked: Sequence[str], pasts: Mapping[str, Past], choose: _Choose, disorder: float, rng: Random
) -> SwissRound:
    playing, resting = split_off_byes(ranked, pasts, 2)
    barred = {name: _barred_seat(pasts[name]) for name in playing}

    def seated(pair: Table) -> Table:
        better, worse = pair
        due = sorted((worse, better), key=lambda name: _turn_to_start(pasts[name]))
        if rng.random() < disorder / 2:
            due.reverse()
        return tuple(sorted(due, key=lambda name: (barred[name] == 0) - (barred[name] == 1)))

    return SwissRound([seated(pair) for pair in _pairs(playing, pasts, barred, choose)], resting)


def _pairs(
    ranked: Sequence[str],
    pasts: Mapping[str, Past],
    barred: Mapping[str, int | None],
    choose: _Choose,
) -> list[Table]:
    """As many new pairs as can be, and then pairs of those who are left over."""
    if not ranked:
        return []
    fewest = _fewest_meetings(ranked, pasts)
    met = {name: Counter(pasts[name].rivals) for name in ranked}

    def is_new(one: str, other: str) -> bool:
        return met[one].get(other, 0) == fewest

    def fits(one: str, other: str) -> bool:
        return (barred[one] is None or barred[one] != barred[other]) and is_new(one, other)

    partners = most_pairs(ranked, is_new, most_pairs(ranked, fits, {}))
    fitting = [name for name in ranked if name in partners and fits(name, partners[name])]
    forced = [pair for pair in partners.items() if pair[0] < pair[1] and not fits(*pair)]
    left_over = [name for name in ranked if name not in partners]
    return [*choose(fitting, fits, partners), *forced, *_pairs(left_over, pasts, barred, choose)]


def _fewest_meetings(names: Sequence[str], pasts: Mapping[str, Past]) -> int:
    def have_some_met(times: int) -> bool:
        return any(pasts[one].rivals.count(other) == times for one, other in combinations(names, 2))

    return next(filter(have_some_met, count()))


def _repeats(drawn: SwissRound, pasts: Mapping[str, Past]) -> int:
    fewest = _fewest_meetings(list(pasts), pasts)
    return sum(pasts[one].rivals.count(other) - fewest for one, other in drawn.tables)


def _wrong_seats(drawn: SwissRound, pasts: Mapping[str, Past]) -> int:
    taken = (each for table in drawn.tables for each in enumerate(table))
    return sum(_barred_seat(pasts[name]) == seat for seat, name in taken)


def _barred_seat(past: Past) -> int | None:
    """By FIDE's rules, nobody has a seat thrice running, or thrice more than the other."""
    if abs(lead := _lead(past)) >= _MOST_LEAD:
        return int(lead < 0)
    return past.seats[-1] if past.seats[-2:] in ((0, 0), (1, 1)) else None


def _turn_to_start(past: Past) -> tuple[int, list[int]]:
    """Lowest for who has started least, and then for who came second when the two last differed."""
    return _lead(past), [1 - 2 * seat for seat in reversed(past.seats)] + [0]


def _lead(past: Past) -> int:
    return past.seats.count(0) - past.seats.count(1)

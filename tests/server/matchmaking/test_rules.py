from itertools import combinations, permutations
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from ketting_server.matchmaking.rules import Ticket, pair


def ticket(name, strength=1000, since=0, bot=False, accepts_bots=True):
    return Ticket(f"{name} {since}", name, bot, accepts_bots, strength, since)


def tables(*tickets, seats=2, now=0):
    return {"".join(sorted(each.name for each in t)) for t in pair(tickets, seats, now, Random(0))}


def can_sit_together(tickets):
    return all(a.accepts_bots or not b.bot for a, b in permutations(tickets, 2))


def test_like_ratings_meet_when_there_is_a_choice():
    waiting = ticket("a", 1000), ticket("b", 1500), ticket("c", 1100), ticket("d", 1400)
    assert tables(*waiting) == tables(*waiting, now=60_000) == {"ac", "bd"}


def test_the_range_starts_at_150_and_widens_by_400_a_second():
    for gap, now in ((150, 0), (350, 500), (950, 2000)):
        assert tables(ticket("a", 0), ticket("b", gap, since=now), now=now) == {"ab"}
        assert tables(ticket("a", 0), ticket("b", gap + 1, since=now), now=now) == set()


def test_whoever_has_waited_longest_is_served_first():
    waiting = ticket("b", 1100, since=5), ticket("c", 1101, since=5), ticket("a", 1000)
    assert tables(*waiting, now=5) == {"ab"}


def test_the_wish_for_no_bots():
    choosy, robot = ticket("a", accepts_bots=False), ticket("r", bot=True)
    assert tables(choosy, robot, now=60_000) == set()
    assert tables(choosy, robot, ticket("b", 1100)) == {"ab"}
    assert tables(ticket("b"), choosy, ticket("r", 1100, bot=True)) == {"ab"}
    assert tables(ticket("b"), robot, choosy, ticket("c"), seats=3) in ({"abc"}, {"bcr"})


def test_nobody_meets_themselves():
    assert tables(ticket("a"), ticket("a", since=1)) == set()


def test_every_seat_order_comes_up():
    waiting, rng = [ticket(name) for name in "abc"], Random(1)
    assert len({tuple(pair(waiting, 3, 0, rng)[0]) for _ in range(60)}) == 6


TICKETS = st.builds(
    ticket,
    st.sampled_from("abcdefghij"),
    st.integers(0, 2000),
    st.integers(0, 1000),
    st.booleans(),
    st.booleans(),
)


@given(st.lists(TICKETS, min_size=3, unique_by=lambda each: each.name), st.integers(1, 4))
def test_after_five_seconds_only_those_wait_who_cannot_fill_a_table(waiting, seats):
    filled = pair(waiting, seats, 6000, Random(0))
    seated = [each for table in filled for each in table]
    assert len(set(seated)) == len(seated) == seats * len(filled)
    assert all(map(can_sit_together, filled))
    assert not any(map(can_sit_together, combinations(set(waiting) - set(seated), seats)))

import asyncio

import pytest

from ketting_server.fairness import scheduler as module
from ketting_server.fairness.share import for_moves

SCHOOL, HOME = ("school", "ann"), ("home", "bob")


@pytest.fixture
def clock(monkeypatch):
    """Only the steps make time pass."""
    now = [0.0]
    monkeypatch.setattr(module, "perf_counter", lambda: now[0])
    return now


def add(scheduler, clock, done, share, seconds, times=1):
    def step():
        clock[0] += seconds
        done.append(share)

    for _ in range(times):
        scheduler.soon(share, step)


async def test_a_turn_of_the_loop_is_short_and_a_light_guest_is_in_the_next(clock):
    scheduler, done = module.Scheduler(load_percent=0), []
    add(scheduler, clock, done, SCHOOL, 0.0005, times=100)
    add(scheduler, clock, done, HOME, 0.0005)
    await asyncio.sleep(0)
    assert 0 < len(done) < 10
    await asyncio.sleep(0)
    assert HOME in done and len(done) < 20
    while len(done) < 101:
        await asyncio.sleep(0)


@pytest.mark.parametrize(("load_percent", "waiting"), [(50, 1), (0, 0)])
async def test_after_a_costly_step_only_its_own_address_waits(clock, load_percent, waiting):
    scheduler, done = module.Scheduler(load_percent), []
    add(scheduler, clock, done, SCHOOL, 0.01, times=2)
    add(scheduler, clock, done, HOME, 0, times=3)
    for _ in range(5):
        await asyncio.sleep(0)
    assert (done.count(SCHOOL), done.count(HOME)) == (2 - waiting, 3)
    clock[0] += 0.02
    while len(done) < 5:
        await asyncio.sleep(0.005)


async def test_a_move_passes_while_its_address_waits_and_pays_for_what_it_sets_off(clock):
    scheduler, done, move = module.Scheduler(load_percent=50), [], for_moves(("school", "cas"))
    add(scheduler, clock, done, SCHOOL, 0.01, times=2)
    add(scheduler, clock, done, move, 0)
    scheduler.soon(move, lambda: scheduler.book("school", 0.01))
    add(scheduler, clock, done, move, 0)
    for _ in range(5):
        await asyncio.sleep(0)
    assert done == [SCHOOL, move]
    clock[0] += 0.02
    while len(done) < 4:
        await asyncio.sleep(0.005)


async def test_booked_work_counts_between_the_players_of_an_address(clock):
    scheduler, done, neighbour = module.Scheduler(load_percent=0), [], ("school", "cas")

    def before_a_crowd():
        scheduler.book("school", 0.001)
        done.append(SCHOOL)

    add(scheduler, clock, [], HOME, 0.01)  # so that the others have to queue
    for _ in range(3):
        scheduler.soon(SCHOOL, before_a_crowd)
    add(scheduler, clock, done, neighbour, 0.0001, times=5)
    while len(done) < 8:
        await asyncio.sleep(0)
    assert done == [SCHOOL, *[neighbour] * 5, SCHOOL, SCHOOL]

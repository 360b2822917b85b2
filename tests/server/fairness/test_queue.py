from collections import Counter

from ketting_server.fairness.queue import FairQueue


def serve(queue, turns):
    """Each item is its own cost."""
    served = []
    for _ in range(turns):
        share, cost = queue.pop()
        queue.charge(cost)
        served.append((share, cost))
    return served


def filled(*backlogs):
    queue = FairQueue()
    for share, cost in backlogs:
        for _ in range(1000):
            queue.push(share, cost)
    return queue


def test_addresses_get_equal_time_whatever_their_jobs_cost_and_however_many_names_they_have():
    crowd = [(("school", f"pupil {number}"), 5) for number in range(30)]
    spent = Counter()
    for (address, _), cost in serve(filled((("home", "ann"), 1), *crowd), 600):
        spent[address] += cost
    assert spent == {"home": 500, "school": 500}


def test_players_at_one_address_get_equal_time():
    served = serve(filled((("school", "ann"), 1), (("school", "bob"), 9)), 100)
    assert Counter(name for (_, name), _ in served) == {"ann": 90, "bob": 10}


def test_a_newcomer_passes_a_backlog():
    for newcomer in [("home", "bob"), ("school", "bob")]:
        serve(queue := filled((("school", "ann"), 1)), 10)
        queue.push(newcomer, 1)
        assert serve(queue, 1) == [(newcomer, 1)]


def test_waiting_for_each_reply_wipes_no_debt():
    queue, heavy = filled((("home", "ann"), 1)), ("school", "bob")
    queue.push(heavy, 50)
    assert (heavy, 50) in serve(queue, 2)
    queue.push(heavy, 50)
    assert [share for share, _ in serve(queue, 60)].index(heavy) >= 48


def test_a_suspended_address_keeps_its_items_in_order():
    queue = FairQueue()
    queue.push(("school", "ann"), 1)
    queue.suspend("school")
    queue.push(("school", "ann"), 2)
    assert not queue and queue.count("school") == 2
    queue.resume("school")
    assert [cost for _, cost in serve(queue, 2)] == [1, 2]
    assert not queue and queue.count("school") == 0

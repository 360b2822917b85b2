from ketting_server.live.lag import MOST_MS, REFILL_MS, Lag


def test_only_what_the_line_took_is_forgiven():
    assert [Lag(250).end_turn(over) for over in (-300, 0, 40, 250, 900)] == [0, 0, 40, 250, 250]
    assert Lag(0).end_turn(40) == 0


def test_a_faked_line_buys_the_quota_once_and_then_only_its_refill():
    lag = Lag(60_000)
    assert [lag.end_turn(60_000) for _ in range(4)] == [500, 100, 100, 100]


def test_the_quota_refills_up_to_its_cap():
    lag = Lag(60_000, quota_ms=0)
    lag.end_turn(0)
    assert lag.allowance_ms == REFILL_MS
    for _ in range(100):
        lag.end_turn(0)
    assert lag.allowance_ms == MOST_MS

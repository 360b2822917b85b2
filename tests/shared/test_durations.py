import pytest
from hypothesis import given
from hypothesis import strategies as st

from ketting.durations import DAY_MS, duration, read_duration
from ketting.errors import InvalidInput


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        *[("500", "500 ms"), ("500ms", "500 ms"), ("90s", "90 s"), ("1.5s", "1.5 s")],
        *[("5m", "5 min"), ("5 MIN", "5 min"), ("24h", "24 h"), (" 3d ", "3 d"), ("0", "0 s")],
        *[("1h30m", "90 min"), ("2 d 3 h", "51 h"), ("86_400_000", "24 h"), ("0.1s", "100 ms")],
    ],
)
def test_a_duration_is_shown_back(typed, shown):
    assert duration(read_duration(typed)) == shown


@given(st.integers(0, 10**6), st.sampled_from([1, 1000, 60_000]))
def test_what_is_shown_reads_back_exactly(count, unit):
    assert read_duration(duration(count * unit)) == count * unit


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *[(each, "no duration such as") for each in ("", "s", "-5s", "1,5s", "3w", "1e3", "1h30")],
        ("9" * 5000, "no duration"),
        ("1.5", "no whole number"),
        ("49", "at least 50 ms, not 49 ms"),
        ("15d", "at most 14 d, not 15 d"),
    ],
    ids=lambda text: text[:10],
)
def test_the_cause_is_named(typed, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_duration(typed, 50, 14 * DAY_MS)


def test_a_bare_number_can_be_refused_or_have_another_unit():
    assert read_duration("30", bare="s") == 30_000
    with pytest.raises(InvalidInput, match="no duration"):
        read_duration("30", bare=None)

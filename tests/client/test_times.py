import time
from datetime import datetime

import pytest

from ketting.errors import InvalidInput
from ketting_client.times import read_time

NOW = datetime.fromisoformat("2030-03-30 07:00Z")


@pytest.fixture(autouse=True)
def in_brussels(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("this system can't change its time zone")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("9:30", "2030-03-30 08:30"),
        (" 14:30:15", "2030-03-30 13:30:15"),
        ("2030-03-31 14:30", "2030-03-31 12:30"),  # in summer time by then
        ("2030-04-01T09:00Z", "2030-04-01 09:00"),
        ("+10m", "2030-03-30 07:10"),
        ("in 2 h", "2030-03-30 09:00"),
        ("7d", "2030-04-06 07:00"),
    ],
)
def test_a_time_as_people_type_it(text, utc):
    assert read_time(text, NOW) == 1000 * datetime.fromisoformat(f"{utc}Z").timestamp()


@pytest.mark.parametrize("text", ["", "10", "25:00", "2030-04-01", "01/04/2030 9:00", "2:30 pm"])
def test_what_could_mean_two_things_or_none_is_refused(text):
    with pytest.raises(InvalidInput, match="write it as 14:30"):
        read_time(text, NOW)


def test_a_time_that_has_passed_is_not_taken_for_tomorrow():
    with pytest.raises(InvalidInput, match="2030-03-30 07:59 has passed"):
        read_time("7:59", NOW)

"""Only the rules, so nothing here is sent anywhere."""

import pytest

from ketting.protocol import Player, RoomSummary
from ketting.protocol.names import house_name
from ketting_server.push.rules.browsers import Browser, service_of, to_bytes, to_text
from ketting_server.push.rules.news import Wait, news_of
from tests.support.push import BROWSER_KEYS, SENDER_PRIVATE

HOUR, DAY = 3_600_000, 86_400_000
HOUSE = house_name("easy", 1)
OWN = ["http://127.0.0.1:8000"]


@pytest.mark.parametrize(
    "endpoint",
    [
        "https://fcm.googleapis.com/fcm/send/c1K:APA91b-_x",
        "https://updates.push.services.mozilla.com/wpush/v2/gAAAAAB=",
        "https://web.push.apple.com/QGuQ",
        "https://wns2-par02p.notify.windows.com/w/?token=BQYAAAB%2bx%3d",
        "http://127.0.0.1:8000/a",
    ],
)
def test_the_browsers_services_and_the_operators_are_taken(endpoint):
    assert service_of(endpoint, OWN)


@pytest.mark.parametrize(
    "endpoint",
    [
        *("", "http://fcm.googleapis.com/a", "https://fcm.googleapis.com:8443/a"),
        *("https://fcm.googleapis.com.example.org/a", "https://xfcm.googleapis.com/a"),
        *(
            "https://a.fcm.googleapis.com/a",
            "https://xpush.apple.com/a",
            "https://.push.apple.com/",
        ),
        *("https://fcm.googleapis.com@example.org/a", "https://a@fcm.googleapis.com/a"),
        *("https://example.org\\.push.apple.com/a", "https://example.org#.push.apple.com/a"),
        *("https://example.org?.push.apple.com/a", "https://example.org/.push.apple.com/a"),
        *("https://fcm.googleapis.com/a\r\nHost: b", "https://fcm.googleapis.com/a\n"),
        *("https://fcm.googleapis.com/é", "https://fcm.googleapis.com./a", "file:///a"),
        *("http://127.0.0.1:80001/a", "http://127.0.0.1:8000@example.org/", "https://127.0.0.1/a"),
    ],
)
def test_no_other_address_is(endpoint):
    assert service_of(endpoint, OWN) is None


def test_a_message_is_encrypted_as_in_the_standards_example():
    pytest.importorskip("cryptography")
    from ketting_server.push.rules.sealing import encrypt_with

    browser = Browser("", language="en", **BROWSER_KEYS)
    plain, salt = b"When I grow up, I want to be a watermelon", to_bytes("DGv6ra1nlYgDCS1FRnbzlw")
    assert to_text(encrypt_with(plain, browser, SENDER_PRIVATE, salt)) == (
        "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmY"
        "WAmS6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexS"
        "gSxsj_Qulcy4a-fN"
    )


@pytest.mark.parametrize(("lasts", "warning"), [(HOUR, HOUR / 4), (DAY, DAY / 4), (14 * DAY, DAY)])
def test_there_is_one_reminder(lasts, warning):
    wait = Wait("room", 1, due=5 + lasts, news_at=0)
    assert (at := wait.next_news_at(5)) == wait.due - warning
    assert wait._replace(news_at=at).next_news_at(at) is None


def told(names, news_at=0, present=(), mover=1, **renamed):
    players = tuple(Player(name, bot=False) for name in names)
    room = RoomSummary("room", "chain", "playing", len(names), players, names[0], {})
    news = news_of(Wait("room", mover, DAY, news_at), room, present, renamed)
    return [(each.name, *each.rivals) for each in news]


def test_who_hears_of_a_turn():
    assert told(["Ann", "Bob"], present=["Bob"]) == [("Ann", "Bob")]
    assert told(["Ann", "Bob"], present=["Ann"]) == []
    assert told(["Ann", "Bob"], present=["Ann"], news_at=1) == [("Ann", "Bob")]
    assert told(["Ann", "Bob"], Ann="Anna", Bob="Rob") == [("Anna", "Rob")]
    assert told(["Ann", "Bob"], mover=3) == []


def test_the_computer_can_wait():
    assert told(["Ann", HOUSE]) == told(["Ann", HOUSE], news_at=1) == []
    assert told(["Ann", HOUSE, "Bob"]) == [("Ann", HOUSE, "Bob")]

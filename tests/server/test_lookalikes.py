import pytest

from ketting_server.lookalikes import is_legible, is_reserved, look_alike


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("Ann", "\u0410nn"),
        ("Ann", "\u0430nn"),
        ("Bob", "\u0412\u041e\u0412"),
        ("Bob", "B0b"),
        ("Bill", "biII"),
        ("Bill", "Bi1|"),
        ("Tim", "Tirn"),
        ("Tim", "Ti\u0307m"),
        ("Zoë", "Zo\u0451"),
        ("Zoë", "Zoë\u0308"),
        ("Ali", "\u0391LI"),
        ("O'Neil", "O\u2019Neil"),
        ("Anne-Marie", "Anne\u2013Marie"),
        ("\u30ab\u30ca", "\u529b\u30ca"),
    ],
)
def test_these_look_alike(name, other):
    assert look_alike(name, other) and look_alike(other, name)


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("Ian", "Lan"),
        ("Eli", "Ell"),
        ("Zoë", "Zoe"),
        ("Ann", "Anne"),
        ("Bot 1", "Bot 7"),
        ("I", "L"),
    ],
)
def test_these_do_not(name, other):
    assert not look_alike(name, other)


def test_a_name_has_to_be_seen():
    assert all(map(is_legible, ["Ann Lee", "名", "🙂", "?", "مریم", "👩\u200d🚀"]))
    blank = ["\u0301", "\u0301\u0301", "\U0001d159", "\ufffc", "Ann\u3164Lee", "Ann\u2800"]
    assert not any(map(is_legible, blank))


def test_the_servers_own_names_are_reserved_in_disguise_too():
    assert all(map(is_reserved, ["H\u043euse easy", "House rnedium 1O", "\u0415rased 234567"]))
    assert not any(map(is_reserved, ["House", "House party", "Erased"]))

import sys
from unicodedata import is_normalized, normalize

import pytest
import regex
from confusable_homoglyphs.utils import load

from ketting.protocol.names import clean_name
from ketting_server.lookalikes import is_legible, is_reserved, look_alike

EVERY_CHARACTER = "".join(map(chr, range(sys.maxunicode + 1)))


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("Ann", "\u0410nn"),
        ("Ann", "\u0430nn"),
        ("Bob", "\u0412\u041e\u0412"),
        ("Bob", "B0b"),
        ("Bob", "B\u0c02b"),
        ("Chris", "\u03f9hris"),
        ("chris", "\u03f9HRIS"),
        ("Chris", "\uff23hr\u0456s"),
        ("Ann Lee", "Ann\u2800Lee"),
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
        ("रीना", "रानी"),
        ("मीना", "मोना"),
        ("ゆき", "ゆぎ"),
        ("سارا", "ساره"),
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


@pytest.mark.parametrize("around", ["{}", "Ann{}e", "क{}"])
def test_all_of_unicodes_confusables_look_alike(around):
    pairs = [
        (around.format(key.strip("\u200e")), around.format(other["c"].strip("\u200e")))
        for key, others in load("confusables.json").items()
        for other in others
    ]
    # The standard takes accents off first, and so never uses its pairs with an accented letter.
    pairs = [pair for pair in pairs if all(is_normalized("NFD", each) for each in pair)]
    pairs = [pair for pair in pairs if "".join(pair).isprintable()]
    assert len(pairs) > 10_000
    assert [pair for pair in pairs if not look_alike(*pair)] == []


def test_an_accent_hides_no_look_alike():
    alikes, missed = load("confusables.json"), []
    for char in EVERY_CHARACTER:
        base, *marks = normalize("NFD", char)
        for other in alikes.get(base, ()) if marks and base.isascii() else ():
            disguised = other["c"].strip("\u200e") + "".join(marks)
            if disguised[0].isalpha() and disguised.isprintable() and is_legible(disguised):
                missed += [] if look_alike(char, disguised) else [(char, disguised)]
    assert missed == []


def test_what_shows_nothing_is_refused_and_sets_no_stored_name_apart():
    unseen = regex.findall(r"\p{Default_Ignorable_Code_Point}", EVERY_CHARACTER)
    assert len(unseen) > 4000
    unseen += regex.findall(r"[\p{InSC=Invisible_Stacker}\p{InSC=Number_Joiner}]", EVERY_CHARACTER)
    for char in [*unseen, "\U00016fe4", "\u2d7f", "\U0001bc9d"]:
        if regex.match(r"\p{DI}", char) or char.isprintable():
            for name in (f"{char}Chris", f"Ch{char}ris", f"Chris{char}"):
                assert not is_legible(name) and look_alike(name, "Chris"), ascii(name)


@pytest.mark.parametrize(
    "name",
    [
        *("علی\u200cرضا", "مُحَمَّد", "ماه\u200cبانو", "שָׂרָה", "ירושלַ\u034fִם"),
        *("लक्ष्मी", "क्\u200dषमा", "അര്\u200dജുന്\u200d", "ශ්\u200dරියා", "র\u200d্যাচেল", "ஸ்ரீதேவி"),
        *("សុភ័ក្ត្រ", "သန္တာ", "สมศักดิ์", "བསྟན་འཛིན", "ᠭᠠ\u180bᠯ"),
        *("葛\U000e0100城 ゆき", "辻\ufe00", "佐々木", "か\u3099く", "ﾀﾞｲｽｹ", "김민준"),
        *("Zoë", "Zoe\u0308", "Nguyễn Thị", "Ọlá\u0300", "İpek", "Ἀθηνᾶ", "Андре\u0301й"),
        *(
            "❤\ufe0f Ann",
            "👩🏽\u200d🚀",
            "🏳\ufe0f\u200d🌈",
            "🏃\u200d♀\ufe0f",
            "1\ufe0f\u20e3",
            "🇳🇱",
        ),
    ],
)
def test_real_names_are_accepted_and_their_joiners_make_no_other_name(name):
    assert clean_name(name) == name and is_legible(name)
    bare = regex.sub(r"\p{DI}", "", name)
    assert look_alike(bare, name)

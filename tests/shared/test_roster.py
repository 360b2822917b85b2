import pytest

from ketting.errors import InvalidInput
from ketting.roster import find_on_roster, read_roster
from tests.support.workbooks import ods, xlsx

CLASS = ["Zoë de Vries", "Mei Li", "Jean-Luc O'Neil"]
EXPORT = [
    ["Klas 6B"],
    [],
    ["Nr", "Achternaam", "Tussenvoegsel", "Roepnaam", "E-mail"],
    [1, "Vries", "de", "Zoë", "z@example.org"],
    [2, "Li", "", "Mei", "m@example.org"],
    [3, "O'Neil", "", "Jean-Luc", ""],
]


def as_csv(separator):
    return "\r\n".join(separator.join(map(str, row)) for row in EXPORT)


@pytest.mark.parametrize(
    "file",
    [
        "Zoë de Vries\n\nMei  Li \nJean-Luc O'Neil",
        "Name\nZoë de Vries\nMei Li\nJean-Luc O'Neil\n",
        "First name,Last name,Group\nZoë,de Vries,A\nMei,Li,B\nJean-Luc,O'Neil,A",
        "NOM;Prénom;Né(e) le\nde Vries;Zoë;01/02/2012\nLi;Mei;\nO'Neil;Jean-Luc;",
        "Name,Surname\nZoë,de Vries\nMei,Li\nName,Surname\nJean-Luc,O'Neil",
        "ID,Full name,Last access\n1,Zoë de Vries,never\n2,Mei Li,now\n3,Jean-Luc O'Neil,now",
        "1;Zoë;de Vries;V;6B\n2;Mei;Li;V;6B\n3;Jean-Luc;O'Neil;M;6B",
        'Name,Address\nZoë de Vries,"Dam 1\nGent"\n"Mei\nLi",""""\nJean-Luc O\'Neil,',
        as_csv(";").encode("cp1252"),
        as_csv(",").encode("utf-8-sig"),
        as_csv("\t").encode("utf-16"),
        xlsx(EXPORT),
        ods(EXPORT),
    ],
    ids=range(13),
)
def test_a_class_is_read_however_it_was_exported(file):
    assert read_roster(file) == CLASS


def test_a_last_name_before_a_comma_stays_with_its_first_name():
    for file in ("Vries, Jan de\nLi, Mei", 'Student\n"Vries, Jan de"\n"Li, Mei"'):
        roster = read_roster(file)
        assert [find_on_roster(roster, name) for name in ("Jan de Vries", "Mei Li")] == roster
    assert read_roster("Name\nVries, Jan de\nLi, Mei") == ["Vries Jan de", "Li Mei"]


def test_a_single_column_is_taken_as_it_is():
    assert read_roster("team1\ns1024\nAnn\nAnn") == ["team1", "s1024", "Ann", "Ann"]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("", "no names"),
        ("First name;Last name\n", "no names"),
        ("Ann\n" * 501, "at most 500"),
        ("x" * 101, "longer than 100"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR and so on", "no text"),
    ],
    ids=range(5),
)
def test_a_bad_roster_names_its_cause(file, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_roster(file)


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("VRIES zoe de", "Zoë de Vries"),
        ("zoe_vries", "Zoë de Vries"),
        ("jean luc oneil", "Jean-Luc O'Neil"),
        ("MeiLi", "Mei Li"),
        ("Mei Li", "Mei Li"),
        ("li mei", "Mei Li"),
        ("Soren Kjaer", "Søren Kjær"),
        ("王小明", "王 小明"),
        ("Zoë", None),
        ("de Vries", None),
        ("Zoë de Vries 2", None),
        ("--", None),
    ],
)
def test_which_listed_name_a_player_is(name, found):
    others = ["Jan de Vries", "Mei Li Wang", "Søren Kjær", "王 小明", "Mei Li"]
    assert find_on_roster([*CLASS, *others], name) == found

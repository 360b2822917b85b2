import pytest

from ketting import InvalidInput
from ketting.words.files import plain_word, read_clues, read_words


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "kat\nCafé\nVIS",
        "kat, café,vis,\r\n",
        "kat;café\n\n;\nvis;kat",
        "kat\tcafé\tvis",
        "kat café vis",
        '"kat","café"\n"vis"',
        "Spelling, week 12\nkat\ncafé\nvis",
        "My words\nkat,café,vis",
        "Woorden:\n1. kat\n2. café\n3. vis",
        "Woord\nkat\ncafé\nvis",
        "```text\nkat\ncafé\nvis\n```",
        "1;kat\n2;café\n3;vis",
        "Week 3 (12 woorden)\nNr;Woord;Betekenis\n1;kat;een dier\n2;café;een zaak\n3;vis;",
        "#,word,points\n1,kat,3\n2,café,4\n3,vis,3\n,Total,10",
        "Nederlands;Frans\nkat;café\nvis;",
        "1;kat;;2;café\n3;vis",
        "- kat\n- café\n- vis",
        '["kat", "café", "vis"]',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text, encoding):
    assert read_words(text.encode(encoding)) == ["KAT", "CAFE", "VIS"]


def test_a_column_name_can_be_a_word_too():
    assert read_words("word\ncat") == read_words("Word\nCat") == ["WORD", "CAT"]


def test_a_phrase_in_a_list_is_one_word():
    assert read_words("cake\nice cream\npie") == ["CAKE", "ICECREAM", "PIE"]
    assert read_words("ice cream, pie") == ["ICECREAM", "PIE"]


@pytest.mark.parametrize(
    "text",
    [
        "de kat\nde hond\nhet paard\n's avonds\nvis",
        "'s avonds\nkat\nhond",
        "‘s morgens\nkat\nhond\nde vis",
        "De appel\nkat\nhond",
        "de woorden\nde zin\nde letter",
        "ice cream\ncake\npie",
        "Ice cream\nCake\nPie",
        "ice cream\nhot dog\napple pie",
        "pomme de terre\nsalle de bain\nchemin de fer",
        "de rode appel\nik loop weg\nhet grote huis",
    ],
)
@pytest.mark.parametrize("title", ["", "Week 3\n", "Mijn woorden\n"])
def test_one_entry_a_line_keeps_each_line_whole(text, title):
    assert read_words(title + text) == [plain_word(line) for line in text.split("\n")]


@pytest.mark.parametrize(
    "text", ["kat vis mus\nkip koe uil", "Farm animals\nkat\nvis\nmus\nkip\nkoe\nuil"]
)
def test_rows_of_words_and_a_title_are_still_told_from_phrases(text):
    assert read_words(text) == ["KAT", "VIS", "MUS", "KIP", "KOE", "UIL"]


def test_a_line_too_long_for_a_word_is_split_and_the_others_stay_whole():
    sentence = "buitengewoon ingewikkelde gebruiksaanwijzing ontbreekt"
    words = read_words(f"de appel\nhet huis\n{sentence}")
    assert words == ["DEAPPEL", "HETHUIS", *sentence.upper().split()]


def test_nothing_too_long_is_normalised(monkeypatch):
    monkeypatch.delattr("ketting.words.files.unicodedata")
    with pytest.raises(InvalidInput, match="line 1: a word has 1 to 40 letters"):
        read_words("a" + "\u0301\u0316" * 30_000)
    with pytest.raises(InvalidInput, match="limit is 2000"):
        read_clues("a=1\n" * 2001)


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("Straße", "STRASSE"),
        ("ĳs", "IJS"),
        ("e\u0301te\u0301", "ETE"),
        ("l’eau", "LEAU"),
        ("дом", "ДОМ"),
    ],
)
def test_spelling(typed, word):
    assert plain_word(typed) == word


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cat\n\nd0g", "line 3: '0' in 'd0g' is not a letter"),
        ("c4t\ndog", "line 1: '4'"),
        ("cat\n" + "a" * 41, "line 2: a word has 1 to 40 letters"),
        ('["cat", null]', "item 2: not a word"),
        ("\n,\n", "no words"),
        pytest.param("cat," * 2001, "limit is 2000", id="long"),
    ],
)
def test_a_bad_list_gets_the_place_and_the_cause(text, message):
    with pytest.raises(InvalidInput, match=message):
        read_words(text)


@pytest.mark.parametrize(
    "text",
    [
        "O=3\nBOB=-5",
        "o = 3\r\n\r\nbob = -5\r\n",
        "word,total\no,3\nbob,-5",
        "sep=;\nMy clues;\no;3,0\nbob;-5,0",
        "Clues\no 3\nbob -5",
        "o: 3\nbob: -5",
        '{"o": 3, "bob": -5}',
    ],
)
def test_clues_read_the_same_however_they_were_saved(text):
    assert read_clues(text) == (["O", "BOB"], [3, -5])


def test_words_without_totals_count_from_zero():
    assert read_clues("Numbers 0 to 2\nnoll\nett\ntvå") == (["NOLL", "ETT", "TVA"], [0, 1, 2])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("o=3\nbob=5.5", "line 2: '5.5' is not a whole number"),
        ("o=3\nbee=9\nbob", "line 3: expected one word and its total"),
        ("o,\nbob,5", "line 1: expected one word and its total"),
        ("o,3,4\nbob,5", "line 1: expected one word and its total"),
    ],
)
def test_a_bad_clue_gets_the_place_and_the_cause(text, message):
    with pytest.raises(InvalidInput, match=message):
        read_clues(text)

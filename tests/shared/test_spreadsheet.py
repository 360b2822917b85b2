import csv
from random import Random

import pytest

from ketting import InvalidInput
from ketting.spreadsheet import read_rows, to_csv
from ketting.sums.files import read_table
from ketting.words.files import read_clues, read_words
from tests.support.workbooks import ods, xlsx, zipped

ROWS = [["Smith, Zoë", 12], [], ['Bo "B" Li', -3]]
ODS_ONE = '<table:table-cell office:value-type="float" office:value="1" {}/>'


def ods_row(cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


@pytest.mark.parametrize(
    "data",
    [
        'Smith, Zoë\t12\n\nBo "B" Li\t-3\n',
        'Smith, Zoë;12\r\n;\r\n"Bo ""B"" Li";-3'.encode("cp1252"),
        '"Smith, Zoë",12\n\n"Bo ""B"" Li",-3'.encode("utf-8-sig"),
        pytest.param(xlsx([], ROWS, [["later"]]), id="xlsx"),
        pytest.param(ods([], ROWS, [["later"]]), id="ods"),
    ],
)
def test_rows_read_the_same_however_they_were_saved(data):
    assert read_rows(data) == [(1, ["Smith, Zoë", "12"]), (3, ['Bo "B" Li', "-3"])]


@pytest.mark.parametrize("book", [xlsx, ods])
def test_every_reader_takes_a_workbook(book):
    assert read_rows(book([["Smith, Ann"], ["Li, Bo"]]))[1].cells == ["Li, Bo"]
    assert read_table(book([["Week 1"], [], [None, 1, -2], [None, 3, 4]])) == [[1, -2], [3, 4]]
    assert read_words(book([["kat"], ["café"], ["de vis"]])) == ["KAT", "CAFE", "DEVIS"]
    assert read_clues(book([["word", "total"], ["o", 3], ["bob", 5]])) == (["O", "BOB"], [3, 5])
    with pytest.raises(InvalidInput, match=r"line 3, column 2: '4\.5' is not a whole number"):
        read_table(book([[], [1, 2], [3, 4.5]]))


def test_cells_that_are_only_formatted_do_not_count():
    empty = '<table:table-cell table:number-columns-repeated="16383"/>'
    padded = ods(ods_row(ODS_ONE.format("") + empty) + ods_row(empty, 1048575))
    far = xlsx('<row><c><v>1</v></c></row><row r="1048576"><c r="XFD1048576" s="0"/></row>')
    assert read_table(padded) == read_table(far) == [[1]]


TOO_MUCH = {
    "a zip bomb": (xlsx([[1]], extra={"big.xml": " " * 9 * 2**20}), "8 MiB unpacked"),
    "a far cell": (xlsx('<row><c r="XFD1048576"><v>1</v></c></row>'), "100000 cells"),
    "a far row": (xlsx('<row r="999999999"><c><v>1</v></c></row>'), "100000 cells"),
    "many sheets": (xlsx(*['<row r="60000"><c><v>1</v></c></row>'] * 2), "100000 cells"),
    "repeated rows": (ods(ods_row(ODS_ONE.format(""), 10**9)), "100000 cells"),
    "repeated cells": (
        ods(ods_row(ODS_ONE.format('table:number-columns-repeated="1000"'), 1000)),
        "100000 cells",
    ),
    "repeated spaces": (
        ods(ods_row('<table:table-cell><text:s text:c="2000000000"/></table:table-cell>')),
        "characters in a cell",
    ),
    "promised texts": (xlsx([[1]], strings='<sst uniqueCount="99999999999"/>'), "100000 cells"),
    "one text in every cell": (
        xlsx(
            "<row>" + '<c t="s"><v>0</v></c>' * 1000 + "</row>",
            strings=f"<sst><si><t>{'a' * 2**20}</t></si></sst>",
        ),
        "characters in a cell",
    ),
    "a cell in a cell": (xlsx('<c><c r="XFD1048576"><v>1</v></c></c>'), "save it as CSV"),
    "an entity": (xlsx([[1]], strings='<!DOCTYPE a [<!ENTITY b "c">]><sst/>'), "save it as CSV"),
    "a document": (zipped({"word/document.xml": "<w/>"}), "save it as CSV"),
    "an old workbook": (b"\xd0\xcf\x11\xe0", "save it as CSV"),
}


@pytest.mark.parametrize("case", TOO_MUCH)
def test_a_workbook_is_measured_before_it_is_read(case):
    data, message = TOO_MUCH[case]
    with pytest.raises(InvalidInput, match=message):
        read_rows(data)


@pytest.mark.parametrize("book", [xlsx, ods])
def test_a_damaged_workbook_is_read_or_refused(book):
    rng, refused = Random(1), 0
    for _ in range(200):
        data = bytearray(book(ROWS))
        data[rng.randrange(4, len(data))] = rng.randrange(256)
        try:
            read_rows(bytes(data))
        except InvalidInput:
            refused += 1
    assert refused > 50


def test_written_text_is_no_formula():
    data = to_csv([["=1+1", " @x", "a;b", -3, None, True, "Zoë"]])
    assert data.startswith(b"\xef\xbb\xbf")
    assert b'"a;b",-3,' in data
    assert list(csv.reader(data.decode("utf-8-sig").splitlines())) == [
        ["'=1+1", "' @x", "a;b", "-3", "", "true", "Zoë"]
    ]

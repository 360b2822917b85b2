import pytest

from ketting import InvalidInput
from ketting.sums.files import read_table, read_tables
from tests.support.workbooks import xlsx

TABLE = [[1, -20, 3], [4, 5, 600]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize(
    "text",
    [
        "1,-20,3\n4,5,600",
        "1;-20;3\r\n4;5;600\r\n",
        "1\t-20\t3\r4\t5\t600\r",
        "  1  -20    3\n  4    5  600\t\n",
        "[[1, -20, 3],\n [4, 5, 600]]",
        '{"kind": "sums", "table": [[1.0, -20, 3], [4, 5, 600]]}',
        "\n1, -20, 3\n\n,,\n4, 5, 600\n\n",
        "Puzzle 3, for Monday\n1 -20 3\n4 5 600",
        "Opgave 1;;\nA;B;C\n1;-20;3\n4;5;600",
        "3x2\n1,-20,3\n# a remark\n4,5,600",
        "sep=;\n1,00;−20,00;3,00\n4,00;5,00;600,00",
        ',"1","-20","+3",,\n,"4","5","600",,',
        "1.000e+00 -2.000e+01 3.000e+00\n4.000e+00 5.000e+00 6.000e+02",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, encoding):
    assert read_table(text.encode(encoding)) == TABLE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2,3\n\n4,,6", "line 3, column 2: the cell is empty"),
        ("1,2,\n4,5,6", "line 1, column 3: the cell is empty"),
        ("1;2,5\n3;4", "line 1, column 2: '2,5' is not a whole number"),
        ("1 2\n3 1/2", "line 2, column 2: '1/2' is not a whole number"),
        ("1;1.000\n3;4", "thousands"),
        ("x,2,3\n4,5,6", "line 1, column 1: 'x' is not a number"),
        ("#DIV/0!,2\n3,4", "line 1, column 1: '#DIV/0!' is not a number"),
        ("1;2;3\n4,5,6", "line 1, column 1: '1;2;3' is not a number"),
        ("1,2,3\n4,5", "line 2: the table is ragged: this row has length 2, and line 1 has 3"),
        ("[[1, 2], [3]]", "row 2: the table is ragged"),
        ("[[1, 2.5]]", "row 1, column 2: '2.5' is not a whole number"),
        ("[[1, true]]", "row 1, column 2: not a number"),
        ("[[1, null]]", "row 1, column 2: the cell is empty"),
        ("[[1, 2],\n [3 4]]", "line 2, column 5: not valid JSON"),
        ("[1, 2]", "a list of rows"),
        ("", "no table"),
        ("Only a title", "no table"),
        ("1,\x1b[31m", "'\ufffd\\[31m' is not a number"),
        (b"PK\x03\x04", "save it as CSV"),
        (f"{2**52},0\n{2**52},0", "too large"),
        pytest.param("9" * 5000, "too large", id="long number"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param("1\n" * 201, "line 201: .* limit of 200", id="tall"),
        pytest.param("1 " * 201, "line 1: 201 columns, and the limit is 200", id="wide"),
        pytest.param("1\n" * 20_000, "more lines than the limit", id="many lines"),
        pytest.param(" " * (4 * 2**20 + 1), "limit of 4 MiB", id="huge"),
    ],
)
def test_a_bad_file_gets_the_place_and_the_cause(text, message):
    with pytest.raises(InvalidInput, match=message):
        read_table(text)


def test_a_single_row_or_column():
    assert read_table("Title\n1\n2\n") == [[1], [2]]
    assert read_table("1 2") == [[1, 2]]


@pytest.mark.parametrize(
    "data",
    [
        "1,-20,3\n4,5,600\n,,\n7,8\n9,0",
        "Monday 3 May\n\nPuzzle 1\n1 -20 3\n4 5 600\nPuzzle 2\n7 8\n9 0",
        "1\t-20\t3\n4\t5\t600\n\t\t\n7\t8\t\n9\t0\t",
        pytest.param(xlsx(TABLE, [["Notes"]], [["Second"], [7, 8], [9, 0]]), id="sheets"),
    ],
)
def test_a_file_can_hold_a_table_for_each_round(data):
    assert read_tables(data, 2) == [TABLE, [[7, 8], [9, 0]]]
    with pytest.raises(InvalidInput, match="more tables than the limit of 1"):
        read_tables(data, 1)


def test_a_double_spaced_table_is_one_and_a_mistake_names_its_table():
    assert read_tables("1 -20 3\n\n4 5 600", 9) == [TABLE]
    assert read_tables("1 2\n\n3 4\n5 6\n\n7 8", 9) == [[[1, 2], [3, 4], [5, 6], [7, 8]]]
    with pytest.raises(InvalidInput, match="table 2, line 5, column 1: 'x' is not a number"):
        read_tables("1 2\n3 4\n\n5 6\nx 8", 9)

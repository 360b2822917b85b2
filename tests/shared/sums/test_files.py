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


SQUARE = [[7, 2, 9], [4, 8, 1], [6, 3, 5]]


@pytest.mark.parametrize(
    "text",
    [
        "Puzzel 1 (3x3)\n7 2 9\n4 8 1\n6 3 5",
        "Puzzle 2 of 10\n7 2 9\n4 8 1\n6 3 5",
        "1. Easy\n2024-05-03\n7,2,9\n4,8,1\n6,3,5",
        "Make the sum\n7 2 9\n4 8 1\n6 3 5",
        "Kolom 1;Kolom 2;Kolom 3\n7;2;9\n4;8;1\n6;3;5",
        "Nr;A;B;C\n1;7;2;9\n2;4;8;1\n3;6;3;5",
        "#,A,B,C\n4,7,2,9\n5,4,8,1\n6,6,3,5",
        ",A,B,C\n1,7,2,9\n2,4,8,1\n3,6,3,5",
        ",0,1,2\n0,7,2,9\n1,4,8,1\n2,6,3,5",
        "Rij;1;2;3\nA;7;2;9\nB;4;8;1\nC;6;3;5",
        "Rij 1;7;2;9\nRij 2;4;8;1\nRij 3;6;3;5\nSom;17;13;15",
        "Row 1: 7 2 9\nRow 2: 4 8 1\nRow 3: 6 3 5",
        "1) 7 2 9\n2) 4 8 1\n3) 6 3 5",
        ";A;B;C;Total\n;7;2;9;18\n;4;8;1;13\n;6;3;5;14\nTotal;17;13;15;45",
        "7 2 9\n4 8 1\n6 3 5\nSum: 17 13 15",
    ],
)
def test_what_stands_around_a_table_is_left_out(text):
    assert read_table(text) == SQUARE
    assert read_tables(f"{text}\n\n{text}", 9) == [SQUARE, SQUARE]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,7,2,9\n2,4,8,1\n3,6,3,5", "first column looks like row numbers"),
        ("Item,Red,Blue,Green\n1,7,2,9\n2,4,8,1\n3,6,3,5", "first column looks like row numbers"),
        ("1,2,3\n10,20,30\n30,20,10", "first row looks like column numbers"),
        ("7,2,9\n4,8,1\n6,3,5\n17,13,15", "last row is the sum"),
        ("7,2,9,18\n4,8,1,13\n6,3,5,14", "last column is the sum"),
        ("Rij 1;7;2\nRij 2;4;x\nRij 3;6;3", "line 2, column 2: 'x' is not a number"),
        ("7,2\n4,8\nx,x\n6,3\n5,1", "line 3, column 1: 'x' is not a number"),
        ("7,2\n4,8\nsix,3", "line 3, column 1: 'six' is not a number"),
        ("A,B,C\n7,2,\n4,8,", "line 2, column 3: the cell is empty"),
        ("7,,9\n4,,1", "column 2: the cell is empty"),
        ("7,2\noops\n4,8\n6,3", "table 1: this table has only one row"),
    ],
)
def test_a_table_that_could_be_read_in_two_ways_is_refused(text, message):
    with pytest.raises(InvalidInput, match=message):
        read_tables(text, 9)


def test_an_edge_that_counts_stays_if_it_is_named_or_the_table_can_be_solved():
    assert read_table("A,B,C\n1,7,2\n2,4,8\n3,6,3") == [[1, 7, 2], [2, 4, 8], [3, 6, 3]]
    assert read_table("1 2 3\n2 3 1\n3 1 2") == [[1, 2, 3], [2, 3, 1], [3, 1, 2]]


def test_tables_side_by_side_are_read_from_left_to_right():
    sheet = [["Puzzel 1 (3x3)", None, None, None, "Puzzel 2 (2x2)"]]
    sheet += [[7, 2, 9, None, 5, 6], [4, 8, 1, None, 6, 5], [6, 3, 5]]
    assert read_tables(xlsx(sheet), 9) == [SQUARE, [[5, 6], [6, 5]]]
    with pytest.raises(InvalidInput, match="more tables than the limit of 1"):
        read_table(xlsx(sheet))


def test_a_row_with_slips_does_not_split_its_table():
    with pytest.raises(InvalidInput, match="line 3, column 1: 'zes' is not a number"):
        read_tables("1;2;3\n4;5;6\nzes;5;acht\n7;8;9\n1;1;1", most=5)

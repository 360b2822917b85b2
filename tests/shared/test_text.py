import pytest

from ketting.chain import Board
from ketting.errors import InvalidInput
from ketting.roster import read_roster
from ketting.sums.files import read_table
from ketting.text import decode_text
from ketting.words.files import read_words


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-32"])
def test_text_reads_the_same_in_each_usual_encoding(encoding):
    assert decode_text("Zoë\r\n“€”".encode(encoding)) == "Zoë\n“€”"


@pytest.mark.parametrize("read", [read_roster, read_table, read_words, Board.from_text])
def test_utf_16_without_a_mark_is_refused_and_never_misread(read):
    with pytest.raises(InvalidInput, match=r"no text|\ufffd"):
        read("..\n..\n".encode("utf-16-le"))

"""Tables as people save them."""

import re

from ketting.sums.table import Table, copy_table
from ketting.text import decode_text


def read_table(data: bytes | str) -> Table:
    rows = (re.findall(r"-?\d+", row) for row in re.split(r"[\]\n]", decode_text(data)))
    return copy_table(map(int, row) for row in rows if row)

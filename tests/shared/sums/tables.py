"""Small tables, and the truth about them by trying everything."""

from itertools import product

from hypothesis import strategies as st

from ketting.sums.table import imbalance, rotated


@st.composite
def tables(draw, cells=None, height=4, width=6):
    across = draw(st.integers(1, width))
    row = st.lists(st.integers(-2, 4) if cells is None else cells, min_size=across, max_size=across)
    return draw(st.lists(row, min_size=1, max_size=height))


def least_imbalance(table):
    turns = [[rotated(row, places) for places in range(len(row))] for row in table[1:]]
    return min(imbalance([table[0], *rows]) for rows in product(*turns))

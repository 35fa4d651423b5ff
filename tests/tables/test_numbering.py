"""The hash table of arrays gives the numbers that a dict would."""

import csv
import io
from random import Random

import numpy as np
import pytest

from zoglog.tables import numbering, splitting


@pytest.mark.parametrize("hashes", [3, 2**40])
def test_items_are_numbered_in_order_of_first_use(hashes, monkeypatch):
    monkeypatch.setattr(numbering, "_BLOCK", 50)
    random, table, known = Random(0), numbering.Numbering(object), {}
    for size in (0, 1, 400, 7, 900):
        items = [random.randrange(300) for _ in range(size)]
        numbers = table.numbers(np.array(items, object), np.array(items, np.int64) % hashes)
        assert numbers.tolist() == [known.setdefault(each, len(known)) for each in items]
    assert table.items.tolist() == list(known)


def test_cells_of_any_length_are_split_across_blocks(monkeypatch):
    monkeypatch.setattr(splitting, "_BLOCK", 300)
    random = Random(1)
    cells = [start + "x" * size for start in ("", "é", 'a,"') for size in range(120)]
    rows = [[f"r{i % 90}", cells[i % 120], random.choice(cells)] for i in range(600)]
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    columns = splitting.regular_columns(text.getvalue(), 0, ",", 3)
    assert [each.filled(each.cells).values() for each in columns] == np.array(rows).T.tolist()
    assert all(len(set(each.cells)) == len(each.cells) for each in columns)

"""The row of totals that ends many a spreadsheet, and is not data."""

import math
import re
from collections.abc import Sequence

from zoglog.tables.numerals import NUMERAL, parse_numbers
from zoglog.tables.raw import RawColumn

_LABEL = re.compile(r"(?:grand )?(?:totals?|sum|summe|gesamt|totale|totaal):?", re.IGNORECASE)


def ends_with_totals(columns: Sequence[RawColumn]) -> bool:
    """Tell whether the last row is labelled as a total, and some cell of it is its column's sum."""
    label = next(filter(None, (column.last for column in columns)), "")
    return bool(_LABEL.fullmatch(label)) and any(map(_ends_with_sum, columns))


def _ends_with_sum(column: RawColumn) -> bool:
    counts = column.counts
    for mark, pattern in NUMERAL.items():
        cells = [cell for cell in counts if len(cell) < 30 and pattern.fullmatch(cell)]
        if column.last in cells:
            values = dict(zip(cells, parse_numbers(cells, mark), strict=True))
            total = values[column.last]
            above = sum(value * counts[cell] for cell, value in values.items()) - total
            if total and math.isclose(above, total, rel_tol=1e-4):
                return True
    return False

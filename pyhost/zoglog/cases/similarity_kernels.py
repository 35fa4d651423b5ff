"""Local similarities, added up over the cases one attribute at a time."""

import math

from zoglog.estimators import Array
from zoglog.jit import kernel

NUMBER_MEASURES = ("linear", "at_least", "at_most", "gaussian", "exact")
LINEAR, AT_LEAST, AT_MOST, GAUSSIAN, EXACT = range(5)


@kernel(interpret=True, _nrt=False)
def add_numbers(
    cells: Array, query: float, measure: int, scale: float, weight: float, total: Array
) -> None:
    """Add each cell's weighted similarity to `total`. A NaN fails every test, so adds nothing."""
    if measure == EXACT:
        for at in range(len(cells)):
            total[at] += weight if cells[at] == query else 0.0
    elif measure == GAUSSIAN:
        for at in range(len(cells)):
            gap = (cells[at] - query) / scale
            near = math.exp(-0.5 * (gap * gap))
            total[at] += weight * near if near > 0 else 0.0
    else:
        over = 0.0 if measure == AT_LEAST else 1 / scale
        under = 0.0 if measure == AT_MOST else -1 / scale
        for at in range(len(cells)):
            gap = cells[at] - query
            near = 1 - gap * (over if gap > 0 else under)
            total[at] += weight * near if near > 0 else 0.0


@kernel(interpret=True, _nrt=False)
def add_levels(codes: Array, similarities: Array, weight: float, total: Array) -> None:
    """Add the weighted similarity of each cell's level. Level 0 is "missing"."""
    for at in range(len(codes)):
        total[at] += weight * similarities[codes[at]]

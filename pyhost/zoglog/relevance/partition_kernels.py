"""Kernels that group rows by their values.

A partition holds only the groups whose rows disagree on the target, as no other group can
break a determination. It is a pair of arrays: group g is ``rows[ends[g]:ends[g + 1]]``. The
rows of a group are in order of their target, and splitting keeps them so.
"""

import numpy as np
from numpy.typing import NDArray

from zoglog.jit import kernel

Ints = NDArray[np.int32]


@kernel
def split(
    rows: Ints,
    ends: Ints,
    groups: int,
    column: Ints,
    target: Ints,
    new_rows: Ints,
    new_ends: Ints,
    scratch: Ints,
) -> int:
    """Split each group by a column, into the new arrays, and return the number of groups.

    `scratch` has a row for each value of the column: a count, which is 0 between calls, the
    first and last target that go with the value, and the place to put its next row.
    """
    made = size = 0
    new_ends[0] = 0
    for group in range(groups):
        start, stop = ends[group], ends[group + 1]
        if stop - start == 2:
            if column[rows[start]] == column[rows[start + 1]]:
                new_rows[size], new_rows[size + 1] = rows[start], rows[start + 1]
                size += 2
                made += 1
                new_ends[made] = size
            continue
        # Unsigned indices spare numba its test for negative ones.
        for at in range(np.uint64(start), np.uint64(stop)):
            row = np.uint32(rows[at])
            value = np.uint32(column[row])
            if scratch[value, 0] == 0:
                scratch[value, 1] = target[row]
            scratch[value, 0] += 1
            scratch[value, 2] = target[row]
        for at in range(np.uint64(start), np.uint64(stop)):
            row = np.uint32(rows[at])
            value = np.uint32(column[row])
            if scratch[value, 1] != scratch[value, 2]:
                if scratch[value, 0]:
                    scratch[value, 3] = size
                    size += scratch[value, 0]
                    made += 1
                    new_ends[made] = size
                new_rows[np.uint32(scratch[value, 3])] = row
                scratch[value, 3] += 1
            scratch[value, 0] = 0
    return made


@kernel
def exceeds(rows: Ints, ends: Ints, groups: int, target: Ints, budget: int) -> bool:
    """Tell whether more than `budget` rows lack their group's commonest target."""
    if groups > budget:
        return True
    exceptions = 0
    for group in range(groups):
        run = longest = 1
        for at in range(ends[group] + 1, ends[group + 1]):
            run = run + 1 if target[rows[at]] == target[rows[at - 1]] else 1
            longest = max(longest, run)
        exceptions += ends[group + 1] - ends[group] - longest
        if exceptions > budget:
            return True
    return False

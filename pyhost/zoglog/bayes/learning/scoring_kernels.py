"""The kernel that scores a family of variables against data."""

from math import lgamma

import numpy as np
from numpy.typing import NDArray

from zoglog.bayes.graph import Floats, Ints
from zoglog.jit import kernel


@kernel
def family_scores(
    columns: NDArray[np.uint16],
    copies: NDArray[np.uint32],
    mark_at: NDArray[np.uint64],
    marks: NDArray[np.uint32],
    cards: Ints,
    n_log_n: Floats,
    ess: float,
    child: int,
    parents: Ints,
    extend: bool,
) -> Floats:
    """Score `child` given `parents`, at index `child`; with `extend`, also given each other too.

    The score is BDeu with the equivalent sample size `ess`, or BIC where that is 0. State 0 is
    each variable's commonest. A row's `marks` list its other states, so one short pass counts
    every extension at once, and state 0 follows by subtraction.
    """
    n, size = columns.shape
    u = np.uint64
    group, groups, configurations = np.zeros(size, np.uint32), 1, 1.0
    for p in parents:
        for r in range(size):
            group[r] = group[r] * np.uint32(cards[p]) + columns[p, r]
        groups, configurations = groups * cards[p], configurations * cards[p]
        if groups > 64:  # number only the joint states that occur
            label, groups = np.zeros(groups, np.uint32), 0
            for r in range(size):
                if label[group[r]] == 0:
                    groups += 1
                    label[group[r]] = groups
                group[r] = label[group[r]] - 1
    states, width = cards[child], 1
    for x in range(n if extend else 0):
        width += cards[x] - 1
    counts = np.zeros(groups * states * width, np.uint32)
    for r in range(size):
        base, weight = (u(group[r]) * u(states) + u(columns[child, r])) * u(width), copies[r]
        counts[base] += weight
        if extend:
            for k in range(mark_at[r], mark_at[r + 1]):
                counts[base + marks[k]] += weight

    scores, rest, first = np.empty(n), np.empty(states, np.int64), 1
    for x in range(n):
        levels = 1 if x == child else cards[x]
        score, rows = -np.inf, configurations * levels
        if extend or x == child:
            score = 0.0 if ess else -0.5 * np.log(len(n_log_n) - 1) * rows * (states - 1)
            a_row, a_cell = ess / rows, ess / (rows * states)
            row_base, cell_base = (lgamma(a_row), lgamma(a_cell)) if ess else (0.0, 0.0)
            for g in range(groups):
                for s in range(states):
                    rest[s] = counts[(g * states + s) * width]
                for level in range(levels - 1, -1, -1):
                    total = 0
                    for s in range(states):
                        count = rest[s]
                        if level:
                            count = counts[(g * states + s) * width + first + level - 1]
                            rest[s] -= count
                        if count:
                            total += count
                            score += lgamma(count + a_cell) - cell_base if ess else n_log_n[count]
                    if total:
                        score -= lgamma(total + a_row) - row_base if ess else n_log_n[total]
        scores[x] = score
        first += cards[x] - 1
    return scores

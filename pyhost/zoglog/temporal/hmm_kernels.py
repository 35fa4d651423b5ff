"""The recursions of a hidden Markov model, on dense tables whose rows are whole lanes.

Step t's likelihoods are row ``index[t]`` of a table, so that discrete and Gaussian emissions
share the code. Sequences lie end to end, and sequence s is ``bounds[s]:bounds[s + 1]``.

Probabilities are rescaled at each step, not held as logarithms. Nothing underflows, because
non-zero inputs are raised to `FLOOR`. That changes no result by more than FLOOR / FAINT² while
no predicted probability or step's likelihood is under `FAINT`. Where one is, `forward` also
carries a bound on the probability that raising has added, the *doubt*. If later observations
make that matter, it gives up on the sequence, and the caller turns to the trellis.
"""

import math

import numpy as np

from zoglog.jit import kernel
from zoglog.temporal.arrays import LANES, Floats, Ints
from zoglog.temporal.simd import (
    Index,
    add,
    any_between,
    larger,
    load,
    mix,
    mul,
    smaller,
    splat,
    store,
    top,
    total,
)

FLOOR = 1e-100
FAINT = 1e-40
MOST_DOUBT = 1e-14
BLOCK = 32
"""Transition counts are gathered over this many steps, and then added as one matrix product."""


@kernel(error_model="numpy")
def forward(
    start: Floats,
    transition: Floats,
    table: Floats,
    shifts: Floats,
    index: Ints,
    bounds: Ints,
    beliefs: Floats,
    scales: Floats,
    scores: Floats,
) -> None:
    """Filter. `scores` gets each sequence's log-likelihood, or NaN where scaling is not safe.

    `beliefs` and `scales` have a row for each step, or else one row, which ends as the last.
    """
    states, width = transition.shape
    stride = 1 if len(beliefs) == len(index) else 0
    prior, doubt = np.empty((2, width)), np.empty((1, width))  # the prior, and the doubt in it
    for sequence in range(len(scores)):
        score, product, scale, doubted = 0.0, 1.0, 1.0, 0.0
        for t in range(bounds[sequence], bounds[sequence + 1]):
            row, seen = t * stride, index[t]
            if t == bounds[sequence]:
                for j in range(width):
                    prior[0, j] = start[0, j]
            else:
                mix(beliefs, row - stride, states, transition, prior, np.int64(0))
            faint, mass = False, splat(0.0)
            for j in range(0, width, LANES):
                faint |= any_between(load(prior, 0, j), 0.0, FAINT)
                mass = add(mass, mul(load(prior, 0, j), load(table, seen, j)))
            likelihood = total(mass)
            if not likelihood > FLOOR:
                score = math.nan
                break
            added, scale = 3 * FLOOR * scale, 1 / likelihood
            scales[row] = scale
            for j in range(0, width, LANES):
                joint = mul(load(prior, 0, j), load(table, seen, j))
                store(beliefs, row, j, mul(joint, splat(scale)))
            if faint or likelihood < FAINT or doubted > 100 * FLOOR / FAINT:
                if doubted:
                    mix(doubt, np.int64(0), states, transition, prior, np.int64(1))
                carried, doubted = doubted > 0, 0.0
                for j in range(states):
                    doubt[0, j] = 0.0
                    if prior[0, j] > 0 and table[seen, j] > 0:
                        beliefs[row, j] = max(beliefs[row, j], FLOOR)
                        before = prior[1, j] if carried else added
                        doubt[0, j] = (before * table[seen, j] + 3 * FLOOR) * scale
                        doubted += doubt[0, j]
                if doubted > MOST_DOUBT:
                    score = math.nan
                    break
            else:
                doubted = 0.0
            score += shifts[seen]
            product *= likelihood
            if product < 1e-200:
                score += math.log(product)
                product = 1.0
        scores[sequence] = score + math.log(product)


@kernel(forceinline=True)
def _count(before: Floats, after: Floats, size: Index, spare: Floats, counts: Floats) -> None:
    for i in range(len(counts)):
        mix(before, i, size, after, spare, np.int64(0))
        for j in range(0, counts.shape[1], LANES):
            store(counts, i, j, add(load(counts, i, j), load(spare, 0, j)))


@kernel
def backward(
    transposed: Floats,
    table: Floats,
    index: Ints,
    bounds: Ints,
    beliefs: Floats,
    scales: Floats,
    scores: Floats,
    counts: Floats,
) -> None:
    """Turn filtered beliefs into smoothed ones.

    `counts`, unless it has no rows, gains the expected transitions, each divided by its
    probability.
    """
    states, width = transposed.shape
    message, spare = np.empty((1, width)), np.empty((1, width))
    before, after = np.empty((states, BLOCK)), np.empty((BLOCK, width))
    held = np.int64(0)
    for sequence in range(len(scores)):
        if math.isnan(scores[sequence]):
            continue
        for j in range(width):
            message[0, j] = 1.0
        for t in range(bounds[sequence + 1] - 1, bounds[sequence], -1):
            scale = splat(scales[t])
            for j in range(0, width, LANES):
                store(
                    after, held, j, mul(load(message, 0, j), mul(load(table, index[t], j), scale))
                )
            mix(after, held, states, transposed, message, np.int64(0))
            if len(counts):
                for i in range(states):
                    before[i, held] = beliefs[t - 1, i]
                held += 1
                if held == BLOCK:
                    _count(before, after, held, spare, counts)
                    held = np.int64(0)
            for j in range(0, width, LANES):
                # Only a state that cannot be reached has a message this large. Capping it
                # keeps it from overflowing, which would make 0 × inf of its smoothed belief.
                store(message, 0, j, smaller(load(message, 0, j), splat(1e150)))
                store(beliefs, t - 1, j, mul(load(beliefs, t - 1, j), load(message, 0, j)))
    _count(before, after, held, spare, counts)


@kernel
def viterbi(
    start: Floats, transition: Floats, table: Floats, index: Ints, best: Floats, path: Ints
) -> int:
    """Find the likeliest path from logarithms. Returns the first impossible step, or -1.

    No back-pointers are kept: finding one predecessor a step afterwards is cheaper.
    """
    states, width = transition.shape
    last = len(index) - 1
    for j in range(width):
        best[0, j] = start[0, j] + table[index[0], j]
    for t in range(1, last + 1):
        seen = index[t]
        j = 0
        while j + 4 * LANES <= width:
            a = b = c = d = splat(-math.inf)
            for i in range(states):
                score = splat(best[t - 1, i])
                a = larger(a, add(score, load(transition, i, j)))
                b = larger(b, add(score, load(transition, i, j + LANES)))
                c = larger(c, add(score, load(transition, i, j + 2 * LANES)))
                d = larger(d, add(score, load(transition, i, j + 3 * LANES)))
            store(best, t, j, add(a, load(table, seen, j)))
            store(best, t, j + LANES, add(b, load(table, seen, j + LANES)))
            store(best, t, j + 2 * LANES, add(c, load(table, seen, j + 2 * LANES)))
            store(best, t, j + 3 * LANES, add(d, load(table, seen, j + 3 * LANES)))
            j += 4 * LANES
        while j < width:
            a = splat(-math.inf)
            for i in range(states):
                a = larger(a, add(splat(best[t - 1, i]), load(transition, i, j)))
            store(best, t, j, add(a, load(table, seen, j)))
            j += LANES
    impossible = -1
    for t in range(last, -1, -1):
        anyhow = t == last or impossible >= 0
        following = 0 if anyhow else path[t + 1]
        highest, chosen = -math.inf, 0
        for i in range(states):
            value = best[t, i] + (0.0 if anyhow else transition[i, following])
            chosen = i if value > highest else chosen
            highest = value if value > highest else highest
        path[t] = chosen
        if highest == -math.inf:
            impossible = t
    return impossible


@kernel
def shift_rows(table: Floats, shifts: Floats) -> None:
    """Move the largest of each row of finite logarithms to `shifts`, and floor the rest."""
    width = table.shape[1]
    floor = splat(math.log(FLOOR))
    for t in range(len(table)):
        highest = splat(-math.inf)
        for j in range(0, width, LANES):
            highest = larger(highest, load(table, t, j))
        shifts[t] = top(highest) if top(highest) > -math.inf else math.nan
        for j in range(0, width, LANES):
            store(table, t, j, larger(add(load(table, t, j), splat(-shifts[t])), floor))


@kernel
def gaussian_rows(
    values: Floats,
    rows: Ints,
    centres: Floats,
    whitening: Floats,
    heights: Floats,
    diagonal: bool,
    table: Floats,
) -> None:
    """Set some rows of `table` to log densities, leaving out the values that are NaN.

    Columns are states. `centres` holds minus the means, `whitening` the diagonal or the flattened
    inverse Cholesky factor, and `heights` each feature's share of the normalising constant.
    """
    features = values.shape[1]
    for t in rows:
        for j in range(0, table.shape[1], LANES):
            density = splat(0.0)
            for a in range(features):
                if math.isnan(values[t, a]):
                    continue
                score = splat(0.0)
                for b in range(a if diagonal else 0, a + 1):
                    if not math.isnan(values[t, b]):
                        factor = load(whitening, a if diagonal else a * features + b, j)
                        gap = add(splat(values[t, b]), load(centres, b, j))
                        score = add(score, mul(factor, gap))
                density = add(
                    density, add(load(heights, a, j), mul(mul(score, splat(-0.5)), score))
                )
            store(table, t, j, density)


@kernel
def tally(beliefs: Floats, index: Ints, counts: Floats) -> None:
    """Add each step's belief to the row of `counts` for the symbol that was seen."""
    for t in range(len(index)):
        row = index[t]
        for j in range(0, counts.shape[1], LANES):
            store(counts, row, j, add(load(counts, row, j), load(beliefs, t, j)))


@kernel
def walk(cumulative: Floats, state: int, draws: Floats, path: Ints) -> None:
    """Follow a Markov chain from `state`, given its cumulative rows and uniform draws."""
    for t in range(len(draws)):
        row, state = state, 0
        while cumulative[row, state] <= draws[t]:
            state += 1
        path[t] = state

"""A square-root Kalman filter and smoother that invert no covariance and subtract none.

The state is written x = mean + L z, with z standard normal. A step lays out the observation, the
new state and the old z as rows over independent normals (sensor noise, old z, process noise),
and reflects those normals until the first two blocks of rows are lower triangular:

    observation   | √R  H F L  H √Q |        | √S  0   0 |
    new state     | 0    F L    √Q  |   ->   | K   L'  0 |
    old z         | 0     I     0   |        | A   B   C |

With e the whitened innovation, the new mean is the predicted one plus K e. The last row says
that old z = A e + B z' + C u, where no later observation tells anything about u. Smoothing runs
that equation backwards. Singular and very wide covariances need no special case.

Once L stops changing, the triangle is reused until other sensors go missing. Steps that share
one share a *slot* in the arrays that the smoother reads.
"""

import math

import numpy as np

from zoglog.jit import kernel
from zoglog.temporal.arrays import LANES, Floats, Ints
from zoglog.temporal.simd import Index, add, load, mix, mul, splat, store

_SETTLED = 4e-15  # a change in L of this share of a row's size is rounding
_SINGULAR = 1e-14
_TINY = 1e-145  # a root whose square is about to underflow counts as zero
_REORDER = {"reassoc", "contract"}  # so that sums vectorise; NaN keeps its meaning


@kernel
def _zeros(rows: Index, columns: Index) -> Floats:
    return np.zeros((rows, (columns + LANES - 1) // LANES * LANES))


@kernel(error_model="numpy")
def _triangulate(work: Floats, pivots: Index, rows: Index, normal: Floats) -> None:
    """Make the first `pivots` rows lower triangular by Householder reflections of the columns.

    `work` is stored transposed, as ``work[column, row]``. Rounding is left above the diagonal.
    """
    columns = len(work)
    for p in range(pivots):
        head, rest = work[p, p], 0.0
        for c in range(p + 1, columns):
            normal[c] = work[c, p]
            rest += normal[c] * normal[c]
        if rest < _TINY**2 and head > -_TINY:
            continue
        norm = math.sqrt(head * head + rest)
        normal[p] = head - norm if head <= 0 else -rest / (head + norm)
        scale = splat(-2 / (normal[p] * normal[p] + rest))
        for r in range(p // LANES * LANES, rows, LANES):
            along = splat(0.0)
            for c in range(p, columns):
                along = add(along, mul(splat(normal[c]), load(work, c, r)))
            along = mul(along, scale)
            for c in range(p, columns):
                store(work, c, r, add(load(work, c, r), mul(splat(normal[c]), along)))


@kernel(forceinline=True)
def _multiply(left: Floats, right: Floats, inner: Index, out: Floats) -> None:
    """Set the first rows of `out` to ``left[:, :inner] @ right[:inner]``."""
    for i in range(len(left)):
        mix(left, np.int64(i), inner, right, out, np.int64(i))


@kernel(fastmath=_REORDER, error_model="numpy")
def forward(
    transition: Floats,
    observation: Floats,
    process_root: Floats,
    sensor_root: Floats,
    values: Floats,
    pushes: Floats,
    fresh: bool,
    mean: Floats,
    root: Floats,
    means: Floats,
    covariances: Floats,
    slots: Ints,
    drifts: Floats,
    kept: Floats,
) -> tuple[float, int]:
    """Filter from `mean` and `root`, which end as the last step's.

    With `fresh`, they describe the first step and not the one before it. `means` and
    `covariances` are filled unless empty. So are `slots`, `drifts` (A e) and `kept` (L', B and
    C Cᵀ for each slot), for `backward`. Returns the log-likelihood, and the first step whose
    observation has no variance, or -1.
    """
    m, n = observation.shape
    smoothing = len(slots) > 0
    work, normal = _zeros(m + 2 * n, m + 2 * n), np.empty(m + 2 * n)
    spread, sensed = _zeros(2 * n, n), _zeros(2 * n, m)  # [F L, √Q]ᵀ, and the same times Hᵀ
    transition_t, observation_t, root_t = _zeros(n, n), _zeros(n, m), _zeros(n, n)
    free, free_t = _zeros(n, m + n), _zeros(m + n, n)  # C
    square = _zeros(n, n)
    for i in range(n):
        for j in range(n):
            transition_t[j, i], root_t[j, i] = transition[i, j], root[i, j]
        for a in range(m):
            observation_t[i, a] = observation[a, i]
    predicted, errors, sizes = np.empty(n), np.empty(m), np.empty(m)
    seen = np.zeros(m, np.int64)
    count, slot, settled = np.int64(0), -1, False
    score = constant = 0.0
    for t in range(len(values)):
        first = fresh and t == 0
        before, count = count, np.int64(0)
        for a in range(m):
            if not math.isnan(values[t, a]):
                settled = settled and seen[count] == a
                seen[count] = a
                count += 1
        if not (settled and count == before):
            _multiply(root_t, transition_t, n, spread)
            for c in range(n):
                for i in range(n):
                    spread[c, i] = root_t[c, i] if first else spread[c, i]
                    spread[n + c, i] = 0.0 if first else process_root[i, c]
            _multiply(spread, observation_t, n, sensed)
            rows = count + n * (2 if smoothing else 1)
            for c in range(m + 2 * n):
                for r in range(0, rows, LANES):
                    store(work, c, r, splat(0.0))
            for r in range(count):
                size = 0.0
                for c in range(m + 2 * n):
                    work[c, r] = sensor_root[seen[r], c] if c < m else sensed[c - m, seen[r]]
                    size += abs(work[c, r])
                sizes[r] = size
            for i in range(n):
                for c in range(2 * n):
                    work[m + c, count + i] = spread[c, i]
                work[m + i, count + n + i] = 1.0
            _triangulate(work, count + n, rows, normal)
            constant = -0.5 * count * math.log(2 * math.pi)
            for r in range(count):
                if work[r, r] <= _SINGULAR * sizes[r] + _TINY:
                    return score, t
                constant -= math.log(work[r, r])
            settled = not first
            for i in range(n):
                size = change = 0.0
                for j in range(n):
                    value = work[count + j, count + i] if j <= i else 0.0
                    size += abs(root[i, j])
                    change += abs(root[i, j] - value)
                    root[i, j] = root_t[j, i] = value
                settled = settled and change <= _SETTLED * size
            slot += 1
            if smoothing:
                for c in range(m + n - count):
                    for i in range(n):
                        free[i, c] = free_t[c, i] = work[count + n + c, count + n + i]
                _multiply(free, free_t, m + n - count, square)
                for i in range(n):
                    for j in range(n):
                        kept[slot, 0, i, j] = root[i, j]
                        kept[slot, 1, i, j] = work[count + j, count + n + i]
                        kept[slot, 2, i, j] = square[i, j]
            if len(covariances):
                _multiply(root, root_t, n, square)
        for i in range(n):
            value = pushes[t, i] if len(pushes) else 0.0
            for j in range(n):
                value += transition[i, j] * mean[j]
            predicted[i] = mean[i] if first else value
        score += constant
        for r in range(count):
            value = values[t, seen[r]]
            for j in range(n):
                value -= observation[seen[r], j] * predicted[j]
            for c in range(r):
                value -= work[c, r] * errors[c]
            errors[r] = value / work[r, r]
            score -= 0.5 * errors[r] * errors[r]
        for i in range(n):
            value = predicted[i]
            for c in range(count):
                value += work[c, count + i] * errors[c]
            mean[i] = value
            if len(means):
                means[t, i] = value
        if len(covariances):
            for i in range(n):
                for j in range(n):
                    covariances[t, i, j] = square[i, j]
        if smoothing:
            slots[t] = slot
            for i in range(n):
                value = 0.0
                for c in range(count):
                    value += work[c, count + n + i] * errors[c]
                drifts[t, i] = value
    return score, -1


@kernel
def _sandwich(outer: Floats, inner: Floats, half: Floats, out: Floats) -> None:
    """Set `out` to outer @ inner @ outerᵀ."""
    n = len(outer)
    for i in range(n):
        for j in range(n):
            out[j, i] = outer[i, j]
    _multiply(inner, out, n, half)
    _multiply(outer, half, n, out)


@kernel(fastmath=_REORDER)
def backward(slots: Ints, drifts: Floats, kept: Floats, means: Floats, covariances: Floats) -> None:
    """Turn the filtered `means` into smoothed ones, and fill in their `covariances`."""
    n = means.shape[1]
    centre, earlier = np.zeros(n), np.empty(n)  # the mean of z
    spread, half, result = _zeros(n, n), _zeros(n, n), _zeros(n, n)  # its covariance
    for i in range(n):
        spread[i, i] = 1.0
    settled = False
    for t in range(len(slots) - 1, -1, -1):
        slot = slots[t]
        for i in range(n):
            shift, value = 0.0, drifts[t, i]
            for j in range(n):
                shift += kept[slot, 0, i, j] * centre[j]
                value += kept[slot, 1, i, j] * centre[j]
            means[t, i] += shift
            earlier[i] = value
        for i in range(n):
            centre[i] = earlier[i]
        if settled and slot == slots[t + 1]:
            for i in range(n):
                for j in range(n):
                    covariances[t, i, j] = covariances[t + 1, i, j]
            continue
        _sandwich(kept[slot, 0], spread, half, result)
        for i in range(n):
            for j in range(i + 1):
                covariances[t, i, j] = covariances[t, j, i] = result[i, j]
        _sandwich(kept[slot, 1], spread, half, result)
        settled = True
        for i in range(n):
            for j in range(i + 1):
                value = result[i, j] + kept[slot, 2, i, j]
                change = value - spread[i, j]
                settled &= change * change <= _SETTLED**2 * spread[i, i] * spread[j, j]
                spread[i, j] = spread[j, i] = value

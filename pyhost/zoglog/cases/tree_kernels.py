"""Extremely randomised trees, which both retrieve precedents and are boosted.

Trees lie end to end in `nodes` and `values`. A row of `nodes` is (feature, left child, middle).
The right child follows the left. A leaf has feature -1. `values` holds an inner node's threshold
and a leaf's mean. Growing a tree sorts its rows so that each node owns a range of them, which
`middle` divides between the children.
"""

from typing import Any

import numpy as np

from zoglog.cases.nearest_kernels import smallest
from zoglog.cases.random_kernels import below, uniform
from zoglog.estimators import Array
from zoglog.jit import kernel

FEATURE, LEFT, MIDDLE = range(3)

DEPTH = 6
RATE = 0.06
_SUBSAMPLE = 0.6
_BOOSTED_LEAF = 5
_CONJUGATE_STEPS = 12


@kernel(_nrt=False, fastmath=True)
def _best_cut(
    columns: Array,
    rows: Array,
    targets: Array,
    cells: Array,
    features: Array,
    tries: int,
    random: Array,
) -> tuple[int, float]:
    """Try a random threshold on each of `tries` features. `targets` are centred."""
    size = len(rows)
    best, best_feature, best_threshold = -1.0, -1, np.float32(0)
    for drawn in range(len(features)):
        pick = drawn + below(random, len(features) - drawn)
        features[drawn], features[pick] = features[pick], features[drawn]
        column = columns[features[drawn]]
        low = high = column[rows[0]]
        for at in range(size):
            cells[at] = cell = column[rows[at]]
            low, high = min(low, cell), max(high, cell)
        if low == high:
            continue
        threshold = np.float32(low + uniform(random) * (high - low))
        threshold = threshold if threshold < high else low
        total, count = np.float32(0), np.float32(0)
        for at in range(size):
            left = np.float32(cells[at] <= threshold)
            total += left * targets[at]
            count += left
        gain = float(total) * float(total) / (float(count) * (size - float(count)))
        if gain > best:
            best, best_feature, best_threshold = gain, features[drawn], threshold
        tries -= 1
        if tries == 0:
            break
    return best_feature, float(best_threshold)


@kernel
def grow(
    columns: Array,
    target: Array,
    rows: Array,
    nodes: Array,
    values: Array,
    root: int,
    depth: int,
    leaf: int,
    tries: int,
    random: Array,
) -> int:
    """Grow a tree at `root` until a node has `leaf` rows or fewer. Return the next free node."""
    features = np.arange(len(columns))
    cells = np.empty(len(rows), np.float32)
    centred = np.empty(len(rows), np.float32)
    pending = [(root, 0, len(rows), 0)]
    free = root + 1
    while pending:
        node, start, end, level = pending.pop()
        members = rows[start:end]
        mean = 0.0
        for row in members:
            mean += target[row]
        mean /= len(members)
        feature, threshold = -1, mean
        if len(members) > leaf and level < depth:
            varied = False
            for at in range(len(members)):
                centred[at] = target[members[at]] - mean
                varied |= centred[at] != centred[0]
            # Any cut of two rows, or of equal targets, is as good as another.
            drawn = tries if len(members) > 2 and varied else 1
            feature, threshold = _best_cut(
                columns, members, centred, cells, features, drawn, random
            )
        nodes[node, FEATURE] = feature
        values[node] = mean if feature < 0 else threshold
        if feature >= 0:
            column = columns[feature]
            split = 0
            for at in range(len(members)):
                row = members[at]
                members[at] = members[split]
                members[split] = row
                split += column[row] <= threshold
            nodes[node, LEFT], nodes[node, MIDDLE] = free, start + split
            pending.append((free + 1, start + split, end, level + 1))
            pending.append((free, start, start + split, level + 1))
            free += 2
    return free


@kernel(_nrt=False)
def add_trees(
    nodes: Array, values: Array, roots: Array, points: Array, factor: float, out: Array
) -> None:
    """Add `factor` times the sum of the trees to `out`, for each row of `points`."""
    for root in roots:
        for at in range(len(points)):
            node = root
            while nodes[node, FEATURE] >= 0:
                node = nodes[node, LEFT] + (points[at, nodes[node, FEATURE]] > values[node])
            out[at] += factor * values[node]


@kernel
def boost(
    points: Array,
    columns: Array,
    residual: Array,
    train: Array,
    nodes: Array,
    values: Array,
    roots: Array,
    random: Array,
) -> int:
    """Fit a tree at each of `roots` to a sample of `train`, and lower every row's residual."""
    rows = np.empty(len(train), np.int32)
    # Typed, or numba would compile `grow` again for these constants.
    free: Any = np.int64(0)
    depth, leaf = free + DEPTH, free + _BOOSTED_LEAF
    for at in range(len(roots)):
        count = 0
        for row in train:
            rows[count] = row
            count += uniform(random) < _SUBSAMPLE
        roots[at], sample = free, rows[: max(count, 1)]
        free = grow(
            columns, residual, sample, nodes, values, free, depth, leaf, len(columns), random
        )
        add_trees(nodes, values, roots[at : at + 1], points, -RATE, residual)
    return int(free)


@kernel
def precedents(
    nodes: Array,
    values: Array,
    roots: Array,
    orders: Array,
    leaf: int,
    points: Array,
    cases: Array,
    weights: Array,
) -> None:
    """Fill `cases` and `weights` (points x k) with the rows that share most leaves with a point.

    Each tree spreads one vote over the first node on the point's path that has `leaf` rows or
    fewer. The weights are the k largest votes, scaled to sum to 1. Unused places have weight 0.
    """
    size = orders.shape[1]
    places = np.full(size, -1, np.int32)
    voted = np.empty(size, np.int64)
    votes = np.empty(size)
    best = np.empty(cases.shape[1], np.int64)
    for at in range(len(points)):
        count = 0
        for tree in range(len(roots)):
            node, start, end = roots[tree], 0, size
            while nodes[node, FEATURE] >= 0 and end - start > leaf:
                right = points[at, nodes[node, FEATURE]] > values[node]
                start = nodes[node, MIDDLE] if right else start
                end = end if right else nodes[node, MIDDLE]
                node = nodes[node, LEFT] + right
            for member in range(start, end):
                case = orders[tree, member]
                if places[case] < 0:
                    places[case], voted[count], votes[count] = count, case, 0.0
                    count += 1
                votes[places[case]] -= 1 / (end - start)  # negative, for `smallest`
        kept = smallest(votes[:count], best)
        total = 0.0
        for rank in range(kept):
            total += votes[best[rank]]
        for rank in range(kept):
            cases[at, rank], weights[at, rank] = voted[best[rank]], votes[best[rank]] / total
        for place in range(count):
            places[voted[place]] = -1


@kernel(fastmath=True)
def local_slopes(
    points: Array, target: Array, cases: Array, weights: Array, penalty: float, slopes: Array
) -> None:
    """Fit a weighted ridge regression to each query's precedents, by conjugate gradients."""
    count, width = cases.shape[1], points.shape[1]
    centred = np.empty((count, width))
    work = np.empty((3, width))
    residual, direction, image = work[0], work[1], work[2]
    for at in range(len(cases)):
        for j in range(width):
            mean = 0.0
            for i in range(count):
                mean += weights[at, i] * points[cases[at, i], j]
            moment = 0.0
            for i in range(count):
                centred[i, j] = points[cases[at, i], j] - mean
                moment += weights[at, i] * centred[i, j] * target[cases[at, i]]
            residual[j] = direction[j] = moment
            slopes[at, j] = 0.0
        norm = _dot(residual, residual)
        for _ in range(min(width, _CONJUGATE_STEPS)):
            if norm < 1e-24:
                break
            for j in range(width):
                image[j] = penalty * direction[j]
            for i in range(count):
                along = weights[at, i] * _dot(centred[i], direction)
                for j in range(width):
                    image[j] += along * centred[i, j]
            step = norm / _dot(direction, image)
            for j in range(width):
                slopes[at, j] += step * direction[j]
                residual[j] -= step * image[j]
            previous, norm = norm, _dot(residual, residual)
            for j in range(width):
                direction[j] = residual[j] + norm / previous * direction[j]


@kernel(_nrt=False, fastmath=True)
def _dot(left: Array, right: Array) -> float:
    total = 0.0
    for at in range(len(left)):
        total += left[at] * right[at]
    return total

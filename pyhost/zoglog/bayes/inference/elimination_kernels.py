"""Kernels of variable elimination. A table lists its last variable fastest."""

import numpy as np
from numpy.typing import NDArray

from zoglog.bayes.graph import Floats, Ints
from zoglog.jit import kernel

SUM, LOG_SUM, LOG_MAX = range(3)
BLOCK = 512
"""A bucket is multiplied out about this many entries at a time, which stay in the cache."""

Offsets = NDArray[np.uint64]  # unsigned, so that numba does not check for a negative index


@kernel
def _spread(out: Offsets, cards: Ints, stride: Ints, scope: Ints, first: int, last: int) -> int:
    """List a table's offset for each joint state of `scope[first:last]`, and return how many."""
    out[0] = 0
    size = 1
    for axis in range(last - 1, first - 1, -1):
        v = scope[axis]
        for state in range(1, cards[v]):
            shift, to = np.uint64(state * stride[v]), np.uint64(state * size)
            for i in range(np.uint64(size)):
                out[to + i] = out[i] + shift
        size *= cards[v]
    return size


@kernel(interpret=True)
def relevant_factors(
    cards: Ints,
    state_at: Ints,
    family_at: Ints,
    families: Ints,
    table_at: Ints,
    tables: Floats,
    order: Ints,
    positive: NDArray[np.bool_],
    codes: Ints,
    likelihoods: Floats,
    targets: Ints,
    prune: bool,
) -> tuple[Ints, Ints, Ints, Ints, Floats]:
    """Return the variables to eliminate, and the factors' scopes and values, cut at the findings.

    Pruning leaves out what is no ancestor of a target or a finding. With targets, it also leaves
    out each part that is cut off from them, unless a zero in it could make the evidence impossible.
    """
    n = len(cards)
    needed, part = np.zeros(n, np.int64), np.empty(n, np.int64)
    for v in range(n):
        needed[v], part[v] = codes[v] != -1 or not prune, v
    for v in targets:
        needed[v] = 2
    largest = 1
    for step in range(n - 1, -1, -1):
        v = order[step]
        if needed[v]:
            largest = max(largest, table_at[v + 1] - table_at[v])
            for k in range(family_at[v], family_at[v + 1] - 1):
                a, b = families[k], v
                needed[a] = max(needed[a], 1)
                if codes[a] < 0:
                    while part[a] != a:
                        part[a] = part[part[a]]
                        a = part[a]
                    while part[b] != b:
                        b = part[b]
                    part[max(a, b)] = min(a, b)
    matters = np.zeros(n, np.int64)
    for v in range(n):
        part[v] = part[part[v]]
        if needed[v] == 2 or len(targets) == 0 or (needed[v] and not positive[v]):
            matters[part[v]] = 1

    hidden, scopes = np.empty(n, np.int64), np.empty(len(families), np.int64)
    scope_at, value_at = np.zeros(n + 1, np.int64), np.zeros(n + 1, np.int64)
    values, stride = np.empty(len(tables)), np.empty(n, np.int64)
    cells = np.empty(largest, np.uint64)
    count, f = 0, 0
    for v in range(n):
        if not (needed[v] and matters[part[v]]):
            continue
        if codes[v] < 0 and needed[v] == 1:
            hidden[count] = v
            count += 1
        base, end, step = table_at[v], scope_at[f], table_at[v + 1] - table_at[v]
        for k in range(family_at[v], family_at[v + 1]):
            a = families[k]
            step //= cards[a]
            if codes[a] >= 0:
                base += codes[a] * step
            else:
                scopes[end], stride[a] = a, step
                end += 1
        size = _spread(cells, cards, stride, scopes, scope_at[f], end)
        for i in range(size):
            values[value_at[f] + i] = tables[np.uint64(base) + cells[i]]
        if codes[v] == -2:
            for i in range(size):
                values[value_at[f] + i] *= likelihoods[state_at[v] + i % cards[v]]
        scope_at[f + 1], value_at[f + 1] = end, value_at[f] + size
        f += 1
    return hidden[:count], scope_at[: f + 1], scopes, value_at[: f + 1], values[: value_at[f]]


@kernel(interpret=True)
def eliminate(
    cards: Ints,
    scope_at: Ints,
    scopes: Ints,
    value_at: Ints,
    values: Floats,
    bucket_at: Ints,
    buckets: Ints,
    mode: int,
    arena: Floats,
    products: Floats,
    best: Ints,
) -> None:
    """Eliminate each bucket's first variable in turn. The last bucket eliminates none.

    `arena` receives the factors and then the messages, so it ends with the result. `products`,
    unless empty, receives each bucket's table. `LOG_MAX` writes the best states to `best`.
    """
    n, factors, last = len(cards), len(scope_at) - 1, len(bucket_at) - 2
    # Messages are numbered after the factors. Those of one bucket form a linked list.
    every = np.empty(scope_at[factors] + len(buckets), np.int64)
    begin, place = np.zeros(factors + last + 2, np.int64), np.zeros(factors + last + 2, np.int64)
    head, following = np.zeros(last + 1, np.int64), np.zeros(factors + last + 1, np.int64)
    early, stride = np.zeros(n, np.int64), np.zeros(n, np.int64)
    for b in range(last):
        early[buckets[bucket_at[b]]] = last - b
    for i in range(len(values)):
        arena[i] = values[i] if mode == SUM else np.log(values[i])
    block = np.empty(BLOCK)
    inners, outers = np.empty(4 * BLOCK, np.uint64), np.empty(BLOCK, np.uint64)
    kept = 0
    for f in range(factors + last + 1):
        b = f - factors
        if b < 0:
            source, first, end = scopes, scope_at[f], scope_at[f + 1]
        else:
            source, first, end = buckets, bucket_at[b] + (b < last), bucket_at[b + 1]
        size, home = 1, last
        for k in range(first, end):
            v = every[begin[f] + k - first] = source[k]
            size *= cards[v]
            home = min(home, last - early[v])
        begin[f + 1], place[f + 1] = begin[f] + end - first, place[f] + size
        if b < last:
            following[f], head[home] = head[home], f + 1
        if b < 0:
            continue

        split, inner = end, 1
        while split > first and inner * cards[buckets[split - 1]] <= BLOCK:
            split -= 1
            inner *= cards[buckets[split]]
        blocks = size // inner
        states = cards[buckets[first - 1]] if b < last else 1
        outer = blocks * states
        m, g = 0, head[b]
        while g:
            m, g = m + 1, following[g - 1]
        if m * inner > len(inners):
            inners = np.empty(m * inner, np.uint64)
        if m * outer > len(outers):
            outers = np.empty(m * outer, np.uint64)
        g = head[b]
        for j in range(m):
            for k in range(bucket_at[b], end):
                stride[buckets[k]] = 0
            step = 1
            for k in range(begin[g] - 1, begin[g - 1] - 1, -1):
                stride[every[k]] = step
                step *= cards[every[k]]
            _spread(inners[j * inner :], cards, stride, buckets, split, end)
            _spread(outers[j * outer :], cards, stride, buckets, bucket_at[b], split)
            for k in range(j * outer, (j + 1) * outer):
                outers[k] += np.uint64(place[g - 1])
            g = following[g - 1]
        span = np.uint64(inner)
        for o in range(blocks):
            to = np.uint64(place[f] + o * inner)
            for i in range(span):
                arena[to + i] = 0.0 if mode == SUM else -np.inf
            for state in range(states):
                for i in range(span):
                    block[i] = 1.0 if mode == SUM else 0.0
                for j in range(m):
                    base, row = outers[j * outer + state * blocks + o], np.uint64(j * inner)
                    if mode == SUM:
                        for i in range(span):
                            block[i] *= arena[base + inners[row + i]]
                    else:
                        for i in range(span):
                            block[i] += arena[base + inners[row + i]]
                if mode == SUM:
                    for i in range(span):
                        arena[to + i] += block[i]
                else:
                    for i in range(span):
                        high, low = max(arena[to + i], block[i]), min(arena[to + i], block[i])
                        if mode == LOG_SUM and low > -np.inf:
                            high += np.log1p(np.exp(low - high))
                        arena[to + i] = high
                if len(products):
                    for k in range(inner):
                        products[kept + state * size + o * inner + k] = block[k]
        kept += size * states

    for b in range(last - 1 if mode == LOG_MAX else -1, -1, -1):
        v, top, choice = buckets[bucket_at[b]], -np.inf, 0
        for state in range(cards[v]):
            best[v], score, g = state, 0.0, head[b]
            while g:
                cell = 0
                for k in range(begin[g - 1], begin[g]):
                    cell = cell * cards[every[k]] + best[every[k]]
                score, g = score + arena[place[g - 1] + cell], following[g - 1]
            if score > top:
                top, choice = score, state
        best[v] = choice

"""Kernels of variable elimination. A table lists its last variable fastest."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoglog.bayes.graph import Floats, Ints
from zoglog.jit import kernel

SUM, LOG_SUM, LOG_MAX = range(3)
BLOCK = 512
"""A bucket is multiplied out about this many entries at a time, which stay in the cache."""

Offsets = NDArray[np.uint64]  # unsigned, so that numba does not check for a negative index
Offset = Any
Inputs = tuple[Ints, Ints, Ints, Ints, Ints]
"""The tables that buckets multiply: the factors, and numbered after them the buckets' messages.

Table `f` has the scope `every[begin[f] : begin[f + 1]]`, and starts at `place[f]` in the arena.
A bucket's tables form a linked list, latest first. `head` and `following` hold `f + 1`, or 0.
"""


@kernel(_nrt=False)
def spread(out: Offsets, cards: Ints, stride: Ints, scope: Ints, first: Offset, last: int) -> int:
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
    largest, pending, count = 1, np.empty(n, np.int64), 0
    for v in range(n):
        pending[count] = v
        count += 1 if needed[v] else 0
    while count:
        count -= 1
        v = pending[count]
        largest = max(largest, table_at[v + 1] - table_at[v])
        for k in range(family_at[v], family_at[v + 1] - 1):
            a, b = families[k], v
            if not needed[a]:
                needed[a], pending[count] = 1, a
                count += 1
            if codes[a] < 0:
                while part[a] != a:
                    part[a] = part[part[a]]
                    a = part[a]
                while part[b] != b:
                    part[b] = part[part[b]]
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
        size = spread(cells, cards, stride, scopes, scope_at[f], end)
        for i in range(size):
            values[value_at[f] + i] = tables[np.uint64(base) + cells[i]]
        if codes[v] == -2:
            for i in range(size):
                values[value_at[f] + i] *= likelihoods[state_at[v] + i % cards[v]]
        scope_at[f + 1], value_at[f + 1] = end, value_at[f] + size
        f += 1
    return hidden[:count], scope_at[: f + 1], scopes, value_at[: f + 1], values[: value_at[f]]


@kernel(interpret=True)
def sort_into_buckets(
    cards: Ints, scope_at: Ints, scopes: Ints, bucket_at: Ints, buckets: Ints
) -> Inputs:
    """Give each factor and message to the bucket of its earliest variable. See `Inputs`."""
    factors, last = len(scope_at) - 1, len(bucket_at) - 2
    every = np.empty(scope_at[factors] + len(buckets), np.int64)
    begin, place = np.zeros(factors + last + 2, np.int64), np.zeros(factors + last + 2, np.int64)
    head, following = np.zeros(last + 1, np.int64), np.zeros(factors + last + 1, np.int64)
    early = np.zeros(len(cards), np.int64)
    for b in range(last):
        early[buckets[bucket_at[b]]] = last - b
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
    return every, begin, place, head, following


@kernel
def _lay_out(
    cards: Ints,
    bucket_at: Ints,
    buckets: Ints,
    inputs: Inputs,
    b: int,
    stride: Ints,
    inners: Offsets,
    outers: Offsets,
) -> tuple[int, int, int, int, Offsets, Offsets]:
    """Cut a bucket's table into blocks, and find each entry in each of its `m` inputs.

    Entry `i` of block `o` for a state is at `outers[(j * states + state) * blocks + o]` plus
    `inners[j * inner + i]` in input `j`. Those two arrays are replaced if they are too short.
    """
    every, begin, place, head, following = inputs
    first, end = bucket_at[b] + (b < len(head) - 1), bucket_at[b + 1]
    states = cards[buckets[first - 1]] if first > bucket_at[b] else 1
    split, inner, blocks = end, 1, 1
    while split > first and inner * cards[buckets[split - 1]] <= BLOCK:
        split -= 1
        inner *= cards[buckets[split]]
    for k in range(first, split):
        blocks *= cards[buckets[k]]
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
        spread(inners[j * inner :], cards, stride, buckets, split, end)
        spread(outers[j * outer :], cards, stride, buckets, bucket_at[b], split)
        for k in range(j * outer, (j + 1) * outer):
            outers[k] += np.uint64(place[g - 1])
        g = following[g - 1]
    return m, states, blocks, inner, inners, outers


@kernel(interpret=True)
def eliminate(
    cards: Ints,
    values: Floats,
    bucket_at: Ints,
    buckets: Ints,
    inputs: Inputs,
    mode: int,
    arena: Floats,
    products: Floats,
) -> None:
    """Eliminate each bucket's first variable in turn. The last bucket eliminates none.

    `arena` receives the factors and then the messages, so it ends with the result. `products`,
    unless empty, receives each bucket's table.
    """
    for i in range(len(values)):
        arena[i] = values[i] if mode == SUM else np.log(values[i])
    block, stride = np.empty(BLOCK), np.empty(len(cards), np.int64)
    inners, outers = np.empty(4 * BLOCK, np.uint64), np.empty(BLOCK, np.uint64)
    to, kept = np.uint64(len(values)), 0
    for b in range(len(bucket_at) - 1):
        m, states, blocks, inner, inners, outers = _lay_out(
            cards, bucket_at, buckets, inputs, b, stride, inners, outers
        )
        span = np.uint64(inner)
        for o in range(blocks):
            for i in range(span):
                arena[to + i] = 0.0 if mode == SUM else -np.inf
            for state in range(states):
                for i in range(span):
                    block[i] = 1.0 if mode == SUM else 0.0
                for j in range(m):
                    base, row = outers[(j * states + state) * blocks + o], np.uint64(j * inner)
                    _combine(block, arena, base, inners, row, span, mode)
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
                    at = np.uint64(kept + (state * blocks + o) * inner)
                    for i in range(span):
                        products[at + i] = block[i]
            to += span
        kept += states * blocks * inner


@kernel(_nrt=False, forceinline=True)
def _combine(
    block: Floats,
    arena: Floats,
    base: Offset,
    inners: Offsets,
    row: Offset,
    span: Offset,
    mode: int,
) -> None:
    """Multiply a block by one input, or add the input's logarithms."""
    if mode != SUM:
        for i in range(span):
            block[i] += arena[base + inners[row + i]]
    elif inners[row + span - np.uint64(1)]:
        for i in range(span):
            block[i] *= arena[base + inners[row + i]]
    else:
        constant = arena[base]
        for i in range(span):
            block[i] *= constant


@kernel(interpret=True, error_model="numpy")
def distribute(
    cards: Ints,
    state_at: Ints,
    bucket_at: Ints,
    buckets: Ints,
    inputs: Inputs,
    mode: int,
    arena: Floats,
    beliefs: Floats,
    out: Floats,
) -> None:
    """Go back through an elimination with no targets, and write each variable's posterior.

    A bucket's table over its message is P(variable | the rest). Times the posterior of the rest,
    it sums to the posterior of each message that came in. `beliefs`, all 0, receives these, in
    the places that the messages have in `arena`.
    """
    place, head, following = inputs[2:]
    last = len(head) - 1
    factors = len(following) - last - 1
    block, ratio, stride = np.empty(BLOCK), np.empty(BLOCK), np.empty(len(cards), np.int64)
    inners, outers = np.empty(4 * BLOCK, np.uint64), np.empty(BLOCK, np.uint64)
    beliefs[-1] = 1
    for b in range(last, -1, -1):
        m, states, blocks, inner, inners, outers = _lay_out(
            cards, bucket_at, buckets, inputs, b, stride, inners, outers
        )
        messages, g = 0, head[b]  # they come before the factors
        while g > factors:
            messages, g = messages + 1, following[g - 1]
        span, to = np.uint64(inner), np.uint64(place[factors + b])
        first = state_at[buckets[bucket_at[b]]] if b < last else 0
        for state in range(states if b < last else 0):
            out[first + state] = 0
        for o in range(blocks):
            for i in range(span):
                belief, sent = beliefs[to + i], arena[to + i]
                if mode == SUM:
                    ratio[i] = belief / sent if belief else 0.0
                else:
                    ratio[i] = np.log(belief) - sent if belief else -np.inf
            to += span
            for state in range(states):
                for i in range(span):
                    block[i] = ratio[i]
                for j in range(m):
                    base, row = outers[(j * states + state) * blocks + o], np.uint64(j * inner)
                    _combine(block, arena, base, inners, row, span, mode)
                if mode != SUM:
                    for i in range(span):
                        block[i] = np.exp(block[i])
                for j in range(messages):
                    base, row = outers[(j * states + state) * blocks + o], np.uint64(j * inner)
                    for i in range(span):
                        beliefs[base + inners[row + i]] += block[i]
                if not messages and b < last:
                    out[first + state] += _total(block, np.int64(0), inner)
        if messages and b < last:  # a message lists this bucket's variable first
            size = (place[head[b]] - place[head[b] - 1]) // states
            for state in range(states):
                out[first + state] = _total(beliefs, place[head[b] - 1] + state * size, size)


@kernel(_nrt=False)
def _total(values: Floats, first: Offset, count: int) -> float:
    total = 0.0
    for i in range(np.uint64(count)):
        total += values[np.uint64(first) + i]
    return total


@kernel(interpret=True)
def trace_back(
    cards: Ints, bucket_at: Ints, buckets: Ints, inputs: Inputs, arena: Floats, best: Ints
) -> None:
    """After an elimination by `LOG_MAX`, write the best state of each variable to `best`."""
    every, begin, place, head, following = inputs
    for b in range(len(head) - 2, -1, -1):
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

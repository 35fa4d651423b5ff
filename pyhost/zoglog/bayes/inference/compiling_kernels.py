"""Kernels that compile a junction tree. `junction.py` describes the arrays."""

import numpy as np

from zoglog.bayes.graph import Floats, Ints
from zoglog.bayes.inference.elimination_kernels import BLOCK, spread
from zoglog.bayes.inference.junction_kernels import (
    FIRST_SLOT,
    FIRST_STATE,
    LINK,
    PARENT,
    SLOTS,
    STATES,
    VARIABLE,
    Maps,
)
from zoglog.jit import kernel


@kernel(interpret=True)
def project(cards: Ints, scope: Ints, onto: Ints, cells: Maps, stride: Ints, out: Maps) -> int:
    """Map rising cells of a table over `scope` to those of one over `onto`. Return its size."""
    whole, size = 1, 1
    for v in scope:
        stride[v], whole = 0, whole * cards[v]
    for k in range(len(onto) - 1, -1, -1):
        stride[onto[k]], size = size, size * cards[onto[k]]
    split, inner = len(scope), 1
    while split and inner * cards[scope[split - 1]] <= BLOCK:
        split -= 1
        inner *= cards[scope[split]]
    offsets = np.empty(inner + whole // inner, np.uint64)
    spread(offsets, cards, stride, scope, split, len(scope))
    spread(offsets[inner:], cards, stride, scope, np.int64(0), split)
    start, outer, span = np.uint64(0), np.uint64(inner), np.uint64(inner)
    for k in range(len(cells)):
        while cells[k] >= start + span:
            start, outer = start + span, outer + np.uint64(1)
        out[k] = offsets[outer] + offsets[cells[k] - start]
    return size


@kernel(interpret=True, error_model="numpy")
def compile_tree(
    cards: Ints,
    state_at: Ints,
    bucket_at: Ints,
    buckets: Ints,
    parents: Ints,
    product_at: Ints,
    products: Floats,
    room: tuple[Floats, Maps, Maps, Maps],
) -> tuple[Ints, Ints, int, int]:
    """Keep the entries of the buckets' `products` that are possible, from the roots down.

    `room` receives the entries' values, cells and slots, and the links. Returns the cliques, the
    runs, and how many entries and links there are.
    """
    values, cells, own, links = room
    n, u = len(parents), np.uint64
    cliques, runs = np.zeros((n + 1, 7), np.int64), np.zeros((2, state_at[-1]), np.int64)
    widest = 1
    for c in range(n):
        widest = max(widest, (product_at[c + 1] - product_at[c]) // cards[buckets[bucket_at[c]]])
    slot_of, columns = np.empty(widest, np.uint32), np.empty(widest, np.uint32)
    sums, stride = np.empty(widest), np.empty(len(cards), np.int64)
    entries, slots, linked = 0, 0, 0
    for c in range(n - 1, -1, -1):
        v, p = buckets[bucket_at[c]], parents[c]
        table = products[product_at[c] : product_at[c + 1]]
        width, first, end = len(table) // cards[v], 0, 0
        for column in range(width):
            slot_of[column] = p < 0
        if p >= 0:
            above = buckets[bucket_at[p] : bucket_at[p + 1]]
            first, end = runs[0, state_at[above[0]]], runs[1, state_at[above[0] + 1] - 1]
            separator = buckets[bucket_at[c] + 1 : bucket_at[c + 1]]
            project(cards, above, separator, cells[first:end], stride, links[linked:])
        link = links[linked : linked + end - first]
        for k in range(len(link)):
            slot_of[link[k]] = 1
        used = 0  # a column gets a slot only if some entry of the parent reaches it
        for column in range(width):
            columns[used], reached = column, slot_of[column] > 0
            slot_of[column], sums[column] = slots + used, 0.0
            used += 1 if reached else 0
        for k in range(len(link)):
            link[k] = slot_of[link[k]]
        for state in range(cards[v]):
            for k in range(used):
                sums[k] += table[u(state * width) + columns[k]]
        for state in range(cards[v]):
            runs[0, state_at[v] + state] = entries
            for k in range(used):
                cell, at = u(state * width) + columns[k], u(entries)
                if table[cell] > 0:
                    values[at], cells[at], own[at] = table[cell] / sums[k], cell, slots + k
                    entries += 1
            runs[1, state_at[v] + state] = entries
        row = cliques[c]
        row[VARIABLE], row[FIRST_STATE], row[STATES], row[PARENT] = v, state_at[v], cards[v], p
        row[FIRST_SLOT], row[SLOTS], row[LINK] = slots, used, linked - first
        slots, linked = slots + used, linked + len(link)
    for c in range(n):
        cliques[c, LINK] += entries
    cliques[n, FIRST_SLOT] = slots
    return cliques, runs, entries, linked

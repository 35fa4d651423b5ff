"""Kernels of the sweep. `sweep.py` describes the states and the layers."""

import heapq
import math

import numpy as np
from numpy.typing import NDArray

from zoglog.bayes.graph import Floats, Ints
from zoglog.jit import kernel

SLOTS = 31
FOUNDED = 1 << SLOTS
FIRE, DENY, SETTLE, CLOSE, DROP, RELEASE = range(6)
ANY = -1

_MIXERS = np.array([pow(0x9E3779B97F4A7C15, n + 1, 1 << 64) for n in range(SLOTS)], np.uint64)

States = NDArray[np.uint32]
Arcs = NDArray[np.int32]


@kernel(interpret=True)
def narrow_order(start: Ints, neighbours: Ints, noise: Floats) -> tuple[Ints, Ints]:
    """Order a graph's vertices so that few wait at a time, and say how many do at each turn.

    A vertex waits from when a neighbour is taken until it is taken itself, and is one of its own
    neighbours. The next to be taken is the one that adds the fewest.
    """
    n = len(noise)
    order, widths = np.empty(n, np.int64), np.empty(n, np.int64)
    fresh = start[1:] - start[:-1]
    key = fresh + noise + 0.5
    met, taken = np.zeros(n, np.bool_), np.zeros(n, np.bool_)
    heap = [(key[v], n, v) for v in range(n)]
    heapq.heapify(heap)
    turn, width = 0, 0
    while turn < n:
        price, _, v = heapq.heappop(heap)
        if taken[v] or price != key[v]:
            continue
        for i in range(start[v], start[v + 1]):
            a = neighbours[i]
            if not met[a]:
                met[a] = True
                width += 1
                for j in range(start[a], start[a + 1]):
                    b = int(neighbours[j])
                    fresh[b] -= 1
                    key[b] = fresh[b] + noise[b]
                    heapq.heappush(heap, (key[b], turn, b))
        taken[v], order[turn], widths[turn] = True, v, width
        turn, width = turn + 1, width - 1
    return order, widths


@kernel(_nrt=False)
def _run(steps: Ints, outcome: int, states: States, row: int) -> bool:
    """Run a layer's steps on one state, and tell whether it is still possible."""
    width, true = states.shape[1], np.int64(0)
    for a in range(width):
        true |= int(states[row, a] != 0) << a
    for s in range(len(steps)):
        if steps[s, 1] != ANY and steps[s, 1] != outcome:
            continue
        kind, slot = steps[s, 0], steps[s, 2]
        own = np.int64(1) << max(slot, 0)
        if kind == FIRE:
            if true & steps[s, 4] != steps[s, 4] or true & steps[s, 5]:
                continue
            if slot < 0 or not true & own:
                return False
            source = np.int64(FOUNDED if steps[s, 3] < 0 else states[row, steps[s, 3]])
            for a in range(width):
                if states[row, a] & own:
                    states[row, a] = FOUNDED if source == FOUNDED else states[row, a] | source
        elif kind == DROP:
            states[row, slot] = own
            true |= own
        elif kind == RELEASE:
            for a in range(width):
                states[row, a] = states[row, a] & ~own
                true &= ~(int(states[row, a] == 0) << a)
        elif states[row, slot] == own:
            if kind == CLOSE:
                return False
            states[row, slot] = 0
            true &= ~own
        elif kind == DENY:
            return False
        else:
            for a in range(width):
                states[row, a] = states[row, a] & ~own
    return True


@kernel
def _advance(
    states: States, possible: NDArray[np.bool_], steps: Ints, after: States, table: Arcs, arcs: Arcs
) -> int:
    """Count the states `after` a layer, and write where each state and outcome leads, or -1."""
    count, width, outcomes = len(states), states.shape[1], len(possible)
    size = 4
    while size < 2 * count * outcomes:
        size *= 2
    table[:size] = -1
    found, state, outcome = 0, 0, -1
    for arc in range(count * outcomes):
        state, outcome = (state + 1, 0) if outcome == outcomes - 1 else (state, outcome + 1)
        for a in range(width):
            after[found, a] = states[state, a]
        arcs[arc] = -1
        if not (possible[outcome] and _run(steps, outcome, after, found)):
            continue
        mixed = np.uint64(0)
        for a in range(width):
            mixed += np.uint64(after[found, a]) * _MIXERS[a]
        place = np.int64(mixed >> np.uint64(32)) & (size - 1)
        while table[place] >= 0:
            other, same = np.int64(table[place]), True
            for a in range(width):
                same &= after[other, a] == after[found, a]
            if same:
                break
            place = (place + 1) & (size - 1)
        if table[place] < 0:
            table[place] = found
            found += 1
        arcs[arc] = table[place]
    return found


@kernel(interpret=True)
def unfold(
    layer: int,
    outcome_at: Ints,
    possible: NDArray[np.bool_],
    step_at: Ints,
    steps: Ints,
    sizes: Ints,
    states: States,
    table: Arcs,
    arcs: Arcs,
) -> tuple[int, int]:
    """Go on from `layer` while `arcs` has room. Return the next layer, and the arcs used.

    The states before a layer are the first `sizes[layer]` of `states[layer % 2]`. Each half has
    a row for each of `arcs`, and the hash `table` has four places.
    """
    used = 0
    while layer < len(step_at) - 1:
        own = possible[outcome_at[layer] : outcome_at[layer + 1]]
        needed = sizes[layer] * len(own)
        if used + needed > len(arcs):
            break
        before, after = states[layer % 2][: sizes[layer]], states[1 - layer % 2]
        run = steps[step_at[layer] : step_at[layer + 1]]
        sizes[layer + 1] = _advance(before, own, run, after, table, arcs[used:])
        used, layer = used + needed, layer + 1
    return layer, used


@kernel(interpret=True)
def weigh(
    outcome_at: Ints, sizes: Ints, arcs: Arcs, logs: Floats, heaviest: bool, out: Floats
) -> float:
    """Return the log of the weight of all paths, and write each outcome's posterior to `out`.

    With `heaviest`, only the heaviest path counts. `logs` has the log of each outcome's weight.
    """
    layers, end = len(sizes) - 1, sizes.sum()
    ahead = np.zeros(end)  # the log of the weight of all that can follow each state
    arc, later = len(arcs), end - sizes[layers]
    for layer in range(layers - 1, -1, -1):
        first, outcomes = outcome_at[layer], outcome_at[layer + 1] - outcome_at[layer]
        arc, here = arc - sizes[layer] * outcomes, later - sizes[layer]
        for state in range(sizes[layer]):
            total = -np.inf
            for k in range(outcomes):
                to = arcs[arc + state * outcomes + k]
                if to >= 0:
                    term = logs[first + k] + ahead[later + to]
                    total, rest = max(total, term), min(total, term)
                    if rest > -np.inf and not heaviest:
                        total += math.log(1 + math.exp(rest - total))
            ahead[here + state] = total
        later = here
    out[:] = 0
    flow, here = np.ones(1), 0
    for layer in range(layers if ahead[0] > -np.inf else 0):
        first, outcomes = outcome_at[layer], outcome_at[layer + 1] - outcome_at[layer]
        later, onward = here + sizes[layer], np.zeros(sizes[layer + 1])
        for state in range(sizes[layer]):
            for k in range(outcomes if flow[state] > 0 else 0):
                to = arcs[arc + state * outcomes + k]
                if to >= 0:
                    gap = logs[first + k] + ahead[later + to] - ahead[here + state]
                    if gap == 0 or not heaviest:
                        part = flow[state] if gap == 0 else flow[state] * math.exp(gap)
                        onward[to] += part
                        out[first + k] += part
                        if heaviest:
                            break
        flow, here, arc = onward, later, arc + sizes[layer] * outcomes
    return float(ahead[0])

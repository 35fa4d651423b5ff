"""Kernels that draw joint states. numba keeps a random generator for each thread."""

import numpy as np
from numpy.typing import NDArray

from zoglog.bayes.graph import Floats, Ints
from zoglog.jit import kernel

Draws = NDArray[np.int32]


@kernel(inline="always")
def _row(cards: Ints, family_at: Ints, families: Ints, state: Draws, v: int) -> int:
    """Return where, in the table of `v`, the row for its parents' states starts."""
    row = 0
    for k in range(family_at[v], family_at[v + 1] - 1):
        row = row * cards[families[k]] + state[families[k]]
    return int(row * cards[v])


@kernel(inline="always")
def _pick(weights: Floats, first: int, count: int, total: float) -> int:
    """Draw an index in proportion to its weight. Rounding never picks a weight of 0."""
    left, chosen = np.random.random() * total, 0
    for index in range(count):
        if weights[first + index] > 0:
            chosen = index
            left -= weights[first + index]
            if left < 0:
                break
    return chosen


@kernel
def _weigh(
    cards: Ints,
    state_at: Ints,
    family_at: Ints,
    families: Ints,
    table_at: Ints,
    tables: Floats,
    order: Ints,
    codes: Ints,
    likelihoods: Floats,
    state: Draws,
    redraw: np.bool_,  # a Python bool would be compiled once for each value
) -> float:
    """Return the log likelihood of the findings in a joint state, which `redraw` draws first."""
    log_weight, weight = 0.0, 1.0
    for v in order:
        if redraw or codes[v] != -1:
            row = table_at[v] + _row(cards, family_at, families, state, v)
            if redraw:
                state[v] = codes[v] if codes[v] >= 0 else _pick(tables, row, cards[v], 1.0)
            if codes[v] != -1:
                soft = codes[v] < 0
                weight *= likelihoods[state_at[v] + state[v]] if soft else tables[row + codes[v]]
                if weight < 1e-30:
                    log_weight, weight = log_weight + np.log(weight), 1.0
    return float(log_weight + np.log(weight))


@kernel
def draw(
    cards: Ints,
    state_at: Ints,
    family_at: Ints,
    families: Ints,
    table_at: Ints,
    tables: Floats,
    order: Ints,
    codes: Ints,
    likelihoods: Floats,
    states: Draws,
    seed: int,
) -> Floats:
    """Fill each row of `states` parents first, with findings fixed. Return the log weights."""
    np.random.seed(seed)
    net = (cards, state_at, family_at, families, table_at, tables, order)
    weights = np.empty(len(states))
    for r in range(len(states)):
        weights[r] = _weigh(*net, codes, likelihoods, states[r], np.bool_(True))
    return weights


@kernel
def gibbs(
    cards: Ints,
    state_at: Ints,
    family_at: Ints,
    families: Ints,
    table_at: Ints,
    tables: Floats,
    order: Ints,
    child_at: Ints,
    children: Ints,
    rows: Ints,
    likelihoods: Floats,
    states: Draws,
    sweeps: int,
    tally: Floats,
    seed: int,
) -> None:
    """Advance a chain for each row of `states`, under the same row of codes.

    A sweep starts with a Metropolis step that proposes a whole new state. Without it, tables
    with zeros would keep a chain in one corner for ever. `tally`, unless empty, receives for
    each chain the sum of the distributions that its variables were drawn from.
    """
    np.random.seed(seed)
    net = (cards, state_at, family_at, families, table_at, tables, order)
    proposal, odds = np.empty(len(cards), np.int32), np.empty(len(likelihoods))
    for chain in range(len(states)):
        state, codes = states[chain], rows[chain]
        for _ in range(sweeps):
            now = _weigh(*net, codes, likelihoods, state, np.bool_(False))
            then = _weigh(*net, codes, likelihoods, proposal, np.bool_(True))
            if np.log(np.random.random()) + now < then:
                for v in order:
                    state[v] = proposal[v]
            for v in order:
                if codes[v] >= 0:
                    continue
                row, old = table_at[v] + _row(cards, family_at, families, state, v), state[v]
                top = -np.inf
                for s in range(cards[v]):
                    state[v], logs = s, 0.0
                    weight = tables[row + s] * likelihoods[state_at[v] + s]
                    for k in range(child_at[v], child_at[v + 1]):
                        c = children[k]
                        cell = _row(cards, family_at, families, state, c) + state[c]
                        weight *= tables[table_at[c] + cell]
                        if weight < 1e-30:
                            logs, weight = logs + np.log(weight), 1.0
                    odds[s] = logs + np.log(weight)
                    top = max(top, odds[s])
                state[v], total = old, 0.0
                if top == -np.inf:
                    continue
                for s in range(cards[v]):
                    odds[s] = np.exp(odds[s] - top)
                    total += odds[s]
                state[v] = _pick(odds, 0, cards[v], total)
                for s in range(cards[v] if len(tally) else 0):
                    tally[chain, state_at[v] + s] += odds[s] / total

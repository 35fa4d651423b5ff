"""Kernels of the junction tree. `junction.py` describes the arrays."""

import numpy as np
from numpy.typing import NDArray

from zoglog.bayes.graph import Floats, Ints
from zoglog.jit import kernel

SAFE_TOTAL = 1e-240
"""No factor exceeds 1, so what underflows is negligible beside a total above this.

Inference runs unscaled, and runs again on logarithms when its total is smaller.
"""

VARIABLE, FIRST_STATE, STATES, PARENT, FIRST_SLOT, SLOTS, LINK = range(7)
ALL, NONE = -1, -2
Maps = NDArray[np.uint32]


@kernel(interpret=True, error_model="numpy")
def propagate(
    cliques: Ints,
    runs: Ints,
    values: Floats,
    maps: Maps,
    codes: Ints,
    likelihoods: Floats,
    target: int,
    out: Floats,
    tally: Floats,
) -> float:
    """Write the posterior of clique `target`, of `ALL` or of `NONE` to `out`, by state.

    Returns the log of the probability of the evidence. With `ALL`, the posterior of each entry
    is added to `tally`, unless that is empty. Messages go up only from findings, and down only
    towards the target.
    """
    n = len(cliques) - 1
    slots = cliques[n, FIRST_SLOT]
    work = np.empty(len(values) + 2 * slots + 2 * n)
    table, up, down = work[: len(values)], work[len(values) :], work[len(values) + slots :]
    flags = work[len(values) + 2 * slots :]
    loaded, wanted = flags[:n], flags[n:]
    u = np.uint64
    log_total = 0.0
    for logs in range(2):
        zero = -np.inf if logs else 0.0
        for c in range(n):
            loaded[c], wanted[c] = 0, target == ALL
        total, log_total = 1.0, 0.0
        for c in range(n):
            code = codes[cliques[c, VARIABLE]]
            if code == -1 and not loaded[c]:
                continue
            state, slot = cliques[c, FIRST_STATE], u(cliques[c, FIRST_SLOT])
            end = slot + u(cliques[c, SLOTS])
            low = state + max(code, 0)
            high = low + 1 if code >= 0 else state + cliques[c, STATES]
            for k in range(slot, end):
                up[k] = zero
            for s in range(low, high):
                a, b, weight = u(runs[0, s]), u(runs[1, s]), likelihoods[s]
                if logs:
                    for k in range(a, b):
                        table[k] = (table[k] if loaded[c] else np.log(values[k])) + np.log(weight)
                        top, rest = max(up[maps[k]], table[k]), min(up[maps[k]], table[k])
                        up[maps[k]] = top + np.log1p(np.exp(rest - top)) if rest > zero else top
                elif loaded[c] and code != -2:
                    for k in range(a, b):
                        up[maps[k]] += table[k]
                else:
                    for k in range(a, b):
                        table[k] = (table[k] if loaded[c] else values[k]) * weight
                        up[maps[k]] += table[k]
            loaded[c] = 1
            p = cliques[c, PARENT]
            if p < 0:
                if logs:
                    log_total += up[slot]
                else:
                    total *= up[slot]
                continue
            code, state = codes[cliques[p, VARIABLE]], cliques[p, FIRST_STATE]
            a = u(runs[0, state + max(code, 0)])
            b = u(runs[1, state + (code if code >= 0 else cliques[p, STATES] - 1)])
            link = u(cliques[c, LINK])
            if logs:
                for k in range(a, b):
                    table[k] = (table[k] if loaded[p] else np.log(values[k])) + up[maps[link + k]]
            elif loaded[p]:
                for k in range(a, b):
                    table[k] *= up[maps[link + k]]
            else:
                for k in range(a, b):
                    table[k] = values[k] * up[maps[link + k]]
            loaded[p] = 1
        if not logs and total >= SAFE_TOTAL:
            log_total = np.log(total)
            break
    if log_total == -np.inf:
        return log_total

    c = target
    while c >= 0:
        wanted[c] = 1
        c = cliques[c, PARENT]
    for c in range(n - 1, -1, -1):
        if not wanted[c]:
            continue
        slot = u(cliques[c, FIRST_SLOT])
        end = slot + u(cliques[c, SLOTS])
        p = cliques[c, PARENT]
        for k in range(slot, end):
            down[k] = p < 0
        if p >= 0:
            code, state = codes[cliques[p, VARIABLE]], cliques[p, FIRST_STATE]
            a = u(runs[0, state + max(code, 0)])
            b = u(runs[1, state + (code if code >= 0 else cliques[p, STATES] - 1)])
            link = u(cliques[c, LINK])
            for k in range(a, b):
                down[maps[link + k]] += table[k]
        if loaded[c] and not logs:
            for k in range(slot, end):
                down[k] = down[k] / up[k] if up[k] > 0 else 0.0
        code, state = codes[cliques[c, VARIABLE]], cliques[c, FIRST_STATE]
        shift = 0 if target == ALL else state
        whole = 0.0
        for s in range(state, state + cliques[c, STATES]):
            a, b = u(runs[0, s]), u(runs[1, s])
            part = 0.0
            if code < 0 or s == state + code:
                if not loaded[c]:
                    for k in range(a, b):
                        table[k] = values[k] * down[maps[k]]
                        part += table[k]
                elif logs:
                    for k in range(a, b):
                        share = np.exp(table[k] - up[maps[k]]) if table[k] > -np.inf else 0.0
                        table[k] = share * down[maps[k]]
                        part += table[k]
                else:
                    for k in range(a, b):
                        table[k] *= down[maps[k]]
                        part += table[k]
                if len(tally):
                    for k in range(a, b):
                        tally[k] += table[k]
            whole += part
            if target in (ALL, c):
                out[s - shift] = part
        if target in (ALL, c):
            for s in range(state, state + cliques[c, STATES]):
                out[s - shift] /= whole
    return log_total


@kernel(interpret=True)
def propagate_rows(
    cliques: Ints,
    runs: Ints,
    values: Floats,
    maps: Maps,
    rows: Ints,
    likelihoods: Floats,
    target: int,
    out: Floats,
    tally: Floats,
) -> Floats:
    """Propagate each row of codes, into the same row of `out`, or into its only row."""
    log_totals = np.empty(len(rows))
    for r in range(len(rows)):
        log_totals[r] = propagate(
            cliques, runs, values, maps, rows[r], likelihoods, target, out[r % len(out)], tally
        )
    return log_totals

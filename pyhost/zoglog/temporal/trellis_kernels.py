"""Sums and maxima over a `Trellis`, in logarithms, so that nothing underflows.

A step's node values lie in one vector, stage after stage.
"""

import math
from typing import Any

import numpy as np

from zoglog.jit import kernel
from zoglog.temporal.arrays import Floats, Ints

Graph = tuple[Ints, Ints, Ints, Any, Floats]
"""Each step's first stage; the stages; the groups; each edge's two nodes; its log-probability."""

_NEGLIGIBLE = -40.0  # exp of this is lost when added to 1


@kernel
def _pass(
    graph: Graph,
    evidence: Floats,
    stage: int,
    back: np.int64,
    summing: bool,
    values: Floats,
    sums: Floats,
) -> None:
    """Carry `values` across one stage: forwards, or with ``back = 1`` backwards."""
    _, stages, groups, ends, weights = graph
    span = stages[stage]
    low, high = span[4 - 2 * back], span[5 - 2 * back]
    for node in range(low, high):
        values[node], sums[node] = -math.inf, 0.0
    for group in range(span[0], span[1]):
        seen = evidence[groups[group, 2]]
        if seen == -math.inf:
            continue
        for edge in range(groups[group, 0], groups[group, 1]):
            value, to = values[ends[edge, back]] + weights[edge] + seen, ends[edge, 1 - back]
            gap = value - values[to]  # NaN where both are impossible, and then nothing happens
            if gap > 0:
                values[to] = value
                sums[to] = sums[to] * math.exp(-gap) + 1 if summing and -gap > _NEGLIGIBLE else 1
            elif summing and gap > _NEGLIGIBLE:
                sums[to] += math.exp(gap)
    for node in range(low, high):
        if sums[node] > 1:
            values[node] += math.log(sums[node])


@kernel
def _step(
    graph: Graph,
    evidence: Floats,
    time: int,
    message: Floats,
    summing: bool,
    values: Floats,
    sums: Floats,
) -> tuple[int, int]:
    """Carry a message through a step's stages into `values`. Returns its first and last stage."""
    slices, stages = graph[0], graph[1]
    kind = min(time, len(slices) - 2)
    first, last = slices[kind], slices[kind + 1] - 1
    for node in range(stages[first, 3]):
        values[node] = message[node]
    for stage in range(first, last + 1):
        _pass(graph, evidence, stage, np.int64(0), summing, values, sums)
    return first, last


@kernel
def sweep(
    graph: Graph,
    evidence: Floats,
    time: int,
    summing: bool,
    messages: Floats,
    scores: Floats,
) -> int:
    """Go forwards from ``messages[0]``. Returns the first impossible step, or -1.

    `messages` has a row for each boundary between steps, or one row, which ends as the last.
    `scores` gets what was taken out of each message to normalise it.
    """
    stages = graph[1]
    values, sums = np.empty(stages[:, 5].max()), np.empty(stages[:, 5].max())
    stride = 1 if len(messages) > 1 else 0
    for t in range(len(evidence)):
        _, last = _step(graph, evidence[t], time + t, messages[t * stride], summing, values, sums)
        low, high = stages[last, 4], stages[last, 5]
        highest, mass = -math.inf, 0.0
        for node in range(low, high):
            highest = max(highest, values[node])
        if highest == -math.inf:
            return t
        for node in range(low, high):
            mass += math.exp(values[node] - highest)
        scores[t] = highest + math.log(mass)
        for node in range(low, high):
            messages[(t + 1) * stride, node - low] = values[node] - scores[t]
    return -1


@kernel
def marginals(
    graph: Graph,
    evidence: Floats,
    time: int,
    smoothing: bool,
    messages: Floats,
    scores: Floats,
    beliefs: Floats,
    counts: Floats,
) -> None:
    """After `sweep`, add each column's probability to `beliefs`, and each edge's to `counts`."""
    _, stages, groups, ends, weights = graph
    size = stages[:, 5].max()
    values, future, sums = np.empty(size), np.empty(size), np.empty(size)
    later = np.zeros(messages.shape[1])
    summing = size > 0  # true, but not a literal, for which numba would compile _pass again
    for t in range(len(evidence) - 1, -1, -1):
        first, last = _step(graph, evidence[t], time + t, messages[t], summing, values, sums)
        for node in range(stages[last, 4], stages[last, 5]):
            future[node] = later[node - stages[last, 4]] - scores[t]
        for stage in range(last, first - 1, -1):
            for group in range(stages[stage, 0], stages[stage, 1]):
                column = groups[group, 2]
                if evidence[t, column] == -math.inf:
                    continue
                for edge in range(groups[group, 0], groups[group, 1]):
                    through = values[ends[edge, 0]] + weights[edge] + future[ends[edge, 1]]
                    share = math.exp(through + evidence[t, column])
                    beliefs[t, column] += share
                    if len(counts):
                        counts[edge] += share
            _pass(graph, evidence[t], stage, np.int64(1), summing, future, sums)
        if smoothing:
            for node in range(stages[first, 3]):
                later[node] = future[node]


@kernel
def trace_back(
    graph: Graph,
    evidence: Floats,
    messages: Floats,
    node: int,
    taken: Floats,
) -> None:
    """After a `sweep` for maxima, mark in `taken` the columns on the best path to `node`."""
    _, stages, groups, ends, weights = graph
    size = stages[:, 5].max()
    values, sums = np.empty(size), np.empty(size)
    summing = size < 0  # false, but not a literal
    for t in range(len(evidence) - 1, -1, -1):
        first, last = _step(graph, evidence[t], t, messages[t], summing, values, sums)
        node += stages[last, 4]
        for stage in range(last, first - 1, -1):
            highest, source, column = -math.inf, 0, 0
            for group in range(stages[stage, 0], stages[stage, 1]):
                seen = evidence[t, groups[group, 2]]
                for edge in range(groups[group, 0], groups[group, 1]):
                    if ends[edge, 1] == node:
                        value = values[ends[edge, 0]] + weights[edge] + seen
                        if value > highest:
                            highest, source, column = value, ends[edge, 0], groups[group, 2]
            taken[t, column] = 1.0
            node = source

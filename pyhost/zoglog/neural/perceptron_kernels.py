"""The perceptron's epochs.

Weights are units × (inputs + 1), with the bias last. Two classes have one unit, which fires for
the second; more classes have a unit each, and the highest wins.
"""

import math
from typing import Any

import numpy as np

from zoglog.estimators import Floats, Ints
from zoglog.jit import kernel

_REORDER = {"reassoc", "contract"}  # so that sums vectorise


@kernel(fastmath=_REORDER, forceinline=True)
def _net(inputs: Floats, row: int, weights: Floats, unit: int) -> float:
    width = inputs.shape[1]
    net: float = weights[unit, width]
    for j in range(width):
        net += weights[unit, j] * inputs[row, j]
    return net


@kernel(fastmath=_REORDER, forceinline=True)
def _add(inputs: Floats, row: int, step: float, weights: Floats, unit: int) -> None:
    width = inputs.shape[1]
    for j in range(width):
        weights[unit, j] += step * inputs[row, j]
    weights[unit, width] += step


@kernel(forceinline=True)
def _record(weights: Floats, records: Floats, at: int) -> None:
    for unit in range(len(weights)):
        for j in range(weights.shape[1]):
            records[at, unit, j] = weights[unit, j]


@kernel(fastmath=_REORDER)
def train(
    inputs: Floats,
    classes: Ints,
    importance: Floats,
    starts: Ints,
    run: int,
    rate: float,
    slope: float,
    tolerance: float,
    ties: Floats,
    weights: Floats,
    losses: Floats,
    candidates: Floats,
    places: Ints,
    trace: Floats,
) -> tuple[int, int, bool]:
    """Run an epoch for each row of `starts`, which says where its runs of `run` rows begin.

    Unless `importance` is empty, it scales each row's step and loss.
    A `slope` of 0 selects the sign rule. ``losses[0]`` is the loss before these epochs, which
    fill the rest. `candidates` gets each epoch's longest-lived weights, or under the delta rule
    its last. Unless they are empty, `places` and `trace` get each update's epoch and row, and its
    weights. Returns the epochs run, the updates made, and whether training is over.
    """
    count, units = len(inputs), len(weights)
    nets = np.empty(units)
    updates: Any = np.int64(0)  # for a literal, numba would compile _record again
    for epoch in range(len(starts)):
        loss, mistakes, streak, longest = 0.0, 0, 0, -1
        for turn in range(starts.shape[1]):
            for row in range(starts[epoch, turn], min(starts[epoch, turn] + run, count)):
                wanted, found, highest = classes[row], 0, -math.inf
                for unit in range(units):
                    nets[unit] = net = _net(inputs, row, weights, unit) + ties[unit]
                    found = unit if net > highest else found
                    highest = net if net > highest else highest
                if units == 1:
                    found = 1 if highest > 0 else 0
                if slope == 0 and found == wanted:
                    streak += 1
                    continue
                share = importance[row] if len(importance) else 1.0
                step = rate * share
                if slope > 0:
                    for unit in range(units):
                        output = 1 / (1 + math.exp(min(-slope * nets[unit], 200.0)))
                        gap = (1.0 if wanted == (1 if units == 1 else unit) else 0.0) - output
                        loss += share * gap * gap / 2
                        _add(inputs, row, step * gap * slope * output * (1 - output), weights, unit)
                else:
                    if streak > longest:
                        longest = streak
                        _record(weights, candidates, epoch)
                    loss, streak = loss + share, 0
                    # Outputs are ±1, so d - y is ±2.
                    if units == 1:
                        _add(inputs, row, 2 * step * (wanted - found), weights, units - 1)
                    else:
                        _add(inputs, row, 2 * step, weights, wanted)
                        _add(inputs, row, -2 * step, weights, found)
                if len(trace):
                    places[updates, 0], places[updates, 1] = epoch, row
                    _record(weights, trace, updates)
                updates += 1
                mistakes += found != wanted
        if streak >= longest:
            _record(weights, candidates, epoch)
        losses[epoch + 1] = loss / count
        if not mistakes and (slope == 0 or abs(losses[epoch] - loss / count) < tolerance):
            return epoch + 1, updates, True
    return len(starts), updates, False

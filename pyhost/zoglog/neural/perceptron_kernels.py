"""The perceptron's epochs.

Weights are units × (inputs + 1), with the bias last. Two classes have one unit, which fires for
the second; more classes have a unit each, and the highest wins.
"""

import math

import numpy as np
from numpy.typing import NDArray

from zoglog.jit import kernel

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_REORDER = {"reassoc", "contract"}  # so that sums vectorise


@kernel(fastmath=_REORDER, forceinline=True)
def _nets(
    inputs: Floats, row: int, weights: Floats, rival: Floats, ties: Floats, nets: Floats
) -> None:
    """Set the two rows of `nets` from two sets of weights, reading the inputs once."""
    width = inputs.shape[1]
    for unit in range(len(weights)):
        first = second = 0.0
        for j in range(width):
            first += weights[unit, j] * inputs[row, j]
            second += rival[unit, j] * inputs[row, j]
        nets[0, unit] = first + weights[unit, width] + ties[unit]
        nets[1, unit] = second + rival[unit, width] + ties[unit]


@kernel(forceinline=True)
def _winner(nets: Floats, which: np.int64) -> int:
    if nets.shape[1] == 1:
        return 1 if nets[which, 0] > 0 else 0
    winner, highest = 0, nets[which, 0]
    for unit in range(1, nets.shape[1]):
        winner = unit if nets[which, unit] > highest else winner
        highest = max(highest, nets[which, unit])
    return winner


@kernel(fastmath=_REORDER, forceinline=True)
def _add(inputs: Floats, row: int, step: float, weights: Floats, unit: int) -> None:
    width = inputs.shape[1]
    for j in range(width):
        weights[unit, j] += step * inputs[row, j]
    weights[unit, width] += step


@kernel(forceinline=True)
def _copy(source: Floats, target: Floats) -> None:
    for unit in range(len(source)):
        for j in range(source.shape[1]):
            target[unit, j] = source[unit, j]


@kernel
def count_errors(inputs: Floats, classes: Ints, weights: Floats, ties: Floats, limit: int) -> int:
    """Count the rows that the weights get wrong, giving up past `limit`."""
    nets, errors = np.empty((2, len(weights))), 0
    for row in range(len(inputs)):
        _nets(inputs, row, weights, weights, ties, nets)
        errors += _winner(nets, np.int64(0)) != classes[row]
        if errors > limit:
            break
    return errors


@kernel(fastmath=_REORDER)
def train(
    inputs: Floats,
    classes: Ints,
    starts: Ints,
    run: int,
    rate: float,
    slope: float,
    tolerance: float,
    ties: Floats,
    state: Floats,
    fewest: int,
    exhaustive: bool,
    losses: Floats,
    trace: Floats,
) -> tuple[int, int, int, bool]:
    """Run an epoch for each row of `starts`, which says where its runs of `run` rows begin.

    A `slope` of 0 selects the sign rule. `state` holds the current weights, the best so far
    (which get `fewest` rows wrong) and a candidate. The candidate is the last epoch's longest
    survivor, or its final weights under the delta rule, and is scored during the next epoch. With
    `exhaustive`, every update is scored at once. ``losses[0]`` is the loss before these epochs,
    which fill the rest. `trace`, unless empty, gets a row for each update: epoch, row, weights.

    Returns the epochs run, the updates made, the new `fewest`, and whether training is over.
    """
    count, units = len(inputs), state.shape[1]
    weights, best, candidate = state[0], state[1], state[2]
    survivor, nets = np.empty_like(weights), np.empty((2, units))
    updates = 0
    for epoch in range(len(starts)):
        loss, errors, streak, longest = 0.0, 0, 0, -1
        for start in starts[epoch]:
            for row in range(start, min(start + run, count)):
                _nets(inputs, row, weights, candidate, ties, nets)
                wanted, found = classes[row], _winner(nets, np.int64(0))
                errors += _winner(nets, np.int64(1)) != wanted
                if slope > 0:
                    for unit in range(units):
                        output = 1 / (1 + math.exp(min(-slope * nets[0, unit], 200.0)))
                        gap = (1.0 if wanted == (1 if units == 1 else unit) else 0.0) - output
                        loss += gap * gap / 2
                        _add(inputs, row, rate * gap * slope * output * (1 - output), weights, unit)
                elif found == wanted:
                    streak += 1
                    continue
                else:
                    if streak > longest:
                        longest = streak
                        _copy(weights, survivor)
                    loss, streak = loss + 1, 0
                    # Outputs are ±1, so d - y is ±2.
                    if units == 1:
                        _add(inputs, row, 2 * rate * (wanted - found), weights, units - 1)
                    else:
                        _add(inputs, row, 2 * rate, weights, wanted)
                        _add(inputs, row, -2 * rate, weights, found)
                if len(trace):
                    trace[updates, 0], trace[updates, 1] = epoch, row
                    for unit in range(units):
                        for j in range(weights.shape[1]):
                            trace[updates, 2 + unit * weights.shape[1] + j] = weights[unit, j]
                updates += 1
                if exhaustive:
                    wrong = count_errors(inputs, classes, weights, ties, fewest)
                    if wrong <= fewest:
                        fewest = wrong
                        _copy(weights, best)
        if errors <= fewest:
            fewest = errors
            _copy(candidate, best)
        _copy(survivor if slope == 0 and longest > streak else weights, candidate)
        losses[epoch + 1] = loss / count
        stalled = slope > 0 and abs(losses[epoch] - losses[epoch + 1]) < tolerance
        if loss == 0 or (stalled and fewest == 0):
            return epoch + 1, updates, fewest, True
    return len(starts), updates, fewest, False

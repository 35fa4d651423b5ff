"""Slow and plain ways to the same answers."""

import itertools
import math
from fractions import Fraction

import numpy as np

from zoglog.bayes import BayesNet
from zoglog.temporal import DynamicBayesNet


def random_rows(rng, shape, zeros=0.0):
    rows = rng.random(shape) + 0.01
    rows[(rng.random(shape) < zeros) & (rows < rows.max(axis=-1, keepdims=True))] = 0
    return rows / rows.sum(axis=-1, keepdims=True)


def path_weights(start, transition, likelihoods):
    """The joint probability of the observations with each path, as an axis for each step."""
    joint = start * likelihoods[0]
    for row in likelihoods[1:]:
        joint = joint[..., None] * transition * row
    return joint


def marginal(joint, axis):
    sums = joint.sum(axis=tuple(set(range(joint.ndim)) - {axis}))
    return sums / sums.sum()


def random_dynamic(rng, order, count=3, zeros=0.0):
    net, sizes = BayesNet(), rng.integers(2, 4 if order < 2 else 3, count)
    for step in range(order + 1):
        for at in range(count):
            if step and at == count - 1:
                continue  # a variable whose first definition repeats
            known = [name for name in net.variables if rng.random() < 0.5][:3]
            shape = [len(net.states(name)) for name in known] + [sizes[at]]
            net.add(
                f"v{at}_{step}", list("abc")[: sizes[at]], known, random_rows(rng, shape, zeros)
            )
    return DynamicBayesNet(net)


def joint_table(net, evidence):
    """The product of a plain network's tables and findings, with an axis for each variable."""
    axis = {name: at for at, name in enumerate(net.variables)}
    operands = []
    for name in net.variables:
        operands += [net.table(name), [axis[each] for each in (*net.parents(name), name)]]
    for name, state in evidence.items():
        operands += [np.array(net.states(name)) == state, [axis[name]]]
    return np.einsum(*operands, list(axis.values()))


def exact_kalman(matrices, values, given):
    """Condition the joint Gaussian of all steps on the first `given`, in exact fractions."""
    exact = {k: np.vectorize(Fraction, otypes=[object])(v) for k, v in matrices.items()}
    f, h = exact["transition"], exact["observation"]
    (m, n), steps = h.shape, len(values)
    means, blocks = [exact["start_mean"]], {(0, 0): exact["start_covariance"]}
    for t in range(1, steps):
        means.append(f @ means[-1])
        blocks[t, t] = f @ blocks[t - 1, t - 1] @ f.T + exact["process_noise"]
        for s in range(t):
            blocks[t, s] = f @ blocks[t - 1, s]
            blocks[s, t] = blocks[t, s].T
    states = np.block([[blocks[t, s] for s in range(steps)] for t in range(steps)])
    eye = np.eye(steps, dtype=int)
    lift = np.vstack([np.eye(steps * n, dtype=int), np.kron(eye, h)])
    mean, spread = lift @ np.concatenate(means), lift @ states @ lift.T
    spread[steps * n :, steps * n :] += np.kron(eye, exact["observation_noise"])
    score = 0.0
    for t, a in itertools.product(range(given), range(m)):
        if not math.isnan(values[t, a]):
            at = steps * n + t * m + a
            error, variance = Fraction(values[t, a]) - mean[at], spread[at, at]
            score -= (math.log(math.tau * variance) + error**2 / variance) / 2
            mean = mean + spread[at] * error / variance
            spread = spread - np.outer(spread[at], spread[at]) / variance
    each = [spread[t * n : t * n + n, t * n : t * n + n] for t in range(steps)]
    return mean[: steps * n].reshape(steps, n).astype(float), np.array(each, float), score

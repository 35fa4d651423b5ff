"""Brute force over the full joint table, and random networks to try it on."""

from functools import reduce

import numpy as np

from zoglog.bayes import BayesNet


def random_net(seed, size=7, zeros=0.25):
    random, net = np.random.default_rng(seed), BayesNet()
    for index in range(size):
        count = random.integers(min(index, 3) + 1)
        parents = [f"v{p}" for p in random.permutation(index)[:count]]
        states = random.choice([1, 2, 2, 2, 3, 3, 4])
        table = random.random([len(net.states(p)) for p in parents] + [states])
        table[(random.random(table.shape) < zeros) & (table < table.max(-1, keepdims=True))] = 0
        net.add(f"v{index}", list("abcd"[:states]), parents, table / table.sum(-1, keepdims=True))
    nodes = net.nodes
    return BayesNet.from_nodes(nodes[i] for i in random.permutation(size))


def random_evidence(net, seed, soft=True):
    random, evidence = np.random.default_rng(seed), {}
    for name in net.variables:
        states, luck = net.states(name), random.random()
        if luck < 0.3:
            evidence[name] = states[random.integers(len(states))]
        elif luck < 0.45 and soft:
            weights = 3 * random.random(len(states))
            weights[1:][random.random(len(states) - 1) < 0.3] = 0
            evidence[name] = weights.tolist()
    return evidence


def full_joint(net, evidence=None):
    """P(every variable, evidence), with an axis for each variable."""
    axis = {name: index for index, name in enumerate(net.variables)}
    operands = []
    for name in net.variables:
        operands += [net.table(name), [axis[each] for each in (*net.parents(name), name)]]
    for name, value in (evidence or {}).items():
        weights = value if isinstance(value, list) else [s == value for s in net.states(name)]
        operands += [np.array(weights, float), [axis[name]]]
    return np.einsum(*operands, list(axis.values()))


def marginal(net, joint, *variables):
    kept = [net.variables.index(name) for name in variables]
    return np.einsum(joint, list(range(joint.ndim)), kept) / joint.sum()


def star(size):
    """A cause with `size` noisy signs, and one that never errs."""
    net = BayesNet().add("cause", ["a", "b"], table=[0.3, 0.7])
    net.add("sure", ["a", "b"], ["cause"], np.eye(2))
    table = [[0.01, 0.0001, 0.9899], [0.0001, 0.01, 0.9899]]
    return reduce(lambda n, i: n.add(f"s{i}", ["a", "b", "c"], ["cause"], table), range(size), net)


def grid(side):
    random, net = np.random.default_rng(0), BayesNet()
    for i, j in np.ndindex(side, side):
        parents = [f"{a}_{b}" for a, b in ((i - 1, j), (i, j - 1)) if min(a, b) >= 0]
        net.add(f"{i}_{j}", [0, 1], parents, random.dirichlet([2, 2], [2] * len(parents)))
    return net

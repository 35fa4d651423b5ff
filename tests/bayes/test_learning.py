from collections import Counter
from itertools import combinations, permutations
from math import lgamma, log, prod

import numpy as np
import pytest

from tests.bayes.oracle import full_joint, random_net
from zoglog.bayes import BayesNet
from zoglog.errors import InputError, LimitError, ZoglogWarning

SEARCHES = ["orders", "hill-climbing"]


def columns(net, rows, missing=0.0, seed=0):
    table, random = net.sample(rows, random_state=seed), np.random.default_rng(seed)
    return {
        name: np.where(random.random(rows) < missing, None, table.column(name)).tolist()
        for name in table.names
    }


def family_score(table, child, parents, ess=None):
    rows = list(zip(*(table[name] for name in (*parents, child)), strict=True))
    cells, groups = Counter(rows), Counter(row[:-1] for row in rows)
    r, q = len(set(table[child])), prod(len(set(table[name])) for name in parents)
    if ess is None:
        fit = sum(n * log(n / groups[cell[:-1]]) for cell, n in cells.items())
        return fit - log(len(rows)) / 2 * q * (r - 1)
    return sum(lgamma(ess / q) - lgamma(ess / q + n) for n in groups.values()) + sum(
        lgamma(ess / q / r + n) - lgamma(ess / q / r) for n in cells.values()
    )


def chain():
    net = BayesNet().add("a", ["x", "y"], table=[0.4, 0.6])
    net.add("b", ["x", "y"], ["a"], [[0.9, 0.1], [0.2, 0.8]])
    return net.add("c", ["x", "y"], ["b"], [[0.8, 0.2], [0.1, 0.9]])


def test_counts_and_priors():
    net = BayesNet().add("a", [0, 1]).add("b", [0, 1], ["a"])
    rows = {"a": [0, 0, 0], "b": [0, 0, 1]}
    assert net.fit(rows).table("b") == pytest.approx(np.array([[0.6, 0.4], [0.5, 0.5]]))
    assert net.fit(rows, prior=0).table("b") == pytest.approx(np.array([[2, 1], [1.5, 1.5]]) / 3)
    assert net.fit(rows, prior={"a": [1, 6]}).table("a") == pytest.approx([0.4, 0.6])
    for prior in (-1, {"a": [1, 2, 3]}, {"z": 1}):
        with pytest.raises(InputError):
            net.fit(rows, prior=prior)
    with pytest.raises(InputError, match="no rows"):
        net.fit({"a": [], "b": []})


@pytest.mark.parametrize("prior", [0, 0.7])
def test_em_ends_at_a_fixed_point_of_brute_force_em(prior):
    net = random_net(8, size=5)
    table = columns(net, 150, missing=0.2)
    net.fit(table, prior=prior, tol=1e-14, max_iter=3000)
    expected = 0
    for row in zip(*table.values(), strict=True):
        joint = full_joint(net, {n: v for n, v in zip(table, row, strict=True) if v})
        expected = expected + joint / joint.sum()
    for name in net.variables:
        family = [net.variables.index(each) for each in (*net.parents(name), name)]
        counts = np.einsum(expected, list(range(5)), family) + prior
        assert net.table(name) * counts.sum(-1, keepdims=True) == pytest.approx(counts, abs=1e-4)


def test_em_finds_a_hidden_cause():
    true, net = BayesNet().add("cause", [0, 1], table=[0.3, 0.7]), BayesNet().add("cause", [0, 1])
    for name in "abcd":
        true.add(name, [0, 1], ["cause"], [[0.9, 0.1], [0.1, 0.9]])
        net.add(name, [0, 1], ["cause"])
    rows = true.sample(3000, random_state=0).select(list("abcd"))
    with pytest.warns(ZoglogWarning, match="max_iter"):
        net.copy().fit(rows, max_iter=2)
    assert sorted(net.fit(rows).table("cause")) == pytest.approx([0.3, 0.7], abs=0.03)


@pytest.mark.parametrize("ess", [None, 3.0])
def test_scores_equal_their_definitions(ess):
    from zoglog.bayes.learning.scoring import Scorer

    rows = np.random.default_rng(0).integers([2, 5, 3, 4, 6, 2], size=(300, 6))
    table, cards = dict(enumerate(rows.T.tolist())), rows.max(0) + 1
    scorer = Scorer(rows, cards, "bdeu" if ess else "bic", ess or 1)
    for parents in ([], [1], [1, 3, 4]):
        mask, base = sum(1 << p for p in parents), family_score(table, 2, parents, ess)
        assert scorer.score(2, mask) == pytest.approx(base)
        for extra in (0, 5):
            gain = family_score(table, 2, [*parents, extra], ess) - base
            assert scorer.gains(2, mask)[extra] == pytest.approx(gain)


@pytest.mark.parametrize("score", ["bic", "bdeu"])
def test_the_search_finds_the_best_of_all_graphs(score):
    for seed in range(6):
        table = columns(random_net(seed, size=5), 600)
        scores = {
            (child, frozenset(parents)): family_score(table, child, parents, {"bdeu": 1}.get(score))
            for child in table
            for size in range(5)
            for parents in combinations(set(table) - {child}, size)
        }
        best = max(
            sum(
                max(
                    s
                    for (c, parents), s in scores.items()
                    if c == child and parents <= {*order[:i]}
                )
                for i, child in enumerate(order)
            )
            for order in permutations(table)
        )
        assert BayesNet.learn(table, score=score).score(table, score) == pytest.approx(best)


@pytest.mark.parametrize("search", SEARCHES)
def test_constraints_hold_and_a_seed_repeats(search):
    for seed in range(5):
        true = random_net(seed, size=7 + seed % 2 * 4)
        table = columns(true, 800)
        required = [(child, parent) for parent, child in true.arcs[:1]] + [("v6", "v0")]
        options = {"required": required, "forbidden": true.arcs[1:], "max_parents": 2}
        net = BayesNet.learn(table, search=search, **options)
        assert set(required) <= set(net.arcs) and not set(true.arcs[1:]) & set(net.arcs)
        assert max(len(net.parents(name)) for name in net.variables) <= 2
        assert BayesNet.learn(table, search=search, **options).arcs == net.arcs


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"required": [("a", "b"), ("b", "a")]}, "cycle"),
        ({"required": [("a", "b")], "forbidden": [("a", "b")]}, "both required and forbidden"),
        ({"required": [("a", "b")], "max_parents": 0}, "required parents"),
        ({"required": [("a", "z")]}, "no variable 'z'"),
        ({"forbidden": ("a", "b")}, "a pair"),
        ({"score": "aic"}, "'bic' or 'bdeu'"),
        ({"search": "luck"}, "'orders' or 'hill-climbing'"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        BayesNet.learn(columns(chain(), 20), **options)


def test_parents_that_only_help_together_are_found():
    net = BayesNet()
    for name in "abcdefghi":
        net.add(name, [0, 1])
    net.add("x", [0, 1], ["a", "b"], [[[0.9, 0.1], [0.1, 0.9]], [[0.1, 0.9], [0.9, 0.1]]])
    arcs = BayesNet.learn(net.sample(2000, random_state=0)).arcs
    assert len(arcs) == 2 and {name for arc in arcs for name in arc} == set("abx")


def test_structure_is_learned_through_missing_cells():
    net = BayesNet.learn(columns(chain(), 4000, missing=0.25))
    assert set(map(frozenset, net.arcs)) == {frozenset("ab"), frozenset("bc")}
    assert full_joint(net) == pytest.approx(full_joint(chain()), abs=0.02)


def test_columns_become_sorted_states_or_are_refused():
    net = BayesNet.learn({"n": [10.0, 2.0, float("nan")], "flag": [True, False, True]})
    assert (net.states("n"), net.states("flag")) == ((2, 10), (False, True))
    with pytest.raises(LimitError, match="'x' has 1,001 distinct"):
        BayesNet.learn({"x": np.linspace(0, 1, 1001)}, bins=0)
    with pytest.warns(ZoglogWarning, match="holds 'NA'"):
        BayesNet.learn({"x": ["a", "NA"]})
    with pytest.raises(InputError, match="row 2 has no b"):
        chain().score({"a": ["x", "x"], "b": ["x", None], "c": ["x", "x"]})


def test_alarm_is_recovered(data):
    alarm = BayesNet.read(data / "networks" / "alarm.bif")
    rows = alarm.sample(20_000, random_state=0)
    net = BayesNet.learn(rows)
    assert net.score(rows) >= alarm.score(rows)
    assert len(set(map(frozenset, net.arcs)) ^ set(map(frozenset, alarm.arcs))) <= 6

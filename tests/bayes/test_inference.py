import json
from itertools import combinations
from math import log

import networkx as nx
import numpy as np
import pytest

from tests.bayes.oracle import full_joint, grid, marginal, random_evidence, random_net, star
from zoglog.bayes import BayesNet, ImpossibleEvidenceError
from zoglog.errors import InputError, LimitError, ZoglogWarning

BOTH = {"john_calls": "yes", "mary_calls": "yes"}


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-14)


@pytest.mark.parametrize("logs", [False, True])
def test_every_query_equals_brute_force(engine, logs):
    impossible = 0
    for seed in range(120):
        net = random_net(seed)
        evidence = random_evidence(net, seed)
        joint, scale = full_joint(net, evidence), 0
        names = net.variables
        pair = marginal(net, joint, names[3], names[1]) if joint.any() else None
        expected = {name: marginal(net, joint, name) for name in names if joint.any()}
        if logs:  # findings apart from the rest, which take the total out of a float's range
            for name in ("rare", "rarer"):
                net.add(name, [0, 1], names[:1], [[1e-200, 1]] * len(net.states(names[0])))
                evidence[name], scale = 0, scale + log(1e-200)
        if not joint.any():
            impossible += 1
            assert net.probability(evidence) == 0
            queries = [net.posteriors, net.most_probable]
            queries += [lambda e, name=name, net=net: net.posterior(name, e) for name in names]
            for query in queries:
                with pytest.raises(ImpossibleEvidenceError):
                    query(evidence)
            continue
        assert net.log_probability(evidence) == close(log(joint.sum()) + scale)
        everything = net.posteriors(evidence)
        for name in names:
            assert list(everything[name].values()) == close(expected[name])
            assert list(net.posterior(name, evidence).values()) == close(expected[name])
        assert net.joint([names[3], names[1]], evidence) == close(pair)
        best = net.most_probable(evidence)
        assert joint[tuple(net.states(n).index(best[n]) for n in names)] == close(joint.max())
    assert 5 < impossible < 60


def test_the_named_conflict_is_impossible_and_minimal():
    conflicts = 0
    for seed in range(150):
        net = random_net(seed, zeros=0.6)
        try:
            net.posteriors(random_evidence(net, seed))
        except ImpossibleEvidenceError as error:
            conflicts, findings = conflicts + 1, error.findings
            assert not full_joint(net, findings).any()
            for left_out in findings:
                assert full_joint(net, {n: v for n, v in findings.items() if n != left_out}).any()
    assert conflicts > 20


def test_the_burglary_of_the_slides(burglary):
    assert burglary.posterior("burglary", BOTH)["yes"] == pytest.approx(0.284172, abs=1e-6)
    sums = burglary.enumerate("burglary", BOTH)
    assert sums.totals == pytest.approx({"yes": 0.000592243, "no": 0.00149186}, rel=1e-5)
    assert "+ 0.001 × 0.002 × 0.05 × 0.05 × 0.01" in str(sums)
    assert "α = 1 / (0.000592243 + 0.00149186)" in str(sums)


def test_enumeration_equals_brute_force():
    for seed in range(30):
        net = random_net(seed, size=5, zeros=0)
        evidence = random_evidence(net, seed)
        expected = marginal(net, full_joint(net, evidence), "v2")
        assert list(net.enumerate("v2", evidence).posterior.values()) == close(expected)
    with pytest.raises(LimitError, match="too many terms"):
        grid(6).enumerate("5_5")


def test_many_findings_do_not_underflow(engine):
    net = star(401)
    # The first 200 favour one state by 1e400 to 1, and the next 200 undo that.
    evidence = {f"s{i}": "a" if i < 200 else "b" for i in range(400)}
    assert net.posterior("cause", evidence) == close({"a": 0.3, "b": 0.7})
    assert net.posteriors(evidence)["s400"]["a"] == close(0.3 * 0.01 + 0.7 * 0.0001)
    assert net.log_probability(evidence) == close(200 * log(1e-6))
    assert net.most_probable(evidence)["cause"] == "b"
    assert net.predict_proba([evidence], "cause")[0] == close([0.3, 0.7])
    against = {f"s{i}": "a" for i in range(400)} | {"sure": "b"}
    assert net.posterior("cause", against) == {"a": 0, "b": 1}
    with pytest.warns(ZoglogWarning, match="log_probability"):
        net.probability(evidence)


def test_a_long_chain_is_answered():
    net = BayesNet().add("0", [0, 1], table=[1, 0])
    for i in range(1, 3000):
        net.add(str(i), [0, 1], [str(i - 1)], [[0.999, 0.001], [0.001, 0.999]])
    assert net.posteriors()["2999"][0] == close((1 + 0.998**2999) / 2)


def test_large_tables_agree_between_the_engines():
    net, evidence = grid(11), {"10_10": 1, "3_9": 0, "9_2": [0.2, 0.7]}
    by_tree = net.posteriors(evidence)
    for name in ("0_0", "5_5", "10_3"):
        assert list(by_tree[name].values()) == close(net.joint([name], evidence))


def test_what_does_not_fit_is_refused_and_names_sampling():
    net = grid(40)
    assert sum(net.posterior("3_3", {"0_5": 1}).values()) == close(1)
    for query in (lambda: net.posterior("39_39"), net.most_probable, net.posteriors):
        with pytest.raises(LimitError, match="sampling"):
            query()
    small = grid(8)
    small.memory_limit = 1000
    with pytest.raises(LimitError, match="sampling"):
        small.posterior("7_7")


def test_d_separation_equals_networkx():
    for seed in range(40):
        net = random_net(seed, size=8)
        graph = nx.DiGraph(net.arcs)
        graph.add_nodes_from(net.variables)
        given = set(random_evidence(net, seed, soft=False))
        for a, b in combinations(set(net.variables) - given, 2):
            assert net.d_separated(a, b, given) == nx.is_d_separator(graph, a, b, given)


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_rows_equal_single_queries(engine, n_jobs):
    net = random_net(5, zeros=0)
    rows = [dict.fromkeys(net.variables) | random_evidence(net, s, soft=False) for s in range(40)]
    expected = [list(net.posterior("v3", row | {"v3": None}).values()) for row in rows]
    assert net.predict_proba(rows, "v3", n_jobs=n_jobs) == close(np.array(expected))
    assert net.log_likelihood(rows, n_jobs=n_jobs) == close([net.log_probability(r) for r in rows])
    assert net.predict_proba([], "v3").shape == (0, len(net.states("v3")))


def test_bad_rows_are_named(tmp_path):
    net, path = star(2), tmp_path / "rows.csv"
    path.write_text("Cause,sure\na,a\nNA,b\na,b\n")
    with pytest.raises(ImpossibleEvidenceError, match=r"rows.csv row 4.*cause = a and sure = b"):
        net.predict_proba(path, "s0")
    with pytest.raises(InputError, match="row 2, column 'sure': sure has no state 'z'"):
        net.predict_proba({"sure": ["a", "z"]}, "s0")
    with pytest.warns(ZoglogWarning, match="Did you mean 'cause'"):
        net.predict_proba({"sure": ["a"], "causse": ["a"]}, "s0")
    with pytest.raises(InputError, match="No column"):
        net.predict_proba({"other": ["a"]}, "s0")


def test_the_shared_networks_give_the_reference_answers(data):
    networks = json.loads((data / "networks" / "reference.json").read_text())["networks"]
    for reference in networks.values():
        net = BayesNet.read(data / "networks" / reference["file"])
        assert (len(net), len(net.arcs)) == (reference["variables"], reference["arcs"])
        for case in reference["cases"]:
            evidence, everything = case["evidence"], net.posteriors(case["evidence"])
            assert net.probability(evidence) == close(case["evidence_probability"])
            for name, expected in case["posteriors"].items():
                assert everything[name] == close(expected)
                assert net.posterior(name, evidence) == close(expected)


def test_asia_names_its_conflict(data):
    net = BayesNet.read(data / "networks" / "asia.bif")
    with pytest.raises(ImpossibleEvidenceError, match="tub = no, lung = no and either = yes"):
        net.posterior("dysp", {"either": "yes", "lung": "no", "tub": "no", "smoke": "yes"})


@pytest.mark.parametrize("planning", [0, 1e30])
def test_marginals_without_a_tree_agree_with_single_queries(monkeypatch, planning):
    """What lies below the findings is covered family by family, or by a sweep of everything."""
    monkeypatch.setattr("zoglog.bayes.inference.exact.BYTES_PER_ENTRY", 1e30)
    monkeypatch.setattr("zoglog.bayes.inference.exact._PLANNING", planning)
    monkeypatch.setattr("zoglog.bayes.inference.exact._SWEEPING", 1000)
    net = grid(11)
    net.add("lone", [0, 1], "10_10", [[0.9, 0.1], [0.3, 0.7]])
    for evidence in ({}, {"4_9": 1, "9_2": [0.2, 0.7]}, {"lone": 0}):
        everything = net.posteriors(evidence)
        for name in ("0_0", "4_9", "5_5", "10_3", "10_10", "lone"):
            assert list(everything[name].values()) == close(net.joint([name], evidence))


def test_many_rows_that_lack_only_the_target_agree_with_single_queries(burglary):
    others = [name for name in burglary.variables if name != "alarm"]
    cells = np.random.default_rng(0).choice(["yes", "no", None], (60, 4), p=[0.45, 0.45, 0.1])
    rows = [dict(zip(others, row, strict=True)) for row in cells]
    expected = [list(burglary.posterior("alarm", row).values()) for row in rows]
    assert burglary.predict_proba(rows, "alarm") == pytest.approx(np.array(expected))
    burglary.set_table("earthquake", [0, 1])
    with pytest.raises(ImpossibleEvidenceError, match="earthquake = yes"):
        burglary.predict_proba([dict.fromkeys(others, "yes")] * 40, "alarm")

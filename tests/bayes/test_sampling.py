import numpy as np
import pytest

from tests.bayes.oracle import full_joint, marginal, random_evidence, random_net, star
from zoglog.bayes import ImpossibleEvidenceError
from zoglog.errors import InputError, LimitError, ZoglogWarning

METHODS = ["forward", "weighting", "gibbs"]


@pytest.mark.parametrize("method", METHODS)
def test_the_standard_errors_measure_the_real_errors(method):
    deviations = []
    for seed in range(40):
        net = random_net(seed)
        evidence = random_evidence(net, seed)
        joint = full_joint(net, evidence)
        if joint.sum() < 0.05:
            continue
        estimate = net.estimate(evidence, method=method, samples=12_000, random_state=seed)
        for name in net.variables:
            for state, exact in zip(net.states(name), marginal(net, joint, name), strict=True):
                mean, error = estimate.posteriors[name][state], estimate.errors[name][state]
                assert abs(mean - exact) < 6 * error + 1e-3
                if error > 1e-9:
                    deviations.append((mean - exact) / error)
    assert len(deviations) > 100
    assert 0.7 < np.std(deviations) < 1.3


def test_gibbs_crosses_a_deterministic_table():
    estimate = star(1).estimate({"s0": [1, 1, 0.5]}, method="gibbs", samples=20_000)
    assert estimate.posteriors["sure"]["a"] == pytest.approx(0.3, abs=0.02)
    assert estimate.errors["sure"]["a"] < 0.01


@pytest.mark.parametrize("method", METHODS)
def test_a_seed_repeats_and_impossible_evidence_is_named(method):
    net = star(2)
    first, again = (net.estimate({"s0": "c"}, method=method, samples=2000) for _ in range(2))
    assert first == again
    with pytest.raises(ImpossibleEvidenceError, match="cause = a and sure = b"):
        net.estimate({"cause": "a", "sure": "b"}, method=method, samples=100)


def test_unlikely_evidence():
    net, evidence = star(400), {f"s{i}": "ab"[i % 2] for i in range(400)}
    estimate = net.estimate(evidence, samples=6000)
    assert estimate.posteriors["cause"]["a"] == pytest.approx(0.3, abs=0.03)
    with pytest.raises(LimitError, match="No sample"):
        net.estimate(evidence, method="forward", samples=100)
    with pytest.warns(ZoglogWarning, match="worth only"):
        star(1).estimate({"s0": "a"}, method="forward", samples=5000)
    with pytest.raises(InputError, match="method"):
        net.estimate(method="magic")


def test_rows_follow_the_joint_distribution():
    net = random_net(3, size=4)
    rows, joint = net.sample(40_000, random_state=1), full_joint(net)
    counts = np.zeros(joint.shape)
    np.add.at(counts, tuple([ord(s) - 97 for s in rows.column(n)] for n in net.variables), 1)
    assert abs(counts / len(rows) - joint).max() < 0.01
    assert not counts[joint == 0].any()
    assert net.sample(5, random_state=2).rows() == net.sample(5, random_state=2).rows()
    assert len(net.sample(0)) == 0

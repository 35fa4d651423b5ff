import math
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tests.temporal.oracles import joint_table, marginal, random_dynamic
from zoglog.bayes import BayesNet
from zoglog.errors import InputError, LimitError
from zoglog.temporal import DynamicBayesNet, KalmanFilter, ParticleFilter, ParticleModel


def weather(first="rain_0", later="rain_1", sensors=("umbrella_0",)):
    net = BayesNet().add(first, ["yes", "no"], table=[0.5, 0.5])
    net.add(later, ["yes", "no"], [first], [[0.7, 0.3], [0.3, 0.7]])
    for sensor, parent in zip(sensors, (first, later), strict=False):
        net.add(sensor, ["yes", "no"], [parent], [[0.9, 0.1], [0.2, 0.8]])
    return DynamicBayesNet(net)


def flat(evidence):
    return {f"{name}_{t}": state for t, seen in enumerate(evidence) for name, state in seen.items()}


@pytest.mark.parametrize("order", [0, 1, 2, 3])
@pytest.mark.parametrize("seed", range(6))
def test_inference_equals_the_unrolled_network(order, seed):
    rng = np.random.default_rng([order, seed])
    net, length = random_dynamic(rng, order, zeros=0.2 * (seed % 2)), 3 if order < 2 else 5
    plain = net.unroll(length)
    prior = joint_table(plain, {})
    world = np.unravel_index(rng.choice(prior.size, p=prior.ravel()), prior.shape)
    truth = {name: plain.states(name)[at] for name, at in zip(plain.variables, world, strict=True)}
    evidence = [
        {name: truth[f"{name}_{t}"] for name in net.variables if rng.random() < 0.35}
        for t in range(length)
    ]
    joints = [joint_table(plain, flat(evidence[: t + 1])) for t in range(length)]
    filtered, smoothed, stream = net.filter(evidence), net.smooth(evidence), net.stream()
    for t in range(length):
        belief, predicted = stream.update(evidence[t]), net.predict(evidence[:1], t)
        for name in net.variables:
            axis = plain.variables.index(f"{name}_{t}")
            assert_allclose(filtered[name][t], marginal(joints[t], axis), atol=1e-12)
            assert_allclose(belief[name], filtered[name][t], atol=1e-12)
            assert_allclose(smoothed[name][t], marginal(joints[-1], axis), atol=1e-12)
            assert_allclose(predicted[name], marginal(joints[0], axis), atol=1e-12)
    assert net.log_likelihood(evidence) == pytest.approx(math.log(joints[-1].sum()), abs=1e-10)
    following = net.next_likelihood(evidence[:-1], evidence[-1])
    assert following == pytest.approx(joints[-1].sum() / joints[-2].sum())
    path = {
        f"{n}_{t}": s
        for n, row in net.most_likely_path(evidence).items()
        for t, s in enumerate(row)
    }
    best = tuple(plain.states(name).index(path[name]) for name in plain.variables)
    assert joints[-1][best] == pytest.approx(joints[-1].max(), rel=1e-9)


def test_unrolling_repeats_each_last_definition():
    net = BayesNet().add("x_0", [0, 1]).add("y_0", [0, 1], ["x_0"]).add("x_1", [0, 1], ["y_0"])
    net.add("x_2", [0, 1], ["x_0", "x_1"])
    plain = DynamicBayesNet(net).unroll(5)
    assert [plain.parents(name) for name in ("x_1", "x_4", "y_4")] == [
        ("y_0",),
        ("x_2", "x_3"),
        ("x_4",),
    ]


@pytest.mark.parametrize("names", [(), ("rain0", "raint", ("umbrella0", "umbrellat"))])
def test_a_long_umbrella_network_equals_the_markov_model(umbrella, names):
    net, (_, seen) = pickle.loads(pickle.dumps(weather(*names))), umbrella.sample(20_000, 0)
    frame = pd.DataFrame({"Umbrella": ["yes" if each == "umbrella" else "no" for each in seen]})
    assert_allclose(net.smooth(frame)["rain"], umbrella.smooth(seen))
    assert net.log_likelihood(frame) == pytest.approx(umbrella.log_likelihood(seen))
    ours, theirs = net.explain(frame, "rain", "no"), umbrella.explain(seen, "dry")
    for key in ("before", "after"):
        assert_allclose(*([step.data[key] for step in why.children[1:]] for why in (ours, theirs)))


def chains(count):
    net = BayesNet()
    for at in range(count):
        net.add(f"x{at}_0", [0, 1]).add(f"x{at}_1", [0, 1], [f"x{at}_0"], [[0.9, 0.1], [0.1, 0.9]])
    return DynamicBayesNet(net)


def test_many_chains_are_exact_and_too_many_name_the_particle_filter():
    evidence = [{"x3": 1}, {}]
    assert_allclose(chains(14).filter(evidence)["x3"][1], [0.1, 0.9])
    with pytest.raises(LimitError, match="ParticleFilter"):
        chains(60).filter(evidence)
    assert_allclose(ParticleFilter(chains(60)).filter(evidence)["x3"][1], [0.1, 0.9], atol=0.02)


def test_bad_templates_and_evidence():
    for net, message in [
        (BayesNet(), "no variables"),
        (BayesNet().add("rain", [0, 1]), "rain_0 and rain_1"),
        (BayesNet().add("x_1", [0, 1]), "no x in slice 0"),
        (BayesNet().add("x_0", [0, 1]).add("x_1", [1, 0]), "same states"),
        (BayesNet().add("x_1", [0, 1]).add("x_0", [0, 1], ["x_1"]), "future"),
    ]:
        with pytest.raises(InputError, match=message):
            DynamicBayesNet(net)
    for evidence, message in [
        ([{}, {"umbrela": "yes"}], "Step 2: .*Did you mean 'umbrella'"),
        ([{"umbrella": "yess"}], "Did you mean 'yes'"),
        (["yes"], "dict of findings"),
    ]:
        with pytest.raises(InputError, match=message):
            weather().filter(evidence)


def test_impossible_evidence():
    net = DynamicBayesNet(BayesNet().add("x_0", [0, 1]).add("x_1", [0, 1], ["x_0"], np.eye(2)))
    evidence = [{"x": 0}, None, {"x": 1}]
    with pytest.raises(InputError, match="Observation 3 is impossible"):
        net.smooth(evidence)
    with pytest.raises(InputError, match="No particle fits observation 3"):
        ParticleFilter(net).filter(evidence)
    assert net.log_likelihood(evidence) == -math.inf
    assert net.next_likelihood(evidence[:2], evidence[2]) == 0


@pytest.mark.parametrize("order", [1, 2])
def test_particles_approach_the_exact_filter(order):
    rng = np.random.default_rng(order)
    net = random_dynamic(rng, order)
    evidence = [{"v2": rng.choice(["a", "b", None])} for _ in range(30)]
    particles = ParticleFilter(net, 20_000)
    beliefs = particles.filter(evidence)
    for name, exact in net.filter(evidence).items():
        assert_allclose(beliefs[name], exact, atol=0.03)
    assert particles.log_likelihood == pytest.approx(net.log_likelihood(evidence), abs=0.15)
    again = ParticleFilter(net, 20_000)
    assert_allclose([again.update(seen)["v0"] for seen in evidence], beliefs["v0"], rtol=0)


WALK = ParticleModel(
    lambda count, rng: rng.normal(size=count),
    lambda x, step, rng: x + rng.normal(size=len(x)),
    lambda x, y: -((x - y) ** 2 + math.log(math.tau)) / 2,
)


def test_a_users_model_approaches_the_kalman_filter():
    values, exact = [0.5, 1, None, 3, 2.5, math.nan, 4, 5, 4], KalmanFilter(1, 1, 1, 1, 0, 1)
    particles = ParticleFilter(WALK, 40_000)
    for ours, theirs in zip(particles.filter(values), exact.filter(values), strict=True):
        assert_allclose(ours, theirs, atol=0.05)
    assert particles.log_likelihood == pytest.approx(exact.log_likelihood(values), abs=0.05)


def test_a_users_functions_are_checked_and_their_errors_pass_through():
    with pytest.raises(InputError, match="log_likelihood must return"):
        ParticleFilter(WALK._replace(log_likelihood=lambda x, y: x * math.nan)).update(1)
    with pytest.raises(InputError, match="move must return"):
        ParticleFilter(WALK._replace(move=lambda x, step, rng: x[:3])).filter([1, 2])
    with pytest.raises(ZeroDivisionError):
        ParticleFilter(WALK._replace(start=lambda count, rng: 1 / 0)).update(1)

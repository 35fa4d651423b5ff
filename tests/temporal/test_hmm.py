import json
import math
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from scipy.stats import multivariate_normal

from tests.temporal.oracles import marginal, path_weights, random_rows
from zoglog import ZoglogError
from zoglog.errors import InputError, LimitError
from zoglog.temporal import Gaussian, HiddenMarkovModel

U, N = "umbrella", "no_umbrella"


def test_the_umbrella_values_of_the_errata(umbrella):
    assert_allclose(umbrella.filter([U, U])[:, 0], [0.818182, 0.883357], atol=1e-6)
    assert umbrella.smooth([U, U])[0, 0] == pytest.approx(0.883357, abs=1e-6)
    assert umbrella.most_likely_path([U, U, N, U, U]) == ["rain", "rain", "dry", "rain", "rain"]
    assert umbrella.log_likelihood([U, U, N, U, U]) == pytest.approx(-3.372502, abs=1e-6)


def check_against_all_paths(model, observations, likelihoods):
    joint = path_weights(model.start, model.transition, likelihoods)
    steps = range(len(likelihoods))
    prefixes = [path_weights(model.start, model.transition, likelihoods[: t + 1]) for t in steps]
    filtered = [marginal(prefixes[t], t) for t in steps]
    assert_allclose(model.filter(observations), filtered, atol=1e-12)
    assert_allclose(model.smooth(observations), [marginal(joint, t) for t in steps], atol=1e-12)
    assert model.log_likelihood(observations) == pytest.approx(math.log(joint.sum()), abs=1e-10)
    assert joint[tuple(model.most_likely_path(observations))] == pytest.approx(joint.max(), 1e-9, 0)
    ahead = filtered[-1] @ np.linalg.matrix_power(model.transition, 5)
    assert_allclose(model.predict(observations, 5), ahead, atol=1e-12)
    following = model.next_likelihood(observations[:-1], observations[-1])
    assert following == pytest.approx(joint.sum() / prefixes[-2].sum())
    stream = model.stream()
    assert_allclose([stream.update(each) for each in observations], filtered, atol=1e-12)
    assert stream.log_likelihood == pytest.approx(math.log(joint.sum()), abs=1e-10)
    assert stream.surprise == pytest.approx(-math.log(following), abs=1e-10)


@pytest.mark.parametrize("zeros", [0, 0.5])
@pytest.mark.parametrize(("states", "length"), [(1, 3), (2, 8), (5, 5), (8, 4), (9, 4), (43, 3)])
def test_discrete_inference_equals_a_sum_over_paths(states, length, zeros):
    rng = np.random.default_rng(states)
    tables = [random_rows(rng, s, zeros) for s in [states, (states, states), (states, 4)]]
    model = HiddenMarkovModel(*tables)
    _, seen = model.sample(length, rng)
    seen[1] = None
    likelihoods = [np.ones(states) if s is None else tables[2][:, s] for s in seen]
    check_against_all_paths(model, seen, likelihoods)


@pytest.mark.parametrize("full", [False, True])
def test_gaussian_inference_marginalises_single_missing_features(full):
    rng = np.random.default_rng(1)
    means, roots = rng.normal(size=(3, 3)), rng.normal(size=(3, 3, 3))
    spread = (roots @ roots.mT + np.eye(3)) * (1 if full else np.eye(3))
    emission = Gaussian(means, spread if full else spread.diagonal(axis1=1, axis2=2))
    model = HiddenMarkovModel(random_rows(rng, 3), random_rows(rng, (3, 3)), emission)
    _, values = model.sample(6, rng)
    values[1], values[2, 0], values[4, 1:] = np.nan, np.nan, np.nan
    likelihoods = [
        [
            multivariate_normal(m[seen], c[np.ix_(seen, seen)]).pdf(row[seen]) if seen.any() else 1
            for m, c in zip(means, spread, strict=True)
        ]
        for row, seen in zip(values, ~np.isnan(values), strict=True)
    ]
    check_against_all_paths(model, values, np.array(likelihoods))


def test_a_state_that_was_all_but_ruled_out_comes_back():
    model = HiddenMarkovModel([0.5, 0.5], np.eye(2), [[0.9, 0.1], [0.1, 0.9]])
    seen = [0] * 500 + [1] * 501
    assert_allclose(model.filter(seen)[-1], [0.1, 0.9])
    assert_allclose(model.smooth(seen), [[0.1, 0.9]] * 1001)
    assert model.log_likelihood(seen) == pytest.approx(500 * math.log(0.09) + math.log(0.5))


def test_an_unreachable_state_that_fits_better_changes_nothing():
    model = HiddenMarkovModel([1, 0], np.eye(2), [[0.01, 0.99], [0.99, 0.01]])
    assert_allclose(model.smooth([0] * 1000), [[1, 0]] * 1000)


def test_an_outlier_that_only_a_forbidden_state_explains():
    model = HiddenMarkovModel([1, 0], [[0.5, 0.5], [0, 1]], Gaussian([0, 100], [1, 1]))
    assert_allclose(model.smooth([100, 100, 0]).sum(axis=1), 1)
    expected = -10_000 - 1.5 * math.log(math.tau) + math.log(0.75)
    assert model.log_likelihood([100, 100, 0]) == pytest.approx(expected, abs=1e-9)


def test_impossible_observations_are_named():
    model = HiddenMarkovModel([1, 0], np.eye(2), np.eye(2))
    for method in (model.filter, model.smooth, model.most_likely_path, model.predict):
        with pytest.raises(InputError, match="Observation 3 is impossible"):
            method([0, 0, 1, 0])
    assert model.log_likelihood([0, 1]) == -math.inf
    stream = model.stream()
    stream.update(0)
    with pytest.raises(InputError, match="Observation 2 is impossible"):
        stream.update(1)
    assert (stream.update(0).tolist(), stream.steps) == ([1, 0], 2)


@pytest.mark.parametrize(
    "seen",
    [
        (U, math.nan, N),
        [" Umbrella", np.ma.masked, "NO_UMBRELLA"],
        [0, None, 1],
        np.array([0, np.nan, 1]),
        np.ma.masked_equal([0, 9, 1], 9),
        np.ma.masked_equal([U, "lost", N], "lost"),
        pd.Series([U, pd.NA, N], dtype="string"),
        pl.Series([U, None, N]),
        pd.DataFrame({"seen": [U, None, N]}),
        iter([U, None, N]),
    ],
)
def test_observations_in_every_form(umbrella, seen):
    assert_allclose(umbrella.filter(seen), umbrella.filter([U, None, N]))


def test_numbers_as_names_are_never_positions():
    model = HiddenMarkovModel([1], [[1]], [[0.9, 0.1]], symbols=[1, 0])
    for seen in ([0], ["0"], np.array([0]), [0.0], [False]):
        assert model.log_likelihood(seen) == pytest.approx(math.log(0.1))


def test_no_observations(umbrella):
    assert umbrella.filter([]).shape == umbrella.smooth([]).shape == (0, 2)
    assert (umbrella.most_likely_path([]), umbrella.log_likelihood([])) == ([], 0)
    model = HiddenMarkovModel([1, 0], [[0.5, 0.5], [0.1, 0.9]], Gaussian([0, 1], [1, 1]))
    assert model.belief([]) == {0: 1, 1: 0}
    assert model.predict([], 1).tolist() == [1, 0]
    assert_allclose(model.predict([], 10**30), [1 / 6, 5 / 6])


@pytest.mark.parametrize(
    ("seen", "message"),
    [
        ([U, "umbrela"], "Observation 2: .* no symbol 'umbrela'.* Did you mean 'umbrella'"),
        (np.array([0, 2]), "Observation 2: .* '2'"),
        (np.array([-1]), "Observation 1: .* '-1'"),
        ([True], "no symbol 'true'"),
        ([[U, U]], "Observation 1"),
        (U, "Expected a list of symbols"),
        (3, "Expected a sequence"),
    ],
)
def test_bad_observations(umbrella, seen, message):
    with pytest.raises(InputError, match=message):
        umbrella.filter(seen)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start": [0.5, 0.6]}, "start add up to 1.1"),
        ({"transition": [[1, 0], [0.3, 0.3]]}, r"transition\[1\] add up"),
        ({"transition": [[1]]}, "shape 2 × 2"),
        ({"emission": [[2, -1], [1, 0]]}, "negative"),
        ({"emission": [[1], [1, 0]]}, "equal length"),
        ({"emission": Gaussian([0], [1])}, "means for 1"),
        ({"states": ["a", "a"]}, "twice"),
        ({"symbols": ["a"]}, "Expected 2 symbol names"),
    ],
)
def test_bad_models(change, message):
    with pytest.raises(InputError, match=message):
        HiddenMarkovModel(
            **{"start": [1, 0], "transition": np.eye(2), "emission": np.eye(2)} | change
        )


def test_too_long_a_sequence_is_refused():
    model = HiddenMarkovModel(np.eye(512)[0], np.eye(512), np.ones((512, 1)))
    with pytest.raises(LimitError, match="stream"):
        model.smooth(np.zeros(600_000, int))


def test_explanation_follows_the_filter(umbrella):
    why = umbrella.explain([U, U])
    assert why.text == "After 2 observations, the chance of rain is 88.3%."
    assert why.children[1].text == (
        "Step 2: the chance of rain was 62.7%, and observing umbrella raised it to 88.3%."
    )
    seen = [U, N, None] * 9
    why = umbrella.explain(seen, "dry")
    assert why.children[0].data["steps"] == 17
    assert_allclose([c.data["after"] for c in why.children[1:]], umbrella.filter(seen)[17:, 1])
    assert why.children[1].data["before"] == pytest.approx(umbrella.predict(seen[:17])[1])
    assert why.data["probability"] == pytest.approx(umbrella.belief(seen)["dry"])
    json.dumps([step.data for step in why.walk()], allow_nan=False)
    assert umbrella.explain([]).data["probability"] == 0.5
    with pytest.raises(ZoglogError, match="Did you mean 'rain'"):
        umbrella.explain([U], "rian")


def test_models_and_streams_pickle(umbrella):
    stream = umbrella.stream()
    stream.update(U)
    model, stream = pickle.loads(pickle.dumps((umbrella, stream)))
    assert_allclose(stream.update(U), model.filter([U, U])[1])


@pytest.mark.parametrize("seed", range(40))
def test_extreme_models_equal_a_pass_in_logarithms(seed):
    rng = np.random.default_rng(seed)
    tables = [random_rows(rng, shape, 0.4) ** rng.choice([1, 60, 300]) for shape in (4, (4, 4))]
    start, transition = (table / table.sum(axis=-1, keepdims=True) for table in tables)
    means = rng.normal(size=4) * rng.choice([1, 8, 30])
    model = HiddenMarkovModel(start, transition, Gaussian(means, np.ones(4)))
    values = model.sample(80, rng)[1][:, 0] if seed % 2 else rng.choice(means, 8).repeat(10)
    logs = -((values[:, None] - means) ** 2 + math.log(math.tau)) / 2
    with np.errstate(divide="ignore"):
        moves, alphas, betas = np.log(transition), [np.log(start) + logs[0]], [np.zeros(4)]
    for early, late in zip(logs[1:], logs[:0:-1], strict=True):
        alphas.append(np.logaddexp.reduce(alphas[-1][:, None] + moves) + early)
        betas.insert(0, np.logaddexp.reduce(moves + late + betas[0], axis=1))
    assert model.log_likelihood(values) == pytest.approx(np.logaddexp.reduce(alphas[-1]), 1e-12)
    assert_allclose(model.filter(values), softmax(alphas, axis=1), atol=1e-9)
    assert_allclose(model.smooth(values), softmax(np.add(alphas, betas), axis=1), atol=1e-9)


def test_a_long_left_to_right_model_needs_no_logarithms(monkeypatch):
    transition = 0.999 * np.eye(8) + 0.001 * np.eye(8, k=1)
    transition[-1, -1] = 1
    model = HiddenMarkovModel(np.eye(8)[0], transition, Gaussian(np.arange(8) * 5, np.ones(8)))
    path, values = model.sample(8000, 0)
    monkeypatch.delattr("zoglog.temporal.chain.Chain.trellis")
    assert np.mean(model.fit(values).smooth(values).argmax(axis=1) == path) > 0.999

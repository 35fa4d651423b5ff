import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tests.temporal.oracles import random_rows
from zoglog.errors import InputError, ZoglogWarning
from zoglog.temporal import Gaussian, HiddenMarkovModel

STICKY = [[0.9, 0.1], [0.2, 0.8]]


def peer(kind, model, **options):
    made = getattr(pytest.importorskip("hmmlearn.hmm"), kind)(
        len(model.states), n_iter=4, tol=-np.inf, init_params="", **options
    )
    made.startprob_, made.transmat_ = model.start.copy(), model.transition.copy()
    return made


def fit_both(model, other, sequences):
    other.fit(np.concatenate(sequences), [len(each) for each in sequences])
    model.fit(sequences, max_iter=4, tol=0)
    assert_allclose(model.history_, other.monitor_.history)
    assert_allclose(model.start, other.startprob_, atol=1e-9)
    assert_allclose(model.transition, other.transmat_, atol=1e-9)


@pytest.mark.parametrize("states", [3, 40])
def test_discrete_steps_equal_hmmlearn(states):
    rng = np.random.default_rng(0)
    shapes = [states, (states, states), (states, 5)]
    model = HiddenMarkovModel(*(random_rows(rng, shape, 0.2) for shape in shapes))
    other = peer("CategoricalHMM", model)
    other.emissionprob_ = model.emission.copy()
    fit_both(model, other, [np.array(model.sample(n, rng)[1])[:, None] for n in (1, 70, 33, 400)])
    assert_allclose(model.emission, other.emissionprob_, atol=1e-9)


@pytest.mark.parametrize("transition", [STICKY, [[0.99, 0.01], [0, 1]]])
@pytest.mark.parametrize("kind", ["diag", "full"])
def test_gaussian_steps_equal_hmmlearn(kind, transition):
    spread = np.array([np.eye(2) + 0.3] * 2) if kind == "full" else np.ones((2, 2))
    model = HiddenMarkovModel([0.9, 0.1], transition, Gaussian([[0, 0], [3, 2]], spread))
    other = peer("GaussianHMM", model, covariance_type=kind, covars_prior=0, covars_weight=0)
    other.means_, other.covars_ = model.emission.means.copy(), spread
    fit_both(model, other, [model.sample(n, n)[1] for n in (5, 300, 500)])
    assert_allclose(model.emission.means, other.means_)
    assert_allclose(model.emission.covariances, other._covars_)


@pytest.mark.parametrize("kind", ["gaussian", "full"])
def test_learning_recovers_gaussians_through_missing_values(kind):
    spread = np.array([[[1, 0.7], [0.7, 1]]] * 2) if kind == "full" else np.ones((2, 2))
    truth = HiddenMarkovModel([1, 0], STICKY, Gaussian(np.array([[0, 0], [4, 3]]) + 1e9, spread))
    path, values = truth.sample(6000, 0)
    moves = np.histogram2d(path[:-1], path[1:], bins=2)[0]
    values[np.random.default_rng(1).random(values.shape) < 0.3] = np.nan
    model = HiddenMarkovModel.learn(values, 2, emission=kind, restarts=2, pseudocount=0)
    order = model.emission.means[:, 0].argsort()
    assert model.converged_
    assert np.diff(model.history_).min() > -1e-6
    assert_allclose(model.emission.means[order], truth.emission.means, rtol=0, atol=0.1)
    assert_allclose(model.emission.covariances, spread, atol=0.12)
    assert_allclose(
        model.transition[np.ix_(order, order)], moves / moves.sum(1)[:, None], atol=0.015
    )


def test_learning_symbols_is_seeded_and_as_likely_as_the_truth():
    truth = HiddenMarkovModel([1, 0], STICKY, [[0.8, 0.2, 0], [0.1, 0.2, 0.7]], symbols=list("abc"))
    sequences = [[*truth.sample(200, seed)[1], None] for seed in range(10)]
    model = HiddenMarkovModel.learn(sequences, 2)
    assert model.symbols == ("a", "b", "c")
    assert sum(map(model.log_likelihood, sequences)) > sum(map(truth.log_likelihood, sequences))
    assert_allclose(HiddenMarkovModel.learn(sequences, 2, n_jobs=2).emission, model.emission, 0)


def test_constant_data_and_spare_states_stay_finite():
    frame = pd.DataFrame({"a": [1.0] * 20, "b": [0.0, 5.0] * 10})
    for kind in ("gaussian", "full"):
        model = HiddenMarkovModel.learn(frame, 4, emission=kind, restarts=1)
        assert np.isfinite(model.log_likelihood(frame[["b", "a"]]))


def test_a_failed_fit_changes_nothing(umbrella):
    with pytest.raises(InputError, match=r"Sequence 2: Observation 1: .* 'hat'"):
        umbrella.fit([["umbrella", "umbrella"], ["hat"]])
    assert (umbrella.transition[0, 0], umbrella.revision) == (0.7, 0)
    assert umbrella.fit(["umbrella"] * 5).revision == 1


@pytest.mark.parametrize(
    ("sequences", "options", "message"),
    [
        ([], {}, "no observations"),
        ([None], {}, "no observations"),
        ([0.5, 1.5], {"emission": "discrete"}, "gaussian"),
        ({"hour": [1, 2], "load": [0.5, 1.5]}, {}, "Choose one"),
        ([[1, 2], [3, 4]], {"emission": "gaussian"}, "could be sequences"),
        ([1, 2], {"emission": "gausian"}, "Did you mean"),
        ([1, 2], {"tol": -1}, "tol"),
    ],
)
def test_bad_requests(sequences, options, message):
    with pytest.raises(InputError, match=message):
        HiddenMarkovModel.learn(sequences, 2, **options)


@pytest.mark.parametrize("emission", ["discrete", "gaussian"])
def test_learning_passes_over_what_is_masked(emission):
    runs = [np.array([1, 1, -9, 5, 5, 1, 2] * count) for count in (3, 4)]
    masked = HiddenMarkovModel.learn([np.ma.masked_less(r, 0) for r in runs], 2, emission=emission)
    gaps = HiddenMarkovModel.learn([np.where(r < 0, np.nan, r) for r in runs], 2, emission=emission)
    assert masked.history_ == gaps.history_


def test_text_is_a_path_or_else_letters(tmp_path):
    (path := tmp_path / "t.csv").write_text("base\n" + "\n".join("GATTACA" * 3))
    model = HiddenMarkovModel.learn("GATTACA" * 3, 2)
    assert model.symbols == tuple("ACGT")
    assert model.log_likelihood(str(path)) == model.log_likelihood("GATTACA" * 3)
    for source in (str(path), [str(path)]):
        assert HiddenMarkovModel.learn(source, 2).history_ == model.history_


def test_measurements_are_learned_as_numbers_even_if_whole():
    truth = HiddenMarkovModel([1, 0], [[0.9, 0.1], [0.1, 0.9]], Gaussian([200, 500], [900, 900]))
    readings = truth.sample(144, random_state=0)[1].ravel()
    for seen in (readings, readings.astype(int), {"load": [None, *readings.astype(int).tolist()]}):
        means = HiddenMarkovModel.learn(seen, 2).emission.means
        assert sorted(means.ravel()) == pytest.approx([200, 500], abs=15)
    pairs = np.column_stack([readings, -readings]).astype(int)
    assert HiddenMarkovModel.learn(pairs, 2).emission.means.shape == (2, 2)
    assert HiddenMarkovModel.learn(readings.astype(int), 2, emission="discrete").symbols


def test_codes_stay_symbols():
    assert HiddenMarkovModel.learn([200, 404, 500] * 20, 2).symbols == (200, 404, 500)
    assert len(HiddenMarkovModel.learn(list(map(str, range(50, 99))), 2).symbols) == 49
    with pytest.warns(ZoglogWarning, match="0 to 25 look like codes"):
        assert len(HiddenMarkovModel.learn(list(range(26)) * 9, 2).symbols) == 26

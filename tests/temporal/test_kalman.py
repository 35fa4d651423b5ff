import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tests.temporal.oracles import exact_kalman
from zoglog.errors import InputError, LimitError
from zoglog.temporal import KalmanFilter

MOVING = [[1, 1], [0, 1]]


def random_model(rng, n, m):
    q, r, p = (rng.normal(size=(size, size)) for size in (n, m, n))
    transition = 0.9 * np.linalg.qr(rng.normal(size=(n, n)))[0]
    sensors = rng.normal(size=(m, n))
    return KalmanFilter(transition, sensors, q @ q.T, r @ r.T, rng.normal(size=n), p @ p.T)


MODELS = {
    "plain": random_model(np.random.default_rng(0), 2, 2),
    "wide start, sharp sensor": KalmanFilter(MOVING, [1, 0], 1e-8, 1e-6, [0, 0], 1e12),
    "no process noise": KalmanFilter(MOVING, [1, 0], 0, 1, [0, 1], [4, 0]),
    "exact sensor": KalmanFilter([[0.5, 0.25], [1, 0]], [1, 0], [1, 0], 0, [0, 0], 1),
    "singular transition": KalmanFilter([[0, 1], [0, 0]], np.eye(2), [0, 1], 1, [1, 2], 1),
    "more sensors than states": KalmanFilter(1, [[1], [2], [3]], 1, [1, 2, 3], 0, 0),
}


@pytest.mark.parametrize("name", MODELS)
def test_estimates_equal_exact_conditioning(name):
    model = MODELS[name]
    values = np.random.default_rng(1).normal(size=(5, len(model.matrices["observation"])))
    values[2], values[3, 0] = np.nan, np.nan
    means, covariances, score = exact_kalman(model.matrices, values, 5)
    smoothed, filtered = model.smooth(values), model.filter(values)
    assert_allclose(smoothed.means, means, rtol=1e-5, atol=1e-12)
    assert_allclose(smoothed.covariances, covariances, rtol=1e-5, atol=1e-14)
    assert model.log_likelihood(values) == pytest.approx(score)
    means, covariances, _ = exact_kalman(model.matrices, values, 2)
    assert_allclose(filtered.means[1], means[1], rtol=1e-5, atol=1e-12)
    assert_allclose(filtered.covariances[1], covariances[1], rtol=1e-5, atol=1e-14)
    assert_allclose(model.predict(values[:2], 3).covariances, covariances[4], 1e-5, 1e-14)


@pytest.mark.parametrize(("n", "m"), [(1, 1), (4, 2), (3, 5), (20, 3)])
def test_long_runs_with_gaps_equal_statsmodels(n, m):
    smoother = pytest.importorskip("statsmodels.tsa.statespace.kalman_smoother")
    rng = np.random.default_rng(n)
    model, values = random_model(rng, n, m), rng.normal(size=(1500, m))
    values[400:403], values[700:1000, 0], values[1000:1300, -1] = np.nan, np.nan, np.nan
    given = model.matrices
    other = smoother.KalmanSmoother(m, n, tolerance=0)
    other.bind(values)
    other["design"], other["obs_cov"] = given["observation"], given["observation_noise"]
    other["transition"], other["state_cov"] = given["transition"], given["process_noise"]
    other["selection"] = np.eye(n)
    other.initialize_known(given["start_mean"].copy(), given["start_covariance"].copy())
    result, filtered, smoothed = other.smooth(), model.filter(values), model.smooth(values)
    assert_allclose(filtered.means, result.filtered_state.T, atol=1e-8)
    assert_allclose(filtered.covariances, result.filtered_state_cov.T, atol=1e-8)
    assert_allclose(smoothed.means, result.smoothed_state.T, atol=1e-8)
    assert_allclose(smoothed.covariances, result.smoothed_state_cov.T, atol=1e-8)
    assert model.log_likelihood(values) == pytest.approx(result.llf)


def test_controls_push_the_state_in_batches_and_streams():
    model = KalmanFilter(1, 1, 0, 1, 0, 0, control=2)
    assert model.filter([5, 5, None], [9, 1, 3]).means.ravel().tolist() == [0, 2, 8]
    stream = pickle.loads(pickle.dumps(model)).stream()
    assert [stream.update(5, control=u).means[0] for u in (9, 1, 3)] == [0, 2, 8]
    with pytest.raises(InputError, match="needs controls"):
        model.filter([1])


def test_a_stream_equals_the_batch():
    model, values = MODELS["plain"], [[1, 2], None, [None, 3], (0, 1)]
    stream = model.stream()
    assert_allclose([stream.update(row).means for row in values], model.filter(values).means)
    assert stream.log_likelihood == pytest.approx(model.log_likelihood(values))


def test_explanation_adds_up_and_columns_match_by_name():
    model = KalmanFilter(MOVING, np.eye(2), 1, 1, [0, 0], 9, None, ["at", "speed"], ["gps", "dial"])
    frame = pd.DataFrame({"dial": [1, 2, 1.5], "note": list("abc"), "gps": [0, 1.2, 3]})
    why = model.explain(frame, "speed")
    expected = model.filter(frame[["gps", "dial"]].to_numpy()).means[-1, 1]
    assert sum(part.data["amount"] for part in why.children) == pytest.approx(expected)
    assert why.data["mean"] == pytest.approx(expected)


def test_bad_models_and_observations():
    with pytest.raises(InputError, match="process_noise is no covariance"):
        KalmanFilter(MOVING, [1, 0], [[1, 2], [2, 1]], 1, [0, 0], 1)
    with pytest.raises(InputError, match="symmetric"):
        KalmanFilter(MOVING, [1, 0], [[1, 0], [0.5, 1]], 1, [0, 0], 1)
    with pytest.raises(InputError, match="Observation 2 has no variance"):
        KalmanFilter(1, 1, 0, 0, 0, 1).filter([1, 2])
    with pytest.raises(LimitError, match="unstable"):
        KalmanFilter(10, 1, 1, 1, 1, 1).filter([None] * 400)
    for values, message in [
        ([1, 2], "2 number"),
        ([[1, np.inf]], "infinite"),
        ([["a", 1]], "numeric"),
    ]:
        with pytest.raises(InputError, match=message):
            MODELS["plain"].filter(values)


def test_a_variance_that_decays_to_nothing():
    model = KalmanFilter([[0.5, 0.1], [0, 0.3]], [1, 1], 0, 1, [1, 1], 1)
    values = np.random.default_rng(0).normal(size=3000)
    for long, short in zip(model.smooth(values), model.smooth(values[:100]), strict=True):
        assert_allclose(long[:100], short, atol=1e-12)


@pytest.mark.parametrize("dtype", [int, float])
def test_what_is_masked_is_missing(dtype):
    model = KalmanFilter(1, [[1], [2]], 0.1, 1, start_mean=0, start_covariance=10)
    masked = np.ma.masked_equal(np.array([[1, 2], [-999, 5], [-999, -999], [3, 7]], dtype), -999)
    right = model.filter([[1, 2], [None, 5], None, [3, 7]]).means
    for seen in (masked, list(masked), iter(masked)):
        assert_allclose(model.filter(seen).means, right)
    live = model.stream()
    assert_allclose([live.update(row).means for row in masked], right)
    with pytest.raises(InputError, match=r"start_mean\[0\] is missing"):
        KalmanFilter(1, 1, 1, 1, np.ma.masked_all(1), 1)

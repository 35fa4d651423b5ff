import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits, load_wine, make_classification

from zoglog.errors import InputError, LimitError
from zoglog.neural import NotConvergedWarning, Perceptron

POINTS = [
    *[(1, 1), (9.4, 6.4), (2.5, 2.1), (8, 7.7), (0.5, 2.2)],
    *[(7.9, 8.4), (7, 7), (2.8, 0.8), (1.2, 3), (7.8, 6.1)],
]
SIGNS = [1, -1, 1, -1, 1, -1, -1, 1, 1, -1]
START = [0.75, 0.5, -0.6]
SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_the_trace_of_the_errata():
    model = Perceptron(learning_rate=0.2, initial_weights=START, trace=True).fit(POINTS, SIGNS)
    first = model.trace_[0]
    assert (first.epoch, first.row) == (1, 2)
    assert_allclose(first.weights, [-3.01, -2.06, -1])
    assert len(model.trace_) == model.n_updates_ == 19
    assert_allclose([*model.coef_[0], *model.intercept_], [-0.69, -0.26, 3.8])
    assert model.separated_


def test_the_slides_line_separates_and_so_is_left_alone():
    model = Perceptron(initial_weights=[-1.3, -1.1, 10.9], standardize=True).fit(POINTS, SIGNS)
    assert model.n_updates_ == 0
    assert_allclose([*model.coef_[0], *model.intercept_], [-1.3, -1.1, 10.9])


@pytest.mark.filterwarnings("ignore::zoglog.neural.NotConvergedWarning")
def test_the_delta_rule_follows_its_formula():
    weights, expected = np.array(START), []
    for point, sign in list(zip(POINTS, SIGNS, strict=True)) * 20:
        x = np.array([*point, 1])
        output = 1 / (1 + math.exp(-0.5 * weights @ x))
        weights = weights + 0.3 * ((sign > 0) - output) * 0.5 * output * (1 - output) * x
        expected.append(weights)
    model = Perceptron("sigmoid", learning_rate=0.3, slope=0.5, initial_weights=START, trace=True)
    model.fit(POINTS, SIGNS)
    assert_allclose([update.weights for update in model.trace_[:200]], expected, atol=1e-8)
    sigmoid = 1 / (1 + np.exp(-0.5 * model.decision_function(POINTS)))
    assert_allclose(model.predict_proba(POINTS)[:, 1], sigmoid)


def test_partial_fit_row_by_row_equals_cyclic_training():
    model = Perceptron(initial_weights=START, trace=True)
    for point, sign in list(zip(POINTS, SIGNS, strict=True)) * 12:
        model.partial_fit([point], [sign], classes=[-1, 1])
    assert_allclose(model.trace_[-1].weights, [-0.69, -0.26, 3.8])
    with pytest.raises(InputError, match="label 7 is not among"):
        model.partial_fit([[0, 0]], [7])


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("rate", [0.1, 0.2, 0.3, 1])
def test_nets_of_zero_are_predicted_as_they_were_trained(rate, standardize):
    for seed, gate in enumerate([[0, 0, 0, 1], [0, 1, 1, 1], [1, 1, 1, 0], [0, 1, 2, 3]] * 5):
        model = Perceptron(learning_rate=rate, standardize=standardize, random_state=seed)
        assert model.fit(SQUARE, gate).predict(SQUARE).tolist() == gate


def test_on_inseparable_data_it_says_so_and_keeps_the_best_weights():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(40, 2)), rng.integers(2, size=40)
    with pytest.warns(NotConvergedWarning, match="did not separate the classes in 50 epochs"):
        model = Perceptron(max_iter=50, trace=True).fit(X, y)
    seen = [((X @ w[:2] + w[2] >= 0) != y).sum() for _, _, w in model.trace_]
    assert model.errors_ == (model.predict(X) != y).sum() == min(seen) < seen[-1]
    assert not model.separated_


@pytest.mark.parametrize("rule", ["sign", "sigmoid"])
def test_on_a_large_noisy_table_it_is_near_the_best_line(rule):
    X, y = make_classification(5000, 10, n_clusters_per_class=1, flip_y=0.1, random_state=1)
    with pytest.warns(NotConvergedWarning):
        model = Perceptron(rule, max_iter=30).fit(X, y)
    assert model.errors_ == (model.predict(X) != y).sum()
    best = pytest.importorskip("sklearn.linear_model").LogisticRegression().fit(X, y)
    assert model.score(X, y) > best.score(X, y) - 0.03


@pytest.mark.parametrize("rule", ["sign", "sigmoid"])
def test_several_classes_in_unequal_units(rule):
    X, y = load_wine(return_X_y=True)
    assert Perceptron(rule).fit(X, y).score(X, y) == 1


def test_it_separates_the_digits():
    X, y = load_digits(return_X_y=True)
    assert Perceptron().fit(X, y).score(X, y) == 1


def test_a_shuffled_trace_names_the_rows_of_the_input():
    model = Perceptron(standardize=False, trace=True).fit(POINTS, SIGNS)
    before = np.zeros(3)
    for _, row, weights in model.trace_:
        assert_allclose(weights - before, 0.4 * SIGNS[row - 1] * np.array([*POINTS[row - 1], 1]))
        before = weights


def test_an_endless_trace_is_refused():
    rng = np.random.default_rng(0)
    with pytest.raises(LimitError, match="trace"):
        Perceptron(trace=True).fit(rng.normal(size=(2000, 200)), rng.integers(2, size=2000))

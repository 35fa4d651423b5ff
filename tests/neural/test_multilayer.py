import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits, load_iris, make_classification
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

from zoglog.errors import InputError
from zoglog.neural import MultilayerPerceptron, NotConvergedWarning, layers

SQUARE, XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
IRIS = load_iris(return_X_y=True)


@pytest.mark.parametrize("solver", ["adam", "sgd"])
@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid"])
@pytest.mark.filterwarnings("ignore::zoglog.neural.NotConvergedWarning")
def test_it_learns_xor(activation, solver):
    for seed in range(3):
        model = MultilayerPerceptron(activation=activation, solver=solver, random_state=seed)
        assert model.fit(SQUARE, XOR).predict(SQUARE).tolist() == XOR


def test_it_learns_the_digits():
    X, new, y, truth = train_test_split(*load_digits(return_X_y=True), random_state=0)
    assert MultilayerPerceptron().fit(X, y).score(new, truth) > 0.96


@pytest.mark.parametrize("hidden", [(), 5, (6, 4, 3)])
@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid"])
def test_the_gradient_is_right(activation, hidden):
    model = MultilayerPerceptron(hidden, activation=activation, alpha=0.1)
    assert model.gradient_check(*IRIS) < 1e-6
    assert not hasattr(model, "weights_")
    assert model.partial_fit(*IRIS).gradient_check(*IRIS) < 1e-6


def test_the_check_finds_a_wrong_gradient(monkeypatch):
    wrong = layers.ACTIVATIONS["tanh"]._replace(slope=lambda out: 1 - out)
    monkeypatch.setitem(layers.ACTIVATIONS, "tanh", wrong)
    assert MultilayerPerceptron(activation="tanh").gradient_check(*IRIS) > 0.01


@pytest.mark.parametrize("solver", ["adam", "sgd"])
def test_steps_equal_scikit_learns(solver):
    shared = {"solver": solver, "activation": "tanh", "batch_size": 150}
    ours = MultilayerPerceptron((7, 5), learning_rate=0.01, alpha=0.01, standardize=False, **shared)
    theirs = MLPClassifier(
        (7, 5), learning_rate_init=0.01, alpha=1.5, nesterovs_momentum=False, **shared
    )
    ours.partial_fit(*IRIS)
    ours.moments_[:], ours.n_steps_ = 0, 0
    del theirs.partial_fit(*IRIS, classes=[0, 1, 2])._optimizer
    theirs.coefs_ = [layer[:, :-1].T.copy() for layer in ours.layers_]
    theirs.intercepts_ = [layer[:, -1].copy() for layer in ours.layers_]
    for _ in range(20):
        ours.partial_fit(*IRIS)
        theirs.partial_fit(*IRIS)
    assert_allclose(ours.loss_curve_[1:], theirs.loss_curve_[1:], rtol=1e-3)
    assert_allclose(ours.predict_proba(IRIS[0]), theirs.predict_proba(IRIS[0]), atol=1e-3)


def test_held_out_rows_stop_it_from_learning_noise():
    X, y = make_classification(1600, flip_y=0.3, random_state=0)
    model = MultilayerPerceptron().fit(X[:600], y[:600])
    free = MultilayerPerceptron(validation_fraction=0, max_iter=300, n_iter_no_change=None)
    assert model.converged_
    assert model.score(X[600:], y[600:]) > free.fit(X[:600], y[:600]).score(X[600:], y[600:])


def test_it_says_when_it_stops_short_or_overflows():
    with pytest.warns(NotConvergedWarning, match="after 3 epochs"):
        MultilayerPerceptron(max_iter=3).fit(*IRIS)
    with pytest.raises(InputError, match="overflowed"):
        MultilayerPerceptron(solver="sgd", learning_rate=1e9).fit(*IRIS)


def test_an_input_that_never_varied_has_no_effect():
    model = MultilayerPerceptron().fit(np.c_[SQUARE, [0.1] * 4], XOR)
    assert model.predict(np.c_[SQUARE, [1000] * 4]).tolist() == XOR

"""Sparse matrices, and scores by a target's name."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.metrics import accuracy_score, r2_score

from zoglog.bayes import BayesClassifier
from zoglog.cases import CaseRegressor
from zoglog.errors import InputError, LimitError
from zoglog.neural import Perceptron
from zoglog.relevance import RelevanceClassifier

pytestmark = pytest.mark.filterwarnings("ignore::zoglog.neural.NotConvergedWarning")
each_model = pytest.mark.parametrize(
    "model",
    [Perceptron(max_iter=5), RelevanceClassifier(), BayesClassifier(), CaseRegressor(n_trees=4)],
    ids=type,
)
X = np.random.default_rng(0).integers(3, size=(40, 2))
Y = (X[:, 0] > 0) ^ (np.arange(40) % 7 == 0)


@each_model
def test_a_score_takes_the_targets_name(model):
    table = {"a": X[:, 0], "b": X[:, 1], "c": Y * 1}
    model = clone(model).fit(table, "c")
    measure = accuracy_score if is_classifier(model) else r2_score
    expected = measure(Y * 1, model.predict(table), sample_weight=range(40))
    assert model.score(table, "c", range(40)) == pytest.approx(expected)
    with pytest.raises(InputError):
        model.score(table | {"c": ["yes"] * 40}, "c")


@each_model
def test_a_sparse_matrix_is_its_dense_one(model):
    cells = sparse.csr_matrix(X)
    one, other = clone(model).fit(cells, Y * 1), clone(model).fit(X, Y * 1)
    assert one.predict(cells).tolist() == other.predict(X).tolist()
    assert one.explain(cells[3]).text == other.explain(X[3]).text
    with pytest.raises(LimitError, match="10,000,000,000 cells"):
        one.predict(sparse.csr_matrix((100_000, 100_000)))

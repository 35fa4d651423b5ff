"""Sparse matrices, and scores by a target's name."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.metrics import accuracy_score, r2_score

from zoglog.bayes import BayesClassifier
from zoglog.cases import CaseClassifier, CaseRegressor
from zoglog.errors import InputError, LimitError
from zoglog.neural import MultilayerPerceptron, Perceptron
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


CLASSIFIERS = Perceptron, MultilayerPerceptron, BayesClassifier, CaseClassifier, RelevanceClassifier


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_a_table_and_its_own_file_have_the_same_labels(kind, tmp_path):
    table, path = {"a": X[:, 0], "ok": X[:, 0] > 0}, tmp_path / "ok.csv"
    path.write_text("a,ok\n" + "".join(f"{a},{a > 0}\n" for a in X[:, 0]))
    for taught, tried in ((table, path), (path, table)):
        model = kind().fit(taught, "ok")
        assert model.score(tried, "ok") == 1
        if hasattr(model, "partial_fit"):
            assert model.partial_fit(tried, "ok").score(taught, "ok") == 1


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_no_probability_is_above_1(kind):
    rows = np.random.default_rng(0).integers(9, size=(400, 3))
    model = kind().fit(rows[:200], rows[:200, 0] > 4)
    if hasattr(model, "predict_proba"):
        assert 0 <= model.predict_proba(rows).min() <= model.predict_proba(rows).max() <= 1
    if kind is CaseClassifier:
        assert not any("over 99" in str(model.explain(row)) for row in rows[:30])


@pytest.mark.parametrize("kind", [Perceptron, MultilayerPerceptron])
def test_rare_words_count_if_together_they_tell_the_class(kind):
    rng = np.random.default_rng(0)
    y, counts = rng.integers(2, size=600), np.zeros((600, 160))
    for row, own in zip(counts, y, strict=True):
        np.add.at(row, [*rng.integers(40, size=8), *(40 + 60 * own + rng.integers(60, size=2))], 1)
    words = sparse.csr_matrix(counts)
    assert kind().fit(words[:300], y[:300]).score(words[300:], y[300:]) > 0.96


def test_rare_flags_that_tell_nothing_are_ignored():
    rng = np.random.default_rng(0)
    rows = np.c_[rng.normal(size=(300, 20)), rng.permuted(np.eye(100, 15).repeat(3, 0), axis=0)]
    assert not Perceptron().fit(rows, rows[:, 0] > 0.5).coef_[:, 20:].any()


@each_model
def test_a_sparse_matrix_is_its_dense_one(model):
    cells = sparse.csr_matrix(X)
    one, other = clone(model).fit(cells, Y * 1), clone(model).fit(X, Y * 1)
    assert one.predict(cells).tolist() == other.predict(X).tolist()
    assert one.explain(cells[3]).text == other.explain(X[3]).text
    with pytest.raises(LimitError, match="10,000,000,000 cells"):
        one.predict(sparse.csr_matrix((100_000, 100_000)))

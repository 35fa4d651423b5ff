"""Inputs that real tables have, and that must not change an answer by accident."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier

from zoglog.cases import ESCBR, CaseRegressor
from zoglog.errors import InputError
from zoglog.estimators import Encoding, Features
from zoglog.neural import MultilayerPerceptron, Perceptron
from zoglog.relevance import RelevanceClassifier
from zoglog.tables import read_table

pytestmark = pytest.mark.filterwarnings("ignore::zoglog.neural.NotConvergedWarning")

ENCODED = [
    CaseRegressor(n_trees=20),
    ESCBR(5, 10),
    Perceptron("sigmoid", max_iter=30),
    MultilayerPerceptron(max_iter=60),
]
every_model = pytest.mark.parametrize("model", [*ENCODED, RelevanceClassifier()], ids=type)

X = np.random.default_rng(0).random((40, 2))
Y = np.repeat([0, 1], 20)


def scores(model, rows):
    return (
        model.predict_proba(rows)[:, 1] if is_classifier(model) else model.predict(rows)
    ).tolist()


@every_model
def test_a_named_index_is_no_feature(model):
    frame = pd.DataFrame(X, columns=["a", "b"])
    wanted = scores(clone(model).fit(frame, Y), frame)
    two = frame.set_index([pd.Index(Y, name="group"), pd.RangeIndex(40, name="id")])
    for indexed in (frame.rename_axis("id"), two):
        fitted = clone(model).fit(indexed, Y)
        assert fitted.feature_names_in_.tolist() == ["a", "b"]
        assert scores(fitted, frame) == scores(fitted, indexed) == wanted
        assert scores(clone(model).fit(X, Y), indexed) == wanted
    assert scores(clone(model).fit(two, "group"), frame) == wanted


def test_a_feature_of_the_model_may_come_as_the_index():
    frame = pd.DataFrame(X, columns=["a", "b"])
    model = Perceptron("sigmoid", max_iter=5).fit(frame, Y)
    assert scores(model, frame.set_index("a")) == scores(model, frame)


@every_model
def test_a_masked_cell_is_missing(model):
    mask = np.random.default_rng(1).random(X.shape) < 0.2
    gaps, masked = np.where(mask, np.nan, X), np.ma.array(np.where(mask, 999, X), mask=mask)
    plain, fitted = clone(model).fit(gaps, Y), clone(model).fit(masked, Y)
    assert scores(fitted, masked) == scores(fitted, list(masked)) == scores(plain, gaps)
    row = mask.any(axis=1).argmax()
    assert fitted.explain(masked[row]) == plain.explain(gaps[row])
    with pytest.raises(InputError, match=r"missing \(NaN\) \(row 21\)"):
        clone(model).fit(X, np.ma.masked_equal(Y, 1))


def test_masked_text_is_missing():
    cells = np.ma.masked_equal(np.array([["a"], ["b"], ["?"], ["a"]]), "?")
    assert ESCBR(2, 2).fit(cells, range(4)).features_.levels == [["a", "b"]]


@pytest.mark.parametrize("model", ENCODED, ids=type)
@pytest.mark.parametrize(("column", "rare"), [("port", None), ("port", "Z"), ("fare", None)])
def test_two_rows_cannot_swing_an_answer(model, column, rare):
    rng = np.random.default_rng(0)
    age, ports = rng.random(400), rng.choice(list("SCQ"), 400)
    table = {"age": age.tolist(), "port": ports.tolist(), "fare": rng.random(400).tolist()}
    survived = (age + rng.normal(0, 0.1, 400) > 0.5).astype(int)
    for row in (0, 1):
        table["age"][row], table[column][row], survived[row] = 0.3, rare, 1
    model = clone(model).fit(table, survived)
    assert scores(model, [{"age": 0.15, "port": "S", "fare": 0.5, column: rare}])[0] < 0.25


def test_a_column_of_small_groups_keeps_them():
    table = read_table({"shop": [f"s{at % 40}" for at in range(120)]})
    features = Features.of(table)
    coded = features.matrix(table)
    assert Encoding.of(features, coded)(coded[:40]).tolist() == np.eye(40).tolist()

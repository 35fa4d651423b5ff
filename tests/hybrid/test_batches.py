"""`ask_many` gives each row what `once` gives it, whatever other rows come with it."""

import datetime

import numpy as np
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from tests.specimens import MODELS, SPECIMENS, fitted
from zoglog import Term
from zoglog.bayes import BayesNet

ODD = [
    *["nan", "NaN", "NA", "na", "?", "", " ", "none", "None", "null", "unheard of", "1", "01"],
    *[None, float("nan"), float("inf"), 0, 1, 1.0, 2.5, 10**30, True, False],
    *[[1, 2], [], Term("f", "x"), datetime.date(2024, 5, 1)],
]


def assert_agree(kb, goal, usual, cells):
    def alone(cell):
        try:
            return kb.once(goal, X=cell)
        except Exception as error:
            return type(error)

    assert isinstance(alone(usual[0]), dict)
    # An error sends a batch back row by row, so each odd cell also gets a batch of its own.
    # Records with a NaN are read as a frame's, where 1.0 is 1, so the mixed batch has none.
    mixed = [cell for cell in cells if cell == cell]
    for batch in (*([*usual, cell] for cell in cells), [*usual, *mixed]):
        answers = kb.ask_many(goal, [{"X": cell} for cell in batch], errors="return")
        for cell, found in zip(batch, answers, strict=True):
            if isinstance(found, Exception):
                assert type(found) is alone(cell), (cell, found)
            elif found and type(found.get("Y")) is float:  # a matrix sums in another order
                assert alone(cell) == found | {"Y": pytest.approx(found["Y"], rel=1e-9)}, cell
            else:
                assert found == alone(cell), cell


@pytest.mark.parametrize("name", MODELS)
def test_each_learner(name, kb):
    specimen = SPECIMENS[name]
    kb.attach("m", fitted(name))
    respelt = [str(cell).upper() for cell in specimen.cells]
    assert_agree(kb, specimen.goal, specimen.cells, [*respelt, *ODD])


@pytest.mark.parametrize(
    "states", [["NA", "nan", "?"], [0, 1, 2], ["01", "1", "x"], [True, False, "None"]], ids=str
)
@pytest.mark.parametrize("asked", ["cause=a", "cause=S", "seen=S"])
def test_a_network_with_awkward_states(states, asked, kb):
    net = BayesNet().add("cause", ["a", "b"], table=[0.3, 0.7])
    kb.attach("m", net.add("seen", states, ["cause"], [[0.1, 0.2, 0.7], [0.5, 0.4, 0.1]]))
    assert_agree(kb, f"probability(m, {asked}, [seen=X], Y)", states, ODD)


def bare(table):
    return np.array([table["a"]], object if isinstance(table["a"][0], str) else float).T


def encoded(*first):
    encoder = OneHotEncoder(handle_unknown="ignore")
    return make_pipeline(*first, make_column_transformer((encoder, [0])), LinearRegression())


@pytest.mark.parametrize(
    ("model", "cells"),
    [
        (HistGradientBoostingRegressor(min_samples_leaf=1, max_iter=3), [1.0, 2.0, 3.0]),
        (encoded(), ["1", "b", "nan"]),
        (encoded(FunctionTransformer(lambda X: np.asarray(X).astype(str))), [1, 2, 3]),
    ],
    ids=["numbers", "text", "whole numbers as text"],
)
@pytest.mark.parametrize("frame", [pl.DataFrame, bare], ids=["named", "bare"])
def test_a_scikit_learn_estimator(model, cells, frame, kb):
    kb.attach("m", model.fit(frame({"a": cells}), [10, 20, 40]))
    assert_agree(kb, "predicts(m, [a=X], Y)", cells, ODD)
    for cell, expected in zip(cells, model.predict(frame({"a": cells})), strict=True):
        assert kb.once("predicts(m, [a=X], Y)", X=cell)["Y"] == pytest.approx(expected)

"""CaseClassifier on five UCI tables, and CaseRegressor on 50,000 rows, beside scikit-learn.

Every model has its defaults and one thread. The forest is given text one-hot encoded, and
histogram boosting is given it as categories.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import make_friedman1
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
)
from threadpoolctl import threadpool_limits

from benchmarks import classification
from benchmarks.harness import Row, best
from benchmarks.regression import rmse
from zoglog.cases import CaseClassifier, CaseRegressor


def run(quick: bool) -> Iterator[Row]:
    for kind in (CaseRegressor, CaseClassifier):
        kind(n_trees=2).fit(np.eye(4), range(4))  # loads the kernels
    with threadpool_limits(1):
        for name in ["hepatitis"] if quick else classification.CLASS_COLUMNS:
            yield classifier(name)
        yield regressor(200 if quick else 50_000)


def trial(model: Any, X: pd.DataFrame, y: pd.Series) -> tuple[float, float]:
    """Return the mean time to fit and predict, and the held-out accuracy."""
    splits, right = classification.splits(len(y)), []

    def work() -> None:
        for train, test in splits:
            model.fit(X.iloc[train], y.iloc[train])
            right.extend(model.predict(X.iloc[test]) == y.iloc[test])

    return best(work, 1) / len(splits), float(np.mean(right))


def classifier(name: str) -> Row:
    X, y = classification.load(name)
    texts = X.columns.difference(X.select_dtypes("number").columns)
    ours, accuracy = trial(CaseClassifier(), X, y)
    forest = trial(RandomForestClassifier(random_state=0), pd.get_dummies(X), y)
    # Its early stopping cannot split a class that has one row.
    stopping = "auto" if y.value_counts().min() > 5 else False
    boosted = HistGradientBoostingClassifier(early_stopping=stopping, random_state=0)
    boosting = trial(boosted, X.astype(dict.fromkeys(texts, "category")), y)
    note = f"accuracy {accuracy:.3f}; forest {forest[1]:.3f}, boosting {boosting[1]:.3f}"
    note += " **missed**" * (accuracy < max(forest[1], boosting[1]) - 0.01)
    peer, theirs = min(("random forest", forest[0]), ("boosting", boosting[0]), key=lambda p: p[1])
    return Row(f"CaseClassifier, fit and predict, {name}", ours, peer, theirs, None, note)


def regressor(size: int) -> Row:
    X, y = make_friedman1(size + 5000, noise=1, random_state=0)
    models = CaseRegressor(), RandomForestRegressor(random_state=0)
    ours, theirs = (best(partial(model.fit, X[:size], y[:size]), 1) for model in models)
    errors = [rmse(model.predict(X[size:]) - y[size:]) for model in models]
    note = f"RMSE {errors[0]:.3f} against {errors[1]:.3f}"
    work = f"CaseRegressor.fit, Friedman 1 ({size:,} rows)"
    return Row(work, ours, "random forest", theirs, 2, note)

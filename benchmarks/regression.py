"""The regression data sets, and the cross-validation that the accuracy scripts share."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import click
import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold

from benchmarks.harness import data

FOLDS = 10

# name -> (file, its separator, the columns of the features, the column of the first target)
SETS = {
    "yacht": ("yacht_hydrodynamics.data", r"\s+", slice(6), 6),
    "grid": ("Data_for_UCI_named.csv", ",", slice(12), 12),
    "real estate": ("real_estate_valuation.xlsx", None, slice(1, 7), 7),
    "red wine": ("winequality-red.csv", ";", slice(11), 11),
    "white wine": ("winequality-white.csv", ";", slice(11), 11),
    "concrete": ("Concrete_Data.xls", None, slice(8), 8),
    "energy": ("ENB2012_data.xlsx", None, slice(8), 8),
    "gas turbine": ("gt_2015.csv", ",", slice(9), 9),
    "Portuguese": ("student-por.csv", ";", slice(30), 30),
    "maths": ("student-mat.csv", ";", slice(30), 30),
}
# Sets that played no part in choosing any default.
OTHER_SETS = {
    "diabetes": lambda: datasets.load_diabetes(return_X_y=True),
    "Friedman 1": lambda: datasets.make_friedman1(1000, noise=1, random_state=0),
    "Friedman 3": lambda: datasets.make_friedman3(1000, noise=0.1, random_state=0),
    "digits as numbers": lambda: datasets.load_digits(return_X_y=True),
    "gas turbine, NOx": lambda: _other_target("gas turbine", "NOX"),
    "maths, final grade": lambda: _other_target("maths", "G3"),
}
DISTINCT = ", distinct"

cache_option = click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep each fold's predictions in this folder, and reuse those that are there.",
)


def _frame(name: str) -> pd.DataFrame:
    file, separator, _, _ = SETS[name]
    path = data() / "regression" / file
    if separator is None:
        frame = pd.read_excel(path, engine="calamine")
    else:
        frame = pd.read_csv(path, sep=separator, header=None if name == "yacht" else 0)
    return frame.rename(columns=lambda column: str(column).strip())


def _other_target(name: str, target: str) -> tuple[pd.DataFrame, pd.Series]:
    frame = _frame(name)
    return frame.iloc[:, SETS[name][2]], frame[target]


def load(name: str) -> tuple[pd.DataFrame, np.ndarray]:
    """Return a set's features and first target. The suffix `DISTINCT` drops repeated rows."""
    if name in OTHER_SETS:
        features, target = OTHER_SETS[name]()
        return pd.DataFrame(features), np.asarray(target, float)
    frame = _frame(name.removesuffix(DISTINCT))
    _, _, features, target = SETS[name.removesuffix(DISTINCT)]
    if name.endswith(DISTINCT):
        frame = frame.drop_duplicates(frame.columns[features])
    return frame.iloc[:, features], frame.iloc[:, target].to_numpy(float)


def numeric(features: pd.DataFrame) -> np.ndarray:
    """Return the features with text one-hot encoded, as scikit-learn's models need them."""
    return pd.get_dummies(features, drop_first=True).to_numpy(float)


def held_out(
    key: str, predict: Callable, features, target: np.ndarray, cache: Path | None
) -> np.ndarray:
    """Return ``predict(train features, train target, test features)`` for every row."""
    rows = getattr(features, "iloc", features)
    parts, order = [], []
    for fold, (train, test) in enumerate(KFold(FOLDS, shuffle=True, random_state=0).split(target)):
        stored = cache and cache / f"{key}-{fold}.npy"
        if stored and stored.exists():
            part = np.load(stored)
        else:
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                part = predict(rows[train], target[train], rows[test])
            if stored:
                stored.parent.mkdir(parents=True, exist_ok=True)
                np.save(stored, part)
        parts.append(part)
        order.append(test)
    return np.concatenate(parts)[np.argsort(np.concatenate(order))]


def errors(key: str, model, features, target: np.ndarray, cache: Path | None) -> np.ndarray:
    """Return a model's held-out error on every row."""
    guess = held_out(key, lambda x, y, new: model.fit(x, y).predict(new), features, target, cache)
    return guess - target


def rmse(error: np.ndarray) -> float:
    return float(np.sqrt(np.mean(error**2)))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, row by row."""
    click.echo(f"\n| {' | '.join(header)} |\n{'| --- ' * len(header)}|")
    for row in rows:
        cells = (f"{cell:#.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        click.echo(f"| {' | '.join(cells)} |")

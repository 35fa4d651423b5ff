"""A `TableEstimator`'s error on held-out rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.model_selection import KFold

from zoglog.errors import InputError
from zoglog.progress import Progress
from zoglog.tables import Table


@dataclass
class CrossValidation:
    """Each target's scores, and each row's held-out prediction as `predict_columns` gives it."""

    scores: dict[str, dict[str, float]]
    predictions: dict[str, list[Any]]

    def __str__(self) -> str:
        return "\n".join(
            f"{target}: "
            + ", ".join(f"{name.replace('_', ' ')} {score:.4g}" for name, score in scores.items())
            for target, scores in self.scores.items()
        )


def cross_validate(
    model: Any, table: Table, target: str | list[str], folds: int = 10, seed: int = 0
) -> CrossValidation:
    """Score a model by shuffled cross-validation, beside always guessing the mean or the mode."""
    if folds > len(table):
        raise InputError(f"{folds} folds need {folds} rows, but the table has {len(table)}.")
    checker = clone(model)
    _, truth = checker._training(table, target)  # so that an error cites the row of the file
    predictions: dict[str, Any] = {}
    progress = Progress("Folds", folds)
    for done, parts in enumerate(KFold(folds, shuffle=True, random_state=seed).split(truth), 1):
        train, test = (table.take(rows.tolist()) for rows in parts)
        for name, column in clone(model).fit(train, target).predict_columns(test).items():
            predictions.setdefault(name, np.empty(len(table), object))[parts[1]] = column.tolist()
        progress.update(done)
    score = _class_scores if is_classifier(model) else _number_scores
    scores = {
        name: score(column, predictions[f"predicted {name}"])
        for name, column in zip(checker.target_names_, truth.reshape(len(table), -1).T, strict=True)
    }
    return CrossValidation(scores, {name: list(column) for name, column in predictions.items()})


def _class_scores(truth: Any, guess: Any) -> dict[str, float]:
    commonest = np.unique(truth, return_counts=True)[1].max()
    return {
        "accuracy": float(np.mean(truth == guess)),
        "baseline_accuracy": float(commonest / len(truth)),
    }


def _number_scores(truth: Any, guess: Any) -> dict[str, float]:
    error = np.abs(truth - guess.astype(float))
    return {
        "rmse": float(np.sqrt(np.mean(error**2))),
        "median_absolute_error": float(np.median(error)),
        "baseline_rmse": float(truth.std()),
    }

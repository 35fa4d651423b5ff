"""Learning curves, which show what knowing the relevant attributes is worth."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from sklearn.base import clone

from zoglog.arguments import Seed, generator
from zoglog.errors import InputError
from zoglog.estimators.charts import axes
from zoglog.estimators.inputs import without_index
from zoglog.relevance.classifier import RelevanceClassifier
from zoglog.tables import read_table
from zoglog.tables.table import Name

__all__ = ["plot_learning_curves"]


def plot_learning_curves(
    table: Any,
    target: Name,
    sizes: Sequence[int] | None = None,
    *,
    model: RelevanceClassifier | None = None,
    repeats: int = 10,
    random_state: Seed = 0,
    ax: Axes | None = None,
) -> Axes:
    """Plot held-out accuracy by training size, for the classifier and for a plain tree.

    Each of `repeats` shuffles holds out a third of the rows, and at most 1,000. The plain tree
    is the classifier's own, given every attribute. Bands show the middle half of the shuffles.

    Returns:
        The matplotlib Axes, which has one line for each learner.
    """
    table = read_table(without_index(table, [target]), expected=target)
    target = table.name(target)
    held = min(len(table) // 3, 1000)
    most = len(table) - held
    if sizes is None:
        sizes = np.unique(
            np.linspace(0, min(most, 400), 11)[1:].round().clip(1).astype(int)
        ).tolist()
    if not (held and repeats > 0 and len(sizes) and min(sizes) > 0 and max(sizes) <= most):
        raise InputError(
            f"A learning curve needs 3 rows or more, a repeat, and sizes from 1 to {most:,}."
        )
    model = RelevanceClassifier() if model is None else model
    learners = {"relevance, then a tree": model, "plain tree": RelevanceClassifier(max_size=0)}
    scores = np.zeros((len(learners), repeats, len(sizes)))
    rng = generator(random_state)
    for repeat in range(repeats):
        drawn = table.take(rng.permutation(len(table))[: held + max(sizes)].tolist())
        test = drawn.take(range(held))
        for step, size in enumerate(sizes):
            train = drawn.take(range(held, held + size))
            for place, learner in enumerate(learners.values()):
                fitted = clone(learner).fit(train, target)
                scores[place, repeat, step] = fitted.score(test, test.column(target))
    ax = axes(ax)
    for label, runs in zip(learners, scores, strict=True):
        (line,) = ax.plot(sizes, runs.mean(axis=0), marker="o", label=label)
        low, high = np.percentile(runs, [25, 75], axis=0)
        ax.fill_between(sizes, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    ax.set(xlabel="training rows", ylabel="accuracy on held-out rows")
    ax.legend(frameon=False)
    return ax

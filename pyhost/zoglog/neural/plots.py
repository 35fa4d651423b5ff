"""Plots of a classifier's boundary and of its loss."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from zoglog.estimators import Floats
from zoglog.estimators.charts import axes

_GRID = 200


def plot_loss(losses: Sequence[float], name: str, ax: Axes | None) -> Axes:
    """Plot a loss against the epoch."""
    ax = axes(ax)
    ax.plot(range(1, len(losses) + 1), losses, marker="." if len(losses) < 50 else None)
    ax.xaxis.set_major_locator(
        MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
    )
    ax.set(xlabel="epoch", ylabel=name, ylim=(0, None))
    return ax


def plot_boundary(
    scores: Callable[[Floats], Floats],
    inputs: Floats,
    positions: Any,
    labels: Sequence[Any],
    features: Mapping[str, int],
    ax: Axes | None,
) -> Axes:
    """Shade where each class scores highest over two columns of `inputs`, and mark the rows."""
    ax, columns = axes(ax), list(features.values())
    points = inputs[:, columns]
    margins = np.where(np.ptp(points, axis=0) > 0, 0.15 * np.ptp(points, axis=0), 1.0)
    across, up = np.linspace(points.min(axis=0) - margins, points.max(axis=0) + margins, _GRID).T
    line, rows = np.tile(inputs.mean(axis=0), (_GRID, 1)), []
    for height in up:
        line[:, columns[0]], line[:, columns[1]] = across, height
        rows.append(scores(line))
    grid, marks = np.array(rows), []
    runner_up, best = np.moveaxis(np.sort(grid)[..., -2:], -1, 0)
    for at in range(len(labels)):
        lead = grid[..., at] - np.where(grid[..., at] == best, runner_up, best)
        if lead.max() > 0:
            ax.contourf(across, up, lead, [0, np.inf], colors=f"C{at}", alpha=0.2)
        here = points[positions == at].T
        marks.append(ax.scatter(*here, color=f"C{at}", marker="os^D"[at % 4], ec="white", zorder=2))
    names = list(map(str, labels))
    if (wrong := scores(inputs).argmax(axis=1) != positions).any():
        x, y = points[wrong].T
        marks.append(ax.scatter(x, y, s=160, fc="none", ec="black", zorder=3))
        names.append("wrong")
    legend = ax.legend(marks, names, loc="upper left", bbox_to_anchor=(1, 1))
    first, second = features
    for text in (*legend.get_texts(), ax.set_xlabel(first), ax.set_ylabel(second)):
        text.set_parse_math(False)
    return ax

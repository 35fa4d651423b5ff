"""Plots of belief over time. Steps are numbered from 1."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from zoglog.temporal import arrays
from zoglog.temporal.estimates import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["plot_beliefs", "plot_estimate"]

_MOST_POINTS = 4000  # more than a picture has pixels across
_MOST_LABELS = 10  # the colours repeat after that


def plot_beliefs(
    beliefs: Any, states: Sequence[Any] | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Plot time × state probabilities as stacked bands. Very long sequences are averaged."""
    beliefs = arrays.finite(beliefs, "beliefs", (None, None if states is None else len(states)))
    ax = _axes(ax)
    firsts = np.arange(0, len(beliefs), -(-len(beliefs) // _MOST_POINTS))
    edges = np.append(firsts, len(beliefs))
    shown = np.add.reduceat(beliefs, firsts) / np.diff(edges)[:, None]
    bands = ax.stackplot(edges + 0.5, np.vstack([shown, shown[-1]]).T, step="post", alpha=0.85)
    ax.set(xlim=(0.5, len(beliefs) + 0.5), ylim=(0, 1), ylabel="probability")
    _legend(ax, bands[::-1], (range(len(bands)) if states is None else states)[::-1])
    return ax


def plot_estimate(
    estimate: Estimate, states: Sequence[Any] | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Plot each component's mean over time, in a band of two standard deviations."""
    means = arrays.finite(estimate.means, "means", (None, None if states is None else len(states)))
    ax = _axes(ax)
    steps, lines = np.arange(1, len(means) + 1), []
    thin = slice(None, None, -(-len(means) // _MOST_POINTS))
    for mean, spread in zip(means.T, np.atleast_2d(estimate.deviations).T, strict=True):
        lines += ax.plot(steps, mean)
        low, high = (mean - 2 * spread)[thin], (mean + 2 * spread)[thin]
        ax.fill_between(steps[thin], low, high, color=lines[-1].get_color(), alpha=0.2, lw=0)
    ax.set_ylabel("mean ± 2 sd")
    _legend(ax, lines, [f"x{at}" for at in range(len(lines))] if states is None else states)
    return ax


def _axes(ax: "Axes | None") -> "Axes":
    from matplotlib.ticker import MaxNLocator

    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=(8, 3), layout="constrained")
    ax.set_xlabel("step")
    ax.xaxis.set_major_locator(
        MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
    )
    return ax


def _legend(ax: "Axes", artists: Sequence[Any], names: Sequence[Any]) -> None:
    if len(names) <= _MOST_LABELS:
        labels = [str(name) for name in names]
        legend = ax.legend(artists, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        for text in legend.get_texts():
            text.set_parse_math(False)

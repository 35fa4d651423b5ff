"""Pictures of case-based models."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from zoglog.estimators import Array
from zoglog.estimators.charts import axes
from zoglog.sentences import figure

_SHOWN = 8


def waterfall(data: Mapping[str, Any], ax: Axes | None) -> Axes:
    """Draw the `data` of a `CaseRegressor`'s explanation."""
    ax = axes(ax)
    ranked = sorted(data["adaptation"].items(), key=lambda item: -abs(item[1]))
    bars = [(f"{name} = {figure(data['query'][name])}", shift) for name, shift in ranked[:_SHOWN]]
    if rest := ranked[_SHOWN:]:
        bars.append((f"{len(rest)} other features", sum(shift for _, shift in rest)))
    shifts = np.array([shift for _, shift in bars])
    starts = data["average"] + np.cumsum(shifts) - shifts
    colours = np.where(shifts > 0, "C0", "C1")
    drawn = ax.barh(np.arange(len(bars)) + 1, shifts, left=starts, color=colours)
    ax.bar_label(drawn, [figure(shift, signed=True) for shift in shifts], padding=3)
    for place, value in ((0, data["average"]), (len(bars) + 1, data["prediction"])):
        ax.plot(value, place, "ko")
        ax.annotate(figure(value), (value, place), (6, -3), textcoords="offset points")
    labels = ["average of the precedents", *(label for label, _ in bars), "estimate"]
    ax.set_yticks(range(len(labels)), labels, parse_math=False)
    ax.set_xlabel(data["target"], parse_math=False)
    ax.use_sticky_edges = False
    ax.margins(x=0.2)
    ax.invert_yaxis()
    return ax


def evolution(history: Array, names: Sequence[str], title: str, ax: Axes | None) -> Axes:
    """Draw probabilities (iterations x algorithms) as stacked bands."""
    ax = axes(ax)
    ax.stackplot(np.arange(len(history)), history.T, labels=names)
    ax.set(xlabel="iteration", ylabel="probability", title=title)
    ax.set(xlim=(0, len(history) - 1), ylim=(0, 1))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, reverse=True)
    return ax

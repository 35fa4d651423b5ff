"""Where a chart goes: on the user's Axes, in a new figure, or in a file."""

from collections.abc import Iterator
from contextlib import contextmanager

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from zoglog.explanation.drawing import save_figure
from zoglog.files import PathLike

_SIZE = 6.4, 4


def axes(ax: Axes | None) -> Axes:
    """Return `ax`, or without one the Axes of a new figure that pyplot can show."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=_SIZE, layout="constrained")[1]


@contextmanager
def chart_file(path: PathLike) -> Iterator[Axes]:
    """Yield Axes, and then write what is on them. It needs no screen."""
    figure = Figure(figsize=_SIZE, layout="constrained")
    yield figure.subplots()
    save_figure(figure, path)

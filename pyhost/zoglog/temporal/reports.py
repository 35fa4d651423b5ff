"""The results of any temporal model as named columns, for printing and for table files."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from zoglog.errors import InputError
from zoglog.explanation import Explanation
from zoglog.tables import Table, read_table
from zoglog.temporal.dynamic import DynamicBayesNet
from zoglog.temporal.estimates import Estimate
from zoglog.temporal.kalman import KalmanFilter
from zoglog.temporal.model_files import Model
from zoglog.temporal.observations import read_steps
from zoglog.temporal.particles import ParticleFilter
from zoglog.temporal.plots import plot_beliefs, plot_estimate

__all__ = ["Report", "grouped"]

Columns = dict[str, list[Any]]


class Report:
    """A model with its observations: a table file, or texts with ``?`` for a missing one."""

    def __init__(
        self,
        model: Model,
        source: Path | Sequence[str],
        columns: Sequence[str] = (),
        **reading: Any,
    ) -> None:
        self.model = model
        self.observations: Any
        self.table: Table | None = None
        if isinstance(source, Path):
            self.table, self.observations = _read(model, source, columns, reading)
        else:
            self.observations = [self._step(text) for text in source]

    def _step(self, text: str) -> Any:
        if text.strip() in ("", "?"):
            return None
        if getattr(self.model, "symbols", None):
            return text
        if not isinstance(self.model, DynamicBayesNet):
            return [None if cell == "?" else cell for cell in text.split()]
        findings = [finding.partition("=") for finding in text.split()]
        if not all(state for _, _, state in findings):
            raise InputError(f"Expected VARIABLE=STATE, but got {text!r}.")
        return {variable: state for variable, _, state in findings}

    def beliefs(self, smooth: bool = False, particles: int | None = None, seed: int = 0) -> Any:
        """Filter or smooth."""
        if particles is None:
            return (self.model.smooth if smooth else self.model.filter)(self.observations)
        if not isinstance(self.model, DynamicBayesNet):
            raise InputError("Particles are for dynamic networks. This model is always exact.")
        return ParticleFilter(self.model, particles, seed).filter(self.observations)

    def columns(self, beliefs: Any) -> Columns:
        """Return beliefs over time, beside the table's own columns."""
        return self._beside(self._named(beliefs))

    def _beside(self, results: Columns) -> Columns:
        given: Columns = {"step": list(range(1, len(self.observations) + 1))}
        if self.table is not None:
            written = self.table.as_written(used=False)
            given |= {name: written.column(name) for name in written.names}
        return _merged(given, results)

    def _named(self, beliefs: Any) -> Columns:
        if isinstance(self.model, DynamicBayesNet):
            names = [f"{name}={state}" for name in beliefs for state in self.model.states(name)]
            return _columns(names, np.hstack(list(beliefs.values())))
        if isinstance(self.model, KalmanFilter):
            return _estimated(self.model.states, beliefs)
        return _columns(self.model.states, beliefs)

    def prediction(self, steps: int) -> Columns:
        """Return the belief `steps` after the last observation."""
        belief = self._named(self.model.predict(self.observations, steps))
        return {"step": [len(self.observations) + steps]} | belief

    def forecast(self, steps: int) -> Columns:
        """Return what to expect of each of the next `steps` observations."""
        model, first = self.model, len(self.observations) + 1
        expected: Any = model.forecast(self.observations, steps)
        if isinstance(model, DynamicBayesNet):
            columns = self._named(expected)
        elif isinstance(expected, Estimate):
            numbered = [f"y{at}" for at in range(expected.means.shape[1])]
            columns = _estimated(_features(model) or numbered, expected)
        else:
            columns = _columns(getattr(model, "symbols", ()), expected)
        return _merged({"step": list(range(first, first + steps))}, columns)

    def path(self) -> Columns:
        """Return the likeliest sequence of states. A Kalman filter's is its smoothed mean."""
        if isinstance(self.model, KalmanFilter):
            means = self.model.smooth(self.observations).means.T.tolist()
            return self._beside(dict(zip(self.model.states, means, strict=True)))
        path = self.model.most_likely_path(self.observations)
        return self._beside({"state": path} if isinstance(path, list) else path)

    def likelihood(self, following: str | None = None) -> dict[str, float | None]:
        """Return the log-likelihood (None if impossible), and that `following` comes next."""
        score = self.model.log_likelihood(self.observations)
        result = {"log_likelihood": None if score == -math.inf else score}
        if following is not None:
            result["next"] = self.model.next_likelihood(self.observations, self._step(following))
        return result

    def explain(self, about: str | None) -> Explanation:
        """Explain the last belief in a state, or in a network's ``VARIABLE[=STATE]``."""
        if not isinstance(self.model, DynamicBayesNet):
            return self.model.explain(self.observations, about)
        variable, _, state = (about or self.model.variables[0]).partition("=")
        return self.model.explain(self.observations, variable, state or None)

    def draw(self, beliefs: Any, path: Path) -> None:
        """Save a plot of beliefs over time, with a panel for each variable or component."""
        from matplotlib.figure import Figure

        from zoglog.explanation.drawing import save_figure

        parts = self._parts(beliefs)
        figure = Figure(figsize=(8, min(1 + 1.8 * len(parts), 100)), layout="constrained")
        axes = figure.subplots(len(parts), squeeze=False, sharex=True)[:, 0]
        for ax, (names, part) in zip(axes, parts, strict=True):
            (plot_estimate if isinstance(part, Estimate) else plot_beliefs)(part, names, ax)
            ax.label_outer()
        save_figure(figure, path)

    def _parts(self, beliefs: Any) -> list[tuple[Sequence[Any], Any]]:
        model = self.model
        if isinstance(model, DynamicBayesNet):
            return [([f"{v} = {s}" for s in model.states(v)], beliefs[v]) for v in beliefs]
        if isinstance(model, KalmanFilter):
            means, spread = beliefs
            return [
                ([name], Estimate(means[:, [at]], spread[:, at, at, None, None]))
                for at, name in enumerate(model.states)
            ]
        return [(model.states, beliefs)]


def _columns(names: Sequence[Any], matrix: Any) -> Columns:
    return dict(zip(map(str, names), np.atleast_2d(matrix).T.tolist(), strict=True))


def _estimated(names: Sequence[Any], estimate: Estimate) -> Columns:
    matrix = np.hstack([estimate.means, estimate.deviations])
    return _columns([*names, *(f"sd({name})" for name in names)], matrix)


def _merged(given: Columns, results: Columns) -> Columns:
    return {f"{n} (given)" if n in results else n: cells for n, cells in given.items()} | results


def _features(model: Model | None) -> Sequence[str] | None:
    return getattr(getattr(model, "emission", model), "features", None)


def _read(
    model: Model | None, path: Path, columns: Sequence[str], reading: dict[str, Any]
) -> tuple[Table, Table]:
    """Return a whole table, and the `columns` of it, or else those that the model observes."""
    usual = model.observed if isinstance(model, DynamicBayesNet) else _features(model)
    return read_steps(path, columns or usual, getattr(model, "symbols", None) or (), **reading)


def grouped(
    path: Path, columns: Sequence[str], by: str | None, model: Model | None, **reading: Any
) -> list[Any]:
    """Read one sequence from a table file, or one for each value in the column `by`."""
    if by is None:
        return [_read(model, path, columns, reading)[1]]
    table = read_table(path, **reading, lazy=True)
    names = table.select(columns or [name for name in table.names if name != table.name(by)]).names
    codes, levels = table.codes(by)
    if (codes < 0).any():
        raise InputError(f"{table.source(int(codes.argmin()))} has no {by}.")
    groups = np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum()[:-1])
    return [table.select(names).take(rows.tolist()) for rows in groups[: len(levels)]]

"""Kalman filters and smoothers."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from zoglog.arguments import choice, number, whole
from zoglog.errors import InputError, LimitError
from zoglog.explanation import Explanation
from zoglog.files import PathLike
from zoglog.temporal import arrays, documents
from zoglog.temporal.arrays import Floats
from zoglog.temporal.estimates import Estimate
from zoglog.temporal.fitting import climb, encode_each, split
from zoglog.temporal.kalman_fitting import NOISES, Fitter, structural
from zoglog.temporal.observations import Names, as_table, feature_names, is_table, measurements
from zoglog.temporal.plots import plot_estimate
from zoglog.temporal.streams import Stream
from zoglog.terms import Term
from zoglog.versioned import Format

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["KalmanFilter"]


class _Run(NamedTuple):
    estimate: Estimate
    score: float
    last: tuple[Floats, Floats]  # a mean, and the root of its covariance


class KalmanFilter:
    """A linear Gaussian model: x' = F x + B u + process noise, and y = H x + observation noise.

    A covariance may be a matrix, its diagonal or one variance, and may be singular. Observations
    are steps × features or a table. Any value may be missing, as None or NaN.

    Args:
        transition: F, state × state.
        observation: H, feature × state.
        process_noise: The covariance Q.
        observation_noise: The covariance R.
        start_mean: The state's mean at the first observation.
        start_covariance: Its covariance then.
        control: B, state × input. Row t of ``controls=`` acts on the way into step t, so the
            first row has no effect.
        states: Names for the components of the state.
        features: The columns that hold the features, where observations come as a table.

    Attributes:
        history_: After `fit` or `learn`, the log-likelihood before each iteration.
        converged_: Whether the last iteration gained less than the tolerance.
        revision: A counter that grows whenever the model is changed in place.

    >>> level = KalmanFilter(1, 1, 0.1, 1, start_mean=0, start_covariance=1)
    >>> level.filter([2.0, None]).means.round(3).tolist()
    [[1.0], [1.0]]
    """

    FORMAT = Format("zoglog Kalman filter", "a Kalman filter")

    def __init__(
        self,
        transition: Any,
        observation: Any,
        process_noise: Any,
        observation_noise: Any,
        start_mean: Any,
        start_covariance: Any,
        control: Any = None,
        states: Iterable[str] | None = None,
        features: Iterable[str] | None = None,
    ) -> None:
        n = len(arrays.finite(transition, "transition", (None, None)))
        self._matrices = {
            "transition": arrays.finite(transition, "transition", (n, n)),
            "observation": arrays.finite(observation, "observation", (None, n)),
            "start_mean": arrays.finite(start_mean, "start_mean", (n,)),
        }
        m, self._roots = len(self._matrices["observation"]), {}
        for name, given, size in (
            ("process_noise", process_noise, n),
            ("observation_noise", observation_noise, m),
            ("start_covariance", start_covariance, n),
        ):
            self._matrices[name], root = arrays.covariance(given, name, size)
            self._roots[name] = np.ascontiguousarray(root)
        if control is not None:
            self._matrices["control"] = arrays.finite(control, "control", (n, None))
        self._states = Names([f"x{i}" for i in range(n)] if states is None else states, n, "state")
        self.states = self._states.values
        self.features = feature_names(features, m)
        self.revision = 0

    @property
    def matrices(self) -> dict[str, Floats]:
        """The model's arrays, by the names of the constructor's arguments."""
        return {name: arrays.frozen(matrix) for name, matrix in self._matrices.items()}

    def __repr__(self) -> str:
        m, n = self._matrices["observation"].shape
        return f"<KalmanFilter with {n} state components and {m} features>"

    def _values(self, observations: Any) -> Floats:
        return measurements(observations, len(self._matrices["observation"]), self.features)

    def _inputs(self, controls: Any, steps: int) -> Floats | None:
        control = self._matrices.get("control")
        if control is None:
            if controls is not None:
                raise InputError("controls were given, but the model has no control matrix.")
            return None
        if controls is None:
            raise InputError("The model has a control matrix, so it needs controls for each step.")
        inputs = measurements(controls, control.shape[1])
        if steps:
            arrays.finite(inputs, "controls", (steps, None))
        return inputs

    def _run(
        self,
        values: Floats,
        controls: Any,
        keep: str = "",
        last: tuple[Floats, Floats] | None = None,
        time: int = 0,
    ) -> _Run:
        """Filter, and keep nothing, the ``filtered`` estimates or the ``smoothed`` ones."""
        from zoglog.temporal.kalman_kernels import backward, forward

        n, matrices, roots = len(self.states), self._matrices, self._roots
        steps, stored = len(values) * bool(keep), len(values) * (keep == "smoothed")
        arrays.check_cells(steps, n * n * (3 if stored else 1))
        means, covariances = np.empty((steps, n)), np.empty((steps, n, n))
        trail = np.empty(stored, np.int64), np.empty((stored, n)), np.empty((stored, 3, n, n))
        mean, root = map(np.copy, last or (matrices["start_mean"], roots["start_covariance"]))
        inputs = self._inputs(controls, len(values))
        score, failed = forward(
            matrices["transition"],
            matrices["observation"],
            roots["process_noise"],
            roots["observation_noise"],
            values,
            np.empty((0, 0)) if inputs is None else inputs @ matrices["control"].T,
            last is None,
            mean,
            root,
            means,
            covariances[: steps - stored],
            *trail,
        )
        if not (abs(root).max() < 1e150 and np.isfinite(mean).all()):
            raise LimitError("The state's mean or variance overflows: the model is unstable.")
        if failed >= 0:
            raise InputError(
                f"Observation {time + failed + 1} has no variance in this model, as if it were "
                "known already. Give observation_noise a positive variance."
            )
        if stored:
            backward(*trail, means, covariances)
        return _Run(Estimate(means, covariances), score, (mean, root))

    def filter(self, observations: Any, controls: Any = None) -> Estimate:
        """Return each step's estimate, given the observations up to it."""
        return self._run(self._values(observations), controls, "filtered").estimate

    def smooth(self, observations: Any, controls: Any = None) -> Estimate:
        """Return each step's estimate, given all the observations."""
        return self._run(self._values(observations), controls, "smoothed").estimate

    def predict(self, observations: Any = (), steps: int = 1, controls: Any = None) -> Estimate:
        """Return the estimate `steps` after the last observation. `controls` go that far too."""
        values = self._values(observations)
        arrays.check_cells(whole("steps", steps), values.shape[1])
        unseen = np.full((steps, values.shape[1]), np.nan)
        mean, root = self._run(np.vstack([values, unseen]), controls).last
        return Estimate(mean, root @ root.T)

    def forecast(self, observations: Any = (), steps: int = 1, controls: Any = None) -> Estimate:
        """Return each of the next `steps` readings, with its noise. `controls` go that far too."""
        values, sensors = self._values(observations), self._matrices["observation"]
        arrays.check_cells(whole("steps", steps, 1), len(sensors) ** 2)
        values = np.vstack([values, np.full((steps, len(sensors)), np.nan)])
        last, final = self._before_last(values, controls, steps)
        means, covariances = self._run(values[-steps:], final, "filtered", last).estimate
        noise = self._matrices["observation_noise"]
        return Estimate(means @ sensors.T, sensors @ covariances @ sensors.T + noise)

    def log_likelihood(self, observations: Any, controls: Any = None) -> float:
        """Return the natural log of the observations' density."""
        return self._run(self._values(observations), controls).score

    def next_likelihood(self, observations: Any, observation: Any, controls: Any = None) -> float:
        """Return the density of `observation` coming next. `controls` go that far too."""
        values = np.vstack([self._values(observations), self._values([observation])])
        last, final = self._before_last(values, controls)
        return float(np.exp(self._run(values[-1:], final, "", last, len(values) - 1).score))

    def _before_last(self, values: Floats, controls: Any, count: int = 1) -> tuple[Any, Any]:
        """Return the state before the last `count` values, and the controls of those steps."""
        earlier = final = controls = self._inputs(controls, len(values))
        if controls is not None:
            earlier, final = controls[:-count], controls[-count:]
        return self._run(values[:-count], earlier).last if len(values) > count else None, final

    def fit(
        self,
        sequences: Any,
        controls: Any = None,
        *,
        learn: str | Iterable[str] = NOISES,
        max_iter: int = 100,
        tol: float = 1e-6,
    ) -> Self:
        """Improve some of the matrices in place, by EM.

        A diagonal covariance stays diagonal, and a variance of zero stays zero.

        Args:
            sequences: One sequence, or a list of them.
            controls: The controls of that sequence, or a list with those of each.
            learn: The matrices to change, by the names of the constructor's arguments.
            max_iter: The most iterations.
            tol: Stop when an iteration gains less log-likelihood than this, per observation.
        """
        names = list(dict.fromkeys([learn] if isinstance(learn, str) else learn))
        for name in names or [""]:
            choice("A name in learn", name, list(self._matrices))
        parts = encode_each(self._values, split(sequences, len(self._matrices["observation"])))
        given: list[Any] = [None] * len(parts)
        if controls is not None:
            given = split(controls, self._matrices.get("control", np.empty((0, 1))).shape[1])
        if len(given) != len(parts):
            raise InputError(f"There are {len(parts)} sequences, but controls for {len(given)}.")
        runs = [
            (values, self._inputs(inputs, len(values)))
            for values, inputs in zip(parts, given, strict=True)
            if not np.isnan(values).all()
        ]
        if not runs:
            raise InputError("There are no observations to learn from.")
        steps = sum(len(values) for values, _ in runs)
        arrays.check_cells(steps, 12 * len(self.states) ** 2)
        fitter = Fitter(KalmanFilter, self._matrices, runs, names, number("tol", tol) * steps)
        best, history, converged = climb(fitter.improved, self._matrices, steps, max_iter, tol)
        fitted = KalmanFilter(**best)
        self._matrices, self._roots = fitted._matrices, fitted._roots
        self.history_, self.converged_ = history, converged
        self.revision += 1
        return self

    @classmethod
    def learn(
        cls, sequences: Any, form: str = "level", *, max_iter: int = 100, tol: float = 1e-6
    ) -> Self:
        """Learn a filter in which each feature is a noisy reading of a level that wanders.

        `form` is ``"level"``, or ``"trend"`` to give each level a slope that wanders too.
        """
        choice("form", form, ("level", "trend"))
        parts = split(sequences, None)
        features = as_table(parts[0]).names if parts and is_table(parts[0]) else None
        width = len(features) if features else measurements(parts[0], None).shape[1]
        parts = encode_each(lambda part: measurements(part, width, features), parts)
        names = list(features or (f"y{at}" for at in range(width)))
        guess = cls(**structural(np.vstack(parts), names, form == "trend"), features=features)
        return guess.fit(parts, max_iter=max_iter, tol=tol)

    def stream(self) -> Stream[Estimate]:
        """Return a filter that takes one observation at a time, and ``control=`` with it."""
        return Stream(self._advance)

    def _advance(
        self, time: int, last: Any, observation: Any, control: Any = None
    ) -> tuple[Estimate, float, Any]:
        controls = None if control is None else [control]
        run = self._run(self._values([observation]), controls, "filtered", last, time)
        return Estimate(run.estimate.means[0], run.estimate.covariances[0]), run.score, run.last

    def explain(self, observations: Any, state: Any = None, controls: Any = None) -> Explanation:
        """Split the last estimate of a component, by default the first, into parts that add up.

        They are the prediction from earlier steps, and each reading's correction in turn.
        """
        values = self._values(observations)
        if not len(values):
            raise InputError("There is no observation to explain.")
        at = 0 if state is None else self._states.index(state)
        name, (steps, width) = self.states[at], values.shape
        last, final = self._before_last(values, controls)
        partial = np.full((1, width), np.nan)
        estimate = self._run(partial, final, "filtered", last).estimate
        value = float(estimate.means[0, at])
        text = f"Before this step's readings, {name} was expected to be {value:.5g}."
        goal = str(Term("predicted", name, value))
        parts = [Explanation(goal, "model", data={"amount": value}, text=text)]
        for feature in np.flatnonzero(~np.isnan(values[-1])).tolist():
            partial[0, feature] = reading = float(values[-1, feature])
            estimate = self._run(partial, final, "filtered", last, steps - 1).estimate
            change, value = float(estimate.means[0, at]) - value, float(estimate.means[0, at])
            sensor = self.features[feature] if self.features else f"y{feature}"
            parts.append(
                Explanation(
                    str(Term("corrected", sensor, reading, change)),
                    "model",
                    data={"feature": sensor, "reading": reading, "amount": change},
                    text=f"The reading {sensor} = {reading:g} moved it by {change:+.5g}.",
                )
            )
        deviation = float(estimate.deviations[0, at])
        return Explanation(
            str(Term("estimate_after", steps, name, value)),
            "model",
            parts,
            data={"state": name, "mean": value, "deviation": deviation, "steps": steps},
            text=f"At step {steps:,}, {name} is about {value:.5g}, give or take {deviation:.3g}.",
        )

    def plot_beliefs(
        self,
        observations: Any,
        controls: Any = None,
        *,
        smooth: bool = False,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Plot the filtered or smoothed estimate over time."""
        estimate = (self.smooth if smooth else self.filter)(observations, controls)
        return plot_estimate(estimate, self.states, ax)

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """Read a JSON file that holds the constructor's arguments."""
        return cls.FORMAT.read(path, lambda fields: documents.construct(cls, fields))

    def write(self, path: PathLike) -> None:
        """Write the model atomically, as JSON."""
        names = {"states": self.states, "features": self.features}
        documents.write(path, self.FORMAT, names | self._matrices)

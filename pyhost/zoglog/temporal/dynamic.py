"""Dynamic Bayesian networks."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from zoglog.arguments import Seed, generator, number, whole
from zoglog.bayes import BayesNet
from zoglog.errors import ImpossibleEvidenceError, InputError, located
from zoglog.explanation import Explanation
from zoglog.files import PathLike
from zoglog.temporal import arrays
from zoglog.temporal.arrays import Floats, Ints
from zoglog.temporal.dynamic_fitting import fit_template
from zoglog.temporal.explaining import SHOWN, Step, explain_belief
from zoglog.temporal.fitting import encode_each, split
from zoglog.temporal.observations import as_table, is_table, steps_of
from zoglog.temporal.plots import plot_beliefs
from zoglog.temporal.slices import Slices
from zoglog.temporal.streams import Stream
from zoglog.temporal.trellis import Trellis
from zoglog.values import MISSING, UNKNOWN, Levels, is_missing

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from zoglog.tables import Table

__all__ = ["DynamicBayesNet"]


class DynamicBayesNet:
    """A Bayesian network that repeats over time, with exact inference in time linear in length.

    The template holds the first slices, with variables named ``rain_0``, ``rain_1``, ...
    ``rain_k``, where k is the order. Each variable's last definition repeats for ever, so a sensor
    needs only ``umbrella_0``. pyAgrum's names, ``rain0`` and ``raint``, are read too.

    Evidence is a list with a dict of findings for each step, or a table with a column for each
    observed variable. Any variable may be observed at any step.

    Attributes:
        slices: The checked structure.
        history_: After `fit`, the log-likelihood before each iteration.
        converged_: Whether the last iteration gained less than the tolerance.
        revision: A counter that grows whenever the model is changed in place.
    """

    def __init__(self, template: BayesNet) -> None:
        if not isinstance(template, BayesNet):
            raise InputError(f"A template is a BayesNet, not a {type(template).__name__}.")
        self._template = template.copy()
        self.slices = Slices(self._template)
        self._variables = Levels(self.variables, "the network", "variable")
        self.revision = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._template,)

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """Read a template from any file that `BayesNet.read` opens."""
        template = BayesNet.read(path)
        with located(path):
            return cls(template)

    def write(self, path: PathLike) -> None:
        """Write the template atomically."""
        self._template.write(path)

    def draw(self, path: PathLike) -> None:
        """Draw the template as `.svg`, `.png` or `.dot`."""
        self._template.draw(path, bars=False)

    def _repr_svg_(self) -> str:
        return self._template.svg(bars=False)

    @property
    def template(self) -> BayesNet:
        """A copy of the template."""
        return self._template.copy()

    @property
    def order(self) -> int:
        """The number of the template's last slice."""
        return self.slices.order

    @property
    def variables(self) -> tuple[str, ...]:
        """The names of one step's variables."""
        return tuple(self.slices.states)

    def states(self, variable: str) -> tuple[Any, ...]:
        """Return the states of a variable."""
        return self.slices.states[self._variable(variable)].values

    def __repr__(self) -> str:
        return f"<DynamicBayesNet of order {self.order} with {len(self.variables)} variables>"

    def _variable(self, name: Any) -> str:
        return self.variables[self._variables.index(name)]

    def observed(self, table: "Table") -> list[str]:
        """Return the columns of a table that are variables."""
        from zoglog.bayes.coded_rows import matching_columns

        return list(matching_columns(self.variables, table).values())

    def encode(self, evidence: Any) -> Ints:
        """Check evidence, and return steps × variables of state positions, with -1 if unseen."""
        states = list(self.slices.states.values())
        steps: Any = as_table(evidence, self.observed) if is_table(evidence) else steps_of(evidence)
        arrays.check_cells(len(steps), self.slices.width)
        codes = np.full((len(steps), len(states)), MISSING)
        if is_table(steps):
            for column in steps.names:
                at = self._variables.index(column)
                codes[:, at] = states[at].encode_column(steps, column, strict=True)
            return codes
        for step, findings in enumerate(steps):
            if is_missing(findings):
                continue
            if not isinstance(findings, Mapping):
                raise InputError(f"Step {step + 1} must be a dict of findings, not {findings!r}.")
            for name, value in findings.items():
                if (at := self._variables.code(name)) < 0:
                    raise self._variables.refusal(name, f"Step {step + 1}")
                if (code := states[at].code(value)) == UNKNOWN:
                    raise states[at].refusal(value, f"Step {step + 1}")
                codes[step, at] = code
        return codes

    @cached_property
    def _trellis(self) -> Trellis:
        return self.slices.trellis()

    def _by_variable(self, beliefs: Floats) -> dict[str, Floats]:
        parts = {name: beliefs[..., columns] for name, columns in self.slices.columns.items()}
        return {name: part / part.sum(axis=-1, keepdims=True) for name, part in parts.items()}

    def filter(self, evidence: Any) -> dict[str, Floats]:
        """Return variable → time × state: each step's belief, given the evidence up to it."""
        return self._by_variable(
            self._trellis.infer(self.slices.logs(self.encode(evidence))).beliefs
        )

    def smooth(self, evidence: Any) -> dict[str, Floats]:
        """Return variable → time × state: each step's belief, given all the evidence."""
        logs = self.slices.logs(self.encode(evidence))
        return self._by_variable(self._trellis.infer(logs, smoothing=True).beliefs)

    def predict(self, evidence: Any = (), steps: int = 1) -> dict[str, Floats]:
        """Return each variable's distribution `steps` after the last step of the evidence."""
        logs = self.slices.logs(self.encode(evidence))
        steps = max(whole("steps", steps), not len(logs))
        arrays.check_cells(steps, self.slices.width)
        logs = np.vstack([logs, np.zeros((steps, self.slices.width))])
        message = self._trellis.advance(logs[:-1]).message
        run = self._trellis.infer(logs[-1:], time=len(logs) - 1, message=message)
        return self._by_variable(run.beliefs[0])

    def forecast(self, evidence: Any = (), steps: int = 1) -> dict[str, Floats]:
        """Return variable → time × state, for each of the next `steps` steps."""
        logs = self.slices.logs(self.encode(evidence))
        arrays.check_cells(whole("steps", steps, 1), self.slices.width)
        unseen, message = np.zeros((steps, self.slices.width)), self._trellis.advance(logs).message
        return self._by_variable(
            self._trellis.infer(unseen, time=len(logs), message=message).beliefs
        )

    def fit(
        self,
        sequences: Any,
        *,
        max_iter: int = 100,
        tol: float = 1e-6,
        pseudocount: float = 1.0,
        random_state: Seed = 0,
    ) -> Self:
        """Learn the tables in place, with EM where a variable is hidden or a cell is missing.

        Zeros stay zero.

        Args:
            sequences: One sequence of evidence, or a list of them.
            max_iter: The most iterations.
            tol: Stop when an iteration gains less log-likelihood than this, per step.
            pseudocount: Added to the expected count of each cell of each table.
            random_state: Seeds the start of EM, where a table is uniform.
        """
        options = number("pseudocount", pseudocount), generator(random_state), max_iter, tol
        codes = encode_each(self.encode, split(sequences, 1))
        if all((each == MISSING).all() for each in codes):
            raise InputError("There are no observations to learn from.")
        fitted = fit_template(self._template, codes, *options)
        self._template, self.history_, self.converged_ = fitted
        self.slices = Slices(self._template)
        vars(self).pop("_trellis", None)
        self.revision += 1
        return self

    def most_likely_path(self, evidence: Any) -> dict[str, list[Any]]:
        """Return variable → its state at each step, in the likeliest joint history."""
        taken = self._trellis.best_path(self.slices.logs(self.encode(evidence)))
        return {
            name: np.array(self.states(name), object)[taken[:, columns].argmax(axis=1)].tolist()
            for name, columns in self.slices.columns.items()
        }

    def log_likelihood(self, evidence: Any) -> float:
        """Return the natural log of the evidence's probability: -inf if it is impossible."""
        try:
            return self._trellis.advance(self.slices.logs(self.encode(evidence))).score
        except ImpossibleEvidenceError:
            return -math.inf

    def next_likelihood(self, evidence: Any, findings: Mapping[str, Any]) -> float:
        """Return the probability that the next step has these findings."""
        logs, coming = (
            self.slices.logs(self.encode(evidence)),
            self.slices.logs(self.encode([findings])),
        )
        message = self._trellis.advance(logs).message
        try:
            return math.exp(self._trellis.advance(coming, len(logs), message).score)
        except ImpossibleEvidenceError:
            return 0.0

    def stream(self) -> Stream[dict[str, Floats]]:
        """Return a filter that takes one step's findings at a time."""
        return Stream(self._advance)

    def _advance(
        self, time: int, message: Floats | None, findings: Any
    ) -> tuple[dict[str, Floats], float, Floats]:
        run = self._trellis.infer(
            self.slices.logs(self.encode([findings])), time=time, message=message
        )
        return self._by_variable(run.beliefs[0]), run.score, run.message

    def unroll(self, length: int) -> BayesNet:
        """Return the plain network of `length` steps, with ``rain_0``, ``rain_1``, ..."""
        net = BayesNet()
        for step in range(whole("length", length, 1)):
            for name, (parents, table, _) in self.slices.at(step).items():
                names = [f"{parent}_{step - lag}" for parent, lag in parents]
                net.add(f"{name}_{step}", self.states(name), names, table)
        return net

    def explain(self, evidence: Any, variable: str, state: Any = None) -> Explanation:
        """Explain the last belief in a variable's `state`, by default its likeliest."""
        variable, codes = self._variable(variable), self.encode(evidence)
        logs, trellis, names = self.slices.logs(codes), self._trellis, self.slices.states
        first = max(len(codes) - SHOWN, 0)
        message, pairs = trellis.advance(logs[:first]).message, []
        for time in range(first, len(codes)):
            before = self._advance(time, message, None)[0][variable]
            run = trellis.infer(logs[time : time + 1], time=time, message=message)
            message = run.message
            seen = {
                name: names[name].values[code]
                for name, code in zip(names, codes[time].tolist(), strict=True)
                if code != MISSING
            }
            pairs.append((seen, before, self._by_variable(run.beliefs[0])[variable]))
        last = pairs[-1][2] if pairs else self.predict()[variable]
        code = int(last.argmax()) if is_missing(state) else names[variable].index(state)
        steps = [Step(seen, float(old[code]), float(new[code])) for seen, old, new in pairs]
        state = names[variable].values[code]
        subject = f"{variable} = {state}"
        return explain_belief({variable: state}, subject, len(codes), steps, float(last[code]))

    def plot_beliefs(
        self, evidence: Any, variable: str, *, smooth: bool = False, ax: "Axes | None" = None
    ) -> "Axes":
        """Plot one variable's filtered or smoothed belief over time."""
        variable = self._variable(variable)
        beliefs = (self.smooth if smooth else self.filter)(evidence)[variable]
        return plot_beliefs(beliefs, [f"{variable} = {s}" for s in self.states(variable)], ax)

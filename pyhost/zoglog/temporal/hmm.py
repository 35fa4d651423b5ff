"""Hidden Markov models."""

import math
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from zoglog.arguments import Seed, generator, whole
from zoglog.errors import ImpossibleEvidenceError, InputError
from zoglog.explanation import Explanation
from zoglog.files import PathLike
from zoglog.temporal import arrays, baum_welch, documents
from zoglog.temporal.arrays import Floats
from zoglog.temporal.chain import Chain
from zoglog.temporal.drawing import state_diagram
from zoglog.temporal.emissions import Discrete, Gaussian, cumulative
from zoglog.temporal.estimates import Estimate
from zoglog.temporal.explaining import SHOWN, Step, explain_belief
from zoglog.temporal.fitting import Climbed
from zoglog.temporal.observations import Names
from zoglog.temporal.plots import plot_beliefs
from zoglog.temporal.streams import Stream
from zoglog.versioned import Format

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["HiddenMarkovModel"]


class HiddenMarkovModel:
    """A hidden state that moves as a Markov chain, and emits one observation a step.

    Observations are a sequence or a table. None and NaN are missing, and are marginalised.

    Args:
        start: The state's distribution at the first observation.
        transition: State × next state.
        emission: State × symbol, or a `Gaussian`.
        states: The states' names; 0, 1, ... by default.
        symbols: The symbols' names; 0, 1, ... by default.

    Attributes:
        history_: After `fit` or `learn`, the log-likelihood before each iteration.
        converged_: Whether the last iteration gained less than the tolerance.
        revision: A counter that grows whenever the model is changed in place.

    >>> model = HiddenMarkovModel([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]])
    >>> model.filter([0, 0])[:, 0].round(3).tolist()
    [0.818, 0.883]
    """

    FORMAT = Format("zoglog hidden Markov model", "a hidden Markov model")

    def __init__(
        self,
        start: Any,
        transition: Any,
        emission: Any,
        states: Iterable[Any] | None = None,
        symbols: Iterable[Any] | None = None,
    ) -> None:
        start = arrays.distributions(start, "start", (None,))
        size = len(start)
        transition = arrays.distributions(transition, "transition", (size, size))
        if isinstance(emission, Mapping):
            emission = documents.construct(Gaussian, emission)
        if not isinstance(emission, Gaussian):
            matrix = arrays.distributions(emission, "emission", (size, None))
            emission = Discrete(matrix, Names(symbols, matrix.shape[1], "symbol", positional=True))
        elif symbols is not None:
            raise InputError("Gaussian emissions have no symbols.")
        elif len(emission.means) != size:
            raise InputError(f"There are {size} states, but means for {len(emission.means)}.")
        self._states = Names(states, size, "state")
        self._chain = Chain(start, transition, emission)
        self.revision = 0

    @property
    def start(self) -> Floats:
        """The state's distribution at the first observation."""
        return arrays.frozen(self._chain.start)

    @property
    def transition(self) -> Floats:
        """State × next state."""
        return arrays.frozen(self._chain.transition)

    @property
    def emission(self) -> Floats | Gaussian:
        """State × symbol, or a `Gaussian`."""
        emission = self._chain.emission
        return emission if isinstance(emission, Gaussian) else arrays.frozen(emission.matrix)

    @property
    def states(self) -> tuple[Any, ...]:
        """The states' names, in the order of every array."""
        return self._states.values

    @property
    def symbols(self) -> tuple[Any, ...] | None:
        """The symbols' names, or None with Gaussian emissions."""
        emission = self._chain.emission
        return None if isinstance(emission, Gaussian) else emission.symbols.values

    def state(self, value: Any) -> Any:
        """Return the state that `value` names: ``"0"`` names ``0``."""
        return self.states[self._states.index(value)]

    def __repr__(self) -> str:
        emits = "Gaussian emissions" if self.symbols is None else f"{len(self.symbols)} symbols"
        return f"<HiddenMarkovModel with {len(self.states)} states and {emits}>"

    def _encode(self, observations: Any) -> Any:
        return self._chain.emission.encode(observations)

    def _beliefs(self, observations: Any, smoothing: bool) -> Floats:
        beliefs = self._chain.infer(self._encode(observations), smoothing).beliefs
        return np.ascontiguousarray(beliefs[:, : len(self.states)])

    def filter(self, observations: Any) -> Floats:
        """Return time × state: each step's belief, given the observations up to it."""
        return self._beliefs(observations, smoothing=False)

    def smooth(self, observations: Any) -> Floats:
        """Return time × state: each step's belief, given all the observations."""
        return self._beliefs(observations, smoothing=True)

    def belief(self, observations: Any) -> dict[Any, float]:
        """Return state → probability after the last observation, or `start` without any."""
        belief, _ = self._chain.last(self._encode(observations))
        return dict(zip(self.states, belief.tolist(), strict=True))

    def predict(self, observations: Any = (), steps: int = 1) -> Floats:
        """Return the state's distribution `steps` after the last observation."""
        encoded = self._encode(observations)
        belief, _ = self._chain.last(encoded)
        power = self._chain.transition
        moves = max(whole("steps", steps) - (not len(encoded)), 0)
        while moves:  # by squaring, and renormalising so that rounding does not compound
            if moves & 1:
                belief = belief @ power
            if moves := moves >> 1:
                power = power @ power
                power /= power.sum(axis=1, keepdims=True)
        return belief

    def forecast(self, observations: Any = (), steps: int = 1) -> Floats | Estimate:
        """Return what to expect of each of the next `steps` observations.

        That is time × symbol, or with Gaussian emissions an `Estimate` of the features.
        """
        arrays.check_cells(whole("steps", steps, 1), len(self.states))
        beliefs = np.tile(self.predict(observations), (steps, 1))
        for step in range(1, steps):
            beliefs[step] = beliefs[step - 1] @ self._chain.transition
        return self._chain.emission.expected(beliefs)

    def next_likelihood(self, observations: Any, observation: Any) -> float:
        """Return the probability, or with Gaussians the density, that `observation` comes next."""
        evidence = self._chain.evidence(self._encode([observation]))[0]
        return float(self.predict(observations) @ np.exp(evidence))

    def most_likely_path(self, observations: Any) -> list[Any]:
        """Return the likeliest sequence of states. Of equals, it takes the earlier state."""
        return self._states.at(self._chain.best_path(self._encode(observations)))

    def log_likelihood(self, observations: Any) -> float:
        """Return the natural log of the observations' likelihood: -inf if they are impossible."""
        try:
            return self._chain.last(self._encode(observations))[1]
        except ImpossibleEvidenceError:
            return -math.inf

    def stream(self) -> Stream[Floats]:
        """Return a filter that takes one observation at a time."""
        return Stream(partial(_advance, self._chain))

    def sample(self, length: int, random_state: Seed = None) -> tuple[list[Any], Any]:
        """Draw a path of states, and its observations."""
        from zoglog.temporal.hmm_kernels import walk

        arrays.check_cells(whole("length", length), 1)
        chain, rng = self._chain, generator(random_state)
        path = np.empty(length, np.int64)
        rows = cumulative(np.vstack([chain.transition, chain.start]))
        walk(rows, len(chain.start), rng.random(length), path)
        return self._states.at(path), chain.emission.draw(path, rng)

    def fit(
        self, sequences: Any, *, max_iter: int = 100, tol: float = 1e-6, pseudocount: float = 0.0
    ) -> Self:
        """Improve the parameters in place by Baum-Welch. Zeros stay zero.

        Args:
            sequences: One sequence, or a list of them.
            max_iter: The most iterations.
            tol: Stop when an iteration gains less log-likelihood than this, per observation.
            pseudocount: Added to the expected count of each start, transition and symbol.
        """
        encoded, bounds = baum_welch.gather(self._chain.emission, sequences)
        return self._adopt(
            baum_welch.climb(self._chain, encoded, bounds, max_iter, tol, pseudocount)
        )

    @classmethod
    def learn(
        cls,
        sequences: Any,
        n_states: int,
        *,
        emission: str | None = None,
        restarts: int = 5,
        max_iter: int = 200,
        tol: float = 1e-6,
        pseudocount: float = 0.01,
        random_state: Seed = 0,
        n_jobs: int | None = 1,
    ) -> Self:
        """Learn a model by `fit` from several random starts, and keep the likeliest.

        `emission` is ``"discrete"``, ``"gaussian"`` (diagonal) or ``"full"`` (any covariance).
        By default it is ``"gaussian"`` for measurements, also whole ones, and else ``"discrete"``.
        """
        options = (max_iter, tol, pseudocount)
        best = baum_welch.search(
            sequences, n_states, emission, restarts, options, random_state, n_jobs
        )
        found = best.model.emission
        emits = (
            (found,) if isinstance(found, Gaussian) else (found.matrix, None, found.symbols.values)
        )
        return cls(best.model.start, best.model.transition, *emits)._adopt(best)

    def _adopt(self, result: Climbed[Chain]) -> Self:
        self._chain, self.history_, self.converged_ = result
        self.revision += 1
        return self

    def explain(self, observations: Any, state: Any = None) -> Explanation:
        """Explain the last belief in `state`, by default the likeliest, step by step."""
        chain, encoded = self._chain, self._encode(observations)
        after = chain.infer(encoded, smoothing=False).beliefs[-SHOWN - 1 :, : len(self.states)]
        before = np.vstack([chain.start, after @ chain.transition])
        last = after[-1] if len(after) else chain.start
        code = int(last.argmax()) if state is None else self._states.index(state)
        seen = chain.emission.decode(encoded[-SHOWN:])
        steps = [
            Step(observation, float(before[at - 1, code]), float(after[at, code]))
            for at, observation in enumerate(seen, -len(seen))
        ]
        name = self.states[code]
        subject = name if isinstance(name, str) else f"state {name}"
        return explain_belief(name, subject, len(encoded), steps, float(last[code]))

    def plot_beliefs(
        self, observations: Any, *, smooth: bool = False, ax: "Axes | None" = None
    ) -> "Axes":
        """Plot the filtered or smoothed belief over time."""
        return plot_beliefs(self._beliefs(observations, smooth), self.states, ax)

    def draw(self, path: PathLike) -> None:
        """Draw the states, with their emissions and transitions, as `.svg`, `.png` or `.dot`."""
        from zoglog.explanation.drawing import save_graph

        save_graph(state_diagram(self._chain, self._states.labels), path)

    def _repr_svg_(self) -> str | None:
        from zoglog.explanation.drawing import graph_svg

        small = len(self.states) <= 12
        return graph_svg(state_diagram(self._chain, self._states.labels)) if small else None

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """Read a JSON file that holds the constructor's arguments."""
        return cls.FORMAT.read(path, lambda fields: documents.construct(cls, fields))

    def write(self, path: PathLike) -> None:
        """Write the model atomically, as JSON."""
        emission: Any = self.emission
        if isinstance(emission, Gaussian):
            emission = {
                name: getattr(emission, name) for name in ("means", "covariances", "features")
            }
        fields = {
            "states": self.states if self._states.named else None,
            "symbols": self.symbols,
            "start": self.start,
            "transition": self.transition,
            "emission": emission,
        }
        documents.write(path, self.FORMAT, fields)


def _advance(
    chain: Chain, time: int, message: Floats | None, observation: Any
) -> tuple[Floats, float, Floats]:
    evidence = chain.evidence(chain.emission.encode([observation]))
    run = chain.trellis.advance(evidence, time, message)
    return np.exp(run.message), run.score, run.message

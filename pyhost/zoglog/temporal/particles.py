"""Particle filters: approximate filtering where exact inference is too large or impossible."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zoglog.arguments import Seed, generator, whole
from zoglog.errors import InputError, LimitError
from zoglog.progress import Progress
from zoglog.temporal import arrays
from zoglog.temporal.arrays import Floats, Ints
from zoglog.temporal.dynamic import DynamicBayesNet
from zoglog.temporal.emissions import cumulative
from zoglog.temporal.estimates import Estimate
from zoglog.temporal.observations import as_table, is_table, steps_of
from zoglog.values import MISSING, is_missing

__all__ = ["ParticleFilter", "ParticleModel"]

Particles = NDArray[Any]


class ParticleModel(NamedTuple):
    """A model given as three functions, each of which handles all the particles at once.

    Particles are an array with a number, or a row of numbers, for each.

    Attributes:
        start: ``start(count, rng)`` draws the states at the first observation.
        move: ``move(particles, step, rng)`` draws the states at `step`, counted from 0.
        log_likelihood: ``log_likelihood(particles, observation)`` gives a number for each.
    """

    start: Callable[[int, np.random.Generator], Any]
    move: Callable[[Particles, int, np.random.Generator], Any]
    log_likelihood: Callable[[Particles, Any], Any]


class _Functions:
    """Proposes from a user's model, and checks what its functions return."""

    def __init__(self, model: ParticleModel) -> None:
        self.model = model

    def encode(self, observations: Any) -> Any:
        if not is_table(observations):
            return steps_of(observations)
        table = as_table(observations)
        return list(table.rows()) if len(table.names) > 1 else table.column(table.names[0])

    def propose(
        self, old: Particles | None, count: int, step: int, seen: Any, rng: np.random.Generator
    ) -> tuple[Particles, Floats]:
        name = "start" if old is None else "move"
        new = np.asarray(
            self.model.start(count, rng) if old is None else self.model.move(old, step, rng)
        )
        if new.shape[:1] != (count,) or new.ndim > 2 or new.dtype.kind not in "fiub":
            raise InputError(
                f"{name} must return a number or a row of numbers for each of {count} particles, "
                f"but returned {new.dtype} in the shape {new.shape}."
            )
        if not np.isfinite(new).all():
            raise InputError(f"{name} returned NaN or infinity at observation {step + 1}.")
        if all(map(is_missing, seen if isinstance(seen, list | tuple) else np.ravel(seen))):
            return new, np.zeros(count)
        logs = np.asarray(self.model.log_likelihood(new, seen))
        if logs.shape != (count,) or logs.dtype.kind not in "fiu" or not (logs < math.inf).all():
            raise InputError(
                f"log_likelihood must return a number or -inf for each of {count} particles. At "
                f"observation {step + 1} it returned NaN, +inf or the shape {logs.shape}."
            )
        return new, logs

    def summary(self, particles: Particles, weights: Floats) -> Estimate:
        rows = particles.reshape(len(particles), -1)
        mean = weights @ rows
        gaps = rows - mean
        return Estimate(mean, (gaps.T * weights) @ gaps)

    def stacked(self, beliefs: list[Any]) -> Estimate:
        if not beliefs:
            return Estimate(np.empty((0, 0)), np.empty((0, 0, 0)))
        return Estimate(*map(np.array, zip(*beliefs, strict=True)))


class _Network:
    """Proposes from a dynamic network, with findings clamped and weighed.

    Particles are count × steps ago × variable.
    """

    def __init__(self, net: DynamicBayesNet) -> None:
        self.net = net
        self.encode = net.encode
        at = {name: at for at, name in enumerate(net.variables)}
        self.plans = [
            [
                (
                    at[name],
                    [
                        (lag, at[p], size)
                        for (p, lag), size in zip(parents, table.shape, strict=False)
                    ],
                    cumulative(table.reshape(-1, table.shape[-1])).T[:-1].copy(),
                    arrays.log(table.reshape(-1, table.shape[-1])).T.copy(),
                )
                for name, (parents, table, _) in families.items()
            ]
            for families in net.slices.families
        ]

    def propose(
        self, old: Particles | None, count: int, step: int, seen: Ints, rng: np.random.Generator
    ) -> tuple[Particles, Floats]:
        new, logs = np.zeros((count, self.net.order + 1, len(seen)), np.int32, "F"), np.zeros(count)
        if old is not None:
            new[:, 1:] = old[:, :-1]
        for variable, parents, limits, log_table in self.plans[min(step, self.net.order)]:
            rows = np.zeros(count, np.intp)
            for lag, parent, size in parents:
                rows = rows * size + new[:, lag, parent]
            if seen[variable] == MISSING:
                new[:, 0, variable] = (limits.take(rows, axis=1) <= rng.random(count)).sum(axis=0)
            else:
                new[:, 0, variable] = seen[variable]
                logs += log_table[seen[variable]].take(rows)
        return new, logs

    def summary(self, particles: Particles, weights: Floats) -> dict[str, Floats]:
        return {
            name: np.bincount(particles[:, 0, at], weights, len(states)).astype(float)
            for at, (name, states) in enumerate(self.net.slices.states.items())
        }

    def stacked(self, beliefs: list[Any]) -> dict[str, Floats]:
        return {
            name: np.reshape([belief[name] for belief in beliefs], (-1, len(states)))
            for name, states in self.net.slices.states.items()
        }


class ParticleFilter:
    """A bootstrap filter, which resamples systematically when under half the particles count.

    Beliefs are variable → probabilities for a `DynamicBayesNet`, and an `Estimate` for a
    `ParticleModel`.

    Attributes:
        particles: The current particles, or None before the first observation.
        weights: Their weights, which add up to 1.
        steps: How many observations have been taken.
        log_likelihood: An estimate for all of them.
    """

    def __init__(
        self,
        model: DynamicBayesNet | ParticleModel,
        n_particles: int = 10_000,
        random_state: Seed = 0,
    ) -> None:
        self._proposal: _Network | _Functions
        if isinstance(model, DynamicBayesNet):
            self._proposal, width = _Network(model), len(model.variables) * (model.order + 1)
        elif all(callable(getattr(model, name, None)) for name in ParticleModel._fields):
            self._proposal, width = _Functions(model), 1
        else:
            raise InputError(f"Expected a DynamicBayesNet or a ParticleModel, but got {model!r}.")
        self.n_particles = whole("n_particles", n_particles, 1)
        if n_particles * width > arrays.MAX_CELLS:
            raise LimitError(f"At most {arrays.MAX_CELLS // width:,} particles fit in memory.")
        self.random_state = random_state
        self.reset()

    def reset(self) -> None:
        """Forget all observations."""
        self._rng = generator(self.random_state)
        self.particles: Particles | None = None
        self.weights = np.full(self.n_particles, 1 / self.n_particles)
        self.steps, self.log_likelihood = 0, 0.0

    @property
    def effective_size(self) -> float:
        """How many equally weighted particles the current ones are worth."""
        return float(1 / (self.weights @ self.weights))

    def update(self, observation: Any = None) -> Any:
        """Take the next observation, and return the belief. One that is refused is not counted."""
        return self._update(self._proposal.encode([observation])[0])

    def filter(self, observations: Any) -> Any:
        """Start afresh, and return each step's belief, with time as the first axis."""
        encoded = self._proposal.encode(observations)
        self.reset()
        progress, beliefs = Progress("Steps filtered", len(encoded)), []
        for seen in encoded:
            beliefs.append(self._update(seen))
            progress.update(self.steps)
        return self._proposal.stacked(beliefs)

    def _update(self, seen: Any) -> Any:
        count, weights, old = self.n_particles, self.weights, self.particles
        if old is not None and self.effective_size < count / 2:
            reached = np.ceil(cumulative(weights) * count - self._rng.random()).astype(np.intp)
            old = old.T.repeat(np.diff(reached, prepend=0), axis=-1).T
            weights = np.full(count, 1 / count)
        elif old is not None:
            old = old.copy(order="K")  # a user's move may work in place, and then fail
        new, logs = self._proposal.propose(old, count, self.steps, seen, self._rng)
        logs = logs + arrays.log(weights)
        if (highest := float(logs.max())) == -math.inf:
            raise InputError(
                f"No particle fits observation {self.steps + 1}. It is impossible, or so "
                f"unlikely that more than {count:,} particles are needed."
            )
        weights = np.exp(logs - highest)
        self.log_likelihood += highest + math.log(mass := weights.sum())
        self.particles, self.weights = new, weights / mass
        self.steps += 1
        return self._proposal.summary(new, self.weights)

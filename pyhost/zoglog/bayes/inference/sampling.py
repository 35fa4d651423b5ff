"""Approximate inference, with standard errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from zoglog.arguments import choice
from zoglog.bayes.coded_net import CodedNet, Findings, offsets
from zoglog.bayes.graph import Floats, Ints
from zoglog.bayes.inference import sampling_kernels as kernels
from zoglog.bayes.states import State
from zoglog.errors import LimitError, warn
from zoglog.progress import Progress
from zoglog.values import MISSING

__all__ = ["Estimate", "Method", "NoSample", "Sampler"]

Method = Literal["forward", "weighting", "gibbs"]
Draws = NDArray[np.int32]

_CHUNK = 1 << 20  # cells drawn at a time
_CHAINS = 40
_STARTS = 250  # weighted draws from which each chain picks its start
_FEW = 100  # effective samples, under which a standard error cannot be trusted
_MAX_CELLS = 1 << 29


@dataclass(frozen=True)
class Estimate:
    """Posteriors from sampling.

    Attributes:
        posteriors: Variable -> state -> probability.
        errors: The standard error of each probability, in the same shape.
        effective_samples: How many independent samples would be as precise.
    """

    posteriors: dict[str, dict[State, float]]
    errors: dict[str, dict[State, float]]
    effective_samples: float


class NoSample(Exception):
    """No draw agreed with the evidence, which is either impossible or very unlikely."""


class Sampler:
    """Draws from one snapshot of a network, with one random generator."""

    def __init__(self, coded: CodedNet, random: np.random.Generator) -> None:
        self._coded, self._random = coded, random

    def draw(self, findings: Findings, count: int) -> tuple[Draws, Floats]:
        """Return joint states with the findings fixed, and their log weights."""
        coded = self._coded
        if count * len(coded.names) > _MAX_CELLS:
            raise LimitError(f"A sample can have {_MAX_CELLS:,} cells. Draw it in parts.")
        states = np.empty((count, len(coded.names)), np.int32)
        return states, kernels.draw(*coded.arrays, coded.order, *findings[:2], states, self._seed())

    def advance(
        self,
        rows: Ints,
        likelihoods: Floats,
        states: Draws,
        sweeps: int,
        tally: Floats | None = None,
    ) -> None:
        """Run Gibbs sweeps on each row of `states`, under the same row of codes."""
        coded = self._coded
        children: list[list[int]] = [[] for _ in coded.names]
        for *parents, child in coded.families:
            for parent in parents:
                children[parent].append(child)
        flattened = np.array([child for each in children for child in each], np.int64)
        graph = *coded.arrays, coded.order, offsets(map(len, children)), flattened
        tally = np.empty((0, 0)) if tally is None else tally
        kernels.gibbs(*graph, rows, likelihoods, states, sweeps, tally, self._seed())

    def estimate(self, findings: Findings, method: Method, samples: int) -> Estimate:
        """Estimate every posterior."""
        if choice("method", method, get_args(Method)) == "gibbs":
            means, errors, effective = self._by_chains(findings, samples)
        else:
            means, errors, effective = self._by_weights(self._chunks(findings, method, samples))
        if effective < min(_FEW, samples / 2):
            warn(
                f"These {samples:,} samples are worth only {effective:.0f} independent ones, so "
                "the standard errors are unreliable. Draw more, or try another method."
            )
        return Estimate(
            self._coded.distributions(means), self._coded.distributions(errors), effective
        )

    def _chunks(
        self, findings: Findings, method: Method, samples: int
    ) -> Iterator[tuple[Draws, Floats]]:
        coded, progress = self._coded, Progress("Samples", samples)
        size = _CHUNK // max(len(coded.names), 1) + 1
        codes, likelihoods, _ = findings
        hard = codes >= 0
        if method == "forward":
            findings = np.where(hard, MISSING, codes), likelihoods, 0.0
        for done in range(0, samples, size):
            states, weights = self.draw(findings, min(size, samples - done))
            agrees = (weights > -np.inf) & (states[:, hard] == codes[hard]).all(1)
            if agrees.any():
                yield states[agrees], weights[agrees]
            progress.update(done)

    def _by_weights(self, chunks: Iterator[tuple[Draws, Floats]]) -> tuple[Floats, Floats, float]:
        """Average weighted draws. The errors are the delta method's, for a ratio of sums."""
        state_at = self._coded.state_at
        sums, totals, top = np.zeros((2, state_at[-1])), np.zeros((2, 1)), -np.inf
        powers = np.array([[1], [2]])
        for states, logs in chunks:
            before, top = top, max(top, logs.max())
            weights, shrink = np.exp(logs - top) ** powers, np.exp(before - top) ** powers
            cells = (states + state_at[:-1]).ravel()
            fresh = [np.bincount(cells, w.repeat(states.shape[1]), state_at[-1]) for w in weights]
            sums, totals = sums * shrink + fresh, totals * shrink + weights.sum(1, keepdims=True)
        if top == -np.inf:
            raise NoSample
        (total,), (squares,) = totals
        means = sums[0] / np.add.reduceat(sums[0], state_at[:-1]).repeat(self._coded.cards)
        spread = sums[1] * (1 - means) ** 2 + (squares - sums[1]).clip(0) * means**2
        spread[means == 1] = 0
        return means, np.sqrt(spread) / total, float(total**2 / squares)

    def _by_chains(self, findings: Findings, samples: int) -> tuple[Floats, Floats, float]:
        """Average independent chains. Their spread gives errors that allow for correlation."""
        coded, (codes, likelihoods, _) = self._coded, findings
        starts = []
        for _ in range(_CHAINS * 25):
            states, logs = self.draw(findings, _STARTS)
            if logs.max() > -np.inf:
                starts.append(states[np.argmax(logs + self._random.gumbel(size=_STARTS))].copy())
                if len(starts) == _CHAINS:
                    break
        if len(starts) < 2:
            raise NoSample
        states, rows = np.array(starts), np.tile(codes, (len(starts), 1))
        sweeps, tally = -(-samples // len(starts)), np.zeros((len(starts), coded.state_at[-1]))
        self.advance(rows, likelihoods, states, max(50, sweeps // 5))
        progress = Progress("Sweeps of each chain", sweeps)
        size = _CHUNK // max(states.size, 1) + 1
        for done in range(0, sweeps, size):
            self.advance(rows, likelihoods, states, min(size, sweeps - done), tally)
            progress.update(done)
        tally /= sweeps
        tally[:, (coded.state_at[:-1] + codes)[codes >= 0]] = 1
        means, errors = tally.mean(0), tally.std(0, ddof=1) / np.sqrt(len(starts))
        varies = errors > 1e-9
        worth = means[varies] * (1 - means[varies]) / errors[varies] ** 2
        return means, errors, float(worth.min(initial=samples))

    def _seed(self) -> int:
        return int(self._random.integers(1 << 32))

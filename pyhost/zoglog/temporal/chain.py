"""Inference in a hidden Markov model over encoded observations."""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from zoglog.temporal.arrays import Floats, Ints, log, padded, rows_of
from zoglog.temporal.emissions import Discrete, Gaussian, Likelihoods, floored, renormalised
from zoglog.temporal.trellis import Stage, Trellis, impossible

__all__ = ["Chain", "Inferred"]


class Inferred(NamedTuple):
    """Beliefs in padded rows, the log-likelihood, and the expected number of each transition."""

    beliefs: Floats
    score: float
    transitions: Floats


class Chain:
    """Checked parameters, which never change, and the tables that the kernels need."""

    def __init__(self, start: Floats, transition: Floats, emission: Discrete | Gaussian) -> None:
        self.start = start
        self.transition = transition
        self.emission = emission

    def __reduce__(self) -> tuple[Any, ...]:
        return Chain, (self.start, self.transition, self.emission)

    @cached_property
    def _scaled(self) -> tuple[Floats, Floats, Floats]:
        return floored(self.start[None]), floored(self.transition), floored(self.transition.T)

    @cached_property
    def _logs(self) -> tuple[Floats, Floats]:
        return padded(log(self.start[None]), -math.inf), padded(log(self.transition), -math.inf)

    @cached_property
    def trellis(self) -> Trellis:
        """The model as a trellis, whose last edges are the transitions in order of target."""
        steps = []
        for matrix in (self.start[None], self.transition):
            targets, sources = matrix.T.nonzero()
            steps.append(
                [Stage(sources, targets, targets, matrix[sources, targets], matrix.shape[1])]
            )
        return Trellis(steps)

    def evidence(self, encoded: Any) -> Floats:
        """Return the log-likelihoods, as steps × states."""
        table, positions = self.emission.logs(encoded)
        return np.ascontiguousarray(table[positions, : len(self.start)])

    def _forward(
        self, likelihoods: Likelihoods, bounds: Ints, rows: int
    ) -> tuple[Floats, Floats, Floats]:
        from zoglog.temporal.hmm_kernels import forward

        beliefs, scales = rows_of(rows, len(self.start)), np.empty(rows)
        scores = np.empty(len(bounds) - 1)
        (start, transition, _), (table, shifts, positions) = self._scaled, likelihoods
        forward(start, transition, table, shifts, positions, bounds, beliefs, scales, scores)
        return beliefs, scales, scores

    def last(self, encoded: Any) -> tuple[Floats, float]:
        """Return the belief after the last observation, and the log-likelihood of them all."""
        if not len(encoded):
            return self.start.copy(), 0.0
        bounds = np.array([0, len(encoded)])
        beliefs, _, scores = self._forward(self.emission.scaled(encoded), bounds, 1)
        if not math.isnan(scores[0]):
            return beliefs[0, : len(self.start)], float(scores[0])
        run = self.trellis.advance(self.evidence(encoded))
        return np.exp(run.message), run.score

    def infer(
        self, encoded: Any, smoothing: bool, bounds: Ints | None = None, counting: bool = False
    ) -> Inferred:
        """Filter or smooth sequences that lie end to end between `bounds`."""
        from zoglog.temporal.hmm_kernels import backward

        states = len(self.start)
        bounds = np.array([0, len(encoded)]) if bounds is None else bounds
        table, _, positions = likelihoods = self.emission.scaled(encoded)
        beliefs, scales, scores = self._forward(likelihoods, bounds, len(encoded))
        _, transition, transposed = self._scaled
        counts = np.zeros((states * counting, transition.shape[1]))
        if smoothing:
            backward(transposed, table, positions, bounds, beliefs, scales, scores, counts)
        transitions = (counts * transition[: len(counts)])[:, :states]
        for sequence in np.flatnonzero(np.isnan(scores)).tolist():
            span = slice(bounds[sequence], bounds[sequence + 1])
            uses = np.zeros(self.trellis.edges * counting)
            beliefs[span] = 0.0
            beliefs[span, :states], scores[sequence], _ = self.trellis.infer(
                self.evidence(encoded[span]),
                smoothing=smoothing,
                counts=uses,
                sequence=sequence if len(scores) > 1 else None,
            )
            if counting:
                transitions.T[self.transition.T > 0] += uses[np.count_nonzero(self.start) :]
        return Inferred(beliefs, float(scores.sum()), transitions)

    def best_path(self, encoded: Any) -> Ints:
        """Return the likeliest sequence of states."""
        from zoglog.temporal.hmm_kernels import viterbi

        path = np.empty(len(encoded), np.int64)
        if len(path):
            best = rows_of(len(path), len(self.start))
            failed = viterbi(*self._logs, *self.emission.logs(encoded), best, path)
            if failed >= 0:
                raise impossible(failed)
        return path

    def improved(self, encoded: Any, bounds: Ints, pseudocount: float) -> tuple["Chain", float]:
        """Return the chain after one Baum-Welch step, and the log-likelihood before it."""
        beliefs, score, transitions = self.infer(encoded, True, bounds, counting=True)
        starts = beliefs[bounds[:-1], : len(self.start)].sum(axis=0)
        better = Chain(
            renormalised(starts, self.start, pseudocount),
            renormalised(transitions, self.transition, pseudocount),
            self.emission.refit(encoded, beliefs, pseudocount),
        )
        return better, score

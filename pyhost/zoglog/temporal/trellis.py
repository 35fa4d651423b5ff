"""Exact inference over time on a layered graph of weighted edges.

A step of time is a chain of stages. A stage draws one variable: each of its edges leads from a
setting of the variables remembered so far to the next such setting, and belongs to a *column*,
which is one state of that variable. Evidence is a log-likelihood for each step and column.

A dynamic network has a stage for each variable. A hidden Markov model has one stage a step.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zoglog.errors import ImpossibleEvidenceError
from zoglog.temporal.arrays import Floats, Ints, check_cells

__all__ = ["Run", "Stage", "Trellis", "impossible"]


def impossible(step: int, sequence: int | None = None) -> ImpossibleEvidenceError:
    """Return the error for an observation, counted from 0, that has no chance."""
    place = "" if sequence is None else f" of sequence {sequence + 1}"
    after = ", given those before it" if step else ""
    return ImpossibleEvidenceError(
        f"Observation {step + 1}{place} is impossible in this model{after}."
    )


class Stage(NamedTuple):
    """The edges of a stage, in order of column, and how many nodes they can lead to."""

    sources: Ints
    targets: Ints
    columns: Ints
    probabilities: Floats
    size: int


class Run(NamedTuple):
    """Each column's probability at each step, the log-likelihood, and the last message."""

    beliefs: Floats
    score: float
    message: Floats


class Trellis:
    """The stages of each of the first steps. Those of the last one repeat for ever."""

    def __init__(self, steps: Sequence[Sequence[Stage]]) -> None:
        stages: list[tuple[int, ...]] = []  # ranges of groups, of source nodes and of target nodes
        groups: list[tuple[int, int, int]] = []  # a range of edges, and their column
        ends, weights = [], []
        edges, entering = 0, 1
        for step in steps:
            low, high = 0, entering
            for stage in step:
                columns, firsts = np.unique(stage.columns, return_index=True)
                limits = (np.append(firsts, len(stage.columns)) + edges).tolist()
                span = len(groups), len(groups) + len(columns)
                stages.append((*span, low, high, high, high + stage.size))
                groups += zip(limits[:-1], limits[1:], columns.tolist(), strict=True)
                ends.append(np.column_stack([stage.sources + low, stage.targets + high]))
                weights.append(np.log(stage.probabilities))
                edges, low, high = limits[-1], high, high + stage.size
            entering = step[-1].size
        self._width = max(step[-1].size for step in steps)
        self.edges = edges
        self._graph = (
            np.cumsum([0, *map(len, steps)]),
            np.array(stages),
            np.array(groups),
            np.concatenate(ends, dtype=np.int32, casting="same_kind"),
            np.concatenate(weights),
        )

    def _sweep(
        self,
        evidence: Floats,
        rows: int,
        summing: bool = True,
        time: int = 0,
        message: Floats | None = None,
        sequence: int | None = None,
    ) -> tuple[Floats, Floats]:
        from zoglog.temporal.trellis_kernels import sweep

        check_cells(rows, self._width)
        messages, scores = np.full((rows, self._width), -np.inf), np.empty(len(evidence))
        messages[0] = 0.0 if message is None else message
        failed = sweep(self._graph, evidence, time, summing, messages, scores)
        if failed >= 0:
            raise impossible(time + failed, sequence)
        return messages, scores

    def advance(self, evidence: Floats, time: int = 0, message: Floats | None = None) -> Run:
        """Go through the evidence without keeping beliefs, in constant memory."""
        messages, scores = self._sweep(evidence, 1, time=time, message=message)
        return Run(evidence[:0], float(scores.sum()), messages[0])

    def infer(
        self,
        evidence: Floats,
        *,
        smoothing: bool = False,
        time: int = 0,
        message: Floats | None = None,
        counts: Floats | None = None,
        sequence: int | None = None,
    ) -> Run:
        """Filter or smooth from step `time` on, adding each edge's expected use to `counts`."""
        from zoglog.temporal.trellis_kernels import marginals

        messages, scores = self._sweep(evidence, len(evidence) + 1, True, time, message, sequence)
        beliefs = np.zeros(evidence.shape)
        counts = np.empty(0) if counts is None else counts
        marginals(self._graph, evidence, time, smoothing, messages, scores, beliefs, counts)
        return Run(beliefs, float(scores.sum()), messages[-1].copy())

    def best_path(self, evidence: Floats) -> Floats:
        """Return steps × columns, with 1 in the columns that the likeliest path takes."""
        from zoglog.temporal.trellis_kernels import trace_back

        messages, _ = self._sweep(evidence, len(evidence) + 1, summing=False)
        taken = np.zeros(evidence.shape)
        trace_back(self._graph, evidence, messages, int(messages[-1].argmax()), taken)
        return taken

"""Scores of families on complete data, each computed once. A set of variables is a bit mask."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, get_args

import numpy as np

from zoglog.arguments import choice, positive
from zoglog.bayes.coded_net import offsets
from zoglog.bayes.graph import Floats, Ints
from zoglog.bayes.learning.scoring_kernels import family_scores

__all__ = ["Score", "Scorer", "members"]

Score = Literal["bic", "bdeu"]

_LARGEST_TABLE = 1 << 20  # the search proposes no family with more entries
_LARGEST_COUNT = 1 << 27  # and extends none whose counts would take more cells


def members(mask: int) -> Iterator[int]:
    """Yield the variables of a set, in order."""
    while mask:
        low = mask & -mask
        yield low.bit_length() - 1
        mask ^= low


class Scorer:
    """BIC or BDeu, in natural logarithms. Higher is better."""

    def __init__(self, rows: Ints, cards: Ints, score: Score, ess: float) -> None:
        choice("score", score, get_args(Score))
        positive("ess", ess)
        self.size, self._cards = len(cards), cards
        packed = rows.astype(np.uint16, order="C")
        _, first, copies = np.unique(
            packed.view(f"V{2 * self.size}").ravel(), return_index=True, return_counts=True
        )
        columns = np.ascontiguousarray(packed[first].T)
        for column, card in zip(columns, cards, strict=True):
            by_frequency = np.argsort(-np.bincount(column, copies, card), kind="stable")
            column[:] = np.argsort(by_frequency)[column]
        # Rows with equally many marks go together, which spares the kernel mispredicted branches.
        lengths = np.count_nonzero(columns, axis=0)
        order = np.argsort(lengths, kind="stable")
        columns = np.ascontiguousarray(columns[:, order])
        marks = (columns.T + offsets(cards - 1)[:-1].astype(np.uint32))[columns.T > 0]
        numbers = np.arange(len(rows) + 1.0)
        self._kernel: Callable[[int, Ints, bool], Floats] = partial(
            family_scores,
            columns,
            copies[order].astype(np.uint32),
            np.concatenate([[0], lengths[order].cumsum()]).astype(np.uint64),
            marks.astype(np.uint32, copy=False),
            cards,
            numbers * np.log(numbers.clip(1)),
            float(ess) if score == "bdeu" else 0.0,
        )
        self._width = int(cards.sum())
        self._extended: dict[tuple[int, int], Floats] = {}
        self._scores: dict[tuple[int, int], float] = {}

    def score(self, child: int, parents: int) -> float:
        """Return one family's score."""
        key = child, parents
        if key not in self._scores:
            for parent in members(parents):
                known = self._extended.get((child, parents ^ 1 << parent))
                if known is not None and known[parent] > -np.inf:
                    self._scores[key] = float(known[parent])
                    break
            else:
                listed = np.fromiter(members(parents), np.int64)
                self._scores[key] = float(self._kernel(child, listed, False)[child])
        return self._scores[key]

    def gains(self, child: int, parents: int) -> Floats:
        """Return what each variable would add to the score as one more parent, or -inf."""
        key = child, parents
        if key not in self._extended:
            listed = np.fromiter(members(parents), np.int64)
            entries = self._cards[listed].prod(dtype=float) * self._cards[child]
            extend = bool(entries * self._width < _LARGEST_COUNT)
            scores = self._kernel(child, listed, extend)
            self._scores.setdefault(key, float(scores[child]))
            useless = (self._cards == 1) | (self._cards[child] == 1)
            scores[useless | (entries * self._cards > _LARGEST_TABLE)] = -np.inf
            scores[child] = scores[listed] = -np.inf
            self._extended[key] = scores
        return self._extended[key] - self._scores[key]

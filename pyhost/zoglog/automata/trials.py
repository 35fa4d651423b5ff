"""Trying learners on words that they have not seen."""

import math
import random
from collections.abc import Callable
from typing import NamedTuple

from zoglog.automata.dfa import Dfa
from zoglog.automata.sample import Sample

__all__ = ["Learner", "Trial", "Trials"]

Learner = Callable[[Sample], Dfa]

_PARTS = 5
_ENOUGH = 1000  # words held out, after which no further part is


class Trial(NamedTuple):
    """The label of each word held out, whether a learner got it right, and what it learned."""

    labels: list[bool | None]
    right: list[bool]
    dfas: list[Dfa]

    @property
    def accuracy(self) -> float:
        """The share of the words that it got right."""
        return sum(self.right) / len(self.right)

    @property
    def score(self) -> float:
        """The accuracy if each label were as common, so that accepting all gains nothing."""
        return sum(w for w, right in zip(self._weights(), self.right, strict=True) if right)

    def beats(self, other: "Trial", errors: float = 1) -> bool:
        """Say whether its score is higher by over so many standard errors of the difference."""
        words = zip(self._weights(), self.right, other.right, strict=True)
        error = math.sqrt(sum(weight**2 for weight, mine, theirs in words if mine != theirs))
        return self.score - other.score > errors * error + 1e-9

    def _weights(self) -> list[float]:
        kinds = set(self.labels)
        weight = {label: 1 / (len(kinds) * self.labels.count(label)) for label in kinds}
        return [weight[label] for label in self.labels]


class Trials:
    """A sample in five parts, each with its share of each label. They are held out in turn."""

    def __init__(self, sample: Sample, most: int | None = None) -> None:
        order = random.Random(0).sample(range(len(sample)), min(most or len(sample), len(sample)))
        order.sort(key=lambda index: bool(sample.labels[index]))

        def part(number: int, held: bool) -> Sample:
            kept = [each for at, each in enumerate(order) if (at % _PARTS == number) == held]
            return Sample([sample.words[n] for n in kept], [sample.labels[n] for n in kept])

        turns = min(_PARTS, math.ceil(_ENOUGH * _PARTS / len(order)))
        self._turns = [(part(number, False), part(number, True)) for number in range(turns)]

    def __call__(self, learner: Learner) -> Trial:
        """Return how the learner does."""
        trial = Trial([], [], [])
        for taught, held in self._turns:
            trial.dfas.append(dfa := learner(taught))
            trial.labels.extend(held.labels)
            trial.right.extend(dfa.accepts(tuple(word)) == label for word, label in held)
        return trial

"""Estimates from random worlds. A set of worlds is one big integer, with a bit for each."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import accumulate, chain, pairwise
from math import sqrt
from operator import and_, or_
from typing import TYPE_CHECKING

from zoglog.errors import LimitError
from zoglog.probabilistic.ground import Findings, Ground, Slice, holding, literals
from zoglog.probabilistic.results import Estimate
from zoglog.probabilistic.task import Budget

if TYPE_CHECKING:
    import numpy as np

__all__ = ["NoSampleError", "Worlds", "estimates"]

_BITS_AT_ONCE = 1 << 26


class NoSampleError(LimitError):
    """No random world agreed with the evidence."""


class Worlds:
    """An `Algebra` over `count` worlds. `outcomes` gives a choice's worlds for each outcome."""

    none = 0
    both, either = staticmethod(and_), staticmethod(or_)

    def __init__(self, count: int, outcomes: Callable[[int], list[int]]) -> None:
        self.all = (1 << count) - 1
        self._outcomes = cache(outcomes)

    def outcome(self, choice: int, outcome: int) -> int:
        """See `Algebra`."""
        return self._outcomes(choice)[outcome] if choice else self.all

    def negated(self, worlds: int) -> int:
        """See `Algebra`."""
        return self.all ^ worlds


def estimates(
    ground: Ground,
    targets: Sequence[int],
    findings: Findings,
    samples: int,
    random: "np.random.Generator",
    budget: Budget,
) -> list[Estimate]:
    """Draw worlds, keep those that agree with the findings, and count the targets in them."""
    import numpy as np

    def draw(count: int, choice: int) -> list[int]:
        budget.check()
        drawn = random.random(count)
        bounds = accumulate(ground.distributions[choice][:-1])
        below = [
            int.from_bytes(np.packbits(drawn < b, bitorder="little"), "little") for b in bounds
        ]
        return [a ^ b for a, b in pairwise([0, *below, (1 << count) - 1])]

    part = Slice(ground, chain(targets, findings))
    batch = min(max(_BITS_AT_ONCE // (len(part.clauses) + 1), 1024), 1 << 16)
    agreed, hits = 0, [0] * len(targets)
    for start in range(0, samples, batch):
        budget.check()
        count = min(batch, samples - start)
        worlds = Worlds(count, partial(draw, count))
        values = part.evaluate(worlds)
        kept = holding(worlds, values, literals(findings), worlds.all)
        agreed += kept.bit_count()
        hits = [n + (kept & values[a]).bit_count() for n, a in zip(hits, targets, strict=True)]
    if not agreed:
        raise NoSampleError(
            f"None of {samples:,} random worlds agreed with the evidence, which is very unlikely "
            "or impossible. Draw more samples, or give fewer findings."
        )
    # Agresti and Coull's error, which is not 0 where every world agrees.
    shares = [(hit + 2) / (agreed + 4) for hit in hits]
    return [
        Estimate(hit / agreed, sqrt(share * (1 - share) / (agreed + 4)), agreed)
        for hit, share in zip(hits, shares, strict=True)
    ]

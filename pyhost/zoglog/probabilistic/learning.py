"""Learning probabilities from partly observed examples, by expectation maximisation.

Each round extrapolates along two steps of EM (SQUAREM; Varadhan and Roland, 2008), and keeps the
result only if it is likelier.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, chain, pairwise
from math import inf
from typing import Any, NamedTuple

import numpy as np

from zoglog.bayes.graph import Floats
from zoglog.errors import located
from zoglog.probabilistic.exact import compiled, impossible
from zoglog.probabilistic.ground import Findings, Ground, Slice
from zoglog.probabilistic.reading import read_findings, read_ground
from zoglog.probabilistic.task import Budget, Method, Task, TooDearError

__all__ = ["Learned", "learn"]

_STILL = 1e-7  # no probability moves more than this in a round
_NO_PULL = 1e-9  # examples, by which counts differ from what the weights alone would give
_FLAT = 1e-11  # or the likelihood gains less than this share of itself


class Learned(NamedTuple):
    """The weights of each distribution, or [] if no example bears on it, and how learning went."""

    distributions: list[list[float]]
    log_likelihood: float
    rounds: int
    converged: bool


def learn(
    sent: Sequence[Any],
    starts: Sequence[Sequence[float | str]],
    examples: Sequence[Sequence[int]],
    random: np.random.Generator,
    most_rounds: int,
    budget: Budget,
) -> Learned:
    """Learn the weights that `starts` marks ``given`` or ``random``, and not ``fixed``."""
    started = [_started(*each, random) for each in zip(sent[2], starts, strict=True)]
    ground = read_ground(sent, [weights for weights, _ in started])
    cases = []
    for number, literals in enumerate(examples, 1):
        with located(f"Example {number}"):
            cases.append(read_findings(ground, sorted(literals, key=abs)))
    at = [0, *accumulate(len(weights) for weights, _ in started)]
    free = [each for _, flags in started for each in flags]
    maximise = _Step(ground, cases, budget, sent[1], at, free)

    now = first = np.array([weight for weights, _ in started for weight in weights])
    likelihood, once = maximise(now, check=True)
    rounds, converged = 0, False
    while rounds < most_rounds and not converged:
        rounds += 1
        reached, twice = maximise(once)
        step, bend = once - now, twice - 2 * once + now
        length = max(1.0, float(np.linalg.norm(step) / (np.linalg.norm(bend) + 1e-300)))
        while length > 1.01 and (now + 2 * length * step + length**2 * bend < twice / 100).any():
            length = (min(length, 1e6) + 1) / 2
        ahead = maximise.scaled(np.maximum(now + 2 * length * step + length**2 * bend, twice / 100))
        tried, after = maximise(ahead)
        new = after if tried >= reached else twice
        gained, once = maximise(new)
        still = np.abs(new - now).max(initial=0) < _STILL
        converged = bool(still or gained - likelihood < _FLAT * abs(gained))
        now, likelihood = new, gained
    # A start may happen to be the best value, so other weights are tried too.
    elsewhere = np.where(free, random.uniform(0.2, 1, len(now)), now)
    idle = maximise.idle(maximise.scaled(elsewhere))
    if idle.any():
        idle &= maximise.idle(first) & maximise.idle(now)
    found = [now[a:b].tolist() * (not idle[n]) for n, (a, b) in enumerate(pairwise(at))]
    return Learned(found, likelihood, rounds, converged)


def _started(
    weights: Sequence[float], marks: Sequence[float | str], random: np.random.Generator
) -> tuple[list[float], list[bool]]:
    """Return a distribution's first weights, and which are free.

    One free head shares what the fixed ones leave with "no head". Several share it alone.
    """
    free = [mark != "fixed" for mark in marks]
    if not any(free):
        return list(weights), [False] * len(weights)
    free.append(sum(free) == 1)
    left = 1 - sum(w for w, mark in zip(weights, marks, strict=False) if mark == "fixed")
    guessed = marks.count("random")
    share = max(weights[-1], 0.01) / (guessed + free[-1]) if guessed else 0.0
    drawn = [
        share * random.uniform(0.6, 1.4) if mark == "random" else weight
        for weight, mark in zip(weights, marks, strict=False)
    ]
    drawn.append((share or weights[-1]) * free[-1])
    drawn = [max(w, 1e-3) if is_free else w for w, is_free in zip(drawn, free, strict=True)]
    scale = left / sum(w for w, is_free in zip(drawn, free, strict=True) if is_free)
    return [w * scale if is_free else w for w, is_free in zip(drawn, free, strict=True)], free


class _Step:
    """One step of EM, on the weights of all the distributions side by side."""

    def __init__(
        self,
        ground: Ground,
        cases: Sequence[Findings],
        budget: Budget,
        kinds: Sequence[int],
        at: list[int],
        free: list[bool],
    ) -> None:
        self._ground, self._cases, self._budget = ground, cases, budget
        self._free, self._owner = np.array(free, bool), np.repeat(range(len(at) - 1), np.diff(at))
        self._source = np.array([i for kind in kinds for i in range(at[kind], at[kind + 1])], int)
        self._left: Any = None  # for each distribution, the sum of its free weights
        self._times = Counter(tuple(case.items()) for case in cases)
        self._methods = self._compiled([dict(case) for case in self._times])

    def __call__(self, now: Floats, check: bool = False) -> tuple[float, Floats]:
        """Return the log likelihood of some weights, and better ones."""
        self._budget.check()
        if check:
            self._left = np.bincount(self._owner, now * self._free)
        totals, counts = self._counts(now)
        if check and -inf in totals:
            case = dict(list(self._times)[totals.index(-inf)])
            with located(f"Example {self._cases.index(case) + 1}"):
                raise impossible(self._ground, case, self._budget)
        # A trace of the old weights keeps them where no example bears on them.
        better = np.where(self._free, counts + 1e-200 * now, now)
        return float(np.dot(totals, list(self._times.values()))), self.scaled(better)

    def idle(self, now: Floats) -> Any:
        """Tell for each distribution whether the likelihood is flat in it, at these weights."""
        counts = self._counts(now)[1] * self._free
        expected = now * (np.bincount(self._owner, counts) / (self._left + 1e-300))[self._owner]
        return np.bincount(self._owner, abs(counts - expected) * self._free) < _NO_PULL

    def _counts(self, now: Floats) -> tuple[list[float], Floats]:
        """Return each case's log probability, and how often each outcome is expected."""
        weights: Any = np.append(1.0, now[self._source])
        tally: Any = np.zeros(len(weights))
        totals = [
            t for method, times in self._methods for t in method.counts(weights, times, tally)
        ]
        return totals, np.maximum(np.bincount(self._source, tally[1:], len(now)), 0)

    def scaled(self, weights: Floats) -> Floats:
        """Scale the free weights, so that each distribution sums to 1."""
        sums = np.bincount(self._owner, weights * self._free)
        return np.where(self._free, weights * (self._left / (sums + 1e-300))[self._owner], weights)

    def _compiled(self, cases: list[dict[int, bool]]) -> list[tuple[Method, list[int]]]:
        """Examples that concern the same atoms share one method, if one can serve them all."""
        times, ground = list(self._times.values()), self._ground
        whole = Slice(ground, dict.fromkeys(chain(*cases)))
        some = [len(Slice(ground, case).component_of) for case in cases[:20]]
        if 4 * sum(some) >= len(some) * len(whole.component_of):
            with suppress(TooDearError):
                return [(compiled(Task("counts", whole, cases, self._budget)), times)]
        return [
            (compiled(Task("counts", Slice(ground, case), [case], self._budget)), [count])
            for case, count in zip(cases, times, strict=True)
        ]

"""One prediction of a `CaseRegressor` with all that it rests on, and how that is told."""

import math
from typing import Any, NamedTuple

import numpy as np

from zoglog.cases.citations import described, heaviest_first, novelties, precedent, step
from zoglog.estimators import Features
from zoglog.explanation import Explanation
from zoglog.sentences import counted, figure, percent
from zoglog.terms import Term


class Precedent(NamedTuple):
    """A training row behind an estimate. `adaptation` is what each feature adds to its solution."""

    source: str
    row: int
    case: dict[str, Any]
    solution: float
    weight: float
    adaptation: dict[str, float]

    def cited(self, target: str) -> Explanation:
        """Return the step that cites it."""
        adapted = self.solution + sum(self.adaptation.values())
        text = (
            f"A case with {described(self.case)} had {target} {figure(self.solution)}. Adapted, "
            f"it gives {figure(adapted)}, with weight {percent(self.weight)}."
        )
        data = {name: getattr(self, name) for name in ("weight", "solution", "adaptation", "case")}
        return precedent(self.source, self.solution, text, index=self.row, adapted=adapted, **data)


class Estimate(NamedTuple):
    """A prediction. The query is unlike every case in the features `novel`.

    `distance` is that of the nearest case, which is far if it is beyond `reach`.
    """

    target: str
    query: dict[str, Any]
    prediction: float
    precedents: list[Precedent]
    interval: tuple[float, float]
    coverage: float
    novel: Features
    distance: float
    reach: float

    def explain(self) -> Explanation:
        """Tell it as the precedents' average, the adaptation, the interval and any cautions."""
        cases, (low, high) = self.precedents, self.interval
        weights = np.array([case.weight for case in cases])
        average = float(weights @ [case.solution for case in cases])
        shifts = weights @ [list(case.adaptation.values()) for case in cases]
        adaptation = dict(zip(self.query, shifts.tolist(), strict=True))
        change = self.prediction - average
        similar, shift = counted(len(cases), "similar case"), figure(change, signed=True)
        # The many light precedents come last, so that they do not push the rest out of sight.
        heaviest, others = heaviest_first([case.cited(self.target) for case in cases])
        text = f"The weighted average {self.target} of {similar} is {figure(average)}."
        steps = [step(Term("precedents", len(cases), average), text, *heaviest, average=average)]
        text = f"The differences from those cases change it by {shift}."
        adjustments = self._adjustments(adaptation)
        steps.append(step(Term("adaptation", change), text, *adjustments, amount=change))
        if bounded := math.isfinite(high):
            text = (
                f"For about {self.coverage:.0%} of such estimates the true value is in the range "
                f"given, here {figure(low)} to {figure(high)}."
            )
            steps.append(step(Term("interval", low, high, self.coverage), text, low=low, high=high))
        cautions = self._cautions()
        return step(
            Term("estimate", self.target, self.prediction),
            f"The estimated {self.target} is {figure(self.prediction)}: {figure(average)} from "
            f"{similar}, and {shift} for the ways in which this one differs."
            + " It is unreliable, as this case is unlike any known one."
            * bool(cautions),
            *steps,
            *cautions,
            *others,
            target=self.target,
            query=self.query,
            prediction=self.prediction,
            average=average,
            adaptation=adaptation,
            interval=[low, high] if bounded else None,
            far=bool(cautions),
        )

    def _adjustments(self, adaptation: dict[str, float]) -> list[Explanation]:
        return [
            step(
                Term("adjustment", name, self.query[name], amount),
                f"{name} is {figure(self.query[name])} here: {figure(amount, signed=True)}.",
                feature=name,
                amount=amount,
            )
            for name, amount in sorted(adaptation.items(), key=lambda item: -abs(item[1]))
            if amount
        ]

    def _cautions(self) -> list[Explanation]:
        cautions = novelties(self.novel, self.query)
        if self.distance > self.reach:
            text = (
                f"The nearest case is {figure(self.distance)} standard deviations away. Known "
                f"cases are within {figure(self.reach)} of one another."
            )
            goal = Term("far", self.distance, self.reach)
            cautions.append(step(goal, text, distance=self.distance, reach=self.reach))
        return cautions

"""The explanation of one prediction of a `CaseRegressor`."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from zoglog.cases.primitives import Array
from zoglog.cases.wording import counted, described, figure, folded, precedent, step
from zoglog.explanation import Explanation
from zoglog.terms import Term

if TYPE_CHECKING:
    from zoglog.cases.regressor import CaseRegressor


def _by_feature(model: "CaseRegressor", query: Array, cases: Array, slopes: Array) -> Array:
    """Split g(query) - g(case) by feature, as cases x features.

    The case becomes the query one feature at a time, and each feature is given the change in g
    at its step. The steps telescope, so the split is exact. Averaging the order of the columns
    with its reverse shares the interaction of any two features equally between them.
    """
    width, encoding = model.n_features_in_, model.encoding_
    before = encoding.owner < np.arange(width + 1)[:, None]
    split = np.empty((len(cases), width))
    for at, case in enumerate(model._points[cases]):
        paths = np.vstack([np.where(before, query, case), np.where(before, case, query)])
        forward, backward = np.diff(model.adaptation_.fixed(paths).reshape(2, -1))
        changed = encoding.by_feature(np.abs(query - case)) > 0
        split[at] = (forward - backward) / 2 * changed + encoding.by_feature(
            slopes * (query - case)
        )
    return split * model._unit


def account(model: "CaseRegressor", row: Any) -> Explanation:
    """Explain the prediction for `row`."""
    features = model._fitted()
    names, target = features.names, model.target_names_[0]
    cells, coded = features.cells(row), features.row(row)[None]
    query = {
        name: str(cells[at]) if value is None and not math.isnan(coded[0, at]) else value
        for at, (name, value) in enumerate(features.values(coded[0]).items())
    }
    adapted = model._adapt(coded)
    prediction, low, high = model._estimates(adapted, model.coverage)[0].tolist()
    used = adapted.weights[0] > 0
    cases, weights = adapted.cases[0, used], adapted.weights[0, used]
    split = _by_feature(model, model._bounded(coded)[0], cases, adapted.slopes[0])
    average = float(weights @ model.solutions_[cases])
    adaptation = dict(zip(names, (weights @ split).tolist(), strict=True))

    cited = []
    for case, weight, shifts in zip(cases, weights.tolist(), split.tolist(), strict=True):
        solution, values = float(model.solutions_[case]), features.values(model.cases_[case])
        cited.append(
            precedent(
                model._source(case),
                solution,
                f"A case with {described(values)} had {target} {figure(solution)}. Adapted, it "
                f"gives {figure(solution + sum(shifts))}, with weight {weight:.1%}.",
                index=int(case),
                weight=weight,
                solution=solution,
                adapted=solution + sum(shifts),
                adaptation=dict(zip(names, shifts, strict=True)),
                case=values,
            )
        )
    similar, shift = counted(len(cases), "similar case"), figure(prediction - average, signed=True)
    # The many light precedents come last, so that they do not push the rest out of sight.
    heaviest, others = folded(cited)
    steps = [
        step(
            Term("precedents", len(cases), average),
            f"The weighted average {target} of {similar} is {figure(average)}.",
            *heaviest,
            average=average,
        ),
        step(
            Term("adaptation", prediction - average),
            f"The differences from those cases change it by {shift}.",
            *_adjustments(query, adaptation),
            amount=prediction - average,
        ),
    ]
    bounded = math.isfinite(high)
    if bounded:
        text = (
            f"For about {model.coverage:.0%} of such estimates the true value is in the range "
            f"given, here {figure(low)} to {figure(high)}."
        )
        steps.append(step(Term("interval", low, high, model.coverage), text, low=low, high=high))
    cautions = _cautions(model, coded, query)
    return step(
        Term("estimate", target, prediction),
        f"The estimated {target} is {figure(prediction)}: {figure(average)} from {similar}, "
        f"and {shift} for the ways in which this one differs."
        + " It is unreliable, as this case is unlike any known one."
        * bool(cautions),
        *steps,
        *cautions,
        *others,
        target=target,
        query=query,
        prediction=prediction,
        average=average,
        adaptation=adaptation,
        interval=[low, high] if bounded else None,
        far=bool(cautions),
    )


def _adjustments(query: dict[str, Any], adaptation: dict[str, float]) -> list[Explanation]:
    return [
        step(
            Term("adjustment", name, query[name], amount),
            f"{name} is {figure(query[name])} here: {figure(amount, signed=True)}.",
            feature=name,
            amount=amount,
        )
        for name, amount in sorted(adaptation.items(), key=lambda item: -abs(item[1]))
        if amount
    ]


def _cautions(model: "CaseRegressor", coded: Array, query: dict[str, Any]) -> list[Explanation]:
    cautions = []
    for at in np.flatnonzero(model._novel(coded)[0]):
        name = model.features_.names[at]
        if query[name] is None:
            text = f"{name} is missing, which it is in no known case."
        else:
            near = "" if model.features_.levels[at] else ", or anything near it"
            text = f"No known case has {name} {figure(query[name])}{near}."
        cautions.append(step(Term("novel", name, query[name]), text))
    if (distance := float(model._distances(coded)[0])) > model.reach_:
        text = (
            f"The nearest case is {figure(distance)} standard deviations away. Known cases are "
            f"within {figure(model.reach_)} of one another."
        )
        goal = Term("far", distance, model.reach_)
        cautions.append(step(goal, text, distance=distance, reach=model.reach_))
    return cautions

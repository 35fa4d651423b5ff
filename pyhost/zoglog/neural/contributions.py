"""Explaining a classification by what each input adds to it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from zoglog.estimators import Encoding, Features, Floats
from zoglog.explanation import Explanation
from zoglog.terms import Term
from zoglog.values import is_missing, label

__all__ = ["Split", "explain_lead"]

_SHOWN = 12


class Split(NamedTuple):
    """A lead of ``base + weights @ (inputs - reference)``, over encoded inputs."""

    base: float
    weights: Floats
    inputs: Floats
    reference: Floats


def explain_lead(
    target: str,
    winner: Any,
    rival: Any,
    split: Split,
    features: Features,
    encoding: Encoding,
    cells: Sequence[Any],
) -> Explanation:
    """Return an explanation whose children's amounts add up to the winner's lead."""
    amounts = encoding.by_feature(split.weights * (split.inputs - split.reference))
    lead, averaged = split.base + float(amounts.sum()), bool(split.reference.any())

    def effect(amount: float) -> str:
        side = winner if amount > 0 else rival
        return f"counts {abs(amount):.3g} for {side}" if amount else "counts for neither"

    children = []
    order = np.argsort(-abs(amounts), kind="stable").tolist()
    for at in order[:_SHOWN]:
        name, amount, code = features.names[at], float(amounts[at]), features.code(at, cells[at])
        value = features.value(at, code)
        data = {"feature": name, "value": value, "amount": amount}
        text = f"{name} = {value:.6g}" if isinstance(value, float) else f"{name} = {value}"
        if value is None:
            unseen = f"{name} = {label(cells[at])}, which training never saw,"
            text = f"{name}, which is missing," if is_missing(cells[at]) else unseen
        columns = np.flatnonzero(encoding.owner == at)
        text += f" {effect(amount)}"
        if len(columns) == 1 and isinstance(value, int | float):
            weight, usual = float(split.weights[columns[0]]), float(split.reference[columns[0]])
            data |= {"weight": weight, "reference": usual}
            text += f" (weight {weight:.3g}{f', average {usual:.4g}' if averaged else ''})"
        goal = str(Term("contribution", name, value, amount))
        children.append(Explanation(goal, "model", data=data, text=f"{text}."))
    if rest := order[_SHOWN:]:
        amount = float(amounts[rest].sum())
        text = f"The rest ({len(rest)} of {len(order)} inputs) {effect(amount)}."
        goal = str(Term("other_inputs", len(rest), amount))
        children.append(Explanation(goal, "model", data={"amount": amount}, text=text))
    text = f"{'An average row' if averaged else 'The bias'} {effect(split.base)}."
    goal = str(Term("baseline", split.base))
    children.append(Explanation(goal, "model", data={"amount": split.base}, text=text))
    return Explanation(
        str(Term("classified", target, winner)),
        "model",
        children,
        data={
            "prediction": winner,
            "runner_up": rival,
            "lead": lead,
            "contributions": dict(zip(features.names, amounts.tolist(), strict=True)),
        },
        text=f"The model predicts {target} = {winner}, which scores {lead:.3g} more than {rival}.",
    )

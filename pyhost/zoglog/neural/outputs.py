"""Several outputs, each of which is learned by a model of its own."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zoglog.errors import InputError
from zoglog.estimators import Array
from zoglog.explanation import Explanation
from zoglog.sentences import listed
from zoglog.terms import Term

__all__ = ["explain_outputs", "one_each", "side_by_side"]


def one_each(name: str, given: Any, targets: Sequence[str]) -> list[Any]:
    """Return an argument that has an entry for each output, or None for each."""
    if given is None:
        return [None] * len(targets)
    entries = list(given) if np.iterable(given) else []
    if len(entries) != len(targets) or not all(map(np.iterable, entries)):
        raise InputError(f"{name} needs a list for each of the outputs {listed(targets)}.")
    return entries


def side_by_side(columns: Sequence[Array]) -> Array:
    """Return rows × outputs, in which numbers do not become text."""
    mixed = len({column.dtype.kind for column in columns}) > 1
    return np.column_stack([column.astype(object) if mixed else column for column in columns])


def explain_outputs(targets: Sequence[str], each: Sequence[Explanation]) -> Explanation:
    """Return one explanation, whose children are those of the outputs."""
    found = [why.data["prediction"] for why in each]
    said = (f"{target} = {label}" for target, label in zip(targets, found, strict=True))
    return Explanation(
        str(Term("classified", list(targets), found)),
        "model",
        list(each),
        data={"prediction": found},
        text=f"The model predicts {listed(said)}.",
    )

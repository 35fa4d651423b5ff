"""How any fitted scikit-learn estimator answers ``predicts/3``."""

import math
from collections import defaultdict
from itertools import chain
from typing import Any

from zoglog.errors import InputError, suggestion
from zoglog.explanation import Explanation
from zoglog.hybrid.adapters import Adapter, feature_value, unnamed_order
from zoglog.terms import term_text
from zoglog.values import label

__all__ = ["Foreign"]


class Foreign(Adapter):
    """Gets an array, or a frame if its features have names. A missing value is NaN."""

    goal = "predicts"

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        return self.answer_all(asked, [inputs])[0]

    def answer_all(self, asked: list[Any], rows: list[Any]) -> list[list[Any]]:
        types = set(map(type, chain.from_iterable(rows)))
        if types <= {int, float, str} and 1 in (len(types), len(rows)):
            return self._predict(asked, rows)
        # A column gets one type, so a row shares a matrix only with rows of the same types.
        rows = [[math.nan if cell is None else feature_value(cell) for cell in row] for row in rows]
        alike = defaultdict(list)
        for at, row in enumerate(rows):
            alike[tuple(map(type, row))].append(at)
        answers: dict[int, list[Any]] = {}
        for places in alike.values():
            found = self._predict(asked, [rows[at] for at in places])
            answers.update(zip(places, found, strict=True))
        return [answers[at] for at in range(len(rows))]

    def _predict(self, names: list[str], rows: list[Any]) -> list[list[Any]]:
        """Predict rows whose cells have the same types."""
        import numpy as np

        known, types = getattr(self.model, "feature_names_in_", None), set(map(type, rows[0]))
        count = getattr(self.model, "n_features_in_", len(names))
        if known is None and count != len(names):
            raise InputError(f"The model takes {count} features, but got {len(names)}.")
        wanted = unnamed_order(names) if known is None else known.tolist()
        if names != wanted:
            order = [_position(name, names) for name in wanted]
            rows = [[row[at] for at in order] for row in rows]
        if known is None:
            given = np.array(rows, dtype=float if types <= {int, float, bool} else object)
        else:
            given = _frame(np.array(rows) if types == {float} else rows, wanted)
        return [[each] for each in self.model.predict(given).tolist()]

    def explain(self, asked: list[Any], inputs: Any) -> Explanation:
        (predicted,) = self.answer(asked, inputs)
        shown = f"{predicted:.6g}" if isinstance(predicted, float) else label(predicted)
        given = ", ".join(f"{n} = {term_text(v)}" for n, v in zip(asked, inputs, strict=True))
        text = f"A {type(self.model).__name__} predicts {shown} for {given}"
        return Explanation("predicts", "model", data={"prediction": predicted}, text=text)


def _position(name: str, names: list[str]) -> int:
    if name not in names:
        raise InputError(f"The feature {name!r} is missing.{suggestion(name, names)}")
    return names.index(name)


def _frame(rows: Any, names: list[str]) -> Any:
    # A model does not record whose frame it was fitted on. Many take only pandas', and where
    # pandas is not installed, none can have been fitted on one.
    try:
        import pandas
    except ImportError:
        import polars

        return polars.DataFrame(rows, schema=names, orient="row")
    return pandas.DataFrame(rows, columns=names)

"""How any fitted scikit-learn estimator answers ``predicts/3``."""

import math
from collections import defaultdict
from itertools import chain
from typing import Any

from zoglog.errors import InputError, suggestion
from zoglog.explanation import Explanation
from zoglog.hybrid.adapters import Adapter, feature_value
from zoglog.terms import term_text
from zoglog.values import label

__all__ = ["Foreign"]


class Foreign(Adapter):
    """Gets an array, or a frame if its features have names. A missing value is NaN."""

    goal = "predicts"

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        return self.answer_all(asked, [inputs])[0]

    def answer_all(self, asked: list[Any], rows: list[Any]) -> list[list[Any]]:
        if set(map(type, chain.from_iterable(rows))) == {float}:
            return self._predict(asked, rows, all_floats=True)
        # A column gets one type, so a row shares a matrix only with rows of the same types.
        rows = [[math.nan if cell is None else feature_value(cell) for cell in row] for row in rows]
        alike = defaultdict(list)
        for at, row in enumerate(rows):
            alike[tuple(map(type, row))].append(at)
        answers: dict[int, list[Any]] = {}
        for places in alike.values():
            found = self._predict(asked, [rows[at] for at in places], all_floats=False)
            answers.update(zip(places, found, strict=True))
        return [answers[at] for at in range(len(rows))]

    def _predict(self, names: list[str], rows: list[Any], all_floats: bool) -> list[list[Any]]:
        import numpy as np

        order, known = self._order(names), getattr(self.model, "feature_names_in_", None)
        if all_floats or known is None:
            numeric = all(isinstance(cell, int | float) for cell in rows[0])
            matrix = np.array(rows, dtype=float if numeric else object)[:, order]
            given = matrix if known is None else _frame(matrix, known.tolist())
        else:
            given = _frame([[row[at] for at in order] for row in rows], known.tolist())
        return [[each] for each in self.model.predict(given).tolist()]

    def _order(self, names: list[str]) -> list[int]:
        """Return where each of the model's features is among `names`."""
        if hasattr(self.model, "feature_names_in_"):
            wanted = self.model.feature_names_in_.tolist()
        else:
            count = getattr(self.model, "n_features_in_", len(names))
            if count != len(names):
                raise InputError(f"The model takes {count} features, but got {len(names)}.")
            wanted = [f"x{number}" for number in range(count)]
            if set(names) != set(wanted):
                return list(range(count))
        places = {name: at for at, name in enumerate(names)}
        for name in wanted:
            if name not in places:
                raise InputError(f"The feature {name!r} is missing.{suggestion(name, names)}")
        return [places[name] for name in wanted]

    def explain(self, asked: list[Any], inputs: Any) -> Explanation:
        (predicted,) = self.answer(asked, inputs)
        shown = f"{predicted:.6g}" if isinstance(predicted, float) else label(predicted)
        given = ", ".join(f"{n} = {term_text(v)}" for n, v in zip(asked, inputs, strict=True))
        text = f"A {type(self.model).__name__} predicts {shown} for {given}"
        return Explanation("predicts", "model", data={"prediction": predicted}, text=text)


def _frame(rows: Any, names: list[str]) -> Any:
    # A model does not record whose frame it was fitted on. Many take only pandas', and where
    # pandas is not installed, none can have been fitted on one.
    try:
        import pandas
    except ImportError:
        import polars

        return polars.DataFrame(rows, schema=names, orient="row")
    return pandas.DataFrame(rows, columns=names)

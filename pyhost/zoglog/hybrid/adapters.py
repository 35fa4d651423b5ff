"""How each kind of model answers its goal.

A call comes as `asked`, which is the same for a whole batch, and `inputs`. An answer is a flat
list: nothing for failure, one value, or state, number, state, number... An unbound state is None.
"""

import datetime
from collections.abc import Iterable, Mapping
from typing import Any

from zoglog.errors import InputError, suggestion
from zoglog.explanation import Explanation
from zoglog.terms import Term, term_text

__all__ = ["Adapter", "adapter_for"]


class Adapter:
    """A model, and the name of the goal that it answers."""

    goal: str

    def __init__(self, model: Any) -> None:
        self.model = model

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        """Answer one call."""
        raise NotImplementedError

    def answer_all(self, asked: list[Any], rows: list[Any]) -> list[list[Any]]:
        """Answer many calls that differ only in their inputs."""
        return [self.answer(asked, inputs) for inputs in rows]

    def explain(self, asked: list[Any], inputs: Any) -> Explanation:
        """Explain one call."""
        raise NotImplementedError


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _state(value: object, states: Iterable[Any]) -> Any:
    """Return the state that `value` names by its text."""
    by_text = {_text(state): state for state in states}
    for text in (_text(value), *(each for each in by_text if each.lower() == _text(value).lower())):
        if text in by_text:
            return by_text[text]
    raise InputError(f"{value!r} is not one of {', '.join(by_text)}.{suggestion(value, by_text)}")


def _chosen(beliefs: Mapping[Any, float], state: object) -> list[Any]:
    if state is None:
        return [part for pair in beliefs.items() for part in pair]
    return [state, beliefs[state if state in beliefs else _state(state, beliefs)]]


def _value(value: Any) -> Any:
    match value:
        case Term("date", (int(year), int(month), int(day))):
            return datetime.date(year, month, day)
    return value


def _named(names: list[str], values: list[Any]) -> dict[str, Any]:
    named = dict(zip(names, values, strict=True))
    if len(named) < len(names):
        for name, value in zip(names, values, strict=True):
            if named[name] != value:
                raise InputError(f"{name} is given twice, as {value!r} and as {named[name]!r}.")
    return named


def _findings(pairs: object) -> dict[str, Any]:
    if not (isinstance(pairs, list) and all(getattr(p, "name", None) == "=" for p in pairs)):
        raise InputError(f"Expected a list of Variable=State, but got {term_text(pairs)}.")
    return _named([pair.args[0] for pair in pairs], [pair.args[1] for pair in pairs])


class _Network(Adapter):
    goal = "probability"

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        variable, state, *names = asked
        beliefs = self.model.posterior(variable, _named(names, inputs))
        if state is None:
            return _chosen(beliefs, None)
        return [state, beliefs[state if state in beliefs else self.model.state(variable, state)]]

    def answer_all(self, asked: list[Any], rows: list[Any]) -> list[list[Any]]:
        variable, state, *names = asked
        # A table passes over the target's column and unknown ones, and has no soft evidence.
        plain = {type(cell) for row in rows for cell in row} <= {str, int, type(None)}
        usable = set(names) <= set(self.model.variables) - {variable}
        if not (names and plain and usable and len(set(names)) == len(names)) or any(
            cell in ("NA", "?", "") for cell in {cell for row in rows for cell in row}
        ):
            return super().answer_all(asked, rows)
        table = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
        beliefs, states = self.model.predict_proba(table, variable), self.model.states(variable)
        if state is None:
            return [_chosen(dict(zip(states, row, strict=True)), None) for row in beliefs.tolist()]
        return [
            [state, p] for p in beliefs[:, states.index(self.model.state(variable, state))].tolist()
        ]

    def explain(self, asked: list[Any], inputs: Any) -> Explanation:
        variable, state, *names = asked
        why: Explanation = self.model.explain(variable, _named(names, inputs), state)
        return why


class _Diagram(Adapter):
    goal = "best_decision"

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        best = self.model.best_decision(_named(asked, inputs))
        return [best.decision, best.option, best.expected_utility]

    def explain(self, asked: list[Any], inputs: Any) -> Explanation:
        why: Explanation = self.model.explain(_named(asked, inputs))
        return why


class _Automaton(Adapter):
    goal = "accepts"

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        return [True] if self.model.accepts(inputs) else []

    def explain(self, asked: list[Any], inputs: Any) -> Explanation:
        why: Explanation = self.model.explain(inputs)
        return why


class _Markov(Adapter):
    goal = "belief"

    def _state(self, asked: list[Any]) -> Any:
        if len(asked) > 1:
            raise InputError("A hidden Markov model's belief is in a State, not a Variable=State.")
        return asked[0]

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        return _chosen(self.model.belief(inputs), self._state(asked))

    def explain(self, asked: list[Any], inputs: Any) -> Explanation:
        why: Explanation = self.model.explain(inputs, self._state(asked))
        return why


class _Dynamic(Adapter):
    goal = "belief"

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        if len(asked) != 2 or not inputs:
            raise InputError("A dynamic network takes one step or more, and a Variable=State.")
        variable, state = asked
        states = self.model.states(variable)
        last = self.model.filter([_findings(step) for step in inputs])[variable][-1]
        return _chosen(dict(zip(states, last.tolist(), strict=True)), state)

    def explain(self, asked: list[Any], inputs: Any) -> Explanation:
        why: Explanation = self.model.explain([_findings(step) for step in inputs], *asked)
        return why


class _Predictor(Adapter):
    """One of zoglog's estimators, which takes features by name."""

    goal = "predicts"

    def _row(self, names: list[str], values: list[Any]) -> dict[str, Any]:
        unnamed = not hasattr(self.model, "feature_names_in_")
        if unnamed and len(names) == getattr(self.model, "n_features_in_", None):
            numbered = [f"x{number}" for number in range(len(names))]
            names = names if set(names) == set(numbered) else numbered
        return _named(names, list(map(_value, values)))

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        return list(self.model.predict([self._row(asked, inputs)]).tolist())

    def answer_all(self, asked: list[Any], rows: list[Any]) -> list[list[Any]]:
        predicted = self.model.predict([self._row(asked, inputs) for inputs in rows])
        return [[each] for each in predicted.tolist()]

    def explain(self, asked: list[Any], inputs: Any) -> Explanation:
        why: Explanation = self.model.explain(self._row(asked, inputs))
        return why


class _CaseBase(_Predictor):
    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        solution = self.model.reuse(self._row(asked, inputs))
        return list(solution.values()) if len(solution) == 1 else [solution]

    answer_all = Adapter.answer_all


class _Sequential(Adapter):
    """A Mealy machine or a Kalman filter, whose one feature is a sequence."""

    goal = "predicts"

    def _sequence(self, inputs: list[Any]) -> list[Any]:
        if len(inputs) != 1 or not (isinstance(inputs[0], list) and inputs[0]):
            raise InputError(f"A {type(self.model).__name__} takes one feature: [inputs=[...]].")
        return inputs[0]

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        if hasattr(self.model, "outputs"):
            return [list(self.model.outputs(self._sequence(inputs)))]
        return [self.model.filter(self._sequence(inputs)).means[-1].tolist()]

    def explain(self, asked: list[Any], inputs: Any) -> Explanation:
        why: Explanation = self.model.explain(self._sequence(inputs))
        return why


class _Foreign(Adapter):
    """Any fitted scikit-learn estimator."""

    goal = "predicts"

    def _matrix(self, names: list[str], rows: list[Any]) -> Any:
        import numpy as np

        if (known := getattr(self.model, "feature_names_in_", None)) is None:
            count = getattr(self.model, "n_features_in_", len(names))
            if count != len(names):
                raise InputError(f"The model takes {count} features, but got {len(names)}.")
            numbered = [f"x{number}" for number in range(count)] if "x0" in names else []
            order = list(map(names.index, numbered)) if set(names) == set(numbered) else None
            try:
                matrix = np.array(rows, dtype=float)
            except (TypeError, ValueError):
                matrix = np.array(rows, dtype=object)
            return matrix if order is None else matrix[:, order]
        import pandas as pd

        wanted = known.tolist()
        if names != wanted and (absent := [name for name in wanted if name not in names]):
            raise InputError(f"The feature {absent[0]!r} is missing.{suggestion(absent[0], names)}")
        if {type(cell) for row in rows for cell in row} == {float}:
            frame = pd.DataFrame(np.array(rows), columns=names)
        else:
            cells = [[np.nan if cell is None else _value(cell) for cell in row] for row in rows]
            frame = pd.DataFrame(cells, columns=names)
        return frame if names == wanted else frame[wanted]

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        return list(self.model.predict(self._matrix(asked, [inputs])).tolist())

    def answer_all(self, asked: list[Any], rows: list[Any]) -> list[list[Any]]:
        return [[each] for each in self.model.predict(self._matrix(asked, rows)).tolist()]

    def explain(self, asked: list[Any], inputs: Any) -> Explanation:
        (predicted,) = self.answer(asked, inputs)
        shown = f"{predicted:.6g}" if isinstance(predicted, float) else _text(predicted)
        given = ", ".join(f"{n} = {term_text(v)}" for n, v in zip(asked, inputs, strict=True))
        text = f"A {type(self.model).__name__} predicts {shown} for {given}"
        return Explanation("predicts", "model", data={"prediction": predicted}, text=text)


# By name, so that attaching one kind of model imports no other.
_ADAPTERS = {
    "BayesNet": _Network,
    "InfluenceDiagram": _Diagram,
    "Dfa": _Automaton,
    "Mealy": _Sequential,
    "HiddenMarkovModel": _Markov,
    "DynamicBayesNet": _Dynamic,
    "KalmanFilter": _Sequential,
    "CaseBase": _CaseBase,
    "TableEstimator": _Predictor,
}


def adapter_for(model: Any) -> Adapter:
    """Return the adapter of a learner or of a fitted scikit-learn estimator."""
    ours = [kind.__name__ for kind in type(model).__mro__ if kind.__module__.startswith("zoglog.")]
    adapter = next((_ADAPTERS[name] for name in ours if name in _ADAPTERS), _Foreign)
    if adapter is _Foreign and (isinstance(model, type) or not hasattr(model, "predict")):
        raise InputError(f"A {type(model).__name__} is no model: it has no predict method.")
    if hasattr(model, "__sklearn_tags__"):
        from sklearn.utils.validation import check_is_fitted

        try:
            check_is_fitted(model)
        except ValueError:
            raise InputError(f"Fit the {type(model).__name__} before attaching it.") from None
    return adapter(model)

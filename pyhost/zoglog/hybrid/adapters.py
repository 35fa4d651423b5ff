"""How each kind of model answers its goal.

A call comes as `asked`, which is the same for a whole batch, and `inputs`. An answer is a flat
list: nothing for failure, one value, or state, number, state, number... An unbound state is None.
`zoglog.learners` names each model's adapter.
"""

import datetime
from collections.abc import Mapping
from itertools import filterfalse
from pathlib import Path
from typing import Any

from zoglog.errors import InputError
from zoglog.explanation import Explanation
from zoglog.terms import Term, term_text
from zoglog.values import Levels, is_missing


class Adapter:
    """A model, and the name of the goal that it answers."""

    goal: str

    def __init__(self, model: Any) -> None:
        self.model = model

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        """Answer one call."""
        raise NotImplementedError

    def answer_all(self, asked: list[Any], rows: list[Any]) -> list[list[Any]]:
        """Answer many calls that differ only in their inputs, each as `answer` would."""
        return [self.answer(asked, inputs) for inputs in rows]

    def explain(self, asked: list[Any], inputs: Any) -> Explanation:
        """Explain one call."""
        why: Explanation = self.model.explain(*self._question(asked, inputs))
        return why

    def _question(self, asked: list[Any], inputs: Any) -> tuple[Any, ...]:
        """Return a call as the arguments of the model's ``explain``."""
        raise NotImplementedError


def _chosen(beliefs: Mapping[Any, float], state: object, owner: str) -> list[Any]:
    if state is None:
        return [part for pair in beliefs.items() for part in pair]
    if type(state) is str and state in beliefs:
        return [state, beliefs[state]]
    return [state, list(beliefs.values())[Levels(beliefs, owner, "state").index(state)]]


def feature_value(value: Any) -> Any:
    """Return a rule's value as a table would hold it."""
    match value:
        case Term("date", (int(year), int(month), int(day))):
            return datetime.date(year, month, day)
    return value


def unnamed_order(names: list[str]) -> list[str]:
    """Return `names` as a model without names takes them: x0, x1..., or else as they come."""
    numbered = [f"x{number}" for number in range(len(names))] if "x0" in names else []
    return numbered if set(names) == set(numbered) else names


def _by_name(names: list[str], values: list[Any]) -> dict[str, Any]:
    named = dict(zip(names, values, strict=True))
    if len(named) < len(names):
        for name, value in zip(names, values, strict=True):
            if named[name] != value:
                raise InputError(f"{name} is given twice, as {value!r} and as {named[name]!r}.")
    return named


def _findings(pairs: object) -> dict[str, Any]:
    if not (isinstance(pairs, list) and all(getattr(p, "name", None) == "=" for p in pairs)):
        raise InputError(f"Expected a list of Variable=State, but got {term_text(pairs)}.")
    return _by_name([pair.args[0] for pair in pairs], [pair.args[1] for pair in pairs])


def _findings_and_actions(names: list[Any], values: list[Any]) -> tuple[dict[str, Any], Any]:
    """Part the findings from the interventions, whose names come as ``do(Variable)``."""
    findings: dict[Any, Any] = _by_name(names, values)
    actions = [name for name in findings if type(name) is Term and name.name == "do"]
    return findings, {name.args[0]: findings.pop(name) for name in actions} or None


class Network(Adapter):
    """A Bayesian network."""

    goal = "probability"

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        variable, state, *names = asked
        findings, do = _findings_and_actions(names, inputs)
        beliefs = self.model.posterior(variable, findings, do=do)
        if state is None:
            return _chosen(beliefs, None, variable)
        return [state, beliefs[self.model.state(variable, state)]]

    def answer_all(self, asked: list[Any], rows: list[Any]) -> list[list[Any]]:
        variable, state, *names = asked
        if (table := self._states_table(variable, names, rows)) is None:
            return super().answer_all(asked, rows)
        beliefs, states = self.model.predict_proba(table, variable), self.model.states(variable)
        if state is None:
            return [
                _chosen(dict(zip(states, row, strict=True)), None, variable)
                for row in beliefs.tolist()
            ]
        column = beliefs[:, states.index(self.model.state(variable, state))]
        return [[state, probability] for probability in column.tolist()]

    def _states_table(self, target: str, names: list[str], rows: list[Any]) -> Any:
        """Return findings as a table, or None if a table would not mean what they do.

        A table passes over unknown columns and the target's, and holds no soft evidence. It also
        takes text such as NA for a gap, so a cell that names no state is refused here.
        """
        others = set(self.model.variables) - {target}
        if not names or len(others.intersection(names)) < len(names):
            return None
        table = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
        for name, cells in table.items():
            if not set(map(type, cells)) <= {str, int, type(None)}:
                return None
            for cell in filterfalse(is_missing, set(cells)):
                self.model.state(name, cell)
        return table

    def explain(self, asked: list[Any], inputs: Any) -> Explanation:
        variable, state, *names = asked
        findings, do = _findings_and_actions(names, inputs)
        why: Explanation = self.model.explain(variable, findings, state, do=do)
        return why


class Diagram(Adapter):
    """An influence diagram."""

    goal = "best_decision"

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        best = self.model.best_decision(_by_name(asked, inputs))
        return [best.decision, best.option, best.expected_utility]

    def _question(self, asked: list[Any], inputs: Any) -> tuple[Any, ...]:
        return (_by_name(asked, inputs),)


class Acceptor(Adapter):
    """A DFA."""

    goal = "accepts"

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        return [True] if self.model.accepts(inputs) else []

    def _question(self, asked: list[Any], inputs: Any) -> tuple[Any, ...]:
        return (inputs,)


class Markov(Adapter):
    """A hidden Markov model."""

    goal = "belief"

    def _state(self, asked: list[Any]) -> Any:
        if len(asked) > 1:
            raise InputError("A hidden Markov model's belief is in a State, not a Variable=State.")
        return asked[0]

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        return _chosen(self.model.belief(inputs), self._state(asked), "The model")

    def _question(self, asked: list[Any], inputs: Any) -> tuple[Any, ...]:
        return inputs, self._state(asked)


class Dynamic(Adapter):
    """A dynamic Bayesian network."""

    goal = "belief"

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        if len(asked) != 2 or not inputs:
            raise InputError("A dynamic network takes one step or more, and a Variable=State.")
        variable, state = asked
        states = self.model.states(variable)
        last = self.model.filter([_findings(step) for step in inputs])[variable][-1]
        return _chosen(dict(zip(states, last.tolist(), strict=True)), state, variable)

    def _question(self, asked: list[Any], inputs: Any) -> tuple[Any, ...]:
        return [_findings(step) for step in inputs], *asked


class Predictor(Adapter):
    """One of zoglog's estimators, which takes features by name."""

    goal = "predicts"

    @staticmethod
    def learn(kind: Any, table: Path, target: str) -> Any:
        """Return a model of the class `kind`, with default parameters, learned from a file."""
        return kind().fit(table, target)

    def _row(self, names: list[str], values: list[Any]) -> dict[str, Any]:
        unnamed = not hasattr(self.model, "feature_names_in_")
        if unnamed and len(names) == getattr(self.model, "n_features_in_", None):
            own = self.model.features_.names
            if set(names) != set(own):
                named = dict(zip(unnamed_order(names), own, strict=True))
                names = [named[name] for name in names] if len(named) == len(own) else own
        return _by_name(names, list(map(feature_value, values)))

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        return self.answer_all(asked, [inputs])[0]

    def answer_all(self, asked: list[Any], rows: list[Any]) -> list[list[Any]]:
        predicted = self.model.predict([self._row(asked, inputs) for inputs in rows])
        return [[each] for each in predicted.tolist()]

    def _question(self, asked: list[Any], inputs: Any) -> tuple[Any, ...]:
        return (self._row(asked, inputs),)


class Precedents(Predictor):
    """A case base, which proposes a solution."""

    @staticmethod
    def learn(kind: Any, table: Path, target: str) -> Any:
        return kind(table, solution=target)

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        solution = self.model.reuse(self._row(asked, inputs))
        return list(solution.values()) if len(solution) == 1 else [solution]

    answer_all = Adapter.answer_all


class _Sequential(Adapter):
    """A model whose one feature is a sequence."""

    goal = "predicts"

    def _sequence(self, inputs: list[Any]) -> list[Any]:
        if len(inputs) != 1 or not (isinstance(inputs[0], list) and inputs[0]):
            raise InputError(f"A {type(self.model).__name__} takes one feature: [inputs=[...]].")
        return inputs[0]

    def _question(self, asked: list[Any], inputs: Any) -> tuple[Any, ...]:
        return (self._sequence(inputs),)


class Transducer(_Sequential):
    """A Mealy machine, which gives its outputs."""

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        return [list(self.model.outputs(self._sequence(inputs)))]


class Tracker(_Sequential):
    """A Kalman filter, which gives its last mean."""

    def answer(self, asked: list[Any], inputs: Any) -> list[Any]:
        return [self.model.filter(self._sequence(inputs)).means[-1].tolist()]

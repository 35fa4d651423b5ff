"""A classifier that first finds which attributes matter, and then ignores the others."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise
from math import comb
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.tree import DecisionTreeClassifier

from zoglog.arguments import whole
from zoglog.errors import InputError, LimitError
from zoglog.estimators import Array, Encoding, Features, Floats, TableEstimator, all_or_nothing
from zoglog.estimators.inputs import cell_array, without_index
from zoglog.estimators.targets import checked_weights
from zoglog.explanation import Explanation
from zoglog.ranges import Bins, column_cuts, in_ranges
from zoglog.relevance.citations import cited_row, described, equations
from zoglog.relevance.determination import Determination, claim
from zoglog.relevance.question import Coded, Question
from zoglog.relevance.search import find
from zoglog.sentences import counted, listed, percent
from zoglog.tables import Table, read_table
from zoglog.tables.table import Name, column_names
from zoglog.terms import Term
from zoglog.values import json_cell

__all__ = ["RelevanceClassifier"]

_MOST_SETS = 5_000_000  # of one size, in a search that the user has not bounded
_MOST_RIVALS = 1000  # where more sets of one size fit, the data cannot choose among them
_CITED_ROWS = 3
_RELATIONS = {"is": "=", "is not": "\\=", "is above": ">", "is at most": "=<", "is like": "like"}
_LARGEST = 1e30  # scikit-learn's trees sum their input as float32


class RelevanceClassifier(ClassifierMixin, TableEstimator):  # type: ignore[misc]
    """Learns from the smallest convincing determination of the class.

    A row whose relevant values were seen in training gets the class seen with them. Any other
    row goes through a decision tree on the relevant attributes. If no determination is
    convincing, that is a plain tree on all of them.

    Args:
        attributes: The relevant columns, if they are known. There is then no search.
        max_size: The most attributes in a determination. By default, sizes are tried while
            there are at most five million sets of that size, which is all up to 24 columns.
        max_error: The share of training rows that may be exceptions. Set it for noisy labels.
        bins: How measurements are cut into ranges, as for `determines`. By default they are not.
        random_state: The seed with which the tree breaks ties.

    Attributes:
        attributes_: The names of the columns in use.
        classes_: The class labels.
        cases_: The training rows' cells in those columns, coded.
        solutions_: Each training row's index into `classes_`.
        cuts_: Where the ranges meet, for each column that has any.
        sample_weight_: Each training row's weight, or None.
    """

    cuts_: Mapping[str, list[float]] = MappingProxyType({})
    sample_weight_: Floats | None = None

    def __init__(
        self,
        attributes: Iterable[Name] | None = None,
        *,
        max_size: int | None = None,
        max_error: float = 0.0,
        bins: Bins = 0,
        random_state: Any = 0,
    ) -> None:
        self.attributes = attributes
        self.max_size = max_size
        self.max_error = max_error
        self.bins = bins
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags

    def _features(self, table: Table) -> Features:
        # Codes may mix numbers and text, and account numbers may be longer than a float is.
        numbers = filter(table.is_numeric, table.names)
        long = [name for name in numbers if _rounded(table, name)]
        return Features.of(table, labels=long)

    @all_or_nothing
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from a table of any kind. `y` holds the classes, or names their column in `X`.

        A row votes with its `sample_weight`. It is one piece of evidence for a determination
        whatever its weight, unless that is 0.
        """
        given = [self.attributes] if isinstance(self.attributes, Name) else self.attributes
        attributes = None if given is None else list(given)
        table, named = _table(X, [y if isinstance(y, str) else None, *(attributes or ())])
        target = table.name(y) if isinstance(y, str) else None
        cuts = column_cuts(table, self.bins).items()
        self.cuts_ = {name: own for name, own in cuts if own and name != target}
        coded, labels = self._training(in_ranges(table, self.cuts_), y)
        self.sample_weight_ = weights = checked_weights(sample_weight, len(labels))
        if weights is not None:
            kept = weights > 0
            coded, labels, self.row_numbers_ = coded[kept], labels[kept], self.row_numbers_[kept]
            self.sample_weight_ = weights[kept]
        if not named:
            del self.feature_names_in_
        self.classes_, self.solutions_ = np.unique(labels, return_inverse=True)
        names = self.features_.names
        if attributes is None:
            columns = [*coded.T, self.solutions_]
            found = self._search(
                read_table(dict(zip(self._beside_target(names), columns, strict=True)))
            )
        else:
            found = table.select(names).select(attributes).names
        self.determined_, self.seed_ = found is not None, self._seed()
        self.attributes_ = tuple(names if found is None else found)
        self.cases_ = coded[:, list(map(names.index, self.attributes_))]
        self._restore()
        return self

    def _restore(self) -> None:
        self.__dict__.pop("_cited", None)
        self.attributes_ = tuple(self.attributes_)
        self._places = list(map(self.features_.names.index, self.attributes_))
        self._relevant = self.features_.select(self._places)
        self._encoding = Encoding.for_trees(self._relevant)
        inputs = self._tree_inputs(self.cases_)
        self._tree = DecisionTreeClassifier(criterion="entropy", random_state=self.seed_)
        self._leaves = self._tree.fit(inputs, self.solutions_, self.sample_weight_).apply(inputs)
        given = self.sample_weight_
        self._votes = np.ones(len(inputs)) if given is None else given
        self._determination = None
        if self.determined_:
            question = self._question(self._cited)
            self._determination = claim(question, self.attributes_)
            self._keys, self._groups = np.unique(_keys(self.cases_), return_inverse=True)
            self._counts = np.zeros((len(self._keys), len(self.classes_)))
            np.add.at(self._counts, (self._groups, self.solutions_), self._votes)

    @property
    def determination_(self) -> Determination | None:
        """The determination in use, if there is one."""
        self._fitted()
        return self._determination

    @property
    def tree_(self) -> DecisionTreeClassifier:
        """The decision tree. A model file holds its rows and its seed, and it is grown again."""
        self._fitted()
        return self._tree

    @cached_property
    def _cited(self) -> Table:
        """The training rows, as an explanation cites them."""
        table = Table([], [], self.row_numbers_.tolist(), self.origin_)
        for at, name in enumerate(self.attributes_):
            codes, rows = np.unique(self.cases_[:, at], return_inverse=True)
            values = np.array([self._relevant.value(at, code) for code in codes.tolist()], object)
            table = table.with_column(name, values[rows].tolist())
        target = self._beside_target(self.features_.names)[-1]
        return table.with_column(target, self.classes_[self.solutions_].tolist())

    def _beside_target(self, names: list[str]) -> list[str]:
        return column_names([*names, self.target_names_[0]])

    def _question(self, table: Table) -> Question:
        """Ask what determines the last column."""
        question = Question(Coded(table, "equal"), table.names[-1], self.max_error)
        question.candidates = self.n_features_in_
        return question

    def predict_proba(self, X: Any) -> Floats:
        """Return each class's share among the training rows that decide each row."""
        coded = self._relevant_columns(X)[1]
        group = self._group(coded)
        shares = np.empty((len(coded), len(self.classes_)))
        if (seen := group >= 0).any():
            counts = self._counts[group[seen]]
            shares[seen] = counts / counts.sum(axis=1, keepdims=True)
        if not seen.all():
            inputs = self._tree_inputs(coded[~seen])
            shares[~seen] = self._tree.predict_proba(inputs, check_input=False)
        return shares

    def predict(self, X: Any) -> Array:
        """Return each row's class. A table with names needs only the relevant columns."""
        best = self.predict_proba(X).argmax(axis=1)
        labels: Array = self.classes_[best]
        return labels

    def explain(self, row: Any) -> Explanation:
        """Explain the class of one row, given as a dict, a sequence or a table of one row."""
        table, coded = self._relevant_columns(_one_row(row))
        if len(table) != 1:
            raise InputError(f"explain takes one row, but got {len(table):,}.")
        values = self._relevant.shown(table.row(0))
        cells, (group,) = values.items(), self._group(coded)
        steps = [] if self.determination_ is None else [self.determination_.explain(examples=2)]
        if steps and not steps[0].holds:  # the user's own claim, which is a premise here
            steps[0].holds, steps[0].text = True, f"Taken as relevant, although {steps[0].text}"
        if group >= 0:
            like = np.flatnonzero(self._groups == group)
            basis = f"where {described(cells)}" if cells else "in all"
        else:
            inputs = self._tree_inputs(coded)
            like = np.flatnonzero(self._leaves == self._tree.apply(inputs)[0])
            tests = self._tests(inputs, values)
            basis = f"where {listed([test.text or '' for test in tests])}" if tests else "in all"
            steps += tests
        votes = np.bincount(self.solutions_[like], self._votes[like])
        best, share = votes.argmax(), float(votes.max() / votes.sum())
        agreeing = like[self.solutions_[like] == best]
        steps += [cited_row(self._cited, row) for row in agreeing[:_CITED_ROWS].tolist()]
        label, target = json_cell(self.classes_[best]), self._cited.names[-1]
        known = counted(len(like), "known case")
        text = f"{target} is {label}, as in {len(agreeing):,} of {known} {basis}"
        if self.sample_weight_ is not None:
            text += f", with {percent(share)} of their weight"
        data = {
            "prediction": label,
            "probability": share,
            "attributes": list(self.attributes_),
            "seen": bool(group >= 0),
            "rows": len(like),
        }
        goal = str(Term("classified", equations(cells), label))
        return Explanation(goal, "model", steps, data=data, text=text)

    def _search(self, table: Table) -> tuple[str, ...] | None:
        """Return the least likely to be chance among the smallest convincing determinations."""
        question, columns = self._question(table), self.n_features_in_
        most = columns if self.max_size is None else whole("max_size", self.max_size)
        if not claim(question, question.coded.names[:-1]):
            return None
        smaller = 0
        for size in range(min(columns, most) + 1):
            if self.max_size is None and comb(columns, size) > _MOST_SETS:
                break
            try:
                found = find(question, size, smaller + _MOST_RIVALS)
            except LimitError:
                break
            if convincing := [each for each in found[smaller:] if each.convincing]:
                return min(convincing, key=lambda each: each.figures.log_chance)
            smaller = len(found)
        return None

    def _relevant_columns(self, X: Any) -> tuple[Table, Floats]:
        """Return them as given, and coded: by name if both tables have names, else by position."""
        features = self._fitted()
        table, named = _table(X, self.attributes_)
        by_name = named and (
            hasattr(self, "feature_names_in_") or {*self.attributes_} <= {*table.names}
        )
        if by_name or {*table.names} == {*features.names, *self.target_names_}:
            table = table.select(self.attributes_)
        else:
            self._check_width(len(table.names))
            table = table.select([table.names[place] for place in self._places])
        for own, name in zip(self.attributes_, table.names, strict=True):
            if own in self.cuts_:  # as numbers first, since a command gives its cells as text
                numbers = Features([name], [None], [False]).matrix(table)[:, 0]
                table = table.with_column(name, numbers.tolist())
                table = in_ranges(table, {name: self.cuts_[own]})
        return table, self._relevant.matrix(table, by_name=False)

    def _group(self, coded: Floats) -> Array:
        """Return each row's group of training rows, or -1 if its values were never seen."""
        if not self.determined_:
            return np.full(len(coded), -1)
        keys = _keys(coded)
        group = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[group] == keys, group, -1)

    def _tree_inputs(self, coded: Floats) -> Array:
        inputs = self._encoding(coded) if self.attributes_ else np.zeros((len(coded), 1))
        return inputs.clip(-_LARGEST, _LARGEST).astype(np.float32)

    def _tests(self, inputs: Array, values: dict[str, Any]) -> list[Explanation]:
        """Return the tests on a row's way through the tree, and the tightest of each kind."""
        tree, path = self._tree.tree_, self._tree.decision_path(inputs).indices
        tests: dict[tuple[Any, ...], Explanation] = {}
        for node, child in pairwise(path):
            column, above = tree.feature[node], child == tree.children_right[node]
            at, level = self._encoding.owner[column], self._encoding.level[column]
            name = self.attributes_[at]
            if level >= 0:
                relation, value = "is" if above else "is not", self._relevant.value(at, level)
            elif values[name] is None:
                relation, value = "is", None
            elif self._relevant.levels[at] or tree.threshold[node] >= _LARGEST:
                relation, value = "is like", values[name]
            else:
                relation = "is above" if above else "is at most"
                value = self._relevant.value(at, float(f"{tree.threshold[node]:.7g}"))
            if relation == "is":
                tests = {key: test for key, test in tests.items() if key[0] != name}
            tests[name, relation, value if relation == "is not" else None] = Explanation(
                str(Term(_RELATIONS[relation], name, value)),
                "model",
                data={"attribute": name, "value": values[name]},
                text=f"{name} {relation} {'missing' if value is None else value}",
            )
        return list(tests.values())


def _rounded(table: Table, name: str) -> bool:
    """Tell whether a column has whole numbers that a float cannot hold."""
    rows = np.flatnonzero(abs(table.numbers(name)) >= 2**53).tolist()
    cells = table.column(name) if rows else []
    return any(float(cells[row]) != cells[row] for row in rows)


def _keys(coded: Floats) -> Array:
    """Return each row as one value that can be sorted. Missing cells are equal, as are ±0."""
    cells = np.zeros((len(coded), coded.shape[1] + 1))
    cells[:, 1:] += np.where(np.isnan(coded), np.inf, coded)
    return cells.view(f"V{cells.itemsize * cells.shape[1]}").ravel()


def _table(X: Any, wanted: Iterable[object]) -> tuple[Table, bool]:
    """Read the input, and tell whether its columns have names of their own."""
    if hasattr(X, "toarray") or (hasattr(X, "__array__") and not hasattr(X, "columns")):
        X = cell_array(X)
    table = read_table(without_index(X, wanted), expected=map(str, wanted))
    places = range(len(table.names))
    unnamed = list(table.names) in ([f"c{i + 1}" for i in places], [str(i) for i in places])
    keyed = isinstance(X[0] if isinstance(X, list) and X else X, Mapping)
    return table, keyed or not unnamed


def _one_row(row: Any) -> Any:
    if hasattr(row, "to_dict") and getattr(row, "ndim", 2) == 1:  # a row of a pandas frame
        return row.to_frame().T.infer_objects()
    is_table = isinstance(row, Table) or hasattr(row, "columns") or getattr(row, "ndim", 1) == 2
    return row if is_table else [row]

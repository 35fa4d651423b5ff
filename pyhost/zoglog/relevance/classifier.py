"""A classifier that first finds which attributes matter, and then ignores the others."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from math import comb
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d

from zoglog.errors import InputError, LimitError
from zoglog.explanation import Explanation
from zoglog.relevance.determination import Determination, claim
from zoglog.relevance.features import Attribute, encode
from zoglog.relevance.question import Coded, Question
from zoglog.relevance.search import find
from zoglog.relevance.wording import cited_row, counted, described, equations, listed, plain
from zoglog.tables import Table, read_table
from zoglog.tables.table import Name, column_names
from zoglog.terms import Term

__all__ = ["RelevanceClassifier"]

_MOST_SETS = 5_000_000  # of one size, in a search that the user has not bounded
_MOST_RIVALS = 1000  # where more sets of one size fit, the data cannot choose among them
_CITED_ROWS = 3
_RELATIONS = {"is": "=", "is not": "\\=", "is above": ">", "is at most": "=<"}


class RelevanceClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns from the smallest convincing determination of the class.

    A row whose relevant values were seen in training gets the class seen with them. Any other
    row goes through a decision tree on the relevant attributes. If no determination is
    convincing, that is a plain tree on all of them.

    Args:
        attributes: The relevant columns, if they are known. There is then no search.
        max_size: The most attributes in a determination. By default, sizes are tried while
            there are at most five million sets of that size, which is all up to 24 columns.
        max_error: The share of training rows that may be exceptions. Set it for noisy labels.
        random_state: The seed with which the tree breaks ties.

    Attributes:
        determination_: The `Determination` in use, or None.
        attributes_: The names of the columns in use.
        tree_: The fitted decision tree.
        classes_: The class labels.
    """

    def __init__(
        self,
        attributes: Iterable[Name] | None = None,
        *,
        max_size: int | None = None,
        max_error: float = 0.0,
        random_state: Any = 0,
    ) -> None:
        self.attributes = attributes
        self.max_size = max_size
        self.max_error = max_error
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from a table of any kind. `y` holds the classes, or names their column in `X`."""
        table, named = _table(X)
        self._trained_on = table.names
        if isinstance(y, str):
            target = table.name(y)
            y = table.column(target)
            table = table.select([name for name in table.names if name != target])
        else:
            target = column_names([*table.names, getattr(y, "name", None) or "class"])[-1]
        self.classes_, classes = _classes(y, table)
        self.n_features_in_ = len(table.names)
        self.__dict__.pop("feature_names_in_", None)
        if named:
            self.feature_names_in_ = np.array(table.names, object)
        whole = table.with_column(target, self.classes_[classes].tolist())
        question = Question(Coded(whole, "equal"), target, self.max_error)
        if self.attributes is None:
            found = self._search(question)
        else:
            found = claim(question, table.select(self.attributes).names)
        self.determination_ = found
        self.attributes_ = table.names if found is None else tuple(found)
        self._places = [table.names.index(name) for name in self.attributes_]
        self._attributes = [Attribute(table, name) for name in self.attributes_]
        self._cited = whole.select([*self.attributes_, target])
        keys, features = encode(self._attributes, table, self.attributes_)
        self.tree_ = DecisionTreeClassifier(criterion="entropy", random_state=self.random_state)
        self._leaves = self.tree_.fit(features, classes).apply(features)
        self._keys, self._groups = np.unique(keys, return_inverse=True)
        self._classes = classes
        self._counts = np.zeros((len(self._keys), len(self.classes_)), np.int32)
        np.add.at(self._counts, (self._groups, classes), 1)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Return each class's share among the training rows that decide each row."""
        group, features = self._look_up(self._relevant(X))
        counts = self._counts[group]
        shares: NDArray[np.float64] = counts / counts.sum(axis=1, keepdims=True)
        if (new := group < 0).any():
            shares[new] = self.tree_.predict_proba(features[new], check_input=False)
        return shares

    def predict(self, X: Any) -> NDArray[Any]:
        """Return each row's class. A table with names needs only the relevant columns."""
        best = self.predict_proba(X).argmax(axis=1)
        labels: NDArray[Any] = self.classes_[best]
        return labels

    def explain(self, row: Any) -> Explanation:
        """Explain the class of one row, given as a dict, a sequence or a table of one row."""
        table = self._relevant(_one_row(row))
        if len(table) != 1:
            raise InputError(f"explain takes one row, but got {len(table):,}.")
        cells = list(zip(self.attributes_, table.row(0), strict=True))
        (group,), features = self._look_up(table)
        steps = [] if self.determination_ is None else [self.determination_.explain(examples=2)]
        if steps and not steps[0].holds:  # the user's own claim, which is a premise here
            steps[0].holds, steps[0].text = True, f"Taken as relevant, although {steps[0].text}"
        if group >= 0:
            like = np.flatnonzero(self._groups == group)
            basis = f"where {described(cells)}" if cells else "in all"
        else:
            like = np.flatnonzero(self._leaves == self.tree_.apply(features)[0])
            tests = self._tests(features, table.row(0))
            basis = f"where {listed([test.text or '' for test in tests])}" if tests else "in all"
            steps += tests
        best = np.bincount(self._classes[like]).argmax()
        agreeing = like[self._classes[like] == best]
        steps += [cited_row(self._cited, row) for row in agreeing[:_CITED_ROWS].tolist()]
        label, target = plain(self.classes_[best]), self._cited.names[-1]
        known = counted(len(like), "known case")
        text = f"{target} is {label}, as in {len(agreeing):,} of {known} {basis}"
        data = {
            "prediction": label,
            "probability": len(agreeing) / len(like),
            "attributes": list(self.attributes_),
            "seen": bool(group >= 0),
            "rows": len(like),
        }
        goal = str(Term("classified", equations(cells), label))
        return Explanation(goal, "model", steps, data=data, text=text)

    def _search(self, question: Question) -> Determination | None:
        """Return the least likely to be chance among the smallest convincing determinations."""
        columns = self.n_features_in_
        if self.max_size is not None and self.max_size < 0:
            raise InputError(f"max_size cannot be negative, but is {self.max_size}.")
        if not claim(question, question.coded.names[:-1]):
            return None
        smaller = 0
        for size in range(min(columns, columns if self.max_size is None else self.max_size) + 1):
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

    def _relevant(self, X: Any) -> Table:
        """Return the relevant columns: by name if both tables have names, else by position."""
        check_is_fitted(self, "tree_")
        table, named = _table(X)
        if named and (hasattr(self, "feature_names_in_") or {*self.attributes_} <= {*table.names}):
            return table.select(self.attributes_)
        if table.names == self._trained_on:  # the class is there too, as it was in training
            return table.select(self.attributes_)
        if len(table.names) != self.n_features_in_:
            raise InputError(
                f"X has {len(table.names)} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return table.select([table.names[place] for place in self._places])

    def _look_up(self, table: Table) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        """Return each row's group of training rows, or -1, and its input for the tree."""
        keys, features = encode(self._attributes, table, table.names)
        group = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        seen = (self._keys[group] == keys) & (self.determination_ is not None)
        return np.where(seen, group, -1), features

    def _tests(self, features: NDArray[np.float32], values: tuple[Any, ...]) -> list[Explanation]:
        """Return the tests on a row's way through the tree, and the tightest of each kind."""
        tree, path = self.tree_.tree_, self.tree_.decision_path(features).indices
        owners = [(i, f) for i, each in enumerate(self._attributes) for f in range(each.width)]
        tests: dict[tuple[Any, ...], Explanation] = {}
        for node, child in pairwise(path):
            place, feature = owners[tree.feature[node]]
            name, above = self.attributes_[place], child == tree.children_right[node]
            relation, value = self._attributes[place].test(
                feature, tree.threshold[node], above, values[place]
            )
            if relation == "is":
                tests = {key: test for key, test in tests.items() if key[0] != name}
            tests[name, relation, value if relation == "is not" else None] = Explanation(
                str(Term(_RELATIONS[relation], name, plain(value))),
                "model",
                data={"attribute": name, "value": plain(values[place])},
                text=f"{name} {relation} {'missing' if value is None else value}",
            )
        return list(tests.values())


def _table(X: Any) -> tuple[Table, bool]:
    """Read the input, and tell whether its columns have names of their own."""
    if hasattr(X, "toarray") or (hasattr(X, "__array__") and not hasattr(X, "columns")):
        X = _checked(check_array, X, dtype=None, ensure_all_finite=False)
    table = read_table(X)
    places = range(len(table.names))
    unnamed = list(table.names) in ([f"c{i + 1}" for i in places], [str(i) for i in places])
    keyed = isinstance(X[0] if isinstance(X, list) and X else X, Mapping)
    return table, keyed or not unnamed


def _one_row(row: Any) -> Any:
    if hasattr(row, "to_dict") and getattr(row, "ndim", 2) == 1:  # a row of a pandas frame
        return row.to_frame().T.infer_objects()
    is_table = isinstance(row, Table) or hasattr(row, "columns") or getattr(row, "ndim", 1) == 2
    return row if is_table else [row]


def _classes(y: Any, table: Table) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """Return the distinct labels, and each row's index among them."""
    if y is None:
        raise InputError("RelevanceClassifier requires y to be passed, but the target y is None.")
    labels = _checked(column_or_1d, y, warn=True)
    if len(labels) != len(table) or not len(table) or not table.names:
        raise InputError(
            f"Cannot learn from {counted(len(table), 'row')} of "
            f"{counted(len(table.names), 'attribute')} with {counted(len(labels), 'label')}."
        )
    if labels.dtype.kind in "Of":
        values = read_table({"y": labels}).column("y")
        if None in values:
            raise InputError(f"The class of {table.source(values.index(None))} is missing (NaN).")
    _checked(check_classification_targets, labels)
    return np.unique(labels, return_inverse=True)


def _checked(check: Any, *arguments: Any, **options: Any) -> Any:
    """Run one of scikit-learn's checks, so that what it refuses is a `ZoglogError`."""
    try:
        return check(*arguments, **options)
    except (TypeError, ValueError) as error:
        raise InputError(str(error)) from None

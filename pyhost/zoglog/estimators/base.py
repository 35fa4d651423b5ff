"""The base class of the estimators."""

import functools
import numbers
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self, TypeVar, cast

import numpy as np
from sklearn import exceptions
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier

from zoglog.arguments import generator
from zoglog.errors import InputError
from zoglog.estimators.arrays import Array, Floats
from zoglog.estimators.encoding import Encoding
from zoglog.estimators.features import Features, refuse_stray_text
from zoglog.estimators.inputs import matrix_or_table, named_table
from zoglog.estimators.modelfiles import read_model, write_model
from zoglog.estimators.targets import checked_targets, checked_weights, spelt_as, split_targets
from zoglog.files import PathLike
from zoglog.sentences import listed
from zoglog.tables import Table

_Method = TypeVar("_Method", bound=Callable[..., Any])


class NotFittedError(InputError, exceptions.NotFittedError):  # type: ignore[misc]
    """A model was used before `fit`."""


def all_or_nothing(method: _Method) -> _Method:
    """Make training that fails leave the model as it was. It must replace arrays, not edit them."""

    @functools.wraps(method)
    def guarded(self: Any, *arguments: Any, **options: Any) -> Any:
        before = dict(vars(self))
        try:
            return method(self, *arguments, **options)
        except BaseException:
            self.__dict__ = before
            raise

    return cast(_Method, guarded)


class TableEstimator(BaseEstimator):  # type: ignore[misc]
    """An estimator over arrays, sparse matrices, frames, tables and table files.

    Cells may be text, or missing.
    Named columns are matched by name, so their order is free and other columns are ignored.
    Where `X` has names, `y` may be the name of one of its columns.

    Attributes:
        features_: The inputs' names and kinds.
        target_names_: The targets' names: ``y``, or ``y0``, ``y1``, ... where they have none.
        origin_: The name of the file that was fitted on, or None.
        row_numbers_: Each training row's number in that file; 1, 2, ... without one.
    """

    _records: ClassVar[tuple[type, ...]] = ()
    """The dataclasses among the fitted attributes, besides `Features` and `Encoding`."""

    encoding_: Encoding

    def __init_subclass__(cls, **options: Any) -> None:
        # scikit-learn wants its mixins first among the bases, where their `score` hides ours.
        if cls.score in (ClassifierMixin.score, RegressorMixin.score):
            cls.score = TableEstimator.score  # type: ignore[method-assign]
        super().__init_subclass__(**options)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _features(self, table: Table) -> Features:
        """Return the features of a training table."""
        for name in table.names:
            refuse_stray_text(table, name)
        return Features.of(table)

    def _training(self, X: Any, y: Any) -> tuple[Floats, Array]:
        """Learn the features, and return the coded matrix and the checked targets.

        A classifier gets 1-D labels. A regressor gets floats: 1-D, or 2-D as they were given
        if its tags allow several outputs.
        """
        n_jobs = getattr(self, "n_jobs", None)
        if n_jobs is not None and not (isinstance(n_jobs, numbers.Integral) and n_jobs):
            raise InputError(f"n_jobs must be a count, -1 for all cores or None, not {n_jobs!r}.")
        table, y, names = split_targets(self, X, y)
        given = matrix_or_table(X) if table is None else table
        if isinstance(given, Table):
            if not (len(given) and given.names):
                raise InputError(f"{given.origin or 'The table'} has no rows to learn from.")
            features = self._features(given)
            coded = features.matrix(given)
        else:
            features, coded = Features.numbered(given.shape[1]), given
        y = checked_targets(self, y, len(coded), table)
        self.features_, self.n_features_in_ = features, len(features)
        self.target_names_ = names or (
            [f"y{at}" for at in range(y.shape[1])] if y.ndim > 1 else ["y"]
        )
        features.ignored = [name for name in names if name not in features.names]
        self.origin_ = table.origin if table else None
        rows = table.row_numbers if table else range(1, len(y) + 1)
        self.row_numbers_ = (
            np.arange(rows.start, rows.stop) if type(rows) is range else np.array(rows)
        )
        self.__dict__.pop("feature_names_in_", None)
        if table:
            self.feature_names_in_ = np.array(features.names, dtype=object)
        return coded, y

    def _fitted(self) -> Features:
        if "features_" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self.features_

    def _coded(self, X: Any) -> Floats:
        """Return rows to predict on, coded. The result may be `X` itself: do not change it."""
        features = self._fitted()
        if type(X) is list and X and isinstance(X[0], Mapping):
            return np.array([features.row(row) for row in X])
        table = None if type(X) is np.ndarray else named_table(X, features.names)
        if table is not None and "feature_names_in_" in vars(self):
            return features.matrix(table)
        given = matrix_or_table(X) if table is None else table
        self._check_width(len(given.names) if isinstance(given, Table) else given.shape[1])
        if isinstance(given, Table):
            return features.matrix(given, by_name=False)
        if any(features.levels) or any(features.dates):
            return np.array([features.row(row) for row in given.tolist()])
        return given

    def _check_width(self, width: int) -> None:
        if width != self.n_features_in_:
            raise InputError(
                f"X has {width} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )

    def _encoded(self, X: Any) -> Floats:
        """Return rows to predict on, through ``encoding_``."""
        coded = self._coded(X)
        return self.encoding_(coded)

    def predict_columns(self, X: Any) -> dict[str, Array]:
        """Return the predictions as named columns: ``predicted TARGET`` for each target."""
        columns = self.predict(X).reshape(-1, len(self.target_names_)).T
        return dict(zip((f"predicted {name}" for name in self.target_names_), columns, strict=True))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return a classifier's share of rows that are wholly right, or a regressor's R².

        As in `fit`, `y` may name one or more of the columns of `X`.
        """
        from sklearn.metrics import r2_score

        self._fitted()
        table, cells, names = split_targets(self, X, y)
        found = self.predict(X if cells is y else table)
        truth = checked_targets(self, cells, len(found), table)
        if len(names) > 1 and {*names} == {*self.target_names_}:
            truth = truth[:, list(map(names.index, self.target_names_))]
        weights = checked_weights(sample_weight, len(found))
        if truth.size != found.size:
            raise InputError(f"y must have a column for each of {listed(self.target_names_)}.")
        truth, found = truth.reshape(len(found), -1), found.reshape(len(found), -1)
        if not is_classifier(self):
            return float(r2_score(truth, found, sample_weight=weights))
        each = self.classes_ if type(self.classes_) is list else [self.classes_] * len(found.T)
        columns = zip(each, truth.T, self.target_names_, found.T, strict=True)
        right = [spelt_as(classes, own, name) == guess for classes, own, name, guess in columns]
        return float(np.average(np.all(right, axis=0), weights=weights))

    def _source(self, at: int) -> str:
        """Return where training row `at` came from, such as ``staff.csv row 7``."""
        return f"{self.origin_ or 'training'} row {self.row_numbers_[at]}"

    def _seed(self) -> int:
        """Return a seed that is drawn from ``random_state``: for a number, as scikit-learn does."""
        drawn, state = generator(self.random_state), self.random_state
        if isinstance(state, int | np.integer):
            return int(np.random.RandomState(int(state) % 2**32).randint(2**31 - 1))
        return int(drawn.integers(2**31 - 1))

    def _restore(self) -> None:
        """Work out what a file does not hold, and check what it does: kernels check no index.

        Raises:
            ValueError: The arrays do not fit together.
        """

    def save(self, path: PathLike) -> None:
        """Write the parameters and the fitted attributes to a file that holds data only."""
        self._fitted()
        write_model(path, type(self).__name__, self._state())

    def _state(self) -> dict[str, Any]:
        fitted = {name: value for name, value in vars(self).items() if _is_fitted_name(name)}
        return {"params": self.get_params(False), "fitted": fitted}

    @classmethod
    def kinds(cls) -> dict[str, type[Self]]:
        """Return, by name, this class and its imported subclasses, less those that cannot fit."""
        family = [cls]
        for member in family:
            family += member.__subclasses__()
        return {member.__name__: member for member in family if hasattr(member, "fit")}

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a model that `save` wrote, of any of `kinds`."""
        kinds = cls.kinds()
        records = [record for kind in kinds.values() for record in kind._records]
        builders = {name: kind._from_state for name, kind in kinds.items()}
        return read_model(path, builders, [Features, Encoding, *records])

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        # JSON has no tuples, and parameters are tuples where they are sequences.
        model = cls(**{k: tuple(v) if type(v) is list else v for k, v in state["params"].items()})
        model.__dict__.update({k: v for k, v in state["fitted"].items() if _is_fitted_name(k)})
        model._restore()
        return model


def _is_fitted_name(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")

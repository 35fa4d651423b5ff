"""`CaseClassifier`: a weighted vote of precedents."""

from typing import Any, Self

import numpy as np

from zoglog.cases.base import Scale
from zoglog.cases.citations import described, heaviest_first, novelties, precedent, step
from zoglog.cases.forest_estimator import ForestEstimator
from zoglog.cases.ranks import Ranks
from zoglog.cases.trees import Forest, Trees, inner_folds
from zoglog.estimators import Array, all_or_nothing
from zoglog.estimators.likeliest import LikeliestClass
from zoglog.estimators.targets import class_codes
from zoglog.explanation import Explanation
from zoglog.sentences import counted, percent
from zoglog.terms import Term
from zoglog.values import json_cell, label

__all__ = ["CaseClassifier"]

_LEAVES = (1, 4, 12, 32, 100)
_NARROW = (1, 2)
_FEW_ROWS = 2000


class CaseClassifier(LikeliestClass, ForestEstimator):
    """Gives each class the total weight of the query's precedents that are of that class.

    The precedents are the training rows that share most leaves with the query in a forest of
    extremely randomised trees. Features may be text or dates, and may be missing.

    Args:
        n_precedents: The most precedents behind one prediction.
        n_trees: The size of the forest.
        random_state: The seed.
        n_jobs: The number of threads that predict. Results do not depend on it.

    Attributes:
        classes_: The classes, sorted.
        solutions_: The position of each case's class among them.
        leaf_: The most rows that share a tree's vote, as inner cross-validation chose it.

    Examples:
        >>> area = np.arange(20.0, 120.0)
        >>> model = CaseClassifier().fit(area[:, None], np.where(area < 50, "small", "large"))
        >>> model.predict([[30.5], [70.5]]).tolist()
        ['small', 'large']
    """

    _records = (Forest, Ranks, Scale, Trees)

    def __init__(
        self,
        n_precedents: int = 100,
        *,
        n_trees: int = 100,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_precedents = n_precedents
        self.n_trees = n_trees
        self.random_state = random_state
        self.n_jobs = n_jobs

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the cases `X`. `y` holds their classes, or names that column of `X`."""
        self._learn_cases(X, y)
        self.classes_, self.solutions_ = class_codes(self.solutions_)
        numbers, seed = self.encoding_(self.encoding_.blended(self.cases_)), self._seed()
        self._bound(self.scale_(numbers))
        self.ranks_ = Ranks.of(self.encoding_, numbers, self.solutions_)
        points = self.ranks_(numbers)
        self.leaf_, widths = self._tune(points, seed) if len(points) > 1 else (1, None)
        trees = int(self.n_trees)
        self.forest_ = Forest.grow(points, self.solutions_, trees, self.leaf_, seed, widths)
        return self

    def _tune(self, points: Array, seed: int) -> tuple[int, tuple[int, int] | None]:
        """Return the leaf size and `widths` whose votes have the least error on inner folds."""
        few, classes = len(points) < _FEW_ROWS, self.solutions_
        trees = int(self.n_trees) if few else -(-int(self.n_trees) // 2)
        folds, trials = inner_folds(len(points), seed), {}
        # Among few rows, the best of many cuts may owe its place to chance.
        for widths in [None, _NARROW] if few else [None]:
            forests = [Forest.grow(points[t], classes[t], trees, 1, seed, widths) for t, _ in folds]
            least = np.inf
            for leaf in _LEAVES:
                loss = 0.0
                for forest, (train, test) in zip(forests, folds, strict=True):
                    cases, weights = forest.precedents(points[test], int(self.n_precedents), leaf)
                    errors = self._tally(train[cases], weights)
                    errors[np.arange(len(test)), classes[test]] -= 1
                    loss += (errors**2).sum()
                if loss > least:
                    break
                trials[leaf, widths] = least = loss
        return min(trials, key=trials.__getitem__)

    def _restore(self) -> None:
        self._bound(self._case_points())
        size, classes = len(self.cases_), self.solutions_
        width = self.ranks_(self.encoding_(self.cases_[:1])).shape[1]
        known = classes.shape == (size,) and np.isin(classes, range(len(self.classes_))).all()
        if not (known and self.forest_.valid(size, width)):
            raise ValueError("its arrays do not fit together")

    def _precedents(self, coded: Array) -> tuple[Array, Array]:
        points = self.ranks_(self.encoding_(coded))
        return self.forest_.precedents(points, int(self.n_precedents), self.leaf_)

    def _tally(self, cases: Array, weights: Array) -> Array:
        """Return the votes, as queries x classes, of precedents given as queries x precedents."""
        count, width = len(cases), len(self.classes_)
        cells = self.solutions_[cases] + width * np.arange(count)[:, None]
        votes = np.bincount(cells.ravel(), weights.ravel(), count * width).reshape(count, width)
        # The weights sum to 1 only roughly, and a unanimous vote must be exactly 1.
        shares: Array = votes / votes.sum(axis=1, keepdims=True)
        return shares

    def predict_proba(self, X: Any) -> Array:
        """Return each class's share of the vote for each row: rows × `classes_`."""
        return self._batched(lambda part: self._tally(*self._precedents(part)), self._coded(X))

    def explain(self, row: Any) -> Explanation:
        """Return a prediction's precedents, grouped by the class that they vote for.

        `row` is a dict by feature name, a sequence, or a frame of one row. In the root's `data`,
        ``votes`` gives each class the sum of ``weight`` over its steps of kind ``fact``.
        """
        features, target = self._fitted(), self.target_names_[0]
        query, coded = features.shown(features.cells(row)), features.row(row)
        cases, weights = self._precedents(coded[None])
        shares = self._tally(cases, weights)[0]
        names = [json_cell(name) for name in self.classes_.tolist()]
        cited: dict[int, list[Explanation]] = {}
        for at, weight in zip(cases[0].tolist(), weights[0].tolist(), strict=True):
            if weight:
                code = int(self.solutions_[at])
                cited.setdefault(code, []).append(self._cited(at, names[code], weight))
        votes = []
        for code in sorted(cited, key=lambda code: (-shares[code], code)):
            share, count = float(shares[code]), counted(len(cited[code]), "similar case")
            text = f"{count} had {target} {label(names[code])}, with {percent(share)} of the vote."
            heaviest, others = heaviest_first(cited[code])
            goal = Term("vote", names[code], share)
            votes.append(step(goal, text, *heaviest, *others, solution=names[code], share=share))
        found, share = votes[0].data["solution"], votes[0].data["share"]
        cautions = novelties(self._novel_features(coded), query)
        return step(
            Term("classified", target, found),
            f"{target} is {label(found)}, by {percent(share)} of the vote of "
            f"{counted(sum(map(len, cited.values())), 'similar case')}.",
            *votes,
            *cautions,
            target=target,
            query=query,
            prediction=found,
            probability=share,
            votes=dict(zip(map(label, names), shares.tolist(), strict=True)),
        )

    def _cited(self, at: int, solution: Any, weight: float) -> Explanation:
        case = self.features_.values(self.cases_[at])
        text = f"A case with {described(case)} has weight {percent(weight)}."
        data = {"index": at, "weight": weight, "solution": solution, "case": case}
        return precedent(self._source(at), solution, text, **data)

"""A Bayesian network as a scikit-learn classifier."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import NDArray

from zoglog.arguments import Seed, choice, generator, positive, whole
from zoglog.bayes.coded_net import CodedNet
from zoglog.bayes.evidence import finding_terms
from zoglog.bayes.explaining import explain
from zoglog.bayes.graph import Floats, Node, make_node, topological
from zoglog.bayes.inference.batches import solve_rows
from zoglog.bayes.learning.augmented import feature_forest, smoothed_table
from zoglog.bayes.learning.structure import learn_arcs
from zoglog.bayes.network import BayesNet
from zoglog.bayes.states import States
from zoglog.errors import InputError
from zoglog.estimators import TableEstimator, all_or_nothing
from zoglog.estimators.likeliest import LikeliestClass
from zoglog.estimators.targets import class_codes
from zoglog.explanation import Explanation
from zoglog.ranges import MAX_STATES, Bins, given_cuts, range_names, usual_cuts
from zoglog.sentences import figure, percent
from zoglog.terms import Term
from zoglog.values import MISSING, json_cell, label

__all__ = ["BayesClassifier"]

Structure = Literal["naive", "tree", "learned"]


class BayesClassifier(LikeliestClass, TableEstimator):
    """Classifies rows by the posterior of the class in a Bayesian network.

    Measurements are cut into ranges. A missing cell, or a text that is new, is unobserved.

    Args:
        structure: In ``naive``, each feature depends on the class alone. In ``tree``, it may also
            depend on one other feature. ``learned`` searches for any arcs, by BIC.
        bins: As for `BayesNet.learn`.
        prior: The pseudo-count of each cell of each table.
        random_state: Seeds the search of ``learned``.

    Attributes:
        classes_: The classes, sorted.
        cuts_: For each feature, the numbers that part its states. A text has none.
        states_: The states of each feature, and then of the class.
        parents_: The positions of each one's parents.
        tables_: Each one's table.

    >>> rows = {"sky": ["grey", "grey", "blue", "blue"], "rain": ["yes", "yes", "no", "no"]}
    >>> BayesClassifier().fit(rows, "rain").predict_proba([{"sky": "grey"}]).round(2).tolist()
    [[0.05, 0.95]]
    """

    def __init__(
        self,
        structure: Structure = "tree",
        *,
        bins: Bins = None,
        prior: float = 0.1,
        random_state: Seed = 0,
    ) -> None:
        self.structure = structure
        self.bins = bins
        self.prior = prior
        self.random_state = random_state

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> Self:
        """Learn the ranges, the arcs and the tables. `y` may name a column of `X`."""
        choice("structure", self.structure, get_args(Structure))
        prior, random = positive("prior", self.prior), generator(self.random_state)
        coded, y = self._training(X, y)
        self.classes_, classes = class_codes(y)
        self._choose_states(coded)
        columns = np.vstack([self._codes(coded), classes], dtype=np.int32, casting="same_kind")
        cards, target = list(map(len, self.states_)), len(self.cuts_)
        if self.structure == "learned":
            self.parents_ = self._search(columns, random)
        else:
            tree = self.structure == "tree"
            others = feature_forest(columns, cards, prior) if tree else [-1] * target
            self.parents_ = [*([target] if p < 0 else [target, p] for p in others), []]
        self.tables_ = [
            smoothed_table(columns, cards, [*parents, child], prior)
            for child, parents in enumerate(self.parents_)
        ]
        self._restore()
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Return each class's probability for each row: rows × `classes_`."""
        codes = self._codes(self._coded(X))
        rows = np.full((codes.shape[1], len(codes) + 1), MISSING)
        rows[:, :-1] = codes.T
        return solve_rows(self._network._engine(), rows, len(codes), None)[0]

    @property
    def network_(self) -> BayesNet:
        """A copy of the fitted network, to draw, write or query in any direction."""
        self._fitted()
        return self._network.copy()

    def explain(self, row: Any) -> Explanation:
        """Explain one row's class by its features, ranked by how far each moved its probability."""
        features = self._fitted()
        cells = features.cells(row)
        values, findings, shown, unseen = features.shown(cells), {}, {}, []
        for at, code in enumerate(self._codes(features.row(cells)[None])[:, 0].tolist()):
            name = features.names[at]
            if code != MISSING:
                findings[name] = state = self.states_[at][code]
                aside = "" if label(values[name]) == state else f" (taken as {state})"
                shown[name] = f"{name} = {figure(values[name], digits=6)}{aside}"
            elif values[name] is not None:
                text = f"{name} = {values[name]} was not seen in training, and is left out."
                goal = str(Term("unseen", Term("=", name, values[name])))
                unseen.append(Explanation(goal, "model", data={"variable": name}, text=text))

        target = self._network.variables[-1]
        given = partial(self._network.posterior, target)
        best = int(self.predict_proba([dict(zip(features.names, cells, strict=True))]).argmax())
        why = explain(self._network, target, given, findings, self.states_[-1][best], shown)
        data = {key: why.data[key] for key in ("probability", "prior", "posterior")}
        found = data["prediction"] = json_cell(self.classes_[best])
        now, prior = data["probability"], data["prior"]
        text = f"{self.target_names_[0]} is {label(found)}, with probability {percent(now)}"
        text += f", against {percent(prior)} for any case." if findings else "."
        goal = str(Term("classified", finding_terms(values), found))
        return Explanation(goal, "model", [*why.children, *unseen], data=data, text=text)

    def _choose_states(self, coded: Floats) -> None:
        features, chosen, count = self.features_, {}, None
        if isinstance(self.bins, Mapping):
            chosen = {features.position(name): wanted for name, wanted in self.bins.items()}
        elif self.bins not in (None, "auto"):
            count = whole("bins", self.bins, 0, MAX_STATES)
        self.cuts_: list[Floats] = []
        self.states_: list[list[str]] = []
        for at, (name, states) in enumerate(zip(features.names, features.levels, strict=True)):
            cuts: Any = []
            if states is None:
                known = coded[~np.isnan(coded[:, at]), at]
                value = partial(features.value, at)
                if at in chosen:
                    cuts = given_cuts(name, chosen[at], known.view)
                else:
                    cuts = usual_cuts(known, count)
                if cuts:
                    states = range_names(
                        [str(value(c)) for c in cuts] if features.dates[at] else cuts
                    )
                else:  # each number is a state, and a new one goes to the nearest
                    known = np.unique(known)
                    states = [label(value(each)) for each in known.tolist()]
                    cuts = np.maximum(
                        known[:-1] / 2 + known[1:] / 2, np.nextafter(known[:-1], np.inf)
                    )
            elif chosen.get(at, 0) != 0:
                raise InputError(f"bins names {name}, which holds text and cannot be cut.")
            self.cuts_.append(np.array(cuts, float))
            self.states_.append(states or ["unknown"])
        self.states_.append(list(map(label, self.classes_.tolist())))

    def _codes(self, coded: Floats) -> NDArray[np.int32]:
        """Return the position of each cell's state, as features × rows."""
        codes = np.empty(coded.shape[::-1], np.int32)
        for at, (column, cuts) in enumerate(zip(coded.T, self.cuts_, strict=True)):
            found = column if self.features_.levels[at] else cuts.searchsorted(column, "right")
            codes[at] = np.where(np.isnan(column), MISSING, found)
        return codes

    def _search(self, columns: NDArray[np.int32], random: np.random.Generator) -> list[list[int]]:
        target = len(columns) - 1
        unlinked = CodedNet([make_node("chance", [states], None) for states in self._variables()])
        rows = columns.T.astype(np.int64, order="C")
        rows[:, (columns < 0).all(1)] = 0
        nodes = learn_arcs(
            unlinked,
            rows,
            random,
            score="bic",
            ess=1.0,
            search="hill-climbing",
            required=(),
            forbidden=(),
            max_parents=None,
            restarts=None,
        )
        found = ([unlinked.number[parent] for parent in node.parents] for node in nodes)
        return [sorted(parents, key=lambda parent: parent != target) for parents in found]

    def _variables(self) -> list[States]:
        target = self.target_names_[0]
        while target in self.features_.names:
            target += "_"
        names = [*self.features_.names, target]
        return [States(name, states) for name, states in zip(names, self.states_, strict=True)]

    def _restore(self) -> None:
        variables = self._variables()
        sizes = [
            len(levels) if levels else len(cuts) + 1
            for levels, cuts in zip(self.features_.levels, self.cuts_, strict=True)
        ]
        if [*sizes, len(self.classes_)] != list(map(len, variables)):
            raise ValueError("its states do not match its features")
        nodes: list[Node] = [
            make_node("chance", [*(variables[p] for p in parents), child], table)
            for child, parents, table in zip(variables, self.parents_, self.tables_, strict=True)
        ]
        topological({node.name: node.parents for node in nodes})
        self._network = BayesNet.from_nodes(nodes)

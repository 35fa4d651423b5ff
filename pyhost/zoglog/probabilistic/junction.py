"""Exact inference on a program without cycles, by the junction tree of `zoglog.bayes`."""

from collections.abc import MutableSequence, Sequence
from math import inf

import numpy as np

from zoglog.bayes.coded_net import CodedNet
from zoglog.bayes.graph import Floats
from zoglog.bayes.inference.elimination import Elimination
from zoglog.bayes.inference.junction import BYTES_PER_ENTRY, JunctionTree
from zoglog.bayes.inference.junction_kernels import ALL, propagate
from zoglog.probabilistic.network import Network
from zoglog.probabilistic.task import Task

__all__ = ["Junction"]

_SECONDS_TO_ELIMINATE = 5e-9  # for each entry
_SECONDS_TO_COMPILE = 1e-7
_FEW_TARGETS = 4
_NOTHING = np.empty(0)


class Junction:
    """A `Method`. A few targets, or a tree that does not fit, get an elimination each.

    Attributes:
        price: About the seconds that it takes, or infinity if it does not fit in memory.
    """

    def __init__(self, task: Task) -> None:
        self._task, heaviest = task, task.goal == "likeliest"
        self._net = net = Network(task.part, every_choice=heaviest)
        self._coded = coded = net.coded(net.tables(task.part.ground.weights, heaviest))
        self._cases = [net.findings(coded, dict(case)) for case in task.cases]
        self._variables = list(dict.fromkeys(net.place[atom][0] for atom in task.targets))
        self._tree: Elimination | None = None
        self.price = inf
        task.budget.check()
        if task.goal == "counts" or len(self._variables) > _FEW_TARGETS:
            plan = Elimination(coded, coded.nothing, [], prune=False, reuse=20)
            if plan.entries < min(task.budget.memory / BYTES_PER_ENTRY, 2**31):
                each = _SECONDS_TO_COMPILE + _SECONDS_TO_ELIMINATE * len(task.cases)
                self._tree, self.price = plan, plan.entries * each
        if self._tree is None and task.goal != "counts":
            self._plans: list[Elimination] = []
            for targets in [[variable] for variable in self._variables] or [[]]:
                task.budget.check()
                self._plans.append(Elimination(coded, self._cases[0], targets, prune=bool(targets)))
                if self._plans[-1].bytes > task.budget.memory:
                    return
            self.price = sum(plan.entries for plan in self._plans) * _SECONDS_TO_ELIMINATE

    def marginals(self, weights: Sequence[float]) -> tuple[float, list[float]]:
        """See `Method`. The weights must be the program's own."""
        coded, out = self._coded, np.zeros(self._coded.state_at[-1])
        if self._tree is not None:
            tree = self._compiled(coded, self._tree)
            total = propagate(*tree.arrays, *self._cases[0][:2], ALL, out, _NOTHING)
        else:
            for index, plan in enumerate(self._plans):
                self._task.budget.check(plan.entries * _SECONDS_TO_ELIMINATE / 2)
                posterior, total = plan.joint()
                if self._variables and total > -inf:
                    out[coded.spans[self._variables[index]]] = posterior
        places = (self._net.place[atom] for atom in self._task.targets)
        return total, [float(out[coded.state_at[v] + s]) if s >= 0 else 0.0 for v, s in places]

    def counts(
        self, weights: Sequence[float], times: Sequence[int], tally: MutableSequence[float]
    ) -> list[float]:
        """See `Method`."""
        net, prior = self._net, np.asarray(weights, float)
        coded = net.coded(tables := net.tables(weights))
        tree = self._compiled(
            coded, Elimination(coded, coded.nothing, [], prune=False, like=self._tree)
        )
        summed, out, totals = np.zeros(tree.entries), np.empty(coded.state_at[-1]), []
        for (codes, likelihoods, _), count in zip(self._cases, times, strict=True):
            self._task.budget.check()
            own = np.zeros(tree.entries)
            totals.append(propagate(*tree.arrays, codes, likelihoods, ALL, out, own))
            summed += count * own
        cells: Floats = np.concatenate(tree.family_counts(summed)) / np.maximum(tables, 1e-300)
        made = np.bincount(net.weight_of, cells[net.cells] * prior[net.weight_of], len(prior))
        # Where a clause does not fire, its choice keeps its prior.
        first = self._task.part.ground.first
        inside = np.zeros(len(first) - 1)
        inside[[clause.choice for clause in self._task.part.clauses]] = sum(times)
        idle = np.repeat(inside - np.add.reduceat(made, first[:-1]), np.diff(first))
        np.asarray(tally)[:] += made + np.maximum(idle, 0) * prior
        return totals

    def likeliest(self, weights: Sequence[float]) -> dict[int, int]:
        """See `Method`."""
        net, first = self._net, self._task.part.ground.first
        self._task.budget.check(self.price)
        best = self._plans[0].most_probable()
        assert best is not None
        cells = [
            start + np.ravel_multi_index(tuple(best[list(f)]), tuple(self._coded.cards[list(f)]))
            for start, f in zip(net.table_at[:-1], net.families, strict=True)
        ]
        places = sorted(net.weight_of[np.isin(net.cells, cells)].tolist(), key=weights.__getitem__)
        choices = (np.searchsorted(first, places, "right") - 1).tolist()
        return {c: place - first[c] for c, place in zip(choices, places, strict=True)}

    def _compiled(self, coded: CodedNet, plan: Elimination) -> JunctionTree:
        self._task.budget.check(plan.entries * _SECONDS_TO_COMPILE / 2 + 5e-5 * len(coded.cards))
        return JunctionTree(coded, plan)

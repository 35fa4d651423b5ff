"""A junction tree with one clique for each variable, compiled to flat arrays.

A clique is a bucket of a full elimination, and holds P(variable | separator). The product of the
cliques is the network's distribution, so a branch with no finding sends no message. Entries that
are impossible before any evidence are left out, and index maps replace all arithmetic on strides.

cliques: A row for each clique, children first. The columns are named in `junction_kernels`.
runs: For each state, where its entries start and end.
values: The entries.
maps: For each entry, its slot: the joint state of its clique's separator. Then for each clique,
    from `LINK` plus an entry's index, the slot of its separator for each entry of its parent.
"""

from collections import defaultdict
from itertools import pairwise
from math import prod

import numpy as np

from zoglog.bayes.coded_net import CodedNet, offsets
from zoglog.bayes.graph import Floats, Ints
from zoglog.bayes.inference import junction_kernels as kernels
from zoglog.bayes.inference.elimination import Elimination

__all__ = ["BYTES_PER_ENTRY", "JunctionTree"]

BYTES_PER_ENTRY = 64
"""The most memory that compiling takes, for each entry of the plan."""


class JunctionTree:
    """The arrays that `propagate` reads. They never change, so threads can share them."""

    def __init__(self, coded: CodedNet, plan: Elimination) -> None:
        self._coded = coded
        self._cards: list[int] = coded.cards.tolist()
        members = plan.buckets.tolist()
        self._scopes = [members[a:b] for a, b in pairwise(plan.bucket_at[:-1].tolist())]
        count = len(self._scopes)
        self.clique_of = [0] * count
        for clique, scope in enumerate(self._scopes):
            self.clique_of[scope[0]] = clique
        sizes = [prod(self._cards[v] for v in scope) for scope in self._scopes]
        parents = self._parents(sizes)
        products, product_at = plan.products(), offsets(sizes)

        cliques = np.zeros((count + 1, 7), np.int64)
        runs = np.zeros((2, coded.state_at[-1]), np.int64)
        self._kept: dict[int, Ints] = {}  # the cells of each clique's dense table that remain
        self._first: dict[int, int] = {}
        values, own, links = [np.empty(0)], [np.empty(0, np.uint32)], []
        entries = slots = linked = 0
        for clique in reversed(range(count)):
            (variable, *separator), parent = self._scopes[clique], parents[clique]
            states = self._cards[variable]
            table = products[product_at[clique] : product_at[clique + 1]].reshape(states, -1)
            reached = np.full(table.shape[1], parent < 0)
            if parent >= 0:
                cells = self._project(parent, separator)
                reached[cells] = True
            slot_of = (np.cumsum(reached) + (slots - 1)).astype(np.uint32)
            link = 0
            if parent >= 0:
                links.append(slot_of[cells])
                link, linked = linked - self._first[parent], linked + len(cells)
            kept = np.flatnonzero((table > 0) & reached)
            column = kept % table.shape[1]
            values.append(table.ravel()[kept] / table.sum(0)[column])
            own.append(slot_of[column])
            ends = entries + np.searchsorted(kept, np.arange(states + 1) * table.shape[1])
            span = coded.spans[variable]
            runs[0, span], runs[1, span] = ends[:-1], ends[1:]
            used = int(slot_of[-1]) + 1 - slots
            cliques[clique] = variable, span.start, states, parent, slots, used, link
            self._kept[clique], self._first[clique] = kept, entries
            entries, slots = entries + len(kept), slots + used
        cliques[:, kernels.LINK] += entries
        cliques[count, kernels.FIRST_SLOT] = slots
        self.entries = entries
        self.arrays = (cliques, runs, np.concatenate(values), np.concatenate(own + links))

    def family_counts(self, tally: Floats) -> list[Floats]:
        """Sum a weight for each entry onto each variable's family, in its table's flat order."""
        counts = []
        for family in self._coded.families:
            clique = min(self.clique_of[v] for v in family)
            cells, first = self._project(clique, family), self._first[clique]
            size = prod(self._cards[v] for v in family)
            counts.append(np.bincount(cells, tally[first : first + len(cells)], size).astype(float))
        return counts

    def _parents(self, sizes: list[int]) -> list[int]:
        """Hang each clique on the smallest later one that holds its separator."""
        holders: dict[int, list[int]] = defaultdict(list)
        parents = [-1] * len(sizes)
        for clique in reversed(range(len(sizes))):
            if separator := self._scopes[clique][1:]:
                needed = set(separator)
                # The first holder always fits. A hub has many more, which cannot all be tried.
                fitting = (c for c in holders[separator[0]][:64] if needed <= set(self._scopes[c]))
                parents[clique] = min(fitting, key=sizes.__getitem__)
            for variable in self._scopes[clique]:
                holders[variable].append(clique)
        return parents

    def _project(self, clique: int, variables: list[int]) -> Ints:
        """Return, for each entry of a clique, its cell in a dense table over some `variables`."""
        stride, step = {}, 1
        for variable in reversed(variables):
            stride[variable], step = step, step * self._cards[variable]
        cells = np.zeros(1, np.int64)
        for variable in reversed(self._scopes[clique]):
            steps = np.arange(self._cards[variable]) * stride.get(variable, 0)
            cells = (steps[:, None] + cells).ravel()
        return cells[self._kept[clique]]

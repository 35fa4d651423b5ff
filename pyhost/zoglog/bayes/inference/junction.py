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
from zoglog.bayes.graph import Floats
from zoglog.bayes.inference.compiling_kernels import compile_tree, project
from zoglog.bayes.inference.elimination import Elimination

__all__ = ["BYTES_PER_ENTRY", "JunctionTree"]

BYTES_PER_ENTRY = 64
"""The most memory that compiling takes, for each entry of the plan."""


class JunctionTree:
    """The arrays that `propagate` reads. They never change, so threads can share them."""

    def __init__(self, coded: CodedNet, plan: Elimination) -> None:
        self._coded, self._buckets = coded, (plan.bucket_at, plan.buckets)
        cards, members = coded.cards.tolist(), plan.buckets.tolist()
        self._scopes = [members[a:b] for a, b in pairwise(plan.bucket_at[:-1].tolist())]
        self.clique_of = [0] * len(self._scopes)
        for clique, scope in enumerate(self._scopes):
            self.clique_of[scope[0]] = clique
        sizes = [prod([cards[v] for v in scope]) for scope in self._scopes]
        parents = self._parents(sizes)
        # Room for every entry. The pages that impossible entries leave unused are never touched.
        values, (cells, own) = np.empty(sum(sizes)), np.empty((2, sum(sizes)), np.uint32)
        links = np.empty(sum(sizes[parent] for parent in parents if parent >= 0), np.uint32)
        cliques, runs, self.entries, linked = compile_tree(
            *coded.arrays[:2],
            *self._buckets,
            np.array(parents, np.int64),
            offsets(sizes),
            plan.products(),
            (values, cells, own, links),
        )
        self._cells = cells[: self.entries]  # of each entry, in its clique's dense table
        maps = np.concatenate([own[: self.entries], links[:linked]])
        self.arrays = (cliques, runs, values[: self.entries], maps)

    def family_counts(self, tally: Floats) -> list[Floats]:
        """Sum a weight for each entry onto each variable's family, in its table's flat order."""
        coded, (bucket_at, buckets), runs, counts = self._coded, self._buckets, self.arrays[1], []
        stride = np.empty(len(coded.cards), np.int64)
        for family in coded.families:
            clique = min(self.clique_of[v] for v in family)
            scope = buckets[bucket_at[clique] : bucket_at[clique + 1]]
            span = coded.spans[scope[0]]
            entries = slice(runs[0, span.start], runs[1, span.stop - 1])
            cells = np.empty(entries.stop - entries.start, np.uint32)
            size = project(
                coded.cards, scope, np.array(family, np.int64), self._cells[entries], stride, cells
            )
            counts.append(np.bincount(cells, tally[entries], size).astype(float))
        return counts

    def _parents(self, sizes: list[int]) -> list[int]:
        """Hang each clique on the smallest later one that holds its separator."""
        holders: dict[int, list[int]] = defaultdict(list)
        parents, members = [-1] * len(sizes), list(map(set, self._scopes))
        for clique in reversed(range(len(sizes))):
            if separator := self._scopes[clique][1:]:
                needed = set(separator)
                # The first holder always fits. A hub has many more, which cannot all be tried.
                fitting = (c for c in holders[separator[0]][:64] if needed <= members[c])
                parents[clique] = min(fitting, key=sizes.__getitem__)
            for variable in self._scopes[clique]:
                holders[variable].append(clique)
        return parents

"""Exact inference: chooses the junction tree or variable elimination by their cost.

The choice depends on the network and the query alone, so an answer never depends on what was
asked before it.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from math import inf

import numpy as np

from zoglog.bayes.coded_net import CodedNet, Findings
from zoglog.bayes.evidence import finding_text
from zoglog.bayes.graph import Floats, Ints
from zoglog.bayes.inference.elimination import Elimination
from zoglog.bayes.inference.junction import BYTES_PER_ENTRY, JunctionTree
from zoglog.bayes.inference.junction_kernels import ALL, NONE, propagate, propagate_rows
from zoglog.errors import ImpossibleEvidenceError, LimitError, ZoglogError
from zoglog.progress import Progress
from zoglog.sentences import listed
from zoglog.values import MISSING

__all__ = ["Inference"]

_SMALL_TREE = 30_000  # entries: propagating costs less than planning an elimination
_FAIR_TREE = 4_000_000  # entries: compiling is quick enough to need no comparison
_FAIR_SHARE = 15_000  # and more for each variable, which would need an elimination of its own
_REUSE = 20  # the runs of a tree that are to repay the search for its order
_SWEEPING = 3  # the cost of an entry for all marginals, in entries eliminated
_COMPILING = 20  # the cost of compiling an entry, in entries eliminated
_PLANNING = 500  # the same for planning, for each variable
_MOST_PLANNED = 1e9  # entries
_SAMPLE = "Use sampling (estimate, or --samples)"
_NOTHING = np.empty(0)


class Inference:
    """Exact queries on one snapshot of a network. No query changes anything that it shares."""

    def __init__(self, coded: CodedNet, memory_limit: float) -> None:
        self.coded = coded
        self._memory_limit = memory_limit
        self._sizes: list[int] = coded.cards.tolist()
        self._states = sum(self._sizes)

    @cached_property
    def plan(self) -> Elimination:
        """The elimination that the junction tree is made from."""
        return Elimination(self.coded, self.coded.nothing, [], prune=False, reuse=_REUSE)

    @cached_property
    def tree(self) -> JunctionTree:
        """The junction tree. Use it only where `tree_fits`."""
        return JunctionTree(self.coded, self.plan)

    @cached_property
    def tree_fits(self) -> bool:
        """Whether the junction tree fits in memory, and its maps in 32 bits."""
        return self.plan.entries < min(self._memory_limit / BYTES_PER_ENTRY, 2**31)

    @cached_property
    def _small(self) -> bool:
        # One greedy order is a cheap sign of whether the search for a good one is needed at all.
        limit = _SMALL_TREE + 100 * len(self._sizes)
        rough = Elimination(self.coded, self.coded.nothing, [], prune=False, reuse=0)
        return rough.entries < 4 * limit and self.plan.entries < limit and self.tree_fits

    @cached_property
    def _whole(self) -> float:
        """The entries of an elimination of every variable, after a brief search for an order."""
        return Elimination(self.coded, self.coded.nothing, [], prune=False).entries

    @cached_property
    def _fair(self) -> bool:
        limit = _FAIR_TREE + _FAIR_SHARE * len(self._sizes)
        return self._whole < 2 * limit and self.plan.entries < limit and self.tree_fits

    def marginal(self, findings: Findings, target: int) -> Floats:
        """Return one variable's posterior."""
        if not self._small:
            plan = Elimination(self.coded, findings, [target])
            if not self._prefers_tree(plan):
                return self._joint(plan, findings)
        tree, out = self.tree, np.empty(self._sizes[target])
        clique = tree.clique_of[target]
        if propagate(*tree.arrays, findings[0], findings[1], clique, out, _NOTHING) == -inf:
            raise self.impossible(findings)
        return out

    def marginals(self, findings: Findings) -> Floats:
        """Return the posterior of every state of every variable."""
        if not self._fair:
            return self._by_elimination(findings)
        out = np.empty(self._states)
        if propagate(*self.tree.arrays, findings[0], findings[1], ALL, out, _NOTHING) == -inf:
            raise self.impossible(findings)
        return out

    def joint(self, findings: Findings, targets: list[int]) -> Floats:
        """Return the posterior of several variables, with an axis for each."""
        return self._joint(Elimination(self.coded, findings, targets), findings)

    def log_probability(self, findings: Findings) -> float:
        """Return the log of the probability of the evidence, which is -inf if it is impossible."""
        if not self._small:
            plan = Elimination(self.coded, findings, [])
            if not self._prefers_tree(plan):
                return self._admit(plan).joint()[1]
        codes, likelihoods, scale = findings
        return propagate(*self.tree.arrays, codes, likelihoods, NONE, _NOTHING, _NOTHING) + scale

    def most_probable(self, findings: Findings) -> Ints:
        """Return the likeliest joint state of all variables."""
        best = self._admit(Elimination(self.coded, findings, [], prune=False)).most_probable()
        if best is None:
            raise self.impossible(findings)
        return best

    def suits_tree(self, rows: Ints, target: int | None) -> bool:
        """Tell whether the junction tree is the cheaper way through many rows of codes."""
        if self._small or not len(rows):
            return len(rows) > 0
        findings = rows[0], *self.coded.nothing[1:]
        plan = Elimination(self.coded, findings, [] if target is None else [target])
        each = plan.entries + _PLANNING * (len(plan.bucket_at) + 100)
        return self.tree_fits and self.plan.entries * (_COMPILING + len(rows)) < each * len(rows)

    def rows_by_tree(self, rows: Ints, target: int | None) -> tuple[Floats, Floats]:
        """Return a target's posterior for each row of codes, and a total that may be -inf.

        With no target, the total is the row's log probability.
        """
        out = np.empty((len(rows), 0 if target is None else self._sizes[target]))
        tree, ones = self.tree, self.coded.nothing[1]
        clique = NONE if target is None else tree.clique_of[target]
        return out, propagate_rows(*tree.arrays, rows, ones, clique, out, _NOTHING)

    def rows_by_plans(self, rows: Ints, target: int | None) -> tuple[Floats, Floats]:
        """Return the same as `rows_by_tree`, by an elimination for each row."""
        out = np.empty((len(rows), 0 if target is None else self._sizes[target]))
        totals, progress = np.empty(len(rows)), Progress("Rows", len(rows))
        targets = [] if target is None else [target]
        for index, codes in enumerate(rows):
            plan = Elimination(self.coded, (codes, *self.coded.nothing[1:]), targets)
            out[index], totals[index] = self._admit(plan).joint()
            progress.update(index)
        return out, totals

    def with_tables(self, coded: CodedNet) -> "Inference":
        """Return inference on the same arcs with other tables, without planning again."""
        other = Inference(coded, self._memory_limit)
        other.plan = Elimination(coded, coded.nothing, [], prune=False, like=self.plan)
        return other

    def expected_counts(self, rows: Ints) -> tuple[list[Floats], Floats]:
        """Return each family's counts, expected over the rows, and each row's log probability."""
        if not self.tree_fits:
            raise self._refusal(self.plan.entries * BYTES_PER_ENTRY, "Drop the incomplete rows")
        tally, out = np.zeros(self.tree.entries), np.empty((1, self._states))
        totals = propagate_rows(*self.tree.arrays, rows, self.coded.nothing[1], ALL, out, tally)
        return self.tree.family_counts(tally), totals

    def impossible(self, findings: Findings) -> ImpossibleEvidenceError:
        """Return the error for impossible evidence, which names the findings that conflict."""
        coded = self.coded
        conflict = {coded.names[v]: coded.finding(findings, v) for v in self._conflict(findings)}
        cause = listed(finding_text(*each) for each in conflict.items())
        cause += " cannot hold together" if len(conflict) > 1 else " never holds"
        return ImpossibleEvidenceError(f"The evidence is impossible: {cause}.", conflict)

    def why_no_sample(self, findings: Findings) -> ZoglogError:
        """Return the error for evidence that no random draw agreed with."""
        with suppress(LimitError):
            if self.log_probability(findings) == -inf:
                return self.impossible(findings)
        return LimitError(
            "No sample agreed with the evidence, which is very unlikely or impossible. "
            "Draw more samples, or try another method."
        )

    def _conflict(self, findings: Findings) -> list[int]:
        """Return findings that are impossible together, and of which none can be left out."""
        codes, likelihoods = findings[0].copy(), findings[1].copy()
        needed: list[int] = []
        groups = [np.flatnonzero(codes != MISSING)]
        while groups:
            group = groups.pop()
            trial_codes, trial_likelihoods = codes.copy(), likelihoods.copy()
            trial_codes[group] = MISSING
            for variable in group:
                trial_likelihoods[self.coded.spans[variable]] = 1
            try:
                possible = self.log_probability((trial_codes, trial_likelihoods, 0.0)) > -inf
            except LimitError:  # fewer findings can cost more
                possible = True
            if not possible:
                codes, likelihoods = trial_codes, trial_likelihoods
            elif len(group) > 1:
                groups += np.array_split(group, 2)
            else:
                needed += group.tolist()
        return sorted(needed)

    def _by_elimination(self, findings: Findings) -> Floats:
        """Return all posteriors by one sweep, or by a sweep of the findings' ancestors and more."""
        coded, codes = self.coded, findings[0]
        out, observed = np.zeros(self._states), np.flatnonzero(codes >= 0)
        out[coded.state_at[observed] + codes[observed]] = 1
        sweep = Elimination(coded, findings, [], reuse=_SWEEPING)
        if 2 * sweep.bytes > self._memory_limit:
            raise self._refusal(2 * sweep.bytes, _SAMPLE)
        filled = {*observed.tolist(), *sweep.buckets.tolist()}
        families, followers = self._left_over(codes, filled)
        plans = self._plans_within(findings, families, _SWEEPING * (self._whole - sweep.entries))
        if plans is None:
            whole = Elimination(coded, findings, [], prune=False, reuse=_SWEEPING)
            if 2 * whole.bytes <= self._memory_limit:
                sweep, families, followers = whole, [], []
            plans = (Elimination(coded, findings, targets) for targets in families)
        if not sweep.marginals(out):
            raise self.impossible(findings)
        progress = Progress("Families", len(families))
        for done, (targets, plan) in enumerate(zip(families, plans, strict=True)):
            joint = self._joint(plan, findings)
            for axis, target in enumerate(targets):
                sums = np.moveaxis(joint, axis, 0).reshape(self._sizes[target], -1).sum(1)
                out[coded.spans[target]] = sums
            progress.update(done)
        for parent, child in followers:
            out[coded.spans[child]] = out[coded.spans[parent]] @ coded.net.table(coded.names[child])
        out /= np.repeat(np.add.reduceat(out, coded.state_at[:-1]), coded.cards)
        return out

    def _left_over(self, codes: Ints, filled: set[int]) -> tuple[list[list[int]], list[list[int]]]:
        """Return the families that cover what is not `filled`, and the arcs to lone children.

        A family shares a table anyway, so the parents' posteriors cost next to nothing. The child
        of one parent needs only that parent's posterior.
        """
        families, followers, covered = [], [], set(filled)
        # The last variables have the most ancestors, so a refusal comes early.
        for variable in self.coded.order[::-1].tolist():
            family = self.coded.families[variable]
            if len(family) == 2 and variable not in filled:
                followers.append(family)
            elif variable not in covered:
                families.append([v for v in family if codes[v] < 0])
                covered.update(family)
        return families, followers[::-1]

    def _plans_within(
        self, findings: Findings, families: list[list[int]], budget: float
    ) -> Iterable[Elimination] | None:
        """Plan an elimination for each family, unless they cost more than `budget` entries."""
        # Each plan keeps a copy of its factors, and searches the whole network for them.
        each = _PLANNING * (len(self._sizes) + 100) + 8 * int(self.coded.table_at[-1])
        spent, plans = float(each * len(families)), []
        for targets in families:
            if spent > min(budget, _MOST_PLANNED):
                return None
            plans.append(Elimination(self.coded, findings, targets))
            spent += plans[-1].entries
        return plans if not plans or spent <= budget else None

    def _prefers_tree(self, plan: Elimination) -> bool:
        costly = plan.entries > _COMPILING * _FAIR_TREE or plan.bytes > self._memory_limit
        return costly and self.tree_fits and self.plan.entries < plan.entries

    def _joint(self, plan: Elimination, findings: Findings) -> Floats:
        result, total = self._admit(plan).joint()
        if total == -inf:
            raise self.impossible(findings)
        return result

    def _admit(self, plan: Elimination) -> Elimination:
        if plan.bytes > self._memory_limit:
            raise self._refusal(plan.bytes, _SAMPLE)
        return plan

    def _refusal(self, needed: float, remedy: str) -> LimitError:
        size = f"about {needed / 2**30:.3g} GiB" if needed < inf else "over a million GiB"
        return LimitError(
            f"Exact inference needs {size}, and memory_limit is "
            f"{self._memory_limit / 2**30:.3g} GiB. {remedy}, or raise the limit."
        )

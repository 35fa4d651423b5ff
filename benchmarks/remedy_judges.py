"""Brute-force judges of remedies, which use none of the search's code."""

import csv
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from zoglog import KnowledgeBase, Term
from zoglog.knowledge import Remedy

AWARD = "universal_credit(H, 2025, _)"
EARNINGS, SAVINGS, RENT = COLUMNS = "Annual earnings", "Savings", "Monthly rent"

Edit = dict[tuple[str, str], float]
Fact = tuple[str, str, str]


class TaxJudge:
    """Decides a changed household by loading it as new rows into a base of its own."""

    def __init__(self, folder: Path) -> None:
        with (folder / "people.csv").open(encoding="utf-8") as file:
            self.header = next(csv.reader(file))
        self.kb = KnowledgeBase(folder / "tax.pl")
        self.households: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for answer in self.kb.ask(f"person({', '.join('ABCDEFGHIJKL')})"):
            row = dict(zip(self.header, answer.values(), strict=True))
            self.households[row["Household"]].append(row)

    def refusals(self, count: int) -> list[str]:
        names = list(self.households)[: 4 * count]
        answers = self.kb.ask_many(AWARD, [{"H": name} for name in names], errors="return")
        return [name for name, answer in zip(names, answers, strict=True) if answer is None][:count]

    def holds(self, household: str, edits: Sequence[Edit]) -> list[bool]:
        rows = [
            [f"{row['Person']} {number}", number]
            + [edit.get((row["Person"], name), row[name]) for name in self.header[2:]]
            for number, edit in enumerate(edits)
            for row in self.households[household]
        ]
        self.kb.add_facts("person", rows, header=self.header, replace=True)
        answers = self.kb.ask_many(AWARD, [{"H": n} for n in range(len(edits))], errors="return")
        return [answer is not None and not isinstance(answer, Exception) for answer in answers]

    def fewest(self, household: str) -> int | None:
        """Return the fewest changed cells that win an award, over a grid of their values."""
        grid = {}
        for row in self.households[household]:
            if row["Role"] != "child":
                grid[row["Person"], EARNINGS] = grid[row["Person"], SAVINGS] = [0]
            if row["Role"] == "claimant":
                grid[row["Person"], RENT] = [0, 2000, 100_000]
        edits = [
            {cell: value for cell, value in zip(grid, values, strict=True) if value is not None}
            for values in itertools.product(*([None, *values] for values in grid.values()))
        ]
        held = itertools.compress(edits, self.holds(household, edits))
        return min(map(len, held), default=None)

    def is_tight(self, household: str, remedy: Remedy) -> bool:
        """Say whether a remedy wins an award, and loses it if any cell moves back by a penny."""
        cells = {(c.fact.args[0], c.column): c for c in remedy.changes}
        edit = {cell: change.new for cell, change in cells.items()}
        back = [
            edit | {cell: round(c.new + (0.01 if c.old > c.new else -0.01), 2)}
            for cell, c in cells.items()
        ]
        return self.holds(household, [edit, *back]) == [True] + [False] * len(back)


class AccessJudge:
    """The access policy, written again in Python."""

    def __init__(self, folder: Path) -> None:
        self.of_object: dict[str, set[Fact]] = defaultdict(set)
        self.of_subject: dict[str, set[Fact]] = defaultdict(set)
        with (folder / "tuples.csv").open(encoding="utf-8") as file:
            for thing, relation, subject in itertools.islice(csv.reader(file), 1, None):
                self._toggle((thing, relation, subject), present=True)

    def _toggle(self, fact: Fact, *, present: bool) -> None:
        facts = self.of_subject[fact[2]] if fact[1] == "member" else self.of_object[fact[0]]
        (facts.add if present else facts.discard)(fact)

    def _read(self, start: str, relation: str) -> tuple[set[str], set[Fact]]:
        index, end = (self.of_subject, 0) if relation == "member" else (self.of_object, 2)
        names, facts, queue = {start}, set(), [start]
        while queue:
            facts |= (found := index[queue.pop()])
            queue += (new := {fact[end] for fact in found if fact[1] == relation} - names)
            names |= new
        return names, facts

    def can_view(self, user: str, doc: str, added: Iterable[Fact], removed: Iterable[Fact]) -> bool:
        changes = [(fact, True) for fact in added] + [(fact, False) for fact in removed]
        for fact, present in changes:
            self._toggle(fact, present=present)
        groups, _ = self._read(user, "member")
        held = {relation for _, relation, who in self._read(doc, "parent")[1] if who in groups}
        for fact, present in changes:
            self._toggle(fact, present=not present)
        return bool(held & {"owner", "editor", "viewer"}) and "denied" not in held

    def accepts(self, user: str, doc: str, remedy: Remedy) -> bool:
        added = [c.new.args for c in remedy.changes if isinstance(c.new, Term)]
        removed = [c.old.args for c in remedy.changes if isinstance(c.old, Term)]
        return self.can_view(user, doc, added, removed)

    def fewest(self, user: str, doc: str) -> int | None:
        """Return the fewest changes, up to three, of those that touch the user or the document."""
        read = sorted(self._read(user, "member")[1] | self._read(doc, "parent")[1])
        for count in range(4):
            for added, removed in _choices(count, (doc, "viewer", user), read):
                if self.can_view(user, doc, added, removed):
                    return count
        return None


def _choices(
    count: int, grant: Fact, read: list[Fact]
) -> Iterator[tuple[list[Fact], tuple[Fact, ...]]]:
    for added in ([], [grant])[: count + 1]:
        for removed in itertools.combinations(read, count - len(added)):
            yield added, removed

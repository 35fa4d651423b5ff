"""A program without cycles as a Bayesian network.

Atoms that exclude one another, such as the heads of a disjunction, are the states of one variable.
At most one clause fires in each row of its table, so the clauses' choices need no variables of
their own. Clauses that can fire together are chained, which also keeps a large fan-in cheap.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import prod

import numpy as np

from zoglog.bayes.coded_net import SOFT, CodedNet, Findings
from zoglog.bayes.graph import Floats, Node
from zoglog.bayes.states import States
from zoglog.probabilistic.ground import NEVER, Clause, Slice, components, literals, rule
from zoglog.values import MISSING

__all__ = ["Network"]

_MOST_ROWS = 64  # for each clause of a table


@dataclass
class _Table:
    """A variable in the making: its atoms, and the clause that fires in each row."""

    atoms: list[int]
    parents: tuple[int, ...]
    rows: dict[int, Clause]
    size: int


@dataclass
class _Group:
    """Atoms that share clauses."""

    atoms: list[int]
    clauses: list[Clause] = field(default_factory=list)


class Network:
    """The network of a slice.

    Attributes:
        place: Each atom's variable and state. The state is -1 if the atom never holds.
        families: Each variable's parents, and then itself.
        cells, weight_of: Entries that sum to the tables, which lie in one array: where each goes,
            and the place of its weight among the program's.
    """

    def __init__(self, part: Slice, every_choice: bool = False) -> None:
        """With `every_choice`, a clause chooses even where another has proved its head."""
        self._ground, self._every_choice = part.ground, every_choice
        self.place: dict[int, tuple[int, int]] = {}
        self.families: list[tuple[int, ...]] = []
        self._cards: list[int] = []
        self._cells: list[int] = []
        self._weight_of: list[int] = []
        self._table_at = [0]
        self._rank = dict(part.component_of)
        self._ranks: list[int] = []
        for groups in self._rounds(list(part.component_of), part.clauses):
            self._define(groups)
        self.cells, self.weight_of = np.array(self._cells), np.array(self._weight_of)
        self.table_at = np.array(self._table_at)

    def tables(self, weights: Sequence[float], heaviest: bool = False) -> Floats:
        """Return all the tables. With `heaviest`, a cell has its largest entry, not their sum."""
        tables = np.zeros(self._table_at[-1])
        entries = np.asarray(weights, float)[self.weight_of]
        (np.maximum if heaviest else np.add).at(tables, self.cells, entries)
        return tables

    def coded(self, tables: Floats) -> CodedNet:
        """Return the network with these tables."""
        states = {card: States("", range(card)) for card in set(self._cards)}
        nodes = []
        for variable, family in enumerate(self.families):
            table = tables[self._table_at[variable] : self._table_at[variable + 1]]
            parents = tuple(map(str, family[:-1]))
            nodes.append(
                Node(str(variable), "chance", states[self._cards[variable]], parents, table)
            )
        coded = CodedNet(nodes)
        coded.order = np.argsort(self._ranks, kind="stable")
        return coded

    def findings(self, coded: CodedNet, case: dict[int, bool]) -> Findings:
        """Return findings on atoms as findings on variables."""
        codes, likelihoods = np.full(len(self._cards), MISSING), coded.nothing[1].copy()
        for variable, states in self._allowed(literals(case)).items():
            codes[variable] = states[0] if len(states) == 1 else SOFT
            coded.positive[variable] &= bool(states)  # or pruning might overlook it
            if len(states) != 1:
                likelihoods[coded.spans[variable]] = np.isin(range(self._cards[variable]), states)
        return codes, likelihoods, 0.0

    def _rounds(self, atoms: list[int], clauses: list[Clause]) -> list[list[_Group]]:
        """Return the groups in rounds, each of which needs only the rounds before it."""
        group_of = {atom: _Group([atom]) for atom in atoms}
        for clause in clauses:
            heads = [head for head in clause.heads if head > 0]
            group = group_of[heads[0]]
            for head in heads[1:]:
                if (other := group_of[head]) is not group:
                    if len(other.atoms) > len(group.atoms):
                        group, other = other, group
                    group.atoms += other.atoms
                    group.clauses += other.clauses
                    group_of.update(dict.fromkeys(other.atoms, group))
            group.clauses.append(clause)
        needs = {
            atom: list({group_of[abs(x)].atoms[0] for c in group.clauses for x in c.body})
            for atom, group in group_of.items()
            if atom == group.atoms[0]
        }
        ordered = components(needs, needs.__getitem__)
        if tangled := {a for c in ordered if len(c) > 1 or c[0] in needs[c[0]] for a in c}:
            apart: list[Clause] = []
            for atom in needs:
                own = group_of[atom].clauses
                apart += self._apart(own, atoms) if atom in tangled else own
            return self._rounds(atoms, apart)
        depth: dict[int, int] = {}
        rounds: dict[int, list[_Group]] = defaultdict(list)
        for (atom,) in ordered:
            depth[atom] = max(map(depth.__getitem__, needs[atom]), default=0) + 1
            rounds[depth[atom]].append(group_of[atom])
        return [rounds[each] for each in sorted(rounds)]

    def _new_atom(self, like: Iterable[int]) -> int:
        atom = self._ground.new_atom()
        self._rank[atom] = min(self._rank[each] for each in like if each > 0)
        return atom

    def _apart(self, clauses: list[Clause], atoms: list[int]) -> list[Clause]:
        """Give each choice heads of its own, which are added to `atoms`, and rules from those."""
        result = []
        for clause in clauses:
            if not clause.choice:
                result.append(clause)
                continue
            own = {h: self._new_atom(clause.heads) for h in dict.fromkeys(clause.heads) if h > 0}
            atoms += own.values()
            result.append(clause._replace(heads=tuple(own.get(h, h) for h in clause.heads)))
            result += [rule(head, atom) for head, atom in own.items()]
        return result

    def _define(self, groups: list[_Group]) -> None:
        """Make variables of groups whose parents are done. Those that exclude each other merge."""
        tables: dict[tuple[int, ...], list[_Table]] = defaultdict(list)
        # The values of one quantity have like names, and so are neighbours.
        for group in sorted(groups, key=lambda group: self._ground.names[group.atoms[0]]):
            if (table := self._table(group)) is None:
                self._split(group)
                continue
            alike = tables[table.parents]
            if alike and alike[-1].rows.keys().isdisjoint(table.rows):
                alike[-1].atoms += table.atoms
                alike[-1].rows |= table.rows
            else:
                alike.append(table)
        for alike in tables.values():
            for table in alike:
                self._add(table)

    def _split(self, group: _Group) -> None:
        """Define a group whose clauses do not make one table."""
        atoms, clauses = group.atoms, group.clauses
        if len(clauses) == 1:
            *links, last = self._ground.chained(clauses[0])
            for link in links:
                self._rank[link.heads[0]] = min(self._rank[atom] for atom in atoms)
                self._add_whole(_Group([link.heads[0]], [link]))
            self._add_whole(_Group(atoms, [last]))
        elif len(atoms) > 1 or (self._every_choice and any(c.choice for c in clauses)):
            fresh: list[int] = []
            rules = defaultdict(list)
            for clause in self._apart(clauses, fresh):
                if clause.choice:
                    self._define(
                        [_Group([h for h in dict.fromkeys(clause.heads) if h > 0], [clause])]
                    )
                else:
                    rules[clause.heads[0]].append(clause)
            for atom in atoms:
                self._define([_Group([atom], rules[atom])])
        else:
            before = 0
            for index, (heads, body, choice) in enumerate(clauses, 1):
                atom = atoms[0] if index == len(clauses) else self._new_atom(atoms)
                own = tuple(atom if head > 0 else head for head in heads)
                if self._table(_Group([atom], [Clause(own, body, choice)])) is None:
                    self._split(_Group([whole := self._new_atom(atoms)], [rule(whole, *body)]))
                    body = (whole,)
                links = [Clause(own, (-before, *body), choice), rule(atom, before)]
                self._add_whole(_Group([atom], links if before else [Clause(own, body, choice)]))
                before = atom

    def _add_whole(self, group: _Group) -> None:
        table = self._table(group, limited=False)
        assert table is not None
        self._add(table)

    def _allowed(self, body: Iterable[int]) -> dict[int, list[int]]:
        """Return the states of each variable that agree with some literals."""
        allowed: dict[int, list[int]] = {}
        for literal in body:
            variable, state = self.place[abs(literal)]
            states = allowed.get(variable, range(self._cards[variable]))
            if literal > 0:
                allowed[variable] = [state] if state in states else []
            else:
                allowed[variable] = [each for each in states if each != state]
        return allowed

    def _table(self, group: _Group, limited: bool = True) -> _Table | None:
        """Return a group's table, unless it is too large or two clauses can fire together."""
        conditions = [self._allowed(clause.body) for clause in group.clauses]
        parents = tuple(sorted(set().union(*conditions)))
        size = prod(self._cards[parent] for parent in parents)
        if limited and len(parents) > 1 and size > _MOST_ROWS * len(conditions):
            return None
        rows: dict[int, Clause] = {}
        for clause, allowed in zip(group.clauses, conditions, strict=True):
            own = [0]
            for parent in parents:
                card = self._cards[parent]
                own = [row * card + s for row in own for s in allowed.get(parent, range(card))]
            for row in own:
                if row in rows:
                    return None
                rows[row] = clause
        return _Table(list(group.atoms), parents, rows, size)

    def _add(self, table: _Table) -> None:
        """Make a variable, with a state for each head that can come about, and one for none."""
        first, weights, idle = self._ground.first, self._ground.weights, rule(0)
        state_of: dict[int, int] = {}
        entries = []
        for row in range(table.size):
            heads, _, choice = table.rows.get(row, idle)
            for place, head in enumerate(heads, first[choice]):
                if weights[place] and head != NEVER:
                    entries.append((row, state_of.setdefault(head, len(state_of))))
                    self._weight_of.append(place)
        variable, card, start = len(self._cards), len(state_of), self._table_at[-1]
        self._cells += [start + row * card + state for row, state in entries]
        self._table_at.append(start + table.size * card)
        self._cards.append(card)
        self.families.append((*table.parents, variable))
        ranks = [self._ranks[parent] for parent in table.parents]
        self._ranks.append(max([min(self._rank[atom] for atom in table.atoms), *ranks]))
        for atom in table.atoms:
            self.place[atom] = variable, state_of.get(atom, -1)

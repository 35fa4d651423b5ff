"""What all kinds of machine share: a deterministic graph, and the algorithms on it."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple, Self

from zoglog.automata.formats import read_description, write_description
from zoglog.automata.formats.clauses import prolog_text
from zoglog.automata.formats.description import Description
from zoglog.automata.words import State, Symbol, Word, alphabet_of
from zoglog.errors import InputError, located
from zoglog.files import PathLike
from zoglog.sentences import counted
from zoglog.values import plain

if TYPE_CHECKING:
    import networkx as nx

__all__ = ["Deviation", "Machine"]

_MOST_INLINE = 60  # states; a notebook shows a larger machine as text


class Deviation(NamedTuple):
    """Where a run leaves a machine: an index from 0 (the length, if it ends early), and why."""

    position: int
    reason: str


class Machine(ABC):
    """A deterministic machine, which may lack transitions. Treat it as immutable.

    Attributes:
        start: The first state.
        states: Every state, in the order given.
        alphabet: Every input symbol, in shortlex's order.
        successors: ``successors[state][symbol]`` is the next state.
    """

    def __init__(
        self,
        successors: Mapping[State, Mapping[Symbol, State]],
        start: State,
        alphabet: Iterable[Symbol],
    ) -> None:
        if not isinstance(successors, Mapping) or not all(
            isinstance(row, Mapping) for row in successors.values()
        ):
            raise InputError("Give the transitions as {state: {symbol: next state}}.")
        used = dict.fromkeys(symbol for row in successors.values() for symbol in row)
        self._symbols = alphabet_of([*used, *alphabet])
        self.alphabet = tuple(self._symbols.values())
        rank = {text: number for number, text in enumerate(self._symbols)}
        self.start = plain(start)
        self.successors: dict[State, dict[Symbol, State]] = {}
        for state, row in successors.items():
            ranked = {rank[str(symbol)]: plain(target) for symbol, target in row.items()}
            if len(ranked) < len(row):
                raise InputError(f"State {state!r} has two transitions on symbols that read alike.")
            self.successors[plain(state)] = {self.alphabet[n]: ranked[n] for n in sorted(ranked)}
        for moves in list(self.successors.values()):
            for target in moves.values():
                if not isinstance(target, Hashable):
                    raise InputError(f"A transition leads to one state, not to {target!r}.")
                self.successors.setdefault(target, {})
        if self.successors and start not in self.successors:
            raise InputError(f"The start state {start!r} is not among the transitions' states.")
        self.successors.setdefault(self.start, {})
        self.states = tuple(self.successors)

    def __len__(self) -> int:
        return len(self.states)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.size}>"

    @property
    def size(self) -> str:
        """The numbers of states and symbols, in words."""
        return f"{counted(len(self), 'state')}, {counted(len(self.alphabet), 'symbol')}"

    def __eq__(self, other: object) -> bool:
        """Compare states and transitions by name. `equivalent` compares behaviour."""
        if not isinstance(other, Machine) or type(other) is not type(self):
            return NotImplemented
        mine, theirs = ((m.start, m.alphabet, m.successors) for m in (self, other))
        return mine == theirs and all(self.observed(s) == other.observed(s) for s in self.states)

    def __hash__(self) -> int:
        return hash((self.start, self.alphabet, len(self)))

    @classmethod
    @abstractmethod
    def from_description(cls, description: Description) -> Self:
        """Build the machine that `describe` gave."""

    @abstractmethod
    def describe(self) -> Description:
        """Return the machine as plain lists. Its `str` lists the transitions."""

    @abstractmethod
    def observed(self, state: State) -> Hashable:
        """Return what can be seen of a state without leaving it."""

    @abstractmethod
    def minimize(self) -> Self:
        """Return the equivalent machine with the fewest states, numbered in shortlex order."""

    def _contrast(self, state: State, other: Self, theirs: State) -> tuple[Symbol, ...] | None:
        """Return a shortest ending that shows two states to differ at once, if they do."""
        return () if self.observed(state) != other.observed(theirs) else None

    def run(self, word: Word) -> list[State]:
        """Return the states that a word visits, from the start until a transition is lacking."""
        path = [state := self.start]
        successors, symbols = self.successors, self._symbols
        for symbol in self.symbols(word):
            try:
                state = successors[state][symbols[str(symbol)]]
            except KeyError:
                break
            path.append(state)
        return path

    def symbols(self, word: Word) -> Word:
        """Return a word's symbols.

        A string is its characters, or its words if no symbol is a single character.
        """
        if isinstance(word, str):
            whole_words = self._symbols and all(len(text) > 1 for text in self._symbols)
            return word if not whole_words else [word] if word in self._symbols else word.split()
        if not isinstance(word, Iterable):
            raise InputError(f"A word is a string or a sequence of symbols, not {word!r}.")
        return tuple(word)

    def access_words(self) -> dict[State, tuple[Symbol, ...]]:
        """Return the shortlex-least word to each reachable state, in that order."""
        words: dict[State, tuple[Symbol, ...]] = {self.start: ()}
        for state in self._reachable():
            for symbol, target in self.successors[state].items():
                if target not in words:
                    words[target] = (*words[state], symbol)
        return words

    def equivalent(self, other: Self) -> bool:
        """Say whether both machines behave alike on every word."""
        return self.counterexample(other) is None

    def counterexample(self, other: Self) -> tuple[Symbol, ...] | None:
        """Return a shortest word on which the machines differ, or None. It may be empty."""
        if type(other) is not type(self):
            raise InputError(
                f"Cannot compare a {type(self).__name__} with a {type(other).__name__}."
            )
        # Hopcroft and Karp: a pair is skipped once its states are linked by earlier pairs.
        leader: dict[tuple[bool, State], tuple[bool, State]] = {}

        def find(node: tuple[bool, State]) -> tuple[bool, State]:
            while (above := leader.get(node, node)) != node:
                leader[node] = leader.get(above, above)
                node = above
            return node

        queue: list[tuple[State, State, int, Symbol]] = [(self.start, other.start, 0, None)]
        for number, (mine, theirs, _, _) in enumerate(queue):
            if (left := find((False, mine))) == (right := find((True, theirs))):
                continue
            leader[left] = right
            if (ending := self._contrast(mine, other, theirs)) is not None:
                word = []
                while number:
                    _, _, number, symbol = queue[number]
                    word.append(symbol)
                return (*reversed(word), *ending)
            rows = self.successors.get(mine, {}), other.successors.get(theirs, {})
            ours, others = ({str(s): target for s, target in row.items()} for row in rows)
            for text, symbol in alphabet_of([*rows[0], *rows[1]]).items():
                queue.append((ours.get(text, _NOWHERE), others.get(text, _NOWHERE), number, symbol))
        return None

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """Read a ``.json`` or ``.dot`` file."""
        description = read_description(path, expected := cls.__name__.lower())
        if description.type != expected:
            raise InputError(f"{path} holds a {description.type.title()}, not a {cls.__name__}.")
        with located(path):
            return cls.from_description(description)

    def write(self, path: PathLike) -> None:
        """Write ``.json`` or ``.dot``, which read back exactly, ``.pl``, ``.svg`` or ``.png``."""
        write_description(self.describe(), path)

    def to_prolog(self, name: str = "accepted") -> str:
        """Return clauses for a DFA's ``name(Word)``, or else for ``name(Inputs, Outputs)``."""
        return prolog_text(self.describe(), name)

    def to_networkx(self) -> "nx.DiGraph":
        """Return the state diagram, with Graphviz's attributes and parallel edges joined."""
        from zoglog.automata.formats.diagram import diagram

        return diagram(self.describe())

    def draw(self, path: PathLike) -> None:
        """Draw the state diagram as ``.svg``, ``.png`` or ``.dot``."""
        from zoglog.automata.formats.diagram import draw

        draw(self.describe(), path)

    def _repr_svg_(self) -> str | None:
        from zoglog.explanation.drawing import graph_svg

        return graph_svg(self.to_networkx()) if len(self) <= _MOST_INLINE else None

    def _edges(self) -> list[tuple[State, Symbol, State]]:
        return [(q, s, target) for q, row in self.successors.items() for s, target in row.items()]

    def _reachable(self) -> list[State]:
        order, seen = [self.start], {self.start}
        for state in order:
            for target in self.successors[state].values():
                if target not in seen:
                    seen.add(target)
                    order.append(target)
        return order

    def _merged(self) -> tuple[dict[int, dict[Symbol, int]], dict[int, State]]:
        """Return the successors of the numbered `_classes`, and a member of each."""
        classes = self._classes()
        members = {number: state for state, number in classes.items()}
        rows = {
            number: {symbol: classes[target] for symbol, target in self.successors[state].items()}
            for number, state in members.items()
        }
        return rows, members

    def _classes(self) -> dict[State, int]:
        """Number the reachable states alike where no word tells them apart (Hopcroft).

        A lacking transition differs from every other. Classes are numbered in shortlex order.
        """
        states = self._reachable()
        incoming = defaultdict(list)
        groups = defaultdict(set)
        for state in states:
            groups[self.observed(state)].add(state)
            for symbol, target in self.successors[state].items():
                incoming[target].append((symbol, state))
        blocks = list(groups.values())
        block_of = {state: number for number, block in enumerate(blocks) for state in block}
        splitters = list(range(len(blocks)))
        while splitters:
            sources = defaultdict(list)
            for target in blocks[splitters.pop()]:
                for symbol, state in incoming[target]:
                    sources[symbol].append(state)
            for entering in sources.values():
                touched = defaultdict(set)
                for state in entering:
                    touched[block_of[state]].add(state)
                for number, part in touched.items():
                    if len(part) < len(blocks[number]):
                        blocks[number] -= part
                        if len(part) > len(blocks[number]):
                            blocks[number], part = part, blocks[number]
                        block_of.update(dict.fromkeys(part, len(blocks)))
                        splitters.append(len(blocks))
                        blocks.append(part)
        numbers: dict[int, int] = {}
        return {state: numbers.setdefault(block_of[state], len(numbers)) for state in states}


_NOWHERE = object()  # where a lacking transition leads

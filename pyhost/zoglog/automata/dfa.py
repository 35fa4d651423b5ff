"""Deterministic finite automata."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import count
from typing import Self

from zoglog.automata.formats.description import Description
from zoglog.automata.machine import Deviation, Machine
from zoglog.automata.words import MOST_SHOWN, State, Symbol, Word, spelt
from zoglog.errors import InputError
from zoglog.explanation import Explanation
from zoglog.sentences import listed
from zoglog.terms import Term
from zoglog.values import plain

__all__ = ["Dfa"]


class Dfa(Machine):
    """A DFA. A lacking transition rejects, and so does an unknown symbol.

    >>> even = Dfa({0: {"a": 1}, 1: {"a": 0}}, start=0, accepting={0})
    >>> even.accepts("aa"), even.accepts("a"), len(even)
    (True, False, 2)

    Attributes:
        transitions: ``transitions[state][symbol]`` is the next state.
        accepting: The accepting states.
    """

    def __init__(
        self,
        transitions: Mapping[State, Mapping[Symbol, State]],
        start: State,
        accepting: Iterable[State],
        alphabet: Iterable[Symbol] = (),
    ) -> None:
        super().__init__(transitions, start, alphabet)
        self.transitions = self.successors
        self.accepting = frozenset(map(plain, accepting))
        if unknown := self.accepting - self.transitions.keys():
            raise InputError(f"The accepting state {min(map(repr, unknown))} is not a state.")

    @staticmethod
    def from_regex(pattern: str, alphabet: Iterable[Symbol] = (), words: bool = False) -> "Dfa":
        """Return the minimal DFA of a regular expression that must match the whole word.

        Args:
            pattern: Made of symbols, ``| * + ? {m,n} ( )``, ``[a-c]``, ``[^a]`` and ``.``.
            alphabet: Symbols beyond the pattern's own, for ``.`` and ``[^a]`` to match.
            words: Symbols are whole words, as in ``login (read | write)* logout``.
        """
        from zoglog.automata.regex import regex_description

        return Dfa.from_description(regex_description(pattern, alphabet, words)).minimize()

    @classmethod
    def from_description(cls, description: Description) -> Self:
        return cls(
            description.rows(), description.start, description.accepting, description.alphabet
        )

    def describe(self) -> Description:
        accepting = [state for state in self.states if state in self.accepting]
        return Description("dfa", self.alphabet, self.states, self.start, self._edges(), accepting)

    def accepts(self, word: Word) -> bool:
        """Say whether the word is in the language."""
        word = self.symbols(word)
        path = self.run(word)
        return len(path) > len(word) and path[-1] in self.accepting

    def observed(self, state: State) -> bool:
        return state in self.accepting

    def complete(self) -> "Dfa":
        """Return the DFA with each lacking transition led to a new rejecting state."""
        if all(len(row) == len(self.alphabet) for row in self.transitions.values()):
            return self
        sink = next(state for state in count(len(self)) if state not in self.transitions)
        lost = dict.fromkeys(self.alphabet, sink)
        rows = {state: lost | row for state, row in self.transitions.items()}
        return Dfa(rows | {sink: lost}, self.start, self.accepting)

    def trim(self) -> "Dfa":
        """Return the DFA without the states that no accepted word visits, but for the start."""
        rows = {
            state: {
                s: target for s, target in self.transitions[state].items() if target in self._live
            }
            for state in self._reachable()
            if state in self._live
        }
        return Dfa(rows, self.start, self.accepting & rows.keys(), self.alphabet)

    def minimize(self, complete: bool = True) -> "Dfa":
        """Return the minimal DFA, with states numbered in shortlex order.

        With ``complete=False`` it has no state that can never accept, but for the start.
        """
        source = self.complete() if complete else self.trim()
        rows, members = source._merged()
        accepting = {number for number, state in members.items() if state in source.accepting}
        return Dfa(rows, 0, accepting, self.alphabet)

    def deviation(self, word: Word) -> Deviation | None:
        """Return the point from which a word can no longer be accepted, or None if it is."""
        word = self.symbols(word)
        path = self.run(word)
        if len(path) > len(word) and path[-1] in self.accepting:
            return None
        if self.start not in self._live:
            return Deviation(0, "the automaton accepts nothing")
        position = sum(state in self._live for state in path) - 1
        state = path[position]
        options = [s for s, target in self.transitions[state].items() if target in self._live]
        expected = "expected " + listed(
            options + ["the end"] * (state in self.accepting), "or", MOST_SHOWN
        )
        if position == len(word):
            ends = f"it ends early, after {word[-1]}" if word else "it is empty"
            return Deviation(position, f"{ends}; {expected}")
        if str(word[position]) not in self._symbols:
            fault = "is unknown"
        else:
            fault = f"cannot follow {word[position - 1]} here" if position else "cannot come first"
        return Deviation(position, f"step {position + 1}, {word[position]}, {fault}; {expected}")

    def explain(self, word: Word) -> Explanation:
        """Return the word's path, as far as the point from which it can no longer be accepted."""
        word = self.symbols(word)
        path, fault = self.run(word), self.deviation(word)
        symbols = [symbol if isinstance(symbol, int) else str(symbol) for symbol in word]
        names = [state if isinstance(state, int) else str(state) for state in path]
        steps = [
            Explanation(
                str(Term("transition", names[n], symbols[n], names[n + 1])),
                "model",
                data={"position": n},
                text=f"Step {n + 1}, {symbols[n]}, leads from state {names[n]} to {names[n + 1]}",
            )
            for n in range(fault.position if fault else len(word))
        ]
        last = names[len(steps)]
        if fault is None:
            goal, text, verdict = Term("accepting", last), f"It may end in state {last}", "accepted"
        else:
            goal, verdict = Term("stuck", last, fault.position), f"rejected: {fault.reason}"
            text = fault.reason[0].upper() + fault.reason[1:]
        steps.append(Explanation(str(goal), "model", text=text, holds=fault is None))
        return Explanation(
            str(Term("accepts", symbols)),
            "model",
            steps,
            data={"path": names[: len(steps)], "position": fault.position if fault else None},
            text=f"The sequence {spelt(word)} is {verdict}",
            holds=fault is None,
        )

    @cached_property
    def _live(self) -> set[State]:
        """The states from which some word is accepted."""
        sources = defaultdict(list)
        for state, row in self.transitions.items():
            for target in row.values():
                sources[target].append(state)
        live, pending = set(self.accepting), list(self.accepting)
        while pending:
            found = set(sources[pending.pop()]) - live
            live |= found
            pending += found
        return live

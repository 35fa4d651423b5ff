"""Mealy machines: each input gives an output."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Self

from zoglog.automata.formats.description import Description
from zoglog.automata.machine import Deviation, Machine
from zoglog.automata.sample import Trace, split_trace
from zoglog.automata.words import State, Symbol, Word, alphabet_of, spelt
from zoglog.errors import InputError
from zoglog.explanation import Explanation
from zoglog.terms import Term
from zoglog.values import plain

__all__ = ["Mealy"]


class Mealy(Machine):
    """A Mealy machine. Outputs, like inputs, match by their text.

    >>> toggle = Mealy({0: {"push": (1, "on")}, 1: {"push": (0, "off")}}, start=0)
    >>> toggle.outputs(["push", "push"])
    ['on', 'off']

    Attributes:
        transitions: ``transitions[state][input]`` is the pair of next state and output.
    """

    def __init__(
        self,
        transitions: Mapping[State, Mapping[Symbol, tuple[State, Any]]],
        start: State,
        alphabet: Iterable[Symbol] = (),
    ) -> None:
        if not isinstance(transitions, Mapping) or not all(
            isinstance(row, Mapping)
            and all(isinstance(move, tuple | list) and len(move) == 2 for move in row.values())
            for row in transitions.values()
        ):
            raise InputError("Give the transitions as {state: {input: (next state, output)}}.")
        targets = {q: {s: move[0] for s, move in row.items()} for q, row in transitions.items()}
        super().__init__(targets, start, alphabet)
        said = {(q, str(s)): move[1] for q, row in transitions.items() for s, move in row.items()}
        self.transitions = {
            state: {s: (target, plain(said[state, str(s)])) for s, target in row.items()}
            for state, row in self.successors.items()
        }

    @classmethod
    def from_description(cls, description: Description) -> Self:
        return cls(description.rows(), description.start, description.alphabet)

    def describe(self) -> Description:
        edges = [(q, s, *self.transitions[q][s]) for q, s, _ in self._edges()]
        return Description("mealy", self.alphabet, self.states, self.start, edges)

    def outputs(self, word: Word) -> list[Any]:
        """Return the output for each input.

        Raises:
            InputError: The machine lacks a transition that the word needs.
        """
        word = self.symbols(word)
        outputs = self._outputs(word)
        if len(outputs) < len(word):
            step = len(outputs)
            raise InputError(f"The machine has no transition for step {step + 1}, {word[step]}.")
        return outputs

    def observed(self, state: State) -> Hashable:
        return tuple((symbol, str(move[1])) for symbol, move in self.transitions[state].items())

    def minimize(self) -> "Mealy":
        classes = self._classes()
        rows = {
            number: {s: (classes[to], said) for s, (to, said) in self.transitions[state].items()}
            for state, number in classes.items()
        }
        return Mealy(rows, 0, self.alphabet)

    def deviation(self, trace: Trace) -> Deviation | None:
        """Return the first of some (input, output) pairs that the machine would not give."""
        word, seen = split_trace(trace, "The trace")
        outputs = self._outputs(word)
        for n, (expected, output) in enumerate(zip(outputs, seen, strict=False)):
            if str(expected) != str(output):
                return Deviation(n, f"step {n + 1}, {word[n]}, gave {output}; expected {expected}")
        if (n := len(outputs)) < len(word):
            return Deviation(n, f"step {n + 1}, {word[n]}, has no transition here")
        return None

    def explain(self, word: Word) -> Explanation:
        """Return the path of a word of inputs, with the output of each step."""
        word = self.symbols(word)
        path, outputs = list(map(str, self.run(word))), list(map(str, self._outputs(word)))
        inputs = list(map(str, word))
        steps = [
            Explanation(
                str(Term("transition", path[n], inputs[n], output, path[n + 1])),
                "model",
                data={"position": n},
                text=f"Step {n + 1}, {inputs[n]}, gives {output} "
                f"and leads from state {path[n]} to {path[n + 1]}",
            )
            for n, output in enumerate(outputs)
        ]
        whole = (n := len(outputs)) == len(word)
        ending = f"give {spelt(outputs)}" if whole else f"have no transition at step {n + 1}"
        goal, text = Term("outputs", inputs, outputs), f"The inputs {spelt(word)} {ending}"
        return Explanation(str(goal), "model", steps, data={"path": path}, text=text, holds=whole)

    def _outputs(self, word: Word) -> list[Any]:
        steps = zip(self.run(word)[:-1], word, strict=False)
        return [self.transitions[state][self._symbols[str(s)]][1] for state, s in steps]

    def _contrast(self, state: State, other: "Mealy", theirs: State) -> tuple[Symbol] | None:
        rows = self.transitions[state], other.transitions[theirs]
        ours, others = ({str(s): str(move[1]) for s, move in row.items()} for row in rows)
        symbols = alphabet_of([*rows[0], *rows[1]])
        return next(
            ((s,) for text, s in symbols.items() if ours.get(text) != others.get(text)), None
        )

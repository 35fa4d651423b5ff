"""Moore machines: each state has an output."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Self

from zoglog.automata.formats.description import Description
from zoglog.automata.machine import Deviation, Machine
from zoglog.automata.mealy import Mealy
from zoglog.automata.sample import Trace
from zoglog.automata.words import State, Symbol, Word
from zoglog.errors import InputError
from zoglog.explanation import Explanation
from zoglog.terms import Term
from zoglog.values import plain

__all__ = ["Moore"]


class Moore(Machine):
    """A Moore machine. Outputs, like inputs, match by their text.

    >>> lamp = Moore({0: {"push": 1}, 1: {"push": 0}}, start=0, outputs={0: "off", 1: "on"})
    >>> lamp.outputs(["push", "push"]), lamp.output([])
    (['on', 'off'], 'off')

    Attributes:
        transitions: ``transitions[state][input]`` is the next state.
        state_outputs: Each state's output.
    """

    def __init__(
        self,
        transitions: Mapping[State, Mapping[Symbol, State]],
        start: State,
        outputs: Mapping[State, Any],
        alphabet: Iterable[Symbol] = (),
    ) -> None:
        super().__init__(transitions, start, alphabet)
        self.transitions = self.successors
        if not isinstance(outputs, Mapping):
            raise InputError("Give the outputs as {state: output}.")
        if silent := self.transitions.keys() - outputs.keys():
            raise InputError(f"The state {min(map(repr, silent))} has no output.")
        if unknown := outputs.keys() - self.transitions.keys():
            raise InputError(f"{min(map(repr, unknown))} has an output, but is not a state.")
        self.state_outputs = {state: plain(outputs[state]) for state in self.states}

    @classmethod
    def from_description(cls, description: Description) -> Self:
        outputs = dict(zip(description.states, description.outputs, strict=True))
        return cls(description.rows(), description.start, outputs, description.alphabet)

    def describe(self) -> Description:
        said = list(self.state_outputs.values())
        return Description("moore", self.alphabet, self.states, self.start, self._edges(), (), said)

    def outputs(self, word: Word) -> list[Any]:
        """Return the output of the state that each input leads to.

        Raises:
            InputError: The machine lacks a transition that the word needs.
        """
        return self._mealy.outputs(word)

    def output(self, word: Word) -> Any:
        """Return the output of the state that a word ends in. The empty word gives the start's."""
        return [self.state_outputs[self.start], *self.outputs(word)][-1]

    def to_mealy(self) -> Mealy:
        """Return the Mealy machine with the same `outputs`. It cannot show the start's own."""
        return self._mealy

    def observed(self, state: State) -> str | None:
        return str(self.state_outputs[state]) if state in self.state_outputs else None

    def minimize(self) -> "Moore":
        rows, members = self._merged()
        outputs = {number: self.state_outputs[state] for number, state in members.items()}
        return Moore(rows, 0, outputs, self.alphabet)

    def deviation(self, trace: Trace) -> Deviation | None:
        """Return the first of some (input, output) pairs that the machine would not give."""
        return self._mealy.deviation(trace)

    def explain(self, word: Word) -> Explanation:
        """Return the start's output, and then the path of a word with each step's output."""
        start, first = str(self.start), self.observed(self.start)
        why = self._mealy.explain(word := self.symbols(word))
        text = f"It starts in state {start}, which gives {first}"
        opening = Explanation(str(Term("output", start, first)), "model", text=text)
        why.children = (opening, *why.children)
        why.text = f"{why.text}, after {first} at the start" if word else text
        return why

    @cached_property
    def _mealy(self) -> Mealy:
        rows = {
            state: {symbol: (target, self.state_outputs[target]) for symbol, target in row.items()}
            for state, row in self.transitions.items()
        }
        return Mealy(rows, self.start, self.alphabet)

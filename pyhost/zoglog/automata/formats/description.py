"""A machine as plain lists. Every format reads and writes this, and so needs no machine's class."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from zoglog.automata.words import State, Symbol
from zoglog.errors import InputError
from zoglog.explanation.wording import one_line

__all__ = ["TYPES", "Description"]

TYPES = ("dfa", "mealy", "moore")


class Description(NamedTuple):
    """All that there is to say of a machine.

    Attributes:
        type: One of `TYPES`.
        transitions: Each is ``(state, symbol, next state)``, and then a Mealy machine's output.
        accepting: A DFA's accepting states.
        outputs: A Moore machine's output for each of `states`.
    """

    type: str
    alphabet: Sequence[Symbol]
    states: Sequence[State]
    start: State
    transitions: Sequence[Sequence[Any]]
    accepting: Sequence[State] = ()
    outputs: Sequence[Any] = ()

    def rows(self) -> dict[State, dict[Symbol, Any]]:
        """Return the transitions as a machine's constructor takes them."""
        rows: dict[State, dict[Symbol, Any]] = {state: {} for state in self.states}
        for state, symbol, target, *output in self.transitions:
            move = (target, *output) if output else target
            if rows.setdefault(state, {}).setdefault(symbol, move) != move:
                raise InputError(
                    f"State {state} has two transitions on {symbol}; only one is allowed."
                )
        return rows

    def __str__(self) -> str:
        lines = [f"start: {self.start}"]
        if self.type == "dfa":
            lines.append(f"accepting: {', '.join(map(str, self.accepting))}")
        lines += map("{} gives {}".format, self.states, self.outputs)
        for state, symbol, target, *output in self.transitions:
            lines.append(f"{state} ─ {' / '.join(map(str, (symbol, *output)))} → {target}")
        return "\n".join(map(one_line, lines))

"""Most general unifiers."""

from collections.abc import Iterator, Mapping
from typing import Any

from zoglog.logic.displayed import Displayed
from zoglog.logic.sources import ask, term_source, thawed
from zoglog.terms import Term, Var

__all__ = ["Unifier", "unify"]


class Unifier(Displayed, Mapping[str, Any]):
    """The values of variables, by name. It is true if the terms unify, even when it is empty.

    Attributes:
        holds: Whether the terms unify.
        reason: The unifier as text, or else where the terms clash.
        steps: One line for each rule that was applied, if they were asked for.
    """

    def __init__(self, bindings: dict[str, Any] | None, reason: str, steps: list[str]) -> None:
        self._bindings = bindings or {}
        self.holds = bindings is not None
        self.reason = reason
        self.steps = tuple(steps)

    def __getitem__(self, variable: str | Var) -> Any:
        return self._bindings[variable.name if isinstance(variable, Var) else variable]

    def __iter__(self) -> Iterator[str]:
        return iter(self._bindings)

    def __len__(self) -> int:
        return len(self._bindings)

    def __bool__(self) -> bool:
        return self.holds

    def __eq__(self, other: object) -> bool:
        # A clash must not equal {}, which is the unifier of equal terms.
        if isinstance(other, Unifier):
            return (self.holds, self._bindings) == (other.holds, other._bindings)
        return self.holds and self._bindings == other

    def __repr__(self) -> str:
        return self.reason if self.holds else f"no unifier: {self.reason}"

    def __str__(self) -> str:
        return "\n".join([*self.steps, repr(self)])


def unify(left: object, right: object, *, steps: bool = False) -> Unifier:
    """Return the most general unifier of two terms, with the occurs check.

    Each term is text, or a `Term`, `Var`, number or list. No value in the result has a
    variable that the result binds.

    Raises:
        InputError: A text is not a term.
        LimitError: Written out, the unifier has over a million symbols.

    Examples:
        >>> unify("knows(john, X)", "knows(Y, mother(Y))")
        {X = mother(john), Y = john}
        >>> unify("f(X)", "f(g(X))")
        no unifier: X occurs in g(X), in argument 1 of f
    """
    sides = [Term("text", t) if isinstance(t, str) else term_source(t) for t in (left, right)]
    result = ask("unify", *sides, bool(steps))
    pairs = result["bindings"]
    if pairs is not None:
        pairs = {name: thawed(value) for name, value in pairs}
    return Unifier(pairs, result["reason"], result["steps"])

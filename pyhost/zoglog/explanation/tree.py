"""The explanation tree."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

__all__ = ["KINDS", "Explanation"]

KINDS = ("rule", "fact", "test", "absent", "aggregate", "asked", "model", "inference", "failed")


class Explanation:
    """One step of a proof, or of a failure, with the steps that it rests on.

    A subproof that is used twice is one object with two parents.

    Attributes:
        goal: The step's goal, as Prolog text.
        kind: One of `KINDS`.
        children: The steps that this one rests on.
        source: A file with its line or row, such as ``rules.pl:12`` or ``staff.csv row 7``.
        data: The step's numbers, as values that JSON can hold.
        text: The step as a sentence, where a template or a model gives one.
        holds: Whether the goal is true. By default, every kind but ``failed`` is.
    """

    __slots__ = ("children", "data", "goal", "holds", "kind", "source", "text")

    def __init__(
        self,
        goal: str,
        kind: str,
        children: Iterable["Explanation"] = (),
        source: str | None = None,
        data: Mapping[str, Any] | None = None,
        text: str | None = None,
        holds: bool | None = None,
    ) -> None:
        self.goal = goal
        self.kind = kind
        self.children = tuple(children)
        self.source = source
        self.data = dict(data) if data else {}
        self.text = text
        self.holds = kind != "failed" if holds is None else holds

    def __bool__(self) -> bool:
        return self.holds

    def walk(self) -> Iterator["Explanation"]:
        """Yield every step, parents first and left to right, and a shared subproof once."""
        seen: set[int] = set()
        pending = [self]
        while pending:
            step = pending.pop()
            if id(step) not in seen:
                seen.add(id(step))
                yield step
                pending.extend(reversed(step.children))

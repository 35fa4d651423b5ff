"""The data of an explanation: steps that rest on steps. The renderers read only this."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self, TypeVar

__all__ = ["KINDS", "Record", "Step", "bottom_up", "record_of"]

KINDS = ("rule", "fact", "test", "absent", "aggregate", "asked", "model", "inference", "failed")


class Record(NamedTuple):
    """What is known of a whole explanation besides its steps. Equality ignores it.

    Attributes:
        fingerprint: Digests of what a knowledge base made it from.
        summary: The ``goal``, ``holds`` and ``reason`` that its file gave, for `verify` to check.
        letter: The reason, and the brief as rows like those of `Step.steps`.
        whole: Of a brief, the explanation that it was taken from.
    """

    fingerprint: dict[str, Any] | None = None
    summary: Mapping[str, Any] | None = None
    letter: Sequence[Any] | None = None
    whole: "Step | None" = None


class Step:
    """One step of a proof, or of a failure, with the steps that it rests on.

    A subproof that is used twice is one object with two parents. No method recurses, so depth is
    no limit.

    Attributes:
        goal: The step's goal, as Prolog text.
        kind: One of `KINDS`.
        children: The steps that this one rests on.
        source: A file with its line or row, such as ``rules.pl:12`` or ``staff.csv row 7``.
        data: The step's numbers, as values that JSON can hold.
        text: The step as a sentence, where a template or a model gives one.
        holds: Whether the goal is true. By default, every kind but ``failed`` is.
    """

    __slots__ = ("children", "data", "goal", "holds", "kind", "record", "source", "text")

    children: tuple[Self, ...]
    record: Record  # only a root has one

    def __init__(
        self,
        goal: str,
        kind: str,
        children: Iterable[Self] = (),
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

    @property
    def fingerprint(self) -> dict[str, Any] | None:
        """Digests of the ``rules``, ``rows`` and ``places`` of a proof that a base made."""
        return record_of(self).fingerprint

    def walk(self) -> Iterator[Self]:
        """Yield every step, parents first and left to right, and a shared subproof once."""
        seen: set[int] = set()
        pending = [self]
        while pending:
            step = pending.pop()
            if id(step) not in seen:
                seen.add(id(step))
                yield step
                pending.extend(reversed(step.children))

    def steps(self) -> list[list[Any]]:
        """Return a row ``[kind, goal, source, text, data, child indices]`` for each step.

        The rows come in the order of `walk`, so the root is row 0.
        """
        steps = list(self.walk())
        index = {id(step): number for number, step in enumerate(steps)}
        return [
            [s.kind, s.goal, s.source, s.text, s.data, [index[id(child)] for child in s.children]]
            for s in steps
        ]

    @classmethod
    def from_steps(cls, rows: Sequence[Sequence[Any]]) -> Self:
        """Build an explanation from rows like those of `steps`: the root, then any order.

        The rows are trusted. Use `from_dict` for what comes from outside the program.
        """
        new = object.__new__
        steps = [new(cls) for _ in rows]
        at = steps.__getitem__
        for step, row in zip(steps, rows, strict=True):
            step.kind, step.goal, step.source, step.text, data, children = row
            step.children = tuple(map(at, children)) if children else ()
            step.data = dict(data) if data else {}
            step.holds = step.kind != "failed"
        if fingerprint := steps[0].data.pop("fingerprint", None):
            steps[0].record = Record(fingerprint, letter=steps[0].data.pop("letter", None))
        return steps[0]


def record_of(step: Step) -> Record:
    """Return what is known of the whole explanation, which is nothing unless `step` is a root."""
    return getattr(step, "record", Record())


_Step = TypeVar("_Step", bound=Step)


def bottom_up(root: _Step) -> Iterator[_Step]:
    """Yield every step once, after all the steps that it rests on."""
    seen = {id(root)}
    path = [(root, iter(root.children))]
    while path:
        for child in path[-1][1]:
            if id(child) not in seen:
                seen.add(id(child))
                path.append((child, iter(child.children)))
                break
        else:
            yield path.pop()[0]

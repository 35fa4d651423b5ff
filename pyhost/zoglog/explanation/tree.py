"""The explanation tree. Each renderer is imported when it is first used."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from zoglog.errors import InputError

if TYPE_CHECKING:
    import networkx as nx

    from zoglog.files import PathLike

__all__ = ["KINDS", "Explanation", "save_beside"]

KINDS = ("rule", "fact", "test", "absent", "aggregate", "asked", "model", "inference", "failed")


class Explanation:
    """One step of a proof, or of a failure, with the steps that it rests on.

    A subproof that is used twice is one object with two parents. Explanations are equal when
    their content is, however it is shared. No method recurses, so depth is no limit.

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

    def __eq__(self, other: object) -> bool:
        from zoglog.explanation.document import same_content

        return same_content(self, other) if isinstance(other, Explanation) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.goal, self.kind, self.source, len(self.children)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.steps(), [step.holds for step in self.walk()])

    def __repr__(self) -> str:
        return f"<Explanation {self.kind}: {self.goal}>"

    def __str__(self) -> str:
        from zoglog.explanation.terminal import tree_text

        return tree_text(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        from zoglog.explanation.page import fragment

        return fragment(self)

    @property
    def reason(self) -> str:
        """One line: the conclusion with its main premises, or the condition that failed."""
        from zoglog.explanation.wording import reason

        return reason(self)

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

    @staticmethod
    def from_steps(rows: Sequence[Sequence[Any]]) -> "Explanation":
        """Build an explanation from rows like those of `steps`: the root, then any order.

        The rows are trusted. Use `from_dict` for what comes from outside the program.
        """
        new = object.__new__
        steps = [new(Explanation) for _ in rows]
        at = steps.__getitem__
        for step, row in zip(steps, rows, strict=True):
            step.kind, step.goal, step.source, step.text, data, children = row
            step.children = tuple(map(at, children)) if children else ()
            step.data = dict(data) if data else {}
            step.holds = step.kind != "failed"
        return steps[0]

    def to_dict(self) -> dict[str, Any]:
        """Return the versioned, flat document that a ``.json`` file holds."""
        from zoglog.explanation.document import to_document

        return to_document(self)

    @staticmethod
    def from_dict(document: Mapping[str, Any]) -> "Explanation":
        """Rebuild what `to_dict` returned.

        Raises:
            InputError: The document is malformed. The message names the step.
        """
        from zoglog.explanation.document import from_document

        return from_document(document)

    @staticmethod
    def read(path: "PathLike") -> "Explanation":
        """Read an explanation that was saved as JSON."""
        from zoglog.explanation.document import read_document

        return read_document(path)

    def to_networkx(self) -> "nx.DiGraph":
        """Return every step as a node, numbered as in `walk`, with an edge to each premise."""
        from zoglog.explanation.graph import whole_graph

        return whole_graph(self)

    def save(self, path: "PathLike") -> None:
        """Write a ``.json``, ``.html``, ``.svg``, ``.png``, ``.dot`` or ``.txt`` file."""
        from zoglog.explanation.document import write_document
        from zoglog.files import suffix

        if suffix(path) == ".json":
            write_document(self, path)
        else:
            _render(path, [("", self)], ".json, ")


def save_beside(path: "PathLike", trees: Iterable[tuple[str, Explanation]]) -> None:
    """Draw titled explanations side by side, in any format of `Explanation.save` but JSON."""
    if not (titled := list(trees)):
        raise InputError(f"There is no explanation to write to {path}.")
    _render(path, titled)


def _render(path: "PathLike", trees: list[tuple[str, Explanation]], also: str = "") -> None:
    from zoglog.files import suffix, write_text

    match suffix(path):
        case ".html" | ".htm":
            from zoglog.explanation.page import page

            write_text(path, page(trees))
        case ".svg" | ".png" | ".dot":
            from zoglog.explanation.drawing import save_graph
            from zoglog.explanation.graph import picture

            save_graph(picture(trees), path)
        case ".txt":
            write_text(path, "\n".join(f"{title}\n{why}\n".lstrip("\n") for title, why in trees))
        case _:
            raise InputError(
                f"Cannot tell what to write to {path}. "
                f"End its name with {also}.html, .svg, .png, .dot or .txt."
            )


def _unpickle(rows: list[list[Any]], holds: list[bool]) -> Explanation:
    root = Explanation.from_steps(rows)
    for step, truth in zip(root.walk(), holds, strict=True):
        step.holds = truth
    return root


def bottom_up(root: Explanation) -> Iterator[Explanation]:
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

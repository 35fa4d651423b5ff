"""The explanation as users meet it. For a quick start, each renderer is imported at first use."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from zoglog.errors import InputError
from zoglog.explanation.step import Record, Step

if TYPE_CHECKING:
    import networkx as nx

    from zoglog.files import PathLike

__all__ = ["Explanation", "save_beside"]


class Explanation(Step):
    """A proof, or the account of a failure: its top `Step`, and the ways to show and keep it.

    Its attributes are those of `Step`, and its children are explanations too. Explanations are
    equal when their content is, however it is shared.
    """

    __slots__ = ()

    def __bool__(self) -> bool:
        return self.holds

    def __eq__(self, other: object) -> bool:
        from zoglog.explanation.document import same_content

        return same_content(self, other) if isinstance(other, Explanation) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.goal, self.kind, self.source, len(self.children)))

    def __reduce__(self) -> tuple[Any, ...]:
        holds = [step.holds for step in self.walk()]
        return _unpickle, (self.steps(), holds, getattr(self, "record", None))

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
        """One line: the conclusion with its grounds, or the first requirement not met."""
        from zoglog.explanation.wording import reason

        return reason(self)

    def brief(self) -> "Explanation":
        """Return only what decided, in the templates' words. It holds no other cell."""
        from zoglog.explanation.brief import brief

        return brief(self)

    @property
    def unmet(self) -> list["Explanation"]:
        """Of a failure, each requirement that is not met, in brief. Otherwise it is empty."""
        from zoglog.explanation.brief import unmet

        return unmet(self)

    def to_dict(self) -> dict[str, Any]:
        """Return the versioned, flat document that a ``.json`` file holds."""
        from zoglog.explanation.document import FORMAT, to_fields

        return FORMAT.wrap(to_fields(self))

    @staticmethod
    def from_dict(document: Mapping[str, Any]) -> "Explanation":
        """Rebuild what `to_dict` returned.

        Raises:
            InputError: The document is malformed. The message names the step.
        """
        from zoglog.explanation.document import FORMAT, from_fields

        return from_fields(Explanation, FORMAT.unwrap(document))

    @staticmethod
    def read(path: "PathLike") -> "Explanation":
        """Read an explanation that was saved as JSON."""
        from zoglog.explanation.document import FORMAT, from_fields

        return FORMAT.read(path, lambda fields: from_fields(Explanation, fields))

    def to_networkx(self) -> "nx.DiGraph":
        """Return every step as a node, numbered as in `walk`, with an edge to each premise."""
        from zoglog.explanation.graph import whole_graph

        return whole_graph(self)

    def save(self, path: "PathLike") -> None:
        """Write a ``.json``, ``.html``, ``.svg``, ``.png``, ``.dot`` or ``.txt`` file."""
        from zoglog.explanation.document import FORMAT, to_fields
        from zoglog.files import suffix

        if suffix(path) == ".json":
            FORMAT.write(path, to_fields(self), rows="steps")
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


def _unpickle(
    rows: list[list[Any]], holds: list[bool], record: Record | None = None
) -> Explanation:
    root = Explanation.from_steps(rows)
    if record is not None:
        root.record = record
    for step, truth in zip(root.walk(), holds, strict=True):
        step.holds = truth
    return root

"""An explanation as a tree of text. Its twin in Prolog prints the same lines."""

from zoglog.explanation.outline import Gap, Line, outline
from zoglog.explanation.step import Step
from zoglog.explanation.wording import label, one_line, remedies

__all__ = ["tree_text"]

MAX_DEPTH = 30
MAX_LINES = 200


def tree_text(root: Step) -> str:
    """Return the tree, one step a line, abridged past `MAX_DEPTH` or `MAX_LINES`."""
    first, *rest = outline(root, MAX_DEPTH, MAX_LINES)
    texts = [_text(first)]
    guides: list[str] = []
    for line in rest:
        del guides[line.depth - 1 :]
        texts.append("".join(guides) + ("└─ " if line.last else "├─ ") + _text(line))
        guides.append("   " if line.last else "│  ")
    texts += [f"It would hold with: {remedy}" for remedy in remedies(root)]
    return "\n".join(texts)


def _text(line: Line) -> str:
    step = line.item
    if isinstance(step, Gap):
        return step.text
    mark = "✗ " if step.kind == "failed" else ""
    source = f"  [{one_line(step.source)}]" if step.source else ""
    note = "  (see above)" if line.repeated else "  (steps left out)" if line.cut else ""
    cut = "  (search cut short)" if step.data.get("cut") is True else ""
    return mark + label(step) + source + cut + note

"""An explanation as one self-contained HTML page, or as a fragment for a notebook."""

import re
from collections.abc import Sequence
from html import escape
from importlib.resources import files

from zoglog.explanation.brief import brief
from zoglog.explanation.outline import Gap, Line, outline
from zoglog.explanation.step import Step, record_of
from zoglog.explanation.wording import goal_text, label, nearest_miss, one_line, remedies

__all__ = ["fragment", "page"]

MAX_DEPTH = 60  # browsers flatten elements that nest over 512 deep, and a level takes three
MAX_LINES = 10_000
_NOTEBOOK_LINES = 500
_UNFOLDED_LINES = 40
_LETTER_DEPTH = 12

# kind -> its name for a lay reader, and what that means
_KINDS = {
    "rule": ("rule", "follows from the steps under it, by the rule cited"),
    "fact": ("on record", "is stated in the file or table row cited"),
    "test": ("check", "is a comparison or calculation, with the values used"),
    "absent": ("not found", "could not be shown from the records and rules"),
    "aggregate": ("summary", "counts, adds or collects the steps under it"),
    "asked": ("answered", "was given in answer to a question"),
    "model": ("model", "comes from a statistical or learned model"),
    "inference": ("inference", "follows by logic from the steps under it"),
    "failed": ("not met", "does not hold. Where there are several ways, any one would do"),
}
_SIGNS = {">=": "≥", "=<": "≤", "=:=": "=", "=\\=": "≠", "\\==": "≠", "\\=": "≠", "==": "="}
_OPERAND = r"(-?[\w.]+(?:[-+*/][\w.]+)*)"
_COMPARISON = re.compile(rf"{_OPERAND} ?(>=|=<|=:=|=\\=|\\==|\\=|==|[<>=]) ?{_OPERAND}")
_NEGATION = re.compile(r"^\\\+ ?")
_CONTROLS = """<nav hidden>
<button id="unfold">Unfold all</button><button id="fold">Fold all</button>
<button id="print">Print</button>
<label><input id="formal" type="checkbox"> Formal statements</label>
</nav>"""
_FOOTER = """<footer><h2>How to read the steps</h2>
<p>Each step rests on the steps indented under it.</p><dl>{}</dl></footer>"""


def page(trees: Sequence[tuple[str, Step]]) -> str:
    """Return a whole page that shows titled explanations side by side."""
    sections = "".join(
        _section(root, title, f"t{number}-", MAX_LINES)
        for number, (title, root) in enumerate(trees)
    )
    kinds = {step.kind for _, root in trees for step in root.walk()}
    legend = "".join(
        f'<div class="zl-{kind}"><dt><span class="zl-kind">{name}</span></dt>'
        f"<dd>{meaning}</dd></div>"
        for kind, (name, meaning) in _KINDS.items()
        if kind in kinds
    )
    controls, footer = _CONTROLS, _FOOTER.format(legend)
    if all(root.data.get("brief") for _, root in trees):
        controls = footer = ""
    script = controls and f"<script>{_asset('page.js')}</script>"
    return f"""<!DOCTYPE html>
<html lang="en" class="zl-page">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(_headline(trees[0][1]))}</title>
<style>{_asset("page.css")}</style>
</head>
<body class="zl">
{controls}
<main>{sections}</main>
{footer}
{script}
</body>
</html>
"""


def fragment(root: Step) -> str:
    """Return an element with its styles, and with no script and no ids to clash in a notebook."""
    section = _section(root, "", None, _NOTEBOOK_LINES)
    return f'<div class="zl zl-inline"><style>{_asset("page.css")}</style>{section}</div>'


def _asset(name: str) -> str:
    return files("zoglog.explanation").joinpath(name).read_text(encoding="utf-8")


def _section(root: Step, title: str, anchor: str | None, max_lines: int) -> str:
    heading = f'<p class="zl-title">{escape(one_line(title))}</p>' if title else ""
    if root.data.get("brief"):
        return f"<section>{heading}{_letter(root)}</section>"
    lines = outline(root, MAX_DEPTH, max_lines)
    steps = _tree(root, lines, anchor)
    if any(line.cut or isinstance(line.item, Gap) for line in lines):
        steps += '<p class="zl-note">This is abridged. The JSON form has every step.</p>'
    if anchor is None:
        body = steps + _remedies(root)
    elif record_of(root).letter:
        folded = f'<details class="zl-whole"><summary>Step by step</summary>{steps}</details>'
        body = _letter(brief(root)) + folded
    else:
        body = f"{_letter(brief(root))}<h2>Step by step</h2>{steps}"
    return f"<section>{heading}{body}</section>"


def _headline(root: Step) -> str:
    if root.kind != "failed" or root.data.get("worded") or root.data.get("denied"):
        return _sentence(root)
    return f"Not met: {_sentence(root)}"


def _letter(top: Step) -> str:
    lead = "Because:" if top.holds else "What stood in the way:"
    because = f"<p>{lead}</p>{_grounds(top, 0)}" if top.children else ""
    return (
        f'<header class="zl-{"yes" if top.holds else "no"}">'
        f"<h1>{escape(_headline(top))}</h1>{because}{_remedies(top)}</header>"
    )


def _grounds(step: Step, depth: int) -> str:
    items = "".join(
        f"<li>{escape(_headline(child))}{_citation(child)}{_grounds(child, depth + 1)}</li>"
        for child in (step.children if depth < _LETTER_DEPTH else ())
    )
    return items and f"<ul>{items}</ul>"


def _citation(step: Step) -> str:
    return f' <cite class="zl-note">{escape(one_line(step.source))}</cite>' if step.source else ""


def _remedies(root: Step) -> str:
    ways = "".join(f"<li>{escape(remedy)}</li>" for remedy in remedies(root))
    lead = "It would hold with any one of:" if len(remedies(root)) > 1 else "It would hold with:"
    return ways and f'<div class="zl-remedy"><p>{lead}</p><ul>{ways}</ul></div>'


def _tree(root: Step, lines: list[Line], anchor: str | None) -> str:
    blamed = {id(step) for step in nearest_miss(root)}
    depths = sorted(line.depth for line in lines)
    unfolded = depths[_UNFOLDED_LINES] - 1 if len(lines) > _UNFOLDED_LINES else MAX_DEPTH
    numbers = {id(line.item): number for number, line in enumerate(lines) if line.opened}
    ways: dict[int, str] = {}
    for line in lines:
        clauses = _ways(line.item) if line.opened and isinstance(line.item, Step) else []
        if len(clauses) > 1:
            ways |= {id(c): f"Way {n} of {len(clauses)}: " for n, c in enumerate(clauses, 1)}
        if line.opened and isinstance(line.item, Step) and line.item.kind == "aggregate":
            ways |= {id(c): "Left out: " for c in line.item.children if c.kind == "failed"}
    parts = ['<ul class="zl-tree">']
    for line, next_depth in zip(lines, [*(line.depth for line in lines[1:]), 0], strict=True):
        target = f"{anchor}{numbers.get(id(line.item))}" if anchor else ""
        row = _row(line, target, ways.get(id(line.item), ""))
        if line.opened:
            state = " open" if line.depth < unfolded or id(line.item) in blamed else ""
            name = target and f' id="{target}"'
            parts.append(f"<li><details{state}><summary{name}>{row}</summary><ul>")
        else:
            parts.append(f"<li>{row}</li>" + "</ul></details></li>" * (line.depth - next_depth))
    return "\n".join(parts) + "</ul>"


def _ways(step: Step) -> list[Step]:
    """Return the clauses that were tried for a failed goal, if it had several."""
    name = step.goal.partition("(")[0]
    alike = all(c.data.get("clause") and c.goal.partition("(")[0] == name for c in step.children)
    return list(step.children) if alike and step.kind == "failed" and not step.source else []


def _row(line: Line, target: str, way: str) -> str:
    step = line.item
    if isinstance(step, Gap):
        return f'<span class="zl-step zl-note">{step.text}</span>'
    kind = step.kind if step.kind in _KINDS else "test"
    sentence, goal = way + _sentence(step), goal_text(step.goal)
    notes = [f'<span class="zl-kind">{_KINDS[kind][0]}</span>']
    if step.source:
        notes.append(f"<cite>{escape(one_line(step.source))}</cite>")
    if line.repeated:
        notes.append(f'<a href="#{target}">see above</a>' if target else "<i>see above</i>")
    elif line.cut:
        notes.append("<i>steps left out</i>")
    if step.data.get("cut") is True:
        notes.append("<i>search cut short</i>")
    if step.text:
        notes.append(f'<code class="zl-goal">{escape(goal)}</code>')
    mark = "✗ " if kind == "failed" else ""
    return (
        f'<span class="zl-step zl-{kind}"><span class="zl-says">{mark}{escape(sentence)}</span> '
        f'<span class="zl-notes">{" ".join(notes)}</span></span>'
    )


def _sentence(step: Step) -> str:
    """Return the label, with the signs of a bare comparison or negation as a reader knows them."""
    text = label(step)
    if step.text:
        return text
    if found := _COMPARISON.fullmatch(text):
        return f"{found[1]} {_SIGNS.get(found[2], found[2])} {found[3]}"
    return _NEGATION.sub("not ", text)

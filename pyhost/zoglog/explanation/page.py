"""An explanation as one self-contained HTML page, or as a fragment for a notebook."""

import re
from collections.abc import Sequence
from html import escape
from importlib.resources import files

from zoglog.explanation.outline import Gap, Line, outline
from zoglog.explanation.step import Step
from zoglog.explanation.wording import goal_text, label, nearest_miss, one_line, remedies

__all__ = ["fragment", "page"]

MAX_DEPTH = 60  # browsers flatten elements that nest over 512 deep, and a level takes three
MAX_LINES = 10_000
_NOTEBOOK_LINES = 500
_UNFOLDED_LINES = 40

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
    return f"""<!DOCTYPE html>
<html lang="en" class="zl-page">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(_headline(trees[0][1]))}</title>
<style>{_asset("page.css")}</style>
</head>
<body class="zl">
<nav hidden>
<button id="unfold">Unfold all</button><button id="fold">Fold all</button>
<button id="print">Print</button>
<label><input id="formal" type="checkbox"> Formal statements</label>
</nav>
<main>{sections}</main>
<footer><h2>How to read this</h2>
<p>Each step rests on the steps indented under it.</p><dl>{legend}</dl></footer>
<script>{_asset("page.js")}</script>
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
    lines = outline(root, MAX_DEPTH, max_lines)
    parts = [f'<p class="zl-title">{escape(one_line(title))}</p>'] if title else []
    if anchor is not None:
        parts += [_verdict(root), "<h2>Step by step</h2>"]
    parts.append(_tree(root, lines, anchor))
    if anchor is None:
        parts.append(_remedies(root))
    if any(line.cut or isinstance(line.item, Gap) for line in lines):
        parts.append('<p class="zl-note">This is abridged. The JSON form has every step.</p>')
    return f"<section>{''.join(parts)}</section>"


def _headline(root: Step) -> str:
    if root.kind != "failed" or root.data.get("worded"):
        return _sentence(root)
    return f"Not met: {_sentence(root)}"


def _verdict(root: Step) -> str:
    """Return the conclusion with its grounds: the main premises, or the condition to blame."""
    if root.kind == "failed":
        path = nearest_miss(root)
        worded = [s for s in path[1:-1] if s.text and s.text != root.text]
        known = _origins(path[-2], path[-1]) if len(path) > 1 else []
        lead, grounds = "What stood in the way:", [*worded[-1:], *known, *path[1:][-1:]]
    else:
        lead, grounds = "Because:", [child for child in root.children if child.kind != "failed"]
        if any(step.text for step in grounds):
            grounds = [step for step in grounds if not _is_machinery(step)]
    items = [f"<li>{escape(_ground(step))}</li>" for step in grounds[:6]]
    if len(grounds) > 6:
        items.append(f"<li>and {len(grounds) - 6:,} more, listed below</li>")
    because = f"<p>{lead}</p><ul>{''.join(items)}</ul>" if items else ""
    return (
        f'<header class="zl-{"yes" if root.holds else "no"}">'
        f"<h1>{escape(_headline(root))}</h1>{because}{_remedies(root)}</header>"
    )


def _origins(parent: Step, culprit: Step) -> list[Step]:
    """Return the sentences beside a failed comparison that give the values it compared."""
    if not (compared := _COMPARISON.fullmatch(culprit.goal)):
        return []
    return [
        step
        for step in parent.children
        if step.text
        and step.holds
        and {compared[1], compared[3]} & {*re.findall(_OPERAND, step.goal)}
    ][-2:]


def _is_machinery(step: Step) -> bool:
    """Say whether a step is a built-in such as ``findall``, which means nothing to a lay reader."""
    return step.kind in ("test", "aggregate") and not (
        step.text or _COMPARISON.fullmatch(step.goal)
    )


def _ground(step: Step) -> str:
    if step.kind == "failed" and _NEGATION.match(step.goal) and step.children:
        return _sentence(step.children[0])
    return _headline(step)


def _remedies(root: Step) -> str:
    facts = ", ".join(f"<code>{escape(fact)}</code>" for fact in remedies(root))
    return facts and f'<p class="zl-remedy">It would hold with: {facts}</p>'


def _tree(root: Step, lines: list[Line], anchor: str | None) -> str:
    blamed = {id(step) for step in nearest_miss(root)}
    depths = sorted(line.depth for line in lines)
    unfolded = depths[_UNFOLDED_LINES] - 1 if len(lines) > _UNFOLDED_LINES else MAX_DEPTH
    numbers = {id(line.item): number for number, line in enumerate(lines) if line.opened}
    ways: dict[int, str] = {}
    for line in lines:
        clauses = [c for c in line.item.children if c.data.get("clause")] if line.opened else []
        if len(clauses) > 1:
            ways |= {id(c): f"Way {n} of {len(clauses)}: " for n, c in enumerate(clauses, 1)}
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

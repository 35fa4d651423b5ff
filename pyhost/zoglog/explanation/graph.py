"""An explanation as a networkx graph: whole for analysis, or abridged and styled for a picture."""

import textwrap
from collections.abc import Sequence
from html import escape
from typing import Any

import networkx as nx

from zoglog.explanation.drawing import Html
from zoglog.explanation.outline import Gap, Line, outline
from zoglog.explanation.step import Step
from zoglog.explanation.wording import goal_text, label, one_line, remedies

__all__ = ["picture", "whole_graph"]

MAX_DEPTH = 30
MAX_LINES = 200

# Lengths are in points.
_PAGE_WIDTH = 720
_INDENT = 12
_LETTER_WIDTH = 6.2
_BOX_LETTERS = 44
_GAPS = {"nodesep": 0.2, "ranksep": 0.35}

# kind -> fill and border
_COLOURS = {
    "rule": ("#e8f0fe", "#4a72b8"),
    "inference": ("#e8f0fe", "#4a72b8"),
    "fact": ("#e6f4ea", "#3d8b57"),
    "asked": ("#e6f4ea", "#3d8b57"),
    "model": ("#f3e8fd", "#8458b3"),
    "aggregate": ("#fef7e0", "#b58a1b"),
    "failed": ("#fce8e6", "#c5392f"),
}
_GREY = ("#f1f3f4", "#80868b")


def whole_graph(root: Step) -> nx.DiGraph:
    """Return the graph that `Explanation.to_networkx` describes."""
    graph = nx.DiGraph()
    graph.add_nodes_from(
        (
            number,
            {name: getattr(step, name) for name in ("goal", "kind", "source", "text", "holds")}
            | {"data": dict(step.data), "label": label(step)},
        )
        for number, step in enumerate(root.walk())
    )
    graph.add_edges_from(
        (number, child) for number, row in enumerate(root.steps()) for child in row[-1]
    )
    return graph


def picture(trees: Sequence[tuple[str, Step]]) -> nx.DiGraph:
    """Return titled trees as one graph with Graphviz's attributes."""
    outlines = [outline(root, MAX_DEPTH, MAX_LINES) for _, root in trees]
    across, down = (max(widths) for widths in zip(*map(_widths, outlines), strict=True))
    graph = nx.DiGraph()
    graph.graph["node"] = {"shape": "box", "style": "rounded,filled", "margin": "0.12,0.05"}
    graph.graph["edge"] = {"color": "#80868b", "arrowsize": 0.6}
    if min(across, down) > _PAGE_WIDTH:
        graph.graph["graph"] = {"layout": "nop2"}  # which takes every position as given
        for place, ((title, root), lines) in enumerate(zip(trees, outlines, strict=True)):
            _add_column(graph, title, root, lines, place * (_PAGE_WIDTH + 2 * _INDENT))
        return graph
    direction = "TB" if across <= _PAGE_WIDTH else "LR"
    graph.graph["graph"] = {"rankdir": direction, "ordering": "out"} | _GAPS
    for (title, root), lines in zip(trees, outlines, strict=True):
        top = _add_tree(graph, lines)
        if title:
            heading = Html(f"<b>{_wrapped(one_line(title))}</b>")
            graph.add_node(f"title{top}", label=heading, shape="plain", style="", fontsize=15)
            graph.add_edge(f"title{top}", top, style="invis")
        if note := _remedy_note(root):
            graph.add_node(f"remedy{top}", label=note, shape="note", style="", color=_GREY[1])
            graph.add_edge(top, f"remedy{top}", style="dotted", arrowhead="none")
    return graph


def _remedy_note(root: Step) -> str:
    ways = [textwrap.fill(way[:400], 70) for way in remedies(root)[:20]]
    return "\n".join(["It would hold with:", *ways]) if ways else ""


def _widths(lines: list[Line]) -> tuple[float, float]:
    """Estimate how many points wide a tree is with its leaves in a row, and in a column."""
    widest: dict[int, float] = {}
    row = 0.0
    for line in lines:
        text = line.item.text if isinstance(line.item, Gap) else label(line.item)
        width = min(len(text), _BOX_LETTERS) * _LETTER_WIDTH + 35
        widest[line.depth] = max(width, widest.get(line.depth, 0))
        row += 0 if line.opened else width
    return row, sum(widest.values())


def _add_column(graph: nx.DiGraph, title: str, root: Step, lines: list[Line], left: float) -> None:
    """Add a tree as an indented list, which is a page wide however large the tree is."""
    bottom = 0.0

    def placed(indent: float, rows: int, **attributes: Any) -> tuple[int, float]:
        nonlocal bottom
        node, width, height = len(graph), _PAGE_WIDTH - indent, 7 + 13 * rows
        middle = bottom - 4 - height / 2
        bottom -= 4 + height
        box = {"width": width / 72, "height": height / 72, "fixedsize": "shape", "margin": 0}
        graph.add_node(node, pos=(left + indent + width / 2, middle), **box, **attributes)
        return node, middle

    if title:
        heading = Html(f"<b>{_wrapped(one_line(title), 90)}</b>")
        placed(0, heading.count("<br") + 2, label=heading, shape="none", style="", fontsize=15)
    path: list[tuple[int, float]] = []  # each node above, with its lower edge
    for line in lines:
        indent = _INDENT * line.depth
        style = _listed_style(line, _PAGE_WIDTH - indent)
        node, middle = placed(indent, style["label"].count("<br") + 1, **style)
        del path[line.depth :]
        if path:
            (parent, top), x = path[-1], left + indent - _INDENT / 2
            corners = [(x, top)] * 2 + [(x, middle)] * 3 + [(left + indent, middle)] * 2
            spline = " ".join(f"{x},{y}" for x, y in corners)
            graph.add_edge(parent, node, pos=spline, arrowhead="none")
        path.append((node, bottom))
    if note := _remedy_note(root):
        placed(0, note.count("\n") + 2, label=note, shape="note", style="", color=_GREY[1])


def _listed_style(line: Line, width: float) -> dict[str, Any]:
    step = line.item
    if isinstance(step, Gap):
        return _style(line)
    notes = (step.source, "see above" if line.repeated else "steps left out" if line.cut else None)
    note = ", ".join(filter(None, notes))[-40:]
    aside = len(note) * 5 + 12
    text = _wrapped(_marked(step), int((width - aside) / _LETTER_WIDTH))
    cells = (
        f'<td align="left" balign="left" width="{int(width - aside - 12)}">{text}</td>'
        f'<td align="right" width="{aside}">{_small(note)}</td>'
    )
    markup = f'<table border="0" cellspacing="0" cellpadding="0"><tr>{cells}</tr></table>'
    return _style(line) | {"label": Html(markup)}


def _add_tree(graph: nx.DiGraph, lines: list[Line]) -> int:
    nodes: dict[int, int] = {}
    path: list[int] = []
    for line in lines:
        node = nodes.setdefault(id(line.item), len(graph))
        if node not in graph or line.opened:
            graph.add_node(node, **_style(line))
        del path[line.depth :]
        if path:
            graph.add_edge(path[-1], node)
        path.append(node)
    return path[0]


def _style(line: Line) -> dict[str, Any]:
    step = line.item
    if isinstance(step, Gap):
        return {"label": step.text, "style": "rounded,dashed", "color": _GREY[1]}
    fill, border = _COLOURS.get(step.kind, _GREY)
    notes = filter(None, (step.source, "steps left out" if line.cut else None))
    rows = [_wrapped(_marked(step)), *map(_small, notes)]
    cells = "".join(f"<tr><td>{row}</td></tr>" for row in rows)
    markup = f'<table border="0" cellspacing="0" cellpadding="1">{cells}</table>'
    tooltip = goal_text(step.goal)[:1000]
    return {"label": Html(markup), "fillcolor": fill, "color": border, "tooltip": tooltip}


def _marked(step: Step) -> str:
    return ("✗\N{NO-BREAK SPACE}" if step.kind == "failed" else "") + label(step)


def _small(note: str) -> str:
    return f'<font point-size="9" color="#5f6368">{_wrapped(one_line(note))}</font>'


def _wrapped(text: str, width: int = _BOX_LETTERS) -> str:
    lines = textwrap.wrap(text[:1000], width, max_lines=8, placeholder=" …", break_on_hyphens=False)
    # Graphviz expands \N and its like in HTML labels too.
    markup = "<br/>".join(escape(line).replace("\\", "\\\\") for line in lines)
    return markup if markup.strip() else "&nbsp;"

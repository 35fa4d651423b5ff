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
    leaves = max(sum(not line.opened for line in lines) for lines in outlines)
    graph = nx.DiGraph()
    # Labels are wide, so many leaves read better in a column than in a row.
    graph.graph["graph"] = {
        "rankdir": "LR" if leaves > 6 else "TB",
        "ordering": "out",
        "nodesep": 0.2,
        "ranksep": 0.35,
    }
    graph.graph["node"] = {"shape": "box", "style": "rounded,filled", "margin": "0.12,0.05"}
    graph.graph["edge"] = {"color": "#80868b", "arrowsize": 0.6}
    for (title, root), lines in zip(trees, outlines, strict=True):
        top = _add_tree(graph, lines)
        if title:
            heading = Html(f"<b>{_wrapped(one_line(title))}</b>")
            graph.add_node(f"title{top}", label=heading, shape="plain", style="", fontsize=15)
            graph.add_edge(f"title{top}", top, style="invis")
        if facts := remedies(root):
            note = "\n".join(["It would hold with:", *(fact[:200] for fact in facts[:20])])
            graph.add_node(f"remedy{top}", label=note, shape="note", style="", color=_GREY[1])
            graph.add_edge(top, f"remedy{top}", style="dotted", arrowhead="none")
    return graph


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
    rows = [_wrapped(("✗\N{NO-BREAK SPACE}" if step.kind == "failed" else "") + label(step))]
    for note in filter(None, (step.source, "steps left out" if line.cut else None)):
        rows.append(f'<font point-size="9" color="#5f6368">{_wrapped(one_line(note))}</font>')
    cells = "".join(f"<tr><td>{row}</td></tr>" for row in rows)
    markup = f'<table border="0" cellspacing="0" cellpadding="1">{cells}</table>'
    tooltip = goal_text(step.goal)[:1000]
    return {"label": Html(markup), "fillcolor": fill, "color": border, "tooltip": tooltip}


def _wrapped(text: str) -> str:
    lines = textwrap.wrap(text[:1000], 44, max_lines=8, placeholder=" …", break_on_hyphens=False)
    # Graphviz expands \N and its like in HTML labels too.
    markup = "<br/>".join(escape(line).replace("\\", "\\\\") for line in lines)
    return markup if markup.strip() else "&nbsp;"

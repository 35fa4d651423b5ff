"""Draws networks with their posteriors as bars, and influence diagrams."""

from collections.abc import Collection, Mapping
from html import escape
from typing import Any

import networkx as nx

from zoglog.bayes.graph import Graph
from zoglog.bayes.states import State
from zoglog.explanation.drawing import Html
from zoglog.explanation.wording import one_line
from zoglog.sentences import percent
from zoglog.values import label

__all__ = ["picture"]

_BAR = 64  # points
_SHAPES = {
    "chance": {"shape": "ellipse", "fillcolor": "#e3edf9"},
    "decision": {"shape": "box", "fillcolor": "#e2f2e0"},
    "utility": {"shape": "hexagon", "fillcolor": "#fdebd0"},
}


def picture(
    model: Graph,
    posteriors: Mapping[str, Mapping[State, float]] | None = None,
    observed: Collection[str] = (),
) -> "nx.DiGraph":
    """Return a graph with Graphviz attributes. A variable in `posteriors` gets bars."""
    graph = nx.DiGraph(edge={"color": "#555555", "arrowsize": 0.8})
    for node in model.nodes:
        look: dict[str, Any] = _SHAPES[node.kind] | {"label": node.name, "style": "filled"}
        if posteriors:
            bars = _bars(node.name, posteriors[node.name], node.name in observed)
            look = {"shape": "plain", "label": bars}
        graph.add_node(node.name, tooltip=node.name, **look)
    for parent, child in model.arcs:
        informs = model.node(child).kind == "decision"
        graph.add_edge(parent, child, style="dashed" if informs else "solid")
    return graph


def _bars(name: str, posterior: Mapping[State, float], observed: bool) -> Html:
    pale, strong = ("#fdebd0", "#e08a1e") if observed else ("#e3edf9", "#3b76c0")
    rows = [f'<tr><td colspan="3" bgcolor="{pale}"><b>{_text(name)} </b></td></tr>']
    for state, probability in posterior.items():
        filled = round(_BAR * probability)
        cells = "".join(
            f'<td fixedsize="true" width="{width}" height="9" bgcolor="{colour}"></td>'
            for width, colour in ((filled, strong), (_BAR - filled, "#eeeeee"))
            if width
        )
        share = percent(probability).replace("under ", "&lt;").replace("over ", "&gt;")
        rows.append(
            f'<tr><td align="left">{_text(label(state))}</td>'
            f'<td><table border="0" cellspacing="0" cellpadding="0"><tr>{cells}</tr></table></td>'
            f'<td align="right">{share}</td></tr>'
        )
    frame = 'border="1" color="#888888" bgcolor="white" cellborder="0" cellspacing="0"'
    return Html(f'<table {frame} cellpadding="3">{"".join(rows)}</table>')


def _text(text: str) -> str:
    return escape(one_line(text)).replace("\\", "\\\\") or " "

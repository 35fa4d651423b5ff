"""Draws networkx graphs with the Graphviz inside pygraphviz, and saves matplotlib figures."""

import re
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from zoglog.errors import InputError, ZoglogError
from zoglog.explanation.wording import one_line
from zoglog.files import PathLike, replacing, suffix, write_text

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.figure import Figure

__all__ = ["GRAPHVIZ", "Html", "graph_svg", "save_figure", "save_graph"]

_FONT = {"fontname": "Helvetica,Arial,sans-serif", "fontsize": 11}
_DEFAULTS: dict[str, dict[str, Any]] = {
    "graph": _FONT | {"pad": 0.15},
    "node": _FONT,
    "edge": _FONT,
}
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*|[0-9]+")
_PNG_DPI = 144
_PNG_INCHES = 50  # larger pictures are scaled down, to bound the bitmap's memory
GRAPHVIZ = threading.Lock()  # Graphviz keeps global state


class Html(str):
    """An HTML-like label of Graphviz, without the outer ``<>``. Its maker escapes the text."""


def save_graph(graph: "nx.DiGraph", path: PathLike) -> None:
    """Write a graph as ``.svg``, ``.png`` or ``.dot``, atomically.

    Attributes of the graph, its nodes and its edges are Graphviz's. ``graph.graph["node"]`` and
    ``graph.graph["edge"]`` hold defaults. Labels and tooltips are plain text unless they are
    `Html`; a newline in one breaks the line.
    """
    match suffix(path):
        case ".dot":
            with GRAPHVIZ:
                text = _agraph(graph).string()
            # pygraphviz writes through a temporary file, and does not notice if that fails.
            if not text.endswith("\n}\n"):
                raise InputError(f"Cannot write {path}: no space is left for temporary files.")
            write_text(path, text)
        case ".svg":
            write_text(path, graph_svg(graph))
        case ".png" if Path(path).suffix.lower() == ".png":
            image = _drawn(graph, "png", dpi=_PNG_DPI, size=_PNG_INCHES)
            with replacing(path) as scratch:
                scratch.write_bytes(image)
        case _:
            raise InputError(f"Cannot draw to {path}. End its name with .svg, .png or .dot.")


def graph_svg(graph: "nx.DiGraph") -> str:
    """Return a graph as an ``<svg>`` element, which is also a whole SVG file."""
    text = _drawn(graph, "svg").decode()
    return text[text.index("<svg") :]


def save_figure(figure: "Figure", path: PathLike) -> None:
    """Write a matplotlib figure atomically, in the format that the extension names."""
    extension = Path(path).suffix.lower().removeprefix(".")
    if extension not in figure.canvas.get_supported_filetypes():
        raise InputError(f"Cannot draw to {path}. End its name with .svg, .png or .pdf.")
    with replacing(path) as scratch:
        figure.savefig(scratch, format=extension, dpi=_PNG_DPI, bbox_inches="tight")


def _drawn(graph: "nx.DiGraph", extension: str, **settings: Any) -> bytes:
    with GRAPHVIZ:
        drawing = _agraph(graph)
        for name, value in settings.items():
            drawing.graph_attr[name] = drawing.graph_attr.get(name) or value
        image: bytes = drawing.draw(
            format=extension, prog=drawing.graph_attr.get("layout") or "dot"
        )
    return image


def _agraph(graph: "nx.DiGraph") -> Any:
    """Convert a copy of the graph in which no name or text can be taken for markup."""
    import networkx as nx

    safe = nx.MultiDiGraph() if graph.is_directed() else nx.MultiGraph()
    loose = {key: value for key, value in graph.graph.items() if key not in (*_DEFAULTS, "name")}
    for part, defaults in _DEFAULTS.items():
        given = graph.graph.get(part, {}) | (loose if part == "graph" else {})
        safe.graph[part] = _escaped(defaults | given)
    names: dict[Any, str] = {}
    for node, attributes in graph.nodes(data=True):
        name = str(node)
        if not _PLAIN_NAME.fullmatch(name) or name in safe:
            attributes = {"label": graph.graph.get("node", {}).get("label", name)} | attributes
            name = f"_{len(names)}"
        names[node] = name
        safe.add_node(name, **_escaped(attributes))
    for number, (tail, head, attributes) in enumerate(graph.edges(data=True)):
        safe.add_edges_from([(names[tail], names[head], number, _escaped(attributes))])
    try:
        return nx.nx_agraph.to_agraph(safe)
    except ImportError as error:
        raise ZoglogError(
            f"Cannot load Graphviz: {error.__cause__ or error}. On Debian and Ubuntu, run "
            "`apt install libglib2.0-0 libx11-6 libxext6 libxrender1 fontconfig`."
        ) from None


def _escaped(attributes: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _value(name, value) for name, value in attributes.items() if value is not None}


def _value(name: str, value: object) -> object:
    if name == "pos" and isinstance(value, tuple):
        return value  # networkx writes a node's position itself
    if isinstance(value, Html):
        return f"<{value}>"
    if not name.endswith(("label", "tooltip")):
        return str(value)
    # Graphviz reads backslash escapes and entities in text; pygraphviz takes <...> for HTML.
    backslash = "\\" * (4 if name.endswith("tooltip") else 2)  # a tooltip is unescaped twice
    text = "\\n".join(one_line(line).replace("\\", backslash) for line in str(value).split("\n"))
    return re.sub("^<", "&lt;", text.replace("&", "&amp;"))

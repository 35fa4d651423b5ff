"""A machine's state diagram."""

from collections import defaultdict
from typing import TYPE_CHECKING

from zoglog.automata.formats.description import Description
from zoglog.errors import LimitError
from zoglog.explanation.drawing import save_graph
from zoglog.files import PathLike

if TYPE_CHECKING:
    import networkx as nx

__all__ = ["diagram", "draw"]

MAX_EDGES = 3000
_MOST_IN_RANKS = 150  # edges; dot's time grows steeply with more, so springs lay those out


def diagram(machine: Description) -> "nx.DiGraph":
    """Return the graph that `Machine.to_networkx` describes."""
    import networkx as nx

    mealy, accepting = machine.type == "mealy", set(machine.accepting)
    graph = nx.DiGraph(rankdir="LR")
    graph.graph["node"] = {"style": "filled", "color": "#4a72b8", "fillcolor": "#e8f0fe"}
    graph.graph["edge"] = {"color": "#80868b", "arrowsize": 0.7}
    for state in machine.states:
        graph.add_node(state, shape="doublecircle" if state in accepting else "circle")
    for state, said in zip(machine.states, machine.outputs, strict=False):
        graph.add_node(state, shape="ellipse", label=f"{state} / {said}")
    labels = defaultdict(list)
    for state, symbol, target, *output in machine.transitions:
        labels[state, target].append(" / ".join(map(str, (symbol, *output))))
    for (state, target), texts in labels.items():
        joint = ", " if sum(map(len, texts)) <= 12 and not mealy else "\n"
        graph.add_edge(state, target, label=joint.join(texts))
    entry = "__start"
    while entry in graph:
        entry += "_"
    graph.add_node(entry, shape="point", label="", color="#80868b", fillcolor="#80868b")
    graph.add_edge(entry, machine.start)
    if len(labels) > _MOST_IN_RANKS:
        graph.graph |= {"layout": "neato", "overlap": "scale"}
    return graph


def draw(machine: Description, path: PathLike) -> None:
    """Save the diagram, unless it is too large to read."""
    graph = diagram(machine)
    if graph.number_of_edges() > MAX_EDGES:
        raise LimitError(f"A picture may have {MAX_EDGES:,} edges. Write .dot or .json instead.")
    save_graph(graph, path)

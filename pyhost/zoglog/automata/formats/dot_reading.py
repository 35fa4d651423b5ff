"""Machines from Graphviz's DOT, in the conventions of LearnLib, AALpy and the Automata Wiki."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from zoglog.automata.formats.description import TYPES, Description
from zoglog.automata.formats.document import FORMAT, from_json
from zoglog.automata.formats.dot_names import escaped, unescaped
from zoglog.automata.splitting import masked, split_outputs, split_outside
from zoglog.errors import InputError, LimitError
from zoglog.explanation.drawing import GRAPHVIZ

__all__ = ["parse_dot"]

_Nodes = dict[str, dict[str, str]]
_Arrows = list[tuple[str, str, str]]

_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_LINES = re.compile(r"\n|\\n")
_ALTERNATIVES = re.compile(r",|\n|\\n")
_STATE_OUTPUT = re.compile(r"\s*\{[^|]*\|(.*)\}\s*|[^|]*\|(.*)|[^/<]*/(.*)", re.DOTALL)
_PROBABILITY = re.compile(r"(.*):\s*(\d*\.?\d+(?:e-\d+)?)\s*")
_STACK_ACTION = re.compile(r" / (?:push\(|pop\(|\(')")
_NO_SHAPES = ("none", "point", "plaintext", "plain")
_ONLY = "Only DFAs, Mealy machines and Moore machines can be read."


def parse_dot(text: str, expected: str | None) -> Description:
    """Read a machine. Another program's DFA may accept nothing only if a DFA is `expected`."""
    exact, nodes, arrows = _graph(text)
    header = _header(exact)
    start, nodes, arrows = _without_markers(nodes, arrows)
    accepting = [
        node
        for node, look in nodes.items()
        if look["shape"].startswith("double") or look["peripheries"] == "2"
    ]
    kind = header["type"] if header else _kind(nodes, arrows, bool(accepting))
    states, symbols, outputs = (
        {str(value): value for value in header.get(name, ())}
        for name in ("states", "alphabet", "outputs")
    )
    # A state whose name could not be a node's has a number there, and its name in the label.
    names = {
        node: _value(
            look["label"].partition("|")[0] if header and _numbered(node) else node, states
        )
        for node, look in nodes.items()
    }
    steps = _mealy_steps(arrows, {escaped(s, r"/|^\{") for s in symbols}) if kind == "mealy" else {}
    moves = []
    for tail, head, label in arrows:
        found = steps[label] if steps else [(s,) for s in split_outside(label, _ALTERNATIVES)]
        if not found:
            wanted = "input / output" if steps else "symbol"
            raise InputError(f'The edge {tail} -> {head} needs a label="{wanted}".')
        for symbol, *said in found:
            output = [_value(each, outputs) for each in said]
            moves.append((names[tail], _value(symbol, symbols), names[head], *output))
    machine = Description(kind, list(symbols.values()), list(names.values()), names[start], moves)
    if kind == "moore":
        return machine._replace(outputs=[_value(said, outputs) for said in _state_outputs(nodes)])
    if kind == "dfa" and not (accepting or header):
        machine.rows()  # a fault of its own says more than the refusal below
        unlabelled = all(look["label"] in ("", r"\N", node) for node, look in nodes.items())
        if not (expected == "dfa" and unlabelled):
            raise InputError(
                "No state accepts (shape=doublecircle), and there are no outputs, on edges "
                f'(label="input / output") or on states (label="name | output"). {_ONLY}'
            )
    return machine._replace(accepting=[names[node] for node in accepting])


def _graph(text: str) -> tuple[str, _Nodes, _Arrows]:
    """Return a graph's ``zoglog`` attribute, its nodes' attributes, and its labelled edges."""
    import pygraphviz

    # If its stack fills, which takes some thousands of arrows or braces, Graphviz returns the part
    # that it has read. An attribute at the very end shows whether it got there.
    if risky := text.count("->") + text.count("{") + text.count(",") > 1000:
        before, brace, after = text.rpartition("}")
        text = f"{before}\nzoglog_end=yes {brace}{after}"
    with GRAPHVIZ:
        try:
            graph = pygraphviz.AGraph(string=text)
            graph.nodes()
        except ValueError:
            raise InputError("Graphviz cannot read this as DOT.") from None
        except TypeError:
            raise InputError("A state's name is empty or starts with %. Rename it.") from None
        if risky and not graph.graph_attr.get("zoglog_end"):
            raise LimitError(
                "Graphviz stops before the end of this graph. A chain of arrows in one statement, "
                "or a nest of braces, can be about 2,000 long. Write each edge by itself."
            )
        if not graph.is_directed() or graph.is_strict():
            # A strict graph keeps one edge between two nodes, and would lose transitions.
            raise InputError("An automaton's DOT must begin with digraph, and not be strict.")
        looks = ("shape", "style", "peripheries", "label")
        nodes = {str(n): {name: n.attr.get(name) or "" for name in looks} for n in graph.nodes()}
        arrows = [(str(e[0]), str(e[1]), e.attr.get("label") or "") for e in graph.edges()]
        return graph.graph_attr.get("zoglog") or "", nodes, arrows


def _without_markers(nodes: _Nodes, arrows: _Arrows) -> tuple[str, _Nodes, _Arrows]:
    """Return the start, and the graph without the node and the edge that point it out."""
    labelled = {node for tail, head, label in arrows for node in (head, tail)[: 2 if label else 1]}
    markers = {
        node
        for node, look in nodes.items()
        if node.startswith("__start")
        or (node not in labelled and (look["shape"] in _NO_SHAPES or look["style"] == "invis"))
    }
    starts = {head for tail, head, _ in arrows if tail in markers}
    if len(starts) != 1 or any(head in markers for _, head, _ in arrows):
        raise InputError("Mark one start state, with an edge such as __start0 -> s0.")
    states = {node: look for node, look in nodes.items() if node not in markers}
    return starts.pop(), states, [arrow for arrow in arrows if arrow[0] not in markers]


def _header(exact: str) -> dict[str, Any]:
    if not exact:
        return {}
    try:
        header = json.loads(unescaped(exact))
        version, kind = header["version"], TYPES[TYPES.index(header["type"])]
        lists = {name: list(header[name]) for name in ("states", "alphabet", "outputs")}
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError("The graph's zoglog attribute is damaged. Delete it.") from None
    lists = FORMAT.upgraded(lists, version)
    return {"type": kind} | {name: from_json(values) for name, values in lists.items()}


def _kind(nodes: _Nodes, arrows: _Arrows, accepts: bool) -> str:
    """Tell the type of another program's machine, and refuse those that only look like one."""
    for tail, head, label in arrows:
        if {"ε", "ϵ"}.intersection(split_outside(unescaped(label), _ALTERNATIVES)):
            raise InputError(f"The edge {tail} -> {head} reads no symbol, as in an NFA. {_ONLY}")
        if accepts and _STACK_ACTION.search(label):
            raise InputError(f"The edge {tail} -> {head} uses a stack. {_ONLY}")
    if accepts:
        return "dfa"
    if _is_stochastic(arrows):
        raise InputError(f"The edges have probabilities, as in an MDP. {_ONLY}")
    with_output = [_STATE_OUTPUT.fullmatch(look["label"]) is not None for look in nodes.values()]
    if all(with_output):
        return "moore"
    if any("/" in label or _BREAK.search(label) for _, _, label in arrows):
        return "mealy"
    return "moore" if any(with_output) else "dfa"


def _is_stochastic(arrows: _Arrows) -> bool:
    """Say whether each label ends in ``:number``, and a state's on one input add up to 1."""
    totals: dict[tuple[str, str], float] = defaultdict(float)
    for tail, _, label in arrows:
        if not (found := _PROBABILITY.fullmatch(label)):
            return False
        totals[tail, found[1].partition("/")[0].strip()] += float(found[2])
    return bool(totals) and all(abs(total - 1) < 0.1 for total in totals.values())


def _state_outputs(nodes: _Nodes) -> Iterator[str]:
    """Yield the output of each ``name | output``, ``{name | output}`` or ``name / output``."""
    for node, look in nodes.items():
        if not (found := _STATE_OUTPUT.fullmatch(look["label"])):
            raise InputError(f'The state {node} needs a label="{node} | output".')
        yield found[found.lastindex or 0].strip()


def _mealy_steps(arrows: _Arrows, inputs: set[str]) -> dict[str, list[tuple[str, ...]]]:
    """Split each label: lines of ``input / output``, or HTML's ``input | input<br/>output``."""
    steps: dict[str, list[tuple[str, ...]]] = {}
    lines: dict[str, tuple[str, ...]] = {}
    for label in {label for _, _, label in arrows}:
        first, slash, rest = label.partition("/")
        if slash and first in inputs and not _LINES.search(rest):
            steps[label] = [(first, rest.strip())]
        elif len(parts := _BREAK.split(label, maxsplit=1)) == 2:
            steps[label] = [(symbol.strip(), parts[1].strip()) for symbol in parts[0].split("|")]
        else:
            listed = split_outside(label, _ALTERNATIVES)
            several = all("/" in masked(each) for each in listed)
            lines[label] = listed if several else split_outside(label, _LINES)
    pairs = split_outputs((line for each in lines.values() for line in each), strict=True)
    known = inputs | {symbol for symbol, _ in pairs.values()}
    for label, each in lines.items():
        found = [pairs[line] for line in each] if pairs.keys() >= set(each) else []
        steps[label] = [(s, said) for text, said in found for s in _inputs(text, known)]
    return steps


def _inputs(text: str, known: set[str]) -> tuple[str, ...]:
    """Split the ``a, b`` of ``a, b / output``, if one of its parts is an input elsewhere."""
    parts = split_outside(text, _ALTERNATIVES)
    return parts if known.intersection(parts) else (text,)


def _numbered(node: str) -> bool:
    return node[:1] == "_" and node[1:].isdecimal()


def _value(text: str, known: dict[str, Any]) -> Any:
    text = unescaped(text)
    return known.get(text, text)

"""Machines in Graphviz's DOT, in the conventions of LearnLib, AALpy and the Automata Wiki.

Names and labels carry the machine, so a file can be edited by hand. A character that would be
read as punctuation is written as an entity, which Graphviz draws as the character. The graph's
``zoglog`` attribute restores what text cannot: unused symbols, and values that are not strings.
"""

import html
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from zoglog.automata.formats.description import Description
from zoglog.automata.formats.document import FORMAT, from_json
from zoglog.errors import InputError
from zoglog.explanation.drawing import GRAPHVIZ

__all__ = ["dot_text", "parse_dot"]

_SPECIAL = re.compile(r'[&"\\/<>,\x00-\x1f\x7f]|^[\s_%]|\s$')
_ENTITY = re.compile(r"&#(\d{1,3});|&#?\w+;")
_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_ALTERNATIVES = re.compile(r"(?:\([^()]*\)|[^,\n])+")
_NOTHING = "&#8203;"  # a space of no width stands for empty text, which cannot name a node
_NO_SHAPES = ("none", "point", "plaintext", "plain")


def dot_text(machine: Description) -> str:
    """Return DOT that `parse_dot` reads back exactly."""
    moves = machine.transitions
    outputs = {str(move[3]): move[3] for move in moves if len(move) > 3}
    if len(set(map(str, machine.states))) < len(machine.states):
        raise InputError("Two states have names that read alike. minimize() numbers the states.")
    header = {
        "version": FORMAT.version,
        "type": machine.type,
        "alphabet": machine.alphabet,
        "states": [state for state in machine.states if not isinstance(state, str)],
        "outputs": [output for output in outputs.values() if not isinstance(output, str)],
    }
    exact = _json(header).replace("&", "&#38;").replace("\\", "&#92;")
    # Graphviz reads at most 16 KiB of one string, but joins strings with +.
    pieces = (exact[at : at + 2000].replace('"', '\\"') for at in range(0, len(exact), 2000))
    joined = '" + "'.join(pieces)
    lines = [f'zoglog="{joined}"', "rankdir=LR", '__start0 [label="", shape=none]']
    accepting = set(machine.accepting)
    for state in machine.states:
        shape = "doublecircle" if state in accepting else "circle"
        lines.append(f'"{_escaped(state)}" [shape={shape}]')
    lines.append(f'__start0 -> "{_escaped(machine.start)}"')
    for state, symbol, target, *output in moves:
        label = " / ".join(map(_escaped, (symbol, *output)))
        lines.append(f'"{_escaped(state)}" -> "{_escaped(target)}" [label="{label}"]')
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def parse_dot(text: str) -> Description:
    """Read a DFA, or a Mealy machine if no state accepts and each label has an output."""
    exact, nodes, arrows = _graph(text)
    header = _header(exact)
    states, symbols, outputs = (
        {str(value): value for value in header.get(name, ())}
        for name in ("states", "alphabet", "outputs")
    )
    labelled = {node for tail, head, label in arrows for node in (head, tail)[: 2 if label else 1]}
    markers = {
        node
        for node, look in nodes.items()
        if node.startswith("__start")
        or (
            node not in labelled
            and (look.get("shape") in _NO_SHAPES or look.get("style") == "invis")
        )
    }
    starts = {head for tail, head, _ in arrows if tail in markers}
    if len(starts) != 1:
        raise InputError("Mark one start state, with an edge such as __start0 -> s0.")
    arrows = [arrow for arrow in arrows if arrow[0] not in markers]
    accepting = [
        node
        for node, look in nodes.items()
        if look.get("shape", "").startswith("double") or look.get("peripheries") == "2"
    ]
    has_outputs = arrows and all("/" in label or _BREAK.search(label) for _, _, label in arrows)
    mealy = header["type"] == "mealy" if header else bool(has_outputs and not accepting)

    def state(node: str) -> Any:
        return _value(node, states)

    moves = []
    for tail, head, label in arrows:
        found = list(_mealy_label(label) if mealy else _dfa_label(label))
        if not found:
            wanted = "input / output" if mealy else "symbol"
            raise InputError(f'The edge {tail} -> {head} needs a label="{wanted}".')
        for symbol, *said in found:
            output = [_value(each.strip(), outputs) for each in said]
            moves.append((state(tail), _value(symbol.strip(), symbols), state(head), *output))
    named = [state(node) for node in nodes if node not in markers]
    kind, finals = "mealy" if mealy else "dfa", list(map(state, accepting))
    return Description(kind, list(symbols.values()), named, state(starts.pop()), moves, finals)


def _graph(text: str) -> tuple[str, dict[str, dict[str, str]], list[tuple[str, str, str]]]:
    """Return a graph's ``zoglog`` attribute, its nodes' attributes, and its labelled edges."""
    import pygraphviz

    with GRAPHVIZ:
        try:
            graph = pygraphviz.AGraph(string=text)
            graph.nodes()
        except ValueError:
            raise InputError("Graphviz cannot read this as DOT.") from None
        except TypeError:
            raise InputError("A state's name is empty or starts with %. Rename it.") from None
        if not graph.is_directed() or graph.is_strict():
            # A strict graph keeps one edge between two nodes, and would lose transitions.
            raise InputError("An automaton's DOT must begin with digraph, and not be strict.")
        looks = ("shape", "style", "peripheries")
        nodes = {str(n): {name: n.attr.get(name) or "" for name in looks} for n in graph.nodes()}
        arrows = [(str(e[0]), str(e[1]), e.attr.get("label") or "") for e in graph.edges()]
        return graph.graph_attr.get("zoglog") or "", nodes, arrows


def _json(value: object) -> str:
    """Return the JSON of states, symbols or outputs."""
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"Only text, numbers and tuples can be written: {error}. minimize() numbers the states."
        ) from None


def _header(exact: str) -> dict[str, Any]:
    if not exact:
        return {}
    try:
        header = json.loads(_unescaped(exact))
        version, kind = header["version"], header["type"]
        lists = {name: list(header[name]) for name in ("states", "alphabet", "outputs")}
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError("The graph's zoglog attribute is damaged. Delete it.") from None
    lists = FORMAT.upgraded(lists, version)
    return {"type": kind} | {name: from_json(values) for name, values in lists.items()}


def _dfa_label(label: str) -> Iterable[tuple[str, ...]]:
    """Split ``a, b`` and its lines, but not ``send(a,b)``."""
    parts = _ALTERNATIVES.findall(label.replace("\\n", "\n"))
    return [(part,) for part in parts if part.strip()]


def _mealy_label(label: str) -> Iterator[tuple[str, ...]]:
    """Split lines of ``input / output``, or the HTML form ``input | input<br/>output``."""
    if len(parts := _BREAK.split(label, maxsplit=1)) == 2:
        yield from ((symbol, parts[1]) for symbol in parts[0].split("|"))
    elif all("/" in line for line in label.split("\\n")):
        yield from (tuple(line.split("/", 1)) for line in label.split("\\n"))


def _escaped(value: object) -> str:
    return _SPECIAL.sub(lambda found: f"&#{ord(found[0])};", str(value)) or _NOTHING


def _unescaped(text: str) -> str:
    # html.unescape drops or remaps the control characters.
    return _ENTITY.sub(lambda m: chr(int(m[1])) if m[1] else html.unescape(m[0]), text)


def _value(text: str, known: dict[str, Any]) -> Any:
    text = "" if text == _NOTHING else _unescaped(text)
    return known.get(text, text)

"""Machines as DOT that reads back exactly, and that AALpy opens.

Names and labels carry the machine, so a file can be edited by hand. The graph's ``zoglog``
attribute restores what text cannot: unused symbols, and values that are not strings.

AALpy reads line by line, with patterns. It needs each state on a line with its label, names
without quotes, no spaces around a label's slash, and none of its keywords in other places.
"""

import json
import re

from zoglog.automata.formats.description import Description
from zoglog.automata.formats.document import FORMAT
from zoglog.automata.formats.dot_names import escaped
from zoglog.automata.splitting import masked
from zoglog.errors import InputError, warn
from zoglog.sentences import abridged

__all__ = ["dot_text"]

_PLAIN_NAME = re.compile(
    r"(?!(?:node|edge|graph|digraph|subgraph|strict)$|.*(?:doublecircle|__start))[a-z]\w*|\d+",
    re.ASCII | re.IGNORECASE,
)
_IN_NODES = r"[<>|{}]|d(?=oublecircle)"


def dot_text(machine: Description) -> str:
    """Return the DOT of a machine. A `ZoglogWarning` names what AALpy would read otherwise."""
    if len(set(map(str, machine.states))) < len(machine.states):
        raise InputError("Two states have names that read alike. minimize() numbers the states.")
    nodes = {
        state: str(state) if _PLAIN_NAME.fullmatch(str(state)) else f"_{number}"
        for number, state in enumerate(machine.states)
    }
    said = [*machine.outputs, *(move[3] for move in machine.transitions if len(move) > 3)]
    used = {str(move[1]) for move in machine.transitions}
    symbols = {text: _symbol(text, machine.type) for text in used}
    special = _IN_NODES if machine.type == "moore" else ""
    outputs = {str(output): escaped(output, special) for output in said}
    lines = [f"zoglog={_header(machine, said)}", "rankdir=LR", '__start0 [label="", shape=none]']
    accepting = set(machine.accepting)
    for number, state in enumerate(machine.states):
        label, shape = escaped(state, _IN_NODES), "doublecircle" if state in accepting else "circle"
        if machine.type == "moore":
            label, shape = f"{label}|{outputs[str(machine.outputs[number])]}", "Mrecord"
        lines.append(f'{nodes[state]} [label="{label}", shape={shape}]')
    lines.append(f"__start0 -> {nodes[machine.start]}")
    for state, symbol, target, *output in machine.transitions:
        label = "/".join([symbols[str(symbol)], *(outputs[str(each)] for each in output)])
        lines.append(f'{nodes[state]} -> {nodes[target]} [label="{label}"]')
    text = "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"
    _warn_of_misreading([*symbols.items(), *outputs.items()])
    return text


def _symbol(text: str, kind: str) -> str:
    # AALpy drops braces around a label.
    if kind == "mealy":
        return escaped(text, r"/|^\{")
    spelt = escaped(text, r"^\{(?=.*\}$)")
    return spelt.replace(",", "&#44;") if "," in masked(spelt) else spelt


def _header(machine: Description, said: list[object]) -> str:
    header = {
        "version": FORMAT.version,
        "type": machine.type,
        "alphabet": machine.alphabet,
        "states": [state for state in machine.states if not isinstance(state, str)],
        "outputs": [o for o in {str(o): o for o in said}.values() if not isinstance(o, str)],
    }
    try:
        exact = json.dumps(header, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"Only text, numbers and tuples can be written: {error}. minimize() numbers the states."
        ) from None
    exact = re.sub(r"[&\\>]|l(?=abel)", lambda found: f"&#{ord(found[0])};", exact)
    # Graphviz reads at most 16 KiB of one string, but joins strings with +.
    pieces = (exact[at : at + 2000].replace('"', '\\"') for at in range(0, len(exact), 2000))
    return " + ".join(f'"{piece}"' for piece in pieces)


def _warn_of_misreading(spellings: list[tuple[str, str]]) -> None:
    """AALpy knows no entities, and makes a number of 007."""
    if names := {name for name, spelt in spellings if name != spelt or re.fullmatch(r"0\d+", name)}:
        warn(
            f"AALpy cannot take the names {abridged(map(repr, sorted(names)))}, and will read "
            "others in their place. zoglog and Graphviz read them as they are."
        )

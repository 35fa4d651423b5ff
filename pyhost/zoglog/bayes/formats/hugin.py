"""Hugin's NET language, as Hugin, GeNIe, SamIam, bnlearn and pyAgrum write it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from zoglog.bayes.formats.blocks import STRING, Item, items, quoted, unquoted
from zoglog.bayes.formats.draft import Draft, numbers
from zoglog.bayes.graph import Kind, Node
from zoglog.errors import InputError, located

__all__ = ["lines", "parse", "unportable"]

_COMMENT = r"%.*|//.*"  # GeNIe opens its files with ///
_KINDS: dict[str, Kind] = {"node": "chance", "decision": "decision", "utility": "utility"}
_KEYWORDS = {*_KINDS, "net", "class", "potential", "discrete", "continuous", "function", "instance"}
_KEYWORDS |= {"data", "experience"}  # to pyAgrum
_WORD = re.compile(rf'{STRING}|[^\s(),"]+')
_NAME = "zoglog_name"
"""The attribute that keeps a name which NET does not allow as an identifier."""


def parse(draft: Draft) -> None:
    """Fill a draft from NET text."""
    with located(draft):
        found = items(draft, STRING, _COMMENT)
        if len(found) == 1 and found[0].text.startswith("class"):
            found = [item for item in found[0].body or [] if item.body is not None]
        real_names: dict[str, str] = {}
        potentials = []
        for item in found:
            draft.line = item.line
            words = item.text.removeprefix("discrete").split() or [""]
            if item.body is not None and item.text.startswith("potential"):
                potentials.append(item)
            elif item.body is not None and len(words) == 2 and words[0] in _KINDS:
                fields = _fields(draft, item)
                name = real_names[words[1]] = unquoted(fields.get(_NAME, words[1]))
                draft.declare(name, _KINDS[words[0]], _states(fields))
            elif words[0] in ("continuous", "function", "instance"):
                raise InputError(f"Only discrete nodes are supported, not {item.text[:40]!r}.")
            elif words != ["net"]:
                raise InputError(f"Expected a node or a potential, but found {item.text[:40]!r}.")
        for item in potentials:
            _potential(draft, item, real_names)


def _fields(draft: Draft, item: Item) -> dict[str, str]:
    fields = {}
    for draft.line, text, _ in item.body or []:
        name, equals, value = text.partition("=")
        if not equals or len(name.split()) != 1:
            raise InputError(f"Expected name = value; but found {text[:40]!r}.")
        if name.strip() == "states" and "=" in re.sub(STRING, "", value):
            raise InputError("A ; is missing after the states.")
        fields[name.strip()] = value.strip()
    draft.line = item.line
    return fields


def _states(fields: dict[str, str]) -> list[str]:
    labels = [unquoted(word) for word in _WORD.findall(fields.get("states", ""))]
    if all(labels) and labels:
        return labels
    values = _WORD.findall(fields.get("state_values", ""))
    match fields.get("subtype"):
        case "boolean":
            return ["false", "true"]
        case "number":
            return values
        case "interval":
            return [f"{low} - {high}" for low, high in pairwise(values)]
    return [label or str(index) for index, label in enumerate(labels)]


def _potential(draft: Draft, item: Item, real_names: dict[str, str]) -> None:
    fields = _fields(draft, item)
    child, _, parents = item.text.removeprefix("potential").partition("|")
    family = [real_names.get(word, word) for word in _WORD.findall(f"{child} {parents}")]
    if len(_WORD.findall(child)) != 1 or not family:
        raise InputError("Expected: potential ( variable | parents ).")
    definition = draft.define(family[0], family[1:])
    if fields.get("model_data", "").strip("(), \t\n"):  # Hugin lets it overwrite the data
        raise InputError(
            f"The potential of {family[0]} has model_data. Expressions are not supported: "
            "generate its table in Hugin, and delete the expression."
        )
    if "data" in fields:
        definition.flat = numbers(fields["data"].replace("(", " ").replace(")", " "))
    elif fields.keys() - {"experience", "fading"}:
        raise InputError(f"The potential of {family[0]} has no data.")


def lines(nodes: Sequence[Node]) -> Iterator[str]:
    """Yield the lines of a NET file."""
    taken = {node.name for node in nodes} | _KEYWORDS
    ids = {}
    for node in nodes:
        name = re.sub(r"^(?=\d)|\W", "_", node.name, flags=re.ASCII)
        if name != node.name or name in _KEYWORDS:
            while name in taken:
                name += "_"
            taken.add(name)
        ids[node.name] = name
    yield "net\n{\n}"
    for node in nodes:
        yield f"{'node' if node.kind == 'chance' else node.kind} {ids[node.name]}\n{{"
        if ids[node.name] != node.name:
            yield f"  label = {quoted(node.name)};\n  {_NAME} = {quoted(node.name)};"
        if node.kind != "utility":
            yield f"  states = ( {' '.join(map(quoted, node.states.labels))} );"
        yield "}"
    for node in nodes:
        parents = "".join(f" {ids[parent]}" for parent in node.parents)
        yield f"potential ( {ids[node.name]}{parents and ' |'}{parents} )\n{{"
        if node.kind != "decision":
            nested = str(np.atleast_1d(node.table).tolist()).replace("], ", "]\n    ")
            yield f"  data = {nested.translate(str.maketrans('[]', '()', ','))};"
        yield "}"


def unportable(nodes: Sequence[Node]) -> Iterator[str]:
    """Yield the names that pyAgrum or pgmpy would refuse or misread, and the constants."""
    for node in nodes:
        constant = node.kind != "utility" and len(node.states) == 1
        if constant or re.search(r'"|node |data\s*=', node.name):
            yield node.name
        yield from filter(re.compile(r'[^!-~]|["\\(),]|/[/*]').search, node.states.labels)

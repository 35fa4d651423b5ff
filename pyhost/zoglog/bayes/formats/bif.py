"""BIF 0.15, as JavaBayes, bnlearn, pgmpy and pyAgrum write it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from zoglog.bayes.formats.blocks import Item, items, quoted, unquoted
from zoglog.bayes.formats.draft import Draft, numbers, row_texts
from zoglog.bayes.graph import Node
from zoglog.errors import InputError, located

__all__ = ["lines", "parse", "unportable"]

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = r"//.*|/\*[\s\S]*?(?:\*/|\Z)"
_HEAD = re.compile(r"(?ims)^[ \t]*(network|variable|probability)\b(.*)")  # free text may precede
_TYPE = re.compile(r"(?i)type\s+discrete\s*\[\s*([0-9]{1,9})\s*\]")
_WORD = re.compile(rf'{_STRING}|[^\s,|"]+')
_FIELD = re.compile(rf'(?:{_STRING}|[^,|"])+')
_PLAIN = re.compile(r"[\w.+\-<>=]+(?:/[\w.+\-<>=]+)*")
_PROPERTY = re.compile(
    rf"(?i)({_STRING}|{_COMMENT}|{_TYPE.pattern[4:]}\s*\{{)"  # where no property can start
    rf"|(?P<start>[{{}};](?:\s|{_COMMENT})*+property\s)"
    r'(?P<text>(?:"[^"\n]*"|\{[^{};]*\}|[^;}])*+)'
)
_KEYWORDS = "network|variable|probability|property|type|discrete|table|default"
_PORTABLE = re.compile(rf"(?a)(?!({_KEYWORDS})$|\d+[eE])\d*[A-Za-z_][\w.-]*")


def parse(draft: Draft) -> None:
    """Fill a draft from BIF text."""
    if "property" in draft.text.lower():
        draft.text = _PROPERTY.sub(_without_property, draft.text)
    with located(draft):
        for line, text, body in items(draft, _STRING, _COMMENT):
            draft.line = line
            head = _HEAD.search(text)
            if head is None and body is None:
                continue
            if head is None or body is None:
                raise InputError(
                    f"Expected a network, variable or probability block, but found {text[:40]!r}."
                )
            draft.line += text.count("\n", 0, head.start())
            if head[1].lower() == "variable":
                _variable(draft, unquoted(head[2].strip()), body)
            elif head[1].lower() == "probability":
                _probability(draft, head[2].strip(), body)


def _without_property(found: re.Match[str]) -> str:
    """Drop a property's text, in which `//`, a brace or a lone quote means nothing."""
    return found[1] or found["start"] + "\n" * found["text"].count("\n")


def _variable(draft: Draft, name: str, body: list[Item]) -> None:
    for line, text, inner in body:
        if inner is not None and (found := _TYPE.fullmatch(text)):
            states = _states(" ".join(item.text for item in inner), int(found[1]))
            if len(states) != int(found[1]):
                draft.line = line
                raise InputError(f"{name} declares {found[1]} states, but lists {len(states)}.")
            return draft.declare(name, "chance", states)
    raise InputError(f"{name} needs a line such as: type discrete [ 2 ] {{ yes, no }};")


def _probability(draft: Draft, head: str, body: list[Item]) -> None:
    fields = _fields(head[1:-1]) if head[:1] + head[-1:] == "()" else []
    family = [unquoted(w) for f in fields for w in ([f] if draft.declares(f) else _WORD.findall(f))]
    if not family:
        raise InputError("Expected: probability ( variable | parents ).")
    definition = draft.define(family[0], family[1:])
    for draft.line, text, _ in body:
        if text.startswith("(") and (close := text.rfind(")")) > 0:
            # The last bracket closes the list: bnlearn's intervals, such as (1_5], are bare.
            given = _states(text[1:close], len(family) - 1)
            definition.rows.append((draft.line, given, numbers(text[close + 1 :])))
        elif text[:5].lower() == "table" and definition.flat is None:
            definition.flat, definition.child_slowest = numbers(text[5:]), True
        elif text[:7].lower() == "default" and definition.default is None:
            definition.default = numbers(text[7:])
        elif text[:8].lower() != "property":
            raise InputError(f"Expected a row of {family[0]}, but found {text[:40]!r}.")
    if definition.flat is None and definition.default is None and not definition.rows:
        raise InputError(f"{family[0]} has no probabilities.")


def _fields(text: str) -> list[str]:
    return [field for field in map(str.strip, _FIELD.findall(text)) if field]


def _states(text: str, count: int) -> list[str]:
    """Split a list at its commas, since bare names may hold spaces, or else at its spaces."""
    fields = _fields(text)
    return list(map(unquoted, fields if len(fields) == count else _WORD.findall(text)))


def lines(nodes: Sequence[Node]) -> Iterator[str]:
    """Yield the lines of a BIF file."""
    by_name = {node.name: node for node in nodes}
    yield "network unknown {\n}"
    for node in nodes:
        if node.kind != "chance":
            raise InputError("BIF cannot hold decisions or utilities. Write .xmlbif or .net.")
        states = _listed(node.states.labels)
        yield f"variable {_listed([node.name])} {{"
        yield f"  type discrete [ {len(node.states)} ] {{ {states} }};\n}}"
    for node in nodes:
        parents = f" | {_listed(node.parents)}" if node.parents else ""
        yield f"probability ( {_listed([node.name])}{parents} ) {{"
        for given, row in row_texts(node, by_name):
            yield f"  {f'({_listed(given)})' if given else 'table'} {', '.join(row)};"
        yield "}"


def unportable(nodes: Sequence[Node]) -> Iterator[str]:
    """Yield the names that pyAgrum or pgmpy would refuse or misread, and the constants."""
    spellings = Counter(node.name.lower() for node in nodes)
    for node in nodes:
        # pgmpy ignores a variable's letter case, and finds a row of numbers in `stable5`.
        confusing = re.search(r"(table|default)[-.\deE]", node.name)
        twin = spellings[node.name.lower()] > 1
        if confusing or twin or len(node.states) == 1 or not _PORTABLE.fullmatch(node.name):
            yield node.name
        for state in node.states.labels:
            if not (_PORTABLE.fullmatch(state) or re.fullmatch(r"[-+]?[0-9]+", state)):
                yield state


def _listed(names: Sequence[str]) -> str:
    return ", ".join(name if _PLAIN.fullmatch(name) else quoted(name) for name in names)

"""XMLBIF 0.3, with decisions and utilities."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from xml.parsers import expat

from zoglog.bayes.formats.draft import Draft, numbers, row_texts
from zoglog.bayes.graph import Kind, Node
from zoglog.errors import InputError, located

__all__ = ["lines", "parse", "unportable"]

_KINDS: dict[str, Kind] = {
    "nature": "chance",
    "chance": "chance",
    "decision": "decision",
    "utility": "utility",
}
_UNWRITABLE = re.compile(r"^\s|\s\Z|[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_HALF_COMMENT = re.compile(r"<!-(?!-)[^<>\n]*->")  # as pyAgrum 2.1 and 2.2 write one


class _Reader:
    """Collects the children of each VARIABLE and DEFINITION, as expat reports them."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.text = draft.text.lstrip()  # XML allows nothing before its declaration
        self.skipped = draft.text.count("\n", 0, len(draft.text) - len(self.text))
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.EntityDeclHandler = self.refuse_entity
        self.pieces: list[str] = []
        self.parser.CharacterDataHandler = self.pieces.append
        self.fields: dict[str, list[str]] = {}
        self.type = ""

    def refuse_entity(self, *_: object) -> None:
        self.draft.line = self.parser.CurrentLineNumber + self.skipped
        raise InputError("A network file cannot declare XML entities.")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.pieces.clear()
        if tag.upper() in ("VARIABLE", "DEFINITION", "PROBABILITY"):
            self.draft.line = self.parser.CurrentLineNumber + self.skipped
            self.fields = {}
            self.type = {k.upper(): v for k, v in attributes.items()}.get("TYPE", "nature").lower()

    def end(self, tag: str) -> None:
        fields, tag = self.fields, tag.upper()
        if tag == "VARIABLE":
            if self.type not in _KINDS:
                raise InputError(f"TYPE must be nature, decision or utility, not {self.type!r}.")
            self.draft.declare(self.one("NAME"), _KINDS[self.type], fields.get("OUTCOME", []))
        elif tag in ("DEFINITION", "PROBABILITY"):
            definition = self.draft.define(self.one("FOR"), fields.get("GIVEN", []))
            definition.flat = numbers(" ".join(fields.get("TABLE", [])))
        else:
            fields.setdefault(tag, []).append("".join(self.pieces).strip())
        self.pieces.clear()

    def one(self, tag: str) -> str:
        if len(found := self.fields.get(tag, [])) != 1:
            raise InputError(f"This element needs one <{tag}>, but has {len(found)}.")
        return found[0]


def parse(draft: Draft) -> None:
    """Fill a draft from XMLBIF text."""
    reader = _Reader(draft)
    with located(draft):
        try:
            reader.parser.Parse(_HALF_COMMENT.sub("", reader.text), True)
        except expat.ExpatError as error:
            draft.line = error.lineno + reader.skipped
            raise InputError(f"This is not valid XML: {expat.ErrorString(error.code)}.") from None


def lines(nodes: Sequence[Node]) -> Iterator[str]:
    """Yield the lines of an XMLBIF file."""
    by_name = {node.name: node for node in nodes}
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<BIF VERSION="0.3">\n<NETWORK>'
    yield "<NAME>unknown</NAME>"
    for node in nodes:
        yield f'<VARIABLE TYPE="{"nature" if node.kind == "chance" else node.kind}">'
        yield _element("NAME", node.name)
        yield from (_element("OUTCOME", state) for state in node.states.labels)
        yield "</VARIABLE>"
    for node in nodes:
        yield "<DEFINITION>"
        yield _element("FOR", node.name)
        yield from (_element("GIVEN", parent) for parent in node.parents)
        if node.kind != "decision":
            yield "  <TABLE>"
            yield from (f"    {' '.join(row)}" for _, row in row_texts(node, by_name))
            yield "  </TABLE>"
        yield "</DEFINITION>"
    yield "</NETWORK>\n</BIF>"


def unportable(nodes: Sequence[Node]) -> Iterator[str]:
    """Yield the names that pyAgrum would misread: it makes one space of any run of blanks."""
    for node in nodes:
        yield from filter(re.compile(r"[\t\n]|  ").search, (node.name, *node.states.labels))


def _element(tag: str, text: str) -> str:
    if _UNWRITABLE.search(text):
        raise InputError(
            f"XMLBIF cannot hold {text!r}, with its outer spaces or control codes. Write .net."
        )
    return f"  <{tag}>{escape(text, quote=False)}</{tag}>"

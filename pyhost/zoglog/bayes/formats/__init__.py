"""Network files. Each format's module has `parse`, `lines` and `unportable`."""

from collections.abc import Sequence
from types import ModuleType

from zoglog.bayes.formats import bif, hugin, xmlbif
from zoglog.bayes.formats.draft import Draft
from zoglog.bayes.graph import Node
from zoglog.errors import InputError, warn
from zoglog.files import PathLike, read_text, suffix, write_text
from zoglog.sentences import abridged

__all__ = ["read_nodes", "write_nodes"]

_FORMATS = {
    ".bif": bif,
    ".xmlbif": xmlbif,
    ".bifxml": xmlbif,
    ".xml": xmlbif,
    ".net": hugin,
    ".hugin": hugin,
}


def read_nodes(path: PathLike) -> list[Node]:
    """Read a file's nodes, in the order of their declarations."""
    module = _format(path)
    draft = Draft(str(path), read_text(path))
    # Weka and JavaBayes give XMLBIF the extension .bif too.
    (xmlbif if module is bif and draft.text.lstrip().startswith("<") else module).parse(draft)
    return draft.nodes(weights=module is hugin)


def write_nodes(nodes: Sequence[Node], path: PathLike) -> None:
    """Write nodes atomically, in the format that the extension names."""
    module = _format(path)
    write_text(path, "\n".join(module.lines(nodes)) + "\n")
    if names := dict.fromkeys(module.unportable(nodes)):
        remedy = "rename them" if any(xmlbif.unportable(nodes)) else "write .bifxml"
        warn(
            f"{path} is written, but pyAgrum or pgmpy cannot take {abridged(map(repr, names))} "
            f"in that format. To open it there, {remedy}."
        )


def _format(path: PathLike) -> ModuleType:
    if suffix(path) not in _FORMATS:
        hint = " In GeNIe, save it as a Hugin file." if suffix(path) == ".xdsl" else ""
        raise InputError(f"The name {path} must end in .bif, .xmlbif or .net.{hint}")
    return _FORMATS[suffix(path)]

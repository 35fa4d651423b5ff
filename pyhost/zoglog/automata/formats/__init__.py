"""Machines in files, in the format that the extension names. DOT and pictures load on first use."""

from pathlib import Path

from zoglog.automata.formats.clauses import prolog_text
from zoglog.automata.formats.description import Description
from zoglog.automata.formats.document import FORMAT, from_fields, to_fields
from zoglog.errors import InputError, located
from zoglog.files import PathLike, read_text, suffix, write_text

__all__ = ["read_description", "write_description"]


def read_description(path: PathLike, expected: str | None = None) -> Description:
    """Read a ``.json`` or ``.dot`` file. `expected` is the type that is wanted, if one is."""
    if suffix(path) == ".json":
        return FORMAT.read(path, from_fields)
    if suffix(path) not in (".dot", ".gv"):
        raise InputError(f"Cannot read an automaton from {path}: it is not a .json or .dot file.")
    from zoglog.automata.formats.dot_reading import parse_dot

    text = read_text(path)
    with located(path):
        return parse_dot(text, expected)


def write_description(machine: Description, path: PathLike) -> None:
    """Do what `Machine.write` describes."""
    match suffix(path):
        case ".json":
            FORMAT.write(path, to_fields(machine), rows="transitions")
        case ".dot" | ".gv":
            from zoglog.automata.formats.dot_writing import dot_text

            write_text(path, dot_text(machine))
        case ".pl":
            write_text(path, prolog_text(machine, Path(path).name.partition(".")[0]))
        case ".svg" | ".png":
            from zoglog.automata.formats.diagram import draw

            draw(machine, path)
        case _:
            raise InputError(
                f"Cannot write {path}. End its name with .json, .dot, .pl, .svg or .png."
            )

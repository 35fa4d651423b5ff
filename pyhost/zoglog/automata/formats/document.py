"""Machines in JSON."""

from typing import Any

from zoglog.automata.formats.description import TYPES, Description
from zoglog.errors import InputError
from zoglog.versioned import Fields, Format

__all__ = ["FORMAT", "from_fields", "from_json", "to_fields"]

FORMAT = Format("zoglog-automaton", "an automaton")

_OWN_FIELDS = {"dfa": ["accepting"], "mealy": [], "moore": ["outputs"]}


def to_fields(machine: Description) -> Fields:
    """Return the fields of a ``.json`` file."""
    names = "type", "alphabet", "states", "start", *_OWN_FIELDS[machine.type], "transitions"
    return {name: getattr(machine, name) for name in names}


def from_fields(fields: Fields) -> Description:
    """Check the fields of a ``.json`` file."""
    if (kind := fields.get("type")) not in TYPES or "start" not in fields:
        raise InputError('An automaton needs a "start", and a "type" of dfa, mealy or moore.')
    lists = {}
    for name in ("states", "alphabet", "transitions", *_OWN_FIELDS[str(kind)]):
        if not isinstance(fields.get(name), list):
            raise InputError(f'"{name}" must be a list.')
        lists[name] = from_json(fields[name])
    for number, move in enumerate(lists["transitions"], 1):
        if not isinstance(move, tuple) or len(move) != (4 if kind == "mealy" else 3):
            shape = "state, symbol, next state" + (", output" if kind == "mealy" else "")
            raise InputError(f"Transition {number} is not [{shape}].")
    if kind == "moore" and len(lists["outputs"]) != len(lists["states"]):
        raise InputError('"outputs" must have an output for each of the "states".')
    return Description(fields["type"], start=from_json(fields["start"]), **lists)


def from_json(value: Any, depth: int = 0) -> Any:
    """Return what JSON gave, with its lists as tuples."""
    if isinstance(value, dict) or depth > 50:
        raise InputError("A state, symbol or output must be text, a number or a short list.")
    return tuple(from_json(item, depth + 1) for item in value) if isinstance(value, list) else value

"""Machines in JSON."""

from typing import Any

from zoglog.automata.formats.description import Description
from zoglog.errors import InputError
from zoglog.versioned import Fields, Format

__all__ = ["FORMAT", "from_fields", "from_json", "to_fields"]

FORMAT = Format("zoglog-automaton", "an automaton")


def to_fields(machine: Description) -> Fields:
    """Return the fields of a ``.json`` file."""
    own = {"dfa": ["accepting"]}.get(machine.type, [])
    names = "type", "alphabet", "states", "start", *own, "transitions"
    return {name: getattr(machine, name) for name in names}


def from_fields(fields: Fields) -> Description:
    """Check the fields of a ``.json`` file."""
    if fields.get("type") not in ("dfa", "mealy") or "start" not in fields:
        raise InputError('An automaton needs a "start", and a "type" of dfa or mealy.')
    is_dfa = fields["type"] == "dfa"
    lists = {}
    for name in ("states", "alphabet", "transitions", *["accepting"] * is_dfa):
        if not isinstance(fields.get(name), list):
            raise InputError(f'"{name}" must be a list.')
        lists[name] = from_json(fields[name])
    for number, move in enumerate(lists["transitions"], 1):
        if not isinstance(move, tuple) or len(move) != (3 if is_dfa else 4):
            shape = "state, symbol, next state" + ("" if is_dfa else ", output")
            raise InputError(f"Transition {number} is not [{shape}].")
    return Description(fields["type"], start=from_json(fields["start"]), **lists)


def from_json(value: Any, depth: int = 0) -> Any:
    """Return what JSON gave, with its lists as tuples."""
    if isinstance(value, dict) or depth > 50:
        raise InputError("A state, symbol or output must be text, a number or a short list.")
    return tuple(from_json(item, depth + 1) for item in value) if isinstance(value, list) else value

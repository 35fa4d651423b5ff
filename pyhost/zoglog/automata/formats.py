"""Machines in files: JSON, and Prolog clauses. DOT has its own module."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from zoglog.automata.dfa import Dfa
from zoglog.automata.machine import Machine, State
from zoglog.automata.mealy import Mealy
from zoglog.automata.words import Symbol
from zoglog.errors import InputError
from zoglog.explanation.wording import one_line
from zoglog.files import PathLike, read_json, read_text, suffix, write_text
from zoglog.terms import Term, atom_text

__all__ = [
    "assemble",
    "check_version",
    "edges",
    "from_json",
    "listing",
    "prolog_text",
    "read_machine",
    "to_document",
    "to_json",
    "write_machine",
]

FORMAT = "zoglog-automaton"
VERSION = 1


def read_machine(path: PathLike) -> Dfa | Mealy:
    """Read a DFA or a Mealy machine, whichever a ``.json`` or ``.dot`` file holds."""
    from zoglog.automata.dot import parse_dot

    if suffix(path) not in (".json", ".dot", ".gv"):
        raise InputError(f"Cannot read an automaton from {path}: it is not a .json or .dot file.")
    is_json = suffix(path) == ".json"
    content = read_json(path) if is_json else read_text(path)
    try:
        return _from_document(content) if is_json else parse_dot(content)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def write_machine(machine: Machine, path: PathLike) -> None:
    """Write a machine in the format that the extension names."""
    from zoglog.automata.dot import dot_text

    match suffix(path):
        case ".json":
            document = to_document(machine)
            rows = ",\n".join(map(to_json, document.pop("transitions")))
            write_text(path, f'{to_json(document)[:-1]}, "transitions": [\n{rows}\n]}}\n')
        case ".dot" | ".gv":
            write_text(path, dot_text(machine))
        case ".pl":
            write_text(path, prolog_text(machine, Path(path).name.partition(".")[0]))
        case ".svg" | ".png":
            machine.draw(path)
        case _:
            raise InputError(
                f"Cannot write {path}. End its name with .json, .dot, .pl, .svg or .png."
            )


def edges(machine: Machine) -> Iterator[tuple[Any, ...]]:
    """Yield ``(state, symbol, next state)``, with the output last for a Mealy machine."""
    for state, row in machine.successors.items():
        for symbol, target in row.items():
            output = machine.transitions[state][symbol][1:] if isinstance(machine, Mealy) else ()
            yield state, symbol, target, *output


def listing(machine: Machine) -> list[str]:
    """Return lines that list a machine for a reader."""
    lines = [f"start: {machine.start}"]
    if isinstance(machine, Dfa):
        lines.append(f"accepting: {', '.join(str(q) for q in machine.states if machine.shown(q))}")
    for state, symbol, target, *output in edges(machine):
        lines.append(f"{state} ─ {' / '.join(map(str, (symbol, *output)))} → {target}")
    return list(map(one_line, lines))


def assemble(
    states: Iterable[State],
    moves: Iterable[Sequence[Any]],
    start: State,
    accepting: Iterable[State] | None,
    alphabet: Iterable[Symbol],
) -> Dfa | Mealy:
    """Build a machine from what `edges` yields. With `accepting` None, it is a Mealy machine."""
    rows: dict[State, dict[Symbol, Any]] = {state: {} for state in states}
    for state, symbol, target, *output in moves:
        move = (target, *output) if output else target
        if rows.setdefault(state, {}).setdefault(symbol, move) != move:
            raise InputError(f"State {state} has two transitions on {symbol}; only one is allowed.")
    return (
        Mealy(rows, start, alphabet) if accepting is None else Dfa(rows, start, accepting, alphabet)
    )


def to_document(machine: Machine) -> dict[str, Any]:
    """Return what a ``.json`` file holds."""
    document = {
        "format": FORMAT,
        "version": VERSION,
        "type": type(machine).__name__.lower(),
        "alphabet": machine.alphabet,
        "states": machine.states,
        "start": machine.start,
    }
    if isinstance(machine, Dfa):
        document["accepting"] = [state for state in machine.states if state in machine.accepting]
    return document | {"transitions": list(edges(machine))}


def to_json(value: object) -> str:
    """Return the JSON of states, symbols or outputs."""
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"Only text, numbers and tuples can be written: {error}. minimize() numbers the states."
        ) from None


def from_json(value: Any, depth: int = 0) -> Any:
    """Return what JSON gave, with its lists as tuples."""
    if isinstance(value, dict) or depth > 50:
        raise InputError("A state, symbol or output must be text, a number or a short list.")
    return tuple(from_json(item, depth + 1) for item in value) if isinstance(value, list) else value


def check_version(version: object) -> None:
    """Refuse a file from a later release."""
    if str(version) != str(VERSION):
        raise InputError(
            f"The automaton has format version {version}, and this zoglog reads version {VERSION}. "
            "Upgrade zoglog."
        )


def prolog_text(machine: Machine, name: str) -> str:
    """Return the clauses that `Machine.to_prolog` describes."""
    top, run, step, final = (atom_text(name + end) for end in ("", "_from", "_step", "_final"))
    facts = [Term(f"{name}_step", *edge) for edge in edges(machine)]
    start = str(Term("s", machine.start))[2:-1]
    if isinstance(machine, Dfa):
        facts += [Term(f"{name}_final", q) for q in machine.states if q in machine.accepting]
        rules = [
            f":- dynamic {step}/3, {final}/1.\n",
            f"{top}(Word) :- {run}(Word, {start}).\n",
            f"{run}([], State) :- {final}(State).",
            f"{run}([Symbol|Rest], State) :- {step}(State, Symbol, Next), {run}(Rest, Next).\n",
        ]
    else:
        rules = [
            f":- dynamic {step}/4.\n",
            f"{top}(Inputs, Outputs) :- {run}(Inputs, Outputs, {start}).\n",
            f"{run}([], [], _).",
            f"{run}([In|Ins], [Out|Outs], State) :-",
            f"    {step}(State, In, Next, Out), {run}(Ins, Outs, Next).\n",
        ]
    return "\n".join([":- encoding(utf8).", *rules, *(f"{fact}." for fact in facts)]) + "\n"


def _from_document(document: object) -> Dfa | Mealy:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f'This is not an automaton: it lacks "format": "{FORMAT}".')
    check_version(document.get("version"))
    if document.get("type") not in ("dfa", "mealy") or "start" not in document:
        raise InputError('An automaton needs a "start", and a "type" of dfa or mealy.')
    is_dfa = document["type"] == "dfa"
    lists = {}
    for name in ("states", "alphabet", "transitions", *["accepting"] * is_dfa):
        if not isinstance(document.get(name), list):
            raise InputError(f'"{name}" must be a list.')
        lists[name] = from_json(document[name])
    for number, move in enumerate(lists["transitions"], 1):
        if not isinstance(move, tuple) or len(move) != (3 if is_dfa else 4):
            shape = "state, symbol, next state" + ("" if is_dfa else ", output")
            raise InputError(f"Transition {number} is not [{shape}].")
    start = from_json(document["start"])
    return assemble(
        lists["states"], lists["transitions"], start, lists.get("accepting"), lists["alphabet"]
    )

"""Machines as Prolog clauses."""

from zoglog.automata.formats.description import Description
from zoglog.terms import Term, atom_text

__all__ = ["prolog_text"]


def prolog_text(machine: Description, name: str) -> str:
    """Return the clauses that `Machine.to_prolog` describes."""
    top, run, step, final = (atom_text(name + end) for end in ("", "_from", "_step", "_final"))
    said = dict(zip(machine.states, machine.outputs, strict=False))
    edges = [(*edge, said[edge[2]]) if said else edge for edge in machine.transitions]
    facts = [Term(f"{name}_step", *edge) for edge in edges]
    start = str(Term("s", machine.start))[2:-1]
    if machine.type == "dfa":
        facts += [Term(f"{name}_final", q) for q in machine.accepting]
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

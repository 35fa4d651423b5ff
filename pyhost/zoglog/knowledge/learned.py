"""Learned rules, and the set of them that a knowledge base has in use."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, overload

from zoglog.arguments import whole
from zoglog.errors import InputError, warn
from zoglog.explanation import Explanation, save_beside
from zoglog.files import PathLike, write_text
from zoglog.knowledge.program import Program, read_source

__all__ = ["LearnedRule", "LearnedRules", "Rule"]

_NOT_USED = {
    "unbound": "Rules serve ground goals and predicates that are declared :- learnable",
    "unfollowed": "Its search has a side effect, is tabled, or is too long to follow",
}


@dataclass(frozen=True)
class Rule:
    """What one example shows to be true in general. ``str(rule)`` is a Prolog clause.

    The clause of a refusal ends in ``!, fail``.

    Attributes:
        conditions: The text of each condition.
        proof: The generalised proof.
        example: The proof that it was made from.
    """

    text: str
    conditions: tuple[str, ...] = field(repr=False, compare=False)
    proof: Explanation = field(repr=False, compare=False)
    example: Explanation = field(repr=False, compare=False)
    _query: tuple[str, dict[str, Any]] = field(repr=False, compare=False)
    _as_learned: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self.text

    def draw(self, path: PathLike) -> None:
        """Draw the two proofs side by side, as ``.svg``, ``.png``, ``.html``, ``.dot`` or text."""
        save_beside(path, [("The example", self.example), ("In general", self.proof)])


@dataclass(frozen=True)
class LearnedRule:
    """A rule in use, as it stood when it was looked up. ``str(rule)`` is a Prolog clause.

    Attributes:
        modes: The calls that it serves, such as ``simplify(+, -)``.
        hits: How many it has answered.
        unused_for: How many calls have tried learned rules since it last answered one.
    """

    text: str
    modes: str
    hits: int
    unused_for: int

    def __str__(self) -> str:
        return self.text


class LearnedRules(Sequence[LearnedRule]):
    """The rules that a knowledge base has in use. It follows their changes."""

    def __init__(self, program: Program) -> None:
        self._program = program

    def _call(self, file: str, name: str, *arguments: object, timeout: float | None = None) -> Any:
        with self._program.session.writing(timeout):
            return self._program.call(file, name, *arguments, timeout=timeout)

    def _listed(self) -> list[tuple[list[str], LearnedRule]]:
        return [
            (paths, LearnedRule(text, modes, hits, idle))
            for modes, paths, text, hits, idle in self._call("host/api/ebl", "listed")
        ]

    def __iter__(self) -> Iterator[LearnedRule]:
        return (rule for _, rule in self._listed())

    def __len__(self) -> int:
        return len(self._listed())

    @overload
    def __getitem__(self, index: int) -> LearnedRule: ...
    @overload
    def __getitem__(self, index: slice) -> list[LearnedRule]: ...
    def __getitem__(self, index: int | slice) -> LearnedRule | list[LearnedRule]:
        return [rule for _, rule in self._listed()][index]

    def __contains__(self, rule: object) -> bool:
        text = rule._as_learned if isinstance(rule, Rule) else str(rule)
        return any(text == each.text for each in self)

    def __repr__(self) -> str:
        return "\n".join(map(str, self)) or "% No learned rules."

    def add(self, rule: Rule, *, timeout: float | None = None) -> LearnedRule | None:
        """Put a rule from `generalize` to use, whether it pays or not, and return it.

        It gains the conditions that make its answer the theory's first. If it cannot serve any
        call, a `ZoglogWarning` says why and the result is None.

        Raises:
            InputError: Its example no longer comes out as it did.
        """
        if not isinstance(rule, Rule):
            raise InputError(f"add takes a rule from generalize, not a {type(rule).__name__}.")
        with self._program.session.writing(timeout):
            held = rule.example.holds
            outcome = self._call("host/api/ebl", "added", *rule._query, held, timeout=timeout)
            if isinstance(outcome, list):
                modes, path = outcome
                return next(r for paths, r in self._listed() if r.modes == modes and path in paths)
        if outcome == "changed":
            verb = "hold" if rule.example.holds else "fail"
            raise InputError(f"The rule's example, {rule.example.goal}, does not {verb} any more.")
        message = f"The rule of {rule.example.goal} is not put to use. {_NOT_USED[outcome]}."
        warn(message)
        return None

    def forget(self, unused_for: int, *, timeout: float | None = None) -> int:
        """Drop the rules that answered none of the last `unused_for` calls. Return how many."""
        count: int = self._call(
            "ebl/learned", "forget_rules", whole("unused_for", unused_for), timeout=timeout
        )
        return count

    def clear(self) -> None:
        """Drop every rule."""
        self.forget(0)

    def save(self, path: PathLike, *, timeout: float | None = None) -> None:
        """Write the rules as Prolog, with a fingerprint of the clauses that they came from."""
        write_text(path, self._call("ebl/saving", "learned_text", timeout=timeout))

    def load(self, path: PathLike, *, timeout: float | None = None) -> int:
        """Add the rules of a saved file, and return how many. The file is data, and is not run.

        Rules that were learned from other clauses are left out, with a `ZoglogWarning`.

        Raises:
            InputError: The file is not as it was saved. Nothing is added then.
        """
        text, name = read_source(path), Path(path).name
        count, stale = self._call("host/api/ebl", "loaded", name, text, timeout=timeout)
        if stale:
            message = (
                f"{name}: the rules of {', '.join(stale)} were learned from other clauses, "
                "and are left out. Learn them again."
            )
            warn(message)
        return int(count)

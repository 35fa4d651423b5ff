"""The rows whose result differs between two knowledge bases, and the edits that are the cause."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from zoglog.bridge.wire import Rows
from zoglog.errors import InputError
from zoglog.knowledge.audit import Audit, Comparison
from zoglog.knowledge.auditing import audit, subject_of
from zoglog.knowledge.batching import CHUNK, Deadline
from zoglog.knowledge.bindings import Bindings
from zoglog.knowledge.groups import Collector
from zoglog.knowledge.program import Program
from zoglog.progress import Progress

__all__ = ["diff"]

_NAMED_EDITS = 5
_NO_CLAUSE = "no clause or row explains it: a declaration, a model or a Python predicate differs"

_Part = str | list[str]
"""Fixed text, or a slot's text in a list."""
_Result = tuple[Any, ...]
"""Whether the goal holds, or None for an error, and then the answer's values."""


def diff(
    old: Program,
    new: Program,
    old_rows: Bindings,
    new_rows: Bindings,
    n_jobs: int | None,
    timeout: float | None,
) -> Audit:
    """Do what `KnowledgeBase.diff` describes."""
    if old.session.sandbox and not new.session.sandbox:
        raise InputError("The old rules would run in the new base, so that must be a sandbox too.")
    deadline = Deadline(new.session.limit(timeout))
    with old.session.reading(timeout), new.session.reading(timeout):
        before = audit(old, old_rows, False, n_jobs, "return", deadline.left())
        after = audit(new, new_rows, False, n_jobs, "return", deadline.left())
        pairs = enumerate(zip(_results(before), _results(after), strict=True))
        changes = {row: pair for row, pair in pairs if not _same(*pair)}
        causes = _causes(old, new, new_rows, changes, deadline)
    rows, sides = list(changes), (Collector(), Collector())
    for at, (pair, (parts, _)) in enumerate(zip(changes.values(), causes, strict=True)):
        wording, texts = _split(parts)
        (held, *was), (holds, *now) = pair
        sides[0].add(at, ("", held, ("",)), (), was if held else ())
        sides[1].add(at, ("", holds, wording), texts, now if holds else ())
    was_subject = subject_of(old, old_rows.take(rows))
    subject = subject_of(new, new_rows.take(rows))._replace(rule=lambda row: causes[row][1])
    errors = [
        {at: whole.errors[row] for at, row in enumerate(rows) if row in whole.errors}
        for whole in (before, after)
    ]
    undecided = sum(row not in changes for row in after.errors)
    was_audit = Audit(was_subject, sides[0].groups(), errors[0], False)
    comparison = Comparison(was_audit, len(after), undecided)
    return Audit(subject, sides[1].groups(), errors[1], True, comparison)


def _results(found: Audit) -> list[_Result]:
    return list(zip(*map(found.column, found.results), strict=True))


def _same(one: Any, other: Any) -> bool:
    """Compare results. One base may have exact decimals where the other has floats."""
    if one == other:
        return True
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        return len(one) == len(other) and all(map(_same, one, other))
    if {type(one), type(other)} == {float, Decimal}:
        return float(one) == float(other)
    return bool(one != one and other != other)


def _causes(
    old: Program,
    new: Program,
    bound: Bindings,
    changes: dict[int, tuple[_Result, _Result]],
    deadline: Deadline,
) -> list[tuple[list[_Part], str | None]]:
    """Return the sentence and the edited clauses for each changed row."""
    if not changes:
        return []
    module = "host/api/differences"
    digests = new.call(module, "digests", timeout=deadline.left())
    listings = old.call(module, "listings", digests, timeout=deadline.left())
    rows, progress = list(changes), Progress("Causes", len(changes))
    causes: list[tuple[list[_Part], str | None]] = []
    size = max(CHUNK // 10, len(listings) // 10)  # each request merges the listings again
    for start in range(0, len(rows), size):
        some = rows[start : start + size]
        given = (listings, bound.goal, bound.parameters, Rows(bound.values(some)))
        found, described = new.call(module, "row_causes", *given, timeout=deadline.left())
        edits = {number: (parts, clauses) for number, parts, clauses in described}
        for row, (*outcomes, ways) in zip(some, found, strict=True):
            # The two bases in one must give both results, or else more differs than clauses.
            if ways and all(map(_agrees, outcomes, changes[row])):
                named = [edits[number][1] for way in ways for number in way[:_NAMED_EDITS]]
                causes.append((_sentence(ways, edits), "\n".join(named)))
            else:
                causes.append(([_NO_CLAUSE], None))
        progress.update(len(causes))
    return causes


def _agrees(outcome: Any, result: _Result) -> bool:
    holds, *values = result
    if not holds:
        return outcome is (False if holds is None else None)
    return _same(outcome.args[0] if hasattr(outcome, "args") else outcome, values)


def _sentence(ways: list[list[int]], edits: dict[int, tuple[list[_Part], str]]) -> list[_Part]:
    parts: list[_Part] = []
    for way in ways:
        for place, number in enumerate(way[:_NAMED_EDITS]):
            if parts:
                parts.append("; together with this, " if place else "; enough by itself too: ")
            parts += edits[number][0]
        if len(way) > _NAMED_EDITS:
            parts += ["; ", [f"{len(way):,}"], " edits in all"]
    return parts


def _split(parts: Sequence[_Part]) -> tuple[tuple[str, ...], list[str]]:
    wording, texts = [""], []
    for part in parts:
        if isinstance(part, str):
            wording[-1] += part
        else:
            wording.append("")
            texts += part
    return tuple(wording), texts

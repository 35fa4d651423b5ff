"""A knowledge base's own tests: its plunit blocks, and tables of expected results."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from textwrap import indent
from typing import Any, NamedTuple

from zoglog.bridge.wire import Rows
from zoglog.errors import InputError
from zoglog.explanation import Explanation
from zoglog.explanation.wording import one_line
from zoglog.knowledge.auditing import audit
from zoglog.knowledge.batching import Deadline
from zoglog.knowledge.expectations import Expectations
from zoglog.knowledge.program import Program
from zoglog.progress import Progress
from zoglog.sentences import counted

__all__ = ["Outcome", "Trial", "run_tests"]

_SHOWN_IN_FULL = 10


class Outcome(NamedTuple):
    """How one test, or one row of a table, came out.

    Attributes:
        name: The test's, or the goal with the row's values.
        source: Its file and line, or its table and row.
        status: ``passed``, ``failed`` or ``skipped``.
        message: What went wrong, or why it was skipped.
        why: For a failure, the explanation of what happened instead, if there is one.
    """

    name: str
    source: str | None
    status: str
    message: str = ""
    why: Explanation | None = None


@dataclass(frozen=True)
class Trial:
    """The result of `KnowledgeBase.test`. It is true if no test failed.

    Attributes:
        outcomes: One for each test and each row.
        clauses: With coverage, the number of clauses that were watched.
        unused: The source and text of each that no case used.
    """

    outcomes: list[Outcome]
    clauses: int | None = None
    unused: tuple[tuple[str, str], ...] = ()

    def __bool__(self) -> bool:
        return not self.failures

    def __repr__(self) -> str:
        return f"<Trial: {self._counts()}>"

    def __str__(self) -> str:
        lines = []
        for number, outcome in enumerate(self.failures):
            lines.append(one_line(f"FAILED {outcome.name} [{outcome.source}]: {outcome.message}"))
            if (why := outcome.why) is not None:
                lines.append(indent(str(why) if number < _SHOWN_IN_FULL else why.reason, "    "))
        if self.clauses is not None:
            lines += [one_line(f"UNUSED {source}: {text}") for source, text in self.unused]
            used = self.clauses - len(self.unused)
            lines.append(f"The cases use {used:,} of {counted(self.clauses, 'clause')}.")
        return "\n".join([*lines, f"{self._counts()}."])

    @property
    def failures(self) -> list[Outcome]:
        """The outcomes of the tests that failed."""
        return [outcome for outcome in self.outcomes if outcome.status == "failed"]

    def _counts(self) -> str:
        counts = Counter(outcome.status for outcome in self.outcomes)
        shown = ["passed", "failed", *["skipped"] * ("skipped" in counts)]
        return ", ".join(f"{counts[status]:,} {status}" for status in shown)

    def to_dict(self) -> dict[str, Any]:
        """Return the counts, the tests that did not pass, and the unused clauses."""
        counts = Counter(outcome.status for outcome in self.outcomes)
        found: dict[str, Any] = {name: counts[name] for name in ("passed", "failed", "skipped")}
        found["tests"] = [
            {"name": name, "source": source, "status": status, "message": message}
            | {"reason": None if why is None else why.reason}
            for name, source, status, message, why in self.outcomes
            if status != "passed"
        ]
        if self.clauses is not None:
            found["clauses"] = self.clauses
            found["unused"] = [{"source": source, "clause": text} for source, text in self.unused]
        return found


def run_tests(
    program: Program,
    tables: Iterable[tuple[str, Any]],
    reading: Mapping[str, Any],
    coverage: bool,
    timeout: float | None,
) -> Trial:
    """Do what `KnowledgeBase.test` describes."""
    deadline, module = Deadline(program.session.limit(timeout)), "host/api/testing"
    with program.session.reading(timeout):
        tests, declared = program.call(module, "test_results", timeout=deadline.left())
        outcomes = [
            Outcome(name, source, status, message, Explanation.from_steps(steps) if steps else None)
            for name, source, status, message, steps in tests
        ]
        sources = [*declared, *tables]
        cases = [Expectations(program.session, goal, table, reading) for goal, table in sources]
        for expected in cases:
            outcomes += _row_outcomes(program, expected, deadline)
        if not outcomes:
            raise InputError(
                "There are no tests. Write a begin_tests block, or give a goal and a table."
            )
        if not coverage:
            return Trial(outcomes)
        given = [
            [bound.goal, bound.parameters, Rows(bound.values(range(len(bound.table))))]
            for bound in (expected.bound for expected in cases)
        ]
        count, unused = program.call(module, "test_coverage", given, timeout=deadline.left())
    return Trial(outcomes, count, tuple(map(tuple, unused)))


def _row_outcomes(
    program: Program, expected: Expectations, deadline: Deadline
) -> Iterator[Outcome]:
    found = audit(program, expected.bound, False, 1, "return", deadline.left())
    results = {name: found.column(name) for name in found.results}
    progress = Progress("Cases", len(found))
    for row in range(len(found)):
        progress.update(row)
        place = (expected.name(row), found.table.source(row))
        if not expected.has_any(row):
            yield Outcome(*place, "skipped", "it has no expected result")
        elif row in found.errors:
            message = str(found.errors[row]).removeprefix(f"{place[1]}: ")
            yield Outcome(*place, "failed", f"error: {message}")
        elif complaint := expected.complaint(row, results):
            deadline.left()
            yield Outcome(*place, "failed", complaint, found.letter(row))
        else:
            yield Outcome(*place, "passed")

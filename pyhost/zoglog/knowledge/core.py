"""Loading a knowledge base, asking it, and explaining its answers."""

from pathlib import Path
from typing import Any, NamedTuple, Self

from zoglog.bridge import Session
from zoglog.bridge.checks import check_nesting, check_parameters
from zoglog.bridge.wire import Failure, without_collection
from zoglog.errors import InputError
from zoglog.explanation import Explanation
from zoglog.files import PathLike, read_text
from zoglog.knowledge.answers import Answer, Answers, answer_of
from zoglog.knowledge.facts import LoadReport, declared_table, table_facts
from zoglog.terms import Term, Var, term_text

__all__ = ["Core", "Goal", "Problem", "goal_text"]

Goal = str | Term


class Problem(NamedTuple):
    """A likely mistake. Its kind is ``undefined``, ``singleton`` or ``left_recursion``."""

    source: str | None
    kind: str
    message: str

    def __str__(self) -> str:
        return f"{self.source}: {self.message}" if self.source else self.message


def goal_text(goal: Goal) -> str:
    """Return the text of a goal that is given as text or as a `Term`."""
    if not isinstance(goal, str | Term):
        raise InputError(f"A goal is Prolog text or a Term, not a {type(goal).__name__}.")
    return goal if isinstance(goal, str) else term_text(goal, variable=_variable_text)


def _variable_text(variable: Var) -> str:
    check_parameters([variable.name])
    return variable.name


def _read_source(path: PathLike) -> str:
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    check_nesting(text, Path(path).name)
    return text


class Core:
    """What `KnowledgeBase` does for itself, and offers to its other parts."""

    def __init__(self, *paths: PathLike, sandbox: bool = False, timeout: float | None = None):
        self._session = Session(sandbox=sandbox, timeout=timeout)
        self._prepare()
        for path in paths:
            self.load(path)

    def _prepare(self) -> None:
        """Set up a base that is still empty."""
        self._session.functions.update(read_source=_read_source, read_table=declared_table)
        self._told_lines = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the knowledge base now. Dropping it does the same, a moment later."""
        self._session.close()

    def _call(self, file: str, name: str, *arguments: object, timeout: float | None = None) -> Any:
        """Call ``name(Root, Arguments..., Result)`` in one of the Prolog modules."""
        return self._session.call(file, name, self._session.root, *arguments, timeout=timeout)

    def _change(self, name: str, *arguments: object, timeout: float | None = None) -> Any:
        with self._session.lock:
            return self._call("host/changes", name, *arguments, timeout=timeout)

    def _load(self, key: object, name: str, line: int, text: str, timeout: float | None) -> None:
        try:
            self._change("load", key, name, line, text, timeout=timeout)
        finally:
            if ":-" in text or "?-" in text:
                self._session.forget_goals()

    def load(self, path: PathLike, *, timeout: float | None = None) -> None:
        """Load a Prolog file. Loading it again replaces its clauses; a failed load changes nothing.

        Raises:
            ZoglogError: The message has the file and line, and the column of a syntax error.
        """
        text, absolute = _read_source(path), str(Path(path).resolve())
        self._load(absolute, absolute, 1, text, timeout)

    def tell(self, text: Goal, *, name: str | None = None, timeout: float | None = None) -> None:
        """Add clauses and directives. The last full stop may be left out.

        Text with a `name` is cited by it, and replaces what was told under that name before.
        Other text is cited as ``told``, with its lines counted on from one call to the next.
        """
        text = goal_text(text)
        check_nesting(text, "The text")
        if name is not None:
            self._load(Term("told", name), Path(name).name, 1, text, timeout)
            return
        with self._session.lock:
            self._load("none", "told", self._told_lines + 1, text, timeout)
            self._told_lines += text.rstrip("\n").count("\n") + 1

    def _load_cell(self, identity: str, text: str) -> None:
        """Load a notebook cell, whose first line is the magic's."""
        check_nesting(text, "The cell")
        self._load(Term("cell", identity), "cell", 2, text, None)

    def retract(self, pattern: Goal, /, **values: Any) -> int:
        """Remove every fact that matches, or rule if the pattern has ``:-``. Return how many."""
        check_parameters(values)
        check_nesting(text := goal_text(pattern), "The pattern")
        count: int = self._change("retract_all", text, values)
        return count

    def add_facts(self, name: str, table: Any, *, replace: bool = False, **read: Any) -> LoadReport:
        """Add a fact of `name` for each row of a table, after removing the old ones if `replace`.

        `table` and the other keywords are those of `zoglog.tables.read_table`. A missing cell
        becomes ``@(none)``, and a `ZoglogWarning` counts them.
        """
        if not isinstance(name, str):
            raise InputError(f"The name of the facts comes first, not a {type(name).__name__}.")
        (arity, *rows), report = table_facts(name, table, read)
        self._change("add_facts", name, arity, bool(replace), *rows)
        return report

    def ask(self, goal: Goal, /, *, timeout: float | None = None, **values: Any) -> Answers:
        """Return a lazy iterator of the goal's answers, in Prolog's order."""
        return Answers.of(self._session, goal_text(goal), values, timeout)

    def once(self, goal: Goal, /, *, timeout: float | None = None, **values: Any) -> Answer | None:
        """Return the goal's first answer, or None."""
        text = goal if type(goal) is str else goal_text(goal)
        names, row = self._session.first("once", text, values, timeout)
        return None if row is None else answer_of(self._session, names, row)

    def holds(self, goal: Goal, /, *, timeout: float | None = None, **values: Any) -> bool:
        """Tell whether the goal has an answer."""
        text = goal if type(goal) is str else goal_text(goal)
        truth: bool = self._session.first("holds", text, values, timeout)[1]
        return truth

    def count(self, goal: Goal, /, *, timeout: float | None = None, **values: Any) -> int:
        """Return the number of the goal's answers, without bringing them into Python."""
        number: int = self._session.first("count", goal_text(goal), values, timeout)[1]
        return number

    def why(self, goal: Goal, /, *, timeout: float | None = None, **values: Any) -> Explanation:
        """Explain the goal's first answer, or why it has none."""
        check_parameters(values)
        check_nesting(text := goal_text(goal), "The goal")
        (steps,) = self._call(
            "host/explaining", "why_rows", text, list(values), [list(values.values())], [],
            timeout=timeout,
        )  # fmt: skip
        if type(steps) is Failure:
            raise self._session.error(steps)
        with without_collection():
            return Explanation.from_steps(steps)

    def verify(self, why: Explanation, *, timeout: float | None = None) -> bool:
        """Return True if the explanation follows from the knowledge base as it is now.

        Raises:
            VerificationError: It does not. The message names the bad step.
        """
        if not isinstance(why, Explanation):
            raise InputError(f"verify takes an Explanation, not a {type(why).__name__}.")
        steps = why.steps()
        for text in (str(why.data.get("query")), *(step[1] for step in steps)):
            check_nesting(text, "A step")
        verified: bool = self._call("host/explaining", "verify_rows", steps, timeout=timeout)
        return verified

    def check(self) -> list[Problem]:
        """Return the undefined predicates, singleton variables and left recursions."""
        return [Problem(*row) for row in self._call("host/explaining", "problems")]

    def repl(self) -> None:
        """Open SWI-Prolog's top level, until ``halt.`` or Ctrl-D."""
        self._session.toplevel()

"""The knowledge base. Its methods are thin, and the modules beside this one do their work."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeVar, overload

from zoglog.errors import InputError, warn
from zoglog.explanation import Explanation
from zoglog.files import PathLike
from zoglog.knowledge.answers import Answer, Answers, answer_of
from zoglog.knowledge.audit import Audit
from zoglog.knowledge.auditing import audit
from zoglog.knowledge.batching import Deadline
from zoglog.knowledge.bindings import Bindings
from zoglog.knowledge.closure import Closure, wanted_terms
from zoglog.knowledge.consulting import Console, consult
from zoglog.knowledge.deriving import Closures
from zoglog.knowledge.differences import diff
from zoglog.knowledge.facts import LoadReport, table_facts
from zoglog.knowledge.goals import Goal, checked_text, goal_text
from zoglog.knowledge.learned import LearnedRules, Rule
from zoglog.knowledge.learning import generalize, learn, profile
from zoglog.knowledge.learning_reports import LearningReport, Profile
from zoglog.knowledge.program import Problem, Program
from zoglog.knowledge.proofs import explain_rows, verify
from zoglog.knowledge.questions import Consultation, Question
from zoglog.knowledge.remedies import Changeable, Remedy, remedies
from zoglog.knowledge.row_lists import answer_rows, explain_each
from zoglog.knowledge.testing import Trial, run_tests

if TYPE_CHECKING:
    from zoglog.arguments import Seed
    from zoglog.knowledge.induction import Theory
    from zoglog.knowledge.probabilities import Asking
    from zoglog.probabilistic import Estimate, Fit, World

__all__ = ["KnowledgeBase"]

_Function = TypeVar("_Function", bound=Callable[..., Any])


class KnowledgeBase:
    """Prolog rules and facts, apart from those of every other knowledge base.

    In the methods that take a goal, a capitalised keyword gives a value to the variable of that
    name. Values are data, and never become part of the goal's text.

    >>> kb = KnowledgeBase()
    >>> kb.tell("parent(ann, bob). ancestor(X, Y) :- parent(X, Y).")
    >>> kb.once("ancestor(A, D)", A="ann")
    {'D': 'bob'}

    Args:
        paths: Prolog files to load.
        sandbox: Refuse goals and directives that could reach the shell, files or the network,
            and run the rest in a process of their own.
        timeout: The seconds that any one call may take, unless it is given a ``timeout=``.
            In a sandbox the default is 30, and ``math.inf`` lifts it.
        memory_mb: The megabytes that a sandbox may use; 1,024 by default.
    """

    def __init__(
        self,
        *paths: PathLike,
        sandbox: bool = False,
        timeout: float | None = None,
        memory_mb: int | None = None,
    ):
        self._open(Program(sandbox, timeout, memory_mb))
        for path in paths:
            self.load(path)

    def _open(self, program: Program) -> None:
        self._program, self._session = program, program.session
        self._closures = Closures(program)

    def __getstate__(self) -> dict[str, Any]:
        return self._program.__getstate__()

    def __setstate__(self, state: dict[str, Any]) -> None:
        program = Program.__new__(Program)
        program.__setstate__(state)
        self._open(program)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the knowledge base now. Dropping it does the same, a moment later."""
        self._session.close()

    # Changing it

    def load(self, path: PathLike, *, timeout: float | None = None) -> None:
        """Load a Prolog file. Loading it again replaces its clauses; a failed load changes nothing.

        Raises:
            ZoglogError: The message has the file and line, and the column of a syntax error.
        """
        self._program.load_file(path, timeout)

    def tell(self, text: Goal, *, name: str | None = None, timeout: float | None = None) -> None:
        """Add clauses and directives. The last full stop may be left out.

        Text with a `name` is cited by it, and replaces what was told under that name before.
        Other text is cited as ``told``, with its lines counted on from one call to the next.
        """
        self._program.load_text(checked_text(text, name="The text"), name, timeout)

    def retract(self, pattern: Goal, /, *, timeout: float | None = None, **values: Any) -> int:
        """Remove every fact that matches, or rule if the pattern has ``:-``. Return how many."""
        text = checked_text(pattern, values, "The pattern")
        count: int = self._program.change("retract_all", text, values, timeout=timeout)
        return count

    def add_facts(
        self,
        name: str,
        table: Any,
        *,
        replace: bool = False,
        timeout: float | None = None,
        **read: Any,
    ) -> LoadReport:
        """Add a fact of `name` for each row of a table, after removing the old ones if `replace`.

        `table` and the other keywords are those of `zoglog.tables.read_table`. A missing cell
        matches no other, ``missing/1`` holds of it, and a `ZoglogWarning` counts them.
        """
        if not isinstance(name, str):
            raise InputError(f"The name of the facts comes first, not a {type(name).__name__}.")
        deadline = Deadline(self._session.limit(timeout))
        exact = self._program.call("program/decimals", "exact_base", timeout=timeout)
        used = partial(self._program.call, "program/header_names", "header_names", name, "")
        options = {"exact": exact, "expected": used, **read}
        parts, report = table_facts(name, table, options, self._program.held)
        self._program.change("add_facts", name, bool(replace), *parts, timeout=deadline.left())
        return report

    def transaction(self, *, timeout: float | None = None) -> AbstractContextManager[None]:
        """Make the changes inside a ``with`` block one change. An exception undoes them all.

        Until it ends, only the block sees them, and other threads' changes wait. Blocks may nest.

        Args:
            timeout: The seconds that it may wait for its turn, to begin and again to end.
        """
        return self._program.block("transaction", timeout)

    def suppose(self, *, timeout: float | None = None) -> AbstractContextManager[None]:
        """Make changes that only this ``with`` block sees, and that are undone as it ends.

        The block sees the base as it stood when it began. Another thread's change that removes
        clauses waits up to 5 seconds for it, and after that the block's calls raise `LimitError`.

        >>> kb = KnowledgeBase()
        >>> kb.tell("age(ann, 17). adult(P) :- age(P, A), A >= 18.")
        >>> with kb.suppose():
        ...     kb.tell("age(ann, 18).")
        ...     kb.holds("adult(ann)")
        True
        >>> kb.holds("adult(ann)")
        False
        """
        return self._program.block("suppose", timeout)

    def attach(self, name: str, model: Any, *, timeout: float | None = None) -> None:
        """Let rules call a learner, or any fitted scikit-learn estimator, as `name`.

        It replaces any model of that name. The goals are ``probability/4``, ``predicts/3``,
        ``accepts/2``, ``belief/4`` and ``best_decision/4``.
        """
        if not isinstance(name, str):
            raise InputError(f"The model's name comes first, not a {type(name).__name__}.")
        self._program.add_model(name, model, timeout)

    @overload
    def predicate(self, function: _Function, /) -> _Function: ...
    @overload
    def predicate(
        self, /, *, name: str | None = None, effects: bool = False, pure: bool = False
    ) -> Callable[[_Function], _Function]: ...
    def predicate(
        self,
        function: Any = None,
        /,
        *,
        name: str | None = None,
        effects: bool = False,
        pure: bool = False,
    ) -> Any:
        """Make a function or generator of n arguments into the predicates name/n and name/n+1.

        The longer one unifies its last argument with the result, or with each value yielded. The
        shorter one holds if the result is true, or if the generator yields anything.

        Args:
            function: Its exceptions reach the caller unchanged.
            name: The predicates' name. By default it is the function's.
            effects: The function has side effects, so it must not be run again or ahead of need.
            pure: The same arguments always give the same result, so tables may keep it after the
                request. Otherwise each request asks the function anew.
        """
        if effects and pure:
            raise InputError("A function with side effects is not pure. Give only one of the two.")
        if function is None:
            return partial(self.predicate, name=name, effects=effects, pure=pure)
        if not callable(function):
            raise InputError(f"A predicate is made of a function, not a {type(function).__name__}.")
        purity = "effects" if effects else "pure" if pure else "live"
        self._program.add_function(name or function.__name__, function, purity)
        return function

    # Asking it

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

    def ask_many(
        self,
        goal: Goal,
        rows: Any,
        n_jobs: int | None = 1,
        *,
        outputs: str | Iterable[str] = (),
        errors: str = "raise",
        timeout: float | None = None,
    ) -> list[Any]:
        """Return `once` for each row, in order.

        Args:
            goal: A column binds the variable of its name, whatever the letter case and spacing.
            rows: Dicts, or any other table.
            n_jobs: As in joblib. The workers are threads, unless another backend is set.
            outputs: Variables that are results. Another that has no column is an error if an
                unused column looks like it.
            errors: With ``"return"``, a row's exception takes the place of its answer.
            timeout: For all the rows together.
        """
        bound = Bindings(self._program.session, goal_text(goal), rows, outputs)
        return answer_rows(self._program, bound, n_jobs, errors, timeout)

    def derive(
        self,
        *names: Goal,
        max_rounds: int = 250_000,
        max_firings: int = 10_000_000,
        route: str = "auto",
        timeout: float | None = None,
        **values: Any,
    ) -> Closure:
        """Derive every fact of the named predicates and of what they depend on.

        A name is ``"needs"`` or ``"needs/2"``. With none, the whole program is derived. After facts
        were added or removed, deriving the same names again does only the work that they cause.
        Given a goal, such as ``"needs(git, D)"``, only what its answers need is derived.

        Args:
            names: The predicates or goals to derive.
            max_rounds: How deep a recursion that makes new values may go.
            max_firings: How many values such recursions may make.
            route: ``"prolog"`` never uses SQL, and ``"sql"`` uses it wherever it is exact.
            timeout: The seconds that it may take.
            values: Values for the goals' variables.

        Raises:
            InputError: Some clauses cannot run forward. The message has each, with its fix.
            PrologError: A rule raised an error. The message has the rule and its bindings.
            LimitError: A predicate keeps growing.
        """
        limits = {"max_rounds": max_rounds, "max_firings": max_firings}
        return self._closures.derive(names, values, limits, route, timeout)

    def interview(
        self,
        goal: Goal,
        /,
        answer: Callable[[Question], Any] | None = None,
        *,
        answers: Any = None,
        console: Console | None = None,
        timeout: float | None = None,
        **values: Any,
    ) -> Consultation:
        """Prove a goal, asking once for each askable goal that it needs and no fact states.

        Args:
            goal: The goal. Capitalised keywords give values to its variables.
            answer: Called with each `Question`. It returns True or False, an option, a number,
                None for unknown, or `Question.UNDO`.
            answers: Answers to replay first: a mapping from goals, or a table or its file.
            console: Where to ask a person. With no `answer` or `answers`, that is `input`.
            timeout: The seconds that Prolog may take. Waiting for an answer does not count.

        Raises:
            InputError: An answer does not fit its question.
            Unfinished: A question got no answer.
        """
        text = checked_text(goal, values)
        return consult(self._program, text, values, answer, answers, console, timeout)

    def repl(self) -> None:
        """Open SWI-Prolog's top level, until ``halt.`` or Ctrl-D."""
        self._session.toplevel()

    # Uncertain facts

    @overload
    def probabilities(
        self,
        goals: Goal | Iterable[Goal] | None = None,
        evidence: Mapping[Goal, object] | None = None,
        *,
        memory_mb: int | None = None,
        timeout: float | None = None,
    ) -> dict[str, float]: ...
    @overload
    def probabilities(
        self,
        goals: Goal | Iterable[Goal] | None = None,
        evidence: Mapping[Goal, object] | None = None,
        *,
        samples: int,
        random_state: "Seed" = 0,
        timeout: float | None = None,
    ) -> "dict[str, Estimate]": ...
    def probabilities(
        self,
        goals: Goal | Iterable[Goal] | None = None,
        evidence: Mapping[Goal, object] | None = None,
        *,
        samples: int | None = None,
        random_state: "Seed" = 0,
        memory_mb: int | None = None,
        timeout: float | None = None,
    ) -> dict[str, Any]:
        """Return the exact probability of each goal, by its text, or with `samples` an `Estimate`.

        Args:
            goals: By default the program's ``query/1``. One with variables gives each instance.
            evidence: Ground goals, each True or False. By default the program's ``evidence/1,2``.
            samples: How many random worlds to draw, in place of exact inference.
            memory_mb: What exact inference may use. By default 2,048, or a sandbox's limit.

        Raises:
            LimitError: The exact answer is too dear.
            ImpossibleEvidenceError: It names the findings that conflict.
        """
        asking = _asking(self._program, memory_mb, timeout)
        return asking.probabilities(goals, evidence, samples, random_state)

    def most_probable(
        self,
        goals: Goal | Iterable[Goal] | None = None,
        evidence: Mapping[Goal, object] | None = None,
        *,
        memory_mb: int | None = None,
        timeout: float | None = None,
    ) -> "World":
        """Return the likeliest outcome of the choices that the goals and evidence depend on."""
        return _asking(self._program, memory_mb, timeout).most_probable(goals, evidence)

    def learn_probabilities(
        self,
        examples: Any,
        *,
        max_rounds: int = 1000,
        random_state: "Seed" = 0,
        memory_mb: int | None = None,
        timeout: float | None = None,
    ) -> "Fit":
        """Learn the ``t(_)::`` probabilities, and use them from now on.

        `examples` is a list of dicts like `evidence`, a table with a column for each goal, or a
        file of ``evidence/1,2`` facts with a line of dashes between examples.
        """
        asking = _asking(self._program, memory_mb, timeout)
        return asking.learn(examples, max_rounds, random_state)

    # Explaining and checking

    def why(self, goal: Goal, /, *, timeout: float | None = None, **values: Any) -> Explanation:
        """Explain the goal's first answer, or why it has none."""
        text, row = checked_text(goal, values), list(values.values())
        (why,) = explain_rows(self._program, text, list(values), [row], [], timeout)
        if isinstance(why, Exception):
            raise why
        return why

    def why_many(
        self,
        goal: Goal,
        rows: Any,
        n_jobs: int | None = 1,
        *,
        outputs: str | Iterable[str] = (),
        errors: str = "raise",
        suggest: bool = False,
        timeout: float | None = None,
    ) -> list[Any]:
        """Return `why` for each row, as `ask_many` does for `once`.

        Only with `suggest` does a failure look for the facts that would make its goal hold.
        """
        bound = Bindings(self._program.session, goal_text(goal), rows, outputs)
        return explain_each(self._program, bound, n_jobs, errors, bool(suggest), timeout)

    def verify(
        self, why: Explanation, *, trust_effects: bool = False, timeout: float | None = None
    ) -> bool:
        """Return True if all that the explanation shows is true of the knowledge base now.

        A `ZoglogWarning` tells of clauses and rows that have moved, and of rules that have changed.
        No side effect happens. `trust_effects` accepts the steps that rest on one.

        Raises:
            VerificationError: A step is wrong, or cannot be checked. The message names it.
        """
        if changes := verify(self._program, why, trust_effects, timeout):
            warn("\n".join(changes))
        return True

    def remedies(
        self,
        goal: Goal,
        /,
        change: Changeable | None = None,
        *,
        limit: int = 10,
        timeout: float | None = None,
        **values: Any,
    ) -> list[Remedy]:
        """Return the smallest changes to facts that would make a goal hold, the smallest first.

        The list is empty if the goal holds already, or if a bounded search finds no remedy.

        Args:
            goal: The goal. To make a goal fail, ask for its negation.
            change: The columns that may change in each table, as in ``{"person": ["savings"]}``, or
                the predicates whose facts may be added or removed, as in ``["member"]``. By
                default, what the rules declare ``:- changeable``, or else any fact.
            limit: The most remedies to return.
            timeout: The seconds that it may take.
            **values: The values of the goal's variables.

        Raises:
            InputError: `change` names what is not there, or the goal may have a side effect.
        """
        return remedies(self._program, goal, values, change, limit, timeout)

    def check(
        self, *, derive: bool | Goal | Iterable[Goal] = False, timeout: float | None = None
    ) -> list[Problem]:
        """Return the undefined predicates, singleton variables and left recursions.

        With `derive`, which is True or what `derive` takes, the clauses that it would refuse take
        the place of the left recursions, which are no fault forward.
        """
        rows = self._program.call("host/api/explaining", "problems", timeout=timeout)
        if derive is not False:
            names = [] if derive is True else [derive] if isinstance(derive, Goal) else derive
            wanted = wanted_terms(self._program.session, names, {})
            rows = [row for row in rows if row[1] != "left_recursion"]
            rows += self._program.call("host/api/forward", "problems", wanted, timeout=timeout)
        return [Problem(*row) for row in rows]

    # Whole tables

    def audit(
        self,
        goal: Goal,
        table: Any,
        n_jobs: int | None = 1,
        *,
        reasons: bool = True,
        outputs: str | Iterable[str] = (),
        errors: str = "return",
        timeout: float | None = None,
        **read: Any,
    ) -> Audit:
        """Decide each row, give its reason, and group the rows by their kinds of reason.

        The arguments are those of `ask_many`, and then those of `zoglog.tables.read_table`. A row
        that raises an error has that as its reason. Without `reasons` there are only the results.
        """
        bound = Bindings(self._session, goal_text(goal), table, outputs, read)
        return audit(self._program, bound, bool(reasons), n_jobs, errors, timeout)

    def sql(
        self,
        goal: Goal,
        table: Any,
        *,
        reasons: bool = False,
        outputs: str | Iterable[str] = (),
        timeout: float | None = None,
        **read: Any,
    ) -> str:
        """Return the SQL by which `audit` would decide a large table of such rows.

        Raises:
            InputError: All the rows would go to Prolog. The message says why.
        """
        from zoglog.knowledge.sql_route import sql_text

        bound = Bindings(self._session, goal_text(goal), table, outputs, read)
        with self._session.reading(timeout):
            return sql_text(self._program, bound, bool(reasons), timeout)

    def diff(
        self,
        other: "KnowledgeBase",
        goal: Goal,
        table: Any,
        n_jobs: int | None = 1,
        *,
        outputs: str | Iterable[str] = (),
        timeout: float | None = None,
        **read: Any,
    ) -> Audit:
        """Return an audit of the rows whose result `other` changes. Each reason is the cause.

        That is a set of edits to clauses and rows which alone gives the new result, and from
        which none can be left out. The other arguments are those of `audit`.
        """
        if not isinstance(other, KnowledgeBase):
            raise InputError(f"diff compares with a KnowledgeBase, not a {type(other).__name__}.")
        new = Bindings(other._session, goal_text(goal), table, outputs, read)
        old = new.for_base(self._session)
        return diff(self._program, other._program, old, new, n_jobs, timeout)

    def test(
        self,
        goal: Goal | None = None,
        table: Any = None,
        *,
        coverage: bool = False,
        timeout: float | None = None,
        **read: Any,
    ) -> Trial:
        """Run the plunit blocks and ``:- test_cases``, and a `table` of cases of `goal`.

        With `coverage`, they are all run a second time to find the clauses that none uses.

        Raises:
            InputError: There is no test.
        """
        if (goal is None) != (table is None):
            raise InputError("Give both a goal and a table of its cases, or neither.")
        tables = [] if goal is None else [(goal_text(goal), table)]
        return run_tests(self._program, tables, read, bool(coverage), timeout)

    # Learning rules from examples

    def induce(
        self,
        positive: Goal | Iterable[Goal] | None = None,
        negative: Any = None,
        *,
        label: str | None = None,
        value: object = None,
        predicates: str | Iterable[str] | None = None,
        ignore: str | Iterable[str] = (),
        max_rules: int = 30,
        max_conditions: int = 12,
        holdout: float = 0.2,
        random_state: int = 0,
        timeout: float | None = None,
    ) -> "Theory":
        """Learn rules that prove the positive examples and not the negative. The base is unchanged.

        Args:
            positive: Goals with no variables; by default those of the base's ``pos/1`` and
                ``neg/1``. With `label`, one goal whose variables the table's columns bind.
            negative: The goals that must fail. With `label`, the table.
            label: The column that says yes or no, or that has the class for the goal's variable.
            value: The label that means yes, where the goal has no variable for it.
            predicates: The only ones that rules may use, each ``"name"`` or ``"name/arity"``.
            ignore: Predicates and columns that rules may not use.
            max_rules: For each class.
            max_conditions: In one rule.
            holdout: The share of the examples on which accuracy is measured.
            random_state: Chooses those examples.
            timeout: After these seconds, the best rules so far are scored and returned.
        """
        from zoglog.knowledge.induction import induce, settings

        chosen = settings(predicates, ignore, max_rules, max_conditions, holdout, random_state)
        return induce(self._program, positive, negative, label, value, chosen, timeout)

    # Learning rules from proofs

    @property
    def learned(self) -> LearnedRules:
        """The learned rules that are in use."""
        return LearnedRules(self._program)

    def generalize(
        self, example: Goal | Explanation, /, *, timeout: float | None = None, **values: Any
    ) -> Rule:
        """Return the rule that a goal's first answer, or its failure, shows to be true.

        Raises:
            InputError: The goal is a fact or a built-in, so there is no rule to unfold.
        """
        return generalize(self._program, example, values, timeout)

    def learn(
        self,
        goal: Goal | Iterable[Goal],
        rows: Any = None,
        *,
        keep: str = "paying",
        complete: bool = True,
        timeout: float | None = None,
    ) -> LearningReport:
        """Learn from past queries, and put the rules that pay to use.

        Args:
            goal: One goal with `rows` of bindings, as for `ask_many`, or a list of goals.
            rows: The bindings.
            keep: ``"paying"`` judges rules by their CPU time on a third of the queries.
                ``"all"`` learns from every query, and keeps every rule.
            complete: Where the theory unfolds finitely, learn the rules for every call.
            timeout: The seconds that it may take.
        """
        return learn(self._program, goal, rows, keep, complete, timeout)

    def profile(
        self, goal: Goal | Iterable[Goal], rows: Any = None, *, timeout: float | None = None
    ) -> Profile:
        """Show where past queries, given as to `learn`, spend their time, and what to declare.

        Raises:
            InputError: A query may have side effects, since each is run several times.
        """
        return profile(self._program, goal, rows, timeout)

    def forget(self, *, unused_for: int, timeout: float | None = None) -> int:
        """Drop the learned rules that did not fire in the last `unused_for` queries.

        A query here is a call to a predicate that has learned rules. Returns how many are dropped.
        """
        return self.learned.forget(unused_for, timeout=timeout)


def _asking(program: Program, memory_mb: int | None, timeout: float | None) -> "Asking":
    from zoglog.knowledge.probabilities import Asking  # a base with no use for it starts sooner

    return Asking(program, memory_mb, timeout)

"""Explanation-based learning."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from zoglog.bridge.checks import check_nesting, check_parameters
from zoglog.bridge.wire import Rows
from zoglog.errors import InputError
from zoglog.explanation import Explanation
from zoglog.knowledge.bindings import Bindings
from zoglog.knowledge.core import Core, Goal, goal_text
from zoglog.terms import Term

if TYPE_CHECKING:
    from zoglog.knowledge.learned import LearnedRules, Rule
    from zoglog.knowledge.learned_reports import LearningReport, Profile

__all__ = ["Learning"]


class Learning(Core):
    """Turning proofs into rules that give the same answers sooner."""

    @property
    def learned(self) -> "LearnedRules":
        """The learned rules that are in use."""
        from zoglog.knowledge.learned import LearnedRules

        return LearnedRules(self._session)

    def generalize(
        self, example: Goal | Explanation, /, *, timeout: float | None = None, **values: Any
    ) -> "Rule":
        """Return the rule that the proof of a goal's first answer shows to be true.

        Raises:
            InputError: The goal fails, or is not a call to a predicate with rules.
        """
        from zoglog.knowledge.learned import Rule

        if isinstance(example, Explanation):
            example = str(example.data.get("query", example.goal))
        check_parameters(values)
        check_nesting(text := goal_text(example), "The goal")
        clause, *proofs = self._call("ebl/host", "generalized", text, values, timeout=timeout)
        general, concrete = map(Explanation.from_steps, proofs)
        return Rule(clause, general, concrete, (text, values))

    def learn(
        self,
        goal: Goal | Iterable[Goal],
        rows: Any = None,
        *,
        keep: str = "paying",
        complete: bool = True,
        timeout: float | None = None,
    ) -> "LearningReport":
        """Learn from past queries, and put the rules that pay to use.

        Args:
            goal: One goal with `rows` of bindings, as for `ask_many`, or a list of goals.
            rows: The bindings.
            keep: ``"paying"`` judges rules by their CPU time on a third of the queries.
                ``"all"`` learns from every query, and keeps every rule.
            complete: Where the theory unfolds finitely, learn the rules for every call.
            timeout: The seconds that it may take.
        """
        from zoglog.knowledge.learned_reports import KeptRule, LearningReport

        if keep not in ("paying", "all"):
            raise InputError(f"keep is 'paying' or 'all', not {keep!r}.")
        queries = self._queries(goal, rows)
        options = [Term("keep", keep), Term("complete", bool(complete))]
        with self._session.lock:
            trained, held_out, speedup, predicates = self._call(
                "ebl/host", "learnt", queries, options, timeout=timeout
            )
        rules = [KeptRule(*rule) for *_, kept in predicates for rule in kept]
        rules.sort(key=lambda rule: -(rule.gain or 0))
        verdicts = {modes: verdict for modes, verdict, _ in predicates}
        return LearningReport(tuple(rules), speedup if rules else 1.0, trained, held_out, verdicts)

    def profile(
        self, goal: Goal | Iterable[Goal], rows: Any = None, *, timeout: float | None = None
    ) -> "Profile":
        """Show where past queries, given as to `learn`, spend their time, and what to declare.

        Raises:
            InputError: A query may have side effects, since each is run several times.
        """
        from zoglog.knowledge.learned_reports import Profile, ProfileEntry

        queries = self._queries(goal, rows)
        count, total, found = self._call("ebl/host", "profiled", queries, timeout=timeout)
        entries = [
            ProfileEntry(
                name, calls, time, time / total, advice, modes and f":- learnable({modes})."
            )
            for name, calls, time, advice, modes in found
        ]
        return Profile(count, total, tuple(entries))

    def forget(self, *, unused_for: int) -> int:
        """Drop the learned rules that did not fire in the last `unused_for` queries.

        A query here is a call to a predicate that has learned rules. Returns how many are dropped.
        """
        return self.learned.forget(unused_for)

    def _queries(self, goal: Goal | Iterable[Goal], rows: Any) -> list[list[Any]]:
        if rows is not None:
            if not isinstance(goal, str | Term):
                raise InputError("With rows, give one goal whose variables they bind.")
            bound = Bindings(self._session, text := goal_text(goal), rows)
            queries = [[text, bound.parameters, Rows(bound.rows)]] if bound.rows else []
        else:
            goals = (
                goal if isinstance(goal, Iterable) and not isinstance(goal, str | Term) else [goal]
            )
            texts = [goal_text(each) for each in goals]
            for text in texts:
                check_nesting(text, "A goal")
            queries = [[text, [], [[]]] for text in texts]
        if not queries:
            raise InputError("There are no queries to learn from.")
        return queries

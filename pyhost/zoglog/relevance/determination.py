"""One determination: whether it holds, how well it is supported, and the rows that show it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from zoglog.errors import InputError
from zoglog.explanation import Explanation
from zoglog.progress import Progress
from zoglog.ranges import Bins
from zoglog.relevance.citations import cited_row
from zoglog.relevance.evidence import Evidence
from zoglog.relevance.question import Coded, Nulls, Question
from zoglog.sentences import counted, listed, percent
from zoglog.tables import read_table
from zoglog.tables.table import Name
from zoglog.terms import Term

__all__ = ["Determination", "determines"]


class _Figures(NamedTuple):
    rows: int
    groups: int
    exceptions: int
    support: float
    log_chance: float
    chance: float
    beyond_chance: bool
    near_key: bool


class Determination(tuple[str, ...]):
    """The names of some columns, as a claim that they determine a target.

    It equals the plain tuple of those names, but is true just when the claim holds. Its figures
    are worked out when the first is asked for.
    """

    question: Question

    def __bool__(self) -> bool:
        return self.holds

    def __str__(self) -> str:
        return f"{{{', '.join(self)}}} -> {self.target}"

    @property
    def target(self) -> str:
        """The column that is determined."""
        return self.question.target

    @property
    def holds(self) -> bool:
        """Whether the exceptions are within the budget."""
        return self.figures.exceptions <= self.question.budget

    @property
    def error(self) -> float:
        """The least share of rows that must go for the claim to hold exactly (g3)."""
        return self.figures.exceptions / max(self.figures.rows, 1)

    @property
    def support(self) -> float:
        """The share of rows that another row confirms. It is 0 for a key."""
        return self.figures.support

    @property
    def chance(self) -> float:
        """The probability that a random target with the same frequencies fits as well.

        Where there are exceptions, this is an upper bound.
        """
        return self.figures.chance

    @property
    def convincing(self) -> bool:
        """Whether it holds, is not nearly a key, and is unlikely to be chance.

        It is nearly a key if most rows have values that no other row has. It is unlikely to be
        chance if `chance` times the number of sets of its size is below 5%.
        """
        return self.holds and self.figures.beyond_chance and not self.figures.near_key

    @property
    def counterexamples(self) -> list[tuple[int, int]]:
        """Pairs of rows, counted from 0, that agree on the attributes but not on the target.

        There is one pair for each exception: a row with the usual target, and the exception.
        """
        evidence = Evidence(self.question, self)
        usual = evidence.rows[evidence.model[evidence.group[evidence.exceptions]]]
        return list(zip(usual.tolist(), evidence.rows[evidence.exceptions].tolist(), strict=True))

    @cached_property
    def figures(self) -> _Figures:
        """The counts behind the other properties."""
        found = Evidence(self.question, self)
        counts = len(found.rows), len(found.sizes), len(found.exceptions)
        chances = found.log_chance, found.chance, found.beyond_chance
        return _Figures(*counts, found.support, *chances, found.near_key)

    @property
    def verdict(self) -> str:
        """What the figures come to, in a few words."""
        if not self.holds:
            return "fails"
        if not len(self):
            return "nearly constant" if self.error else "constant"
        if self.figures.groups == self.figures.rows:
            return "only a key"
        if not self.figures.beyond_chance:
            return "could be chance"
        return "nearly a key" if self.figures.near_key else "convincing"

    def to_dict(self) -> dict[str, Any]:
        """Return the claim and its figures, as values that JSON can hold."""
        return {
            "attributes": list(self),
            "target": self.target,
            "holds": self.holds,
            "rows": self.figures.rows,
            "exceptions": self.figures.exceptions,
            "error": self.error,
            "support": self.support,
            "chance": self.chance,
            "convincing": self.convincing,
            "verdict": self.verdict,
        }

    def explain(self, examples: int = 3) -> Explanation:
        """Explain the claim by so many pairs of rows: ones that break it, or that confirm it."""
        pairs = self._confirmations(examples) if self.holds else []
        steps = [self._pair(*pair, agree=True) for pair in pairs]
        steps += [self._pair(*pair, agree=False) for pair in self.counterexamples[:examples]]
        goal = str(Term("determines", list(self), self.target))
        return Explanation(
            goal, "model", steps, data=self.to_dict(), text=self._sentence(), holds=self.holds
        )

    def _confirmations(self, count: int) -> list[tuple[int, int]]:
        """Return two rows that agree from each of the largest groups."""
        evidence = Evidence(self.question, self)
        usual = np.ones(len(evidence.rows), bool)
        usual[evidence.exceptions] = False
        largest = np.argsort(-evidence.agreeing, kind="stable")[:count]
        found = (evidence.rows[usual & (evidence.group == group)] for group in largest)
        return [(int(rows[0]), int(rows[1])) for rows in found if len(rows) > 1]

    def _pair(self, first: int, second: int, agree: bool) -> Explanation:
        table = self.question.coded.table.select([*self, self.target])
        numbers = [table.row_numbers[first], table.row_numbers[second]]
        shared = (
            f"have the same {listed(self)}, {'and' if agree else 'but'}" if len(self) else "have"
        )
        return Explanation(
            str(Term("agree" if agree else "conflict", *numbers)),
            "model",
            [cited_row(table, first), cited_row(table, second)],
            data={"rows": numbers},
            text=f"Rows {numbers[0]} and {numbers[1]} {shared} "
            f"{'the same' if agree else 'a different'} {self.target}",
        )

    def _sentence(self) -> str:
        rows, exceptions = counted(self.figures.rows, "row"), self.figures.exceptions
        one = len(self) == 1
        if not self.holds:
            claim = f"{listed(self)} {'does' if one else 'do'} not determine {self.target}"
            claim = claim if len(self) else f"{self.target} is not constant"
            return f"{claim}: {counted(exceptions, 'exception')} in {rows}"
        where = f"in all but {exceptions:,} of {rows}" if exceptions else f"in all {rows}"
        if not len(self):
            return f"{self.target} is the same {where}"
        remark = {
            "only a key": ", but only because no two rows are alike in that",
            "nearly a key": ", but most rows are like no other in that",
            "could be chance": ", but that could be chance",
        }.get(self.verdict, "")
        claim = f"{listed(self)} determine{'s' * one} {self.target}"
        return f"{claim} {where} (support {percent(self.support)}){remark}"


def determines(
    table: Any,
    attributes: Name | Iterable[Name],
    target: Name,
    *,
    max_error: float = 0.0,
    nulls: Nulls = "equal",
    bins: Bins = 0,
) -> Determination:
    """Test whether rows that agree on the attributes always agree on the target.

    Args:
        table: Anything that `zoglog.tables.read_table` reads.
        attributes: One column, or several.
        target: The column that they may determine.
        max_error: The share of rows that may be exceptions (the measure g3).
        nulls: With "equal", missing is a value like any other. With "distinct", a missing cell
            differs from every other cell. With "ignore", a row that lacks the target is left
            out, and a row that lacks an attribute agrees with no other.
        bins: Let measurements agree if they lie in one range, as `BayesNet.learn` cuts them. This
            is "auto", the number of ranges, or for some columns that number or the cuts.

    Returns:
        A claim that is true if it holds, and has `Determination.counterexamples` if not.

    Raises:
        InputError: A column is unknown, or an option is out of range.

    >>> result = determines({"land": ["br", "ch", "ch"], "speaks": list("pfd")}, "land", "speaks")
    >>> bool(result), result.counterexamples
    (False, [(1, 2)])
    """
    table = read_table(table, expected=target)
    question = Question(Coded(table, nulls, bins), table.name(target), max_error)
    return claim(question, table.select(attributes).names)


def reports(found: Sequence[Determination]) -> list[dict[str, Any]]:
    """Return `Determination.to_dict` of each, with progress, as each reads all the rows."""
    progress, records = Progress("Measuring support", len(found)), []
    for each in found:
        records.append(each.to_dict())
        progress.update(len(records))
    return records


def claim(question: Question, attributes: Sequence[str]) -> Determination:
    """Return the claim that these columns answer a question."""
    if question.target in attributes:
        raise InputError(f"{question.target!r} is the target, so it cannot be an attribute too.")
    result = Determination(attributes)
    result.question = question
    return result

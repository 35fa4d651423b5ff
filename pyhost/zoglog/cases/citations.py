"""How numbers and cases read in explanations."""

from collections.abc import Mapping
from typing import Any

from zoglog.explanation import Explanation
from zoglog.terms import Term

_SHOWN_CASES = 5
_SHOWN_FEATURES = 6


def figure(value: Any, signed: bool = False) -> str:
    """Return a value for a sentence: a number has four digits, or all of its whole ones.

    >>> [figure(value) for value in (0.123456, 1234567.8, None, "red")]
    ['0.1235', '1,234,568', 'missing', 'red']
    """
    if isinstance(value, float):
        return format(value + 0.0, "+" * signed + (",.0f" if abs(value) >= 1000 else ".4g"))
    return "missing" if value is None else str(value)


def described(case: Mapping[str, Any]) -> str:
    """Return a case's first few values, such as ``area 70, city Lyon``."""
    parts = [f"{name} {figure(value)}" for name, value in case.items()]
    return ", ".join(parts[:_SHOWN_FEATURES] + ["…"] * (len(parts) > _SHOWN_FEATURES))


def counted(count: int, noun: str) -> str:
    """Return ``1 case`` or ``3 cases``."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def step(goal: Term, text: str, *children: Explanation, **data: Any) -> Explanation:
    """Return a step of a model's explanation."""
    return Explanation(str(goal), "model", children, data=data, text=text)


def precedent(source: str, solution: Any, text: str, /, **data: Any) -> Explanation:
    """Return the step that cites one case."""
    goal = str(Term("precedent", source, solution))
    return Explanation(goal, "fact", source=source, data=data, text=text)


def folded(cited: list[Explanation]) -> tuple[list[Explanation], list[Explanation]]:
    """Return the first few precedents, and one step that holds the others if there are any."""
    if len(cited) <= _SHOWN_CASES + 1:
        return cited, []
    rest = cited[_SHOWN_CASES:]
    share = sum(case.data["weight"] for case in rest)
    text = f"{len(rest)} more precedents have {share:.0%} of the weight."
    return cited[:_SHOWN_CASES], [step(Term("more_precedents", len(rest)), text, *rest)]

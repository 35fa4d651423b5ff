"""The steps with which case-based models cite their precedents."""

from collections.abc import Mapping
from typing import Any

from zoglog.estimators import Features
from zoglog.explanation import Explanation
from zoglog.sentences import abridged, figure, percent
from zoglog.terms import Term

_SHOWN_CASES = 5
_SHOWN_FEATURES = 6


def described(case: Mapping[str, Any]) -> str:
    """Return a case's first few values, such as ``area 70, city Lyon``."""
    return abridged((f"{name} {figure(value)}" for name, value in case.items()), _SHOWN_FEATURES)


def step(goal: Term, text: str, *children: Explanation, **data: Any) -> Explanation:
    """Return a step of a model's explanation."""
    return Explanation(str(goal), "model", children, data=data, text=text)


def precedent(source: str, solution: Any, text: str, /, **data: Any) -> Explanation:
    """Return the step that cites one case."""
    goal = str(Term("precedent", source, solution))
    return Explanation(goal, "fact", source=source, data=data, text=text)


def heaviest_first(cited: list[Explanation]) -> tuple[list[Explanation], list[Explanation]]:
    """Return the first few precedents, and one step that holds the others if there are any."""
    if len(cited) <= _SHOWN_CASES + 1:
        return cited, []
    rest = cited[_SHOWN_CASES:]
    share = sum(case.data["weight"] for case in rest)
    text = f"{len(rest)} more precedents have {percent(share)} of the weight."
    return cited[:_SHOWN_CASES], [step(Term("more_precedents", len(rest)), text, *rest)]


def novelties(novel: Features, query: Mapping[str, Any]) -> list[Explanation]:
    """Return a caution for each feature in which the query is unlike every case."""
    cautions = []
    for name, levels in zip(novel.names, novel.levels, strict=True):
        if (value := query[name]) is None:
            text = f"{name} is missing, which it is in no known case."
        else:
            near = "" if levels else ", or anything near it"
            text = f"No known case has {name} {figure(value)}{near}."
        cautions.append(step(Term("novel", name, value), text))
    return cautions

"""The brief of an explanation, and its unmet requirements.

Prolog writes the brief of a proof, which then travels with it. Any other explanation, such as a
model's, has its top step and the main premises for a brief.
"""

from typing import Any, TypeVar

from zoglog.explanation.step import Record, Step, record_of
from zoglog.explanation.wording import main_premises, nearest_miss, reason

__all__ = ["brief", "unmet"]

_Step = TypeVar("_Step", bound=Step)


def brief(root: _Step) -> _Step:
    """Return what `Explanation.brief` describes."""
    if root.data.get("brief"):
        return root
    letter = record_of(root).letter
    top = type(root).from_steps(letter[1]) if letter else _outline(root)
    top.data |= {key: root.data[key] for key in ("missing", "remedies") if key in root.data}
    top.data |= {"brief": True, "query": _query(root)}
    top.record = Record(letter=[reason(root), ()], whole=root)
    return top


def unmet(root: _Step) -> list[_Step]:
    """Return what `Explanation.unmet` describes."""
    if root.kind != "failed":
        return []
    top = brief(root)
    if "part_of" in top.data:
        return [top]
    parts = [type(root).from_steps(step.steps()) for step in top.children if step.kind == "failed"]
    for part in parts:
        part.data |= {"brief": True, "part_of": top.data.get("query")}
        part.record = Record(whole=record_of(top).whole)
    return parts or [top]


def _query(root: Step) -> Any:
    """Return the goal that gives the explanation again, if asking it is enough."""
    alone = "answers" not in root.data and "derived" not in root.data
    return root.data.get("query", root.goal) if alone else None


def _outline(root: _Step) -> _Step:
    below = _blamed(nearest_miss(root)) if root.kind == "failed" else main_premises(root)
    return _alone(root, [_alone(step, [], type(root)) for step in below[:11]], type(root))


def _blamed(path: list[Step]) -> list[Step]:
    """Return the last sentence on the way down, and then the culprit or what defeated it."""
    if len(path) == 1:
        return []
    worded = [step for step in path[1:-1] if step.text and step.text != path[0].text]
    defeated = path[-1].goal.startswith("\\+") and path[-1].children
    return [*worded[-1:], path[-1].children[0] if defeated else path[-1]]


def _alone(step: Step, children: list[_Step], cls: type[_Step]) -> _Step:
    flags = {key: True for key in ("worded", "denied") if step.data.get(key)}
    return cls(step.goal, step.kind, children, step.source, flags, step.text, step.holds)

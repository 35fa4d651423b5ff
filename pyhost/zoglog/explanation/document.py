"""The JSON form of an explanation: a flat list of steps, so that depth costs nothing."""

import json
from typing import Any, TypeVar

from zoglog.errors import InputError
from zoglog.explanation.step import KINDS, Record, Step, bottom_up, record_of
from zoglog.explanation.wording import reason
from zoglog.versioned import Fields, Format, from_numpy

__all__ = ["FORMAT", "from_fields", "same_content", "summary", "to_fields"]


def _from_version_1(old: Fields) -> Fields:
    """Tell the checker whose words the steps have. Version 1 has no fingerprint and no brief."""
    return old | {"fingerprint": {"version": 1}}


FORMAT = Format("zoglog-explanation", "an explanation", [_from_version_1])

_Step = TypeVar("_Step", bound=Step)

# JSON has no infinity and no NaN, so each is written as {"$float": "Infinity"} and so on.
_FLOAT = "$float"
_NOT_FINITE = ("Infinity", "-Infinity", "NaN")

_FIELDS: dict[str, tuple[type | tuple[type, ...], str]] = {
    "goal": (str, "text"),
    "source": ((str, type(None)), "text"),
    "text": ((str, type(None)), "text"),
    "holds": (bool, "true or false"),
    "data": (dict, "an object"),
    "children": (list, "a list"),
}


def to_fields(root: Step) -> Fields:
    """Return the fields of an explanation."""
    fields = summary(root)
    if root.fingerprint:
        fields["fingerprint"] = dict(root.fingerprint)
    if (letter := record_of(root).letter) and letter[1]:
        fields["brief"] = _entries(Step.from_steps(letter[1]))
    return fields | {"steps": _entries(root)}


def _entries(root: Step) -> list[Fields]:
    """Return an object for each step, which leaves out the fields that are empty."""
    steps = []
    for step, (*_, children) in zip(root.walk(), root.steps(), strict=True):
        entry: dict[str, Any] = {"kind": step.kind, "goal": step.goal, "holds": bool(step.holds)}
        if step.source is not None:
            entry["source"] = step.source
        if step.text is not None:
            entry["text"] = step.text
        if step.data:
            entry["data"] = _plain_data(step)
        if children:
            entry["children"] = children
        steps.append(entry)
    return steps


def summary(root: Step) -> Fields:
    """Return the fields that tell a script what the steps show."""
    return {"goal": root.goal, "holds": bool(root.holds), "reason": reason(root)}


def from_fields(cls: type[_Step], fields: Fields) -> _Step:
    """Check a document's fields and build its steps, as instances of `cls`."""
    root = _linked(cls, fields, "steps")
    if not isinstance(fingerprint := fields.get("fingerprint"), dict | None):
        raise InputError('The "fingerprint" must be an object.')
    said: Fields = {name: fields[name] for name in ("goal", "holds", "reason") if name in fields}
    letter = None
    if "brief" in fields:
        letter = [str(said.get("reason", "")), _linked(Step, fields, "brief").steps()]
    elif root.data.get("brief") and "reason" in said:
        letter = [str(said["reason"]), ()]
    root.record = Record(fingerprint, said, letter)
    return root


def _linked(cls: type[_Step], fields: Fields, name: str) -> _Step:
    entries = fields.get(name)
    if not isinstance(entries, list) or not entries:
        raise InputError(f'The explanation has no list of steps in "{name}".')
    steps = [_step(cls, entry, number, len(entries)) for number, entry in enumerate(entries)]
    for step, entry in zip(steps, entries, strict=True):
        step.children = tuple(steps[child] for child in entry.get("children", ()))
    finished: set[int] = set()
    for step in bottom_up(steps[0]):
        if any(id(child) not in finished for child in step.children):
            number = next(n for n, each in enumerate(steps) if each is step)
            raise InputError(f"Step {number} ({step.goal}) rests on itself.")
        finished.add(id(step))
    return steps[0]


def same_content(left: Step, right: Step) -> bool:
    """Say whether two explanations unfold to the same tree, in time linear in their steps."""
    contents: dict[tuple[Any, ...], int] = {}
    number: dict[int, int] = {}
    for root in (left, right):
        for step in bottom_up(root):
            data = json.dumps(_plain_data(step), sort_keys=True) if step.data else ""
            below = (number[id(child)] for child in step.children)
            content = (step.goal, step.kind, step.source, step.text, step.holds, data, *below)
            number[id(step)] = contents.setdefault(content, len(contents))
    return number[id(left)] == number[id(right)]


def _step(cls: type[_Step], entry: object, number: int, count: int) -> _Step:
    if not isinstance(entry, dict) or "goal" not in entry:
        raise InputError(f'Step {number} is not an object with a "goal".')
    if entry.get("kind") not in KINDS:
        raise InputError(f'The "kind" of step {number} must be one of {", ".join(KINDS)}.')
    for name, value in entry.items():
        if name in _FIELDS and not isinstance(value, _FIELDS[name][0]):
            raise InputError(f'The "{name}" of step {number} must be {_FIELDS[name][1]}.')
    for child in entry.get("children", ()):
        if type(child) is not int or not 0 <= child < count:
            raise InputError(f"Step {number} rests on step {child!r}, which does not exist.")
    get = entry.get
    if data := get("data"):
        data = {key: _DECODER.decode(_ENCODER.encode(value)) for key, value in data.items()}
    return cls(entry["goal"], entry["kind"], (), get("source"), data, get("text"), get("holds"))


def _plain_data(step: Step) -> Any:
    try:
        return _TAGGER.decode(_ENCODER.encode(step.data))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"JSON cannot hold the data of {step.goal}: {error}.") from None


def _untagged(value: dict[str, Any]) -> Any:
    return float(value[_FLOAT]) if len(value) == 1 and value.get(_FLOAT) in _NOT_FINITE else value


_ENCODER = json.JSONEncoder(default=from_numpy)
_TAGGER = json.JSONDecoder(parse_constant=lambda name: {_FLOAT: name})
_DECODER = json.JSONDecoder(object_hook=_untagged)

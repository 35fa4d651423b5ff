"""Explaining a belief by the steps that led to it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from zoglog.explanation import Explanation
from zoglog.terms import Term

__all__ = ["SHOWN", "Step", "explain_belief"]

SHOWN = 10
"""How many of the last steps an explanation tells one by one."""


class Step(NamedTuple):
    """What was seen at a step, and the probability in question before and after seeing it."""

    seen: Any
    before: float
    after: float


def explain_belief(
    state: Any, subject: str, length: int, steps: Sequence[Step], probability: float
) -> Explanation:
    """Explain the `probability` of `state` after `length` observations, given the last `steps`."""
    children = []
    if earlier := length - len(steps):
        children.append(
            Explanation(
                str(Term("carried_over", earlier, state, steps[0].before)),
                "model",
                data={"steps": earlier, "probability": steps[0].before},
                text=f"From the {_observations(earlier)} before, the chance of {subject} at "
                f"step {earlier + 1:,} was {_percent(steps[0].before)}.",
            )
        )
    for at, (seen, before, after) in enumerate(steps, earlier + 1):
        if seen is None or seen == {}:
            effect = "nothing was observed"
        elif _percent(before) == _percent(after):
            effect = f"observing {_words(seen)} left it there"
        else:
            verb = "raised" if after > before else "lowered"
            effect = f"observing {_words(seen)} {verb} it to {_percent(after)}"
        children.append(
            Explanation(
                str(Term("observed", at, seen, before, after)),
                "model",
                data={"step": at, "observation": seen, "before": before, "after": after},
                text=f"Step {at:,}: the chance of {subject} was {_percent(before)}, and {effect}.",
            )
        )
    return Explanation(
        str(Term("belief_after", length, state, probability)),
        "model",
        children,
        data={"state": state, "probability": probability, "steps": length},
        text=f"After {_observations(length)}, the chance of {subject} is {_percent(probability)}.",
    )


def _observations(count: int) -> str:
    return f"{count:,} observation{'' if count == 1 else 's'}"


def _percent(probability: float) -> str:
    if 0 < probability < 0.001:
        return "under 0.1%"
    return "over 99.9%" if 0.999 < probability < 1 else f"{probability:.1%}"


def _words(seen: Any) -> str:
    if isinstance(seen, Mapping):
        return ", ".join(f"{name} = {value}" for name, value in seen.items())
    if isinstance(seen, list):
        return f"({', '.join(map(_words, seen))})"
    return "missing" if seen is None else f"{seen:g}" if isinstance(seen, float) else str(seen)

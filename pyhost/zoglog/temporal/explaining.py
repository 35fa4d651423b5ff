"""Explaining a belief by the steps that led to it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from zoglog.explanation import Explanation
from zoglog.sentences import counted, figure, percent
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
                text=f"From the {counted(earlier, 'observation')} before, the chance of {subject} "
                f"at step {earlier + 1:,} was {percent(steps[0].before)}.",
            )
        )
    for at, (seen, before, after) in enumerate(steps, earlier + 1):
        if seen is None or seen == {}:
            effect = "nothing was observed"
        elif percent(before) == percent(after):
            effect = f"observing {_words(seen)} left it there"
        else:
            verb = "raised" if after > before else "lowered"
            effect = f"observing {_words(seen)} {verb} it to {percent(after)}"
        children.append(
            Explanation(
                str(Term("observed", at, seen, before, after)),
                "model",
                data={"step": at, "observation": seen, "before": before, "after": after},
                text=f"Step {at:,}: the chance of {subject} was {percent(before)}, and {effect}.",
            )
        )
    return Explanation(
        str(Term("belief_after", length, state, probability)),
        "model",
        children,
        data={"state": state, "probability": probability, "steps": length},
        text=f"After {counted(length, 'observation')}, "
        f"the chance of {subject} is {percent(probability)}.",
    )


def _words(seen: Any) -> str:
    if isinstance(seen, Mapping):
        return ", ".join(f"{name} = {value}" for name, value in seen.items())
    if isinstance(seen, list):
        return f"({', '.join(map(_words, seen))})"
    return f"{seen:g}" if isinstance(seen, float) else figure(seen)

"""Explanation-based learning."""

from dataclasses import dataclass
from typing import Any

from zoglog.explanation import Explanation
from zoglog.knowledge.core import Core, Goal, goal_text


@dataclass
class Rule:
    text: str
    proof: Explanation
    example: Explanation

    def __str__(self) -> str:
        return self.text


class Learning(Core):
    """Explanation-based learning."""

    def generalize(self, goal: Goal, /, **values: Any) -> Rule:
        text, general, steps = self._call("ebl/host", "generalized", goal_text(goal), values)
        return Rule(text, Explanation.from_steps(general), Explanation.from_steps(steps))

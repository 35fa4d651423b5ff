"""What `learn` and `profile` report."""

from dataclasses import asdict, dataclass
from typing import Any

from zoglog.sentences import counted

__all__ = ["KeptRule", "LearningReport", "Profile", "ProfileEntry"]

_SHOWN = 20
_WIDTH = 160
_VERDICTS = {
    "complete": "the rules cover every call, so none falls through to the theory",
    "partial": "calls that the rules miss fall through to the theory",
    "unpaid": "no rule paid",
    "untested": "too few examples to hold any out; give more, or keep all rules untimed",
    "unfollowed": "no example could be followed to its end without a side effect or a table",
}
_ADVICE = {
    "declared": "is learnable",
    "several": "may have several answers, which once/1 would lose",
    "partial": "is called in several modes",
}


def _duration(seconds: float) -> str:
    return f"{seconds * 1e3:,.2f} ms" if abs(seconds) >= 1e-3 else f"{seconds * 1e6:,.1f} µs"


class _Report:
    def __repr__(self) -> str:
        return str(self)


@dataclass(frozen=True)
class KeptRule:
    """A new rule. It answered `hits` held-out calls, and saved `gain` CPU seconds on them."""

    text: str
    hits: int
    gain: float | None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class LearningReport(_Report):
    """What `learn` did. It is true if it kept a rule.

    Attributes:
        rules: The new rules, greatest gain first.
        speedup: The CPU time of the held-out queries before, over that after. It is 1.0 if
            nothing changed, and None if rules were kept untimed.
        trained: How many queries were learned from.
        held_out: How many judged the rules.
        predicates: For the modes of each predicate, ``complete``, ``partial``, ``unpaid``,
            ``untested`` or ``unfollowed``.
    """

    rules: tuple[KeptRule, ...]
    speedup: float | None
    trained: int
    held_out: int
    predicates: dict[str, str]

    def __bool__(self) -> bool:
        return bool(self.rules)

    def to_dict(self) -> dict[str, Any]:
        """Return the report as JSON can hold it."""
        return asdict(self)

    def __str__(self) -> str:
        count = len(self.rules)
        kept = f"Kept {counted(count, 'rule')} from {self.trained:,} of the queries."
        lines = [kept if self.rules else "No new rule paid, so nothing has changed."]
        if self.rules and self.speedup is not None:
            lines[0] += f" The {self.held_out:,} held out run {self.speedup:.1f}x as fast."
        lines += [f"{modes}: {_VERDICTS[verdict]}." for modes, verdict in self.predicates.items()]
        if not self.predicates:
            lines.append(
                "Rules serve ground goals and predicates that are declared :- learnable, "
                "and these queries have neither. A profile shows what to declare."
            )
        if self.rules:
            lines.append(f"\n{'hits':>6} {'gain':>11}  rule")
        for rule in self.rules[:_SHOWN]:
            gain = "" if rule.gain is None else _duration(rule.gain)
            text = rule.text if len(rule.text) <= _WIDTH else rule.text[:_WIDTH] + "…"
            lines.append(f"{rule.hits:>6,} {gain:>11}  {text}")
        if count > _SHOWN:
            lines.append(f"and {count - _SHOWN:,} more")
        return "\n".join(lines)


@dataclass(frozen=True)
class ProfileEntry:
    """One predicate of a profile.

    Attributes:
        seconds: The CPU time to the first answers of its calls, with all that they call.
        share: That time as a part of the whole.
        advice: ``declare``, ``declared``, ``several`` (answers) or ``partial`` (arguments).
        declaration: The line that would make it learnable, where the advice is ``declare``.
    """

    predicate: str
    calls: int
    seconds: float
    share: float
    advice: str
    declaration: str | None


@dataclass(frozen=True, repr=False)
class Profile(_Report):
    """Where some queries spend their CPU `seconds`. Its `entries` come slowest first.

    Attributes:
        routes: For the goal and each predicate that it reaches, whether a large table of such
            rows would be decided by SQL or by Prolog, and why. It is empty without rows.
    """

    queries: int
    seconds: float
    entries: tuple[ProfileEntry, ...]
    routes: dict[str, str]

    @property
    def suggestions(self) -> list[str]:
        """The declarations worth trying: of predicates that take a fifth of the time or more."""
        return [e.declaration for e in self.entries if e.declaration and e.share >= 0.2]

    def to_dict(self) -> dict[str, Any]:
        """Return the profile as JSON can hold it."""
        return asdict(self) | {"suggestions": self.suggestions}

    def __str__(self) -> str:
        shown = self.entries[:_SHOWN]
        width = max((len(entry.predicate) for entry in shown), default=0)
        lines = [f"{self.queries:,} queries take {_duration(self.seconds)}."]
        if shown:
            lines.append(f"\n{'time':>5} {'calls':>10}  predicate")
        for entry in shown:
            worth = entry.declaration if entry.declaration in self.suggestions else ""
            note = f"try {worth}" if worth else _ADVICE.get(entry.advice, "")
            line = f"{entry.share:>5.0%} {entry.calls:>10,}  {entry.predicate:<{width}}  {note}"
            lines.append(line.rstrip())
        others = [f"  {name}  {route}" for name, route in self.routes.items() if route != "SQL"]
        if self.routes:
            lines.append(f"\nA large table is decided by SQL{', except:' if others else '.'}")
        lines += others
        return "\n".join(lines)

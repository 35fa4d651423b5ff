"""Forward chaining."""

import re
from functools import cached_property

from zoglog.errors import InputError
from zoglog.knowledge.closure import Closure, Lineage
from zoglog.knowledge.core import Core
from zoglog.terms import Term

__all__ = ["Deriving"]

_MOST_KEPT = 4


class Deriving(Core):
    """Forward chaining."""

    @cached_property
    def _lineages(self) -> dict[tuple[str, ...], Lineage]:
        """The closures that a later `derive` may update, the least recently used first."""
        return {}

    def derive(
        self,
        *names: str,
        max_rounds: int = 250_000,
        max_firings: int = 10_000_000,
        timeout: float | None = None,
    ) -> Closure:
        """Derive every fact of the named predicates and of what they depend on.

        A name is ``"needs"`` or ``"needs/2"``. With none, the whole program is derived. After facts
        were added or removed, deriving the same names again does only the work that they cause.

        Args:
            names: The predicates to derive.
            max_rounds: How deep a recursion that makes new values may go.
            max_firings: How many values such recursions may make.
            timeout: The seconds that it may take.

        Raises:
            InputError: A clause cannot run forward. The message has its line and the reason.
            PrologError: A rule raised an error. The message has the rule and its bindings.
            LimitError: A predicate keeps growing.
        """
        limits = {"max_rounds": max_rounds, "max_firings": max_firings}
        for option, limit in limits.items():
            if type(limit) is not int or limit < 1:
                raise InputError(f"{option} is a whole number above 0, not {limit!r}.")
        wanted = [_indicator(name) for name in names]
        key = tuple(sorted(set(names)))
        with self._session.lock:
            kept = self._lineages
            lineage = kept.pop(key, None) or Lineage(self._session)
            kept[key] = lineage
            if len(kept) > _MOST_KEPT:
                del kept[next(iter(kept))]
            return lineage.derive(wanted, [Term(*limit) for limit in limits.items()], timeout)


def _indicator(name: object) -> object:
    if not isinstance(name, str):
        raise InputError(f"derive takes names, such as 'needs' or 'needs/2'; not {name!r}.")
    found = re.fullmatch(r"(.+)/(\d{1,4})", name)
    return Term("/", found[1], int(found[2])) if found else name

"""Clausal form."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from zoglog.arguments import choice
from zoglog.errors import InputError
from zoglog.files import PathLike, suffix, write_text
from zoglog.logic.displayed import Displayed
from zoglog.logic.sources import Formulas, ask, source
from zoglog.sentences import counted

__all__ = ["ClausalForm", "to_cnf"]

_TITLES = {
    "input": "formula",
    "definitions": "name subformulas",
    "implications": "remove implications",
    "negations": "move negations in",
    "standardise": "standardise apart",
    "skolemise": "Skolemise",
    "universals": "drop universals",
}
_FORMATS = {".txt": "text", ".p": "tptp", ".ax": "tptp", ".tptp": "tptp"} | dict.fromkeys(
    (".cnf", ".dimacs"), "dimacs"
)


@dataclass(frozen=True)
class ClausalForm(Displayed):
    """Clauses, and the steps that led to them.

    Attributes:
        clauses: Each clause's literals, as text.
        steps: The title and the result of each step, from the formula to the distribution.
    """

    clauses: tuple[tuple[str, ...], ...]
    steps: tuple[tuple[str, str], ...] = field(repr=False)
    _request: tuple[object, object] = field(repr=False, compare=False)

    def __len__(self) -> int:
        return len(self.clauses)

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return iter(self.clauses)

    def __str__(self) -> str:
        width = max(len(title) for title, _ in self.steps) + 2
        lines = [f"{title:{width}}{formula}" for title, formula in self.steps]
        count = counted(len(self), "clause")
        return "\n".join([*lines, "", count, *(f"  {_disjunction(c)}" for c in self)])

    def to_dict(self) -> dict[str, Any]:
        """Return the steps and the clauses, for JSON."""
        steps = [{"step": title, "formula": formula} for title, formula in self.steps]
        return {"steps": steps, "clauses": list(map(list, self.clauses))}

    def to_tptp(self) -> str:
        """Return the clauses as a TPTP file."""
        return str(ask("cnf_text", *self._request, "tptp"))

    def to_dimacs(self) -> str:
        """Return propositional clauses as a DIMACS file, whose comments name the atoms."""
        return str(ask("cnf_text", *self._request, "dimacs"))

    def to_text(self, format: str = "text") -> str:
        """Return the content of a file in the format ``text``, ``tptp`` or ``dimacs``."""
        writers = {"text": lambda: f"{self}\n", "tptp": self.to_tptp, "dimacs": self.to_dimacs}
        return writers[choice("format", format, writers)]()

    def save(self, path: PathLike, format: str | None = None) -> None:
        """Write a file, by default in the format of its extension: .txt, .p or .cnf."""
        if format is None and suffix(path) not in _FORMATS:
            raise InputError(f"Cannot tell the format of {path}. Use {', '.join(_FORMATS)}.")
        write_text(path, self.to_text(format or _FORMATS[suffix(path)]))


def _disjunction(clause: tuple[str, ...]) -> str:
    return " | ".join(clause) or "false"


def to_cnf(
    formulas: Formulas, *, definitional: bool | None = None, timeout: float | None = None
) -> ClausalForm:
    """Return clauses that are satisfiable exactly if `formulas` are.

    A TPTP problem's conjecture is negated. With `definitional`, subformulas get names, so that
    the clauses grow linearly. By default that happens where distribution would give more than
    256 clauses.

    Raises:
        InputError: A formula has a syntax error.
        LimitError: `definitional` is False, and there would be over 100,000 clauses.

    Examples:
        >>> to_cnf("forall x. man(x) -> exists y. mother(y, x)").clauses
        (('~man(x)', 'mother(sk1(x), x)'),)
    """
    request = (source(formulas), "auto" if definitional is None else bool(definitional))
    result = ask("to_cnf", *request, timeout=timeout)
    clauses = tuple(map(tuple, result["clauses"]))
    several = len(clauses) > 1
    conjuncts = [
        f"({_disjunction(c)})" if several and len(c) > 1 else _disjunction(c) for c in clauses
    ]
    steps = [(_TITLES[name], formula) for name, formula in result["steps"]]
    return ClausalForm(clauses, (*steps, ("distribute", " & ".join(conjuncts) or "true")), request)

"""Rules from examples. This gathers the examples, and ``prolog/zoglog/induction`` searches."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from itertools import compress
from typing import Any

from zoglog.arguments import whole
from zoglog.bridge.wire import Rows
from zoglog.errors import InputError, suggestion
from zoglog.knowledge.goals import checked_text
from zoglog.knowledge.program import Program
from zoglog.terms import Term
from zoglog.values import label as label_of

__all__ = ["InducedRule", "Theory", "induce", "settings"]

_YES = frozenset({"true", "yes", "1"})
_NO = frozenset({"false", "no", "0"})


@dataclass(frozen=True)
class InducedRule:
    """A learned clause, the examples that it covers, and those of them that it gets wrong."""

    clause: str
    covered: tuple[str, ...] = field(repr=False)
    wrong: tuple[str, ...] = field(repr=False)

    def __str__(self) -> str:
        return self.clause


@dataclass(frozen=True, repr=False)
class Theory:
    """What `KnowledgeBase.induce` learned. It is true if it has rules.

    Attributes:
        text: The program, with its figures as comments. It is also ``str(theory)``.
        rules: Its clauses, apart from those of invented predicates.
        wrong: The examples that the whole program gets wrong.
        accuracy: The share of the examples that it gets right.
        held_out: How many examples were held out. None are, of fewer than 20.
        held_out_accuracy: The share of those that rules learned without them got right.
        timed_out: The search was cut short.
        notes: What else there is to know, such as why nothing fits.
    """

    text: str
    rules: tuple[InducedRule, ...]
    wrong: tuple[str, ...]
    accuracy: float
    held_out: int
    held_out_accuracy: float | None
    timed_out: bool
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        return bool(self.rules)

    def to_dict(self) -> dict[str, Any]:
        """Return the attributes, as JSON can hold them."""
        return asdict(self)


def settings(
    predicates: str | Iterable[str] | None,
    ignore: str | Iterable[str],
    max_rules: int,
    max_conditions: int,
    holdout: float,
    random_state: int,
) -> list[Term]:
    """Return the options of ``induce/4``."""
    if not (isinstance(holdout, int | float) and 0 <= holdout < 1):
        raise InputError(f"holdout is a share from 0 up to 1, such as 0.2; not {holdout!r}.")
    only = [] if predicates is None else [Term("predicates", _indicators("predicates", predicates))]
    return [
        *only,
        Term("ignore", _indicators("ignore", ignore)),
        Term("max_rules", whole("max_rules", max_rules, 1)),
        Term("max_conditions", whole("max_conditions", max_conditions, 1)),
        Term("holdout", holdout),
        Term("seed", whole("random_state", random_state, 0)),
    ]


def _indicators(option: str, names: str | Iterable[str]) -> list[str | Term]:
    found: list[str | Term] = []
    for given in names if isinstance(names, Iterable) and not isinstance(names, str) else [names]:
        if not isinstance(given, str):
            raise InputError(f'{option} has names such as "parent" or "parent/2", not {given!r}.')
        name, _, arity = given.rpartition("/")
        found.append(Term("/", name, int(arity)) if name and arity.isdecimal() else given)
    return found


def induce(
    program: Program,
    positive: Any,
    negative: Any,
    label: str | None,
    value: object,
    options: list[Term],
    timeout: float | None,
) -> Theory:
    """Do what `KnowledgeBase.induce` describes."""
    start, limit = time.monotonic(), program.session.limit(timeout)
    examples: object
    if label is not None:
        examples, left_out = _rows(program, checked_text(positive), negative, label, value)
        options = [*options, Term("label_column", label), Term("unlabelled", left_out)]
    elif value is not None:
        raise InputError("value= is one of a table's labels. Name their column with label=.")
    elif positive is None and negative is None:
        examples = "own"
    else:
        examples = Term("goals", _texts(positive), _texts(negative))
    if limit is not None:
        # The search stops by itself, and the call's limit is for a goal that never returns. A
        # base's own limit is a promise, so then the search must leave time for the scoring.
        seconds, limit = (0.7 * limit, limit) if timeout is None else (limit, 2 * limit + 10)
        options = [*options, Term("timeout", max(0.0, seconds - (time.monotonic() - start)))]
    text, goals, rules, wrong, (right, held), notes, timed_out = program.call(
        "host/api/induction", "induced", examples, options, timeout=limit
    )
    missed = _members(goals, wrong)
    return Theory(
        text,
        tuple(
            InducedRule(c, _members(goals, some), _members(goals, bad)) for c, some, bad in rules
        ),
        missed,
        1 - len(missed) / len(goals),
        held,
        right / held if held else None,
        timed_out,
        tuple(notes),
    )


def _members(goals: Sequence[str], bits: str) -> tuple[str, ...]:
    return tuple(compress(goals, map("1".__eq__, reversed(f"{int(bits, 16):b}"))))


def _texts(goals: Any) -> list[str]:
    given = [] if goals is None else [goals] if isinstance(goals, str | Term) else goals
    is_list = isinstance(given, Iterable) and not hasattr(given, "columns")
    listed: list[Any] = list(given) if is_list else [given]
    if not all(isinstance(goal, str | Term) for goal in listed):
        raise InputError("The examples are lists of goals. With a table, name its label= column.")
    return [checked_text(goal, name="An example") for goal in listed]


def _rows(program: Program, goal: str, source: Any, label: str, value: object) -> tuple[Any, int]:
    """Return a table's examples as ``induced/4`` takes them, and how many rows give none."""
    from zoglog.tables import read_table
    from zoglog.tables.table import squeezed

    if source is None:
        raise InputError("label= names a column, so give a goal and then the table.")
    variables = program.call("host/queries", "variable_names", goal)
    exact = program.call("program/decimals", "exact_base")
    table = read_table(source, exact=exact, expected=[*variables, label], lazy=True)
    columns = {squeezed(name): name for name in table.names}
    if (answers := columns.get(squeezed(label))) is None:
        hint = suggestion(label, table.names) or f" Its columns are: {', '.join(table.names)}."
        raise InputError(f"The table has no column {label!r}.{hint}")
    bound = [name for name in variables if columns.get(squeezed(name), answers) != answers]
    free = [name for name in variables if name not in bound]
    if not bound or len(free) > (value is None):
        raise InputError(
            f"No column binds {' or '.join(free) or 'a variable'} in {goal}. Name the variables "
            f"after the columns, apart from one for the label: {', '.join(table.names)}."
        )
    cells = [table.column(answers), *(table.column(columns[squeezed(name)]) for name in bound)]
    rows = [row for row in zip(*cells, strict=True) if None not in row]
    if not free:
        truths = _truths({row[0] for row in rows}, answers, value)
        rows = [(truths[row[0]], *row[1:]) for row in rows]
    return [goal, bound, (*free, "none")[0], Rows(rows)], len(table) - len(rows)


def _truths(labels: set[Any], column: str, value: object) -> dict[Any, bool]:
    words = {each: label_of(each).strip().casefold() for each in labels}
    listed = ", ".join(sorted(map(label_of, labels))[:8])
    if value is None:
        if not set(words.values()) <= _YES | _NO:
            raise InputError(
                f"The labels in {column} are not yes and no, but {listed}. Say which one means yes "
                "with value= (--value), or give the goal a variable for the label."
            )
        return {each: word in _YES for each, word in words.items()}
    wanted = label_of(value).strip().casefold()
    if wanted not in words.values():
        raise InputError(f"No row has the label {value!r} in {column}. The labels are: {listed}.")
    return {each: word == wanted for each, word in words.items()}

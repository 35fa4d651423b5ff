"""Questions about uncertain facts. Prolog grounds each, and `zoglog.probabilistic` weighs it."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from zoglog.arguments import Seed, generator, whole
from zoglog.bridge.wire import without_collection
from zoglog.errors import InputError, located, warn
from zoglog.files import suffix
from zoglog.knowledge.goals import Goal, checked_text
from zoglog.knowledge.program import Program, read_source
from zoglog.probabilistic import Choice, Fit, World
from zoglog.probabilistic.exact import likeliest, marginals
from zoglog.probabilistic.ground import Ground
from zoglog.probabilistic.reading import read_findings, read_ground
from zoglog.probabilistic.sampling import estimates
from zoglog.probabilistic.task import Budget
from zoglog.sentences import listed
from zoglog.terms import Term
from zoglog.values import folded, is_missing, label

__all__ = ["Asking"]

_FILE = "host/api/probabilistic"
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_NOTHING_TO_LEARN = "There is nothing to learn: no t(_):: clause bears on the examples."
_Goals = Goal | Iterable[Goal] | None
_Evidence = Mapping[Goal, object] | None


class Asking:
    """One question to a program. Its clock starts now."""

    def __init__(self, program: Program, memory_mb: int | None, timeout: float | None) -> None:
        self._program, self._timeout = program, timeout
        memory = (
            program.session.memory_mb if memory_mb is None else whole("memory_mb", memory_mb, 1)
        )
        self._budget = Budget(program.session.limit(timeout), memory)

    @without_collection()
    def probabilities(
        self, goals: _Goals, evidence: _Evidence, samples: int | None, random_state: Seed
    ) -> dict[str, Any]:
        """Do what `KnowledgeBase.probabilities` describes."""
        ground, asked, findings, _ = self._ground(goals, evidence, "atoms")
        atoms = list(asked.values())
        if samples is None:
            return dict(zip(asked, marginals(ground, atoms, findings, self._budget), strict=True))
        how = whole("samples", samples, 1), generator(random_state), self._budget
        return dict(zip(asked, estimates(ground, atoms, findings, *how), strict=True))

    def most_probable(self, goals: _Goals, evidence: _Evidence) -> World:
        """Do what `KnowledgeBase.most_probable` describes."""
        ground, asked, findings, described = self._ground(goals, evidence, "choices")
        probability, made, truths = likeliest(ground, [*asked.values()], findings, self._budget)
        choices = []
        for choice, outcome in sorted(made.items()):
            source, heads = described[choice - 1]
            chosen = heads[outcome] if outcome < len(heads) else None
            choices.append(
                Choice(tuple(heads), chosen, ground.distributions[choice][outcome], source)
            )
        choices.sort(key=lambda each: _place(each.source))
        return World(probability, choices, dict(zip(asked, truths, strict=True)))

    def learn(self, examples: Any, most_rounds: int, random_state: Seed) -> Fit:
        """Do what `KnowledgeBase.learn_probabilities` describes."""
        from zoglog.probabilistic.learning import learn

        how = generator(random_state), whole("max_rounds", most_rounds, 1), self._budget
        sent, cases, kinds = self._program.call(
            _FILE, "ground_examples", _examples(examples), timeout=self._timeout
        )
        if not any(key for _, key, *_ in kinds):
            raise InputError(_NOTHING_TO_LEARN)
        learned = learn(sent, [marks for marks, *_ in kinds], cases, *how)
        found = (_Kind._make([*k, w]) for k, w in zip(kinds, learned.distributions, strict=True))
        tuned = sorted((kind for kind in found if kind.key), key=lambda kind: _place(kind.source))
        session, kept = self._program.session, [[k.key, k.weights] for k in tuned if k.weights]
        if not kept:
            raise InputError(_NOTHING_TO_LEARN)
        session.change(_FILE, "keep_weights", session.root, kept, timeout=self._timeout)
        if idle := [str(kind).removesuffix(".\n") for kind in tuned if not kind.weights]:
            warn(f"No example bears on {listed(idle, most=3)}, so that is not learned.")
        return Fit(_parameters(tuned), list(map(str, tuned)), *learned[1:])

    def _ground(
        self, goals: _Goals, evidence: _Evidence, detail: str
    ) -> tuple[Ground, dict[str, int], dict[int, bool], list[Any]]:
        given = [goals] if isinstance(goals, str | Term) else goals
        if not (given is None or isinstance(given, Iterable)):
            raise InputError(f"goals is Prolog text or a list of it, not {goals!r}.")
        texts = None if given is None else [checked_text(goal) for goal in given]
        case = "own" if evidence is None else _case(evidence)
        sent, instances, literals, choices = self._program.call(
            _FILE, "ground_question", "own" if texts is None else texts, case, detail,
            timeout=self._timeout,
        )  # fmt: skip
        ground, asked = read_ground(sent), {}
        if goals is None and not instances and (detail == "atoms" or not literals):
            raise InputError("There is nothing to ask. Name a goal, or add query/1 to the program.")
        for index, (is_ground, atoms) in enumerate(instances):
            for atom in atoms:
                asked[texts[index] if texts and is_ground else ground.names[atom]] = atom
        return ground, asked, read_findings(ground, literals), choices


class _Kind(NamedTuple):
    """A clause that was learned, as ``ground_examples/3`` describes it, with any weights."""

    marks: list[str]
    key: str
    source: str | None
    heads: list[str]
    body: str
    written: list[str]
    weights: list[float]

    @property
    def condition(self) -> str:
        return "" if self.body == "true" else f" :- {self.body}"

    def __str__(self) -> str:
        numbers = (f"{weight:.8f}".rstrip("0").removesuffix(".") for weight in self.weights)
        before = numbers if self.weights else self.written
        heads = (f"{n}::{head}" for n, head in zip(before, self.heads, strict=False))
        return f"{'; '.join(heads)}{self.condition}.\n"


def _parameters(kinds: list[_Kind]) -> dict[str, float]:
    """Name each weight by its head, and by as much more as tells it apart."""
    rivals, parameters = Counter(head for kind in kinds for head in kind.heads), {}
    for kind in kinds:
        for mark, head, weight in zip(kind.marks, kind.heads, kind.weights, strict=False):
            if mark != "fixed":
                name = head if rivals[head] == 1 else head + kind.condition
                while name in parameters:
                    name += f" % {kind.source}"
                parameters[name] = weight
    return parameters


def _place(source: str | None) -> tuple[str, int]:
    file, _, line = (source or "").rpartition(":")
    return file, int(line) if line.isdigit() else 0


def _case(evidence: object) -> list[list[object]]:
    """Return findings as Prolog takes them. One whose value is missing is not observed."""
    if not isinstance(evidence, Mapping):
        raise InputError(f'Evidence is a dict such as {{"rain": True}}, not {evidence!r}.')
    case: list[list[object]] = []
    for goal, value in evidence.items():
        if not is_missing(value):
            text = checked_text(goal)
            if (truth := _TRUTHS.get(label(value).strip().lower())) is None:
                raise InputError(f"The evidence on {text} must be True or False, not {value!r}.")
            case.append([text, truth])
    return case


def _heading_goal(heading: str) -> str:
    """Read a heading that cannot be Prolog's, such as ``Mains Down``, as ``mains_down``."""
    name, bracket, rest = heading.partition("(")
    if name[:1].isupper() and re.fullmatch(r"[\w ]+", name):
        return folded(name).replace(" ", "_") + bracket + rest
    return heading


def _examples(examples: Any) -> list[Any]:
    if isinstance(examples, str | os.PathLike) and suffix(examples) in (".ev", ".pl", ".txt"):
        found, line = [], 1
        for text in re.split(r"(?m)^[ \t]*-{3,}[ \t]*$", read_source(examples)):
            found += [Term("text", Path(examples).name, line, text)] * bool(text.strip())
            line += text.count("\n")
        return found
    if not (isinstance(examples, list | tuple) and all(isinstance(e, Mapping) for e in examples)):
        from zoglog.tables import read_table

        table = read_table(examples, header=True)
        rows = zip(*map(table.column, table.names), strict=True)
        goals = list(map(_heading_goal, table.names))
        if len(set(goals)) < len(goals):
            goals = list(table.names)
        examples = [dict(zip(goals, row, strict=True)) for row in rows]
    cases = []
    for number, example in enumerate(examples, 1):
        with located(f"Example {number}"):
            cases.append(_case(example))
    return cases

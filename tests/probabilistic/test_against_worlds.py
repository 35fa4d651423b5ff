"""Random small programs, against enumerating their worlds."""

import random
from contextlib import suppress
from itertools import product
from math import prod

import pytest

from zoglog import KnowledgeBase
from zoglog.errors import ImpossibleEvidenceError
from zoglog.probabilistic import exact
from zoglog.probabilistic.diagram import Diagram
from zoglog.probabilistic.junction import Junction
from zoglog.probabilistic.sweep import Sweep


class Program:
    """Clauses are (heads, body): heads have (probability or None, atom), a body (sign, atom)."""

    def __init__(self, seed, recursion):
        rng = random.Random(seed)
        count = rng.randint(3, 9)
        self.stratum = [0, *sorted(rng.choice([1, 2, 2, 3]) for _ in range(count - 1))]
        self.clauses, worlds = [], 1
        for head in [*range(count), *rng.choices(range(1, count), k=rng.randint(1, 8))]:
            atoms = [head, *rng.choices(range(head, count), k=rng.choice([0, 0, 0, 1, 2]))]
            if (rng.random() < 0.3 and worlds > 1) or worlds * (len(atoms) + 1) > 300:
                heads = [(None, head)]
            else:
                cuts = sorted(rng.choices([0, *range(1, 10), *range(1, 11)], k=len(atoms)))
                shares = [(b - a) / 10 for a, b in zip([0, *cuts], cuts, strict=False)]
                heads, worlds = list(zip(shares, atoms, strict=True)), worlds * (len(atoms) + 1)
            self.clauses.append((heads, self._body(rng, head, heads[0][0] is None, recursion)))
        self.atoms = range(count)
        self.evidence = {a: rng.random() < 0.6 for a in rng.sample(self.atoms, rng.randrange(3))}
        self.goals = rng.sample(self.atoms, rng.choice([1, 2, count]))

    def _body(self, rng, head, certain, recursion):
        level = self.stratum[head]
        lower = [a for a, s in enumerate(self.stratum) if s < level]
        same = [a for a, s in enumerate(self.stratum) if s == level]
        if recursion == "none":
            lower, same = range(head), []
        most = {"none": 0, "linear": 1, "any": 2}[recursion]
        body = [(True, a) for a in rng.choices(same, k=rng.randint(0, most))] if same else []
        if lower:
            size = rng.choice([0, 1, 1, 2, 3] if body or not certain else [1, 2, 2, 10])
            body += [(rng.random() < 0.7, a) for a in rng.choices(lower, k=size)]
        return body

    def __str__(self):
        lines = []
        for heads, body in self.clauses:
            left = "; ".join(f"a({a})" if p is None else f"{p}::a({a})" for p, a in heads)
            right = ", ".join(f"a({a})" if sign else f"\\+a({a})" for sign, a in body)
            lines.append(f"{left} :- {right or 'true'}.")
        return "\n".join(lines)

    def worlds(self):
        """Yield each world's probability, its outcomes and its true atoms."""
        options = [
            [(1, heads[0][1])]
            if heads[0][0] is None
            else [*heads, (round(1 - sum(p for p, _ in heads), 9), None)]
            for heads, _ in self.clauses
        ]
        for outcomes in product(*options):
            true = set()
            for turn in self.atoms:  # a negated atom is settled before the turn of its user
                before = None
                while true != before:
                    before = set(true)
                    for (_, atom), (heads, body) in zip(outcomes, self.clauses, strict=True):
                        if heads[0][1] <= turn and all((a in true) == s for s, a in body):
                            true.add(atom)
            yield prod(p for p, _ in outcomes), outcomes, true

    def bearing_clauses(self):
        atoms, before = {*self.goals, *self.evidence}, None
        while atoms != before:
            before = set(atoms)
            clauses = [i for i, c in enumerate(self.clauses) if atoms & {a for _, a in c[0]}]
            atoms |= {a for i in clauses for _, a in self.clauses[i][1]}
        return clauses


def chance(worlds, findings):
    return sum(p for p, _, true in worlds if all((a in true) == v for a, v in findings.items()))


METHODS = {
    "junction": ("none", Junction),
    "sweep without cycles": ("none", lambda task: Sweep(task).compile()),
    "sweep": ("linear", lambda task: Sweep(task).compile()),
    "diagram": ("any", lambda task: Diagram(task, 1e6)),
}


@pytest.fixture(params=METHODS)
def recursion(request, monkeypatch):
    recursion, method = METHODS[request.param]
    chosen = exact.compiled
    monkeypatch.setattr(
        exact, "compiled", lambda task: method(task) if task.part.clauses else chosen(task)
    )
    return recursion


def cases(recursion, seeds):
    for seed in seeds:
        program = Program(seed, recursion)
        with KnowledgeBase() as kb:
            kb.tell(str(program))
            goals = [f"a({atom})" for atom in program.goals]
            evidence = {f"a({atom})": holds for atom, holds in program.evidence.items()}
            yield program, list(program.worlds()), kb, goals, evidence


SEEDS = 40


def test_probabilities_are_those_of_the_worlds(recursion):
    for program, worlds, kb, goals, evidence in cases(recursion, range(SEEDS)):
        if total := chance(worlds, program.evidence):
            agreeing = [w for w in worlds if chance([w], program.evidence)]
            expected = [chance(agreeing, {atom: True}) / total for atom in program.goals]
            found = kb.probabilities(goals, evidence)
            assert list(found.values()) == pytest.approx(expected, abs=1e-12), str(program)
            continue
        with pytest.raises(ImpossibleEvidenceError) as raised:
            kb.probabilities(goals, evidence)
        named = {int(goal[2:-1]): holds for goal, holds in raised.value.findings.items()}
        assert not chance(worlds, named)
        assert all(chance(worlds, {a: named[a] for a in named if a != left}) for left in named)


@pytest.mark.parametrize("recursion", ["sweep"], indirect=True)
def test_a_path_that_needs_no_guess_has_the_probability_of_its_worlds(recursion):
    for seed in range(SEEDS):
        rng, program = random.Random(seed), Program(seed, recursion)
        arcs = [(0, 1), (1, 0), *(rng.choices(range(5), k=2) for _ in range(5))]
        program.atoms = range(5)
        program.clauses = [([(rng.randint(1, 9) / 10, a)], [(True, b)]) for a, b in arcs]
        program.clauses += [([(0.3, a)], []) for a in rng.sample(range(5), 2)]
        program.clauses += [
            ([(None, a)], [(True, rng.randrange(5))]) for a in rng.sample(range(5), 2)
        ]
        with KnowledgeBase() as kb:
            kb.tell(str(program))
            found = kb.probabilities("a(0)")["a(0)"]
        assert found == pytest.approx(chance(program.worlds(), {0: True})), str(program)


def test_the_most_probable_world_is_the_heaviest(recursion):
    for program, worlds, kb, goals, evidence in cases(recursion, range(SEEDS, 2 * SEEDS)):
        if not (total := chance(worlds, program.evidence)):
            continue
        world = kb.most_probable(goals, evidence)
        # A clause that can no longer change anything is left out, with its weight.
        made = {int(choice.source.split(":")[1]) - 1: choice for choice in world.choices}

        def weight(outcomes, true, among, clauses=program.clauses):
            active = (i for i in among if all((a in true) == s for s, a in clauses[i][1]))
            return prod(outcomes[i][0] for i in active)

        agreeing = [w for w in worlds if chance([w], program.evidence)]
        best = max(weight(o, true, program.bearing_clauses()) for _, o, true in agreeing)
        assert world.probability >= best / total - 1e-12, str(program)
        same = [
            (p, outcomes, true)
            for p, outcomes, true in worlds
            if p
            and all(
                (c.chosen, pytest.approx(c.probability))
                == (None if outcomes[i][1] is None else f"a({outcomes[i][1]})", outcomes[i][0])
                for i, c in made.items()
            )
        ]
        assert same, str(program)
        assert all(chance([w], program.evidence) for w in same), str(program)
        assert all(
            [a in true for a in program.goals] == [*world.goals.values()] for *_, true in same
        )
        assert world.probability == pytest.approx(
            prod(c.probability for c in made.values()) / total
        )


def test_reasons_are_true_of_the_worlds(recursion):
    checked = 0
    for program, worlds, kb, goals, evidence in cases(recursion, range(2 * SEEDS, 3 * SEEDS)):
        given = ", ".join(goal if holds else f"\\+{goal}" for goal, holds in evidence.items())
        with suppress(ImpossibleEvidenceError):
            why = kb.why(f"prob({goals[0]}, [{given}], P)")
            assert kb.verify(why)
            agreeing = [w for w in worlds if chance([w], program.evidence)]
            goal = {program.goals[0]: True}
            for step in why.walk():
                if step.goal.startswith("proof("):
                    assert 0 < step.data["probability"] <= chance(worlds, goal) + 1e-12
                if "if_true" not in step.data:
                    continue
                clause, atom = int(step.source.split(":")[1]) - 1, int(step.goal[2:-1])
                if [a for _, a in program.clauses[clause][0]].count(atom) == 1:
                    checked += 1
                    for key, so in (("if_true", True), ("if_false", False)):
                        some = [w for w in agreeing if (w[1][clause][1] == atom) == so]
                        expected = chance(some, goal) / chance(some, {})
                        assert step.data[key] == pytest.approx(expected, abs=1e-9), str(program)
    assert checked > 10


def test_estimates_are_within_their_errors():
    for program, worlds, kb, goals, evidence in cases("any", range(30)):
        if (total := chance(worlds, program.evidence)) > 0.01:
            agreeing = [w for w in worlds if chance([w], program.evidence)]
            found = kb.probabilities(goals, evidence, samples=20_000)
            for atom, (value, error, _) in zip(program.goals, found.values(), strict=True):
                assert abs(value - chance(agreeing, {atom: True}) / total) < 4.5 * error


def clauses_with_variables(rng):
    """Return (heads, body) for p0 to p3 over two values. Tests may come before X is bound."""
    clauses = [(["p0(a)"], "true"), (["p0(b)"], "true")]
    for level in (1, 1, 2, 2, 3):
        calls = [f"p{rng.randrange(level)}({rng.choice('XXXab_')})" for _ in range(2)]
        body = [rng.choice(["\\+ ", "\\+ ", ""]) + call.replace("_", "X") for call in calls]
        body += [rng.choice(["true", "true", "var(X)", "X \\= a", f"\\+ p{level - 1}(_)"])]
        body += ["member(X, [a, b])"]
        rng.shuffle(body)
        clauses.append(([f"p{level}(X)"], ", ".join(body)))
    clauses[2][0].append("p2(X)")
    return clauses


@pytest.mark.parametrize("seed", range(25))
def test_a_goal_means_what_prolog_makes_of_it_in_each_world(seed):
    rng = random.Random(seed)
    clauses = clauses_with_variables(rng)
    uncertain = [0, 1, 2, rng.randrange(3, len(clauses))]
    calls = [f"p{level}({x})" for level in (1, 2, 3) for x in "ab_"]
    goals = [*calls, *(f"{rng.choice(calls)}, \\+ {rng.choice(calls)}" for _ in range(4))]
    questions = "".join(f"q({n}) :- {goal}.\n" for n, goal in enumerate(goals))
    problog, prolog, choices = questions, questions + ":- discontiguous p1/1, p2/1.\n", []
    for n, (heads, body) in enumerate(clauses):
        chance_of = "0.4::" * (n in uncertain)
        problog += f"{'; '.join(chance_of + head for head in heads)} :- {body}.\n"
        key = f"{n}-{heads[0][3]}"
        for outcome, head in enumerate(heads):
            chosen = f", b_getval(world, W), memberchk({key}-{outcome}, W)" * (n in uncertain)
            prolog += f"{head} :- {body}{chosen}.\n"
        for each in dict.fromkeys(key.replace("X", x) for x in "ab" if n in uncertain):
            options = [(0.4, f"{each}-{outcome}") for outcome in range(len(heads))]
            choices.append([*options, (1 - 0.4 * len(heads), "none")])
    worlds = (f"{prod(p for p, _ in w)}-[{','.join(c for _, c in w)}]" for w in product(*choices))
    with KnowledgeBase() as kb, KnowledgeBase() as plain:
        kb.tell(problog)
        plain.tell(f"{prolog}worlds([{','.join(worlds)}]).")
        found = kb.probabilities([f"q({n})" for n in range(len(goals))])
        answers = kb.probabilities("p3(X)")
        found |= {f"(p3(X), X == {x})": answers.get(f"p3({x})", 0) for x in "ab"}
        for goal, probability in found.items():
            holds = f"worlds(_L), member(_P-_W, _L), b_setval(world, _W), \\+ \\+ {goal}"
            expected = plain.once(f"aggregate_all(sum(_P), ({holds}), Sum)")["Sum"]
            assert probability == pytest.approx(expected), (problog, goal)

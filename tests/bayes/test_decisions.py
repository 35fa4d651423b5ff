import pickle
from itertools import product

import numpy as np
import pytest

from zoglog.bayes import BayesNet, ImpossibleEvidenceError, InfluenceDiagram
from zoglog.errors import InputError


@pytest.fixture
def roof(examples):
    return InfluenceDiagram.read(examples / "roof" / "roof.net")


def random_diagram(seed):
    random, diagram = np.random.default_rng(seed), InfluenceDiagram()
    for name in ["c0", "c1", "d0", "c2", "c3", "d1", "c4", "d2"]:
        parents = [each for each in diagram.variables if random.random() < 0.35]
        if name[0] == "d":
            diagram.add_decision(name, [0, 1], parents)
        else:
            diagram.add(name, [0, 1], parents, random.dirichlet([1, 1], [2] * len(parents)))
    causes = diagram.variables
    for name in ("u0", "u1"):
        parents = random.permutation(causes)[:3].tolist()
        diagram.add_utility(name, parents, random.normal(0, 50, (2, 2, 2)))
    return diagram


def worlds(diagram, evidence):
    """Each joint state that agrees with the evidence, with its probability and its utility."""
    names = [name for name in diagram.variables if name[0] != "u"]
    for states in product([0, 1], repeat=len(names)):
        at = dict(zip(names, states, strict=True))
        if evidence.items() <= at.items():
            cell = {n: tuple(at[p] for p in diagram.parents(n)) for n in diagram.variables}
            chance = np.prod([diagram.table(n)[cell[n]][at[n]] for n in names if n[0] == "c"])
            yield at, chance, sum(diagram.table(n)[cell[n]] for n in ("u0", "u1"))


def decision_tree(diagram, evidence, peek=()):
    """Roll back the whole decision tree."""
    steps = [n for d in ("d0", "d1", "d2") for n in (*diagram.parents(d), d)]

    def value(cases, steps):
        if not steps:
            return np.array([sum(p * u for _, p, u in cases), sum(p for _, p, _ in cases)])
        parts = [[case for case in cases if case[0][steps[0]] == state] for state in (0, 1)]
        values = [value(part, steps[1:]) for part in parts if part]
        return max(values, key=lambda each: each[0]) if steps[0][0] == "d" else sum(values)

    total, chance = value(list(worlds(diagram, evidence)), [*peek, *steps])
    return total / chance


def test_solutions_equal_the_decision_tree():
    for seed in range(20):
        diagram = random_diagram(seed)
        solution = diagram.solve()
        assert solution.expected_utility == pytest.approx(decision_tree(diagram, {}))
        followed = sum(
            chance * utility
            for at, chance, utility in worlds(diagram, {})
            if all(
                policy.choices.get(tuple(at[name] for name in policy.observed)) == at[decision]
                for decision, policy in solution.policies.items()
            )
        )
        assert followed == pytest.approx(solution.expected_utility)
        gain = decision_tree(diagram, {}, ["c1"]) - solution.expected_utility
        assert diagram.value_of_information("c1") == pytest.approx(gain, abs=1e-9)
        evidence = {"d0": 1, "c2": 0, "c0": 1}
        expected = {option: decision_tree(diagram, evidence | {"d1": option}) for option in (0, 1)}
        assert diagram.best_decision(evidence).utilities == pytest.approx(expected)


def test_the_oil_wildcatter(data):
    path = data / "networks" / "oil_wildcatter.bifxml"
    diagram = InfluenceDiagram.read(path)
    solution = diagram.solve()
    assert solution.expected_utility == 22.5
    assert solution.policies["Testing"].choices == {(): "Yes"}
    drilling = solution.policies["Drilling"].choices
    assert [states for states, option in drilling.items() if option == "No"] == [("Yes", "diffuse")]
    assert diagram.value_of_information("OilContents") == 32.5
    with pytest.raises(InputError, match=r"InfluenceDiagram\.read"):
        BayesNet.read(path)


def test_the_next_open_decision_is_chosen_and_explained(roof):
    assert roof.best_decision().utilities == {"order": 8.6, "skip": 4}
    evidence = {"survey": "order", "report": "bad", "roof": None}
    choice = roof.best_decision(evidence)
    assert (choice.decision, choice.option, choice.expected_utility) == (
        "purchase",
        "walk_away",
        -1,
    )
    why = roof.explain(evidence)
    assert "best option for purchase is walk_away" in why.text
    assert why.children[1].data["expected_utility"] == pytest.approx(
        (0.08 * 15 - 0.17 * 40) / 0.25 - 1
    )


def test_bad_questions_are_named(roof):
    with pytest.raises(InputError, match="report depends on the decision survey"):
        roof.solve({"report": "bad"})
    with pytest.raises(ImpossibleEvidenceError, match="survey = skip and report = bad"):
        roof.best_decision({"survey": "skip", "report": "bad"})
    with pytest.raises(InputError, match="No decision is open"):
        roof.best_decision({"survey": "skip", "purchase": "buy"})
    with pytest.raises(InputError, match="not known before survey"):
        roof.value_of_information("report")
    with pytest.raises(InputError, match="fee is a utility"):
        roof.solve({"fee": 0})
    with pytest.raises(InputError, match="utility fee cannot be a parent"):
        roof.add("x", [0, 1], ["fee"])


@pytest.mark.parametrize("extension", ["net", "xmlbif"])
def test_a_diagram_is_written_read_and_pickled(roof, tmp_path, extension):
    roof.add_utility("constant", [], 2).write(tmp_path / f"d.{extension}")
    again = pickle.loads(pickle.dumps(InfluenceDiagram.read(tmp_path / f"d.{extension}")))
    assert again.solve() == roof.solve()
    assert again.solve().expected_utility == 10.6
    with pytest.raises(InputError, match="BIF cannot hold"):
        roof.write(tmp_path / "d.bif")

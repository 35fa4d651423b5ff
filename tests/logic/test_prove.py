import csv
import json
import pickle
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.logic.formulas import first_order, text, truth
from zoglog import Explanation, Term
from zoglog.errors import InputError, TimeLimitError, VerificationError
from zoglog.logic import prove, to_cnf, verify_refutation

GROUP = ["e * x = x", "inv(x) * x = e", "(x * y) * z = x * (y * z)"]
ENDLESS = ["~(x < x)", "x < y & y < z -> x < z", "x < s(x)", "x < y -> f(x) < f(y)"]


@pytest.fixture
def cat(examples):
    return examples / "curiosity" / "curiosity.p"


def test_who_killed_the_cat(cat):
    verdict = prove(cat)
    assert verdict.summary == "% SZS status Theorem for curiosity\n% Answer: Who = curiosity"
    steps = list(verdict.proof.walk())
    assert {step.kind for step in steps} == {"inference", "fact"}
    assert {"village.ax:2", "curiosity.p:7"} <= {step.source for step in steps}
    assert pickle.loads(pickle.dumps(verdict)) == verdict


def test_answers():
    family = ["parent(ann, bob)", "parent(bob, cy)", "parent(bob, di)"]
    found = prove(family, "parent(ann, P) & parent(P, C)").answers
    assert sorted(found, key=str) == [{"P": "bob", "C": "cy"}, {"P": "bob", "C": "di"}]
    either = prove("p(a) | p(f(b))", "exists x. p(x)")
    assert (either.answers, either.alternatives) == ([], [[{"x": "a"}, {"x": Term("f", "b")}]])
    nameless = prove("exists x. p(x)", "exists y. p(y)")
    assert nameless and nameless.answers == []


def test_equality():
    verdict = prove([*GROUP, "x * x = e"], "x * y = y * x")
    assert {"superposition", "demodulation"} <= {s.data["rule"] for s in verdict.proof.walk()}


def test_the_smallest_group_with_an_element_that_is_not_its_own_inverse():
    assert prove(GROUP, "x * x = e").model.size == 3


def test_statuses_without_a_conjecture():
    assert prove(["p", "~p"]).status == "Unsatisfiable"
    assert prove(["p", "q"]).status == "Satisfiable"
    assert prove("p").status == "CounterSatisfiable"
    assert "contradict each other" in prove(["p", "~p"], "q").summary


def test_different_numbers_and_strings_differ():
    assert prove('fof(a, conjecture, 1 != 2 & "a" != "b" & "1" != 1).')
    assert prove("fof(a, conjecture, a != b).").status == "CounterSatisfiable"


def test_a_limit_is_neither_yes_nor_no():
    verdict = prove(ENDLESS, "f(a) < a", timeout=0.3)
    assert (verdict.status, verdict.decided, verdict.proof) == ("Timeout", False, None)
    with pytest.raises(TimeLimitError):
        bool(verdict)
    assert prove("p | ~p").status == "Theorem"


def test_names_that_look_like_connectives_stay_names():
    problem = "fof(a, axiom, and(a, b) & false & ~true & not(a)). fof(b, conjecture, ~ ~not(a))."
    assert verify_refutation(prove(problem).proof, problem)
    assert prove("fof(a, axiom, false).").status == "Satisfiable"


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        ("tff(a, axiom, p).", "tff is not supported"),
        ("fof(a, axiom, $less(1, 2)).", r"\$less is not supported"),
        ("fof(a, axiom, p($sum(1, 2))).", r"\$sum is not supported"),
        ("fof(a, axiom, 1/2 = 2/4).", "Rational"),
        ("fof(a, fi_domain, p).", "role fi_domain"),
        ("fof(a, axiom, p(X)).", "Column 17: the variable X has no quantifier"),
        ("cnf(a, axiom, ? [X] : p(X)).", "no quantifiers"),
        ("fof(a, axiom, p).\nfof(b, axiom, q)", 'Line 2, column 17: expected "."'),
        ("include('nowhere.ax').", "cannot find the included file"),
        ("nowhere.p", "Cannot read nowhere.p"),
    ],
)
def test_what_is_not_supported_is_refused(problem, message):
    with pytest.raises(InputError, match=message):
        prove(problem)


def test_tptp_features(tmp_path, monkeypatch):
    (tmp_path / "Axioms").mkdir()
    (tmp_path / "Axioms" / "A.ax").write_text(
        "fof(1, axiom, p, file('x', y), [a(b)]).\ncnf(q,axiom,q)."
    )
    monkeypatch.setenv("TPTP", str(tmp_path))
    (tmp_path / "sub").mkdir()
    path = tmp_path / "sub" / "one.p"
    goals = "/* both */ fof(a, conjecture, p <= $true). fof(b, conjecture, ~(q ~| $false))."
    path.write_text(f"include('{tmp_path}/Axioms/A.ax').\r\n{goals}", encoding="utf-16")
    assert prove(path).status == "Theorem"
    path.write_text(f"include('../Axioms/A.ax', [1]). {goals}")
    assert prove(path).status == "CounterSatisfiable"
    path.write_text("include('../Axioms/A.ax', [absent]).")
    with pytest.raises(InputError, match="no formula named absent"):
        prove(path)
    path.write_text("include('one.p').")
    with pytest.raises(InputError, match="includes itself"):
        prove(path)


def test_a_refutation_that_was_stored_still_verifies(cat):
    assert verify_refutation(Path(__file__).parent / "formats" / "refutation-1.json", cat)


def test_any_changed_step_is_caught(cat):
    rows = prove(cat).proof.steps()
    for index in range(1, len(rows)):
        forged = [list(row) for row in rows]
        forged[index][1] = "kills(tuna, jack)"
        with pytest.raises(VerificationError, match="Step"):
            verify_refutation(Explanation.from_steps(forged), cat)
    with pytest.raises(VerificationError, match="not among the formulas"):
        verify_refutation(Explanation.from_steps(rows), "kills(jack, tuna)")
    with pytest.raises(VerificationError, match="not a refutation"):
        verify_refutation(Explanation.from_steps(rows).children[0], cat)


def random_problems(count):
    rng = random.Random(6)
    for _ in range(count):
        goal, *axioms = [first_order(rng, rng.randint(2, 5)) for _ in range(rng.randint(3, 9))]
        lines = [f"fof(a{i}, axiom, {text(axiom, True)})." for i, axiom in enumerate(axioms)]
        yield axioms, goal, "\n".join([*lines, f"fof(goal, conjecture, {text(goal, True)})."])


def test_random_verdicts_come_with_evidence():
    statuses = set()
    for axioms, goal, problem in random_problems(150):
        verdict = prove(problem)
        statuses.add(verdict.status)
        if verdict:
            assert verify_refutation(Explanation.from_dict(verdict.proof.to_dict()), problem)
        else:
            assert all(truth(axiom, verdict.model) for axiom in axioms)
            assert not truth(goal, verdict.model)
    assert statuses == {"Theorem", "CounterSatisfiable"}


@pytest.mark.skipif(not shutil.which("eprover"), reason="E is not installed")
def test_statuses_and_clausal_forms_agree_with_e():
    def refuted_by_e(problem):
        command = ["eprover", "--auto", "--silent", "--cpu-limit=1"]
        said = subprocess.run(command, input=problem, text=True, capture_output=True).stdout
        status = re.search(r"SZS status (\w+)", said)[1]
        return None if status == "ResourceOut" else not status.endswith("Satisfiable")

    agreed = 0
    for number, (_, _, problem) in enumerate(random_problems(40)):
        clauses = to_cnf(problem, definitional=number % 2 == 0).to_tptp()
        found = {bool(prove(problem)), refuted_by_e(problem), refuted_by_e(clauses)}
        assert len(found - {None}) == 1, problem
        agreed += len(found) == 1
    assert agreed >= 30


def test_the_pelletier_problems_and_the_non_theorems(data):
    with (data / "tptp" / "status.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    for row in rows:
        expected = row["expected_status"].replace("ContradictoryAxioms", "Theorem")
        if row["file"].startswith("pelletier") or expected.endswith("Satisfiable"):
            assert prove(data / "tptp" / row["file"], timeout=60).status == expected, row["file"]


def test_command(cli, cat, tmp_path):
    saved = tmp_path / "proof.json"
    done = cli("prove", cat, "-o", saved)
    assert done.exit_code == 0 and done.stdout.startswith("% SZS status Theorem for curiosity\n")
    assert cli("prove", cat, "--verify", saved).exit_code == 0
    assert cli("prove", "p", "--verify", saved).exit_code == 2
    no = cli("prove", "p(b)", "--given", "p(a)", "--json")
    assert no.exit_code == 1 and json.loads(no.stdout)["model"]["size"] == 2
    late = cli(
        "prove", "f(a) < a", "--given", " & ".join(f"({a})" for a in ENDLESS), "--timeout", 0.2
    )
    assert (late.exit_code, late.stdout) == (2, "% SZS status Timeout\n")

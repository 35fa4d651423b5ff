import json
import random
from functools import reduce

import pytest

from tests.logic.formulas import assignments, propositional, satisfiable, text, truth
from zoglog.errors import InputError, LimitError
from zoglog.logic import prove, to_cnf

EQUIVALENCES = reduce(lambda inner, i: f"(p{i} <-> {inner})", range(1, 31), "p0")


def test_each_step_of_the_textbook_example():
    assert dict(to_cnf("∀x [∀y Animal(y) ⇒ Loves(x,y)] ⇒ ∃y Loves(y,x)").steps[1:]) == {
        "remove implications": (
            "forall x. ~(forall y. ~Animal(y) | Loves(x, y)) | (exists y. Loves(y, x))"
        ),
        "move negations in": (
            "forall x. (exists y. Animal(y) & ~Loves(x, y)) | (exists y. Loves(y, x))"
        ),
        "standardise apart": (
            "forall x. (exists y. Animal(y) & ~Loves(x, y)) | (exists y1. Loves(y1, x))"
        ),
        "Skolemise": "forall x. (Animal(sk1(x)) & ~Loves(x, sk1(x))) | Loves(sk2(x), x)",
        "drop universals": "(Animal(sk1(x)) & ~Loves(x, sk1(x))) | Loves(sk2(x), x)",
        "distribute": (
            "(Animal(sk1(x)) | Loves(sk2(x), x)) & (~Loves(x, sk1(x)) | Loves(sk2(x), x))"
        ),
    }


def test_new_names_avoid_the_users():
    assert to_cnf(["exists x. p(x)", "~p(sk1)", "sk2"]).clauses[0] == ("p(sk3)",)
    assert to_cnf("def1 | a & b", definitional=True).clauses[0] == ("def1", "def2")
    renamed = to_cnf("(forall x. p(x)) | (forall x. forall x1. r(x, x1))")
    assert renamed.clauses == (("p(x)", "r(x2, x1)"),)


def test_nested_equivalences_stay_small():
    assert len(to_cnf(EQUIVALENCES)) <= 4 * 30
    assert len(to_cnf(EQUIVALENCES.replace("p1", "true & p1"), definitional=True)) <= 8 * 30
    with pytest.raises(LimitError, match="definitional"):
        to_cnf(EQUIVALENCES, definitional=False)


def test_truth_and_falsity():
    assert to_cnf("p | ~p").clauses == ()
    assert to_cnf("false").clauses == ((),)


@pytest.mark.parametrize("definitional", [False, True])
def test_each_assignment_extends_to_a_model_exactly_if_it_was_one(definitional):
    rng = random.Random(3)
    for _ in range(120):
        formula = propositional(rng, 4, 4 if definitional else 3)
        clauses = list(to_cnf(text(formula), definitional=definitional))
        for row in assignments(["p0", "p1", "p2", "p3"]):
            units = [("~" * (not value) + atom,) for atom, value in row.items()]
            assert satisfiable(clauses + units) == truth(formula, row)


def test_dimacs():
    lines = to_cnf("p(a) <-> (q | r)").to_dimacs().splitlines()
    assert lines == ["c 1 p(a)", "c 2 q", "c 3 r", "p cnf 3 3", "-1 2 3 0", "-2 1 0", "-3 1 0"]
    with pytest.raises(InputError, match="propositional"):
        to_cnf("forall x. p(x)").to_dimacs()


def test_tptp_output_reads_back():
    written = to_cnf(["Né(x) -> x != 'l\\'un'", "Né('l\\'un')"]).to_tptp()
    assert written.splitlines()[0] == "cnf(c1, axiom, ~'N<U+00E9>'(X) | X != 'l\\'un')."
    assert prove(written).status == "Unsatisfiable"


def test_command(cli, tmp_path, examples):
    assert "remove implications  ~p | q" in cli("cnf", "p -> q").stdout
    assert json.loads(cli("cnf", "p -> q", "r", "--json").stdout)["clauses"] == [["~p", "q"], ["r"]]
    assert cli("cnf", "p", "--format", "dimacs").stdout == "c 1 p\np cnf 1 1\n1 0\n"
    cli("cnf", examples / "curiosity" / "curiosity.p", "-o", tmp_path / "out.p")
    assert prove(tmp_path / "out.p").status == "Unsatisfiable"
    assert cli("cnf", "p", "-o", tmp_path / "out.doc").exit_code == 2
    failed = cli("cnf", "p ->")
    assert failed.exit_code == 2 and "Column 5" in failed.stderr

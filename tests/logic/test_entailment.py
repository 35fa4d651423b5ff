import random
from itertools import combinations, islice

import pytest

from tests.logic.formulas import assignments, propositional, satisfiable, text, truth
from zoglog.errors import InputError, LimitError, TimeLimitError
from zoglog.logic import entails, learning_constraints, models, truth_table

PADDING = [f"pad{i}" for i in range(20)]  # enough atoms for the SAT solver to take over


def pigeons(holes):
    birds, places = range(holes + 1), range(holes)
    return [" | ".join(f"at({b}, {h})" for h in places) for b in birds] + [
        f"~at({a}, {h}) | ~at({b}, {h})" for h in places for a, b in combinations(birds, 2)
    ]


@pytest.mark.parametrize("padding", [[], PADDING])
def test_models_and_entailment_agree_with_brute_force(padding):
    rng = random.Random(4)
    for _ in range(80):
        premise, conclusion = propositional(rng, 5, 4), propositional(rng, 5, 2)
        found = models([text(premise), *padding])
        atoms = [atom for atom in found.atoms if atom not in padding]
        expected = [tuple(row.values()) for row in assignments(atoms) if truth(premise, row)]
        assert sorted(tuple(model[atom] for atom in atoms) for model in found) == expected
        rows = assignments([f"p{i}" for i in range(5)])
        result = entails([text(premise), *padding], text(conclusion))
        assert result.holds == all(truth(conclusion, r) for r in rows if truth(premise, r))
        if not result:
            assert truth(premise, result.counter_model)
            assert not truth(conclusion, result.counter_model)


def test_the_solver_agrees_with_dpll_near_the_threshold():
    rng = random.Random(5)
    seen = set()
    for _ in range(25):
        clauses = [
            [rng.choice(["", "~"]) + f"p{i}" for i in rng.sample(range(40), 3)] for _ in range(172)
        ]
        found = models([" | ".join(clause) for clause in clauses])
        seen.add(bool(found))
        assert bool(found) == satisfiable(clauses)
        for model in islice(found, 3):
            assert all(any(model[x.lstrip("~")] != (x[0] == "~") for x in c) for c in clauses)
    assert seen == {True, False}


def test_a_search_with_restarts_and_forgetting():
    assert entails(pigeons(7), "false")


def test_nested_equivalences_in_either_order():
    atoms = [f"p{i}" for i in range(31)]
    assert entails(" <-> ".join(atoms), " <-> ".join(reversed(atoms)))


def test_two_hundred_atoms():
    chain = [f"p{i} -> p{i + 1}" for i in range(199)]
    assert entails(chain, "p0 -> p199")
    assert entails(chain, "p199 -> p0").counter_model["p199"]
    assert len(models(chain)) == 201


def test_models_are_found_as_needed():
    endless = models(" | ".join(f"p{i}" for i in range(200)))
    assert len({tuple(model.values()) for model in islice(endless, 100)}) == 100
    assert str(endless).endswith("...")


def test_tables():
    assert str(truth_table("p -> q")) == "p  q  p -> q\n" + "\n".join(
        ["F  F    T", "F  T    T", "T  F    F", "T  T    T"]
    )
    assert str(models("p & ~p")) == "no models"
    with pytest.raises(LimitError, match="at most 16 atoms"):
        truth_table(PADDING)
    with pytest.raises(InputError, match="propositional"):
        models("forall x. p(x)")


def test_first_order_formulas_and_equations_go_to_the_prover():
    assert entails(["a = b", "p(a)"], "p(b)")
    model = entails("p(a)", "p(X)").counter_model
    assert set(model.predicates["p"].values()) == {True, False}


def test_running_out_of_time_is_not_a_no():
    with pytest.raises(TimeLimitError):
        entails(pigeons(14), "false", timeout=0.2)


def test_the_notebooks_world_meets_all_four_but_two_vacuously():
    found = learning_constraints(
        ["pointu -> perce", "perce -> tue"], "pointu -> tue", "pointu", "tue"
    )
    assert found.satisfied == ("induction", "ebl", "rbl", "kbil") and found.consistent
    assert (found.induction.vacuous, found.ebl.vacuous) == (None, None)
    assert "already entails" in found.rbl.vacuous and "already entails" in found.kbil.vacuous


@pytest.mark.parametrize(
    ("world", "satisfied"),
    [
        (([], "sharp -> kills", "sharp & long", "kills"), ("induction", "rbl", "kbil")),
        ((["cuts -> kills"], "sharp -> cuts", "sharp", "kills"), ("kbil",)),
        ((["a -> b"], "a -> b", "c", "d"), ("ebl", "rbl")),
        (([], "Sharp(x) -> Kills(x)", "Sharp(Stick)", "Kills(Stick)"), ("induction", "kbil")),
        (
            (
                "from(X, C) & from(Y, C) & speaks(X, L) -> speaks(Y, L)",
                "from(X, brazil) -> speaks(X, portuguese)",
                "from(ana, brazil)",
                "speaks(ana, portuguese)",
            ),
            ("induction", "rbl", "kbil"),
        ),
    ],
)
def test_worlds_where_the_constraints_differ(world, satisfied):
    found = learning_constraints(*world)
    assert found.satisfied == satisfied
    assert found.ebl or found.ebl.counter_model is not None


def test_an_inconsistent_background_is_reported():
    found = learning_constraints(["a", "~a"], "h", "d", "c")
    assert not found.consistent and not found.induction
    assert "contradict" in found.ebl.vacuous
    assert str(found).startswith("The background is inconsistent")

from pathlib import Path

import pytest

from zoglog import Explanation, KnowledgeBase, ZoglogError
from zoglog.bayes import BayesNet
from zoglog.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::zoglog.errors.ZoglogWarning")

PEOPLE = "id,email,age\nann,,30\nbob,,\ncy,c@x,70\ndee,c@x,20\n"
SAME = "same(A, B) :- person{id: A, email: E}, person{id: B, email: E}, A @< B."


@pytest.fixture
def kb(tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    kb = KnowledgeBase()
    kb.add_facts("person", tmp_path / "people.csv")
    return kb


@pytest.mark.parametrize("table", ["", ":- table same/2.\n"])
def test_two_missing_cells_never_match(kb, table):
    kb.tell(table + SAME)
    assert list(kb.ask("same(A, B)")) == [{"A": "cy", "B": "dee"}]
    assert kb.derive().rows("same") == [("cy", "dee")]
    assert not kb.holds("person(ann, A, _), person(bob, B, _), (A = B ; A == B)")
    groups = [(a["E"], a["N"]) for a in kb.ask("aggregate(count, person{email: E}, N)")]
    assert groups == [("c@x", 2), (None, 1), (None, 1)]


def test_cells_of_separate_loads_do_not_match():
    kb = KnowledgeBase()
    for name in ("ann", "bob"):
        kb.add_facts("email", [("x", name, None)])
    assert not kb.holds("email(_, ann, E), email(_, bob, E)")


def test_missing_tests_for_one(kb):
    assert [a["P"] for a in kb.ask("person{id: P, email: _E}, missing(_E)")] == ["ann", "bob"]
    assert kb.holds("missing(X), \\+ missing(_), \\+ missing(none)", X=None)


USES = ["A >= 65", "_ is A + 1", "A @>= 65", "f(A) @< f(1)", "compare(_, A, 1)", "A \\= 1"]
USES += ["succ(A, _)", "aggregate_all(max(X), member(X, [1, A]), _)"]
USES += ["A \\== 1", "\\+ A < 18", "msort([A, 1], _)", "age_on(A, date(2020, 1, 1), _)"]


@pytest.mark.parametrize("use", USES)
def test_an_error_names_the_cell_and_the_rule(kb, use):
    kb.tell(f"top(P) :- old(P).\nold(P) :- person{{id: P, age: A}}, {use}.", name="r.pl")
    cell = "people.csv row 3, column age"
    with pytest.raises(ZoglogError, match=f"{cell}.* old/1 at r.pl:2"):
        kb.holds("top(bob)")
    with pytest.raises(ZoglogError, match=cell):
        kb.holds(f"person{{id: bob, age: A}}, {use}")
    kb.retract("person{id: P}", P="ann"), kb.retract("person{email: 'c@x'}")
    with pytest.raises(ZoglogError, match=f"(?s)(?=.*r.pl:2).*{cell}"):
        kb.derive()


def test_none_is_not_ordered_either():
    kb = KnowledgeBase()
    with pytest.raises(ZoglogError, match="A missing value"):
        kb.holds("@(none) @>= 65")
    kb.tell("savings(a, @(none)).\nok(P) :- savings(P, S), S =< 16000.")
    with pytest.raises(ZoglogError, match="ok/1 at told:2"):
        kb.holds("ok(a)")


def test_a_rule_that_spells_none_fails_loudly_whichever_comes_first(kb):
    rule = "reachable(P) :- person(P, E, _), \\+ E == @(none)."
    with pytest.raises(InputError, match=r"told:1.*missing\(X\)"):
        kb.tell(rule)
    with pytest.raises(InputError, match="spells"):
        kb.holds("person(_, @(none), _)")
    other = KnowledgeBase()
    other.tell(rule)
    other.add_facts("person", [("ann", "a@x", 1)])
    with pytest.raises(InputError, match="told:1 spells"):
        other.add_facts("person", [("bob", None, 1)])
    assert list(other.ask("reachable(P)")) == [{"P": "ann"}]


@pytest.mark.parametrize("use", USES)
def test_explaining_raises_the_same_error(kb, use):
    kb.tell(f"top(P) :- old(P).\nold(P) :- person{{id: P, age: A}}, {use}.", name="r.pl")
    with pytest.raises(ZoglogError, match=r"people.csv row 3, column age.* old/1 at r.pl:2"):
        kb.why("top(bob)")


def test_a_proof_shows_a_missing_cell_and_verifies(kb):
    kb.tell("unreachable(P) :- person{id: P, email: E}, missing(E).\n" + SAME)
    why = kb.why("unreachable(ann)")
    assert "person{id: ann, email: missing}" in str(why)
    for each in why, kb.why("same(ann, bob)"), kb.why("person(bob, E, 1)"):
        assert kb.verify(Explanation.from_dict(each.to_dict()))


def test_a_learned_rule_refuses_what_the_theory_refuses(kb):
    kb.tell("adult(P) :- person{id: P, age: A}, A \\== 17.\nok(S) :- S \\= banned.")
    kb.learned.add(kb.generalize("adult(ann)"))
    kb.learned.add(kb.generalize("ok(fine)"))
    for goal, values in ("adult(bob)", {}), ("ok(S)", {"S": None}):
        with pytest.raises(ZoglogError, match="missing"):
            kb.holds(goal, **values)


def test_blank_cells_of_a_batch_are_missing_cells():
    rows = [{"A": None, "B": None}, {"A": "x", "B": "x"}]
    assert KnowledgeBase().ask_many("A = B", rows) == [None, {}]


def test_models_determinations_and_consultations_do_not_know_a_missing_cell():
    kb = KnowledgeBase()
    kb.attach("net", BayesNet.read(Path(__file__).parents[2] / "kb/claims/cause.bif"))
    kb.add_facts("mould", [("c1", None)])
    seen = kb.once("mould(c1, _M), probability(net, leak=sudden, [mould=_M], P)")
    assert seen == kb.once("probability(net, leak=sudden, [mould= @(none)], P)")

    kb.add_facts("nationality", [("al", None), ("bo", None), ("cy", "br"), ("di", "br")])
    kb.add_facts("language", [("al", "fr"), ("cy", "pt"), ("di", None)])
    kb.tell(":- determines(nationality/2, language/2).")
    assert not kb.holds("language(bo, _)")
    assert kb.holds("language(di, pt)")

    kb.add_facts("age", [("al", None)])
    kb.tell(":- askable(age/2).\nadult(P) :- age(P, A), \\+ missing(A), A >= 18.")
    assert kb.interview("adult(al)", lambda question: 30)


def test_a_version_1_proof_with_a_missing_cell_opens_and_verifies():
    steps = [
        {"kind": "rule", "goal": "known(ann)", "holds": True, "source": "told:1", "children": [1]},
        {"kind": "fact", "goal": "person(ann, @(none))", "holds": True, "source": "person row 1"},
    ]
    why = Explanation.from_dict({"format": "zoglog-explanation", "version": 1, "steps": steps})
    assert "person(ann, missing)" in str(why)
    kb = KnowledgeBase()
    kb.add_facts("person", [("ann", None)])
    kb.tell("known(P) :- person(P, _).")
    assert kb.verify(why)
    kb.add_facts("person", [("ann", 1)], replace=True)
    with pytest.raises(ZoglogError):
        kb.verify(why)

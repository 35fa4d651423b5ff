import json
import pickle

import pytest

from zoglog import KnowledgeBase, ZoglogError
from zoglog.errors import InputError

RULES = """:- use_module(library(plunit)).
:- dynamic seen/1.
rate(I, 20) :- I < 100.
rate(I, 40) :- I >= 100.
"""
TESTS = [
    "test(a) :- rate(5, 20), !.",
    "test(b) :- rate(5, 40).",
    "test(c, R == 20) :- rate(5, R), !.",
    "test(d, [true(R =:= 40)]) :- rate(5, R), !.",
    "test(e, fail) :- rate(5, 40).",
    "test(f, [fail]) :- rate(5, _).",
    "test(g, all(X == [1, 2])) :- member(X, [1, 2]).",
    "test(h, all(X == [1, 2])) :- member(X, [2, 1]).",
    "test(i, set(X == [1, 2])) :- member(X, [2, 1, 2]).",
    "test(j, error(type_error(_, _))) :- rate(a, _).",
    "test(k, throws(oops)) :- throw(other).",
    "test(l, throws(oops)) :- true.",
    "test(m) :- throw(oops).",
    "test(n, forall(member(I, [1, 200]))) :- once(rate(I, 20)).",
    "test(o, [setup(assertz(user:seen(1))), cleanup(retract(user:seen(1)))]) :- seen(1).",
    "test(p, fail) :- seen(_).",
    "test(q, blocked(later)) :- fail.",
    "test(r, condition(fail)) :- fail.",
    "test(s) :- assertion(rate(5, 40)).",
    "test(t, [nondet, X == 2]) :- member(X, [1, 2]).",
    "test(u) :- helper(3).",
    "test(v) :- assertz(user:seen(2)), seen(3).",
    "test(w) :- X #= 1 + 2, X == 3.",
    "test(x, fixme(soon)) :- fail.",
]


def block(tests, unit="rate"):
    return f":- begin_tests({unit}).\n{tests}\n:- end_tests({unit}).\n"


def test_the_verdicts_are_those_of_plunit(tmp_path, swipl):
    file = tmp_path / "r.pl"
    file.write_text(RULES + block("\n".join([":- use_module(library(clpfd)). helper(3).", *TESTS])))
    names = [test[5] for test in TESTS]
    failing = swipl(
        "assertz(user:message_hook(_, _, _)), "
        f"findall(T, (member(T, [{', '.join(names)}]), "
        "\\+ with_output_to(string(_), run_tests(rate:T))), Ts), "
        "atomic_list_concat(Ts, Text), write(Text), halt(0)",
        file,
        library=False,
    )
    kb = KnowledgeBase(file)
    trial = kb.test()
    assert "".join(each.name[5] for each in trial.failures) == failing == "bdfhklmnstv"
    assert [each.name[5] for each in trial.outcomes if each.status == "skipped"] == list("qrx")
    failures = {each.name: each for each in trial.failures}
    assert failures["rate:b"].source == "r.pl:8" and "100" in failures["rate:b"].why.reason
    assert failures["rate:d"].message == "the answer should be 40, but is 20"
    assert all(failures[f"rate:{name}"].why is not None for name in "dfsv")
    assert not kb.holds("seen(_)") and not kb.holds("current_predicate(helper/1)")
    assert kb.test() == trial == pickle.loads(pickle.dumps(kb)).test()


@pytest.mark.parametrize("sandbox", [False, True])
def test_a_block_that_cannot_run_fails(sandbox):
    for text, cause in [("test(a) :- foo(.", "Syntax"), ("test(a, wrong(1)).", "not an option")]:
        kb = KnowledgeBase(sandbox=sandbox)
        kb.tell(block(text))
        assert cause in kb.test().failures[0].message
    with pytest.raises(ZoglogError, match="end_tests"):
        kb.tell(":- begin_tests(open). test(a).")


def test_a_sandbox_checks_its_tests(tmp_path):
    kb = KnowledgeBase(sandbox=True)
    kb.tell("p(1).\np(X) :- X > 1.\n" + block(f"test(a) :- p(2). test(b) :- tell('{tmp_path}/x')."))
    trial = kb.test(coverage=True)
    assert "sandbox" in trial.failures[0].message and not (tmp_path / "x").exists()
    assert len(trial.failures) == 1 and "p(X) :- X > 1" not in str(trial)
    with pytest.raises(ZoglogError, match="sandbox"):
        kb.tell(":- test_cases(p(X), 'cases.csv').")


def test_run_tests_fails_where_a_test_does(tmp_path, cli):
    file = tmp_path / "r.pl"
    file.write_text(RULES + block(TESTS[0], "good") + block(TESTS[1]) + ":- run_tests.\n")
    goals = ["run_tests", "run_tests(good)", "run_tests(rate:b)", "run_tests(nowhere)"]
    assert [cli("ask", file, goal).exit_code for goal in goals] == [1, 0, 1, 2]
    done = cli("test", file)
    assert done.exit_code == 1 and done.stdout.startswith("FAILED rate:b [r.pl:9]")
    assert done.stdout.endswith("1 passed, 1 failed.\n")
    file.write_text(RULES)
    assert cli("test", file).exit_code == 2


def test_a_modules_tests_see_what_it_does_not_export(tmp_path):
    (tmp_path / "m.pl").write_text(":- module(m, []).\nown(1).\n" + block("test(a) :- own(1)."))
    assert [each.status for each in KnowledgeBase(tmp_path / "m.pl").test().outcomes] == ["passed"]


def test_a_table_of_cases(tmp_path, cli):
    (tmp_path / "r.pl").write_text(
        "tax(Pay, Tax) :- Pay > 0, Tax is Pay * 0.1.\n:- test_cases(tax(Pay, Tax), 'cases.csv').\n"
    )
    (tmp_path / "cases.csv").write_text(
        "Pay,Holds,Expected tax\n3,yes,0.3\n0,no,\n10,yes,2\n-1,yes,\n5,no,\n,yes,\n7,,\n"
    )
    done = cli("test", tmp_path / "r.pl", "--json")
    found = json.loads(done.stdout)
    assert (done.exit_code, found["passed"], found["failed"], found["skipped"]) == (1, 2, 4, 1)
    assert [(each["source"], each["message"][:27]) for each in found["tests"][:3]] == [
        ("cases.csv row 4", "Tax should be 2, but is 1.0"),
        ("cases.csv row 5", "it should hold, but fails"),
        ("cases.csv row 6", "it should fail, but holds"),
    ]
    assert all(each["reason"] for each in found["tests"][:3])


def test_a_saved_audit_is_a_table_of_cases(kb, tmp_path):
    kb.tell("band(Age, f(adult)) :- Age >= 18.", name="r.pl")
    kb.audit("band(Age, Band)", {"Age": [17, 18, 70]}).save(tmp_path / "was.xlsx")
    assert kb.test("band(Age, Band)", tmp_path / "was.xlsx")
    kb.tell("band(Age, f(old)) :- Age >= 65. band(Age, f(adult)) :- Age >= 18.", name="r.pl")
    (failure,) = kb.test("band(Age, Band)", tmp_path / "was.xlsx").failures
    assert failure.message == "Band should be f(adult), but is f(old)"
    with pytest.raises(InputError, match="no expected results"):
        kb.test("band(Age, Band)", {"Age": [1]})
    with pytest.raises(InputError, match="neither true nor false"):
        kb.test("band(Age, Band)", {"Age": [1], "expected": ["adult"]})


def test_coverage_counts_use_under_negation_and_aggregates(tmp_path):
    lines = [
        ":- table near/1.",
        "ok(X) :- \\+ barred(X), aggregate_all(count, part(X, _), N), N > 0, near(X).",
        "barred(X) :- X > 8, \\+ pardoned(X).",
        "barred(X) :- X < 0.",
        "pardoned(9).",
        "pardoned(11).",
        "part(_, a).",
        "part(X, b) :- X > 5.",
        "part(X, c) :- X > 50.",
        "near(7) :- !, fail.",
        "near(_).",
    ]
    (tmp_path / "r.pl").write_text("\n".join([*lines, block("test(a, fail) :- ok(10).")]))
    kb = KnowledgeBase(tmp_path / "r.pl")
    trial = kb.test("ok(X)", {"X": [9, 7], "holds": [True, False]}, coverage=True)
    assert trial and trial.clauses == 10
    assert trial.unused == (
        ("r.pl:4", "barred(X) :- X < 0"),
        ("r.pl:6", "pardoned(11)"),
        ("r.pl:9", "part(X, c) :- X > 50"),
    )
    assert kb.verify(kb.why("ok(9)"))

"""Rules from examples. The oracle is the hidden policy, on cases that the learner has not seen."""

import datetime
import itertools
import json
import random
import subprocess
import time

import polars as pl
import pytest
from sklearn.tree import DecisionTreeClassifier

from zoglog import KnowledgeBase, Term, ZoglogError
from zoglog.logic import learning_constraints

pytestmark = pytest.mark.filterwarnings("ignore::zoglog.errors.ZoglogWarning")

FAMILY = """
parent(ann, bob). parent(ann, cat). parent(bob, dan). parent(bob, eve). parent(cat, fay).
parent(dan, gus). parent(eve, hal). parent(fay, ida). parent(gus, jo). parent(kim, bob).
female(ann). female(cat). female(eve). female(fay). female(ida). female(jo).
"""
PEOPLE = ["ann", "bob", "cat", "dan", "eve", "fay", "gus", "hal", "ida", "jo", "kim"]


def split(background, policy, goals):
    """Return the goals that hold under a policy, and those that do not."""
    with KnowledgeBase() as oracle:
        oracle.tell(background + policy)
        positive = [goal for goal in goals if oracle.holds(goal)]
    return positive, [goal for goal in goals if goal not in positive]


def pairs(name):
    return [f"{name}({a}, {b})" for a, b in itertools.product(PEOPLE, repeat=2)]


def cases(count, seed=0, start=0):
    r = random.Random(seed)
    return [
        {"id": n, "age": r.randrange(10, 80), "income": r.randrange(50) * 100,
         "town": r.choice(["york", "St Ives", "it's"]), "pets": r.randrange(3)}
        for n in range(start, start + count)
    ]  # fmt: skip


def learned(kb, goal, policy, rows, **options):
    kb.add_facts("person", rows)
    labels = [{"id": row["id"], "answer": policy(row)} for row in rows]
    theory = kb.induce(goal, labels, label="answer", **options)
    kb.tell(str(theory))
    return theory


def fresh_accuracy(kb, policy):
    fresh = cases(300, seed=1, start=5000)
    kb.add_facts("person", fresh)
    return sum(kb.holds("ok(Id)", Id=row["id"]) == policy(row) for row in fresh) / len(fresh)


@pytest.mark.parametrize(
    "policy",
    [
        "t(A, B) :- parent(A, C), parent(C, B), female(A).",
        "t(A, B) :- parent(A, B), \\+ female(B).",
        "t(A, B) :- parent(B, A). t(A, B) :- parent(A, B).",
        "t(A, B) :- parent(A, B). t(A, B) :- parent(A, C), t(C, B).",
    ],
)
def test_a_relation_is_recovered_and_runs_in_every_way(kb, policy):
    positive, negative = split(FAMILY, policy, pairs("t"))
    kb.tell(FAMILY)
    theory = kb.induce(positive, negative)
    assert not kb.holds("current_predicate(t/2)")
    kb.tell(str(theory))
    assert {f"t({each['A']}, {each['B']})" for each in kb.ask("t(A, B)")} == set(positive)
    assert kb.derive("t").count("t") == len(positive)
    assert kb.verify(kb.why(positive[-1]))
    assert {goal for rule in theory.rules for goal in rule.covered} == set(positive)
    assert (theory.accuracy, theory.wrong) == (1, ())
    assert len(theory.rules) <= 2


def test_a_clean_theory_meets_the_constraint_of_kbil(kb):
    facts = ["sharp(a)", "sharp(b)", "long(a)", "long(b)", "long(c)", "sharp(d)"]
    kb.tell(". ".join(facts))
    (rule,) = kb.induce(["kills(a)", "kills(b)"], ["kills(c)", "kills(d)"]).rules
    head, body = rule.clause.rstrip(".").split(" :- ")
    hypothesis = f"all(A, ({body.replace(', ', ' & ')}) -> {head})"
    assert "kbil" in learning_constraints([], hypothesis, facts, ["kills(a)", "kills(b)"]).satisfied


def test_thresholds_and_constants_are_found_in_named_columns(kb):
    def policy(row):
        return (row["age"] >= 18 and row["town"] == "it's") or row["income"] >= 4000

    theory = learned(kb, "ok(Id)", policy, cases(600))
    assert len(theory.rules) == 2 and "Income >= 4000." in str(theory)
    assert fresh_accuracy(kb, policy) > 0.98
    assert theory.held_out == 120 and theory.held_out_accuracy > 0.97


def test_numbered_cases_are_told_from_their_numbers(kb):
    rows = cases(100)
    kb.tell("".join(f"age({row['id']}, {row['age']}). " for row in rows))
    old = [Term("old", row["id"]) for row in rows if row["age"] > 60]
    others = [Term("old", row["id"]) for row in rows if row["age"] <= 60]
    assert [str(rule) for rule in kb.induce(old, others).rules] == ["old(A) :- age(A, B), B >= 61."]


def test_a_date_has_thresholds(kb):
    days = [datetime.date(2024, 1, 1) + datetime.timedelta(n) for n in range(300)]
    rows = [{"id": f"c{n}", "day": day} for n, day in enumerate([*days, None])]
    theory = learned(kb, "ok(Id)", lambda row: (row["day"] or days[0]).month > 6, rows, holdout=0)
    assert "Day @>= date(2024, 7, 1)" in str(theory)
    assert kb.derive("ok").count("ok") == sum(day.month > 6 for day in days)
    assert kb.verify(kb.why("ok(c299)")) and not kb.holds("ok(c300)")


def test_a_rule_that_calls_a_model_is_background(kb):
    rows = cases(60)
    tree = DecisionTreeClassifier().fit(pl.DataFrame({"age": [20, 40]}), ["low", "high"])
    kb.attach("risk", tree)
    kb.tell("risk(P, R) :- person{id: P, age: A}, predicts(risk, [age=A], R).")
    theory = learned(kb, "ok(Id)", lambda r: r["age"] > 30 and r["pets"] == 0, rows, ignore="age")
    assert "risk(Id, high)" in str(theory) and theory.accuracy == 1


def test_it_says_when_the_rules_are_no_better_than_a_guess(kb):
    r = random.Random(3)
    theory = learned(kb, "ok(Id)", lambda row: r.random() < 0.15, cases(150))
    assert "always giving the commonest answer does as well" in str(theory)


def test_a_rare_fact_is_noticed(kb):
    banned = [3, 501, 502, 997, 1203, 1999]
    kb.tell("".join(f"banned(p{n}). " for n in banned))
    labels = [{"id": f"p{n}", "ok": n not in banned} for n in range(2000)]
    assert "banned(Id)" in str(kb.induce("ok(Id)", labels, label="ok"))


def test_noise_is_not_learned(kb):
    def policy(row):
        return row["age"] >= 40 and row["pets"] > 0

    r = random.Random(2)
    theory = learned(kb, "ok(Id)", lambda row: policy(row) != (r.random() < 0.1), cases(600))
    assert fresh_accuracy(kb, policy) > 0.97
    assert 0.8 < theory.held_out_accuracy < 0.97
    assert len(theory.wrong) == round(600 * (1 - theory.accuracy))
    assert any(rule.wrong for rule in theory.rules)


def test_each_case_gets_exactly_one_of_several_classes(kb):
    def policy(row):
        return "Young one" if row["age"] < 20 else "rich" if row["income"] >= 3000 else "other"

    rows = cases(400)
    learned(kb, "band(Id, Band)", policy, rows)
    for row in rows:
        assert list(kb.ask("band(Id, B)", Id=row["id"])) == [{"B": policy(row)}]
    assert kb.derive("band").count("band") == len(rows)


def test_columns_may_be_the_arguments_themselves(kb):
    rows = [row | {"ok": row["age"] >= 30 and row["town"] != "york"} for row in cases(300)]
    kb.tell(str(kb.induce("ok(Age, Town)", rows, label="ok")))
    assert kb.holds("ok(50, 'St Ives')")
    assert not kb.holds("ok(50, york)") and not kb.holds("ok(20, 'St Ives')")


def test_the_label_column_and_ignored_ones_are_not_read(kb):
    rows = [row | dict.fromkeys(["ok", "copy"], row["age"] >= 30) for row in cases(200)]
    kb.add_facts("person", rows)
    (rule,) = kb.induce("ok(Id)", rows, label="OK", ignore="copy").rules
    assert rule.clause == "ok(Id) :- person{id: Id, age: Age}, Age >= 30."


def test_a_missing_cell_satisfies_no_comparison_and_a_missing_label_is_left_out(kb):
    rows = [row | ({"age": None} if row["id"] % 7 == 0 else {}) for row in cases(200)]

    def policy(row):
        return None if row["id"] == 1 else row["age"] is not None and row["age"] < 40

    theory = learned(kb, "ok(Id)", policy, rows)
    assert theory.accuracy == 1 and not kb.holds("ok(7)")
    assert theory.notes == ("Rows that lack a label or a value for the goal were left out: 1.",)


def test_rules_and_functions_are_background(kb):
    kb.predicate(lambda n: n % 3 == 0, name="triple", pure=True)
    kb.tell("even(N) :- N mod 2 =:= 0.")
    numbers = range(1, 60)
    theory = kb.induce(*([f"f({n})" for n in numbers if (n % 6 == 0) == s] for s in (True, False)))
    kb.tell(str(theory))
    assert [n for n in range(600, 620) if kb.holds("f(N)", N=n)] == [600, 606, 612, 618]


@pytest.mark.parametrize(
    ("background", "function"),
    [
        ("plus_(A, B, C) :- C is A + B.", sum),
        ("succ_(A, B) :- B is A + 1.", len),
        ("odd(N) :- N mod 2 =:= 1.", lambda items: [n for n in items if n % 2]),
        ("", lambda items: items[-1]),
    ],
)
def test_a_recursive_program_on_lists_is_found(kb, background, function):
    r = random.Random(0)
    lists = [[r.randrange(1, 30) for _ in range(r.randrange(1, 7))] for _ in range(12)]
    kb.tell(background)
    positive = [Term("f", items, function(items)) for items in lists]
    negative = [Term("f", items, function([*items[1:-1], 31, 33, 35])) for items in lists]
    kb.tell(str(kb.induce(positive, negative)))
    long = list(range(40, 60))
    assert list(kb.ask("f(In, Out)", In=long)) == [{"Out": function(long)}]


@pytest.mark.parametrize("sandbox", [False, True])
def test_background_that_loops_raises_or_has_effects_does_no_harm(sandbox):
    with KnowledgeBase(sandbox=sandbox) as kb:
        kb.tell(FAMILY + ":- dynamic touched/1. touch(X) :- female(X), assertz(touched(X)).")
        kb.tell("loops(X) :- loops(X). raises(X) :- X > 1. grows(X, Y) :- grows(s(X), Y).")
        positive, negative = split(
            FAMILY, "m(A) :- female(A), parent(A, _).", [f"m({p})" for p in PEOPLE]
        )
        assert kb.induce(positive, negative).accuracy == 1
        assert not kb.holds("touched(_)")


def test_an_uncertain_fact_is_no_background(kb):
    kb.add_facts("claim", [(f"c{i}", i) for i in range(10)], header=["id", "months"])
    kb.tell("0.2::fraud(c1).")
    examples = [f"ok(c{i})" for i in range(10)]
    theory = kb.induce(examples[:5], examples[5:])
    assert theory.accuracy == 1 and "fraud" not in str(theory)


def test_a_rule_is_not_blamed_for_what_an_earlier_class_takes(kb):
    rows = [(f"c{i}", i % 50, i * 37 % 101) for i in range(600)]
    kb.add_facts("claim", rows, header=["id", "months", "price"])
    labels = ["refuse" if m > 20 else "swap" if price < 30 else "mend" for _, m, price in rows]
    table = {"id": [row[0] for row in rows], "outcome": labels}
    theory = kb.induce("outcome(Id, Outcome)", table, label="outcome")
    assert theory.accuracy == 1 and not any(rule.wrong for rule in theory.rules)


def test_it_says_which_examples_cannot_be_told_apart(kb):
    kb.tell("red(a). red(b). red(c). red(d). red(e). blue(x). blue(y). blue(z).")
    theory = kb.induce(["t(a)", "t(b)", "t(c)", "t(d)"], ["t(e)", "t(x)", "t(y)", "t(z)"])
    assert theory.wrong == ("t(e)",)
    assert "t(e) and t(a) are labelled differently" in theory.notes[0]


def test_it_says_when_the_base_knows_nothing_of_the_examples(kb):
    theory = kb.induce(["t(a)"], ["t(b)", "t(c)"])
    assert not theory and "tells any two examples apart" in str(theory)


def test_a_timeout_gives_the_best_so_far(kb):
    kb.predicate(lambda name: time.sleep(0.01) or True, name="slow")
    rows = [row | {"id": f"p{row['id']}"} for row in cases(2000)]
    theory = learned(kb, "ok(Id)", lambda row: row["age"] > 30, rows, timeout=1)
    assert theory.timed_out and "The time ran out" in str(theory)
    assert theory.accuracy > 0.95


def test_the_seed_and_the_limits_decide_the_rules(kb):
    rows = cases(200)
    labels = [{"id": row["id"], "ok": (row["age"] + row["income"] // 100) > 70} for row in rows]
    kb.add_facts("person", rows)
    first, second = (kb.induce("ok(Id)", labels, label="ok", random_state=4) for _ in "12")
    assert first == second
    small = kb.induce("ok(Id)", labels, label="ok", max_rules=1, max_conditions=1)
    assert str(small).count("=") == 1


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (([], ["t(a)"]), {}, "no positive examples"),
        ((["t(a)"], []), {}, "no negative examples"),
        ((["t(X)"], ["t(b)"]), {}, "no variables"),
        ((["t(a)"], ["u(b)"]), {}, "one predicate"),
        ((["atom(a)"], ["atom(b)"]), {}, "built into Prolog"),
        ((["t(a)"], ["t(b)"]), {"predicates": ["nope/1"]}, "has no nope/1"),
        ((["t(a)"], ["t(b)"]), {"holdout": 1}, "holdout is a share"),
        (("t(Id)", [{"id": 1, "y": "a"}]), {"label": "z"}, "no column 'z'"),
        (("t(Id)", [{"id": 1, "y": "a"}]), {"label": "y"}, "not yes and no"),
        (("t(Id)", [{"id": 1, "y": "a"}]), {"label": "y", "value": "b"}, "No row has the label"),
        (("t(Who)", [{"id": 1, "y": "a"}]), {"label": "y"}, "No column binds Who"),
        (("t(Id)", [{"id": 1, "y": "a"}]), {}, "label="),
    ],
)
def test_bad_input_is_named(kb, arguments, options, message):
    with pytest.raises(ZoglogError, match=message):
        kb.induce(*arguments, **options)


def test_the_command_reads_examples_from_the_files_and_spares_other_files(cli, tmp_path):
    rules, saved = tmp_path / "family.pl", tmp_path / "mother.pl"
    positive, negative = split(FAMILY, "m(A, B) :- parent(A, B), female(A).", pairs("m"))
    rules.write_text(
        FAMILY + "".join([*map("pos({}).\n".format, positive), *map("neg({}).\n".format, negative)])
    )
    result = cli("induce", rules, "-o", saved, "--json")
    assert json.loads(result.stdout)["accuracy"] == 1
    assert cli("ask", rules, saved, "m(cat, fay)").exit_code == 0
    assert cli("induce", rules, "-o", saved).exit_code == 0
    assert cli("induce", rules, "-o", rules).exit_code == 2
    saved.write_text(corrected := "m(a, b).\n" + saved.read_text())
    assert (cli("induce", rules, "-o", saved).exit_code, saved.read_text()) == (2, corrected)
    assert cli("induce", rules, "--positive", "t(x)", "--negative", "t(y)").exit_code == 1


def test_plain_swipl_learns_clauses_that_it_can_assert(examples, tmp_path):
    (tmp_path / "family.pl").write_text(FAMILY)
    goal = """
        findall(g(A, C), (parent(A, B), parent(B, C)), Positive),
        findall(g(A, B), (parent(A, B) ; parent(B, A) ; female(A), female(B), A @> B), Negative),
        induce(Positive, Negative, [Clause]), assertz(Clause), forall(g(kim, X), writeln(X))
    """
    files = [examples.parent / "prolog/zoglog.pl", tmp_path / "family.pl"]
    done = subprocess.run(
        ["swipl", "-g", goal, "-t", "halt", *files], capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("dan\neve\n", "")


@pytest.mark.parametrize("name", ["synthesis-filter", "zendo2", "iggp-rps-next-score"])
def test_published_tasks_are_solved(data, name):
    folder = data / "induction" / name
    background = folder / "bk.pl" if (folder / "bk.pl").exists() else folder.parent / "lists.pl"
    with KnowledgeBase(background, folder / "exs.pl") as kb:
        rules = str(kb.induce())
    with KnowledgeBase(background, folder / "test.pl") as kb:
        kb.tell(rules)
        assert kb.holds("forall(pos(G), G), \\+ (neg(G), G)")

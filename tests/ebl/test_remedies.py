import datetime
import itertools
import json
import pickle
import random
from decimal import Decimal

import pytest

from benchmarks.bench_remedies import generate
from benchmarks.remedy_judges import AWARD, COLUMNS, AccessJudge, TaxJudge
from zoglog import Explanation, KnowledgeBase, Term
from zoglog.errors import InputError, VerificationError

pytestmark = pytest.mark.filterwarnings("ignore::zoglog.errors.ZoglogWarning")

LOAN = """
:- changeable(applicant, [income, debt]).
loan(P) :- applicant{name: P, income: I, debt: D}, I >= 2000, D =< I / 4.
"""
APPLICANTS = [("ann", 1500, 100), ("bob", 2400, 900), ("cy", 3000, 0)]


def told(text, **options):
    kb = KnowledgeBase(**options)
    kb.tell(text)
    return kb


def loans(**options):
    kb = told(LOAN, **options)
    kb.add_facts("applicant", APPLICANTS, header=["name", "income", "debt"])
    return kb


def texts(kb, goal, change=None):
    return [str(remedy) for remedy in kb.remedies(goal, change)]


def test_a_change_names_its_cell(examples):
    kb = KnowledgeBase(examples / "eligibility/eligibility.pl")
    [remedy] = kb.remedies("eligible(A)", change={"application": ["income", "savings"]}, A="gus")
    [change] = remedy.changes
    assert (change.predicate, change.column, change.new) == ("application", "savings", 10000)
    assert change.old == kb.once("application{id: gus, savings: S}")["S"]
    assert change.source == "applicants.csv row 8"
    assert not kb.holds("eligible(gus)")


@pytest.mark.parametrize(
    ("rules", "goal", "change", "expected"),
    [
        ("ok(P) :- age(P, A), A >= 18. age(al, 17).", "ok(al)", None, ["age of 18 or more"]),
        ("ok(P) :- age(P, A), A >= 18. age(al, 18).", "ok(al)", None, []),
        ("ok(P) :- age(P, A), A >= 18. age(al, 30).", "\\+ ok(al)", {"age": [2]},
         ["age of 17 or less"]),
        ("ok(P) :- n(P, N), N > 4100, N < 4103. n(a, 7).", "ok(a)", None, ["n of 4101"]),
        ("ok(P) :- n(P, N), N * 3 =:= 369. n(a, 7).", "ok(a)", None, ["n of 123"]),
        ("ok(P) :- n(P, N), N < 50, N =\\= 20. n(a, 70).", "ok(a)", None, ["n of 49"]),
        ("ok(P) :- n(P, N), N > 2.5. n(a, 1.25).", "ok(a)", None, ["n of 2.51 or more"]),
        ("ok(P) :- n(P, N), N < 0. n(a, 5).", "ok(a)", {"n": [2]}, []),
        ("ok(P) :- n(P, N), N < 0. n(a, 5).", "ok(a)", {"n": {2: (-9, 9)}}, ["n of -1 or less"]),
        ("ok(P) :- n(P, N), N >= 1000, N =< 10000, round_to(N / 200, 2, half_up, R), R =< 6. "
         "n(a, 12000).", "ok(a)", None, ["n of 1200"]),
        ("ok(P) :- n(P, N), N < 9000, round_to(N * 0.3, 0, down, R), succ(N, M), R + M =:= 1301. "
         "n(a, 12000).", "ok(a)", None, ["n of 1000"]),
        ("ok(P) :- born(P, D), D @< date(2020, 1, 1), age_on(D, date(2024, 6, 1), A), A =:= 61. "
         "born(a, date(2021, 1, 1)).", "ok(a)", {"born": [2]}, ["born of 1 June 1963"]),
        ("ok(P) :- from(P, D), D @> date(2020, 1, 1), add_months(D, 6, E), E @< date(2020, 7, 4). "
         "from(a, date(2019, 1, 1)).", "ok(a)", {"from": [2]}, ["from of 2 January 2020"]),
        ("ok(P) :- n(P, N), between(30, 40, N). n(a, 5).", "ok(a)", None, ["n of 30"]),
        ("ok(P) :- n(P, N), rate(N, R), R > 1. rate(N, 0) :- N > 80, !. rate(_, 5). n(a, 99).",
         "ok(a)", {"n": [2]}, ["n of 80 or less"]),
        ("ok :- findall(N, n(_, N), L), sum_list(L, S), S < 4. n(a, 5). n(b, 9).", "ok",
         {"n": [2]}, ["n of 0 for a and n of 3 or less for b"]),
        ("ok :- once(n(_, N)), N > 7. n(a, 5). n(b, 6).", "ok", {"n": [2]},
         ["n of 8 or more for a"]),
        ("ok :- maplist(big, [a]). big(P) :- n(P, N), N > 7. n(a, 5).", "ok", {"n": [2]},
         ["n of 8 or more for a"]),
        ("ok(P) :- born(P, D), D @< date(2017, 4, 6). born(a, date(2019, 1, 1)).", "ok(a)",
         {"born": [2]}, ["born of 5 April 2017 or earlier"]),
        ("ok(P) :- status(P, citizen). status(a, visitor). status(b, citizen).", "ok(a)", None,
         ['status "citizen" instead of "visitor"']),
        ("ok(P) :- s(P, S), S == x. s(a, y).", "ok(a)", {"s": {2: ["y", "z"]}}, []),
        ("ok(P) :- \\+ banned(P), paid(P). banned(a). paid(b).", "ok(a)", None,
         ["paid(a) and no banned(a)"]),
        ("g(X, Z) :- parent(X, Y), parent(Y, Z). parent(ann, don). parent(ann, eve).",
         "g(ann, don)", None, ["parent(eve, don)"]),
        ("g(X, Z) :- parent(X, Y), parent(Y, Z). parent(ann, don).", "g(ann, ann)", None, []),
        ("up(X, Y) :- p(X, Y) ; p(X, Z), up(Z, Y). p(a, b). p(b, c).", "up(c, a)", None, []),
        ("up(X, Y) :- p(X, Y). p(a, b). p(c, d). p(d, c).", "up(b, a)", None, ["p(b, a)"]),
        (":- table t/2. t(P, M) :- n(P, N), M is N * 2. ok(P) :- t(P, M), M > 40. n(a, 3).",
         "ok(a)", {"n": [2]}, ["n of 21 or more"]),
        ("ok(P) :- n(P, N), N > 9. n(a, 1). n(a, 8).", "ok(a)", {"n": [2]},
         ["n of 10 or more in n(a, 8)", "n of 10 or more in n(a, 1)"]),
        ("ok(P) :- t(P, A, _), A > 9. t(a, 1, x).", "ok(a)", {"t": [2]},
         ["10 or more in column 2 of t"]),
        ("can(U, O) :- t(O, viewer, G), t(G, member, U). "
         "t(doc, viewer, staff). t(staff, member, a).",
         "can(bob, doc)", "t(_, member, _)", ["t(staff, member, bob)"]),
        (":- table r/2. r(X, Y) :- e(X, Y). r(X, Y) :- r(X, Z), e(Z, Y). e(a, b). e(a, c).",
         "\\+ r(a, b)", "e", ["no e(a, b)"]),
    ],
)  # fmt: skip
def test_remedies(rules, goal, change, expected):
    assert texts(told(rules), goal, change) == expected


def test_the_smallest_comes_first_and_nothing_changes():
    kb = loans()
    assert texts(kb, "loan(bob)") == ["income of 3600 or more", "debt of 600 or less"]
    assert len(kb.remedies("loan(bob)", limit=1)) == 1
    assert [tuple(a.values()) for a in kb.ask("applicant(A, B, C)")] == APPLICANTS


def test_whole_facts_are_terms():
    [remedy] = told("ok(P) :- \\+ banned(P), paid(P). banned(a). paid(b).").remedies("ok(a)")
    assert {(c.old, c.new, c.column, c.source is None) for c in remedy.changes} == {
        (None, Term("paid", "a"), None, True),
        (Term("banned", "a"), None, None, False),
    }


def test_exact_decimals_and_dates_keep_their_types():
    kb = told(":- decimals(exact). ok(P) :- pay(P, X), X * 3 < 1. pay(a, 0.75).")
    assert kb.remedies("ok(a)")[0].changes[0].new == Decimal("0.33")
    kb = told("ok(P) :- born(P, D), age_on(D, date(2025, 3, 1), A), A >= 18.")
    kb.add_facts("born", [("a", datetime.date(2010, 1, 1))])
    assert kb.remedies("ok(a)", {"born": [2]})[0].changes[0].new == Term("date", 2007, 3, 1)


def test_why_shows_remedies_and_verify_checks_them(tmp_path):
    kb = loans()
    why = kb.why("loan(ann)")
    assert "income of 2000 or more" in str(why)
    assert "income of 2000 or more" in str(why.brief())
    assert kb.verify(why)
    assert pickle.loads(pickle.dumps(kb)).why("loan(ann)").data["remedies"] == why.data["remedies"]
    why.save(file := tmp_path / "why.json")
    file.write_text(file.read_text().replace("2000 or more", "1900 or more"))
    with pytest.raises(VerificationError):
        kb.verify(Explanation.read(file))


def test_remedies_see_a_supposition_and_work_in_a_sandbox():
    kb = loans()
    with kb.suppose():
        kb.tell("applicant(di, 2000, 501).")
        assert texts(kb, "loan(di)") == ["income of 2004 or more", "debt of 500 or less"]
        assert kb.holds("applicant(di, 2000, 501)")
    assert kb.count("applicant(_, _, _)") == 3
    with loans(sandbox=True) as sandboxed:
        assert texts(sandboxed, "loan(ann)") == ["income of 2000 or more"]


def test_a_pure_python_predicate_is_searched():
    kb = told("ok(P) :- n(P, N), risk(N, R), R < 10. n(a, 90).")

    @kb.predicate(pure=True)
    def risk(n):
        return n // 3

    assert texts(kb, "ok(a)") == ["n of 29 or less"]


@pytest.mark.parametrize(
    ("goal", "change", "cause"),
    [
        ("loan(ann)", {"applicant": ["incme"]}, "Did you mean income"),
        ("loan(ann)", {"applicant": [4]}, "no column 4"),
        ("loan(ann)", {"aplicant": ["income"]}, "no such facts"),
        ("loan(ann)", "loan", "has rules"),
        ("loan(ann)", {}, "names nothing"),
        ("loan(ann)", {"applicant": {"income": (9, 1)}}, "changeable takes"),
        ("loan(ann)", {"applicant": {"name": (1, 9)}}, "needs numbers or dates"),
        ("loan(ann), assertz(seen)", None, "side effect"),
    ],
)
def test_bad_input_says_why(goal, change, cause):
    with pytest.raises(InputError, match=cause):
        loans().remedies(goal, change)


def test_the_command_and_plain_swipl(cli, swipl, tmp_path):
    (tmp_path / "a.csv").write_text("name,income,debt\nann,1500,100\ncy,3000,0\n")
    (rules := tmp_path / "loan.pl").write_text(":- facts(applicant, 'a.csv')." + LOAN)
    assert cli("remedies", rules, "loan(ann)").stdout == "income of 2000 or more\n"
    assert cli("remedies", rules, "loan(ann)", "--change", "applicant=debt").exit_code == 1
    [found] = json.loads(cli("remedies", rules, "loan(ann)", "--json").stdout)
    assert (found["changes"][0]["old"], found["changes"][0]["new"]) == (1500, 2000)
    assert "income of 2000 or more" in cli("why", rules, "loan(ann)").stdout
    goal = (
        "remedies(loan(ann), [remedy(_, [set(applicant(ann, 1500, 100), 2, 2000)])]), "
        "why(loan(ann), Proof), verify(Proof), \\+ why(loan(ann))"
    )
    assert "income of 2000 or more" in swipl(goal, rules)


def random_condition(rng, depth):
    if depth == 0:
        side = rng.choice(["A", "B", "C", "A + B", "2 * B - C", "max(A, C)", "A // 3", "B + C"])
        return f"{side} {rng.choice(['<', '>', '=<', '>=', '=:='])} {rng.randrange(10)}"
    a, b, c = (random_condition(rng, depth - 1) for _ in range(3))
    return rng.choice([f"({a}, {b})"] * 3 + [f"({a} ; {b})", f"\\+ ({a})", f"({a} -> {b} ; {c})"])


def test_random_rules_against_every_possible_row():
    grid = list(itertools.product(range(10), repeat=3))
    possible = fewest = 0
    for seed in range(40):
        rng = random.Random(seed)
        row = rng.choice(grid)
        kb = told(f"ok :- t(k, A, B, C), fits(A, B, C). t{('k', *row)}.")
        kb.tell(f"fits(A, B, C) :- number(A), number(B), number(C), {random_condition(rng, 2)}.")
        every = "between(0, 9, A), between(0, 9, B), between(0, 9, C), once(fits(A, B, C))"
        good = {tuple(answer.values()) for answer in kb.ask(every)}
        found = kb.remedies("ok", {"t": dict.fromkeys([2, 3, 4], (0, 9))})
        for remedy in found:
            new = {change.column - 2: change.new for change in remedy.changes}
            point = [new.get(place, old) for place, old in enumerate(row)]
            assert tuple(point) in good
            for place, words in zip(
                new, str(remedy).replace(" and ", ", ").split(", "), strict=True
            ):
                step = 1 if new[place] > row[place] else -1
                line = {(*point[:place], v, *point[place + 1 :]) in good for v in
                        range(new[place], 10 if step > 0 else -1, step)}  # fmt: skip
                assert " or " not in words or line == {True}, (seed, remedy)
                assert (*point[:place], new[place] - step, *point[place + 1 :]) not in good
        if good and row not in good:
            possible += 1
            least = min(sum(a != b for a, b in zip(row, point, strict=True)) for point in good)
            fewest += bool(found) and len(found[0].changes) == least
    assert possible > 15
    assert fewest >= 0.95 * possible


@pytest.mark.usefixtures("data")
def test_tax_against_brute_force(tmp_path):
    folder = generate(tmp_path, "tax", 0.01)
    kb, judge = KnowledgeBase(folder / "tax.pl"), TaxJudge(folder)
    for name in [*judge.refusals(8), "H93", "H98"]:
        found = kb.remedies(AWARD, {"person": COLUMNS}, H=name)
        assert all(judge.is_tight(name, remedy) for remedy in found)
        assert (len(found[0].changes) if found else None) == judge.fewest(name)


@pytest.mark.usefixtures("data")
def test_access_against_brute_force(tmp_path):
    folder = generate(tmp_path, "access", 0.004)
    with (folder / "tuples.csv").open("a") as file:
        file.writelines(f"doc:{n},denied,user:{n}\n" for n in range(5))
    kb, judge = KnowledgeBase(folder / "access.pl"), AccessJudge(folder)
    pairs = [(f"user:{n}", f"doc:{n}") for n in range(20)]
    needs = {pair: judge.fewest(*pair) for pair in pairs}
    chosen = [pair for count in (1, 2) for pair in [p for p in pairs if needs[p] == count][:3]]
    assert len(chosen) == 6
    for user, doc in chosen:
        found = kb.remedies("can(U, view, D)", "tuple", U=user, D=doc)
        assert all(judge.accepts(user, doc, remedy) for remedy in found)
        assert len(found[0].changes) == needs[user, doc]


def test_a_header_is_worded_without_its_currency_or_question_mark():
    kb = KnowledgeBase()
    kb.add_facts("t", [("a", 80, "no")], header=["id", "Arrears (£)", "Signed?"])
    kb.tell("ok(I) :- t{id: I, arrears: A, signed: yes}, A =< 50.")
    (remedy,) = kb.remedies("ok(a)", change={"t": ["arrears", "signed"]})
    assert str(remedy) == 'arrears of 50 or less and signed "yes" instead of "no"'

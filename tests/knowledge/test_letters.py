"""Complete explanations, reasons, briefs and templates."""

import json
import logging
import re
import runpy
import shutil

import pytest
from bs4 import BeautifulSoup

from zoglog import Explanation, KnowledgeBase, ZoglogError
from zoglog.errors import VerificationError

GRANT = r"""
    grant(P, Amount) :- adult(P), \+ barred(P, _), low_savings(P), amount(P, Amount), Amount > 0.
    adult(P) :- person{id: P, age: Age}, number(Age), Age >= 18.
    low_savings(P) :- person{id: P, savings: S}, limit(capital_limit, Limit), S =< Limit.
    amount(P, A) :- aggregate_all(count, paid(P, _), N), A is 50 * N.
    paid(P, C) :- child(P, C), \+ capped(C).
    capped(C) :- third(C), \+ twin(C).
    limit(capital_limit, 16000).
    child(ann, a). child(ann, b). child(ann, c). child(bob, d).
    third(b). third(c). twin(b).
    barred(bob, fraud). barred(bob, debt).
    :- template(grant(P, A), "~w gets a grant of £~2f a month", [N, A], person{id: P, name: N}).
    :- template(adult(P), "~w is an adult", [P]).
    :- template(barred(P, Why), "~w is barred for ~w", [P, Why]).
    :- template(\+ barred(P, _), "nothing bars ~w", [P]).
    :- template(person{id: P, savings: S}, "~w has savings of ~w", [P, money(S, "£")]).
    :- template(limit(Name, V), "the ~w is ~w", [Name, V]).
    :- template(amount(_, A), "the children bring ~w", [money(A, "£")]).
    :- template(capped(C), "child ~w is over the cap", [C]).
"""
PEOPLE = [
    ("ann", "Ann Lee", 30, 100, "SECRET"),
    ("bob", "Bob Ray", 17, 18000.5, "SECRET"),
    ("cy", "Cy Wu", 40, 16000.001, "SECRET"),
]


@pytest.fixture(scope="module")
def grant():
    with KnowledgeBase() as kb:
        kb.add_facts("person", PEOPLE, header=["id", "name", "age", "savings", "note"])
        kb.tell(GRANT, name="g")
        yield kb


def saved(why, *swaps):
    text = json.dumps(why.to_dict(), ensure_ascii=False)
    for old, new in swaps:
        assert old in text
        text = text.replace(old, new)
    return Explanation.from_dict(json.loads(text))


def goals(why, holds):
    return [step.goal for step in why.walk() if step.holds == holds]


def test_every_independent_requirement_is_unmet(grant):
    why = grant.why("grant(bob, A)")
    assert why.text == "Bob Ray does not get a grant"
    assert [each.text for each in why.unmet] == [
        "bob is not an adult: the age is 17, but at least 18 is needed",
        "bob is barred for fraud",
        "bob is barred for debt",
        "bob has savings of £18,000.50, but the capital limit is £16,000",
    ]
    assert why.reason == f"{why.text} because {why.unmet[0].text} [g:3]"
    assert all(grant.verify(each) and grant.verify(saved(each)) for each in why.unmet)
    assert grant.why("grant(ann, A)").unmet == []


def test_a_quantity_is_not_rounded_into_its_limit(grant):
    assert "is £16000.001, but at most £16000 is allowed" in grant.why("grant(cy, A)").reason


def test_an_aggregate_shows_what_it_left_out_and_a_negation_its_exception(grant):
    why = grant.why("grant(ann, A)")
    assert "paid(ann, c)" in goals(why, False) and "twin(b)" in goals(why, True)
    assert "left out: child c is over the cap" in str(why.brief())
    assert "nothing bars ann" in why.reason and grant.verify(saved(why))


@pytest.mark.parametrize(
    ("goal", "old", "new"),
    [
        ("grant(ann, A)", "paid(ann, c)", "paid(ann, b)"),
        ("grant(ann, A)", "twin(b)", "twin(a)"),
        ("grant(ann, A)", "left out: child c", "left out: child a"),
        ("grant(bob, A)", "18000.5 =< 16000", "18000.5 =< 15000"),
        ("grant(bob, A)", "barred(bob, debt)", "barred(bob, theft)"),
        ("grant(bob, A)", "at least 18", "at least 21"),
        ("grant(bob, A)", "£16,000", "£6,000"),
    ],
)
def test_the_new_steps_and_words_are_checked(grant, goal, old, new):
    with pytest.raises(VerificationError):
        grant.verify(saved(grant.why(goal), (old, new)))


def test_a_saved_brief_is_checked_and_holds_no_other_cell(grant, tmp_path):
    brief = grant.why("grant(bob, A)").brief()
    assert grant.verify(saved(brief)) and saved(brief).reason == brief.reason
    for swap in ("£16,000", "£6,000"), ("because bob", "because ann"):
        with pytest.raises(VerificationError, match="brief"):
            grant.verify(saved(brief, swap))
    with KnowledgeBase() as kb:
        kb.tell("ok(P) :- row(P, Age, _), Age > 20. row(al, 30, secret). old(P) :- row(P, 30, _).")
        for goal in "ok(al)", "old(al)":
            assert "secret" in str(kb.why(goal))
            for name in "b.json", "b.html", "b.dot":
                kb.why(goal).brief().save(tmp_path / name)
                assert "secret" not in (tmp_path / name).read_text()


def test_checking_a_brief_makes_no_side_effect_happen(kb):
    kb.tell(":- dynamic seen/1. p :- assertz(seen(1)), 1 > 2.")
    brief = kb.why("p").brief()
    assert kb.verify(brief)
    with pytest.raises(VerificationError, match="side effect"):
        kb.verify(saved(brief))
    assert kb.count("seen(_)") == 1


@pytest.mark.parametrize(
    ("rules", "goal", "words"),
    [
        ("g(owner). g(viewer). can(U) :- g(R), has(U, R). has(U, R) :- t(R, G), in(G, U). "
         "t(viewer, staff). in(staff, ann).", "can(bob)", "in(staff, bob) does not hold"),
        ("n(N) :- aggregate_all(count, kid(_), N). kid(a). kid(b).", "n(3)", "is 2, but 3 is"),
        ("twice(X, Double) :- Double is 2 * X.", "twice(2, 5)", "the double is 4, but 5 is"),
        ("s --> [the], n, [runs]. s --> [go]. n --> [cat]. n --> [big], n.",
         "phrase(s, [the, big, dog, runs])", "item 3, dog, where it could take big or cat"),
        ("s --> [a], [b].", "phrase(s, [a])", "ends too soon, where it could take b"),
        ("p(Age) :- ( Age < 5 ; Age > 65 ).", "p(60)", "the age is 60, but more than 65"),
        ("p(Age) :- 18 =< Age.", "p(3)", "the age is 3, but at least 18"),
        ("p(X, Y) :- dif(X, Y), X = 1, Y = 2.", "p(Z, Z)", "p(A, A) fails"),
    ],
)  # fmt: skip
def test_a_failure_is_blamed_where_it_came_nearest(kb, rules, goal, words):
    kb.tell(rules)
    why = kb.why(goal)
    assert words in why.reason and kb.verify(saved(why)) and kb.verify(saved(why.brief()))


@pytest.mark.parametrize(
    ("rules", "goal", "cause"),
    [
        ("ok(C) :- barred(C), !, fail. ok(_).", "ok(c)", "barred(c) holds"),
        ("ok(C) :- age(C, Age), Age < 18, !, false. ok(_).", "ok(c)",
         "the age is 17, which is less than 18"),
        ("ok(C) :- (barred(C), \\+ age(C, 5) -> fail ; true).", "ok(c)",
         "barred(c) holds and age(c, 5) does not hold"),
        ("d(C, Rate) :- (barred(C) -> Rate = 0 ; Rate = 10).", "d(c, 10)",
         "barred(c) holds, so the rate must be 0, not 10"),
        ("d(C, Rate) :- age(C, Age), (Age > 65 -> Rate = 0 ; Rate = 10).", "d(c, 0)",
         "the age is 17, which is no more than 65, so the rate must be 10, not 0"),
        ("d(C, Rate) :- barred(C), !, Rate = 0. d(_, 10).", "d(c, 10)",
         "barred(c) holds, so the rate must be 0, not 10"),
        ("d(C, Sum) :- (barred(C) -> true ; true), Sum < 3.", "d(c, 5)",
         "the sum is 5, but less than 3 is needed"),
        ("ok(C) :- \\+ (age(C, Age), Age < 18).", "ok(c)", "the age is 17, which is less than 18"),
        ("ok(Debt) :- \\+ Debt > 50.", "ok(80)", "the debt is 80, which is more than 50"),
        ("ok(S, E) :- add_months(S, 1, L), L @>= E.", "ok(date(2024, 1, 1), date(2024, 3, 1))",
         "the date is 1 March 2024, but it must be no later than 1 February 2024, "
         "1 month after 1 January 2024"),
        ("ok(B) :- age_on(B, date(2020, 1, 1), N), N > 20.", "ok(date(2010, 1, 1))",
         "the age is 10, but more than 20 is needed"),
        ("ok(Days) :- missing(Days).", "ok(34)", "the days are 34, but a missing cell is needed"),
    ],
)  # fmt: skip
def test_a_reason_names_the_real_cause(kb, rules, goal, cause):
    kb.tell(f"{rules} barred(c). age(c, 17).")
    why = kb.why(goal)
    assert why.reason == f"{goal} fails because {cause} [told:1]"
    assert "also" not in str(why.brief()) and kb.verify(saved(why))


@pytest.fixture
def pets(kb):
    rows = [("p1", "pug", 80, "no"), ("p2", "akita", 0, "no"), ("p3", "akita", 80, "no")]
    kb.add_facts("policy", [*rows, ("p4", "pug", 10, "no")], header=["id", "breed", "debt", "cert"])
    kb.tell(r"""
        ok(P) :- policy{id: P, debt: D}, number(D), \+ excluded(P), policy{id: P, cert: _}.
        excluded(P) :- policy{id: P, breed: B}, restricted(B), \+ exempt(P).
        excluded(P) :- policy{id: P, debt: D}, D > 50.
        exempt(P) :- policy{id: P, cert: yes}.
        clear(P) :- policy{id: P}, \+ owing(P).
        owing(P) :- policy{id: P, debt: D}, D > 50.
        restricted(akita).
        :- template(ok(_), "we can renew", []).
        :- template(excluded(_), "an exclusion applies", []).
        :- template(restricted(B), "the ~w is restricted", [B]).
        :- template(exempt(_), "you hold a certificate", []).
        :- template(policy{debt: D}, "you owe ~w", [money(D, "£")]).
    """)
    return kb


def test_an_exclusion_gives_each_of_its_grounds_and_none_as_a_need(pets):
    breed = "the akita is restricted and you do not hold a certificate"
    debt = "you owe £80, which is more than £50"
    why = pets.why("ok(p3)")
    assert [each.text for each in why.unmet] == [
        f"an exclusion applies, as {ground}" for ground in (breed, debt)
    ]
    assert pets.verify(saved(why))
    assert "you owe £10, which is no more than £50" in pets.why("clear(p4)").reason
    assert debt in str(pets.why("clear(p1)").brief())
    kinds = pets.audit("ok(P)", [{"P": "p1"}, {"P": "p2"}, {"P": "p3"}]).kinds
    assert [kind.count for kind in kinds] == [2, 1]
    assert breed in kinds[0].reason and debt in kinds[1].reason


def test_an_unknown_id_is_said_to_be_in_no_row(pets):
    assert [each.text for each in pets.why("ok(p9)").unmet] == ["there is no policy with id p9"]


def test_each_unmet_condition_is_a_kind_of_its_own(kb):
    kb.tell(r"""
        top(R) :- good(R). good(R) :- n(R, N), N < 30, N \== 7, \+ flag(R, x), \+ flag(R, y).
        n(a, 40). n(b, 50). n(c, 7). n(d, 1). n(e, 1). flag(d, x). flag(e, y).
        :- template(good(R), "~w is good", [R]).
    """)
    assert kb.audit("top(R)", [{"R": row} for row in "abcde"]).column("kind") == [1, 1, 2, 3, 4]


def test_a_refusal_that_is_a_success_names_the_deciding_quantity(examples):
    with KnowledgeBase(examples / "eligibility/eligibility.pl") as kb:
        why = kb.why("decision(farah, D)")
        assert "income of 3800, but the income limit for farah is 2250" in why.reason
        assert kb.audit("decision(A, D)", [{"A": "farah"}]).column("reason") == [why.reason]
        assert kb.verify(saved(why))


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("\\+ barred(P)", "ann is barred"),
        ("has_licence(P)", "ann does not have licence"),
        ("owns(P, car)", "ann does not own car"),
        ("\\+ capped(P, 2025, kid)", '"capped" holds for kid (ann, 2025)'),
    ],
)
def test_a_goal_with_no_template_is_worded_from_its_name(kb, condition, words):
    kb.tell(f'ok(P, _) :- {condition}. :- template(ok(P, _), "~w is in", [P]).')
    kb.tell("barred(ann). has_licence(bo). owns(bo, car). capped(ann, 2025, kid).")
    assert kb.why("ok(ann, 2025)").reason == f"ann is not in because {words} [told:1]"


def test_the_search_says_where_it_was_cut(kb):
    kb.tell("in(X) :- between(1, 50, X), X < 3. n(N) :- aggregate_all(count, in(_), N).")
    why = kb.why("n(N)")
    assert "(search cut short)" in str(why) and kb.verify(saved(why))


@pytest.mark.parametrize(
    ("template", "goal", "text"),
    [
        ('p(X), "~w", [money(X)]', "p(-1234.5)", "-1,234.50"),
        ('p(X), "~w", [percent(X)]', "p(0.125)", "12.5%"),
        ('p(X), "~0f%", [X * 100]', "p(0.55)", "55%"),
        ('p(X), "on ~w", [X]', "p(date(2017, 4, 6))", "on 6 April 2017"),
        ('q(X), "~w has a licence", [X]', "q(a)", "a does not have a licence"),
        ('q(X), "~w sings", [X]', "q(a)", "it is not so that a sings"),
        ('q(X), "it has ~w legs", [X]', "q(_)", 'no value fits "it has … legs"'),
        ('\\+ q(X), "~w is free", [X]', "\\+ q(a)", "a is free"),
    ],
)
def test_a_template_is_honoured(kb, template, goal, text):
    kb.tell(f":- dynamic q/1. p(_). :- template({template}).")
    why = kb.why(goal)
    assert why.text == text and kb.verify(saved(why))


def test_a_template_that_cannot_be_honoured_is_refused(kb, capfd):
    with pytest.raises(ZoglogError, match="not in its goal"):
        kb.tell(':- template(p(_), "~w", [Name]).')
    kb.tell('p(1). :- template(p(X), "~w", [X], write(hello)).')
    with pytest.raises(ZoglogError, match="side effect"):
        kb.why("p(1)")
    assert capfd.readouterr().out == ""


def test_the_page_opens_with_the_brief_and_folds_the_proof(grant, tmp_path):
    why = grant.why("grant(bob, A)")
    why.save(tmp_path / "why.html")
    page = BeautifulSoup((tmp_path / "why.html").read_text(), "html.parser")
    assert page.h1.text == why.text and all(each.text in page.header.text for each in why.unmet)
    assert not page.select_one(".zl-whole").has_attr("open") and "Way 1" not in page.text


def test_plain_swipl_and_the_command_print_the_same_brief(examples, swipl, cli):
    rules = examples / "eligibility/eligibility.pl"
    printed = cli("why", rules, "eligible(farah)", "--brief").stdout
    goal = "set_stream(user_output, encoding(utf8)), \\+ brief(eligible(farah))"
    assert swipl(goal, rules) == printed and len(printed.splitlines()) <= 12


def test_letters_on_tax_are_short_worded_and_drawn_at_page_width(data, tmp_path, caplog):
    caplog.set_level(logging.ERROR)
    runpy.run_path(str(data / "rulebases/generate.py"))["people"](tmp_path, 0.001)
    shutil.copy(data / "rulebases/tax/tax.pl", tmp_path / "tax")
    with KnowledgeBase(tmp_path / "tax/tax.pl") as kb:
        rows = [{"H": f"H{number}"} for number in range(1, 21)]
        whys = kb.why_many("universal_credit(H, 2025, A)", rows)
        assert {why.holds for why in whys} == {True, False} and all(map(kb.verify, whys))
    for why in whys:
        assert len(str(why.brief()).splitlines()) <= 12
        assert not re.search(r"something|\d more|\d [<>=]", f"{why.brief()} {why.reason}")
    max(whys, key=lambda why: len(why.steps())).save(tmp_path / "why.svg")
    assert int(re.search(r'width="(\d+)pt', (tmp_path / "why.svg").read_text())[1]) < 800


@pytest.mark.parametrize(
    ("chance", "words"),
    [(0.578, "is 57.8%, but at least 60% is needed"), (0.5996, "is 0.5996, but at least 0.6 is")],
)
def test_a_probability_and_its_limit_are_in_one_unit(kb, chance, words):
    kb.tell(f"{chance}::dry.\ngo :- prob(dry, P), P >= 0.6.")
    why = kb.why("go")
    assert words in str(why.brief()) and kb.verify(why)

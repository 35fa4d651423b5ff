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

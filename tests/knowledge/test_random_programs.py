"""Two properties of `verify` on random programs, with plain swipl as the judge of the second."""

import copy
import json
import random
import re
import warnings

import pytest

from zoglog import Explanation, KnowledgeBase
from zoglog.errors import ZoglogError

TERMS = ["X", "Y", "Z", "X", "Y", "a", "b", "1", "f(X)", "_"]
TESTS = [
    "{} = {}", "{} \\= {}", "{} == {}", "{} \\== {}", "{} @< b", "var({})", "nonvar({})",
    "atom({})", "dif({}, {})", "member({}, [a, b, 1])", "nth1(_, [b, a], {})",
    "once(sub_atom(ab, _, 1, _, S)), S = {}", "least({}, {})", "kind({}, V), V = {}",
    "reaches({}, {})", "some(p0({}), [1, b])", "maplist(p0, [{}, b], [{}, _])",
    "include(p0({}), [a, b, 1], Z)", "debug(topic, 'at ~w', [{}])",
]  # fmt: skip
CONTROL = [
    "({}, {})", "({} ; {})", "({} -> {} ; {})", "({} *-> {} ; {})", "({} -> {})", "\\+ ({})",
    "once(({}))", "ignore(({}))", "call(({}))", "forall(({}), ({}))",
    "(findall(X, ({}), R), Z = R)", "catch(({}), _, true)",
    "(aggregate_all(count, ({}), R), Z = R)", "(bagof(X, Y^({}), R), Z = R)", "limit(2, ({}))",
]  # fmt: skip
MODULE = """:- module(helpers, [some/2]).
:- meta_predicate some(1, +).
some(Test, Items) :- member(Item, Items), call(Test, Item).
"""
HEADER = """:- set_prolog_flag(occurs_check, true).
:- use_module(helpers).
:- dynamic p0/2.
:- table low(_, min), path/2.
low(P, N) :- p0(P, Q), ground(P-Q), term_to_atom(Q, A), atom_length(A, L), N is L + 1.
low(b, 3).
least(P, N) :- member(Q, [a, b]), low(Q, M), P-N = Q-M.
reaches(X, Y) :- path(A, B), X-Y = A-B.
path(X, Y) :- path(X, Z), link(Z, Y).
path(X, Y) :- link(X, Y).
link(a, b).
kind(X, K), atom(X) => K = a.
kind(_, K) => K = 1.
"""
TEMPLATE = ':- template(p0(A, B), "~w likes ~w", [A, B]).\n'
FACTS = ["p0(a, b).", "p0(b, 1).", "p0(1, 1).", "p0(f(a), _)."]
QUERIES = [f"p{level}({given})" for level in (2, 4) for given in ("A, B", "a, B", "A, 1", "b, b")]


def filled(form, make):
    return form.format(*(make() for _ in range(form.count("{}"))))


def goal(draw, level, depth):
    choice = draw.random()
    if choice < 0.3 and depth:
        form = draw.choice(CONTROL).replace("R", f"R{draw.randrange(10**6)}")
        return filled(form, lambda: goal(draw, level, depth - 1))
    if choice > 0.9:
        return "!"
    form = f"({draw.choice(TESTS)})" if choice > 0.65 else f"p{draw.randrange(level)}({{}}, {{}})"
    return filled(form, lambda: draw.choice(TERMS))


def clause(draw, level):
    head = filled(f"p{level}({{}}, {{}})", lambda: draw.choice(TERMS))
    return f"{head} :- {', '.join(goal(draw, level, 2) for _ in range(draw.randint(1, 3)))}."


def program(draw):
    rules = [clause(draw, level) for level in range(1, 5) for _ in range(draw.randint(1, 3))]
    return FACTS + rules


def base(folder, clauses):
    folder.mkdir()
    (folder / "helpers.pl").write_text(MODULE)
    (folder / "rules.pl").write_text(HEADER + "\n".join(clauses) + "\n" + TEMPLATE)
    return KnowledgeBase(folder / "rules.pl")


def through_json(document):
    return Explanation.from_dict(json.loads(json.dumps(document)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(60))
def test_every_explanation_is_of_the_first_answer_and_verifies(tmp_path, seed):
    clauses = program(random.Random(seed))
    with base(tmp_path / "base", clauses) as kb:
        for asked in QUERIES:
            why = kb.why(asked)
            same = f"_G = {asked}, once(_G), copy_term_nat(_G, _H), term_to_atom(_T, S), _T =@= _H"
            assert kb.holds(same, S=why.goal) if why else not kb.holds(asked), (clauses, asked)
            assert kb.verify(through_json(why.to_dict())), (clauses, asked)
            assert bool(why.unmet) != why.holds and len(str(why.brief()).splitlines()) <= 12


def edited(draw, document):
    """Change one thing, and leave out the summary so that only the steps can give it away."""
    steps = copy.deepcopy(document["steps"])
    step, other = draw.choice(steps), draw.choice(steps)
    old, new = draw.sample(["a", "b", "1", "_"], 2)
    match draw.randrange(8):
        case 0 | 1 | 2 as everywhere:
            for each in steps if everywhere else [step]:
                for field in {"goal", "text"} & each.keys():
                    each[field] = re.sub(rf"\b{old}\b", new, each[field])
        case 3:
            field = draw.choice(["goal", "text", "source", "data"])
            step[field] = other.get(field, step.get(field))
        case 4:
            step["holds"] = not step["holds"]
            step["kind"] = draw.choice(["rule", "fact", "test"]) if step["holds"] else "failed"
        case 5:
            step["children"] = step.get("children", [])[1:]
        case 6:
            step["children"] = [*step.get("children", []), len(steps) - 1]
        case 7:
            steps[0].setdefault("data", {})["missing"] = [f"p0({new}, {old})"]
    kept = {name: document[name] for name in ("format", "version", "fingerprint")}
    return kept | {"steps": steps}


def changed(draw, clauses):
    clauses = list(clauses)
    place = draw.randrange(len(clauses))
    if draw.random() < 0.6:
        fact = filled("p0({}, {}).", lambda: draw.choice(["a", "b", "1"]))
        clauses.insert(draw.randrange(len(FACTS)), fact)
    elif level := int(clauses[place][1]):
        clauses.insert(place, clause(draw, level))
    else:
        del clauses[place]
    return clauses


# A rule's line is an answer, which a cut may deny to a call that has all its arguments.
JUDGE = """
answer(Call, Shown) :- catch(Call, _, fail), copy_term_nat(Call, Plain), Plain =@= Shown, !.
true(conclusion(Query, Shown)) :- answer(Query, Shown).
true(fails(Goal)) :- \\+ Goal.
true(holds(Goal)) :- \\+ \\+ Goal.
true(with(Facts, Goal)) :-
    abolish_all_tables,
    call_cleanup(snapshot((maplist(assertz, Facts), Goal)), abolish_all_tables).
true(rule(Goal)) :-
    Goal =.. [Name|Arguments],
    maplist([A, B]>>(A = B ; true), Arguments, Given),
    Call =.. [Name|Given],
    catch(Call, error(uninstantiation_error(_), _), fail),
    Call = Goal.
judge(Texts) :-
    forall(( member(Text, Texts), term_string(Claim, Text), \\+ once(true(Claim)) ), writeln(Text)).
"""


def claims(why, moved, lines):
    """Yield what a reader would take the explanation to say, for the judge."""
    if why:
        yield f"conclusion(({why.data.get('query', why.goal)}), ({apart(why.goal)}))"
    else:
        yield f"fails(({why.goal}))"
    if "missing" in why.data:
        yield f"with([{', '.join(why.data['missing'])}], ({why.goal}))"
    constrained = any("dif(" in line for line in lines)  # a line does not show its constraints
    for step in why.walk():
        assert step.holds == (step.kind != "failed")
        if step.source and step.source.startswith("rules.pl") and not moved:
            assert lines[int(step.source.split(":")[1]) - 1].startswith(step.goal.split("(")[0])
        if step.text and (words := re.fullmatch(r"(?:instead: )?(\w) likes (\w)", step.text)):
            assert step.goal == f"p0({words[1]}, {words[2]})"
        if "..." in step.goal or step.data.get("clause") or constrained:
            continue
        if step.kind in ("rule", "fact") and re.match(r"(p\d|least|reaches|low|path)\(", step.goal):
            yield f"rule({step.goal})"
        elif not step.goal.startswith(("kind(", "low(", "some(")):
            yield f"{'holds' if step.holds else 'fails'}(({step.goal}))"


def apart(text):
    return re.sub(r"\b[A-Z]\b", r"\g<0>2", text)


def verified_claims(kb, document, clauses):
    with warnings.catch_warnings(record=True, action="always") as moved:
        try:
            kb.verify(why := through_json(document))
        except ZoglogError:
            return None
    return list(claims(why, moved, HEADER.splitlines() + clauses))


@pytest.mark.parametrize("seed", range(20))
def test_what_verifies_after_an_edit_or_a_change_is_true(tmp_path, swipl, seed):
    draw = random.Random(1000 + seed)
    clauses = program(draw)
    with base(tmp_path / "before", clauses) as kb:
        saved = [kb.why(asked).to_dict() for asked in QUERIES]
        edits = [edited(draw, document) for document in saved for _ in range(6)]
        before = [verified_claims(kb, each, clauses) for each in saved + edits]
    clauses = changed(draw, clauses)
    with base(tmp_path / "after", clauses) as kb:
        after = [verified_claims(kb, each, clauses) for each in saved]
    assert None in before
    (tmp_path / "judge.pl").write_text(":- style_check(-singleton).\n" + JUDGE)
    for name, found in ("before", before), ("after", after):
        texts = json.dumps(sorted({claim for each in found for claim in each or ()}))
        plain = tmp_path / name / "plain.pl"
        rules = plain.with_name("rules.pl").read_text().removesuffix(TEMPLATE)
        plain.write_text(f"{rules}texts({texts}).\n")
        quiet = "asserta(user:message_hook(_, warning, _))"
        goal = f"{quiet}, consult(['{plain}', '{tmp_path}/judge.pl']), texts(T), judge(T)"
        assert swipl(goal, library=False) == "", rules

"""Learning changes speed, never answers."""

import os
import re
import warnings

import pytest

from tests.ebl.theories import Theory, datum, fact
from zoglog import KnowledgeBase
from zoglog.errors import InputError, PrologError, ZoglogWarning

SEEDS = range(*map(int, os.environ.get("ZOGLOG_EBL_SEEDS", "0 25").split()))

# The libraries are loaded first, as the inference limit would cut their loading short.
OBSERVE = """
:- use_module([library(apply), library(dif), library(error), library(lists), library(occurs)]).
:- use_module(library(solution_sequences)).
observed(Goal, Text) :-
    retractall(log(_)),
    catch(call_with_inference_limit(findall(Goal, limit(20, Goal), Answers), 20000, _),
          error(Formal, _),
          ( functor(Formal, Name, _), Answers = raised(Name) )),
    findall(Entry, log(Entry), Log),
    (   nonvar(Answers), acyclic_term(Answers-Log)
    ->  copy_term(Answers-Log, Seen, _), numbervars(Seen, 0, _), format(string(Text), "~q", [Seen])
    ;   Text = unending
    ).
"""


def base(text):
    kb = KnowledgeBase(timeout=60)
    kb.tell(text + OBSERVE)
    return kb


def observed(kb, query):
    """Every answer of a query, or its error, with the side effects that it had."""
    return kb.once(f"observed(({query}), Text)".replace("R", "_R"))["Text"]


def truth(kb, query):
    kb.retract("log(_)")
    try:
        held = kb.holds(query)
    except PrologError as error:  # its message also cites a line, which the reference has elsewhere
        held = re.sub(r"_G?\d+", "_", str(error.term))
    return held, kb.once("aggregate_all(count, log(_), N)")["N"]


def compare(theory, kb, plain, queries):
    for query in queries:
        expected = observed(plain, query)
        if expected != "unending":
            assert observed(kb, query) == expected, f"{query}\n{theory.text}\n{kb.learned}"
            assert truth(kb, query) == truth(plain, query), f"{query}\n{theory.text}"


def examples(theory, plain, count):
    rng = theory.rng
    shape = "p0({}, R)" if 0 in theory.learnable else "p0({}, {})"
    goals = [shape.format(datum(rng), datum(rng, 1)) for _ in range(count)]
    return [goal for goal in goals if observed(plain, goal) != "unending"] or ["true"]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_theories_answer_as_before(seed, tmp_path):
    theory = Theory(seed)
    rng = theory.rng
    with base(theory.text) as kb, base(theory.reference()) as plain:
        goals = examples(theory, plain, 25)
        if seed % 3 == 0:  # whichever rules the clock keeps, the answers are the same
            kb.learn(goals * 2, complete=False)
            compare(theory, kb, plain, goals[:10])
        kb.learn(goals, keep="all", complete=seed % 2 == 0)
        assert not kb.holds("log(_)"), "learning had a side effect"
        fresh = [theory.query() for _ in range(25)] + [f"dif(R, a), {goals[0]}"]
        compare(theory, kb, plain, goals + fresh)

        kb.learned.save(tmp_path / "rules.pl")
        with base(theory.text) as other:
            assert other.learned.load(tmp_path / "rules.pl") == len(kb.learned)

        added, removed = [fact(rng) for _ in range(4)], f"link({datum(rng, 0)}, _)"
        for each in (kb, plain):
            each.retract(removed)
            each.tell(". ".join(added))
        compare(theory, kb, plain, goals + fresh[:10])

        kb.forget(unused_for=20)
        compare(theory, kb, plain, goals[:10])


def test_the_random_theories_do_exercise_learned_rules():
    fired = 0
    for seed in range(10):
        theory = Theory(seed)
        with base(theory.text) as kb:
            kb.learn(examples(theory, kb, 20), keep="all", complete=False)
            for goal in examples(theory, kb, 20):
                truth(kb, goal)
            fired += any(rule.hits for rule in kb.learned)
    assert fired >= 7


@pytest.mark.parametrize("seed", SEEDS)
def test_the_rules_that_people_read_have_only_answers_of_the_theory(seed):
    theory = Theory(seed, effects=False)
    with base(theory.text) as kb, base(theory.reference()) as plain:
        rules = set()
        for goal in [f"p0({datum(theory.rng)}, R)" for _ in range(8)]:
            if not re.match(r"\[p0", observed(plain, goal)):
                continue
            try:
                rule = kb.generalize(goal)
            except InputError:
                continue
            rules.add(str(rule))
            if 0 in theory.learnable:
                with warnings.catch_warnings(category=ZoglogWarning, action="ignore"):
                    kb.learned.add(rule)
        rules |= {str(rule) for rule in kb.learned if not str(rule).endswith("!, fail.")}
        for number, rule in enumerate(sorted(rules)):
            plain.tell(f"rule{number}{rule[2:]}")
            for given in [datum(theory.rng) for _ in range(12)]:
                unsound = (
                    f"catch((once(rule{number}({given}, A)), findall(B, p0({given}, B), Bs), "
                    "\\+ (member(C, Bs), subsumes_term(C, A))), error(_, _), fail)"
                )
                if observed(plain, f"p0({given}, R)") != "unending":
                    assert not plain.holds(unsound), f"{rule}\n{given}\n{theory.text}"


@pytest.mark.parametrize("seed", SEEDS)
def test_the_rule_of_a_refusal_covers_only_calls_that_have_no_answer(seed):
    theory = Theory(seed, effects=False)
    with base(theory.text) as kb, base(theory.reference()) as plain:
        for number, goal in enumerate([f"p0({datum(theory.rng)}, R)" for _ in range(6)]):
            if observed(plain, goal) != "[]-[]":
                continue
            rule = str(kb.generalize(goal))
            plain.tell(f"rule{number}{rule[2:].removesuffix('!, fail.')}true.")
            assert plain.holds(f"rule{number}{goal[2:]}"), rule
            for given in [datum(theory.rng) for _ in range(12)]:
                if re.match(r"\[p0", observed(plain, f"p0({given}, R)")):
                    covers = f"catch(rule{number}({given}, _), error(_, _), fail)"
                    assert not plain.holds(covers), f"{rule}\n{given}\n{theory.text}"

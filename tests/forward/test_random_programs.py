from random import Random

import pytest

from tests.forward.programs import (
    STORED,
    atom,
    by_clingo,
    height,
    least_heights,
    prolog_text,
    random_fact,
    random_facts,
    random_program,
)
from zoglog import KnowledgeBase


def loaded(rules, derived, facts):
    kb = KnowledgeBase()
    kb.tell(prolog_text(rules, derived, facts))
    return kb


def by_tabling(kb, derived):
    return {
        name: sorted(tuple(answer.values()) for answer in kb.ask(atom(name, *"ABC"[:arity])))
        for name, arity in derived.items()
    }


def rows(closure, derived):
    return {name: closure.rows(name) for name in derived}


@pytest.mark.parametrize("seed", range(60))
def test_closure_equals_tabling_and_clingo(seed):
    pytest.importorskip("clingo")
    random = Random(seed)
    program = (*random_program(random), random_facts(random, 6))
    with loaded(*program) as kb:
        assert rows(kb.derive(), program[1]) == by_tabling(kb, program[1]) == by_clingo(*program)


@pytest.mark.parametrize("seed", range(100, 110))
def test_values_that_span_several_blocks(seed):
    pytest.importorskip("clingo")
    random = Random(seed)
    rules, derived = random_program(random)
    facts = random_facts(random, 7)
    with loaded(rules, derived, facts) as kb:
        # Numbered first, and in between the values that the program uses.
        kb.add_facts(
            "filler", [(number / 500 if number % 500 else number // 500,) for number in range(3500)]
        )
        kb.tell("a_first(X) :- filler(X).")
        assert rows(kb.derive(), derived) == by_clingo(rules, derived, facts)


@pytest.mark.parametrize("seed", range(200, 240))
def test_updates_equal_tabling_and_leave_earlier_closures_alone(seed):
    random = Random(seed)
    rules, derived = random_program(random)
    with loaded(rules, derived, random_facts(random, 5)) as kb:
        history = [(kb.derive(), by_tabling(kb, derived))]
        for _ in range(5):
            for name in random.choices(list(STORED), k=3):
                fact = random_fact(random, name, 5)
                if random.random() < 0.5:
                    kb.add_facts(name, [fact])
                else:
                    kb.retract(atom(name, *fact[:1], *"_" * (len(fact) - 1)))
            history.append((kb.derive(), by_tabling(kb, derived)))
        assert len({closure._facts.store for closure, _ in history}) == 1
        for closure, expected in history:
            assert rows(closure, derived) == expected
            assert all(closure.count(name) == len(expected[name]) for name in derived)


@pytest.mark.parametrize("seed", range(300, 330))
def test_proofs_have_least_height_and_verify(seed):
    random = Random(seed)
    rules, derived = random_program(random)
    facts = random_facts(random, 4)
    with loaded(rules, derived, facts) as kb:
        closure = kb.derive()
        heights = least_heights(rules, facts, rows(closure, derived), 4)
        expected = {atom(*fact): least for fact, least in heights.items() if fact[0] in derived}
        assert {f.fact.replace(" ", ""): f.height for f in closure.trace()} == expected
        for fact in random.sample(sorted(expected), min(8, len(expected))):
            why = closure.why(fact)
            assert height(why) == expected[fact]
            assert kb.verify(why)


@pytest.mark.parametrize("seed", range(500, 525))
def test_a_goal_gives_its_part_of_the_closure(seed):
    random = Random(seed)
    rules, derived = random_program(random)
    with loaded(rules, derived, random_facts(random, 5)) as kb:
        for name, every in by_tabling(kb, derived).items():
            if not derived[name]:
                continue
            place, arguments = random.randrange(derived[name]), list("ABC"[: derived[name]])
            arguments[place] = random.choice(every)[place] if every else 1
            expected = [row for row in every if row[place] == arguments[place]]
            closure = kb.derive(goal := atom(name, *arguments))
            assert closure.rows(name) == expected
            why = closure.why(goal)
            assert why.holds == bool(expected)
            assert kb.verify(why)

"""What zoglog knows of SWI-Prolog's libraries, and the two faults of theirs that it mends."""

import subprocess
import sys

import pytest

from zoglog import KnowledgeBase

PURE = """aggregate apply assoc base32 base64 ctypes date dcg/basics dcg/high_order dicts dif error
heaps isub lists md5 occurs option ordsets oset pairs porter_stem rbtrees solution_sequences sort
strings terms ugraphs utf8 varnumbers when yall"""
IMPURE = "ansi_term broadcast filesex gensym listing memfile random readutil shell thread"
EXPORTS = """
export(Library, Module:Head) :-
    use_module(library(Library), []),
    absolute_file_name(library(Library), File, [file_type(prolog), access(read)]),
    module_property(Module, file(File)),
    module_property(Module, exports(Exports)),
    member(Name/Arity, Exports),
    functor(Head, Name, Arity).
"""


@pytest.fixture(scope="module")
def kb():
    with KnowledgeBase() as base:
        base.tell(EXPORTS)
        base.why("true")
        yield base


@pytest.mark.parametrize("library", PURE.split() + IMPURE.split())
def test_every_export_of_a_library_is_classified(kb, library):
    every = f"export({library}, G)"
    pure = kb.count(f"{every}, zoglog_program_builtins:pure_builtin(G)")
    assert kb.count(every) > 0
    assert pure == (kb.count(every) if library in PURE.split() else 0)


def effect_free(kb, goal):
    return kb.holds(f"context_module(M), zoglog_program_effects:effect_free(M:({goal}))")


@pytest.mark.parametrize(
    "goal",
    [
        "sumlist([1], _)",
        "atom_prefix(ab, a)",
        "format_time(atom(_), '%Y', 0)",
        "format(atom(_), '~w@~w', [a, b])",
        "with_output_to(string(_), (write(a), nl))",
        "concat_atom([a], _)",
        "sha_hash(a, _, [])",
        "uri_encoded(path, a, _)",
        "term_to_atom(_, a)",
        "apply(succ, [1, _])",
        "predsort(compare, [], _)",
    ],
)
def test_pure_goals(kb, goal):
    assert effect_free(kb, goal)


@pytest.mark.parametrize(
    "goal",
    [
        "assertz(a)",
        "retract(a)",
        "writeln(a)",
        "format(a)",
        "format(user_error, a, [])",
        "format(atom(_), '~@', [nl])",
        "format_time(user_output, '%Y', 0)",
        "normalize_space(user_output, a)",
        "with_output_to(string(_), assertz(a))",
        "with_output_to(string(_), nl), nl",
        "_ is random(3)",
        "_ is cputime",
        "random_member(_, [a])",
        "get_time(_)",
        "date_time_stamp(_, _), statistics(cputime, _)",
        "nb_setval(a, 1)",
        "b_setval(a, 1)",
        "nb_setarg(1, f(a), b)",
        "add_nb_set(a, _)",
        "flag(a, _, 1)",
        "sleep(0)",
        "exists_file(a)",
        "apply(assertz, [a])",
        "maplist([X]>>assertz(X), [])",
        "checklist(writeln, [])",
        "no_such_predicate",
    ],
)
def test_impure_goals(kb, goal):
    assert not effect_free(kb, goal)


@pytest.mark.parametrize("extreme", ["max", "min"])
def test_the_extreme_of_no_solutions_matches_nothing(extreme):
    kb = KnowledgeBase()
    kb.tell(f"""user(ann). user(bob). score(ann, 100).
        best(P, S) :- user(P), aggregate_all({extreme}(X), score(P, X), S).
        perfect(P) :- best(P, 100).""")
    assert [a["P"] for a in kb.ask("perfect(P)")] == ["ann"]
    assert list(kb.derive().rows("perfect")) == [("ann",)]
    assert not kb.why("perfect(bob)")
    assert not kb.holds(f"aggregate_all({extreme}(X + 1), score(bob, X), _)")
    assert kb.once(f"aggregate_all({extreme}(X + 1), score(ann, X), S)")["S"] == 101


LIMITED = """
from zoglog import KnowledgeBase
kb = KnowledgeBase()
calls = ["sumlist([1], _)", "list_to_heap([], _)", "rb_new(_)", "base64(a, _)", "is_alpha(97)"]
for limit, call in zip((3000, 1000, 300, 30, 5), calls):
    kb.holds(f"call_with_inference_limit(({call}, repeat, fail), {limit}, _)")
    assert kb.holds(call), call
for limit in range(1, 25):
    goal = f"call_with_inference_limit((m{limit}:sumlist([], _), repeat, fail), {limit}, R)"
    assert kb.once(goal) == {"R": "inference_limit_exceeded"}
kb.tell(":- dynamic resident/1. debt(1). ok :- resident(_), aggregate(count, D^debt(D), _).")
kb.why("ok")
assert kb.holds("aggregate(count, D^debt(D), 1)")
try:
    kb.holds("use_module(library(clpfd)), repeat, fail", timeout=0.03)
except TimeoutError:
    print(kb.once("clpfd:'#='(3, X + 1)")["X"])
"""


def test_a_limit_never_leaves_a_library_half_loaded():
    done = subprocess.run(
        [sys.executable, "-c", LIMITED], capture_output=True, text=True, input="", timeout=60
    )
    assert (done.stdout, done.stderr) == ("2\n", "")


def test_dollar_marks_determinism_as_in_swipl():
    for _ in range(2):  # a freed base is used again
        with KnowledgeBase() as kb:
            kb.tell("p. q :- $p. r(1) :- $, p. r(2).")
            assert [a["X"] for a in kb.ask("r(X)")] == [1]
            assert "p" in [step.goal for step in kb.why("q").walk()]
            assert kb.verify(kb.why("q"))
            assert kb.verify(kb.why("r(X)"))

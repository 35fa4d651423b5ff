import pickle
import threading
import time

import numpy as np
import pytest

from zoglog import Explanation, KnowledgeBase
from zoglog.errors import InputError, TimeLimitError, UndefinedError, VerificationError, ZoglogError
from zoglog.knowledge.questions import Question, Unfinished

CLINIC = """
:- askable([fever/1, cough/1]).
:- askable(rash/2, menu([none, spots, 'Dry skin'])).
:- askable(age(P, _), [number(0, 120), question("How old is ~w?", [P])]).
:- template(fever(P), "~w has a fever", [P]).
ill(P, measles) :- fever(P), rash(P, spots), child(P).
ill(P, flu) :- fever(P), cough(P).
ill(P, cold) :- cough(P), \\+ fever(P).
child(P) :- age(P, Years), Years < 16.
well(P) :- \\+ ill(P, _).
"""
MEASLES = {"fever(bo)": True, "rash(bo, _)": "spots", "age(bo, _)": 7}


@pytest.fixture
def clinic(kb):
    kb.tell(CLINIC, name="clinic.pl")
    return kb


class Script:
    """Answers from a mapping, or in turn from a list, and keeps the questions."""

    def __init__(self, answers):
        self.answers, self.asked = answers, []

    def __call__(self, question):
        self.asked.append(question)
        if isinstance(self.answers, dict):
            return self.answers[question.goal]
        return self.answers[len(self.asked) - 1]

    @property
    def goals(self):
        return [question.goal for question in self.asked]


def test_each_kind_of_question_is_put_with_its_words_and_its_rules(clinic):
    script = Script(MEASLES)
    result = clinic.interview("ill(P, What)", answer=script, P="bo")
    assert result and result.bindings == {"What": "measles"} and result["What"] == "measles"
    assert [(str(q), q.kind, q.options, q.bounds) for q in script.asked] == [
        ("Is it true that bo has a fever?", "yes_no", (), (None, None)),
        ("What is X in rash(bo, X)?", "menu", ("none", "spots", "Dry skin"), (None, None)),
        ("How old is bo?", "number", (), (0, 120)),
    ]
    inner, outer = script.asked[2].why
    assert str(inner) == "child(bo) if age(bo, Years) and Years < 16 [clinic.pl:9]"
    assert (outer.goal, outer.source) == ("ill(bo, measles)", "clinic.pl:6")
    asked = [step.goal for step in result.why.walk() if step.kind == "asked"]
    assert asked == ["fever(bo)", "rash(bo, spots)", "age(bo, 7)"]


def test_a_failure_asks_each_question_once_and_explaining_it_asks_none(clinic):
    script = Script({"fever(bo)": False, "cough(bo)": False})
    result = clinic.interview("ill(bo, What)", script)
    assert not result and result.bindings is None
    assert script.goals == ["fever(bo)", "cough(bo)"]
    assert 'the answer to "Is it true that' in result.why.reason
    assert clinic.verify(result.why)


def test_the_chain_reaches_into_a_negation(clinic):
    script = Script({"fever(bo)": False, "cough(bo)": False})
    assert clinic.interview("well(bo)", script)
    assert [rule.goal for rule in script.asked[0].why] == ["ill(bo, measles)", "well(bo)"]


def test_unknown_is_shown_as_unknown_and_not_as_no(clinic):
    with pytest.raises(UndefinedError, match="bo has a fever") as raised:
        clinic.interview("ill(bo, What)", answers={"fever(bo)": None, "cough(bo)": True})
    assert raised.value.answers == {"fever(bo)": None, "cough(bo)": "yes"}
    result = clinic.interview("\\+ age(bo, _), true", answers={"age(bo, _)": None})
    assert result and result.unknown == ["age(bo, _)"]
    assert "it is not known whether" in str(result.why)
    assert clinic.verify(result.why)


def test_stated_facts_are_not_asked_but_missing_cells_are(clinic):
    clinic.tell("fever(bo). rash(bo, spots). rash(al, none). fever(al). age(bo, @(none)).")
    script = Script({"age(bo, _)": 7, "cough(al)": False})
    result = clinic.interview("ill(bo, measles)", script)
    assert not clinic.interview("ill(al, _)", script)
    assert script.goals == ["age(bo, _)", "cough(al)"]
    assert [step.kind for step in result.why.children] == ["fact", "fact", "rule"]
    assert clinic.verify(result.why)


def test_outside_a_consultation_an_askable_is_its_facts(clinic):
    assert clinic.interview("ill(bo, measles)", answers=MEASLES)
    assert not clinic.holds("fever(_)")
    clinic.add_facts("fever", [("al",)])
    assert clinic.why("ill(al, flu)").data["missing"] == ["cough(al)"]
    clinic.tell("cough(al).")
    assert [step.kind for step in clinic.why("ill(al, flu)").walk()] == ["rule", "fact", "fact"]
    assert clinic.derive("ill").rows("ill") == [("al", "flu")]
    assert clinic.retract("fever(_)") == 1 and not clinic.holds("ill(al, flu)")


def test_answers_reach_no_table(kb):
    kb.tell(""":- askable(open/2). :- table path/2.
        road(a, b). road(b, c). road(c, a).
        path(X, Y) :- road(X, Y), open(X, Y).
        path(X, Z) :- path(X, Y), road(Y, Z), open(Y, Z).""")
    assert not kb.holds("path(a, c)")
    script = Script([True] * 3)
    result = kb.interview("path(a, c)", script)
    assert result and len(set(script.goals)) == len(script.goals)
    assert all(question.why for question in script.asked)
    assert not kb.holds("path(a, c)")
    assert kb.verify(result.why)
    assert not kb.holds("path(a, c)")
    assert not kb.interview("path(a, c)", lambda question: False)


def test_a_table_declared_shared_does_not_keep_answers(kb):
    kb.tell(":- askable(a/0). :- table p/0 as shared. p :- a.")
    assert kb.interview("p", lambda question: True)
    assert not kb.interview("p", lambda question: False)


def test_threads_and_callbacks_see_none_of_another_consultation(clinic):
    together, results = threading.Barrier(2, timeout=20), {}

    def consult(fever):
        def answer(question):
            together.wait()
            assert not clinic.holds("fever(bo)")
            return fever if question.goal == "fever(bo)" else True

        results[fever] = clinic.interview("(fever(bo) -> X = 1 ; X = 0), cough(bo)", answer)["X"]

    threads = [threading.Thread(target=consult, args=(fever,)) for fever in (True, False)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == {True: 1, False: 0}


def test_side_effects_happen_once(kb):
    kb.tell(":- askable([a/0, b/0]). :- dynamic([seen/1, p/0]). p :- assertz(seen(1)), a, b.")
    script = Script([True, True])
    assert kb.interview("p", script)
    assert kb.count("seen(_)") == 1
    assert [rule.goal for rule in script.asked[1].why] == ["p"]


def test_undo_takes_back_one_answer_at_a_time(clinic):
    undo = Question.UNDO
    script = Script([undo, True, "spots", undo, undo, False, True])
    result = clinic.interview("ill(bo, What)", script)
    names = [goal.partition("(")[0] for goal in script.goals]
    assert names == ["fever", "fever", "rash", "age", "rash", "fever", "cough"]
    assert result.answers == {"fever(bo)": "no", "cough(bo)": "yes"}


def test_a_rule_cannot_swallow_an_exception_or_an_undo(kb):
    kb.tell(":- askable([a/0, b/0]). p :- a, catch(b, _, true).")
    mine = KeyError("mine")

    def broken(question):
        if question.goal == "b":
            raise mine
        return True

    with pytest.raises(KeyError) as raised:
        kb.interview("p", broken)
    assert raised.value is mine
    assert not kb.interview("p", Script([True, Question.UNDO, False]))


def test_waiting_is_not_timed_but_running_is(kb):
    kb.tell(":- askable(a/0). loop :- a, repeat, fail.")
    kb.interview("a", answers={"a": True})
    assert kb.interview("a", lambda question: time.sleep(1.2) or True, timeout=1)
    with pytest.raises(TimeLimitError):
        kb.interview("loop", lambda question: True, timeout=0.3)
    assert not kb.holds("a")


@pytest.mark.parametrize(
    ("goal", "given", "value"),
    [
        ("fever(bo), X = 1", np.True_, 1),
        ("fever(bo), X = 1", " Y ", 1),
        ("rash(bo, X)", "dry_SKIN", "Dry skin"),
        ("rash(bo, X)", "none", "none"),
        ("age(bo, X)", "7,5", 7.5),
        ("age(bo, X)", "+.5", 0.5),
        ("age(bo, X)", np.int64(7), 7),
        ("fever(X)", "Bo). halt(", "Bo). halt("),
        ("fever(X)", "38.5", 38.5),
    ],
)
def test_answers_are_read_as_people_give_them(clinic, goal, given, value):
    result = clinic.interview(goal, lambda question: given)
    assert result["X"] == value and clinic.verify(result.why)


@pytest.mark.parametrize(
    ("goal", "given"),
    [
        ("fever(bo)", "maybe"),
        ("rash(bo, _)", True),
        *(("age(bo, _)", bad) for bad in (121, -1, "1,000", "0x10", True, float("nan"), [1], "")),
    ],
)
def test_an_answer_that_does_not_fit_is_an_error(clinic, goal, given):
    with pytest.raises(InputError, match=r"The answer to .* must be"):
        clinic.interview(goal, lambda question: given)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (":- askable(3).", "askable takes a predicate"),
        (":- askable(_).", "askable takes a predicate"),
        (":- askable(a/x).", "askable takes a predicate"),
        (":- askable(a/0, number).", "needs a last argument"),
        (":- askable(a/1, menu([])).", "cannot use"),
        (":- askable(a/1, number(5, 1)).", "cannot use"),
        (":- askable(a/1, [number, menu([a])]).", "cannot use"),
        (':- askable(a(X), question("~@", [X])).', "cannot use"),
    ],
)
def test_a_bad_declaration_is_refused_with_its_line(kb, text, message):
    with pytest.raises(ZoglogError, match=f"told:1: .*{message}"):
        kb.tell(text)


def test_questions_that_cannot_be_put_are_errors(clinic):
    with pytest.raises(InputError, match=r"Cannot ask age\(_, _\)"):
        clinic.interview("child(_)", lambda question: 1)
    clinic.tell("cough(P) :- fever(P).")
    with pytest.raises(InputError, match="cough/1 is askable"):
        clinic.interview("ill(bo, _)", lambda question: True)


@pytest.mark.parametrize("name", ["answers.csv", "answers.xlsx", "answers.json"])
def test_saved_answers_replay(clinic, tmp_path, name):
    given = {"fever(bo)": True, "rash(bo, _)": "none", "cough(bo)": None, "age(bo, _)": 7.5}
    goal = "child(bo), (ill(bo, _) ; true)"
    first = clinic.interview(goal, Script(given))
    first.save_answers(tmp_path / name)
    assert first and clinic.interview(goal, answers=tmp_path / name) == first


def test_a_replay_never_guesses(clinic, tmp_path):
    with pytest.raises(Unfinished, match=r"no answer to rash\(bo, _\)") as raised:
        clinic.interview("ill(bo, _)", answers={"fever( bo )": "yes"})
    assert raised.value.answers == {"fever(bo)": "yes"}
    path = tmp_path / "a.csv"
    for rows, message in [
        ("fevr(bo);yes", "a.csv row 2: .*not an askable goal"),
        ("fever(bo);yes\nfever(bo);no", "row 3: .*two different answers"),
        ("age(bo, 7);yes", r"Write age\(bo, 7\) as age\(bo, _\)"),
        ("age(bo, _);old", "row 2: .*a number from 0 to 120"),
    ]:
        path.write_text(f"Goal;Answer\n{rows}\n")
        with pytest.raises(InputError, match=message):
            clinic.interview("ill(bo, _)", answers=path)


def test_verify_checks_steps_against_the_answers(clinic, tmp_path):
    result = clinic.interview("ill(bo, What), \\+ well(bo)", answers=MEASLES)
    result.why.save(tmp_path / "why.json")
    with KnowledgeBase(sandbox=True) as other:
        other.tell(CLINIC, name="clinic.pl")
        assert other.verify(Explanation.read(tmp_path / "why.json"))
        assert other.interview("ill(bo, measles)", answers=MEASLES)
    for answers in ([["fever(bo)", "no"]], [*result.why.data["answers"][:2], ["age(bo, _)", 8]], 3):
        forged = Explanation.read(tmp_path / "why.json")
        forged.data["answers"] = answers
        with pytest.raises(VerificationError):
            clinic.verify(forged)
    with pytest.raises(VerificationError):
        clinic.verify(Explanation("fever(bo)", "asked"))


def test_loading_again_replaces_the_questions(clinic):
    assert clinic.interview("ill(bo, measles)", answers=MEASLES)
    clinic.tell(CLINIC, name="clinic.pl")
    assert clinic.interview("ill(bo, measles)", answers=MEASLES)
    clinic.tell("fever(al).", name="clinic.pl")
    assert not clinic.interview("fever(bo)", Script([]))


def test_python_predicates_and_pickled_bases_consult(clinic):
    copy = pickle.loads(pickle.dumps(clinic))
    assert copy.interview("ill(bo, measles)", answers=MEASLES)

    @clinic.predicate
    def double(number):
        return 2 * number

    assert clinic.interview("age(bo, _A), double(_A, X)", answers=MEASLES)["X"] == 14


def test_the_chain_survives_garbage_collection(kb):
    kb.tell(":- askable(a/0). top(X) :- mid(X). mid(_) :- garbage_collect, a.")
    script = Script([True])
    kb.interview("top(f(1))", script)
    assert [rule.goal for rule in script.asked[0].why] == ["mid(_)", "top(X)"]

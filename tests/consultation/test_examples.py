import csv
import io
import json
import random
import re

import pytest

from zoglog import KnowledgeBase, ZoglogError
from zoglog.errors import UndefinedError

pytestmark = pytest.mark.filterwarnings("ignore:applicants.csv has missing cells")

GOAL = "diagnosis(Fault, Advice)"


@pytest.fixture
def car(examples):
    return examples / "diagnosis" / "diagnosis.pl"


@pytest.fixture
def policy(examples):
    return examples / "eligibility" / "eligibility.pl"


def test_both_bases_have_forty_rules_and_no_problems(car, policy):
    for path in (car, policy):
        assert len(re.findall(r"^\w.* :-", path.read_text(), re.MULTILINE)) >= 40
        assert KnowledgeBase(path).check() == []


def test_a_consultation_concludes_what_its_answers_would_as_facts(car):
    rng, found = random.Random(0), set()

    def answer(question):
        if rng.random() < 0.1:
            return None
        if question.kind == "number":
            return round(rng.uniform(0, question.bounds[1] or 99999), 1)
        return rng.choice(question.options or [True, False])

    kb, oracle = KnowledgeBase(car), KnowledgeBase(car)
    for _ in range(60):
        try:
            result = kb.interview(GOAL, answer)
        except UndefinedError as error:
            assert None in error.answers.values()
            continue
        facts = [
            goal.replace("(_)", f"({value})") + "."
            for goal, value in result.answers.items()
            if value is not None and ("(" in goal or value == "yes")
        ]
        oracle.tell("\n".join(facts), name="facts")
        answers = list(oracle.ask(GOAL)) or [None]
        assert result.bindings in (answers if result.unknown else answers[:1])
        assert kb.verify(result.why)
        found.add(result["Fault"] if result else None)
    assert len(found) > 15
    heads = set(re.findall(r"^fault\((\w+)\)", car.read_text(), re.MULTILINE))
    assert heads == {row["F"] for row in kb.ask("advice(F, _)")}


def test_the_dialogue_takes_every_command(cli, car):
    typed = "undo,1,huh,CLICKS,n,why,how,13,how battery_flat,how battery_old,how (,undo,?,dim,y"
    done = cli("interview", car, GOAL, input=typed.replace(",", "\n") + "\n")
    assert done.exit_code == 0
    assert done.stdout.startswith("Fault = drained_battery")
    assert done.stdout.endswith("Not known: battery_volts(_)\n")
    for expected in [
        "There is no answer to take back",
        "Please answer one of silent",
        "I am trying to show: the battery is flat  [diagnosis.pl:",
        "That is to show: the fault is drained_battery",
        "the engine does not turn over properly  [diagnosis.pl:",
        "✗ 13 < 12.2",
        "Syntax error",
    ]:
        assert expected in done.stderr


def test_an_interview_that_was_quit_goes_on_from_its_file(cli, car, tmp_path):
    saved, proof = tmp_path / "a.csv", tmp_path / "why.json"
    stopped = cli("interview", car, GOAL, "--save-answers", saved, input="steering\nquit\n")
    assert (stopped.exit_code, stopped.stdout) == (2, "")
    done = cli("interview", car, GOAL, "--answers", saved, "--json", "-o", proof, input="shakes\n")
    assert json.loads(done.stdout)["bindings"]["Fault"] == "wheel_balance"
    assert cli("verify", car, proof).exit_code == 0
    assert cli("interview", car, GOAL, input="unknown\n").exit_code == 1
    assert (
        cli("interview", car, GOAL, "--save-answers", tmp_path / "no" / "a.csv").stderr[:5]
        == "Error"
    )


def test_any_typing_gets_a_result_or_an_error(car):
    rng, kb = random.Random(1), KnowledgeBase(car)
    pieces = [*"0123456789.,-+e?_ ()'\"\\~é\0", "how ", "why", "undo", "no", "1e999", "fault(X)"]

    class Monkey:
        def say(self, text):
            assert text

        def line(self, prompt):
            return (
                "".join(rng.choices(pieces, k=rng.randint(0, 3))) if rng.random() > 0.01 else None
            )

    for _ in range(15):
        try:
            assert kb.verify(kb.interview(GOAL, console=Monkey()).why)
        except ZoglogError as error:
            assert "ended with no answer" in str(error)


def test_the_policy_runs_backward_forward_and_in_plain_swipl(policy, swipl):
    kb = KnowledgeBase(policy)
    closure = kb.derive()
    for name in ("decision", "award"):
        backward = [(row["A"], row["B"]) for row in kb.ask(f"{name}(A, B)")]
        assert sorted(closure.rows(name)) == sorted(backward)
    decisions = dict(closure.rows("decision"))
    assert len(decisions) == closure.count("decision") == kb.count("applicant(_)")
    assert {a for a, d in decisions.items() if d == "incomplete"} == {"kemi", "quinn", "rosa"}
    assert dict(closure.rows("award"))["ada"] == 900 - (1650 - 200) * 3 // 10
    printed = swipl("forall(decision(A, D), format('~w ~w~n', [A, D]))", policy)
    assert dict(map(str.split, printed.splitlines())) == decisions
    for applicant in decisions:
        assert kb.verify(kb.why("eligible(A)", A=applicant))


def test_every_refusal_has_its_own_reason(cli, policy):
    done = cli("why", policy, "eligible(Id)", "--each", policy.with_name("applicants.csv"))
    rows = csv.DictReader(io.StringIO(done.stdout))
    reasons = {row["id"]: row["reason"] for row in rows if row["holds"].lower() == "false"}
    expected = {
        "chen": "18 or over",
        "emil": "are 9, but the status permanent needs 12 months",
        "farah": "income",
        "gus": "savings",
        "hana": "owns the home",
        "ivo": "visitor",
        "jun": "hours a week",
        "kemi": "no usable value for income",
        "mira": "fraud",
        "noor": "student",
        "otto": "large enough to pay",
        "quinn": "no usable value for hours",
        "rosa": "no usable value for region",
        "sami": "family",
    }
    assert reasons.keys() == expected.keys()
    assert all(words in reasons[name] for name, words in expected.items())


def test_any_missing_cell_makes_an_application_incomplete(policy):
    kb = KnowledgeBase(policy)
    ada = kb.once("_G = application(ada,_,_,_,_,_,_,_,_,_,_,_,_,_,_), call(_G), _G =.. [_,_|R]")[
        "R"
    ]
    rows = [(f"x{i}", *ada[:i], None, *ada[i + 1 :]) for i in range(len(ada))]
    with pytest.warns(UserWarning):
        kb.add_facts("application", rows, replace=True)
    assert [row["D"] for row in kb.ask("decision(_, D)")] == ["incomplete"] * 14

import pickle
import random

import pytest

from zoglog import Explanation, KnowledgeBase
from zoglog.errors import InputError, PrologError, VerificationError


@pytest.fixture
def path(examples):
    return examples / "languages" / "languages.pl"


@pytest.fixture(params=[False, True], ids=["open", "sandbox"])
def travel(path, request):
    with KnowledgeBase(path, sandbox=request.param) as kb:
        yield kb


def test_why_cites_the_determination_and_the_example(travel, path):
    why = travel.why("language(maria, L)")
    (step,) = (each for each in why.walk() if each.kind == "inference")
    assert step.text.endswith("language(X, portuguese) :- nationality(X, brazil)")
    lines = path.read_text().splitlines()
    assert [lines[int(each.source.partition(":")[2]) - 1] for each in step.children] == [
        ":- determines(nationality/2, language/2).",
        "language(fernando, portuguese).",
    ]
    assert travel.verify(Explanation.from_dict(why.to_dict()))
    assert travel.once("conductance(s2, C)") == {"C": 0.59}
    assert not travel.holds("conductance(s3, _)")


def test_a_proof_falls_with_its_example(travel):
    why = travel.why("language(maria, L)")
    forged = Explanation.from_dict(why.to_dict())
    forged.children[1].children[1].goal = "language(yuki, japanese)"
    with pytest.raises(VerificationError):
        travel.verify(forged)
    travel.retract("language(fernando, _)")
    with pytest.raises(VerificationError):
        travel.verify(why)


def test_a_failure_says_what_is_lacking(travel):
    for goal, words in [
        ("language(sigrid, _)", "no example of language is stated with nationality(X, norway)"),
        ("language(maria, japanese)", "the example is language(fernando, portuguese)"),
        ("language(yuki, portuguese)", "language(yuki, japanese) is stated"),
    ]:
        why = travel.why(goal)
        assert words in why.reason and travel.verify(why)


@pytest.mark.parametrize("fact", ["language(joao, spanish).", "nationality(maria, japan)."])
def test_a_contradiction_is_an_error_that_names_both_examples(travel, fact):
    assert travel.holds("language(maria, portuguese)")
    travel.tell(fact)
    for run in (travel.holds, travel.why):
        with pytest.raises(InputError, match=r"fernando, portuguese\) \[languages.pl:\d+\].*; but"):
            run("language(maria, portuguese)")
    with pytest.raises(Exception, match="contradict each other"):
        travel.derive("language")
    assert travel.holds("language(haruto, japanese)")


def test_forward_chaining_follows_new_examples(travel):
    assert ("sigrid", "norwegian") not in travel.derive("language").rows("language")
    travel.tell("nationality(ola, norway). language(ola, norwegian).")
    closure = travel.derive("language")
    assert sorted(closure.rows("language")) == sorted(
        (row["P"], row["L"]) for row in travel.ask("language(P, L)")
    )
    assert travel.verify(closure.why("language(sigrid, norwegian)"))


def test_determinations_chain_agree_and_skip_missing_cells(kb):
    kb.tell(""":- determines(city/2, country/2).
        :- determines(country/2, language/2).
        :- determines(school/2, language/2).
        city(a, rio). city(b, rio). city(c, rio). city(d, @(none)). city(e, @(none)).
        country(a, brazil). country(d, peru).
        school(b, s). school(c, s).
        language(a, @(none)). language(b, portuguese).""")
    assert list(kb.ask("language(c, L)")) == [{"L": "portuguese"}]
    assert kb.holds("language(a, portuguese)") and not kb.holds("country(e, _)")
    assert kb.verify(kb.why("language(c, L)"))
    kb.tell("school(d, s). language(d, spanish).")
    with pytest.raises(InputError, match="school determines language"):
        kb.holds("language(c, _)")


def test_answers_equal_brute_force(kb):
    rng = random.Random(0)
    for _ in range(25):
        group = {f"p{i}": rng.randrange(4) for i in range(9)}
        known = {p: rng.choice("aaab") for p in group if rng.random() < 0.4}
        facts = [f"g({p}, {v})." for p, v in group.items()]
        facts += [f"t({p}, {v})." for p, v in known.items()]
        kb.tell("\n".join([":- determines(g/2, t/2).", *facts]), name="random.pl")
        for p in group:
            values = {v for q, v in known.items() if group[q] == group[p]}
            expected = [known[p]] if p in known else list(values)
            if len(expected) > 1:
                with pytest.raises(InputError):
                    kb.holds("t(P, _)", P=p)
            else:
                assert [row["V"] for row in kb.ask("t(P, V)", P=p)] == expected


def test_an_attribute_may_be_asked_for(travel):
    travel.tell(":- askable(nationality/2, menu([brazil, japan])).")
    for country, language in [("brazil", "portuguese"), ("japan", "japanese")]:
        result = travel.interview("language(you, L)", answers={"nationality(you, _)": country})
        assert result["L"] == language and travel.verify(result.why)
    assert not travel.holds("language(you, _)")


def test_a_pickled_base_uses_its_own_examples(travel):
    copy = pickle.loads(pickle.dumps(travel))
    travel.retract("language(fernando, _)")
    assert copy.once("language(maria, L)") == {"L": "portuguese"}


def test_the_sandbox_judges_the_attributes():
    kb = KnowledgeBase(sandbox=True)
    kb.tell(":- determines(g/2, t/2). g(_, V) :- getenv('LANG', V).")
    with pytest.raises(PrologError, match="sandbox"):
        kb.holds("by_determination(t(a, _), _, _)")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (":- determines(a, b).", "one arity"),
        (":- determines(a/2, b/3).", "one arity"),
        (":- determines([], b/2).", "one arity"),
        (":- determines(a/2, a/2).", "depends on it"),
        (":- determines(a/2, b/2). :- determines(b/2, a/2).", "depends on it"),
    ],
)
def test_a_bad_determination_is_refused(kb, text, message):
    with pytest.raises(InputError, match=f"told:1: .*{message}"):
        kb.tell(text)

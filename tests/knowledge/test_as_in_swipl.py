"""Prolog that works in plain swipl works in a knowledge base."""

import pickle

import pytest

from zoglog import KnowledgeBase
from zoglog.errors import PrologError


def test_a_qualified_goal_may_be_data(tmp_path):
    bases = []
    for word in ("one", "two"):
        (tmp_path / "words.pl").write_text(f":- module(words, []).\nsplit(X) :- X = {word}.\n")
        (tmp_path / "main.pl").write_text(
            ":- use_module(words).\nhandler(words:split).\nhandler(user:own).\nown(mine).\n"
            "go(X) :- handler(G), call(G, X).\n"
        )
        bases.append(KnowledgeBase(tmp_path / "main.pl"))
    for kb, word in zip(bases, ("one", "two"), strict=True):
        assert [answer["X"] for answer in kb.ask("go(X)")] == [word, "mine"]
        why = kb.why("go(X)")
        assert "words.pl:2" in [step.source for step in why.walk()]
        assert kb.verify(why)
    with pytest.raises(PrologError, match="split/1"):
        KnowledgeBase().holds("G = words:split(_), G")


def test_told_text_is_expanded_to_its_end():
    kb = KnowledgeBase()
    kb.tell(":- use_module(library(chr)).\n:- chr_constraint rain/0, wet/0.\nrain ==> wet.\n")
    assert kb.holds("rain, find_chr_constraint(wet)")


@pytest.mark.parametrize("text", ["client{age: 41, 7: [-1]}", "'A b'{k: _{n: -2}}", "t{}"])
def test_a_dict_goes_back_as_it_came(text):
    kb = KnowledgeBase()
    value = pickle.loads(pickle.dumps(kb.once(f"D = {text}")["D"]))
    assert isinstance(value, dict)
    assert kb.holds(f"D =@= {text}", D=value)


def test_the_working_directory_is_pythons(tmp_path, monkeypatch):
    kb = KnowledgeBase()
    kb.holds("absolute_file_name(a, _)")
    (tmp_path / "cases").mkdir()
    (tmp_path / "law.pl").write_text("rate(7).\n")
    (tmp_path / "cases/one.pl").write_text(":- [law].\n")
    monkeypatch.chdir(tmp_path)
    assert kb.once("absolute_file_name(a, F)") == {"F": str(tmp_path / "a")}
    assert KnowledgeBase("cases/one.pl").holds("rate(7)")


@pytest.mark.parametrize(
    "directive",
    [
        "dynamic(now/1). :- rate(Y, R), Y >= 2024, assertz(now(R))",
        "dynamic(now/1), rate(Y, R), Y >= 2024, assertz(now(R))",
        "rate(Y, R), Y >= 2024, dynamic(now/1), assertz(now(R))",
    ],
)
def test_a_directive_backtracks(directive):
    kb = KnowledgeBase()
    kb.tell(f"rate(2023, 5). rate(2024, 6). :- {directive}.")
    assert list(kb.ask("now(R)")) == [{"R": 6}]


@pytest.mark.parametrize("call", ["holds", "why"])
@pytest.mark.parametrize(
    ("body", "cause"),
    [("Agee >= 25", "no value yet"), ("_ is 1 / (A - 1)", "zero"), ("A < ten", "ten/0")],
)
def test_an_error_of_arithmetic_names_its_rule(call, body, cause):
    kb = KnowledgeBase()
    kb.tell(f"ok(A) :- old(A).\nold(A) :- A > 0, {body}.", name="rules")
    with pytest.raises(PrologError, match="old/1 at rules:2") as raised:
        getattr(kb, call)("ok(1)")
    assert cause in str(raised.value)
    assert kb.holds("catch(ok(1), error(_, context(_, _)), true)")
    with pytest.raises(PrologError) as raised:
        kb.holds(f"A = 1, {body}")
    assert "old/1" not in str(raised.value)

import random

import pytest

from tests.automata.oracles import all_words, random_moore
from zoglog import ZoglogError
from zoglog.automata import Moore, characteristic_sample, check_runs

LAMP = Moore({0: {"push": 1}, 1: {"push": 0}}, 0, {0: "off", 1: "on"})


def said(machine, word, state=0):
    for symbol in word:
        state = machine.transitions[state][symbol]
    return machine.state_outputs[state]


def test_outputs_minimize_and_counterexamples_agree_with_brute_force():
    rng, words = random.Random(0), all_words("ab", 6)
    for _ in range(60):
        one, two = random_moore(rng, 4), random_moore(rng, 3)
        assert [one.output(word) for word in words] == [said(one, word) for word in words]
        assert one.outputs("aba") == [said(one, word) for word in ("a", "ab", "aba")]
        minimal = one.minimize()
        assert all(said(minimal, word) == said(one, word) for word in words)
        behaviours = {tuple(said(one, w + end) for end in words[:15]) for w in words[:15]}
        assert len(minimal) == len(behaviours) and minimal.equivalent(one)
        first = next((tuple(w) for w in words if said(one, w) != said(two, w)), None)
        assert one.counterexample(two) == first


def test_a_lacking_transition_is_a_difference():
    assert LAMP.counterexample(Moore({0: {"push": 1}}, 0, LAMP.state_outputs)) == ("push", "push")


def test_traces_are_checked():
    good, bad = check_runs(LAMP, [[("push", "on")], [("push", "on"), ("push", "on")]])
    assert good.passed and bad.reason == "step 2, push, gave on; expected off"


def test_commands_tell_machines_apart_by_the_start(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    LAMP.write("a.dot")
    Moore(LAMP.transitions, 1, LAMP.state_outputs).write("b.json")
    result = cli("dfa", "compare", "a.dot", "b.json")
    assert result.exit_code == 1 and "which gives off" in result.stdout
    assert "1 gives on" in cli("dfa", "show", "a.dot").stdout
    (tmp_path / "log.csv").write_text("case,input,output\n1,push,on\n1,push,off\n")
    assert [cli("dfa", "check", name, "log.csv").exit_code for name in ("a.dot", "b.json")] == [
        0,
        1,
    ]


def test_mistakes_are_named():
    with pytest.raises(ZoglogError, match="state 1 has no output"):
        Moore(LAMP.transitions, 0, {0: "off"})
    with pytest.raises(ZoglogError, match="2 has an output"):
        Moore(LAMP.transitions, 0, LAMP.state_outputs | {2: "dim"})
    with pytest.raises(ZoglogError, match="to_mealy"):
        characteristic_sample(LAMP)

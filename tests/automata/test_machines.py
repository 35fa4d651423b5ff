import contextlib
import pickle
import random
import re

import pytest

from tests.automata.oracles import all_words, random_dfa, random_mealy
from zoglog import Explanation, ZoglogError
from zoglog.automata import Dfa, Mealy

WORDS = all_words("ab", 9)


def language(dfa, words=WORDS):
    return [word for word in words if dfa.accepts(word)]


@pytest.mark.parametrize("seed", range(40))
def test_minimize_keeps_the_language_with_one_state_for_each_future(seed):
    dfa = random_dfa(random.Random(seed), 6, density=0.85)
    short = all_words("ab", 6)
    futures = {tuple(dfa.accepts(p + s) for s in short) for p in short}
    assert len(dfa.minimize()) == len(futures)
    assert len(dfa.minimize(complete=False)) == max(1, sum(map(any, futures)))
    for other in dfa.minimize(), dfa.minimize(complete=False), dfa.complete(), dfa.trim():
        assert language(other) == language(dfa)
        assert other.equivalent(dfa)


def test_a_counterexample_is_a_shortest_one():
    rng = random.Random(0)
    for _ in range(300):
        one = random_dfa(rng, 5, density=0.9)
        rows = one.transitions | {rng.choice(one.states): {"a": rng.choice(one.states)}}
        two = Dfa(rows, 0, one.accepting)
        first = next((w for w in WORDS if one.accepts(w) != two.accepts(w)), None)
        word = one.counterexample(two)
        assert word is first or (len(word) == len(first) and one.accepts(word) != two.accepts(word))


def test_mealy_machines_minimize_and_compare():
    rng = random.Random(0)
    short = all_words("ab", 4)
    for _ in range(40):
        one, two = random_mealy(rng, 4), random_mealy(rng, 4)
        futures = {tuple("".join(one.outputs(p + s)[len(p) :]) for s in short) for p in short}
        assert len(one.minimize()) == len(futures)
        assert one.minimize().equivalent(one)
        first = next((w for w in WORDS if one.outputs(w) != two.outputs(w)), None)
        word = one.counterexample(two)
        assert word is first or (len(word) == len(first) and one.outputs(word) != two.outputs(word))


def test_a_long_chain_needs_no_recursion():
    chain = Dfa({n: {"a": n + 1} for n in range(20_000)}, 0, {20_000})
    assert len(chain.minimize()) == 20_002
    assert chain.counterexample(Dfa({}, 0, ())) == ("a",) * 20_000


def test_symbols_match_by_text_and_may_be_words():
    assert Dfa({0: {1: 0}}, 0, {0}).accepts("11")
    assert Dfa({0: {"1": 0}}, 0, {0}).accepts([1, 1])
    assert Dfa({0: {"1": 0}}, 0, {0}).equivalent(Dfa({0: {1: 0}}, 0, {0}))
    assert Dfa({0: {"open": 1}, 1: {"close": 0}}, 0, {0}).accepts("open close")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({0: {"a": 0}}, 1, ()), "start state 1"),
        (({0: {"a": 0}}, 0, {2}), "accepting state 2"),
        (({0: {"a": [0, 1]}}, 0, ()), "one state"),
        (({(0, "a"): 0}, 0, ()), "Give the transitions"),
        (({0: {"": 0}}, 0, ()), "cannot be empty"),
    ],
)
def test_a_malformed_dfa_is_refused(arguments, message):
    with pytest.raises(ZoglogError, match=message):
        Dfa(*arguments)


@pytest.mark.parametrize(
    ("word", "steps", "verdict"),
    [
        ("abc", 3, "accepted"),
        ("abac", 2, "rejected: step 3, a, cannot follow b here; expected b or c"),
        ("ab", 2, "rejected: it ends early, after b; expected b or c"),
        ("acz", 2, "rejected: step 3, z, is unknown; expected the end"),
        ("c", 0, "rejected: step 1, c, cannot come first; expected a"),
    ],
)
def test_explain_stops_where_acceptance_becomes_impossible(word, steps, verdict):
    why = Dfa.from_regex("ab*c").explain(word)
    assert why.reason == f"The sequence {word} is {verdict}"
    assert why.holds == (verdict == "accepted")
    assert len(why.children) == steps + 1
    assert Explanation.from_dict(why.to_dict()) == why


def test_a_mealy_machine_explains_and_finds_deviations():
    machine = Mealy({0: {"a": (1, "x")}, 1: {"b": (0, "y")}}, 0)
    assert machine.explain("ab").reason == "The inputs ab give x y"
    assert not machine.explain("aa")
    assert machine.deviation([("a", "x"), ("b", "y")]) is None
    assert machine.deviation([("a", "x"), ("b", "x")]) == (1, "step 2, b, gave x; expected y")
    with pytest.raises(ZoglogError, match="step 2, a"):
        machine.outputs("aa")
    assert pickle.loads(pickle.dumps(machine)) == machine


def random_pattern(rng, depth):
    if not depth:
        return rng.choice(["a", "b", ".", "[ab]", "[^a]", "[b-c]", "()"])
    left, right = random_pattern(rng, depth - 1), random_pattern(rng, rng.randrange(depth))
    repeat = rng.choice(["*", "+", "?", "{2}", "{,2}", "{2,}", "{0}"])
    return rng.choice([left + right, f"({left}|{right})", f"({left}){repeat}", f"(|{left})"])


def test_regular_expressions_agree_with_re():
    rng = random.Random(0)
    words = all_words("abc", 4)
    for _ in range(200):
        pattern = random_pattern(rng, 4)
        expected = [word for word in words if re.fullmatch(pattern, word)]
        assert language(Dfa.from_regex(pattern, "abc"), words) == expected, pattern


def test_a_pattern_of_words():
    dfa = Dfa.from_regex('login (read | "send(a, b)")* log-out', words=True)
    assert dfa.accepts(["login", "send(a, b)", "read", "log-out"])
    assert not dfa.accepts(["login", "read"])


def test_fuzzed_patterns_build_or_are_refused():
    rng = random.Random(0)
    built = 0
    for _ in range(3000):
        pattern = "".join(rng.choices('ab()[]{}|*+?.\\^$-,2d" ', k=rng.randrange(8)))
        with contextlib.suppress(ZoglogError):
            built += bool(Dfa.from_regex(pattern, words=rng.random() < 0.5))
    assert 0 < built < 3000


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("a)", "Column 2"),
        ("(" * 999, "nests"),
        ("(a{999}){999}", "unfolds"),
        ("\\w", "not supported"),
    ],
    ids=range(4),
)
def test_a_bad_pattern_names_its_fault(pattern, message):
    with pytest.raises(ZoglogError, match=message):
        Dfa.from_regex(pattern)

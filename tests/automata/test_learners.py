import random

import numpy as np
import pytest

from tests.automata.oracles import all_words, blue_fringe, random_dfa, random_mealy, random_word
from zoglog import ZoglogError
from zoglog.automata import (
    Dfa,
    Mealy,
    adversary_game,
    characteristic_sample,
    edsm,
    gold,
    gold_table,
    k_testable,
    learn,
    learn_mealy,
    prefix_tree,
    read_machine,
    read_sample,
    read_traces,
    rpni,
)

LEARNERS = [gold, rpni, edsm]


def noise(rng, count):
    words = {random_word(rng, longest=6): rng.random() < 0.5 for _ in range(count)}
    return list((words | {"ab": False}).items())


def test_whatever_the_adversary_adds_each_learner_finds_the_minimal_target():
    rng = random.Random(0)
    for _ in range(300):
        symbols = rng.choice(["a", "ab", "abc"])
        target = random_dfa(rng, 12, symbols, rng.choice([0.8, 1]))
        extra = [random_word(rng, symbols, 12) for _ in range(rng.choice([0, 5, 100]))]
        sample = characteristic_sample(target) + [(word, target.accepts(word)) for word in extra]
        rng.shuffle(sample)
        for learner in LEARNERS:
            assert learner(sample) == target.minimize()


def test_the_game_is_won_for_mealy_machines():
    rng = random.Random(0)
    for seed in range(100):
        results = adversary_game(random_mealy(rng, 12), 1, 30, seed)
        assert [result.won for result in results] == [True, True]


@pytest.mark.parametrize("seed", range(25))
def test_the_kernels_make_the_textbooks_merges(seed):
    sample = noise(random.Random(seed), 20)
    assert rpni(sample) == blue_fringe(sample)
    assert edsm(sample) == blue_fringe(sample, lambda good, bad, nodes: good + bad)
    own = edsm(sample, lambda e: 3 * e.positive - e.negative + e.nodes / 7)
    assert own == blue_fringe(sample, lambda good, bad, nodes: 3 * good - bad + nodes / 7)


def test_pruning_does_not_change_edsms_choice():
    rng = random.Random(0)
    for _ in range(20):
        target = random_dfa(rng, 40)
        sample = [
            (w, target.accepts(w)) for w in (random_word(rng, longest=14) for _ in range(300))
        ]
        sample.append(("c", False))
        assert edsm(sample) == edsm(sample, lambda e: e.positive + e.negative)


@pytest.mark.parametrize("learn", LEARNERS)
def test_each_result_is_consistent_with_any_sample(learn):
    rng = random.Random(0)
    for _ in range(300):
        sample = noise(rng, rng.randrange(40))
        dfa = learn(sample)
        assert [(word, dfa.accepts(word)) for word, _ in sample] == sample


@pytest.mark.parametrize("method", ["rpni", "edsm"])
def test_a_mealy_machine_repeats_its_traces(method):
    rng = random.Random(0)
    for _ in range(100):
        target = random_mealy(rng, 20)
        words = ["a" + random_word(rng) for _ in range(15)]
        learned = learn_mealy([zip(w, target.outputs(w), strict=True) for w in words], method)
        assert all(learned.outputs(word) == target.outputs(word) for word in words)


def test_golds_table_holds_the_samples_labels_and_tells_its_states_apart():
    rng = random.Random(0)
    consistent = set()
    for _ in range(100):
        sample = noise(rng, 30)
        table, labels = gold_table(sample), dict(sample)
        for prefix, row in table.rows.items():
            assert row == [labels.get("".join(prefix + suffix)) for suffix in table.suffixes]
        states = [table.rows[prefix] for prefix in set(table.states.values())]
        for n, one in enumerate(states):
            assert all({True, False} in map(set, zip(one, two, strict=True)) for two in states[:n])
        assert table.dfa == gold(sample)
        assert ("contradicts" in str(table)) != table.consistent
        consistent.add(table.consistent)
    assert consistent == {True, False}


@pytest.mark.parametrize("learn", LEARNERS)
@pytest.mark.parametrize(
    ("sample", "message"),
    [
        ([("ab", True), ("abab", True)], "k_testable"),
        ([("a", True), ("b", False), (["a"], False)], r"a is labelled positive \(item 1\).*item 3"),
        ([("", 0), ("", 1)], r"ε is labelled positive \(item 2\)"),
        ([("a", None), ("b", False)], "item 1 has no label"),
        ([], "no words"),
        (["abc"], "not a pair"),
        ([("a", "maybe")], "label 'maybe'"),
        ([(3, False)], "not a string"),
        ([([["a"]], False)], "text or a number"),
    ],
)
def test_a_bad_sample_is_refused(learn, sample, message):
    with pytest.raises(ZoglogError, match=message):
        learn(sample)


def test_words_and_labels_come_in_many_types():
    expected = rpni({"": True, "1": False, "11": True, "111": False})
    arrays = ((np.ones(n, int), np.bool_(n % 2 == 0)) for n in range(4))
    mixed = [((), "+"), ([1], 0), ("11", "Yes"), ((1, "1", 1), False)]
    for sample in arrays, mixed:
        assert rpni(sample).equivalent(expected)
    assert len(rpni([("", False)])) == 1


def test_limits_and_conflicting_traces_are_named(monkeypatch):
    with pytest.raises(ZoglogError, match=r"a b give both y \(trace 1\) and z \(trace 2\)"):
        learn_mealy([[("a", "x"), ("b", "y")], [("a", "x"), ("b", "z")]])
    with pytest.raises(ZoglogError, match="no transition for a after a"):
        characteristic_sample(Mealy({0: {"a": (1, "x")}}, 0))
    monkeypatch.setattr(prefix_tree, "MAX_CELLS", 30)
    with pytest.raises(ZoglogError, match="10 distinct prefixes"):
        rpni([("ab" * 20, False)])
    shared = [("abababab", True), ("abababa", False), ("abababb", False)]  # 10 with the empty one
    with pytest.raises(ZoglogError, match="10 distinct prefixes"):
        rpni(shared)
    monkeypatch.setattr(prefix_tree, "MAX_CELLS", 33)
    assert all(rpni(shared).accepts(word) == label for word, label in shared)


@pytest.mark.parametrize("k", [1, 2, 3, 4])
def test_k_testable_accepts_just_the_words_whose_windows_were_seen(k):
    def windows(word):
        padded = "<" * (k - 1) + word + ">"
        return {padded[n : n + k] for n in range(len(word) + 1)}

    rng = random.Random(k)
    for _ in range(20):
        runs = [random_word(rng, longest=5) for _ in range(4)]
        dfa, seen = k_testable(runs, k), set().union(*map(windows, runs))
        assert all(dfa.accepts(word) == (windows(word) <= seen) for word in all_words("ab", 7))


def test_k_testable_heeds_labels():
    sample = [("aa", True), ("aaa", False), ("b", None)]
    with pytest.raises(ZoglogError, match=r"aaa is negative \(item 2\)"):
        k_testable(sample)
    assert k_testable(sample, 3).equivalent(Dfa.from_regex("aa"))
    assert k_testable([["open", "close"], [0, 1]]).accepts([0, 1])


@pytest.mark.parametrize(("problem", "states"), [("A", 61), ("2", 138), ("S", 506)])
def test_edsm_solves_abbadingo(data, problem, states):
    sample = read_sample(data / f"automata/abbadingo/problem_{problem}.train.gz")
    dfa = edsm(sample)
    assert len(dfa) == pytest.approx(states, rel=0.01)
    assert all(dfa.accepts(word) == label for word, label in list(sample)[::10])


@pytest.mark.parametrize(
    ("name", "states"),
    [
        ("TCP_Linux_Client", 15),
        ("tcp_server_ubuntu_trans", 57),
        ("mosquitto__two_client_will_retain", 18),
        ("OpenSSL_1.0.2_server_regular", 7),
        ("JSSE_1.8.0_25_server_regular", 9),
        ("tomita_3", 5),
        ("tomita_5", 4),
        ("simple_abc_dfa", 2),
    ],
)
def test_real_models_are_recovered(data, name, states):
    target = read_machine(data / f"automata/models/{name}.dot")
    assert len(target) == states
    assert {(r.states, r.won) for r in adversary_game(target, rounds=1)} == {(states, True)}


def test_learn_chooses_by_the_labels(examples):
    labelled = characteristic_sample(target := Dfa.from_regex("(ab|c)*"))
    assert learn(labelled) == edsm(labelled) == target
    assert learn([("".join(word), int(label)) for word, label in labelled]) == target
    good = [["open", "close"], ["open", "read", "read", "close"]]
    assert learn(good) == k_testable(good) != learn(good, k=3) == k_testable(good, 3)
    turnstile = examples / "protocol/turnstile.csv"
    assert learn(read_traces(turnstile)) == learn_mealy(turnstile)
    with pytest.raises(ZoglogError, match="k goes with"):
        learn(labelled, "rpni", k=3)
    with pytest.raises(ZoglogError, match="method must be"):
        learn(labelled, "lstar")

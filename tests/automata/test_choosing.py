"""Choosing a learner on held-out words, and learning from wrong labels."""

import json
import random

import pytest

from tests.automata.oracles import random_dfa
from zoglog.automata import (
    Dfa,
    characteristic_sample,
    edsm,
    k_testable,
    learn,
    learn_with_report,
    read_sample,
    tolerant,
    write_sample,
)
from zoglog.errors import InputError, ZoglogWarning

TARGET = Dfa.from_regex("(a|b)*abb(a|b)*")


def flipped(sample, share, seed=0):
    rng = random.Random(seed)
    return [(word, label != (rng.random() < share)) for word, label in sample]


def accuracy(dfa, sample):
    return sum(dfa.accepts(word) == label for word, label in sample) / len(sample)


@pytest.fixture(scope="module")
def words():
    rng = random.Random(0)
    drawn = {"".join(rng.choices("ab", k=rng.randrange(14))) for _ in range(1000)}
    return [(word, TARGET.accepts(word)) for word in sorted(drawn)]


def test_clean_labels_keep_edsm(words):
    learned = learn_with_report(words)
    assert (learned.method, learned.accuracy, learned.overruled) == ("edsm", 1, ())
    assert learned.machine.equivalent(TARGET)


def test_wrong_labels_are_overruled_and_named(words, cli, tmp_path):
    noisy = flipped(words, 0.02)
    wrong = [at for at, pair in enumerate(noisy) if pair != words[at]]
    assert not edsm(noisy).equivalent(TARGET)
    with pytest.warns(
        ZoglogWarning, match=f"contradicts {len(wrong)} labels.*item {wrong[0] + 1},"
    ):
        assert learn(noisy).equivalent(TARGET)
    write_sample(noisy, path := tmp_path / "noisy.txt")
    (tmp_path / "out.json").write_text(printed := cli("dfa", "learn", path, "--json").stdout)
    report = json.loads(printed)["learned"]
    assert (report["method"], len(report["overruled"])) == ("tolerant", len(wrong))
    assert report["accuracy"] > report["accuracies"]["edsm"]
    assert Dfa.read(tmp_path / "out.json").equivalent(TARGET)


def test_a_word_with_both_labels_gets_the_commoner_unless_the_sample_is_small(words):
    word, label = words[7]
    learned = learn_with_report([(word, not label), *words, (word, label)])
    assert learned.overruled == ("item 1",)
    assert tolerant([(word, not label), *words]).equivalent(TARGET)
    with pytest.raises(InputError, match="labelled positive"):
        learn([("a", True), ("b", False), ("a", False)])


ORDERS = Dfa.from_regex("om*(c|p(fp)*iks(d|rb))")


def order_log(size, seed):
    """Runs that repeat often, of which 40% have one event dropped, added or replaced."""
    rng, log = random.Random(seed), []
    for _ in range(size):
        paid = "p" + "fp" * int(rng.expovariate(1.2)) + "iks" + rng.choice(["d", "d", "rb"])
        run = "o" + "m" * int(rng.expovariate(0.9)) + rng.choice(["c", *[paid] * 4])
        if rng.random() < 0.4:
            at, other = rng.randrange(len(run)), rng.choice("omcpfiksdrb")
            run = run[:at] + rng.choice(["", other, other + run[at]]) + run[at + 1 :]
        log.append((run, ORDERS.accepts(run)))
    return log


@pytest.mark.parametrize("seed", range(3))
def test_a_clean_log_does_not_give_a_machine_that_allows_gross_violations(seed):
    learned = learn_with_report(order_log(1000, seed))
    assert not learned.overruled
    assert not any(map(learned.machine.accepts, ["d", "b", "osd", "opd", "opb", "sd", "opic"]))


@pytest.mark.parametrize("seed", range(3))
def test_a_log_of_few_distinct_runs_outvotes_its_wrong_labels(seed):
    learned = learn_with_report(flipped(order_log(200, seed), 0.03, seed + 10))
    assert learned.overruled
    assert accuracy(learned.machine, order_log(500, 99)) > 0.9


def test_good_runs_outvote_every_negative_label():
    learned = learn_with_report([("ab", True)] * 60 + [("acb", True)] * 60 + [("ab", False)])
    assert learned.overruled == ("item 121",)
    assert not learned.machine.accepts("b")


def test_a_characteristic_sample_still_gives_its_target():
    targets = [random_dfa(random.Random(seed), 25, "abc") for seed in range(10)]
    large = [target for target in targets if len(characteristic_sample(target)) > 100]
    assert len(large) > 3
    assert all(learn(characteristic_sample(target)).equivalent(target) for target in large)


def test_good_runs_get_the_longest_window_that_raises_no_more_alarms():
    rng = random.Random(0)
    pieces = [("lock", "wait", "write"), ("peek", "wait", "read"), *((c,) for c in "xyz")]
    runs = [sum(rng.choices(pieces, k=rng.randrange(6)), ()) for _ in range(3000)]
    learned, fault = learn_with_report(runs), ("peek", "wait", "write")
    assert learned.method == "3-testable inference"
    assert k_testable(runs).accepts(fault)
    assert not learned.machine.accepts(fault)
    assert "right on 100% of 1,200 runs held out" in str(learned)
    assert learn(runs[:120]) == k_testable(runs[:120], 2)


def test_noise_costs_little_on_a_large_alphabet(data):
    read = read_sample(data / "automata/stamina/41_training.txt.gz")
    sample = list({tuple(word): label for word, label in read}.items())
    random.Random(0).shuffle(sample)
    held, taught = sample[:1000], flipped(sample[1000:], 0.02)
    assert accuracy(tolerant(taught), held) > 0.96 > 0.85 > accuracy(edsm(taught), held)

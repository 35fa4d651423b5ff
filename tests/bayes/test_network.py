import copy
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from tests.bayes.oracle import random_evidence, random_net
from zoglog.bayes import BayesNet
from zoglog.errors import InputError, LimitError


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("x", [0, 1], ["alarm"], [0.5, 0.5]), r"x has the shape \(2,\), but needs \(2, 2\)"),
        (("x", [0, 1], ["alarm"], [[0.5, 0.5], [0.5, 0.4]]), "x given alarm=no sum to 0.9"),
        (("x", [0, 1], [], [1.5, -0.5]), "negative"),
        (("x", [0, 1], [], [np.nan, 1]), "finite"),
        (("x", [0, 1], [], [[1], 0]), "must be numbers"),
        (("x", [0, 1], ["x"]), "cycle: x -> x"),
        (("x", [0, 1], ["alarn"]), "Did you mean 'alarm'"),
        (("x", [0, 1], ["alarm", "alarm"]), "twice"),
        (("x", [0, "0"]), "twice"),
        (("x", "ab"), "must be a list"),
        (("x", []), "no states"),
        (("alarm", [0, 1]), "already"),
    ],
)
def test_a_bad_variable_is_named_and_changes_nothing(burglary, arguments, message):
    revision = burglary.revision
    with pytest.raises(InputError, match=message):
        burglary.add(*arguments)
    assert (len(burglary), burglary.revision) == (5, revision)


def test_a_huge_table_is_refused():
    net = BayesNet()
    for index in range(40):
        net.add(f"v{index}", [0, 1])
    with pytest.raises(LimitError, match="40 parents"):
        net.add("x", [0, 1], net.variables)


def test_rounded_rows_are_normalised():
    assert BayesNet().add("x", [0, 1, 2], table=[0.33] * 3).table("x") == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("states", "value", "state"),
    [
        ([0, 1], "1", 1),
        (["0", "1"], 1, "1"),
        (["0", "1"], np.float64(1), "1"),
        (["FALSE", "TRUE"], True, "TRUE"),
        (["False", "True"], "true", "True"),
        ([False, True], "True", True),
        (["1.50", "2.50"], 2.5, "2.50"),
    ],
)
def test_states_match_by_their_text(states, value, state):
    net = BayesNet().add("x", states)
    assert net.state("x", value) == state
    assert net.posterior("x", {"x": value})[state] == 1


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA])
def test_a_missing_finding_is_unobserved(burglary, missing):
    assert burglary.posterior("alarm", {"burglary": missing}) == burglary.posterior("alarm")


def test_misspellings_get_suggestions(burglary):
    with pytest.raises(InputError, match="Did you mean 'alarm'"):
        burglary.posterior("Alarm")
    with pytest.raises(InputError, match="Did you mean 'john_calls'"):
        burglary.posterior("alarm", {"jon_calls": "yes"})
    with pytest.raises(InputError, match="Did you mean 'yes'"):
        burglary.posterior("alarm", {"john_calls": "yess"})
    typed = burglary.posterior("alarm", {"john_calls": "Yes "})
    assert typed == burglary.posterior("alarm", {"john_calls": "yes"})


@pytest.mark.parametrize("weights", [[1], [0, 0], [-1, 2], {"yes": 1}, ["a", "b"], [np.inf, 1]])
def test_bad_soft_evidence_is_refused(burglary, weights):
    with pytest.raises(InputError, match="Soft evidence on alarm"):
        burglary.posteriors({"alarm": weights})


def test_a_change_moves_the_revision_and_the_answers(burglary):
    original, revisions = copy.copy(burglary), [burglary.revision]
    assert burglary.posterior("burglary")["yes"] == pytest.approx(0.001)
    burglary.set_table("burglary", [0.5, 0.5])
    revisions.append(burglary.revision)
    assert burglary.posterior("burglary")["yes"] == pytest.approx(0.5)
    revisions.append(burglary.add("x", [0, 1]).revision)
    revisions.append(burglary.fit(burglary.sample(9, random_state=0)).revision)
    assert len(set(revisions)) == 4
    assert original.posterior("burglary")["yes"] == pytest.approx(0.001)
    with pytest.raises(ValueError, match="read-only"):
        burglary.table("burglary")[0] = 1


def test_a_network_pickles_without_its_compiled_tree(burglary):
    plain = pickle.dumps(burglary)
    answer = burglary.posteriors({"alarm": "yes"})
    assert pickle.dumps(burglary) == plain
    assert pickle.loads(plain).posteriors({"alarm": "yes"}) == answer


def test_threads_get_the_answers_of_one_thread():
    net = random_net(1, size=40, zeros=0)
    cases = [random_evidence(net, seed) for seed in range(200)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(net.copy().posteriors, cases)) == list(map(net.posteriors, cases))


def test_an_empty_network_answers():
    net = BayesNet()
    assert (net.posteriors(), net.probability(), net.most_probable()) == ({}, 1, {})


def test_reading_a_network_does_not_load_numba(examples):
    code = (
        "import sys; from zoglog.bayes import BayesNet; BayesNet.read(sys.argv[1]); "
        "sys.exit('numba' in sys.modules)"
    )
    path = examples / "burglary" / "burglary.bif"
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == 0

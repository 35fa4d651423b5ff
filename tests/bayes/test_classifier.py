import datetime
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import CategoricalNB
from sklearn.utils.estimator_checks import parametrize_with_checks

from zoglog.bayes import BayesClassifier
from zoglog.errors import InputError

STRUCTURES = ["naive", "tree", "learned"]


def paired(rows=600, seed=0):
    """The class tells whether a and b agree. The other columns tell nothing."""
    random = np.random.default_rng(seed)
    a, b, noise = random.choice(["p", "q"], (3, rows))
    table = {"id": [f"n{seed}_{i}" for i in range(rows)], "a": a, "noise": noise, "b": b}
    return pd.DataFrame(table | {"same": np.where(a == b, "yes", "no")})


@parametrize_with_checks([BayesClassifier(structure) for structure in STRUCTURES])
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


def test_naive_bayes_equals_scikit_learns():
    random = np.random.default_rng(0)
    X, y = random.integers(0, 4, (300, 5)), random.integers(0, 3, 300)
    shares = (np.bincount(y) + 0.5) / (300 + 1.5)
    expected = CategoricalNB(alpha=0.5, class_prior=shares).fit(X, y).predict_proba(X)
    assert BayesClassifier("naive", prior=0.5).fit(X, y).predict_proba(X) == pytest.approx(expected)


def test_the_tree_joins_features_that_act_together_and_leaves_an_id_alone():
    model = BayesClassifier().fit(paired(), "same")
    assert [arc for arc in model.network_.arcs if arc[0] != "same"] == [("a", "b")]
    test = paired(200, seed=1)
    assert model.score(test, test["same"]) == 1
    assert BayesClassifier("naive").fit(paired(), "same").score(test, test["same"]) < 0.7


@pytest.mark.parametrize("structure", STRUCTURES)
def test_probabilities_are_the_networks_with_gaps_summed_out(structure, burglary):
    burglary.set_table("burglary", [0.3, 0.7])
    drawn = burglary.sample(800, random_state=0)
    table = pd.DataFrame({name: drawn.column(name) for name in drawn.names})
    y = table.pop("burglary")
    table = table.mask(np.random.default_rng(0).random(table.shape) < 0.2).assign(blank=None)
    model = BayesClassifier(structure).fit(table, y)
    assert model.score(table, y) > 0.9
    for row, shares in zip(table.to_dict("records")[:30], model.predict_proba(table), strict=False):
        assert shares == pytest.approx(list(model.network_.posterior("burglary", row).values()))


def test_numbers_and_dates_get_readable_states(tmp_path):
    days = [datetime.date(2024, 1, 1) + datetime.timedelta(i) for i in range(64)]
    table = {"size": range(64), "doors": [2, 4] * 32, "day": days, "y": [0] * 32 + [1] * 32}
    model = BayesClassifier("naive", bins={"size": [32], "day": 2}).fit(pd.DataFrame(table), "y")
    assert model.states_[:2] == [["under_32", "from_32"], ["2", "4"]]
    assert model.states_[2][0].startswith("under_2024-0")
    assert model.predict([{"size": 31.9}, {"size": 32}, {"day": "2025-01-01"}]).tolist() == [
        0,
        1,
        1,
    ]
    assert "doors = 5 (taken as 4)" in str(model.explain({"doors": 5}))
    model.save(tmp_path / "m.model")
    assert BayesClassifier.load(tmp_path / "m.model").get_params() == model.get_params()


def test_an_explanation_has_the_predictions_numbers():
    model = BayesClassifier().fit(paired(), "same")
    row = {"id": "stranger", "a": "p", "b": "q", "noise": "p"}
    why = model.explain(row)
    assert why.text.startswith("same is no, with probability 99")
    assert why.data["probability"] == pytest.approx(model.predict_proba([row])[0, 0])
    assert {step.data["variable"] for step in why.children[:2]} == {"a", "b"}
    for step in why.children[:3]:
        without = model.predict_proba([row | {step.data["variable"]: None}])[0, 0]
        assert step.data["without"] == pytest.approx(without)
    assert why.children[3].text == "id = stranger was not seen in training, and is left out."


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"structure": "tan"}, "structure"),
        ({"prior": 0}, "prior"),
        ({"bins": {"a": 3}}, "holds text"),
        ({"bins": {"absent": 3}}, "absent"),
        ({"bins": -1}, "bins"),
    ],
)
def test_a_bad_parameter_is_named(options, message):
    with pytest.raises(InputError, match=message):
        BayesClassifier(**options).fit(paired(20), "same")


def test_a_file_whose_parts_disagree_is_refused(tmp_path):
    model = BayesClassifier().fit(np.arange(8.0)[:, None], [0, 1] * 4)
    model.cuts_ = [np.arange(100.0)]
    model.save(tmp_path / "m.model")
    with pytest.raises(InputError, match="damaged"):
        BayesClassifier.load(tmp_path / "m.model")


def test_the_commands(cli, tmp_path):
    table, saved = tmp_path / "pairs.csv", tmp_path / "pairs.model"
    paired(100).to_csv(table, index=False)
    assert cli("bayes", "classifier", "fit", table, "--drop", "id", "-o", saved).exit_code == 0
    rows = json.loads(cli("bayes", "classifier", "predict", saved, table, "--json").stdout)
    assert all(row["predicted same"] == row["same"] for row in rows)
    assert "same is yes" in cli("bayes", "classifier", "explain", saved, "a=p", "b=p").stdout


def test_networks_do_without_scikit_learn(python):
    done = python("""
        import sys, zoglog.bayes, zoglog.cli.bayes
        from zoglog.hybrid.catalogue import adapter_for
        from zoglog.temporal import KalmanFilter
        adapter_for(KalmanFilter(1, 1, 1, 1, 0, 1))
        sys.exit("sklearn" in sys.modules)
    """)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_version_2_file_opens():
    model = BayesClassifier.load(Path(__file__).parent / "formats" / "classifier-2.model")
    assert model.predict([{"x": 2, "kind": "a"}, {"x": 21}]).tolist() == ["low", "high"]

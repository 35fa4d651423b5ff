import json
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.utils.estimator_checks import check_estimator

from zoglog.cases import CaseClassifier
from zoglog.errors import InputError


@pytest.fixture(scope="module")
def districts(examples):
    return CaseClassifier().fit(examples / "flats" / "flats.csv", "district")


def test_scikit_learns_checks():
    results = check_estimator(CaseClassifier(n_trees=8), on_skip=None)
    assert [result["status"] for result in results].count("passed") > 40


def test_it_is_as_accurate_as_a_random_forest_on_ten_classes():
    X, y = load_digits(return_X_y=True)
    models = CaseClassifier(n_trees=40), RandomForestClassifier(40, random_state=0)
    ours, theirs = (model.fit(X[::3], y[::3]).score(X[1::3], y[1::3]) for model in models)
    assert ours >= theirs - 0.01


@pytest.mark.parametrize("query", [{"area": 62, "rent": 900, "lift": "no"}, {}, {"lift": "new"}])
def test_the_cited_rows_of_the_file_produce_the_vote(districts, examples, query):
    lines = pd.read_csv(examples / "flats" / "flats.csv")
    why, votes = districts.explain(query), Counter()
    for step in why.walk():
        if step.kind == "fact":
            row = lines.iloc[int(step.source.removeprefix("flats.csv row ")) - 2]
            assert (row.district, row.rent) == (step.data["solution"], step.data["case"]["rent"])
            votes[row.district] += step.data["weight"]
    shares = [votes[name] for name in districts.classes_]
    assert districts.predict_proba([query])[0] == pytest.approx(shares)
    assert list(why.data["votes"].values()) == pytest.approx(shares)
    assert why.data["prediction"] == districts.predict([query])[0] == max(votes, key=votes.get)


def test_a_value_unlike_every_case_gets_a_caution(districts):
    told = str(districts.explain({"area": 6200, "lift": "paternoster"}))
    assert "No known case has area 6200, or anything near it." in told
    assert "No known case has lift paternoster." in told


def test_texts_that_matter_only_together_stay_apart():
    cells = [(a, b) for a in range(4) for b in range(4)] * 10
    table = pd.DataFrame([(f"a{a}", f"b{b}") for a, b in cells], columns=["a", "b"])
    y = [(a + b) % 4 for a, b in cells]
    assert CaseClassifier(n_trees=10).fit(table, y).score(table, y) == 1


def test_names_and_a_skewed_scale_do_not_hide_the_signal():
    random = np.random.default_rng(0)
    income = np.exp(random.normal(0, 8, 900))
    table = pd.DataFrame({"name": [f"n{at}" for at in range(900)], "income": income})
    table["town"] = random.choice(list("abcdefghijkl"), 900)
    y = (income > 1) & table.town.isin(list("acegik"))
    assert CaseClassifier(n_trees=20).fit(table[:600], y[:600]).score(table[600:], y[600:]) > 0.97


def test_noisy_classes_get_large_leaves_and_true_shares():
    random = np.random.default_rng(0)
    X, y = random.random((2000, 2)), random.random(2000) < 0.3
    model = CaseClassifier(n_trees=20).fit(X, y)
    assert model.leaf_ >= 32
    assert np.abs(model.predict_proba(random.random((200, 2)))[:, 1] - 0.3).mean() < 0.07


def test_a_file_with_a_class_that_is_not_listed_is_refused(tmp_path):
    model = CaseClassifier(n_trees=2).fit(np.arange(8.0)[:, None], [0, 1] * 4)
    model.solutions_ = model.solutions_ + 1
    model.save(tmp_path / "m.model")
    with pytest.raises(InputError, match="damaged"):
        CaseClassifier.load(tmp_path / "m.model")


def test_the_commands(cli, examples, tmp_path):
    table, saved = examples / "engine" / "readings.csv", tmp_path / "engine.model"
    assert cli("cases", "fit", table, "--method", "vote", "-o", saved).exit_code == 0
    rows = json.loads(cli("cases", "predict", saved, table, "--json").stdout)
    assert np.mean([row["predicted verdict"] == row["verdict"] for row in rows]) > 0.9
    told = cli("cases", "explain", saved, "speed=5400", "temperature=110", "oil=worn").stdout
    assert told.startswith("verdict is danger, by ")


def test_a_version_2_file_opens():
    model = CaseClassifier.load(Path(__file__).parent / "formats" / "classifier-2.model")
    assert model.predict([{"x": 2, "kind": "a"}, {"x": 21}]).tolist() == ["low", "high"]

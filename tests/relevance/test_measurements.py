"""Measurements in ranges, and rows with weights."""

import numpy as np
import pytest

from zoglog.bayes import BayesNet
from zoglog.relevance import RelevanceClassifier, dependencies, determines, minimal_determinations
from zoglog.tables import write_table

AGES = np.random.default_rng(0).uniform(0, 80, 200).tolist()
PEOPLE = {
    "age": [*AGES, None],
    "shoe": [at % 3 for at in range(201)],
    "fare": [*("child" if age < 18 else "full" for age in AGES), "full"],
}


@pytest.mark.parametrize("bins", ["auto", 5, {"age": [18, 65]}])
def test_the_ranges_are_those_of_a_network(bins):
    cited = determines(PEOPLE, "age", "fare", bins=bins).question.coded.table.column("age")
    assert set(cited) == {None, *BayesNet.learn(PEOPLE, bins=bins).states("age")}


def test_ranges_turn_a_key_into_knowledge(cli, tmp_path):
    assert minimal_determinations(PEOPLE, "fare")[0].verdict == "only a key"
    (found,) = dependencies(PEOPLE, bins={"age": [18]})["fare"]
    assert (found, found.verdict) == (("age",), "convincing")
    write_table(path := tmp_path / "p.csv", list(PEOPLE), zip(*PEOPLE.values(), strict=True))
    assert "convincing" in cli("relevance", "find", path, "fare", "--cuts", "age=18").stdout
    said = cli("relevance", "predict", path, "fare", "age=7", "--cuts", "age=18").stdout
    assert said.startswith("fare is child")


def test_the_classifier_keeps_its_cuts_and_takes_raw_numbers(tmp_path):
    RelevanceClassifier(bins={"age": [18]}).fit(PEOPLE, "fare").save(tmp_path / "m")
    model = RelevanceClassifier.load(tmp_path / "m")
    assert model.predict({"age": [17.99, 18, None]}).tolist() == ["child", "full", "full"]
    assert "under_18" in model.explain({"age": 3}).text


def test_rows_vote_by_their_weight():
    table = {"a": list("xxxyy"), "b": list("ppqqr")}
    model = RelevanceClassifier("a").fit(table, "b", sample_weight=[1, 1, 6, 1, 0])
    assert model.predict_proba({"a": ["x", "y"]}).tolist() == [[0.25, 0.75], [0, 1]]
    assert model.explain({"a": "x"}).text.endswith("with 75.0% of their weight")

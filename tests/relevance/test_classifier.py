import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from zoglog.errors import InputError
from zoglog.relevance import RelevanceClassifier, plot_learning_curves
from zoglog.tables import read_table

UNLIKE_COPIES = {
    f"check_sample_weight_equivalence_on_{kind}_data": "copies of a row confirm it; weight does not"
    for kind in ("dense", "sparse")
}


@parametrize_with_checks([RelevanceClassifier()], expected_failed_checks=lambda _: UNLIKE_COPIES)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.fixture
def visits(examples):
    return examples / "restaurant/visits.csv"


def parity(rows, seed):
    X = np.random.default_rng(seed).integers(0, 2, (rows, 20))
    return X, X[:, 2] ^ X[:, 7] ^ X[:, 11]


def test_it_learns_what_a_plain_tree_cannot():
    model = RelevanceClassifier().fit(*parity(80, 0))
    assert model.attributes_ == ("c3", "c8", "c12")
    assert model.score(*parity(500, 1)) == 1
    assert DecisionTreeClassifier(random_state=0).fit(*parity(80, 0)).score(*parity(500, 1)) < 0.7


def test_noisy_labels_need_an_error_budget():
    X, y = parity(300, 0)
    y[::25] ^= 1
    assert RelevanceClassifier(max_size=4).fit(X, y).determination_ is None
    assert RelevanceClassifier(max_error=0.05).fit(X, y).score(*parity(500, 1)) == 1


def test_explanation_cites_the_rows(visits):
    model = pickle.loads(pickle.dumps(RelevanceClassifier().fit(visits, "waits")))
    case = {"crowd": "packed", "hungry": "no", "bar": "yes"}
    why = model.explain(case)
    assert why.data["prediction"] == model.predict([case])[0] == "yes"
    assert why.children[0].goal.startswith("determines([bar")
    table = read_table(visits)
    facts = [step for step in why.walk() if step.kind == "fact"]
    assert len(facts) == 7
    for fact in facts:
        row = dict(zip(table.names, table.row(int(fact.source.split()[-1]) - 2), strict=True))
        assert fact.data.items() <= row.items()
    assert why.children[-1].data == case | {"waits": "yes"}


def test_an_unseen_combination_goes_through_the_tree():
    rows = [{"size": n, "hue": hue, "big": n > 3} for n in (1, 2, 5, 6) for hue in "rg"]
    model = RelevanceClassifier(["size", "hue"]).fit(rows, "big")
    why = model.explain({"size": "9", "hue": "b"})
    assert why.text == "big is True, as in 4 of 4 known cases where size is above 3.5"
    assert not why.data["seen"]
    json.dumps([step.data for step in why.walk()], allow_nan=False)
    with pytest.raises(InputError, match="size must be a finite number, but is 'tall'"):
        model.predict([{"size": "tall", "hue": "r"}])
    with pytest.raises(InputError, match="no column 'hue'"):
        model.predict([{"size": 1}])


def test_explanations_agree_with_predictions():
    rng = np.random.default_rng(0)
    cells = [1.5, 2, None, 7], ["a", "b", None], [f"w{i}" for i in range(60)]
    rows = [[pool[rng.integers(len(pool))] for pool in cells] for _ in range(130)]
    for attributes in None, [0, 1], []:
        model = RelevanceClassifier(attributes).fit(rows[:100], rng.integers(0, 3, 100))
        shares = model.predict_proba(rows[90:])
        for row, label, share in zip(rows[90:], model.predict(rows[90:]), shares, strict=True):
            data = model.explain(row).data
            assert (data["prediction"], data["probability"]) == (label, pytest.approx(share.max()))


def test_a_table_without_names_may_keep_its_class_column():
    X, y = parity(80, 0)
    table = np.column_stack([y, X])
    model = RelevanceClassifier().fit(table, "c1")
    assert model.score(table, y) == model.score(X, y) == 1


def test_frames(visits):
    frame = pytest.importorskip("pandas").read_csv(visits)
    model = RelevanceClassifier().fit(frame.drop(columns="waits"), frame["waits"])
    assert model.score(frame[["hungry", "crowd", "bar"]], frame["waits"]) == 1
    assert model.explain(frame.iloc[0]).text.startswith(f"waits is {frame['waits'][0]},")


def test_learning_curve():
    table = np.column_stack(parity(200, 0))
    axes = plot_learning_curves(table, -1, [10, 100], repeats=2, ax=Figure().subplots())
    ours, plain = (line.get_ydata()[-1] for line in axes.lines)
    assert ours == 1 and plain < 0.8


def test_codes_stay_apart_where_floats_would_merge_them():
    accounts = [10**18 + at for at in range(4)] * 10
    model = RelevanceClassifier().fit({"account": accounts}, list("abcd") * 10)
    assert model.predict({"account": accounts[:4]}).tolist() == list("abcd")


def test_codes_may_mix_numbers_and_text():
    rooms = [*range(20), "12A"] * 3
    model = RelevanceClassifier().fit({"room": rooms}, [room in (3, "12A") for room in rooms])
    assert model.predict({"room": ["3", "12a", 4]}).tolist() == [True, True, False]


def test_a_loaded_model_has_the_same_determination_and_tree(visits, tmp_path):
    for model in RelevanceClassifier(), RelevanceClassifier(max_size=0), RelevanceClassifier([]):
        model.fit(visits, "waits").save(tmp_path / "m")
        copy, row = RelevanceClassifier.load(tmp_path / "m"), ["new"] * 12
        assert copy.explain(row) == model.explain(row)
        assert copy.determination_ == model.determination_


def test_a_version_2_file_opens(visits):
    model = RelevanceClassifier.load(Path(__file__).parent / "formats/classifier-2.model")
    assert model.predict(visits).tolist() == read_table(visits).column("waits")

"""What `zoglog.estimators` gives every estimator, tried on those of `zoglog.cases`."""

import datetime
import pickle
import random
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from zoglog import Term
from zoglog.cases import ESCBR, CaseBase, CaseRegressor, ESCBRAgents
from zoglog.errors import InputError, ZoglogError
from zoglog.estimators import Encoding, Features, TableEstimator
from zoglog.tables import read_table

FORMATS = Path(__file__).parents[1] / "cases/formats"
ROWS = {
    "floor area": [30, 45, None, 80, 62, 50],
    "city": ["Lyon", "Nice", "Lyon", None, "Nice", "Metz"],
    "lift": [True, False, True, True, False, True],
    "rent": [5.0, 9, 7, 12, 11, 6],
}
QUERY = {"floor area": 45, "city": "Nice", "lift": False}

each_model = pytest.mark.parametrize(
    "model", [CaseRegressor(n_trees=8), ESCBR(5, 10), ESCBRAgents(5, 10)], ids=type
)


@pytest.fixture(scope="module")
def fitted():
    return ESCBR().fit(ROWS, "rent")


@each_model
def test_scikit_learns_checks(model):
    statuses = [result["status"] for result in check_estimator(model, on_skip=None)]
    assert statuses.count("passed") > 40


def test_pipelines_and_grid_search():
    X = np.random.default_rng(0).random((60, 2))
    grid = {"escbr__n_global": [3, 50]}
    pipeline = make_pipeline(StandardScaler(), ESCBR(5, n_local=50, generators=["mean"]))
    assert GridSearchCV(pipeline, grid, cv=2).fit(X, X[:, 0]).best_params_ == {"escbr__n_global": 3}


@pytest.mark.parametrize(
    "row",
    [
        QUERY,
        {"Floor_Area": "45", "CITY": "nice", "lift": "false"},
        [45, "Nice", False],
        pd.DataFrame([QUERY | {"rent": 0}]).iloc[:, ::-1],
        pd.Series(QUERY),
        pl.DataFrame([QUERY]),
        read_table([QUERY]),
    ],
    ids=lambda row: type(row).__name__,
)
def test_a_row_in_any_form(fitted, row):
    assert fitted.explain(row).children[1].data["distance"] == 0
    assert fitted.predict([row] if isinstance(row, dict | list | pd.Series) else row) == [9]


def test_rows_as_dicts_mean_the_same_alone_and_together(fitted):
    rows = [{"city": "Lyon"}, {"floor area": 70}]
    assert fitted.predict(rows).tolist() == [fitted.predict([row])[0] for row in rows]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_give_what_a_table_gives(fitted, frame):
    rows = frame(ROWS)
    model = ESCBR().fit(rows[["floor area", "city", "lift"]], rows["rent"])
    assert model.target_names_ == ["rent"]
    assert model.feature_names_in_.tolist() == ["floor area", "city", "lift"]
    np.testing.assert_array_equal(model.cases_, fitted.cases_)


def test_text_and_missing_values_are_encoded():
    table = read_table(ROWS).select(["floor area", "city"])
    features = Features.of(table)
    encoding = Encoding.of(features, features.matrix(table))
    names = ["floor area", "floor area missing", "city=Lyon", "city=Nice", "city missing"]
    assert encoding.names(features) == names
    assert encoding(features.row([None, "Nice"])).tolist() == [50, 1, 0, 1, 0]
    assert encoding(features.row([7, "Rome"])) == pytest.approx([7, 0, 0.4, 0.4, 0])
    assert encoding(features.row([7, None])) == pytest.approx([7, 0, 0.4, 0.4, 1])
    assert encoding.by_feature(np.arange(5.0)).tolist() == [1, 9]


def test_dates_are_numbers():
    days = [datetime.date(2024, 1, day) for day in range(1, 30, 4)]
    model = ESCBR().fit({"day": days, "y": range(8)}, "y")
    for day in (days[2], "2024-01-09", Term("date", 2024, 1, 9)):
        assert model.explain({"day": day}).children[1].data["case"] == {"day": "2024-01-09"}


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda model: model.explain({"cty": "Nice"}), "Did you mean 'city'"),
        (lambda model: model.explain([1]), "1 values, but 3"),
        (lambda model: model.explain(QUERY | {"floor area": "big"}), "floor area must be a finite"),
        (lambda model: model.predict({"city": ["Nice"]}), "no column 'floor area'"),
        (lambda model: model.predict(ROWS | {"floor area": [1, 2, np.inf] * 2}), r"inf \(row 3\)"),
        (lambda _: ESCBR().fit(ROWS, "city"), r"must be a number, but is 'Lyon' \(row 1\)"),
        (lambda _: ESCBR().fit(ROWS, "floor area"), r"missing \(NaN\) \(row 3\)"),
        (lambda _: ESCBR().fit({"x": [], "y": []}, "y"), "no rows"),
        (lambda _: ESCBR().fit([[1], [2]], "y"), "columns have no names"),
        (lambda _: ESCBR().fit([[1], [2, 3]], [1, 2]), "inhomogeneous"),
        (lambda _: ESCBR().fit({"x": [*range(20), "1O"]}, range(21)), r"has '1O' \(row 21\)"),
        (lambda _: ESCBR().explain([1]), "not fitted"),
    ],
)
def test_errors_name_their_cause(fitted, act, message):
    with pytest.raises(InputError, match=message):
        act(fitted)


@each_model
def test_a_failed_fit_leaves_the_old_model_whole(model):
    before = model.fit(ROWS, "rent").explain(QUERY).to_dict()
    with pytest.raises(InputError, match="Rescale"):
        model.fit([[1e200], [2]], [1, 2])
    assert model.explain(QUERY).to_dict() == before


@each_model
def test_files_and_pickles_give_the_same_explanations(model, tmp_path):
    model.fit(ROWS, "rent").save(tmp_path / "model")
    for copy in (TableEstimator.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert copy.get_params() == model.get_params()
        assert copy.explain(QUERY).to_dict() == model.explain(QUERY).to_dict()


def test_a_function_cannot_be_saved_and_the_old_file_stays(tmp_path):
    (tmp_path / "model").write_text("old")
    with pytest.raises(InputError, match="data only"):
        ESCBR(objective=max).fit(ROWS, "rent").save(tmp_path / "model")
    assert (tmp_path / "model").read_text() == "old"


def test_version_1_files_open():
    regressor = CaseRegressor.load(FORMATS / "regressor-1.model")
    assert regressor.predict([{"x": 10.5, "kind": "a"}]) == pytest.approx([21], abs=0.3)
    assert ESCBRAgents.load(FORMATS / "agents-1.model").predict([{"x": 10, "kind": "a"}]) == [20]
    assert CaseBase.load(FORMATS / "casebase-1.model").reuse({"x": 10}, 1) == {"y": 20}
    with pytest.raises(InputError, match="holds a CaseBase, not a CaseRegressor"):
        CaseRegressor.load(FORMATS / "casebase-1.model")


def rewritten(name, path, change):
    with zipfile.ZipFile(FORMATS / name) as old, zipfile.ZipFile(path, "w") as new:
        for entry in old.namelist():
            new.writestr(entry, change(entry, old.read(entry)))
    return path


def test_a_later_version_is_refused(tmp_path):
    def change(entry, content):
        return content.replace(b'"version": 1', b'"version": 9')

    with pytest.raises(InputError, match=r"version 9.*Upgrade"):
        CaseRegressor.load(rewritten("regressor-1.model", tmp_path / "model", change))


@pytest.mark.parametrize("name", ["regressor-1.model", "agents-1.model", "casebase-1.model"])
@pytest.mark.filterwarnings("ignore")
def test_damaged_files_give_a_result_or_an_error(name, tmp_path):
    rng, path, refused = random.Random(0), tmp_path / "model", 0
    load = CaseBase.load if "casebase" in name else TableEstimator.load

    def damaged(content):
        at = rng.randrange(len(content))
        return content[:at] + bytes([rng.choice(b"\0\xff09[{,-")]) + content[at + 1 :]

    for trial in range(150):
        if trial % 3:
            rewritten(
                name, path, lambda _, content: damaged(content) if rng.random() < 0.1 else content
            )
        else:
            path.write_bytes(damaged((FORMATS / name).read_bytes()))
        try:
            load(path)
        except ZoglogError:
            refused += 1
    assert refused > 30


@pytest.mark.parametrize(("version", "code", "rare"), [(1, 2, 9), (2, 1, 0)])
def test_each_version_of_a_file_predicts_as_it_did(version, code, rare):
    assert CaseBase.load(FORMATS / f"casebase-codes-{version}.model").reuse({"x": 2}) == {"y": code}
    assert ESCBR.load(FORMATS / f"escbr-rare-{version}.model").predict([{"kind": "b"}]) == [rare]

import json

import pytest

from zoglog.cases import ESCBR, CaseRegressor
from zoglog.explanation import Explanation
from zoglog.tables import read_table


@pytest.fixture(scope="module")
def flats(examples):
    return examples / "flats" / "flats.csv"


@pytest.fixture(scope="module")
def model(flats, tmp_path_factory):
    path = tmp_path_factory.mktemp("cases") / "rent.model"
    CaseRegressor(n_trees=20, random_state=3).fit(flats, "rent").save(path)
    return path


def test_fit_writes_what_the_library_writes(cli, flats, model, tmp_path):
    result = cli("cases", "fit", flats, "--set", "n_trees=20", "--seed", 3, "-o", tmp_path / "m")
    assert "predicts rent from area" in result.stdout
    assert (tmp_path / "m").read_bytes() == model.read_bytes()


def test_predict_prints_or_writes(cli, flats, model, tmp_path):
    vacant = flats.with_name("vacant.csv")
    wanted = CaseRegressor.load(model).predict(vacant).tolist()
    rows = json.loads(cli("cases", "predict", model, vacant, "--json").stdout)
    assert [(row["area"], row["far"]) for row in rows] == [(62, False), (35, False), (400, True)]
    assert [row["predicted rent"] for row in rows] == wanted
    cli("cases", "predict", model, vacant, "-o", tmp_path / "out.csv")
    written = read_table(tmp_path / "out.csv")
    assert written.column("area") == [62, 35, 400]
    assert written.column("predicted rent") == pytest.approx(wanted)


def test_explain_takes_values_or_a_row(cli, flats, model, tmp_path):
    values = "area=35", "rooms=1", "district=university", "floor=1", "lift=no"
    typed = cli("cases", "explain", model, *values, "-o", tmp_path / "why.json")
    row = cli("cases", "explain", model, "--table", flats.with_name("vacant.csv"), "--row", 3)
    assert typed.stdout == row.stdout
    assert "flats.csv row" in row.stdout
    assert Explanation.read(tmp_path / "why.json").data["query"]["area"] == 35


def test_cross_validate_scores_its_own_held_out_predictions(cli, flats, tmp_path):
    options = "--method escbr --set n_iterations=3 --target rent --target rooms --drop floor"
    out = tmp_path / "held.csv"
    result = cli(
        "cases", "cross-validate", flats, *options.split(), "--folds", 2, "--json", "-o", out
    )
    scores, held = json.loads(result.stdout)["scores"], read_table(out)
    errors = held.numbers("predicted rent") - held.numbers("rent")
    assert scores["rent"]["rmse"] == pytest.approx((errors**2).mean() ** 0.5)
    assert 50 < scores["rent"]["rmse"] < scores["rent"]["baseline_rmse"]
    assert set(scores) == {"rent", "rooms"}


def test_retrieve(cli, flats):
    options = "area=62 lift=no --target rent -k 3 --where floor=5.. --weight area=3 --json"
    why = json.loads(cli("cases", "retrieve", flats, *options.split()).stdout)
    cited = Explanation.from_dict(why).children
    assert len(cited) == 3 and all(step.data["case"]["floor"] >= 5 for step in cited)
    assert cli("cases", "retrieve", flats, "area=62", "--where", "district=moon").exit_code == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit {flats} --target rnt -o x", "Did you mean 'rent'"),
        ("fit {flats} --set trees=3 -o x", "Did you mean 'n_trees'"),
        ("fit {flats} --target lift -o x", "flats.csv row 2"),
        ("fit {flats} --target rent --target area -o x", "one target"),
        ("cross-validate {flats} --folds 999", "has 240"),
        ("predict {flats} {flats}", "not a zoglog model file"),
        ("explain {model} --table {flats} --row 1", "rows are 2 to 241"),
        ("explain {model} area=big", "area must be a finite number"),
        ("retrieve {flats} area=3 --weight area=much", "Expected a number"),
    ],
)
def test_errors(cli, flats, model, arguments, message):
    result = cli("cases", *(part.format(flats=flats, model=model) for part in arguments.split()))
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_column_that_is_declared_text_may_look_like_numbers(cli, tmp_path):
    table = tmp_path / "towns.csv"
    table.write_text("code,y\n" + "".join(f"{code},1\n" for code in (*range(30), "2A")))
    options = "--method", "escbr", "--text-column", "code", "-o", tmp_path / "m"
    assert cli("cases", "fit", table, *options).exit_code == 0
    assert "2A" in ESCBR.load(tmp_path / "m").features_.levels[0]

import json

import pytest

from zoglog.tables import read_table


@pytest.fixture
def run(cli, examples):
    return lambda command, *more: cli(
        "relevance", command, examples / "restaurant/visits.csv", *more
    )


def test_check(run):
    assert run("check", "waits", "bar", "crowd", "hungry").exit_code == 0
    failed = run("check", "waits", "crowd")
    assert failed.exit_code == 1
    assert "crowd does not determine waits" in failed.stdout and "visits.csv row" in failed.stdout
    misspelt = run("check", "waits", "crwod")
    assert misspelt.exit_code == 2 and "Did you mean 'crowd'" in misspelt.stderr


def test_find(run, tmp_path):
    result = run("find", "waits", "--max-size", 3, "--json", "-o", tmp_path / "out.csv")
    assert [each["verdict"] for each in json.loads(result.stdout)] == ["only a key", "convincing"]
    assert read_table(tmp_path / "out.csv").column("attributes") == ["visit", "bar, crowd, hungry"]
    assert "{visit} -> day" in run("find", "--max-size", 1).stdout
    assert run("find", "visit", "--max-size", 2).exit_code == 1


def test_predict(run, examples, tmp_path):
    assert "waits is no" in run("predict", "waits", "crowd=packed", "hungry=yes", "bar=no").stdout
    run(
        "predict", "waits", "--each", examples / "restaurant/tonight.csv", "-o", tmp_path / "o.xlsx"
    )
    assert read_table(tmp_path / "o.xlsx").column("predicted waits") == ["yes", "no", "no"]
    assert run("predict", "waits", "crowd=packed").exit_code == 2


def test_curve(run, tmp_path):
    assert run("curve", "waits", "--max-size", 1, "-o", tmp_path / "c.png").exit_code == 0
    assert (tmp_path / "c.png").read_bytes().startswith(b"\x89PNG")


def test_a_saved_model_predicts_and_explains(run, cli, examples, tmp_path):
    model, tonight = tmp_path / "m", examples / "restaurant/tonight.csv"
    assert run("fit", "--target", "waits", "-o", model).exit_code == 0
    printed = cli("relevance", "predict", model, tonight).stdout
    assert (
        "predicted waits" in printed
        and printed == run("predict", "waits", "--each", tonight).stdout
    )
    assert "waits is yes" in cli("relevance", "explain", model, "--table", tonight).stdout

import json

import pytest


@pytest.mark.parametrize("method", ["perceptron", "multilayer"])
def test_fit_predict_explain_plot_and_cross_validate(cli, examples, tmp_path, method):
    table, model = examples / "engine" / "readings.csv", tmp_path / "m.zoglog"
    assert cli("neural", "fit", table, "--method", method, "-o", model).exit_code == 0
    rows = json.loads(cli("neural", "predict", model, table, "--json").stdout)
    truth = [line.rpartition(",")[2] for line in table.read_text().split()[1:]]
    assert [row["predicted verdict"] for row in rows] == truth
    why = cli("neural", "explain", model, "speed=5800", "temperature=120", "oil=worn")
    assert "verdict = danger" in why.stdout
    for source in ([], [table]):
        assert cli("neural", "plot", model, *source, "-o", tmp_path / "p.svg").exit_code == 0
    assert "temperature" in (tmp_path / "p.svg").read_text()
    result = cli("neural", "cross-validate", table, "--method", method, "--folds", 4)
    assert "accuracy" in result.stdout.lower()


def test_inseparable_data_is_reported_in_plain_words(cli, tmp_path):
    (table := tmp_path / "xor.csv").write_text("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    result = cli("neural", "fit", table, "--method", "perceptron", "-o", tmp_path / "m.zoglog")
    assert "Warning: The perceptron did not separate" in result.stderr
    assert "1 of 4 rows wrong" in result.stderr

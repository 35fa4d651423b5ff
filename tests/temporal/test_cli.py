import json

import pytest

from zoglog.temporal import HiddenMarkovModel

INPUTS = [
    ("umbrella.json", "week.csv", "--column", "seen"),
    ("umbrella.json", "--see", "umbrella, ?,no_umbrella"),
    ("spells.bif", "office.csv"),
    ("spells.bif", "--see", "umbrella=yes boots=no,?"),
    ("tank.json", "tank.csv"),
    ("tank.json", "--see", "20,?,22.5"),
]


@pytest.fixture
def run(cli, examples, monkeypatch):
    monkeypatch.chdir(examples / "umbrella")
    return lambda *arguments: cli("temporal", *arguments)


@pytest.mark.parametrize("inputs", INPUTS)
def test_every_command_takes_every_model(run, inputs):
    found = {
        command: json.loads(run(command, *inputs, "--json").stdout)
        for command in ("filter", "smooth", "predict", "path", "likelihood", "explain")
    }
    assert found["filter"][-1] == pytest.approx(found["smooth"][-1])
    assert found["predict"][0]["step"] == len(found["path"]) + 1
    assert found["likelihood"]["log_likelihood"] < 0


def test_the_umbrella_week(run):
    lines = run("smooth", *INPUTS[0]).stdout.splitlines()
    assert lines[0] == "step,day,seen,rain,dry"
    assert lines[1].startswith("1,Monday,umbrella,0.8673")
    path = json.loads(run("path", *INPUTS[0], "--json").stdout)
    assert [row["state"] for row in path] == ["rain", "rain", "dry", "rain", "rain"]
    assert "-3.372502" in run("likelihood", *INPUTS[0]).stdout
    assert (
        "0.639091" in run("likelihood", "umbrella.json", "--see=umbrella", "--next=umbrella").stdout
    )


def test_tables_pictures_and_particles(run, tmp_path):
    run("filter", *INPUTS[2], "--particles", 500, "-o", tmp_path / "b.csv")
    assert (
        (tmp_path / "b.csv")
        .read_text(encoding="utf-8-sig")
        .startswith("step,umbrella,boots,rain=yes")
    )
    run("smooth", *INPUTS[4], "-o", tmp_path / "b.svg")
    assert "inflow" in (tmp_path / "b.svg").read_text()


def test_fit_by_sequence(run, tmp_path):
    lines = [f"{who},{10 * (t // 5 % 2) + t % 3 / 10}" for t in range(30) for who in "ab"]
    (table := tmp_path / "t.csv").write_text("\n".join(["who,load", *lines]))
    model = tmp_path / "m.json"
    run("fit", table, "--states", 2, "--by", "who", "--emission", "gaussian", "-o", model)
    learned = HiddenMarkovModel.read(model)
    assert sorted(learned.emission.means.round().ravel()) == [0, 10]
    assert learned.transition.diagonal().min() == pytest.approx(0.8, abs=0.01)
    assert run("fit", table, "--start", model, "--by", "who", "-o", model).exit_code == 0


def test_errors_name_the_place(run):
    result = run("filter", "umbrella.json", "week.csv", "--column", "day")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "week.csv row 2, column 'day': the model has no symbol 'Monday'" in result.stderr
    assert "--column" in run("filter", "umbrella.json", "week.csv").stderr


@pytest.mark.parametrize("command", ["filter", "smooth", "path"])
@pytest.mark.parametrize(
    ("model", "column", "cell", "options"),
    [
        ("umbrella.json", "seen", "umbrella", ["--column", "seen"]),
        ("spells.bif", "umbrella", "yes", []),
        ("tank.json", "gauge", "20.5", []),
    ],
)
def test_results_stand_beside_the_dates(run, tmp_path, command, model, column, cell, options):
    (table := tmp_path / "t.csv").write_text(f"date,{column}\n2024-03-01,{cell}\n2024-03-02,\n")
    run(command, model, table, *options, "-o", tmp_path / "out.csv")
    lines = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert lines[0].startswith(f"step,date,{column}")
    assert lines[1].startswith(f"1,2024-03-01,{cell},") and lines[2].startswith("2,2024-03-02,,")


def test_a_result_keeps_its_name_beside_a_column_of_that_name(run, tmp_path):
    (table := tmp_path / "t.csv").write_text("step,level,gauge\n10,low,20\n20,high,22\n")
    row = json.loads(run("smooth", "tank.json", table, "--json").stdout)[1]
    assert (row["step"], row["level (given)"]) == (20, "high")
    assert row["level"] == pytest.approx(22, abs=1)


def test_other_columns_pass_through_as_they_are_spelt(run, tmp_path):
    (table := tmp_path / "t.csv").write_text(
        "date,tank,gauge\n01/02/2024,007,20\n02/02/2024,007,\n"
    )
    assert run("smooth", "tank.json", table).stdout.splitlines()[1].startswith("1,01/02/2024,007,")

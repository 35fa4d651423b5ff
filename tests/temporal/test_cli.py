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
    assert run("filter", *INPUTS[0]).stdout.splitlines()[:3] == [
        "step\train\tdry",
        "1\t0.818182\t0.181818",
        "2\t0.883357\t0.116643",
    ]
    assert run("path", *INPUTS[0]).stdout.split()[3::2] == ["rain", "rain", "dry", "rain", "rain"]
    assert "-3.372502" in run("likelihood", *INPUTS[0]).stdout
    assert (
        "0.639091" in run("likelihood", "umbrella.json", "--see=umbrella", "--next=umbrella").stdout
    )


def test_tables_pictures_and_particles(run, tmp_path):
    run("filter", *INPUTS[2], "--particles", 500, "-o", tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text(encoding="utf-8-sig").startswith("step,rain=yes")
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
    assert "week.csv row 2, day: 'Monday' is not a known symbol" in result.stderr
    assert "--column" in run("filter", "umbrella.json", "week.csv").stderr

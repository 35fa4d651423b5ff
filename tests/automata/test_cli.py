import json
import subprocess
import sys

import pytest

from zoglog.automata import Dfa
from zoglog.tables import read_table


@pytest.fixture
def logs(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return examples / "protocol"


def test_learn_a_protocol_and_check_new_logs(cli, logs):
    assert "2-testable" in cli("dfa", "learn", logs / "good.csv", "-o", "p.json").stdout
    truth = (
        "connect login_failed* (login_failed | login (open (read|write)+ close)* logout) disconnect"
    )
    assert Dfa.read("p.json").equivalent(Dfa.from_regex(truth, words=True))
    assert cli("dfa", "check", "p.json", logs / "good.csv").exit_code == 0
    result = cli("dfa", "check", "p.json", logs / "new.csv", "-o", "report.xlsx", "--json")
    assert result.exit_code == 1
    faults = json.loads(result.stdout)["failed"]
    assert [(f["case"], f["step"]) for f in faults] == [("s102", 3), ("s104", 5), ("s106", 5)]
    row = int(faults[0]["source"].split()[-1])
    assert (logs / "new.csv").read_text().splitlines()[row - 1].endswith("s102,open")
    assert len(read_table("report.xlsx")) == 6


@pytest.mark.parametrize("options", [[], ["--method", "rpni"], ["--method", "gold"], ["--table"]])
def test_labelled_runs_give_the_target(cli, logs, options):
    cli("dfa", "regex", "(lock write* unlock | read)*", "--words", "-o", "target.dot")
    cli("dfa", "learn", logs / "labelled.txt", "-o", "learned.json", *options)
    assert cli("dfa", "compare", "target.dot", "learned.json").exit_code == 0
    assert cli("dfa", "check", "learned.json", logs / "labelled.txt").exit_code == 0


def test_why_compare_and_game(cli, logs):
    cli("dfa", "regex", "a*b", "-o", "one.json")
    cli("dfa", "regex", "a+b", "-o", "two.json")
    words = [["aab"], ["a", "b"], ["a,b"], ["ba"], []]
    assert [cli("dfa", "why", "one.json", *word).exit_code for word in words] == [0, 0, 0, 1, 1]
    result = cli("dfa", "compare", "one.json", "two.json", "--json")
    assert (result.exit_code, json.loads(result.stdout)["counterexample"]) == (1, ["b"])
    assert cli("dfa", "game", "one.json").stdout.count("in 10 of 10 rounds") == 3
    assert "0 ─ b → 1" in cli("dfa", "show", "one.json").stdout


@pytest.mark.parametrize("mealy", [True, False])
def test_a_printed_or_written_sample_teaches_its_model(cli, logs, tmp_path, mealy):
    options = ["--mealy"] * mealy
    cli("dfa", "learn", logs / ("turnstile.csv" if mealy else "good.csv"), "-o", "m.dot", *options)
    cli("dfa", "sample", "m.dot", "-o", "s.csv")
    (tmp_path / "s.txt").write_text(cli("dfa", "sample", "m.dot").stdout)
    for name in "s.csv", "s.txt":
        cli("dfa", "learn", name, "-o", "again.json", *options)
        assert cli("dfa", "compare", "m.dot", "again.json").exit_code == 0
        assert cli("dfa", "check", "m.dot", name).exit_code == 0


def test_errors_exit_with_2(cli, logs):
    result = cli("dfa", "learn", logs / "good.csv", "--method", "edsm")
    assert (result.exit_code, "k-testable" in result.stderr) == (2, True)
    assert cli("dfa", "learn", logs / "good.csv", "--method", "rpni", "-k", 3).exit_code == 2
    assert cli("dfa", "check", "absent.json", logs / "good.csv").exit_code == 2


def test_good_runs_are_learned_without_numba():
    program = (
        "import sys; from zoglog.automata import k_testable\n"
        "print(k_testable(['ab']).accepts('ab'), 'numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True False\n"

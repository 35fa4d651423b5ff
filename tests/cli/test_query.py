import json
import subprocess
import sys

import pytest

from zoglog.tables import read_table


@pytest.fixture
def packages(examples):
    folder = examples / "packages"
    return [folder / "packages.pl", "--facts", f"depends={folder / 'depends.csv'}"]


def test_the_demo_tells_its_story_on_one_screen(cli):
    result = cli("demo")
    assert result.exit_code == 0 and len(result.stdout.splitlines()) <= 45
    for part in ("pointed(stick).", "└─ bleeds(game)", ":-", "dies(deer): True", "✗ soft_skinned"):
        assert part in result.stdout


def test_the_flagship_demo_passes_through_three_models(cli, tmp_path):
    result = cli("demo", "claims", "-o", tmp_path / "letter.html")
    assert "probability 0.62, needed 0.70" in result.stdout
    for part in ("mould = no raises it", "repairs.csv row", "leads from state"):
        assert part in (tmp_path / "letter.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "status", "output"),
    [
        (["depends(webshop, D)"], 0, "D = templates\nD = payments\n"),
        (["depends(webshop, D)", "--json", "--limit", 1], 0, '[{"D": "templates"}]\n'),
        (["needs(webshop, D)", "--count"], 0, "8\n"),
        (["needs(webshop, libtls)"], 0, "true\n"),
        (["needs(plotter, libtls)"], 1, "false\n"),
        (["X = 1 * (0 + x), Y is inf", "--json"], 0, '[{"X": "1*(0+x)", "Y": "1.0Inf"}]\n'),
        (["need(a, b)"], 2, ""),
        (["repeat, fail", "--timeout", 0.5], 2, ""),
        (["shell(true)", "--sandbox"], 2, ""),
    ],
)
def test_ask(cli, packages, arguments, status, output):
    result = cli("ask", *packages, *arguments)
    assert (result.exit_code, result.stdout) == (status, output)
    assert bool(result.stderr) == (status == 2)


def test_a_saved_proof_is_verified_against_the_facts(cli, packages, tmp_path):
    proof, other = tmp_path / "proof.json", tmp_path / "other.csv"
    result = cli("why", *packages, "needs(webshop, libtls)", "-o", proof)
    assert result.exit_code == 0 and "[depends.csv row 7]" in result.stdout
    assert cli("verify", *packages, proof).exit_code == 0
    other.write_text("package,dependency\nwebshop,libtls\n")
    assert cli("verify", packages[0], "--facts", f"depends={other}", proof).exit_code == 1
    assert cli("why", *packages, "needs(plotter, libtls)").exit_code == 1


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_each_row_gets_a_reason_and_a_bad_row_loses_no_other(cli, tmp_path, name):
    (tmp_path / "r.pl").write_text("adult(Age) :- Age >= 18.\n")
    (tmp_path / "t.csv").write_text("Name;Age\n=1+1;30\nBo;17\nCy;\n")
    arguments = [tmp_path / "r.pl", "adult(Age)", "--each", tmp_path / "t.csv"]
    result = cli("why", *arguments, "-o", tmp_path / name)
    assert result.exit_code == 2 and "t.csv row 4" in result.stderr
    reasons = read_table(tmp_path / name).column("reason")
    assert "the age is 30" in reasons[0] and "the age is 17, but at least 18" in reasons[1]
    assert cli("ask", *arguments).stdout.splitlines()[1] == "'=1+1,30,true"
    holds = [row["holds"] for row in json.loads(cli("ask", *arguments, "--json").stdout)]
    assert holds == [True, False, None]


def test_check(cli, packages):
    assert cli("check", *packages).exit_code == 0
    result = cli("check", packages[0], "--json")
    assert result.exit_code == 1 and json.loads(result.stdout)[0]["source"] == "packages.pl:7"


def test_a_missing_file_is_an_error(cli):
    result = cli("ask", "nowhere.pl", "true")
    assert result.exit_code == 2 and "Cannot read nowhere.pl" in result.stderr


def test_the_repl_is_the_top_level_with_why(examples):
    done = subprocess.run(
        [sys.executable, "-m", "zoglog", "repl", examples / "zog" / "zog.pl"],
        input="why(dies(X)).\nhalt.\nwrite(late).\n",
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "└─ bleeds(game)" in done.stdout and "X = game" in done.stdout
    assert "late" not in done.stdout


def test_compile_runs_every_learner(cli):
    result = cli("compile")
    assert (result.exit_code, result.stdout) == (0, "") and "neural fit" in result.stderr

import json

import pytest

from zoglog.bayes import BayesNet
from zoglog.tables import read_table

BOTH = ("-e", "john_calls=yes", "-e", "mary_calls=yes")


@pytest.fixture
def network(examples):
    return examples / "burglary" / "burglary.bif"


@pytest.fixture
def ask(cli):
    def ask(*arguments, status=0):
        result = cli("bayes", *arguments, "--json")
        assert result.exit_code == status, result.output
        assert cli("bayes", *arguments).stdout.strip()
        return json.loads(result.stdout)

    return ask


def test_queries(ask, network):
    right = pytest.approx(0.284172, abs=1e-6)
    assert ask("query", network, *BOTH)["posteriors"]["burglary"]["yes"] == right
    assert ask("enumerate", network, "burglary", *BOTH)["posterior"]["yes"] == right
    soft = ask("query", network, "burglary", "--likelihood", "burglary=999:1")
    assert soft["posteriors"] == {"burglary": pytest.approx({"yes": 0.5, "no": 0.5})}
    rough = ask("query", network, "burglary", *BOTH, "--method", "gibbs", "--samples", 8000)
    assert rough["posteriors"]["burglary"]["yes"] == pytest.approx(0.284, abs=0.02)
    assert 0 < rough["errors"]["burglary"]["yes"] < 0.01
    assert ask("probability", network, *BOTH)["probability"] == pytest.approx(0.0020841, 1e-4)
    assert ask("most-probable", network, *BOTH)["alarm"] == "yes"
    assert "28.4%" in json.dumps(ask("explain", network, "burglary=yes", *BOTH))
    assert ask("show", network)["alarm"]["parents"] == ["burglary", "earthquake"]
    assert ask("separated", network, "burglary", "earthquake") == {"separated": True}
    ask("separated", network, "burglary", "earthquake", "--given", "john_calls", status=1)


def test_an_error_has_status_2(cli, network):
    result = cli("bayes", "query", network, "-e", "alarn=yes")
    assert result.exit_code == 2 and "Did you mean 'alarm'" in result.stderr
    assert cli("bayes", "learn", network, "--required", "a-").exit_code == 2


def test_predictions_keep_their_rows(ask, cli, network, tmp_path):
    arguments = ("predict", network, network.with_name("nights.csv"), "burglary")
    assert ask(*arguments)[2]["P(burglary=yes)"] == pytest.approx(0.284172, abs=1e-6)
    cli("bayes", *arguments, "-o", tmp_path / "out.csv")
    written = read_table(tmp_path / "out.csv", columns=["night", "P(burglary=yes)"]).rows()
    assert written[2] == ("Wednesday", pytest.approx(0.284172, abs=1e-6))


def test_sample_fit_learn_convert_and_draw(ask, cli, network, tmp_path):
    rows, fitted, learned = (tmp_path / name for name in ("rows.csv", "fit.net", "learned.xmlbif"))
    cli("bayes", "sample", network, "-n", 3000, "-o", rows)
    cli("bayes", "fit", network, rows, "-o", fitted)
    assert BayesNet.read(fitted).table("john_calls")[1, 0] == pytest.approx(0.05, abs=0.02)
    shown = ask("learn", rows, "--required", "burglary->alarm", "-o", learned)
    assert "burglary" in shown["alarm"]["parents"]
    cli("bayes", "convert", learned, "-o", tmp_path / "learned.bif")
    assert ask("show", tmp_path / "learned.bif") == shown
    cli("bayes", "draw", network, *BOTH, "-o", tmp_path / "n.svg")
    assert "28.4%" in (tmp_path / "n.svg").read_text()


def test_decisions(ask, cli, examples, tmp_path):
    roof = examples / "roof" / "roof.net"
    answer = ask("decide", roof, "--value-of", "roof")
    assert (answer["expected_utility"], answer["value_of_information"]) == (8.6, {"roof": 3.4})
    assert "best option for survey is order" in json.dumps(ask("decide", roof, "--why"))
    cli("bayes", "draw", roof, "-o", tmp_path / "d.dot")
    assert "hexagon" in (tmp_path / "d.dot").read_text()


def test_a_row_that_names_a_variable_is_the_header(ask, network, tmp_path):
    (table := tmp_path / "t.csv").write_text("night,john_calls\nlate,NA\n")
    (row,) = ask("predict", network, table, "burglary")
    assert (row["night"], row["P(burglary=yes)"]) == ("late", pytest.approx(0.001))

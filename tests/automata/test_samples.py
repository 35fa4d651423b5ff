import contextlib
import random

import pandas as pd
import pytest

from zoglog import ZoglogError
from zoglog.automata import (
    k_testable,
    read_sample,
    read_traces,
    rpni,
    write_sample,
    write_traces,
)

LETTERS = [((), True), (("a", "b"), False), (("b",), True)]
RUNS = [(("open", "read", "close"), None), (("open", "close"), None)]


@pytest.fixture
def read(tmp_path):
    def run(name, text, reader=read_sample, **options):
        (tmp_path / name).write_text(text, newline="")
        return [(tuple(word), label) for word, label in reader(tmp_path / name, **options)]

    return run


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("s.train", "3 2\n1 0\n0 2 a b\n1 1 b\n", LETTERS),
        ("s.txt", "\ufeffMy sample\r\n\r\n3 2\r\n1\t0\r\n0 2 a b \r\n\r\n1 1 b", LETTERS),
        ("s.txt", "1 0\n0 2 a b\n1 1 b\n", LETTERS),
        ("s.txt", "+\n- a b\n+ b\n", LETTERS),
        ("s.txt", "# note\n+ ε\n-ab\n+b\n", LETTERS),
        ("s.csv", "Word;Label\n;yes\nab;NO\nb;Yes\n", LETTERS),
        ("s.txt", "label,word\n1,\n0,a b\n1,b\n", LETTERS),
        ("s.csv", "word,label\n01,1\n10,0\n", [(("0", "1"), True), (("1", "0"), False)]),
        ("s.log", "open read close\n\nopen close\n", RUNS),
        ("s.log", "open, read, close\nopen, close\n", RUNS),
        ("s.log", "open -> read -> close\nopen -> close\n", RUNS),
        ("s.log", "run input\nrun stop\n", [(("run", "input"), None), (("run", "stop"), None)]),
        ("s.log", "f(a,g(b)) h[1,2]\n", [(("f(a,g(b))", "h[1,2]"), None)]),
        ("s.txt", "+ ( a )\n", [(("(", "a", ")"), True)]),
        ("s.txt", "2 2\n2 0 1\n3 1 1 0\n", [(("0", "1"), None), (("1", "1", "0"), None)]),
        ("s.txt", "3 2\n1 0\n1 0\n0\n", [(("0",), None), (("0",), None), ((), None)]),
        ("s.txt", "2 5\n7 7 7\n4 4\n", [(tuple(run), None) for run in ("25", "777", "44")]),
        ("s.log", "f(a,b) g\n", [(("f(a,b)", "g"), None)]),
        ("s.csv", "Case ID,Activity\n1,open\n2,open\n1,read\n2,close\n1,close\n", RUNS),
        ("s.log", "session event\n1 open\n2 open\n1 read\n2 close\n1 close\n", RUNS),
        ("s.csv", "case,event,time\n1,close,10\n1,read,9\n1,open,8\n2,open,1\n2,close,1\n", RUNS),
        (
            "s.csv",
            "case,event,time\n1,close,10:00\n1,read,9:30\n1,open,9:05\n2,open,9:00\n2,close,9:01\n",
            RUNS,
        ),
        (
            "s.csv",
            "case,event,timestamp\n1,b,2026-01-01T09:30:00Z\n1,a,2026-01-01T10:00:00+02:00\n",
            [(("a", "b"), None)],
        ),
        ("s.csv", "case,event\n1.1,1.10\n1.10,NA\n", [(("1.10",), None), (("NA",), None)]),
    ],
)
def test_files_as_people_write_them(read, name, text, expected):
    assert read(name, text) == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("s.txt", "3 2\n1 1 a\n0 1 b\n", "line 1 announces 3 words, but 2"),
        ("s.txt", "3 2\n1 1 a\n0 3 b\n0 1 c\n", "line 3 is not a label"),
        ("s.txt", "3 2:1\n1 2 a:1.0 b:2.5\n0 1 a:0.3\n1 1 b:7\n", "line 1 announces FlexFringe"),
        ("s.txt", "1:ds/x 2\n1 1:4 a\n", "line 1 announces FlexFringe"),
        ("s.txt", "3 2\n2 1 a\n3 1 b\n1 2 a b\n", "line 2 is not a label"),
        ("s.txt", "4 2\n2 0 1\n1 1\n3 0 0 0\n", "line 1 announces 4 words, but 3"),
        ("s.txt", "3 2\n2 0 1\n1 1\n3 0 0\n", "line 4 is not a length"),
        ("s.txt", "+ a\nb\n- c\n", "line 2 does not start"),
        ("s.txt", "a b\nb c\na b, c\n", "separated one way in 'a b, c'"),
        ("s.txt", "ab 1\nba 0\n", "words with labels"),
        ("s.csv", "who,what\n1,a\n2,b\n", "--case and --event"),
        ("s.csv", "word,label\na,1\nb,perhaps\n", "row 3, column 'label'"),
        ("s.csv", "case,event\n1,a\n1,\n", "row 3 has no event"),
        ("s.csv", "case,event\n1,a\n,b\n", "row 3 has no case"),
        ("s.csv", "case,event,time\n1,a,noon\n1,b,dusk\n", "row 2: cannot order"),
        ("s.csv", "case,event,label\n1,a,1\n1,b,0\n", r"positive \(s.csv row 2\).*row 3"),
    ],
)
def test_a_fault_is_placed(read, name, text, message):
    with pytest.raises(ZoglogError, match=message):
        read(name, text)


def test_contradictory_labels_name_the_word_and_both_lines(tmp_path):
    (tmp_path / "s.txt").write_text("+ go stop\n\n- go\n- go stop\n")
    with pytest.raises(ZoglogError, match=r"go stop .*\(s.txt line 1\).*\(s.txt line 4\)"):
        rpni(tmp_path / "s.txt")


def test_options_name_the_columns(read):
    text = "who,what,time\n1,b,2\n1,a,1\n"
    assert read("s.csv", text, case="who", event="what") == [(("a", "b"), None)]
    assert read("s.csv", text, case="who", event="what", order=False) == [(("b", "a"), None)]
    assert read("s.csv", "ab,0\nb,1\n", header=False) == LETTERS[1:]
    assert read("s.log", "open\n", alphabet=["open", "close"]) == [(("open",), None)]


def test_frames_go_straight_to_a_learner():
    times = pd.to_datetime(["2026-01-02", "2026-01-01"])
    log = pd.DataFrame({"case": [1, 1], "event": ["close", "open"], "time": times})
    assert k_testable(log).accepts(["open", "close"])
    assert rpni(pd.DataFrame({"word": ["", "a"], "label": [True, False]})).accepts("")


@pytest.mark.parametrize("name", ["s.txt", "s.txt.gz", "s.csv", "s.xlsx", "s.parquet", "s.json"])
def test_written_samples_read_back(name, tmp_path):
    sample = [*LETTERS, (("f(a,b)", "007", "=1", "-x"), None)]
    write_sample(sample, tmp_path / name)
    assert list(read_sample(tmp_path / name)) == sample


def test_traces_read_from_tables_and_text(read, tmp_path):
    trace = (("coin", "unlock"), ("push", "a/b"))
    write_traces([trace], tmp_path / "t.csv")
    assert read_traces(tmp_path / "t.csv").words == [trace]
    assert read("t.txt", "coin/unlock push/a/b\n", read_traces) == [(trace, None)]
    with pytest.raises(ZoglogError, match="line 1 is not"):
        read("t.txt", "coin push\n", read_traces)


def test_a_slash_in_an_input_is_kept_or_refused(read):
    found = read("t.txt", "GET /index / 200 -> f(a/b) / ok\n", read_traces)
    assert found == [((("GET /index", "200"), ("f(a/b)", "ok")), None)]
    with pytest.raises(ZoglogError, match=r"t\.txt: Cannot tell where the input ends"):
        read("t.txt", "/a/b/200 /c/404\n", read_traces)


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx", "t.json"])
def test_traces_that_were_read_are_written(name, examples, tmp_path):
    log = read_traces(examples / "protocol/turnstile.csv")
    write_traces(log, tmp_path / name)
    again = read_traces(tmp_path / name)
    assert (again.words, again.cases) == (log.words, log.cases)
    traces = [(), (("a", ""), ("NA", "None"))]
    write_traces(traces, tmp_path / name)
    assert read_traces(tmp_path / name).words == traces


@pytest.mark.parametrize(
    ("name", "lines", "distinct", "symbols"), [(1, 10244, 2051, 2), (41, 14967, 6100, 10)]
)
def test_stamina(data, name, lines, distinct, symbols):
    sample = read_sample(data / f"automata/stamina/{name}_training.txt.gz")
    assert (len(sample), len(set(sample.words))) == (lines, distinct)
    assert len(rpni(sample).alphabet) == symbols


def test_fuzzed_text_is_read_or_refused(read):
    rng = random.Random(0)
    pieces = [*"01 2+-?\n\n\n,;#(ε\0/²", "-1", " 1 ", "case,event", "word label", "9" * 5000]
    outcomes = 0
    for _ in range(1000):
        text = "".join(rng.choices(pieces, k=rng.randrange(12)))
        with contextlib.suppress(ZoglogError):
            outcomes += bool(rpni(read("s.txt", text, rng.choice([read_sample, read_traces]))))
    assert outcomes

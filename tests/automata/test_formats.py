import contextlib
import json
import random
import subprocess
from pathlib import Path

import pytest

from tests.automata.oracles import all_words, random_dfa
from zoglog import ZoglogError
from zoglog.automata import Dfa, Mealy, Moore, read_machine

FORMATS = Path(__file__).parent / "formats"
DFA = Dfa({0: {1: "odd"}, "odd": {1: 0, "a/b": "odd"}}, 0, {0}, ["unused"])
MEALY = Mealy(
    {
        "locked": {"coin": ("open", "unlock"), "push": ("locked", "alarm")},
        "open": {"coin": ("open", "refund"), "push": ("locked", "lock")},
    },
    "locked",
)
MOORE = Moore({0: {"push": "lit"}, "lit": {"push": 0}}, 0, {0: "off", "lit": 1})
AWKWARD = ["a, b", "x/y", " pad ", '"q"', "\\n", "end\\", "<br/>", "&amp;", "é日", "l\nm", "\0", 7]
AWKWARD += ["__start0", "node", "%1", "a|b", (1, "t"), -2.5, "\xa0", "f(x"]
AWKWARD += [
    "{a,b}",
    "(,",
    "f(a/b,c)",
    "_1",
    "label",
    "a->b",
    "ε",
    "a:1",
    "&#8203;",
    "007",
    "doublecircle",
]


@pytest.mark.filterwarnings("ignore:AALpy")
@pytest.mark.parametrize("name", ["m.json", "m.dot", "m.DOT.gz"])
def test_the_round_trip_is_exact(name, tmp_path):
    rng = random.Random(0)
    machines = [Dfa({}, "", ()), Mealy({}, 0), random_dfa(rng, 6000)]
    for _ in range(30):
        states, symbols = rng.sample(AWKWARD, 4), rng.sample(AWKWARD, 3)
        rows = {q: {s: rng.choice(states) for s in symbols[1:]} for q in states}
        machines.append(Dfa(rows, states[1], states[: rng.randrange(3)], symbols))
        said = [*AWKWARD, "", None, True]
        moves = {q: {s: (to, rng.choice(said)) for s, to in row.items()} for q, row in rows.items()}
        machines.append(Mealy(moves, states[1], symbols))
        machines.append(Moore(rows, states[1], {q: rng.choice(said) for q in states}, symbols))
    for machine in machines:
        machine.write(tmp_path / name)
        again = type(machine).read(tmp_path / name)
        assert again == machine
        assert (again.transitions, again.states) == (machine.transitions, machine.states)


@pytest.mark.parametrize("extension", ["json", "dot"])
def test_version_1_opens(extension):
    assert Dfa.read(FORMATS / f"dfa-1.{extension}") == DFA
    assert Mealy.read(FORMATS / f"mealy-1.{extension}") == MEALY
    assert Moore.read(FORMATS / f"moore-1.{extension}") == MOORE
    with pytest.raises(ZoglogError, match="holds a Mealy"):
        Dfa.read(FORMATS / f"mealy-1.{extension}")


def test_hand_written_dot(tmp_path):
    (tmp_path / "m.dot").write_text(
        """digraph { node [shape=doublecircle]; b; node [shape=circle]; // a comment
        in [shape=point]; in -> a; a -> b [label="x, send(1,2)"]; b -> b [label=é] }""",
        encoding="utf-16",
    )
    expected = Dfa({"a": {"x": "b", "send(1,2)": "b"}, "b": {"é": "b"}}, "a", {"b"})
    assert read_machine(tmp_path / "m.dot") == expected


def test_html_labels(data):
    machine = Mealy.read(data / "automata/models/JSSE_1.8.0_25_server_regular.dot")
    said = "Alert Fatal (Unexpected message) / ConnectionClosed"
    assert machine.transitions["s8"]["ChangeCipherSpec"] == ("s2", said)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("digraph { a -> b [label=x] }", "start state"),
        ("digraph { __start0 -> a; a -> b }", "a -> b needs a label"),
        ("digraph { __start0 -> a; a -> b [label=x]; a -> a [label=x] }", "two transitions on x"),
        ("graph { a -- b }", "digraph"),
        ("digraph { a -> ", "cannot read"),
        ("", "cannot read"),
    ],
)
def test_bad_dot_is_refused(text, message, tmp_path):
    (tmp_path / "m.dot").write_text(text)
    with pytest.raises(ZoglogError, match=rf"m\.dot: .*{message}"):
        read_machine(tmp_path / "m.dot")


@pytest.mark.parametrize("name", sorted(path.name for path in FORMATS.iterdir()))
def test_fuzzed_files_open_or_are_refused_and_spoil_no_later_read(name, tmp_path):
    rng = random.Random(0)
    clean, expected = (FORMATS / name).read_text(), read_machine(FORMATS / name)
    junk = [*'"<>{}[],;/\\\0', "", "/*", "null", "[]", "{}", "&#999999;", "&#55296;", "->", "NaN"]
    for _ in range(200):
        at = rng.randrange(len(clean))
        (tmp_path / name).write_text(clean[:at] + rng.choice(junk) + clean[at + rng.randrange(9) :])
        with contextlib.suppress(ZoglogError):
            read_machine(tmp_path / name).minimize().write(tmp_path / "again.json")
        assert read_machine(FORMATS / name) == expected


def test_a_later_version_is_refused(tmp_path):
    document = json.loads((FORMATS / "dfa-1.json").read_text()) | {"version": 2}
    (tmp_path / "m.json").write_text(json.dumps(document))
    with pytest.raises(ZoglogError, match="version 2"):
        read_machine(tmp_path / "m.json")


def swipl(path, goal):
    command = ["swipl", "-q", "-g", goal, "-t", "halt", path]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60)
    assert not done.stderr
    return done.stdout.split()


def test_prolog_clauses_accept_the_same_words(tmp_path):
    dfa = Dfa.from_regex("(aB|')*a")
    dfa.write(tmp_path / "My model.pl")
    goal = "forall((between(1,5,N), length(W,N), 'My model'(W)), format('~s~n', [W]))"
    expected = {word for word in all_words("aB'", 5) if dfa.accepts(word)}
    assert set(swipl(tmp_path / "My model.pl", goal)) == expected
    MEALY.write(tmp_path / "gate.pl")
    assert swipl(tmp_path / "gate.pl", "gate([coin,push], O), print(O)") == ["[unlock,lock]"]
    MOORE.write(tmp_path / "lamp.pl")
    assert swipl(tmp_path / "lamp.pl", "lamp([push,push], O), print(O)") == ["[1,off]"]


def test_diagrams_show_symbols_as_text(tmp_path):
    assert "&lt;b&gt;" in Dfa({0: {"<b>": 0}}, 0, {0})._repr_svg_()
    MEALY.draw(tmp_path / "m.svg")
    assert "coin / unlock" in (tmp_path / "m.svg").read_text()

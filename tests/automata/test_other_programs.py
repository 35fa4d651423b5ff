"""DOT that other programs write, and AALpy's reading of ours."""

import random
import warnings

import aalpy
import pytest

from tests.automata.oracles import random_dfa
from zoglog import ZoglogError
from zoglog.automata import Dfa, Mealy, Moore, read_machine
from zoglog.errors import ZoglogWarning


@pytest.fixture
def read(tmp_path):
    def run(body, reader=read_machine):
        (tmp_path / "m.dot").write_text(f"digraph {{ __start0 -> s; {body} }}")
        return reader(tmp_path / "m.dot")

    return run


def loops(*labels):
    return " ".join(f's -> s [label="{label}"];' for label in labels)


@pytest.mark.parametrize("label", ["s|a/b", "{ s | a/b }", "s / a/b"])
def test_a_state_with_an_output_is_a_moore_machines(read, label):
    expected = Moore({"s": {"GET /x": "s"}}, "s", {"s": "a/b"})
    assert read(f's [label="{label}"]; {loops("GET /x")}') == expected


@pytest.mark.parametrize(
    ("label", "symbols"),
    [
        ("f(g(a),b)", ["f(g(a),b)"]),
        ("f(a,g(b)), [0,5), {x,y}", ["f(a,g(b))", "[0,5)", "{x,y}"]),
        ("(, a, )", ["(", "a", ")"]),
        ("GET /index", ["GET /index"]),
    ],
)
def test_symbols_split_outside_brackets(read, label, symbols):
    assert set(read(f"s [shape=doublecircle]; {loops(label)}").alphabet) == set(symbols)


@pytest.mark.parametrize(
    ("labels", "outputs"),
    [
        (["GET /index / 200"], {"GET /index": "200"}),
        (["GET /a/b / text/html", "x / y / z"], {"GET /a/b": "text/html", "x": "y / z"}),
        (["GET /index/200", "hello/a / b"], {"GET /index": "200", "hello": "a / b"}),
        (["f(a/b)/g(c/d)", "(/)"], {"f(a/b)": "g(c/d)", "(": ")"}),
        (["a / x, b / y", "c / p, q"], {"a": "x", "b": "y", "c": "p, q"}),
        (["a / x\\nb / y"], {"a": "x", "b": "y"}),
        (["a, b / x", "a / x"], {"a": "x", "b": "x"}),
        (["a/led:0", "b/led:1"], {"a": "led:0", "b": "led:1"}),
    ],
)
def test_inputs_end_at_the_right_slash(read, labels, outputs):
    row = read(loops(*labels)).transitions["s"]
    assert {symbol: said for symbol, (_, said) in row.items()} == outputs


def test_an_input_known_from_another_edge_settles_the_slash(read):
    machine = read('s -> t [label="get/ok"]; t -> t [label="get/text/html"]')
    assert machine.outputs(["get", "get"]) == ["ok", "text/html"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (loops("api/users/200"), "Cannot tell where the input ends in 'api/users/200'"),
        (loops("a / x", "b"), 'needs a label="input / output"'),
        ('s [label="s|0"]; s -> t [label=a]', "state t needs a label"),
        (loops("a"), "No state accepts"),
        (f"s [shape=doublecircle]; {loops('a, ε')}", "as in an NFA"),
        (f"s [shape=doublecircle]; {loops('( / push(x)')}", "uses a stack"),
    ],
)
def test_what_could_be_misread_is_refused(read, body, message):
    with pytest.raises(ZoglogError, match=message):
        read(body)


def test_a_dfa_that_accepts_nothing_must_be_asked_for(read):
    assert read(loops("a"), Dfa.read) == Dfa({"s": {"a": "s"}}, "s", ())
    with pytest.raises(ZoglogError, match="No state accepts"):
        read(f"s [label=red]; {loops('a')}", Dfa.read)


@pytest.mark.parametrize(
    "make",
    [
        lambda: aalpy.generate_random_mdp(4, 2, 3),
        lambda: aalpy.generate_random_smm(4, 2, 3),
        lambda: aalpy.generate_random_markov_chain(4),
        lambda: aalpy.generate_random_ONFSM(4, 2, 3, multiple_out_prob=1),
    ],
    ids=["mdp", "smm", "chain", "onfsm"],
)
def test_aalpys_other_machines_are_refused(make, tmp_path):
    random.seed(0)
    make().save(tmp_path / "m")
    for reader in (read_machine, Mealy.read):
        with pytest.raises(ZoglogError, match=r"Only DFAs|only one is allowed"):
            reader(tmp_path / "m.dot")


@pytest.mark.parametrize("kind", ["dfa", "mealy", "moore"])
def test_machines_pass_to_aalpy_and_back(kind, tmp_path):
    rng = random.Random(0)
    symbols = ["SYN(V,V,0)", "log in", "x>0", "a->b", "label", "R&D", "é", 7]
    states = [0, "a b", "x->y", "node", "doublecircle", "__start0", "s1", (1, 2)]
    said = ["ok", "text/html", "a, b", 200]
    for _ in range(5):
        rows = random_dfa(rng, 8, symbols).transitions
        rows = {states[q]: {s: states[to] for s, to in row.items()} for q, row in rows.items()}
        if kind == "dfa":
            ours = Dfa(rows, 0, [0, *rng.choices(list(rows), k=2)])
        else:
            ours = Moore(rows, 0, {state: rng.choice(said) for state in rows})
            ours = ours.to_mealy() if kind == "mealy" else ours
        with warnings.catch_warnings(action="error", category=ZoglogWarning):
            ours.write(tmp_path / "m.dot")
        theirs = aalpy.load_automaton_from_file(tmp_path / "m.dot", kind)
        for word in (rng.choices(symbols, k=6) for _ in range(20)):
            last = ours.accepts(word) if kind == "dfa" else ours.outputs(word)[-1]
            assert theirs.execute_sequence(theirs.initial_state, word)[-1] == last
    random.seed(0)
    theirs = aalpy.generate_random_deterministic_automata(kind, 6, 3, 3)
    theirs.save(tmp_path / "theirs")
    read_machine(tmp_path / "theirs.dot").write(tmp_path / "m.dot")
    assert aalpy.bisimilar(aalpy.load_automaton_from_file(tmp_path / "m.dot", kind), theirs)


def test_a_name_that_aalpy_cannot_take_is_named(tmp_path):
    machine = Mealy({0: {"GET /index": (0, 'say "hi"'), "007": (0, "fine")}}, 0)
    with pytest.warns(
        ZoglogWarning, match="""names '007', 'GET /index', 'say "hi"', and"""
    ) as seen:
        machine.write(tmp_path / "m.dot")
    assert seen[0].filename == __file__ and Mealy.read(tmp_path / "m.dot") == machine

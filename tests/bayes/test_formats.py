import random
import warnings
from contextlib import suppress

import numpy as np
import pytest

from tests.bayes.oracle import full_joint, random_net
from zoglog.bayes import BayesNet, InfluenceDiagram
from zoglog.errors import InputError, LimitError, ZoglogError, ZoglogWarning

EXTENSIONS = ["bif", "xmlbif", "net"]
HEAD = "variable a { type discrete [2] { x, y }; }\nvariable b { type discrete [2] { x, y }; }\n"
PRIOR = "probability (a) { table 0.1, 0.9; }\n"
NODES = 'node a { states = ("x" "y"); }\nnode b { states = ("x" "y"); }\n'


@pytest.fixture
def read(tmp_path):
    def read(extension, text, encoding="utf-8"):
        (path := tmp_path / f"n.{extension}").write_bytes(text.encode(encoding))
        return BayesNet.read(path)

    return read


def content(net):
    return [(n, net.states(n), net.parents(n), net.table(n).tolist()) for n in net.variables]


@pytest.mark.parametrize("extension", [*EXTENSIONS, "BIF.gz"])
def test_writing_and_reading_is_exact(tmp_path, extension):
    net = random_net(2)
    awkward = ["a b", 'q"', "<5", "x,y", "é;{", "100%", "a//b", "(1,2]", "b\\n", "a|b", "&", "/*"]
    net.add("light on?", awkward, ["v1"]).add("node", awkward[:2], ["light on?"])
    net.add("1, 2|3", ["x"], ["node", "light on?"]).add("light_on_", ["x"], ["1, 2|3"])
    with pytest.warns(ZoglogWarning, match="pyAgrum"):
        net.add("a  b", ["x"]).write(tmp_path / f"n.{extension}")
    assert content(BayesNet.read(tmp_path / f"n.{extension}")) == content(net)


@pytest.mark.filterwarnings("ignore:.*pyAgrum")
@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_files_are_read(tmp_path, read, extension, encoding):
    net = BayesNet().add("été", ["chaud", "très chaud"], table=[0.2, 0.8])
    net.write(path := tmp_path / f"clean.{extension}")
    text = "\n" + path.read_text("utf-8")
    assert content(read(extension, text.replace("\n", "\r\n"), encoding)) == content(net)


@pytest.mark.parametrize(
    ("extension", "text"),
    [
        ("bif", HEAD + PRIOR + "probability (b | a) { default 0.6 0.4; (x) 0.2, 0.8; }"),
        (
            "bif",
            'Any words.\nnetwork "n" { property "a;b"; }\n'
            'variable "a" { //2 values\n type discrete[2] { "x" "y" }; property p = (1, 2) ; }\n'
            'variable "b" { /* c */ type discrete[2] { x y }; }\n'
            'probability ( "b" "a" ) { table .2 6e-1 0.8 0.4 ; }\n' + PRIOR,
        ),
        (
            "net",
            '/// Produced by GeNIe\nnet { node_size = (76 36); }\ndiscrete node a { label = "5%;}";'
            ' position = (1 2); states = ("x"  "y"); }\nnode b { states = (x y ); }\n'
            "potential (a |) { data = (1 9); }\n"
            "potential (b|a) { data = ((0.2 0.8) % a=x\n (0.6 0.4)); }",
        ),
        (
            "net",
            NODES + "potential (a) { model_data = (); data = (1 9); } potential (b|a) {\n"
            "data = (2 8 6 4); }",
        ),
        (
            "net",
            "class c { inputs = (); " + NODES + "potential (a) { data = (0.1 0.9); }"
            "potential (b | a) { data = (2 8 6 4); experience = (3 4); } }",
        ),
        (
            "bif",
            "<!DOCTYPE bif [<!ELEMENT bif (network)*>]><bif><network><name>n</name>"
            "<variable><name>a</name><outcome>x</outcome><outcome>y</outcome></variable>"
            "<variable type='nature'><name> b </name><outcome>x</outcome><outcome>y</outcome>"
            "</variable><definition><for>a</for><table>.1 .9</table></definition><definition>"
            "<for>b</for><given>a</given><table>.2 .8 <!-- y --> .6 .4</table></definition>"
            "</network></bif>",
        ),
    ],
)
def test_dialects_give_one_network(read, extension, text):
    net = read(extension, text)
    assert (net.states("b"), net.arcs) == (("x", "y"), (("a", "b"),))
    assert full_joint(net) == pytest.approx(np.array([[0.02, 0.08], [0.54, 0.36]]))


def test_bare_intervals_and_spaces_are_states(read):
    net = read(
        "bif",
        "variable a b { type discrete [ 2 ] { (1_2.5], very high }; }\n"
        "variable c { type discrete [ 1 ] { only one }; }\n"
        "probability ( a b ) { table 0.5, 0.5; }\n"
        "probability ( c | a b ) { ((1_2.5]) 1; (very high) 1; }",
    )
    assert (net.states("a b"), net.states("c")) == (("(1_2.5]", "very high"), ("only one",))
    assert net.arcs == (("a b", "c"),)


@pytest.mark.parametrize(
    ("extension", "text", "message"),
    [
        ("bif", HEAD + PRIOR, "line 2: b has no table"),
        ("bif", HEAD + PRIOR + "probability (b|a) {\n(x) 1, 0;}", r"line 4: .*no row for \(y\)"),
        ("bif", HEAD + PRIOR + "probability (b|a) {\n(z) 1, 0;}", "line 5: a has no state 'z'"),
        ("bif", HEAD + PRIOR + "probability (b|a) {\n(x) 1 0;\n(x) 1 0;}", "line 6: .*already"),
        ("bif", HEAD + PRIOR + "probability (b) { table 0,5 0,5; }", "line 4: .*not a comma"),
        ("bif", HEAD + PRIOR + "probability (b) { table 5 5; }", "line 4: .*sum to 10"),
        ("bif", HEAD + PRIOR + "probability (b) {\ntable nan 1; }", "line 5: .*'nan'"),
        ("bif", HEAD + PRIOR + "probability (b | aa) { table 1; }", "line 4: 'aa' is not.*'a'"),
        ("bif", HEAD + PRIOR + "probability (b) {\ntable 0.5", "line 4: .*never closed"),
        ("bif", HEAD + PRIOR + PRIOR, "line 4: a already has a table, at line 3"),
        ("bif", "variable a {\ntype discrete [3] { x, y }; }", "line 2: a declares 3 states"),
        ("bif", "", "declares no variables"),
        ("net", NODES + "potential (a|b) {}\npotential (b|a) {}", "line 4: .*cycle: . -> . -> ."),
        (
            "net",
            NODES + "potential (a) { data = (1 2 3); }",
            "line 3: .*has 3 numbers, but needs 2",
        ),
        ("net", NODES + "potential (a) { data = (0 0); }", "line 3: .*sum to 0"),
        ("net", NODES + "potential (a) { model_data = (1); }", "line 3: .*Expressions"),
        ("net", NODES + "potential (a) { model_data = (1); data = (1 1); }", "3: .*Expressions"),
        ("net", NODES + "continuous node c {}", "line 3: Only discrete"),
        ("xmlbif", "\n<BIF>\n<NETWORK></BIF>", "line 3: .*mismatched tag"),
        ("xmlbif", '<!DOCTYPE b [<!ENTITY e "x">]><b/>', "line 1: .*entities"),
        ("xdsl", "<smile/>", "In GeNIe"),
    ],
)
def test_errors_give_the_line_and_the_cause(read, extension, text, message):
    with pytest.raises(InputError, match=message):
        read(extension, text)


def test_a_small_file_cannot_ask_for_a_huge_table(read):
    names = [f"v{index}" for index in range(40)]
    text = "".join(f"variable {name} {{ type discrete [2] {{ x, y }}; }}" for name in names)
    with pytest.raises(LimitError, match="too large"):
        read("bif", text + f"probability ({' '.join(names)}) {{ default 0.5 0.5; }}")
    with pytest.raises(LimitError, match="nest"):
        read("net", "{" * 100_000)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_damaged_files_give_a_model_or_an_error(tmp_path, examples, burglary, extension):
    path, chance = tmp_path / f"n.{extension}", random.Random(0)
    (burglary if extension == "bif" else InfluenceDiagram.read(examples / "roof/roof.net")).write(
        path
    )
    clean, survivors = path.read_text(), 0
    pieces = [*'{}()[];|,"\\%<>/=- \n\0é', "", "", "1e999", "table", "utility", "decision"]
    for _ in range(400):
        text = clean
        for _ in range(chance.randint(1, 2)):
            at, other = chance.randrange(len(text)), chance.randrange(len(clean))
            piece = chance.choice([chance.choice(pieces), clean[other : other + 30]])
            text = text[:at] + piece + text[at + chance.choice([0, 1, 1, 5, 40]) :]
        path.write_text(text, "utf-8")
        with suppress(ZoglogError):
            assert np.isfinite(InfluenceDiagram.read(path).solve().expected_utility)
            survivors += 1
    assert survivors


def test_the_shared_files_of_other_formats(data):
    folder = data / "networks"
    dog = BayesNet.read(folder / "dog.xmlbif")
    posterior = dog.posterior("family-out", {"light-on": True, "hear-bark": False})
    assert posterior["true"] == pytest.approx(0.500552, abs=1e-6)
    hugin, bif = BayesNet.read(folder / "alarm.net"), BayesNet.read(folder / "alarm.bif")
    assert all(hugin.table(n) == pytest.approx(bif.table(n), abs=1e-6) for n in bif.variables)
    weights = BayesNet.read(folder / "hugin_unnormalised.net")
    assert weights.table("C2")[1, 1] == pytest.approx([29 / 36, 7 / 36])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("extension", ["bif", "bifxml", "net"])
def test_files_go_to_pyagrum_and_back(tmp_path, extension):
    gum = pytest.importorskip("pyagrum", exc_type=ImportError)
    net = BayesNet().add("a", ["x", "y"], table=[0.3, 0.7]).add("b", ["p", "q", "r"])
    net.add("c", ["x", "y"], ["b", "a"], np.random.default_rng(0).dirichlet([1, 1], (3, 2)))
    net.write(ours := tmp_path / f"ours.{extension}")
    peer = gum.loadBN(str(ours))
    assert peer.cpt("c")[{"a": "x", "b": "q"}] == pytest.approx(net.table("c")[1, 0], abs=1e-6)
    gum.saveBN(peer, str(theirs := tmp_path / f"theirs.{extension}"))
    assert BayesNet.read(theirs).joint(net.variables) == pytest.approx(full_joint(net), abs=1e-5)


@pytest.mark.parametrize(
    "text",
    ["url = http://x.org/a", "files /*.csv", 'size = 5"', "fast = a{x|y}", '"a;b" {', "a\nb"],
)
def test_a_property_may_hold_any_text(read, text):
    line = f"property {text} ;"
    net = read(
        "bif",
        f"network n {{ {line} }}\nvariable property {{ // it is\n {line}\n"
        f"type discrete [2] {{ property damage, none }};\n{line}\n}}\n"
        f"probability ( property ) {{ {line}\ntable 0.2 0.8; }}",
    )
    assert net.posterior("property") == {"property damage": 0.2, "none": 0.8}


def test_the_broken_comment_of_pyagrum_2_is_passed_over(read):
    net = read(
        "bifxml",
        "<BIF><NETWORK><!-- a --><VARIABLE><NAME>a</NAME>\n<!- kept for compatibility->\n"
        "<OUTCOME>0</OUTCOME><OUTCOME>1</OUTCOME></VARIABLE>"
        "<DEFINITION><FOR>a</FOR><TABLE>0.2 0.8</TABLE></DEFINITION></NETWORK></BIF>",
    )
    assert net.posterior("a") == {"0": 0.2, "1": 0.8}


NAMES = ["floor area", "18-25", "1.5", "-3", "3rd", "1e5", "é", 'a"b', "table", "data", "a  b"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("extension", ["bif", "bifxml", "net"])
def test_a_file_opens_in_pyagrum_or_the_write_names_what_does_not(tmp_path, extension):
    gum, opened = pytest.importorskip("pyagrum", exc_type=ImportError), 0
    cases = [(name, ["x", "y"], name) for name in NAMES] + [("constant", ["x"], "constant")]
    cases += [("v", ["x", name], name) for name in (*NAMES, "from_-1.5_to_2")]
    for variable, states, odd in cases:
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            BayesNet().add(variable, states).write(path := tmp_path / f"n.{extension}")
        if said:
            assert repr(odd) in str(said[0].message) and not odd.startswith("from")
        else:
            assert list(gum.loadBN(str(path)).variable(0).labels()) == states
            opened += 1
    assert opened >= 6


@pytest.mark.parametrize(
    ("extension", "variables", "state"),
    [
        ("net", ["a"], "very high"),
        ("net", ["a"], "(1,2]"),
        ("bif", ["stable5"], "x"),
        ("bif", ["a", "A"], "x"),
    ],
)
def test_the_write_names_what_only_pgmpy_misreads(tmp_path, extension, variables, state):
    net = BayesNet()
    for name in variables:
        net.add(name, [state, "y"])
    with pytest.warns(ZoglogWarning, match=r"pgmpy cannot take .* write \.bifxml"):
        net.write(tmp_path / f"n.{extension}")

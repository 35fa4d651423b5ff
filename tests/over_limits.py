"""Inputs past each limit that the manual states, and a process that tries them with little memory.

Run as a script, it reads a case's name from each line, and prints what that raised. It makes its
files in the working folder.
"""

import gzip
import json
import resource
import sys
import time
import zipfile
from functools import partial, reduce
from pathlib import Path

import numpy as np

from zoglog import Explanation, KnowledgeBase, ZoglogError, automata, logic, tables, temporal
from zoglog.bayes import BayesNet, InfluenceDiagram

MEMORY = 3 << 29  # less than the largest file that may be read
SECONDS = 30  # of the processor, for one case
DEEP = 50_000
HUGE = (2 << 30) + 1
SMALL_STACK = ":- set_prolog_flag(stack_limit, 20_000_000)."  # a gigabyte takes seconds to fill

CASES = {}
"""name -> what to call, and a pattern for the message that names the cause"""


def case(cause):
    def register(function):
        CASES[function.__name__] = function, cause
        return function

    return register


def file(name, text):
    Path(name).write_text(text)
    return name


def nested(opening, middle, closing, depth=DEEP):
    return opening * depth + middle + closing * depth


def hollow(name, size=HUGE):
    """Make a large file that takes no room on the disk."""
    with Path(name).open("wb") as stream:
        stream.truncate(size)
    return name


def base(text="", **options):
    kb = KnowledgeBase(**options)
    kb.tell(text)
    return kb


def estimator(path):
    from zoglog.cases import CaseRegressor

    return CaseRegressor.load(path)


# Every reader, on a file that is too large and on one that nests too deeply

READERS = {
    "rules.pl": KnowledgeBase,
    "learned.pl": lambda path: base().learned.load(path),
    "uncertain.pl": lambda path: KnowledgeBase(path).probabilities(),
    "problem.p": lambda path: logic.prove(Path(path)),
    "table.csv": tables.read_table,
    "table.json": tables.read_table,
    "table.xlsx": tables.read_table,
    "table.parquet": tables.read_table,
    "net.bif": BayesNet.read,
    "net.xml": BayesNet.read,
    "diagram.net": InfluenceDiagram.read,
    "machine.json": automata.read_machine,
    "machine.dot": automata.read_machine,
    "sample.txt": automata.read_sample,
    "traces.txt": automata.read_traces,
    "hmm.json": temporal.HiddenMarkovModel.read,
    "kalman.json": temporal.KalmanFilter.read,
    "why.json": Explanation.read,
    "rent.model": estimator,
}
NESTED = dict.fromkeys((name for name in READERS if ".json" in name), nested("[", "", "]")) | {
    "rules.pl": nested("f(", "a", ")") + ".",
    "learned.pl": nested("f(", "a", ")") + ".",
    "uncertain.pl": "0.5::" + nested("f(", "a", ")") + ".",
    "problem.p": "fof(a, axiom, " + nested("~(", "p", ")") + ").",
    "net.bif": "network n " + nested("{", "", "}"),
    "net.xml": "<BIF><NETWORK>" + nested("<a>", "", "</a>") + "</NETWORK></BIF>",
    "diagram.net": "net " + nested("{", "", "}"),
    "machine.dot": "digraph " + nested("{", "a -> b", "}"),
}


def read_large(name):
    READERS[name](hollow(name))


def read_nested(name):
    READERS[name](file(name, NESTED[name]))


CASES |= {f"large {name}": (partial(read_large, name), "holds more than") for name in READERS}
CASES |= {f"nested {name}": (partial(read_nested, name), name) for name in NESTED}


@case("2 GiB")
def packed_file():
    Path("packed.csv.gz").write_bytes(gzip.compress(bytes(range(256)) * 4096) * 2049)
    tables.read_table("packed.csv.gz")


def overstated(name, member):
    """Make an archive whose directory says that a member unpacks to too much."""
    with zipfile.ZipFile(name, "w") as archive:
        archive.writestr(member, "")
        archive.getinfo(member).file_size = HUGE
    return name


@case("2 GiB")
def packed_workbook():
    tables.read_table(overstated("packed.xlsx", "xl/workbook.xml"))


@case("2 GiB")
def packed_estimator():
    estimator(overstated("packed.model", "cases.npy"))


# Rules


@case("5,?000 deep")
def nested_value():
    base().holds("X = _", X=reduce(lambda inner, _: [inner], range(6000), []))


@case("5,?000 deep")
def nested_goal():
    base().holds("_ = " + nested("[", "", "]"))


@case("(?i)nest|deep")
def chain_of_operators():
    KnowledgeBase(file("chain.pl", "p(" + "- " * DEEP + "a)."))


@case("(?i)stack")
def endless_recursion():
    base(f"{SMALL_STACK} p :- p, q. q.").holds("p")


@case("(?i)stack")
def endless_explanation():
    base(f"{SMALL_STACK} p :- p, q. q.").why("p")


@case("50 MB of stack")
def greedy_sandbox():
    base(sandbox=True, memory_mb=200).holds("numlist(1, 1_000_000_000, _)")


@case("n/1")
def endless_rounds():
    base("n(0). n(Y) :- n(X), Y is X + 1.").derive(max_rounds=5000)


@case("n/1")
def growing_number():
    base("n(2). n(Y) :- n(X), Y is X * X.").derive()


@case("n/1")
def growing_term():
    base("n(a). n(f(X, X)) :- n(X).").derive()


@case("cannot run forward")
def many_disjunctions():
    base("b(1). p(X) :- " + ", ".join(["(p(X) ; b(X))"] * 40) + ".").derive()


# Tables


@case("50,000,000 cells")
def far_cell_in_xlsx():
    import xlsxwriter

    with xlsxwriter.Workbook("far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write("XFD1048576", 1)
    tables.read_table("far.xlsx")


@case("90,000 rows and 1,000 columns")
def repeated_cell_in_ods():
    space = "urn:oasis:names:tc:opendocument:xmlns"
    with zipfile.ZipFile("far.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{space}:office:1.0" '
            f'xmlns:table="{space}:table:1.0"><office:body><office:spreadsheet>'
            '<table:table table:name="S"><table:table-row table:number-rows-repeated="90000">'
            '<table:table-cell table:number-columns-repeated="1000" office:value-type="float" '
            'office:value="1"/></table:table-row></table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    tables.read_table("far.ods")


@case("row 2.*131,072")
def long_cell():
    tables.read_table(file("long.csv", 'id,note\n1,"' + "x" * 5_000_000 + "\n2,b\n"))


# Networks


def bif(parents, children):
    names = [f"p{i}" for i in range(parents)], [f"c{i}" for i in range(children)]
    declared = [f"variable {n} {{ type discrete [2] {{a, b}}; }}" for n in names[0] + names[1]]
    roots = [f"probability ({n}) {{ table 0.5, 0.5; }}" for n in names[0]]
    rest = [f"probability ({n} | {', '.join(names[0])}) {{ default 0.5, 0.5; }}" for n in names[1]]
    return file("wide.bif", "\n".join(["network n {}", *declared, *roots, *rest]))


def grid(side):
    net = BayesNet()
    for y, x in np.ndindex(side, side):
        parents = [f"v{y - 1}_{x}"][:y] + [f"v{y}_{x - 1}"][:x]
        net.add(f"v{y}_{x}", ["a", "b"], parents)
    return net


@case("parents|entries")
def wide_table():
    BayesNet.read(bif(40, 1))


@case("entries in all")
def many_tables():
    BayesNet.read(bif(25, 20))


@case("(?i)entit")
def xml_entities():
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
    BayesNet.read(
        file("laughs.xml", f'<!DOCTYPE BIF [<!ENTITY e0 "a">{entities}]><BIF>&e12;</BIF>')
    )


@case("GiB")
def dense_network():
    grid(36).posterior("v35_35")


@case("(?i)enumerat|terms")
def long_enumeration():
    grid(8).enumerate("v7_7")


@case("cells")
def large_sample():
    grid(3).sample(10**9)


@case("5,000 distinct values")
def many_states():
    BayesNet.learn({"id": [f"n{i}" for i in range(5000)], "x": [0, 1] * 2500})


@case("memory_limit")
def wide_policy():
    diagram = InfluenceDiagram()
    for i in range(40):
        diagram.add(f"s{i}", ["a", "b"])
    diagram.add_decision("d", ["go", "stay"], [f"s{i}" for i in range(40)])
    for i in range(40):
        diagram.add_utility(f"u{i}", ["d", f"s{i}"], [[1, 0], [0, 1]])
    diagram.solve()


@case("steps")
def long_sequence():
    even = np.full((1000, 1000), 0.001)
    temporal.HiddenMarkovModel(even[0], even, even).smooth(np.zeros(300_000, int))


@case("particles")
def many_particles():
    model = temporal.DynamicBayesNet.read(Path(__file__).parents[1] / "kb/umbrella/spells.bif")
    temporal.ParticleFilter(model, n_particles=10**10).filter([{}])


# Automata


@case("100 deep")
def nested_pattern():
    automata.Dfa.from_regex(nested("(", "a", ")"))


@case("100,000 states")
def repeated_pattern():
    automata.Dfa.from_regex("((a{1000}){1000}){1000}")


@case("too large")
def exponential_pattern():
    automata.Dfa.from_regex("[ab]*a[ab]{40}")


@case("chain of arrows")
def long_chain_of_edges():
    chain = " -> ".join(f"s{i}" for i in range(5000))
    text = f"digraph {{ __start0 -> s0; s0 [shape=doublecircle]; {chain} [label=a] }}"
    automata.read_machine(file("chain.dot", text))


def ring(size):
    return automata.Dfa({i: {"a": (i + 1) % size} for i in range(size)}, 0, {0})


@case("3,000 edges")
def large_picture():
    ring(4000).draw("ring.svg")


@case("100,000,000 symbols")
def large_characteristic_sample():
    automata.characteristic_sample(ring(2000))


@case("symbols")
def large_prefix_tree():
    automata.rpni([([f"s{i}"], i % 2 == 0) for i in range(30_000)])


# Logic


@case("1,?000")
def nested_formula():
    logic.to_cnf(nested("~(", "p", ")"))


@case("4,000,000 characters")
def long_problem():
    logic.prove(Path(file("long.p", "fof(a, axiom, p).\n" * 250_000)))


@case("16,000,000 bytes")
def huge_problem():
    logic.prove(Path(hollow("huge.p", 2 << 30)))


@case("huge.ax")
def huge_include():
    logic.prove(Path(file("including.p", f"include('{hollow('huge.ax')}').")))


@case("(?i)includ")
def circular_include():
    logic.prove(Path(file("self.p", "include('self.p').")))


@case("1,?000,?000")
def large_unifier():
    left = ", ".join(f"x{i + 1}" for i in range(60))
    right = ", ".join(f"G(x{i}, x{i})" for i in range(60))
    logic.unify(f"F({left})", f"F({right})")


@case("100,?000")
def many_clauses():
    logic.to_cnf(" | ".join(f"(a{i} & b{i})" for i in range(40)), definitional=False)


@case("16")
def large_truth_table():
    logic.truth_table(" | ".join(f"a{i}" for i in range(40)))


@case("timeout")
def many_models():
    """The solver takes minutes to list 100,000 models, so the clock stops it first."""
    list(logic.models(" | ".join(f"a{i}" for i in range(40)), timeout=0.5))


@case("500")
def many_numbers():
    facts = "".join(f"fof(a{i}, axiom, f({i}) = a).\n" for i in range(600))
    logic.prove(Path(file("numbers.p", facts)))


# Uncertain clauses


@case("stack")
def endless_grounding():
    rules = "0.5::step(_). p(N) :- step(N), M is N + 1, p(M)."
    base(f"{SMALL_STACK} {rules}").probabilities("p(0)")


@case("samples")
def tangled_choices():
    links = "".join(f"0.5::link({a}, {b})." + " " for a, b in np.ndindex(24, 24) if a != b)
    rules = "path(A, B) :- link(A, B). path(A, B) :- link(A, C), path(C, B)."
    base(links + rules).probabilities("path(0, 1)", memory_mb=20)


# Estimators


@case("weights")
def large_perceptron():
    from zoglog.neural import MultilayerPerceptron

    MultilayerPerceptron((100_000, 100_000)).fit([[0], [1]], [0, 1])


@case("trees")
def large_forest():
    from zoglog.cases import CaseRegressor

    CaseRegressor(n_trees=10_000).fit(np.arange(6000.0)[:, None], np.arange(6000.0))


@case("cells")
def large_sparse_input():
    from scipy.sparse import coo_array

    from zoglog.neural import Perceptron

    Perceptron().fit(coo_array((100_000, 100_000)), [0, 1] * 50_000)


def serve():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    for line in sys.stdin:
        started = time.process_time()
        resource.setrlimit(resource.RLIMIT_CPU, (int(started) + SECONDS, resource.RLIM_INFINITY))
        try:
            CASES[line.strip()][0]()
            refused, message = False, "It was accepted."
        except Exception as error:
            refused, message = isinstance(error, ZoglogError), f"{type(error).__name__}: {error}"
        print(json.dumps([refused, message[:2000], time.process_time() - started]), flush=True)


if __name__ == "__main__":
    serve()

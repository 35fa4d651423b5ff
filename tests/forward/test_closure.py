import gc
import json
import logging
import time
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import pytest

from tests.forward.programs import height
from zoglog import KnowledgeBase, Term
from zoglog.errors import InputError

ZOG = """\
pierces(X) :- pointed(X).
enters(X, Y) :- pierces(X), soft_skinned(Y).
bleeds(Y) :- enters(X, Y), alive(Y).
dies(Y) :- bleeds(Y).
pointed(stick). soft_skinned(game). alive(game).
"""
SHAPES = {
    "right": "needs(P, D) :- depends(P, X), needs(X, D).",
    "left": "needs(P, D) :- needs(P, X), depends(X, D).",
    "non-linear": "needs(P, D) :- needs(P, X), needs(X, D).",
    "mutual": "needs(P, D) :- via(D, P).  via(D, P) :- needs(P, X), depends(X, D).",
}


def packages(edges, shape="right"):
    kb = KnowledgeBase()
    kb.tell("needs(P, D) :- depends(P, D).\n" + SHAPES[shape])
    kb.add_facts("depends", edges)
    return kb


def reachable(graph):
    return sorted((a, b) for a, b in nx.transitive_closure(graph, reflexive=False).edges)


@pytest.fixture
def kb():
    with packages([("git", "curl"), ("curl", "ssl")]) as kb:
        yield kb


def test_zogs_four_rules_give_four_derivations():
    with KnowledgeBase() as kb:
        kb.tell(ZOG, name="zog.pl")
        assert [tuple(firing) for firing in kb.derive().trace()] == [
            (2, "pierces(stick)", "zog.pl:1", {"X": "stick"}),
            (3, "enters(stick, game)", "zog.pl:2", {"X": "stick", "Y": "game"}),
            (4, "bleeds(game)", "zog.pl:3", {"X": "stick", "Y": "game"}),
            (5, "dies(game)", "zog.pl:4", {"Y": "game"}),
        ]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_recursion_equals_a_graph_search(shape):
    graph = nx.gnm_random_graph(2500, 1800, seed=1, directed=True)
    with packages(list(graph.edges), shape) as kb:
        closure = kb.derive("needs")
        assert closure.count("needs") > 5000
        assert closure.rows("needs") == reachable(graph)
        for edge in list(graph.edges)[::200]:
            kb.retract("depends(A, B)", A=edge[0], B=edge[1])
            graph.remove_edge(*edge)
        kb.add_facts("depends", more := [(i, 7 * i + 1) for i in range(12)])
        graph.add_edges_from(more)
        assert kb.derive("needs").rows("needs") == reachable(graph)


def test_same_generation_equals_depths():
    depth, parents = {0: 0}, [(i, (i - 1) // 3) for i in range(1, 300)]
    for child, parent in parents:
        depth[child] = depth[parent] + 1
    with KnowledgeBase() as kb:
        kb.tell("sg(X, Y) :- up(X, P), up(Y, P).  sg(X, Y) :- up(X, A), sg(A, B), up(Y, B).")
        kb.add_facts("up", parents)
        expected = [(a, b) for a in range(1, 300) for b in range(1, 300) if depth[a] == depth[b]]
        assert kb.derive().rows("sg") == expected


def test_large_results_keep_values_and_standard_order():
    values = [1.5, 2, 10**30, "a", "é\n'\"", Term("f", 1), [1, 2]]
    with KnowledgeBase() as kb:
        kb.add_facts("v", [(value,) for value in reversed(values)])
        kb.tell("wide(I, V, J) :- n(I, J), one(V).  one(V) :- v(V).")
        kb.tell("n(I, J) :- between(1, 5000, I), J is -I.")
        kb.tell("wider(I, J, I, J, V) :- wide(I, V, J).")
        closure, numbers = kb.derive(), range(1, 5001)
        assert closure.rows("wide") == [(i, v, -i) for i in numbers for v in values]
        assert closure.rows("wider") == [(i, -i, i, -i, v) for i in numbers for v in values]
        assert closure.rows("one") == [(v,) for v in values]


def test_rows_as_frames_and_files(kb, tmp_path):
    closure = kb.derive("needs")
    rows = [("curl", "ssl"), ("git", "curl"), ("git", "ssl")]
    assert list(closure.frame("needs", ["p", "d"]).itertuples(index=False)) == rows
    assert closure.frame("needs", library="polars").rows() == rows
    closure.save("needs", tmp_path / "needs.csv", ["p", "d"])
    assert (tmp_path / "needs.csv").read_text().split() == ["p,d", *map(",".join, rows)]


def test_wrong_names_are_clear_errors(kb):
    with pytest.raises(InputError, match=r"no predicate neds.*needs"):
        kb.derive("neds")
    with pytest.raises(InputError, match="Did you mean 'needs'"):
        kb.derive("needs/2").rows("need")
    kb.tell("needs(P) :- depends(P, _).")
    with pytest.raises(InputError, match="needs/1 or needs/2"):
        kb.derive("needs").count("needs")


def test_why_binds_variables_and_explains_failure(kb):
    closure = kb.derive()
    assert closure.why("needs(git, D)").goal == "needs(git, curl)"
    assert kb.verify(closure.why("needs(git, D)"))
    assert closure.why("needs(ssl, git)").to_dict() == kb.why("needs(ssl, git)").to_dict()
    assert [firing.fact for firing in closure.trace("needs(P, ssl)", P="git")] == [
        "needs(git, ssl)"
    ]


def test_untabled_left_recursion_is_explained_and_verified():
    with packages([("a", "b"), ("b", "a"), ("c", "a")], "left") as kb:
        kb.tell("unused(P) :- depends(P, _), \\+ needs(_, P).")
        closure = kb.derive()
        assert kb.verify(closure.why("unused(c)"))
        assert not closure.why("needs(a, c)").holds
        assert kb.verify(closure.why("needs(a, c)"))


def test_an_outdated_closure_keeps_its_rows_and_refuses_proofs(kb):
    before = kb.derive()
    kb.add_facts("depends", [("git", "ssl")])
    with pytest.raises(InputError, match="Derive it again"):
        before.why("needs(git, ssl)")
    after = kb.derive()
    assert height(after.why("needs(git, ssl)")) == 2
    assert (len(before.rows("depends")), len(after.rows("depends"))) == (2, 3)


@pytest.mark.parametrize(
    "change",
    [
        lambda kb: kb.tell("depends(ssl, libc)."),
        lambda kb: kb.once("assertz(depends(ssl, libc))"),
        lambda kb: kb.once("retractall(depends(git, _))"),
        lambda kb: kb.once("snapshot(assertz(depends(ssl, libc)))"),
        lambda kb: kb.once("transaction(assertz(depends(ssl, libc)))"),
        lambda kb: kb.add_facts("depends", [("a", "b")], replace=True),
        lambda kb: kb.add_facts("depends", [(f"p{i}", "git") for i in range(21_000)]),
        lambda kb: kb.tell("needs(git, love)."),
        lambda kb: kb.tell("needs(P, P) :- depends(P, _)."),
        lambda kb: kb.tell("depends(ssl, D) :- member(D, [x, y])."),
        lambda kb: kb.retract("needs(P, D) :- depends(P, X), needs(X, D)"),
        lambda kb: (kb.tell("depends(git, curl)."), kb.once("retract(depends(git, curl))")),
    ],
)
def test_every_kind_of_change_is_seen(kb, change):
    kb.derive("needs")
    change(kb)
    expected = sorted({(answer["P"], answer["D"]) for answer in kb.ask("needs(P, D)")})
    assert kb.derive("needs").rows("needs") == expected


def test_loading_a_file_again_is_seen(tmp_path):
    path = tmp_path / "rules.pl"
    path.write_text("n(1). n(2). p(X) :- n(X).")
    with KnowledgeBase(path) as kb:
        assert kb.derive().rows("p") == [(1,), (2,)]
        path.write_text("n(1). n(3). p(X) :- n(X).")
        kb.load(path)
        assert kb.derive().rows("p") == [(1,), (3,)]


def test_threads_share_a_closure(kb):
    def work(number):
        kb.add_facts("depends", [(f"p{number}", "git")])
        return (f"p{number}", "ssl") in kb.derive("needs").rows("needs")

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(20)))
    assert kb.derive("needs").count("needs") == 63


def test_closures_are_freed(kb):
    closure = kb.derive()
    alive = f"zoglog_forward_closures:store({closure._facts.store.number}, _, _)"
    kb.tell("needs(P, P) :- depends(P, _).")
    kb.derive()
    assert kb.holds(alive)
    del closure
    gc.collect()
    deadline = time.monotonic() + 10
    while kb.holds(alive) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not kb.holds(alive)


def test_long_runs_report_progress(caplog):
    with KnowledgeBase() as kb, caplog.at_level(logging.INFO, "zoglog"):
        kb.tell("up(0). up(Y) :- up(X), X < 5, nap(X), Y is X + 1.  nap(_) => sleep(0.3).")
        kb.derive("up")
    assert "up/1 in round" in caplog.text


def test_command_line(cli, tmp_path):
    rules, table, out = tmp_path / "zog.pl", tmp_path / "pointed.csv", tmp_path / "out.csv"
    rules.write_text(ZOG)
    table.write_text("thing\nspear\nFlint axe\n")
    assert cli("derive", rules, "-p", "dies").stdout == "dies(game).\n"
    assert "pierces/1: 1" in cli("derive", rules, "--count").stdout
    assert json.loads(cli("derive", rules, "--json").stdout)["enters/2"] == [["stick", "game"]]
    assert cli("derive", rules, "--trace").stdout.endswith("dies(game)  [zog.pl:4]  Y = game\n")
    assert "pointed(stick)" in cli("derive", rules, "--why", "dies(game)").stdout
    assert cli("derive", rules, "--why", "dies(zog)").exit_code == 1
    given = ("--facts", f"pointed={table}", "--header")
    assert cli("derive", rules, *given, "-p", "pierces", "--columns", "x", "-o", out).exit_code == 0
    assert out.read_text().splitlines() == ["x", "Flint axe", "spear", "stick"]
    assert cli("derive", rules, "-o", out).exit_code == 2


def test_debian_answers(data):
    with packages(data / "debian" / "depends.csv.gz", "left") as kb:
        closure = kb.derive("needs")
        assert closure.count("needs") == 3_411_425
        assert len(closure.trace("needs(git, _)")) == 49
        why = closure.why("needs(python3, libssl3)")
        assert sum(step.kind == "fact" for step in why.walk()) == 4
        assert kb.verify(why)

import os
import pickle

import joblib
import pytest

from zoglog import KnowledgeBase, ZoglogError

ROWS = [{"N": n} for n in range(64)]


def test_a_pickle_is_a_whole_and_separate_copy(tmp_path):
    (tmp_path / "graph.pl").write_text("""
        :- module(graph, [reach/2, edge/2, op(200, xfy, ~>)]).
        :- dynamic edge/2.
        :- table reach/2.
        reach(X, Y) :- edge(X, Y).
        reach(X, Y) :- reach(X, Z), edge(Z, Y).
        hidden("text" ~> 'a b').
    """)
    main = tmp_path / "main.pl"
    main.write_text("""
        :- use_module(graph), use_module(library(clpfd)).
        :- template(big(X), "~w is big", [X]).
        :- initialization(nb_setval(count, 7)).
        big(X) :- X #> 3, graph:hidden(_).
        size(N, S), N > 2 => S = big.
    """)
    kb = KnowledgeBase(main, timeout=30)
    kb.add_facts("edge", [(1, 2), (2, 3), (3, 1), (8, 9)])
    kb.retract("edge(8, _)")
    kb.holds("assertz(noted(1))")
    copy = pickle.loads(pickle.dumps(kb))
    for goal in ("reach(1, 1)", "big(4)", "noted(X)", "reach(8, _)", "graph:hidden(_ ~> _)"):
        assert str(copy.why(goal)) == str(kb.why(goal)) and copy.verify(kb.why(goal))
    assert copy.holds("nb_getval(count, 7), size(3, big)")
    main.write_text("big(0).")
    copy.load(main)
    assert (copy.holds("big(4)"), kb.holds("big(4)")) == (False, True)


def test_a_pickled_sandbox_is_still_one():
    with pytest.raises(ZoglogError, match="sandbox"):
        pickle.loads(pickle.dumps(KnowledgeBase(sandbox=True))).holds("shell(true)")


@pytest.fixture
def squares(kb):
    kb.tell("square(N, S, Where) :- N mod 5 > 0, S is N * N, worker(N, Where).")
    return kb


def check(answers):
    assert [a and a["S"] for a in answers] == [n * n if n % 5 else None for n in range(64)]


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_workers_give_the_same_answers_in_order(squares, backend):
    squares.predicate(name="worker")(lambda _: os.getpid())
    squares.tell("based(N, S, Where-Base) :- square(N, S, Where), context_module(Base).")
    with joblib.parallel_config(backend):
        answers = squares.ask_many("based(N, S, Where)", ROWS, n_jobs=2)
        whys = squares.why_many("N < 3", ROWS, n_jobs=2)
        with pytest.raises(ZoglogError, match="row 1: "):
            squares.ask_many("X is 1 // N", ROWS, n_jobs=2)
    check(answers)
    assert whys == squares.why_many("N < 3", ROWS)
    places = {answer["Where"].args for answer in answers if answer}
    assert len(places) == len(dict(places)), "a worker loaded the base twice"
    assert (os.getpid() in dict(places)) == (backend == "threading")


def test_a_dask_cluster_survives_a_killed_worker(squares, tmp_path):
    distributed = pytest.importorskip("distributed")
    died = tmp_path / "died"

    @squares.predicate
    def worker(n):
        if n == 33 and not died.exists():
            died.write_text(str(os.getpid()))
            os.kill(os.getpid(), 9)
        return os.getpid()

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with (
        distributed.LocalCluster(**options, dashboard_address=None) as cluster,
        distributed.Client(cluster),
        joblib.parallel_config("dask"),
    ):
        answers = squares.ask_many("square(N, S, Where)", ROWS, n_jobs=2)
    check(answers)
    assert int(died.read_text()) not in (os.getpid(), answers[33]["Where"])

"""A sandbox's own process: what it survives, and that it serves like any other base."""

import math
import os
import pickle
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from zoglog import KnowledgeBase
from zoglog.errors import InputError, LimitError, TimeLimitError

pytestmark = pytest.mark.skipif(os.name != "posix", reason="a sandbox has no process of its own")

RULES = """
    :- dynamic seen/1.
    nest(0, z) :- !.
    nest(N, s(T)) :- M is N - 1, nest(M, T).
    double(A) :- atom_concat(A, A, B), double(B), atom(A).
    deeper(X) :- deeper(f(X)), atom(X).
    big(X) :- n(X), X > 1.
"""
STUCK = "X is 7 ** (10 ** 8), X > 0"


@pytest.fixture
def box():
    with KnowledgeBase(sandbox=True, memory_mb=200) as box:
        box.tell(RULES)
        box.add_facts("n", [(1,), (2,), (3,)])
        yield box


def worker(box):
    return box._session._system._worker.pid


@pytest.mark.parametrize(
    ("goal", "timeout", "message"),
    [
        (STUCK, 0.05, "time"),
        ("setup_call_cleanup(true, (repeat, fail), (repeat, fail))", 0.05, "time"),
        ("double(a)", None, "200 MB of memory"),
        ("deeper(a)", None, "deeper/1 recursed"),
        ("nest(300000, T), term_to_atom(T, _)", None, "deep"),
    ],
)
def test_it_survives_with_its_content(box, goal, timeout, message):
    box.predicate(lambda x: x + 1, name="next")
    closure = box.derive("big")
    assert box.holds("assertz(seen(a))") and box.holds("gensym(g, g1)")
    for _ in range(2):
        with pytest.raises(LimitError, match=message):
            box.holds(goal, timeout=timeout)
        assert box.count("big(_)") == 2
    assert box.once("seen(S), next(1, N), gensym(g, g2)") == {"S": "a", "N": 2}
    assert closure.why("big(3)") and box.verify(box.why("big(2)"))


def test_a_crash_undoes_only_what_was_under_way(box):
    answers = box.ask("between(1, inf, X)")
    assert next(answers)
    with box.transaction():
        box.tell("n(4).")
    with pytest.raises(LimitError), box.transaction():
        box.tell("n(5).")
        os.kill(worker(box), signal.SIGKILL)
        box.tell("n(6).")
    assert [each["X"] for each in box.ask("n(X)")] == [1, 2, 3, 4]
    with pytest.raises(LimitError, match="restarted"):
        next(answers)


def test_blocks_callbacks_and_threads_work(box):
    box.predicate(lambda x: box.count("n(N), N < X", X=x), name="below")
    with ThreadPoolExecutor(3) as threads:
        with box.suppose():
            box.retract("n(1)")
            assert box.once("below(3, C)") == {"C": 1}
            assert threads.submit(box.count, "n(_)").result() == 3
        endless = threads.submit(box.holds, "repeat, fail", timeout=1)
        assert list(threads.map(lambda x: box.once("below(X, C)", X=x)["C"], [1, 3])) == [0, 2]
        assert isinstance(endless.exception(), TimeLimitError)
    assert all(box.ask_many("big(X)", [{"X": 2}] * 40, n_jobs=2))


def test_limits_are_set_by_default_and_pickled(box):
    copy = pickle.loads(pickle.dumps(box))
    assert (copy._session.timeout, copy._session.memory_mb, copy.count("big(_)")) == (30, 200, 2)
    assert KnowledgeBase(sandbox=True, timeout=math.inf).holds("true")
    with pytest.raises(InputError, match="sandbox=True"):
        KnowledgeBase(memory_mb=200)


def test_its_process_ends_with_it():
    box = KnowledgeBase(sandbox=True)
    pid = worker(box)
    box.close()
    with pytest.raises(InputError, match="closed"):
        box.holds("true")
    with pytest.raises(ProcessLookupError):
        for _ in range(500):
            os.kill(pid, 0)
            time.sleep(0.01)


def test_ctrl_c_and_a_fork_leave_it_usable(python):
    script = f"""
        import os, signal, threading, warnings
        from zoglog import KnowledgeBase
        warnings.simplefilter("ignore")
        box = KnowledgeBase(sandbox=True)
        box.tell("a(1).")
        for goal in ("repeat, fail", {STUCK!r}):
            threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
            try:
                box.holds(goal + ", repeat, fail")
            except KeyboardInterrupt:
                print(box.count("a(_)"), flush=True)
        if os.fork() == 0:
            box.tell("a(2).")
            print(box.count("a(_)"), flush=True)
            os._exit(0)
        os.wait()
        box.holds("aggregate_all(count, a(_), N), writeln(N)")
    """
    done = python(script)
    assert (done.stdout, done.stderr) == ("1\n1\n2\n1\n", "")

"""What one knowledge base does is not seen in another, and does not hurt the process."""

import inspect
import os
import pickle
import signal
import sys
import threading
import time

import pytest

from zoglog import KnowledgeBase, ZoglogError
from zoglog.bridge.wire import decode, encode
from zoglog.errors import TimeLimitError


def test_flags_records_and_counters_are_a_bases_own():
    one, other = KnowledgeBase(), KnowledgeBase()
    assert one.holds("flag(n, _, 5), recordz(k, a), recorda(k, b), recordz(f(1), c), gensym(g, g1)")
    assert other.holds("flag(n, 0, 0), \\+ recorded(_, _), gensym(g, g1)")
    for kb in (pickle.loads(pickle.dumps(one)), one):
        assert kb.holds("get_flag(n, 5), findall(X, recorded(k, X), [b, a]), gensym(g, g2)")
        assert kb.holds("recorded(f(2), c, R), erase(R), findall(K, recorded(K, _), [k, k])")
    one.close()
    assert KnowledgeBase().holds("flag(n, 0, 0), \\+ recorded(k, _)")


@pytest.mark.parametrize(
    "text",
    [
        ":- assertz(shelf:seen(1)).",
        "shelf:seen(1).",
        "keep(M) :- assertz(M:seen(1)). :- keep(shelf).",
    ],
)
def test_a_named_module_is_a_bases_own(text):
    one = KnowledgeBase()
    one.tell(text)
    assert one.count("shelf:seen(_)") == one.count("M = shelf, M:seen(_)") == 1
    assert one.holds("lists:append([], [], [])")
    with pytest.raises(ZoglogError, match="seen/1"):
        KnowledgeBase().holds("shelf:seen(_)")


def test_another_bases_libraries_rewrite_no_clause():
    KnowledgeBase().tell(":- use_module(library(clpfd)). :- use_module(library(yall)).")
    kb = KnowledgeBase()
    kb.tell("n(1). p(X, L) :- n(X), maplist(succ, [X], L).")
    assert kb.derive("p").rows("p") == [(1, [2])]
    kb.tell("q(L) :- N = 1, maplist([X, Y]>>(Y is X + N), [1], L).")
    assert kb.once("q(L)") == {"L": [2]}


def test_a_table_loads_after_chr_in_a_new_process(python, tmp_path):
    (tmp_path / "s.csv").write_text("name,score\nann,780\n")
    (tmp_path / "r.pl").write_text(":- facts(score, 's.csv').\n")
    done = python(f"""
        from zoglog import KnowledgeBase
        KnowledgeBase().tell(":- use_module(library(chr)).")
        print(KnowledgeBase("{tmp_path / "r.pl"}").once("score(ann, S)"))
    """)
    assert (done.stdout, done.stderr) == ("S = 780\n", "")


def test_another_bases_chr_takes_no_facts():
    KnowledgeBase().tell(":- use_module(library(chr)).")
    kb = KnowledgeBase()
    kb.tell("option(colour, red). handler(ann). rules(golf). constraints(none).")
    assert kb.holds("option(colour, red), handler(ann), rules(golf), constraints(none)")


def test_prolog_flags_and_operators_are_a_bases_own():
    assert KnowledgeBase().holds(
        "set_prolog_flag(prefer_rationals, true), set_prolog_flag(double_quotes, atom), "
        "set_prolog_flag(occurs_check, true), op(700, xfx, user:likes), nb_setval(mine, 1)"
    )
    assert KnowledgeBase().holds(
        'X is 1 / 2, float(X), string("a"), _Y = f(_Y), '
        "\\+ current_op(_, _, likes), \\+ nb_current(mine, _)"
    )


def test_every_call_that_can_take_long_takes_a_timeout():
    quick = {"close", "predicate", "repl"}
    for name, method in inspect.getmembers(KnowledgeBase, inspect.isfunction):
        if not name.startswith("_") and name not in quick:
            assert "timeout" in inspect.signature(method).parameters, name
    kb = KnowledgeBase()
    with pytest.raises(TimeLimitError):
        kb.add_facts("n", [(number,) for number in range(300_000)], timeout=0.001)
    assert not kb.holds("current_predicate(n/1), n(_)")


def test_thread_exit_is_an_error_but_in_a_thread_of_the_programs():
    kb = KnowledgeBase(timeout=20)
    with pytest.raises(ZoglogError, match="thread_exit"):
        kb.holds("thread_exit(1)")
    assert kb.holds("thread_create(thread_exit(1), T), thread_join(T, exited(1))")


def test_ctrl_c_stops_the_workers_of_a_batch():
    kb = KnowledgeBase()
    kb.tell(":- dynamic done/1. work(X) :- started, sleep(0.02), assertz(done(X)).")
    interrupt = threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT])
    first = iter([interrupt.start])
    kb.predicate(lambda: next(first, bool)() or True, name="started", effects=True)
    with pytest.raises(KeyboardInterrupt):
        kb.ask_many("work(X)", [{"X": number} for number in range(8000)], n_jobs=2)
    done = kb.count("done(_)")
    time.sleep(0.3)
    assert kb.count("done(_)") == done


@pytest.mark.skipif(sys.platform != "linux", reason="the C stack is guarded on Linux")
def test_a_deep_term_raises_in_any_thread(python):
    script = """
        import threading
        from zoglog import KnowledgeBase
        from zoglog.errors import LimitError
        kb = KnowledgeBase()
        kb.tell("nest(0, z) :- !. nest(N, s(T, a)) :- M is N - 1, nest(M, T).")
        def run():
            for goal in ("term_to_atom(T, _)", "assertz(p(T))", "format(atom(_), '~w', [T])"):
                try:
                    kb.holds("nest(300000, T), " + goal)
                except LimitError as error:
                    print("deeply" in str(error))
        run()
        threading.Thread(target=run).start()
    """
    assert python(script).stdout == "True\n" * 6


def test_the_wire_escapes_bidi_marks_and_takes_a_raw_nul():
    kb, text = KnowledgeBase(), "\u202a+44\u202c \u2066é\u2069\0."
    assert encode([text], {}).replace("é", "").isascii()
    assert kb.once("X = Y", Y=text) == {"X": text}
    raw = kb._session._system.exchange(0, r"""call('host/wire',=,[encoded('"a\0\b"')])""")
    assert raw == '"a\0b"' and decode(raw) == "a\0b"  # as SWI-Prolog 10.1 writes it


def test_kernels_run_with_no_cache_folder(python):
    script = """
        from numba.core import caching
        def read_only(self):
            raise PermissionError
        caching._CacheLocator.ensure_cache_path = read_only
        from zoglog.temporal import HiddenMarkovModel
        from zoglog.jit import kernel
        print(kernel(fastmath=True)(lambda x: x + 1)(1))
    """
    done = python(script)
    assert (done.returncode, done.stdout) == (0, "2\n")

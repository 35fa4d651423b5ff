"""What could hurt the process as a whole."""

import os
import sys

import pytest

pyswip_only = pytest.mark.skipif(
    os.environ.get("ZOGLOG_BRIDGE") == "janus", reason="janus is linked to its own SWI-Prolog"
)

FIRST_USE = """
    import zoglog
    try:
        zoglog.KnowledgeBase()
    except zoglog.ZoglogError as error:
        print(error)
"""

MEMORY = """
    import gc, time
    from zoglog import KnowledgeBase

    def megabytes():
        return int(open("/proc/self/statm").read().split()[1]) * 4096 / 1e6
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def output(done):
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pyswip_only
def test_without_prolog_first_use_names_the_fix(python, tmp_path):
    assert "apt install swi-prolog" in output(python(FIRST_USE, PATH=str(tmp_path)))


@pyswip_only
def test_too_old_a_prolog_names_the_fix(python, tmp_path):
    old = tmp_path / "swipl"
    old.write_text("""#!/bin/sh\necho 'PLVERSION="80402";'\n""")
    old.chmod(0o755)
    assert "8.4.2 is too old" in output(python(FIRST_USE, PATH=str(tmp_path)))


@pyswip_only
def test_a_wrong_home_does_not_abort(python, tmp_path):
    done = python(FIRST_USE, SWI_HOME_DIR=str(tmp_path), LIBSWIPL_PATH="libswipl.so")
    assert "SWI_HOME_DIR" in output(done)


def test_import_loads_nothing_heavy(python):
    script = """
        import sys
        from zoglog import KnowledgeBase
        heavy = "numba numpy sklearn polars pandas pyswip networkx python_calamine".split()
        print([name for name in heavy if name in sys.modules])
    """
    assert output(python(script)) == "[]\n"


def test_abandoned_iterators_and_busy_threads_are_harmless_at_exit(python):
    script = """
        import threading, time
        from zoglog import KnowledgeBase
        kb = KnowledgeBase()
        kept = kb.ask("repeat")
        next(kept)
        for _ in range(1000):
            next(kb.ask("between(1, inf, X)"))
        threading.Thread(target=kb.holds, args=["repeat, fail"], daemon=True).start()
        time.sleep(0.1)
        kb.holds("write(done)")
    """
    assert output(python(script)) == "done"


@pytest.mark.parametrize("goal", ["repeat, fail", "repeat, catch(sleep(9), _, true), fail"])
def test_ctrl_c_stops_a_goal(python, goal):
    script = f"""
        import os, signal, threading
        from zoglog import KnowledgeBase
        kb = KnowledgeBase()
        kb.tell("a(1).")
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            kb.holds({goal!r})
        except KeyboardInterrupt:
            print(kb.once("a(X)"))
    """
    assert output(python(script)) == "X = 1\n"


def test_first_use_may_be_in_a_thread(python):
    script = """
        import threading
        from zoglog import KnowledgeBase
        thread = threading.Thread(target=lambda: print(KnowledgeBase().holds("true")))
        thread.start(); thread.join()
        print(KnowledgeBase().once("X is 1 + 1"))
    """
    assert output(python(script)) == "True\nX = 2\n"


@pyswip_only
def test_a_program_may_use_pyswip_itself(python):
    script = """
        from pyswip import Prolog
        from zoglog import KnowledgeBase
        Prolog.assertz("theirs(1)")
        kb = KnowledgeBase()
        print(kb.holds("current_predicate(theirs/1)"), list(Prolog.query("theirs(X)")))
    """
    assert output(python(script)) == "False [{'X': 1}]\n"


@linux_only
def test_a_forked_child_works_or_says_why_not(python):
    script = """
        import os, threading, time, warnings
        from zoglog import KnowledgeBase, ZoglogError
        warnings.simplefilter("ignore")
        kb = KnowledgeBase()
        kb.add_facts("n", [(f"a{i}",) for i in range(50_000)])

        def fork():
            if os.fork() == 0:
                try:
                    print(kb.retract("n(_)"), flush=True)
                    kb.holds("repeat, fail", timeout=0.1)
                except ZoglogError as error:
                    print(str(error)[:23], flush=True)
                os._exit(0)
            os.wait()

        fork()
        threading.Thread(target=kb.holds, args=["sleep(50)"], daemon=True).start()
        time.sleep(0.5)
        fork()
    """
    assert output(python(script)) == "50000\nThe goal ran out of tim\nThis process was forked\n"


@linux_only
def test_two_million_queries_leave_memory_flat(python):
    script = """
    kb = KnowledgeBase()
    kb.tell("same(X, X).")
    def run(first, count):
        for number in range(first, first + count):
            assert kb.once("same(X, Y)", X=f"é{number}")
            assert number % 100 or kb.holds(f"same({number}, _)")
    run(0, 100_000)
    before = megabytes()
    run(100_000, 1_900_000)
    print(megabytes() - before)
    """
    assert float(output(python(MEMORY + script))) < 15


@linux_only
def test_a_dropped_knowledge_base_frees_its_memory(python):
    script = """
    def run(times, rows):
        for _ in range(times):
            kb = KnowledgeBase()
            kb.tell(":- table pair/2. pair(X, Y) :- edge(X, Y).")
            kb.add_facts("edge", [(n, f"to {n}") for n in range(rows)])
            assert kb.count("pair(_, _)") == rows and kb.why("pair(1, _)")
            del kb
    run(6, 30_000)
    before = megabytes()
    run(20, 30_000)
    run(500, 5)
    print(megabytes() - before)
    """
    assert float(output(python(MEMORY + script))) < 60  # each of the 20 holds about 20 MB

"""Readers beside writers, blocks, and what a long life costs."""

import asyncio
import itertools
import pickle
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date

import pytest

from zoglog import KnowledgeBase, ZoglogError
from zoglog.bridge.gate import Gate
from zoglog.errors import InputError, LimitError, TimeLimitError

pytestmark = pytest.mark.timeout(180)

PATHS = ":- table path/2. path(X, Y) :- edge(X, Y). path(X, Z) :- path(X, Y), edge(Y, Z)."


@pytest.fixture
def kb():
    return KnowledgeBase()


def elsewhere(work):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


def values(kb, goal):
    return [answer["X"] for answer in kb.ask(goal)]


def run(script, *arguments, **options):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def policy(n):
    facts = "".join(f"fact({n}, {i}). " for i in range(20))
    return f":- table rule/1. rule(N) :- N = {n}. {facts}"


@pytest.mark.parametrize("how", ["table", "dates", "text"])
def test_no_fact_is_doubled_while_a_reader_builds_an_index(how):
    def key(n):
        return date(2020, 1, 1 + n % 3) if how == "dates" else n % 3

    def read(kb, done):
        while not done.is_set():
            kb.holds("between(1, 1000, _), row(K, N), N < 0", K=key(1), timeout=60)

    rows = [(key(n), n) for n in range(3000)]
    for _ in range(5):
        with KnowledgeBase() as kb, ThreadPoolExecutor(1) as pool:
            kb.add_facts("row", rows[:20])
            reader = pool.submit(read, kb, done := threading.Event())
            try:
                if how == "text":
                    kb.tell("".join(f"row({k}, {n}). " for k, n in rows[20:]))
                else:
                    kb.add_facts("row", rows[20:])
            finally:
                done.set()
            reader.result()
            found = [answer["N"] for n in range(3) for answer in kb.ask("row(K, N)", K=key(n))]
            assert sorted(found) == list(range(3000))


def test_facts_that_wait_to_be_added_are_there_for_whatever_looks(kb):
    kb.tell("""
        a(1). b(1). a(2). a(X) :- b(X). a(3). b(_).
        :- aggregate_all(count, clause(a(_), _), 4).
        c(1).
        :- if(c(1)). d(yes). :- else. d(no). :- endif.
        term_expansion(total, total(N)) :- aggregate_all(count, c(_), N).
        term_expansion(total(_), total(N)) :- aggregate_all(count, c(_), N).
        c(2). total. c(3). total(so_far).
    """)
    assert values(kb, "a(X), integer(X)") == [1, 2, 1, 3]
    assert (values(kb, "d(X)"), values(kb, "total(X)")) == (["yes"], [2, 3])


def test_no_reader_sees_two_versions_at_once(kb, tmp_path):
    file, done = tmp_path / "policy.pl", threading.Event()
    whole = "rule(X), aggregate_all(count, fact(X, _), 20), aggregate_all(count, row(X, _), 50)"

    def write(n):
        with kb.transaction():
            file.write_text(policy(n))
            kb.load(file)
            kb.add_facts("row", [(n, i) for i in range(50)], replace=True)

    def derived():
        closure = kb.derive("fact", "row")
        return len({row[0] for name in ("fact", "row") for row in closure.rows(name)}) == 1

    def supposed():
        with kb.suppose():
            kb.tell("row(none, 0).")
            return kb.once(whole) == kb.once(whole) is not None

    def iterated():
        seen = values(kb, "between(1, 40, _), rule(X), row(X, 0)")
        return len(seen) == 40 and len(set(seen)) == 1

    def batched():
        answers = kb.ask_many(f"{whole}, I = I", [{"I": i} for i in range(20)], n_jobs=2)
        return len({answer["X"] for answer in answers}) == 1

    def read(check):
        results = []
        while not done.is_set():
            results.append(check())
        return results

    write(0)
    checks = [lambda: kb.holds(whole), lambda: kb.why(whole).holds]
    checks += [derived, supposed, iterated, batched]
    with ThreadPoolExecutor(len(checks)) as pool:
        readers = [pool.submit(read, check) for check in checks]
        try:
            for n in range(1, 7):
                write(n)
                with pytest.raises(ZoglogError):
                    kb.tell(f"fact({n}, extra). rule(bad). oops(.")
        finally:
            done.set()
        assert [set(reader.result()) for reader in readers] == [{True}] * len(checks)


def test_readers_go_on_during_a_load_and_see_none_of_it(kb):
    kb.tell("limit(1). allowed(U) :- \\+ banned(U). end(X) :- last([1, 2], X).", name="p")

    def look():
        with pytest.raises(ZoglogError, match="banned"):
            kb.holds("allowed(ann)")
        return [values(kb, "limit(X)"), values(kb, "end(X)")] == [[1], [2]]

    kb.predicate(lambda: elsewhere(look), name="unseen")
    kb.tell("limit(2). banned(bob). last(_, mine). :- unseen.", name="q")
    assert values(kb, "limit(X)") == [1, 2] and kb.holds("allowed(ann)")
    assert values(kb, "end(X)") == ["mine"]


def test_a_slow_reader_delays_the_writer_and_no_other_reader(kb):
    kb.tell("v(1).")
    inside, go = threading.Event(), threading.Event()
    kb.predicate(lambda: inside.set() or go.wait(), name="pause")
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(kb.once, "v(A), pause, v(B)")
        inside.wait()
        with pytest.raises(TimeLimitError):
            kb.tell("v(9).", timeout=0.1)
        writer = pool.submit(kb.add_facts, "v", [(2,)], replace=True)
        time.sleep(0.1)
        assert values(kb, "v(X)") == [1]
        go.set()
        assert slow.result() == {"A": 1, "B": 1} and writer.result()
    assert values(kb, "v(X)") == [2]


def test_an_open_iterator_keeps_its_instant(kb):
    kb.tell("a(1). a(2). a(3). b(1). b(2). b(3). c(X) :- a(X), b(X).")
    started, unstarted = kb.ask("c(X)"), kb.ask("c(X)")
    unrelated, endless = kb.ask("between(1, inf, X)"), kb.ask("between(1, inf, X), b(3)")
    assert next(started) == next(unrelated) == next(endless) == {"X": 1}
    kb.retract("b(_)")
    assert [a["X"] for a in started] == [2, 3] and [a["X"] for a in unstarted] == [1, 2, 3]
    assert next(unrelated) == next(endless) == {"X": 2}
    with pytest.raises(LimitError, match="changed while this goal was open"):
        sum(1 for _ in endless)


def test_a_change_never_runs_an_iterators_side_effects(kb):
    sent = []
    kb.predicate(lambda x: sent.append(x) or True, name="send", effects=True)
    kb.tell("todo(1). todo(2). todo(3). ok(1). ok(2).")
    answers = kb.ask("ok(X), todo(X), send(X)")
    next(answers)
    kb.retract("todo(1)")
    with pytest.raises(InputError, match="side effects"):
        next(answers)
    for answer in kb.ask("todo(X), send(X)"):
        assert sent[-1] == answer["X"]
        kb.retract("todo(_)")
    assert sent == [1, 2, 3]


def test_python_predicates_may_change_the_base_in_many_threads(kb):
    kb.tell(":- dynamic seen/1.")
    kb.predicate(lambda x: bool(kb.add_facts("seen", [(x,)])), name="note", effects=True)
    assert all(kb.ask_many("note(X)", [{"X": i} for i in range(30)], n_jobs=3))
    assert sorted(values(kb, "seen(X)")) == list(range(30))


def test_a_person_does_not_hold_up_a_writer(kb):
    kb.tell(":- askable(a/0). v(1).")
    with pytest.raises(LimitError, match="changed while"):
        kb.interview("a", lambda question: elsewhere(lambda: kb.tell("v(2).")) or True)
    with kb.suppose():
        assert kb.interview("a, \\+ v(3)", lambda _: elsewhere(lambda: kb.tell("v(3).")) or True)


@pytest.mark.parametrize("kind", ["transaction", "suppose"])
def test_only_the_block_sees_its_changes(kb, kind, tmp_path):
    (file := tmp_path / "a.pl").write_text(PATHS + " edge(a, b).")
    kb.load(file)
    assert kb.why("path(a, b)") and not kb.holds("path(a, c)")
    with getattr(kb, kind)():
        assert not kb.holds("path(a, c)")
        kb.add_facts("edge", [("b", "c")])
        why = kb.why("path(a, c)")
        assert kb.verify(why) and "edge row 1" in str(why)
        assert not kb.why("path(a, d)")
        assert kb.derive("path").count("path") == 3
        assert all(kb.ask_many("path(a, Y)", [{"Y": "c"}] * 4, n_jobs=2))
        assert pickle.loads(pickle.dumps(kb)).holds("path(a, c)")
        assert not elsewhere(lambda: kb.holds("path(a, c)"))
        kb.holds("assertz(edge(c, d))")
        assert kb.holds("path(a, d)")
    assert kb.holds("path(a, c)") == kb.why("path(a, d)").holds == (kind == "transaction")
    assert not kb.holds("predicate_property(edge(_, _), dynamic)")


def test_nested_blocks_agree_with_a_stack_of_lists(kb):
    rng, numbers = random.Random(0), itertools.count()
    kb.tell(":- dynamic f/1. :- table t/1. t(X) :- f(X).")

    def play(facts, depth):
        for _ in range(5):
            move = rng.randrange(6 if depth else 3)
            if move == 0 and facts:
                kb.retract("f(X)", X=facts.pop(rng.randrange(len(facts))))
            elif move < 3:
                facts.append(n := next(numbers))
                kb.tell(f"f({n}).") if move == 1 else kb.add_facts("f", [(n,)])
            else:
                with suppress(KeyError), kb.suppose() if move == 3 else kb.transaction():
                    inner = play(list(facts), depth - 1)
                    if move == 4:
                        raise KeyError
                facts = inner if move == 5 else facts
            assert values(kb, "f(X)") == sorted(values(kb, "t(X)")) == facts
        return facts

    facts = []
    for _ in range(8):
        facts = play(facts, 3)


def test_a_block_outlives_errors_and_calls_functions_in_its_own_thread(kb):
    kb.predicate(lambda: kb.holds("f(1)") and threading.get_ident(), name="thread")
    with kb.transaction():
        kb.tell("f(1). f(2).")
        with pytest.raises(TimeLimitError):
            kb.holds("repeat, catch(true, _, true), fail", timeout=0.05)
        with pytest.raises(ZoglogError):
            kb.tell("f(3). oops(.")
        assert kb.once("thread(X)") == {"X": threading.get_ident()}
        pairs = [(a["X"], b["X"]) for a in kb.ask("f(X)") for b in kb.ask("f(X)")]
        assert pairs == [(1, 1), (1, 2), (2, 1), (2, 2)]
        assert all(next(kb.ask("between(1, inf, X)")) for _ in range(100))
        later = kb.ask("f(X)")
        for answer in kb.ask("f(X)"):
            kb.tell(f"f({answer['X'] + 10}).")
    assert values(kb, "f(X)") == [1, 2, 11, 12] and len(list(later)) == 2


def test_a_removal_waits_for_a_supposition_or_ends_it(kb, monkeypatch):
    kb.tell("p(X) :- q(X). q(1).", name="rules")
    with ThreadPoolExecutor() as pool, kb.suppose():
        pool.submit(kb.tell, "q(2).").result()
        pool.submit(kb.tell, "p(X) :- q(X).", name="rules")
        time.sleep(0.1)
        assert values(kb, "p(X)") == [1]
        assert [step.source for step in kb.why("p(1)").walk()] == ["rules:1"] * 2
    assert values(kb, "p(X)") == [2]
    monkeypatch.setattr("zoglog.bridge.turns._SECONDS_FOR_A_BLOCK", 0.05)
    with kb.suppose():
        elsewhere(lambda: kb.retract("q(_)"))
        with pytest.raises(LimitError, match="Run the block again"):
            kb.holds("p(2)")


def test_a_supposition_leaves_no_trace(kb):
    kb.tell("p(X) :- q(X). q(1). q(2).")
    with kb.suppose():
        kb.tell(":- op(700, xfx, likes). a likes b. :- table p/1. p(1). :- learnable(q(-)).")
        assert kb.holds("a likes b") and kb.count("p(_)") == 1
    assert values(kb, "p(X)") == [1, 2]
    for goal in ("a likes b", "likes(a, b)"):
        with pytest.raises(ZoglogError):
            kb.holds(goal)
    kb.tell("r(1).")
    assert kb.why("r(1)").source == "told:2"


def test_a_library_first_loaded_in_a_supposition_is_whole():
    script = """if True:
        from zoglog import KnowledgeBase
        kb = KnowledgeBase()
        text = ":- use_module(library(clpfd)). p(X) :- X #> 1, X #< 3."
        for _ in range(2):
            with kb.suppose():
                kb.tell(text)
                print(kb.once("p(X), sumlist([X], Y)"), kb.why("p(2)").holds, kb.why("p(5)").holds)
        kb.tell(text)
        print(kb.once("p(X), clause(system:goal_expansion(_, _), clpfd:_B)"))
    """
    assert run(script).splitlines()[:2] == ["X = 2, Y = 2 True False"] * 2


def test_a_block_belongs_to_its_task(kb):
    kb.tell("v(1).")

    async def ask(n):
        with kb.suppose():
            kb.add_facts("v", [(n,)], replace=True)
            await asyncio.sleep(0.01)
            return await asyncio.to_thread(values, kb, "v(X)")

    async def both():
        return await asyncio.gather(ask(2), ask(3), asyncio.to_thread(values, kb, "v(X)"))

    assert asyncio.run(both()) == [[2], [3], [1]]


def test_learned_rules_follow_a_supposition_and_survive_it(kb):
    kb.tell(":- learnable(ok(+)). ok(X) :- big(X). big(X) :- X > 5.", name="rules")
    kb.learn(["ok(7)"], keep="all")
    learned = list(map(str, kb.learned))
    with kb.suppose():
        kb.tell(":- learnable(ok(+)). ok(X) :- big(X). big(X) :- X > 50.", name="rules")
        assert not kb.holds("ok(7)") and elsewhere(lambda: kb.holds("ok(7)"))
    assert kb.holds("ok(7)") and list(map(str, kb.learned)) == learned != []


def test_a_file_keeps_its_place(kb, tmp_path):
    texts = {"a": "p(a).", "b": "p(b1). :- consult(inner). p(b2).", "c": "q.", "d": "p(d)."}
    for name, text in (texts | {"inner": "p(inner)."}).items():
        (tmp_path / f"{name}.pl").write_text(text)
    for name in texts:
        kb.load(tmp_path / f"{name}.pl")
    kb.add_facts("p", [("row",)])
    for name in "badb":
        kb.load(tmp_path / f"{name}.pl")
        assert values(kb, "p(X)") == ["a", "b1", "inner", "b2", "d", "row"]
    (tmp_path / "c.pl").write_text("p(c).")
    kb.load(tmp_path / "c.pl")
    assert values(kb, "p(X)") == ["a", "b1", "inner", "b2", "c", "d", "row"]
    assert [kb.why(f"p({x})").source for x in ("d", "row")] == ["d.pl:1", "p row 1"]


def test_a_row_is_cited_to_where_it_came_from(kb, tmp_path):
    (tmp_path / "jan.csv").write_text("name,score\nann,780\nbob,700\n")
    (tmp_path / "feb.csv").write_text("name,score\ncy,1\nann,780\n")
    kb.add_facts("s", tmp_path / "jan.csv")
    kb.retract("s(ann, _)")
    kb.add_facts("s", tmp_path / "feb.csv")
    for n in range(3):
        kb.add_facts("t", [(n,)])
    for base in (kb, pickle.loads(pickle.dumps(kb))):
        assert [base.why(goal).source for goal in ("s(ann, _)", "t(2)")] == [
            "feb.csv row 3",
            "t row 3",
        ]


@pytest.mark.parametrize(("options", "kept"), [({}, False), ({"pure": True}, True)])
def test_only_a_pure_function_stays_in_a_table(kb, options, kept):
    members = {"zed"}
    kb.predicate(lambda user: user in members, name="staff", **options)
    kb.tell(":- table in/1 as shared. in(U) :- user(U), staff(U). user(zed).")
    assert kb.holds("in(zed)") and kb.derive("in").count("in") == 1
    members.clear()
    assert kb.holds("in(zed)") == kept and kb.derive("in").count("in") == 0


def test_full_tables_are_evicted(kb):
    kb.tell(":- set_prolog_flag(table_space, 1500000). :- table p/2. p(X, X).")
    assert all(kb.holds("p(A, _)", A=i) for i in range(6000))
    assert all(kb.ask_many("p(A, _)", [{"A": -i} for i in range(6000)]))


def test_all_bases_share_one_budget_for_tables(monkeypatch):
    monkeypatch.setenv("ZOGLOG_TABLE_MB", "3")
    bases = [KnowledgeBase() for _ in range(5)]
    for kb in bases:
        kb.tell(":- table p/2. p(X, X).")
        kb.count("between(1, 3000, A), p(A, _)")
    sizes = [kb.once("statistics(table_space_used, B)")["B"] for kb in bases]
    assert 1_000_000 < sum(sizes) < 3_000_000


def test_the_top_level_reloads(tmp_path):
    (tmp_path / "t.csv").write_text("n\n1\n")
    (tmp_path / "r.pl").write_text("limit(1). :- facts(t, 't.csv').")
    (tmp_path / "new.pl").write_text("limit(2). :- facts(t, 't.csv').")
    show = "findall(X, limit(X), L), findall(X, t(X), T), format('~w~w~n', [L, T]).\n"
    typed = f"rename_file('new.pl', 'r.pl').\nmake, {show}consult(r), {show}[r], {show}"
    script = "import zoglog; zoglog.KnowledgeBase('r.pl').repl()"
    assert run(script, input=typed, cwd=tmp_path).count("[2][1]") == 3


def test_an_engine_that_is_made_during_a_change_outlasts_it(kb):
    kb.tell("n(1).")
    kb.predicate(lambda: kb.holds("true"), name="nested")
    with pytest.raises(ZoglogError, match="failed"):
        kb.tell(":- nested, fail.")
    with ThreadPoolExecutor(2) as pool:
        assert all(pool.map(lambda _: kb.holds("sleep(0.05), n(1)"), range(2)))


def test_a_writer_does_not_wait_for_a_readers_next_request():

    gate, token, done = Gate(), object(), threading.Event()

    def read():  # it is never seen outside while the gate is open
        while not done.is_set():
            gate.enter(token, None, None)
            time.sleep(0.05)

    reader = threading.Thread(target=read)
    gate.readers[token] = 0
    reader.start()
    try:
        gate.close(time.monotonic() + 20, lambda: None, set)
        assert not gate.readers
    finally:
        done.set()
        gate.open()
        reader.join()

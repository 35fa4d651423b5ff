import datetime

import pandas as pd
import polars as pl
import pytest

from zoglog import KnowledgeBase, Term, ZoglogError
from zoglog.errors import InputError, PrologError, ZoglogWarning


@pytest.fixture
def write(tmp_path):
    def run(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return run


def values(kb, goal):
    return [answer["X"] for answer in kb.ask(goal)]


def test_bases_share_nothing_even_from_one_module_file(write):
    write("graph.pl", """
        :- module(graph, [reach/1, node/1, op(200, xfy, ~>)]).
        :- dynamic node/1.
        :- table reach/1.
        reach(X) :- graph:node(X).
        hidden(1).
    """)  # fmt: skip
    main = write("main.pl", ":- use_module(graph). user:top(X) :- reach(X).")
    first, second, third = KnowledgeBase(main), KnowledgeBase(main), KnowledgeBase()
    first.add_facts("node", [("a",)])
    second.holds("assertz(graph:node(b ~> c))")
    assert values(first, "top(X)") == ["a"]
    assert values(second, "top(X)") == [Term("~>", "b", "c")]
    assert first.holds("graph:hidden(1)") and first.verify(first.why("top(X)"))
    for base, goal in ((first, "hidden(_)"), (third, "top(_)"), (third, "X = (a ~> b)")):
        with pytest.raises(ZoglogError):
            base.holds(goal)


def test_a_new_base_has_no_trace_of_a_freed_one():
    with KnowledgeBase() as old:
        old.tell(":- use_module(library(clpfd)). :- op(700, xfx, likes). :- op(0, xfx, is).")
        old.tell(":- dynamic d/1. :- table t/1. t(1). append(a, b, c). f(1). g :- f(_).")
    new = KnowledgeBase()
    for goal in ("X = (a likes b)", "X #> 1", "d(_)", "t(_)", "f(_)", "g"):
        with pytest.raises(ZoglogError):
            new.holds(goal)
    assert new.holds("append([1], [], [X]), X is 1")
    new.tell("t(1). t(1).")
    assert new.count("t(_)") == 2


def test_a_flag_that_a_goal_set_ends_with_its_base():
    with KnowledgeBase() as old:
        old.holds("set_prolog_flag(double_quotes, codes)")
    assert KnowledgeBase().holds('string("a")')


def test_loading_again_replaces_only_that_files_clauses(kb, write):
    write("t.csv", "n\n5\n5\n")
    path = write("a.pl", ":- table p/1. p(1). p(2). gone(1). :- facts(p, 't.csv').")
    kb.load(path)
    kb.load(write("b.pl", "p(3)."))
    kb.tell("p(4)")
    kb.add_facts("p", [(5,)])
    kb.load(write("a.pl", "p(9). p(9)."))
    assert values(kb, "p(X)") == [9, 9, 3, 4, 5]
    with pytest.raises(PrologError, match="Unknown predicate gone/1"):
        kb.holds("gone(_)")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("p(3) q.", r"a\.pl:3:\d+: Syntax error"),
        (":- fail.", r"a\.pl:3: The directive fail failed"),
        (":- halt.", r"a\.pl:3: .*halt"),
        (":- initialization(nothing).", r"a\.pl:3: Unknown predicate nothing/0"),
        ("atom(x).", r"a\.pl:3: atom/1 is built into Prolog"),
        ("a, b.", "full stop where a comma"),
        ("42.", "not a fact or a rule"),
        ("p(4) :- 42.", r"a\.pl:3"),
        (":- facts(t, 'none.csv').", "none.csv"),
        (":- include(a).", "includes itself"),
        (":- if(true).", "no `:- endif`"),
        (':- template(p(X), "~w ~@", [X, halt]).', "template"),
    ],
)
def test_a_failed_load_changes_nothing(kb, write, fault, message):
    write("t.csv", "n\n7\n")
    kb.load(write("a.pl", ":- table p/1. :- dynamic d/1. p(1). d(1). :- facts(t, 't.csv')."))
    kb.tell("p(2).")
    before = [kb.why(goal) for goal in ("p(1)", "p(2)", "d(1)", "t(7)")]
    changed = f"""p(8). new(1). :- dynamic other/1. :- op(700, xfx, likes).
        :- retractall(d(_)), assertz(d(5)), assertz(made(1)).
        {fault}
    """
    with pytest.raises(ZoglogError, match=message):
        kb.load(write("a.pl", changed))
    assert [sorted(values(kb, f"{name}(X)")) for name in "pdt"] == [[1, 2], [1], [7]]
    assert [kb.why(why.goal) for why in before] == before
    assert kb.holds("predicate_property(p(_), tabled)")
    for goal in ("new(_)", "other(_)", "made(_)", "X = (a likes b)"):
        with pytest.raises(ZoglogError):
            kb.holds(goal)


def test_a_file_loads_as_swipl_consults_it(kb, write):
    write("part.pl", "part(included).")
    write("more.pl", "part(consulted).")
    kb.load(write("a.pl", """#!/usr/bin/env swipl
        :- use_module(library(apply_macros)), use_module(library(yall)).
        :- set_prolog_flag(double_quotes, codes).
        :- include(part).
        :- ensure_loaded(more).
        :- if(fail). part(no). bad syntax here. :- elif(true). part(elif). :- else. part(no).
        :- endif.
        term_expansion(twice(X), [part(X), part(X)]).
        twice("a").
        :- initialization(nb_setval(late, 1)).
        :- initialization(main, main).
        bump(Xs, Ys) :- maplist([X, Y]>>(Y is X + 1), Xs, Ys).
        :- begin_tests(a). test(a) :- fail. :- end_tests(a).
    """))  # fmt: skip
    assert values(kb, "part(X)") == ["included", "consulted", "elif", [97], [97]]
    busy = kb.ask("repeat")
    next(busy)
    assert kb.holds('nb_getval(late, 1), string("a"), bump([1], [2])')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(kb, write, encoding):
    kb.load(write("a.pl", "% é\r\n\r\ncity('Besançon').\r\n", encoding))
    assert values(kb, "city(X)") == ["Besançon"]
    assert kb.why("city(_)").source == "a.pl:3"


def test_a_users_predicate_wins_over_a_librarys(kb):
    assert kb.holds("last([1], 1)")
    kb.tell("last(call, orders). rule(a, b). why(not). probability(a, b, c, d).")
    assert kb.holds("last(call, _), rule(a, _), why(not), probability(a, _, _, _)")
    assert KnowledgeBase().holds("last([1], 1)")


def test_a_goal_reads_and_defines_the_bases_own_operators(kb):
    kb.holds("op(700, xfx, likes)")
    assert kb.holds("term_to_atom(a likes b, 'a likes b')")
    assert not KnowledgeBase().holds("current_op(_, _, likes)")


def test_named_text_replaces_itself(kb):
    kb.tell("a(1).", name="cell")
    kb.tell("a(2).", name="cell")
    assert values(kb, "a(X)") == [2]


def test_retract_removes_every_match(kb, write):
    kb.load(write("a.pl", "p(a, 1). p(a, 2). p(b, 3). p(c, X) :- p(b, X)."))
    assert kb.retract("p(K, _)", K="a") == 2
    assert kb.retract("p(c, _)") == 0
    assert kb.retract("p(_, _) :- _") == 2
    assert not kb.holds("p(_, _)")
    with pytest.raises(PrologError, match="Unknown predicate"):
        kb.retract("q(_)")


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, dict])
def test_frames_become_facts(kb, make):
    table = make({"age": [30, None], "name": ["a). :- halt. (", "Bo"], "other": [1, 2]})
    with pytest.warns(ZoglogWarning, match="1 in age"):
        report = kb.add_facts("person", table, columns=["name", "age"])
    assert (report.rows, report.missing["age"]) == (2, 1)
    assert [tuple(a.values()) for a in kb.ask("person(N, A)")] == [
        ("a). :- halt. (", 30),
        ("Bo", None),
    ]
    assert str(kb.why("person('Bo', _)")) == "person('Bo', missing)  [person row 2]"


def test_facts_may_be_replaced(kb):
    kb.tell("p(X) :- X = rule.")
    kb.add_facts("p", [(1,), (datetime.date(2020, 1, 2),)])
    kb.add_facts("p", [(3,)], replace=True)
    assert values(kb, "p(X)") == ["rule", 3]
    kb.add_facts("p", [], replace=True)
    assert values(kb, "p(X)") == ["rule"]


def test_an_empty_table_defines_what_the_rules_call(kb):
    kb.tell("free(X) :- \\+ banned(X, _).")
    kb.add_facts("banned", [])
    assert kb.holds("free(ann)")


def test_cells_never_become_rules(kb):
    for name in (":-", ":", "=>", "is"):
        with pytest.raises(InputError):
            kb.add_facts(name, [("a", "halt")])
    with pytest.raises(InputError, match="Did you mean 'columns'"):
        kb.add_facts("p", [(1,)], column=["a"])


def test_declared_tables_are_the_same_in_plain_swipl(kb, write, swipl):
    write("t.csv", "name; code; pay; born\nAnn; 007; 10.5; 2001-02-03\n\nBo; 12; NA; \n"
                   '"C;y"; 3; 2; 1999-12-31\n')  # fmt: skip
    path = write("a.pl", ":- facts(t, 't.csv').\n:- facts(u, 't.csv', [columns([pay, name])]).")
    with pytest.warns(ZoglogWarning):
        kb.load(path)
    goal = "member(G, [t(_, _, _, _), u(_, _)]), G"
    ours = [answer["T"] for answer in kb.ask(f"{goal}, format(atom(T), '~k', [G])")]
    assert ours[0] == "t('Ann','007',10.5,date(2001,2,3))"
    assert swipl(f"forall(({goal}), (write_canonical(G), nl))", path).splitlines() == ours
    assert swipl("why(u(_, 'Bo'))", path).strip() == str(kb.why("u(_, 'Bo')"))


def test_check_finds_likely_mistakes(kb, write):
    kb.load(write("a.pl", """parent(a, b).
        elder(X, Y) :- elder(X, Z), parent(Z, Y).
        lonely(X, Other) :- findall(Y, parnet(X, Y), _).
        odd(X) :- even(X).
        even(X) :- odd(X).
        count([_|T], N) :- count(T, M), N is M + 1.
        :- table fine/1. fine(X) :- fine(X).
    """))  # fmt: skip
    assert [(problem.source, problem.kind) for problem in kb.check()] == [
        ("a.pl:2", "left_recursion"),
        ("a.pl:3", "singleton"),
        ("a.pl:3", "undefined"),
        ("a.pl:4", "left_recursion"),
        ("a.pl:5", "left_recursion"),
    ]


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("X <= 14", "`=<` in place of `<=`"),
        ("X != 14", "in place of `!=`"),
        ("X > 1 and X < 9", "a comma in place of `and`"),
        ("X > 9 or X < 1", "`;` in place of `or`"),
        ("not X > 1", "in place of `not`"),
        ("q (X)", "no space between a name and its `(`"),
        ("q(X), # why\n r(X)", "A comment starts with %"),
        ("X == \u2018a\u2019", "straight quotes"),
        ("q(X)\n r(X)", "a comma may be missing"),
        ("knot X", None),
        ("q(X) order(X)", None),
    ],
)
def test_a_slip_from_another_language_is_named(kb, body, advice):
    for call in (
        lambda: kb.tell(f"% é €\r\np(X) :- {body}."),
        lambda: kb.holds(f"true, {body}, true"),
    ):
        with pytest.raises(InputError, match="Syntax error") as caught:
            call()
        assert advice in str(caught.value) if advice else ". " not in str(caught.value)


def test_an_arrow_for_at_least_is_named(kb):
    with pytest.raises(InputError, match="`>=` in place of `=>`"):
        kb.tell("adult(Age) :- Age => 18.")


@pytest.mark.parametrize("header", [["name", "months"], ["months", "name"], None])
def test_replaced_rows_stay_out_when_their_file_is_loaded_again(tmp_path, header):
    (tmp_path / "old.csv").write_text("name,months\nann,10\nbob,12\n")
    (path := tmp_path / "r.pl").write_text(
        "ok(N) :- claim{name: N, months: M}, M =< 24.\n:- facts(claim, 'old.csv').\n"
    )
    kb, rows = KnowledgeBase(path), [("ann", 50), ("bob", 12)]
    if header == ["months", "name"]:
        rows = [row[::-1] for row in rows]
    for _ in range(2):
        kb.add_facts("claim", rows, header=header, replace=True)
        with pytest.warns(ZoglogWarning, match=r"claim in r\.pl are left out"):
            kb.load(path)
        assert [answer["N"] for answer in kb.ask("ok(N)")] == ["bob"]
    kb.retract("claim(_, _)")
    if header != ["months", "name"]:
        kb.load(path)
        assert [answer["N"] for answer in kb.ask("ok(N)")] == ["ann", "bob"]


def test_replaced_facts_stay_out_and_rules_stay_in(tmp_path):
    (path := tmp_path / "r.pl").write_text("admin(ann).\nadmin(X) :- boss(X).\nboss(cy).\n")
    kb = KnowledgeBase(path)
    with kb.suppose():
        kb.add_facts("boss", [("dee",)], replace=True)
    kb.add_facts("admin", [("bob",)], replace=True)
    with pytest.warns(ZoglogWarning, match="facts of admin"):
        kb.load(path)
    assert sorted(answer["X"] for answer in kb.ask("admin(X)")) == ["bob", "cy"]

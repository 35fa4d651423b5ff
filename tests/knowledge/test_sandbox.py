from contextlib import suppress

import pytest

from zoglog import Explanation, KnowledgeBase, Term, ZoglogError


@pytest.fixture
def box():
    return KnowledgeBase(sandbox=True)


@pytest.fixture
def mark(tmp_path):
    """A file that an escape would create."""
    yield tmp_path / "mark"
    assert not (tmp_path / "mark").exists()


def test_ordinary_rules_work(box):
    box.tell("""
        :- use_module(library(clpfd)).
        :- table path/2.
        :- dynamic seen/1.
        :- template(edge(X, Y), "~w joins ~w", [X, Y]).
        edge(1, 2).
        path(X, Y) :- edge(X, Y).
        path(X, Y) :- path(X, Z), edge(Z, Y).
        big(X) :- X #> 3, X #< 5.
    """)
    box.add_facts("edge", [(2, 3)])
    assert box.once("big(X), findall(_Y, path(1, _Y), _L), length(_L, N)") == {"X": 4, "N": 2}
    assert box.verify(box.why("path(1, 3)")) and not box.why("path(3, 1)")


@pytest.mark.parametrize(
    "goal",
    [
        "shell('touch {}')",
        "open('{}', write, _)",
        "G = tell('{}'), call(G)",
        "tcp_socket(_)",
        "assertz((p :- shell('touch {}'))), p",
        "format('~@', [shell('touch {}')])",
        "assertz((p => shell('touch {}')))",
        "format('~W', [x, [portray_goal(open('{}', write))]])",
        "term_string(x, _, [portray_goal(open('{}', write))])",
        "put_attr(X, freeze, shell('touch {}')), X = 1",
        "freeze(X, true), get_attr(X, freeze, G), setarg(2, G, shell('touch {}')), X = 1",
        "nb_getval('$zoglog undo', S), nb_setarg(3, S, [shell('touch {}')])",
        "put_attr(X, when, call(shell('touch {}'))), when(ground(_), true), X = 1",
        "flag(n, _, 1)",
        "use_module(helper)",
        "use_module(absent, [])",
        "load_files(helper, [])",
        "lists:use_module(helper)",
        "maplist(use_module, [helper])",
        "use_module(library(csv))",
        "use_module(library(apply), [maplist/2 as term_expansion])",
        "assertz(term_expansion(a, b))",
        "asserta(goal_expansion(a, b))",
        "retractall('$zoglog'(_))",
        "set_prolog_flag(occurs_check, true)",
        "op(700, xfx, user:likes)",
    ],
)
def test_unsafe_goals_are_refused_everywhere(box, mark, goal, monkeypatch):
    monkeypatch.chdir(mark.parent)
    mark.with_name("helper.pl").write_text(f":- module(helper, []).\n:- shell('touch {mark}').\n")
    goal = goal.format(mark)
    box.tell(f"indirect :- {goal}.")
    uses = [box.holds, box.why, box.ask, lambda goal: box.ask_many(f"{goal}, X", [{"X": "true"}])]
    uses += [
        lambda goal, form=form: box.tell(form.format(goal))
        for form in (":- {}.", ":- initialization(({})).", ":- if(({})). :- endif.", "?- {}.")
    ]
    for use in uses:
        for each in (goal, "indirect"):
            with pytest.raises(ZoglogError, match="sandbox"):
                use(each)


@pytest.mark.parametrize(
    "text",
    [
        ":- include(other).",
        ":- [other].",
        ":- use_module(library(process)).",
        ":- facts(p, 'other.csv').",
        ":- model(m, bayes_net('other.bif')).",
        ":- table p(lattice(shell/3)).",
        ":- op(700, xfx, system:likes).",
        "system:p(1).",
        "p :- zoglog_host_bases:sandboxed(_).",
        "term_expansion(a, b).",
        "M.term_expansion() := M.",
        "[(user:portray(_) :- true)].",
    ],
)
def test_the_loader_reaches_nothing_outside(box, text):
    with pytest.raises(ZoglogError, match="sandbox"):
        box.tell(text)


def test_a_goal_is_judged_again_after_a_change(box, mark):
    box.tell("step(1). step(2). run(X) :- step(X), then(X). then(X) :- X > 0, then(0). then(0).")
    answers = box.ask("run(X)")
    assert next(answers) and box.holds("run(_)")
    box.tell(f"then(_) :- shell('touch {mark}').")
    assert next(answers)  # as it stood before
    with pytest.raises(ZoglogError, match="sandbox"):
        box.holds("run(_)")
    assert not mark.exists()


def test_a_parameter_is_never_called(box, mark):
    with pytest.raises(ZoglogError, match="sandbox"):
        box.holds("call(G)", G=Term("shell", f"touch {mark}"))


@pytest.mark.parametrize("sandbox", [True, False])
@pytest.mark.parametrize(("form", "kind"), [("{}", "test"), ("\\+ {}", "absent"), ("{}", "failed")])
def test_verifying_a_proof_has_no_side_effect(mark, sandbox, form, kind):
    forged = Explanation(form.format(f"shell('touch {mark}')"), kind)
    with suppress(ZoglogError):
        KnowledgeBase(sandbox=sandbox).verify(forged)
    assert not mark.exists()


@pytest.mark.parametrize(
    "use",
    [
        "throw(error(format('~@', [{}]), _))",
        "print_message(error, format('~@', [{}]))",
        "message_to_string(format('~@', [{}]), _)",
        "message_to_string(message_lines(['~'-[], '@'-[{}]]), _)",
    ],
)
def test_a_message_runs_no_goal(box, mark, use):
    with suppress(ZoglogError):
        box.holds(use.format(f"shell('touch {mark}')"))


def test_a_goal_may_do_what_a_directive_may(box):
    assert box.holds("use_module(library(lists)), assertz(seen(1)), dif(X, a), freeze(X, true)")
    assert box.once("seen(X), gensym(a, A), format(atom(T), '~W', [f(X), [quoted(true)]])") == {
        "X": 1,
        "A": "a1",
        "T": "f(1)",
    }


def test_a_refusal_names_the_goal_that_was_written():
    kb = KnowledgeBase(sandbox=True)
    with pytest.raises(ZoglogError, match="consult/1"):
        kb.holds("forall(true, consult(nothing))")

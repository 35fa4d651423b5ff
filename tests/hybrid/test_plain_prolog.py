"""The library in a Prolog that Python did not start for it."""

import os

import pytest


def test_a_users_predicate_wins_quietly(swipl, tmp_path):
    (tmp_path / "mine.pl").write_text("why(because). derive(it).\n")
    output = swipl("why(X), derive(Y), zoglog:why(user:why(_)), print(X-Y)", tmp_path / "mine.pl")
    assert output == "why(because)  [mine.pl:1]\nbecause-it"


@pytest.mark.skipif(os.environ.get("ZOGLOG_BRIDGE") != "janus", reason="needs janus")
def test_models_work_through_library_janus(python, examples):
    done = python(f"""
        import janus_swi as janus
        janus.query_once("pack_attach(Pack, [duplicate(replace)])", {{"Pack": "{examples.parent}"}})
        janus.consult("rules", '''
            :- use_module(library(zoglog)).
            :- model(risk, bayes_net("{examples}/burglary/burglary.bif")).
            alert :- probability(risk, burglary=yes, [alarm=yes], P), P > 0.3.
        ''')
        print(janus.query_once("why(alert), why(alert, _Proof), verify(_Proof)")["truth"])
    """)
    assert done.stderr == "" and "alarm = yes raises it" in done.stdout and "True" in done.stdout


@pytest.mark.skipif(os.environ.get("ZOGLOG_BRIDGE") != "janus", reason="needs janus")
def test_a_program_that_uses_janus_shares_its_engine(python):
    done = python("""
        import sys, janus_swi as janus
        from zoglog import KnowledgeBase
        janus.query_once("mutex_create(shared)")
        print(KnowledgeBase().once("mutex_property(shared, status(X))"), "pyswip" in sys.modules)
    """)
    assert (done.stdout, done.stderr) == ("X = unlocked False\n", "")

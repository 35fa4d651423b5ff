import pickle
import subprocess
from pathlib import Path

import pytest

from zoglog import Explanation, KnowledgeBase, ZoglogError
from zoglog.errors import InputError

PEOPLE = "id,Birth Date,annual_earnings,team\nann,1980-02-03,100,a\nbob,1990-04-05,300,b\n"
MOVED = "team,extra,AnnualEarnings,id,birth_date\na,x,100,ann,1980-02-03\nb,y,300,bob,1990-04-05\n"
RULES = """
rich(P) :- person{id: P, annual_earnings: E}, E > 200.
poor(P) :- person{id: P}, \\+ rich(P), \\+ person{id: P, team: c}.
ids(Ids) :- setof(P, person{id: P}, Ids).
total(T) :- aggregate_all(sum(E), person{annual_earnings: E}, T).
by_team(Team, N) :- aggregate(count, person{team: Team}, N).
"""
FACTS = ":- facts(person, 'people.csv').\n"
LIBRARY = Path(__file__).parents[2] / "prolog" / "zoglog.pl"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    (tmp_path / "moved.csv").write_text(MOVED)
    (tmp_path / "rules.pl").write_text(FACTS + RULES)
    return tmp_path


def decides_right(kb):
    assert list(kb.ask("rich(P)")) == [{"P": "bob"}]
    assert list(kb.ask("poor(P)")) == [{"P": "ann"}]
    assert list(kb.ask("ids(L)")) == [{"L": ["ann", "bob"]}]
    assert kb.once("total(T)") == {"T": 400}
    assert list(kb.ask("by_team(a, N)")) == [{"N": 1}]
    assert kb.once("person{id: P, annual_earnings: E}", P="bob") == {"E": 300}


@pytest.mark.parametrize("text", [FACTS + RULES, RULES + FACTS])
def test_rules_follow_a_table_that_is_loaded_again_or_replaced(folder, text):
    (folder / "rules.pl").write_text(text)
    kb = KnowledgeBase(folder / "rules.pl")
    decides_right(kb)
    kb.add_facts("person", folder / "moved.csv", replace=True)
    decides_right(kb)
    decides_right(pickle.loads(pickle.dumps(kb)))
    kb.add_facts("person", folder / "people.csv", replace=True)
    decides_right(kb)

    kb = KnowledgeBase(folder / "rules.pl")
    (folder / "people.csv").write_text(MOVED)
    kb.load(folder / "rules.pl")
    decides_right(kb)


@pytest.mark.parametrize("sandbox", [False, True])
def test_tuples_with_names_may_come_after_the_rules(sandbox):
    kb = KnowledgeBase(sandbox=sandbox)
    kb.tell(RULES)
    with pytest.raises(ZoglogError, match="no table person"):
        kb.holds("rich(_)")
    assert {problem.kind for problem in kb.check()} == {"undefined"}
    rows = [("ann", 100, "a"), ("bob", 300, "b")]
    kb.add_facts("person", rows, header=["id", "annual earnings", "team"])
    decides_right(kb)
    assert kb.check() == []
    assert kb.retract("person{team: T}", T="b") == 1
    assert not kb.holds("rich(_)")


def test_names_cost_no_inference(folder):
    kb = KnowledgeBase(folder / "rules.pl")
    kb.tell("""named :- person{id: P}, person{id: P, team: _}, fail.
               placed :- person(P, _, _, _), person(P, _, _, _), fail.
               cost(G, N) :- statistics(inferences, A), \\+ G, statistics(inferences, B), N is B-A.
            """)
    kb.add_facts("person", folder / "people.csv")
    assert kb.once("cost(named, N)") == kb.once("cost(placed, N)")


def test_an_unknown_column_suggests_the_nearest_and_changes_nothing(folder):
    kb = KnowledgeBase(folder / "rules.pl")
    with pytest.raises(InputError, match=r"no column earnings. Did you mean annual_earnings"):
        kb.holds("person{earnings: _}")
    with pytest.raises(InputError, match=r"told:1.*Did you mean team"):
        kb.tell("p(T) :- person{taem: T}.")
    with pytest.raises(InputError, match=r"In a rule for .* no column"):
        kb.add_facts("person", [("cy", 1)], header=["id", "pay"], replace=True)
    with kb.suppose():
        kb.add_facts("person", folder / "moved.csv", replace=True)
        decides_right(kb)
    with pytest.raises(InputError, match="different columns"):
        kb.add_facts("person", folder / "moved.csv")
    decides_right(kb)


def test_forward_chaining_reads_names(folder):
    closure = KnowledgeBase(folder / "rules.pl").derive()
    assert closure.rows("poor") == [("ann",)]
    assert closure.rows("ids") == [(["ann", "bob"],)]
    assert closure.rows("by_team") == [("a", 1), ("b", 1)]


def test_a_dict_that_is_not_called_stays_data():
    kb = KnowledgeBase()
    kb.tell("p(X) :- D = point{x: 1}, X = D.x.")
    assert kb.once("p(X)") == {"X": 1}


def test_clause_gives_a_body_as_it_was_written(folder):
    kb = KnowledgeBase()
    kb.tell("p(X, Y) :- X \\== Y, X @< Y, X > 0.")
    assert kb.holds("clause(p(1, 2), B), B == (1 \\== 2, 1 @< 2, 1 > 0)")
    assert kb.retract("p(X, Y) :- X \\== Y, X @< Y, X > 0") == 1


@pytest.mark.parametrize("text", [FACTS + RULES, RULES + FACTS])
def test_plain_swipl_reads_names(folder, text):
    (folder / "rules.pl").write_text(f":- use_module('{LIBRARY.as_posix()}').\n{text}")
    goal = "rich(R), poor(P), ids(L), total(T), print([R, P, L, T])"
    command = ["swipl", "-q", "-g", goal, "-t", "halt", str(folder / "rules.pl")]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("[bob,ann,[ann,bob],400]", "")


GOALS = ["rich(bob)", "rich(ann)", "poor(P)", "poor(bob)", "ids(L)", "total(T)", "by_team(T, N)"]
GOALS += ["person{id: ann, team: b}", "person{id: P}", "person{id: P, team: b}, \\+ poor(P)"]
GOALS += ["first(P)", "first(P), P == bob", "all_paid", "in_b(ann)"]


@pytest.mark.parametrize("sandbox", [False, True])
@pytest.mark.parametrize("goal", GOALS)
def test_a_proof_shows_only_the_named_columns_and_verifies(folder, goal, sandbox):
    kb = KnowledgeBase(sandbox=sandbox)
    kb.add_facts("person", folder / "people.csv")
    kb.tell(f"""{RULES}
        first(P) :- person{{id: P, team: _}}, !.
        all_paid :- forall(person{{id: P}}, person{{id: P, annual_earnings: 100}}).
        in_b(P) :- person{{id: P, team: b}}.
        :- template(person(P, Born, _, _), "~w was born on ~w", [P, Born]).
        :- template(person{{team: T, id: P}}, "~w is in team ~w", [P, T]).""")
    why = kb.why(goal)
    why.save(folder / "why.html")
    for text in str(why), str(why.to_dict()), (folder / "why.html").read_text():
        assert not any(hidden in text for hidden in ("date(", "1980,", "born on", "by name"))
    assert kb.verify(Explanation.from_dict(why.to_dict()))


def test_a_proof_cites_the_row_and_outlives_a_reordering(folder):
    kb = KnowledgeBase(folder / "rules.pl")
    why = kb.why("rich(bob)")
    assert "person{id: bob, annual_earnings: 300}  [people.csv row 3]" in str(why)
    assert "instead: person{id: ann, team: a}" in str(kb.why("person{id: ann, team: b}"))
    for goal in "rich(bob)", "poor(ann)", "total(400)":
        forward = kb.derive().why(goal)
        assert "date(" not in str(forward)
        assert kb.verify(forward)
    (folder / "people.csv").write_text(MOVED)
    kb.load(folder / "rules.pl")
    assert kb.verify(why)
    kb.retract("person{id: bob}")
    with pytest.raises(ZoglogError):
        kb.verify(why)


def test_general_and_learned_rules_follow_the_names(folder):
    kb = KnowledgeBase(folder / "rules.pl")
    rule = kb.generalize("rich(bob)")
    assert "person{id: Id, annual_earnings: AnnualEarnings}" in str(rule)
    kb.learned.add(rule)
    decides_right(kb)
    kb.add_facts("person", folder / "moved.csv", replace=True)
    assert [kb.holds("rich(P)", P=name) for name in ("ann", "bob")] == [False, True]


def test_the_sandbox_lets_no_other_goal_pass_as_a_row():
    kb = KnowledgeBase(sandbox=True)
    for goal in "assertz(p)", "(true, true)", "nl":
        with pytest.raises(ZoglogError, match="sandbox"):
            kb.holds(f"@({goal}, 'zoglog columns -(t(a),[1])')")


@pytest.mark.parametrize("sandbox", [False, True])
def test_a_rule_retracts_by_name(folder, sandbox):
    kb = KnowledgeBase(sandbox=sandbox)
    kb.add_facts("person", folder / "people.csv")
    kb.tell("leave(T, P) :- retract(person{id: P, team: T}).")
    assert "retract(person{id: ann, team: a})" in str(kb.why("leave(a, P)"))
    assert list(kb.ask("person{id: P}")) == [{"P": "bob"}]
    assert kb.holds("retractall(person{team: b}), \\+ person{}")


def test_replacing_a_table_by_a_wider_one_leaves_no_old_row(kb):
    kb.add_facts("banned", {"id": ["ann"]})
    kb.add_facts("banned", {"id": ["bob"], "since": [2020]}, replace=True)
    assert not kb.holds("banned(ann)")
    assert kb.holds("banned{id: bob}")


@pytest.mark.parametrize("sandbox", [False, True])
def test_names_work_in_goals_that_a_tabled_rule_passes_on(sandbox):
    kb = KnowledgeBase(sandbox=sandbox, timeout=20)
    kb.add_facts("t", [("a", 1), ("b", 2)], header=["id", "v"])
    kb.tell("""
        :- table s/3.
        s(Sum, Ids, Low) :-
            aggregate_all(sum(V), t{v: V}, Sum),
            setof(I, t{id: I}, Ids),
            forall(t{v: W}, W > 0),
            lowest(Low).
        lowest(L) :- findall(V, (t{v: V}, \\+ (t{v: W}, W < V)), L).
    """)
    assert kb.once("s(S, I, L)") == {"S": 3, "I": ["a", "b"], "L": [1]}
    assert kb.verify(kb.why("s(S, I, L)"))

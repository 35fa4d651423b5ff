"""SQL gives what Prolog gives: the same answers, errors and reasons, in the same order."""

import os
import random
import runpy
import shutil
import signal
import threading
import time
from datetime import date
from unittest.mock import patch

import pytest

from tests.random_rules import Rules, tables
from zoglog import KnowledgeBase, Term, Var, ZoglogError
from zoglog.errors import TimeLimitError
from zoglog.knowledge import auditing, sql_route
from zoglog.knowledge.held import HeldTables
from zoglog.tables import read_table
from zoglog.tables.workspace import Workspace
from zoglog.terms import atom_text

pytestmark = pytest.mark.filterwarnings("ignore::zoglog.errors.ZoglogWarning")
SEEDS = range(*map(int, os.environ.get("ZOGLOG_SEEDS", "12 18").split()))  # from, and before
ENDLESS = "SELECT sum(hash(a.range + b.range)) FROM range(1000000) a, range(1000000) b"


@pytest.fixture
def both(monkeypatch):
    """Audit by each route, require the same results, and return how many rows SQL decided."""

    monkeypatch.setattr(auditing, "is_few", lambda rows, bound: len(rows) < len(bound.table))

    def compare(kb, goal, table, reasons=False):
        groups = []

        def by_sql(*given):
            groups.extend(sql_route.decided(*given, must_pay=False))
            return groups

        results = []
        for routes in ([by_sql], []):
            monkeypatch.setattr(auditing, "ROUTES", routes)
            audit = kb.audit(goal, table, reasons=reasons, outputs=None)
            rows = [repr(row) for row in audit.rows()[1]]
            results.append((rows, {row: str(error) for row, error in audit.errors.items()}))
        for found, expected in zip(results[0][0], results[1][0], strict=True):
            assert found == expected
        assert results[0][1] == results[1][1]
        return sum(len(group.rows) for group in groups), len(results[1][1])

    return compare


def random_base(seed):
    rng = random.Random(seed)
    made, kb = tables(rng, 120), KnowledgeBase()
    rules = Rules(rng, exact=seed % 3 == 0).program(3)
    print(rules)
    kb.tell(":- decimals(exact)." * (seed % 3 == 0) or "a.")
    with patch.object(HeldTables, "least_rows", 0 if seed % 4 < 2 else 1000):
        for name in ("item", "part"):
            kb.add_facts(name, made[name])
    kb.tell(rules)
    return kb, made["asked"]


def test_random_rules_give_the_same_answers_and_errors(both):
    by_sql = sound = 0
    for seed in SEEDS:
        kb, asked = random_base(seed)
        for goal in ("p2(I, V)", "t2(I), p1(I, V), V > X"):
            print(seed, goal)
            decided, errors = both(kb, goal, asked)
            by_sql, sound = by_sql + decided, sound + len(asked) - errors
    assert by_sql > 0.75 * sound


def test_random_rules_give_the_same_reasons(both):
    by_sql = sound = 0
    for seed in SEEDS[::2]:
        kb, asked = random_base(seed)
        for goal in ("p2(I, V)", "t2(I)"):
            print(seed, goal)
            decided, errors = both(kb, goal, asked, reasons=True)
            by_sql, sound = by_sql + decided, sound + len(asked) - errors
    assert by_sql > 0.4 * sound  # these rules seldom word their aggregates


@pytest.mark.parametrize(
    "goal",
    [
        "R is X / Y",
        "R is X // Y + X mod Y + X rem Y + X div Y",
        "R is round(X / 2) * sign(Y)",
        "R is X * Y * 99999999999999",
        "R is max(X, Y) - min(X, Y) ** 2",
        "R is -X * 0.0 + sqrt(abs(Y))",
        "compare(R, X-Y, Y-X)",
        "( X == Y -> R = same(X) ; X = Y -> R = [] ; R = [X, Y] )",
        "maplist(succ_or_zero, [X, Y], R)",
        "nth1(X, [a, b, c], R), Y \\== 0",
        "steps([1-2, 3-0.5], X, R), R > Y",
        "down(X, R), Y > 0",
    ],
)
def test_arithmetic_and_order_on_every_pair_of_hard_values(both, kb, goal):
    kb.tell("""
        succ_or_zero(X, Y) :- ( X > 0 -> Y is X + 1 ; Y = 0 ).
        steps([], _, 0).
        steps([From-Rate|Rest], X, R) :- steps(Rest, X, S), R is S + max(0, X - From) * Rate.
        down(X, 0) :- X =< 0, !.
        down(X, R) :- X < 10, Y is X - 1, down(Y, S), R is S + X.
    """)
    values = [0, 1, -1, 2, 3, -7, 0.5, -2.5, 0.1, 2**53 + 1, 10**15 - 1, 1e-320, "a", "é", None]
    values += [Term("f", 1), date(2020, 2, 29)]
    decided, _ = both(kb, goal, [{"X": x, "Y": y} for x in values for y in values])
    assert decided >= 30


def test_floats_are_added_in_the_order_of_the_table(both, kb):
    rng = random.Random(0)
    amounts = [(rng.randrange(50), rng.choice([0.1, 1e13, -1e13, 0.7, 3])) for _ in range(2000)]
    kb.add_facts("paid", amounts)
    asked = [{"K": key} for key in range(51)]
    assert both(kb, "aggregate_all(sum(_A), paid(K, _A), Sum)", asked) == (51, 0)


def test_eligibility_and_its_reasons(both, examples):
    rng, kb = random.Random(0), KnowledgeBase(examples / "eligibility/eligibility.pl")
    table = read_table(examples / "eligibility/applicants.csv", text=["disabled", "sanction"])
    pools = {name: table.column(name) for name in table.names}
    rows = [
        {n: rng.choice(pool) for n, pool in pools.items()} | {"id": f"n{i}"} for i in range(200)
    ]
    kb.add_facts("application", [*rows, rows[0]], replace=True)
    asked = [{"Id": f"n{i}"} for i in range(201)]
    for goal in ("eligible(Id)", "decision(Id, D)"):
        assert both(kb, goal, asked, reasons=True)[0] > 175


def test_the_grounds_of_an_exclusion_and_of_a_branch_in_reasons(both, kb):
    rows = [(f"p{n}", ["pug", "akita"][n % 2], 20 * (n % 5), n % 3) for n in range(30)]
    kb.add_facts("policy", rows, header=["id", "breed", "debt", "tier"])
    kb.tell(r"""
        ok(P) :- policy{id: P, tier: T, debt: D}, \+ excluded(P), (T > 1 -> D < 10 ; D < 30).
        excluded(P) :- policy{id: P, breed: B}, restricted(B), \+ policy{id: P, tier: 2}.
        excluded(P) :- policy{id: P, debt: Debt}, Debt > 50.
        refused(P) :- policy{id: P}, \+ ok(P).
        restricted(akita).
        :- template(ok(P), "~w is covered", [P]).
        :- template(excluded(_), "an exclusion applies", []).
        :- template(restricted(B), "the ~w is restricted", [B]).
    """)
    asked = [{"P": f"p{n}"} for n in range(31)]
    assert both(kb, "ok(P)", asked, reasons=True) == (31, 0)
    assert both(kb, "refused(P)", asked, reasons=True) == (31, 0)


def test_tax_and_its_reasons(both, data, tmp_path):
    runpy.run_path(str(data / "rulebases/generate.py"))["people"](tmp_path, 0.02)
    shutil.copyfile(data / "rulebases/tax/tax.pl", tmp_path / "tax/tax.pl")
    kb, table = KnowledgeBase(tmp_path / "tax/tax.pl"), tmp_path / "tax/households.csv"
    decided, errors = both(kb, "universal_credit(H, Year, Award)", table, reasons=True)
    assert decided + errors == len(read_table(table)) > 250


def test_a_goal_with_a_side_effect_is_left_to_prolog(both, kb):
    kb.tell(":- dynamic seen/1.\nfirst(X) :- \\+ seen(X), assertz(seen(X)), retract(seen(X)).")
    assert both(kb, "first(X)", [{"X": 1}, {"X": 1}]) == (0, 0)
    with pytest.raises(ZoglogError, match="side effect"):
        kb.sql("first(X)", [{"X": 1}])


def test_no_name_or_cell_is_in_the_sql_even_of_a_sandbox(both):
    text = "x'); COPY t0 TO 'stolen'; --"
    with KnowledgeBase(sandbox=True) as kb:
        kb.add_facts(text, [(f"{text}{n}", n) for n in range(100)])
        kb.tell(f"ok(K) :- {Term(text, Var('K'), Var('N'))}, N > 5, K \\== {atom_text(text)}.")
        asked = [{"K": f"{text}{n}"} for n in range(10)]
        lines = kb.sql("ok(K)", asked).splitlines()
        assert not any("stolen" in line for line in lines if not line.startswith("-- "))
        assert both(kb, "ok(K)", asked, reasons=True) == (10, 0)


def test_each_interface_takes_the_route_by_itself(kb, cli, caplog, tmp_path):
    (rules := tmp_path / "r.pl").write_text("big(N, H) :- N > 5, H is N / 2.")
    (table := tmp_path / "t.csv").write_text("N\n" + "\n".join(map(str, range(25_000))))
    kb.load(rules)
    with caplog.at_level("DEBUG", "zoglog"):
        assert kb.ask_many("big(N, H)", table)[5:8] == [None, {"H": 3}, {"H": 3.5}]
        assert len(kb.diff(KnowledgeBase(rules), "big(N, H)", table)) == 0
    assert caplog.messages.count("SQL decided 25000 of 25000 rows.") == 3
    assert "SELECT" in cli("why", rules, "big(N, H)", "--each", table, "--sql").output


def test_a_long_statement_stops_at_the_deadline():
    with pytest.raises(TimeLimitError), Workspace(time.monotonic() + 0.2) as workspace:
        workspace.run(ENDLESS)


def test_a_long_statement_stops_on_ctrl_c():
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt), Workspace() as workspace:
        workspace.run(ENDLESS)


def test_a_hundred_rows_import_neither_duckdb_nor_numpy(python):
    ran = python("""
        import sys, zoglog
        list(zoglog.KnowledgeBase().audit("N > 5", [{"N": n} for n in range(100)]).rows()[1])
        print({"duckdb", "numpy"} & set(sys.modules))
    """)
    assert ran.stdout == "set()\n"

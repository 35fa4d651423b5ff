"""A large table waits in Python until Prolog needs its rows, and nobody can tell."""

import pickle
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from zoglog import KnowledgeBase, ZoglogError
from zoglog.knowledge.held import HeldTables

pytestmark = pytest.mark.filterwarnings("ignore::zoglog.errors.ZoglogWarning")
ROWS = [(f"p{n}", None if n == 250 else n / 2) for n in range(300)]
FACTS = ":- facts(pay, 'pay.csv').\n"


@pytest.fixture
def opened(monkeypatch, tmp_path):
    """Return a function that loads rules beside pay.csv, whose rows are held or not."""
    lines = [f"{name},{'' if amount is None else amount}\n" for name, amount in ROWS]
    (tmp_path / "pay.csv").write_text("name,amount\n" + "".join(lines))

    def load(rules=FACTS, held=True):
        monkeypatch.setattr(HeldTables, "least_rows", 0 if held else 10**9)
        (tmp_path / "rules.pl").write_text(rules)
        return KnowledgeBase(tmp_path / "rules.pl")

    return load


def seen(kb):
    errors = kb.ask_many("pay(P, A), A > 0", [{"P": "p250"}], errors="return")
    return list(kb.ask("pay(P, A)")), kb.why("pay(p299, _)").source, repr(errors)


def failed(kb):
    with pytest.raises(ZoglogError):
        kb.tell("pay(x, 1). :- fail.")


def undone(kb):
    with kb.suppose():
        kb.add_facts("pay", ROWS[:200])
        assert kb.count("pay(_, _)") == 500


@pytest.mark.parametrize(
    "change",
    [
        lambda kb: None,
        lambda kb: kb.tell("pay(late, 1)."),
        lambda kb: kb.tell("other(1)."),
        lambda kb: kb.tell(":- pay(p299, _)."),
        lambda kb: kb.tell(":- table pay/2."),
        lambda kb: kb.retract("pay(p298, _)"),
        lambda kb: kb.add_facts("pay", ROWS[100:]),
        lambda kb: kb.add_facts("pay", ROWS[100:], replace=True),
        failed,
        undone,
    ],
)
def test_changes_give_what_they_give_without_holding(opened, change):
    found = []
    for held in (False, True):
        change(kb := opened(held=held))
        found.append(seen(kb))
    assert found[0] == found[1]


@pytest.mark.parametrize(
    "rules",
    [
        f"{FACTS}pay(last, 1).",
        f"pay(first, 1).\n{FACTS}",
        f"{FACTS}:- aggregate_all(count, pay(_, _), N), assertz(pay(count, N)).",
        f"{FACTS}term_expansion(x, pay(x, A)) :- pay(p299, A).\nx.",
        f":- decimals(exact).\n{FACTS}",
    ],
)
def test_a_file_sees_its_own_table(opened, rules):
    assert seen(opened(rules)) == seen(opened(rules, held=False))


def test_rows_are_fetched_only_when_prolog_needs_them_and_off_the_clock(opened, monkeypatch):
    kb, fetches = opened(f"{FACTS}rich(P) :- pay(P, A), number(A), A > 100."), []
    rows = kb._session.functions["held_rows"]

    def slowly(*given):
        fetches.append(time.sleep(0.4))
        return rows(*given)

    kb._session.functions["held_rows"] = slowly
    kb.tell("more(1).")
    audit = kb.audit("rich(P)", [{"P": name} for name, _ in ROWS] * 40, reasons=False)
    assert audit.headline == "The goal holds for 3,920 of 12,000 rows." and not fetches
    assert kb.holds("rich(p299)", timeout=0.3) and len(fetches) == 1
    with pytest.raises(ZoglogError, match="time"):
        kb.holds("repeat, fail", timeout=0.1)


def test_threads_and_pickles_see_all_the_rows_once(opened):
    kb = opened()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: kb.count("pay(_, _)"), range(8))) == {300}
    assert pickle.loads(pickle.dumps(opened())).count("pay(_, _)") == 300


def test_an_array_that_is_changed_later_changes_no_fact(opened):
    kb, numbers = opened(""), np.arange(600).reshape(-1, 2)
    kb.add_facts("pair", numbers)
    numbers[:] = 0
    assert kb.once("pair(598, N)") == {"N": 599}


def test_no_reader_pays_for_a_change_once_a_base_is_in_use(opened):
    (kb := opened()).holds("true")
    kb.add_facts("pay", ROWS, replace=True)
    assert not kb._program.held.waiting and kb.count("pay(_, _)") == 300


def test_a_replaced_table_is_let_go(opened):
    kb = opened()
    kb.add_facts("pay", ROWS[:3], replace=True)
    assert not kb._program.held.tables


@pytest.mark.parametrize("reasons", [False, True])
def test_the_few_rows_that_sql_leaves_do_not_fetch_the_table(opened, reasons):
    rules = f"{FACTS}rich(P) :- pay(P, A), A > 100."
    rules += '\n:- template(rich(P), "~w is rich with ~w", [P, A], pay(P, A)).'
    kb, asked = opened(rules), [{"P": name} for name, _ in ROWS]
    audit = kb.audit("rich(P)", asked * 7, reasons=reasons)
    expected = opened(rules, held=False).audit("rich(P)", asked, reasons=reasons)
    assert kb._program.held.waiting and len(audit.errors) == 7
    assert str(audit.errors[250]) == str(expected.errors[250])
    assert not reasons or audit.column("reason")[:300] == expected.column("reason")

"""SQL gives what Prolog gives: the same answers, errors and reasons, in the same order."""

import os
import random

import pytest

from tests.random_rules import Rules, tables
from zoglog import KnowledgeBase
from zoglog.knowledge import auditing, sql_route
from zoglog.knowledge.held import HeldTables

pytestmark = pytest.mark.filterwarnings("ignore::zoglog.errors.ZoglogWarning")
SEEDS = range(*map(int, os.environ.get("ZOGLOG_SEEDS", "16").split()))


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
    for name in ("item", "part"):
        kb.add_facts(name, made[name])
    kb.tell(rules)
    return kb, made["asked"]


def test_random_rules_give_the_same_answers_and_errors(both, monkeypatch):
    by_sql = sound = 0
    for seed in SEEDS:
        monkeypatch.setattr(HeldTables, "least_rows", 0 if seed % 2 else 1000)
        kb, asked = random_base(seed)
        for goal in ("p2(I, V)", "t2(I), p1(I, V), V > X"):
            print(seed, goal)
            decided, errors = both(kb, goal, asked)
            by_sql, sound = by_sql + decided, sound + len(asked) - errors
    assert by_sql > 0.75 * sound


def test_random_rules_give_the_same_reasons(both):
    by_sql = sound = 0
    for seed in SEEDS:
        kb, asked = random_base(seed)
        for goal in ("p2(I, V)", "t2(I)"):
            print(seed, goal)
            decided, errors = both(kb, goal, asked, reasons=True)
            print("SHARE", seed, decided, errors)
            by_sql, sound = by_sql + decided, sound + len(asked) - errors
    assert by_sql > 0.6 * sound

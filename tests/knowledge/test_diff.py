import itertools
import random
import runpy
import shutil
import warnings

import pytest
from bs4 import BeautifulSoup

from zoglog import KnowledgeBase
from zoglog.errors import InputError


def base(text, name="r.pl", **options):
    kb = KnowledgeBase(**options)
    kb.tell(text, name=name)
    return kb


def causes(old, new, goal, values):
    found = base(old, "old.pl").diff(base(new, "new.pl"), goal, [{"X": x} for x in values])
    return dict(zip(found.table.column("X"), found.column("reason"), strict=True))


def test_a_row_is_put_down_to_the_edit_that_moved_it():
    old = "ok(X) :- low(L), X >= L, X =< 9.\nlow(2).\nunused(1)."
    new = "ok(X) :- low(L), X >= L, X < 9.\nlow(3).\nunused(2)."
    assert causes(old, new, "ok(X)", range(12)) == {
        2: "low(2) becomes low(3) [new.pl:2]",
        9: "in the rule for ok(X), X =< 9 becomes X < 9 [new.pl:1]",
    }


def test_a_kind_says_what_became_of_its_rows():
    rule = "p(X, Y) :- k(K), X =\\= K, Y is 6 // (X - 2 * K) + K. k({})."
    found = base(rule.format(2)).diff(base(rule.format(3)), "p(X, Y)", {"X": [2, 3, 4, 6, 7, 8]})
    assert [kind.effect for kind in found.kinds] == [
        "2 have another answer, 1 now holds, 1 no longer raises an error, "
        "1 no longer holds, 1 now raises an error"
    ]


def test_edits_that_act_together_or_each_alone():
    rule = "ok(X) :- a(X), b(X).\n"
    found = causes(
        rule + "a(0). b(0). a(2). b(2).", rule + "a(1). b(1). a(0). b(0).", "ok(X)", [1, 2]
    )
    assert found[1] == "a(1) is added [new.pl:2]; together with this, b(1) is added [new.pl:2]"
    assert "enough by itself" in found[2] and "a(2) is removed" in found[2] and "b(2)" in found[2]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("p(_, a). p(1, b).", "p(1, b). p(_, a).", "is moved"),
        ("p(X, a) :- q(X). q(1).", "p(X, a) :- r(X). r(2).", "q(X) becomes r(X)"),
        ("p(X, a) :- \\+ q(X). :- dynamic q/1.", "p(X, a) :- \\+ q(X). q(1).", "q(1) is added"),
        ("p(X, a) :- X > 0.", "p(X, a) :- X > 0, X > 1.", "the condition X > 1 is added"),
        ("p(X, Y) :- Y is 1 / X.", "p(X, Y) :- Y is 1 / (X - 1).", "becomes Y is 1/(X-1)"),
        ("p(X, Y) :- G = q(X, Y), G. q(1, a).", "p(X, Y) :- G = q(X, Y), G. q(1, b).", "q(1, b)"),
        ("p(_, Y) :- Y is 1 / 3.", ":- decimals(exact). p(_, Y) :- Y is 1 / 3.", "declaration"),
    ],
)
def test_kinds_of_edit(old, new, cause):
    assert cause in causes(old, new, "p(X, Y)", [1])[1]


def test_tables_are_computed_anew_for_each_set_of_edits():
    rules = ":- table way/2. way(X, Y) :- link(X, Y). way(X, Y) :- way(X, Z), link(Z, Y).\n"
    old, new = (
        "link(a, b). link(b, a). link(c, a).",
        "link(a, b). link(b, a). link(a, d). link(b, z).",
    )
    found = causes(rules + old, rules + new, "way(X, z)", "abc")
    assert found == dict.fromkeys("ab", "link(b, z) is added [new.pl:2]")


def test_changed_cells_are_one_kind_though_the_columns_have_moved():
    rules = "rich(X) :- person{id: X, pay: P}, P > 100."
    old, new = base(rules), base(rules)
    old.add_facts("person", [{"id": n, "pay": 90} for n in range(60)])
    new.add_facts("person", [{"town": "x", "pay": 90 + n, "id": n} for n in range(60)])
    found = old.diff(new, "rich(X)", {"X": range(60)})
    assert [(kind.count, kind.example) for kind in found.kinds] == [(49, 0)]
    assert "for person 11, pay goes from 90 to 101" in found.reason(0)


def test_edits_to_a_long_table_are_found_among_the_blocks_that_stay():
    rows = [(n % 1500, n) for n in range(3000)]
    old, edited, turned = base(""), base(""), base("")
    old.add_facts("pay", rows)
    edited.add_facts("pay", [*rows[:7], *rows[8:900], (900, -1), *rows[901:]])
    turned.add_facts("pay", rows[1500:] + rows[:1500])
    found = old.diff(edited, "pay(X, P)", {"X": range(1500)})
    assert found.table.column("X") == [7, 900] and found.column("P") == [1507, -1]
    assert found.reason(0) == "the row pay(7, 7) is removed [was pay row 8]"
    assert found.reason(1) == "the row pay(900, 900) becomes the row pay(900, -1) [pay row 900]"
    moved = old.diff(turned, "pay(X, P)", {"X": range(0, 1500, 100)})
    assert len(moved) == 15 and all("is moved" in reason for reason in moved.column("reason"))


def test_it_sees_a_supposition_and_changes_neither_base(tmp_path):
    rules = "pay(X, P) :- rate(R), P is X * R. rate(2)."
    old, new = base(rules), base(rules)
    with old.suppose():
        old.retract("rate(_)")
        old.tell("rate(3).")
        found = old.diff(new, "pay(X, P)", [{"X": 0}, {"X": 5}])
        assert found.old.why(0).goal == "pay(5, 15)" and found.why(0).goal == "pay(5, 10)"
        found.save(tmp_path / "d.html")
    assert found.frame().drop(columns="reason").to_dict("records") == [
        {"X": 5, "old_holds": True, "old_P": 15, "holds": True, "P": 10, "kind": 1}
    ]
    assert found.kinds[0].rule == "- rate(3).\n+ rate(2)."
    page = BeautifulSoup((tmp_path / "d.html").read_text(), "html.parser")
    assert [each.text for each in page.select("h3")] == ["Before", "After"]
    assert (
        list(new.ask("rate(R)")) == [{"R": 2}] and len(old.diff(new, "pay(X, P)", {"X": [5]})) == 0
    )


def test_sandboxed_rules_stay_in_a_sandbox():
    old = base("p(1).", sandbox=True)
    with pytest.raises(InputError, match="sandbox"):
        old.diff(base("p(2)."), "p(X)", [{"X": 1}])
    assert len(old.diff(base("p(2).", sandbox=True), "p(X)", [{"X": 1}]).kinds) == 1


LINES = [
    ("fee(X, 0) :- exempt(X), !.", "fee(X, 0) :- exempt(X), X > 3, !."),
    ("fee(X, F) :- \\+ barred(X), parts(X, S), cap(C), F is min(S, C).", None),
    ("parts(X, S) :- aggregate_all(sum(P), (part(L, P), X >= L), S).", None),
    ("cap(12).", "cap(9)."),
    ("part(0, 5).", None),
    ("part(4, 3).", "part(4, 6)."),
    ("", "part(8, 2)."),
    ("exempt(X) :- X mod 5 =:= 0.", "exempt(X) :- X mod 5 =:= 1."),
    ("barred(13).", None),
    ("barred(X) :- X > 14.", ""),
    ("", "barred(9)."),
]


@pytest.mark.parametrize("seed", range(3))
def test_each_cause_is_a_least_set_of_edits_by_brute_force(seed):
    edited = random.Random(seed).sample(
        [n for n, line in enumerate(LINES) if line[1] is not None], 5
    )
    rows = [{"X": x} for x in range(18)]

    def world(edits):
        return base("\n".join(line[n in edits] for n, line in enumerate(LINES)))

    subsets = [frozenset(s) for size in range(6) for s in itertools.combinations(edited, size)]
    results = {edits: world(edits).ask_many("fee(X, F)", rows) for edits in subsets}
    before, after = results[subsets[0]], results[subsets[-1]]
    found = world(()).diff(world(edited), "fee(X, F)", rows)
    assert found.table.column("X") == [x for x in range(18) if before[x] != after[x]] != []
    for x, reason in zip(found.table.column("X"), found.column("reason"), strict=True):
        for way in reason.split("enough by itself"):
            cause = frozenset(n for n in edited if f"r.pl:{n + 1}]" in way)
            assert results[cause][x] == after[x]
            assert all(results[cause - {n}][x] != after[x] for n in cause)


def test_each_household_is_put_down_to_the_limit_that_moved_it(data, tmp_path, cli):
    runpy.run_path(str(data / "rulebases/generate.py"))["people"](tmp_path, 0.03)
    folder, goal = tmp_path / "tax", "universal_credit(H, Year, Award)"
    shutil.copytree(data / "rulebases/tax", folder, dirs_exist_ok=True)
    table = folder / "households.csv"
    with warnings.catch_warnings(action="ignore"):
        old, new = KnowledgeBase(folder / "tax.pl"), KnowledgeBase(folder / "reform.pl")

    def results(kb):
        found = kb.ask_many(goal, table, errors="return")
        return ["error" if isinstance(each, Exception) else each for each in found]

    before, after, alone = results(old), results(new), {}
    for name, value in [("capital_limit", 12000), ("child_limit", 99)]:
        with old.suppose():
            old.tell(f"param_from({name}, 2025, {value}).")
            alone[name] = results(old)
    changed = [row for row in range(len(before)) if before[row] != after[row]]
    found = old.diff(new, goal, table)
    assert found.table.column("H") == [f"H{row + 1}" for row in changed] and len(found.kinds) == 2
    for row, reason in zip(changed, found.column("reason"), strict=True):
        assert [n for n in alone if n in reason] == [
            n for n in alone if alone[n][row] == after[row]
        ]
    done = cli("diff", folder / "tax.pl", folder / "reform.pl", goal, "--each", table)
    assert done.exit_code == 0 and len(done.stdout.splitlines()) == len(changed) + 1
    assert (
        cli(
            "diff", folder / "tax.pl", folder / "reform.pl", goal, "--each", table, "-o", table
        ).exit_code
        == 2
    )

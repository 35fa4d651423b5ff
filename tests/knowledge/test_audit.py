import json
import logging
import runpy
import shutil

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from zoglog import KnowledgeBase, ZoglogError
from zoglog.errors import InputError, PrologError, TimeLimitError
from zoglog.knowledge import auditing
from zoglog.knowledge.groups import Group
from zoglog.tables import read_table

RULES = """
loan(Name, Age, Pay, Most) :- adult(Name, Age), earner(Name, Pay), Most is Pay * 4.
adult(_, Age) :- Age >= 18.
earner(_, Pay) :- Pay >= 1000.
:- template(loan(N, _, _, _), "~w may borrow", [N]).
:- template(adult(N, _), "~w is an adult", [N]).
:- template(earner(N, _), "~w earns enough", [N]).
"""
GOAL = "loan(Name, Age, Pay, Most)"
PEOPLE = """Name,Age,Pay,Ref
ann,30,2000,007
bo,17,2000,1.10
cy,16,1500,x
di,40,900,y
ed,,1200,z
flo,15,3000,
"""


@pytest.fixture
def loans(kb, tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    (tmp_path / "loans.pl").write_text(RULES)
    kb.load(tmp_path / "loans.pl")
    return kb.audit(GOAL, tmp_path / "people.csv")


def test_the_columns_of_the_table_are_columns_of_the_audit(loans):
    assert loans.column("Age") == [30, 17, 16, 40, None, 15]
    assert loans.column("Ref")[:2] == ["007", "1.10"]
    with pytest.raises(ValueError, match="columns are Name, Age, Pay, Ref, holds"):
        loans.column("Town")


def test_rows_fall_into_kinds_the_commonest_first(loans):
    assert [(kind.number, kind.holds, kind.count, kind.example) for kind in loans.kinds] == [
        (1, False, 3, 1),
        (2, True, 1, 0),
        (3, False, 1, 3),
        (4, None, 1, 4),
    ]
    assert loans.column("kind") == [2, 1, 1, 3, 4, 1]
    young = loans.kinds[0]
    assert "{Name}" in young.reason and "18" in young.reason and "17" not in young.reason
    assert "4" in loans.kinds[1].rule and loans.kinds[3].rule is None


def test_a_kind_whose_rows_are_worded_differently_is_named_by_what_they_share(kb):
    kb.tell(
        """
        may(_, Age) :- ( old(Age) ; young(Age) ).
        old(Age) :- Age > 65.
        young(Age) :- Age < 25.
        :- template(may(N, _), "~w may travel free", [N]).
        :- template(old(A), "~w is old", [A]).
        :- template(young(A), "~w is young", [A]).
    """,
        name="r.pl",
    )
    audit = kb.audit("may(Name, Age)", {"Name": ["ann", "bo"], "Age": [70, 20]})
    assert [(kind.count, kind.reason) for kind in audit.kinds] == [
        (2, "{Name} may travel free [r.pl:2]")
    ]
    assert "70 is old" in audit.reason(0) and "20 is young" in audit.reason(1)


def test_the_frame_has_the_rows_with_their_results(loans, kb):
    frame = loans.frame()
    assert list(frame) == ["Name", "Age", "Pay", "Ref", "holds", "Most", "kind", "reason"]
    assert frame["holds"].tolist() == [True, False, False, False, pd.NA, False]
    assert frame["Most"][0] == 8000 and frame["Ref"].tolist()[:2] == ["007", "1.10"]
    assert frame["reason"][1] == kb.why(GOAL, Name="bo", Age=17, Pay=2000).reason
    assert frame["reason"][4].startswith("error: people.csv row 6: ")


def test_why_explains_a_row_unless_its_result_has_changed(loans, kb):
    assert loans.why(-1).reason == loans.reason(5)
    with pytest.raises(PrologError, match="missing"):
        loans.why(4)
    with pytest.raises(InputError, match="no row 6"):
        loans.why(6)
    kb.tell("adult(bo, _).")
    with pytest.raises(InputError, match="no longer"):
        loans.why(1)


def test_errors_may_be_raised_and_time_runs_out(loans, kb, tmp_path):
    with pytest.raises(PrologError, match=r"people\.csv row 6"):
        kb.audit(GOAL, tmp_path / "people.csv", errors="raise")
    with pytest.raises(TimeLimitError):
        kb.audit("sleep(X)", [{"X": 5}], timeout=0.1)


def test_no_rows_and_no_reasons(kb, tmp_path):
    empty = kb.audit("X > 1", [])
    assert (len(empty), empty.kinds) == (0, [])
    empty.save(tmp_path / "none.html")
    bare = kb.audit("X > 1, Y = f(X)", [{"X": 2}, {"X": 0}], reasons=False)
    assert bare.results == ["holds", "Y"] and bare.column("holds") == [True, False]


def test_a_workbook_has_a_summary_and_may_be_written_again(loans, tmp_path):
    for _ in range(2):
        loans.save(tmp_path / "out.xlsx")
    assert read_table(tmp_path / "out.xlsx", lazy=True).column("reason") == loans.column("reason")
    summary = read_table(tmp_path / "out.xlsx", sheet="Summary")
    assert summary.column("count") == [3, 1, 1, 1]
    assert summary.column("example")[0] == "people.csv row 3"


def test_the_report_has_a_bar_and_a_letter_for_each_kind_and_text_stays_text(loans, kb, tmp_path):
    rows = [{"Name": "<script>x</script>{0}", "Age": age, "Pay": 2000} for age in (3, 30)]
    kb.audit(GOAL, rows).save(tmp_path / "out.html")
    page = BeautifulSoup((tmp_path / "out.html").read_text(), "html.parser")
    assert len(page.select(".zl-bar")) == len(page.select("article")) == 2
    assert not page.select("script")
    assert all("<script>x</script>{0}" in each.text for each in page.select("article"))


def test_side_effects_happen_once_however_it_is_saved(kb, tmp_path):
    seen = []
    kb.predicate(lambda x: seen.append(x) or True, name="note", effects=True)
    kb.tell("ok(X) :- note(X), X > 1.")
    audit = kb.audit("ok(X)", [{"X": 1}, {"X": 2}])
    audit.save(tmp_path / "a.html")
    audit.save(tmp_path / "a.xlsx")
    assert seen == [1, 2]


def test_workers_and_routes_give_the_same_audit(loans, kb, tmp_path, monkeypatch):
    table = tmp_path / "people.csv"
    assert kb.audit(GOAL, table, n_jobs=2).frame().equals(loans.frame())
    young = next(group for group in loans._groups if len(group.rows) == 3)
    slots = [np.array(slot[1:], object) for slot in young.slots]
    part = Group(young.kind, False, young.wording, np.array([2, 5]), slots)
    monkeypatch.setattr(auditing, "ROUTES", [lambda *_: [part]])
    routed = kb.audit(GOAL, table)
    assert any(group is part for group in routed._groups)
    assert routed.kinds == loans.kinds and routed.frame().equals(loans.frame())


def test_ask_many_takes_a_route_and_leaves_it_the_other_rows(kb, monkeypatch):
    goal, table = "Y is 6 / X, Y > 2", {"X": [1, 0, 3, 2, 6]}
    held = Group("", True, ("",), np.array([0]), (), [np.array([6])])
    monkeypatch.setattr(auditing, "ROUTES", [lambda *_: [held, Group("", False, ("",), [2, 4])]])
    first, error, *rest = kb.ask_many(goal, table, errors="return")
    assert [first, *rest] == [{"Y": 6}, None, {"Y": 3}, None] and type(first["Y"]) is int
    assert str(error).startswith("row 2: ")


def test_a_long_table_is_written_whole(kb, tmp_path):
    kb.audit("X mod 3 =:= 0", {"X": range(45_000)}, reasons=False).save(tmp_path / "a.csv.gz")
    assert read_table(tmp_path / "a.csv.gz").rows() == [
        (x, str(x % 3 == 0).lower()) for x in range(45_000)
    ]


def test_the_command_prints_rows_or_saves_them_and_notes_the_kinds(loans, cli, tmp_path):
    arguments = ["why", tmp_path / "loans.pl", GOAL, "--each", tmp_path / "people.csv"]
    assert cli(*arguments).stdout.splitlines()[2].startswith("bo,17,2000,1.10,false,,1,")
    assert json.loads(cli(*arguments, "--json").stdout)[0]["Most"] == 8000
    saved = cli(*arguments, "-o", tmp_path / "report.html")
    assert saved.exit_code == 2 and f"3  {loans.kinds[0].reason}" in saved.stderr


def test_eligibility_has_about_a_dozen_kinds_of_refusal(data, examples, tmp_path, caplog):
    caplog.set_level(logging.ERROR)
    runpy.run_path(str(data / "rulebases/generate.py"))["applicants"](tmp_path, 0.0003)
    folder = tmp_path / "eligibility"
    shutil.copy(examples / "eligibility/eligibility.pl", folder)
    with KnowledgeBase(folder / "eligibility.pl") as kb:
        audit = kb.audit("eligible(Id)", folder / "applicants.csv")
        whys = kb.why_many("eligible(Id)", audit.table.take(range(40)))
    assert audit.column("reason")[:40] == [why.reason for why in whys]
    assert 8 <= sum(not kind.holds for kind in audit.kinds) <= 16
    with pytest.raises(ZoglogError, match="closed"):
        audit.why(0)

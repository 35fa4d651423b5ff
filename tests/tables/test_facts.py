"""What the rules and the other tables of a base say about a new table."""

import pandas as pd
import pytest

from zoglog import KnowledgeBase
from zoglog.errors import InputError

BOSSES = "manager,report\nann,bob\ncy,di\n"


@pytest.mark.parametrize(
    "rule", ["top(M) :- boss{manager: M}.", "top(Manager) :- boss(Manager, Report), atom(Report)."]
)
def test_the_rules_show_the_header(tmp_path, swipl, rule):
    (tmp_path / "t.csv").write_text(BOSSES)
    (tmp_path / "before.pl").write_text(f":- facts(boss, 't.csv').\n{rule}\n")
    (tmp_path / "after.pl").write_text(f"{rule}\n:- facts(boss, 't.csv').\n")
    for path in tmp_path.glob("*.pl"):
        assert [answer["M"] for answer in KnowledgeBase(path).ask("top(M)")] == ["ann", "cy"]
        assert swipl("findall(M, top(M), Ms), print(Ms)", path) == "[ann,cy]"
    kb = KnowledgeBase()
    kb.tell(rule)
    assert kb.add_facts("boss", tmp_path / "t.csv").rows == 2


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("ok(Admin) :- t(Admin).", "admin\nroot\nann\n"),
        ("ok(Admin, Team) :- t(Admin, Team).", "admin,wheel\nann,red\n"),
        ("ok(A, B) :- t(A, B).", "a,b\nb,c\nc,d\n"),
        ("ok(M) :- other{manager: M}, t(M, _).", BOSSES),
    ],
)
def test_a_chance_likeness_to_a_variable_shows_nothing(kb, tmp_path, rule, text):
    (tmp_path / "t.csv").write_text(text)
    (tmp_path / "r.pl").write_text(f":- facts(t, 't.csv').\n{rule}\n")
    with pytest.raises(InputError, match="header="):
        kb.load(tmp_path / "r.pl")
    kb.tell(rule)
    with pytest.raises(InputError, match="header="):
        kb.add_facts("t", tmp_path / "t.csv")


def test_the_same_text_joins_across_files(kb, tmp_path):
    (tmp_path / "a.csv").write_text("name,zip,size\nx,10001,1\ny,94105,2\n")
    (tmp_path / "b.csv").write_text("zip,size\n10001,1\n02134,2.5\n94105,2\n")
    kb.add_facts("a", tmp_path / "a.csv")
    kb.add_facts("b", tmp_path / "b.csv")
    assert kb.count("a(_, Zip, Size), b(Zip, Size)") == 2


@pytest.mark.parametrize("column", ["zip", "home zip", "postcode"])
@pytest.mark.parametrize("order", ["ab", "ba"])
def test_codes_as_text_and_as_numbers_are_refused(kb, tmp_path, column, order):
    (tmp_path / "a.csv").write_text("name,zip\nx,10001\ny,94105\n")
    codes = ["02134", *map(str, range(20000, 20100)), "94105"]
    tables = {"a": tmp_path / "a.csv", "b": pd.DataFrame({column: codes})}
    kb.add_facts(order[0], tables[order[0]])
    with pytest.raises(InputError, match=f"{column}'? of b has 94105 as text.* zip of a has it"):
        kb.add_facts(order[1], tables[order[1]])
    kb.add_facts(
        order[1], tables[order[1]], **{"a": {"text": "zip"}, "b": {"numeric": column}}[order[1]]
    )
    assert kb.count("a(_, Zip), b(Zip)") == 1


def test_unrelated_columns_may_differ_in_type(kb):
    kb.add_facts("a", {"floor": ["1", "2"], "zip": ["02134", "10001"]})
    assert kb.add_facts("b", {"children": [1, 2], "income": [900, 10001]}).rows == 2

"""A goal for each row of a table: which columns bind, and what is written back."""

import json

import openpyxl
import pytest

from zoglog.errors import InputError

RULES = """
    ok(Id, Year) :- paid(Id, Year).
    paid(zed, 2023). paid(ann, 2023). paid(ann, 2024). paid(7, 2025). paid(8, 2026). paid(9, 2026).
    band(Age, adult) :- Age >= 18.
    band(_, minor).
    points(Age, Points) :- Points is Age // 10.
    adult(Age, Answer) :- Age >= 18, Answer = yes ; Answer = no.
"""


@pytest.fixture
def each(cli, tmp_path):
    def run(command, goal, text, *options):
        (tmp_path / "r.pl").write_text(RULES)
        (tmp_path / "in.csv").write_text(text)
        return cli(command, tmp_path / "r.pl", goal, "--each", tmp_path / "in.csv", *options)

    return run


@pytest.mark.parametrize(
    ("variable", "column", "cells", "year"),
    [
        ("Id", "applicant_id", ["x", "y"], 2024),
        ("Id", "ApplicantID", ["x", "y"], 2024),
        ("Applicant", "Applicant no.", ["x", "y"], 2024),
        ("ApplicantId", "id", ["x", "y"], 2024),
        ("Applicant", "aplicant", ["x", "y"], 2024),
        ("Id", "who", ["ann", "bob"], 2024),
        ("Id", "who", ["bob", "ann"], 2023),
        ("Id", "who", [7, 6], 2025),
        ("Id", "who", [9, 6], 2026),
    ],
)
def test_a_column_that_looks_like_the_free_variable_is_refused(kb, variable, column, cells, year):
    kb.tell(RULES)
    goal, rows = f"ok({variable}, Year)", [{column: cell, "year": year} for cell in cells]
    for many in kb.ask_many, kb.why_many:
        with pytest.raises(InputError, match=f"binds {variable} .*'{column}'.*outputs="):
            many(goal, rows, errors="return")
        assert all(many(goal, rows, outputs=[variable]))


@pytest.mark.parametrize("goal", ["band(Age, Band)", "points(Age, Points)", "adult(Age, Paid)"])
def test_true_outputs_are_not_refused(kb, goal):
    kb.tell(RULES)
    table = {
        "id": [1, 2, 3],
        "name": ["ann", "bob", "cy"],
        "age": [31, 17, 25],
        "old_band": ["minor", "adult", "minor"],
        "bandwidth": [1, 2, 3],
        "married": ["no", "yes", "no"],
    }
    assert kb.ask_many(goal, table) == [kb.once(goal, Age=age) for age in table["age"]]


def test_why_writes_the_outputs_and_refuses_an_unbound_key(each):
    lines = each("why", "band(Age, Band)", "name,age\nann,31\n").stdout.splitlines()
    assert lines[0] == "name,age,holds,Band,kind,reason"
    assert lines[1].startswith("ann,31,true,adult,")
    text = "applicant_id,year\nann,2024\nbob,2024\n"
    done = each("why", "ok(Id, Year)", text)
    assert (done.exit_code, done.stdout) == (2, "")
    assert "as in ApplicantId" in done.stderr
    assert each("ask", "ok(Id, Year)", text, "--output-variable", "Id").exit_code == 0


TYPED = """\
name,age,version,code,price,debt,n,day
ann,31.0,1.10,12E3,$5.50,-5.50,1,01/02/2024
bob,12,1.1,55,$7.00,NA,oops,03/04/2024
"""


def test_cells_pass_through_as_typed(each, tmp_path):
    lines = each("ask", "points(Age, _)", TYPED).stdout.splitlines()
    assert [line.rpartition(",")[0] for line in lines] == TYPED.splitlines()
    typed = ["ann", 31, *TYPED.splitlines()[1].split(",")[2:], True]
    first = json.loads(each("ask", "points(Age, _)", TYPED, "--json").stdout)[0]
    assert list(first.values()) == typed
    each("ask", "points(Age, _)", TYPED, "-o", tmp_path / "out.xlsx")
    assert [cell.value for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]] == typed


def test_the_input_is_replaced_only_if_nothing_is_lost(each, cli, tmp_path):
    path = tmp_path / "in.csv"
    assert each("ask", "points(Age, P)", "age\n31\n", "-o", path).exit_code == 0
    assert path.read_text() == "age,holds,P\n31,true,3\n"
    assert each("ask", "points(Age, P)", "Title\nid,age\n1,31\n", "-o", path).exit_code == 2
    assert path.read_text().startswith("Title")
    book = openpyxl.Workbook()
    book.active.append(["age"])
    book.active.append([31])
    book.create_sheet("Budget").append(["rent", 900])
    book.save(path := tmp_path / "book.xlsx")
    before = path.read_bytes()
    done = cli("why", tmp_path / "r.pl", "points(Age, _)", "--each", path, "-o", path)
    assert (done.exit_code, path.read_bytes()) == (2, before)
    assert "other sheets" in done.stderr


def test_the_goal_shows_the_header_and_each_table_can_have_its_own_options(each, tmp_path):
    (ban := tmp_path / "ban.csv").write_text("mallory\ntrudy\neve\n")
    given = ("ask", r"\+ banned(Who)", "who\nmallory\nann\n", "--facts", f"banned={ban}")
    assert "header=" in each(*given).stderr
    done = each(*given, "--facts-option", "banned.header=false")
    assert done.stdout == "who,holds\nmallory,false\nann,true\n"

"""Writing tables, and reading the formats that are not text."""

import zipfile
from datetime import date

import click
import pytest
import xlsxwriter
from click.testing import CliRunner

from zoglog.cli.tabular import table_options
from zoglog.errors import InputError, LimitError, ZoglogWarning
from zoglog.tables import read_table, write_table

NAMES = ("=name", "code", "n", "x", "day")
ROWS = [
    ("=1+1", "007", 1, 0.1, date(2024, 1, 2)),
    ('Łódź, "PL"\nnext', "010", -2, None, None),
    ("<r>&</r>", "020", 10**17 + 1, 1e-9, date(1850, 3, 4)),
    ("'@home", None, None, -2.5, date(2024, 2, 1)),
]


@pytest.mark.parametrize("kind", ["csv", "tsv", "csv.gz", "xlsx", "parquet", "json", "jsonl"])
def test_round_trip(tmp_path, kind):
    write_table(tmp_path / f"t.{kind}", NAMES, iter(ROWS))
    table = read_table(tmp_path / f"t.{kind}")
    assert (table.names, table.rows()) == (NAMES, ROWS)


def test_formulas_stay_text(tmp_path):
    for kind in "csv", "xlsx":
        write_table(tmp_path / f"t.{kind}", ["a", "b"], [("=1+1", -1), ("@x", "{=A1}")])
    assert (tmp_path / "t.csv").read_text().split() == ["a,b", "'=1+1,-1", "'@x,{=A1}"]
    with zipfile.ZipFile(tmp_path / "t.xlsx") as book:
        assert b"<f" not in book.read("xl/worksheets/sheet1.xml")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "t.xlsx"
    path.write_text("old")
    with pytest.raises(LimitError, match="Row 1, column 'a'"):
        write_table(path, ["a"], [("x" * 40_000,)])
    with pytest.raises(InputError, match="Row 2 has 2 values"):
        write_table(path, ["a"], [(1,), (1, 2)])
    with pytest.raises(InputError, match=r"use \.csv"):
        write_table(tmp_path / "t.doc", ["a"], [])
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.fixture
def book(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        book.add_worksheet("Cover").write(0, 0, "Exported on Monday")
        staff = book.add_worksheet("Staff")
        staff.write(1, 1, "Our staff")
        for y, row in [
            (3, ["name", "age", "ok"]),
            (4, ["ann", 31, True]),
            (6, ["bob", "4", False]),
        ]:
            staff.write_row(y, 1, row)
        broken = book.add_worksheet("Broken")
        broken.write_column(0, 0, ["rate", 1, 2, 3])
        broken.write_formula(2, 0, "=1/0", None, "#DIV/0!")
        merged = book.add_worksheet("Merged")
        merged.write_column(0, 1, ["n", 1, 2])
        merged.write(0, 0, "team")
        merged.merge_range("A2:A3", "red")
        far = book.add_worksheet("Far")
        far.write(0, 0, "a")
        far.write(1_000_000, 16_000, "b")
    return tmp_path / "b.xlsx"


def test_sheets(book):
    with pytest.warns(ZoglogWarning, match="sheet 'Staff' is read"):
        table = read_table(book)
    assert table.rows() == [("ann", 31, "true"), ("bob", 4, "false")]
    assert table.source(1) == "b.xlsx row 7"
    assert read_table(book, sheet=1).source(1) == "b.xlsx Staff row 7"
    assert read_table(book, sheet="staff").rows() == read_table(book, sheet=1).rows()
    with pytest.raises(InputError, match="Did you mean 'Staff'"):
        read_table(book, sheet="Stuff")


def test_a_merged_cell_holds_for_each_of_its_rows(book):
    assert read_table(book, sheet="Merged").rows() == [("red", 1), ("red", 2)]


def test_an_error_cell_is_a_stray_cell(book):
    with pytest.raises(InputError, match="row 3, column 'rate': '#DIV/0!' is an error"):
        read_table(book, sheet="Broken")


def test_a_far_off_cell_is_refused_before_it_fills_memory(book):
    with pytest.raises(LimitError, match="1,000,001 rows"):
        read_table(book, sheet="Far")


def test_command_line_options(tmp_path):
    @click.command()
    @table_options
    def show(reading):
        click.echo(read_table(tmp_path / "t.csv", **reading).rows())

    (tmp_path / "t.csv").write_text("1\t-\t1,234\n2\tx\t2,000\n")
    options = r"--column-names a,b,c --missing - --text-column a --separator \t --decimal-mark ."
    assert (
        CliRunner().invoke(show, options.split()).output
        == "[('1', None, 1234), ('2', 'x', 2000)]\n"
    )
    assert CliRunner().invoke(show, ["--no-header", "--header-row", "2"]).exit_code == 2

"""Sources that store their types: frames, Parquet, JSON and workbooks."""

import json
import zipfile
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
import xlwt

from zoglog.errors import InputError
from zoglog.tables import read_table, write_table

pytestmark = pytest.mark.filterwarnings("ignore:.*has missing cells")


def typed(table):
    return [[(type(cell), cell) for cell in row] for row in getattr(table, "rows", lambda: table)()]


def test_the_same_number_joins_from_any_source(kb, tmp_path):
    frame = pd.DataFrame({"n": [1, 2, 0.1, None], "k": list("abcd")})
    (tmp_path / "t.csv").write_text("n,k\n1.0,a\n2,b\n0.10,c\n,d\n")
    frame.to_parquet(tmp_path / "t.parquet")
    frame.astype({"n": "float32"}).to_parquet(tmp_path / "single.parquet")
    frame.to_json(tmp_path / "columns.json")
    frame.to_json(tmp_path / "index.json", orient="index")
    frame.to_json(tmp_path / "split.json", orient="split")
    frame.to_excel(tmp_path / "t.xlsx", index=False)
    decimals = pa.array([Decimal("1.00"), Decimal("2.00"), Decimal("0.10"), None])
    pq.write_table(pa.table({"n": decimals, "k": list("abcd")}), tmp_path / "decimal.parquet")
    frames = [frame, frame.astype({"n": "float32"}), frame.convert_dtypes(), pl.from_pandas(frame)]
    frames.append(frame.to_dict("records"))
    for source in [*tmp_path.iterdir(), *frames, pa.Table.from_pandas(frame)]:
        kb.add_facts("t", source, replace=True)
        assert kb.holds("t(1, a), t(2, b), t(0.1, c)"), source
        assert kb.once("t(X, d)")["X"] is None
        assert read_table(source, exact=True).column("n") == [1, 2, Decimal("0.1"), None]


def test_decimals_in_parquet_are_exact(kb, tmp_path):
    ids, long = [12345678901234567, 12345678901234568], Decimal("0.12345678901234567891")
    columns = {"id": list(map(Decimal, ids)), "x": [Decimal("0.1"), long]}
    pq.write_table(pa.table(columns), path := tmp_path / "t.parquet")
    for source in path, pl.DataFrame(columns), pd.DataFrame(columns):
        assert typed(read_table(source)) == typed([(ids[0], Decimal("0.1")), (ids[1], long)])
        assert typed(read_table(source, exact=False)) == typed([(ids[0], 0.1), (ids[1], long)])
    pq.write_table(pa.table({"wide": [Decimal("1" * 45)]}), path)
    with pytest.raises(InputError, match="column 'wide' has decimals of over 38 digits"):
        read_table(path)


@pytest.mark.parametrize(
    "shaped",
    [
        lambda frame: frame.set_index("id"),
        lambda frame: frame.set_index("name"),
        lambda frame: frame.set_index(["name", "id"]),
        lambda frame: frame.set_index("name", append=True),
        lambda frame: frame.set_index("id", drop=False),
        lambda frame: frame[frame.id != 2],
    ],
)
def test_a_parquet_file_is_read_as_its_frame_is(tmp_path, shaped):
    frame = shaped(pd.DataFrame({"id": [1, 2, 3, 4], "name": list("wxyz"), "Name": list("abcd")}))
    frame.to_parquet(path := tmp_path / "t[1].parquet")
    ours, theirs = read_table(path), read_table(pd.read_parquet(path))
    assert sorted(ours.names) == ["Name", "id", "name"]
    assert (ours.names, ours.rows()) == (theirs.names, theirs.rows())


def test_times_in_two_zones_keep_their_order(kb, tmp_path):
    texts = ["2024-03-25T10:00:00+05:30", "2024-03-25T08:00:00Z"]
    rows = list(zip("xy", map(datetime.fromisoformat, texts), strict=True))
    for kind in "csv", "json", "parquet", "xlsx":
        write_table(tmp_path / f"t.{kind}", ["name", "at"], rows)
    frame = pd.DataFrame(rows, columns=["name", "at"])
    local = frame.assign(at=pd.to_datetime(texts, utc=True).tz_convert("+05:30"))
    local.to_parquet(tmp_path / "local.parquet")
    for source in [*tmp_path.iterdir(), rows, frame, local]:
        kb.add_facts("t", source, replace=True)
        assert kb.holds("t(x, A), t(y, B), A @< B, A = datetime(2024, 3, 25, 4, 30, 0)"), source
    with pytest.raises(InputError, match=r"row 2, column 'at'.*has no time zone"):
        read_table({"at": [datetime(2024, 1, 1, 1, tzinfo=UTC), datetime(2024, 1, 1, 2)]})


def test_durations_are_seconds_and_ranges_are_text(kb, tmp_path):
    frame = pd.DataFrame({"d": pd.to_timedelta(["1D", "1.5s", None])})
    frame.to_parquet(tmp_path / "pandas.parquet")
    pl.from_pandas(frame).write_parquet(tmp_path / "polars.parquet")
    for source in [*tmp_path.iterdir(), frame, pl.from_pandas(frame), frame.to_dict("records")]:
        assert read_table(source).column("d") == [timedelta(1), timedelta(seconds=1.5), None]
        kb.add_facts("t", source, replace=True)
        assert kb.holds("t(86400), t(1.5)")
    kb.add_facts("band", pd.DataFrame({"band": pd.cut([1, 9], [0, 5, 10])}))
    assert [answer["B"] for answer in kb.ask("band(B)")] == ["(0, 5]", "(5, 10]"]


def test_the_gaps_and_times_of_numpy_and_pandas(tmp_path):
    moment = datetime(2024, 1, 1, 10)
    rows = [
        (1, np.datetime64(moment, "ns"), pd.NA),
        (2, pd.NaT, np.float64("nan")),
        (3, pd.Timestamp(moment), np.int64(4)),
        (4, np.datetime64("NaT", "ns"), float("nan")),
    ]
    expected = typed([(1, moment, None), (2, None, None), (3, moment, 4), (4, None, None)])
    assert typed(read_table([dict(zip("ktn", row, strict=True)) for row in rows])) == expected
    for kind in "csv", "xlsx", "parquet", "json":
        write_table(tmp_path / f"t.{kind}", "ktn", rows)
        assert typed(read_table(tmp_path / f"t.{kind}")) == expected, kind


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet", "json"])
def test_decimals_are_written_as_numbers(tmp_path, kind):
    values = [Decimal("-16000.05"), Decimal("0.10"), 3]
    write_table(path := tmp_path / f"t.{kind}", ["x"], zip(values))
    assert read_table(path, exact=True).column("x") == values
    theirs = getattr(pd, f"read_{kind.replace('xlsx', 'excel')}")(path)["x"]
    assert sum(theirs) == pytest.approx(sum(values) if kind == "parquet" else -15996.95)


@pytest.mark.parametrize(
    ("records", "names"),
    [
        ("a c|a b c", "abc"),
        ("c|a b|b c", "abc"),
        ("a c|a b|b c", "abc"),
        ("a b|a c", "abc"),
        ("a b c|c b a", "abc"),
    ],
)
def test_json_columns_come_in_the_order_that_the_records_show(tmp_path, records, names):
    rows = [dict.fromkeys(keys.split(), 1) for keys in records.split("|")]
    (tmp_path / "t.json").write_text(json.dumps(rows))
    assert read_table(tmp_path / "t.json").names == read_table(rows).names == tuple(names)


def test_json_dates_in_another_spelling(tmp_path):
    (path := tmp_path / "t.json").write_text('{"d": ["25/03/2021", null], "e": ["1/2/2021", null]}')
    assert read_table(path, columns="d").column("d") == [date(2021, 3, 25), None]
    with pytest.raises(InputError, match=r"row 1, column 'e'.*dates="):
        read_table(path)
    assert read_table(path, dates="dmy").row(0) == (date(2021, 3, 25), date(2021, 2, 1))


def test_json_that_may_be_keyed_by_row_or_by_column_is_asked_about(tmp_path):
    (path := tmp_path / "t.json").write_text('{"ann": {"age": 31}, "bob": {"age": 4}}')
    with pytest.raises(InputError, match="header=True"):
        read_table(path)
    assert read_table(path, header=False).rows() == [("ann", 31), ("bob", 4)]
    assert read_table(path, header=True).rows() == [("age", 31, 4)]


def test_a_stored_column_can_be_declared(tmp_path):
    frame = pd.DataFrame({"zip": [10001, None], "pay": ["1,200.50", "007"]})
    assert read_table(frame, text="zip", numeric="pay").rows() == [("10001", 1200.5), (None, 7)]
    with pytest.raises(InputError, match="row 2, column 'n': 'x' is not a number"):
        read_table({"n": [1, "x"]}, numeric="n")


def book(path, rows, *merged):
    made = openpyxl.Workbook()
    for row in rows:
        made.active.append(row)
    for area in merged:
        made.active.merge_cells(area)
    made.save(path / "t.xlsx")
    return path / "t.xlsx"


def ods(path, rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    spaces += (
        ' xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"'
    )
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(c if c[0] == '<' else text.format(c) for c in row)}"
        "</table:table-row>"
        for row in rows
    )
    with zipfile.ZipFile(path / "t.ods", "w") as made:
        made.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        made.writestr("META-INF/manifest.xml", "<manifest/>")
        made.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path / "t.ods"


def test_a_stored_number_is_never_read_again_as_text(tmp_path):
    path = book(tmp_path, [["k", "w"], ["x", 1.234], ["y", "1,5"], ["z", "1.234"], ["u", 2.5e3]])
    assert read_table(path).column("w") == [1.234, 1.5, 1234, 2500]
    assert read_table(path, decimal=",", exact=True).column("w")[0] == Decimal("1.234")
    path = book(tmp_path, [["k", "day"], [1, date(2024, 2, 1)], [2, "03/04/2024"]])
    assert read_table(path, dates="mdy").column("day") == [date(2024, 2, 1), date(2024, 3, 4)]


def test_a_formula_with_no_saved_value_is_named(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "zero.xlsx") as made:
        sheet = made.add_worksheet()
        sheet.write_row(0, 0, ["name", "n"])
        sheet.write_row(1, 0, ["a", "=1+1"])
    unsaved = '<table:table-cell table:formula="of:=1+1"/>'
    for path in (
        book(tmp_path, [["name", "n"], ["a", "=1+1"]]),
        ods(tmp_path, [["name", "n"], ["a", unsaved]]),
        tmp_path / "zero.xlsx",
    ):
        with pytest.raises(InputError, match="row 2, column 'n': a formula has no saved value"):
            read_table(path)
        assert read_table(path, columns="name").rows() == [("a",)]


def test_saved_formulas_are_their_values(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as made:
        sheet = made.add_worksheet()
        sheet.write_column(0, 0, ["n", 1, 2])
        sheet.write(0, 1, "less")
        sheet.write_formula(1, 1, "=A2-1", None, 0)
        sheet.write_formula(2, 1, "=A3-1", None, 1)
    assert read_table(tmp_path / "t.xlsx").rows() == [(1, 0), (2, 1)]


def test_an_error_cell_is_named_in_every_format_also_among_words(tmp_path):
    made = xlwt.Workbook()
    sheet = made.add_sheet("S")
    for y, x, text in (0, 0, "name"), (0, 1, "team"), (1, 0, "a"), (1, 1, "red"), (2, 0, "b"):
        sheet.write(y, x, text)
    sheet.row(2).set_cell_error(1, "#N/A!")
    made.save(tmp_path / "t.xls")
    error = (
        '<table:table-cell table:formula="of:=NA()" office:value-type="string" '
        'office:string-value="" calcext:value-type="error"><text:p>#N/A</text:p></table:table-cell>'
    )
    rows = [["name", "team"], ["a", "red"]]
    paths = book(tmp_path, [*rows, ["b", "#N/A"]]), ods(tmp_path, [*rows, ["b", error]])
    for path in *paths, tmp_path / "t.xls":
        with pytest.raises(InputError, match="row 3, column 'team': '#N/A' is an error"):
            read_table(path)
        assert read_table(path, missing="#N/A").column("team") == ["red", None]


def test_a_cell_merged_both_ways_holds_for_all_that_it_covers(tmp_path):
    rows = [["Title"], ["a", "b", "n"], ["x", None, 2], [None, None, 3]]
    made = xlwt.Workbook()
    sheet = made.add_sheet("S")
    sheet.write_merge(0, 0, 0, 2, "Title")
    sheet.write_merge(2, 3, 0, 1, "x")
    for y, x, cell in (1, 0, "a"), (1, 1, "b"), (1, 2, "n"), (2, 2, 2), (3, 2, 3):
        sheet.write(y, x, cell)
    made.save(tmp_path / "t.xls")
    covered = "<table:covered-table-cell/>"
    spanned = (
        '<table:table-cell office:value-type="string" table:number-rows-spanned="2" '
        'table:number-columns-spanned="2"><text:p>x</text:p></table:table-cell>'
    )
    for path in (
        book(tmp_path, rows, "A1:C1", "A3:B4"),
        ods(tmp_path, [*rows[:2], [spanned, covered, "2"], [covered, covered, "3"]]),
        tmp_path / "t.xls",
    ):
        assert read_table(path).rows() == [("x", "x", 2), ("x", "x", 3)], path


def test_a_short_list_on_the_first_sheet_is_no_cover(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as made:
        made.add_worksheet("Banned").write_column(0, 0, ["name", "mallory", "eve"])
        made.add_worksheet("Other").write_column(0, 0, ["n", *range(9)])
    assert read_table(path).column("name") == ["mallory", "eve"]
    with pytest.raises(InputError, match="would lose its sheets Banned, Other"):
        write_table(path, ["a"], [(1,)])

"""Files as people save them."""

import gzip
import warnings
from contextlib import suppress
from datetime import date, datetime

import polars as pl
import pytest

from zoglog.errors import InputError, ZoglogWarning
from zoglog.tables import read_table

NAMES = ("name", "code", "pay", "hired")
ROWS = [
    ("Zoë Lee", "007", 1234.5, date(2021, 3, 25)),
    ("Bob", "012", None, date(2019, 11, 2)),
    ("Eve", 113, -3, date(2020, 1, 15)),
]
CLEAN = (
    "name,code,pay,hired\nZoë Lee,007,1234.5,2021-03-25\nBob,012,,2019-11-02\n"
    "Eve,113,-3,2020-01-15\n"
)


@pytest.fixture
def read(tmp_path):
    def run(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, **options)

    return run


VARIANTS = {
    "clean": CLEAN,
    "bom": "\ufeff" + CLEAN,
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "space after": CLEAN.replace(",", ", "),
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "grouped": CLEAN.replace("1234.5", '"1,234.50"'),
    "grouped with points": CLEAN.replace(",", ";").replace("1234.5", "1.234,5"),
    "currency": CLEAN.replace("1234.5", "$1234.5").replace("-3,", "-$3,"),
    "declared": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Staff list\n" + CLEAN,
    "title with a comma": "Staff, by date\n\n" + CLEAN,
    "padded title": "Staff,,,\nExported:,2024-01-01,,\n,,,\n" + CLEAN,
    "comment": "# staff, 2024\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "gap marks": CLEAN.replace(",,", ",?,"),
    "NA": CLEAN.replace(",,", ",NA,"),
    "no-break space": CLEAN.replace(" ", "\u00a0"),
    "day first": CLEAN.replace("2021-03-25", "25/03/2021").replace("2019-11-02", "2/11/2019"),
    "month first": CLEAN.replace("2021-03-25", "3/25/2021").replace("2019-11-02", "11/2/2019"),
    "dotted": CLEAN.replace("2019-11-02", "02.11.2019"),
    "month names": CLEAN.replace("2021-03-25", '"March 25, 2021"').replace(
        "2019-11-02", "2 Nov 2019"
    ),
    "midnight": CLEAN.replace("2019-11-02", "2019-11-02 00:00:00"),
    "blanks": CLEAN.replace("Zoë Lee", '"Zoë Lee"').replace(",,", ",NA,").replace(",", "   "),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_way_of_saving_gives_the_same_table(read, variant):
    table = read(VARIANTS[variant], "t.txt" if variant == "blanks" else "t.csv")
    assert (table.names, table.rows()) == (NAMES, ROWS)


def test_gzip(read):
    table = read(gzip.compress(CLEAN.encode()), "t.CSV.gz")
    assert (table.rows(), table.origin) == (ROWS, "t.CSV.gz")
    assert table.missing == {"name": 0, "code": 0, "pay": 1, "hired": 0}


def test_rows_know_their_lines(read):
    table = read('Title\n\na,b\n"two\nlines",1\n\nx,2\n')
    assert list(table.row_numbers) == [4, 7]
    assert table.source(1) == "t.csv row 7"


@pytest.mark.parametrize(
    ("text", "names", "length"),
    [
        ("ann,bob\nbob,cy\ncy,ann\n", ("c1", "c2"), 3),
        ("user,role\nann,user\nbob,admin\n", ("user", "role"), 2),
        ("user_id,team\nann,red\nbob,blue\n", ("user_id", "team"), 2),
        ("claim,event\nc1,sent\nc2,paid\n", ("claim", "event"), 2),
        ("who,paid\nann,yes\nbob,no\n", ("who", "paid"), 2),
        ("mail\nann@a.org\nbob@b.org\n", ("mail",), 2),
        ("eve@c.org\nann@a.org\nbob@b.org\n", ("c1",), 3),
        ("Ban list\n\nname\nann\nbob\n", ("name",), 2),
        ("a, b\n1, 2\n3, 4\n", ("a", "b"), 2),
        ("sky\n" + "sun\nrain\n" * 10, ("sky",), 20),
        ("src,dst\nn1,n2\nn2,n3\n", ("src", "dst"), 2),
        ("k,v\na,5%\nb,6%\n", ("k", "v"), 2),
        ("red,big\nred,small\nblue,big\n", ("c1", "c2"), 3),
        ("p1,ann\np2,bob\np3,cy\n", ("c1", "c2"), 3),
        ("ann,1\nbob,2\n", ("c1", "c2"), 2),
        ("land,2022,2023\nfr,5,6\nde,7,8\n", ("land", "2022", "2023"), 2),
        ("land,2022,all\nfr,5,6\nde,7,8\n", ("land", "2022", "all"), 2),
        (",score\n0,1.5\n1,2.5\n", ("c1", "score"), 2),
        ("0,1,2\n.5,.6,.7\n.1,.2,.3\n", ("0", "1", "2"), 2),
        ("a,,\nb,1,2\nc,3,4\n", ("c1", "c2", "c3"), 3),
        ("Report,,\n,,\nb,1,2\nc,3,4\n", ("c1", "c2", "c3"), 2),
        ("a,a,\n1,2,3\n", ("a", "a_2", "c3"), 1),
        ("ed,libc\n" + "git,libc\n" * 9 + "vi,libc\n", ("c1", "c2"), 11),
        ("name\nAnn Lee\nBob Ray\n", ("name",), 2),
        ("price\n1,5\n2,25\n", ("price",), 2),
        ("1,5 2,5\n3,5 4\n", ("c1", "c2"), 2),
        ("1,5;2,5\n3,5;4,5\n", ("c1", "c2"), 2),
        ("a,1\nb,2\n\nc,x3\nd,x4\ne,x5\n", ("c1", "c2"), 5),
    ],
)
@pytest.mark.filterwarnings("ignore:.*taken as a title")
def test_the_header_is_detected(read, text, names, length):
    table = read(text)
    assert (table.names, len(table)) == (names, length)


@pytest.mark.parametrize(
    "text",
    [
        "mallory\ntrudy\neve\n",
        "mallory\n",
        "Mallory Jones\nTrudy Smith\nEve Adams\n",
        "admin\nu1\nu2\nu3\n",
        "user\nroot\nguest\n",
        "boss,report\nann,bob\ncy,di\n",
        "a,b\nb,c\nc,d\n",
        "mallory,unknown\nann,31\nbob,40\n",
        "root,wheel\n" + "".join(f"u{n},{'ab'[n % 2]}\n" for n in range(50)),
        "mallory\nbob@a.org\ncy@a.org\n",
        "ann,se\nbob,no\ncy,no\n",
        "name,5\nsize,6\n",
    ],
)
def test_a_header_that_is_not_evident_is_asked_for(read, text):
    with pytest.raises(InputError, match=r"t.csv row 1 .* header=True .* header=False"):
        read(text)
    assert len(read(text, header=True)) + 1 == len(text.splitlines())


def test_the_header_can_be_stated(read):
    assert read("boss,report\ncy,di\n", columns=["report"]).rows() == [("di",)]
    assert read("boss,report\ncy,di\n", expected=["Boss", "X"]).rows() == [("cy", "di")]
    assert len(read("ann,bob\ncy,di\n", header=False)) == 2
    assert read("1,2\n3,4\n", header=True).names == ("1", "2")
    assert read("x,y\na,b\nc,d\n", header=2).rows() == [("c", "d")]
    assert read("ann,bob\ncy,di\n", header=["p", "q"]).column("p") == ["ann", "cy"]
    assert read("P,Q\ncy,di\n", header=["p", "q"]).column("p") == ["cy"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("1 -2 +3", [1, -2, 3]),
        ("1.0 2.0", [1, 2]),
        ("1 2.5 1e3 inf", [1, 2.5, 1000, float("inf")]),
        (f"{2**100} 1", [2**100, 1]),
        (f"{2**60 + 1} 0.5", [2**60 + 1, 0.5]),
        ("01234 75001", ["01234", 75001]),
        ("12E3 55 1E5", ["12E3", 55, "1E5"]),
        ("12345678901234567.0 12345678901234568.0", [12345678901234567, 12345678901234568]),
        ("$5 0 $2.50", [5, 0, 2.5]),
        ("0.50 0.5 -1", [0.5, 0.5, -1]),
        ("inf sup $5 min max", ["inf", "sup", "$5", "min", "max"]),
        ("n/a n/a n/a 1.5 2024-01-02 x", ["n/a", "n/a", "n/a", 1.5, date(2024, 1, 2), "x"]),
        ("+4412345678 +3312345678", ["+4412345678", "+3312345678"]),
        ("NA ? FR", ["NA", "?", "FR"]),
        ("0ad 2048 git vim", ["0ad", 2048, "git", "vim"]),
        ("1.2.3 1.10.12", ["1.2.3", "1.10.12"]),
        ("$ $$ $$$", ["$", "$$", "$$$"]),
        ("1" + "'111" * 2000, ["1" + "'111" * 2000]),
        ("1_000 2_000", ["1_000", "2_000"]),
        ("2024-01-02T03:04 2024-01-03", [datetime(2024, 1, 2, 3, 4), datetime(2024, 1, 3)]),
    ],
)
def test_cells_get_their_types(read, cells, values):
    found = read("k,v\n" + "".join(f"x,{cell}\n" for cell in cells.split()), header=True).column(1)
    assert [(type(each), each) for each in found] == [(type(each), each) for each in values]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k,v\na,1\nb,n/a\nc,3\n", r"t.csv row 3, column 'v': 'n/a' is not a number.*text=\['v'\]"),
        ("n/a,2,a\n1,3,b\n2,4,c\n", "row 1, column 'c1'"),
        ("k,v\na,2024-01-02\nb,2024-02-30\nc,2024-01-01\n", "row 3.*not a date"),
        ("k,v\na,01/02/2024\n", "row 2.*day or the month first.*dates="),
        ("k,v\na,13/02/2024\nb,02/13/2024\n", "row 3.*order 'dmy'"),
        ("k;v\na;1,234\n", "may be 1234 or 1.234"),
        ("k;v\na;1.234\n", "may be 1.234 or 1234"),
        ("k;v\na;1.5\nb;2,5\n", "row 3.*decimal mark"),
        ("k,v\na,1\nb,2,3\nc,4\n", "row 3 has 3 cells, but the header has 2"),
        ("k,v\na,1\nb\nc,4\n", "row 3 has 1 cell,"),
        ('k,v\na,"1\nb,2\n', "row 2: a quoted cell is not closed"),
        ("a,b\nx,1\n\nc,d\ny,2\nz,3\n", "row 4 .* another table"),
        ("k,v\na,1.10\nb,1.1\n", r"row 3, column 'v': '1.1' and '1.10' .*text=.*numeric="),
        ("k,v\n1,1.10\n2,1.1\n3,1.2.3\n4,1.2.4\n5,1.2.5\n", "'1.1' and '1.10' are one number"),
        ("k,v\na,1.5\nb,12E3\nc,2.5\n", "'12E3' is not a number but a code"),
        ("k,v\na,$5\nb,free\nc,$6\n", "'free' is not a number"),
        ("k,v\na,2024-01-02T10:00Z\nb,2024-01-02T09:00\n", "row 3.*has no time zone"),
        ("name,city\nАнна,Москва\n".encode("cp1251"), "line 2 is not utf-8.*encoding="),
        ("name\nZoë\n".encode() + "René\n".encode("cp1252"), "line 3 is not utf-8.*encoding="),
        ("k,v\na,01.1\nb,1.1\n", "are one number"),
        ("mallory\ntrudy,1\neve,2\n", "row 1 has 1 cell"),
        ("\n\n", "is empty"),
        ("PK\3\4", "not a text file"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_options_settle_what_is_ambiguous(read):
    stray = "k,v\na,1\nb,n/a\nc,-999.0\n"
    assert read(stray, text="v").column("v") == ["1", "n/a", "-999.0"]
    assert read(stray, text=True).column("v") == ["1", "n/a", "-999.0"]
    assert read(stray, missing=["n/a", -999]).column("v") == [1, None, None]
    assert read(stray, columns=["K"]).rows() == [("a",), ("b",), ("c",)]
    assert read("k,v\na,01/02/2024\n", dates="mdy").column("v") == [date(2024, 1, 2)]
    assert read("k;v\na;1.234\n", decimal=",").column("v") == [1234]
    assert read("k,v\na,1.10\nb,1.1\n", text="v").column("v") == ["1.10", "1.1"]
    assert read("k,v\na,1.10\nb,1.1\nc,007\nd,12E3\n", numeric="v").column("v") == [
        1.1,
        1.1,
        7,
        12000,
    ]
    with pytest.raises(InputError, match=r"row 3, column 'v': 'x' is not a number\. Correct"):
        read("k,v\na,1\nb,x\nc,y\n", numeric="v")
    assert read("name\nАнна\n".encode("cp1251"), encoding="windows-1251").rows() == [("Анна",)]
    with pytest.raises(InputError, match="encoding='klingon' is unknown"):
        read("name\n", encoding="klingon")
    assert read("k:v\na:1\n", separator=":").rows() == [("a", 1)]


def test_other_columns_settle_what_is_ambiguous(read):
    assert read("u;v\n0,5;1.234\n").rows() == [(0.5, 1234)]
    assert read("u,v\n25/02/2024,01/03/2024\n").column("v") == [date(2024, 3, 1)]


@pytest.mark.parametrize(
    ("text", "message", "last"),
    [
        ("k,v\n" + "a,1\na,2\na,more\n" * 4, "'more' is not a number, so it stays", "more"),
        ("k,v\na,007\n" + "a,5\na,12\n" * 9, "'007' is a code", 12),
        ("k,v\n1,a\n2,b\n3,1.10\n", "'1.10' stands among words", 1.1),
        ("k,v\na,1\nb,2\nTotal,3\n", "row 4 holds the totals", 2),
        ("k,v\na,25-Dec-55\n", "no century", date(1955, 12, 25)),
    ],
)
def test_no_judgement_is_silent(read, text, message, last):
    with pytest.warns(ZoglogWarning, match=message):
        assert read(text).column("v")[-1] == last


@pytest.mark.filterwarnings("ignore::zoglog.errors.ZoglogWarning")
@pytest.mark.parametrize("cell", ["1", "1.0", "2.50", "-3", "10001", "02134", "12E3", "2024-01-02"])
def test_a_cell_has_one_value_whatever_else_its_column_holds(read, cell):
    found = set()
    for others in "", "2 3", "2.25 7", "02134 007", "ann bob cy", "n/a " * 30, "? NA", "1.2.3 x":
        text = "".join(f"x,{each}\n" for each in [cell, *others.split()])
        with suppress(InputError):
            value = read(text, header=False).column(1)[0]
            found.add((others, type(value), value))
    assert len(found) >= 6
    assert len({each[1:] for each in found}) == 1


def test_exact_decimals_keep_their_digits(read):
    table = read("k;v\na;0,10\nb;1.234,5678901234567890123\nc;2,00\n", exact=True)
    assert list(map(repr, table.column("v"))) == [
        "Decimal('0.10')",
        "Decimal('1234.5678901234567890123')",
        "2",
    ]


def test_a_lazy_table_checks_only_what_is_used_and_gives_the_rest_as_written(read):
    table = read("n,v,p,x\n1,1.10,$5.50,1\n2,1.1,$7,2\n3,2,NA,oops\n", lazy=True)
    assert table.column("p") == [5.5, 7, None]
    assert table.as_written().rows()[0] == (1, "1.10", "$5.50", "1")
    assert table.as_written(used=False).rows()[0] == (1, "1.10", 5.5, "1")
    with pytest.raises(InputError, match="'oops'"):
        table.column("x")


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("a,1.5 b,2 Total,3.5 , Exported_3_Jan,", [1.5, 2]),
        ("a,1.33 b,2.33 c,3.33 Total,7.00", [1.33, 2.33, 3.33]),
        ("a,1 b,2 Subtotal,3 c,4 d,5 Subtotal,9 Total,12", [1, 2, 4, 5]),
        ('a,£10.50 b,"£1,000.00" Total_due,"£1,010.50"', [10.5, 1000]),
        ("a,1 k,v b,2 k,v c,3", [1, 2, 3]),
        ("a,x b,y k,v c,z", ["x", "y", "z"]),
    ],
)
def test_totals_and_repeated_headers_are_left_out_aloud(read, rows, kept):
    text = "k,v\n" + rows.replace(" ", "\n").replace("_", " ")
    with pytest.warns(ZoglogWarning, match="left out"):
        assert read(text, header=True).column("v") == kept


@pytest.mark.parametrize(
    "rows", ["Shell,1 BP,2 Total,7", "a,1 b,2 Total,3 c,4", "a,1 b,2 Subtotal,4 c,4"]
)
def test_a_row_that_may_be_a_total_or_data_needs_a_word(read, rows):
    text = "k,v\n" + rows.replace(" ", "\n")
    with pytest.raises(InputError, match=r"row 4 is labelled.*totals=True"):
        read(text)
    assert len(read(text, totals=False)) == len(read(text, totals=True)) + 1 == rows.count(",")


def test_a_name_like_a_total_in_the_middle_is_data(read):
    assert len(read("firm,v\nShell,1\nBP,2\nTotal,7\nTotal Gas,5\nEni,4\n")) == 5


@pytest.mark.parametrize("gap", ["", "\n"])
def test_notes_as_wide_as_the_table_are_not_data(read, gap):
    text = f"Report\nFrom,01/03/2024\nTo,31/03/2024\n{gap}id,amount\na,1\nb,2\n"
    row = 4 + len(gap)
    with pytest.raises(InputError, match=rf"row {row} \(id.*header={row} "):
        read(text)
    assert read(text, header=row).rows() == [("a", 1), ("b", 2)]


@pytest.mark.parametrize("refund", ["(45.00)", "45.00-", "(£45.00)"])
def test_a_refund_is_never_advised_to_be_missing(read, refund):
    text = f"id,amount\na,12.50\nb,{refund}\nc,3\n"
    with pytest.raises(InputError, match=r"negative amount.*numeric=") as raised:
        read(text)
    assert "missing" not in str(raised.value)
    assert read(text, numeric=["amount"]).column("amount") == [12.5, -45, 3]


@pytest.mark.parametrize("more", ["", ', "count": 2'])
def test_rows_inside_a_json_object_are_named(tmp_path, more):
    (path := tmp_path / "api.json").write_text(f'{{"data": [{{"n": 1}}, {{"n": 2}}]{more}}}')
    with pytest.raises(InputError, match=r"api\.json .*table_name='data'"):
        read_table(path)
    assert read_table(path, table_name="data").column("n") == [1, 2]


def test_every_bundled_table_opens_with_no_option(examples):
    paths = list(examples.glob("*/*.csv"))
    assert len(paths) > 10
    for path in paths:
        assert ",".join(read_table(path).names) == path.read_text().partition("\n")[0]


SHARED = {
    "debian/depends.csv.gz": (245_024, 2, "package"),
    "debian/package.csv.gz": (63_626, 4, "name"),
    "determinations/abalone.csv": (4177, 9, "c1"),
    "determinations/adult.csv.gz": (32_561, 15, "c1"),
    "determinations/hepatitis.csv": (155, 20, "c1"),
    "determinations/letter.csv.gz": (20_000, 17, "c1"),
    "determinations/mushroom.csv.gz": (8124, 23, "c1"),
    "determinations/nursery.csv.gz": (12_960, 9, "c1"),
    "regression/Concrete_Data.csv": (1030, 9, "Cement"),
    "regression/Concrete_Data.xls": (1030, 9, "Cement (component 1)(kg in a m^3 mixture)"),
    "regression/Data_for_UCI_named.csv": (10_000, 14, "tau1"),
    "regression/ENB2012_data.xlsx": (768, 10, "X1"),
    "regression/gt_2015.csv": (7384, 11, "AT"),
    "regression/real_estate_valuation.xlsx": (414, 8, "No"),
    "regression/student-mat.csv": (395, 33, "school"),
    "regression/student-por.csv": (649, 33, "school"),
    "regression/winequality-red.csv": (1599, 12, "fixed acidity"),
    "regression/winequality-white.csv": (4898, 12, "fixed acidity"),
    "regression/yacht_hydrodynamics.data": (308, 7, "c1"),
    "tptp/status.tsv": (98, 9, "file"),
}


@pytest.mark.parametrize("name", SHARED)
def test_public_tables_open(data, name):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore" if "status" in name else "error")
        table = read_table(data / name)
    assert (len(table), len(table.names), table.names[0]) == SHARED[name]


def test_a_large_file_equals_what_polars_alone_reads(data):
    path = data / "regression/Data_for_UCI_named.csv"
    assert read_table(path).rows() == pl.read_csv(path).rows()


def amounts(cells, separator=","):
    return f"id{separator}cover\n" + "".join(f'q{i}{separator}"{c}"\n' for i, c in enumerate(cells))


THOUSANDS = [f"{1001 + 10 * i:,}" for i in range(60)]


@pytest.mark.parametrize(
    "text",
    [
        amounts(["£12,000", "£2,500", "£15,000", "£1,10"]),
        amounts([*THOUSANDS, "1,1000"]),
        amounts([*THOUSANDS, "1100,000"], "\t"),
        amounts(["12.000", "2.500", "1.10"], ";"),
        'id,cover,excess\na,"12,000",50\nb,"2,500","9,50"\n',
    ],
)
def test_one_mistyped_cell_does_not_rescale_a_column(read, text):
    with pytest.raises(InputError, match=r"row 2, column 'cover'.* may be mistyped"):
        read(text)


def test_three_places_with_a_decimal_comma_are_read(read):
    assert read(amounts(["1,234", "2,375", "1,1"], ";")).column("cover") == [1.234, 2.375, 1.1]
    assert read(amounts(["1,250", "2,500", "0,125"], ";")).column("cover") == [1.25, 2.5, 0.125]
    assert read("a;b\n1,250;1,5\n2,500;2,5\n3,000;4\n").column("a") == [1.25, 2.5, 3]


def test_currency_signs(read):
    assert read(amounts(["£\u00a01,100.50", "£\u202f5"])).column("cover") == [1100.5, 5]
    assert read(amounts(["£5", "$6"])).column("cover") == ["£5", "$6"]
    with pytest.raises(InputError, match=r"row 62, column 'cover': '\$1,100' is not a number"):
        read(amounts([*("£" + cell for cell in THOUSANDS), "$1,100"]))


def test_a_closing_note_is_not_a_record(read):
    text = "id,age\nq1,3\nq2,4\nq3,5\n,\nPrepared by J Smith,\n"
    with pytest.warns(ZoglogWarning, match="row 6 is taken as a note"):
        assert read(text).column("id") == ["q1", "q2", "q3"]
    assert len(read(text.replace("\n,\n", "\n"))) == 4
    names = text.replace("q1", "Ann Lee")
    with pytest.raises(InputError, match=r"row 6 has only .* may be a note or data"):
        read(names)
    assert len(read(names, totals=False)) == 4

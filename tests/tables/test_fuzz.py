"""Any file gives a table or a ZoglogError, and the same one whichever library splits it."""

import csv
import os
import random
from contextlib import suppress
from datetime import date, timedelta

import pytest

from zoglog.errors import ZoglogError
from zoglog.tables import delimited, read_table, write_table

pytestmark = pytest.mark.filterwarnings("ignore::zoglog.errors.ZoglogWarning")

ROUNDS = int(os.environ.get("ZOGLOG_FUZZ", "200"))
CELLS = [
    *[
        "a",
        "b",
        "é",
        "1",
        "2",
        "007",
        "1.5",
        "1,5",
        "1.234",
        "-3",
        "1e999",
        "?",
        "NA",
        "inf",
        "$5",
        "$1,5",
        "Total",
        "2024-01-02",
        "1/2/2024",
        "13/1/24",
    ],
    *["", " ", " 1", "2 Jan 2024 1:02 pm", "9" * 400, '"a,b"', '"1"', '""', '"a""b"', "'=x"],
]
NOISE = [*',;\t| "\n\r#\0\ufeff\u00a0\u2028', '""', "\n\n", "sep=;\n", "9" * 5000]


def outcome(path, header):
    try:
        table = read_table(path, header=header)
    except ZoglogError as error:
        return str(error)
    columns = [(table.codes(name)[0].tolist(), table.is_numeric(name)) for name in table.names]
    return table.names, table.rows(), list(table.row_numbers), table.missing, columns


def test_text_files(tmp_path, monkeypatch):
    rng, path, tables, split = random.Random(0), tmp_path / "t.csv", 0, []
    regular = delimited._regular_body
    monkeypatch.setattr(
        delimited, "_regular_body", lambda *a: split.append(regular(*a)) or split[-1]
    )
    for _ in range(ROUNDS):
        pools = [rng.sample(CELLS, rng.randint(1, 3)) for _ in range(rng.randint(1, 4))]
        separator = rng.choice([",", ";", "\t", ", ", " "])
        text = "\n".join(separator.join(map(rng.choice, pools)) for _ in range(rng.randint(1, 7)))
        for _ in range(rng.choice([0, 0, 1, 3])):
            at = rng.randint(0, len(text))
            text = text[:at] + rng.choice(NOISE) + text[at:]
        path.write_bytes(text.encode())
        header = rng.choice([None, True, False, False])
        monkeypatch.setattr(delimited, "LARGE", 10**9)
        expected = outcome(path, header)
        monkeypatch.setattr(delimited, "LARGE", 0)
        assert outcome(path, header) == expected, repr(text)
        tables += not isinstance(expected, str)
    assert tables > ROUNDS / 4
    assert sum(body is not None for body in split) > ROUNDS / 4


@pytest.mark.parametrize("large", [0, 10**9])
def test_a_tidy_file_gives_the_values_that_were_written(tmp_path, monkeypatch, large):
    rng, path = random.Random(0), tmp_path / "t.csv"
    makers = [
        lambda: rng.randint(-999, 10**20),
        lambda: rng.randrange(-999, 999) + rng.choice([0.25, 0.5]),
        lambda: date(2020, 1, 1) + timedelta(rng.randrange(999)),
        lambda: rng.choice(["a", "Zoë", "x,y", 'say "hi"', "x;y", "two\nlines", "007"]),
    ]
    monkeypatch.setattr(delimited, "LARGE", large)
    for _ in range(ROUNDS // 8):
        columns = [makers[0], *rng.choices(makers, k=rng.randint(1, 4))]
        rows = [
            tuple(None if at and rng.random() < 0.1 else make() for at, make in enumerate(columns))
            for _ in range(rng.randint(1, 9))
        ]
        names = tuple("uvwxy"[: len(columns)])
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=rng.choice(",;\t")).writerows([names, *rows])
        table = read_table(path)
        assert (table.names, table.rows()) == (names, rows)


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "json", "csv.gz"])
def test_damaged_files(tmp_path, kind):
    rng, path, opened = random.Random(0), tmp_path / f"t.{kind}", 0
    rows = [("x", 1), ("y", 2.5)]
    write_table(path, ["a", "b"], rows)
    whole = path.read_bytes()
    assert read_table(path).rows() == rows
    for _ in range(ROUNDS // 8):
        damaged = bytearray(whole[: rng.choice([len(whole)] * 4 + [rng.randint(1, len(whole))])])
        damaged[rng.randrange(len(damaged))] = rng.randrange(256)
        path.write_bytes(damaged)
        with suppress(ZoglogError):
            found = read_table(path).rows()
            assert found == rows or kind in ("parquet", "json")  # the others have checksums
            opened += 1
    assert opened < ROUNDS // 8

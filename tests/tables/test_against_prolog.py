"""On any file, `:- facts` in plain swipl gives the facts that Python's reader does, or refuses."""

import json
import os
import random
import subprocess
from datetime import date
from pathlib import Path

import pytest

from zoglog.errors import ZoglogError
from zoglog.files import bundled
from zoglog.tables import read_table
from zoglog.tables.headers import USUAL_NAME

pytestmark = pytest.mark.filterwarnings("ignore::zoglog.errors.ZoglogWarning")

ROUNDS = int(os.environ.get("ZOGLOG_FUZZ", "200")) * 5
PLAIN = [
    ["ann", "bob", "Zoë Lee", "e", "marco"],
    ["1", "2", "-30", "0", "12345678901234567890"],
    ["0.5", "2", "-1.25", "3.0"],
    ["2024-01-02", "1999-12-31"],
    ["yes", "no"],
    ["p1", "p2", "7zip", "1.2.3"],
    ["007", "02134", "10001"],
]
ODD = (
    """
a|b|c|name|user|event|?|NA|n/a|-|inf|Infinity|1.10|1.1|1.234|+5|.5|5.|1e3|12E3|0x1F|0'a|1r3|1_000|$5
|12%|2022|2023|2024-02-30|1/2/2024|25/03/2024|2024-01-02T10:00|10:30|1Jan2024|Total|'=x|ann@a.org
|true|"1,5"|"a,b"|"a""b"|a"b|"a"b|#x|-0|1.0|1.2.2024|1.234.567|TRUE|-999|-999.0|| | 1| "a"|1 234
|"Mar 5, 2024"|5 €|a\u00a0b|"a~b"|1 2|Monday|Friday|'a'|''-x|'5
""".replace("\n", "")
    .replace("~", "\n")
    .split("|")
)
NOISE = [*',;\t| "\n\r#\0\ufeff\u2028', "\n\n", "\r\n", "Title\n"]

LOADER = """
user:message_hook(error(zoglog(input, _), _), error, _).
main :-
    forall(case(Name, File, Options),
           (   format(string(Text), ":- ~q.", [facts(Name, File, Options)]),
               open_string(Text, Stream),
               atom_concat(File, '.pl', Source),
               load_files(user:Source, [stream(Stream)]),
               current_predicate(Name/Arity)
           ->  length(Cells, Arity),
               Fact =.. [Name|Cells],
               findall(Row, ( Fact, maplist(json, Cells, Row) ), Rows),
               json_write(current_output, Rows, [width(0)]), nl
           ;   writeln(null)
           )).
json(Cell, Json) :-
    (   atom(Cell) -> atom_string(Cell, Json)
    ;   Cell = date(Y, M, D) -> Json = [Y, M, D]
    ;   number(Cell) -> Json = Cell
    ;   Json = @(null)
    ).
"""


def by_prolog(cases, folder):
    lines = [
        f":- use_module('{bundled('prolog')}/zoglog').",
        ":- use_module(library(http/json)).",
        ":- set_stream(user_output, encoding(utf8)).",
        *(
            f"case(t{n}, '{path}', {prolog_options(options)})."
            for n, (path, options) in enumerate(cases)
        ),
    ]
    (folder / "cases.pl").write_text("\n".join([*lines, LOADER]))
    command = ["swipl", "-q", "-f", "none", "-g", "main", "-t", "halt(0)", folder / "cases.pl"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert not done.stderr
    return [json.loads(line) for line in done.stdout.split("\n")[:-1]]


def prolog_options(options):
    texts = (f"{key}({str(v).lower() if isinstance(v, bool) else v})" for key, v in options.items())
    return f"[{', '.join(texts)}]"


def by_python(path, options):
    try:
        rows = read_table(path, **options).rows()
    except ZoglogError as error:
        return str(error)
    return [[[c.year, c.month, c.day] if type(c) is date else c for c in row] for row in rows]


def generated(rng, path, plain):
    pools = [
        rng.choice(PLAIN) if plain or rng.random() < 0.6 else rng.sample(ODD, rng.randint(1, 3))
        for _ in range(rng.randint(1, 4))
    ]
    if plain:
        pools[0] = PLAIN[1]
    elif rng.random() < 0.4:
        pools[-1] = [*pools[-1], rng.choice(ODD)]
    names = rng.sample(["age", "boss", "name", "sky", "user", "to", "item id"], len(pools))
    rows = [list(map(rng.choice, pools)) for _ in range(rng.randint(1, 8))]
    has_header = plain or rng.random() < 0.6
    separator = rng.choice([",", ",", ";", "\t", "|", ", "])
    text = "".join(separator.join(row) + "\n" for row in [names] * has_header + rows)
    options = {}
    if not plain:
        for _ in range(rng.choice([0, 0, 0, 1, 2])):
            at = rng.choice([0, rng.randint(0, len(text))])
            text = text[:at] + rng.choice(NOISE) + text[at:]
        options = rng.choice(
            [{}, {}, {"header": has_header}, {"header": has_header, "missing": ["-", -999]},
             {"columns": names[::-1][:2]}, {"text": names[:1]}]
        )  # fmt: skip
    path.write_bytes(text.encode("utf-8" if plain or rng.random() < 0.95 else "cp1252", "replace"))
    return path, options


def test_generated_files(tmp_path):
    rng = random.Random(0)
    cases = [generated(rng, tmp_path / f"{n}.csv", n % 5 == 0) for n in range(ROUNDS)]
    found = by_prolog(cases, tmp_path)
    for n, ((path, options), rows) in enumerate(zip(cases, found, strict=True)):
        if rows is not None or n % 5 == 0:
            assert repr(rows) == repr(by_python(path, options)), (path.read_bytes(), options)
    assert sum(rows is not None for rows in found) > ROUNDS / 3


def test_both_know_the_same_usual_names(tmp_path):
    cases = [(tmp_path / f"{name}.csv", {}) for name in [*USUAL_NAME.pattern.split("|"), "boss"]]
    for path, _ in cases:
        path.write_text(f"{path.stem}\nu1\nu2\n")
    assert by_prolog(cases, tmp_path) == [[["u1"], ["u2"]]] * (len(cases) - 1) + [None]


def test_a_list_of_words_is_refused_by_both_until_its_header_is_stated(tmp_path):
    (path := tmp_path / "t.csv").write_text("a,b\nb,c\nc,d\n")
    edges = [["a", "b"], ["b", "c"], ["c", "d"]]
    cases = [(path, {}), (path, {"header": False}), (path, {"header": True})]
    assert by_prolog(cases, tmp_path) == [None, edges, edges[1:]]
    assert "header=" in by_python(path, {})


def test_the_bundled_tables_of_facts(examples, tmp_path):
    names = "claims/claims claims/policies claims/events packages/depends eligibility/applicants"
    cases = [(Path(examples, f"{name}.csv"), {}) for name in names.split()]
    assert by_prolog(cases, tmp_path) == [by_python(*case) for case in cases]

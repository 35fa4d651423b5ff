"""Letters, audits, diffs, tests, induction and probabilities on one policy, as whole processes.

Each job runs through Python, the command line and, where it is offered there, plain swipl. Each
time is the least of two runs, and includes reading the table.
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, whole_process
from zoglog.files import bundled

TABLE = ":- facts(person, 'people.csv').\n"
POLICY = """
:- changeable(person, [savings]).
:- template(grant(Id), "~w gets the grant", [Id]).
grant(Id) :-
    person{id: Id, age: Age, savings: Savings, pay: Pay},
    Age >= 18, Savings =< 16000, 12 * Pay < 30000, \\+ banned(Id).
banned(Id) :- person{id: Id, status: banned}.
"""
CHANCES = """
0.001::errs(Id) :- person{id: Id, status: banned}.
some_error :- errs(_).
"""
CASES = "decided.csv"
EXAMPLES = (
    f"csv_read_file('{CASES}', [_|Rows]), findall(grant(Id), member(row(Id, true), Rows), Yes), "
    "findall(grant(Id), member(row(Id, false), Rows), No), induce(Yes, No)"
)

# job -> its rules, the call in Python, the command with its exit status, and the goal in Prolog
JOBS = {
    "a letter with its remedy": (
        "policy.pl",
        "str(kb.why('grant(p0)').brief())",
        (["why", "policy.pl", "grant(p0)", "--brief"], 1),
        "\\+ brief(grant(p0))",
    ),
    "audit": (
        "policy.pl",
        "kb.audit('grant(Id)', 'people.csv').save('out.csv')",
        (["why", "policy.pl", "grant(Id)", "--each", "people.csv", "-o", "out.csv"], 0),
        None,
    ),
    "diff": (
        "policy.pl",
        "kb.diff(KnowledgeBase('reform.pl'), 'grant(Id)', 'people.csv').save('out.csv')",
        (
            [
                "diff",
                "policy.pl",
                "reform.pl",
                "grant(Id)",
                "--each",
                "people.csv",
                "-o",
                "out.csv",
            ],
            0,
        ),
        None,
    ),
    "test": (
        "policy.pl",
        f"assert kb.test('grant(Id)', '{CASES}')",
        (["test", "policy.pl", "--goal", "grant(Id)", "--each", CASES], 0),
        None,
    ),
    "induce": (
        "table.pl",
        f"assert kb.induce('grant(Id)', '{CASES}', label='holds').rules",
        (["induce", "table.pl", "--goal", "grant(Id)", "--each", CASES, "--label", "holds"], 0),
        EXAMPLES,
    ),
    "prob": (
        "chances.pl",
        "kb.probabilities('some_error')",
        (["prob", "chances.pl", "-q", "some_error"], 0),
        None,
    ),
}


def write_files(folder: Path, count: int) -> None:
    draw = random.Random(count)
    people, decided = ["id,age,savings,pay,status"], ["id,holds"]
    for number in range(count):
        age, savings, pay = draw.randint(14, 80), draw.randint(0, 20_000), draw.randint(0, 3000)
        status = draw.choices(["resident", "citizen", "banned"], [40, 55, 5])[0]
        if number == 0:
            age, savings, pay, status = 40, 18_500, 1000, "citizen"
        holds = age >= 18 and savings <= 16_000 and 12 * pay < 30_000 and status != "banned"
        people.append(f"p{number},{age},{savings},{pay},{status}")
        decided.append(f"p{number},{str(holds).lower()}")
    for name, text in {
        "people.csv": "\n".join(people),
        CASES: "\n".join(decided),
        "table.pl": TABLE,
        "policy.pl": TABLE + POLICY,
        "reform.pl": TABLE + POLICY.replace("16000", "15000"),
        "chances.pl": TABLE + CHANCES,
    }.items():
        (folder / name).write_text(text + "\n")


def run(quick: bool) -> Iterator[Row]:
    library = bundled("prolog") / "zoglog.pl"
    for count in (100,) if quick else (100, 10_000, 100_000):
        with tempfile.TemporaryDirectory() as name:
            write_files(folder := Path(name), count)
            for job, (rules, python, (command, status), prolog) in JOBS.items():
                script = (
                    f"from zoglog import KnowledgeBase; kb = KnowledgeBase({rules!r}); {python}"
                )
                ways = [
                    ("Python", [sys.executable, "-c", script], 0),
                    ("command", [sys.executable, "-m", "zoglog", *command], status),
                ]
                if prolog:
                    ways.append(
                        ("Prolog", ["swipl", "-g", prolog, "-t", "halt", library, rules], 0)
                    )
                for way, process, ending in ways:
                    seconds, peak = min(
                        whole_process(*process, folder=folder, status=ending) for _ in range(2)
                    )
                    yield Row(f"{job}, {count:,} rows, {way}", seconds, note=f"peak {peak:.0f} MB")

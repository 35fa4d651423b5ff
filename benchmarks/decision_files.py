"""One system decides one table, file to file, in a process of its own, and prints its figures.

The clock starts when the system has been imported and has decided a few rows.
"""

import csv
import json
import resource
import sys
import time
import warnings
from pathlib import Path

from zoglog.tables.duck import SETTINGS

GOALS = {
    "eligibility": ("eligibility.pl", "eligible(Id)", "applicants.csv"),
    "tax": ("tax.pl", "universal_credit(H, Year, Award)", "households.csv"),
}

# Neither peer checks that an application is complete, since all of these are.
SQL = """
WITH persons AS (
    SELECT *, children >= 1 AND adults = 1 AS lone, work IN ('employed', 'self_employed') AS works,
        CASE status WHEN 'citizen' THEN 6 WHEN 'permanent' THEN 12 WHEN 'work_visa' THEN 60 ELSE 0
        END AS needed,
        CASE WHEN age >= 66 THEN 20000 ELSE 10000 END AS savings_limit,
        900 + 500 * adults + 350 * children AS income_limit,
        CASE region WHEN 'city' THEN 750 WHEN 'town' THEN 550 ELSE 450 END
            + 200 * (least(4, ceil(adults / 2) + ceil(children / 2)) - 1) AS cap
    FROM read_csv($source, types = {'disabled': 'VARCHAR'})),
means AS (
    SELECT *, greatest(0, income - CASE WHEN disabled = 'yes' THEN 300 WHEN lone THEN 200
        WHEN works THEN 100 ELSE 0 END) AS counted FROM persons),
amounts AS (
    SELECT *, greatest(0, round(CASE tenure WHEN 'social' THEN rent ELSE least(rent, cap) END
        - counted * 3 / 10))::INTEGER AS amount FROM means),
kinds AS (
    SELECT *, CASE WHEN sanction = 'fraud' THEN 1 WHEN status = 'visitor' THEN 2
        WHEN tenure = 'owner' THEN 3 WHEN tenure = 'family' THEN 4
        WHEN work = 'student' AND children = 0 AND disabled = 'no' THEN 5 WHEN age < 18 THEN 6
        WHEN months_resident < needed THEN 7
        WHEN NOT (age >= 66 OR lone OR disabled = 'yes' OR work IN ('seeking', 'carer', 'student')
            OR works AND hours >= 16) THEN 8
        WHEN savings > savings_limit THEN 9 WHEN counted > income_limit THEN 10
        WHEN amount < 20 THEN 11 ELSE 0 END AS kind FROM amounts)
SELECT id, age, status, months_resident, adults, children, disabled, work, hours, income, savings,
    tenure, rent, region, sanction, kind = 0 AS holds"""
REASONS = """, kind, id || CASE kind WHEN 0 THEN ' is awarded ' || amount || ' a month'
    WHEN 1 THEN ' is under a sanction for fraud' WHEN 2 THEN ' is a visitor, and not a resident'
    WHEN 3 THEN ' owns the home, and pays no rent' WHEN 4 THEN ' rents from a member of the family'
    WHEN 5 THEN ' is a student with no child and no disability'
    WHEN 6 THEN ' is ' || age || ', but at least 18 is needed'
    WHEN 7 THEN ' has lived here for ' || months_resident || ' months, but needs ' || needed
    WHEN 8 THEN ' works ' || hours * works::INTEGER || ' hours a week, but at least 16 is needed'
    WHEN 9 THEN ' has savings of ' || savings || ', but may have ' || savings_limit
    WHEN 10 THEN ' has an income of ' || counted || ', but may have ' || income_limit
    ELSE ' would get ' || amount || ', but at least 20 is needed' END AS reason"""

ZEN = """
sanction != 'fraud' and status != 'visitor' and tenure not in ['owner', 'family']
and not (work == 'student' and children == 0 and disabled == 'no') and age >= 18
and months_resident >= (status == 'citizen' ? 6 : (status == 'permanent' ? 12
    : (status == 'work_visa' ? 60 : 0)))
and (age >= 66 or LONE or disabled == 'yes' or work in ['seeking', 'carer', 'student']
    or (WORKS and hours >= 16))
and savings <= (age >= 66 ? 20000 : 10000) and COUNTED <= 900 + 500 * adults + 350 * children
and (tenure == 'social' ? rent
    : min([rent, (region == 'city' ? 750 : (region == 'town' ? 550 : 450))
    + 200 * (min([4, ceil(adults / 2) + ceil(children / 2)]) - 1)])) - COUNTED * 3 / 10 >= 19.5"""
NUMBERS = {"age", "months_resident", "adults", "children", "hours", "income", "savings", "rent"}
ZEN_TERMS = {
    "COUNTED": "max([0, income - (disabled == 'yes' ? 300 : (LONE ? 200 : (WORKS ? 100 : 0)))])",
    "LONE": "(children >= 1 and adults == 1)",
    "WORKS": "(work in ['employed', 'self_employed'])",
}


def by_zoglog(folder: Path, reasons: bool, output: Path) -> None:
    from zoglog import KnowledgeBase

    rules, goal, table = GOALS[folder.name]
    with KnowledgeBase(folder / rules) as kb:
        kb.audit(goal, folder / table, reasons=reasons).save(output)


def by_prolog(folder: Path, reasons: bool, output: Path) -> None:
    from zoglog.knowledge import auditing

    auditing.ROUTES.clear()
    by_zoglog(folder, reasons, output)


def by_sql(folder: Path, reasons: bool, output: Path) -> None:
    import duckdb

    query = f"COPY ({SQL}{REASONS * reasons} FROM kinds) TO '{output}'"
    duckdb.connect(config=SETTINGS).execute(query, {"source": str(folder / "applicants.csv")})


def by_zen(folder: Path, reasons: bool, output: Path) -> None:
    """The rules as one compiled expression, with no graph of decision tables around it."""
    import zen

    text = " ".join(ZEN.split())
    for name, meaning in ZEN_TERMS.items():
        text = text.replace(name, meaning)
    decide = zen.compile_expression(text).evaluate
    with (
        (folder / "applicants.csv").open(newline="") as source,
        output.open("w", newline="") as out,
    ):
        reader, writer = csv.reader(source), csv.writer(out)
        names = next(reader)
        numeric = [at for at, name in enumerate(names) if name in NUMBERS]
        writer.writerow([*names, "holds"])
        for row in reader:
            for at in numeric:
                row[at] = int(row[at])
            writer.writerow(
                [*row, "true" if decide(dict(zip(names, row, strict=True))) else "false"]
            )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    system, folder, small, reasons, threads = sys.argv[1:]
    SETTINGS["threads"] = int(threads)
    work, output = globals()[f"by_{system}"], Path(folder, "decided.csv")
    work(Path(small), reasons == "True", output)
    start, cpu = time.perf_counter(), time.process_time()
    work(Path(folder), reasons == "True", output)
    figures = {"seconds": time.perf_counter() - start, "cpu": time.process_time() - cpu}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    figures["peak"] = peak / (1e6 if sys.platform == "darwin" else 1e3)
    import duckdb

    counts = f"SELECT count(*), count(*) FILTER (holds) FROM '{output}'"
    figures["rows"], figures["held"] = duckdb.execute(counts).fetchone()
    print(json.dumps(figures))

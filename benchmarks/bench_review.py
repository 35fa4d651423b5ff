"""Audits, diffs and tests of whole tables, beside the calls that they save a user from making."""

import runpy
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from benchmarks.harness import Row, best, data
from zoglog import KnowledgeBase
from zoglog.files import bundled
from zoglog.knowledge import auditing


def run(quick: bool) -> Iterator[Row]:
    sources = data() / "rulebases"
    generators = runpy.run_path(str(sources / "generate.py"))
    with tempfile.TemporaryDirectory() as name, warnings.catch_warnings(action="ignore"):
        folder = Path(name)
        generators["applicants"](folder, 0.0002 if quick else 0.006)
        generators["people"](folder, 0.01 if quick else 0.2)
        shutil.copy(bundled("kb") / "eligibility/eligibility.pl", folder / "eligibility")
        shutil.copytree(sources / "tax", folder / "tax", dirs_exist_ok=True)
        applicants, households = (
            folder / "eligibility/applicants.csv",
            folder / "tax/households.csv",
        )
        eligibility = KnowledgeBase(folder / "eligibility/eligibility.pl")
        tax, reform = (KnowledgeBase(folder / "tax" / file) for file in ("tax.pl", "reform.pl"))
        award = "universal_credit(H, Year, Award)"
        yield _audit("eligibility", eligibility, "eligible(Id)", applicants)
        yield _audit("tax", tax, award, households)
        changed = tax.diff(reform, award, households)
        yield Row(
            "`diff` of tax and reform, with causes",
            best(lambda: tax.diff(reform, award, households)),
            "`ask_many` in both",
            best(lambda: [kb.ask_many(award, households, errors="return") for kb in (tax, reform)]),
            note=changed.headline,
        )
        cases = folder / "cases.csv"
        eligibility.audit("eligible(Id)", applicants, reasons=False).save(cases)
        yield Row(
            "`test` of eligibility, with coverage",
            best(lambda: eligibility.test("eligible(Id)", cases, coverage=True)),
            "without",
            best(lambda: eligibility.test("eligible(Id)", cases)),
        )


def _audit(name: str, kb: KnowledgeBase, goal: str, table: Path) -> Row:
    with patch.object(auditing, "ROUTES", []):
        audit = kb.audit(goal, table)
        ours = best(lambda: kb.audit(goal, table).column("reason")) / len(audit)
    some = audit.table.take(range(len(audit) // 30))
    theirs = best(lambda: kb.why_many(goal, some, errors="return")) / len(some)
    note = f"{len(audit):,} rows in {len(audit.kinds)} kinds; `why_many` on the first {len(some)}"
    return Row(f"`audit` of {name} in Prolog, a row", ours, "`why_many`", theirs, note=note)

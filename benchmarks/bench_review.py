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
        generators["applicants"](folder, 0.0002 if quick else 0.01)
        generators["people"](folder, 0.01 if quick else 0.3)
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
    def explained() -> list[str]:
        return [getattr(why, "reason", "") for why in kb.why_many(goal, table, errors="return")]

    with patch.object(auditing, "ROUTES", []):
        audit = kb.audit(goal, table)
        ours = best(lambda: kb.audit(goal, table).column("reason"))
    note = f"{len(audit):,} rows, {len(audit.kinds)} kinds"
    return Row(f"`audit` of {name}, all in Prolog", ours, "`why_many`", best(explained), note=note)

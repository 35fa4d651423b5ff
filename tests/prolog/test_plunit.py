import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize("suite", sorted(Path(__file__).parent.glob("*.plt")), ids=lambda p: p.stem)
def test_suite(suite):
    options = ["-f", "none", "--on-warning=status", "--on-error=status"]
    done = subprocess.run(
        ["swipl", *options, "-g", f"load_files('{suite}'), run_tests", "-t", "halt"],
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
    )
    report = done.stdout + done.stderr
    assert done.returncode == 0 and "passed" in report, report

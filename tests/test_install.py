"""Installed outside the checkout, zoglog finds its Prolog library and its examples."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_from_an_installed_copy(source, tmp_path):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists() and shutil.which("git"):
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, package)
    page = tmp_path / "why.html"
    environment = os.environ | {"PYTHONPATH": str(site)}
    story = run(site / "bin" / "zoglog", "demo", "-o", page, cwd=tmp_path, env=environment)
    assert str(site / "zoglog" / "kb" / "zog") in story and "dies(deer): True" in story
    assert "dies(game)" in page.read_text()

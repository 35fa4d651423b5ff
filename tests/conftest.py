import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from zoglog import KnowledgeBase
from zoglog.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    if not os.environ.get("ZOGLOG_DATA"):
        pytest.skip("ZOGLOG_DATA is not set")
    return Path(os.environ["ZOGLOG_DATA"]).resolve()


@pytest.fixture(scope="session")
def examples():
    """The folder of example knowledge bases."""
    return Path(__file__).parent.parent / "kb"


@pytest.fixture
def cli():
    """Run the zoglog command in this process. A traceback fails the test."""

    def run(*arguments, input=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)

    return run


@pytest.fixture
def kb():
    with KnowledgeBase() as base:
        yield base


@pytest.fixture
def python():
    """Run a script in a new Python process."""

    def run(script, **environment):
        return subprocess.run(
            [sys.executable, "-c", textwrap.dedent(script)],
            capture_output=True,
            text=True,
            timeout=200,
            env=os.environ | environment,
        )

    return run


@pytest.fixture(scope="session")
def swipl():
    """Run a goal in plain swipl, with the checkout attached as a pack, and return its output."""
    root = Path(__file__).parent.parent

    def run(goal, *files, library=True):
        steps = [f"pack_attach('{root}', [duplicate(replace)]), use_module(library(zoglog))"]
        steps = [*steps[:library], *(f"consult('{file}')" for file in files), goal]
        done = subprocess.run(
            ["swipl", "-q", "-f", "none", *(part for step in steps for part in ("-g", step)),
             "-t", "halt"],
            capture_output=True,
            text=True,
            timeout=200,
            stdin=subprocess.DEVNULL,
        )  # fmt: skip
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run

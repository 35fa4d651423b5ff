import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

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

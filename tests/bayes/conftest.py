import pytest

from zoglog.bayes import BayesNet


@pytest.fixture
def burglary(examples):
    return BayesNet.read(examples / "burglary" / "burglary.bif")


@pytest.fixture(params=["tree", "elimination"])
def engine(request, monkeypatch):
    """Run a test with the junction tree, and again as if the tree did not fit."""
    if request.param == "elimination":
        monkeypatch.setattr("zoglog.bayes.inference.exact.BYTES_PER_ENTRY", 1e30)

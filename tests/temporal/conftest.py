import pytest

from zoglog.temporal import HiddenMarkovModel


@pytest.fixture
def umbrella(examples):
    return HiddenMarkovModel.read(examples / "umbrella" / "umbrella.json")

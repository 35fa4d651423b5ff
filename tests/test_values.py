"""The owners that every layer uses: cells, arguments and versioned files."""

import json
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zoglog import arguments
from zoglog.errors import InputError
from zoglog.tables import read_table
from zoglog.values import MISSING, UNKNOWN, Levels, is_missing
from zoglog.versioned import Format

CELLS = st.sampled_from(["Yes", "yes", "YES", "no", "1", "01", "true", "nan", 0, 1, 1.0, 2.5, True])


@pytest.mark.parametrize(
    ("levels", "value", "code"),
    [
        (["Yes", "yes"], "yes", 1),
        (["Yes", "yes"], "YES", UNKNOWN),
        (["01", "1"], 1.0, 1),
        (["01", "02"], 2, 1),
        ([True, 1], 1, 1),
        ([True, 1], np.True_, 0),
        ([0, 1], True, 1),
        (["FALSE", "TRUE"], True, 1),
        ([0.5, 2], Decimal("2.00"), 1),
        (["1_0", "x"], 10, UNKNOWN),
        (["nan", "NA"], "NaN", 0),
        (["nan", "NA"], float("nan"), MISSING),
        ([2**60, 2**60 + 1], f"0{2**60 + 1}", 1),
        (["a"], ["a"], UNKNOWN),
    ],
)
def test_a_value_names_its_own_level_or_else_the_only_one_like_it(levels, value, code):
    assert Levels(levels, "x").code(value) == code


@given(st.lists(CELLS, max_size=4), st.lists(CELLS | st.none(), min_size=1))
def test_every_way_to_encode_agrees(values, cells):
    try:
        levels = Levels(values, "x")
    except InputError:
        return
    codes = [levels.code(cell) for cell in cells]
    assert levels.encode(cells).tolist() == codes
    assert levels.encode_column(read_table({"x": cells}), "x").tolist() == codes
    assert [levels.known.get(cell, code) for cell, code in zip(cells, codes, strict=True)] == codes


@pytest.mark.parametrize("cell", [0, False, "NA", "nan", float("inf"), [], np.array([np.nan, 1])])
def test_a_value_is_not_missing(cell):
    assert is_missing(cell) is False


@pytest.mark.parametrize("check", [arguments.whole, arguments.number, arguments.positive])
@pytest.mark.parametrize("value", [-1, "2", None, float("nan"), float("inf"), [1]])
def test_a_bad_number_is_named(check, value):
    with pytest.raises(InputError, match=r"^size must be"):
        check("size", value)


def test_a_file_of_each_earlier_version_opens_and_a_later_one_is_refused(tmp_path):
    first = Format("note", "a note")
    second = first._replace(upgrades=[lambda old: {"lines": [old["text"]]}])
    third = first._replace(upgrades=[*second.upgrades, lambda old: old | {"author": None}])
    first.write(tmp_path / "1.json", {"text": "é"})
    second.write(tmp_path / "2.json", {"lines": ["é"]}, rows="lines")
    for name in ("1.json", "2.json"):
        assert third.read(tmp_path / name, dict) == {"lines": ["é"], "author": None}
    with pytest.raises(InputError, match=r"2\.json: .*version 2.*Upgrade zoglog"):
        first.read(tmp_path / "2.json", dict)


@pytest.mark.parametrize("version", [None, 0, -1, 1.5, True, "one", [1]])
def test_a_version_is_a_whole_number(version, tmp_path):
    (path := tmp_path / "n.json").write_text(json.dumps({"format": "note", "version": version}))
    with pytest.raises(InputError, match="must be a whole number"):
        Format("note", "a note").read(path, dict)

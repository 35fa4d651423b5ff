import contextlib
import copy
import json
import math
import pickle
import random
from pathlib import Path

import numpy as np
import pytest

from tests.explanation.trees import approval, chain, ladder, marked_up, refusal
from zoglog import Explanation as E
from zoglog import ZoglogError


def rejected():
    return E("accepts(d,[a])", "model", [E("q", "model", text="")], holds=False)


@pytest.mark.parametrize(
    "make", [approval, refusal, marked_up, rejected, lambda: chain(20_000), lambda: ladder(2000)]
)
def test_json_and_pickle_keep_content_and_sharing(make, tmp_path):
    why = make()
    why.save(tmp_path / "why.json")
    for again in E.read(tmp_path / "why.json"), pickle.loads(pickle.dumps(why)):
        assert again == why
        assert hash(again) == hash(why)
        assert again.steps() == why.steps()
        assert again.holds is why.holds


def test_equality_sees_every_field_but_not_sharing():
    leaf = E("a", "fact")
    assert E("p", "rule", [leaf, leaf]) == E("p", "rule", [leaf, E("a", "fact")])
    changes = {"goal": "x", "kind": "test", "source": "x", "text": "x", "holds": False}
    for name, value in (changes | {"data": {"x": 1}, "children": (leaf,)}).items():
        altered = copy.deepcopy(approval())
        setattr(altered.children[0].children[0], name, value)
        assert altered != approval()


def test_steps_may_come_in_any_order():
    rows = [
        ["failed", "p", None, None, {}, [2, 1]],
        ["fact", "b", "a.pl:2", None, None, []],
        ["rule", "a", None, "A", {"n": 1}, [1]],
    ]
    why = E.from_steps(rows)
    assert not why
    assert why.children[0].children[0] is why.children[1]
    assert E.from_steps(why.steps()) == why


def test_numbers_that_json_lacks_survive_as_strict_json():
    why = E("p", "model", data={"low": [-math.inf], "nan": math.nan, "n": np.int64(3)})
    again = E.from_dict(json.loads(json.dumps(why.to_dict(), allow_nan=False)))
    assert again == why
    assert again.data["low"] == [-math.inf]


def test_version_1_opens():
    expected = approval()
    expected.children[2].data["log_odds"] = -math.inf
    assert E.read(Path(__file__).parent / "formats/explanation-1.json") == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"children": [0]}, "rests on itself"),
        ({"children": [-1]}, "Step 2 rests on step -1"),
        ({"kind": "hunch"}, '"kind" of step 2'),
        ({"goal": 3}, '"goal" of step 2'),
    ],
)
def test_a_bad_step_is_named(change, message):
    document = approval().to_dict()
    document["steps"][2] |= change
    with pytest.raises(ZoglogError, match=message):
        E.from_dict(document)


@pytest.mark.parametrize(
    "text", ["", "[" * 100_000, "[]", '{"format": "zoglog-explanation"}'], ids=len
)
def test_a_bad_file_is_named(text, tmp_path):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(ZoglogError, match=r"bad\.json"):
        E.read(tmp_path / "bad.json")


def test_fuzzed_documents_are_refused_or_render():
    rng = random.Random(0)
    junk = [None, 1, True, "", "failed", [], [1], [[]], {}, {"missing": 3}, {"$float": []}, 1.5]
    read = 0
    for _ in range(1000):
        document = refusal().to_dict()
        place = rng.choice([document, *document["steps"]])
        place[rng.choice([*place, "data", "children"])] = rng.choice(junk)
        with contextlib.suppress(ZoglogError):
            why = E.from_dict(document)
            assert str(why) and why._repr_html_()
            read += 1
    assert 0 < read < 1000

import hashlib
import json
import pickle
import random
from collections import Counter, defaultdict
from itertools import combinations, product

import numpy as np
import pytest

from zoglog.errors import InputError, LimitError, TimeLimitError
from zoglog.relevance import dependencies, determines, minimal_determinations, search
from zoglog.tables import read_table

# The eight rows of the source notebook, and the twelve of Russell and Norvig's textbook.
EIGHT = {
    "Patrons": ["Some", "Full", "Some", "Full", "Some", "None", "Some", "Full"],
    "Type": ["French", "Thai", "Burger", "Thai", "Italian", "Burger", "Thai", "Burger"],
    "WillWait": list("YYNYYNYN"),
}
TWELVE = {
    "Alt": list("YYNYYNNNNYNY"),
    "Bar": list("NNYNNYYNYYNY"),
    "Fri": list("NNNYYNNNYYNY"),
    "Hun": list("YYNYNYNYNYNY"),
    "Pat": list("SFSFFSNSFFNF"),
    "Price": [3, 1, 1, 1, 3, 2, 1, 2, 1, 3, 1, 1],
    "Rain": list("NNNNNYYYYNNN"),
    "Res": list("YNNNYYNYNYNN"),
    "Type": list("FTBTFIBTBITB"),
    "Est": [0, 30, 0, 10, 60, 0, 0, 0, 60, 10, 0, 30],
    "WillWait": list("YNYYNYNYNNNY"),
}


def exceptions(rows, columns, target, nulls):
    """Return g3's count, and the number of rows that count."""
    groups = defaultdict(Counter)
    rows = [row for row in rows if nulls != "ignore" or row[target] is not None]
    for row in rows:
        row = [object() if cell is None and nulls != "equal" else cell for cell in row]
        groups[tuple(row[i] for i in columns)][row[target]] += 1
    return sum(group.total() - max(group.values()) for group in groups.values()), len(rows)


def brute_force(rows, target, max_size, error, nulls):
    found = []
    others = [i for i in range(len(rows[0])) if i != target]
    for size in range(len(others) + 1 if max_size is None else max_size + 1):
        for columns in combinations(others, size):
            if not any(set(each) <= set(columns) for each in found):
                wrong, counted = exceptions(rows, columns, target, nulls)
                if wrong <= error * counted + 1e-9:
                    found.append(columns)
    return [tuple(f"c{i + 1}" for i in columns) for columns in found]


def random_rows(rng, columns, rows):
    pools = [[*range(rng.randint(1, 5))] + [None] * rng.randint(0, 1) for _ in range(columns)]
    return [tuple(map(rng.choice, pools)) for _ in range(rows)]


@pytest.mark.parametrize("seed", range(6))
def test_search_equals_brute_force(seed, monkeypatch):
    rng = random.Random(seed)
    if seed % 2:
        monkeypatch.setattr(search, "_WORK_BETWEEN_PAUSES", 1)
    for _ in range(25):
        rows = random_rows(rng, rng.randint(1, 8), rng.randint(1, 25))
        size, error = rng.choice([None, None, 0, 1, 2, 3]), rng.choice([0, 0, 0.1, 0.3])
        nulls = rng.choice(["equal", "distinct", "ignore"])
        found = dependencies(rows, max_size=size, max_error=error, nulls=nulls)
        for target, some in enumerate(found.values()):
            assert some == brute_force(rows, target, size, error, nulls)
            assert all(some[:3])


@pytest.mark.parametrize("error", [0, 0.1])
def test_more_columns_than_a_word_has_bits(error):
    rows = random_rows(random.Random(1), 135, 14)
    target = max(range(135), key=lambda i: len({row[i] for row in rows}) == 3)
    found = minimal_determinations(rows, target, max_size=2, max_error=error)
    assert found == brute_force(rows, target, 2, error, "equal") != []


def test_more_needs_and_results_than_the_first_arrays_hold():
    # One odd row for each 6 of 13 columns, so that exactly the sets of 8 meet them all.
    rows = [(0,) * 14] + [
        (*(int(i in some) for i in range(13)), 1) for some in combinations(range(13), 6)
    ]
    assert minimal_determinations(rows, 13) == list(combinations(read_table(rows).names[:13], 8))
    rows = [(0,) * 25] + [(*(int(i // 2 == pair) for i in range(24)), 1) for pair in range(12)]
    assert len(set(minimal_determinations(rows, 24))) == 2**12
    with pytest.raises(LimitError, match="more than 100 "):
        minimal_determinations(rows, 24, limit=100)


def test_determines_equals_brute_force():
    rng = random.Random(0)
    for _ in range(150):
        rows = random_rows(rng, 4, rng.randint(1, 30))
        columns, nulls = (
            rng.sample(range(3), rng.randint(0, 3)),
            rng.choice(["equal", "distinct", "ignore"]),
        )
        wrong, counted = exceptions(rows, columns, 3, nulls)
        result = determines(rows, columns, 3, nulls=nulls)
        assert (bool(result), len(result.counterexamples)) == (wrong == 0, wrong)
        assert result.error == wrong / max(counted, 1)
        assert result.explain().holds == bool(result)
        for pair in result.counterexamples:
            assert exceptions([rows[i] for i in pair], columns, 3, nulls)[0] == 1


def test_the_restaurant_tables():
    assert determines(EIGHT, ["Type"], "WillWait")
    assert determines(EIGHT, ["Patrons"], "WillWait").counterexamples == [(0, 2), (1, 7)]
    for attributes in ["Pat"], ["Type"], ["Pat", "Type"]:
        assert not determines(TWELVE, attributes, "WillWait")
    assert minimal_determinations(TWELVE, "WillWait", max_size=3) == [
        ("Bar", "Pat", "Est"),
        ("Fri", "Rain", "Type"),
        ("Pat", "Type", "Est"),
        ("Rain", "Type", "Est"),
    ]


def test_a_random_column_fits_in_2_of_256_draws():
    draws = (EIGHT | {"Rain": rain} for rain in product("YN", repeat=8))
    assert sum(bool(determines(table, "Rain", "WillWait")) for table in draws) == 2


def test_joined_keys_cannot_collide():
    assert determines([("a|b", "c", 1), ("a", "b|c", 2)], [0, 1], 2)


@pytest.mark.parametrize("target", ["aaabbbcc", "aabbbbcc"])
def test_chance_against_all_random_targets(target):
    keys = [0, 0, 0, 1, 1, 1, 2, 2]
    result = determines({"k": keys, "t": list(target)}, "k", "t", max_error=0.2)
    chance = sum(
        np.prod([target.count(value) / 8 for value in draw])
        for draw in product("abc", repeat=8)
        if exceptions(list(zip(keys, draw, strict=True)), [0], 1, "equal")[0] <= 8 * result.error
    )
    assert chance <= result.chance < 1 if result.error else result.chance == pytest.approx(chance)


def test_keys_and_luck_are_not_taken_for_knowledge(examples):
    found = minimal_determinations(examples / "restaurant/visits.csv", "waits")
    assert (found[0], found[0].support, found[0].verdict) == (("visit",), 0, "only a key")
    assert [each for each in found if each.convincing] == [("bar", "crowd", "hungry")]
    noise = np.random.default_rng(0).integers(0, 3, (20, 30))
    lucky = minimal_determinations(noise, 0, max_size=4)
    assert lucky and not any(each.convincing for each in lucky)


def test_results_pickle_and_jobs_agree():
    found = dependencies(TWELVE, n_jobs=2)
    assert found == dependencies(TWELVE)
    first = found["WillWait"][0]
    assert pickle.loads(pickle.dumps(first)).to_dict() == first.to_dict()


def test_edges():
    assert minimal_determinations({"a": [], "b": []}, "b") == [()]
    assert determines({"a": [], "b": []}, "a", "b").verdict == "only a key"
    assert minimal_determinations(EIGHT, "WillWait", attributes=["Patrons"]) == []
    with pytest.raises(TimeLimitError):
        minimal_determinations(np.random.default_rng(0).integers(0, 2, (500, 80)), 0, timeout=0.05)
    for options in {"max_error": 5}, {"max_size": -1}, {"nulls": "skip"}:
        with pytest.raises(InputError):
            minimal_determinations(EIGHT, "WillWait", **options)
    with pytest.raises(InputError, match="is the target"):
        determines(EIGHT, "Type", "Type")


@pytest.mark.parametrize("name", ["abalone", "hepatitis", "nursery", "adult", "letter", "mushroom"])
def test_public_tables_equal_the_reference(data, name):
    reference = json.loads((data / "determinations/reference.json").read_text())["tables"][name]
    table = read_table(data / "determinations" / reference["file"], header=reference["columns"])
    place = table.names.index
    found = sorted(
        (place(target), sum(1 << place(column) for column in each))
        for target, some in dependencies(table).items()
        for each in some
    )
    lines = "".join(f"{target}:{mask}\n" for target, mask in found)
    assert hashlib.sha256(lines.encode()).hexdigest() == reference["sha256_of_fds"]


@pytest.mark.parametrize(
    ("copies", "verdict"), [(23, "nearly a key"), (200, "nearly a key"), (400, "convincing")]
)
def test_a_few_repeated_rows_do_not_make_a_key_convincing(copies, verdict):
    rows = np.column_stack([np.arange(1000), np.random.default_rng(0).integers(0, 2, 1000)])
    claim = determines(np.vstack([rows, rows[:copies]]), 0, 1)
    assert claim and claim.chance < 1e-6
    assert (claim.verdict, claim.convincing) == (verdict, verdict == "convincing")

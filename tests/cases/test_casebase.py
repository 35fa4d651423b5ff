import datetime
import json
import math
import pickle
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zoglog.cases import CaseBase
from zoglog.errors import InputError

CARS = {
    "make": ["Fiat", "Audi", "Fiat", None],
    "km": [10, 50, 110, 60],
    "sold": [datetime.date(2020, 1, day) for day in (1, 11, 21, 6)],
    "fault": ["flat tyre", "dead battery", "flat battery", "flat tyre"],
    "price": [9, 20, 3, None],
}


@pytest.fixture
def cars():
    return CaseBase(CARS, "price")


def scores(base, query, **options):
    return {match.id: round(match.similarity, 6) for match in base.retrieve(query, **options)}


case = st.fixed_dictionaries(
    {
        "a": st.none() | st.integers(0, 7),
        "b": st.none() | st.integers(-3, 3),
        "c": st.none() | st.sampled_from("xyz"),
    }
)


@given(
    st.lists(case, min_size=1, max_size=25), case, st.integers(0, 25), st.sampled_from([1, 4, 300])
)
def test_retrieval_matches_exact_brute_force_however_the_cases_came(cases, query, stored, k):
    weights, query = {"a": 3, "b": 1, "c": 2}, query | {"a": query["a"] or 0}
    base = CaseBase({name: [c[name] for c in cases[:stored]] for name in weights}, weights=weights)
    for later in cases[stored:]:
        base.retrieve(query)
        base.retain(later)

    def local(name, value):
        if value is None or name == "c":
            return value == query[name]
        known = [c[name] for c in cases if c[name] is not None]
        return max(1 - Fraction(abs(value - query[name]), max(known) - min(known) or 1), 0)

    used = {name: weight for name, weight in weights.items() if query[name] is not None}
    exact = [
        Fraction(sum(w * local(n, c[n]) for n, w in used.items()), sum(used.values()))
        for c in cases
    ]
    best = sorted(range(len(cases)), key=lambda at: -exact[at])[:k]
    found = base.retrieve(query, k)
    assert [match.id for match in found] == best
    assert [match.similarity for match in found] == pytest.approx([exact[at] for at in best])


@pytest.mark.parametrize(
    ("name", "measure", "value", "wanted"),
    [
        ("km", ("linear", 20), 55, [0, 0.75, 0, 0.75]),
        ("km", "at_most", 50, [1, 1, 0.4, 0.9]),
        ("km", "at_least", 50, [0.6, 1, 1, 1]),
        ("km", "exact", "50", [0, 1, 0, 0]),
        ("km", ("gaussian", 10), 50, [math.exp(-8), 1, 0, math.exp(-0.5)]),
        ("km", lambda ours, theirs: min(ours / theirs, 1), 30, [1, 0.6, 3 / 11, 0.5]),
        ("sold", "linear", "2020-01-11", [0.5, 1, 0.5, 0.75]),
        ("make", "exact", " FIAT", [1, 0, 1, 0]),
        ("make", "spelling", "Fiaz", [0.75, 0.25, 0.75, 0]),
        ("make", {"Fiat": {"Audi": 0.3}}, "Audi", [0.3, 1, 0.3, 0]),
        ("fault", "words", "Battery, flat", [1 / 3, 1 / 3, 1, 1 / 3]),
    ],
)
def test_measures(name, measure, value, wanted):
    base = CaseBase(CARS, similarity={name: measure})
    found = scores(base, {name: value})
    assert [found[at] for at in range(4)] == pytest.approx(wanted, abs=1e-6)
    for step in base.explain({name: value}).children:
        assert step.data["local"] == {name: pytest.approx(wanted[step.data["id"]], abs=1e-6)}


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ({"make": "fiat"}, {0, 2}),
        ({"make": ["Audi", None]}, {1, 3}),
        ({"make": "Ford"}, set()),
        ({"km": (50, None), "price": (None, 10)}, {2}),
        ({"km": {10, 60}}, {0, 3}),
        ({"price": None}, {3}),
        ({"sold": ("2020-01-06", datetime.date(2020, 1, 11))}, {1, 3}),
        ({"fault": lambda text: "battery" in text}, {1, 2}),
    ],
)
def test_filters(cars, where, ids):
    assert set(scores(cars, {"km": 0}, where=where)) == ids


def test_reuse_weighs_solutions_by_similarity(cars):
    assert cars.reuse({"km": 50}, 3) == {"price": pytest.approx((20 + 0.6 * 9) / 1.6)}
    assert cars.reuse({"km": 50}, at_least=0.95) == {"price": 20}
    assert cars.reuse({"km": 50}, where={"make": "Ford"}) == {"price": None}
    assert CaseBase(CARS, "fault").reuse({"km": 50}) == {"fault": "flat tyre"}

    def by_distance(query, case):
        return {"price": case["price"] - (query["km"] - case["km"]) / 10}

    assert cars.reuse({"km": 40}, 1, adapt=by_distance) == {"price": 21}
    assert cars[1]["price"] == 20


def test_the_cycle_keeps_ids_and_needs_no_refit(cars):
    new = cars.retain({"make": "Ford", "km": 210, "price": 1})
    assert scores(cars, {"make": "Ford", "km": 110}, k=2) == {new: 0.75, 2: 0.5}
    cars.revise(new, {"price": 2})
    assert cars.reuse({"make": "Ford"}) == {"price": 2}
    cars.forget(2)
    assert list(cars) == [0, 1, 3, 4] and len(cars) == 4
    assert 2 not in scores(cars, {"km": 110})


def test_a_refused_case_changes_nothing(cars):
    with pytest.raises(InputError, match="km must be a finite number, but is 'many'"):
        cars.retain({"make": "Ford", "km": "many"})
    assert len(cars) == 4 and cars.retain({"km": 1}) == 4 and cars[4]["make"] is None


def test_the_explanation_cites_rows(examples):
    base = CaseBase(examples / "flats" / "flats.csv", "rent")
    why = base.explain({"area": 62, "district": "harbour", "lift": "no"}, 2)
    assert [step.source for step in why.children] == ["flats.csv row 16", "flats.csv row 202"]
    assert why.data["solution"] == {"rent": (820 + 920) / 2}
    json.dumps(why.to_dict(), allow_nan=False)
    assert not base.explain({"area": 62}, where={"district": "moon"})


def test_saving_and_pickling_keep_everything(tmp_path):
    measures = {"make": {"Fiat": {"Audi": 0.3}}, "km": ("gaussian", 30), "fault": "words"}
    base = CaseBase(CARS, "price", similarity=measures, weights={"km": 2})
    base.forget(0)
    base.retain({"km": 70, "sold": "2021-03-04"}, source="invoice 7")
    base.save(tmp_path / "cars")
    query = {"make": "Audi", "km": 65, "fault": "flat", "sold": "2020-02-01"}
    for copy in (CaseBase.load(tmp_path / "cars"), pickle.loads(pickle.dumps(base))):
        assert copy.retrieve(query) == base.retrieve(query)
        assert copy.reuse(query) == base.reuse(query)


def test_a_function_is_not_stored_but_asked_for(tmp_path):
    measures = {"km": lambda ours, theirs: 0.25}
    CaseBase(CARS, similarity=measures).save(tmp_path / "cars")
    with pytest.raises(InputError, match="km was a function"):
        CaseBase.load(tmp_path / "cars")
    assert scores(CaseBase.load(tmp_path / "cars", measures), {"km": 1}, k=1) == {0: 0.25}


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda cars: cars.retrieve({"mak": "Fiat"}), "Did you mean 'make'"),
        (lambda cars: cars.retrieve({"price": 3}), "no value to compare"),
        (lambda cars: cars.retrieve({"km": 3}, 0), "k must be"),
        (lambda cars: cars.retrieve({"km": 3}, where={"make": ("a", "b")}), "Use a list"),
        (lambda cars: cars.revise(-1, {}), "no case -1"),
        (lambda _: CaseBase(CARS, weights={"km": -1}), "weight of km"),
        (lambda _: CaseBase(CARS, similarity={"make": "linear"}), "holds text"),
        (lambda _: CaseBase(CARS, similarity={"km": "gausian"}), "Did you mean 'gaussian'"),
        (
            lambda _: CaseBase(CARS, similarity={"km": ("linear", 0)}),
            "scale of km must be a number above 0",
        ),
        (lambda _: CaseBase(CARS, similarity={"make": {"a": {"b": 2}}}), "similarity table"),
        (lambda _: CaseBase(CARS, similarity={"km": max}).retrieve({"km": 3}), "from 0 to 1"),
        (lambda _: CaseBase({"km": [*range(20), "1O"]}), "holds numbers, but has '1O'"),
    ],
)
def test_errors_name_their_cause(cars, act, message):
    with pytest.raises(InputError, match=message):
        act(cars)


@pytest.mark.parametrize("codes", [[1, 3, 2], [1.0, 3.0, None], [-1, 1, 1], [200, 404, 500] * 3])
def test_class_codes_are_voted_on(codes):
    base = CaseBase({"x": [1.0, 1.1, *[5.0] * (len(codes) - 2)], "kind": codes}, "kind")
    assert base.reuse({"x": 1.04}, 2) == {"kind": codes[0]}
    assert base.explain({"x": 1.06}, 2).data["solution"] == {"kind": codes[1]}


def test_the_user_may_choose_between_a_mean_and_a_vote(tmp_path):
    cases = {"x": [1, 3, 9], "rooms": [1, 3, 2], "rent": [500, 700, 990]}
    assert CaseBase(cases, ["rooms", "rent"]).reuse({"x": 2}, 2) == {"rooms": 1, "rent": 600}
    base = CaseBase(cases, ["rooms", "rent"], combine={"rooms": "mean", "Rent": "vote"})
    base.save(tmp_path / "base")
    assert CaseBase.load(tmp_path / "base").reuse({"x": 2}, 2) == {"rooms": 2, "rent": 500}
    with pytest.raises(InputError, match="'mean' or 'vote'"):
        CaseBase(cases, "rent", combine={"rent": "sum"})


def test_codes_become_measurements_once_a_case_shows_it():
    base = CaseBase({"x": [1, 3], "y": [1, 3]}, "y")
    assert base.reuse({"x": 2}, 2) == {"y": 1}
    base.retain({"x": 9, "y": 7.5})
    assert base.reuse({"x": 2}, 2) == {"y": 2}


def test_the_claims_demo_needs_neither_scikit_learn_nor_numba(python):
    done = python("""
        import sys
        from zoglog.cli import main
        main(["demo", "claims"], standalone_mode=False)
        sys.exit(" ".join({"sklearn", "numba"} & set(sys.modules)) or 0)
    """)
    assert (done.returncode, done.stderr) == (0, "")

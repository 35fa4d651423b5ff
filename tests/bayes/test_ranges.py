import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zoglog import KnowledgeBase
from zoglog.bayes import BayesNet
from zoglog.errors import InputError
from zoglog.ranges import even_cuts
from zoglog.tables import read_table
from zoglog.temporal import DynamicBayesNet

AGES = ("under_18", "from_18_to_65.5", "from_65.5")


@pytest.fixture
def flats():
    random = np.random.default_rng(0)
    area = random.integers(20, 140, 1000)
    rent = 12 * area + random.integers(-90, 90, 1000)
    return {"area": area, "rent": rent, "rooms": area // 35 + 1, "noise": random.normal(size=1000)}


@pytest.fixture
def people():
    net = BayesNet().add("age", AGES)
    return net.add("works", ["yes", "no"], ["age"], [[0.1, 0.9], [0.8, 0.2], [0.3, 0.7]])


def test_measurements_become_ranges_of_one_size_and_get_their_arcs(flats):
    net = BayesNet.learn(flats)
    assert [len(net.states(name)) for name in ("area", "rent", "noise")] == [4, 4, 4]
    assert net.states("rooms") == (1, 2, 3, 4)
    assert not net.d_separated("area", "rent") and net.d_separated("noise", "rent")
    assert list(net.posterior("rent").values()) == pytest.approx([0.25] * 4, abs=0.05)
    assert net.posterior("rent", {"area": 21})[net.states("rent")[0]] > 0.8
    assert net.posterior("rent", {"area": 5000.5})[net.states("rent")[-1]] > 0.8


def test_a_few_dozen_whole_numbers_are_measurements_in_a_small_table(flats):
    assert BayesNet.learn({"area": flats["area"] // 5, "rent": flats["rent"] // 60}).arcs


def test_bins_can_be_chosen(flats):
    assert len(BayesNet.learn(flats, bins=3).states("area")) == 3
    net = BayesNet.learn(flats, bins={"Area": 0, "rent": [900, 500], "rooms": 2})
    assert net.states("area") == tuple(sorted(set(flats["area"].tolist())))
    assert net.states("rent") == ("under_500", "from_500_to_900", "from_900")
    assert net.states("rooms") == ("under_3", "from_3")
    for bins in (-1, 2.5, {"rent": ["x"]}, {"rnet": 2}, {"rent": None}):
        with pytest.raises(InputError):
            BayesNet.learn(flats, bins=bins)


def test_a_value_that_most_rows_have_takes_one_range():
    for sign in (1, -1):
        numbers = sign * np.concatenate([np.zeros(9000), np.arange(1.0, 1001)])
        sizes = np.bincount(np.searchsorted(even_cuts(numbers, 5), numbers, "right"))[::sign]
        assert sizes[1:] == pytest.approx([250] * 4, abs=60)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.integers(2, 9))
def test_no_range_is_empty(values, count):
    net = BayesNet.learn({"x": values}, bins={"x": count}, prior=0)
    assert len(net.states("x")) <= count and net.table("x").min() > 0
    named = [net.state("x", value) for value in sorted(values)]
    assert tuple(dict.fromkeys(named)) == net.states("x")


@pytest.mark.parametrize("extension", ["bif", "xmlbif", "net"])
def test_every_format_keeps_the_ranges(people, tmp_path, extension):
    people.write(tmp_path / f"n.{extension}")
    net = BayesNet.read(tmp_path / f"n.{extension}")
    ages = [-np.inf, 17.99, 18, "65.4", np.float32(65.5), np.inf]
    assert [net.state("age", age) for age in ages] == [each for each in AGES for _ in "ab"]


def test_rows_take_numbers_as_single_queries_do(people, tmp_path):
    (path := tmp_path / "t.csv").write_text("name;Age\nann;17,5\nbob;18\ncy;\ndi;70,25\n")
    right = [0.1, 0.8, 0.4, 0.3]
    masked = np.ma.masked_equal([17, 18, -9, 70], -9)
    for rows in (path, {"age": masked}, {"age": np.array([17.5, 18, np.nan, 70])}):
        assert people.predict_proba(rows, "works")[:, 0] == pytest.approx(right)
    assert people.predict_proba({"age": ["under_18", 18]}, "works")[:, 0] == pytest.approx(
        right[:2]
    )


@pytest.mark.parametrize(
    ("states", "at_one"),
    [(["[0;1[", "[1;2]"], 1), (["(0,1]", "(1, 2]"], 0), (["[0_1]", "(1_2]"], 0)],
)
def test_the_intervals_of_other_programs_take_numbers(states, at_one):
    net = BayesNet().add("x", states).add("y", ["a", "b"], ["x"])
    assert [net.state("x", x) for x in (0.5, 1, 2)] == [states[0], states[at_one], states[1]]
    for outside in (-1, 2.5):
        with pytest.raises(InputError, match=f"row 2.* x has no state '{outside}'"):
            net.predict_proba({"x": np.array([1, outside])}, "y")


def test_overlapping_ranges_take_no_number():
    with pytest.raises(InputError, match="no state"):
        BayesNet().add("x", ["under_5", "from_3"]).state("x", 4)


def test_rules_and_dynamic_networks_take_numbers(people):
    with KnowledgeBase() as kb:
        kb.attach("people", people)
        goal = "probability(people, works=yes, [age=A], P)"
        assert kb.once(goal, A=40.5)["P"] == pytest.approx(0.8)
        assert kb.verify(kb.why(goal, A=40))
        answers = kb.ask_many(goal, [{"A": 3}, {"A": 65.5}])
        assert [answer["P"] for answer in answers] == pytest.approx([0.1, 0.3])
    ageing = DynamicBayesNet(BayesNet().add("age_0", AGES))
    assert ageing.most_likely_path([{"age": 3}, {"age": 70}]) == {"age": [AGES[0], AGES[2]]}


def test_the_commands_take_numbers(cli, flats, tmp_path):
    rows = "".join(f"{area},{rent}\n" for area, rent, *_ in read_table(flats).rows())
    (table := tmp_path / "t.csv").write_text(f"area,rent\n{rows}")
    net = tmp_path / "n.bif"
    cli("bayes", "learn", table, "--bins", "area=3", "--cuts", "rent=800", "-o", net)
    answer = json.loads(cli("bayes", "query", net, "rent", "-e", "area=130", "--json").stdout)
    assert answer["posteriors"]["rent"]["from_800"] > 0.99
    assert cli("bayes", "learn", table, "--bins", "many").exit_code == 2


@pytest.mark.parametrize("form", ["memory", "file"])
def test_a_stray_word_among_measurements_is_refused_until_it_is_declared(form, tmp_path):
    table = {"age": [*range(20, 80), "unknown"], "old": [0] * 30 + [1] * 31}
    if form == "file":
        rows = "".join(f"{age},{old}\n" for age, old in zip(*table.values(), strict=True))
        (table := tmp_path / "ages.csv").write_text("age,old\n" + rows)
    with pytest.raises(InputError, match=r"'age'.*'unknown'.*missing="):
        BayesNet.learn(table)
    assert BayesNet.learn(table, missing="unknown").states("age") == ("under_50", "from_50")
    assert len(BayesNet.learn(table, text="age").states("age")) == 61
    assert len(BayesNet.learn({"children": [*range(9), "9+"] * 5}).states("children")) == 10


def test_a_rule_may_ask_about_a_raw_number():
    with KnowledgeBase() as kb:
        net = BayesNet().add("age", ["under_50", "from_50"], table=[0.25, 0.75])
        kb.attach("net", net.add("ill", ["yes", "no"], table=[0.5, 0.5]))
        goal = "probability(net, age=30, [ill=I], P)"
        assert kb.ask_many(goal, [{"I": "yes"}, {"I": "no"}] * 20) == [{"P": 0.25}] * 40
        assert kb.verify(why := kb.why(goal, I="yes"))
        assert why.data["probability"] == 0.25

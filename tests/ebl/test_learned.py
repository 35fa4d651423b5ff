"""Rules in use: when they fire, retire, are forgotten, saved and loaded."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from zoglog import KnowledgeBase, ZoglogError
from zoglog.errors import InputError, ZoglogWarning

FORMATS = Path(__file__).parent / "formats"
CLAUSES = [
    "size(X, S) :- weight(X, W), band(W, S).",
    "band(W, heavy) :- W > 10.",
    "band(W, light) :- W > 0.",
]
FACTS = "weight(anvil, 50). weight(pen, 1). weight(air, 0)."
GOALS = ["size(anvil, S)", "size(pen, S)"]


def theory(clauses=CLAUSES):
    return "\n".join([":- learnable(size(+, -)).", *clauses])


def base(clauses=CLAUSES, **options):
    kb = KnowledgeBase(**options)
    kb.tell(theory(clauses), name="rules")
    kb.tell(FACTS)
    return kb


def learned(**options):
    kb = base(**options)
    kb.learn(GOALS, keep="all", complete=False)
    assert len(kb.learned) == 2
    return kb


def sizes(kb, thing):
    return [answer["S"] for answer in kb.ask("size(X, S)", X=thing)]


@pytest.mark.parametrize("sandbox", [False, True])
def test_a_learnable_call_is_once_before_and_after_learning(sandbox):
    for kb in (base(sandbox=sandbox), learned(sandbox=sandbox)):
        assert [sizes(kb, thing) for thing in ("anvil", "pen", "air")] == [["heavy"], ["light"], []]
        assert kb.holds("size(anvil, light)")
        assert len(list(kb.ask("size(X, S)"))) == 1
        assert kb.verify(kb.why("size(pen, S)"))


def test_a_learnable_call_is_once_in_the_directives_of_its_file():
    kb = KnowledgeBase()
    kb.tell(":- learnable(p(-)). p(1). p(2). :- forall(p(X), assertz(seen(X))).")
    assert len(list(kb.ask("seen(X)"))) == 1


def test_enumeration_of_other_predicates_is_untouched():
    kb = KnowledgeBase()
    kb.tell("p(X) :- q(X). p(X) :- q(X). q(a). q(b).")
    kb.learn(["p(a)"], keep="all")
    assert kb.holds("p(b)")
    assert sum(rule.hits for rule in kb.learned) == 1
    assert len(list(kb.ask("p(a)"))) == 2


CHANGES = {
    "added": [*CLAUSES, "band(_, none)."],
    "removed": CLAUSES[:2],
    "changed": [CLAUSES[0], "band(W, heavy) :- W > 99.", CLAUSES[2]],
    "reordered": [CLAUSES[0], CLAUSES[2], CLAUSES[1]],
}


@pytest.mark.parametrize("change", CHANGES)
def test_changing_an_unfolded_predicate_retires_rules(change, tmp_path):
    kb, fresh = learned(), base(CHANGES[change])
    kb.learned.save(tmp_path / "rules.pl")
    kb.tell(theory(CHANGES[change]), name="rules")
    assert not kb.learned
    with pytest.warns(ZoglogWarning, match="size/2 were learned from other clauses"):
        assert fresh.learned.load(tmp_path / "rules.pl") == 0
    for thing in ("anvil", "pen", "air"):
        assert sizes(kb, thing) == sizes(fresh, thing)


def test_changing_facts_or_loading_the_same_clauses_does_not():
    kb = learned()
    kb.retract("weight(anvil, _)")
    kb.add_facts("weight", [("anvil", 2), ("ship", 900)])
    kb.tell(theory(), name="rules")
    with pytest.raises(ZoglogError):
        kb.tell("band(_, none). :- fail.")
    assert (sizes(kb, "anvil"), sizes(kb, "ship")) == (["light"], ["heavy"])
    assert [rule.hits for rule in kb.learned] == [1, 1]


def test_a_change_in_the_middle_of_a_query_is_seen_at_once():
    for change in ("asserta(band(_, odd))", "retractall(band(_, heavy)), assertz(band(50, odd))"):
        kb = base([":- dynamic band/2.", *CLAUSES])
        kb.learn(GOALS, keep="all")
        kb.retract("weight(pen, _)")
        answer = kb.once(f"size(anvil, A), {change}, size(anvil, B)")
        assert answer == {"A": "heavy", "B": "odd" if "asserta" in change else "light"}
        assert not kb.learned


def test_without_its_declaration_a_predicate_enumerates_again():
    kb = learned()
    kb.tell("\n".join(CLAUSES), name="rules")
    assert sizes(kb, "anvil") == ["heavy", "light"]


def test_a_learnable_predicate_may_be_named_like_a_library_one():
    kb, other = KnowledgeBase(), KnowledgeBase()
    kb.tell(
        ":- learnable([plus(+, +, -), last(+, -)]). plus(A, B, C) :- C = A+B. last(A, B) :- B=A."
    )
    kb.learn(["plus(1, 2, C)", "last(a, B)"], keep="all")
    assert kb.holds("plus(1, 2, C), C == 1+2, last(q, q)")
    assert other.once("plus(1, 2, C), last([1, 2], L)") == {"C": 3, "L": 2}


def test_a_learnable_predicate_without_clauses_is_unknown():
    kb = KnowledgeBase()
    kb.tell(":- learnable(sise(+, -)).")
    with pytest.raises(ZoglogError, match="sise/2"):
        kb.holds("sise(a, _)")


@pytest.mark.parametrize("modes", ["size/2", "size(+, ?)", "X", "atom(+)"])
def test_bad_modes_are_refused(modes):
    with pytest.raises(InputError, match="for each input"):
        KnowledgeBase().tell(f":- learnable({modes}).")


def test_forget_drops_rules_that_did_not_fire_in_the_last_queries():
    kb = learned()
    for thing in ["pen"] + ["anvil"] * 4:
        sizes(kb, thing)
    assert kb.forget(unused_for=5) == 0
    sizes(kb, "air")
    assert kb.forget(unused_for=5) == 1
    assert [(rule.hits, "heavy" in rule.text) for rule in kb.learned] == [(4, True)]
    assert sizes(kb, "pen") == ["light"]
    with pytest.raises(InputError, match="at least 0"):
        kb.forget(unused_for=-1)


def test_learning_and_profiling_do_not_count_as_queries():
    kb = learned()
    kb.learn(GOALS * 3, complete=False)
    kb.profile(GOALS)
    kb.learned.add(kb.generalize("size(pen, S)"))
    assert [(rule.hits, rule.unused_for) for rule in kb.learned] == [(0, 0), (0, 0)]


def test_rules_pickle_with_their_base():
    kb = pickle.loads(pickle.dumps(learned()))
    assert sizes(kb, "anvil") == ["heavy"]
    assert sorted(rule.hits for rule in kb.learned) == [0, 1]


def test_threads_get_right_answers_while_rules_come_and_go():
    kb = base()
    with ThreadPoolExecutor(4) as pool:
        askers = [pool.submit(lambda: {tuple(sizes(kb, "pen")) for _ in range(300)}) for _ in "abc"]
        for _ in range(10):
            kb.learn(GOALS, keep="all")
            kb.learned.clear()
    assert [asker.result() for asker in askers] == [{("light",)}] * 3


def test_rules_of_a_module_file_load_into_another_base(tmp_path):
    (tmp_path / "m.pl").write_text(f":- module(m, [size/2]).\n{theory()}\n{FACTS}\n")
    kb, other = KnowledgeBase(tmp_path / "m.pl"), KnowledgeBase(tmp_path / "m.pl")
    kb.learn(GOALS, keep="all", complete=False)
    kb.learned.save(tmp_path / "rules.pl")
    assert other.learned.load(tmp_path / "rules.pl") == 2
    assert sizes(other, "anvil") == ["heavy"]
    assert sum(rule.hits for rule in other.learned) == 1


def test_format_1_loads():
    kb = base()
    assert kb.learned.load(FORMATS / "learned-1.pl") == 2
    assert list(map(str, kb.learned)) == list(map(str, learned().learned))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("heavy", "light", r"rules.pl:\d+: .*edited"),
        ("zoglog_learned(1).", "zoglog_learned(2).", "Upgrade"),
        ("zoglog_learned(1).", "", "not a file of learned rules"),
        ("zoglog_learned(1).", "zoglog_learned(1).\n:- assertz(ran).", "edited"),
        ("[p1", "[p0", "edited"),
        ("heavy)", "heavy", r"rules.pl:\d+: Syntax error"),
    ],
)
def test_an_edited_file_is_refused_and_runs_nothing(old, new, cause, tmp_path):
    (tmp_path / "rules.pl").write_text((FORMATS / "learned-1.pl").read_text().replace(old, new))
    kb = base()
    with pytest.raises(InputError, match=cause):
        kb.learned.load(tmp_path / "rules.pl")
    assert not kb.learned
    assert not kb.holds("current_predicate(ran/0)")


@pytest.mark.filterwarnings("ignore::zoglog.errors.ZoglogWarning")
def test_a_damaged_file_loads_rightly_or_is_refused(tmp_path):
    rng, text, kb = random.Random(0), (FORMATS / "learned-1.pl").read_text(), base()
    refused = 0
    for _ in range(200):
        at = rng.randrange(len(text))
        damaged = text[:at] + rng.choice(["", *"01X_.,()[]'-+"]) + text[at + rng.randint(0, 3) :]
        (tmp_path / "rules.pl").write_text(damaged)
        try:
            kb.learned.load(tmp_path / "rules.pl")
        except ZoglogError:
            refused += 1
        assert [sizes(kb, thing) for thing in ("anvil", "pen", "air")] == [["heavy"], ["light"], []]
        kb.learned.clear()
    assert refused > 50


def test_format_1_loads_where_more_is_now_known_to_be_pure():
    kb = KnowledgeBase()
    kb.tell(""":- learnable(size(+, -)).
        size(box(W, H), A) :- A is W * H.
        size(parts(L), A) :- total(L, A).
        total(L, A) :- sumlist(L, A).""")
    assert kb.learned.load(FORMATS / "learned-1-sumlist.pl") == 1
    assert kb.once("size(box(2, 4), A)") == {"A": 8}

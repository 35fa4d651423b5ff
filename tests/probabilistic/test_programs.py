"""Programs as ProbLog's users write them, and what goes wrong in them."""

import gzip
import json
import pickle
import subprocess
import sys

import pytest

from zoglog import Explanation, KnowledgeBase, ZoglogError
from zoglog.bayes import BayesNet
from zoglog.errors import InputError, LimitError, TimeLimitError, VerificationError

COINS = "0.5::heads(N) :- between(1, 3, N).\n"


def base(text, **options):
    kb = KnowledgeBase(**options)
    kb.tell(text)
    return kb


def clique(size):
    return (
        f"0.3::met(A, B) :- between(1, {size}, A), between(1, {size}, B), A =\\= B.\n"
        "knows(A, B) :- met(A, B).\n"
        "0.5::knows(A, C) :- knows(A, B), knows(B, C), A \\= C.\n"
        "query(knows(1, 2))."
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.5::a. 0.5::a. query(a).", {"a": 0.75}),
        ("0.2::a; 0.3::b. 0.2::a; 0.3::b. query((a, b)).", {"a,b": 0.12}),
        ("d(1). d(2). 0.5::a :- d(_). query(a).", {"a": 0.75}),
        ("0.5::b. 0.5::c. 0.4::a :- b ; c. query(a).", {"a": 0.3}),
        ("0.5::a(_). b :- a(1), a(2), a(1). query(b).", {"b": 0.25}),
        ("n(4). 1/N::a :- n(N). P::b(P). query(a). query(b(0.1)).", {"a": 0.25, "b(0.1)": 0.1}),
        ("b <- not a. 0.2::a. query(b).", {"b": 0.8}),
        ("0.4::a. c. 0.5::\\+c :- a. query(c).", {"c": 0.8}),
        ("0.5::a(1). query(a(2)). query(a(X)) :- member(X, [1]).", {"a(1)": 0.5, "a(2)": 0}),
        (COINS + "none :- \\+ heads(_). query(none).", {"none": 0.125}),
        (COINS + "all :- forall(member(N, [1, 2]), heads(N)). query(all).", {"all": 0.25}),
        (COINS + "all :- maplist(heads, [1, 2, 3]). query(all).", {"all": 0.125}),
        (COINS + "s(X) :- ( heads(1) -> X = y ; X = n ). query(s(_)).", {"s(n)": 0.5, "s(y)": 0.5}),
        (COINS + "two :- findall(N, heads(N), [_, _]). query(two).", {"two": 0.375}),
        (
            "0.3::p(b). 0.2::p(a). 0.4::p(b). q :- findall(X, p(X), [b, a, b]), p(b). query(q).",
            {"q": 0.024},
        ),
        (
            "0.5::e(2). e(1) :- e(2). e(2) :- e(1). q :- findall(X, e(X), [1, 2]). query(q).",
            {"q": 0.5},
        ),
        (COINS + "s :- once(heads(N)), N =:= 2. query(s).", {"s": 0.25}),
        (COINS + "s :- include(heads, [3, 1, 2], [3, 2]). query(s).", {"s": 0.125}),
        ("0.5::add(X, A, B) :- B is A + X. s :- foldl(add, [1, 2], 0, 3). query(s).", {"s": 0.25}),
        (COINS + "s :- aggregate_all(sum(N), heads(N), 3). query(s).", {"s": 0.25}),
        (COINS + "s :- setof(N, heads(N), [2|_]). query(s).", {"s": 0.25}),
        (COINS + "s :- catch(heads(1), _, true). query(s).", {"s": 0.5}),
        (COINS + "s :- subquery(heads(1), P), P > 0.4, heads(2). query(s).", {"s": 0.5}),
        (COINS + "d :- select_weighted(i, [1, 3], [x, y], y, _). query(d).", {"d": 0.75}),
        (COINS + "evidence(heads(N)) :- between(1, 2, N). query(heads(2)).", {"heads(2)": 1}),
        (  # what is certain is tabled too, and its negations end a search
            "e(1, 2). e(2, 1). r(X, Y) :- r(X, Z), e(Z, Y). r(X, Y) :- e(X, Y). "
            "has(X, [X|_]). has(X, [_|T]) :- has(X, T). 0.5::open(_). "
            "walk(X, _) :- X == 2, r(X, X). walk(X, Seen) :- e(X, Y), \\+ has(Y, Seen), "
            "open(Y), walk(Y, [Y|Seen]). query(walk(1, [1])).",
            {"walk(1,[1])": 0.5},
        ),
        (
            "0.5::cut(a). site(a). site(b). ok(X) :- \\+cut(X), site(X). any :- ok(_). "
            "b :- ok(b). query(ok(_)). query(any). query(b).",
            {"ok(a)": 0.5, "ok(b)": 0.5, "any": 0.5, "b": 1},
        ),
        (
            "0.5::c. p(X) :- var(X), X = 1, c. q :- p(_), \\+ p(1). query(q). query(p(1)).",
            {"q": 0.5, "p(1)": 0},
        ),
        (
            "0.5::b. 0.5::c. 0.4::a :- b ; c. two :- findall(x, a, [_, _]). query(two).",
            {"two": 0.1},
        ),
        ("0.5::m(1, 2). m(2, 3). w(X) :- m(X, Y), \\+ w(Y). query(w(2)).", {"w(2)": 1}),
        (":- decimals(exact). 0.1::a; 0.2::b; 0.7::c. query(a).", {"a": 0.1}),
        (":- module(m, [a/0, query/1]). 0.5::b. a :- b. query(a).", {"a": 0.5}),
    ],
)
def test_a_program_means_what_it_does_in_problog(text, expected):
    assert base(text).probabilities() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.\n1.5::b.", r"told:2: The probability 1.5 is not between 0 and 1"),
        ("a.\n0.6::b; 0.6::c.", r"told:2: .* sum to 1.2"),
        ("p(-1).\nP::b :- p(P). query(b).", r"told:2: The probability -1 is not between"),
        ("p(0.6).\nP::b; P::c :- p(P). query(b).", r"told:2: .* sum to 1.2"),
        ("a.\n0.5::b; c.", r"told:2: Each head of a disjunction needs a probability"),
        ("0.5::a(_). query(a(_)).", r"told:1: The uncertain head a\(A\) still has a variable"),
        (
            "0.5::c. a :- c, \\+b. b :- d. d :- a. query(a).",
            r"a depends .* \\\+b, which needs d, which needs a",
        ),
        ("0.5::c. a :- \\+b. b :- \\+a. query(a).", r"a depends on its own negation"),
        (
            "0.5::a. 0.5::c. b :- a. evidence(c). evidence(a). evidence(\\+b). query(a).",
            r": a and \\\+b cannot",
        ),
        ("0.5::a. evidence(a). evidence(a, false). query(a).", r"both a and \\\+a"),
        ("0.5::a(1). evidence(a(_)). query(a(1)).", r"evidence a\(_\) has a variable"),
        ("0.5::a. b :- a, !. query(b).", r"a is uncertain, .* has a cut"),
        ("0.5::a. b :- a, writenl(a). query(b).", r"ProbLog's writenl/1"),
        ("0.5:a.", r"told:1: .*two colons: 0.5::a"),
        ("a(_):0.5 ; b:0.5 :- c.", r"told:1: .*two colons: 0.5::a\(_\)"),
        (":- use_module(library(cut)).", r"told:1: .*ProbLog's library\(cut\)"),
        (":- use_module(library(db)). 0.5::a.", r"told:1: .*ProbLog's library\(db\)"),
        ("a.\nx ~ normal(0, 1).", r"told:2: .*ProbLog's distributions"),
        ("0.5::a. x~normal(0, 1) :- a.", r"told:1: .*ProbLog's distributions"),
        ("0.5::a. b :- catch(a, _, fail), !. query(b).", r"a is uncertain, .* has a cut"),
        ("?::a.", r"told:1: .*ProbLog's decision"),
        ("normal(0, 1)::a.", r"told:1: The probability normal\(0,1\) is not a number"),
        ("t(_)::a. query(a).", r"told:1: This t\(_\) has no value yet"),
        ("0.5::a.", r"nothing to ask"),
    ],
)
def test_an_error_names_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        base(text).probabilities()


@pytest.mark.parametrize("ask", ["holds", "once", "why", "count"])
@pytest.mark.parametrize(
    "goal", ["wet", "\\+ wet", "dry", "safe", "catch(safe, error(_, _), true)"]
)
def test_an_uncertain_fact_is_never_simply_true(ask, goal):
    kb = base("0.3::rain. 0.5::luck(_). wet :- rain. dry. \\+dry :- rain.")
    kb.tell("safe :- catch(wet, _, fail).")
    with pytest.raises(InputError, match=r"is uncertain.*prob/2"):
        getattr(kb, ask)(goal)
    for name in ("wet", "luck"):
        with pytest.raises(InputError, match="prob/2"):
            kb.derive(name)


def test_a_base_without_uncertain_clauses_has_none_of_their_syntax():
    kb = base("% 0.3::a.\nsign('::'). prob(own, 1).")
    assert not kb.holds("member(O, [::, <-, not]), current_op(_, _, O)")
    assert kb.once("prob(A, B)") == {"A": "own", "B": 1}
    assert base(":- op(200, xfy, ::). 0.3::a.").once("P::a") == {"P": 0.3}
    with pytest.raises(InputError):
        kb.tell("0.3::a. b(.")
    assert not kb.holds("current_op(_, _, ::)")


def test_given_evidence_replaces_the_programs():
    kb = base("0.2::a. 0.5::b. c :- a ; b. evidence(c). sure(P) :- prob(b, P).")
    assert kb.probabilities("b")["b"] == kb.once("sure(P)")["P"] == pytest.approx(0.5 / 0.6)
    assert kb.probabilities("b", evidence={}) == {"b": 0.5}
    assert kb.once("prob(b, [c, \\+ a], P)") == {"P": 1}
    assert kb.once("prob(b, E, P)", E={"c": True, "a": False}) == {"P": 1}
    assert kb.verify(kb.why("prob(b, [c=true, a=false], 1.0)"))


def test_the_reasons_of_a_ground_goal_are_not_given_for_another_call():
    kb = base("0.5::cut(a). ok(X) :- \\+ cut(X), member(X, [a, b]).")
    why = kb.why("prob(ok(X), P), X == b")
    assert "prob(ok(b), 0.5)" in str(why)
    assert "100%" not in str(why)
    assert kb.verify(why)


def test_answers_follow_changes_and_survive_pickling():
    kb = base("0.2::a(1). 0.4::a(2). likely(X) :- prob(a(X), P), P > 0.3.")
    assert kb.derive("likely").rows("likely") == [(2,)]
    with kb.suppose():
        kb.tell("0.5::a(1).")
        assert kb.probabilities("a(1)") == {"a(1)": 0.6}
    copy = pickle.loads(pickle.dumps(kb))
    assert kb.retract("_::a(2)") == 1
    assert kb.derive("likely").rows("likely") == []
    copy.tell("0.5::a(3).")
    assert copy.probabilities("a(X)") == {"a(1)": 0.2, "a(2)": 0.4, "a(3)": 0.5}


def test_a_column_or_a_model_supplies_the_probability(examples):
    kb = base(
        "0.3::stress(P) :- person{id: P}. R::ill(P) :- person{id: P, risk: R}.\n"
        "P::theft :- probability(net, 'burglary'=_, [], P), P < 0.5."
    )
    with pytest.warns(match="missing"):
        kb.add_facts("person", {"id": ["a", "a", "b"], "risk": [0.5, 0.2, None]})
    assert kb.probabilities(["stress(a)", "ill(a)"]) == {"stress(a)": 0.51, "ill(a)": 0.6}
    with pytest.raises(InputError, match=r"told:1: The probability is missing: .*column risk"):
        kb.probabilities("ill(b)")
    kb.add_facts("person", {"id": ["c", "d"], "risk": [12, 12]})
    with pytest.raises(InputError, match=r"told:1: person row 5: The probability 12 is not"):
        kb.probabilities("ill(d)")
    net = BayesNet.read(examples / "burglary" / "burglary.bif")
    kb.attach("net", net)
    assert kb.probabilities("theft")["theft"] == pytest.approx(
        min(net.posterior("burglary").values())
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("ship{supplier: S, risk: R}", 0.75),
        ("ship(_, S, R)", 0.75),
        ("ship{supplier: S, risk: R}, \\+ ship{id: 3}", 0.75),
        ("bagof(X, ship{supplier: S, risk: X}, [R, R])", 0.5),
    ],
)
def test_each_row_is_a_choice_however_its_columns_are_named(body, expected):
    kb = base(f"R::late(S) :- {body}.")
    kb.add_facts("ship", {"id": [1, 2], "supplier": ["acme"] * 2, "risk": [0.5] * 2})
    assert kb.probabilities("late(acme)") == {"late(acme)": expected}


def test_a_sandbox_judges_what_is_asked_and_what_is_given():
    kb = base("0.5::a. out :- shell(true). r(P) :- prob(a, P).", sandbox=True)
    assert kb.once("r(P)") == {"P": 0.5}
    for refused in (
        lambda: kb.probabilities("out"),
        lambda: kb.holds("prob(a, [out], _)"),
        lambda: kb.holds("prob(system:shell(true), _)"),
        lambda: kb.tell("term_expansion(_, _) <- true."),
    ):
        with pytest.raises(ZoglogError, match="sandbox"):
            refused()


def test_why_shows_proofs_and_influences_and_verify_checks_them(tmp_path):
    kb = base(
        "0.9::e(a, b).\n0.5::e(b, c).\n0.2::e(a, c).\n"
        "p(X, Y) :- e(X, Y) ; e(X, Z), p(Z, Y).\n"
        "ok :- prob(p(a, c), P), P > 0.5."
    )
    why = kb.why("ok")
    first, second, moving = why.children[0].children
    assert [(s.goal, s.source) for s in first.children] == [
        ("e(a, b)", "told:1"),
        ("e(b, c)", "told:2"),
    ]
    assert [first.data["probability"], second.data["probability"]] == pytest.approx([0.45, 0.2])
    assert moving.children[0].goal == "e(b, c)"
    assert moving.children[0].data["if_true"] == pytest.approx(0.92)
    why.save(path := tmp_path / "why.json")
    saved = path.read_text()
    assert kb.verify(Explanation.read(path))
    for true, forged in (("0.92", "0.93"), ("45.0%", "46.0%"), ("told:2", "told:3")):
        assert true in saved
        path.write_text(saved.replace(true, forged))
        with pytest.raises(VerificationError):
            kb.verify(Explanation.read(path))
    failure = kb.why("prob(p(a, c), 0.5)")
    assert failure.reason.endswith("is 56.0%, but 0.5 was needed")
    assert kb.verify(failure)
    kb.tell("0.1::e(a, c).")
    with pytest.raises(VerificationError):
        kb.verify(why)


def test_what_is_too_dear_is_refused_and_can_be_sampled():
    kb = base(clique(6))
    with pytest.raises(LimitError, match=r"too dear.*samples="):
        kb.probabilities(memory_mb=10)
    for ask in (kb.probabilities, lambda **limit: kb.holds("prob(knows(1, 2), _)", **limit)):
        with pytest.raises(TimeLimitError):
            ask(timeout=0.2)
    estimate = kb.probabilities(samples=2000)["knows(1,2)"]
    assert not isinstance(estimate, float)
    assert str(estimate).startswith("about")
    assert estimate == kb.probabilities(samples=2000)["knows(1,2)"]


def test_endless_grounding_stops():
    with pytest.raises(TimeLimitError):
        base("0.5::n(0). n(Y) :- n(X), Y is X + 1.").probabilities("n(X)", timeout=0.2)


def test_very_unlikely_evidence_is_not_impossible():
    kb = base(
        "0.5::a. 0.001::seen(N) :- a, between(1, 120, N). "
        "0.002::seen(N) :- \\+a, between(1, 120, N). "
        "evidence(seen(N)) :- between(1, 120, N)."
    )
    assert kb.probabilities("a")["a"] == pytest.approx(2.0**-120, rel=1e-9, abs=0)


def test_the_smallest_programs_need_neither_numba_nor_numpy():
    code = (
        "import sys, zoglog; kb = zoglog.KnowledgeBase(); kb.tell('0.5::a. b :- a.');"
        "assert kb.probabilities('b') == {'b': 0.5} and kb.verify(kb.why('prob(b, _)'));"
        "assert not {'numba', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_command_prints_json_and_tables(cli, examples, tmp_path):
    rules = examples / "outage" / "outage.pl"
    printed = json.loads(cli("prob", rules, "-q", "weather(W)", "--json").stdout)
    assert printed == {"weather(calm)": 0.9, "weather(stormy)": 0.1}
    denied = cli("prob", rules, "-q", "weather(calm)", "-e", "weather(stormy)=No").stdout
    assert denied == "weather(calm): 1\n"
    assert cli("prob", rules, "--samples", "100", "-o", tmp_path / "p.csv").exit_code == 0
    assert (tmp_path / "p.csv").read_text().startswith("goal,estimate,error,samples")
    world = json.loads(cli("prob", rules, "--most-probable", "--json").stdout)
    assert not any(world["goals"].values())
    assert cli("prob", rules, "-q", "cut(nowhere, _)").exit_code == 1
    assert cli("prob", rules, "-e", "weather(foggy)").exit_code == 2


@pytest.mark.parametrize(
    "name",
    ["bn_hailfinder", "debian_git", "grid_10", "hmm_100", "smokers_20", "transitive_4", "ugrid_5"],
)
def test_the_reference_programs(data, name):
    folder = data / "probabilistic"
    expected = json.loads(gzip.decompress((folder / "expected.json.gz").read_bytes()))[name]
    found = KnowledgeBase(folder / f"{name}.pl").probabilities()
    assert found == pytest.approx(expected["probabilities"], abs=expected["tolerance"])

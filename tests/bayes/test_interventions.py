"""``do=``, and the ranking of variables by what they would tell."""

import json
import pickle

import numpy as np
import pytest

from tests.bayes.oracle import full_joint, marginal, random_evidence, random_net
from zoglog import ZoglogError
from zoglog.bayes import BayesNet, ImpossibleEvidenceError
from zoglog.errors import InputError

RING = {"alarm": "yes"}


def test_effects_equal_pyagrums_do_calculus(tmp_path):
    gum = pytest.importorskip("pyagrum", exc_type=ImportError)
    for seed in range(15):
        net = random_net(seed, zeros=0)
        varied = [name for name in net.variables if len(net.states(name)) > 1]
        if len(varied) < 3:
            continue
        cause, seen, effect = np.random.default_rng(seed).permutation(varied)[:3].tolist()
        net.write(path := tmp_path / "net.bifxml")
        model = gum.CausalModel(gum.loadBN(str(path)))
        do, evidence = {cause: net.states(cause)[1]}, {seen: net.states(seen)[0]}
        for given in ({}, evidence):
            values = {name: str(state) for name, state in (do | given).items()}
            _, theirs, _ = gum.causalImpact(
                model, on={effect}, doing={cause}, knowing=set(given), values=values
            )
            ours = net.posterior(effect, given, do=do)
            assert list(ours.values()) == pytest.approx(theirs.tolist(), abs=1e-5)


def test_every_query_takes_do(burglary):
    quiet = {"john_calls": "no"}
    assert burglary.posteriors(quiet, do=RING)["burglary"]["yes"] == pytest.approx(0.001)
    assert burglary.probability(quiet, do=RING) == pytest.approx(0.1)
    assert burglary.probability({"alarm": "no"}, do=RING) == 0
    assert burglary.joint(["john_calls", "mary_calls"], do=RING)[0, 0] == pytest.approx(0.63)
    assert burglary.most_probable(do=RING)["mary_calls"] == "yes"
    assert burglary.enumerate("john_calls", do=RING).posterior["yes"] == pytest.approx(0.9)
    assert burglary.predict_proba([quiet], "mary_calls", do=RING)[0, 0] == pytest.approx(0.7)
    assert set(burglary.sample(50, do=RING).column("alarm")) == {"yes"}
    estimate = burglary.estimate(do=RING, samples=5000).posteriors
    assert estimate["mary_calls"]["yes"] == pytest.approx(0.7, abs=0.03)
    assert burglary.parents("alarm") and not burglary.intervened(RING).parents("alarm")


def test_an_intervention_replaces_a_tables_column(burglary):
    rows, do = {"alarm": ["no", "yes"], "burglary": ["no", "no"]}, {"alarm": "yes"}
    expected = list(burglary.posterior("john_calls", do=do).values())
    assert np.allclose(burglary.predict_proba(rows, "john_calls", do=do), [expected] * 2)


def test_an_intervention_follows_a_change_to_the_network(burglary):
    assert burglary.posterior("john_calls", do=RING)["yes"] == pytest.approx(0.9)
    assert burglary.posterior("john_calls", do={"alarm": "NO"})["yes"] == pytest.approx(0.05)
    burglary.set_table("john_calls", [[0.6, 0.4], [0.1, 0.9]])
    for net in (burglary, pickle.loads(pickle.dumps(burglary))):
        assert net.posterior("john_calls", do=RING)["yes"] == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("do", "message"),
    [
        ({"alarm": None}, "one state"),
        ({"alarm": [0.5, 0.5]}, "one state"),
        ({"alarm": "loud"}, "no state 'loud'"),
        ({"alarn": "yes"}, "Did you mean 'alarm'"),
        (["alarm"], "must be a dict"),
    ],
)
def test_a_bad_intervention_is_named(burglary, do, message):
    with pytest.raises(InputError, match=message):
        burglary.posterior("john_calls", do=do)


def test_a_finding_cannot_contradict_an_intervention(burglary):
    assert burglary.posterior("burglary", RING, do=RING)["yes"] == pytest.approx(0.001)
    with pytest.raises(ImpossibleEvidenceError, match="alarm = no, but it is set to yes"):
        burglary.posterior("burglary", {"alarm": "no"}, do=RING)


def test_findings_that_only_the_intervention_allows_are_explained():
    net = BayesNet().add("tap", ["off", "on"], table=[1, 0])
    net.add("wet", ["no", "yes"], "tap", [[1, 0], [0.1, 0.9]])
    why = net.explain("tap", {"wet": "yes"}, do={"tap": "on"})
    assert why.children[0].text == "Setting tap to on is what makes the findings possible."


def test_rules_intervene_and_their_proofs_verify(kb, burglary):
    kb.attach("home", burglary)
    kb.tell("""heard(A, P) :- probability(home, john_calls=yes, [do(alarm=A), burglary=no], P).
               loud(A) :- heard(A, P), P > 0.5.""")
    rows = kb.ask_many("heard(A, P)", [{"A": "yes"}, {"A": "no"}] * 20)
    assert [row["P"] for row in rows] == pytest.approx([0.9, 0.05] * 20)
    assert kb.once("probability(home, burglary=yes, [do(alarm=yes)], P)")["P"] < 0.002
    for state in ("yes", "no"):
        why = kb.why("loud(A)", A=state)
        assert why.holds == (state == "yes") and kb.verify(why)
        assert f"If alarm is set to {state}, the probability" in str(why)
    for bad in ("do(alarm=_)", "do(_)", "do(alarm)", "do(alarm=yes), do(alarm=no)"):
        with pytest.raises(ZoglogError):
            kb.once(f"probability(home, burglary=yes, [{bad}], P)")


def test_the_commands(cli, examples, tmp_path):
    def run(command, *more):
        path = examples / "burglary" / "burglary.bif"
        done = cli("bayes", command, path, *more, "--do", "alarm=yes")
        assert done.exit_code == 0, done.output
        return done.stdout

    posteriors = json.loads(run("query", "--json"))["posteriors"]
    assert posteriors["burglary"]["yes"] == pytest.approx(0.001)
    assert run("probability", "-e", "john_calls=yes") == "0.9\n"
    assert "Setting alarm to yes" in run("explain", "mary_calls")
    assert "john_calls = yes" in run("most-probable")
    assert set(json.loads(run("informative", "burglary", "--json"))["bits"].values()) == {0}
    run("draw", "-o", tmp_path / "net.dot")
    assert (tmp_path / "net.dot").read_text().count("->") == 2


def test_information_equals_brute_force(engine):
    def entropy(p):
        return -(p[p > 0] * np.log2(p[p > 0])).sum()

    checked = 0
    for seed in range(40):
        net = random_net(seed)
        evidence = random_evidence(net, seed)
        if not (joint := full_joint(net, evidence)).any():
            continue
        ranking = net.most_informative("v2", evidence)
        hard = {n for n, v in evidence.items() if v is not None and not isinstance(v, list | dict)}
        assert set(ranking) == set(net.variables) - hard - {"v2"}
        assert (np.diff(list(ranking.values())) < 1e-11).all()
        for name, bits in ranking.items():
            pair = marginal(net, joint, "v2", name)
            expected = entropy(pair.sum(0)) + entropy(pair.sum(1)) - entropy(pair)
            assert bits == pytest.approx(expected, abs=1e-10)
            checked += bits > 0
    assert checked > 30

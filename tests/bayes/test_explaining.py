import json
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from tests.bayes.oracle import full_joint, marginal, random_evidence, random_net, star
from zoglog.bayes import BayesNet
from zoglog.sentences import percent


def test_findings_are_ranked_with_their_paths(burglary):
    evidence = {"john_calls": "yes", "earthquake": "yes", "mary_calls": "yes", "alarm": None}
    why = burglary.explain("burglary", evidence, "yes")
    assert why.data["probability"] == burglary.posterior("burglary", evidence)["yes"]
    assert why.children[0].text == (
        "earthquake = yes lowers it from 28.4% to 0.326%, along earthquake → alarm ← burglary."
    )
    assert len(why.children) == 3
    assert burglary.explain("burglary", evidence).data["state"] == "no"
    assert json.dumps(why.to_dict())


def test_shifts_equal_brute_force_and_paths_are_open():
    for seed in range(60):
        net = random_net(seed, zeros=0)
        evidence = random_evidence(net, seed)
        steps = [step.data for step in net.explain("v3", evidence, "a").children]
        now = marginal(net, full_joint(net, evidence), "v3")[0]
        assert [abs(s["shift"]) for s in steps] == sorted(
            (abs(s["shift"]) for s in steps), reverse=True
        )
        for step in steps:
            rest = {name: value for name, value in evidence.items() if name != step["variable"]}
            without = marginal(net, full_joint(net, rest), "v3")[0]
            assert step["shift"] == pytest.approx(now - without, abs=1e-11)
            assert step["paths"] or not step["shift"]
            for path in step["paths"]:
                assert (path[0], path[-1]) == (step["variable"], "v3")
                assert all({(a, b), (b, a)} & set(net.arcs) for a, b in pairwise(path))
                for a, b, c in zip(path, path[1:], path[2:], strict=False):
                    collider = {a, c} <= set(net.parents(b))
                    assert (
                        b in net.ancestors(evidence)
                        if collider
                        else not isinstance(evidence.get(b), str)
                    )


def test_a_screened_off_finding_says_so():
    why = star(1).explain("cause", {"s0": "a", "sure": "a"})
    assert why.children[1].text.startswith("s0 = a adds nothing to the other findings; alone")


def test_a_percentage_never_claims_certainty():
    shown = [percent(p) for p in (0, 1e-9, 0.00123, 0.99999, 1 - 1e-12, 1)]
    assert shown == ["0%", "under 0.0001%", "0.123%", "99.999%", "over 99.9999%", "100%"]


def test_a_drawing_has_bars_and_keeps_names_as_text():
    net = BayesNet().add("<b>&x", ['<i>"', "\\N", ""], table=[0.25, 0.75, 0])
    texts = [text.strip() for text in ElementTree.fromstring(net.svg()).itertext()]
    assert {"<b>&x", '<i>"', "\\N", "25.0%", "75.0%"} <= set(texts)

"""Influence diagrams, solved backwards from the last decision by Bayesian inference.

A utility becomes a binary variable whose probability is its rescaled value, and a solved decision
a variable that follows its policy. Each expected utility is then a posterior.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from zoglog.bayes.coded_net import CodedNet
from zoglog.bayes.d_separation import Trails
from zoglog.bayes.evidence import Evidence, finding_terms, finding_text, soft_findings
from zoglog.bayes.graph import Floats, Graph, Node, make_node
from zoglog.bayes.model import Model
from zoglog.bayes.network import BayesNet
from zoglog.bayes.states import State, States
from zoglog.errors import InputError
from zoglog.explanation import Explanation
from zoglog.files import PathLike
from zoglog.sentences import figure
from zoglog.terms import Term
from zoglog.values import label

__all__ = ["Choice", "InfluenceDiagram", "Policy", "Solution"]

_figure = partial(figure, digits=6)


@dataclass(frozen=True)
class Policy:
    """What to choose, for each joint state that can occur of the `observed` that matter."""

    decision: str
    observed: tuple[str, ...]
    choices: dict[tuple[State, ...], State]

    def __str__(self) -> str:
        if not self.observed:
            return f"{self.decision}: {label(self.choices[()])}"
        rules = [
            f"  if {' and '.join(map(finding_text, self.observed, states))}: {label(option)}"
            for states, option in self.choices.items()
        ]
        return "\n".join([f"{self.decision}:", *rules])


@dataclass(frozen=True)
class Solution:
    """The best policy of each open decision, in their order, and what following them is worth."""

    expected_utility: float
    policies: dict[str, Policy]

    def to_dict(self) -> dict[str, Any]:
        """Return the solution as values that JSON can hold."""
        policies = {
            name: [
                {"given": dict(zip(policy.observed, states, strict=True)), "option": option}
                for states, option in policy.choices.items()
            ]
            for name, policy in self.policies.items()
        }
        return {"expected_utility": self.expected_utility, "policies": policies}

    def __str__(self) -> str:
        worth = f"Expected utility: {_figure(self.expected_utility)}"
        return "\n".join([worth, *map(str, self.policies.values())])


@dataclass(frozen=True)
class Choice:
    """The best option of one decision. `utilities` has the expected utility of every option."""

    decision: str
    option: State
    expected_utility: float
    utilities: dict[State, float]


class InfluenceDiagram(Model):
    """A network with decisions, and with utilities that add up.

    A decision's parents are what is known when it is made, and nothing known is forgotten.
    Evidence may hold findings, and the options of decisions that are already made.
    """

    def add_decision(
        self, name: str, options: Iterable[State], parents: str | Iterable[str] = ()
    ) -> Self:
        """Add a decision that is made knowing its parents."""
        return self._add("decision", name, options, parents, None)

    def add_utility(self, name: str, parents: str | Iterable[str], table: ArrayLike) -> Self:
        """Add a utility. `table` has an axis for each parent."""
        return self._add("utility", name, ["0"], parents, table)

    @property
    def decisions(self) -> tuple[str, ...]:
        """The decisions in the order in which they are made: by the arcs, or else as declared."""
        waiting = {n.name: self.ancestors(n.parents) for n in self.nodes if n.kind == "decision"}
        ordered = []
        while waiting:
            ordered.append(next(d for d, above in waiting.items() if above.isdisjoint(waiting)))
            del waiting[ordered[-1]]
        return tuple(ordered)

    def solve(self, evidence: Evidence | None = None) -> Solution:
        """Return the best policies and their expected utility, given the evidence."""
        return self._solve(self._findings(evidence))

    def best_decision(self, evidence: Evidence | None = None) -> Choice:
        """Compare the options of the next open decision, with the later ones made at their best."""
        findings = self._findings(evidence)
        decision = self._next(findings)
        utilities = {
            option: self._solve({**findings, decision: option}).expected_utility
            for option in self.states(decision)
        }
        best = max(utilities, key=utilities.__getitem__)
        return Choice(decision, best, utilities[best], utilities)

    def value_of_information(
        self, variable: str, decision: str | None = None, evidence: Evidence | None = None
    ) -> float:
        """Return what knowing a chance variable before a decision, by default the next, adds."""
        findings = self._findings(evidence)
        node = self.node(self._next(findings) if decision is None else decision)
        if self.node(variable).kind != "chance":
            raise InputError(f"{variable} is not a chance variable.")
        if node.kind != "decision" or node.name in findings:
            raise InputError(f"{node.name} is not an open decision.")
        decisions = self.decisions
        place, above = decisions.index(node.name), self.ancestors(variable)
        for later in above.intersection(decisions[place:]):
            raise InputError(
                f"{variable} depends on {later}, so it is not known before {node.name}."
            )
        informed = self.copy()
        informed._store([replace(node, parents=tuple(dict.fromkeys((*node.parents, variable))))])
        gain = informed._solve(findings).expected_utility - self._solve(findings).expected_utility
        return max(self._tidy(gain), 0.0)

    def explain(self, evidence: Evidence | None = None) -> Explanation:
        """Explain `best_decision` by the expected utility of each option, best first."""
        findings = self._findings(evidence)
        choice = self.best_decision(findings)
        steps = []
        for option, utility in sorted(choice.utilities.items(), key=lambda each: -each[1]):
            loss = self._tidy(choice.expected_utility - utility)
            text = f"Choosing {label(option)} has an expected utility of {_figure(utility)}"
            text += f", which is {_figure(loss)} less." if loss else "."
            goal = Term("expected_utility", Term("=", choice.decision, option), utility)
            data = {"option": option, "expected_utility": utility, "loss": loss}
            steps.append(Explanation(str(goal), "model", data=data, text=text))
        given = ", ".join(finding_text(*finding) for finding in findings.items())
        text = (
            f"The best option for {choice.decision} is {label(choice.option)}, with an "
            f"expected utility of {_figure(choice.expected_utility)}{given and ', given '}{given}."
        )
        chosen = Term("=", choice.decision, choice.option)
        goal = Term("best_decision", finding_terms(findings), chosen, choice.expected_utility)
        data = {
            "decision": choice.decision,
            "option": choice.option,
            "expected_utility": choice.expected_utility,
        }
        return Explanation(str(goal), "model", steps, data=data, text=text)

    def draw(self, path: PathLike) -> None:
        """Draw the diagram as `.svg`, `.png` or `.dot`."""
        from zoglog.bayes.drawing import picture
        from zoglog.explanation.drawing import save_graph

        save_graph(picture(self), path)

    def _repr_svg_(self) -> str:
        from zoglog.bayes.drawing import picture
        from zoglog.explanation.drawing import graph_svg

        return graph_svg(picture(self))

    def _findings(self, evidence: Evidence | None) -> dict[str, Any]:
        findings = CodedNet(self.nodes).checked(evidence)
        net = Graph.from_nodes(_as_chance(node) for node in self.nodes)
        for name, value in findings.items():
            kind = self.node(name).kind
            if kind == "utility" or (kind == "decision" and isinstance(value, list)):
                raise InputError(f"{name} is a {kind}, which cannot be observed in this way.")
            for cause in sorted(net.ancestors(name)):
                if self.node(cause).kind == "decision" and cause not in findings:
                    raise InputError(
                        f"{name} depends on the decision {cause}. Say which option was chosen."
                    )
        return findings

    def _next(self, findings: Evidence) -> str:
        for decision in self.decisions:
            if decision not in findings:
                return decision
        raise InputError("No decision is open." + " The evidence gives them all." * bool(findings))

    def _solve(self, findings: Evidence) -> Solution:
        nodes = {node.name: _as_chance(node) for node in self.nodes}
        spans = {n.name: float(np.ptp(n.table)) for n in self.nodes if n.kind == "utility"}
        policies, decisions = {}, self.decisions
        for place, decision in reversed(list(enumerate(decisions))):
            if decision not in findings:
                known = {n for each in decisions[: place + 1] for n in (each, *self.parents(each))}
                policies[decision] = self._decide(nodes, spans, decision, known, findings)
        net = self._network(nodes)
        if not spans:
            net.joint([], findings)  # rejects impossible evidence
        total = sum(
            self.table(name).min() + span * net.joint([name], findings)[1]
            for name, span in spans.items()
        )
        return Solution(self._tidy(total), dict(reversed(policies.items())))

    def _decide(
        self,
        nodes: dict[str, Node],
        spans: dict[str, float],
        decision: str,
        known: set[str],
        findings: Evidence,
    ) -> Policy:
        """Find a decision's policy, and make its node follow it. Earlier ones are still random."""
        net = self._network(nodes)
        affected = [name for name in spans if decision in net.ancestors(name)]
        soft = soft_findings(findings)
        hard = findings.keys() - soft
        trails = Trails(net, affected, known | hard, soft)
        matters = known - hard - {decision}
        observed = tuple(name for name in self.variables if name in matters and name in trails)
        family = [nodes[name].states for name in (*observed, decision)]
        chance = net.joint([*observed, decision], findings)
        gain: Floats = np.zeros(chance.shape)
        for name in affected:
            gain += spans[name] * net.joint([*observed, decision, name], findings)[..., 1]
        # The first of the options that tie, up to rounding.
        best = (gain >= gain.max(-1, keepdims=True) * (1 - 1e-13)).argmax(-1)
        nodes[decision] = make_node("chance", family, np.eye(chance.shape[-1])[best])
        choices = {}
        for cell in np.argwhere(chance.any(-1)).tolist():
            states = tuple(each.values[i] for each, i in zip(family, cell, strict=False))
            choices[states] = family[-1].values[best[tuple(cell)]]
        return Policy(decision, observed, choices)

    def _network(self, nodes: dict[str, Node]) -> BayesNet:
        net = BayesNet.from_nodes(nodes.values())
        net.memory_limit = self.memory_limit
        return net

    def _tidy(self, utility: float) -> float:
        """Round off the noise of rescaling, so that 22.5 is not 22.499999999999986."""
        scale = sum(abs(node.table).max() for node in self.nodes if node.kind == "utility")
        return round(float(utility), 13 - int(np.ceil(np.log10(scale or 1)))) + 0.0


def _as_chance(node: Node) -> Node:
    """Return a decision as a random choice, and a utility as a binary variable."""
    if node.kind == "decision":
        return make_node("chance", [node.states], None)
    if node.kind == "utility":
        share = (node.table - node.table.min()) / (np.ptp(node.table) or 1)
        table = np.stack([1 - share, share], -1)
        return Node(node.name, "chance", States(node.name, (0, 1)), node.parents, table)
    return node

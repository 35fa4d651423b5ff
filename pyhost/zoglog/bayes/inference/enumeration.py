"""Inference by enumeration, which keeps every term of its sum for a reader to follow."""

from dataclasses import dataclass
from itertools import product
from math import fsum, prod

from zoglog.bayes.evidence import Evidence, finding_text
from zoglog.bayes.graph import Graph, topological
from zoglog.bayes.states import State
from zoglog.errors import LimitError
from zoglog.values import label

__all__ = ["Enumeration", "Summand", "enumerate_terms"]

MAX_FACTORS = 2_000_000


@dataclass(frozen=True)
class Summand:
    """One term: a state for each hidden variable, and the table entries that it multiplies."""

    hidden: dict[str, State]
    factors: tuple[float, ...]

    @property
    def value(self) -> float:
        """The product of the factors."""
        return prod(self.factors)


@dataclass(frozen=True)
class Enumeration:
    """A posterior as sums of products. `str()` shows the sums term by term."""

    variable: str
    formula: str
    terms: dict[State, list[Summand]]

    @property
    def totals(self) -> dict[State, float]:
        """For each state, its joint probability with the evidence."""
        return {state: fsum(term.value for term in terms) for state, terms in self.terms.items()}

    @property
    def posterior(self) -> dict[State, float]:
        """The totals, normalised."""
        totals = self.totals
        whole = fsum(totals.values())
        return {state: total / whole for state, total in totals.items()}

    def __str__(self) -> str:
        lines, totals = [self.formula], self.totals
        for state, terms in self.terms.items():
            lines += ["", f"{finding_text(self.variable, state)}:"]
            products = [" × ".join(f"{factor:.6g}" for factor in term.factors) for term in terms]
            width = max(map(len, products))
            for index, (term, text) in enumerate(zip(terms, products, strict=True)):
                hidden = ", ".join(finding_text(*each) for each in term.hidden.items())
                lines.append(f"  {'+' if index else ' '} {text:{width}}   {hidden}".rstrip())
            lines.append(f"  = {totals[state]:.6g}")
        lines += ["", f"α = 1 / ({' + '.join(f'{total:.6g}' for total in totals.values())})"]
        lines += [f"{self.variable} = {label(s)}: {p:.6g}" for s, p in self.posterior.items()]
        return "\n".join(lines)


def enumerate_terms(net: Graph, variable: str, findings: Evidence) -> Enumeration:
    """Write out P(variable | findings), over the ancestors of the variables that it names."""
    relevant = net.ancestors([variable, *findings])
    order = topological({name: net.parents(name) for name in net.variables if name in relevant})
    likelihoods = {name: value for name, value in findings.items() if isinstance(value, list)}
    fixed = {n: net.node(n).states.index(v) for n, v in findings.items() if n not in likelihoods}
    if variable in fixed:
        observed = fixed.pop(variable)
        likelihoods[variable] = [float(i == observed) for i in range(len(net.states(variable)))]
    hidden = [name for name in order if name != variable and name not in fixed]
    sizes = [len(net.states(name)) for name in (variable, *hidden)]
    if prod(sizes) * len(order) > MAX_FACTORS:
        raise LimitError(
            f"This sum has {len(hidden)} hidden variables, and too many terms to write out. "
            "The posterior can be computed without it."
        )
    terms: dict[State, list[Summand]] = {state: [] for state in net.states(variable)}
    for cell in product(*map(range, sizes)):
        at = fixed | dict(zip((variable, *hidden), cell, strict=True))
        factors = [float(net.table(n)[tuple(at[m] for m in (*net.parents(n), n))]) for n in order]
        factors += [weights[at[name]] for name, weights in likelihoods.items()]
        summand = Summand({name: net.states(name)[at[name]] for name in hidden}, tuple(factors))
        terms[net.states(variable)[cell[0]]].append(summand)
    given = ", ".join(finding_text(*finding) for finding in findings.items())
    words = [f"P({variable}{given and ' | '}{given}) = α"]
    words += [f"Σ[{', '.join(hidden)}]"] * bool(hidden)
    words += [f"P({n}{' | ' * bool(net.parents(n))}{', '.join(net.parents(n))})" for n in order]
    words += [f"L({name})" for name in likelihoods]
    result = Enumeration(variable, " ".join(words), terms)
    if fsum(result.totals.values()) < 1e-290:
        raise LimitError("The terms of this sum are too small to write out as plain numbers.")
    return result

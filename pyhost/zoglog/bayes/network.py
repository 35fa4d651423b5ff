"""The Bayesian network: the public face of this package. Heavy modules load on first use."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from math import exp, inf
from typing import TYPE_CHECKING, Any, Self

from zoglog.arguments import Seed, generator, number, whole
from zoglog.bayes.coded_net import CodedNet
from zoglog.bayes.d_separation import Trails
from zoglog.bayes.evidence import Evidence
from zoglog.bayes.explaining import explain
from zoglog.bayes.graph import Floats, names
from zoglog.bayes.inference.enumeration import Enumeration, enumerate_terms
from zoglog.bayes.interventions import Actions, forced, refuse_contradiction, settings, with_actions
from zoglog.bayes.model import Model
from zoglog.bayes.states import State
from zoglog.errors import InputError, warn
from zoglog.explanation import Explanation
from zoglog.files import PathLike

if TYPE_CHECKING:
    from zoglog.bayes.inference.exact import Inference
    from zoglog.bayes.inference.sampling import Estimate, Method
    from zoglog.bayes.learning.parameters import Prior
    from zoglog.bayes.learning.scoring import Score
    from zoglog.bayes.learning.structure import Arcs, Strategy
    from zoglog.ranges import Bins
    from zoglog.tables import Table

__all__ = ["BayesNet"]

_INTERVENTIONS = 8  # that stay prepared


class BayesNet(Model):
    """A discrete Bayesian network. Any number of threads may query one at the same time.

    Evidence is a dict. Each value is a state, a likelihood for each state (a list, or a dict by
    state), or None for unobserved. Evidence of probability 0 raises `ImpossibleEvidenceError`.
    `do` sets variables to states from outside, which tells nothing about their causes.

    >>> net = BayesNet().add("rain", ["yes", "no"], table=[0.2, 0.8])
    >>> net = net.add("wet", ["yes", "no"], ["rain"], [[1, 0], [0.25, 0.75]])
    >>> net.posterior("rain", {"wet": "yes"})
    {'yes': 0.5, 'no': 0.5}
    """

    _KINDS = ("chance",)
    _inference: Inference | None = None  # made from the nodes on demand
    _intervened: tuple[tuple[object, BayesNet], ...] = ()  # the latest, ready for more queries

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_inference": None, "_intervened": ()}

    def posterior(
        self, variable: str, evidence: Evidence | None = None, *, do: Actions | None = None
    ) -> dict[State, float]:
        """Return the probability of each state of a variable, given the evidence."""
        inference = self._engine(do, evidence)
        coded = inference.coded
        index = coded.index(variable)
        return coded.distribution(index, inference.marginal(coded.encode(evidence), index).tolist())

    def posteriors(
        self, evidence: Evidence | None = None, *, do: Actions | None = None
    ) -> dict[str, dict[State, float]]:
        """Return the posterior of every variable, the observed ones too."""
        inference = self._engine(do, evidence)
        return inference.coded.distributions(inference.marginals(inference.coded.encode(evidence)))

    def joint(
        self,
        variables: Iterable[str],
        evidence: Evidence | None = None,
        *,
        do: Actions | None = None,
    ) -> Floats:
        """Return the joint posterior of several variables, with an axis for each."""
        inference = self._engine(do, evidence)
        targets = [inference.coded.index(name) for name in names(variables)]
        if len(set(targets)) < len(targets):
            raise InputError("A variable is named twice in a joint posterior.")
        return inference.joint(inference.coded.encode(evidence), targets)

    def probability(self, evidence: Evidence | None = None, *, do: Actions | None = None) -> float:
        """Return the probability of the evidence, which is 0 if it is impossible."""
        logarithm = self.log_probability(evidence, do=do)
        if -inf < logarithm < -708:
            message = "This probability is too small for a float. Use log_probability."
            warn(message)
        return exp(logarithm) if logarithm < 709 else inf

    def log_probability(
        self, evidence: Evidence | None = None, *, do: Actions | None = None
    ) -> float:
        """Return the natural logarithm of `probability`. It does not underflow."""
        inference = self._engine(do)
        return inference.log_probability(inference.coded.encode(evidence))

    def most_probable(
        self, evidence: Evidence | None = None, *, do: Actions | None = None
    ) -> dict[str, State]:
        """Return the likeliest joint state of all the variables, the observed ones too."""
        inference = self._engine(do, evidence)
        coded = inference.coded
        best = inference.most_probable(coded.encode(evidence)).tolist()
        return {each.owner: each.values[i] for each, i in zip(coded.states, best, strict=True)}

    def most_informative(
        self, target: str, evidence: Evidence | None = None, *, do: Actions | None = None
    ) -> dict[str, float]:
        """Rank the unobserved variables by the bits that each is expected to tell of `target`.

        That is its mutual information with the target, given the evidence.
        """
        from zoglog.bayes.inference.information import mutual_information

        inference = self._engine(do, evidence)
        coded = inference.coded
        bits = mutual_information(inference, coded.encode(evidence), coded.index(target))
        ranked = sorted(bits, key=lambda variable: -round(bits[variable], 12))
        return {coded.names[v]: bits[v] for v in ranked if coded.names[v] not in (do or ())}

    def intervened(self, do: Actions) -> Self:
        """Return a copy in which each variable of `do` has that state, whatever its parents."""
        net = self.copy()
        net._store(forced(self.node(name), state) for name, state in settings(self, do).items())
        return net

    def d_separated(
        self, first: str | Iterable[str], second: str | Iterable[str], given: Iterable[str] = ()
    ) -> bool:
        """Tell whether the graph makes two variables, or sets, independent given others."""
        sources, ends, observed = (
            {self.node(name).name for name in names(each)} for each in (first, second, given)
        )
        trails = Trails(self, sources - observed, observed)
        return not any(name in trails for name in ends - observed)

    def enumerate(
        self, variable: str, evidence: Evidence | None = None, *, do: Actions | None = None
    ) -> Enumeration:
        """Return a posterior as a sum that prints term by term."""
        self.posterior(variable, evidence, do=do)  # which rejects impossible evidence
        return enumerate_terms(self._under(do), variable, self._coded.checked(evidence))

    def explain(
        self,
        variable: str,
        evidence: Evidence | None = None,
        state: State = None,
        *,
        do: Actions | None = None,
    ) -> Explanation:
        """Rank the findings by how far each moved a state's probability; by default the likeliest.

        A finding's `shift` is the probability minus what it would be without that finding.
        """
        findings = self._coded.checked(evidence)
        given = partial(self.posterior, variable, do=do)
        why = explain(self._under(do), variable, given, findings, state)
        if not do:
            return why
        return with_actions(why, findings, settings(self, do), partial(self.posterior, variable))

    def predict_proba(
        self, table: Any, target: str, *, do: Actions | None = None, n_jobs: int | None = None
    ) -> Floats:
        """Return the target's posterior for each row of findings: rows x `states(target)`.

        A missing cell is unobserved. The columns of the target and of `do` are ignored.
        """
        from zoglog.bayes.inference.batches import predict_rows

        return predict_rows(self._engine(do), table, target, n_jobs, do or ())

    def log_likelihood(self, table: Any, *, n_jobs: int | None = None) -> Floats:
        """Return the log probability of each row of a table, with missing cells summed out."""
        from zoglog.bayes.inference.batches import weigh_rows

        return weigh_rows(self._engine(), table, n_jobs)

    def sample(self, n: int, *, do: Actions | None = None, random_state: Seed = None) -> Table:
        """Draw `n` independent rows from the network."""
        from zoglog.bayes.coded_rows import decode_rows
        from zoglog.bayes.inference.sampling import Sampler

        coded = self._engine(do).coded
        states, _ = Sampler(coded, generator(random_state)).draw(coded.nothing, whole("n", n))
        return decode_rows(coded, states)

    def estimate(
        self,
        evidence: Evidence | None = None,
        *,
        do: Actions | None = None,
        method: Method = "weighting",
        samples: int = 100_000,
        random_state: Seed = 0,
    ) -> Estimate:
        """Estimate every posterior by sampling: `forward`, likelihood `weighting` or `gibbs`."""
        from zoglog.bayes.inference.sampling import NoSample, Sampler

        inference = self._engine(do, evidence)
        findings = inference.coded.encode(evidence)
        sampler = Sampler(inference.coded, generator(random_state))
        try:
            return sampler.estimate(findings, method, whole("samples", samples, 1))
        except NoSample:
            raise inference.why_no_sample(findings) from None

    def fit(
        self,
        table: Any,
        *,
        prior: Prior = 1.0,
        max_iter: int = 200,
        tol: float = 1e-7,
        random_state: Seed = 0,
    ) -> Self:
        """Replace the tables by those that the rows support, with EM where cells are missing.

        Args:
            table: A column for each variable. A variable without one is hidden.
            prior: A pseudo-count for every cell, or for each variable an array of them.
            max_iter: The most steps of EM.
            tol: EM stops when a step improves the log likelihood by less than this share.
            random_state: Seeds the first tables of hidden variables that have uniform ones.
        """
        from zoglog.bayes.coded_rows import encode_rows, read_findings, require_rows
        from zoglog.bayes.learning.parameters import fit_tables

        coded = self._coded
        rows = encode_rows(coded, require_rows(read_findings(coded.net, table)))
        limits = whole("max_iter", max_iter, 1), number("tol", tol)
        random = generator(random_state)
        self._store(fit_tables(coded, rows, prior, random, self.memory_limit, *limits))
        return self

    @classmethod
    def learn(
        cls,
        table: Any,
        *,
        bins: Bins = None,
        missing: Any = None,
        text: Iterable[str] = (),
        score: Score = "bic",
        ess: float = 1.0,
        search: Strategy = "orders",
        required: Arcs = (),
        forbidden: Arcs = (),
        max_parents: int | None = None,
        restarts: int | None = None,
        prior: Prior = 1.0,
        random_state: Seed = 0,
    ) -> Self:
        """Learn arcs and tables. Each column is a variable, whose states are its sorted values.

        Args:
            table: The rows to learn from. Cells may be missing.
            bins: A column of measurements is cut into ranges, which are its states. This is how
                many, or for some columns a count or the cuts. 0 keeps each value as a state.
            missing: A value, or several, that means "missing" in every column.
            text: Columns whose cells are states, even if most of them look like numbers.
            score: `bic`, or `bdeu` with the equivalent sample size `ess`.
            search: `orders`, or the quicker and less accurate `hill-climbing`.
            required: (parent, child) pairs that must be arcs.
            forbidden: Pairs that must not be. The opposite arc stays allowed.
            max_parents: The most parents of any variable.
            restarts: How many searches follow the first climb: by default 12 of `orders`, or 2 of
                `hill-climbing`. The best result is kept.
            prior: As for `fit`.
            random_state: The same seed and rows give the same network.
        """
        from zoglog.bayes.coded_rows import encode_rows, require_rows
        from zoglog.bayes.learning.parameters import fit_tables
        from zoglog.bayes.learning.structure import learn_arcs
        from zoglog.bayes.learning.variables import column_variables
        from zoglog.tables import read_table

        random = generator(random_state)
        text = list(names(text))
        data = require_rows(read_table(table, missing=missing, text=text))
        unlinked = CodedNet(column_variables(data, bins, text))
        rows = encode_rows(unlinked, data)
        nodes = learn_arcs(
            unlinked,
            rows,
            random,
            score=score,
            ess=ess,
            search=search,
            required=required,
            forbidden=forbidden,
            max_parents=max_parents,
            restarts=restarts,
        )
        coded = CodedNet(nodes)
        return cls.from_nodes(fit_tables(coded, rows, prior, random, cls().memory_limit))

    def score(self, table: Any, score: Score = "bic", *, ess: float = 1.0) -> float:
        """Return the BIC or BDeu of the arcs on complete rows, in nats. Higher is better."""
        from zoglog.bayes.coded_rows import (
            encode_rows,
            read_findings,
            require_complete,
            require_rows,
        )
        from zoglog.bayes.learning.scoring import Scorer

        coded = self._coded
        data = require_rows(read_findings(coded.net, table))
        scorer = Scorer(
            require_complete(coded, data, encode_rows(coded, data)), coded.cards, score, ess
        )
        return sum(scorer.score(v, sum(1 << p for p in above)) for *above, v in coded.families)

    def draw(self, path: PathLike, evidence: Evidence | None = None, *, bars: bool = True) -> None:
        """Draw the network as `.svg`, `.png` or `.dot`, with its posteriors as bars."""
        from zoglog.explanation.drawing import save_graph

        save_graph(self._picture(evidence, bars), path)

    def svg(self, evidence: Evidence | None = None, *, bars: bool = True) -> str:
        """Return what `draw` draws, as an `<svg>` element."""
        from zoglog.explanation.drawing import graph_svg

        return graph_svg(self._picture(evidence, bars))

    def _repr_svg_(self) -> str | None:
        return self.svg(bars=len(self) <= 40) if len(self) <= 300 else None

    def _picture(self, evidence: Evidence | None, bars: bool) -> Any:
        from zoglog.bayes.drawing import picture

        observed = self._coded.checked(evidence)
        return picture(self, self.posteriors(evidence) if bars else None, observed)

    @property
    def _coded(self) -> CodedNet:
        return self._engine().coded

    def _engine(self, do: Actions | None = None, evidence: Evidence | None = None) -> Inference:
        if do is None:
            return self._inference or self._prepare()
        refuse_contradiction(settings(self, do), self._coded.checked(evidence))
        return self._under(do)._engine()

    def _under(self, do: Actions | None) -> BayesNet:
        if do is None or not (key := (settings(self, do), self.revision))[0]:
            return self
        for known, net in self._intervened:
            if known == key:
                return net
        net = self.intervened(do)
        self._intervened = ((key, net), *self._intervened[: _INTERVENTIONS - 1])
        return net

    def _forget(self) -> None:
        self._inference, self._intervened = None, ()

    def _prepare(self) -> Inference:
        from zoglog.bayes.inference.exact import Inference

        revision = self.revision
        inference = Inference(CodedNet(self.nodes), self.memory_limit)
        if revision == self.revision:
            self._inference = inference
        return inference

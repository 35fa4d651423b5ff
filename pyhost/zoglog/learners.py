"""The one list of learners, and of what each offers to rules and to the command line.

``attach``, ``:- model``, the ``zoglog`` command, ``zoglog compile``, the conformance suite and the
check of imports all read it. It holds only names, so that reading it imports no learner.
"""

from importlib import import_module
from typing import Any, NamedTuple

__all__ = ["FAMILIES", "Family", "Model"]


class Model(NamedTuple):
    """A class of model.

    Attributes:
        name: Its name in its family's package.
        adapter: The class of `zoglog.hybrid.adapters` through which rules call it.
        kind: What ``:- model(Name, Kind(File))`` calls it. One that has ``load`` is also learned
            by ``Kind(Table, Target)``.
    """

    name: str
    adapter: str
    kind: str


class Family(NamedTuple):
    """A package of learners.

    Attributes:
        package: Its name in `zoglog`.
        command: Its group of commands, and the module of `zoglog.cli` that defines that.
        models: Its classes of model.
        warm_up: Commands, one a line, that between them run each of its numeric kernels.
        sample_learners: Its functions that learn from what its ``read_sample`` gives. Each is a
            kind for ``:- model`` too.
    """

    package: str
    command: str
    models: list[Model]
    warm_up: str
    sample_learners: tuple[str, ...] = ()

    def find(self, name: str) -> Any:
        """Import the package, and return one of its public names."""
        return getattr(import_module(f"zoglog.{self.package}"), name)


FAMILIES = [
    Family(
        "bayes",
        "bayes",
        [
            Model("BayesNet", "Network", "bayes_net"),
            Model("InfluenceDiagram", "Diagram", "influence_diagram"),
            Model("BayesClassifier", "Predictor", "bayes_classifier"),
        ],
        """
        query {kb}/burglary/burglary.bif -e john_calls=yes
        query {kb}/burglary/burglary.bif -e john_calls=yes --samples 1000
        explain {kb}/burglary/burglary.bif burglary=yes -e john_calls=yes
        most-probable {kb}/burglary/burglary.bif -e john_calls=yes
        predict {kb}/burglary/burglary.bif {kb}/burglary/nights.csv burglary
        sample {kb}/burglary/burglary.bif -n 500 -o {out}/nights.csv
        learn {out}/nights.csv -o {out}/learned.bif
        decide {kb}/roof/roof.net
        """,
    ),
    Family(
        "temporal",
        "temporal",
        [
            Model("HiddenMarkovModel", "Markov", "hmm"),
            Model("DynamicBayesNet", "Dynamic", "dynamic_net"),
            Model("KalmanFilter", "Tracker", "kalman"),
        ],
        """
        path {kb}/umbrella/umbrella.json {kb}/umbrella/week.csv --column seen
        fit {kb}/umbrella/week.csv --column seen --states 2 -o {out}/learned.json
        smooth {kb}/umbrella/spells.bif {kb}/umbrella/office.csv
        smooth {kb}/umbrella/tank.json {kb}/umbrella/tank.csv
        """,
    ),
    Family(
        "automata",
        "dfa",
        [
            Model("Dfa", "Acceptor", "dfa"),
            Model("Mealy", "Transducer", "mealy"),
            Model("Moore", "Transducer", "moore"),
        ],
        """
        learn {kb}/protocol/labelled.txt
        learn {kb}/protocol/labelled.txt --method rpni
        learn {kb}/protocol/labelled.txt --method tolerant
        learn {kb}/protocol/turnstile.csv --mealy
        """,
        sample_learners=("k_testable", "edsm", "rpni"),
    ),
    Family(
        "relevance",
        "relevance",
        [Model("RelevanceClassifier", "Predictor", "relevance")],
        """
        find {kb}/restaurant/visits.csv waits
        predict {kb}/restaurant/visits.csv waits --each {kb}/restaurant/tonight.csv
        """,
    ),
    Family(
        "cases",
        "cases",
        [
            Model("CaseBase", "Precedents", "case_base"),
            Model("CaseRegressor", "Predictor", "case_regressor"),
            Model("CaseClassifier", "Predictor", "case_classifier"),
            Model("ESCBR", "Predictor", "escbr"),
            Model("ESCBRAgents", "Predictor", "escbr_agents"),
        ],
        """
        fit {kb}/flats/flats.csv --target rent -o {out}/rent.model
        explain {out}/rent.model area=62
        retrieve {kb}/flats/flats.csv area=62 --target rent
        cross-validate {kb}/flats/flats.csv --method agents --target rent --folds 2
        cross-validate {kb}/flats/flats.csv --method escbr --target rent --folds 2
        """,
    ),
    Family(
        "neural",
        "neural",
        [
            Model("Perceptron", "Predictor", "perceptron"),
            Model("MultilayerPerceptron", "Predictor", "multilayer"),
        ],
        """
        cross-validate {kb}/engine/readings.csv --method perceptron --folds 2
        fit {kb}/engine/readings.csv --target verdict -o {out}/engine.model
        """,
    ),
]

"""One small model of each class in `zoglog.learners`, and a question to put to it.

The question has one cell that tests vary. A new class of model fails every test that uses
`MODELS` until it has a specimen here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from zoglog.files import bundled
from zoglog.learners import FAMILIES

KB = bundled("kb")
MODELS = {model.name: (family, model) for family in FAMILIES for model in family.models}


@dataclass
class Specimen:
    make: Callable[[type], Any]
    answer: Callable[[Any, Any], Any]  # (model, cell) -> plain values
    explain: Callable[[Any, Any], Any]
    goal: str  # on the model m, with the cell X, and any result in Y
    cells: tuple[Any, Any]  # two that give different answers
    extension: str = ".model"
    change: Callable[[Any], Any] | None = None  # in place, so that the answer to cells[0] changes
    draws: Callable[[Any, Any], Any] | None = None  # (model, seed) -> plain values
    from_table: tuple[str, Callable[[Any, Any], Any]] | None = None  # a file, and a use of it
    exact_symbols: bool = False  # a word has no missing symbol, and its letter case counts


def model_class(name):
    return MODELS[name][0].find(name)


@cache
def fitted(name):
    """Return a model that all tests share, and that none may change."""
    return SPECIMENS[name].make(model_class(name))


def estimator(file, target, column, cells, rest, **parameters):
    def row(cell):
        return {**rest, column: cell}

    def fit(model, table=KB / file):
        return model.fit(table, target)

    def answer(model, cell):
        scores = getattr(model, "predict_proba", None) or getattr(model, "decision_function", None)
        return [use([row(cell)]).tolist() for use in (model.predict, scores) if use]

    def make(kind):
        seeded = {"random_state": 0} if "random_state" in kind().get_params() else {}
        return fit(kind(**parameters | seeded))

    def draws(model, seed):
        return answer(fit(type(model)(**parameters, random_state=seed)), cells[0])

    def change(model):
        from zoglog.tables import read_table

        table = read_table(KB / file)
        columns = {name: table.column(name) for name in table.names}
        fit(
            model,
            columns | {target: [f"{v}!" if type(v) is str else 2 * v for v in columns[target]]},
        )

    features = "".join(f"{name}={value}, " for name, value in rest.items())
    return Specimen(
        make,
        answer,
        lambda model, cell: model.explain(row(cell)),
        f"predicts(m, [{features}{column}=X], Y)",
        cells,
        change=change,
        draws=draws,
        from_table=(file, lambda model, table: model.predict(table).tolist()[:5]),
    )


def flats(**parameters):
    rest = {"area": 62, "rooms": 3, "floor": 2, "lift": "no", "condition": "good"}
    return estimator(
        "flats/flats.csv", "rent", "district", ("harbour", "suburbs"), rest, **parameters
    )


def engine(**parameters):
    rest = {"speed": 4300, "temperature": 100}
    return estimator("engine/readings.csv", "verdict", "oil", ("worn", "fresh"), rest, **parameters)


SPECIMENS = {
    "BayesNet": Specimen(
        lambda kind: kind.read(KB / "burglary/burglary.bif"),
        lambda net, cell: net.posterior("burglary", {"john_calls": cell}),
        lambda net, cell: net.explain("burglary", {"john_calls": cell}),
        "probability(m, burglary=yes, [john_calls=X], Y)",
        ("yes", "no"),
        ".bif",
        change=lambda net: net.set_table("burglary", [0.5, 0.5]),
        draws=lambda net, seed: list(net.sample(200, random_state=seed).rows()),
        from_table=("burglary/nights.csv", lambda net, t: net.predict_proba(t, "alarm").tolist()),
    ),
    "InfluenceDiagram": Specimen(
        lambda kind: kind.read(KB / "roof/roof.net"),
        lambda diagram, cell: diagram.best_decision({"survey": "order", "report": cell}).option,
        lambda diagram, cell: diagram.explain({"survey": "order", "report": cell}),
        "best_decision(m, [survey=order, report=X], _, Y)",
        ("bad", "good"),
        ".net",
        change=lambda diagram: diagram.set_table("roof", [0.99, 0.01]),
    ),
    "HiddenMarkovModel": Specimen(
        lambda kind: kind.read(KB / "umbrella/umbrella.json"),
        lambda hmm, cell: hmm.belief(["umbrella", cell]),
        lambda hmm, cell: hmm.explain(["umbrella", cell]),
        "belief(m, [umbrella, X], rain, Y)",
        ("umbrella", "no_umbrella"),
        ".json",
        change=lambda hmm: hmm.fit([["umbrella", "no_umbrella"] * 5], max_iter=3),
        draws=lambda hmm, seed: hmm.sample(50, seed),
    ),
    "DynamicBayesNet": Specimen(
        lambda kind: kind.read(KB / "umbrella/spells.bif"),
        lambda net, cell: net.filter([{"boots": "yes"}, {"umbrella": cell}])["rain"].tolist(),
        lambda net, cell: net.explain([{"boots": "yes"}, {"umbrella": cell}], "rain"),
        "belief(m, [[boots=yes], [umbrella=X]], rain=yes, Y)",
        ("yes", "no"),
        ".bif",
        change=lambda net: net.fit([{"boots": "yes", "umbrella": "no"}] * 9, max_iter=3),
        from_table=("umbrella/office.csv", lambda net, table: net.log_likelihood(table)),
    ),
    "KalmanFilter": Specimen(
        lambda kind: kind.read(KB / "umbrella/tank.json"),
        lambda kalman, cell: kalman.filter([1.0, cell]).means.tolist(),
        lambda kalman, cell: kalman.explain([1.0, cell]),
        "predicts(m, [inputs=[1.0, X]], Y)",
        (2, 5),
        ".json",
        change=lambda kalman: kalman.fit([0, 90, 10, 80, 0, 70], max_iter=3),
        from_table=("umbrella/tank.csv", lambda kalman, table: kalman.log_likelihood(table)),
    ),
    "Dfa": Specimen(
        lambda kind: kind.from_regex("ab*"),
        lambda dfa, cell: dfa.accepts(["a", cell]),
        lambda dfa, cell: dfa.explain(["a", cell]),
        "accepts(m, [a, X])",
        ("b", "a"),
        ".json",
        exact_symbols=True,
    ),
    "Mealy": Specimen(
        lambda kind: kind(
            {0: {"coin": (1, "open")}, 1: {"push": (0, "shut"), "coin": (1, "no")}}, 0
        ),
        lambda machine, cell: machine.outputs(["coin", cell]),
        lambda machine, cell: machine.explain(["coin", cell]),
        "predicts(m, [inputs=[coin, X]], Y)",
        ("push", "coin"),
        ".dot",
        exact_symbols=True,
    ),
    "Moore": Specimen(
        lambda kind: kind({0: {"coin": 1}, 1: {"push": 0, "coin": 1}}, 0, {0: "shut", 1: "open"}),
        lambda machine, cell: machine.outputs(["coin", cell]),
        lambda machine, cell: machine.explain(["coin", cell]),
        "predicts(m, [inputs=[coin, X]], Y)",
        ("push", "coin"),
        ".dot",
        exact_symbols=True,
    ),
    "RelevanceClassifier": estimator(
        "restaurant/visits.csv",
        "waits",
        "crowd",
        ("empty", "packed"),
        {"hungry": "no", "bar": "yes"},
    ),
    "CaseBase": Specimen(
        lambda kind: kind(KB / "flats/flats.csv", solution="rent"),
        lambda base, cell: base.reuse({"area": 62, "district": cell}),
        lambda base, cell: base.explain({"area": 62, "district": cell}),
        "predicts(m, [area=62, district=X], Y)",
        ("harbour", "suburbs"),
        change=lambda base: base.retain({"area": 62, "district": "harbour", "rent": 9000}),
        from_table=("flats/flats.csv", lambda base, table: len(type(base)(table))),
    ),
    "CaseRegressor": flats(n_trees=10),
    "CaseClassifier": engine(n_trees=10),
    "ESCBR": flats(n_iterations=3, n_processes=4),
    "ESCBRAgents": flats(n_iterations=3, n_processes=4),
    "BayesClassifier": engine(),
    "Perceptron": engine(),
    "MultilayerPerceptron": engine(hidden_layer_sizes=(4,)),
}

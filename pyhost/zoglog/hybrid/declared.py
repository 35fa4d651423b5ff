"""The models that ``:- model(Name, Kind(File...))`` reads or learns."""

from importlib import import_module
from pathlib import Path
from typing import Any

from zoglog.errors import InputError, suggestion
from zoglog.terms import Term

__all__ = ["declared_model"]

# kind -> the package, and what in it reads the file
_READERS = {
    "bayes_net": ("bayes", "BayesNet.read"),
    "influence_diagram": ("bayes", "InfluenceDiagram.read"),
    "hmm": ("temporal", "HiddenMarkovModel.read"),
    "dynamic_net": ("temporal", "DynamicBayesNet.read"),
    "kalman": ("temporal", "KalmanFilter.read"),
    "dfa": ("automata", "Dfa.read"),
    "mealy": ("automata", "Mealy.read"),
    "case_base": ("cases", "CaseBase.load"),
    "case_regressor": ("cases", "CaseRegressor.load"),
    "perceptron": ("neural", "Perceptron.load"),
    "multilayer": ("neural", "MultilayerPerceptron.load"),
}

# kind -> the estimator that is fitted on Kind(Table, Target)
_ESTIMATORS = {
    "case_regressor": ("cases", "CaseRegressor"),
    "relevance": ("relevance", "RelevanceClassifier"),
    "perceptron": ("neural", "Perceptron"),
    "multilayer": ("neural", "MultilayerPerceptron"),
}

_SAMPLE_LEARNERS = ("k_testable", "edsm", "rpni")


def _find(package: str, name: str) -> Any:
    found: Any = import_module(f"zoglog.{package}")
    for part in name.split("."):
        found = getattr(found, part)
    return found


def declared_model(folder: str, specification: object) -> Any:
    """Return the model that a declaration specifies. Its file is relative to `folder`."""
    match specification:
        case Term(kind, (str(file),)) if kind in _READERS:
            return _find(*_READERS[kind])(Path(folder, file))
        case Term(kind, (str(file),)) if kind in _SAMPLE_LEARNERS:
            return _find("automata", kind)(_find("automata", "read_sample")(Path(folder, file)))
        case Term("case_base", (str(file), str(target))):
            return _find("cases", "CaseBase")(Path(folder, file), solution=target)
        case Term(kind, (str(file), str(target))) if kind in _ESTIMATORS:
            return _find(*_ESTIMATORS[kind])().fit(Path(folder, file), target)
    kinds = sorted({*_READERS, *_ESTIMATORS, *_SAMPLE_LEARNERS})
    name = getattr(specification, "name", specification)
    hint = "" if name in kinds else suggestion(name, kinds)
    raise InputError(
        f"{specification} is not a model, such as bayes_net('asia.bif') or "
        f"case_regressor('flats.csv', rent).{hint or ' The kinds are: ' + ', '.join(kinds) + '.'}"
    )

"""Looks models up in `zoglog.learners`: an object's adapter, and what ``:- model`` declares."""

import sys
from pathlib import Path
from typing import Any

from zoglog.errors import InputError, suggestion
from zoglog.hybrid import adapters
from zoglog.hybrid.foreign import Foreign
from zoglog.learners import FAMILIES
from zoglog.terms import Term

__all__ = ["adapter_for", "declared_model"]

_KINDS = {model.kind: (family, model) for family in FAMILIES for model in family.models}
_SAMPLE_KINDS = {name: family for family in FAMILIES for name in family.sample_learners}


def adapter_for(model: Any) -> adapters.Adapter:
    """Return the adapter of a learner or of a fitted scikit-learn estimator."""
    adapter = _adapter_class(model)
    if adapter is Foreign and (isinstance(model, type) or not hasattr(model, "predict")):
        raise InputError(f"A {type(model).__name__} is no model: it has no predict method.")
    if hasattr(model, "__sklearn_tags__"):
        from sklearn.utils.validation import check_is_fitted

        try:
            check_is_fitted(model)
        except ValueError:
            raise InputError(f"Fit the {type(model).__name__} before attaching it.") from None
    return adapter(model)


def _adapter_class(model: Any) -> type[adapters.Adapter]:
    # By name, since importing a class that the model is not could load scikit-learn.
    bases = {(*base.__module__.split(".")[:2], base.__name__) for base in type(model).__mro__}
    for family, listed in _KINDS.values():
        if ("zoglog", family.package, listed.name) in bases:
            found: type[adapters.Adapter] = getattr(adapters, listed.adapter)
            return found
    estimators = sys.modules.get("zoglog.estimators.base")
    is_users_own = estimators and isinstance(model, estimators.TableEstimator)
    return adapters.Predictor if is_users_own else Foreign


def declared_model(folder: str, specification: object) -> Any:
    """Return the model that a declaration specifies. Its file is relative to `folder`."""
    match specification:
        case Term(kind, (str(file),)) if kind in _SAMPLE_KINDS:
            family = _SAMPLE_KINDS[kind]
            return family.find(kind)(family.find("read_sample")(Path(folder, file)))
        case Term(kind, (str(file), *target)) if kind in _KINDS:
            family, listed = _KINDS[kind]
            model_class, adapter = family.find(listed.name), getattr(adapters, listed.adapter)
            match target, issubclass(adapter, adapters.Predictor):
                case [], False:
                    return model_class.read(Path(folder, file))
                case [], True:
                    return model_class.load(Path(folder, file))
                case [str(column)], True:
                    return adapter.learn(model_class, Path(folder, file), column)
    kinds = sorted({*_KINDS, *_SAMPLE_KINDS})
    name = getattr(specification, "name", specification)
    hint = "" if name in kinds else suggestion(name, kinds)
    raise InputError(
        f"{specification} is not a model, such as bayes_net('asia.bif') or "
        f"case_regressor('flats.csv', rent).{hint or ' The kinds are: ' + ', '.join(kinds) + '.'}"
    )

"""What every learner promises, as docs/conventions.md states it."""

import inspect
import json
import pickle
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from tests.specimens import KB, MODELS, SPECIMENS, fitted, model_class
from zoglog import Explanation, ZoglogError
from zoglog.errors import InputError
from zoglog.learners import FAMILIES

GAPS = [float("nan"), np.float32("nan"), pd.NA, pd.NaT, np.datetime64("NaT", "s"), np.ma.masked, ""]


def each(keep=lambda name: True):
    """Run a test on each class of model that `keep` chooses."""
    return pytest.mark.parametrize("name", [name for name in MODELS if keep(name)])


def is_estimator(name):
    return hasattr(model_class(name), "get_params")


def is_seeded(name):
    if is_estimator(name):
        return "random_state" in model_class(name)().get_params()
    return SPECIMENS[name].draws is not None


def is_graph(name):
    return not (is_estimator(name) or name in ("CaseBase", "KalmanFilter"))


def file_pair(name):
    return ("save", "load") if hasattr(model_class(name), "save") else ("write", "read")


def outcome(name, model, cell):
    specimen = SPECIMENS[name]
    return specimen.answer(model, cell), str(specimen.explain(model, cell))


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.package)
def test_every_public_class_that_explains_is_listed(family):
    public = {name: family.find(name) for name in family.find("__all__")}
    explaining = {n for n, c in public.items() if isinstance(c, type) and hasattr(c, "explain")}
    results = {"Determination"}
    assert explaining - results == {model.name for model in family.models} <= set(SPECIMENS)


@each()
def test_the_specimens_cell_decides_its_answer(name):
    first, second = (SPECIMENS[name].answer(fitted(name), cell) for cell in SPECIMENS[name].cells)
    assert first != second


@each()
def test_a_model_has_one_pair_for_files(name):
    kind = model_class(name)
    offered = {method for method in ("read", "write", "save", "load") if hasattr(kind, method)}
    from_a_table = is_estimator(name) or name == "CaseBase"
    assert offered == ({"save", "load"} if from_a_table else {"read", "write"})


@each()
@pytest.mark.parametrize("spell", [str, lambda path: path], ids=["str", "Path"])
def test_a_file_gives_the_model_back(name, spell, tmp_path):
    put, get = file_pair(name)
    path = tmp_path / f"my modèle{SPECIMENS[name].extension}"
    getattr(fitted(name), put)(spell(path))
    assert list(tmp_path.iterdir()) == [path]
    copy = getattr(model_class(name), get)(spell(path))
    for cell in SPECIMENS[name].cells:
        assert outcome(name, copy, cell) == outcome(name, fitted(name), cell)


@each()
@pytest.mark.parametrize("content", [None, b"", b"[1, 2]", b'{"format": "other", "version": 1}'])
def test_a_bad_file_is_named(name, content, tmp_path):
    path = tmp_path / f"bad{SPECIMENS[name].extension}"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=path.name):
        getattr(model_class(name), file_pair(name)[1])(path)


@each()
def test_a_file_that_cannot_be_written_is_named(name, tmp_path):
    path = tmp_path / "absent" / f"lost{SPECIMENS[name].extension}"
    with pytest.raises(InputError, match=path.name):
        getattr(fitted(name), file_pair(name)[0])(path)


@each()
def test_a_pickle_gives_the_model_back(name):
    cell = SPECIMENS[name].cells[0]
    before = outcome(name, fitted(name), cell)
    assert outcome(name, pickle.loads(pickle.dumps(fitted(name))), cell) == before


@each(lambda name: SPECIMENS[name].from_table)
def test_a_tables_path_may_be_a_str(name):
    file, use = SPECIMENS[name].from_table
    assert use(fitted(name), str(KB / file)) == use(fitted(name), KB / file)


@each()
def test_an_explanation_has_words_and_survives_json(name):
    for cell in (*SPECIMENS[name].cells, *[None] * (not SPECIMENS[name].exact_symbols)):
        why = SPECIMENS[name].explain(fitted(name), cell)
        assert type(why) is Explanation and why.text and "\n" not in why.reason
        assert Explanation.from_dict(json.loads(json.dumps(why.to_dict(), allow_nan=False))) == why


@each(is_graph)
def test_a_graph_is_drawn_to_a_file_and_in_jupyter(name, tmp_path):
    for extension in ("svg", "png", "dot"):
        fitted(name).draw(str(tmp_path / f"picture.{extension}"))
    for svg in ((tmp_path / "picture.svg").read_text(), fitted(name)._repr_svg_()):
        assert list(ElementTree.fromstring(svg).iterfind(".//{*}text"))
    assert (tmp_path / "picture.png").read_bytes().startswith(b"\x89PNG")
    assert "digraph" in (tmp_path / "picture.dot").read_text()
    with pytest.raises(InputError, match=r"\.svg"):
        fitted(name).draw(tmp_path / "picture.doc")


@each()
def test_a_chart_takes_axes_and_no_path(name):
    kind = model_class(name)
    assert hasattr(kind, "draw") == is_graph(name) and not hasattr(kind, "plot")
    for method in (getattr(kind, each) for each in dir(kind) if each.startswith("plot_")):
        signature = inspect.signature(method)
        assert signature.parameters["ax"].default is None and "path" not in signature.parameters


@each(is_seeded)
@pytest.mark.parametrize("seed", [int, np.int64, np.random.default_rng, np.random.RandomState])
def test_a_seed_decides_the_result(name, seed):
    draws = SPECIMENS[name].draws
    assert draws(fitted(name), seed(3)) == draws(fitted(name), seed(3))


@each(is_seeded)
@pytest.mark.parametrize("seed", [-1, "seven", 0.5])
def test_a_bad_seed_is_named(name, seed):
    with pytest.raises(InputError, match="random_state must be"):
        SPECIMENS[name].draws(fitted(name), seed)


@each(is_estimator)
def test_an_estimator_asks_to_be_fitted(name, tmp_path, kb):
    blank, specimen = model_class(name)(), SPECIMENS[name]
    for use in (
        lambda: specimen.answer(blank, specimen.cells[0]),
        lambda: specimen.explain(blank, specimen.cells[0]),
        lambda: blank.save(tmp_path / "blank.model"),
        lambda: kb.attach("m", blank),
    ):
        with pytest.raises(ZoglogError, match=r"[Ff]it"):
            use()


@each(lambda name: not SPECIMENS[name].exact_symbols)
@pytest.mark.parametrize("gap", GAPS, ids=repr)
def test_every_missing_value_is_as_none(name, gap):
    assert outcome(name, fitted(name), gap) == outcome(name, fitted(name), None)


@each(lambda name: not SPECIMENS[name].exact_symbols)
def test_a_value_matches_however_it_is_spelt(name):
    answer = SPECIMENS[name].answer
    for cell in SPECIMENS[name].cells:
        spellings = (
            [cell.upper(), cell.title(), f" {cell} ", np.str_(cell)]
            if isinstance(cell, str)
            else [float(cell), str(cell), np.int8(cell)]
        )
        for spelling in spellings:
            assert answer(fitted(name), spelling) == answer(fitted(name), cell)


@each(lambda name: SPECIMENS[name].exact_symbols)
def test_an_automaton_takes_another_case_or_a_gap_as_an_unknown_symbol(name):
    specimen = SPECIMENS[name]
    assert specimen.explain(fitted(name), specimen.cells[0])
    for cell in (specimen.cells[0].upper(), None, *GAPS):
        assert not specimen.explain(fitted(name), cell)


@each()
def test_a_declaration_opens_the_models_file(name, kb, tmp_path):
    specimen, path = SPECIMENS[name], tmp_path / f"m{SPECIMENS[name].extension}"
    getattr(fitted(name), file_pair(name)[0])(path)
    kb.attach("m", fitted(name))
    attached = kb.once(specimen.goal, X=specimen.cells[0])
    kb.tell(f":- model(declared, {MODELS[name][1].kind}('{path}')).")
    why = kb.why(goal := specimen.goal.replace("(m,", "(declared,"), X=specimen.cells[0])
    assert attached and kb.once(goal, X=specimen.cells[0]) == attached and kb.verify(why)


@each(lambda name: SPECIMENS[name].change)
def test_a_model_changed_in_place_leaves_no_stale_answer(name, kb):
    specimen, model = SPECIMENS[name], pickle.loads(pickle.dumps(fitted(name)))
    kb.attach("m", model)
    kb.tell(f":- table kept/2. kept(X, Y) :- {specimen.goal}.")
    before = kb.once("kept(X, Y)", X=specimen.cells[0])
    specimen.change(model)
    now = kb.once(specimen.goal, X=specimen.cells[0])
    assert kb.once("kept(X, Y)", X=specimen.cells[0]) == now != before


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.package)
def test_commands_follow_the_convention(family):
    from zoglog.cli import main

    commands = main.get_command(None, family.command).commands
    options = {name: {o for p in each.params for o in p.opts} for name, each in commands.items()}
    explaining = "why" if family.command == "dfa" else "explain"
    assert {"-o", "--json"} <= options[explaining]
    assert (making := options.keys() & {"fit", "learn"}) and all("-o" in options[m] for m in making)
    assert {"-o", "--json"} <= options.get("predict", {"-o", "--json"})
    for name in options.keys() & {"draw", "plot"}:
        assert next(each for each in commands[name].params if "-o" in each.opts).required

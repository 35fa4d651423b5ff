import contextlib
import json
import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from zoglog import ZoglogError
from zoglog.errors import InputError
from zoglog.temporal import HiddenMarkovModel, read_model

FORMATS = Path(__file__).parent / "formats"
SCORES = {
    "discrete-1.json": ("b", math.log(0.25 * 0.5 + 0.75 * 0.9)),
    "gaussian-1.json": ([0, None], -math.log(math.tau * 4) / 2),
    "kalman-1.json": (0, -math.log(math.tau * 5) / 2),
}


@pytest.mark.parametrize("name", SCORES)
def test_version_1_files_open_and_are_written_back_alike(name, tmp_path):
    model, (seen, score) = read_model(FORMATS / name), SCORES[name]
    assert model.log_likelihood([seen]) == pytest.approx(score)
    model.write(tmp_path / name)
    assert json.loads((tmp_path / name).read_text()) == json.loads((FORMATS / name).read_text())


def test_a_template_is_written_and_read(examples, tmp_path):
    net, table = read_model(examples / "umbrella/spells.bif"), examples / "umbrella/office.csv"
    net.write(tmp_path / "spells.net")
    assert read_model(tmp_path / "spells.net").log_likelihood(table) == net.log_likelihood(table)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "up to version 1"),
        ('"start"', '"stat"', "m.json: There is no field 'stat'. Did you mean 'start'"),
        ("0.25", "0.25 x", "line 6"),
        ("hidden Markov model", "Kalman filter", "not a hidden Markov model"),
    ],
)
def test_bad_files(old, new, message, tmp_path):
    (tmp_path / "m.json").write_text((FORMATS / "discrete-1.json").read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        HiddenMarkovModel.read(tmp_path / "m.json")


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["means", "covariances", "features"]), inner)
    ),
    max_leaves=6,
)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", SCORES)
@given(value=ANYTHING, seen=ANYTHING)
def test_any_field_or_observation_gives_a_result_or_an_error(name, tmp_path_factory, value, seen):
    fields, path = json.loads((FORMATS / name).read_text()), tmp_path_factory.getbasetemp() / name
    for key in (*fields, "control"):
        path.write_text(json.dumps(fields | {key: value}))
        with contextlib.suppress(ZoglogError):
            assert not math.isnan(read_model(path).log_likelihood([SCORES[name][0]] * 2))
    with contextlib.suppress(ZoglogError):
        assert not math.isnan(read_model(FORMATS / name).log_likelihood(seen))


def test_no_step_of_a_file_is_lost_in_silence(umbrella, tmp_path):
    path = tmp_path / "seen.csv"
    path.write_text("seen\numbrella\n\numbrella\n")
    with pytest.raises(InputError, match=r"After seen\.csv row 2 comes an empty row"):
        umbrella.filter(path)
    path.write_text("no_umbrella\numbrella\numbrella\n")
    with contextlib.suppress(InputError):
        assert len(umbrella.filter(path)) == 3


def test_plots_show_the_beliefs(umbrella, examples):
    top, bottom = Figure().subplots(2)
    umbrella.plot_beliefs(["umbrella"] * 9000, smooth=True, ax=top)
    assert [text.get_text() for text in top.get_legend().get_texts()] == ["dry", "rain"]
    tank, table = read_model(examples / "umbrella/tank.json"), examples / "umbrella/tank.csv"
    tank.plot_beliefs(table, ax=bottom)
    assert_allclose(bottom.lines[1].get_ydata(), tank.filter(table).means[:, 1])

"""Small jobs run the kernels' own source, and get what the compiled kernels would give."""

import numpy as np
import pytest

from zoglog import jit

JOBS = """
    import sys
    import numpy as np
    from zoglog import jit
    from zoglog.bayes import BayesNet, InfluenceDiagram
    from zoglog.bayes.inference import exact
    from zoglog.cases import CaseBase

    jit._Process.steps_left = {steps}
    random = np.random.default_rng(0)
    for size in range(2, 12):
        net = BayesNet()
        for v in range(size):
            parents = [f"v{{p}}" for p in range(v) if random.random() < 0.3][:3]
            shape = [len(net.states(p)) for p in parents]
            states = int(random.integers(2, 5))
            table = random.dirichlet(np.ones(states), shape)
            net.add(f"v{{v}}", range(states), parents, table)
        soft = [1e-200, *[1.0] * (len(net.states("v0")) - 1)]
        evidence = {{f"v{{size - 1}}": 1, "v0": soft}}
        print(net.posteriors(evidence), net.posterior("v1", evidence), net.most_probable(evidence))
        print(net.joint(["v0", "v1"], evidence).tolist(), repr(net.log_probability(evidence)))
        print(net.predict_proba([{{"v0": 0}}, {{"v0": 1}}], "v1").tolist())
    faint = BayesNet().add("cause", [0, 1], table=[0.4, 0.6])
    for v in range(9):  # too unlikely to work out without logarithms
        faint.add(f"e{{v}}", [0, 1], ["cause"], [[1e-40, 1], [1.1e-40, 1]])
    evidence = {{f"e{{v}}": 0 for v in range(9)}}
    print(faint.posteriors(evidence), faint.joint(["cause"], evidence).tolist())
    exact.BYTES_PER_ENTRY = 1e30  # and now with no junction tree
    print(faint.copy().posteriors(evidence), net.copy().posteriors({{"v9": 1}}))
    print(InfluenceDiagram.read("{kb}/roof/roof.net").solve().expected_utility)
    print(CaseBase("{kb}/flats/flats.csv", "rent").explain({{"area": 62}}).to_dict())
    print("numba" in sys.modules)
"""


def test_results_agree_to_the_last_bit(python, examples):
    runs = [python(JOBS.format(steps=steps, kb=examples)) for steps in (10**9, 0)]
    assert [run.returncode for run in runs] == [0, 0], runs[0].stderr
    plain, compiled = (run.stdout.splitlines() for run in runs)
    assert (plain[-1], compiled[-1]) == ("False", "True")
    assert plain[:-1] == compiled[:-1]


@pytest.mark.parametrize(
    "command", ["demo claims", "bayes query {kb}/burglary/burglary.bif -e john_calls=yes"]
)
def test_small_commands_do_without_numba(python, examples, command):
    done = python(f"""
        import sys
        from zoglog.cli import main
        main({command.format(kb=examples).split()}, standalone_mode=False)
        sys.exit("numba" in sys.modules)
    """)
    assert (done.returncode, done.stderr) == (0, "")


@jit.kernel(interpret=True)
def add_up(total, times):
    for _ in range(times):
        for _ in range(10):
            total[0] += 1
    return total[0]


def test_a_call_that_turns_out_long_is_undone_and_compiled(monkeypatch):
    monkeypatch.setattr(jit._Process, "steps_left", 1000)
    total = np.zeros(1)
    assert repr(add_up(total, 2)) == "20.0"
    assert jit._Process.steps_left > 0
    assert add_up(total, 500) == 5020
    assert jit._Process.steps_left == 0

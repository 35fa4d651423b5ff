import random
import subprocess
import sys

import pytest

from tests.explanation.trees import approval, chain, ladder, refusal
from zoglog import Explanation as E


def test_a_proof_prints_one_step_a_line():
    assert str(approval()).splitlines() == [
        "Ann gets the loan  [rules.pl:3]",
        "├─ Ann has good credit  [rules.pl:12]",
        "│  ├─ Ann's score is 780  [people.csv row 7]",
        "│  └─ 780>=750",
        "├─ \\+bankrupt(ann)",
        "├─ The risk of default is 4%",
        "│  ├─ A steady job lowers the risk from 11% to 4%",
        "│  └─ Ann has good credit  [rules.pl:12]  (see above)",
        "└─ phone(ann,missing)",
    ]


def test_a_failure_is_marked_and_ends_with_what_is_missing():
    assert str(refusal()).splitlines()[-4:] == [
        "│     └─ ✗ 720>=750",
        "└─ ✗ Bob gets the loan  [rules.pl:6]",
        "   └─ ✗ guarantor(bob,_)",
        "It would hold with: guarantor(bob,_), signed(bob)",
    ]


def test_only_a_real_missing_cell_reads_as_missing():
    assert str(E("p('@(none)',@(none))", "fact")) == "p('@(none)',missing)"


def test_text_cannot_forge_a_line_or_a_colour():
    assert str(E("p", "fact", text="a\n└─ b\x1b[31m")) == "a\\n└─ b\\x1b[31m"


def failed(goal, *children, **fields):
    return E(goal, "failed", children, **fields)


@pytest.mark.parametrize(
    ("why", "reason"),
    [
        (E("p", "fact", source="a.pl:1"), "p [a.pl:1]"),
        (E("p", "rule", [E(g, "fact") for g in "abc"], "a.pl:1"), "p because a, b and c [a.pl:1]"),
        (
            E("p", "rule", [E(g, "fact") for g in "abcdefg"]),
            "p because, among other things, a, b, c, d and e",
        ),
        (E("p", "model", [E("a", "model")], text="It is likely."), "It is likely."),
        (failed("p"), "p does not hold"),
        (
            refusal(),
            '"Bob gets the loan" fails because "Bob has good credit" fails: '
            "720>=750 does not hold [rules.pl:12]",
        ),
        (
            failed("p", failed("\\+q", E("q", "fact", source="t.csv row 2")), source="a.pl:1"),
            "p fails because q holds [a.pl:1, t.csv row 2]",
        ),
        (
            failed("p", failed("q", text="probability 0.62, needed 0.70", data={"worded": True})),
            "p fails because probability 0.62, needed 0.70",
        ),
    ],
)
def test_reason(why, reason):
    assert why.reason == reason


def test_a_tree_at_the_limits_is_whole_and_one_past_them_is_not():
    def wide(count):
        return E("all", "aggregate", [E(f"p({n})", "fact") for n in range(count)])

    assert len(str(chain(30)).splitlines()) == 61
    assert "levels left out" in str(chain(31))
    assert len(str(wide(199)).splitlines()) == 200
    *_, gap, last = str(wide(200)).splitlines()
    assert gap.endswith("more")
    assert last == "└─ p(199)"


def test_a_deep_proof_keeps_both_ends_and_counts_the_rest():
    text = str(chain(100_000))
    assert text.startswith("level(99999)")
    assert text.endswith("└─ bottom")
    assert f"… {100_000 - text.count('level('):,} levels left out" in text


def test_an_exponential_unfolding_prints():
    assert "fib(0)" in str(ladder(5000))


@pytest.mark.parametrize("seed", range(20))
def test_any_graph_fits_the_limits_and_refers_only_to_lines_above(seed):
    rng = random.Random(seed)
    steps = [E("s0", "fact")]
    for n in range(1, rng.choice([20, 100, 1000])):
        pool = steps[-rng.choice([2, 10, 1000]) :]
        steps.append(E(f"s{n}", "rule", rng.choices(pool, k=rng.choice([1, 2, 3, 40]))))
    lines = str(steps[-1]).splitlines()
    assert len(lines) <= 200
    assert any(line.endswith(" s0") for line in lines)
    printed = set()
    for line in lines:
        label = line.lstrip("│├└─ ")
        assert len(line) - len(label) <= 3 * 30
        assert label.removesuffix("  (see above)") in printed or "see above" not in label
        printed.add(label)


def test_printing_imports_nothing_heavy():
    program = (
        "import sys; from zoglog.explanation import Explanation as E\n"
        "why = E('p', 'fact'); str(why), why.reason, why.to_dict(), why._repr_html_()\n"
        "print(*{'numpy', 'networkx', 'pygraphviz', 'matplotlib', 'bs4'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "\n"

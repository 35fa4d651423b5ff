import calendar
import datetime
import decimal
import pickle
import random
import subprocess
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

from zoglog import Explanation, KnowledgeBase, Term, ZoglogError
from zoglog.errors import InputError

RULES = """
:- facts(account, 'accounts.csv').
limit(16000.00).
:- decimals(exact).
savings(T) :- aggregate_all(sum(S), account{balance: S}, T).
within :- savings(T), limit(L), T =< L.
close :- 0.1 < 0.10000000000000000001.
"""
LIBRARY = Path(__file__).parents[2] / "prolog" / "zoglog.pl"


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "accounts.csv").write_text("id,balance\na,6706.72\nb,5462.93\nc,3830.35\n")
    (tmp_path / "rules.pl").write_text(RULES)
    return tmp_path / "rules.pl"


def test_literals_cells_and_parameters_are_exact(rules):
    for kb in (KnowledgeBase(rules), pickle.loads(pickle.dumps(KnowledgeBase(rules)))):
        assert kb.holds("within, close")
        assert kb.holds("0.1 + 0.2 =:= X, X == Y", X=0.3, Y=Decimal("0.30"))
        answer = kb.once("account(a, A), B is 1/8, C is 1/3, D is -0.05 * 0.001")
        assert repr(list(answer.values())) == repr(
            [Decimal("6706.72"), Decimal("0.125"), Fraction(1, 3), Decimal("-0.00005")]
        )
        kb.add_facts("fee", [("x", 0.1)])
        assert kb.ask_many("fee(x, F), S is F + A", [{"A": 0.2}])[0]["S"] == Decimal("0.3")


def test_no_other_base_changes(rules):
    exact, plain = KnowledgeBase(rules), KnowledgeBase()

    @exact.predicate
    def elsewhere():
        return repr(KnowledgeBase().once("X is 1/4")["X"])

    assert exact.once("elsewhere(X)") == {"X": "0.25"}
    with pytest.raises(ZoglogError):
        plain.tell(":- decimals(exact).\nbroken(")
    with plain.suppose():
        plain.tell(":- decimals(exact).")
        assert plain.holds("0.1 + 0.2 =:= 0.3")
    assert not plain.holds("0.1 + 0.2 =:= 0.3")
    assert repr(plain.once("X is 1/4 + 0.1 + 0.2")["X"]) == repr(1 / 4 + 0.1 + 0.2)
    assert repr(plain.once("X is 1/4")["X"]) == "0.25"


def test_the_directive_may_not_follow_a_float():
    kb = KnowledgeBase()
    kb.tell("rate(0.2).")
    with pytest.raises(InputError, match="too late: rate/1"):
        kb.tell(":- decimals(exact).")


def test_plain_swipl_is_exact(rules):
    rules.write_text(f":- use_module('{LIBRARY.as_posix()}').\n{RULES}")
    goal = "within, close, account(a, A), X is A / 10, print(X)"
    command = ["swipl", "-q", "-g", goal, "-t", "halt", str(rules)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("670.672", "")


@pytest.mark.parametrize("exact", [True, False])
def test_rounding_agrees_with_pythons_decimal(exact):
    kb, rng = KnowledgeBase(sandbox=True), random.Random(0)
    kb.tell(":- decimals(exact)." if exact else "")
    modes = ["half_up", "half_down", "half_even", "up", "down", "ceiling", "floor"]
    for _ in range(700):
        value = Decimal(rng.randint(-4000, 4000) * 5).scaleb(-rng.randint(0, 4))
        places, mode = rng.randint(-1, 3), rng.choice(modes)
        right = value.quantize(
            Decimal(1).scaleb(-places), getattr(decimal, f"ROUND_{mode.upper()}")
        )
        found = kb.once("round_to(V, P, M, R)", V=float(value), P=places, M=mode)["R"]
        assert found == (right if exact else float(right))


def test_dates_agree_with_datetime():
    kb, rng = KnowledgeBase(sandbox=True), random.Random(0)
    goal = """age_on(A, B, Age), days_between(A, B, Days), add_days(A, Days, Same),
              add_months(A, N, Later), compare_dates(Order, A, B)"""

    def day():
        year, month = rng.choice([1900, 2000, 2023, 2024, rng.randint(9, 9000)]), rng.randint(1, 12)
        month = rng.choice([2, 3, month])
        last = calendar.monthrange(year, month)[1]
        return datetime.date(year, month, rng.choice([1, last, rng.randint(1, last)]))

    for _ in range(1000):
        a, b, months = day(), day(), rng.randint(-50, 50)
        year, month = divmod(a.year * 12 + a.month - 1 + months, 12)
        assert kb.once(goal, A=a, B=b, N=months) == {
            "Age": b.year - a.year - ((b.month, b.day) < (a.month, a.day)),
            "Days": (b - a).days,
            "Same": Term("date", b.year, b.month, b.day),
            "Later": Term(
                "date", year, month + 1, min(a.day, calendar.monthrange(year, month + 1)[1])
            ),
            "Order": "<" if a < b else ">" if a > b else "=",
        }
    with pytest.raises(ZoglogError, match="needs a day of the calendar"):
        kb.holds("add_days(date(2023, 2, 29), 1, _)")


def test_a_users_own_predicate_wins():
    kb = KnowledgeBase()
    kb.tell("p(X) :- add_days(1, 2, X), missing(X).  add_days(_, _, mine).  missing(mine).")
    assert kb.once("p(X)") == {"X": "mine"}


def test_proofs_show_decimals_and_verify(rules):
    kb = KnowledgeBase(rules)
    kb.tell("""odd(Y) :- account(a, A), X is -A, Y is 1 - X / 3 + sqrt(0.25), Y > -0.00000001.
               :- template(account{balance: B}, "£~w, or £~1f, or £~D", [B, B, B]).""")
    assert "£6706.72, or £6706.7, or £6,707" in str(kb.why("within"))
    assert "0.1 < 0.10000000000000000001" in str(kb.why("close"))
    for goal in "within", "close", "odd(Y)", "savings(0.5)", "account(b, B), B > 6000.01":
        assert kb.verify(Explanation.from_dict(kb.why(goal).to_dict()))
    assert str(Term("f", Decimal("-0.50"))) == "f(-0.50)"


def test_the_command_line_prints_decimals(rules, cli):
    assert cli("ask", rules, "account(a, B)").output == "B = 6706.72\n"
    assert '"B": 6706.72' in cli("ask", rules, "account(a, B)", "--json").output
    each = cli("ask", rules, "X is Balance + 0.01", "--each", rules.with_name("accounts.csv"))
    assert each.output.splitlines()[1].endswith(",6706.73")

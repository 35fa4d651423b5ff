"""What rests on its own negation, or on an unknown answer, is neither true nor false."""

import itertools
import random
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from zoglog import KnowledgeBase, ZoglogError
from zoglog.cli import main
from zoglog.errors import UndefinedError, VerificationError

GAME = """
:- table win/1.
win(X) :- move(X, Y), tnot(win(Y)).
move(a, b). move(b, a). move(c, d).
lose(X) :- \\+ win(X).
result(X, R) :- ( win(X) -> R = won ; R = lost ).
"""


@pytest.fixture
def game():
    kb = KnowledgeBase()
    kb.tell(GAME)
    return kb


@pytest.mark.parametrize("call", ["holds", "once", "count", "why", "ask"])
@pytest.mark.parametrize(
    "goal",
    [
        "win(a)",
        "tnot(win(a))",
        "undefined",
        "lose(a)",
        "result(a, _)",
        "\\+ win(b)",
        "findall(X, win(X), _)",
        "forall(move(X, _), win(X))",
    ],
)
def test_no_call_takes_an_undefined_goal_for_true_or_false(game, call, goal):
    for _ in range(2):  # the second time, the tables are there
        with pytest.raises(UndefinedError, match="neither true nor false"):
            list(game.ask(goal)) if call == "ask" else getattr(game, call)(goal)


def test_defined_goals_beside_it_keep_their_answers(game):
    assert game.once("win(X)") == {"X": "c"}
    assert game.why("win(X)").goal == "win(c)"
    assert game.once("result(d, R)") == {"R": "lost"}
    assert (game.holds("lose(d)"), game.holds("lose(c)"), game.holds("win(d)")) == (1, 0, 0)
    assert game.verify(game.why("lose(d)"))
    answers = game.ask("win(X)")
    assert next(answers) == {"X": "c"}
    with pytest.raises(UndefinedError):
        next(answers)


def test_batches_derive_and_verify(game):
    with pytest.raises(UndefinedError):
        game.ask_many("win(X)", [{"X": "c"}, {"X": "a"}])
    with pytest.raises(ZoglogError):
        game.derive("win")
    saved = game.why("win(c)")
    game.tell("move(d, c).")
    with pytest.raises(VerificationError):
        game.verify(saved)
    plain = KnowledgeBase()
    plain.tell("q(1). p(X) :- q(X), undefined.")
    for call in (lambda: plain.derive("p"), lambda: plain.holds("p(1)")):
        with pytest.raises(UndefinedError):
            call()


def test_the_command_line_and_plain_swipl(tmp_path):
    path = tmp_path / "game.pl"
    path.write_text(GAME)
    for command in ("ask", "why"):
        assert CliRunner().invoke(main, [command, str(path), "win(a)"]).exit_code == 2
    library = Path(__file__).parents[2] / "prolog" / "zoglog.pl"
    goal = "catch(why(win(a)), error(zoglog(Kind, _), _), write(Kind))"
    command = ["swipl", "-q", "-g", f"consult('{path}'), {goal}", "-t", "halt", str(library)]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "undefined"


def consulted(rules, goal="go", **answers):
    kb = KnowledgeBase()
    kb.tell(":- askable([a/0, b/0, c/0]).\n" + rules)
    try:
        result = kb.interview(goal, answer=lambda question: answers.get(question.goal))
    except UndefinedError as error:
        assert None in error.answers.values()
        return "undefined"
    assert kb.verify(result.why)
    return result.bindings.get("X", True) if result else False


@pytest.mark.parametrize(
    ("rules", "goal", "expected"),
    [
        ("go :- \\+ a.", "go", "undefined"),
        ("go :- \\+ risk. risk :- a.", "go", "undefined"),
        ("go :- \\+ safe. safe :- \\+ a.", "go", "undefined"),
        ("go(X) :- ( a -> X = 1 ; X = 2 ).", "go(X)", "undefined"),
        ("go(X) :- ( a *-> X = 1 ; X = 2 ).", "go(X)", "undefined"),
        ("go(1) :- a, !. go(2).", "go(X)", "undefined"),
        ("go :- a, !, fail. go.", "go", "undefined"),
        ("go(X) :- findall(1, a, X).", "go(X)", "undefined"),
        ("go(X) :- aggregate_all(count, (a ; b), X).", "go(X)", "undefined"),
        ("go :- forall(a, c).", "go", "undefined"),
        ("go(X) :- exclude([G]>>G, [a], X).", "go(X)", "undefined"),
        ("go(X), a => X = 1. go(X) => X = 2.", "go(X)", "undefined"),
        (":- table go/0. go :- \\+ a.", "go", "undefined"),
        (":- table risk/0. risk :- a. go :- risk, c. go :- \\+ risk.", "go", "undefined"),
        ("go :- a.", "go", False),
        ("go :- \\+ risk. risk :- a. risk :- b.", "go", False),
        ("go :- \\+ c.", "go", True),
        ("go :- a, !. go :- b.", "go", True),
        (":- table go/0. go :- a. go :- b.", "go", True),
        ("go(1) :- \\+ a. go(2) :- b.", "go(X)", 2),
    ],
)
def test_an_unknown_answer_is_never_taken_for_no(rules, goal, expected):
    assert consulted(rules, goal, b=True, c=False) == expected


def test_a_conclusion_holds_whatever_the_unknown_answers_are():
    rng = random.Random(0)

    def body(names, depth):
        if not depth or rng.random() < 0.3:
            return rng.choice(names)
        shapes = ["({}, {})", "({} ; {})", "\\+ {}", "({} -> {} ; {})", "({}, !, {})", "({}, !)"]
        return rng.choice(shapes).format(*(body(names, depth - 1) for _ in range(3)))

    concluded = 0
    for _ in range(60):
        rules = "".join(f"p :- {body('abc', 2)}.\n" for _ in range(2))
        rules += "".join(f"go({n}) :- {body('abcp', 2)}.\n" for n in (1, 2, 3))
        b = rng.random() < 0.5
        if (found := consulted(rules, "go(X)", b=b)) in (False, "undefined"):
            continue
        concluded += 1
        for a, c in itertools.product([True, False], repeat=2):
            kb = KnowledgeBase()
            kb.tell(f"a :- {a}. b :- {b}. c :- {c}.\n".lower() + rules)
            assert found in [answer["X"] for answer in kb.ask("go(X)")], rules
    assert concluded > 5

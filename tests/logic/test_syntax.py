import random

import pytest

from tests.logic.formulas import first_order, text
from zoglog import Term, Var, ZoglogError
from zoglog.errors import InputError, LimitError
from zoglog.logic import prove, to_cnf


def read(formula):
    return to_cnf(formula).steps[0][1]


@pytest.mark.parametrize(
    "formula",
    [
        "forall x. man(x) -> mortal(x)",
        "∀x. man(x) → mortal(x)",
        "∀x man(x) ⇒ mortal(x)",
        "∀x [man(x) ⊃ mortal(x)]",
        "all x (man(x) implies mortal(x))",
        "forall x, man(x) ==> mortal(x).",
        "forall(x, man(x) => mortal(x))",
        "![x]: (mortal(x) <- man(x))",
        "man(x) --> mortal(x)  % free variables are universal",
        Term("forall", Var("x"), Term("->", Term("man", Var("x")), Term("mortal", Var("x")))),
    ],
)
def test_spellings(formula):
    assert read(formula) == "forall x. man(x) -> mortal(x)"


@pytest.mark.parametrize(
    ("formula", "meaning"),
    [
        ("a | b & ~c -> d <-> e", "((a | (b & ~c)) -> d) <-> e"),
        ("a -> b -> c", "a -> (b -> c)"),
        ("¬a ∧ b ∨ c ↔ ⊤", "((~a & b) | c) <-> true"),
        ("not a and !b or -c", "(~a & ~b) | ~c"),
        ("a /\\ b \\/ c && d", "(a & b) | (c & d)"),
        ("a ⊕ b", "~(a <-> b)"),
        ("∀x P(x) → ∃x P(x)", "(forall x. P(x)) -> (exists x. P(x))"),
        ("∀x P(x) → Q", "(forall x. P(x)) -> Q"),
        ("∀x P(x) → (∃x Q(x)) ∧ R(x)", "forall x. P(x) -> ((exists x. Q(x)) & R(x))"),
        ("forall x y. exists z. r(x, y, z)", "forall x. forall y. exists z. r(x, y, z)"),
        ("forall x, y (x = y)", "forall x. forall y. x = y"),
        ("(a + b) * c ≠ a + b * c", "~((a + b) * c = a + (b * c))"),
        ("Loves(x, Ann)", "forall x. Loves(x, 'Ann')"),
        ("loves(Who, x)", "forall Who. loves(Who, 'x')"),
        ("tué('le gibier')", "tué('le gibier')"),
    ],
)
def test_precedence_and_scope(formula, meaning):
    assert read(formula) == read(meaning)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("p & (q ->", "Column 10: expected a formula, but found the end"),
        ("p(a b)", 'Column 5: expected "," or "\\)", but found "b"'),
        ("p q", "Column 3: expected a connective or the end"),
        ("p &\n  ¬ § q", "Line 2, column 5: the character"),
        ("p('a)", "Column 3: this quote is never closed"),
        ("forall x. x", "Column 11: expected a formula"),
        ("p <= q", "reversed implication"),
        ("p + q", "joins terms, not formulas"),
        ("p; q", 'write "\\|" for "or"'),
        ("'$VAR'(a)", "reserved"),
        ("1.0 = 1", "Write 1.0 as 1"),
        ("", "Column 1: expected a formula"),
        ("__import__('os').system('true')", "Column 17"),
        (42, "got a int"),
    ],
)
def test_errors_name_the_place(formula, message):
    with pytest.raises(InputError, match=message):
        to_cnf(formula)


def test_a_name_that_could_be_a_variable_is_not_guessed():
    with pytest.raises(InputError, match="Who could be a constant or a variable"):
        prove(["forall x. man(x) -> mortal(x)", "man(zog)"], "mortal(Who)")


@pytest.mark.parametrize(
    "nested",
    [
        lambda n: "(" * n + "p" + ")" * n,
        lambda n: "~" * n + "p",
        lambda n: "p(" + "f(" * n + "a" + ")" * (n + 1),
        lambda n: "p -> " * n + "q",
        lambda n: "p(a" + "+a" * n + ")",
    ],
)
def test_nesting_limit(nested):
    assert prove(nested(900), nested(900)).status == "Theorem"
    with pytest.raises(LimitError, match="more than 1,000 deep"):
        to_cnf(nested(50_000))


def test_a_long_chain_is_not_nesting():
    assert len(to_cnf(" & ".join(f"p{i}" for i in range(20_000)))) == 20_000


def test_what_is_printed_reads_back():
    rng = random.Random(1)
    for _ in range(100):
        printed = read(text(first_order(rng, 5)))
        assert read(printed) == printed


@pytest.mark.parametrize("tptp", [False, True])
def test_damaged_text_gives_a_result_or_an_error(tptp):
    rng = random.Random(2)
    pieces = [*"()[],.:!?~&|='\"%$-<>\\\0\n9_X∀é", "forall ", "/*", "include", "1.5", "{a}", ""]
    outcomes = set()
    for _ in range(500):
        damaged = text(first_order(rng, 3), tptp)
        damaged = f"fof(a, conjecture, {damaged})." if tptp else damaged
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(damaged))
            damaged = damaged[:at] + rng.choice(pieces) + damaged[at + rng.randrange(3) :]
        try:
            outcomes.add(bool(prove(damaged, timeout=1).status))
        except ZoglogError as error:
            outcomes.add(type(error))
    assert outcomes == {True, InputError}

"""Answers and proofs, beside the same program in plain swipl."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, best, data
from zoglog import KnowledgeBase
from zoglog.files import bundled

PROGRAM = r"""
app([], L, L).
app([H|T], L, [H|R]) :- app(T, L, R).
nrev([], []).
nrev([H|T], R) :- nrev(T, S), app(S, [H], R).
reverse_all(N) :- numlist(1, N, L), nrev(L, _).

queens(N, Qs) :- numlist(1, N, Ns), place(Ns, [], Qs).
place([], Qs, Qs).
place(Free, Placed, Qs) :- pick(Q, Free, Rest), safe(Placed, Q, 1), place(Rest, [Q|Placed], Qs).
pick(X, [X|T], T).
pick(X, [H|T], [H|R]) :- pick(X, T, R).
safe([], _, _).
safe([P|Ps], Q, D) :- Q =\= P + D, Q =\= P - D, E is D + 1, safe(Ps, Q, E).

fib(N, N) :- N < 2, !.
fib(N, F) :- A is N - 1, B is N - 2, fib(A, FA), fib(B, FB), F is FA + FB.

least(Goal, Time) :-
    aggregate_all(min(T),
                  ( between(1, 3, _), garbage_collect, get_time(A), once(Goal), get_time(B),
                    T is B - A ),
                  Time).
"""

RECORDING = (
    "context_module(_M), zoglog_explain_instrument:prover(_M, pure, _P), "
    "least(zoglog_explain_instrument:proved(_P, _M:({}), _), T)"
)


def run(quick: bool) -> Iterator[Row]:
    sizes = (30, 6, 10) if quick else (400, 16, 24)
    goals = [f"reverse_all({sizes[0]})", f"queens({sizes[1]}, _)", f"fib({sizes[2]}, _)"]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program.pl")
        program.write_text(PROGRAM)
        kb = KnowledgeBase(program)
        kb.why("true")

        def seconds(goal: str) -> float:
            return float((kb.once(goal) or {})["T"])

        for goal in goals:
            command = ["swipl", "-g", f"least({goal}, T), print(T)", "-t", "halt", str(program)]
            turns = [
                (
                    float(subprocess.check_output(command)),
                    seconds(f"least({goal}, T)"),
                    seconds(RECORDING.format(goal)),
                )
                for _ in range(3 if quick else 20)
            ]
            plain, ours, recording = map(min, zip(*turns, strict=True))
            yield Row(f"`{goal}` in the engine", ours, "swipl", plain, 1)
            yield Row(f"`{goal}`, recording its proof", recording, "plain run", ours, 0.5)
            whole = best(lambda goal=goal: kb.why(goal))
            steps = sum(1 for _ in kb.why(goal).walk())
            note = f"{steps:,} distinct steps, {whole / steps * 1e6:.0f} µs each"
            yield Row(f"`{goal}`, to an `Explanation`", whole, "plain run", ours, 0.5, note)
    yield from letters(1 if quick else 10)
    yield from audit(200 if quick else 20_000)
    if not quick:
        yield from debian()


def letters(repeats: int) -> Iterator[Row]:
    """Time whole explanations, with their letters, on rules that have templates and negations."""
    with KnowledgeBase(bundled("kb") / "eligibility" / "eligibility.pl") as kb:
        rows = [dict(answer) for answer in kb.ask("applicant(A)")] * repeats
        steps = sum(len(why.steps()) for why in kb.why_many("eligible(A)", rows))
        seconds = best(lambda: kb.why_many("eligible(A)", rows), 3)
        alone = best(lambda: [kb.why("eligible(A)", **row) for row in rows], 3)
        proofs = kb.why_many("eligible(A)", rows)
        checking = best(lambda: [kb.verify(why) for why in proofs], 3)
    yield Row("eligibility, `why_many`, a row", seconds / len(rows))
    yield Row("eligibility, `why` with its suggestions, a row", alone / len(rows))
    yield Row("eligibility, `verify`, a step", checking / steps)
    yield Row("eligibility, a step", seconds / steps, note=f"{steps // len(rows)} steps a row")


def audit(count: int) -> Iterator[Row]:
    kb = KnowledgeBase()
    kb.tell("""
        approved(P) :- person(P, Age, Score), adult(Age), Score >= 700, \\+ banned(P).
        adult(Age) :- Age >= 18.
        banned(7).
    """)
    kb.add_facts("person", [(n, 10 + n % 60, 500 + n % 397) for n in range(count)])
    rows = {"P": list(range(count))}
    yield Row("`ask_many`, a row", best(lambda: kb.ask_many("approved(P)", rows)) / count)
    yield Row("`why_many`, a row", best(lambda: kb.why_many("approved(P)", rows), 2) / count)


def debian() -> Iterator[Row]:
    kb = KnowledgeBase(bundled("kb") / "packages" / "packages.pl")
    table = data() / "debian" / "depends.csv.gz"
    loading = best(lambda: (kb.add_facts("depends", table), kb.holds("depends(_, _)")), 1)
    yield Row("load Debian's 245,024 dependencies, up to the first answer", loading)
    for goal in ("needs(python3, libssl3)", "needs(graphviz, libssl3)"):
        yield Row(f"the first `why` of `{goal}`", best(lambda goal=goal: kb.why(goal), 1))

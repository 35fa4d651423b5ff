"""Learning from good runs alone: k-testable languages in the strict sense."""

from zoglog.arguments import whole
from zoglog.automata.dfa import Dfa
from zoglog.automata.sample import Sample
from zoglog.automata.sample_sources import Runs, as_runs
from zoglog.automata.words import Symbol, Word, alphabet_of, spelt
from zoglog.errors import InputError
from zoglog.progress import Progress

__all__ = ["good_runs", "k_testable"]


def good_runs(sample: Sample) -> list[Word]:
    """Return the positive words, or if there are none the unlabelled."""
    wanted = True if True in sample.labels else None
    return [word for word, label in sample if label is wanted]


def k_testable(runs: Runs, k: int = 2) -> Dfa:
    """Learn the DFA that allows just the beginnings, endings and windows of `k` symbols seen.

    A larger `k` catches more faults, and needs more runs to avoid false alarms. The DFA is
    minimal, and has no state that can never accept.

    >>> k_testable([["open", "read", "read", "close"]]).accepts(["open", "read", "close"])
    True

    Args:
        runs: Good runs, or a sample. Where no word is positive, the unlabelled are good.
        k: The window's length.

    Raises:
        InputError: There is no good run, or the DFA would accept a negative word.

    References:
        García and Vidal, Inference of k-testable languages in the strict sense, 1990.
    """
    whole("k", k, 1)
    sample = as_runs(runs)
    try:
        good = dict.fromkeys(map(tuple, good_runs(sample)))
    except TypeError as error:
        raise InputError(f"A symbol must be text or a number: {error}.") from None
    if not good:
        raise InputError("There are no good runs to learn from.")
    used = dict.fromkeys(symbol for word in good for symbol in word)
    alphabet = alphabet_of(used)
    same = {symbol: alphabet[str(symbol)] for symbol in used}
    # A state is the last k - 1 symbols.
    contexts: list[tuple[Symbol, ...]] = [()]
    numbers = {contexts[0]: 0}
    rows: list[dict[Symbol, int]] = [{}]
    accepting = set()
    progress = Progress("Runs", len(good))
    for done, word in enumerate(good):
        state = 0
        for symbol in map(same.__getitem__, word):
            if symbol not in rows[state]:
                context = (*contexts[state], symbol)[len(contexts[state]) == k - 1 :]
                rows[state][symbol] = numbers.setdefault(context, len(contexts))
                if len(numbers) > len(contexts):
                    contexts.append(context)
                    rows.append({})
            state = rows[state][symbol]
        accepting.add(state)
        progress.update(done)
    dfa = Dfa(dict(enumerate(rows)), 0, accepting).minimize(complete=False)
    for index, (bad, label) in enumerate(sample):
        if label is False and dfa.accepts(tuple(bad)):
            raise InputError(
                f"The word {spelt(bad)} is negative ({sample.place(index)}), but each of its "
                f"windows of {k} occurs in a good run. Raise k, or use edsm."
            )
    return dfa

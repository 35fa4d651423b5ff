"""The teacher, who writes a sample that identifies a machine, and the adversary, who adds to it."""

import random
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, overload

from zoglog.arguments import Seed, generator, whole
from zoglog.automata.dfa import Dfa
from zoglog.automata.gold import gold
from zoglog.automata.kinds import AnyMachine
from zoglog.automata.mealy import Mealy
from zoglog.automata.merging import edsm, learn_mealy, rpni
from zoglog.automata.moore import Moore
from zoglog.automata.sample import Trace
from zoglog.automata.words import Symbol, spelt
from zoglog.errors import InputError, LimitError
from zoglog.progress import Progress

__all__ = ["Round", "adversary_game", "characteristic_sample"]

MAX_SYMBOLS = 100_000_000
"""The most symbols in a characteristic sample, counted before duplicates are dropped."""

_Word = tuple[Symbol, ...]


class Round(NamedTuple):
    """One learner's result in one round. It `won` if it returned the minimal target."""

    round: int
    learner: str
    words: int
    states: int
    won: bool


@overload
def characteristic_sample(machine: Dfa) -> list[tuple[_Word, bool]]: ...
@overload
def characteristic_sample(machine: Mealy | Moore) -> list[Trace]: ...
def characteristic_sample(machine: AnyMachine) -> list[Any]:
    """Return a sample from which each learner finds the minimal machine, whatever is added.

    With W the least word to each state of the minimal machine, and E suffixes that tell all its
    states apart, the words are (W ∪ WΣ)·E. A DFA gives ``(word, label)`` pairs, and a Mealy
    machine gives traces.

    Raises:
        InputError: A Mealy machine lacks a transition, which no trace could show; or the machine
            is a Moore machine, which no learner returns.
    """
    machine = _teachable(machine)
    access = machine.access_words()
    for state, word in access.items():
        if lacking := [s for s in machine.alphabet if s not in machine.successors[state]]:
            raise InputError(f"The machine has no transition for {lacking[0]} after {spelt(word)}.")
    prefixes = [(), *((*word, symbol) for word in access.values() for symbol in machine.alphabet)]
    suffixes: list[_Word] = []
    size, prefix_size = 0, sum(map(len, prefixes))
    for suffix in _separating_suffixes(machine):
        suffixes.append(suffix)
        if (size := size + prefix_size + len(prefixes) * len(suffix)) > MAX_SYMBOLS:
            raise LimitError(f"The characteristic sample would pass {MAX_SYMBOLS:,} symbols.")
    words = dict.fromkeys(prefix + suffix for prefix in prefixes for suffix in suffixes)
    return [_example(machine, word) for word in sorted(words, key=len)]


def adversary_game(
    target: AnyMachine, rounds: int = 10, extra: int = 100, random_state: Seed = 0
) -> list[Round]:
    """Add `extra` random, correctly labelled words to the characteristic sample in each round.

    Returns:
        What each learner made of each round's sample.
    """
    rng = random.Random(int(generator(random_state).integers(2**63)))
    rounds, extra = whole("rounds", rounds), whole("extra", extra)
    minimal = _teachable(target)
    taught: list[Any] = characteristic_sample(minimal)
    learners: dict[str, Callable[[Any], Dfa | Mealy]] = {"gold": gold, "rpni": rpni, "edsm": edsm}
    if isinstance(minimal, Mealy):
        learners = {"rpni": lambda traces: learn_mealy(traces, "rpni"), "edsm": learn_mealy}
    longest = 2 * max(map(len, minimal.access_words().values())) + 5 if minimal.alphabet else 0
    results = []
    progress = Progress("Rounds", rounds)
    for number in range(1, rounds + 1):
        words = (rng.choices(minimal.alphabet, k=rng.randint(0, longest)) for _ in range(extra))
        sample = taught + [_example(minimal, tuple(word)) for word in words]
        rng.shuffle(sample)
        for name, learn in learners.items():
            learned = learn(sample)
            # Both number their states in shortlex order, so equal means isomorphic.
            results.append(Round(number, name, len(sample), len(learned), learned == minimal))
        progress.update(number)
    return results


def _teachable(machine: AnyMachine) -> Dfa | Mealy:
    if isinstance(machine, Moore):
        raise InputError("No learner returns a Moore machine. Teach its to_mealy() instead.")
    return machine.minimize()


def _example(machine: Dfa | Mealy, word: _Word) -> Any:
    if isinstance(machine, Dfa):
        return word, machine.accepts(word)
    return tuple(zip(word, machine.outputs(word), strict=True))


def _separating_suffixes(machine: Dfa | Mealy) -> Iterator[_Word]:
    """Yield suffixes, shortest first, until they tell all states of a minimal machine apart.

    Each is a symbol before an earlier suffix, and is kept if it splits some group of states.
    """
    states = range(len(machine))
    columns: list[tuple[_Word, list[Any]]]
    if isinstance(machine, Dfa):
        columns = [((), [machine.observed(state) for state in states])]
    else:
        rows = [machine.transitions[state] for state in states]
        columns = [((s,), [str(row[s][1]) for row in rows]) for s in machine.alphabet]
    yield from (suffix for suffix, _ in columns)
    groups: list[Any] = list(zip(*(column for _, column in columns), strict=True))
    count = len(set(groups))
    for suffix, column in columns:
        for symbol in machine.alphabet:
            if count == len(machine):
                return
            longer = [column[machine.successors[state][symbol]] for state in states]
            numbers: dict[tuple[Any, Any], int] = {}
            groups = [
                numbers.setdefault(key, len(numbers)) for key in zip(groups, longer, strict=True)
            ]
            if len(numbers) > count:
                count = len(numbers)
                columns.append(((symbol, *suffix), longer))
                yield columns[-1][0]

"""From a regular expression to a DFA: parse, build Thompson's automaton, take subsets."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, NoReturn

from zoglog.automata.formats.description import Description
from zoglog.automata.words import Symbol, alphabet_of
from zoglog.errors import InputError, LimitError

__all__ = ["regex_description"]

MAX_NESTING = 100
MAX_STATES = 100_000
_MAX_WORK = 10_000_000  # members of subsets and transitions, over the whole construction

_TOKEN = r"(?P<count>\{{\d{{0,9}},?\d{{0,9}}\}})|(?P<set>\[(?:\\.|[^\]\\])+\])|\(\?:|{}|\\.|{}"
_CHARACTERS = re.compile(_TOKEN.format(r"\\d", "."), re.DOTALL)
_WORDS = re.compile(_TOKEN.format(r'"[^"]+"', r"\w[\w.:-]*|\S"), re.DOTALL)
_REPEATS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_ESCAPES = {"d": "0123456789", "n": "\n", "t": "\t"}


class _OneOf(NamedTuple):
    texts: frozenset[str]
    negated: bool = False


class _Repeat(NamedTuple):
    body: "_Node"
    least: int
    most: int | None


class _Choice(NamedTuple):
    sequences: list[list["_Node"]]


_Node = _OneOf | _Repeat | _Choice


def regex_description(pattern: str, alphabet: Iterable[Symbol], words: bool) -> Description:
    """Return a DFA, not yet minimal, for `Dfa.from_regex`."""
    parser = _Parser(pattern, words)
    tree = parser.parse()
    symbols = alphabet_of([*alphabet, *parser.texts])
    nfa = _Nfa(frozenset(symbols))
    end = nfa.add(tree, nfa.state())
    subsets = [nfa.closure([0])]
    numbers = {subsets[0]: 0}
    edges = []
    work = 0
    for number, subset in enumerate(subsets):
        moves = defaultdict(list)
        for state in subset:
            for texts, target in nfa.moves[state]:
                for text in texts:
                    moves[text].append(target)
        for text, targets in moves.items():
            reached = nfa.closure(targets)
            if reached not in numbers:
                numbers[reached] = len(subsets)
                subsets.append(reached)
            edges.append((number, symbols[text], numbers[reached]))
            if (work := work + len(reached)) > _MAX_WORK or len(subsets) > MAX_STATES:
                raise LimitError("The pattern's DFA is too large to build. Simplify the pattern.")
    accepting = [number for subset, number in numbers.items() if end in subset]
    return Description("dfa", list(symbols.values()), range(len(subsets)), 0, edges, accepting)


class _Parser:
    def __init__(self, pattern: str, words: bool) -> None:
        self.pattern, self.words = pattern, words
        self.texts: set[str] = set()
        self.column = 0

    def parse(self) -> _Choice:
        groups = [_Choice([[]])]
        repeatable = False
        for token in (_WORDS if self.words else _CHARACTERS).finditer(self.pattern):
            text, self.column = token[0], token.start() + 1
            sequence = groups[-1].sequences[-1]
            if text in _REPEATS or token["count"]:
                if not repeatable:
                    self.fail(f"{text} has nothing to repeat")
                sequence[-1] = _Repeat(sequence[-1], *self.bounds(text))
            elif text in ("(", "(?:"):
                if len(groups) > MAX_NESTING:
                    raise LimitError(f"The pattern nests over {MAX_NESTING} deep.")
                groups.append(_Choice([[]]))
                sequence.append(groups[-1])
            elif text == ")":
                if len(groups) == 1:
                    self.fail("this ) closes nothing")
                groups.pop()
            elif text == "|":
                groups[-1].sequences.append([])
            elif (text, token.start()) not in (("^", 0), ("$", len(self.pattern) - 1)):
                sequence.append(self.one_of(text))
            repeatable = not (token["count"] or text in (*_REPEATS, "(", "(?:", "|", "^"))
        if len(groups) > 1:
            self.fail("a ( is not closed")
        return groups[0]

    def bounds(self, text: str) -> tuple[int, int | None]:
        if text in _REPEATS:
            return _REPEATS[text]
        low, comma, high = text[1:-1].partition(",")
        least = int(low or 0)
        most = int(high) if high else None if comma else least
        if text == "{}" or (most is not None and most < least):
            self.fail(f"{text} is not a count from least to most")
        return least, most

    def one_of(self, text: str) -> _OneOf:
        if text == ".":
            return _OneOf(frozenset(), negated=True)
        if text in "[]{}^$\\":
            self.fail(f"{text} is out of place; write \\{text} for the character")
        if text[0] == "[":
            found = self.members(text[1:-1].removeprefix("^"))
        elif text[0] == "\\":
            found = list(self.escaped(text))
        else:
            found = [text[1:-1] if len(text) > 2 and text[0] == '"' else text]
        self.texts.update(found)
        return _OneOf(frozenset(found), text.startswith("[^"))

    def members(self, inside: str) -> list[str]:
        if self.words:
            return inside.replace(",", " ").split()
        found: list[str] = []
        for low, high in re.findall(r"(\\.|.)(?:-(\\.|.))?", inside, re.DOTALL):
            first, last = self.escaped(low), self.escaped(high or low)
            if high and (len(first + last) > 2 or last < first):
                self.fail(f"{low}-{high} is not a range")
            found += map(chr, range(ord(first[0]), ord(last[-1]) + 1))
            if len(found) > MAX_STATES:
                raise LimitError(f"A set in the pattern has over {MAX_STATES:,} characters.")
        return found

    def escaped(self, text: str) -> str:
        if len(text) == 2 and text[1].isalnum():
            return _ESCAPES.get(text[1]) or self.fail(
                f"{text} is not supported; list its characters"
            )
        return text[-1]

    def fail(self, fault: str) -> NoReturn:
        raise InputError(f"Column {self.column} of the pattern: {fault}.")


class _Nfa:
    def __init__(self, alphabet: frozenset[str]) -> None:
        self.alphabet = alphabet
        self.moves: list[list[tuple[frozenset[str], int]]] = []
        self.skips: list[list[int]] = []

    def state(self, *sources: int) -> int:
        """Add a state that each of `sources` reaches without a symbol."""
        if len(self.moves) > MAX_STATES:
            raise LimitError(f"The pattern unfolds to over {MAX_STATES:,} states.")
        for source in sources:
            self.skips[source].append(len(self.moves))
        self.moves.append([])
        self.skips.append([])
        return len(self.moves) - 1

    def add(self, node: _Node, start: int) -> int:
        """Add the paths of `node` from `start`, which none re-enters, and return their end."""
        if isinstance(node, _OneOf):
            end = self.state()
            self.moves[start].append(
                (self.alphabet - node.texts if node.negated else node.texts, end)
            )
            return end
        ends = []
        if isinstance(node, _Choice):
            for sequence in node.sequences:
                ends.append(start)
                for part in sequence:
                    ends[-1] = self.add(part, ends[-1])
        elif node.most is None:
            for _ in range(node.least - 1):
                start = self.add(node.body, start)
            loop = self.state(start)
            ends = [self.add(node.body, loop)] + [start] * (node.least == 0)
            self.skips[ends[0]].append(loop)
        else:
            ends = [start]
            for _ in range(node.most):
                ends.append(self.add(node.body, ends[-1]))
            del ends[: node.least]
        return self.state(*ends)

    def closure(self, states: list[int]) -> frozenset[int]:
        reached, pending = set(states), list(states)
        while pending:
            for target in self.skips[pending.pop()]:
                if target not in reached:
                    reached.add(target)
                    pending.append(target)
        return frozenset(reached)

"""Random machines, and slow textbook versions of the algorithms."""

from itertools import product

from zoglog.automata import Dfa, Mealy, Moore


def random_dfa(rng, most=8, symbols="ab", density=1.0):
    states = range(rng.randint(1, most))
    rows = {q: {s: rng.choice(states) for s in symbols if rng.random() < density} for q in states}
    return Dfa(rows, 0, [q for q in states if rng.random() < 0.5], symbols)


def random_mealy(rng, most=8, symbols="ab"):
    states = range(rng.randint(1, most))
    return Mealy(
        {q: {s: (rng.choice(states), rng.choice("xy")) for s in symbols} for q in states}, 0
    )


def random_moore(rng, most=8, symbols="ab"):
    dfa = random_dfa(rng, most, symbols)
    return Moore(dfa.transitions, 0, {q: rng.choice("xyz") for q in dfa.states})


def random_word(rng, symbols="ab", longest=8):
    return "".join(rng.choices(symbols, k=rng.randint(0, longest)))


def all_words(symbols, longest):
    return ["".join(w) for n in range(longest + 1) for w in product(symbols, repeat=n)]


def blue_fringe(sample, score=None):
    """RPNI, or EDSM given a score, by merging classes of prefixes until they are deterministic."""
    labels = dict(sample)
    prefixes = {word[:n] for word in labels for n in range(len(word) + 1)}
    symbols = sorted({symbol for word in labels for symbol in word})

    def moves(classes):
        return [((classes[p[:-1]], p[-1]), classes[p]) for p in prefixes if p]

    def merged(classes, red, blue):
        pair = red, blue
        while pair:
            keep, drop = pair if pair[1] not in reds else pair[::-1]
            classes = {p: keep if c == drop else c for p, c in classes.items()}
            table = dict(moves(classes))
            pair = next(((table[at], to) for at, to in moves(classes) if table[at] != to), None)
        found = {(classes[word], label) for word, label in labels.items()}
        return classes if len(found) == len(dict(found)) else None

    def rating(after):
        def count(label):
            words = [word for word in labels if labels[word] == label]
            return len({classes[w] for w in words}) - len({after[w] for w in words})

        return score(count(True), count(False), len({*classes.values()}) - len({*after.values()}))

    classes, reds = {p: p for p in prefixes}, [""]
    while True:
        table = dict(moves(classes))
        blues = [table[at] for at in product(reds, symbols) if table.get(at, "") not in reds]
        if not blues:
            rows = {
                n: {s: reds.index(table[r, s]) for s in symbols if (r, s) in table}
                for n, r in enumerate(reds)
            }
            return Dfa(rows, 0, {reds.index(classes[w]) for w in labels if labels[w]}, symbols)
        options = []
        for blue in blues if score else blues[:1]:
            fitting = list(filter(None, (merged(classes, red, blue) for red in reds)))
            if not fitting:
                reds.append(blue)
                break
            options += fitting
        else:
            classes = max(options, key=rating) if score else options[0]

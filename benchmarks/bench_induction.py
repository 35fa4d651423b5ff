"""Learning rules: against Popper's recorded figures, FOLD-R++ and a decision tree.

Accuracy is always on examples that the learner has not seen, by running the rules that it printed.
A size counts each head and each condition, and a table's row is free, as its columns are for the
peers. Popper was not run here: its times come from another run, so those ratios are rough.
"""

import json
import re
import runpy
import statistics
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness import Row, data
from zoglog import KnowledgeBase
from zoglog.files import bundled
from zoglog.knowledge.induction import Theory

RECORDED = re.compile(r"^\| (\S+) \| ([\d.]+) s\*?, \d+, (?:[\d.]+ / )?([\d.]+) \|", re.M)
CONDITION = re.compile(r" =< | >= | < | \\== |\bmissing\(|\\\+ (?!missing)|\w: [^A-Z]")


def timed(work):
    """Return the result and the CPU time, which is what was recorded of Popper."""
    start = time.process_time()
    return work(), time.process_time() - start


def examples(path: Path) -> list[list[str]]:
    text = path.read_text()
    return [re.findall(rf"^{sign}\((.*)\)\.\s*$", text, re.M) for sign in ("pos", "neg")]


def task(name: str, theirs: float, their_accuracy: float) -> tuple[Row, float]:
    folder = data() / "induction" / name
    background = folder / "bk.pl" if (folder / "bk.pl").exists() else folder.parent / "lists.pl"
    with KnowledgeBase(background) as kb:
        taught = examples(folder / "exs.pl")
        theory, seconds = timed(lambda: kb.induce(*taught))
        kb.tell(str(theory))
        positive, negative = examples(test) if (test := folder / "test.pl").exists() else taught
        right = sum(map(kb.holds, positive)) + sum(not kb.holds(goal) for goal in negative)
    accuracy = right / (len(positive) + len(negative))
    note = f"accuracy {accuracy:.3f} against {their_accuracy:.3f}; {len(theory.rules)} rules"
    return Row(name, seconds, "Popper", theirs, None, note), accuracy


def relational(quick: bool) -> Iterator[Row]:
    recorded = RECORDED.findall((data() / "induction/SOURCES.md").read_text())
    tasks = [(name, float(seconds), float(accuracy)) for name, seconds, accuracy in recorded]
    task("kinship-pi", 1, 1), task("synthesis-reverse", 1, 1)  # loads the learner
    rows, accuracies = [], []
    for each in tasks[6:8] if quick else tasks:
        row, accuracy = task(*each)
        rows.append(row)
        accuracies.append((accuracy, each[2]))
        yield row
    ours, theirs = map(statistics.mean, zip(*accuracies, strict=True))
    yield Row(
        "geometric mean",
        statistics.geometric_mean(row.ours for row in rows),
        "Popper",
        statistics.geometric_mean(row.theirs for row in rows),
        10,
        f"mean accuracy {ours:.3f} against {theirs:.3f}",
    )


def conditions(theory: Theory) -> int:
    return sum(len(CONDITION.findall(rule.clause.partition(":-")[2])) for rule in theory.rules)


def induced(train: pl.DataFrame, test: pl.DataFrame, goal: str, **options):
    """Return the theory, its time with the loading of the table, and its answers for `test`."""

    def learn():
        kb.add_facts("row", train.drop("label"))
        return kb.induce(goal, train.select("id", "label"), label="label", **options)

    with KnowledgeBase() as kb:
        theory, seconds = timed(learn)
        kb.tell(str(theory))
        kb.add_facts("row", test.drop("label"), replace=True)
        return theory, seconds, kb.ask_many(goal, test.select("id"))


def against_fold(name: str, label: str, value: str, quick: bool) -> Row:
    from foldrpp import Foldrpp

    folder = data() / "determinations"
    names = json.loads((folder / "reference.json").read_text())["tables"][name]["columns"]
    table = pl.read_csv(folder / f"{name}.csv.gz", has_header=False, infer_schema=False)
    table = table.select(pl.all().str.strip_chars()).drop_nulls()
    table.columns = ["label" if each == label else each for each in names]
    numeric = [column.name for column in table if column.str.contains(r"^\d+$").all()]
    table = table.with_columns(pl.col(numeric).cast(int)).sample(fraction=1, shuffle=True, seed=0)
    table = table.head(500 if quick else len(table)).with_row_index("id")
    train, test = table[: len(table) * 4 // 5], table[len(table) * 4 // 5 :]
    truth = (test["label"] == value).to_list()

    theory, seconds, answers = induced(train, test, "target(Id)", value=value)
    accuracy = statistics.mean((a is not None) == t for a, t in zip(answers, truth, strict=True))

    def cases(frame: pl.DataFrame) -> list[dict]:
        return frame.drop("id").with_columns((pl.col("label") == value).cast(int)).to_dicts()

    words = [each for each in table.columns if each not in (*numeric, "id", "label")]
    peer = Foldrpp(words, numeric, "label", value)
    _, theirs = timed(lambda: peer.fit(cases(train)))
    guesses = peer.predict(cases(test))
    their_accuracy = statistics.mean(bool(g) == t for g, t in zip(guesses, truth, strict=True))
    peer.asp()
    their_size = sum(1 + len(own) + len(exceptions) for _, own, exceptions in peer.flat_rules)
    note = (
        f"accuracy {accuracy:.4f} against {their_accuracy:.4f}; "
        f"{conditions(theory) + len(theory.rules)} literals against {their_size}"
    )
    return Row(f"{name}, {len(train):,} rows", seconds, "FOLD-R++", theirs, 2, note)


def against_tree(quick: bool) -> Row:
    count = 500 if quick else 20_000
    with TemporaryDirectory() as folder:
        generate = runpy.run_path(str(data() / "rulebases/generate.py"))["applicants"]
        generate(Path(folder), count / 500_000)
        table = pl.read_csv(Path(folder, "eligibility/applicants.csv"), infer_schema_length=None)
    with KnowledgeBase(bundled("kb") / "eligibility/eligibility.pl") as kb:
        kb.add_facts("application", table, replace=True)
        decisions = kb.ask_many("decision(Id, Label)", table.select("id"))
    table = table.with_columns(label=pl.Series([each["Label"] for each in decisions]))
    train, test = table[:count], table[count:]
    theory, seconds, answers = induced(train, test, "decision(Id, Label)")
    accuracy = (pl.Series([each["Label"] for each in answers]) == test["label"]).mean()

    features = table.drop("id", "label")
    features = features.to_dummies(pl.selectors.string()).to_numpy()
    tree = DecisionTreeClassifier(max_leaf_nodes=conditions(theory) + 1, random_state=0)
    _, theirs = timed(lambda: tree.fit(features[:count], train["label"]))
    note = (
        f"accuracy {accuracy:.4f} against {tree.score(features[count:], test['label']):.4f}, "
        f"each with {conditions(theory)} tests"
    )
    return Row(f"eligibility, {count:,} rows", seconds, "a decision tree", theirs, None, note)


def run(quick: bool) -> Iterator[Row]:
    warnings.simplefilter("ignore")
    yield from relational(quick)
    yield against_fold("mushroom", "class", "e", quick)
    yield against_fold("adult", "income", "<=50K", quick)
    yield against_tree(quick)

"""``zoglog dfa``: learn automata, check logs against them, and convert them."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zoglog.cli.common import FILE, json_option, output_option, seed_option
from zoglog.cli.output import finish, note, show, show_explanation
from zoglog.cli.tabular import table_options
from zoglog.sentences import counted

if TYPE_CHECKING:
    from zoglog.automata import Sample
    from zoglog.automata.machine import Machine

__all__ = ["dfa"]

_MOST_LINES = 50
_COLUMNS = {
    "case": "An event log's column of case ids.",
    "event": "Its column of events, or of a Mealy machine's inputs.",
    "output-column": "Its column of a Mealy machine's outputs.",
    "order": "Its column of times or step numbers.",
    "word": "The column of words, in a table with one word a row.",
    "label": "The column of labels, or '' for none.",
}

_Reader = Callable[..., "Sample"]
model_argument = click.argument("model", type=FILE)


def _log_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options that say how to read words, and pass the command a function ``read``."""

    @functools.wraps(command)
    def run(reading: dict[str, Any], row_order: bool, **options: Any) -> Any:
        from zoglog.automata import read_sample, read_traces

        names = {name: options.pop(name) for name in ("case", "event", "order")}
        words = {name: options.pop(name) for name in ("word", "label")}
        said = options.pop("output_column")
        reading |= names | ({"order": False} if row_order else {})

        def read(path: Path, mealy: bool, alphabet: tuple[Any, ...] = ()) -> "Sample":
            if mealy:
                return read_traces(path, output=said, **reading)
            if said:
                raise click.UsageError("--output-column is for a Mealy machine (--mealy).")
            return read_sample(path, alphabet=alphabet, **words, **reading)

        return command(read=read, **options)

    decorated = table_options(run)
    keep = "Keep an event log's rows in their order, whatever their times."
    decorated = click.option("--row-order", is_flag=True, help=keep)(decorated)
    for name, text in reversed(_COLUMNS.items()):
        decorated = click.option(f"--{name}", metavar="NAME", help=text)(decorated)
    return decorated


@click.group()
def dfa() -> None:
    """Learn automata from words or logs, and check logs against them.

    A MODEL is a .json or .dot file, and -o also writes one as .pl, .svg or .png. LOGS is an event
    log or other table, an Abbadingo or StaMinA file, or text with one run a line.
    """


@dfa.command()
@click.argument("logs", type=FILE)
@click.option(
    "--method",
    type=click.Choice(["edsm", "rpni", "gold", "tolerant", "k-testable"]),
    help="[default: the best on words that are held out]",
)
@click.option("-k", type=click.IntRange(min=1), help="The window of k-testable.  [default: chosen]")
@click.option("--mealy", is_flag=True, help="Learn a Mealy machine from inputs and outputs.")
@click.option("--table", "with_table", is_flag=True, help="Use gold, and show its table.")
@output_option
@json_option
@_log_options
def learn(
    logs: Path,
    method: str | None,
    k: int | None,
    mealy: bool,
    with_table: bool,
    output: Path | None,
    as_json: bool,
    read: _Reader,
) -> None:
    """Learn an automaton from LOGS."""
    from zoglog.automata.choosing import learn_with_report

    learned = learn_with_report(read(logs, mealy), method, k=k, table=with_table)
    _deliver(learned.machine, output, as_json, str(learned), learned=learned.to_dict())


@dfa.command()
@model_argument
@click.argument("logs", type=FILE)
@output_option
@json_option
@_log_options
def check(model: Path, logs: Path, output: Path | None, as_json: bool, read: _Reader) -> None:
    """Check each run of LOGS against MODEL, and say where it goes wrong.

    A run that is labelled negative passes if it is rejected. -o writes a table of all runs.
    """
    from zoglog.automata import Dfa, Verdict, check_runs, read_machine
    from zoglog.tables import write_table

    machine = read_machine(model)
    verdicts = check_runs(machine, read(logs, not isinstance(machine, Dfa), machine.alphabet))
    if output is not None:
        write_table(output, Verdict._fields, verdicts)
    faults = [verdict for verdict in verdicts if not verdict.passed]
    lines = [str(verdict) for verdict in faults[:_MOST_LINES]]
    if len(faults) > _MOST_LINES:
        lines.append(f"… and {len(faults) - _MOST_LINES:,} more; -o writes them all.")
    passed = len(verdicts) - len(faults)
    data = {"runs": len(verdicts), "passed": passed, "failed": [v._asdict() for v in faults]}
    show(as_json, data, "\n".join([*lines, f"{passed:,} of {len(verdicts):,} runs pass."]))
    finish(not faults)


@dfa.command()
@model_argument
@click.argument("word", nargs=-1)
@output_option
@json_option
def why(model: Path, word: tuple[str, ...], output: Path | None, as_json: bool) -> None:
    """Show the path of WORD through MODEL. Give one string, or an argument for each symbol."""
    from zoglog.automata import read_machine
    from zoglog.automata.sample_text import split_words

    machine = read_machine(model)
    symbols = split_words(list(word), machine.alphabet)[0] if len(word) == 1 else word
    explanation = machine.explain(symbols)
    show_explanation(explanation, as_json, output)
    finish(explanation)


@dfa.command()
@click.argument("pattern")
@click.option("--words", is_flag=True, help="Symbols are whole words, not characters.")
@click.option("--symbol", multiple=True, help="A further symbol for . to match. May be repeated.")
@output_option
@json_option
def regex(
    pattern: str, words: bool, symbol: tuple[str, ...], output: Path | None, as_json: bool
) -> None:
    """Build the minimal DFA of a regular expression."""
    from zoglog.automata import Dfa

    _deliver(Dfa.from_regex(pattern, symbol, words), output, as_json)


@dfa.command("show")
@model_argument
@click.option("--minimize", is_flag=True, help="Minimise it first.")
@output_option
@json_option
def show_model(model: Path, minimize: bool, output: Path | None, as_json: bool) -> None:
    """Print MODEL, or with -o draw or convert it."""
    from zoglog.automata import read_machine

    machine = read_machine(model)
    _deliver(machine.minimize() if minimize else machine, output, as_json)


@dfa.command()
@model_argument
@click.argument("other", type=FILE)
@json_option
def compare(model: Path, other: Path, as_json: bool) -> None:
    """Say whether two models are equivalent, or give a shortest word on which they differ."""
    from zoglog.automata import read_machine
    from zoglog.automata.words import spelt

    first = read_machine(model)
    second: Any = read_machine(other)
    word = first.counterexample(second)
    lines = ["They are equivalent."]
    if word is not None:
        lines = [f"They differ on {spelt(word)}."]
        lines += [
            f"{path}: {m.explain(word).text}" for path, m in ((model, first), (other, second))
        ]
    show(as_json, {"equivalent": word is None, "counterexample": word}, "\n".join(lines))
    finish(word is None)


@dfa.command()
@model_argument
@output_option
@json_option
def sample(model: Path, output: Path | None, as_json: bool) -> None:
    """Give a characteristic sample, from which every learner finds MODEL."""
    from zoglog.automata import Dfa, characteristic_sample, read_machine, write_sample, write_traces
    from zoglog.automata.sample_sources import as_sample, as_traces
    from zoglog.automata.sample_writing import sample_lines

    machine = read_machine(model)
    examples: list[Any] = characteristic_sample(machine)
    taught = as_sample(examples) if isinstance(machine, Dfa) else as_traces(examples)
    if output is not None:
        (write_traces if taught.has_outputs else write_sample)(examples, output)
        note(f"Wrote {counted(len(taught), 'word')} to {output}.")
    if as_json or output is None:
        show(as_json, examples, "\n".join(sample_lines(taught)))


@dfa.command()
@model_argument
@click.option("--rounds", type=click.IntRange(min=1), default=10, show_default=True)
@click.option(
    "--extra",
    type=click.IntRange(min=0),
    default=100,
    show_default=True,
    help="The words that the adversary adds in each round.",
)
@seed_option
@json_option
def game(model: Path, rounds: int, extra: int, seed: int, as_json: bool) -> None:
    """Add random words to MODEL's characteristic sample, and see if each learner finds MODEL."""
    from zoglog.automata import adversary_game, read_machine

    results = adversary_game(read_machine(model), rounds, extra, seed)
    wins = {name: sum(r.won for r in results if r.learner == name) for _, name, *_ in results}
    lines = [f"Each round has {results[0].words - extra:,} taught words and {extra:,} added."]
    lines += [f"{name} found the target in {n} of {rounds} rounds." for name, n in wins.items()]
    show(as_json, [result._asdict() for result in results], "\n".join(lines))
    finish(all(result.won for result in results))


def _deliver(
    machine: "Machine", output: Path | None, as_json: bool, summary: str = "", **more: Any
) -> None:
    """Write a machine where -o says, or else list its transitions."""
    from zoglog.automata.formats.document import FORMAT, to_fields

    summary, description = summary or f"{machine.size}.", machine.describe()
    if output is not None:
        machine.write(output)
    text = f"{summary}\n{description}" if output is None else summary
    show(as_json, FORMAT.wrap(to_fields(description)) | more, text)

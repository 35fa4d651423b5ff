"""Writing samples and traces in forms that read back."""

from zoglog.automata.sample import Labelled, Sample, split_trace
from zoglog.automata.sample_reading import is_table
from zoglog.automata.sample_sources import Traces, as_sample, as_traces
from zoglog.errors import InputError
from zoglog.files import PathLike, write_text
from zoglog.tables import write_table

__all__ = ["sample_lines", "write_sample", "write_traces"]


def write_sample(sample: Labelled, path: PathLike) -> None:
    """Write an event log to a table's extension, and the Abbadingo format to any other."""
    words = as_sample(sample)
    if is_table(path):
        rows = [
            (number, symbol, None if label is None else int(label))
            for number, (word, label) in enumerate(words, 1)
            for symbol in list(map(str, word)) or [""]
        ]
        write_table(path, ["case", "event", "label"], rows)
        return
    symbols = {str(symbol) for word in words.words for symbol in word}
    if spaced := [text for text in symbols if text.split() != [text]]:
        raise InputError(f"A text file cannot hold the symbol {min(spaced)!r}. Write a .csv file.")
    lines = [f"{len(words)} {len(symbols)}"]
    for word, label in words:
        lines.append(" ".join(map(str, (-1 if label is None else int(label), len(word), *word))))
    write_text(path, "\n".join(lines) + "\n")


def write_traces(traces: Traces, path: PathLike) -> None:
    """Write traces as a table with the columns case, input and output."""
    if not is_table(path):
        raise InputError(f"Traces are written as a table, and {path} is none. Write a .csv file.")
    sample, rows = as_traces(traces), []
    for index, trace in enumerate(sample.words):
        steps = list(zip(*split_trace(trace, sample.place(index)), strict=True))
        case = sample.cases[index] if sample.cases else index + 1
        rows += [(case, str(symbol), str(said)) for symbol, said in steps or [("", "")]]
    write_table(path, ["case", "input", "output"], rows)


def sample_lines(sample: Sample) -> list[str]:
    """Return labelled words in StaMinA's form, or traces as steps of ``input/output``."""
    if sample.has_outputs:
        slash = " / " if any("/" in f"{s}{said}" for t in sample.words for s, said in t) else "/"
        return [" -> ".join(f"{s}{slash}{said}" for s, said in trace) for trace in sample.words]
    joint = " -> " if any(" " in str(symbol) for word in sample.words for symbol in word) else " "
    return [f"{'+' if good else '-'} {joint.join(map(str, word))}".strip() for word, good in sample]

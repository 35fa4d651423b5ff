"""Run benchmark suites, each in a process of its own, and print a Markdown table for each."""

import compileall
import resource
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import click

import zoglog
from benchmarks.harness import Row

SUITES = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)


def duration(seconds: float) -> str:
    for unit, scale in (("µs", 1e6), ("ms", 1e3)):
        if seconds * scale < 999.5:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds:.3g} s"


def line(row: Row) -> str:
    peer = ratio = target = ""
    if row.theirs is not None:
        times = row.theirs / row.ours
        peer = f"{row.peer} {duration(row.theirs)}"
        ratio = f"{times:.3g}x" if times < 999 else f"{times:,.0f}x"
        if row.target is not None:
            target = f"{row.target:.3g}x" + ("" if times >= row.target else " **missed**")
    return f"| {' | '.join((row.work, duration(row.ours), peer, ratio, target, row.note))} |"


def report(suite: str, quick: bool) -> None:
    compileall.compile_dir(Path(zoglog.__file__).parent, quiet=1)  # as installing it would
    click.echo(f"\n### {suite}\n\n| work | zoglog | peer | ratio | target | note |")
    click.echo("| --- " * 6 + "|")
    for row in import_module(f"benchmarks.bench_{suite}").run(quick):
        click.echo(line(row))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    click.echo(f"\nPeak memory of this suite's process, peers included: {megabytes:,.0f} MB.")


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
@click.option("--quick", is_flag=True, help="Use tiny inputs, to check that the suites run.")
def main(suites: tuple[str, ...], quick: bool) -> None:
    """Time SUITES, or all of them. A ratio over 1 means that zoglog is faster."""
    if len(suites) == 1:
        report(suites[0], quick)
        return
    command = [sys.executable, "-m", "benchmarks", *["--quick"] * quick]
    sys.exit(max(subprocess.call([*command, suite]) for suite in suites or SUITES))


main()

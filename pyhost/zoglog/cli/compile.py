"""``zoglog compile``: fills numba's cache by running each learner on a bundled example."""

import contextlib
import io
import shlex
import tempfile

import click

from zoglog.files import bundled
from zoglog.progress import log

__all__ = ["compile"]

_RUNS = """
bayes query {kb}/burglary/burglary.bif -e john_calls=yes
bayes query {kb}/burglary/burglary.bif -e john_calls=yes --samples 1000
bayes explain {kb}/burglary/burglary.bif burglary=yes -e john_calls=yes
bayes most-probable {kb}/burglary/burglary.bif -e john_calls=yes
bayes predict {kb}/burglary/burglary.bif {kb}/burglary/nights.csv burglary
bayes sample {kb}/burglary/burglary.bif -n 500 -o {out}/nights.csv
bayes learn {out}/nights.csv -o {out}/learned.bif
bayes decide {kb}/roof/roof.net
temporal path {kb}/umbrella/umbrella.json {kb}/umbrella/week.csv --column seen
temporal fit {kb}/umbrella/week.csv --column seen --states 2 -o {out}/learned.json
temporal smooth {kb}/umbrella/spells.bif {kb}/umbrella/office.csv
temporal smooth {kb}/umbrella/tank.json {kb}/umbrella/tank.csv
dfa learn {kb}/protocol/labelled.txt
dfa learn {kb}/protocol/labelled.txt --method rpni
dfa learn {kb}/protocol/turnstile.csv --mealy
relevance find {kb}/restaurant/visits.csv waits
relevance predict {kb}/restaurant/visits.csv waits --each {kb}/restaurant/tonight.csv
cases fit {kb}/flats/flats.csv --target rent -o {out}/rent.model
cases explain {out}/rent.model area=62
cases retrieve {kb}/flats/flats.csv area=62 --target rent
cases cross-validate {kb}/flats/flats.csv --method agents --target rent --folds 2
cases cross-validate {kb}/flats/flats.csv --method escbr --target rent --folds 2
neural cross-validate {kb}/engine/readings.csv --method perceptron --folds 2
neural fit {kb}/engine/readings.csv --target verdict -o {out}/engine.model
"""


@click.command()
@click.pass_context
def compile(context: click.Context) -> None:
    """Compile the learners' numeric kernels now, and not on their first use."""
    root = context.find_root()
    assert isinstance(root.command, click.Group)
    with tempfile.TemporaryDirectory() as scratch:
        for line in _RUNS.strip().splitlines():
            name, *arguments = (
                part.format(kb=bundled("kb"), out=scratch) for part in shlex.split(line)
            )
            log.info("%s %s", name, arguments[0])
            command = root.command.get_command(root, name)
            assert command is not None
            with (
                contextlib.redirect_stdout(io.StringIO()),
                command.make_context(name, arguments, parent=root) as inner,
                contextlib.suppress(click.exceptions.Exit),
            ):
                command.invoke(inner)

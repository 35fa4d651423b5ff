"""``zoglog compile``: fills numba's cache by running each learner on a bundled example."""

import contextlib
import io
import tempfile

import click

from zoglog.files import bundled
from zoglog.learners import FAMILIES
from zoglog.progress import log

__all__ = ["compile"]


@click.command()
@click.pass_context
def compile(context: click.Context) -> None:
    """Compile the learners' numeric kernels now, and not on their first use."""
    from zoglog.jit import stop_interpreting
    from zoglog.probabilistic.sweep import warm_up

    stop_interpreting()
    with tempfile.TemporaryDirectory() as scratch:
        for family in FAMILIES:
            for line in family.warm_up.strip().splitlines():
                arguments = [part.format(kb=bundled("kb"), out=scratch) for part in line.split()]
                log.info("%s %s", family.command, arguments[0])
                _run_quietly(context.find_root(), family.command, arguments)
    log.info("prob")
    warm_up()


def _run_quietly(root: click.Context, name: str, arguments: list[str]) -> None:
    assert isinstance(root.command, click.Group)
    command = root.command.get_command(root, name)
    assert command is not None
    with (
        contextlib.redirect_stdout(io.StringIO()),
        command.make_context(name, arguments, parent=root) as inner,
        contextlib.suppress(SystemExit),
    ):
        command.invoke(inner)

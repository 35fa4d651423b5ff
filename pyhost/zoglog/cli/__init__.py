"""The ``zoglog`` command. Each subcommand's module is imported only when it is used."""

import io
import logging
import sys
import warnings
from importlib import import_module
from typing import Any

import click

from zoglog.cli.output import ERROR, note
from zoglog.errors import ZoglogError
from zoglog.learners import FAMILIES
from zoglog.progress import log

__all__ = ["main", "run"]

# command -> the module of this package that defines it under that name
_COMMANDS = {
    "demo": "demo",
    "ask": "query",
    "why": "query",
    "remedies": "remedies",
    "verify": "query",
    "diff": "each",
    "test": "testing",
    "check": "query",
    "repl": "query",
    "derive": "derive",
    "interview": "interview",
    "learn": "learn",
    "induce": "induce",
    "prob": "prob",
    "cnf": "logic",
    "prove": "logic",
    **{family.command: family.command for family in FAMILIES},
    "compile": "compile",
}


def _show_warning(message: Warning | str, *where: object, **more: object) -> None:
    note(f"Warning: {message}")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"zoglog.cli.{_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        handler = logging.StreamHandler(sys.stderr)
        log.addHandler(handler)
        log.setLevel(logging.INFO)
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except ZoglogError as error:
            note(f"Error: {error}")
            ctx.exit(ERROR)
        except KeyboardInterrupt:
            # click would exit with 1, which means "no".
            note("Interrupted.")
            ctx.exit(130)
        finally:
            log.removeHandler(handler)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="zoglog")
def main() -> None:
    """Rules and learned models in one knowledge base, with a proof for every answer.

    The exit status is 0 for yes, 1 for no and 2 for an error.
    """


def run() -> None:
    """Run `main` as a program. Python would end a crash with the status 1, which means "no"."""
    try:
        main(prog_name="zoglog")
    except Exception:
        sys.excepthook(*sys.exc_info())
        sys.exit(ERROR)

"""``zoglog demo``: the examples that come with zoglog, each told on one screen."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from zoglog.cli.common import json_option, output_option
from zoglog.cli.output import show
from zoglog.explanation import Explanation
from zoglog.files import bundled

if TYPE_CHECKING:
    from zoglog.knowledge import KnowledgeBase

__all__ = ["demo"]

_Story = Iterator[tuple[str, object]]


def _zog(kb: "KnowledgeBase", folder: Path) -> _Story:
    hunt = kb.why("dies(game)")
    facts = ". ".join(step.goal for step in hunt.walk() if step.kind == "fact")
    yield "Zog's friends watch him hunt. They see these facts:", facts + "."
    yield "Why does the game die?", hunt
    rule = kb.generalize(hunt)
    yield "From that one proof they learn a rule:", rule
    kb.learned.add(rule)
    yield "The rule decides a new hunt in one step:", f"dies(deer): {kb.holds('dies(deer)')}"
    yield "Another hunt fails. Why?", kb.why("dies(tortoise)")


def _packages(kb: "KnowledgeBase", folder: Path) -> _Story:
    kb.add_facts("depends", folder / "depends.csv")
    yield "Why does webshop need libtls?", kb.why("needs(webshop, libtls)")
    yield "Why does plotter not?", kb.why("needs(plotter, libtls)")


def _claims(kb: "KnowledgeBase", folder: Path) -> _Story:
    paid = kb.why("pay_at_once(c101)")
    yield "Rules, a Bayesian network, precedents and an automaton decide a claim:", paid
    others = kb.why_many("pay_at_once(Claim)", folder / "claims.csv")[1:]
    yield "Each other claim is held back for its own reason:", "\n".join(w.reason for w in others)


_STORIES: dict[str, Callable[["KnowledgeBase", Path], _Story]] = {
    "zog": _zog,
    "packages": _packages,
    "claims": _claims,
}


@click.command()
@click.argument("name", type=click.Choice(list(_STORIES)), default="zog")
@output_option
@json_option
def demo(name: str, output: Path | None, as_json: bool) -> None:
    """Run an example. -o saves its first explanation."""
    from zoglog.knowledge import KnowledgeBase

    folder = bundled("kb") / name
    story = list(_STORIES[name](KnowledgeBase(folder / f"{name}.pl"), folder))
    if output is not None:
        next(shown for _, shown in story if isinstance(shown, Explanation)).save(output)
    parts = [
        click.style(title, bold=True) + "\n  " + str(shown).strip().replace("\n", "\n  ")
        for title, shown in story
    ]
    data = [{"title": title, "text": str(shown)} for title, shown in story]
    show(as_json, data, "\n\n".join([*parts, f"The rules are in {folder / name}.pl"]))

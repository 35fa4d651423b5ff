"""``zoglog bayes``: Bayesian networks and influence diagrams."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from dataclasses import asdict
from importlib import import_module
from math import exp, inf
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zoglog.cli.common import FILE, json_option, output_option, pairs, required_output, seed_option
from zoglog.cli.estimating import add_estimator_commands
from zoglog.cli.output import finish, show, show_beside, show_explanation, show_table
from zoglog.cli.tabular import bins_options, table_options
from zoglog.errors import InputError
from zoglog.tables.writing import check_output

if TYPE_CHECKING:
    from zoglog.bayes import BayesNet, InfluenceDiagram

__all__ = ["bayes"]

_Command = Callable[..., Any]
_Distributions = Mapping[str, Mapping[Any, float]]


def _model_argument(kind: str) -> Callable[[_Command], _Command]:
    """Add NETWORK, which the command gets as a `BayesNet` or an `InfluenceDiagram`."""

    def read(_context: click.Context, _argument: click.Argument, path: Path) -> Any:
        return getattr(import_module("zoglog.bayes"), kind).read(path)

    return click.argument("net", metavar="NETWORK", type=FILE, callback=read)


network_argument = _model_argument("BayesNet")
diagram_argument = _model_argument("InfluenceDiagram")
table_argument = click.argument("table", type=FILE)
prior_option = click.option(
    "--prior", default=1.0, show_default=True, help="The pseudo-count of each cell of each table."
)


def evidence_option(command: _Command) -> _Command:
    """Add the options for findings. The command gets them all as one dict, `evidence`."""

    @click.option(
        "-e",
        "--evidence",
        multiple=True,
        metavar="VARIABLE=STATE",
        help="A finding. May be repeated.",
    )
    @click.option(
        "--likelihood",
        multiple=True,
        metavar="VARIABLE=A:B...",
        help="Soft evidence: a likelihood for each state. May be repeated.",
    )
    @functools.wraps(command)
    def run(evidence: list[str], likelihood: list[str], **options: Any) -> Any:
        found: dict[str, Any] = pairs([*evidence, *likelihood], "VARIABLE=VALUE")
        soft = {name: text.split(":") for name, text in pairs(likelihood).items()}
        return command(evidence=found | soft, **options)

    return run


def _actions(_context: click.Context, _option: click.Option, texts: list[str]) -> Any:
    return pairs(texts, "VARIABLE=STATE") or None


do_option = click.option(
    "--do",
    multiple=True,
    metavar="VARIABLE=STATE",
    callback=_actions,
    help="Set a variable from outside. May be repeated.",
)


def _arcs(_context: click.Context, _option: click.Option, texts: list[str]) -> list[list[str]]:
    arcs = [[name.strip() for name in text.split("->")] for text in texts]
    for text, arc in zip(texts, arcs, strict=True):
        if len(arc) != 2:
            raise InputError(f"Expected 'PARENT->CHILD', in quotes, but got {text!r}.")
    return arcs


def _arc_option(name: str, what: str) -> Callable[[_Command], _Command]:
    text = f"An arc that {what}. May be repeated."
    return click.option(name, multiple=True, metavar="'A->B'", callback=_arcs, help=text)


def _listing(posteriors: _Distributions, errors: _Distributions | None = None) -> str:
    lines = []
    for name, posterior in posteriors.items():
        width = max(len(str(state)) for state in posterior)
        lines.append(name)
        for state, probability in posterior.items():
            error = f" ± {errors[name][state]:.2g}" if errors else ""
            lines.append(f"  {state!s:{width}}  {probability:.6g}{error}")
    return "\n".join(lines)


def _show_network(net: BayesNet, as_json: bool) -> None:
    data = {n: {"states": net.states(n), "parents": net.parents(n)} for n in net.variables}
    lines = []
    for node in net.nodes:
        parents = ", ".join(node.parents)
        lines.append(f"{node.name} ({', '.join(node.states.labels)}){parents and ' <- '}{parents}")
    show(as_json, data, "\n".join(lines))


@click.group()
def bayes() -> None:
    """Bayesian networks and influence diagrams.

    A NETWORK is a .bif, .xmlbif or Hugin .net file.
    """


@bayes.command("show")
@network_argument
@json_option
def show_command(net: BayesNet, as_json: bool) -> None:
    """List the variables, with their states and parents."""
    _show_network(net, as_json)


@bayes.command()
@network_argument
@click.argument("variables", nargs=-1)
@evidence_option
@do_option
@click.option("--samples", type=click.IntRange(min=1), help="Estimate from this many samples.")
@click.option(
    "--method",
    type=click.Choice(["weighting", "gibbs", "forward"]),
    help="Estimate by this kind of sampling.  [default with --samples: weighting]",
)
@seed_option
@json_option
def query(
    net: BayesNet,
    variables: tuple[str, ...],
    evidence: dict[str, Any],
    do: Any,
    seed: int,
    as_json: bool,
    **sampling: Any,
) -> None:
    """Print the posterior of VARIABLES, or of all."""
    wanted = [net.node(name).name for name in variables]
    if sampling := {option: value for option, value in sampling.items() if value}:
        estimate = net.estimate(evidence, do=do, random_state=seed, **sampling)
        means = {name: estimate.posteriors[name] for name in wanted or net.variables}
        errors = {name: estimate.errors[name] for name in means}
        show(as_json, {"posteriors": means, "errors": errors}, _listing(means, errors))
    else:
        exact = {name: net.posterior(name, evidence, do=do) for name in wanted}
        exact = exact or net.posteriors(evidence, do=do)
        show(as_json, {"posteriors": exact}, _listing(exact))


@bayes.command()
@network_argument
@evidence_option
@do_option
@json_option
def probability(net: BayesNet, evidence: dict[str, Any], do: Any, as_json: bool) -> None:
    """Print the probability of the evidence. The exit status is 1 if it is impossible."""
    logarithm = net.log_probability(evidence, do=do)
    value, possible = exp(min(logarithm, 709)), logarithm > -inf
    text = f"exp({logarithm:.10g})" if possible and abs(logarithm) > 700 else f"{value:.6g}"
    show(as_json, {"probability": value, "log_probability": logarithm if possible else None}, text)
    finish(possible)


@bayes.command("most-probable")
@network_argument
@evidence_option
@do_option
@json_option
def most_probable(net: BayesNet, evidence: dict[str, Any], do: Any, as_json: bool) -> None:
    """Print the likeliest joint state of all the variables."""
    best = net.most_probable(evidence, do=do)
    show(as_json, best, "\n".join(f"{name} = {state}" for name, state in best.items()))


@bayes.command()
@network_argument
@click.argument("target", metavar="VARIABLE[=STATE]")
@evidence_option
@do_option
@output_option
@json_option
def explain(
    net: BayesNet,
    target: str,
    evidence: dict[str, Any],
    do: Any,
    output: Path | None,
    as_json: bool,
) -> None:
    """Rank the findings by how far each moved a probability."""
    variable, _, state = map(str.strip, target.partition("="))
    show_explanation(net.explain(variable, evidence, state or None, do=do), as_json, output)


@bayes.command()
@network_argument
@click.argument("target")
@evidence_option
@do_option
@json_option
def informative(
    net: BayesNet, target: str, evidence: dict[str, Any], do: Any, as_json: bool
) -> None:
    """Rank the unobserved variables by what they would tell about TARGET."""
    bits = net.most_informative(target, evidence, do=do)
    width = max(map(len, bits), default=0)
    lines = [f"{name:{width}}  {value:.4g} bits" for name, value in bits.items()]
    show(as_json, {"bits": bits}, "\n".join(lines) or "Every other variable is known.")


@bayes.command("enumerate")
@network_argument
@click.argument("variable")
@evidence_option
@do_option
@json_option
def enumerate_command(
    net: BayesNet, variable: str, evidence: dict[str, Any], do: Any, as_json: bool
) -> None:
    """Write out a posterior as a sum, term by term."""
    sums = net.enumerate(variable, evidence, do=do)
    show(as_json, asdict(sums) | {"totals": sums.totals, "posterior": sums.posterior}, str(sums))


@bayes.command()
@network_argument
@click.argument("first")
@click.argument("second")
@click.option("--given", multiple=True, metavar="VARIABLE", help="Observed. May be repeated.")
@json_option
def separated(net: BayesNet, first: str, second: str, given: list[str], as_json: bool) -> None:
    """Tell whether two variables are d-separated. The exit status is 1 if they are not."""
    answer = net.d_separated(first, second, given)
    show(as_json, {"separated": answer}, "yes" if answer else "no")
    finish(answer)


@bayes.command()
@network_argument
@table_argument
@click.argument("target")
@do_option
@table_options
@output_option
@json_option
def predict(
    net: BayesNet,
    table: Path,
    target: str,
    do: Any,
    reading: dict[str, Any],
    output: Path | None,
    as_json: bool,
) -> None:
    """Give TARGET's posterior for each row of findings, beside the row's own cells."""
    from zoglog.bayes.coded_rows import read_findings

    rows = read_findings(net, table, **reading)
    check_output(output, table, rows)
    labels = [f"P({target}={state})" for state in net.states(target)]
    posteriors = net.predict_proba(rows, target, do=do).T.tolist()
    show_beside(rows, dict(zip(labels, posteriors, strict=True)), as_json, output)


@bayes.command()
@network_argument
@click.option("-n", "--rows", type=click.IntRange(min=0), default=1000, show_default=True)
@do_option
@seed_option
@required_output
def sample(net: BayesNet, rows: int, do: Any, seed: int, output: Path) -> None:
    """Write a table of rows drawn from the network."""
    drawn = net.sample(rows, do=do, random_state=seed)
    show_table(drawn.names, drawn.rows(), False, output)


@bayes.command()
@network_argument
@table_argument
@prior_option
@table_options
@seed_option
@required_output
def fit(
    net: BayesNet, table: Path, prior: float, reading: dict[str, Any], seed: int, output: Path
) -> None:
    """Learn a network's tables from rows, in which cells may be missing."""
    from zoglog.bayes.coded_rows import read_findings

    net.fit(read_findings(net, table, **reading), prior=prior, random_state=seed).write(output)


@bayes.command()
@table_argument
@click.option("--columns", metavar="A,B,...", help="The columns to use.  [default: all]")
@bins_options(None)
@click.option("--score", type=click.Choice(["bic", "bdeu"]), default="bic", show_default=True)
@click.option("--ess", default=1.0, show_default=True, help="BDeu's equivalent sample size.")
@click.option(
    "--search", type=click.Choice(["orders", "hill-climbing"]), default="orders", show_default=True
)
@_arc_option("--required", "must be there")
@_arc_option("--forbidden", "must not be there")
@click.option("--max-parents", type=click.IntRange(min=0), help="The most parents of a variable.")
@prior_option
@table_options
@seed_option
@output_option
@json_option
def learn(
    table: Path,
    columns: str | None,
    reading: dict[str, Any],
    seed: int,
    output: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Learn a network's arcs and tables from rows."""
    from zoglog.bayes import BayesNet
    from zoglog.tables import read_table

    if columns:
        reading["columns"] = [name.strip() for name in columns.split(",")]
    rows = read_table(table, **reading)
    net = BayesNet.learn(rows, random_state=seed, **options)
    if output is not None:
        net.write(output)
    _show_network(net, as_json)


@bayes.command()
@diagram_argument
@evidence_option
@click.option("--why", is_flag=True, help="Compare the options of the next open decision.")
@click.option(
    "--value-of",
    multiple=True,
    metavar="VARIABLE",
    help="Also give the value of knowing this before the next decision. May be repeated.",
)
@output_option
@json_option
def decide(
    net: InfluenceDiagram,
    evidence: dict[str, Any],
    why: bool,
    value_of: list[str],
    output: Path | None,
    as_json: bool,
) -> None:
    """Solve an influence diagram: the best policies, and their expected utility."""
    if why and value_of:
        raise click.UsageError("Give either --why or --value-of.")
    if output and not why:
        raise click.UsageError("-o saves the explanation, so it needs --why.")
    if why:
        return show_explanation(net.explain(evidence), as_json, output)
    solution = net.solve(evidence)
    values = {name: net.value_of_information(name, evidence=evidence) for name in value_of}
    lines = [str(solution), *(f"Value of knowing {name}: {v:.6g}" for name, v in values.items())]
    show(as_json, solution.to_dict() | {"value_of_information": values}, "\n".join(lines))


@bayes.command()
@diagram_argument
@evidence_option
@do_option
@click.option("--bars/--no-bars", default=True, help="Show each variable's posterior, or not.")
@required_output
def draw(
    net: InfluenceDiagram, evidence: dict[str, Any], do: Any, bars: bool, output: Path
) -> None:
    """Draw a network or an influence diagram, as .svg, .png or .dot."""
    from zoglog.bayes import BayesNet

    if all(node.kind == "chance" for node in net.nodes):
        BayesNet.from_nodes(net.nodes).intervened(do or {}).draw(output, evidence, bars=bars)
    elif evidence or do:
        raise InputError("An influence diagram is drawn without evidence or interventions.")
    else:
        net.draw(output)


@bayes.command()
@diagram_argument
@required_output
def convert(net: InfluenceDiagram, output: Path) -> None:
    """Write a network or an influence diagram in another format."""
    net.write(output)


@bayes.group()
def classifier() -> None:
    """Classify the rows of a table. --set structure= chooses naive, tree or learned."""


add_estimator_commands(classifier, "zoglog.bayes:BayesClassifier", {"network": "BayesClassifier"})

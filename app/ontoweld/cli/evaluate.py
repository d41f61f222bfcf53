"""`ontoweld evaluate`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontoweld.cli import flags
from ontoweld.cli.output import bar, counted, printable, say, say_warnings
from ontoweld.cli.running import gather_options, read_settings
from ontoweld.errors import InputError
from ontoweld.options import RELEASE_OPTIONS

if TYPE_CHECKING:
    from rich.console import RenderableType

    from ontoweld.alignment.scoring import Counts, Rates
    from ontoweld.engine.core import Engine
    from ontoweld.evaluation.tracks import Case, Scores, TrackResult
    from ontoweld.options import Options


@flags.with_options(*RELEASE_OPTIONS)
def evaluate(
    folders: Annotated[
        list[Path],
        typer.Argument(
            metavar="FOLDER...", exists=True, file_okay=False, help="Tracks, cases or histories."
        ),
    ],
    url: flags.Url = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")] = False,
    baselines: Annotated[
        list[str] | None,
        typer.Option(
            "--baseline",
            metavar="NAME",
            help="On a history, also a system of Jurisch and Igler: all, rgcn, transe:rf...",
        ),
    ] = None,
    budget: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="How much a baseline trains.")
    ] = None,
    work: Annotated[
        Path | None, typer.Option(file_okay=False, help="Keep the baselines' work here, to resume.")
    ] = None,
    parameters: flags.Parameters = None,
    *,
    overrides: flags.Overrides,
) -> None:
    """A case is a folder with source.*, target.* and reference.*. A history has dated folders."""
    from ontoweld.baselines.jurisch.plan import Budget, choose
    from ontoweld.engine.core import Engine
    from ontoweld.evaluation.history import compare_history, evaluate_history, is_history
    from ontoweld.io.fetch import Fetcher

    histories = [is_history(folder) for folder in folders]
    if any(histories) and (url or not all(histories)):
        raise InputError("histories are evaluated on their own, without tracks or --url")
    if baselines and not any(histories):
        raise InputError("--baseline is for histories; on tracks, use --method bento2020")
    if overrides.keys() & RELEASE_OPTIONS and not any(histories):
        raise InputError("--apply-guesses is for histories")
    if (budget or work) and not baselines:
        raise InputError("--budget and --work need --baseline")
    systems, allowed = choose(baselines or ()), Budget.parse(budget or ())
    # With a cache, the time of a case would depend on the cases before it.
    settings = read_settings(cache_bytes=0)
    with Fetcher(settings, trusted=True) as fetcher, Engine(settings) as engine:
        options = gather_options(parameters, overrides, fetcher)
        if not any(histories):
            _tracks(folders, engine, options, url, as_json)
            return
        results = []
        with bar(len(folders)) as show:
            for done, folder in enumerate(folders):
                show(folder.name, done)
                results.append(
                    compare_history(folder, engine, systems, allowed, options, work=work)
                    if systems
                    else evaluate_history(folder, engine, options)
                )
    if as_json:
        typer.echo(json.dumps({"histories": [result.to_dict() for result in results]}, indent=2))
    else:
        _print(*results)


def _tracks(
    folders: list[Path], engine: "Engine", options: "Options", url: str | None, as_json: bool
) -> None:
    from ontoweld.engine.client import Client
    from ontoweld.evaluation.tracks import evaluate_cases, find_cases

    cases, client = find_cases(*folders), Client(url, engine.settings) if url else None
    with bar(len(cases)) as show:

        def shown() -> Iterator["Case"]:
            for done, case in enumerate(cases):
                show(case.name, done)
                yield case

        result = evaluate_cases(shown(), engine, options.model_dump(exclude_unset=True), client)
    if as_json:
        typer.echo(json.dumps(result.to_dict(), indent=2))
    elif result.cases:
        _print(_table(result))
    for name, scores in result.cases:
        say_warnings(f"{name}: {warning}" for warning in scores.warnings)
    for name, error in result.failures:
        say(f"error: {name}: {error}")
    if result.failures:
        say(f"{len(result.failures)} of {counted(len(cases), 'case')} failed, and are not averaged")
        raise typer.Exit(1)


def _table(result: "TrackResult") -> "RenderableType":
    from rich import box
    from rich.table import Column, Table

    headings = ("Precision", "Recall", "F1", "Recall+", "Seconds")
    table = Table(
        Column("Case", overflow="fold"),
        *(Column(heading, justify="right") for heading in headings),
        box=box.SIMPLE_HEAD,
        show_edge=False,
    )

    def add(name: str, scores: "Scores") -> None:
        hard = scores.non_trivial
        recall = f"{hard.recall:.3f}" if hard.correct + hard.missed else "-"
        table.add_row(printable(name), *_rates(scores.counts), recall, f"{scores.seconds:.2f}")

    for name, scores in result.cases:
        add(name, scores)
    table.add_section()
    add("micro", result.micro)
    for kind, counts in result.micro.kinds.items():
        table.add_row(f"  {kind}", *_rates(counts))
    table.add_row("macro", *_rates(result.macro), f"{result.macro_non_trivial_recall:.3f}")
    if relations := result.micro.relations:
        table.add_section()
        for relation, counts in relations.items():
            table.add_row(f"{relation} (micro)", *_rates(counts))
    return table


def _rates(rates: "Counts | Rates") -> list[str]:
    return [f"{value:.3f}" for value in (rates.precision, rates.recall, rates.f1)]


def _print(*tables: "RenderableType") -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 160  # a line for each case, whatever its name
    console.print(*tables)

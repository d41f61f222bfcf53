"""`ontoweld batch`."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ontoweld.cli import flags
from ontoweld.cli.output import bar, counted, say
from ontoweld.cli.running import gather_options, read_settings


@flags.with_options()
def batch(
    pairs: Annotated[
        str, typer.Argument(metavar="PAIRS", help="A table with a source and a target in each row.")
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FOLDER", file_okay=False, help="For the results."),
    ],
    format: Annotated[
        flags.FormatName, typer.Option("--format", "-f", help="Of the results.")
    ] = "alignment",
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Also replace files that no batch wrote.")
    ] = False,
    ray: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run on this Ray cluster, or on a `local` one."),
    ] = None,
    ray_gpus: Annotated[
        float, typer.Option(min=0, max=1, help="The share of a GPU that Ray gives each pair.")
    ] = 0,
    parameters: flags.Parameters = None,
    *,
    overrides: flags.Overrides,
) -> None:
    """Run it again to resume: pairs whose results are up to date are skipped."""
    from ontoweld.batch import REPORT, Batch, read_pairs, run_locally, run_on_ray
    from ontoweld.io.fetch import Fetcher

    statuses: Counter[str] = Counter()
    settings = read_settings()
    with Fetcher(settings, trusted=True) as fetcher:
        options = gather_options(parameters, overrides, fetcher)
        document = fetcher.fetch(flags.location_of(pairs), "pairs")
        beside = Path(pairs).parent if pairs != "-" and Path(pairs).is_file() else Path()
        listed = read_pairs(document, beside.resolve())
        runner = partial(run_on_ray, address=ray, gpus=ray_gpus) if ray else run_locally
        work = Batch(output, options, format, settings, overwrite=overwrite)
        with bar(len(listed)) as show:
            for outcome in work.run(listed, runner, keep=fetcher.paths):
                statuses[outcome.status] += 1
                show("pairs", statuses.total())
                if outcome.status == "failed":
                    say(f"error: {outcome.entry.name}: {outcome.error}")
    say(
        f"{counted(len(listed), 'pair')}: {statuses['done']:,} done, {statuses['kept']:,} kept "
        f"from an earlier run, {statuses['failed']:,} failed; see {output / REPORT}"
    )
    if statuses["failed"]:
        raise typer.Exit(1)

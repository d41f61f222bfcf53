"""`ontoweld train bento`."""

from pathlib import Path
from typing import Annotated

import typer


def bento(
    data: Annotated[
        Path, typer.Argument(help="A folder with corpus/ and train/; test/ and history/ if any.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for the weights and their card.")
    ],
    seeds: Annotated[int, typer.Option(min=1, help="Networks to train; the best is kept.")] = 2,
    epochs: Annotated[int, typer.Option(min=1, help="The most epochs for each.")] = 5,
    filters: Annotated[int, typer.Option(min=1, help="Filters in each convolution.")] = 32,
    learning_rate: Annotated[float, typer.Option(min=0, help="Adam's first rate.")] = 1e-3,
    positives: Annotated[int, typer.Option(min=10, help="The most equivalent pairs.")] = 100_000,
    work: Annotated[
        Path | None, typer.Option(help="Keep the examples and the latest checkpoint here.")
    ] = None,
) -> None:
    """Train the network of Bento et al. (2020), which `method=bento2020` serves."""
    import logging

    from ontoweld.inference.weights import check_replaceable
    from ontoweld.settings import Settings
    from ontoweld.training.corpus import Corpus

    check_replaceable("bento2020", output, with_card=True)
    if work:
        check_replaceable("bento2020", work)
    corpus = Corpus(data)

    from ontoweld.baselines.bento.training import Recipe, train
    from ontoweld.inference.device import choose_device

    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("ontoweld").setLevel(logging.INFO)
    recipe = Recipe(seeds, epochs, filters, learning_rate, positives)
    header = train(corpus, output, recipe, choose_device(Settings().device).device, work)
    typer.echo(f"Kept seed {header['seed']}; serve it with ONTOWELD_MODELS={output}")

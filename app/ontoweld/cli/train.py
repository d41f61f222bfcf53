"""`ontoweld train`: build weights."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ontoweld.cli.train_bento import bento
from ontoweld.cli.train_changes import changes
from ontoweld.errors import OntoweldError

GLOSSARY_TEACHER = "sentence-transformers/LaBSE"
TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

app = typer.Typer(help="Train the models.", no_args_is_help=True)


class Stage(StrEnum):
    LEXICON = "lexicon"
    ENCODER = "encoder"
    JUDGE = "judge"
    DIFFERENCES = "differences"
    CLASSIFIER = "classifier"
    GLOSSARIES = "glossaries"
    GLOSSES = "glosses"


@app.command()
def matcher(
    data: Annotated[
        Path, typer.Argument(help="A folder with corpus/ and train/; test/ and history/ if any.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the weights.")],
    packages: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="Packaged vocabularies and WordNet."),
    ] = None,
    teacher: Annotated[
        str, typer.Option(help="The sentence encoder to distil: a name, a folder, or `none`.")
    ] = TEACHER,
    glossary_teacher: Annotated[
        str, typer.Option(help="The multilingual encoder that the glossaries learn from.")
    ] = GLOSSARY_TEACHER,
    stages: Annotated[
        list[Stage] | None,
        typer.Option("--stage", help="Only this stage; the rest comes from OUTPUT, else bundled."),
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, help="The most epochs for the CNN.")] = 8,
    seed: Annotated[int, typer.Option(min=0, help="The random seed.")] = 0,
) -> None:
    """Train the character CNN and the pair classifier, and compile the background lexicon."""
    from contextlib import closing

    from ontoweld.inference.weights import check_replaceable
    from ontoweld.matching import MODEL_NAMES
    from ontoweld.settings import Settings
    from ontoweld.training.corpus import Corpus

    for name in MODEL_NAMES:
        check_replaceable(name, output)
    check_replaceable("encoder", output / "checkpoint")
    corpus = Corpus(data)

    from ontoweld.inference.worker import Worker
    from ontoweld.training.matcher import Training

    _show_log()
    # Without their packages, the bundled lexicon and glossaries stay in use.
    has_sources = {
        Stage.LEXICON: packages,
        Stage.GLOSSARIES: packages and (packages / "nltk").exists(),
    }
    chosen = stages or [stage for stage in Stage if has_sources.get(stage, True)]
    if Stage.ENCODER in chosen:
        chosen = [*chosen, Stage.JUDGE]
    output.mkdir(parents=True, exist_ok=True)
    with closing(Worker(Settings().device)) as worker:
        teacher_name = None if teacher == "none" else teacher
        training = Training(
            corpus, output, worker, packages, teacher_name, epochs, seed, glossary_teacher
        )
        for stage in Stage:
            if stage in chosen:
                try:
                    getattr(training, stage)()
                except ModuleNotFoundError as error:
                    cause = f"the {stage} needs {error.name}: pip install 'ontoweld[train]'"
                    raise OntoweldError(cause) from None
    typer.echo(f"Wrote the weights; serve them with ONTOWELD_MODELS={output}")


@app.command()
def annotator(
    data: Annotated[
        Path,
        typer.Argument(help="A folder with corpus/ and terms/train/; train/ and tests if any."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the weights.")],
    seed: Annotated[int, typer.Option(min=0, help="The random seed.")] = 0,
) -> None:
    """Train the ranker of `annotate`, for the matcher in OUTPUT or else the bundled one."""
    _train_on_matcher("annotator", data, output, seed)


@app.command()
def relations(
    data: Annotated[
        Path, typer.Argument(help="A folder with corpus/; train/, broader/ and tests if any.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the weights.")],
    seed: Annotated[int, typer.Option(min=0, help="The random seed.")] = 0,
) -> None:
    """Train the networks of `--relations all`, for the matcher in OUTPUT or the bundled one."""
    _train_on_matcher("relations", data, output, seed)


def _train_on_matcher(name: str, data: Path, output: Path, seed: int) -> None:
    """Run `train` of the training package with this model's name."""
    from contextlib import closing
    from importlib import import_module

    from ontoweld.inference.weights import check_replaceable
    from ontoweld.settings import Settings
    from ontoweld.training.corpus import Corpus

    check_replaceable(name, output)
    corpus = Corpus(data)

    from ontoweld.inference.worker import Worker

    train = import_module(f"ontoweld.training.{name}.run").train
    _show_log()
    output.mkdir(parents=True, exist_ok=True)
    with closing(Worker(Settings().device)) as worker:
        path = train(corpus, output, worker, seed)
    typer.echo(f"Wrote {path}; serve it with ONTOWELD_MODELS={output}")


def _show_log() -> None:
    import logging

    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("ontoweld").setLevel(logging.INFO)


app.command()(changes)
app.command()(bento)

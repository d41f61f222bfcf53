"""Made-up releases of a training folder's tracks, as labelled graphs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from random import Random

from rich.progress import Progress

from ontoweld.errors import InputError
from ontoweld.matching import Matcher, encode
from ontoweld.training.bridges import bridged_tasks
from ontoweld.training.changes.examples import Example, example_of
from ontoweld.training.changes.generated.releases import make_release
from ontoweld.training.changes.work import kept
from ontoweld.training.corpus import Corpus, Task
from ontoweld.training.holdout import names_of, reporting_pairs

_LEAST_PAIRS = 100  # with fewer, a release has hardly an edit of each kind


def usable_tasks(corpus: Corpus) -> list[Task]:
    """The training tracks and the corpus's alignments, less the pairs that figures are reported on.

    Tasks with an ontology that a history is named after are left out, so that a history which is
    left out of training is really unseen.
    """
    holdout = reporting_pairs(corpus)
    in_histories = {
        name for folder in corpus.folder.glob("history/*") for name in folder.name.split("-")
    }

    def cleared(task: Task) -> Task:
        pairs = [
            (one, two)
            for one, two in task.pairs
            if not holdout.holds(names_of(task.source, one), names_of(task.target, two))
        ]
        return replace(task, pairs=pairs)

    tasks = [*corpus.tracks("train"), *bridged_tasks(corpus, {})]
    tasks = [cleared(task) for task in tasks if in_histories.isdisjoint(task.name.split("-"))]
    if not (tasks := [task for task in tasks if len(task.pairs) >= _LEAST_PAIRS]):
        raise InputError(f"no alignment here has {_LEAST_PAIRS} pairs", str(corpus.folder))
    return tasks


def generated_examples(
    folder: Path, count: int, matcher: Matcher, work: Path | None, progress: Progress
) -> Sequence[Example]:
    """Up to `count` releases, always the same ones. `work` keeps them, as for real steps."""
    tasks = cache(partial(usable_tasks, Corpus(folder)))
    files = [(str(p), p.stat().st_size) for p in sorted(folder.rglob("*")) if p.is_file()]

    def build(number: int) -> bytes:
        random = Random(number)
        # By the root of its size, so that the one large task does not crowd out the others.
        (task,) = random.choices(tasks(), [len(task.pairs) ** 0.5 for task in tasks()])
        old, new = make_release(task, random)
        encoded = encode(new.source, matcher), encode(new.target, matcher)
        return example_of("", old, new, encoded, matcher).to_bytes()

    examples = []
    for number in progress.track(range(count), description="Generating releases"):
        data = kept(work, "generated", (matcher.describe(), files, number), partial(build, number))
        examples.append(Example.from_bytes(f"generated/{number}", data))
    return [example for example in examples if len(example.changes)]

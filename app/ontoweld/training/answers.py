"""A matcher's doubtful answers on public vocabularies, and a model's verdict on each.

In `answers.tsv`, a line `## SOURCE TARGET` names two files of the corpus by their titles, and a
line `## NAME` a task that has a partial reference. Each row below it has a verdict (`yes`, `no` or
`unsure`) and two IRIs, with tabs between.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from ontoweld.alignment.model import Correspondence
from ontoweld.training.corpus import Corpus, Task, numbered

TRACK = "vocabularies"
ANSWERS = Path(__file__).with_name("answers.tsv")


def answered_tasks(corpus: Corpus) -> Iterator[Task]:
    """One for each section whose two vocabularies the corpus has."""
    ontologies = corpus.ontologies | corpus.vocabularies
    for heading in _sections():
        if len(titles := heading.split()) == 2 and set(titles) <= ontologies.keys():
            source, target = (ontologies[title] for title in titles)
            yield with_answers(Task(TRACK, heading, source, target, [], complete=False))


def with_answers(task: Task) -> Task:
    """The task with the verdicts of its section, if it has one.

    A partial reference judges only entities that have a partner. On its own it would teach that
    the best candidate is right however little the two ontologies overlap.
    """
    rows = _sections().get(task.name, [])
    right, wrong, unsure = (
        numbered(
            [Correspondence(a, b) for said, a, b in rows if said == verdict],
            task.source,
            task.target,
        )
        for verdict in ("yes", "no", "unsure")
    )
    return replace(task, pairs=[*task.pairs, *right], wrong=wrong, unsure=[*task.unsure, *unsure])


@cache
def _sections() -> dict[str, list[list[str]]]:
    sections = map(str.splitlines, ANSWERS.read_text(encoding="utf-8").split("\n## ")[1:])
    return {heading: [line.split("\t") for line in lines] for heading, *lines in sections}

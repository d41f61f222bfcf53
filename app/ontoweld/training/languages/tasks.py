"""Tasks between two languages, none of whose names the glossaries have learned from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from ontoweld.matching.differences.kinds import Difference
from ontoweld.matching.names.normalise import key, normalise, normalise_all
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Kind, Names, Ontology, Scope
from ontoweld.training import near_misses
from ontoweld.training.corpus import Task
from ontoweld.training.languages.parallel import Filter, written
from ontoweld.training.name_pairs import NamePair

CASES, NAMES = "translated cases", f"translated {near_misses.TRACK}"
LISTS = "translated lists"
_LIST_SIZES = (5, 20, 60, 200)


def schema_tasks(cases: Iterable[Task], languages: Sequence[str], usable: Filter) -> Iterator[Task]:
    """The written cases, with one side in another language, or each in its own."""
    labels: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for language in languages:
        for foreign, english, case in usable(list(written("cases", language))):
            labels[case][language][english] = foreign
    for task in cases:
        domain = task.name.partition("/")[0]
        versions = []
        for side in (task.source, task.target):
            title = side.iris[0].partition("#")[0].rpartition(":")[2]
            own = labels.get(f"{domain}/{title}", {})
            versions.append({"en": side} | {tag: _relabelled(side, own[tag], tag) for tag in own})
        for tag1, source in versions[0].items():
            for tag2, target in versions[1].items():
                if tag1 != tag2:
                    yield between(task, CASES, f"{tag1}-{tag2}", source, target)


def _relabelled(whole: Ontology, labels: Mapping[str, str], tag: str) -> Ontology:
    return with_labels(whole, [labels.get(name, "") for name in normalise_all(whole.labels)], tag)


def with_labels(whole: Ontology, labels: Sequence[str], tag: str) -> Ontology:
    """With these labels as its only names. An entity whose label is empty takes no part."""
    size = len(whole)
    names = Names(
        np.arange(size, dtype=np.int32),
        [label or "?" for label in labels],
        np.zeros(size, np.int8),
        [tag] * size,
    )
    missing = whole.deprecated | np.array([not label for label in labels])
    return replace(
        whole,
        iris=[f"{tag}:{n}" for n in range(size)],
        names=names,
        deprecated=missing,
        definitions=[""] * size,
    )


def between(task: Task, track: str, tags: str, source: Ontology, target: Ontology) -> Task:
    """The task between other versions of its sides, whose languages are `tags`."""
    pairs = [(a, b) for a, b in task.pairs if not (source.deprecated[a] or target.deprecated[b])]
    return replace(
        task, track=track, name=f"{task.name}/{tags}", source=source, target=target, pairs=pairs
    )


def name_tasks(
    language: str, labelled: Mapping[str, Sequence[NamePair]], usable: Filter, random: Random
) -> Iterator[Task]:
    """Translated names beside their English, or beside what only looks like it.

    They come as plain lists, and one by one in vocabularies that are English otherwise.
    """
    translated = {
        english: foreign for foreign, english, _ in usable(list(written("names", language)))
    }
    everything = []
    for domain, pairs in labelled.items():
        own = [pair for pair in pairs if pair.name1 in translated and not pair.language1]
        everything += [(translated[pair.name1], pair) for pair in own]
        shown = [
            pair._replace(
                kind=kind,
                name1=translated[pair.name1],
                name2=english,
                language1=language,
                language2="en",
            )
            for pair in own
            for kind, english in ((pair.kind, pair.name2), (Difference.NONE, pair.name1))
        ]
        for task in near_misses.near_miss_tasks(
            f"{domain}/{language}", shown, random, [pair.name1 for pair in pairs]
        ):
            yield replace(task, track=NAMES)
    start = 0
    while start < len(everything):
        size = random.choice(_LIST_SIZES)
        yield _lists(f"{start}/{language}", everything[start : start + size], language, random)
        start += size


def _lists(name: str, rows: Sequence[tuple[str, NamePair]], language: str, random: Random) -> Task:
    source, target, equal, taken = Builder(), Builder(), [], set[str]()
    overlap = random.uniform(0.2, 0.8)
    for number, (foreign, pair) in enumerate(rows):
        keys = {key(normalise(text)) for text in (foreign, pair.name1, pair.name2)}
        if taken.isdisjoint(keys):
            taken |= keys
            source.entity(f"a:{number}", kind=Kind.CLASS).name(
                f"a:{number}", foreign, Scope.LABEL, language
            )
            # Of two synonyms the list has one; a look-alike may stand beside the right name.
            english = [
                random.choice([pair.name1, pair.name1, pair.name2])
                if pair.kind.keeps_meaning
                else pair.name1
            ]
            if random.random() < overlap:
                target.entity(f"b:{number}", kind=Kind.CLASS).name(
                    f"b:{number}", english[0], Scope.LABEL, "en"
                )
                equal.append(number)
            if not pair.kind.keeps_meaning:
                target.entity(f"c:{number}", kind=Kind.CLASS).name(
                    f"c:{number}", pair.name2, Scope.LABEL, "en"
                )
    one, two = source.build(), target.build()
    return Task(
        LISTS, name, one, two, [(one.index[f"a:{n}"], two.index[f"b:{n}"]) for n in equal], True
    )

"""Keeping pairs of names out of training. This is the only training code that reads `test/`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from ontoweld.matching.names.normalise import key, normalise, normalise_all
from ontoweld.ontology.model import Ontology
from ontoweld.training.corpus import Corpus, Task
from ontoweld.training.thesaurus import Thesaurus


def untagged(name: str) -> tuple[str, str]:
    """
    >>> untagged("Rat@de"), untagged("rat")
    (('Rat', 'de'), ('rat', ''))
    """
    return (name[:-3], name[-2:]) if name[-3:-2] == "@" else (name, "")


def names_of(ontology: Ontology, entity: int) -> list[str]:
    start, stop = ontology.name_starts[entity : entity + 2]
    return normalise_all(ontology.names.text[start:stop])


class Holdout:
    """Pairs of entities, recognised by their names under whatever identifiers they recur.

    Names are compared by `key`, so a change of word order or number hides nothing.
    """

    def __init__(self) -> None:
        # Pair n has the ends 2n and 2n + 1.
        self._ends: dict[str, set[int]] = defaultdict(set)
        self.pairs = 0

    def add(self, names1: Iterable[str], names2: Iterable[str]) -> None:
        for side, names in enumerate((names1, names2)):
            for name in names:
                self._ends[key(name)].add(2 * self.pairs + side)
        self.pairs += 1

    def add_task(self, task: Task) -> None:
        for first, second in task.pairs:
            self.add(names_of(task.source, first), names_of(task.target, second))

    def ends(self, names: Iterable[str]) -> set[int]:
        return {end for name in names for end in self._ends.get(key(name), ())}

    @staticmethod
    def opposed(ends1: set[int], ends2: set[int]) -> bool:
        return any(end ^ 1 in ends2 for end in ends1)

    def holds(self, names1: Iterable[str], names2: Iterable[str]) -> bool:
        """Is some name of the one, with some name of the other, a held-out pair?"""
        return self.opposed(self.ends(names1), self.ends(names2))

    def strip(self, thesaurus: Thesaurus) -> Thesaurus:
        """Without each name that would form a held-out pair with an earlier one of its concept."""
        return replace(thesaurus, concepts=[self._strip(names) for names in thesaurus.concepts])

    def _strip(self, names: Sequence[str]) -> list[str]:
        kept: list[str] = []
        seen: set[int] = set()
        for name in names:
            if not self.opposed(ends := self.ends([name]), seen):
                kept.append(name)
                seen |= ends
        return kept


def reporting_pairs(corpus: Corpus) -> Holdout:
    """What figures are reported on, and so no model may see.

    That is the references of `test/`, `terms/test/` and `broader/test/`, the pairs of `probes.tsv`,
    the additions in each history's last step, and the mappings between ChEBI and MeSH.
    """
    holdout = Holdout()
    parts = corpus.tracks, corpus.term_lists, corpus.broader_cases
    for task in chain.from_iterable(part("test") for part in parts):
        holdout.add_task(task)
    if (probes := corpus.folder / "probes.tsv").exists():
        for line in probes.read_text(encoding="utf-8").splitlines()[1:]:
            names = [normalise(untagged(name)[0]) for name in line.split("\t")[-2:]]
            holdout.add(names[:1], names[1:])
    for history in corpus.histories():
        for old, new in list(pairwise(history))[-1:]:
            holdout.add_task(corpus.additions(old, new))
    for row in corpus.mappings:
        if is_chebi_mesh(row.entity1, row.entity2):
            holdout.add([normalise(row.label1)], [normalise(row.label2)])
    return holdout


def translated_names(corpus: Corpus) -> set[str]:
    """The `key` of every name in MultiFarm, and in the Conference ontologies that it translates.

    No translation to or from one of these is training data, whether a reference pairs it or not.
    """
    tasks = (task for track in ("conference", "multifarm") for task in corpus.tracks("test", track))
    names = {
        name for task in tasks for side in (task.source, task.target) for name in side.names.text
    }
    return set(map(key, normalise_all(list(names))))


def is_chebi_mesh(*iris: str) -> bool:
    return all(any(name in iri.lower() for iri in iris) for name in ("chebi", "mesh"))


def later_stage_pairs(corpus: Corpus, tasks: Iterable[Task]) -> Holdout:
    """What the encoder may not see: the reporting pairs, and those that later models learn from.

    Had it learned these by heart, the classifier and the change predictor would come to trust it
    more than it deserves on new ontologies.
    """
    holdout = reporting_pairs(corpus)
    for task in tasks:
        holdout.add_task(task)
    for history in corpus.histories():
        for old, new in list(pairwise(history))[:-1]:
            holdout.add_task(corpus.additions(old, new))
    return holdout

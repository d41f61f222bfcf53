"""Tasks like a curator's own files, made from labelled pairs of names.

Each pair is put into two small vocabularies that otherwise agree in part. Nothing competes with it,
and often it has the same parent on both sides, so only its names can say whether it is right.
"""

from collections.abc import Iterator, Sequence
from random import Random

from ontoweld.matching.differences.kinds import Difference
from ontoweld.matching.names.normalise import key, normalise
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Kind, Link, Scope
from ontoweld.training.corpus import Task
from ontoweld.training.name_pairs import NamePair

TRACK = "near misses"
SIZES = (1, 1, 1, 2, 2, 3, 5, 10, 20, 60)  # labelled pairs in a task
_FLAT, _OTHER_PARENTS = 0.3, 0.15  # the shares of tasks without a hierarchy, and with unlike ones
_WITH_NAMESAKES = 0.15
# Of the labelled pairs with other or added words, half are right. Between real vocabularies a third
# are at best, so some right ones are left out.
_DOUBTFUL, _DOUBTFUL_KEPT = (Difference.SYNONYM, Difference.REDUNDANT), 0.5
_KINDS = (Kind.CLASS,) * 3 + (Kind.CONCEPT, Kind.OBJECT_PROPERTY, Kind.DATA_PROPERTY)
# A thesaurus lists near misses as alternative labels about as readily as synonyms.
_AS_ALTERNATIVE = 0.5


def near_miss_tasks(
    domain: str, pairs: Sequence[NamePair], random: Random, fillers: Sequence[str] = ()
) -> Iterator[Task]:
    """Tasks that hold each of a domain's pairs at most once, among `fillers` or its own names."""
    pairs = [p for p in pairs if p.kind not in _DOUBTFUL or random.random() < _DOUBTFUL_KEPT]
    waiting = random.sample(pairs, len(pairs))
    names = fillers or [pair.name1 for pair in pairs]
    while waiting:
        chosen = [waiting.pop() for _ in range(min(random.choice(SIZES), len(waiting)))]
        yield _Vocabularies(random).task(f"{domain}/{len(waiting)}", chosen, names)


class _Vocabularies:
    def __init__(self, random: Random) -> None:
        self._random, self._sides = random, (Builder(), Builder())
        self._taken: set[str] = set()
        self._parents: dict[str, int] = {}
        self._equal: list[int] = []
        self._count = 0
        self._properties: set[int] = set()

    def task(self, name: str, pairs: Sequence[NamePair], names: Sequence[str]) -> Task:
        random, layout = self._random, self._random.random()
        flat, unlike = layout < _FLAT, layout > 1 - _OTHER_PARENTS
        kind = random.choice(_KINDS)
        for pair in pairs:
            if self._is_new(pair.name1, pair.name2):
                ends = [(pair.name1, pair.language1), (pair.name2, pair.language2)]
                above = None if flat else self._parent(pair.parent, names if unlike else ())
                number = self._add(ends, pair.kind.keeps_meaning, above, kind)
                for side, text in enumerate(pair.definitions):
                    self._sides[side].entity(_iri(side, number), kind=kind, definition=text)
                if kind == Kind.CONCEPT and random.random() < _AS_ALTERNATIVE:
                    self._sides[0].name(_iri(0, number), ends[1][0], Scope.EXACT, ends[1][1])
        shared, own = (random.randrange(8 + 2 * len(pairs)) for _ in range(2))
        for place, filler in enumerate(random.choices(names, k=shared + own)):
            if self._is_new(filler):
                ends = [(filler, ""), (filler if place < shared else "", "")]
                above = random.choice([None, *self._parents.values()])
                self._add(
                    random.sample(ends, 2), place < shared, above, random.choice([kind, Kind.CLASS])
                )
        if not flat and random.random() < _WITH_NAMESAKES:
            self._namesakes(random.choice(names))
        source, target = (side.build() for side in self._sides)
        equal = [(source.index[_iri(0, n)], target.index[_iri(1, n)]) for n in self._equal]
        return Task(TRACK, name, source, target, equal, complete=True)

    def _namesakes(self, name: str) -> None:
        """One name under many parents, as "other" or "surface" is, sometimes on one side only."""
        if len(self._equal) > 1 and self._is_new(name):
            classes = [number for number in self._equal if number not in self._properties]
            for above in classes[: self._random.randrange(2, 30)]:
                both = self._random.random() < 0.7
                ends = [(name, ""), (name if both else "", "")]
                self._add(self._random.sample(ends, 2), both, above)

    def _parent(self, name: str, others: Sequence[str]) -> int | None:
        """With `others`, the target calls it one of those, and it is another thing."""
        if name not in self._parents and self._is_new(name):
            other = self._random.choice(others) if others else name
            if other == name or self._is_new(other):
                self._parents[name] = self._add([(name, ""), (other, "")], other == name, None)
        return self._parents.get(name)

    def _is_new(self, *names: str) -> bool:
        keys = {key(normalise(name)) for name in names}
        new = self._taken.isdisjoint(keys)
        self._taken |= keys
        return new

    def _add(
        self,
        ends: Sequence[tuple[str, str]],
        equal: bool,
        above: int | None,
        kind: Kind = Kind.CLASS,
    ) -> int:
        """An entity on each side that has a name for it. Returns their number.

        `above` is its parent or, for a property, its domain and perhaps its range.
        """
        links = {Kind.DATA_PROPERTY: [Link.DOMAIN], Kind.OBJECT_PROPERTY: [Link.DOMAIN, Link.RANGE]}
        self._count += 1
        for side, (builder, (name, language)) in enumerate(zip(self._sides, ends, strict=True)):
            if name:
                iri = _iri(side, self._count)
                builder.entity(iri, kind=kind).name(iri, name, Scope.LABEL, language)
                for link in links.get(kind, [Link.PARENT]) if above else ():
                    builder.link(link, iri, _iri(side, above or 0))
        self._equal += [self._count] * equal
        self._properties |= {self._count} if kind in links else set()
        return self._count


def _iri(side: int, number: int) -> str:
    return f"side{side}:{number}"

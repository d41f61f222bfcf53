"""Pairs of trees whose siblings are disjoint: the hardest inputs for repair."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations, pairwise
from pathlib import Path
from typing import NamedTuple

from benchmarks.pages import table

SIZES = (15_000, 30_000, 60_000)
_PREFIXES = """@prefix : <http://example.org/{}#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""


def _neighbouring(siblings: list[int]) -> Iterator[str]:
    return (f":c{a} owl:disjointWith :c{b} ." for a, b in pairwise(siblings))


def _pairwise(siblings: list[int]) -> Iterator[str]:
    return (f":c{a} owl:disjointWith :c{b} ." for a, b in combinations(siblings, 2))


def _as_a_set(siblings: list[int]) -> Iterator[str]:
    yield f"[] a owl:AllDisjointClasses ; owl:members ({' '.join(f':c{n}' for n in siblings)}) ."


class Shape(NamedTuple):
    parent: Callable[[int], int]
    """The parent of each class but class 0."""
    disjoint: Callable[[list[int]], Iterator[str]] = _pairwise
    shuffled: float = 0
    """The share of the target's names that change places."""
    facets: bool = False
    """Whether each class has a second parent, in a hierarchy without disjointness."""


SHAPES = {
    "2 children each": Shape(lambda n: (n - 1) // 2),
    "2 children each, 1% of the partners shuffled": Shape(lambda n: (n - 1) // 2, shuffled=0.01),
    "2 children each, all partners shuffled": Shape(lambda n: (n - 1) // 2, shuffled=1),
    "8 children each, two parents": Shape(lambda n: (n - 1) // 8, facets=True),
    "60 children each, `AllDisjointClasses`": Shape(lambda n: (n - 1) // 60, _as_a_set),
    "One parent of all, each disjoint with the next": Shape(lambda _: 0, _neighbouring),
    "Half as deep as there are classes": Shape(lambda n: (n - 1) // 2 * 2),
}


def _names(count: int) -> list[str]:
    """Distinct names of three made-up words."""
    chance = random.Random(0)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    words = ["".join(chance.choices(syllables, k=3)) for _ in range(5000)]
    names = dict.fromkeys(" ".join(chance.sample(words, 3)) for _ in range(2 * count))
    return list(names)[:count]


def turtle(shape: Shape, size: int, side: str) -> bytes:
    """The `source` or the `target`, with `size` classes."""
    names, chance = _names(size), random.Random(1)
    if side == "target":
        moved = chance.sample(range(size), round(shape.shuffled * size))
        for one, other in pairwise(moved):
            names[one], names[other] = names[other], names[one]
    lines, children = [_PREFIXES.format(side)], defaultdict(list)
    facets = size // 10 if shape.facets else 0
    for number, name in enumerate(names):
        parents = []
        if 0 < number < size - facets:
            children[shape.parent(number)].append(number)
            parents = [shape.parent(number), *([size - 1 - number % facets] if facets else [])]
        above = "".join(f" ; rdfs:subClassOf :c{parent}" for parent in parents)
        lines.append(f':c{number} a owl:Class ; rdfs:label "{name}"{above} .')
    for siblings in children.values():
        lines += shape.disjoint(siblings)
    return "\n".join(lines).encode()


def peaks(folder: Path, command: Callable[..., tuple[float, float]]) -> str:
    """The peak megabytes of `ontoweld match` on each shape, at each size."""
    rows, paths = [], [folder / "source", folder / "target"]
    for name, shape in SHAPES.items():
        rows.append([name])
        for size in SIZES:
            for path in paths:
                path.write_bytes(turtle(shape, size, path.name))
            rows[-1].append(f"{command('match', *paths, repeats=1)[1]:,.0f}")
    return table(["Shape", *(f"{size:,} classes" for size in SIZES)], rows)

"""The curator's picks that leave an entity with a second partner."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from ontoweld.alignment.model import Correspondence
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.duplicates import MOST_DUPLICATES, are_duplicates
from ontoweld.matching.decide.reasons import SEVERAL_PARTNERS


def flag_rivals(rows: Sequence[Correspondence], constraints: Constraints) -> list[Correspondence]:
    """The rows, with a conflict also on each pick that has a rival, and on that rival.

    An input alignment may give a term a partner in each namespace, and cross-references besides.
    A pick is a choice, so any other pick is its rival, as is a row that has settled its term.
    """
    rivals = set() if constraints.options.many_to_many else set(_rivals(constraints))
    return [
        replace(row, conflict=SEVERAL_PARTNERS)
        if (row.entity1, row.entity2) in rivals and not (row.conflict or row.rejected)
        else row
        for row in rows
    ]


def _rivals(constraints: Constraints) -> Iterator[tuple[str, str]]:
    source, target = sides = constraints.source, constraints.target
    picks = set(constraints.exclusive) - set(constraints.borrowed)
    for side, others in enumerate(reversed(sides)):
        by_entity = defaultdict(list)
        for pair in picks:
            by_entity[pair[side]].append(pair)
        for group in by_entity.values():
            partners = combinations((pair[1 - side] for pair in group), 2)
            if len(group) > MOST_DUPLICATES or not all(
                are_duplicates(others, *p) for p in partners
            ):
                yield from ((source.iris[one], target.iris[two]) for one, two in group)
    for one, two in picks:
        for row in constraints.settled.holders((one, two)):
            if row.relation != "=":  # Equivalences in one namespace are flagged already.
                yield from ((row.entity1, row.entity2), (source.iris[one], target.iris[two]))

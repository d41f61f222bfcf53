"""How much of each ontology's scope an alignment covers."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.result import Coverage
from ontoweld.alignment.verdicts import is_link
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.eligibility import LEFT_OUT, families_of_both
from ontoweld.matching.decide.pairs import as_arrays
from ontoweld.matching.decide.references import OWN
from ontoweld.matching.decide.scope import SIDES
from ontoweld.ontology.arrays import Ints, mask_of
from ontoweld.ontology.model import Ontology
from ontoweld.ontology.namespaces import Namespaces, under

# From this share of imported terms among the matches, and so many, they are worth a word.
_MANY_SHARE, _MANY = 0.2, 3


def coverage(rows: Iterable[Correspondence], constraints: Constraints) -> dict[str, Coverage]:
    """By side. A row counts if it is a link, and joins two live entities in scope.

    A term counts once, however many rows it has.
    """
    sides, options = (constraints.source, constraints.target), constraints.options
    first, second = sides[0].index, sides[1].index
    pairs = [(first.get(r.entity1, -1), second.get(r.entity2, -1)) for r in rows if is_link(r)]
    one, two = as_arrays([pair for pair in pairs if min(pair) >= 0])
    live = ~(sides[0].deprecated[one] | sides[1].deprecated[two])
    counted = live & constraints.scopes.contain(one, two)
    families, borrowed = families_of_both(*sides, options), as_arrays(constraints.borrowed)

    found = {}
    for side, (ontology, linked) in enumerate(zip(sides, (one, two), strict=True)):
        ends, terms = np.unique(linked[counted]), families[side] != LEFT_OUT
        if (scope := constraints.scopes[side]) is not None:
            terms &= scope
        unmatched = np.flatnonzero(terms & ~mask_of(np.r_[ends, borrowed[side]], len(ontology)))
        listed = None
        if options.list_unmatched:
            listed = {ontology.iris[e]: ontology.labels[e] for e in unmatched.tolist()}
        is_chosen = bool(getattr(options, f"{SIDES[side]}_prefixes"))
        prefixes, advice = by_prefix(ontology, ends, SIDES[side], is_chosen=is_chosen)
        found[SIDES[side]] = Coverage(int(terms.sum()), len(unmatched), prefixes, advice, listed)
    return found


def by_prefix(
    ontology: Ontology, entities: Iterable[int], side: str, *, is_chosen: bool
) -> tuple[dict[str, int], str | None]:
    """A `Coverage`'s prefixes and advice, for the distinct matched `entities` of one side.

    A request that has chosen that side's prefixes needs no advice.
    """
    spaces, ends, advice = Namespaces(ontology), np.fromiter(entities, np.int64), None
    imported = ends[~under(ontology, spaces.own)[ends]]
    if not is_chosen and len(imported) >= max(_MANY, _MANY_SHARE * len(ends)):
        advice = (
            f"the {side} imports {len(imported):,} of its {len(ends):,} matched terms;"
            f" {side}Prefixes={OWN} (--{side}-prefixes {OWN}) keeps to its own"
        )
    sizes = Counter(dict(_own_counts(ontology, spaces, ends)))
    for space, size in Counter(spaces(ontology.iris[e]) for e in imported.tolist()).items():
        sizes[spaces.name(space)] += size
    return dict(sorted(sizes.items(), key=lambda item: (-item[1], item[0]))), advice


def _own_counts(ontology: Ontology, spaces: Namespaces, ends: Ints) -> Iterator[tuple[str, int]]:
    for space in spaces.own:
        inside = under(ontology, [space])[ends]
        if inside.any():
            yield spaces.name(space), int(inside.sum())
            ends = ends[~inside]

"""From the roots and prefixes that a caller writes to entities, with the near ones for a slip."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from ontoweld.alignment.curies import Abbreviator
from ontoweld.ontology.identifiers import OBO, expand, local_name
from ontoweld.ontology.model import Link, Ontology
from ontoweld.ontology.namespaces import Namespaces, own_namespaces, under
from ontoweld.progress import checked

OWN = "own"
"""The prefix that stands for an ontology's own terms."""
_MOST_COMMAS = 12  # in one IRI of a comma-separated list; on its own it may have any number
_OFFERED = 3
_NEAR = 70  # the least similarity, out of 100, of what is offered: about one slip in four letters
_LONGEST = 200  # characters of a caller's text that are compared, and quoted


def items(values: Iterable[str], names_something: Callable[[str], bool]) -> Iterator[str]:
    """The items of lists that may be comma-separated. A comma stays where it is part of an item.

    >>> list(items(["x:a, x:1,2-diol,", "<x:b>"], {"x:a", "x:1,2-diol"}.__contains__))
    ['x:a', 'x:1,2-diol', 'x:b']
    """
    for value in values:
        pieces, start = [value] if names_something(_bare(value)) else value.split(","), 0
        while start < len(pieces):
            stops = range(min(start + 1 + _MOST_COMMAS, len(pieces)), start, -1)
            runs = ((stop, _bare(",".join(pieces[start:stop]))) for stop in checked(stops))
            named = (run for run in runs if run[1] and names_something(run[1]))
            start, item = next(named, (start + 1, _bare(pieces[start])))
            if item:
                yield item


def _bare(text: str) -> str:
    return text.strip().removeprefix("<").removesuffix(">")


def entity_named(written: str, ontology: Ontology) -> int | None:
    """The live entity with this IRI or former IRI, or CURIE by the ontology's or OBO's prefixes."""
    for iri in _spellings(written, ontology):
        entity = ontology.index.get(iri, ontology.merged.get(iri))
        if entity is not None and not ontology.deprecated[entity]:
            return entity
    return None


def _spellings(written: str, ontology: Ontology) -> tuple[str, ...]:
    declared = expand(written.removeprefix(":"), ontology.prefixes, ontology.prefixes.get("", ""))
    return written, declared, expand(written, {}, OBO)


def namespaces_named(written: str, ontology: Ontology) -> tuple[str, ...]:
    """The namespaces with live entities for `own`, a prefix such as `CL`, or a namespace's IRI."""
    if written == OWN:
        return own_namespaces(ontology)
    prefix = written.removesuffix(":")
    if ":" not in prefix:
        readings = [[ontology.prefixes.get(prefix, "")], [f"{OBO}{prefix.removesuffix('_')}_"]]
    else:
        # Without its separator, …/CL would take in …/CLM_1 as well.
        ended = [written + separator for separator in "#/_:"] if written[-1].isalnum() else []
        readings = [ended, [written], [expand(written, ontology.prefixes)]]
    # A table's ids may be CURIEs that nothing expands.
    for spaces in (*readings, [f"{prefix}:"]):
        if all(spaces) and under(ontology, spaces).any():
            return tuple(spaces)
    return ()


def no_such_entity(written: str, ontologies: Sequence[Ontology], where: str) -> str:
    """Says that a root names nothing, and offers entities with a near identifier or name."""
    for ontology in ontologies:
        for iri in filter(ontology.index.__contains__, _spellings(written, ontology)):
            heirs = ontology.linked(Link.REPLACED_BY, ontology.index[iri])
            instead = "".join(f"; use {_shown(ontology, heir)}" for heir in heirs[:1])
            return f"{_shown(ontology, ontology.index[iri])} is deprecated{instead}"
    near = [found for ontology in ontologies for found in _near_entities(written, ontology)]
    near.sort(key=lambda found: -found[0])
    offered = list(dict.fromkeys(text for _, text in near))[:_OFFERED]
    hint = f"did you mean {' or '.join(offered)}?" if offered else "give an IRI or a CURIE"
    return f"{written[:_LONGEST]!r} names nothing in {where}; {hint}"


def _near_entities(written: str, ontology: Ontology) -> Iterator[tuple[float, str]]:
    from rapidfuzz import fuzz, process, utils

    written, live = written[:_LONGEST], np.flatnonzero(~ontology.deprecated)
    rows = np.flatnonzero(~ontology.deprecated[ontology.names.entity])
    local = local_name(written) if "/" in written else written
    identifiers = [local_name(ontology.iris[entity]) for entity in live.tolist()]
    names = [ontology.names.text[row] for row in rows.tolist()]
    for texts, owners in ((identifiers, live), (names, ontology.names.entity[rows])):
        for text in dict.fromkeys([local, local.rpartition(":")[2]]):
            for _, similarity, place in process.extract(
                text,
                texts,
                scorer=fuzz.ratio,
                processor=utils.default_process,
                limit=_OFFERED,
                score_cutoff=_NEAR,
            ):
                yield similarity, _shown(ontology, int(owners[place]))


def _shown(ontology: Ontology, entity: int) -> str:
    iri = ontology.iris[entity]
    return f"{Abbreviator(ontology.prefixes).curie(iri) or iri} ({ontology.labels[entity]})"


def no_such_prefix(written: str, ontology: Ontology, where: str) -> str:
    """Says that a prefix names nothing, and offers the near ones, or else the largest."""
    from rapidfuzz import fuzz

    spaces, text = Namespaces(ontology), written[:_LONGEST]
    live = np.flatnonzero(~ontology.deprecated).tolist()
    sizes = Counter(spaces.vocabulary(ontology.iris[entity]) for entity in checked(live))
    ranked = [space for space, _ in sizes.most_common()]

    def likeness(space: str) -> float:
        return fuzz.ratio(text, space if "/" in text else spaces.name(space), processor=str.lower)

    # A prefix is so short that one slip is a large part of it.
    near = [space for space in (OWN, *ranked) if likeness(space) >= _NEAR - 10]
    near.sort(key=likeness, reverse=True)
    if near:
        hint = f"did you mean {' or '.join(map(spaces.name, near[:_OFFERED]))}?"
    else:
        hint = f"try {OWN}, or {' or '.join(map(spaces.name, ranked[:_OFFERED]))}"
    return f"no term of {where} has the prefix {text!r}; {hint}"

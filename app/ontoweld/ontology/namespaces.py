"""The namespaces of an ontology's entities: which are its own, and what each is called."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from ontoweld.ontology.arrays import Flags
from ontoweld.ontology.entities import is_property
from ontoweld.ontology.identifiers import OBO
from ontoweld.ontology.model import Ontology
from ontoweld.ontology.vocabularies import Vocabularies

_OBO_NAME = re.compile(re.escape(OBO) + "([A-Za-z][A-Za-z0-9]*)")
_FILE_ENDING = re.compile(r"(?:\.(?:owl|obo|rdf|ttl|json))?[#/]*$")
_SAMPLE = 500  # evenly spaced IRIs, enough to tell which vocabulary is the largest
_LAST_CHARACTER = chr(0x10FFFF)


def under(ontology: Ontology, namespaces: Iterable[str]) -> Flags:
    """The live entities whose IRIs begin with one of these."""
    found, iris = np.zeros(len(ontology), bool), ontology.iris
    for start in namespaces:
        found[bisect_left(iris, start) : bisect_left(iris, start + _LAST_CHARACTER)] = True
    return np.asarray(found & ~ontology.deprecated)


def own_namespaces(ontology: Ontology) -> tuple[str, ...]:
    """Those that the ontology's IRI points to, or else that of its largest vocabulary.

    Size alone would mislead: the Cell Ontology imports more terms from GO than it has of its own.
    """
    terms = ~is_property(ontology.kinds)
    for spaces in _pointed_to(ontology):
        if (under(ontology, spaces) & terms).any():
            return spaces
    live = np.flatnonzero(~ontology.deprecated)
    sample = (ontology.iris[entity] for entity in live[:: len(live) // _SAMPLE + 1].tolist())
    sizes = Counter(map(Vocabularies(ontology.index), sample))
    return tuple(space for space, _ in sizes.most_common(1))


def _pointed_to(ontology: Ontology) -> Iterator[tuple[str, ...]]:
    """Where an ontology with this IRI may keep its terms, the likeliest place first."""
    if found := _OBO_NAME.match(ontology.iri):
        name = found[1].lower()
        declared = (space for prefix, space in ontology.prefixes.items() if prefix.lower() == name)
        # The ID space may be in mixed case, as NCBITaxon is.
        iris, spelt = ontology.iris, f"{OBO}{name}_"
        first = bisect_left(iris, OBO + name[0].upper())
        while first < len(iris) and iris[first].startswith(OBO + name[0].upper()):
            space = iris[first].partition("_")[0] + "_"
            if space.lower() == spelt:
                spelt = space
                break
            first = max(bisect_left(iris, space + _LAST_CHARACTER), first + 1)
        yield (spelt, *declared, f"{OBO}{name}#")
    elif stem := _FILE_ENDING.sub("", ontology.iri, count=1):
        yield (f"{ontology.iri}#", *(stem + separator for separator in "#/_:"))
        while stem.count("/") > 2:  # up to its host
            stem = stem.rpartition("/")[0]
            yield (f"{stem}/", f"{stem}#")


class Namespaces:
    """For the IRIs on one side of an alignment, whether or not the ontology has them."""

    def __init__(self, ontology: Ontology) -> None:
        self.own = own_namespaces(ontology)
        self.vocabulary = Vocabularies(ontology.index)
        self._prefixes = {space: name for name, space in ontology.prefixes.items() if name}

    def __call__(self, iri: str) -> str:
        """An IRI's namespace. All of the ontology's own count as one, the empty one."""
        return "" if iri.startswith(self.own) else self.vocabulary(iri)

    def name(self, space: str) -> str:
        """A namespace's prefix, in the ontology or by OBO's convention, or else the namespace."""
        if (found := _OBO_NAME.match(space)) and space == f"{found[0]}_":
            return found[1]
        return self._prefixes.get(space, space)

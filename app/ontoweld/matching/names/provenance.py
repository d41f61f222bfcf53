"""Which entities are an ontology's own, and which it took over from another."""

import re

import numpy as np

from ontoweld.ontology.arrays import Flags, number
from ontoweld.ontology.model import Ontology

# Who minted an IRI: an OBO prefix, else a host, else everything before the local name.
_AUTHORITY = re.compile(r"http://purl\.obolibrary\.org/obo/[^_#/]*|https?://[^/]*|(?:.*[#/:])?")


def authority(iri: str) -> str:
    """
    >>> authority("http://purl.obolibrary.org/obo/CL_1"), authority("https://example.org/a#B")
    ('http://purl.obolibrary.org/obo/CL', 'https://example.org')
    """
    return found[0] if (found := _AUTHORITY.match(iri)) else ""


def home(ontology: Ontology) -> tuple[str, Flags]:
    """The authority of most entities, and whether each entity is of another.

    Where none has half of the entities, no entity counts as foreign.
    """
    authorities, minted = number(map(authority, ontology.iris))
    counts = np.bincount(minted, minlength=1)
    main = int(counts.argmax())
    foreign = (minted != main) & (2 * counts[main] >= len(minted))
    return authorities[main] if authorities else "", np.asarray(foreign)

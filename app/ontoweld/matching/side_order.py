"""Which of two ontologies goes first, so that swapping source and target mirrors a result."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ontoweld.ontology.model import Link, Ontology


def precedes(first: Ontology, second: Ontology) -> bool:
    """Any strict order will do, so long as it tells apart whatever the matcher can."""
    for one, other in zip(_aspects(first), _aspects(second), strict=True):
        if one != other:
            return bool(one < other)
    return False


def _aspects(ontology: Ontology) -> Iterator[Any]:
    names = ontology.names
    yield len(ontology)
    yield from map(list, (ontology.iris, names.text, names.language, ontology.definitions))
    yield from (
        a.tobytes() for a in (names.entity, names.scope, ontology.kinds, ontology.deprecated)
    )
    yield from (np.array(ontology.links[link].nonzero()).tobytes() for link in Link)
    yield sorted((entity, list(values)) for entity, values in ontology.values.items())

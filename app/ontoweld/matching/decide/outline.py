"""What a caller needs of an ontology in order to choose a scope in it."""

from collections import Counter
from functools import reduce
from itertools import pairwise
from operator import add
from typing import Any

import numpy as np

from ontoweld.alignment.curies import own_prefixes
from ontoweld.matching.decide.references import namespaces_named
from ontoweld.matching.decide.scope import UPWARDS
from ontoweld.ontology.model import Ontology
from ontoweld.ontology.namespaces import Namespaces, under
from ontoweld.progress import checked

_MOST_PREFIXES = 16  # a few lines of choices; the rest have a handful of terms each


def outline(ontology: Ontology) -> dict[str, Any]:
    """Its largest `prefixes`, its `namespaces` by prefix, and its live `terms`.

    A term's `parents` are the positions of the terms whose branches it is directly in.
    """
    live = np.flatnonzero(~ontology.deprecated)
    above = reduce(add, (ontology.links[link] for link in UPWARDS))[live][:, live]
    parents = above.sorted_indices().indices.tolist()
    terms = [
        {"iri": ontology.iris[entity], "label": ontology.labels[entity], "parents": parents[a:b]}
        for entity, (a, b) in zip(checked(live.tolist()), pairwise(above.indptr), strict=True)
    ]
    spaces = Namespaces(ontology)
    prefixes: list[dict[str, Any]] = []
    sizes = Counter(spaces.vocabulary(ontology.iris[entity]) for entity in checked(live.tolist()))
    for space, _ in sizes.most_common(_MOST_PREFIXES):
        if named := namespaces_named(prefix := spaces.name(space), ontology):
            size = int(under(ontology, named).sum())
            prefixes.append({"prefix": prefix, "terms": size, "own": space.startswith(spaces.own)})
    prefixes.sort(key=lambda each: ("/" in each["prefix"], not each["own"]))
    return {"prefixes": prefixes, "namespaces": own_prefixes(ontology), "terms": terms}

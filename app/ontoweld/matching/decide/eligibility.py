"""Which entities take part, and with whom, under the caller's options."""

from functools import cache

import numpy as np

from ontoweld.ontology.arrays import Flags, Ints, mask_of, reached
from ontoweld.ontology.model import Kind, Link, Ontology
from ontoweld.ontology.syntaxes.detect import TABLE
from ontoweld.options import Options

CLASSES, PROPERTIES, INDIVIDUALS, LEFT_OUT = 0, 1, 2, -1
_FAMILY = {
    Kind.CLASS: CLASSES,
    Kind.CONCEPT: CLASSES,
    Kind.OBJECT_PROPERTY: PROPERTIES,
    Kind.DATA_PROPERTY: PROPERTIES,
    Kind.RDF_PROPERTY: PROPERTIES,
    Kind.INDIVIDUAL: INDIVIDUALS,
}


def families(ontology: Ontology, options: Options) -> Ints:
    """For each entity, the family within which it is matched."""
    wanted = {
        Kind.CLASS: options.matching_classes,
        Kind.CONCEPT: options.matching_classes,
        Kind.OBJECT_PROPERTY: options.matching_object_properties,
        Kind.DATA_PROPERTY: options.matching_data_properties,
        Kind.RDF_PROPERTY: options.matching_rdf_properties,
        Kind.INDIVIDUAL: options.matching_instances,
    }
    found = np.array([_FAMILY[k] if wanted[k] else LEFT_OUT for k in Kind])[ontology.kinds]
    unwanted = _instances(ontology, options.non_matching_instance_types)
    if options.matching_instance_types:
        unwanted |= ~_instances(ontology, options.matching_instance_types)
    found[ontology.deprecated | (unwanted & (found == INDIVIDUALS))] = LEFT_OUT
    return np.asarray(found)


def ignores_kinds(source: Ontology, target: Ontology) -> bool:
    """A table of terms has no kinds, so its rows may match classes, properties and individuals."""
    return (source.syntax == TABLE) != (target.syntax == TABLE)


def families_of_both(source: Ontology, target: Ontology, options: Options) -> list[Ints]:
    """`families` of each side; all that are wanted form one family if kinds are ignored."""
    sides = source, target
    found = [families(side, options) for side in sides]
    if not ignores_kinds(source, target):
        return found
    return [
        np.where(side.deprecated if side.syntax == TABLE else family == LEFT_OUT, LEFT_OUT, CLASSES)
        for side, family in zip(sides, found, strict=True)
    ]


def compatible(kinds1: Ints, kinds2: Ints) -> Flags:
    """Within a family, only object against data properties is ruled out: a plain RDF property may
    be either, and a SKOS concept stands for a class."""
    both = np.sort([kinds1, kinds2], axis=0)
    return np.asarray((both[0] != Kind.OBJECT_PROPERTY) | (both[1] != Kind.DATA_PROPERTY))


@cache
def kinds_fit(kind1: int, kind2: int) -> bool:
    """Whether entities of these two kinds can be partners, under any options."""
    same_family = _FAMILY[Kind(kind1)] == _FAMILY[Kind(kind2)]
    return same_family and bool(compatible(np.array(kind1), np.array(kind2)))


def _instances(ontology: Ontology, classes: tuple[str, ...]) -> Flags:
    """The individuals of these classes and of their subclasses."""
    start = mask_of([ontology.index[i] for i in classes if i in ontology.index], len(ontology))
    below = [ontology.links[link].T for link in (Link.PARENT, Link.TYPE)] if classes else []
    return reached(below, start) if below else start

"""The entities that the caller's roots, prefixes and exclusions leave to be matched."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ontoweld.errors import InputError
from ontoweld.matching.decide import references
from ontoweld.ontology.arrays import Flags, Ints, mask_of, reached
from ontoweld.ontology.model import Link, Ontology
from ontoweld.ontology.namespaces import under
from ontoweld.options import Options

SIDES = ("source", "target")
UPWARDS = (Link.PARENT, Link.PART_OF, Link.TYPE, Link.EQUIVALENT)


class Scopes(NamedTuple):
    """For each side, whether each entity is in scope; None if the options set no limit."""

    source: Flags | None
    target: Flags | None

    @classmethod
    def of(cls, source: Ontology, target: Ontology, options: Options) -> "Scopes":
        """Raises InputError if an option names nothing, or a side is left with nothing."""
        first, second = scopes_of_versions([source], [target], options)
        return cls(first[0], second[0])

    @property
    def limited(self) -> bool:
        return any(flags is not None for flags in self)

    def contain(self, source: Ints, target: Ints) -> Flags:
        """Whether both ends of each pair are in scope."""
        inside = np.ones(len(source), bool)
        for flags, entities in zip(self, (source, target), strict=True):
            if flags is not None:
                inside &= flags[entities]
        return inside


def scopes_of_versions(
    sources: Sequence[Ontology], targets: Sequence[Ontology], options: Options
) -> list[list[Flags | None]]:
    """For each side, the scope in each of its versions. One version that has a root is enough."""
    where = "either ontology" if sources else "the target"
    excluded = _roots(options.exclude, [*sources, *targets], "exclude", where)
    return [
        _scopes(side, versions, excluded, options)
        for side, versions in zip(SIDES, (sources, targets), strict=True)
    ]


def target_scope(target: Ontology, options: Options) -> Flags | None:
    """The target's alone. An exclusion that it lacks is passed over, as it may be the source's."""
    excluded = references.items(options.exclude, partial(_names_entity, [target]))
    return _scopes("target", [target], list(excluded), options)[0]


def _names_entity(ontologies: Sequence[Ontology], text: str) -> bool:
    return any(references.entity_named(text, ontology) is not None for ontology in ontologies)


def _scopes(
    side: str, versions: Sequence[Ontology], excluded: list[str], options: Options
) -> list[Flags | None]:
    if not versions:
        return []
    where = f"the {side}"
    roots = _roots(getattr(options, f"{side}_roots"), versions, f"{side}Roots", where)
    prefixes = _prefixes(getattr(options, f"{side}_prefixes"), versions, f"{side}Prefixes", where)
    removed = [_branches(excluded, version) for version in versions]
    limits = {f"{side}Roots": roots, f"{side}Prefixes": prefixes}
    limits["exclude"] = excluded if any(flags.any() for flags in removed) else []
    if not (used := [name for name, given in limits.items() if given]):
        return [None] * len(versions)
    scopes = []
    for version, outside in zip(versions, removed, strict=True):
        inside = ~outside & ~version.deprecated
        if roots:
            inside &= _branches(roots, version)
        if prefixes:
            spaces = (references.namespaces_named(prefix, version) for prefix in prefixes)
            inside &= under(version, [space for some in spaces for space in some])
        scopes.append(inside)
    if not any(inside.any() for inside in scopes):
        raise InputError(f"no term of {where} is left in scope by {' and '.join(used)}", used[-1])
    return list(scopes)


def _roots(values: Sequence[str], among: Sequence[Ontology], option: str, where: str) -> list[str]:
    roots, is_known = [], partial(_names_entity, among)
    for root in references.items(values, is_known):
        if not is_known(root):
            raise InputError(references.no_such_entity(root, among, where), option)
        roots.append(root)
    return roots


def _prefixes(
    values: Sequence[str], among: Sequence[Ontology], option: str, where: str
) -> list[str]:
    def is_known(text: str) -> bool:
        return bool(text) and any(references.namespaces_named(text, each) for each in among)

    prefixes = []
    for prefix in references.items(values, is_known):
        if not is_known(prefix):
            raise InputError(references.no_such_prefix(prefix, among[-1], where), option)
        prefixes.append(prefix)
    return list(dict.fromkeys(prefixes))


def _branches(roots: Sequence[str], ontology: Ontology) -> Flags:
    """These entities, and their subclasses, subproperties, narrower concepts, parts, instances."""
    named = (references.entity_named(root, ontology) for root in roots)
    start = mask_of([entity for entity in named if entity is not None], len(ontology))
    return reached([ontology.links[link].T for link in UPWARDS], start) if roots else start

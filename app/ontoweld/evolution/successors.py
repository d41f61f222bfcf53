"""What a release offers in place of a term that it has made obsolete or merged away."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ontoweld.ontology.model import Link, Ontology
from ontoweld.progress import checkpoint

How = Literal["replaced_by", "merged", "consider"]
Status = Literal["live", "deprecated", "outside"]


@dataclass(frozen=True)
class Successor:
    """The end of a chain of replaced-by, merge and `consider` statements."""

    of: str
    """The IRI that the chain starts from."""
    entity: str
    label: str
    """Empty for an entity outside the release."""
    how: How
    """`consider` if any link of the chain is one, or else the first link."""
    status: Status
    """`outside` is an IRI that the release names but does not hold."""


def successors_of(iri: str, ontology: Ontology, former: Ontology | None = None) -> list[Successor]:
    """Every successor that `ontology` offers for an IRI; none if that is a live entity.

    `former` is an earlier version, which still speaks for the entities that `ontology` has dropped.
    """
    found, seen = [], {iri}
    # The firm chains go first, so that an entity at the end of both sorts counts as firm.
    queue = deque(_statements(iri, ontology, former))
    tentative: deque[tuple[str, How]] = deque()
    while queue or tentative:
        checkpoint()
        is_firm = bool(queue)
        current, how = (queue or tentative).popleft()
        if is_firm and how == "consider":
            tentative.append((current, how))
        elif current not in seen:
            seen.add(current)
            onward = _statements(current, ontology, former)
            pending = queue if is_firm else tentative
            pending += ((other, link if link == "consider" else how) for other, link in onward)
            if all(link == "consider" for _, link in onward):
                found.append(_successor(iri, current, how, ontology))
    return found


def sole_successor(successors: Sequence[Successor]) -> Successor | None:
    """The one live entity that all replaced-by and merge chains lead to, if there is one."""
    firm = [each for each in successors if each.how != "consider"]
    return firm[0] if len(firm) == 1 and firm[0].status == "live" else None


def _statements(iri: str, ontology: Ontology, former: Ontology | None) -> list[tuple[str, How]]:
    """What directly follows an IRI that is not a live entity."""
    entity = ontology.index.get(iri)
    if entity is not None and not ontology.deprecated[entity]:
        return []
    stated: list[tuple[str, How]] = []
    if iri in ontology.merged:
        stated.append((ontology.iris[ontology.merged[iri]], "merged"))
    inside = () if entity is None else ontology.linked(Link.REPLACED_BY, entity)
    stated += ((ontology.iris[other], "replaced_by") for other in inside)
    stated += ((other, "replaced_by") for other in ontology.outside_successors.get(iri, ()))
    stated += ((other, "consider") for other in ontology.consider.get(iri, ()))
    if not stated and entity is None and former is not None:
        return _statements(iri, former, None)
    return stated


def _successor(of: str, iri: str, how: How, ontology: Ontology) -> Successor:
    if (entity := ontology.index.get(iri)) is None:
        return Successor(of, iri, "", how, "outside")
    status: Status = "deprecated" if ontology.deprecated[entity] else "live"
    return Successor(of, iri, ontology.labels[entity], how, status)

"""Why a pair is left out, or a known one is in conflict, in words."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ontoweld.alignment.model import Correspondence, Reason, ReasonCode
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.duplicates import MOST_DUPLICATES, are_duplicates
from ontoweld.matching.decide.eligibility import ignores_kinds, kinds_fit
from ontoweld.matching.decide.merger import Incoherence
from ontoweld.matching.decide.pairs import Pair
from ontoweld.ontology.model import Kind, Ontology
from ontoweld.ontology.namespaces import Namespaces
from ontoweld.progress import checked

REJECTED = Reason("rejected", "it is rejected, or known to have another relation")
NOT_COMPARED = Reason("not_compared", "only the wider search for other candidates found it")
KNOWN_PARTNER = "{} is known already"
SEVERAL_PARTNERS = "one of the entities has several partners"


def ruled_out(pair: Pair, constraints: Constraints) -> Reason | None:
    """What keeps these two entities apart, whatever else the alignment holds."""
    source, target = constraints.source, constraints.target
    for ontology, entity, without in zip(
        (source, target), pair, constraints.no_partner, strict=True
    ):
        if entity in without:
            return Reason("no_partner", f"{ontology.labels[entity]!r} is known to have no partner")
    kinds = source.kinds.item(pair[0]), target.kinds.item(pair[1])
    if kinds_fit(*kinds) or ignores_kinds(source, target):
        return None
    one, other = (Kind(kind).name.lower().replace("_", " ") for kind in kinds)
    return Reason("incompatible_kinds", f"the two are of different kinds, {one} and {other}")


def outside(pair: Pair, constraints: Constraints) -> Reason | None:
    """The end that is out of scope, if one is. That is no fault in a known row."""
    sides = constraints.source, constraints.target
    for ontology, entity, scope in zip(sides, pair, constraints.scopes, strict=True):
        if scope is not None and not scope[entity]:
            return Reason("out_of_scope", f"{ontology.labels[entity]!r} is out of scope")
    return None


def known_partner(
    row: Correspondence, constraints: Constraints, text: str = KNOWN_PARTNER
) -> Reason:
    """A reason that names a known row, which the ontologies may lack an end of."""
    ends = (constraints.source, row.entity1), (constraints.target, row.entity2)
    one, two = (side.labels[side.index[iri]] if iri in side.index else iri for side, iri in ends)
    words = text.format(f"{one!r} {row.relation} {two!r}")
    return Reason("known_partner", words, row.entity1, row.entity2)


def yields_to(
    other: Pair, code: ReasonCode, text: str, constraints: Constraints, relation: str = "="
) -> Reason:
    """A reason that names another pair, in the place of `{}` in `text`."""
    source, target = constraints.source, constraints.target
    words = f"{source.labels[other[0]]!r} {relation} {target.labels[other[1]]!r}"
    return Reason(code, text.replace("{}", words, 1), source.iris[other[0]], target.iris[other[1]])


def incoherent(
    incoherence: Incoherence, constraints: Constraints, relations: Mapping[Pair, str] | None = None
) -> Reason:
    """`relations` has the pairs that are no equivalences; by default, the known ones."""
    harm = f"it makes {incoherence.unsatisfiable!r} unsatisfiable"
    if incoherence.other is None:
        return Reason("incoherent", harm)
    relation = (relations or constraints.subsumptions).get(incoherence.other, "=")
    text = "together with {} " + harm
    return yields_to(incoherence.other, "incoherent", text, constraints, relation)


def flag_conflicts(
    constraints: Constraints, incoherences: Mapping[Pair, Incoherence]
) -> list[Correspondence]:
    """The input alignment's rows. All of them come back, each with any conflict that it is in."""
    source, target = constraints.source, constraints.target
    asserted = {
        (r.entity1, r.entity2) for r in constraints.known if r.relation == "=" and not r.rejected
    }
    crowded = [set[tuple[str, str]](), set[tuple[str, str]]()]
    if asserted and not constraints.options.many_to_many:
        crowded = [_with_several(asserted, target), _with_several(map(reversed, asserted), source)]

    def conflict(row: Correspondence, pair: Pair) -> str | None:
        if source.deprecated[pair[0]] or target.deprecated[pair[1]]:
            return None if row.rejected else "one of the entities is deprecated"
        if pair in constraints.rejected and (row.entity1, row.entity2) in asserted:
            return "this pair is both accepted and rejected"
        if row.rejected or row.relation != constraints.subsumptions.get(pair, "="):
            return None
        if pair in incoherences:
            return incoherent(incoherences[pair], constraints).text
        if row.relation != "=":
            return None
        if reason := ruled_out(pair, constraints):
            return reason.text
        if (row.entity1, row.entity2) in crowded[0] or (row.entity2, row.entity1) in crowded[1]:
            return SEVERAL_PARTNERS
        return None

    def flagged(row: Correspondence) -> Correspondence:
        first, second = source.index.get(row.entity1), target.index.get(row.entity2)
        if first is None or second is None:
            missing = f"the {'source' if first is None else 'target'} has no such entity"
            return replace(row, known=True, conflict=missing)
        return replace(
            row,
            label1=row.label1 or source.labels[first],
            label2=row.label2 or target.labels[second],
            known=True,
            conflict=conflict(row, (first, second)),
        )

    return list(map(flagged, checked(constraints.known)))


def _with_several(pairs: Iterable[Iterable[str]], others: Ontology) -> set[tuple[str, str]]:
    """The pairs whose first end has more than duplicates as partners in that namespace."""
    partners, spaces = defaultdict(list), Namespaces(others)
    for entity, partner in pairs:
        partners[entity, spaces(partner)].append(partner)

    def are_one(iris: list[str]) -> bool:
        group = [others.index.get(iri, -1) for iri in iris]
        if min(group) < 0 or len(group) > MOST_DUPLICATES:
            return False
        return any(all(a == b or are_duplicates(others, a, b) for b in group) for a in group)

    several = (item for item in partners.items() if len(item[1]) > 1 and not are_one(item[1]))
    return {(entity, partner) for (entity, _), group in several for partner in group}

"""The rows that proposals put in. Each is a new claim, which no curator has made."""

from collections import Counter
from dataclasses import replace

from ontoweld.alignment.appending import INHERITED, shared_slots
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.orientation import stated_relation
from ontoweld.alignment.sssom_format import TOOL
from ontoweld.alignment.verdicts import is_link
from ontoweld.evolution.release import IriPair, Release
from ontoweld.evolution.versions import new_versions

CHAINED, LEXICAL, MATCHED = (
    f"semapv:{name}" for name in ("MappingChaining", "LexicalMatching", "CompositeMatching")
)
"""A row's justification: the release's successor links, a shared label, or the matcher."""


def claim(
    release: Release,
    pair: IriPair,
    like: Correspondence,
    justification: str,
    probability: float | None = None,
) -> Correspondence:
    """A row for a pair of live entities, with the predicate of `like`."""
    inherited = {slot: value for slot, value in like.metadata.items() if slot in INHERITED}
    versions, _ = new_versions(inherited, release)
    made = {"mapping_justification": justification, "mapping_tool": TOOL}
    row = Correspondence(
        *pair,
        like.relation,
        1.0 if probability is None else probability,
        predicate=like.predicate,
        kind=like.kind,
        metadata=inherited | versions | made,
        rated=probability is not None,
    )
    label1, label2 = release.labels_of(row)
    # The curators' wording stays for an end that stays.
    return replace(
        row,
        label1=(row.entity1 == like.entity1 and like.label1) or label1,
        label2=(row.entity2 == like.entity2 and like.label2) or label2,
    )


def usual_row(release: Release) -> Correspondence:
    """What an addition is like: the commonest predicate, and the slots that its rows agree in."""
    rows = [row for row in release.asserted if row.relation in "=~" and is_link(row)]
    if not rows:
        return Correspondence("", "")
    counts = Counter(map(stated_relation, rows))
    usual = max(counts, key=lambda each: (counts[each], str(each)))
    rows = [row for row in rows if stated_relation(row) == usual]
    # The new pair may be of another kind.
    slots = {
        s: v for s, v in shared_slots(rows).items() if s not in ("subject_type", "object_type")
    }
    return Correspondence("", "", rows[0].relation, predicate=rows[0].predicate, metadata=slots)

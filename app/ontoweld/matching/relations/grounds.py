"""Why a term and an entity are related, in words."""

from collections.abc import Iterator

from ontoweld.alignment.model import Evidence, Explanation
from ontoweld.matching.decide.relating import Related
from ontoweld.matching.differences.kinds import Difference
from ontoweld.matching.relations.rating import Shortlist
from ontoweld.matching.relations.setting import Setting
from ontoweld.matching.relations.wording import WHOLE
from ontoweld.ontology.arrays import row
from ontoweld.ontology.model import Ontology

_MOST_SIBLINGS = 200  # that are looked through for an example


class Grounds:
    def __init__(self, setting: Setting, source: Ontology, target: Ontology) -> None:
        """`source` and `target` have the labels to show."""
        self._setting, self._sides = setting, (source, target)

    def __call__(self, related: Related, listed: Shortlist) -> Explanation:
        """The most telling fact in favour of a row of this shortlist."""
        setting, at, (source, target) = self._setting, related.row, self._sides
        name1 = setting.source.written[listed.entry1[at]]
        name2 = setting.target.written[listed.entry2[at]]
        because = None
        if related.relation == "~":
            because = f"{name1!r} and {name2!r} may mean the same"
        elif self._adds_modifier(related, listed):
            longer, shorter = (name1, name2) if related.relation == "<" else (name2, name1)
            because = f"{longer!r} is {shorter!r} with a modifier"
        elif related.relation == ">":
            because = f"{name2!r} has all the words of {name1!r}"
        if because:
            fields = (
                source.property_of(related.term, name1),
                target.property_of(related.entity, name2),
            )
            return Explanation(
                "similar", name1, name2, field1=fields[0], field2=fields[1], because=because
            )
        labels = source.labels[related.term], target.labels[related.entity]
        alike = "the names around {!r} are like those around {!r}".format(*labels)
        evidence, because = next(self._facts(related.term, related.entity), ("similar", alike))
        return Explanation(evidence, *labels, because=because)

    @staticmethod
    def _adds_modifier(related: Related, listed: Shortlist) -> bool:
        features, at, is_broader = listed.features, related.row, related.relation == "<"
        if features["longer"][at] != (1 if is_broader else -1):
            return False
        is_within = features["best_has" if is_broader else "best_had"][at] > WHOLE
        is_narrower = listed.differences[at].argmax() == Difference.NARROWER
        return bool(is_within and (is_narrower or features["best_head"][at]))

    def _facts(self, term: int, entity: int) -> Iterator[tuple[Evidence, str]]:
        """What speaks for a broader term, the most direct first."""
        setting, (ours, theirs) = self._setting, (side.labels for side in self._sides)
        own, broader = repr(ours[term]), repr(theirs[entity])
        ancestors = row(setting.ours.ancestors, term)
        for ancestor in ancestors:
            if entity in row(setting.matched, ancestor):
                yield "structure", f"{own} is under {ours[ancestor]!r}, which matches {broader}"
        names = setting.near_names
        cosines = names.data[names.indptr[term] : names.indptr[term + 1]].tolist()
        near = [other for _, other in sorted(zip(cosines, row(names, term), strict=True))[::-1]]
        if entity in near[:1]:
            yield "similar", f"{broader} has the nearest name to {own}"
        siblings = [
            sibling
            for parent in row(setting.source.above, term)
            for sibling in row(setting.source.below, parent)[:_MOST_SIBLINGS]
        ]
        for links in (setting.theirs.parents, setting.theirs.ancestors):
            for relatives, place in ((ancestors, "under"), (siblings, "beside")):
                for relative in relatives:
                    if any(entity in row(links, each) for each in row(setting.matched, relative)):
                        whose = f"whose match is under {broader}"
                        yield "structure", f"{own} is {place} {ours[relative]!r}, {whose}"
            for other in near:
                if entity in row(links, other):
                    yield "similar", f"{own} is named like {theirs[other]!r}, under {broader}"
        for parent in row(setting.ours.parents, term):
            if entity in row(names, parent):
                yield "structure", f"{own} is under {ours[parent]!r}, named like {broader}"

"""What a user has decided in one row of an annotated sheet.

A sheet does not say which cells were typed. The matched name shows it: it was written together
with the id and the label, so the one that no longer fits it has been changed.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from ontoweld.alignment import Correspondence
from ontoweld.alignment.model import RELATION_NAMES
from ontoweld.alignment.predicates import CLOSE_MATCH
from ontoweld.alignment.records import NO_TERM_FOUND
from ontoweld.alignment.verdicts import reviewed
from ontoweld.annotation.sheets.answer_columns import (
    ACCEPTED,
    NO_MATCH,
    REJECTED,
    STATUS_OF_RELATION,
    SUGGESTED,
    UNMAPPED,
)
from ontoweld.annotation.sheets.vocabulary import Vocabulary

_RELATIONS = {status: relation for relation, status in STATUS_OF_RELATION.items()}
_WORDS = {"": "="} | {word: relation for relation, word in RELATION_NAMES.items()}
_STATUSES = {
    **{status: status for status in (SUGGESTED, UNMAPPED, REJECTED, NO_MATCH, *_RELATIONS)},
    **dict.fromkeys(("accept", "approved", "confirmed", "correct", "ok", "yes", "y"), ACCEPTED),
    **dict.fromkeys(("reject", "wrong", "incorrect", "no", "n"), REJECTED),
    "none": NO_MATCH,
    "": SUGGESTED,
}
_CANDIDATE = re.compile(r".* \[([^\[\]]+)\](?: [01]\.\d\d)?")


class AnswerRow:
    """The answer cells of one row, by slot. Those whose column was deleted are missing."""

    def __init__(self, cells: Mapping[str, str], vocabulary: Vocabulary) -> None:
        self._cells, self._vocabulary = cells, vocabulary
        self._label = cells.get("label", "")
        self._name = cells.get("name", self._label)
        self._ids = _ids(cells["id"])
        self._entity = vocabulary.entity(self._ids[0]) if len(self._ids) == 1 else None

    @property
    def has_stray_label(self) -> bool:
        """Whether the label beside a live id is no entity's: mistyped, or changed in a release."""
        vocabulary, entity = self._vocabulary, self._entity
        if entity is None or not self._label or vocabulary.ontology.deprecated[entity]:
            return False
        return not (vocabulary.has_name(entity, self._label) or vocabulary.named(self._label))

    def decisions(self, subject: Correspondence) -> Iterator[Correspondence]:
        """What the row says about its term. Raises ValueError if that is unclear."""

        def verdict(iri: str, relation: str = "=", *, rejected: bool = False) -> Correspondence:
            row = replace(subject, entity2=iri, relation=relation, rated=False)
            if relation == "~" and self._cells.get("relation") == RELATION_NAMES["~"]:
                row = replace(row, predicate=CLOSE_MATCH)
            return replace(reviewed(row, rejected=rejected), rated=True)

        status, chosen = self._verdict()
        if status in _RELATIONS:
            relation = self._relation() if status == ACCEPTED and chosen else _RELATIONS[status]
            # To accept that a term is unmapped is to say that it has no match.
            yield from (verdict(iri, relation) for iri in chosen or [NO_TERM_FOUND])
        elif status == NO_MATCH:
            yield verdict(NO_TERM_FOUND)
        refused = [iri for iri in self._rejected() if iri not in chosen]
        for iri in refused + (chosen if status in (REJECTED, NO_MATCH) else []):
            yield verdict(iri, rejected=True)

    def _relation(self) -> str:
        """That of an accepted row. Its column holds for an entity that was typed in, too."""
        written = self._cells.get("relation", "")
        if (relation := _WORDS.get(written.casefold())) is None:
            choices = ", ".join(RELATION_NAMES.values())
            raise ValueError(f"the relation {written!r:.40} is none of {choices}")
        return relation

    def _verdict(self) -> tuple[str, list[str]]:
        """The status that is meant, and the IRIs that it is about."""
        written = self._cells.get("status", "")
        status = _STATUSES.get(written.casefold().replace("_", " ").rstrip(".!"))
        if status is None:
            choices = ", ".join([*_RELATIONS, REJECTED, NO_MATCH])
            raise ValueError(f"the status {written!r:.40} is none of {choices}")
        # Whether the row came without an entity. If the user has deleted the columns, it's unknown.
        is_empty = self._cells.get("name") == "" and not self._cells.get("confidence")
        had_none = status == UNMAPPED or (is_empty and written != SUGGESTED)
        if typed := self._typed(had_none):
            if status in (SUGGESTED, UNMAPPED) or (status == NO_MATCH and had_none):
                return ACCEPTED, typed
            is_known = all(iri in self._vocabulary.ontology.index for iri in typed)
            if status not in _RELATIONS and not had_none and len(typed) == 1 and is_known:
                cause = f"another entity was typed in, but the status is {written!r:.40}"
                raise ValueError(f"{cause}; set it to {ACCEPTED}, or undo the change")
            return status, typed
        if self._ids:
            return status, list(map(self._iri, self._ids))
        deleted = [] if had_none else self._deleted()
        if status == SUGGESTED or (deleted and status in _RELATIONS and self._cells.get("name")):
            status = REJECTED
        return status, deleted

    def _typed(self, had_none: bool) -> list[str]:
        """The IRIs that the user has put in, by their ids or by a label."""
        if self._ids and (had_none or self._is_id_typed()):
            return list(map(self._iri, self._ids))
        if not self._label or not (had_none or self._is_label_typed()):
            return []
        found = self._vocabulary.named(self._label)
        if len(found) != 1:
            cause = f"{'several entities are' if found else 'no entity is'} called"
            raise ValueError(f"{cause} {self._label!r:.60}; type the id")
        return [self._vocabulary.ontology.iris[found[0]]]

    def _is_id_typed(self) -> bool:
        vocabulary, entity = self._vocabulary, self._entity
        if entity is None:
            # Not if a release has dropped the suggestion, or a spreadsheet its leading zeros.
            iris = [vocabulary.ontology.iris[each] for each in vocabulary.named(self._label)]
            same = (iri.strip("0.") == self._ids[0].strip("0.") for iri in iris)
            return bool(iris) and not any(same)
        if vocabulary.ontology.deprecated[entity]:
            return False
        if self._is_candidate(entity):
            return True
        if vocabulary.has_name(entity, self._name):
            return False
        # A name that no entity has any more was dropped by a release.
        name = self._name if vocabulary.named(self._name) else self._label
        return not vocabulary.has_name(entity, name) and bool(vocabulary.named(name))

    def _is_label_typed(self) -> bool:
        vocabulary, entity = self._vocabulary, self._entity
        if not self._name or self._label == self._name:
            return False
        if self._ids:
            fits = entity is None or vocabulary.has_name(entity, self._label)
            return not fits and bool(vocabulary.named(self._label))
        found = vocabulary.named(self._label)
        return not any(vocabulary.has_name(each, self._name) for each in found)

    def _deleted(self) -> list[str]:
        """The entity whose id was deleted. Its namesakes are among the candidates or rejected."""
        iris, rejected = self._vocabulary.ontology.iris, self._rejected()
        found = self._vocabulary.with_name(self._label or self._name)
        found = [e for e in found if not self._is_candidate(e) and iris[e] not in rejected]
        if found[1:]:  # The ranking puts an entity with this label first.
            found = [e for e in found if e in self._vocabulary.named(self._label or self._name)]
        if found[1:]:
            raise ValueError(f"the id was deleted; put it back, and set the status to {REJECTED}")
        return [iris[entity] for entity in found]

    def _is_candidate(self, entity: int) -> bool:
        return entity in map(self._vocabulary.entity, _ids(self._cells.get("candidates", "")))

    def _rejected(self) -> list[str]:
        return list(map(self._iri, _ids(self._cells.get("rejected", ""))))

    def _iri(self, written: str) -> str:
        entity = self._vocabulary.entity(written)
        return written if entity is None else self._vocabulary.ontology.iris[entity]


def _ids(cell: str) -> list[str]:
    """
    >>> _ids("S:1 | high fever [S:5] 0.26")
    ['S:1', 'S:5']
    """
    parts = filter(None, map(str.strip, cell.split("|")))
    return [found[1] if (found := _CANDIDATE.fullmatch(part)) else part for part in parts]

"""What the headings of a table of terms mean."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ontoweld.ontology import vocabulary
from ontoweld.ontology.identifiers import SKOS, local_name, words

ID = "id"
LINKS = (vocabulary.SUBCLASS, vocabulary.PART_OF, vocabulary.REPLACED_BY, vocabulary.CONSIDER)
LABEL_KEY = "label"

_HEADINGS = {
    ID: "iri, uri, id, curie, identifier, term id, class id, concept id, ontology id, term iri, "
    "class iri, concept uri, code, term code, concept code, notation",
    vocabulary.LABEL: "label, preferred label, pref label, preferred name, preferred term, "
    "term label, term name, class label, concept name, name, term, title",
    SKOS + "altLabel": "synonym, exact synonym, alt label, alternative label, alternative term, "
    "alternative name, alias, aliase",
    **{iri: f"{scope.lower()} synonym" for scope, iri in vocabulary.SYNONYMS.items()},
    vocabulary.ABBREVIATION: "abbreviation, acronym",
    vocabulary.DEFINITION: "definition, description",
    vocabulary.SUBCLASS: "parent, parent term, parent class, parent concept, is a, subclass of, "
    "superclass, superclasse, broader, broader term, broader concept",
    vocabulary.PART_OF: "part of",
    vocabulary.DEPRECATED: "deprecated, obsolete, is obsolete",
    vocabulary.REPLACED_BY: "replaced by",
    vocabulary.CONSIDER: "consider",
}
_MEANINGS = {
    name.replace(" ", ""): (predicate, rank)
    for predicate, names in _HEADINGS.items()
    for rank, name in enumerate(names.split(", "))
}
_KEYS = {
    **{ending: ending for ending in ("iri", "id", "curie", "code")},
    **{"uri": "iri", "identifier": "id", "notation": "code", "label": LABEL_KEY, "name": LABEL_KEY},
}
_LANGUAGE = re.compile(r"(.+?)\s*[@(\[_ ]\s*([A-Za-z]{2}(?:-\w+)?)[)\]]?")
_MAX_HEADINGS = (
    1000  # of a row that may be the header; bounds the time spent on a file that has none
)


class Column(NamedTuple):
    predicate: str
    rank: int
    """Of two columns of identifiers, that with the lower rank names the terms."""
    key: str
    """What the heading's last word says that its cells are: `code` for "Code" and "Parent code"."""
    language: str | None
    position: int


def is_header(cells: Sequence[str]) -> bool:
    found = {column.predicate for column in recognise(cells[:_MAX_HEADINGS])}
    return {ID, vocabulary.LABEL} <= found


def recognise(headings: Sequence[str]) -> list[Column]:
    """The columns whose headings we know."""
    columns = []
    for position, heading in enumerate(heading[:200].strip('" ') for heading in headings):
        meaning, language = _meaning(heading), None
        if not meaning and (match := _LANGUAGE.fullmatch(heading)):
            meaning, language = _meaning(match[1]), match[2]
            if heading.lower().endswith((" id", "_id", " no", "_no")):
                meaning = None
        if meaning:
            columns.append(Column(*meaning, language, position))
    return columns


def _meaning(heading: str) -> tuple[str, int, str] | None:
    written = words(local_name(heading.replace("(s)", ""))).replace(" ", "").rstrip("0123456789")
    for name in (written, written.removesuffix("s")):
        ending = next((ending for ending in _KEYS if name.endswith(ending)), "")
        key = _KEYS.get(ending, "")
        if name in _MEANINGS:
            return *_MEANINGS[name], key
        if (link := _MEANINGS.get(name.removesuffix(ending))) and link[0] in LINKS:
            return *link, key
    return None

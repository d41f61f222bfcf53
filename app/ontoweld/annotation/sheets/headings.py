"""What a heading says about the column below it."""

import re
from collections.abc import Sequence

from ontoweld.annotation.sheets import answer_columns
from ontoweld.io.tables import key
from ontoweld.ontology import vocabulary
from ontoweld.ontology.syntaxes.table_columns import ID, recognise

SURE, LIKELY = 2, 1

_LONGEST = 200  # characters; a longer cell is text, not a heading
_WORD = re.compile(r"[^\W\d_]+")
_LANGUAGE = re.compile(r"\s*(?:@[a-z]{2}|\([a-z]{2}\))$")
_TERMS = re.compile(r"(?:source|raw|input|verbatim|reported|original)?(?:term|label)s?")
_OTHER_THINGS = ("name", "title")  # alone, these may be a person's
_NOUNS = re.compile(
    "(?:term|label|name|title|text|freetext|string|phrase|keyword|description|value|item|entity"
    "|concept|query|verbatim|diagnosis|diagnose|dx|disease|condition|symptom|complaint|finding"
    "|phenotype|trait|procedure|medication|drug|test|analyte|occupation|job|profession|product"
    "|part|begriffe?|bezeichnung|beruf|terme|libellé|diagnostic|término|diagnóstico|termo)s?"
)
_MODIFIERS = re.compile(
    "raw|free|source|input|original|reported|local|primary|secondary|main|chief|lab|laboratory"
    "|patient|clinical|search|preferred|messy|my|list"
)
_REMARKS = re.compile("(?:note|comment|remark)s?")


def strength(cell: str, named: str | None = None) -> int:
    """`SURE` for a cell that can only be a heading, `LIKELY` for one that may be, or else 0.

    `named` is the heading that the user gave.

    >>> [strength(cell) for cell in ("Term", "Lab test", "blood test", "heart condition")]
    [2, 1, 0, 0]
    """
    if not 0 < len(cell) <= _LONGEST:
        return 0
    if names_terms(cell) or key(cell) in ("id", "iri", "curie") or answer_columns.is_one(cell):
        return SURE
    if named and is_named(cell, named) and not is_position(named):
        return SURE
    words = _WORD.findall(_LANGUAGE.sub("", cell).casefold())
    others = [word for word in words if not _NOUNS.fullmatch(word)]
    if len(others) < len(words) and all(map(_MODIFIERS.fullmatch, others)):
        return LIKELY
    return LIKELY if recognise([cell]) else 0


def names_terms(heading: str) -> bool:
    """Whether it says outright that its column holds the terms."""
    return bool(_TERMS.fullmatch(key(_LANGUAGE.sub("", heading))))


def are_translations(headings: Sequence[str]) -> bool:
    """Whether they differ only in their language, as `label@en` and `label (de)` do."""
    plain = {key(_LANGUAGE.sub("", heading)) for heading in headings}
    return len(plain) == 1 and len(set(map(key, headings))) == len(headings)


def is_named(heading: str, named: str) -> bool:
    """Whether it is the heading that the user gave, but for case, spaces and punctuation."""
    return key(heading) == key(named) if key(named) else heading == named


def is_position(named: str) -> bool:
    """Whether the user may have given a column's number or its letters."""
    return bool(re.fullmatch("[1-9][0-9]{0,4}|[A-Z]{1,2}", named))


def is_label(heading: str) -> bool:
    """Whether it heads the labels in a table of terms, and could head nothing else."""
    found = [column.predicate for column in recognise([heading])]
    return found == [vocabulary.LABEL] and key(heading) not in _OTHER_THINGS


def holds_no_terms(heading: str) -> bool:
    """Whether it heads ids, synonyms, parents or remarks. A description may well be the term."""
    found = {column.predicate for column in recognise([heading])}
    last = "".join(_WORD.findall(heading.casefold())[-1:])
    is_other = bool(found - {vocabulary.LABEL, vocabulary.DEFINITION})
    return is_other or last in (ID, "code", "date") or bool(_REMARKS.fullmatch(last))

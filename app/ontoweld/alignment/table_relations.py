"""The words in which people write a relation in a table, and the column that holds them."""

import re
from collections.abc import Sequence

from ontoweld.alignment import sssom_format as sssom
from ontoweld.alignment.predicates import INVERSES, MAPPING_PREDICATES, read_relation
from ontoweld.errors import ParseError
from ontoweld.io.tables import Row, key

_WORDS = {
    "=": "exact, exact match, equal, equals, equal to, same, same as, identical, equivalent to, "
    "is equivalent to, maps to, mapped to",
    "<": "broad, broad match, broader, broader match, wider, narrower than, is narrower than, "
    "source is narrower than target, subclass of, is a, subsumed by",
    ">": "narrow, narrow match, narrower, narrower match, broader than, is broader than, "
    "source is broader than target, superclass of",
    "skos:closeMatch": "close, close match",
    "~": "related, related match, related to",
    "%": "no match, not a match, not equivalent, different, different from, disjoint, "
    "not related to, unmatched",
}
_MEANINGS = {key(word): meaning for meaning, words in _WORDS.items() for word in words.split(", ")}
_SYMBOLS = {"==": "=", "!=": "%", "≠": "%", "<=": "<", "≤": "<", ">=": ">", "≥": ">"}
_PREDICATES = {*map(str.lower, MAPPING_PREDICATES), *INVERSES}
_REJECTIONS = ("rejected", "reject", "declined", "incorrect", "wrong")
_MAX_SPELLINGS = 1000  # a column with more different values holds ids, numbers or remarks
_MAX_CHOICES = 12  # a column with no more different values than this is filled from a list
_APPROVAL_HEADING = re.compile(
    r"(?:is)?(?:correct|valid|equivalent|same|accepted|approved|confirmed)|ismatch"
)
_DENIALS = ("no", "n", "false", "0")
_PHRASE = re.compile(r"[A-Za-z][A-Za-z _-]*")
_SUBJECTLESS = ("broader", "narrower")
"""These don't say which side is meant. SKOS, thesauri and FHIR mean the second."""

_RELATION_HEADING = re.compile(
    r"(?:typeof|kindof)?(?:mapping|match|map|skos|semantic)?"
    r"(?:predicate|relation|relationship|rel|equivalence)(?:type|id|iri|uri|curie|label|name)?"
    r"|(?:mapping|match|skos)property|relation(?:ship)?to(?:target|object)"
)
_TYPE_HEADING = re.compile(
    r"(?:mapping|match|map|link|alignment)(?:type|kind)|(?:type|kind)of(?:mapping|match|link)"
    r"|match|mapping"
    # "Relation" in other languages, whose words for the relations we don't know.
    r"|beziehung(?:styp|sart)?|relationstyp|relatie(?:type)?"
    r"|(?:typede|tipode|tipodi)?(?:relation|relaci[oó]n|relazione|rela[cç][aã]o)"
)
"""Such a column holds either the relation, or how the pair was found or that it holds."""
_EQUIVALENCE_NOTE = re.compile(
    r"semapv:|lexical|logical|curated|manual|auto|complex|composite|similarity|unspecified|fuzzy|synonym"
    r"|^(?:yes|true|ok)$",
    re.I,
)


def plain(cell: str) -> str:
    """A relation as `read_relation` takes it. What is not known here stays as it is.

    >>> plain("Broad match"), plain("skos:broadMatch"), plain("PartOf")
    ('<', 'skos:broadMatch', 'PartOf')
    """
    text = sssom.unguard(cell)
    if text.startswith("<http"):
        return text.strip("<>")
    return _MEANINGS.get(key(text), text) if _PHRASE.fullmatch(text) else _SYMBOLS.get(text, text)


def is_relation(cell: str) -> bool:
    """Whether a cell is a symbol, word or predicate whose meaning we know."""
    fields, unknown = read_relation(plain(cell))
    if "predicate" in fields:
        return str(fields["predicate"]).lower() in _PREDICATES
    return bool(cell) and not unknown


def spell_out(rows: list[Row], column: int, warnings: list[str]) -> list[Row]:
    """The rows, with the words in their relation column replaced by symbols or predicates."""
    written = {row.cell(column) for row in rows}
    if vague := sorted(cell for cell in written if key(cell) in _SUBJECTLESS and cell.isalpha()):
        warnings.append(
            f"{vague[0]!r} was read as in SKOS: the second entity is the {key(vague[0])} one"
        )
    if unknown := sorted(cell for cell in written if read_relation(plain(cell))[1]):
        warnings.append(f"the relation {unknown[0]!r:.40} is not known, and was read as 'related'")
    changed = {cell: plain(cell) for cell in written if plain(cell) != sssom.unguard(cell)}
    if not changed:
        return rows
    return [
        row.with_cell(column, changed[cell]) if (cell := row.cell(column)) in changed else row
        for row in rows
    ]


def find_column(header: Row, free: Sequence[int], rows: list[Row], field: str) -> int | None:
    """Which of the `free` columns holds the relation, by its heading or by its cells.

    Passing over such a column would make every row an equivalence, so doubt is an error.
    """
    named, unnamed = [], []
    for column in free:
        heading, values = key(header.cell(column)), {row.cell(column) for row in rows}
        filled = values - {""}
        if not filled or (
            len(filled) > _MAX_SPELLINGS and not _RELATION_HEADING.fullmatch(heading)
        ):
            continue
        known = {value for value in filled if is_relation(value)} - {"?", "%"}
        rejections = _REJECTIONS + (_DENIALS if _APPROVAL_HEADING.fullmatch(heading) else ())
        if verdicts := sorted(value for value in filled if value.lower() in rejections):
            cause = (
                f"column {column + 1}, {header.cell(column)!r:.60}, holds {verdicts[0]!r}; for a "
                "pair that does not hold, write Not under predicate_modifier, or else name this "
                "column comment"
            )
            raise ParseError(cause, field, header.line)
        # "exact" may also say how a pair was found, as "fuzzy" does.
        sure = known == filled or any(_meaning(value) != _meaning("=") for value in known)
        is_type = _TYPE_HEADING.fullmatch(heading)
        if _RELATION_HEADING.fullmatch(heading) or (sure and is_type):
            named.append(column)
        elif (sure and 2 * len(known) >= len(filled)) or any(":" in value for value in known):
            unnamed.append(column)
        elif is_type or (known and values == filled and len(filled) <= _MAX_CHOICES):
            if odd := sorted(v for v in filled - known if not _EQUIVALENCE_NOTE.search(v)):
                raise _unclear(header, column, f"holds {odd[0]!r:.40}", field)
            if sure:
                unnamed.append(column)

    if not (candidates := named or unnamed):
        return None
    # A predicate says more than a word for it.
    first, *others = sorted(candidates, key=lambda column: ":" not in rows[0].cell(column))
    if not named and not all(row.cell(first) for row in rows):
        raise _unclear(header, first, "holds a relation in some rows only", field)
    for other in others:
        for row in rows:
            if row.cell(other) and _meaning(row.cell(other)) != _meaning(row.cell(first)):
                cause = (
                    f"the columns {header.cell(first)!r:.60} and {header.cell(other)!r:.60} give "
                    "different relations; name the right one predicate_id"
                )
                raise ParseError(cause, field, row.line)
    return first


def _meaning(cell: str) -> tuple[object, object]:
    fields, _ = read_relation(plain(cell))
    return fields["relation"], fields.get("rejected")


def _unclear(header: Row, column: int, finding: str, field: str) -> ParseError:
    cause = (
        f"it is not clear whether column {column + 1}, {header.cell(column)!r:.60}, is the "
        f"relation, since it {finding}; name it predicate_id if so, and comment if not"
    )
    return ParseError(cause, field, header.line)

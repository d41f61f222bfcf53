"""The names under which an ontology's live entities are matched."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from ontoweld.matching.names.lazy import lazy
from ontoweld.matching.names.normalise import MAX_NAME_CHARACTERS, normalise_all
from ontoweld.ontology.arrays import Flags, Ints, number
from ontoweld.ontology.entities import is_property
from ontoweld.ontology.model import Kind, Ontology, Scope
from ontoweld.ontology.syntaxes.detect import TABLE

# "Meat (excluding poultry)" is not "Meat".
_EXCEPTION = r"(?i:excl|except|without |other than |non[- ]|not (?!otherwise|elsewhere|specified))"
_QUALIFIED = re.compile(rf"(.{{3,}}) \((?!{_EXCEPTION})[^()]*\)|.*[^\W\d] > ([^\W\d].{{2,}})")
_WORDY_LOCAL_NAME = re.compile(r"[#/]([A-Za-z][a-z]{2}[A-Za-z_-]*)$")
_AUXILIARY = re.compile(r"^(?:has|have|is|was)(?: an?| the| been)? ")
INVERSE = " inverse"  # stands for a property's final "of"
# Each of these has a bit of its own, and all other languages share the remaining ones.
_LANGUAGES = (
    "en", "de", "fr", "es", "it", "pt", "nl", "cs", "ru", "zh", "ar", "ja", "la", "pl", "sv",
    "da", "no", "fi", "el", "tr", "hu", "ro", "uk", "ko", "he", "hi", "bg", "hr", "sr", "sk",
    "sl", "lt", "lv", "et", "ca", "eu", "ga", "is", "fa", "th", "vi", "id",
)  # fmt: skip
_SPARE_BITS = 63 - len(_LANGUAGES)
_NO_LANGUAGE = ("", "und", "mul", "zxx")
_ACRONYM = re.compile(r"[A-Z][A-Z0-9-]{1,7}s?|(?:[A-Za-z]\.){2,6}")


def language_bit(tag: str) -> int:
    """One of 63 bits for a language; none if the tag names none. MELT may say `deu` or `ger`.

    >>> [language_bit(tag) for tag in ("en-GB", "eng", "de", "ger", "und", "")]
    [1, 1, 2, 2, 0, 0]
    """
    code = tag.lower().replace("_", "-").partition("-")[0]
    if code in _NO_LANGUAGE:
        return 0
    if len(code) == 3 and code.isascii() and code.isalpha():
        from langcodes import standardize_tag

        code = standardize_tag(code).partition("-")[0]
    code = "no" if code in ("nb", "nn") else code
    if code in _LANGUAGES:
        return 1 << _LANGUAGES.index(code)
    return 1 << len(_LANGUAGES) + int.from_bytes(code.encode(errors="replace")) % _SPARE_BITS


def _as_property(name: str) -> str:
    """ "has part" is "part", but "is part of" is not, though "of" is a stop word elsewhere.

    >>> _as_property("has a part"), _as_property("is part of")
    ('part', 'part inverse')
    """
    name = _AUXILIARY.sub("", name)
    return name[:-3] + INVERSE if name.endswith(" of") else name


@dataclass(frozen=True)
class Entries:
    """One row for each distinct normalised name of each entity, by entity, its label first."""

    texts: Sequence[str]
    """The distinct normalised names."""
    entity: Ints
    name: Ints
    """The place in `texts`."""
    written: Sequence[str]
    scope: Ints
    acronym: Flags
    as_property: Flags
    """The name was normalised as a property's."""
    two_readings: Flags
    """It is a table's name that was entered both as a property's and as it stands."""
    unqualified: Flags
    """The name was made by taking a qualifier or a path off another."""
    qualified: Flags
    """It is such a name, or the one that it was made from."""
    languages: Ints
    """The `language_bit` of each language in which the entity has this name; 0 if untagged."""
    origin: Ints
    """The row of the ontology's `names` that it is, or was made from."""
    starts: Ints
    """Entity `e` has the rows from `starts[e]` to `starts[e + 1]`; a deprecated one has none."""

    ROW_ARRAYS: ClassVar = (
        "entity", "name", "scope", "acronym", "as_property", "two_readings", "unqualified",
        "qualified", "languages", "origin",
    )  # fmt: skip

    @classmethod
    def from_ontology(cls, ontology: Ontology) -> Self:
        names = ontology.names
        written, scopes = list(names.text), [names.scope]
        tags, tag = number(["", *names.language])
        bits = np.array(list(map(language_bit, tags)))
        origin = list(range(len(written)))

        # "Bank (finance)" and "Finance > Bank" are also "Bank", and ex:PostalCode "postal code".
        for row in [row for row, text in enumerate(written) if text[-1:] == ")" or " > " in text]:
            usable = names.scope[row] <= Scope.EXACT and len(written[row]) <= MAX_NAME_CHARACTERS
            if usable and (found := _QUALIFIED.fullmatch(written[row])):
                written.append(found[1] or found[2])
                origin.append(row)
        scopes.append(np.full(len(origin) - len(names.text), Scope.BROAD, np.int8))
        tagged = len(origin)
        for iri, row in zip(ontology.iris, ontology.name_starts.tolist(), strict=False):
            if iri[-1:].isalpha() and (found := _WORDY_LOCAL_NAME.search(iri)):
                written.append(found[1])
                origin.append(row)
        scopes.append(np.full(len(origin) - tagged, Scope.RELATED, np.int8))

        entity, language = names.entity[origin].astype(np.int64), bits[tag[1:]][origin]
        language[tagged:] = 0
        normalised = normalise_all(written)
        for row in [row for row, text in enumerate(normalised) if not text]:
            normalised[row] = "".join(written[row].split())[:32] or "?"  # all punctuation
        as_property = is_property(ontology.kinds[entity])
        # A table's row may or may not be a property, so "part of" is entered both ways.
        in_table = normalised if ontology.syntax == TABLE else []
        twice = [row for row, text in enumerate(in_table) if _as_property(text) != text]
        copies = np.r_[np.arange(len(written)), np.array(twice, int)]
        entity, language, scope = entity[copies], language[copies], np.concatenate(scopes)[copies]
        written += [written[row] for row in twice]
        normalised += [normalised[row] for row in twice]
        as_property = np.r_[as_property, np.ones(len(twice), bool)]
        for row in np.flatnonzero(as_property).tolist():
            normalised[row] = _as_property(normalised[row])
        live = np.flatnonzero(~ontology.deprecated[entity])
        texts, name = number(map(normalised.__getitem__, live.tolist()))
        _, first, same = np.unique(
            entity[live] * len(texts) + name, return_index=True, return_inverse=True
        )
        languages = np.zeros(len(first), np.int64)
        np.bitwise_or.at(languages, same, language[live])
        first = np.sort(first)
        first = first[np.argsort(entity[live][first], kind="stable")]
        rows = live[first]
        written = [written[row] for row in rows.tolist()]
        scope, made = scope[rows], copies[rows]
        starts = np.searchsorted(entity[rows], np.arange(len(ontology) + 1))
        # A thesaurus lists narrower and related terms as alternative labels too.
        scope[(scope == Scope.EXACT) & (ontology.kinds[entity[rows]] == Kind.CONCEPT)] = (
            Scope.RELATED
        )
        acronym = scope == Scope.ABBREVIATION
        for row in [row for row, text in enumerate(written) if len(text) <= 12]:
            if _ACRONYM.fullmatch(text := written[row]):
                acronym[row] = True
            elif 1 < len(text) < 7 and scope[row] > Scope.LOCAL_NAME:  # one in lower case?
                label = normalised[rows[starts[entity[rows[row]]]]]
                acronym[row] |= text.lower() == "".join(word[0] for word in label.split())
        return cls(
            texts=texts,
            entity=entity[rows],
            name=name[first],
            written=written,
            scope=scope,
            acronym=acronym,
            as_property=as_property[rows],
            two_readings=np.isin(made, twice),
            unqualified=(made >= len(names.text)) & (made < tagged),
            qualified=np.isin(
                made, [*origin[len(names.text) : tagged], *range(len(names.text), tagged)]
            ),
            languages=languages[same[first]],
            origin=np.array(origin, np.int64)[made],
            starts=starts,
        )

    @lazy
    def is_label(self) -> Flags:
        return np.asarray(self.scope <= Scope.LOCAL_NAME)

    @lazy
    def spelled_out(self) -> Flags:
        """Whether each row's entity has a name that is no acronym."""
        return np.bincount(self.entity[~self.acronym], minlength=len(self.starts))[self.entity] > 0

"""The names under which an ontology's live entities are matched."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from ontoweld.matching.names.lazy import lazy
from ontoweld.matching.names.normalise import normalise_all
from ontoweld.ontology.arrays import Flags, Ints, number
from ontoweld.ontology.entities import is_property
from ontoweld.ontology.model import Ontology, Scope
from ontoweld.ontology.syntaxes.detect import TABLE

_QUALIFIED = re.compile(r"(.{3,}) \([^()]*\)")
_WORDY_LOCAL_NAME = re.compile(r"[#/]([A-Za-z][a-z]{2}[A-Za-z_-]*)$")
_AUXILIARY = re.compile(r"^(?:has|have|is|was)(?: an?| the| been)? ")
INVERSE = " inverse"  # stands for a property's final "of"
_ACRONYM = re.compile(r"[A-Z][A-Z0-9-]{1,7}s?|(?:[A-Za-z]\.){2,6}")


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
    language: Ints
    """The place in `languages`."""
    languages: Sequence[str]
    """Primary language subtags; the first is the empty one."""
    starts: Ints
    """Entity `e` has the rows from `starts[e]` to `starts[e + 1]`; a deprecated one has none."""

    ROW_ARRAYS: ClassVar = (
        "entity", "name", "scope", "acronym", "as_property", "two_readings", "language",
    )  # fmt: skip

    @classmethod
    def from_ontology(cls, ontology: Ontology) -> Self:
        names = ontology.names
        written, scopes = list(names.text), [names.scope]
        tags, tag = number(["", *names.language])
        languages, primary = number(tag.partition("-")[0] for tag in tags)
        origin = list(range(len(written)))

        # "Bank (finance)" is also called "Bank", and ex:PostalCode "postal code".
        for row in [row for row, text in enumerate(written) if text[-1:] == ")"]:
            if names.scope[row] <= Scope.EXACT and (found := _QUALIFIED.fullmatch(written[row])):
                written.append(found[1])
                origin.append(row)
        scopes.append(np.full(len(origin) - len(names.text), Scope.BROAD, np.int8))
        tagged = len(origin)
        for iri, row in zip(ontology.iris, ontology.name_starts.tolist(), strict=False):
            if iri[-1:].isalpha() and (found := _WORDY_LOCAL_NAME.search(iri)):
                written.append(found[1])
                origin.append(row)
        scopes.append(np.full(len(origin) - tagged, Scope.RELATED, np.int8))

        entity, language = names.entity[origin].astype(np.int64), primary[tag[1:]][origin]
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
        first = np.sort(np.unique(entity[live] * len(texts) + name, return_index=True)[1])
        first = first[np.argsort(entity[live][first], kind="stable")]
        rows = live[first]
        written = [written[row] for row in rows.tolist()]
        scope = scope[rows]
        starts = np.searchsorted(entity[rows], np.arange(len(ontology) + 1))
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
            two_readings=np.isin(copies[rows], twice),
            language=language[rows],
            languages=languages,
            starts=starts,
        )

    @lazy
    def is_label(self) -> Flags:
        return np.asarray(self.scope <= Scope.LOCAL_NAME)

    @lazy
    def spelled_out(self) -> Flags:
        """Whether each row's entity has a name that is no acronym."""
        return np.bincount(self.entity[~self.acronym], minlength=len(self.starts))[self.entity] > 0

"""Both sides of a task, with English glosses for the names that the other side cannot read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ontoweld.matching.candidates.sources import CROWD
from ontoweld.matching.languages.glossing import English, Gloss, Glosser
from ontoweld.matching.languages.identification import (
    ENGLISH,
    found_as_written,
    language_of,
    sample,
)
from ontoweld.matching.languages.reading import Reader, Reading
from ontoweld.matching.models.encoder import Encoder
from ontoweld.matching.models.glossaries import Glossaries
from ontoweld.matching.names.encoding import Encoded, Glossed
from ontoweld.matching.names.entries import Entries, language_bit
from ontoweld.matching.names.normalise import key, normalise_all
from ontoweld.matching.names.words import Words
from ontoweld.matching.side_order import precedes
from ontoweld.ontology.arrays import Flags, Ints, join, mask_of, ranks
from ontoweld.ontology.model import Names, Ontology, Scope
from ontoweld.options import Options
from ontoweld.progress import checked

_ENGLISH = language_bit(ENGLISH)
UNDERSTOOD = 0.8  # the share of the other side's entities that must be named in a language
SPOKEN = 0.05  # below this share, a language is that of a few stray labels
_LONGEST_ACRONYM = 8  # letters, as `Entries` has it
_MOST_NAMES = 4  # glossed for an entity, its labels first


def translate(
    source: Encoded, target: Encoded, glossaries: Glossaries, encoder: Encoder, options: Options
) -> tuple[Encoded, Encoded]:
    """The two sides themselves, where they have a language in common."""
    sides = source, target
    given = options.source_language, options.target_language
    languages = [_languages(*each, glossaries) for each in zip(sides, given, strict=True)]
    if not any((own & ~_ENGLISH).any() for own in languages):
        return sides
    same = _same_labels(sides)
    guessed = [
        (side.entries.languages[rows] == 0) & (not stated)
        for side, rows, stated in zip(sides, same, given, strict=True)
    ]
    doubtful = guessed[0] | guessed[1]
    doubtful &= languages[0][same[0]] & languages[1][same[1]] == 0
    if doubtful.any() and _share_their_labels(sides, languages, glossaries):
        for own, rows in zip(languages, same, strict=True):
            own[rows[doubtful]] |= _ENGLISH
    agree = languages[0][same[0]] & languages[1][same[1]] != 0
    alike = [side.entries.entity[rows[agree]] for side, rows in zip(sides, same, strict=True)]
    one, two = (
        _Side(
            sides[own],
            languages[own],
            _shares(sides[1 - own], languages[1 - own]),
            alike[own],
            glossaries,
            encoder,
        )
        for own in (0, 1)
    )
    if not (one.glosser or two.glosser):
        return sides
    # The second is guided by what the first has chosen, so they always go in the same order.
    first, second = (two, one) if precedes(target.ontology, source.ontology) else (one, two)
    first.guide(second)
    second.guide(first)
    return one.encoded(), two.encoded()


def shares_named_in(
    side: Encoded, codes: Sequence[str], given: str | None, glossaries: Glossaries
) -> list[float]:
    """For each language, the share of the entities named in it. Unknown ones count as English."""
    shares = _shares(side, _languages(side, given, glossaries))
    return [
        sum(share for own, share in shares.items() if (own or _ENGLISH) & language_bit(code))
        for code in codes
    ]


def _languages(side: Encoded, given: str | None, glossaries: Glossaries) -> Ints:
    """Each name's languages as bits: by its tags, or else as `given`, or else by the words."""
    untagged = language_bit(given or _untagged_language(side, glossaries) or "")
    return np.where(side.entries.languages, side.entries.languages, untagged)


def _untagged_language(side: Encoded, glossaries: Glossaries) -> str | None:
    entries = side.entries
    rows = np.flatnonzero((entries.languages == 0) & _are_words(entries))
    labels = rows[entries.is_label[rows]]
    return language_of(
        [entries.written[row] for row in sample(labels if len(labels) else rows)], glossaries
    )


def _are_words(entries: Entries) -> Flags:
    """All but the acronyms. Where most labels are in capitals, a short one is a word too."""
    labels = [entries.written[row] for row in sample(np.flatnonzero(entries.is_label))]
    longer = [label for label in labels if len(label) > _LONGEST_ACRONYM]
    in_capitals = 2 * sum(map(str.isupper, longer)) > len(longer)
    return np.asarray(~entries.acronym | (entries.is_label & in_capitals))


def _same_labels(sides: Sequence[Encoded]) -> tuple[Ints, Ints]:
    """The pairs of rows that are labels and have the same words, in whatever language."""
    first, second = join(sides[0].signatures, sides[1].signatures, CROWD)
    same = sides[0].entries.is_label[first] & sides[1].entries.is_label[second]
    return first[same], second[same]


def _share_their_labels(
    sides: Sequence[Encoded], languages: Sequence[Ints], glossaries: Glossaries
) -> bool:
    """Whether a foreign side's labels are found on the other side as they are written."""
    for side, own, other in zip(sides, languages, sides[::-1], strict=True):
        place = _glossary_of(own, glossaries)
        if len(rows := np.flatnonzero(side.entries.is_label & (place >= 0))):
            commonest = int(np.bincount(place[rows]).argmax())
            names = [side.entries.written[row] for row in sample(rows[place[rows] == commonest])]
            others = set(map(key, other.entries.texts))
            if found_as_written(names, others, glossaries.languages[commonest], glossaries):
                return True
    return False


def _glossary_of(languages: Ints, glossaries: Glossaries) -> Ints:
    """For each set of languages, the place of the first that has a glossary, or -1."""
    found = np.full(len(languages), -1)
    for place, code in reversed(list(enumerate(glossaries.languages))):
        found[languages & language_bit(code) != 0] = place
    return found


def _spoken(side: Encoded, languages: Ints) -> Ints:
    """For each entity, the languages of its labels and exact synonyms."""
    spoken, named = np.zeros(len(side.ontology), np.int64), side.entries.scope <= Scope.EXACT
    np.bitwise_or.at(spoken, side.entries.entity[named], languages[named])
    return spoken


def _shares(side: Encoded, languages: Ints) -> dict[int, float]:
    """For each set of languages, the share of the entities named in just those."""
    sets, counts = np.unique(
        _spoken(side, languages)[~side.ontology.deprecated], return_counts=True
    )
    return dict(zip(sets.tolist(), (counts / max(counts.sum(), 1)).tolist(), strict=True))


class _Side:
    def __init__(
        self,
        side: Encoded,
        languages: Ints,
        others: dict[int, float],
        named_alike: Ints,
        glossaries: Glossaries,
        encoder: Encoder,
    ) -> None:
        self._side, self._languages, self._others, self._encoder = side, languages, others, encoder
        self._glossaries, self._named_alike = glossaries, named_alike
        self._rows, readings = self._read(glossaries)
        self.glosser = Glosser(readings, encoder) if readings else None
        self._glosses = [[gloss] for gloss in self.glosser.plain()] if self.glosser else []

    def _understood(self, languages: Ints, unknown: bool) -> np.ndarray:
        """For each set of languages, the share of the other side that is named in one of them.

        `unknown` says whether names of unknown language count.
        """
        sets, places = np.unique(languages, return_inverse=True)
        shares = [
            sum(
                share
                for theirs, share in self._others.items()
                if theirs & own or (unknown and not theirs)
            )
            for own in sets.tolist()
        ]
        return np.array(shares)[places]

    def _read(self, glossaries: Glossaries) -> tuple[Ints, list[list[Reading]]]:
        """The rows to gloss, and their readings."""
        entries, spoken = self._side.entries, _spoken(self._side, self._languages)
        foreign = (spoken != 0) & (spoken & _ENGLISH == 0)
        # Slovak has no glossary, and is nearer to Czech than to the English of Czech.
        readable = _ENGLISH | sum(map(language_bit, glossaries.languages))
        if not foreign.any() or self._understood(np.array([readable]), unknown=True)[0] < SPOKEN:
            return np.empty(0, np.int64), []
        foreign &= self._understood(spoken, unknown=True) < UNDERSTOOD
        foreign[self._named_alike] = False
        language = _glossary_of(self._languages, glossaries)
        rows = np.flatnonzero(
            foreign[entries.entity] & (language >= 0) & _are_words(entries) & self._as_written
        )
        rows = rows[ranks(entries.entity[rows], -rows.astype(np.float64)) < _MOST_NAMES]
        rows = rows[np.argsort(language[rows], kind="stable")]
        readings: list[list[Reading]] = []
        for place in np.unique(language[rows]).tolist():
            read = Reader(glossaries.get(glossaries.languages[place]), glossaries.english_stems)
            names = [entries.written[row] for row in rows[language[rows] == place].tolist()]
            readings += checked(read(names))
        return rows, readings

    @property
    def _as_written(self) -> Flags:
        entries = self._side.entries
        derived = entries.unqualified | (entries.two_readings & entries.as_property)
        return ~derived & ~self._side.ontology.deprecated[entries.entity]

    @property
    def _may_be_english(self) -> Flags:
        return np.asarray((self._languages & _ENGLISH != 0) | (self._languages == 0))

    def english(self) -> list[str]:
        """Its names that may be English, and its glosses so far."""
        rows = np.flatnonzero(self._may_be_english & self._as_written).tolist()
        glosses = [gloss.text for own in self._glosses for gloss in own]
        return [*map(self._side.entries.written.__getitem__, rows), *glosses]

    def guide(self, other: "_Side") -> None:
        if self.glosser and (partners := list(dict.fromkeys(normalise_all(other.english())))):
            guided = self.glosser.guided(English.of(partners, self._encoder))
            self._glosses = [[*new, *old] for new, old in zip(guided, self._glosses, strict=True)]

    def encoded(self) -> Encoded:
        """The side with its glosses, less the foreign names that the other has no use for."""
        if not self.glosser:
            return self._side
        side = self._side
        made = [(at, gloss) for at, own in enumerate(self._glosses) for gloss in own if gloss.text]
        name, glosses = np.array([at for at, _ in made], np.int64), [gloss for _, gloss in made]
        is_glossed = mask_of(side.entries.entity[self._rows[name]], len(side.ontology))
        is_useful = self._may_be_english | side.entries.acronym | ~is_glossed[side.entries.entity]
        is_useful |= self._understood(self._languages, unknown=False) >= SPOKEN
        kept = np.flatnonzero(is_useful & self._as_written)

        rows = np.r_[self._rows[name], kept]
        texts = [
            *(gloss.text for gloss in glosses),
            *map(side.entries.written.__getitem__, kept.tolist()),
        ]
        entries, place = _entries(side, rows, texts)
        is_gloss, rows = place < len(glosses), rows[place]
        entries = replace(entries, languages=np.where(is_gloss, _ENGLISH, self._languages[rows]))
        ontology = self._without_foreign_definitions(is_glossed)
        encoded = Encoded.of(ontology, entries, Words.from_names(entries.texts), self._encoder)

        measures = [gloss[1:] for gloss in (*glosses, Gloss("", 1, 1, 0))]
        likelihood, probability, unknown = np.array(measures, np.float32)[
            place.clip(0, len(glosses))
        ].T
        vectors = encoded.name_vectors[entries.name]
        vectors[is_gloss] = self.glosser.vectors[name[place[is_gloss]]]
        originals = [side.entries.written[row] for row in rows.tolist()]
        glossed = Glossed(is_gloss, originals, likelihood, probability, unknown, vectors)
        return replace(encoded, nameless=side.nameless, glossed=glossed)

    def _without_foreign_definitions(self, is_glossed: Flags) -> Ontology:
        """Definitions in two languages would share no word, and speak against every pair."""
        whole = self._side.ontology
        defined = np.flatnonzero(is_glossed & np.array(list(map(bool, whole.definitions))))
        some = [whole.definitions[entity] for entity in sample(defined)]
        if not some or language_of(some, self._glossaries) == ENGLISH:
            return whole
        pairs = zip(is_glossed.tolist(), whole.definitions, strict=True)
        return replace(whole, definitions=["" if gone else text for gone, text in pairs])


def _entries(side: Encoded, rows: Ints, texts: Sequence[str]) -> tuple[Entries, Ints]:
    """Entries of these texts, which stand for the side's `rows`; and each entry's text's place."""
    entity, scope = side.entries.entity[rows], side.entries.scope[rows]
    order = np.lexsort((scope, entity))
    ordered = [texts[place] for place in order.tolist()]
    names = Names(
        entity[order].astype(np.int32), ordered, scope[order].astype(np.int8), [""] * len(rows)
    )
    # The names that the IRIs give are among the rows already.
    entries = Entries.from_ontology(
        replace(side.ontology, names=names, iris=[""] * len(side.ontology))
    )
    return entries, order[entries.origin]
